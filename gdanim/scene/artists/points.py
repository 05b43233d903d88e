"""The table's rows, as the still backdrop of a fit."""

from typing import Any

import numpy as np
from matplotlib.colors import to_rgb
from numpy.lib.stride_tricks import sliding_window_view

from gdanim.arrays import Floats, Indices
from gdanim.data.dataset import Variable
from gdanim.descent.record import Record
from gdanim.scene.layout.box import Box
from gdanim.scene.layout.chart import Chart
from gdanim.scene.layout.maths import unmarked
from gdanim.scene.layout.ticks import Axis
from gdanim.scene.stage import Stage
from gdanim.words.catalogue import Words
from gdanim.words.shortening import cut_at_the_end

DENSE = 4000  # above this many, points are binned and shaded by count
POINTED = 1.2  # a marker with corners needs this much more size to look as large
BIN_POINTS = 2.5
MOST_HIGHLIGHTED = 256


def axis_for(variable: Variable, limits: tuple[float, float], words: Words) -> Axis:
    names = [cut_at_the_end(unmarked(words.class_name(variable, label)), 12) for label in variable.labels]
    named = tuple((float(code), name) for code, name in enumerate(names))
    label = unmarked(words.column(variable).label)
    return Axis(*limits, label, "date" if variable.is_date else "number", named or None)


def point_size(count: int, box: Box) -> float:
    return float(np.clip(0.27 * (box.width * box.height / count) ** 0.5, 3.0 if count > 1000 else 4.0, 11.5))


def point_style(count: int, box: Box, colour: str, marker: str = "o") -> dict[str, Any]:
    """Smaller and fainter, the more there are for the room."""
    alpha = 1.0 if count < 30 else 0.75 if count < 1000 else 0.45
    return {
        "linestyle": "",
        "marker": marker,
        "markersize": point_size(count, box) * (1 if marker in "os" else POINTED),
        "markeredgewidth": 0,
        "color": colour,
        "alpha": alpha,
    }


def draw_points(
    chart: Chart, x: Floats, y: Floats, total: int, colour: str, marker: str = "o", *, spread: int = 0
) -> None:
    """Dense rows `spread` by so many bins up and down. Rows at one height would otherwise be a hairline."""
    if total <= DENSE:
        chart.axes.plot(x, y, **point_style(total, chart.box, colour, marker))
        return
    columns, rows = int(chart.box.width / BIN_POINTS), int(chart.box.height / BIN_POINTS)

    def bins(values: Floats, axis: Axis, count: int) -> Indices:
        # Bins 0 and count + 1 catch what lies outside.
        return np.asarray(
            ((values - axis.low) * (count / (axis.high - axis.low)) + 1).clip(0, count + 1), np.intp
        )

    cell = bins(y, chart.y, rows) * (columns + 2) + bins(x, chart.x, columns)
    counts = np.bincount(cell, minlength=(rows + 2) * (columns + 2)).reshape(rows + 2, -1)[1:-1, 1:-1]
    padded = np.pad(counts, [(spread, spread), (0, 0)])
    counts = sliding_window_view(padded, 2 * spread + 1, axis=0).sum(axis=-1)
    if counts.any():
        _draw_counts(chart, counts, colour)


def _draw_counts(chart: Chart, counts: Indices, colour: str) -> None:
    """They cover the chart. Only the part that holds rows is drawn, since many classes are slow otherwise."""
    rows, columns = np.nonzero(counts)
    bottom, top, left, right = rows.min(), rows.max() + 1, columns.min(), columns.max() + 1
    x_edges = np.linspace(chart.x.low, chart.x.high, counts.shape[1] + 1)
    y_edges = np.linspace(chart.y.low, chart.y.high, counts.shape[0] + 1)
    extent = (x_edges[left], x_edges[right], y_edges[bottom], y_edges[top])
    depth = np.sqrt(counts[bottom:top, left:right] / counts.max())
    image = np.empty((*depth.shape, 4))
    image[..., :3] = np.multiply.outer(1 - 0.35 * depth, to_rgb(colour))
    image[..., 3] = np.where(depth > 0, 0.3 + 0.65 * depth, 0)  # a lone outlier still shows
    chart.axes.imshow(image, extent=extent, origin="lower", aspect="auto", interpolation="nearest", zorder=2)


def batch_style(colour: str) -> dict[str, Any]:
    return {
        "linestyle": "",
        "marker": "o",
        "markersize": 10,
        "fillstyle": "none",
        "markeredgewidth": 1.8,
        "color": colour,
    }


class BatchRings:
    """Rings around the rows that the coming step learns from."""

    def __init__(self, stage: Stage, chart: Chart, run: Record, colour: str) -> None:
        self._run, self.line = run, stage.line(chart.axes, **batch_style(colour))

    def rows_at(self, moment: float) -> Indices:
        return self._run.batch_at(int(moment))[:MOST_HIGHLIGHTED]
