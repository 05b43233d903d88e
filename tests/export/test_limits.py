import os
from pathlib import Path

import pytest
from export.decoding import gif_delays, gif_frames, video_facts
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pypdf import PdfReader

import gdanim
from gdanim.export import budget, default_suffix, picture_settings

MB = 10**6
# As the places publish them: bytes, frames, width, height, and pixels over all frames.
GIF_LIMITS = {
    "blog": (2 * MB, 350, 1400, 1080, 10**12),
    "github": (10 * MB, 10**6, 8192, 8192, 10**12),
    "devto": (25 * MB, 500, 4096, 4096, 10**12),
    "medium": (25 * MB, 10**6, 1400, 8192, 10**12),
    "slides": (50 * MB, 1000, 5000, 5000, 10**12),
    "x": (15 * MB, 350, 1280, 1080, 300 * 10**6),
}


@pytest.mark.parametrize("place", GIF_LIMITS)
def test_a_gif_for_a_place_is_within_its_limits(run, place):
    seconds = {"devto": 21, "x": 15}.get(place, 1)  # too long for these two at the usual rate
    gdanim.animate(run, preset=place, duration=seconds).save("a.gif")
    most_bytes, most_frames, widest, tallest, most_pixels = GIF_LIMITS[place]
    with Image.open("a.gif") as image:
        frames, (width, height) = image.n_frames, image.size
    assert os.path.getsize("a.gif") <= most_bytes and frames <= most_frames
    assert width <= widest and height <= tallest and width * height * frames <= most_pixels
    assert picture_settings({"preset": place}, "a.gif").max_size == most_bytes


@pytest.mark.parametrize(("place", "size"), [("x", (1280, 720)), ("slides", (1920, 1080))])
def test_a_video_for_a_place_is_within_its_limits(run, place, size):
    (output,) = gdanim.animate(run, preset=place, duration=1).save()
    facts = video_facts(output.path)
    assert output.path.suffix == ".mp4" and "h264" in facts["stream"] and "yuv420p" in facts["stream"]
    assert facts["size"] == size and facts["fps"] <= 60 and facts["seconds"] == 2


def test_beamer_gets_a_short_pdf_and_its_lines(run):
    (output,) = gdanim.animate(run, preset="beamer").save()
    assert len(PdfReader(output.path).pages) == 50
    assert "{10}{./penguins}{0}{49}" in output.snippet


def test_explicit_options_win_over_a_preset(run):
    chosen = picture_settings({"preset": "beamer", "frames": 7, "size": "400x300", "max_size": "1KB"})
    assert (chosen.frame_count, chosen.size, chosen.max_size, chosen.fps) == (7, (400, 300), 1000, 10)
    (output,) = gdanim.animate(run, preset="x", frames=330, size=(320, 180)).save("a.gif")
    assert output.frames == 330 and "the limit for x is 325" in output.notes[0]


@pytest.mark.parametrize(
    ("name", "options", "limits"),
    [
        ("a.gif", {"size": "1920x1080"}, ["1280x1080"]),
        ("a.gif", {"size": "1280x1080", "frames": 218}, ["300,000,000"]),
        ("a.gif", {"size": "1280x1080"}, []),
        ("a.mp4", {"fps": 120}, ["60"]),
        ("a.mp4", {"fps": 60}, []),
        ("a.mp4", {"size": "1920x1080", "fps": 61}, ["1280x1024 or 720x1280", "60"]),
        ("a.mp4", {"size": "720x1280"}, []),
        ("a.mp4", {"size": "1280x400"}, ["a shape of 3:1"]),
        ("a.mp4", {"hold": 0}, ["0.5 to 1,200 s"]),
    ],
)
def test_each_limit_that_the_user_passes_gets_a_note(short_run, name, options, limits):
    (output,) = gdanim.animate(short_run, **{"preset": "x", "frames": 3, "panels": "cost"} | options).save(
        name
    )
    assert [note.partition("the limit for x is ")[2] for note in output.notes] == [
        f"{limit}." for limit in limits
    ]


