"""Beats in clips, subtitles, pages and snippets, read back from the files."""

import base64
import json
import re
import subprocess
import tracemalloc
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from export.decoding import (
    cues_in,
    elements,
    gif_delays,
    gif_frames,
    nearest,
    needs_latex,
    pixels_of,
    video_facts,
    video_frames,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from pypdf import PdfReader
from support import cli_json, refusal, run_cli

import gdanim
from gdanim.story.timeline import Timeline

SIZE = (480, 270)
TRICKY = r"a < b & 5% --> <i>\input{x}</i> &amp; #1 $z$"
SAID = {0: "First the data.", 3: "Three steps in, it is closer.", 9: TRICKY}
CAPTIONS = [word for at, say in SAID.items() for word in ("--caption", f"{at}: {say}")]
RENDER = ("render", "line", "--steps", 12, "--lr", 0.2, "--size", "480x270", *CAPTIONS)


@pytest.fixture(scope="module")
def short():
    return gdanim.fit(data="line", steps=12, lr=0.2)


@pytest.fixture
def told(short):
    return gdanim.animate(short, size=SIZE, frames=12, fps=10, caption=SAID)


def timed_pictures(path):
    """Each picture, and when it comes on screen."""
    if path.endswith(".gif"):
        delays = np.array(gif_delays(path)) / 1000
        return gif_frames(path), delays.cumsum() - delays, delays.sum()
    pictures, facts = video_frames(path), video_facts(path)
    rate = len(pictures) / facts["seconds"]
    return pictures, np.arange(len(pictures)) / rate, facts["seconds"]


def band(picture):
    return picture[-20:].astype(int)


@pytest.mark.parametrize(
    "name, more",
    [
        ("a.gif", ("--frames", 20)),
        ("a.mp4", ("--frames", 20)),
        ("a.webm", ("--frames", 20, "--fps", 30)),
        ("a.gif", ("--duration", 0.5, "--fps", 60)),
        ("a.gif", ("--max-size", "60KB")),
        ("a.mp4", ("--max-size", "22KB")),
    ],
)
def test_each_beat_is_on_screen_when_the_json_and_the_subtitles_say(short, name, more):
    result = cli_json(*RENDER, *more, "-o", "a.vtt", "-o", name)
    assert ("--max-size" in more) == any("gave up" in note and "frames" in note for note in result["notes"])
    beats = [(beat["start"], beat["end"], beat["say"]) for beat in result["beats"]]
    assert [(beat["at"], beat["say"]) for beat in result["beats"]] == list(SAID.items())
    assert cues_in("a.vtt") == [(pytest.approx(start), pytest.approx(end), say) for start, end, say in beats]
    pictures, starts, seconds = timed_pictures(name)
    assert [output["seconds"] for output in result["outputs"]] == pytest.approx([seconds] * 2, abs=0.011)

    size = pictures[0].shape[1::-1]
    gdanim.animate(short, size=size, caption=SAID, trail=False).save("s.png", at=[*SAID, 12])
    *stills, unsaid = [pixels_of(f"s-at-{at:02}.png") for at in (*SAID, 12)]
    bands = [band(still) for still in (*stills, unsaid)]

    def on_screen(time):
        return pictures[np.searchsorted(starts, time, "right") - 1]

    for place, (start, end, _) in enumerate(beats):
        for time in (start + 0.25, end - 0.015):  # once it has faded in, and at its last moment
            assert nearest(band(on_screen(time)), bands) == nearest(on_screen(time), stills) == place
        assert nearest(band(on_screen(end + 0.015)), bands) != place
        assert place == 0 or nearest(band(on_screen(start - 0.015)), bands) != place


def test_a_pause_costs_a_gif_one_frame(short):
    def delays(**beats):
        gdanim.animate(short, size=SIZE, every=1, fps=10, hold=0, **beats).save("a.gif")
        return gif_delays("a.gif")

    assert delays() == [100] * 13
    assert delays(beat={"at": 4, "pause": 30}) == [100] * 4 + [30_000] + [100] * 8
    brief, long = (delays(beat={"at": 4, "say": "Look.", "pause": pause}) for pause in (2, 200))
    assert len(brief) == len(long) and sum(long) - sum(brief) == 198_000


@settings(deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(st.integers(0, 40), st.integers(1, 8), st.floats(1, 9)), min_size=1), st.floats(1, 24)
)
def test_thinning_leaves_every_beat_where_it_was(stretches, fps):
    frames = []
    for beat, (moving, fading, pause) in enumerate(stretches):
        frames += [gdanim.Frame(iteration=beat + 0.5)] * (moving + 25 * (beat == 0))
        frames += [gdanim.Frame(iteration=beat + 1, beat=beat)] * fading
        frames += [gdanim.Frame(iteration=beat + 1, beat=beat, caption="held", duration=pause)]
    whole = Timeline(frames, 25)
    thin = whole.thinned(fps)
    assert [stop.start for stop in thin.stops] == pytest.approx([stop.start for stop in whole.stops])
    assert all(thin[stop.held].caption == "held" for stop in thin.stops)
    assert thin.seconds == pytest.approx(whole.seconds)
    assert len(thin) <= whole.motion_seconds * fps + len(stretches) + 1e-6


