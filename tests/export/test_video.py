from pathlib import Path

import numpy as np
import pytest
from export.decoding import nearest, redraw, video_facts, video_frames

import gdanim


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "h264"), ("a.webm", "vp9")])
def test_frames_come_in_order_then_hold_in_a_form_that_players_take(small, name, codec):
    small.save(name, fps=12.5, hold=0.4)
    facts, decoded, drawn = video_facts(name), video_frames(name), redraw(small, range(10))
    assert codec in facts["stream"] and "yuv420p(tv, bt709" in facts["stream"]
    assert (facts["size"], facts["fps"], facts["seconds"]) == ((480, 270), 12.5, 1.2)
    assert [nearest(frame, drawn) for frame in decoded] == [*range(10), *[9] * 5]
    assert np.abs(decoded[:10] - drawn).mean() < 2


def test_an_mp4_can_start_before_it_has_all_arrived(small):
    small.save("a.mp4")
    data = Path("a.mp4").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")


def test_an_odd_size_is_padded_with_paper_and_not_rescaled(run):
    animation = gdanim.animate(run, size=(641, 361), frames=3, theme="dark")
    animation.save("a.mp4")
    decoded, (drawn,) = video_frames("a.mp4")[0].astype(int), redraw(animation, [0])
    assert decoded.shape == (362, 642, 3)
    assert np.abs(decoded[:361, :641] - drawn).mean() < 2
    assert np.abs(decoded[-1] - drawn[0, 0]).max() <= 4 and np.abs(decoded[:, -1] - drawn[0, 0]).max() <= 4


def test_the_default_animation_is_small_and_its_text_is_crisp(run):
    animation = gdanim.animate(run)
    gif, mp4 = animation.save("a.gif", "a.mp4")
    assert gif.bytes < 600_000 and mp4.bytes < 300_000
    decoded = video_frames("a.mp4")
    for frame, drawn in zip((0, 75, 149), redraw(animation, (0, 75, 149)), strict=True):
        brightness_error = (decoded[frame] - drawn)[:180] @ [0.2126, 0.7152, 0.0722]  # title and readouts
        assert np.sqrt(np.square(brightness_error).mean()) < 2.5
