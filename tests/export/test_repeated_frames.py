"""A clip rests on each early step for a few frames, which are painted once."""

import numpy as np
import pytest
from support import redraw

import gdanim
from gdanim.export.painter import Painter, pack


def scene_with_rests(**options):
    run = gdanim.fit(data="line", steps=2)
    scene = gdanim.animate(run, frames=28, size="320x180", **options).scene()
    assert (np.diff(scene.moments) == 0).any()
    return scene


@pytest.mark.parametrize("options", [{}, {"caption": ["0: First.", "1: Second."]}])
def test_the_changes_add_up_to_each_frame(options):
    painter, fresh = Painter(scene_with_rests(**options)), scene_with_rests(**options)
    pixels = painter.blank()
    for frame, change in zip(fresh.timeline, painter.changes(fresh.timeline), strict=True):
        pixels.put(*change)
        drawn = pack(redraw(fresh, frame))
        assert np.abs(pixels.view(np.uint8).astype(int) - drawn.view(np.uint8)).max() <= 2


def test_a_hook_is_given_every_frame_with_its_time():
    times = []
    scene = scene_with_rests(draw=lambda axes, frame: times.append(frame.time))
    times.clear()
    list(Painter(scene).changes(scene.timeline))
    assert times == [frame.time for frame in scene.timeline]