def test_a_presets_frame_limit_counts_the_beats_frames(short):
    beats = [{"at": at, "say": say, "point": "line"} for at, say in SAID.items()]
    animation = gdanim.animate(short, size=(320, 180), preset="x", duration=13, beat=beats)
    gif, video = animation.save("a.gif", "a.mp4")
    assert video.frames > 325 >= len(gif_delays("a.gif")) > 300 and not gif.notes
    assert [beat.start for beat in gif.beats] == [beat.start for beat in video.beats]
    assert gif.seconds == video.seconds


def test_subtitles_alone_draw_no_frame_and_agree_with_a_clip_made_later(short):
    seen = set()
    options = {"size": SIZE, "frames": 12, "caption": SAID}
    gdanim.animate(short, **options, draw=lambda _, frame: seen.add(frame.iteration)).save("alone.vtt")
    assert seen == {0}
    gdanim.animate(short, **options).save("a.mp4", "a.vtt")
    assert Path("alone.vtt").read_bytes() == Path("a.vtt").read_bytes()


def test_subtitles_keep_lines_read_maths_out_and_pass_over_silence(short):
    beats = [{"at": 1, "pause": 600}] * 6 + [
        {"at": 2, "say": "one\n\n\\(\\alpha^2\\) is\r\nNOTE", "pause": 2}
    ]
    gdanim.animate(short, every=1, fps=1, beat=beats).save("a.vtt")
    assert cues_in("a.vtt") == [(3601, 3603, "one\nα² is\nNOTE")]


@pytest.mark.parametrize("more", [(), ("--beat", "at = 1"), ("--beat", "at = 1, say = 'a'", "--no-beats")])
def test_subtitles_with_nothing_to_say_are_refused(more):
    assert "has none. Add --explain" in refusal("render", *more, "-o", "a.gif", "-o", "a.vtt")
    assert not list(Path().iterdir())


@pytest.mark.parametrize("embed", ["html", "quarto", "revealjs"])
def test_a_videos_snippet_has_its_track(told, embed):
    _, video, _ = told.save("other.vtt", "a b.mp4", "a b.vtt", embed=embed, language="de")
    tags = [tag for tag, _ in elements(video.snippet)]
    assert tags[tags.index("video") + 1] == "track"
    assert dict(elements(video.snippet))["track"] == {
        "label": "German",
        "kind": "subtitles",
        "src": "a%20b.vtt",
        "srclang": "de",
    }
    assert "<track" not in told.save("a.mp4", embed=embed)[0].snippet


def test_markdown_links_the_subtitles(told):
    page = MarkdownIt().render(told.save("a.mp4", "a_b.vtt", embed="markdown")[0].snippet)
    assert '<a href="a_b.vtt">a_b.vtt</a>' in page


@pytest.mark.parametrize("embed", ["html", "markdown", "quarto", "revealjs"])
def test_a_stills_alt_text_has_its_caption_as_text(told, embed):
    (still,) = told.save("a.png", at=9, embed=embed)
    assert still.seconds is None
    if embed == "quarto":
        page = re.sub(r"!\[\]\(a.png\)\{fig-(.*)\}", r"<img \1>", still.snippet)
    else:
        page = (
            MarkdownIt().enable("html_block").render(still.snippet) if embed == "markdown" else still.snippet
        )
    assert dict(elements(page))["img"]["alt"].endswith(TRICKY) and "i" not in dict(elements(page))


def test_an_svg_with_a_caption_is_still_xml(told):
    told.save("a.svg", at=9)
    assert not [each for each in ElementTree.parse("a.svg").iter() if each.tag.endswith("}i")]


def test_the_player_stops_on_each_beat_and_gives_its_words(told):
    page, _ = told.save("a.html", "a.mp4", beat={"at": 3, "say": "And again."})
    stops = json.loads(re.search('json">(.*?)</script>', Path("a.html").read_text())[1])["stops"]
    said = [stop for stop in stops if stop["beat"]]
    assert [stop["say"] for stop in said] == [SAID[0], "And again.", SAID[3], TRICKY]
    start = stops[0]["from"]  # after the frames that the clip skips
    assert [(stop["from"] - start) / 10 for stop in said] == pytest.approx(
        [beat.start for beat in page.beats]
    )
    assert [stop["iteration"] for stop in stops].count(3) == 2
    pictures = video_frames("a.mp4").astype(int)
    for stop in said:  # its fade is over
        held = stop["frame"] - start
        assert np.abs(band(pictures[held]) - band(pictures[held + 5])).mean() < 0.5


def overlays_in(snippet):
    return re.findall(r"\\only<(\d+)>\{\\includegraphics\[(?:page=(\d+))?.*\]\{(.*)\}\}%", snippet)


