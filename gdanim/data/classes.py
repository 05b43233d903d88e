"""Coding a column of labels as 0, 1, and so on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats
from gdanim.data.columns import Column, label_key
from gdanim.data.dataset import Variable
from gdanim.data.numerals import numeral
from gdanim.data.table import listed, quoted
from gdanim.errors import InputError, did_you_mean
from gdanim.settings import MAX_CLASSES

_AFFIRMATIVE = ("1", "true", "yes")
# The rows that it takes for two numbers to be classes: small codes such as 1 and 2, and any others.
ROWS_FOR_CODES, ROWS_FOR_NUMBERS = 4, 10


class Coded(NamedTuple):
    variable: Variable
    values: Floats  # NaN where missing
    notes: tuple[str, ...] = ()


def _distinct(values: Floats) -> Floats:
    ordered = np.sort(values[~np.isnan(values)])
    return ordered[np.diff(ordered, prepend=-np.inf) > 0]  # np.unique would import numpy.ma, at 10 ms


def _label(column: Column, value: float) -> str:
    return column.labels[int(value)] if column.kind == "text" else f"{value:.15g}"


def _coded(column: Column, present: Floats, one: float) -> Coded:
    others = [_label(column, value) for value in present[present != one][:2]]
    if not others:
        raise InputError(
            f"{quoted(column.name)} is {quoted(_label(column, one))} in every row, so it is constant."
        )
    positive = _label(column, one)
    labels = (others[0] if len(others) == 1 else f"not {positive}", positive)
    values = np.where(np.isnan(column.values), np.nan, column.values == one)
    note = f"{quoted(column.name)} is coded 1 for {quoted(labels[1])} and 0 for {quoted(labels[0])}."
    is_as_written = labels == ("0", "1")
    return Coded(Variable(column.name, labels=labels), values, () if is_as_written else (note,))


def _default_positive(column: Column, present: Floats) -> float:
    if column.kind != "text":
        return float(present[-1])
    keys = {float(value): _label(column, value).casefold() for value in present}
    return max(keys, key=lambda value: (keys[value] in _AFFIRMATIVE, keys[value]))


def _named_positive(column: Column, present: Floats, positive: str) -> float:
    key = positive.strip().casefold()
    if column.kind == "text":
        matches = [value for value in present if label_key(_label(column, value)) == label_key(key)]
    else:
        number = numeral(key)
        matches = [value for value in present if number and value in number[:2]]
    if not matches:
        labels = _labels(column, present)
        raise InputError(
            f"--positive {positive!r} is not a value of {quoted(column.name)}."
            f"{did_you_mean(positive, labels)} It has {listed(labels, 8)}."
        )
    return float(matches[0])


def _labels(column: Column, present: Floats) -> Sequence[str]:
    return [_label(column, value) for value in present]


def as_feature(column: Column) -> Coded:
    if column.kind != "text":
        return Coded(Variable(column.name, column.kind == "date", writing=column.writing), column.values)
    present = _distinct(column.values)
    if len(present) > 2:
        raise InputError(
            f"{column.problem} Text can be x only if it has two values, and this has {len(present):,}: "
            f"{listed(_labels(column, present), 4)}."
        )
    return _coded(column, present, _default_positive(column, present))


def _are_two_classes(values: Floats) -> bool:
    """Whether numbers only tell two classes apart. The prices of two houses do not."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    counts = np.count_nonzero(values == low), np.count_nonzero(values == high)
    rows = np.count_nonzero(~np.isnan(values))
    if sum(counts) != rows:
        return False
    if low % 1 == high % 1 == 0 and -10 < low < high < 10:
        needed = {(0, 1): 2, (-1, 1): 3}.get((low, high), ROWS_FOR_CODES)
        return bool(rows >= needed)
    return bool(rows >= ROWS_FOR_NUMBERS and min(counts) > 1)


def _as_many_classes(column: Column, present: Floats) -> Coded:
    """Text is coded in alphabetical order, and numbers from the lowest up."""
    labels = _labels(column, present)
    rows = len(column.values) - column.missing
    if column.kind == "text" and (len(present) == rows or len(present) > max(10, rows // 2)):
        raise InputError(column.problem + " y takes numbers, or classes that repeat.")
    if len(present) > MAX_CLASSES and column.kind != "text":
        raise InputError(
            f"{quoted(column.name)} holds {len(labels):,} different numbers, and this model or cost is for "
            f"classes (at most {MAX_CLASSES}). Choose another --y, or leave out --model and --cost."
        )
    if len(present) > MAX_CLASSES:
        raise InputError(
            f"{quoted(column.name)} has {len(labels):,} classes ({listed(labels, 6)}); the limit is "
            f"{MAX_CLASSES}. Give --positive LABEL to set one against the rest."
        )
    order = list(range(len(labels)))
    if column.kind == "text":
        order.sort(key=lambda place: labels[place].casefold())
    values = np.full(len(column.values), np.nan)
    for code, place in enumerate(order):
        values[column.values == present[place]] = code
    variable = Variable(column.name, labels=tuple(labels[place] for place in order))
    return Coded(variable, values, _lone_class_notes(variable, values))


def _lone_class_notes(variable: Variable, codes: Floats) -> tuple[str, ...]:
    """A slip of the keys makes a class of its own."""
    counts = np.bincount(codes[~np.isnan(codes)].astype(int))
    if not (lone := [variable.labels[code] for code in np.flatnonzero(counts == 1)]):
        return ()
    return (f"In {quoted(variable.name)}, only one row is {listed(lone, 4)}. If that is a slip, correct it.",)


def as_target(column: Column, positive: str | None, classes: bool | None) -> Coded:
    """`classes` is True if y must be classes, False if numbers are to stay numbers, None to let y decide."""
    name, values = quoted(column.name), column.values
    if column.kind == "date":
        raise InputError(f"{name} holds dates, which can be x but not y.")
    is_open = column.kind == "number" and positive is None and not classes
    if is_open and (classes is False or not _are_two_classes(values)):
        return as_feature(column)
    present = _distinct(values)
    if positive is not None:
        return _coded(column, present, _named_positive(column, present, positive))
    if len(present) > 2:
        return _as_many_classes(column, present)
    coded = _coded(column, present, _default_positive(column, present))
    if is_open and coded.notes:
        return coded._replace(notes=(f"{coded.notes[0]} To fit its numbers, give --model linear.",))
    return coded
