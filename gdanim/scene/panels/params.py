"""Each θ against the iteration."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes

from gdanim.descent.record import Record
from gdanim.scene.artists.clock import iteration_axis
from gdanim.scene.artists.trace import trace_over_time
from gdanim.scene.layout.legend import LegendEntry
from gdanim.scene.layout.ticks import Axis, padded
from gdanim.scene.panels.base import Panel
from gdanim.scene.panels.builtin import BuiltinPanel
from gdanim.scene.panels.plane import paths_in_view
from gdanim.scene.run_styles import StyledRun
from gdanim.scene.theme import DASHES
from gdanim.story.frame import Frame

MOST_LINES = 14


class ParamsPanel(BuiltinPanel):
    title_key = "panel.params"
    needs = "a recorded θ"

    @classmethod
    def class_for(cls, run: Record) -> type[Panel] | None:
        return None if run.theta is None else cls

    def prepare(self) -> None:
        theta, names = self.run.theta, self.parameter_names(self.run)
        assert theta is not None
        most = max(2, min(len(DASHES), MOST_LINES // len(self.styled_runs))) if self.is_race else MOST_LINES
        self._shown = np.sort(np.argsort(-np.abs(theta[-1] - theta[0]), kind="stable")[:most]).tolist()
        if len(self._shown) < len(names):
            self.detail = self.say("detail.some_parameters", shown=len(self._shown), count=len(names))
        neutral = replace(self.styled_runs[0], colour=self.theme.muted)
        self.legend = [
            LegendEntry(names[index], self._style(neutral, place)) for place, index in enumerate(self._shown)
        ]

    def _style(self, styled_run: StyledRun, place: int) -> dict[str, object]:
        """In a race the colour is the run's, and the dashes tell the parameters apart."""
        colour = styled_run.colour if self.is_race else self.theme.runs[place % len(self.theme.runs)]
        return {
            "color": colour,
            "linestyle": DASHES[place % len(DASHES)],
            "linewidth": 1.8 if self.is_race else 2.2,
        }

    def build(self, axes: Axes, runs: Sequence[Record]) -> None:
        seen = np.concatenate(
            [
                path[:, [i for i in self._shown if i < path.shape[1]]].ravel()
                for path in paths_in_view(self.peers)
            ]
        )
        seen = seen[np.isfinite(seen)]
        is_standardised = all(run.problem and run.problem.is_standardised for run in self.peers)
        label = self.say("axis.standardised") if is_standardised else self.notation.theta
        y_axis = Axis(*padded(seen.min(), seen.max(), 0.07), label)
        drawn = self.set_axes(iteration_axis(self.peers, self.stage.words), y_axis)
        self._traces = []
        for styled_run in self.styled_runs:
            run = styled_run.run
            assert run.theta is not None
            shown = [index for index in self._shown if index < run.theta.shape[1]]
            traces = [
                trace_over_time(
                    run.snapshots,
                    run.theta[:, index],
                    self.stage.line(axes, **self._style(styled_run, place)),
                )
                for place, index in enumerate(shown)
            ]
            for trace in traces:
                trace.end_if_lost(run, drawn.view)
            dots = self.stage.dot(
                axes, styled_run if self.is_race else replace(styled_run, colour=self.theme.ink)
            )
            dots.set_markersize(7.5)
            self._traces.append((run, shown, traces, dots))

    def update(self, frame: Frame) -> None:
        moment = frame.iteration
        for run, shown, traces, dots in self._traces:
            heads = np.full((len(shown), 2), min(moment, run.steps), dtype=float)
            heads[:, 1] = run.theta_at(moment)[shown]
            for trace, head in zip(traces, heads, strict=True):
                trace.update(moment, head)
            dots.set_data(heads.T)
