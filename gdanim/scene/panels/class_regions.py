"""A classifier's outputs on a grid, traced as boundaries and as shaded regions."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba
from matplotlib.path import Path

from gdanim.arrays import Floats, Indices, Mask
from gdanim.descent.probes import Scores
from gdanim.descent.record import Record
from gdanim.scene.panels.answers import margin_of
from gdanim.scene.stage import Stage
from gdanim.scene.theme import blend

# The probabilities at which a region gets a shade deeper. More would be smoother, and make a GIF larger.
CERTAINTIES = np.array([0.6, 0.7, 0.8, 0.9, 0.95])
SHADE = 0.044  # the share of its colour that a class's whole region has, and that each of those adds
UNGRADED = 0.11  # the same for raw scores, which have one shade, or a second beyond the margin
UNDER_ROWS = 0.6  # a z-order, just over the ticks'. All that lies higher is drawn again in each frame
LEAST_CHANCE = 1e-15
_GAP = np.full((1, 2), np.nan)  # lifts the pen
_NOTHING = Path(np.zeros((0, 2)))
_FORMS: dict[str, Any] = {
    "line_type": LineType.ChunkCombinedNan,
    "fill_type": FillType.ChunkCombinedCode,
    "corner_mask": True,
    "quad_as_tri": False,
    "z_interp": ZInterp.Linear,
}

Part = tuple[slice, slice]  # rows and columns of the grid
WHOLE = (slice(None), slice(None))


def log_odds(chance: Floats) -> Floats:
    """A line is placed by interpolation, which is exact for a linear model's log-odds."""
    chance = chance.clip(LEAST_CHANCE, 1 - LEAST_CHANCE)
    return np.log(chance / (1 - chance))


class Regions:
    """`outputs` has a value or a row for each point of the grid. They are probabilities, or `scores`."""

    def __init__(self, outputs: Floats, scores: Scores | None, grid: Sequence[Floats]) -> None:
        self._outputs, self._scores, self._grid = outputs, scores, grid

    def _tracer(self, heights: Floats, part: Part = WHOLE) -> Any:
        """`heights` are over a part of the grid. contourpy's own factory takes longer than the tracing."""
        across, up = np.empty((2, *heights.shape))
        across[:], up[:] = self._grid[0][part[1]], self._grid[1][part[0], None]
        is_missing = ~np.isfinite(heights)
        mask: Any = is_missing if is_missing.any() else None
        return SerialContourGenerator(across, up, heights, mask, **_FORMS)

    @cached_property
    def _by_class(self) -> Floats:
        """A picture of each output."""
        return np.ascontiguousarray(self._outputs.T).reshape(-1, len(self._grid[1]), len(self._grid[0]))

    @cached_property
    def _parts(self) -> dict[int, Part]:
        """The part of the grid around each class's region. Of many classes, most have little or none."""
        wins = self._by_class == self._by_class.max(axis=0)
        rows, columns = wins.any(axis=2), wins.any(axis=1)
        winners = np.flatnonzero(rows.any(axis=1)).tolist()
        return {code: (_around(rows[code]), _around(columns[code])) for code in winners}

    @cached_property
    def _leads(self) -> dict[int, Any]:
        """A tracer of each winning class's lead over the best other. With one output, of the second's."""
        outputs, scores = self._by_class, self._scores
        if len(outputs) == 1:
            return {0: self._tracer(outputs[0] - scores.threshold if scores else log_odds(outputs[0]))}
        best, second = np.full((2, *outputs[0].shape), -np.inf)
        for output in outputs:
            best, second = np.maximum(best, output), np.maximum(second, np.minimum(best, output))
        tracers = {}
        for code, part in self._parts.items():
            own = outputs[code][part]
            rival = np.where(own == best[part], second[part], best[part])
            tracers[code] = self._tracer(self._merit(own) - self._merit(rival), part)
        return tracers

    def _merit(self, outputs: Floats) -> Floats:
        return outputs if self._scores else np.log(np.maximum(outputs, np.finfo(float).tiny))

    def outline(self, lead: float = 0.0, *, is_dashed: bool = False) -> Floats:
        """The x and y of the boundary, or of the line on which the lead is so much."""
        pieces = [_GAP]
        for code, tracer in self._leads.items():
            if (piece := tracer.lines(lead)[0][0]) is not None:
                if is_dashed and len(self._leads) > 1:  # traced from both sides, its gaps would fill in
                    piece[self._rivals_at(piece, code) < code] = np.nan
                pieces += [piece, _GAP]
        return np.vstack(pieces).T

    def _rivals_at(self, points: Floats, code: int) -> Indices:
        """The best class other than this one, near each point."""
        across, up = (
            axis.searchsorted(values).clip(0, len(axis) - 1)
            for axis, values in zip(self._grid, points.T, strict=True)
        )
        outputs = self._by_class[:, up, across].astype(float)
        outputs[code] = -np.inf
        return np.asarray(outputs.argmax(axis=0))

    def layers(self, code: int, levels: Sequence[float]) -> list[Path]:
        """A class's whole region, and then the bands of its score or log-odds from each level to the next."""
        bands = list(pairwise([*levels, np.inf]))
        if self._outputs.ndim == 1:
            bands = [(low, high) if code else (-high, -low) for low, high in [(0, np.inf), *bands]]
            return [_band(self._leads[0], *band) for band in bands]
        if code not in self._parts:
            return [_NOTHING] * (len(bands) + 1)
        part = self._parts[code]
        odds = log_odds(self._by_class[code][part])
        reached = [band for band in bands if band[0] < np.fmax.reduce(odds, axis=None)]
        sureness = self._tracer(odds, part) if reached else None
        shades = [_band(sureness, *band) if band in reached else _NOTHING for band in bands]
        return [_band(self._leads[code], 0, np.inf), *shades]


def _around(is_inside: Mask) -> slice:
    """With one more at each end, so that the edge is crossed."""
    places = np.flatnonzero(is_inside)
    return slice(max(places[0] - 1, 0), places[-1] + 2)


def _band(tracer: Any, low: float, high: float) -> Path:
    (points,), (codes,) = tracer.filled(low, high)
    return _NOTHING if points is None else Path(points, codes)


class Shading:
    """Each class's colour over its region: deeper where it is more probable, or beyond a margin."""

    def __init__(
        self, stage: Stage, axes: Axes, run: Record, colours: Sequence[str], *, is_veil: bool
    ) -> None:
        """It is solid and lies under the rows, or `is_veil` over rows that are too many to draw again."""
        self._classes, margin = len(colours), margin_of(run)
        self._levels = [margin] if margin else [] if run.scores else log_odds(CERTAINTIES).tolist()
        depths = np.arange(1, len(self._levels) + 2) * (UNGRADED if run.scores else SHADE)
        fills = [
            to_rgba(colour, depth) if is_veil else blend(stage.theme.paper, colour, depth)
            for colour in colours
            for depth in depths.tolist()
        ]
        # Smoothed edges could not be seen between such close shades, and would add half to a GIF's size.
        self._shapes = PathCollection([], facecolors=fills, edgecolors="none", antialiaseds=False, snap=False)
        axes.add_collection(stage.moves(self._shapes), autolim=False)
        if not is_veil:
            self._shapes.set_zorder(UNDER_ROWS)

    def show(self, regions: Regions) -> None:
        layers = [regions.layers(code, self._levels) for code in range(self._classes)]
        self._shapes.set_paths([path for paths in layers for path in paths])
