"""Each final weight against the swept value: for a penalty, the weights' path."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from gdanim.descent.record import Record
from gdanim.scene.layout.maths import unmarked
from gdanim.scene.layout.text import on_one_line
from gdanim.scene.layout.ticks import Axis, padded
from gdanim.scene.sweeping.panel import SweptPanel
from gdanim.scene.sweeping.scale_axis import axis_of
from gdanim.scene.theme import DASHES
from gdanim.story.frame import Frame

MOST_LINES, MOST_NAMED = 30, 7
NAME_ANCHORS = 6  # places along a line, at its start


class SweptWeights(SweptPanel):
    def build(self, axes: Axes, runs: Sequence[Record]) -> None:
        reel, theme, table = self.reel, self.theme, self.reel.table
        assert reel.theta is not None
        weights = np.where(reel.sweep.diverges[:, None], np.nan, reel.theta)
        # A penalty spares the intercept, whose line would only distract.
        columns = np.flatnonzero(
            table.model.penalised if table and reel.sweep.changes_penalty else np.ones(weights.shape[1])
        )
        sizes = np.nan_to_num(np.abs(weights[:, columns])).max(axis=0)
        shown = columns[np.argsort(-sizes, kind="stable")[:MOST_LINES]]
        self._weights = weights = weights[:, shown]
        known = np.append(weights[np.isfinite(weights)], 0)
        name = label = self.say("sweep.weights" if table else "axis.parameters")
        if table and table.is_standardised:
            label = self.words.remarked(name, self.say("cost.standardised"))
        y = Axis(*padded(known.min(), known.max(), 0.08), label, shorter=(name,))
        self.set_axes(axis_of(reel.sweep.scales[0], self.words), y)
        axes.xaxis.grid(False)
        axes.axhline(0, color=theme.rule, linewidth=1.2)
        if len(shown) < len(columns):
            self.note(self.say("detail.some_parameters", shown=len(shown), count=len(columns)))
        self._draw_lines(axes, [self._names()[column] for column in shown])
        self._cursor = self.stage.line(
            axes, self.styled_runs[0], linewidth=1.5, transform=axes.get_xaxis_transform()
        )
        look = {"marker": "o", "markersize": 7, "markeredgecolor": theme.paper, "linestyle": ""}
        self._dots = self.stage.line(axes, self.styled_runs[0], **look)
        self.run_is_at(self.styled_runs[0], lambda moment: np.array([int(moment), weights[int(moment), 0]]))

    def _names(self) -> list[str]:
        """A weight that belongs to one feature goes by its name."""
        table, symbols = self.reel.table, self.parameter_names(self.reel)
        if not (table and table.has_coefficients and table.settings.degree == 1):
            return symbols
        features = [self.words.column(feature).name for feature in table.dataset.features]
        names = [
            self.stage.shortened(
                on_one_line(unmarked(name)), self.stage.typesetter.smallest, self.box.width / 2
            )
            for name in features
        ]
        return [*symbols[: len(symbols) - len(names)], *names]

    def _draw_lines(self, axes: Axes, names: list[str]) -> None:
        """A few are told apart by colour and name. Many are a bundle, whose shape is what counts."""
        theme, places = self.theme, np.arange(len(self._weights))
        colours = [*theme.runs[1:], theme.muted]
        for number, (name, path) in enumerate(zip(names, self._weights.T, strict=True)):
            is_named = len(names) <= MOST_NAMED or (
                number < len(colours) - 1 and not name.startswith(self.notation.theta)
            )
            colour = colours[number % len(colours)] if is_named else theme.points
            dashes = DASHES[number % len(DASHES)] if theme.is_grey and is_named else "-"
            axes.plot(
                places,
                path,
                color=colour,
                linewidth=2.4 if is_named else 1.6,
                linestyle=dashes,
                zorder=2 + is_named,
            )
            points = np.column_stack([places, path])
            self.labels.avoid_line(points)
            if is_named:
                along = np.linspace(0.05, 0.6, NAME_ANCHORS) * (len(places) - 1)
                self.mark(name, points[along.round().astype(int)], colour=colour, gaps=(4.0,))

    def update(self, frame: Frame) -> None:
        self._cursor.set_data([frame.step] * 2, [0, 1])
        self._dots.set_data(np.full(self._weights.shape[1], frame.step), self._weights[frame.step])
