"""Weighing whether the rows at some place summarise the rows above them."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats
from gdanim.data.summaries.labels import NAMED, ODD_BITS, Labels
from gdanim.data.summaries.statistics import MEAN, SUM, Sample

# Bits. Rows are summaries from SURE up and data below DOUBT; between the two, the user is asked.
SURE, DOUBT = 10, 9
# What must be made up for. A mean looks like a row of data, and the other statistics are many.
RARITY = {SUM: 0, MEAN: 7}
RARITY_OF_OTHERS = 10
RARITY_IN_COMPANY = 3  # of any statistic, under another
TWO_ROWS = 3  # few people sum two rows, and many series start 1, 2, 3
SOME_COLUMNS = 4  # the row is that statistic in some columns only
NOT_THE_SUM = 3  # a total's number is only near its sum, or is an average
STRAY = 3  # and another of its numbers is no rate, since it lies outside its column
MIDDLE = 2  # the row is not last, and no label points it out; naming its place costs more bits


class Match(NamedTuple):
    row: int
    statistic: str
    bits: float
    is_exact: bool = True


class Closing(NamedTuple):
    """Consecutive rows that summarise those from `start` down to them."""

    start: int
    matches: list[Match]
    bits: float

    @property
    def first(self) -> int:
        return self.matches[0].row

    @property
    def end(self) -> int:
        return self.matches[-1].row + 1


class _Group(NamedTuple):
    rows: slice
    samples: list[Sample]
    size: int


class _Cell(NamedTuple):
    sample: Sample
    column: Floats
    value: float
    family: int  # see _families


class Scales:
    """Weighs the rows of some columns. Those marked in `taken` are summaries already, and are not added."""

    def __init__(self, columns: Sequence[Floats], labels: Labels) -> None:
        self.columns, self.labels, self.rows = columns, labels, len(columns[0])
        self.taken = np.zeros(self.rows, dtype=bool)
        self._families = _families(columns)

    def sample(self, column: Floats, start: int, stop: int) -> Sample:
        taken = self.taken[start:stop]
        return Sample(column[start:stop][~taken] if taken.any() else column[start:stop])

    def closing(self, start: int, row: int) -> Closing | None:
        """The summaries from `row` down of the rows from `start` to it, if their arithmetic holds."""
        samples = [self.sample(column, start, row) for column in self.columns]
        group = _Group(slice(start, row), samples, max(sample.count for sample in samples))
        matches: list[Match] = []
        for at in range(row, self.rows):
            match = self._match(group, at, [match.statistic for match in matches])
            if match is None:
                break
            matches.append(match)
        is_last = row + len(matches) == self.rows
        # A row of data under a subtotal may well equal its group's minimum or median.
        closes_all = is_last and start == 0
        while not closes_all and len(matches) > 1 and matches[-1].bits < RARITY_IN_COMPANY:
            matches.pop()
        if not matches:
            return None
        bits = matches[0].bits if len(matches) == 1 else sum(max(match.bits, -1) for match in matches)
        if not is_last and [match.statistic for match in matches] in (["minimum"], ["maximum"]):
            bits -= RARITY_OF_OTHERS  # Max and Min are also people, who may tie with the best or worst so far
        stands_out = self._names(row, matches[0].statistic) or self.labels.bits[row] >= ODD_BITS
        if not (is_last or self.taken[row - 1] or stands_out):
            bits -= MIDDLE + math.log2(group.size)
        return Closing(start, matches, bits)

    def _names(self, row: int, statistic: str) -> bool:
        return NAMED[self.labels.names[row]] == statistic

    def _match(self, group: _Group, row: int, above: Collection[str]) -> Match | None:
        """The statistic that the row is most likely to be, other than those just `above` it."""
        cells = [
            _Cell(sample, column, column.item(row), family)
            for sample, column, family in zip(group.samples, self.columns, self._families, strict=True)
            if sample.count and not math.isnan(column.item(row))
        ]
        telling = [cell for cell in cells if not cell.sample.low == cell.sample.high == cell.value]
        if group.size == 1 and cells and not (telling or above):  # the total of one row repeats it
            return Match(row, SUM, SURE if self._names(row, SUM) else self.labels.bits.item(row))
        if group.size < 2 or not telling:
            return None
        matches = []
        for statistic in (name for name in telling[0].sample.statistics if name not in above):
            match = (
                self._sum(group, telling, row) if statistic == SUM else self._other(statistic, telling, row)
            )
            if match:
                matches.append(match._replace(bits=match.bits + self._prior(match, group.size, bool(above))))
        return max(matches, key=lambda match: match.bits, default=None)

    def _prior(self, match: Match, size: int, is_in_company: bool) -> float:
        """The bits that do not come from arithmetic."""
        if self._names(match.row, match.statistic):
            return SURE - (TWO_ROWS if size == 2 and match.statistic != SUM else 0)
        rarity = RARITY_IN_COMPANY if is_in_company else RARITY.get(match.statistic, RARITY_OF_OTHERS)
        return self.labels.bits.item(match.row) - rarity - (TWO_ROWS if size == 2 else 0)

    def _other(self, statistic: str, cells: Sequence[_Cell], row: int) -> Match | None:
        """Without a label, every number must be the statistic; with one, most of them."""
        hits, misses = [], []
        for cell in cells:
            if (bits := cell.sample.surprise(cell.column, row, statistic)) is not None:
                hits.append((cell.family, bits))
            elif self.labels.bits[row]:
                misses.append(cell)
            else:
                return None
        return Match(row, statistic, _in_all(hits, misses)) if len(hits) > len(misses) else None

    def _sum(self, group: _Group, cells: Sequence[_Cell], row: int) -> Match | None:
        """A total's other numbers may be near their sums, or be averages, as a rate or a price is."""
        surprises = [cell.sample.surprise(cell.column, row, SUM) for cell in cells]
        sums = [cell for cell, bits in zip(cells, surprises, strict=True) if bits is not None]
        hits, misses = [], []
        for cell, bits in zip(cells, surprises, strict=True):
            if bits is None and cell.sample.is_near_sum(cell.value):
                bits = cell.sample.remoteness(cell.value) - (NOT_THE_SUM if sums else 0)
            if bits is None and sums:
                bits = self._average(group, cell, sums, row)
            if bits is None:
                misses.append(cell)
            else:
                hits.append((cell.family, bits))
        return Match(row, SUM, _in_all(hits, misses), is_exact=bool(sums)) if hits else None

    def _average(self, group: _Group, cell: _Cell, sums: Sequence[_Cell], row: int) -> float | None:
        """The bits for a number being its column's mean, plain or weighted by a column that is summed."""
        values = np.where(self.taken[group.rows], np.nan, cell.column[group.rows])
        means = [cell.sample.statistics[MEAN]]
        for weights in sums[:3]:
            if weights.sample.low >= 0 and weights.value > 0:
                means.append(float(np.nansum(values * weights.column[group.rows])) / weights.value)
        surprises = [cell.sample.surprise(cell.column, row, MEAN, mean) for mean in means]
        return max((max(bits - NOT_THE_SUM, 0) for bits in surprises if bits is not None), default=None)


def _in_all(hits: Sequence[tuple[int, float]], misses: Sequence[_Cell]) -> float:
    """A row's bits, from the family and bits of each cell that fits, and the cells that do not."""
    bits = sum(dict(sorted(hits)).values())  # the highest of each family
    if not misses:
        return bits
    strays = any(cell.sample.remoteness(cell.value) for cell in misses)
    return bits - SOME_COLUMNS - math.log2(math.comb(len(hits) + len(misses), len(misses))) - STRAY * strays


def _families(columns: Sequence[Floats]) -> list[int]:
    """For each column, the first that it is a straight line of. Such columns are one witness, not two."""
    ends = np.array([np.concatenate([column[:30], column[30:][-30:]]) for column in columns])
    with np.errstate(all="ignore"):
        ends = ends[:, ~np.isnan(ends).any(axis=0)]
        ends -= ends[:, :1]
        ends /= np.linalg.norm(ends, axis=1, keepdims=True)
        is_line = np.abs(ends @ ends.T) > 1 - 1e-12
    return list((is_line | np.eye(len(columns), dtype=bool)).argmax(axis=1))
