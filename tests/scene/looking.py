"""Checks on a scene that several test files make."""

import numpy as np
from matplotlib.text import Text
from support import redraw

from gdanim.export.painter import Painter
from gdanim.scene.artists.readout import Readout


def _still_texts_in(scene):
    figure = scene.figure
    texts = [
        each for each in figure.get_children() if isinstance(each, Text) and not isinstance(each, Readout)
    ]
    for axes in figure.axes:
        texts += [*axes.texts, axes.title]
        for axis in (axes.xaxis, axes.yaxis):
            if axes.axison and axis.get_visible():
                low, high = sorted(axis.get_view_interval())
                places = zip(axis.get_ticklocs(), axis.get_ticklabels(), strict=False)
                texts += [axis.label, *(label for place, label in places if low <= place <= high)]
    return _shown(texts)


def still_words_in(scene):
    texts = _still_texts_in(scene)
    renderer = scene.figure.canvas.get_renderer()
    with scene.styled():
        return [(text, text.get_window_extent(renderer)) for text in texts]


def _shown(texts):
    return [text for text in texts if text.get_visible() and text.get_text().strip()]


def _readouts_in(scene):
    """A readout measures itself, so it needs no renderer and no style."""
    return [(readout, readout.get_window_extent()) for readout in _shown(scene.readouts)]


def words_in(scene):
    """Each piece of text that is drawn, with its box."""
    return [*still_words_in(scene), *_readouts_in(scene)]


def said_in(scene, moment=None):
    if moment is not None:
        scene.update(moment)
    return [text.get_text() for text in (*_still_texts_in(scene), *_shown(scene.readouts))]


def assert_clear(scene, words):
    """Of each other and of the frame's edge. A box may be a pixel or so larger than its ink."""
    left, bottom, right, top = np.array([box.get_points() for _, box in words]).reshape(-1, 4).T
    width, height = scene.figure.canvas.get_width_height()
    is_outside = (left < 0) | (bottom < 0) | (right > width) | (top > height)
    assert not is_outside.any(), [words[place][0].get_text() for place in np.flatnonzero(is_outside)]
    starts_before_end = (left[:, None] + 1 < right) & (bottom[:, None] + 1 < top)
    meets = starts_before_end & starts_before_end.T
    np.fill_diagonal(meets, False)
    assert not meets.any(), [(words[a][0].get_text(), words[b][0].get_text()) for a, b in np.argwhere(meets)]


def assert_legible(scene, moment):
    redraw(scene, moment)
    assert_clear(scene, words_in(scene))


def assert_every_frame_is_legible(scene, least_share):
    """`least_share` is of the frame's height, for the size of any text."""
    look = None
    for frame in scene.timeline:
        if frame.fade and frame.view == frame.fade.before.view:
            continue  # it has the words of the frame that it leads to
        scene.update(frame)
        if look != (look := (frame.view, frame.hidden)):
            still = still_words_in(scene)
        assert_clear(scene, [*still, *_readouts_in(scene)])
    smallest = min([*(text for text, _ in still), *scene.readouts], key=Text.get_fontsize)
    assert smallest.get_fontsize() / 72 / scene.figure.get_figheight() >= least_share, smallest.get_text()


def assert_same(one, other):
    assert (np.maximum(one, other) - np.minimum(one, other)).max() <= 2  # bytes have no sign


def assert_fast_equals_fresh(make_scene, frames):
    """One painter, given the frames in turn, against a full redraw of a new scene for each.

    For the first frame the painter's own scene is the new one, so that one is redrawn on a used scene.
    """
    first, second, *others = frames
    painter, scene = Painter(make_scene()), make_scene()
    expected = redraw(scene, second)
    assert_same(painter.paint(first), redraw(scene, first))
    assert_same(painter.paint(second), expected)
    for frame in others:
        assert_same(painter.paint(frame), redraw(make_scene(), frame))
