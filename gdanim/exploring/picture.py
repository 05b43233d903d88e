"""The correlation heatmap and the scatter matrix. Lengths are in points, from the top left corner.

Each is a grid drawn on one Axes: an Axes for each of 196 cells would take seconds to lay out.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import LinearSegmentedColormap, to_rgb
from matplotlib.figure import Figure

from gdanim.arrays import Floats
from gdanim.data.dataset import Variable
from gdanim.exploring.survey import has_no_order
from gdanim.scene.fonts import typeface_for, usual_typeface
from gdanim.scene.layout.text import Typesetter
from gdanim.scene.layout.ticks import Axis, padded, ticks_for
from gdanim.scene.styling import styled
from gdanim.scene.theme import Theme, blend, theme_named
from gdanim.settings import PictureSettings
from gdanim.words.shortening import cut_in_the_middle

DPI = 144
MOST_POINTS = 2_000
DENSITY_BINS = 128
LONGEST_NAME = 30
MARGIN, GUTTER = 26.0, 46.0
TITLE_SIZE, HEADING_SIZE, NAME_SIZE, NOTE_SIZE = 24.0, 18.0, 15.0, 14.0
SLANT = 40  # degrees, for names that are wider than their cell
_UNDATED = {"png": {"Software": None}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}

Series = tuple[Variable, Floats]


@contextmanager
def drawing(
    columns: Sequence[Series], r: Floats, plot: str, remark: str, picture: PictureSettings
) -> Iterator[Callable[[Path, str], None]]:
    """Yields a function that writes the picture to a path in a format. The target is the last column."""
    theme = theme_named(picture.theme)
    title = f"What goes with {_shortened(columns[-1][0].name)}" if picture.title is None else picture.title
    texts = [title, *(text for variable, _ in columns for text in (variable.name, *variable.labels))]
    with styled(theme, usual_typeface()):
        typeface = typeface_for(texts, picture.font)
    with styled(theme, typeface):
        figure = Sheet(columns, r, theme, typeface.families).compose(title, remark, plot)
        yield lambda path, kind: figure.savefig(path, format=kind, dpi=DPI, metadata=_UNDATED[kind])


def _shortened(name: str, longest: int = LONGEST_NAME) -> str:
    name = "".join(character if character.isprintable() else " " for character in name)
    return cut_in_the_middle(name, longest)


def _printed(r: float) -> str:
    return "n/a" if np.isnan(r) else f"{round(r, 2) + 0.0:.2f}".replace("-", "−")


def _square(left: float, top: float, side: float) -> list[tuple[float, float]]:
    return [(left, top), (left + side, top), (left + side, top + side), (left, top + side)]


def density(shares: Floats) -> tuple[Floats, Floats]:
    """A Gaussian kernel density on [0, 1] with Scott's bandwidth, from binned values, peaking at 1."""
    heights, edges = np.histogram(shares, DENSITY_BINS, (0, 1))
    centres = (edges[1:] + edges[:-1]) / 2
    bandwidth = max(float(shares.std()) * len(shares) ** -0.2, 1 / DENSITY_BINS)
    curve = np.exp(-0.5 * ((centres[:, None] - centres) / bandwidth) ** 2) @ heights
    return centres, curve / curve.max()


