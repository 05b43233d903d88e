"""Checks on a scene that several test files make."""

from itertools import combinations

import numpy as np
from support import redraw

from gdanim.export.painter import Painter
from gdanim.scene.artists.readout import Readout


def words_in(scene):
    """Each piece of text that is drawn, with its box."""
    renderer, figure = scene.figure.canvas.get_renderer(), scene.figure
    texts = [*figure.texts, *figure.findobj(Readout)]
    for axes in figure.axes:
        texts += [*axes.texts, axes.title]
        for axis in (axes.xaxis, axes.yaxis):
            if axes.axison and axis.get_visible():
                low, high = sorted(axis.get_view_interval())
                places = zip(axis.get_ticklocs(), axis.get_ticklabels(), strict=False)
                texts += [axis.label, *(label for place, label in places if low <= place <= high)]
    with scene.styled():
        return [(text, text.get_window_extent(renderer)) for text in texts if text.get_text().strip()]


def assert_legible(scene, moment):
    height, width, _ = redraw(scene, moment).shape
    words = words_in(scene)
    for text, box in words:
        assert min(box.x0, box.y0) >= 0 and box.x1 <= width and box.y1 <= height, text.get_text()
    for (one, box), (other, other_box) in combinations(words, 2):
        assert not box.padded(-2).overlaps(other_box.padded(-1)), (one.get_text(), other.get_text())


def assert_same(one, other):
    assert np.abs(one.astype(int) - other).max() <= 2


def assert_fast_equals_fresh(make_scene, frames):
    """One painter, given the frames in turn, against a full redraw of a new scene for each."""
    painter = Painter(make_scene())
    for frame in frames:
        assert_same(painter.paint(frame), redraw(make_scene(), frame))
