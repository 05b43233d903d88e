"""Finding what a beat points at, in whichever panel has it."""

from collections.abc import Iterator, Mapping

import numpy as np

from gdanim.arrays import Floats
from gdanim.errors import InputError
from gdanim.scene.artists.pointer import PointingArrow, PointingRing, ink_of
from gdanim.scene.layout.text import Box
from gdanim.scene.panels.terrain import TerrainPanel
from gdanim.scene.placed_panel import PlacedPanel
from gdanim.scene.stage import Stage
from gdanim.story.cast import LINE
from gdanim.story.frame import Frame, Pointer
from gdanim.story.script import Cue, Script


class Pointing:
    def __init__(self, stage: Stage, panels: Mapping[str, PlacedPanel], script: Script) -> None:
        """Refuses a beat that is about something that no panel has."""
        self._stage, self._panels = stage, panels
        camera_moves = any(placed.moves_by_itself for placed in panels.values())
        for cue in script.cues:
            camera_moves |= cue.moves_camera
            if cue.is_users:
                self._check_parts(cue)
                self._check_pointer(cue, camera_moves)
        is_needed = any(cue.pointer for cue in script.cues)
        self._marks = (PointingArrow(stage), PointingRing(stage)) if is_needed else None

    def _check_parts(self, cue: Cue) -> None:
        present = {name for placed in self._panels.values() for name in (placed.name, *placed.part_names)}
        for name in (*cue.beat.show, *cue.beat.hide):
            if name not in present:
                raise InputError(f"The beat at {cue.at}: no panel of this picture shows {name!r}.")

    def _check_pointer(self, cue: Cue, camera_moves: bool) -> None:
        if cue.pointer is None:
            return
        target, panel = cue.pointer
        found = list(self._find(cue.pointer, cue.at, cue.hidden))
        if next(self._find(cue.pointer, cue.at), None) is None:
            where = f"the {panel} panel has no" if panel else "no panel has a"
            problem = f"{where} {target!r} to point at"
        elif not found or target in cue.hidden:
            problem = "what it points at is hidden then. Name it, or its panel, in show"
        elif LINE in cue.hidden and (target in self._panels or str(target).startswith("run ")):
            problem = 'what it points at is hidden then. Add "line" to show'
        elif isinstance(target, tuple) and not camera_moves and not any(self._holds(*each) for each in found):
            where = f"the {panel} panel" if panel else "every panel"
            problem = f"the point [{target[0]:g}, {target[1]:g}] is outside {where}"
        else:
            return
        raise InputError(f"The beat at {cue.at}: {problem}.")

    def _find(
        self, pointer: Pointer, moment: float, hidden: frozenset[str] = frozenset()
    ) -> Iterator[tuple[PlacedPanel, Floats]]:
        """Each panel that has it, with its place in points on the page. A panel stands for its dot."""
        target, name = pointer
        if isinstance(target, str) and target in self._panels:
            target, name = LINE, target
        for placed in self._panels.values():
            if name in (None, placed.name) and hidden.isdisjoint((placed.name, placed.assignment.name)):
                place = placed.place_of(target, moment)
                if place is not None and np.isfinite(place).all():
                    yield placed, placed.axes.transData.transform(place) * 72 / self._stage.figure.dpi

    def _holds(self, placed: PlacedPanel, place: Floats) -> bool:
        x, y = place
        return self._stage.box_of(placed.axes.bbox).grown(1).meets(Box(x, y, x, y))

    def show(self, frame: Frame) -> None:
        if self._marks is None:
            return
        arrow, ring = self._marks
        arrow.hide()
        ring.hide()
        found = self._find(frame.pointer, frame.iteration, frame.hidden) if frame.pointer else ()
        if in_view := next((each for each in found if self._holds(*each)), None):
            placed, place = in_view
            plot = self._stage.box_of(placed.axes.bbox)
            if isinstance(placed.panel, TerrainPanel):
                ring.surround(place, plot)
            else:
                arrow.point_at(place, plot, placed.words_on_plot(), ink_of(placed.axes, plot))
