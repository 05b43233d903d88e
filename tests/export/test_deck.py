"""A .pptx, read as the zip of XML that it is."""

import io
import shutil
import subprocess
import sys
import time
import zipfile
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pptx
import pytest
from export.decoding import nearest, pixels_of, video_facts, video_frames

import gdanim

P = "{http://schemas.openxmlformats.org/presentationml/2006/main}"
TRICKY = r'a < b & 5% --> "\input{x}" &amp; $z$'
SAID = {0: "First the data.", 3: "Two\nlines\x07.", 9: TRICKY}
OPTIONS = {"size": (480, 270), "every": 1, "fps": 10}


@pytest.fixture(scope="module")
def short():
    return gdanim.fit(data="line", steps=12, lr=0.2)


@pytest.fixture(scope="module")
def deck(short, tmp_path_factory):
    return gdanim.animate(short, **OPTIONS, caption=SAID).save(tmp_path_factory.mktemp("deck") / "a.pptx")[0]


@pytest.fixture(scope="module")
def stills(short, tmp_path_factory):
    """Of every iteration."""
    animation = gdanim.animate(short, **OPTIONS, caption=SAID, trail=False)
    outputs = animation.save(tmp_path_factory.mktemp("stills") / "s.png", at=list(range(13)))
    return [pixels_of(output.path) for output in outputs]


def movie_of(slide):
    """Its clip, written to a file, and its poster."""
    (link,) = {rel.target_part for rel in slide.part.rels.values() if rel.reltype.endswith("/video")}
    Path("clip.mp4").write_bytes(link.blob)
    return "clip.mp4", pixels_of(io.BytesIO(slide.shapes[-1].poster_frame.blob))


def test_each_clip_runs_from_the_last_beat_and_ends_on_its_poster(deck, stills):
    spans, seconds = [(0, 0), (0, 3), (3, 9), (9, 12)], 0
    for slide, (first, last) in zip(pptx.Presentation(deck.path).slides, spans, strict=True):
        clip, poster = movie_of(slide)
        shown = [nearest(picture, stills) for picture in video_frames(clip)]
        assert shown == sorted(shown) and set(shown) == set(range(first, last + 1))
        assert shown.count(last) <= 6  # the fade and a short tail; the speaker does the pausing
        np.testing.assert_array_equal(poster, stills[last])
        assert np.abs(video_frames(clip)[-1] - poster).mean() < 2
        seconds += video_facts(clip)["seconds"]
    assert deck.seconds == pytest.approx(seconds)


def test_each_clip_starts_with_its_slide_and_neither_loops_nor_rewinds(deck):
    archive = zipfile.ZipFile(deck.path)
    for number, slide in enumerate(pptx.Presentation(deck.path).slides, start=1):
        (timing,) = ElementTree.fromstring(archive.read(f"ppt/slides/slide{number}.xml")).findall(
            P + "timing"
        )
        nodes = {node.get("nodeType"): node for node in timing.iter(P + "cTn")}
        start = nodes["mainSeq"].find(f".//{P}cond[@evt='onBegin']/{P}tn")
        assert start.get("val") == nodes["mainSeq"].get("id") and "clickEffect" not in nodes
        play = nodes["afterEffect"].find(f".//{P}cmd[@cmd='playFrom(0.0)']")
        assert int(play.find(f".//{P}cTn").get("dur")) == round(
            1000 * video_facts(movie_of(slide)[0])["seconds"]
        )
        assert {each.get("spid") for each in timing.iter(P + "spTgt")} == {str(slide.shapes[-1].shape_id)}
        media = timing.find(f".//{P}cMediaNode/{P}cTn")
        assert media.get("fill") == "hold" and media.get("repeatCount") is None


def test_captions_are_notes_titles_and_alt_text(deck):
    slides = list(pptx.Presentation(deck.path).slides)
    assert [each.notes_slide.notes_text_frame.text for each in slides] == [
        SAID[0],
        "Two\nlines .",
        TRICKY,
        "",
    ]
    assert slides[2].shapes.title.text == TRICKY and slides[3].shapes.title.text.endswith("step 12")
    alt = slides[2].shapes[-1].element.xpath(".//p:cNvPr/@descr")[0]
    assert alt.startswith(TRICKY) and "iteration 9" in alt


@pytest.mark.parametrize(
    "caption, count", [({}, 1), ({"end": "Done."}, 1), ({0: "Go.", "end": "a" * 500}, 2)]
)
def test_only_motion_after_the_last_beat_adds_a_slide(short, caption, count):
    gdanim.animate(short, size=(301, 400), frames=4, caption=caption).save("a.pptx")
    deck = pptx.Presentation("a.pptx")
    assert len(deck.slides) == count and deck.slide_width / deck.slide_height == pytest.approx(301 / 400)
    movie = deck.slides[0].shapes[-1]
    assert (movie.left, movie.top, movie.width, movie.height) == (0, 0, deck.slide_width, deck.slide_height)


def test_a_deck_beside_a_video_draws_no_frame_again(short):
    def drawn(*names):
        seen = Counter()
        gdanim.animate(short, **OPTIONS, caption=SAID, draw=lambda _, frame: seen.update([frame])).save(
            *names
        )
        return seen

    assert drawn("a.pptx", "a.mp4") == drawn("a.mp4")


def test_the_same_command_gives_the_same_bytes_on_another_day(short, deck, monkeypatch):
    later = time.time() + 10**6
    monkeypatch.setattr(time, "time", lambda: later)
    gdanim.animate(short, **OPTIONS, caption=SAID).save("b.pptx")
    assert Path("b.pptx").read_bytes() == deck.path.read_bytes()


def test_a_size_limit_keeps_every_slide(short):
    animation = gdanim.animate(short, size=(640, 360), frames=60, caption=SAID)
    (whole,) = animation.save("a.pptx")
    (cut,) = animation.save("a.pptx", max_size=int(0.8 * whole.bytes))
    assert cut.bytes <= 0.8 * whole.bytes and len(pptx.Presentation("a.pptx").slides) == 4


def test_python_pptx_loads_only_for_a_deck():
    code = "import gdanim, sys; gdanim.animate(gdanim.fit(data='line'), frames=2).save('a.gif'); "
    subprocess.run([sys.executable, "-c", code + "assert 'pptx' not in sys.modules"], check=True)


@pytest.mark.skipif(not (shutil.which("soffice") and shutil.which("pdftoppm")), reason="needs LibreOffice")
def test_libreoffice_shows_each_beat_on_its_page(deck, stills, tmp_path):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", "pdf", deck.path], check=True, timeout=120
    )
    subprocess.run(
        ["pdftoppm", "-scale-to-x", "480", "-scale-to-y", "270", "-png", "a.pdf", "page"], check=True
    )
    assert [nearest(pixels_of(page), stills) for page in sorted(Path().glob("page-*"))] == [0, 3, 9, 12]
