"""Weighing whether the rows at some place summarise the rows above them."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from gdanim.data.summaries.labels import NAMED, Labels
from gdanim.data.summaries.statistics import MEAN, SUM, Sample
from gdanim.dataset import Floats

# Bits. Rows are summaries from SURE up and data below DOUBT; between the two, the user is asked.
SURE, DOUBT = 10, 9
# What must be made up for. A mean looks like a row of data, and the other statistics are many.
RARITY = {SUM: 0, MEAN: 7}
RARITY_OF_OTHERS = 10
RARITY_IN_COMPANY = 3  # of any statistic, under another
TWO_ROWS = 4  # few people sum two rows, and many series start 1, 2, 3
SOME_COLUMNS = 4  # the row is that statistic in some columns only, as a total with a rate in it is
STRAY = 3  # and another of its numbers is no rate, since it lies outside its column
MIDDLE = 2  # the row is not at an end of the table; naming its place costs more bits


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
        size = max(sample.count for sample in samples)
        matches: list[Match] = []
        for at in range(row, self.rows):
            match = self._match(samples, size, at, [match.statistic for match in matches])
            if match is None:
                break
            matches.append(match)
        is_last = row + len(matches) == self.rows
        # The first row of the next group may well equal this one's minimum.
        while not is_last and len(matches) > 1 and matches[-1].bits < RARITY_IN_COMPANY:
            matches.pop()
        if not matches:
            return None
        bits = matches[0].bits if len(matches) == 1 else sum(max(match.bits, -1) for match in matches)
        if not (is_last or self.taken[row - 1] or self._names(matches[0].row, matches[0].statistic)):
            bits -= MIDDLE + math.log2(size)
        return Closing(start, matches, bits)

    def _names(self, row: int, statistic: str) -> bool:
        return NAMED[self.labels.names[row]] == statistic

    def _match(self, samples: Sequence[Sample], size: int, row: int, above: Collection[str]) -> Match | None:
        """The statistic that the row is most likely to be, other than those just `above` it."""
        cells = [
            _Cell(sample, column, column.item(row), family)
            for sample, column, family in zip(samples, self.columns, self._families, strict=True)
            if sample.count and not math.isnan(column.item(row))
        ]
        telling = [cell for cell in cells if not cell.sample.low == cell.sample.high == cell.value]
        if size == 1 and cells and not (telling or above):  # the total of one row repeats it
            return Match(row, SUM, SURE if self._names(row, SUM) else 0)
        if size < 2 or not telling:
            return None
        statistics = [statistic for statistic in telling[0].sample.statistics if statistic not in above]
        matches = (self._as(statistic, telling, size, row, bool(above)) for statistic in statistics)
        return max(filter(None, matches), key=lambda match: match.bits, default=None)

    def _as(
        self, statistic: str, cells: Sequence["_Cell"], size: int, row: int, follows: bool
    ) -> Match | None:
        is_named, label_bits = self._names(row, statistic), int(self.labels.bits[row])
        hits, misses = [], []
        for cell in cells:
            if (surprise := cell.sample.surprise(cell.column, row, statistic)) is not None:
                hits.append((cell.family, surprise))
            elif statistic != SUM and not label_bits:
                return None
            else:
                misses.append(cell)
        is_exact = bool(hits)
        if statistic == SUM:
            near = [cell for cell in misses if cell.sample.is_near_sum(cell.value)]
            hits += [(cell.family, cell.sample.remoteness(cell.value)) for cell in near]
            misses = [cell for cell in misses if cell not in near]
        if not hits or (len(misses) >= len(hits) and statistic != SUM):
            return None
        bits = sum(dict(sorted(hits)).values())  # the highest of each family
        if is_named:
            bits += SURE
        else:
            bits += label_bits - (RARITY_IN_COMPANY if follows else RARITY.get(statistic, RARITY_OF_OTHERS))
        if size == 2 and not (is_named and statistic == SUM):
            bits -= TWO_ROWS
        if misses:
            bits -= SOME_COLUMNS + math.log2(math.comb(len(cells), len(misses)))
            bits -= STRAY * any(cell.sample.remoteness(cell.value) for cell in misses)
        return Match(row, statistic, bits, is_exact)


class _Cell(NamedTuple):
    sample: Sample
    column: Floats
    value: float
    family: int


def _families(columns: Sequence[Floats]) -> list[int]:
    """For each column, the first that it is a straight line of. Such columns are one witness, not two."""
    ends = np.array([np.concatenate([column[:30], column[30:][-30:]]) for column in columns])
    with np.errstate(all="ignore"):
        ends = ends[:, ~np.isnan(ends).any(axis=0)]
        ends -= ends[:, :1]
        ends /= np.linalg.norm(ends, axis=1, keepdims=True)
        is_line = np.abs(ends @ ends.T) > 1 - 1e-12
    return list((is_line | np.eye(len(columns), dtype=bool)).argmax(axis=1))
