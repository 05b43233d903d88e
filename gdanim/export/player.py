"""A self-contained web page: the clip as a video, with controls that work by iteration."""

import base64
import html
import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

from gdanim.export.clip import Clip
from gdanim.export.painter import Painter, Sink
from gdanim.export.text import lines_of
from gdanim.export.video import MP4, mp4_writer
from gdanim.story.timeline import Timeline
from gdanim.words.languages import LANGUAGES

KEYFRAME_GAP = 50  # a seek decodes from the keyframe before it
CONTROLS = ("play", "pause", "back", "forward", "scrub", "counter", "speed", "no_video")


@contextmanager
def player_writer(clip: Clip, painter: Painter, draft: Path) -> Iterator[Sink]:
    with tempfile.TemporaryDirectory() as folder:
        video = Path(folder, "clip.mp4")
        with mp4_writer(clip, painter, video, KEYFRAME_GAP) as add:
            yield add
        draft.write_bytes(_page(clip, video.read_bytes()).encode("ascii", "xmlcharrefreplace"))


def _stops(clip: Clip) -> list[dict[str, Any]]:
    """Where the arrows go: each beat, and each other iteration that the clip shows."""
    scene, timeline = clip.scene, clip.timeline
    first_ticks = (timeline.ticks.cumsum() - timeline.ticks).tolist()

    def stop_at(first: int, held: int, said: str = "") -> dict[str, Any]:
        step = timeline[held].step
        return {
            "iteration": step,
            "from": first_ticks[first],
            "frame": first_ticks[held],
            "heading": scene.words.say("caption.heading", step=step, last=timeline[-1].step),
            "lines": [*lines_of(said), *scene.caption(step)],
        }

    beats = zip(timeline.stops, scene.beats(timeline), strict=True)
    stops = [stop_at(stop.first, stop.held, beat.say) for stop, beat in beats]
    at_beats = {stop["iteration"] for stop in stops}
    _, firsts = np.unique([frame.step for frame in timeline], return_index=True)
    stops += [stop_at(place, place) for place in firsts.tolist() if timeline[place].step not in at_beats]
    return sorted(stops, key=lambda stop: stop["frame"])


def _page(clip: Clip, video: bytes) -> str:
    scene, timeline = clip.scene, clip.timeline
    words = scene.words
    controls = {name: words.say(f"player.{name}") for name in CONTROLS}
    run = {"fps": timeline.fps, "stops": _stops(clip), "words": controls}
    return Template(Path(__file__).with_name("player.html").read_text("utf-8")).substitute(
        {name: html.escape(text) for name, text in controls.items()},
        language=LANGUAGES[words.language].tag,
        quarter=words.number("0.25"),
        half=words.number("0.5"),
        title=html.escape(scene.title or scene.words.say("title.plain")),
        alt=html.escape(scene.alt_text),
        paper=scene.colours[0],
        ink=scene.colours[1],
        scheme="dark" if clip.settings.theme == "dark" else "light",
        width=clip.settings.size[0],
        height=clip.settings.size[1],
        loop="" if clip.settings.once else " loop",
        video=base64.b64encode(video).decode(),
        # With no "<" in it, nothing in the data can end its element.
        run=json.dumps(run, separators=(",", ":")).replace("<", "\\u003c"),
    )


PLAYER = replace(MP4, medium="page", stream=player_writer, retime=Timeline.landing_on_steps)
