"""The statistics that tables print, and how surprising it is that a number equals one."""

import math
from decimal import Decimal
from functools import cached_property
from statistics import median_low

import numpy as np

from gdanim.arrays import Floats

SUM, MEAN = "sum", "mean"
NEAR_SUM = 0.05  # a total may be this far off, if the table leaves out a few small rows
ROUNDED_SUM = 0.01  # and this far, if its terms were rounded after they were added
FLOAT_ERROR = 1e-6  # as in single precision
FINER_BITS = 6  # for a digit beyond those that the data has
ROUNDED_BITS = 2  # against a number that is not quite the statistic, and no finer than the data
NEIGHBOURS = 500  # rows on each side in which a number's other uses are counted
EXPECTED_BITS = 1  # the most for a number that data would be expected to hold


def unit_of(value: float) -> float:
    """The place of a number's last digit that is not zero: 0.1 for 4.3, and 10 for 150."""
    return 10.0 ** max(int(Decimal(f"{value:.15g}").normalize().as_tuple().exponent), -300)


def printed_unit(value: float) -> float:
    """The coarsest place that a number may be rounded to: 300 may be 300.4, and 12,300 be 12,340."""
    return min(unit_of(value), max(1, abs(value) / 100))


def usual_unit(values: Floats) -> float:
    sample = values[:: len(values) // 20 + 1].tolist()
    return median_low([unit_of(value) for value in sample if value and not math.isnan(value)] or [1])


class Sample:
    """The values of one column in the rows that a summary may close."""

    def __init__(self, values: Floats) -> None:
        ordered = np.sort(values)
        self._ordered = ordered[: ordered.searchsorted(np.inf)]  # NaN is sorted last
        self.count = count = len(self._ordered)
        self.statistics: dict[str, float] = {}
        if not count:
            return
        self.low, self.high = self._quantile(0), self._quantile(1)
        total = float(self._ordered.sum())
        deviations = self._ordered - total / count
        squares = float(np.square(deviations, out=deviations).sum())
        variance = squares / max(count - 1, 1)
        self.statistics = {
            SUM: total,
            MEAN: total / count,
            "median": self._quantile(0.5),
            "standard deviation": math.sqrt(variance),
            "population's deviation": math.sqrt(squares / count),
            "standard error": math.sqrt(variance / count),
            "variance": variance,
            "minimum": self.low,
            "maximum": self.high,
            "range": self.high - self.low,
            "lower quartile": self._quantile(0.25),
            "upper quartile": self._quantile(0.75),
            "count": count,
        }

    def _quantile(self, share: float) -> float:
        place, fraction = divmod(share * (self.count - 1), 1)
        below = self._ordered.item(int(place))
        return below + fraction * (self._ordered.item(int(place) + 1) - below) if fraction else below

    @cached_property
    def _unit(self) -> float:
        return usual_unit(self._ordered)

    def surprise(self, column: Floats, row: int, statistic: str, exact: float | None = None) -> float | None:
        """The bits for the number in `row` being the statistic, to the precision printed; None if it is not.

        They say how small a target the number hit, within the span that it might have fallen in.
        `exact` replaces the statistic's own value, as a weighted mean does.
        """
        value = column.item(row)
        error = abs(value - (self.statistics[statistic] if exact is None else exact))
        if error > 0.5 + NEAR_SUM * abs(value) or error > self._tolerance(value, statistic):
            return None
        target = max(min(unit_of(value), self._unit), 2 * error)
        span = max(self.high, value) - min(self.low, value) + target
        bits = math.log2(span) - math.log2(target) + self.remoteness(value)
        nearby = column[max(row - NEIGHBOURS, 0) : row + NEIGHBOURS]
        if (uses := np.count_nonzero(nearby == value)) > 3:  # a few subtotals may be equal
            bits = min(bits, EXPECTED_BITS + math.log2(len(nearby) / uses))
        if self._is_expected(column, row):
            bits = min(bits, EXPECTED_BITS)
        elif repeats := self._ordered.searchsorted(value, "right") - self._ordered.searchsorted(value):
            bits = min(bits, math.log2(self.count / repeats))
        elif value % 1 and statistic != SUM and not np.any(self._ordered % 1):
            return bits + FINER_BITS
        is_rounded = error > FLOAT_ERROR * abs(value) and unit_of(value) >= self._unit
        return bits - (ROUNDED_BITS if is_rounded else 0)

    def _tolerance(self, value: float, statistic: str) -> float:
        # Nobody rounds away the data's whole spread.
        printed = min(printed_unit(value), max(self._unit, (self.high - self.low) / 20))
        tolerance = printed / 2 + FLOAT_ERROR * abs(value)
        if statistic == SUM:
            return max(tolerance, min(min(self._unit, 1) * math.sqrt(self.count), NEAR_SUM * abs(value)))
        return tolerance

    def remoteness(self, value: float) -> float:
        """The bits for lying outside the values, as data seldom does."""
        distance = max(self.low - value, value - self.high, 0)
        width = self.high - self.low + self._unit
        return math.log2(width + distance) - math.log2(width)

    def is_near_sum(self, value: float) -> bool:
        return abs(value - self.statistics[SUM]) < NEAR_SUM * abs(value) and self.count > 2

    def _is_expected(self, column: Floats, row: int) -> bool:
        """Whether the number is zero, the middle of the range, or the next of a series."""
        first, second, third, value = [math.nan] * max(3 - row, 0) + column[
            max(row - 3, 0) : row + 1
        ].tolist()
        following = column.item(row + 1) if row + 1 < len(column) else math.nan
        expected = [0, (self.low + self.high) / 2, 2 * third - second]
        if second and math.isclose(first * third, second * second):
            expected.append(third * third / second)
        if math.isclose(first + second, third) or math.isclose(third + value, following):  # Fibonacci's rule
            expected.append(second + third)
        return any(math.isclose(value, number) for number in expected)
