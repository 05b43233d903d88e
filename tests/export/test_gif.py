import numpy as np
import pytest
from export.decoding import gif_delays, gif_frames, redraw
from PIL import Image, ImageColor

import gdanim


@pytest.mark.parametrize(
    "options",
    [
        *({"size": (width, 271)} for width in (481, 482, 483)),
        {"size": (640, 360), "theme": "dark", "panels": "contour,surface", "trail": True},
    ],
)
def test_every_frame_is_close_to_a_full_redraw(run, options):
    animation = gdanim.animate(run, frames=9, **options)
    animation.save("a.gif")
    for decoded, drawn in zip(gif_frames("a.gif"), redraw(animation, range(9)), strict=True):
        assert np.abs(decoded - drawn).max() <= 48  # on an edge
        assert np.abs(decoded - drawn).mean() < 1


def test_colours_are_true_and_still_pixels_never_change(run):
    animation = gdanim.animate(run, size=(640, 360), frames=8, accent="#12a4b6")
    animation.save("a.gif")
    decoded, drawn = np.array(gif_frames("a.gif")), np.array(redraw(animation, range(8)))
    for colour in ("#ffffff", "#17202e", "#12a4b6"):
        where = (drawn == ImageColor.getrgb(colour)).all(axis=-1)
        assert where.any() and (decoded[where] == drawn[where]).all()
    still = (drawn == drawn[0]).all(axis=(0, 3))
    assert (decoded[:, still] == decoded[0, still]).all()


@pytest.mark.parametrize(
    ("fps", "duration", "hold"),
    [(0.5, 6, 0), (15, 2, 1), (24, 1, 0), (29.97, 1.001, 0.33), (49, 1, 0), (60, 1, 0.5), (240, 0.5, 600)],
)
def test_it_lasts_as_long_as_asked_with_no_delay_that_browsers_stretch(run, fps, duration, hold):
    (output,) = gdanim.animate(run, size=(320, 180), fps=fps, duration=duration, hold=hold).save("a.gif")
    delays = gif_delays("a.gif")
    assert sum(delays) == pytest.approx(1000 * (duration + hold), abs=10)
    assert min(delays) >= 20
    assert max(delays[:-1]) - min(delays[:-1]) <= 10
    assert output.frames == len(delays)
    assert any("50 fps" in note for note in output.notes) == (fps > 50)


def test_dropping_frames_for_a_high_rate_keeps_the_first_and_last(small):
    small.save("a.gif", fps=120)
    decoded = gif_frames("a.gif")
    for ours, drawn in zip((decoded[0], decoded[-1]), redraw(small, [0, -1]), strict=True):
        assert np.abs(ours - drawn).max() <= 48  # on an edge


@pytest.mark.parametrize(("once", "loop"), [(False, 0), (True, None)])
def test_it_loops_unless_told_once(small, once, loop):
    small.save("a.gif", once=once)
    with Image.open("a.gif") as image:
        assert image.info.get("loop") == loop
