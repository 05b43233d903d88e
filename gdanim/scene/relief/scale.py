"""How high each cost is drawn, and which costs the scale names."""

import math
from dataclasses import dataclass

import numpy as np

from gdanim.arrays import Floats

STEEP_WALLS = 6  # a highest cost this many times the lowest and the typical one calls for a log scale
VALLEY_SHARE = 0.12  # of the floor. A log scale is nearly linear there, or the valley would be a crack
SHARPEST_VALLEY = 8  # a plain log scale is kept if it bends no more than this many times lower
POLE_LEAP = 0.15  # of the costs' range. Only at a pole do neighbours on the grid differ by so much
POLE_SHARE = 0.04  # of the floor, whose costs are then left out, if they span more than all the others
NEAR_ZERO = 1e-4  # of the typical cost
LEVEL = 1e-12  # costs that differ by less than this share differ only by rounding


@dataclass(frozen=True)
class HeightScale:
    low: float  # the cost at height 0
    high: float  # and at height 1
    offset: float | None = None  # on a log scale, what is added to a cost so that zero has a place

    @property
    def is_logarithmic(self) -> bool:
        return self.offset is not None

    def height(self, cost: Floats) -> Floats:
        above, rise = cost - self.low, self.high - self.low
        with np.errstate(over="ignore", divide="ignore"):
            if self.offset is None:
                return above / rise
            knee = self.low + self.offset
            return np.asarray(np.log1p(np.maximum(above / knee, -1)) / math.log1p(rise / knee))

    def cost(self, height: Floats) -> Floats:
        rise = self.high - self.low
        if self.offset is None:
            return self.low + height * rise
        knee = self.low + self.offset
        return self.low + knee * np.expm1(height * math.log1p(rise / knee))


def scale_for(
    costs: Floats, visited: Floats, logarithmic: bool | None, limits: tuple[float, float] | None
) -> HeightScale:
    """For the costs on an even grid, and those that must stay in view. None leaves a choice open."""
    known = np.sort(costs[np.isfinite(costs)]) if np.isfinite(costs).any() else np.zeros(1)
    low, high = limits or _range_of(known, visited, _has_pole(costs, known))
    above = known[(low < known) & (known <= high)] - low
    if not len(above):
        above = np.array([high - low])
    if logarithmic is None:
        logarithmic = bool(0 <= STEEP_WALLS * low < high and above[-1] > STEEP_WALLS * np.median(above))
    if not logarithmic:
        return HeightScale(low, high)
    knee = float(np.quantile(above, VALLEY_SHARE))
    is_clear_of_zero = low > 0 if limits else low * SHARPEST_VALLEY > knee
    return HeightScale(low, high, 0.0 if is_clear_of_zero else knee - low)


def _has_pole(costs: Floats, ordered: Floats) -> bool:
    leap = POLE_LEAP * (ordered[-1] - ordered[0])
    return any((np.abs(np.diff(costs, axis=axis)) > leap).any() for axis in (0, 1))


def _range_of(ordered: Floats, visited: Floats, has_pole: bool) -> tuple[float, float]:
    """From the lowest cost to the highest, but without the spike of a pole, which would flatten the rest."""
    low, high = ordered[0], ordered[-1]
    nearly_low, nearly_high = np.quantile(ordered, [POLE_SHARE, 1 - POLE_SHARE])
    reach = nearly_high - nearly_low if has_pole else 0
    if 0 < reach < nearly_low - low:
        low = nearly_low
    if 0 < reach < high - nearly_high:
        high = nearly_high
    low, high = float(visited.min(initial=low)), float(visited.max(initial=high))
    if high - low <= LEVEL * abs(high):
        room = abs(high) or 1.0
        return low - room, high + room
    # A cost that all but reaches zero is measured from zero.
    return 0.0 if 0 < low < NEAR_ZERO * np.median(ordered) else low, high
