"""Walking down a table, from each summary to the next, in time that is linear in its rows."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats, Mask
from gdanim.data.summaries.evidence import DOUBT, RARITY, SURE, Closing, Scales
from gdanim.data.summaries.labels import NAMED, Labels
from gdanim.data.summaries.statistics import MEAN, NEAR_SUM, ROUNDED_SUM, SUM, printed_unit, usual_unit

LONGEST_CLOSING = 13  # rows; one for each statistic
SHORT = 2_000  # rows. Only a sum is looked for under a longer group, unless it ends the table
FIRST_WINDOW, LARGEST_WINDOW = 64, 1 << 15  # rows that are screened at once
MOST_WEIGHED = 6  # of the rows in a window
DOMINANT = 1.5  # times the largest other value. A sum of like rows is larger, and data seldom is
# Bits.
UPWARD = 2  # a summary seldom stands above its rows
PARTIAL = 6  # subtotals seldom begin after the table does, or stop before it does
WEAKEST = 3  # that a row must have for itself, however sure the others are
SKIP = 3  # a summary seldom leaves out the first of its rows
EXPECTED = 6  # where groups have had subtotals, the next is likely to have one

_CURE = " If it is a summary, delete it; if it is data, label it like the other rows and move it among them."
_MAY_BE_CHANCE = "is {}the {} of the rows {} it, which may be chance." + _CURE
_WRONG_TOTAL = "is labelled as a total, but unlike the others it does not add up." + _CURE
_LARGE_TOTAL = "is labelled as a total and is far larger than the other rows, but is not their sum." + _CURE
_UNKNOWN_STATISTIC = "seems to be one of several statistics, but the other rows do not give it." + _CURE
_LAST_SUBTOTAL = "follows the last subtotal that adds up, so others may be hidden. Delete the subtotals."


class Summaries(NamedTuple):
    rows: dict[int, str]  # each with its statistic
    doubts: dict[int, str]  # rows that cannot be told from data, each with the cause and the cure


def find_summaries(columns: Sequence[Floats], labels: Labels, used: Sequence[Floats]) -> Summaries:
    """`columns` are the evidence, and `used` are those that may be fitted."""
    while True:
        found = _in_both_directions(columns, labels)
        # A label that data rows have too, as "Average" is among ratings, tells nothing.
        is_labelled = labels.bits > 0
        suspects = found.rows or [row for row in found.doubts if row - 1 not in found.doubts]
        found_with = Counter(labels.keys[row] for row in suspects if is_labelled[row])
        uses = np.bincount(labels.keys[is_labelled])
        # One wrong total among right ones is a doubt, below.
        totals = set(labels.keys[labels.names == NAMED.index(SUM)].tolist())
        common = [key for key, count in found_with.items() if uses[key] > count * (2 if key in totals else 1)]
        if not common:
            break
        is_common = np.isin(labels.keys, common)
        labels.bits[is_common] = labels.names[is_common] = 0
    is_total = labels.names == NAMED.index(SUM)
    if SUM in found.rows.values():
        found.doubts.update(dict.fromkeys(np.flatnonzero(is_total).tolist(), _WRONG_TOTAL))
    doubts = dict.fromkeys(_named_under_a_summary(labels, found.rows), _UNKNOWN_STATISTIC)
    doubts |= dict.fromkeys(_dominant_totals(used, is_total), _LARGE_TOTAL) | found.doubts
    return Summaries(found.rows, {row: why for row, why in doubts.items() if row not in found.rows})


def _dominant_totals(used: Sequence[Floats], is_total: Mask) -> list[int]:
    """The rows that are labelled as totals, if they would rule the fit. A filtered table has such rows."""
    totals = np.flatnonzero(is_total)
    if not len(totals) or 3 * len(totals) > len(is_total):  # so many are a class, as total eclipses are
        return []
    sizes = np.abs([column[totals] for column in used]).reshape(len(used), len(totals))
    is_fitted = np.count_nonzero(~np.isnan(sizes), axis=0) >= min(2, len(used))
    largest = np.array([np.fmax.reduce(np.abs(column[~is_total])) for column in used])
    is_dominant = is_fitted & (sizes > DOMINANT * largest[:, None]).any(axis=0)
    return totals[is_dominant].tolist() if 2 * is_dominant.sum() >= is_fitted.sum() else []


def _named_under_a_summary(labels: Labels, found: Collection[int]) -> range:
    """The last rows, from a total or mean down, if all name different statistics, as Mean and SD do."""
    end = first = top = len(labels.names)
    while top and labels.names[top - 1] and labels.names[top - 1] not in labels.names[top:]:
        top -= 1
        if top in found or NAMED[labels.names[top]] in (SUM, MEAN):
            first = top
    return range(first, end) if end - first > 1 else range(0)


def _in_both_directions(columns: Sequence[Floats], labels: Labels) -> Summaries:
    found = Summaries({}, {})
    rows: Sequence[int] = range(len(columns[0]))
    for turn, step in enumerate((1, -1, 1)):  # a total at the bottom may close subtotals at the top
        if len(rows) < 3 or (turn == 2 and not found.rows):
            break
        walk = _Walk([column[::step] for column in columns], labels.at(slice(None, None, step)))
        closings = walk.closings()
        bits = walk.bits_of(closings) - (UPWARD if step < 0 else 0)
        if bits < DOUBT:
            continue
        in_order = rows[::step]
        found.doubts.update({in_order[row]: why for row, why in _loose_ends(closings, walk.rows)})
        for match in (match for closing in closings for match in closing.matches):
            if bits >= SURE and match.is_exact:
                found.rows[in_order[match.row]] = match.statistic
            else:
                found.doubts[in_order[match.row]] = _MAY_BE_CHANCE.format(
                    "" if match.is_exact else "nearly ", match.statistic, "above" if step > 0 else "below"
                )
        last = closings[-1]
        if (last.start, last.end) == (0, len(rows)) and any(m.statistic == SUM for m in last.matches):
            break  # every other row is accounted for
        kept = ~walk.scales.taken[::step]
        rows = np.asarray(rows)[kept].tolist()
        columns, labels = [column[kept] for column in columns], labels.at(kept)
    return found


def _loose_ends(closings: Sequence[Closing], rows: int) -> Iterator[tuple[int, str]]:
    """Where summaries stop short of the end in a way that suggests one was missed."""
    last = closings[-1]
    rest = rows - last.end
    if len(last.matches) > 1 and 0 < rest <= min(3, last.first - last.start - 1):
        yield last.end, _UNKNOWN_STATISTIC
    if len(closings) > 2 and rest > 3 * max(closing.end - closing.start for closing in closings):
        yield last.end, _LAST_SUBTOTAL


class _Walk:
    def __init__(self, columns: Sequence[Floats], labels: Labels) -> None:
        self.scales = Scales(columns, labels)
        self.columns, self.labels, self.rows = columns, labels, len(columns[0])
        self.units = np.array([[usual_unit(column[:SHORT])] for column in columns])
        self.expects = False

    def closings(self) -> list[Closing]:
        """Every closing with some evidence for it. Several weak ones may together be sure."""
        whole = self._at_the_end([0])
        if whole and whole.bits >= SURE and whole.matches[0].is_exact:
            self.scales.taken[whole.first :] = True
            return [whole]
        self.expects = self._ends_with_half()
        closings = self._from_the_top()
        ends = [0, *(closing.end for closing in closings)]
        has_gaps = any(closing.start > end for closing, end in zip(closings, ends, strict=False))
        if self.expects and has_gaps:  # the first subtotals may have been too weak to stand alone
            closings = self._from_the_top()
        if whole and whole.bits > self.bits_of(closings):
            self.scales.taken[:] = False
            self.scales.taken[whole.first :] = True
            return [whole]
        return closings

    def _ends_with_half(self) -> bool:
        """Whether the last row is half of those above it, as a total is of its rows and their subtotals."""
        halves = [math.isclose(np.nansum(column[:-1]), 2 * column[-1]) for column in self.columns]
        return sum(halves) >= min(2, len(halves))

    def bits_of(self, closings: Sequence[Closing]) -> float:
        if not closings:
            return 0
        is_named = any(self.labels.names[closing.first] for closing in closings)
        bare_ends = (min(closing.start for closing in closings) > 0) + (closings[-1].end < self.rows)
        return sum(closing.bits for closing in closings) - (0 if is_named else PARTIAL * bare_ends)

    def _from_the_top(self) -> list[Closing]:
        self.scales.taken[:] = False
        closings: list[Closing] = []
        # For each level of nesting, the row where its open group starts and the sums of the rows before.
        sums = np.zeros(len(self.columns))
        levels = [(0, sums)]
        start, bits = 0, 0.0
        while start < self.rows:
            level, closing = self._of_groups(start, levels, sums) or (0, self._next(start))
            if closing is None and start:
                closing = self._at_the_end([row for row, _ in levels], start)
            if closing is None:
                break
            sums = sums + np.nansum(self._window(start, closing.first), axis=1)
            start = closing.end
            levels = [(start, sums)] * (level + 1) + (levels[level + 1 :] or [(0, np.zeros(len(sums)))])
            self.scales.taken[closing.first : start] = True
            closings.append(closing)
            bits += closing.bits
            self.expects |= len(closings) > 1 and bits >= SURE + WEAKEST
        return closings

    def _window(self, start: int, stop: int) -> Floats:
        return np.array([column[start:stop] for column in self.columns])

    def _of_groups(
        self, row: int, levels: Sequence[tuple[int, Floats]], sums: Floats
    ) -> tuple[int, Closing] | None:
        """A total, straight under a summary, of several groups; and its level."""
        values = self._window(row, row + 1)[:, 0]
        for level, (start, before) in enumerate(levels):
            if start < row and (np.abs(sums - before - values) < ROUNDED_SUM * np.abs(values)).any():
                closing = self.scales.closing(start, row)
                if closing and closing.bits > WEAKEST and closing.matches[0].is_exact:
                    return level, closing
        return None

    def _at_the_end(self, starts: Sequence[int], earliest: int = 0) -> Closing | None:
        """The best closing that reaches the last row."""
        closings = (
            self.scales.closing(start, row)
            for start in set(starts)
            for row in range(max(self.rows - self._likely_ending(start), start + 2, earliest), self.rows)
        )
        likely = [
            closing for closing in closings if closing and closing.end == self.rows and closing.bits > 0
        ]
        return max(likely, key=lambda closing: closing.bits, default=None)

    def _likely_ending(self, start: int) -> int:
        """How many of the last rows are worth weighing. So few hardly move a long table's statistics."""
        if self.rows - start <= SHORT:
            return LONGEST_CLOSING
        stop = self.rows - LONGEST_CLOSING
        ending = self._window(stop, self.rows)[:, ::-1]
        is_likely = self.labels.bits[stop:][::-1] > 0
        is_statistic = np.ones(LONGEST_CLOSING, dtype=bool)
        moved = 2 * LONGEST_CLOSING / (stop - start)  # as a share of the statistic, or of the range
        for column, values in zip(self.columns, ending.tolist(), strict=True):
            sample = self.scales.sample(column, start, stop)
            for at, value in enumerate(values):
                if sample.count and not math.isnan(value):
                    error = min(abs(value - number) for number in sample.statistics.values())
                    slack = moved * (abs(value) + sample.high - sample.low) + printed_unit(value) / 2
                    is_statistic[at] &= error <= slack
                    is_likely[at] |= abs(value - sample.statistics[SUM]) < 2 * NEAR_SUM * abs(value)
        count = int(np.append(is_likely | is_statistic, False).argmin())
        return min(count, len({tuple(row) for row in ending.T[:count].tolist()}) + 1)

    def _next(self, start: int) -> Closing | None:
        """The first closing of rows from `start` on, unless a far better one counts it among its rows."""
        for candidates in self._candidates(start):
            best: Closing | None = None
            bar: float = WEAKEST
            for row, first in islice(candidates, MOST_WEIGHED):
                if best and (first >= best.end or row < best.end):
                    continue
                closing = self.scales.closing(first, row)
                if not (closing and (closing.matches[0].is_exact or self.labels.names[row])):
                    continue
                if first > start and not self.labels.names[row]:
                    closing = closing._replace(bits=closing.bits - SKIP - math.log2(first - start))
                # What is expected helps a row to be taken, but is no evidence for the others.
                bits = closing.bits + EXPECTED * (self.expects and closing.matches[0].statistic == SUM)
                if bits > bar:
                    best, bar = closing, 2 * bits
            if best:
                return best
        return None

    def _candidates(self, start: int) -> Iterator[list[tuple[int, int]]]:
        """Batches of (row, the first row that it may close), screened from ever longer windows."""
        sums = np.zeros((len(self.columns), 1))
        low, size = start, FIRST_WINDOW
        while low < self.rows:
            values = self._window(low, low + size)
            filled = np.where(np.isnan(values), 0, values)
            before = sums + filled.cumsum(axis=1) - filled
            lengths = np.arange(low - start, low - start + values.shape[1])
            needed = lengths * 0.5 ** (self.labels.bits[low : low + size] + EXPECTED * self.expects)
            is_likely = self._sum_odds(filled, before) > np.maximum(needed, 1)
            if low - start < SHORT:
                odds = self._mean_odds(self._window(start, low + size))[low - start :]
                is_likely |= odds > needed * 2.0 ** RARITY[MEAN]
                is_likely |= self.labels.names[low : low + size] > 0
            yield [(low + at, start) for at in np.flatnonzero(is_likely & (lengths > 0)).tolist()]
            if low == start:
                yield [(start + row, start + first) for row, first in self._after_a_gap(filled, before)]
            if low - start < SHORT:
                yield list(self._named_totals(start, low, low + size))
            sums = before[:, -1:] + filled[:, -1:]
            low, size = low + size, min(2 * size, LARGEST_WINDOW)

    def _sum_odds(self, values: Floats, sums: Floats) -> Floats:
        """Roughly, how unlikely it is that the columns, on the first axis, come this close to their sums."""
        sizes, errors = np.abs(values), np.abs(values - sums)
        is_close = errors < ROUNDED_SUM * sizes
        if not is_close.any():
            return np.zeros(is_close.shape[1:])
        units = self.units.reshape(-1, *[1] * (errors.ndim - 1))
        return _product(np.where(is_close, 2 * sizes, 0), np.maximum(2 * errors, units))

    def _mean_odds(self, values: Floats) -> Floats:
        """The same for each row and the mean of those before it, which taking it in does not change."""
        means = np.nancumsum(values, axis=1) / np.maximum((~np.isnan(values)).cumsum(axis=1), 1)
        spreads = np.fmax.accumulate(values, axis=1) - np.fmin.accumulate(values, axis=1)
        errors = np.abs(values - means)
        is_close = ~(2 * errors > np.maximum(np.minimum(self.units, 1), spreads / 20)).any(axis=0)
        return is_close * _product(spreads, np.maximum(2 * errors, self.units / 100))

    def _after_a_gap(self, values: Floats, before: Floats) -> list[list[int]]:
        """(row, first) for sums that leave out the window's first rows, as after a group that has none."""
        odds = self._sum_odds(values[:, :, None], before[:, :, None] - before[:, None, :])
        rows, firsts = np.indices(odds.shape)
        is_likely = (firsts > 0) & (rows - firsts > 1) & (odds > 2**SKIP * firsts * (rows - firsts))
        return np.argwhere(is_likely).tolist()

    def _named_totals(self, start: int, low: int, high: int) -> Iterator[tuple[int, int]]:
        """(row, first) for rows that are labelled as totals, and add up from some row after `start`."""
        named = low + np.flatnonzero(self.labels.names[low:high] == NAMED.index(SUM))
        for row in named[named > start][:MOST_WEIGHED].tolist():
            upward = np.nan_to_num(self._window(start, row + 1)[:, ::-1])
            odds = self._sum_odds(upward[:, :1], upward[:, 1:].cumsum(axis=1))
            yield row, row - 1 - int(odds.argmax())


def _product(spans: Floats, targets: Floats) -> Floats:
    """Of the columns' ratios, each held between 1 and a billion so that the product is finite."""
    return (np.fmin(np.fmax(spans, targets), 1e9 * targets) / targets).prod(axis=0, where=targets > 0)