class Sheet:
    """One page. Things are drawn in points; the figure takes its size from them at the end."""

    def __init__(self, columns: Sequence[Series], r: Floats, theme: Theme, families: Sequence[str]) -> None:
        self.columns, self.theme, self.count = columns, theme, len(columns)
        self.names = [_shortened(variable.name) for variable, _ in columns]
        self.figure = Figure(dpi=DPI)
        self.axes = self.figure.add_axes((0, 0, 1, 1))
        self.axes.set_axis_off()
        self.type = Typesetter(self.figure, families, NOTE_SIZE)
        self.right = self.bottom = 0.0
        self.r = r  # of each pair of columns

    def compose(self, title: str, remark: str, plot: str) -> Figure:
        side = float(np.clip(100 * self.count, 440, 900))
        rows = len(self.columns[0][1])
        remarks = [remark, f"Pearson's r uses those of the {rows:,} rows that have both values."]
        if has_no_order(self.columns[-1][0]):
            remarks.append(f"With the classes of {self.names[-1]}, r is the correlation ratio, from 0 to 1.")
        if rows > MOST_POINTS and plot != "heatmap":
            remarks.append(f"{MOST_POINTS:,} of them, picked at random, are drawn.")
        parts = {"heatmap": self._heatmap, "scatter": self._scatter_matrix}
        chosen = [draw for name, draw in parts.items() if plot in (name, "both")]
        top = self._paragraph(title, TITLE_SIZE, MARGIN, side * len(chosen), self.theme.ink, bold=True)
        top = self._paragraph(" ".join(remarks), NOTE_SIZE, top + 2, side * len(chosen), self.theme.muted)
        left = MARGIN
        for draw in chosen:
            draw(left, top + 20, side)
            left = self.right + GUTTER
        width, height = self.right + MARGIN, self.bottom + MARGIN
        self.figure.set_size_inches(width / 72, height / 72)
        self.axes.set(xlim=(0, width), ylim=(height, 0))
        return self.figure

    def _text(self, x: float, y: float, text: str, size: float, *, bold: bool = False, **style: Any) -> None:
        style = {"ha": "center", "va": "center", "rotation_mode": "anchor"} | style
        self.axes.text(x, y, text, fontproperties=self.type.font(size, bold), **style)

    def _reach(self, right: float, bottom: float) -> None:
        self.right, self.bottom = max(self.right, right), max(self.bottom, bottom)

    def _paragraph(
        self, text: str, size: float, top: float, width: float, colour: str, bold: bool = False
    ) -> float:
        words = self.type.fit(text, size, width, lines=4, bold=bold)
        for index, line in enumerate(words.lines):
            y = top + words.height * (index + 0.5) / len(words.lines)
            self._text(MARGIN, y, line, words.size, bold=bold, ha="left", color=colour)
        return top + words.height

    def _frame(self, heading: str, left: float, top: float, side: float) -> tuple[float, float]:
        """Draw a heading and the names around a grid, and return the grid's top left corner."""
        cell, target = side / self.count, self.count - 1
        widths = [self.type.width(name, NAME_SIZE, at == target) for at, name in enumerate(self.names)]
        is_slanted = max(widths) > cell - 6
        slant = np.radians(SLANT if is_slanted else 0)
        self._text(left, top + HEADING_SIZE / 2, heading, HEADING_SIZE, bold=True, ha="left")
        left += max(widths) + 10
        top += HEADING_SIZE + 18 + NAME_SIZE + max(widths) * float(np.sin(slant))
        for at, name in enumerate(self.names):
            middle, bold = (at + 0.5) * cell, at == target
            self._text(left - 8, top + middle, name, NAME_SIZE, bold=bold, ha="right")
            lean: dict[str, Any] = {"rotation": SLANT, "ha": "left"} if is_slanted else {}
            self._text(left + middle, top - 12, name, NAME_SIZE, bold=bold, **lean)
            self._reach(left + middle + is_slanted * widths[at] * float(np.cos(slant)), top)
        self._reach(left + side, top + side)
        return left, top

    def _heatmap(self, left: float, top: float, side: float) -> None:
        theme, cell = self.theme, side / self.count
        left, top = self._frame("Correlation", left, top, side)
        colours = LinearSegmentedColormap.from_list("r", [theme.runs[1], theme.grid, theme.runs[0]])
        if (
            len(set(to_rgb(theme.runs[1]))) == 1
        ):  # in grey, only strength can be shown; the number has the sign
            colours = LinearSegmentedColormap.from_list("r", [theme.muted, theme.paper, theme.muted])
        squares, fills = [], []
        for row, column in product(range(self.count), repeat=2):
            x, y, r = left + column * cell, top + row * cell, self.r[row, column]
            squares.append(_square(x + 1, y + 1, cell - 2))
            fills.append(colours((np.nan_to_num(r) + 1) / 2))
            ink = "black" if np.dot(fills[-1][:3], (0.299, 0.587, 0.114)) > 0.5 else "white"
            is_target = self.count - 1 in (row, column)
            self._text(
                x + cell / 2, y + cell / 2, _printed(r), min(24, cell / 4.3), bold=is_target, color=ink
            )
        self.axes.add_collection(PolyCollection(squares, facecolors=fills, edgecolors="none"))
        bar_left, bar_top, length = left + side / 4, top + side + 14, side / 2
        extent = (bar_left, bar_left + length, bar_top + 12, bar_top)
        self.axes.imshow(np.linspace(0, 1, 256)[None], colours, extent=extent, aspect="auto")
        for share, label in ((0, "−1"), (0.5, "0"), (1, "1")):
            self._text(bar_left + share * length, bar_top + 25, label, NOTE_SIZE, color=theme.muted)
        self._reach(left + side, bar_top + 32)

    def _scatter_matrix(self, left: float, top: float, side: float) -> None:
        theme, cell = self.theme, side / self.count
        left, top = self._frame("Each pair, and each column's density", left, top, side)
        scales = [_axis_of(*column) for column in self.columns]
        rows = len(self.columns[0][1])
        picked = np.sort(np.random.RandomState(0).choice(rows, min(rows, MOST_POINTS), replace=False))
        shares = [
            _share(values[picked], scale) for (_, values), scale in zip(self.columns, scales, strict=True)
        ]
        size = float(np.clip(cell / 5.6, 11.5, 15))
        inner, strip = cell - 4, size * 1.35  # r has a strip of its own, so that it hides no point
        squares, fills, xs, ys = [], [], [], []
        for row, column in product(range(self.count), repeat=2):
            x, y = left + column * cell + 2, top + row * cell + 2
            is_target = self.count - 1 in (row, column) and row != column
            squares.append(_square(x, y, inner))
            fills.append(blend(theme.paper, theme.runs[0] if is_target else theme.muted, 0.07))
            if row == column:
                self._density(self.columns[row][1], scales[row], x, y + inner, inner)
                continue
            xs.append(x + shares[column] * inner)
            ys.append(y + inner - shares[row] * (inner - strip))
            label = ("r = " if cell > 90 else "") + _printed(self.r[row, column])
            self._text(x + inner / 2, y + strip * 0.6, label, size, bold=is_target)
        self.axes.add_collection(PolyCollection(squares, facecolors=fills, edgecolors="none", zorder=0))
        self.axes.plot(
            np.concatenate(xs),
            np.concatenate(ys),
            "o",
            markersize=float(np.clip(cell / np.sqrt(len(picked)) * 0.55, 1.5, 7)),
            markeredgewidth=0,
            color=theme.points,
            alpha=0.6 if len(picked) > 100 else 0.9,
            rasterized=len(xs) * len(picked) > 20_000,  # more would make a vector file slow to open
        )
        self._ticks(scales, left, top, side, strip)

    def _density(self, values: Floats, scale: Axis, left: float, bottom: float, side: float) -> None:
        centres, heights = density(_share(values[~np.isnan(values)], scale))
        xs, ys, colour = left + centres * side, bottom - heights * side * 0.88, self.theme.runs[1]
        self.axes.fill_between(xs, ys, bottom, color=colour, alpha=0.22, linewidth=0)
        self.axes.plot(xs, ys, color=colour, linewidth=1.4)

    def _ticks(self, scales: Sequence[Axis], left: float, top: float, side: float, strip: float) -> None:
        """Numbers under the last row and right of the last column."""
        cell, size, muted = side / self.count, 11.5, self.theme.muted
        right, bottom, inner = left + side, top + side, cell - 4
        ticks = [ticks_for(scale, 4 if cell > 120 else 2) for scale in scales]
        widths = {text: self.type.width(text, size) for row in ticks for _, text in row}
        widest = max(widths.values(), default=0)
        is_upright = all(widths[text] < inner / (len(row) + 1) for row in ticks for _, text in row)
        lean: dict[str, Any] = {"va": "top"} if is_upright else {"rotation": 90, "ha": "right"}
        marks, free_from = [], left - cell
        for at, scale in enumerate(scales):
            free_until = bottom
            for value, text in ticks[at]:
                x = left + at * cell + 2 + scale.share(value) * inner
                y = top + (at + 1) * cell - 2 - scale.share(value) * (inner - strip)
                half = (widths[text] + 3 if is_upright else size) / 2
                if x - half >= free_from:
                    self._text(x, bottom + 5, text, size, color=muted, **lean)
                    marks.append([(x, bottom - 2), (x, bottom + 2)])
                    free_from = x + half
                if y <= free_until:
                    self._text(right + 5, y, text, size, color=muted, ha="left")
                    marks.append([(right - 2, y), (right + 2, y)])
                    free_until = y - size * 1.1
        self._reach(right + 5 + widest, bottom + 5 + (size if is_upright else widest))
        self.axes.add_collection(LineCollection(marks, colors=self.theme.rule, linewidths=1))


def _axis_of(variable: Variable, values: Floats) -> Axis:
    low, high = padded(float(np.nanmin(values)), float(np.nanmax(values)), 0.35 if variable.labels else 0.1)
    named = tuple((float(code), _shortened(label, 12)) for code, label in enumerate(variable.labels))
    return Axis(low, high, kind="date" if variable.is_date else "number", named=named or None)


def _share(values: Floats, scale: Axis) -> Floats:
    return (values - scale.low) / (scale.high - scale.low)