def test_a_pdf_has_one_page_and_one_overlay_for_each_beat(short):
    beats = [{"at": at, "say": say, "pause": 60, "point": "line"} for at, say in SAID.items()]
    (pdf,) = gdanim.animate(short, size=SIZE, every=1, beat=beats).save("a.pdf")
    pages = PdfReader("a.pdf").pages
    assert len(pages) == pdf.frames == 13
    assert overlays_in(pdf.snippet) == [("1", "1", "./a.pdf"), ("2", "4", "./a.pdf"), ("3", "10", "./a.pdf")]
    for at, say in SAID.items():
        assert say.replace(" ", "") in re.sub(r"\s", "", pages[at].extract_text())
    played = re.findall(r"[\[{]([\d.]+)[\]}]\\multiframe\{(\d+)\}", pdf.snippet)
    assert sum(int(count) / float(rate) for rate, count in played) == pytest.approx(pdf.seconds, rel=1e-3)
    assert r"a < b \& 5\% --> <i>\textbackslash{}input\{x\}</i> \&amp; \#1 \$z\$}" in pdf.snippet


def test_a_folder_plays_like_the_video_and_has_an_overlay_for_each_beat(told):
    folder, video = told.save("frames/", "a.mp4", caption=SAID | {"end": "Done."})
    assert folder.seconds == video.seconds == len(list(Path("frames").iterdir())) / 10
    told.save("s.png", at=[*SAID, 12], caption=SAID | {"end": "Done."}, trail=False)
    stills = [pixels_of(path) for path in sorted(Path().glob("s-*.png"))]
    shown = [pixels_of(path) for _, _, path in overlays_in(folder.snippet)]
    np.testing.assert_array_equal(shown, stills)


@needs_latex
@pytest.mark.parametrize("name", ["a b%.pdf", "frames/"])
def test_beamer_takes_the_snippet(told, name):
    (slides,) = told.save(name, fps=2)
    preamble = r"\documentclass{beamer}\usepackage{animate,pgffor}\begin{document}"
    Path("talk.tex").write_text(f"{preamble}\n{slides.snippet}\n\\end{{document}}\n", "utf-8")
    for _ in range(2):  # animate finds its pages on the second run
        ended = subprocess.run(["pdflatex", "-halt-on-error", "talk.tex"], input=b"", capture_output=True)
        assert ended.returncode == 0, ended.stdout.decode(errors="replace")[-1500:]
    _, *overlays = PdfReader("talk.pdf").pages
    assert len(overlays) == len(SAID)
    if name != "frames/":
        for page, say in zip(overlays, SAID.values(), strict=True):
            assert say.replace(" ", "") in re.sub(r"\s", "", page.extract_text())


def test_the_notebook_keeps_the_beats(told):
    source = dict(elements(told._repr_mimebundle_()["text/html"]))["img"]["src"]
    Path("shown.gif").write_bytes(base64.b64decode(source.partition(",")[2]))
    told.save("a.gif")
    assert gif_delays("shown.gif") == gif_delays("a.gif")


def test_with_no_beats_the_json_has_an_empty_list_and_the_length():
    result = cli_json(
        "render", "--size", "320x180", "--frames", 5, "--hold", 0.5, "-o", "a.gif", "-o", "a.png"
    )
    assert result["beats"] == [] and [output["seconds"] for output in result["outputs"]] == [0.7, None]


def test_a_saved_recipe_keeps_beats_and_captions():
    beat = r"""at = 3, say = 'a "b" \(\alpha\): c', point = [1, 7.5], hide = "points", pause = 0.5"""
    more = ("--beat", beat, "--beat", 'at = "end", show = ["points"]', "--caption", "end: 8: two\nlines")
    first = cli_json(*RENDER, *more, "--frames", 5, "-o", "a.gif", "--save-recipe", "r.toml")
    made = Path("a.gif").read_bytes()
    Path("a.gif").unlink()
    (again,) = json.loads(run_cli("build", "r.toml", "--json").stdout)["animations"]
    assert len(first["beats"]) == 6 and again["beats"] == first["beats"]
    assert Path("a.gif").read_bytes() == made


@pytest.mark.parametrize("name", ["a.gif", "a.mp4", "a.pptx"])
@pytest.mark.slow
def test_memory_does_not_grow_with_frames_or_pauses(short, name):
    def clip(frames, pause):
        return gdanim.animate(short, size=SIZE, frames=frames, beat={"at": 3, "say": "a", "pause": pause})

    def peak(animation):
        tracemalloc.start()
        animation.save(name)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    clip(2, 1).save(name)  # loads the modules
    few, many = peak(clip(10, 1)), peak(clip(110, 20))
    assert many - few < 10 * SIZE[0] * SIZE[1] * 3  # a tenth of the added frames, as RGB


def test_a_gif_keeps_a_pause_that_is_too_long_for_one_frame():
    beat = {"at": "end", "pause": 600}
    animation = gdanim.animate(gdanim.fit(data="line", steps=5), beat=beat, hold=60, fps=5, size="320x180")
    (saved,) = animation.save("long.gif")
    assert sum(gif_delays(saved.path)) == pytest.approx(1000 * animation.scene().timeline.seconds, abs=10)
