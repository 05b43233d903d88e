"""What a row's text adds to its arithmetic. A label counts for nothing where the arithmetic fails."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdanim.arrays import Mask
from gdanim.data.columns import Column
from gdanim.data.numerals import is_missing
from gdanim.data.readers.layout import TEXT, kind_of
from gdanim.data.summaries.statistics import MEAN, SUM
from gdanim.data.table import Cells

HINT_BITS = 3  # a label that breaks a run of like ones, or has a statistic's name in it
ODD_BITS = 6  # the one unlike the rest, a group's name with a word added, a blank, or text among numbers
MOST_LABELS = 30_000  # a column with more is not searched

# With small numbers, such as 1 + 2 = 3, only the name can tell a summary from data.
_NAMES = {
    SUM: r"total(?: g[eé]n[eé]ral| geral|e complessivo|[es])?|(?:eind|sub)?totaal|sum|all"
    r"|(?:zwischen|gesamt)?summe|gesamt(?:ergebnis)?|итого|всего|общий итог|[合总総總小][计計]|합계",
    MEAN: r"mean|average|avg",
    "median": r"median",
    "standard deviation": r"sd|st(?:andar)?d?\.? ?dev(?:iation)?|std",
    "standard error": r"sem?|st(?:andar)?d\.? ?err(?:or)?",
    "minimum": r"min(?:imum)?",
    "maximum": r"max(?:imum)?",
    "count": r"count",
}
NAMED = ("", *_NAMES)
_NAME = re.compile(rf"\b(?:grand |overall |sub[ -]?)?(?:({')|('.join(_NAMES.values())}))\b")


class Labels(NamedTuple):
    """For each row, the most telling of its labels."""

    bits: NDArray[np.int8]
    names: NDArray[np.int8]  # the place in NAMED of the statistic that it names
    keys: NDArray[np.int32]  # equal for equal labels

    def at(self, rows: slice | Mask) -> "Labels":
        return Labels(self.bits[rows], self.names[rows], self.keys[rows])


def labels_of(columns: Iterable[tuple[Column, Cells]], rows: int) -> Labels:
    labels = Labels(np.zeros(rows, np.int8), np.zeros(rows, np.int8), np.zeros(rows, np.int32))
    for number, (column, cells) in enumerate(columns):
        if not (0 < len(cells.words) <= MOST_LABELS and column.problem):  # any text is a problem
            continue
        words = [word.casefold() for word in cells.words]
        names, bits = np.array(list(map(_Names(words).in_label, words))).T[:, cells.codes]
        if column.kind == "text":
            lengths = np.array([0 if is_missing(word) else len(word) for word in words])
            bits = np.maximum(bits, _oddness(lengths[cells.codes]))
        else:
            bits = ODD_BITS * np.array([kind_of(word) == TEXT for word in words])[cells.codes]
        better = (labels.names[cells.rows] == 0) & ((names > 0) | (bits > labels.bits[cells.rows]))
        chosen = cells.rows[better]
        labels.bits[chosen], labels.names[chosen] = bits[better], names[better]
        labels.keys[chosen] = cells.codes[better] + number * MOST_LABELS
    return labels


class _Names:
    def __init__(self, column: Iterable[str]) -> None:
        self._groups = {"", *column}

    def in_label(self, label: str) -> tuple[int, int]:
        """The statistic that a label names, and its bits. "East Total" names one; "Total Recall" hints."""
        if not (match := _NAME.search(label)):
            first, _, others = label.partition(" ")
            shorter = {first, others, *label.rsplit(" ", 1)} - {""} if others else set()
            return 0, ODD_BITS if shorter & self._groups else 0
        rest = (label[: match.start()] + label[match.end() :]).strip(" :.*-–()[]")
        return (match.lastindex or 0) if rest in self._groups else 0, HINT_BITS


def _oddness(lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    """The bits for each label's length, which is 0 for a blank. Length needs no knowledge of the language."""
    bits = np.zeros_like(lengths)
    bits[2:][(lengths[2:] != lengths[1:-1]) & (lengths[1:-1] == lengths[:-2])] = HINT_BITS
    unusual = lengths != np.bincount(lengths).argmax()
    if np.count_nonzero(unusual) == 1 and len(lengths) > 3:
        bits[unusual] = ODD_BITS
    if 2 * np.count_nonzero(lengths) > len(lengths):
        bits[lengths == 0] = ODD_BITS
    return bits
