"""Finding what a beat points at, in whichever panel has it."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats
from gdanim.errors import InputError
from gdanim.scene.artists.pointer import PointingArrow, PointingBrackets, ink_of
from gdanim.scene.layout.box import Box
from gdanim.scene.panels.terrain import TerrainPanel
from gdanim.scene.placed_panel import PlacedPanel
from gdanim.scene.stage import Stage
from gdanim.story.cast import LINE, Cast
from gdanim.story.frame import Frame, Pointer
from gdanim.story.script import Cue, Script


class Found(NamedTuple):
    placed: PlacedPanel
    place: Floats  # in points on the page
    hidden_by: frozenset[str]  # those of its parts and panels that are hidden


class Pointing:
    def __init__(self, stage: Stage, panels: Mapping[str, PlacedPanel], script: Script, cast: Cast) -> None:
        """Refuses a beat that is about something that no panel has."""
        self._stage, self._panels, self._cast = stage, panels, cast
        present = {name for placed in panels.values() for name in (placed.name, *placed.part_names)}
        camera_moves = any(placed.moves_by_itself for placed in panels.values())
        for cue in script.cues:
            camera_moves |= cue.moves_camera
            if cue.is_users and (problem := _absent_part(cue, present) or self._bad_aim(cue, camera_moves)):
                raise InputError(f"The beat at {cue.at}: {problem}.")
        is_needed = any(cue.pointer for cue in script.cues)
        self._marks = (PointingArrow(stage), PointingBrackets(stage)) if is_needed else None

    def _bad_aim(self, cue: Cue, camera_moves: bool) -> str | None:
        if cue.pointer is None:
            return None
        target, panel = cue.pointer
        found = list(self._find(cue.pointer, cue.at, cue.hidden))
        if not found:
            where = f"the {panel} panel has no" if panel else "no panel has a"
            return f"{where} {target!r} to point at"
        if all(each.hidden_by for each in found):
            lacks_line = target != LINE and any(each.hidden_by == {LINE} for each in found)
            cure = 'Add "line" to show' if lacks_line else "Name it, or its panel, in show"
            return f"what it points at is hidden then. {cure}"
        if isinstance(target, tuple) and not camera_moves and not any(map(self._is_in_sight, found)):
            where = f"the {panel} panel" if panel else "every panel"
            return f"the point [{target[0]:g}, {target[1]:g}] is outside {where}"
        return None

    def _find(self, pointer: Pointer, moment: float, hidden: frozenset[str]) -> Iterator[Found]:
        """In each panel that has it. A panel stands for its dot, and a run is seen by its line."""
        target, name = pointer
        if isinstance(target, str) and target in self._panels:
            target, name = LINE, target
        parts = (target, LINE) if self._cast.is_run(target) else (target,)
        for placed in self._panels.values():
            place = placed.place_of(target, moment) if name in (None, placed.name) else None
            if place is not None and np.isfinite(place).all():
                on_page = placed.axes.transData.transform(place) * 72 / self._stage.figure.dpi
                yield Found(
                    placed, on_page, hidden.intersection((*parts, placed.name, placed.assignment.name))
                )

    def _is_in_sight(self, found: Found) -> bool:
        x, y = found.place
        plot = self._stage.box_of(found.placed.axes.bbox)
        return not found.hidden_by and plot.grown(1).meets(Box(x, y, x, y))

    def show(self, frame: Frame) -> None:
        if self._marks is None:
            return
        arrow, brackets = self._marks
        arrow.hide()
        brackets.hide()
        found = self._find(frame.pointer, frame.iteration, frame.hidden) if frame.pointer else ()
        if in_view := next(filter(self._is_in_sight, found), None):
            placed, place, _ = in_view
            plot = self._stage.box_of(placed.axes.bbox)
            if isinstance(placed.panel, TerrainPanel):
                brackets.surround(place, plot)
            else:
                arrow.point_at(place, plot, placed.words_on_plot(), ink_of(placed.axes, plot))


def _absent_part(cue: Cue, present: Collection[str]) -> str | None:
    absent = (name for name in (*cue.beat.show, *cue.beat.hide) if name not in present)
    return next((f"no panel of this picture shows {name!r}" for name in absent), None)
