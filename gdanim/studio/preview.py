"""A tab's picture: the scene of its last good state, and any frame of it as a JPEG."""

import io
import math
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast

import numpy as np
from PIL import Image

from gdanim.animation import animate
from gdanim.descent.history import History
from gdanim.descent.loop import Progress
from gdanim.errors import Doubt, GdanimError
from gdanim.export.painter import Painter
from gdanim.jobs import running
from gdanim.jobs.command_line import run_text
from gdanim.scene.scene import Scene
from gdanim.settings import PictureSettings
from gdanim.studio import controls, plots
from gdanim.studio.columns import columns_of
from gdanim.studio.equivalents import equivalents_of
from gdanim.studio.messages import Message, packed
from gdanim.studio.state import BadValue, Work, work_for
from gdanim.studio.uploads import File

PIXELS, SHARP_PIXELS = 1280 * 720, 1920 * 1080  # a picture's layout is the same at any size of one shape
JPEG_QUALITY = 92
QUESTIONS = {
    "decimal": "Which is the decimal mark?",
    "missing": "Is that number a real value?",
    "day_first": "Which comes first in these dates?",
    "encoding": "Which script is the file written in?",
    "sheet": "Which sheet holds the data?",
    "y": "Which column should be predicted?",
}


def _question(doubt: Doubt) -> Message:
    answers = list(doubt.answers.items())
    detail = "" if doubt.option == "y" else doubt  # which would only list the answers again
    return {"option": doubt.option, "question": QUESTIONS[doubt.option], "detail": detail, "answers": answers}


def _for_the_screen(picture: PictureSettings, is_sharp: bool) -> PictureSettings:
    width, height = picture.size
    scale = math.sqrt((SHARP_PIXELS if is_sharp else PIXELS) / (width * height))
    return replace(picture, size=(round(width * scale), round(height * scale)))


class Preview:
    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._shown: tuple[Scene, Painter] | None = None
        self._look: object = None  # what must stay the same for the scene to take other runs
        self._id = None  # of the request that it shows

    def show(self, request: Message, progress: Progress) -> bytes:
        """If the state is refused, the scene before it stays."""
        file = File(*request["file"]) if request["file"] else None
        work = None
        try:
            work = work_for(request["state"], file, self._scratch)
            outcome = running.trained(work.job, progress)
            with running.noting_warnings(outcome):
                picture, scene = self._set_scene(work, outcome, bool(request.get("is_sharp")))
        except GdanimError as error:
            (words,) = error.args
            return packed(
                {
                    "kind": "refused",
                    "id": request["id"],
                    "message": words,
                    "control": error.control if isinstance(error, BadValue) else None,
                    "question": _question(words) if isinstance(words, Doubt) else None,
                    "columns": self._columns(work, file, None) if work else None,
                }
            )
        self._id = request["id"]
        timeline = scene.timeline
        if "step" in request:
            index = int(np.flatnonzero(timeline.moments <= max(request["step"], timeline.moments[0]))[-1])
        else:
            index = round(request.get("share", 0) * (len(timeline) - 1))
        frame, jpeg = self._painted(index)
        view = self._view(work, file, outcome, picture, scene, has_pins="pin" in request["state"])
        return packed({"kind": "shown", "id": self._id, "view": view, "frame": frame}, jpeg)

    def frame(self, request: Message) -> bytes:
        if self._shown is None:
            return packed({"kind": "frame", "id": None})
        frame, jpeg = self._painted(request["index"])
        return packed({"kind": "frame", "id": self._id, "frame": frame}, jpeg)

    def start(self, request: Message) -> bytes:
        init = plots.start_at(self._shown[0], request["plot"], request["point"]) if self._shown else None
        return packed({"kind": "start", "init": init})

    def _set_scene(
        self, work: Work, outcome: running.Outcome, is_sharp: bool
    ) -> tuple[PictureSettings, Scene]:
        runs, dataset = outcome.runs, outcome.runs[0].dataset
        animation = animate(runs, **work.job.picture)
        on_screen = _for_the_screen(animation.settings, is_sharp)
        # A scene keeps its fonts and its size of text, which follow from the words and the count of panels.
        words = dataset and (dataset.features, dataset.target), [run.name for run in runs]
        look = on_screen, words, work.job.landscape, bool(work.job.sweep)
        if self._shown and look == self._look:
            scene = self._shown[0]
            panels = len(scene.panels)
            scene.set_runs(runs)
            if len(scene.panels) == panels:
                return animation.settings, scene
        scene = animation.scene(on_screen)
        self._shown, self._look = (scene, Painter(scene)), look
        return animation.settings, scene

    def _painted(self, index: int) -> tuple[Message, bytes]:
        assert self._shown is not None
        scene, painter = self._shown
        index = min(max(index, 0), len(scene.timeline) - 1)
        frame = scene.timeline[index]
        image = Image.frombuffer("RGBX", painter.size, painter.paint(frame).data, "raw", "RGBX", 0, 1)  # type: ignore[arg-type]
        image.save(jpeg := io.BytesIO(), "JPEG", quality=JPEG_QUALITY, subsampling=0)
        at, label = str(frame.step), f"step {frame.step:,}"
        if scene.sweep:
            texts = [each.texts for each in scene.sweep.sliders]
            at = f"{scene.sweep.value_at(frame.step):.15g}"
            label = f"run {frame.step + 1:,} of {math.prod(map(len, texts)):,}"
        header = {
            "index": index,
            "step": frame.step,
            "at": at,
            "label": label,
            "plots": plots.plots_in(scene),
        }
        return header, jpeg.getvalue()

    def _columns(self, work: Work, file: File | None, outcome: running.Outcome | None) -> list[Message]:
        """Those of the file itself, whose correlations no longer hold once its points are edited."""
        os.chdir(file.folder if file else self._scratch)
        columns = columns_of(work.unedited, outcome.runs[0].dataset if outcome else None)
        return columns if work.rows is None else [column | {"r": None} for column in columns]

    def _view(
        self,
        work: Work,
        file: File | None,
        outcome: running.Outcome,
        picture: PictureSettings,
        scene: Scene,
        has_pins: bool,
    ) -> Message:
        runs = cast(Sequence[History], outcome.runs)
        changed = runs[-1:] if has_pins else runs
        has_table = work.rows is not None or file is not None
        return {
            "title": scene.title,
            "alt": scene.alt_text,
            "about": work.job.about,
            "times": [frame.time for frame in scene.timeline],
            "steps": [frame.step for frame in scene.timeline],
            "beats": [stop.held for stop in scene.timeline.stops],
            "seconds": scene.timeline.seconds,
            "controls": controls.readings(work, changed, picture, scene, is_file=file is not None),
            "points": plots.points_in(scene, work.rows),
            "pin": run_text(work.live) if len(changed) == 1 and not work.job.sweep else None,
            "run_names": [each.label for each in scene.run_numbers()] if has_pins else [],
            "notes": [note for note in outcome.notes if not isinstance(note, Doubt)],
            "questions": [_question(note) for note in outcome.notes if isinstance(note, Doubt)],
            "code": equivalents_of(work) | {"report": outcome.table()},
            "output": work.job.output[0],
            "table": os.path.basename(str(work.job.data)) if has_table else None,
            "columns": self._columns(work, file, outcome),
        }