@pytest.mark.parametrize(("fps", "is_noted"), [(30, False), (60, True)])
def test_a_video_that_windows_may_not_play_gets_a_note(run, fps, is_noted):
    (output,) = gdanim.animate(run, size="3840x2160", fps=fps, frames=2, hold=0).save("a.mp4")
    assert any("Windows" in note for note in output.notes) == is_noted


@pytest.mark.parametrize(
    ("options", "embed", "suffix"),
    [
        ({}, None, ".gif"),
        ({"preset": "X"}, None, ".mp4"),
        ({}, "latex", ".pdf"),
        ({"preset": "blog"}, "html", ".gif"),
        ({"preset": "beamer"}, "markdown", ".gif"),
    ],
)
def test_the_default_format_suits_the_preset_and_the_embed(options, embed, suffix):
    assert default_suffix(options, embed) == suffix


@pytest.fixture(scope="module")
def colourful(run, tmp_path_factory):
    """An animation of many colours, and the bytes of its whole GIF."""
    animation = gdanim.animate(run, size=(800, 450), duration=2, panels="surface,cost")
    return animation, animation.save(tmp_path_factory.mktemp("whole") / "a.gif")[0].bytes


@pytest.mark.parametrize(
    ("share", "losses"),
    [(1, []), (0.95, ["colours"]), (0.55, ["colours", "frames"]), (0.2, ["colours", "frames", "pixels"])],
)
def test_a_size_limit_gives_up_colours_then_frames_then_pixels(colourful, share, losses):
    animation, whole = colourful
    limit = int(share * whole)
    (output,) = animation.save("a.gif", max_size=limit)
    assert 0.7 * limit < output.bytes == os.path.getsize("a.gif") <= limit
    assert [word for word in ("colours", "frames", "pixels") if word in "".join(output.notes)] == losses
    frames = gif_frames("a.gif")
    assert len(frames) == output.frames and (len(frames) < 50) == ("frames" in losses)
    assert (frames[0].shape[1] < 800) == ("pixels" in losses)
    assert sum(gif_delays("a.gif")) == pytest.approx(3000, abs=10)


@pytest.mark.parametrize("name", ["a.mp4", "a.webm", "a.html", "a.png", "a.pdf", "frames/"])
def test_other_formats_meet_a_size_limit_too(short_run, name):
    animation = gdanim.animate(short_run, size=(480, 270), frames=25)
    limit = int(0.85 * animation.save(name)[0].bytes)
    (output,) = animation.save(name, max_size=limit)
    assert sum(file.stat().st_size for file in Path().rglob("*.*")) == output.bytes <= limit
    assert "gave up" in output.notes[0]


def test_a_limit_that_cannot_be_met_writes_nothing(small):
    Path("a.gif").write_bytes(b"old")
    with pytest.raises(gdanim.OutputError, match=r"Cannot fit a\.gif in 2 KB: its smallest .* is [\d.]+ KB"):
        small.save("a.gif", "b.mp4", max_size="2KB")
    assert os.listdir() == ["a.gif"] and Path("a.gif").read_bytes() == b"old"


@given(st.floats(0.8, 1.25), st.integers(1, 999_999))
def test_the_search_finds_a_near_fit_in_few_trials_even_when_its_guesses_are_off(bias, limit):
    rungs = [budget.Rung(0, 100 - index, (100, 100), 0.85**index) for index in range(25)]
    sizes = {rung: int(10**6 * rung.weight**bias) for rung in rungs}
    tried = []
    best = budget.search(rungs, 10**6, limit, lambda rung: tried.append(rung) or sizes[rung])
    fitting = [rung for rung in rungs if sizes[rung] <= limit]
    assert best in (fitting[:2] or [None]) and len(tried) <= 4
