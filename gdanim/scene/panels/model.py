"""What the three pictures of a model on its data have in common."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.race import steady
from gdanim.descent.record import Record
from gdanim.models.table import TableObjective
from gdanim.scene.artists.points import BatchRings, batch_style
from gdanim.scene.artists.trail import Trail
from gdanim.scene.layout.chart import Chart
from gdanim.scene.layout.legend import LegendEntry
from gdanim.scene.layout.ticks import padded
from gdanim.scene.panels.builtin import BuiltinPanel
from gdanim.scene.panels.equation import written_equation
from gdanim.story.frame import Frame

MOST_OPTIMA = 3
CHANCE_RANGE = (-0.07, 1.07)
OUTPUT_MARGIN = 0.06  # of the axis, at each end


class ModelPanel(BuiltinPanel):
    title_key = "panel.fit"

    def prepare(self) -> None:
        assert self.run.dataset is not None
        self.dataset = self.run.dataset
        height = None if self.run.classifies else float(np.ptp(self.dataset.y))
        written = None if self.is_race else written_equation(self.run, self.stage.words, [], height)
        self.readout_texts, self.detail = written or ([], "")
        self.optimum_style: dict[str, Any] = {
            "color": self.theme.muted,
            "linewidth": 1.5,
            "linestyle": (0, (4, 3)),
        }
        self.optima = self.exact_optima() if self.settings.optimum else []
        if self.optima:
            self.legend.append(LegendEntry(self.say("legend.exact_optimum"), self.optimum_style))
        self.has_threshold = self.run.scores is not None and self.run.probe_at(0).ndim == 1
        if any(styled_run.run.takes_batches for styled_run in self.styled_runs):
            colour = self.theme.muted if self.is_race else self.styled_runs[0].colour
            self.legend.append(LegendEntry(self.say("legend.batch"), batch_style(colour) | {"markersize": 8}))
        self.trails: list[Trail] = []
        self.rings: list[tuple[Record, BatchRings]] = []

    def exact_optima(self) -> list[tuple[TableObjective, Floats]]:
        found: list[tuple[TableObjective, Floats]] = []
        for styled_run in self.styled_runs:
            table = styled_run.run.table
            if table is None or table.optimum is None:
                continue
            probes = styled_run.run.probes.points
            mine = table.predict(table.optimum, probes)
            if not any(np.allclose(mine, other.predict(theta, probes), rtol=1e-6) for other, theta in found):
                found.append((table, table.optimum))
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
        return padded(np.nanmin(shown), np.nanmax(shown), OUTPUT_MARGIN)

    def build_extras(
        self, chart: Chart, shape_of: Callable[[Record], Callable[[float], Floats]] | None
    ) -> None:
        for styled_run in self.styled_runs:
            if self.settings.trail and shape_of:
                self.trails.append(
                    Trail(self.stage, chart.axes, styled_run, shape_of(styled_run.run), len(self.styled_runs))
                )
            if styled_run.run.takes_batches:
                self.rings.append(
                    (styled_run.run, BatchRings(self.stage, chart, styled_run.run, styled_run.colour))
                )

    def update(self, frame: Frame) -> None:
        for trail in self.trails:
            trail.update(frame.iteration)
