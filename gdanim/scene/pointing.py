"""Finding what a beat points at, in whichever panel has it."""

from collections.abc import Mapping

import numpy as np

from gdanim.arrays import Floats
from gdanim.errors import InputError
from gdanim.scene.artists.pointer import PointingArrow, ink_of
from gdanim.scene.layout.text import Box
from gdanim.scene.placed_panel import PlacedPanel
from gdanim.scene.stage import Stage
from gdanim.story.cast import LINE
from gdanim.story.frame import Frame, Pointer
from gdanim.story.script import Cue, Script


class Pointing:
    def __init__(self, stage: Stage, panels: Mapping[str, PlacedPanel], script: Script) -> None:
        """Refuses a beat that is about something that no panel has."""
        self._stage, self._panels = stage, panels
        for cue in script.cues:
            self._check(cue)
        self._arrow = PointingArrow(stage) if any(cue.pointer for cue in script.cues) else None

    def _check(self, cue: Cue) -> None:
        present = {name for placed in self._panels.values() for name in (placed.name, *placed.part_names)}
        for name in (*cue.beat.show, *cue.beat.hide) if cue.is_users else ():
            if name not in present:
                raise InputError(f"The beat at {cue.at}: no panel of this picture shows {name!r}.")
        if cue.pointer and cue.is_users and self.find(cue.pointer, cue.at) is None:
            where = f"the {cue.pointer.panel} panel has no" if cue.pointer.panel else "no panel has a"
            raise InputError(f"The beat at {cue.at}: {where} {cue.pointer.target!r} to point at.")

    def find(
        self, pointer: Pointer, moment: float, hidden: frozenset[str] = frozenset()
    ) -> tuple[PlacedPanel, Floats] | None:
        """The first panel that has it, and its place in that panel's units. A panel stands for its dot."""
        target, name = pointer
        if isinstance(target, str) and target in self._panels:
            target, name = LINE, target
        for placed in self._panels.values():
            if name in (None, placed.name) and hidden.isdisjoint((placed.name, placed.assignment.name)):
                place = placed.place_of(target, moment)
                if place is not None and np.isfinite(place).all():
                    return placed, place
        return None

    def show(self, frame: Frame) -> None:
        if self._arrow is None:
            return
        self._arrow.hide()
        if found := frame.pointer and self.find(frame.pointer, frame.iteration, frame.hidden):
            placed, place = found
            plot = self._stage.box_of(placed.axes.bbox)
            x, y = on_page = placed.axes.transData.transform(place) * 72 / self._stage.figure.dpi
            if plot.grown(1).meets(Box(x, y, x, y)):
                self._arrow.point_at(on_page, plot, placed.words_on_plot(), ink_of(placed.axes, plot))
