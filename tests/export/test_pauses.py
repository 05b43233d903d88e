"""Every format follows the timeline: its pauses, and its views."""

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from export.decoding import gif_delays, gif_frames, nearest, pixels_of, redraw, video_frames
from pypdf import PdfReader

import gdanim
from gdanim.story.frame import View
from gdanim.story.timeline import Timeline, timeline_for

WITH_PAUSE = [0, 1, 1, 1, 1, 2, 3]
WITH_HOLD = [*WITH_PAUSE, 3, 3]


def edit_timelines(monkeypatch, edit):
    monkeypatch.setattr("gdanim.scene.scene.timeline_for", lambda *given: edit(timeline_for(*given)))


@pytest.fixture
def paused(monkeypatch):
    edit_timelines(monkeypatch, lambda timeline: timeline.pausing(1, 0.3))
    run = gdanim.fit(data="line", steps=3, lr=0.3)
    return gdanim.animate(run, size=(480, 270), every=1, fps=10, hold=0.2)


def shown(pictures, animation):
    drawn = redraw(animation, range(4))
    return [nearest(picture, drawn) for picture in pictures]


def test_a_pause_costs_a_gif_no_frame(paused):
    paused.save("a.gif")
    assert gif_delays("a.gif") == [100, 400, 100, 300]
    assert shown(gif_frames("a.gif"), paused) == [0, 1, 2, 3]


def test_a_gif_takes_a_pause_on_every_frame(monkeypatch, run):
    edit_timelines(monkeypatch, lambda old: Timeline([replace(each, duration=0.13) for each in old], 25))
    gdanim.animate(run, size=(320, 180), frames=200).save("a.gif")
    assert gif_delays("a.gif") == [130] * 200


@pytest.mark.parametrize("name", ["a.mp4", "a.webm"])
def test_a_video_repeats_the_frame(paused, name):
    paused.save(name)
    assert shown(video_frames(name), paused) == WITH_HOLD


def test_the_players_stops_allow_for_it(paused):
    paused.save("a.html")
    data = json.loads(re.search('json">(.*?)</script>', Path("a.html").read_text())[1])
    assert [(stop["iteration"], stop["frame"]) for stop in data["stops"]] == [(0, 0), (1, 1), (2, 5), (3, 6)]


def test_slides_repeat_the_page(paused):
    pdf, folder = paused.save("a.pdf", "frames/")
    assert shown(map(pixels_of, sorted(Path("frames").iterdir())), paused) == WITH_PAUSE
    pages = [page.get_contents().get_data() for page in PdfReader("a.pdf").pages]
    assert [pages.index(page) for page in pages] == [0, 1, 1, 1, 1, 5, 6]
    assert "{0}{6}" in pdf.snippet and "{000}{006}" in folder.snippet


def test_funcanimation_and_frames_repeat_it(paused):
    assert shown(paused.frames(), paused) == WITH_HOLD
    movie = paused.to_funcanimation()
    movie._draw_was_started = True  # or it warns that it was never shown
    assert [frame.step for frame in movie.new_frame_seq()] == WITH_HOLD


def test_a_size_limit_keeps_the_pause(monkeypatch, run):
    edit_timelines(monkeypatch, lambda timeline: timeline.pausing(33, 2))
    animation = gdanim.animate(run, size=(400, 226))
    (whole,) = animation.save("a.gif")
    (cut,) = animation.save("a.gif", max_size=whole.bytes // 3)
    delays = gif_delays("a.gif")
    assert cut.frames < whole.frames and sum(delays) == pytest.approx(9000, abs=10) and max(delays) >= 2000


def test_frames_are_lazy_exact_and_each_their_own(run):
    seen = []
    animation = gdanim.animate(
        run, size=(480, 270), frames=3, hold=0.08, draw=lambda _, frame: seen.append(frame)
    )
    pictures = animation.frames()
    first = next(pictures)
    assert {frame.iteration for frame in seen} == {0}
    pictures = [first, *pictures]
    assert all(each.dtype == np.uint8 and each.flags.owndata for each in pictures)
    assert len({id(each) for each in pictures}) == 5
    assert np.abs(np.array(pictures) - redraw(animation, [0, 1, 2, 2, 2])).max() <= 2


def test_a_pdf_page_has_the_ticks_of_its_own_view(monkeypatch, run):
    close = {"fit": View(xlim=(190.2, 191.2))}
    edit_timelines(monkeypatch, lambda old: Timeline([old[0], replace(old[1], view=close), old[2]], 10))
    gdanim.animate(run, frames=3).save("a.pdf")
    assert ["190.4" in page.extract_text() for page in PdfReader("a.pdf").pages] == [False, True, False]


def test_the_player_stops_on_exact_iterations():
    seen = []
    gliding = gdanim.fit(data="line", steps=3)
    animation = gdanim.animate(
        gliding, size=(320, 180), frames=8, draw=lambda _, frame: seen.append(frame.iteration)
    )
    assert not {1, 2} & set(animation.scene().moments)
    animation.save("a.html")
    assert {0, 1, 2, 3} <= set(seen)
