"""The points that a line search tries: a cross for each that it rejects, and a ring for its choice."""

from collections.abc import Callable
from typing import Any

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.anatomy import Anatomy, Dissected
from gdanim.scene.layout.chart import Chart
from gdanim.scene.panels.builtin import BuiltinPanel
from gdanim.scene.panels.workings import NOWHERE, Workings
from gdanim.story.cast import TRIALS

RING_SIZE, CROSS_SIZE = 19.0, 10.0  # points
MOST_AVOIDED = 6  # crosses that labels keep off
RAY_POINTS = 60
FARTHEST = 1e4  # points; the line to a trial is cut there, since it may lie at the end of the floats

Place = Callable[[Floats], Floats]  # from rows of θ to rows of x and y


def trial_points(panel: BuiltinPanel, chart: Chart, place: Place) -> "TrialPoints | None":
    """If the panel has one run, and that searches."""
    anatomy = panel.run.anatomy
    if panel.is_race or not (anatomy and anatomy.plan.search):
        return None
    with panel.part(TRIALS, *panel.styled_runs[0].parts):
        return TrialPoints(panel, chart, anatomy, place)


class TrialPoints(Workings):
    def __init__(self, panel: BuiltinPanel, chart: Chart, anatomy: Anatomy, place: Place) -> None:
        super().__init__(panel, chart, anatomy)
        self._place = place
        stage, axes, ink, colour = panel.stage, chart.axes, panel.theme.ink, panel.styled_runs[0].colour
        self._ray = stage.line(axes, color=ink, linewidth=1.3, linestyle=(0, (1, 2.5)))
        marks: dict[str, Any] = {"linestyle": "", "markeredgewidth": 2.2, "markerfacecolor": "none"}
        self._crosses = stage.line(axes, color=ink, marker="x", markersize=CROSS_SIZE, **marks)
        self._ring = stage.line(axes, color=colour, marker="o", markersize=RING_SIZE, **marks)
        look: dict[str, Any] = {"gaps": (14.0, 30.0), "is_essential": not panel.settings.anatomy}
        panel.mark(self._accepted_text, self._accepted, colour=colour, **look)
        panel.mark(panel.say("trial.further_out"), self._way_out, colour=ink, gaps=(7.0,))
        panel.mark(
            panel.say("trial.rejected"), self._rejected_anchors, colour=ink, gaps=(14.0,), is_essential=True
        )
        panel.labels.avoid_dot(lambda moment: self._accepted(moment)[0])
        self._keep_labels_off(self._rejected, MOST_AVOIDED)
        panel.pointable(
            TRIALS, lambda moment: self._place(self._step(self._number_at(moment) or 0).end[None])[0]
        )

    def _accepted(self, moment: float) -> Floats:
        """None once the step is too short to see."""
        if (step := self._step_at(moment)) is None:
            return NOWHERE
        start, end = self._place(np.array([step.start, step.end]))
        is_seen = self._apart(end, start) > RING_SIZE / 2 and self._is_in_view(end[None])[0]
        return end[None] if is_seen else NOWHERE

    def _accepted_text(self, moment: float) -> str:
        step = self._step_at(moment)
        return self._panel.say("trial.accepted", length=step.length) if step else ""

    def _searched_step(self, moment: float) -> Dissected | None:
        """None while the arrows of several parts are drawn, since its trials would tangle with them."""
        step = self._step_at(moment)
        has_parts = step is not None and sum(move.any() for move in step.moves.values()) > 1
        return None if has_parts and self._panel.settings.anatomy else step

    def _rejected(self, moment: float) -> Floats:
        """Without those inside the ring, where an exact search makes its last trials."""
        step = self._searched_step(moment)
        if step is None or np.isnan(accepted := self._accepted(moment)).any():
            return NOWHERE
        with np.errstate(all="ignore"):
            points = self._place(step.trials)
            return points[self._is_in_view(points) & (self._apart(points, accepted) > RING_SIZE / 2)]

    def _rejected_anchors(self, moment: float) -> Floats:
        return self._anchors_among(self._rejected(moment))

    def _way_out(self, moment: float) -> Floats:
        """The line beyond the ring, if all the rejected trials lie out of view along it."""
        line = self._line_searched(moment)
        if len(self._rejected(moment)) or self._is_in_view(line[-1:]).any():
            return self._anchors_among(NOWHERE)
        (accepted,), reach = self._accepted(moment), self._apart(*self._chart.view)
        share = min(reach / self._apart(line[-1], accepted), 1)
        beyond = np.linspace(accepted, accepted + share * (line[-1] - accepted), RAY_POINTS)
        return self._anchors_among(beyond[self._apart(beyond, accepted) > 2 * RING_SIZE])[::-1]

    def _line_searched(self, moment: float) -> Floats:
        """From the start to the farthest trial. On a curve, the curve itself is that line."""
        step = self._searched_step(moment)
        if step is None or len(step.start) == 1 or np.isnan(self._accepted(moment)).any():
            return NOWHERE
        start, end = self._place(np.array([step.start, step.end]))
        with np.errstate(all="ignore"):
            farthest = np.fmax.reduce(
                self._apart(self._place(step.trials), start), initial=self._apart(end, start)
            )
        return np.array([start, start + (end - start) * min(farthest, FARTHEST) / self._apart(end, start)])

    def update(self, moment: float) -> None:
        self._ray.set_data(self._line_searched(moment).T)
        self._crosses.set_data(self._rejected(moment).T)
        self._ring.set_data(self._accepted(moment).T)
