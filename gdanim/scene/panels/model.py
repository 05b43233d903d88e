"""What the three pictures of a model on its data have in common."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from gdanim.dataset import Floats
from gdanim.descent.problem import Problem
from gdanim.descent.race import steady
from gdanim.descent.record import Record
from gdanim.scene.artists.points import BatchRings, batch_style, has_batches
from gdanim.scene.artists.trail import Trail
from gdanim.scene.layout.chart import Chart
from gdanim.scene.layout.legend import LegendEntry
from gdanim.scene.layout.ticks import padded
from gdanim.scene.panels.builtin import BuiltinPanel
from gdanim.scene.panels.equation import equation
from gdanim.story.frame import Frame

MOST_OPTIMA = 3


class ModelPanel(BuiltinPanel):
    title = "Fit"

    def prepare(self) -> None:
        assert self.run.dataset is not None
        self.dataset = self.run.dataset
        self.readout_texts, self.detail = ([], "") if self.is_race else equation(self.run)
        self.optimum_style: dict[str, Any] = {
            "color": self.theme.muted,
            "linewidth": 1.5,
            "linestyle": (0, (4, 3)),
        }
        self.optima = self.exact_optima() if self.settings.optimum else []
        if self.optima:
            self.legend.append(LegendEntry("exact optimum", self.optimum_style))
        self.has_threshold = self.run.scores is not None and self.run.probe_at(0).ndim == 1
        if any(has_batches(styled_run.run) for styled_run in self.styled_runs):
            colour = self.theme.muted if self.is_race else self.styled_runs[0].colour
            self.legend.append(LegendEntry("batch", batch_style(colour) | {"markersize": 8}))
        self.trails: list[Trail] = []
        self.rings: list[tuple[Record, BatchRings]] = []

    def exact_optima(self) -> list[tuple[Problem, Floats]]:
        found: list[tuple[Problem, Floats]] = []
        for styled_run in self.styled_runs:
            problem = styled_run.run.problem
            if not isinstance(problem, Problem) or problem.optimum is None:
                continue
            probes = styled_run.run.probes.points
            mine = problem.predict(problem.optimum, probes)
            if not any(np.allclose(mine, other.predict(theta, probes), rtol=1e-6) for other, theta in found):
                found.append((problem, problem.optimum))
        return found if len(found) <= MOST_OPTIMA else []

    def reach(self, low: float, high: float, starts: Sequence[Floats]) -> tuple[float, float]:
        """The data's range, widened so that where the fit starts, or swings to, is in sight too."""
        span = high - low
        if steady(self.peers)[0].status == "diverged":
            return low - span, high + span
        # The middle of each starting fit, if that leaves the data a third of the height.
        middles = [
            middle
            for start in starts
            if low - 2 * span < (middle := float(np.median(start))) < high + 2 * span
        ]
        return min([low, *middles]), max([high, *middles])

    def score_range(self) -> tuple[float, float]:
        """For outputs that are not probabilities: the classes' levels, the threshold and the last outputs."""
        scores, runs = self.run.scores, steady(self.peers)
        assert scores is not None
        outputs = [run.probe_at(0 if run.runs_away else run.steps).ravel() for run in runs]
        marks = [*scores.levels, scores.threshold] if self.has_threshold else [0, 1]
        shown = np.concatenate([marks, *outputs])
        return padded(np.nanmin(shown), np.nanmax(shown), 0.06)

    def build_extras(
        self, chart: Chart, shape_of: Callable[[Record], Callable[[float], Floats]] | None
    ) -> None:
        for styled_run in self.styled_runs:
            if self.settings.trail and shape_of:
                self.trails.append(
                    Trail(self.stage, chart.axes, styled_run, shape_of(styled_run.run), len(self.styled_runs))
                )
            if has_batches(styled_run.run):
                self.rings.append(
                    (styled_run.run, BatchRings(self.stage, chart, styled_run.run, styled_run.colour))
                )

    def update(self, frame: Frame) -> None:
        moment = frame.iteration
        for trail in self.trails:
            trail.update(moment)
