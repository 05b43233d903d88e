"""The outcome over two swept settings, with a cell for each run."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.lines import Line2D

from gdanim.arrays import Floats, Mask
from gdanim.descent.record import Record
from gdanim.scene.layout.box import Box
from gdanim.scene.layout.text import LEADING, TextBlock
from gdanim.scene.sweeping.outcome_panel import OutcomePanel
from gdanim.scene.sweeping.scale_axis import axis_of
from gdanim.scene.theme import blend
from gdanim.story.frame import Frame

SHADES = 9
MOST_RANGE = 1e16  # of their scale, when it is logarithmic
WORST_SHADE, BEST_SHADE = 0.14, 0.9  # of the way from the paper to the colour
KEY_GAP, WIDEST_KEY = 6.0, 110.0  # points
CELL = np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]]) / 2


class OutcomeMap(OutcomePanel):
    """The stronger the colour, the better. A run that diverges has a cross, and one with no outcome a dot."""

    def build(self, axes: Axes, runs: Sequence[Record]) -> None:
        sweep, outcomes, theme = self.reel.sweep, self.reel.outcomes, self.theme
        strong = theme.muted if theme.is_grey else theme.classes[0]
        self._shades = [
            blend(theme.paper, strong, each) for each in np.linspace(BEST_SHADE, WORST_SHADE, SHADES)
        ]
        is_lost = np.array([run.runs_away for run in sweep])
        values = np.where(is_lost, np.nan, outcomes.values)
        marks = {
            "×": (is_lost, "sweep.ending.diverged"),
            "·": (np.isnan(values) & ~is_lost, "sweep.unfinished"),
        }
        legend = "    ".join(f"{mark} {self.say(key)}" for mark, (cells, key) in marks.items() if cells.any())
        line = self.stage.typesetter.smallest * LEADING
        above, self.box = self.box, self.box.below(line * (1 + bool(legend)) - KEY_GAP)
        chart = self.set_axes(*(axis_of(scale, self.words) for scale in sweep.scales), grid=False)
        edges = [np.arange(count + 1) - 0.5 for count in sweep.shape]
        shades = self._shares(values, above._replace(left=chart.box.left)).reshape(sweep.shape).T
        axes.pcolormesh(*edges, shades, cmap=ListedColormap(self._shades), vmin=0, vmax=1)
        cell = min(chart.box.width / sweep.shape[0], chart.box.height / sweep.shape[1])
        self._mark_cells(marks["×"][0], "x", min(0.4 * cell, 10))
        self._mark_cells(marks["·"][0], ".", min(0.3 * cell, 8))
        if legend:
            size = self.stage.typesetter.smallest
            legend = self.stage.shortened(legend, size, above.width)
            left = above.right - self.stage.width_of(legend, size)
            self.stage.typesetter.place(TextBlock((legend,), size), left, above.top - line, theme.muted)
        if outcomes.best is not None:
            self.mark_best(self._cell_at(outcomes.best))
        self._frame = self.stage.run_line(
            axes, self.styled_runs[0], 3.0, clip_on=False, solid_joinstyle="miter"
        )
        self.labels.avoid_dot(self._cell_at)
        self.run_is_at(self.styled_runs[0], self._cell_at)

    def _cell_at(self, moment: float) -> Floats:
        return np.array(np.unravel_index(int(moment), self.reel.sweep.shape), float)

    def _shares(self, values: Floats, key_room: Box) -> Floats:
        """From 0 for the best to 1 for the worst, with a key that says so."""
        known = values[np.isfinite(values)]
        if not len(known):
            return values
        low, high = known.min(), known.max()
        self._draw_key(key_room, self.number_for(low), self.number_for(high))
        if self.is_logarithmic(known):
            floor = max(known[known > 0].min(), high / MOST_RANGE)
            values, low, high = (np.log(np.maximum(each, floor)) for each in (values, low, high))
        return np.asarray((values - low) / (high - low or 1))

    def _draw_key(self, room: Box, low: str, high: str) -> None:
        """Its name, then the shades between their ends. What does not fit is left out, from the name on."""
        stage, size = self.stage, self.stage.typesetter.smallest
        room = room._replace(left=min(room.left, room.right - 0.9 * self.box.width))
        ends = stage.width_of(low, size) + stage.width_of(high, size) + 2 * KEY_GAP
        name = stage.shortened(self.outcome_name, size, room.width - ends - WIDEST_KEY / 2 - 2 * KEY_GAP)
        width = min(WIDEST_KEY, room.width - ends - stage.width_of(name, size) - 2 * KEY_GAP)
        left = room.right - ends - width
        start = left + stage.width_of(low, size) + KEY_GAP
        for text, x in ((name, room.left), (low, left), (high, start + width + KEY_GAP)):
            stage.typesetter.place(
                TextBlock((text,), size), x, room.top, self.theme.ink if x == room.left else self.theme.muted
            )
        middle = (room.top - size * LEADING / 2) / 72
        for place, shade in enumerate(self._shades):
            x = (start + width * np.array([place, place + 1]) / SHADES) / 72
            look: dict[str, Any] = {
                "linewidth": 11,
                "solid_capstyle": "butt",
                "transform": stage.figure.dpi_scale_trans,
            }
            stage.figure.add_artist(Line2D(x, [middle] * 2, color=shade, **look))

    def _mark_cells(self, is_marked: Mask, marker: str, size: float) -> None:
        cells = np.argwhere(is_marked.reshape(self.reel.sweep.shape))
        self.axes.plot(
            *cells.T, marker=marker, markersize=size, color=self.theme.muted, linestyle="", alpha=0.6
        )

    def update(self, frame: Frame) -> None:
        self._frame.set_data(self._cell_at(frame.iteration)[:, None] + CELL)
