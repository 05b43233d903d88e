"""Each θ against the iteration."""

from dataclasses import replace

import numpy as np

from gdanim.descent.problem import Problem
from gdanim.scene.chart import chart
from gdanim.scene.describe import theta_names
from gdanim.scene.key import Entry
from gdanim.scene.panels.base import Panel
from gdanim.scene.panels.clock import iteration_axis
from gdanim.scene.panels.plane import paths_in_view
from gdanim.scene.panels.trace import trace_over_time
from gdanim.scene.runners import Runner
from gdanim.scene.text import Box
from gdanim.scene.theme import DASHES
from gdanim.scene.ticks import Axis, padded

MOST_LINES = 14


class ParamsPanel(Panel):
    title = "Parameters"

    def describe(self) -> None:
        theta, names = self.run.theta, theta_names(self.run)
        assert theta is not None
        most = max(2, min(len(DASHES), MOST_LINES // len(self.runners))) if self.is_race else MOST_LINES
        self._shown = np.sort(np.argsort(-np.abs(theta[-1] - theta[0]), kind="stable")[:most]).tolist()
        if len(self._shown) < len(names):
            self.detail = f"the {len(self._shown)} of {len(names)} that move most"
        neutral = replace(self.runners[0], colour=self.theme.muted)
        self.key = [
            Entry(names[index], self._style(neutral, place)) for place, index in enumerate(self._shown)
        ]

    def _style(self, runner: Runner, place: int) -> dict[str, object]:
        """In a race the colour is the run's, and the dashes tell the parameters apart."""
        colour = runner.colour if self.is_race else self.theme.runs[place % len(self.theme.runs)]
        return {
            "color": colour,
            "linestyle": DASHES[place % len(DASHES)],
            "linewidth": 1.8 if self.is_race else 2.2,
        }

    def build(self, box: Box) -> None:
        seen = np.concatenate(
            [
                path[:, [i for i in self._shown if i < path.shape[1]]].ravel()
                for path in paths_in_view(self.peers)
            ]
        )
        seen = seen[np.isfinite(seen)]
        scaled = all(
            isinstance(run.problem, Problem) and run.problem.settings.scale != "none" for run in self.peers
        )
        y_axis = Axis(*padded(seen.min(), seen.max(), 0.07), "θ (standardised)" if scaled else "θ")
        drawn = chart(self.stage, box, iteration_axis(self.peers), y_axis)
        axes = drawn.axes
        self._traces = []
        for runner in self.runners:
            run = runner.run
            assert run.theta is not None
            shown = [index for index in self._shown if index < run.theta.shape[1]]
            traces = [
                trace_over_time(
                    run.snapshots, run.theta[:, index], self.stage.line(axes, **self._style(runner, place))
                )
                for place, index in enumerate(shown)
            ]
            for trace in traces:
                trace.end_if_lost(run, drawn.view)
            dots = self.stage.dot(axes, runner if self.is_race else replace(runner, colour=self.theme.ink))
            dots.set_markersize(7.5)
            self._traces.append((run, shown, traces, dots))

    def update(self, moment: float) -> None:
        for run, shown, traces, dots in self._traces:
            heads = np.full((len(shown), 2), min(moment, run.steps), dtype=float)
            heads[:, 1] = run.theta_at(moment)[shown]
            for trace, head in zip(traces, heads, strict=True):
                trace.update(moment, head)
            dots.set_data(heads.T)
