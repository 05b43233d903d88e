"""Finding the columns that the user named, and choosing those that the user did not."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from gdanim.arrays import Floats
from gdanim.data.columns import Column, folded_text
from gdanim.data.missing_codes import ends_of
from gdanim.data.table import Table, listed, quoted
from gdanim.errors import Doubt, InputError, did_you_mean

Key = str | int
Measure = Callable[[Floats, Floats], float]  # of how closely a column goes with the target
_LOSS_NAME = r"(?i)(^|[ _/])loss($|[ _/])"
_INDEX_NAME = (
    r"(?i:unnamed: ?\d+|\.\.\.1|level_0|#|id|idx|index|no\.?|nr\.?|obs|serial( no\.?)?|s\.? ?no\.?"
    r"|row[ _.]?(names?|id|no|num|number)?|.*[ _.]id)|.*[a-z]I[dD]"
)


def column_list(table: Table) -> str:
    if not any(table.names):
        return f"It has no header; its columns are numbered 1 to {len(table.names)}."
    return f"Its columns are {listed([name for name in table.names if name], 40)}."


def place_of(key: Key, table: Table) -> int:
    """Where the column with this name, or else this 1-based number, stands."""
    typed = " ".join(str(key).split())
    names = [table.name_of(place) for place in range(len(table.names))]
    matches = [place for place, name in enumerate(names) if name == typed]
    matches = matches or [
        place for place, name in enumerate(names) if folded_text(name) == folded_text(typed)
    ]
    # pandas' 0, 1, 2 are names. Counting from 1 beside them would give a column two numbers.
    number = re.fullmatch(r"column (\d{1,9})" if table.is_numbered else r"(?:column )?(\d{1,9})", typed)
    counted = int(number[1]) - 1 if number and 1 <= int(number[1]) <= len(names) else None
    if counted is not None and (counted in matches or not matches):
        return counted
    if len(matches) > 1:
        numbers = " and ".join(str(place + 1) for place in matches[:5])
        raise InputError(
            f"{quoted(typed)} matches columns {numbers} of {table.source}. Give the number instead."
        )
    if matches:
        if counted is not None:
            table.notes.append(f"{typed} is taken as a name: it is the heading of column {matches[0] + 1}.")
        return matches[0]
    hint = did_you_mean(typed, filter(None, table.names))
    if re.fullmatch(r"-?\d+", typed):
        hint = f" Numbers run from 1 to {len(names)}." if table.has_header else ""
    elif "," in typed and all(folded_text(part) in map(folded_text, names) for part in typed.split(",")):
        hint = " Repeat --x for each column."
    raise InputError(f"{table.source} has no column {quoted(typed)}.{hint} {column_list(table)}")


def key_of(table: Table, place: int) -> str:
    """What selects a column as --x or --y: its name, if that is its own."""
    name = table.names[place]
    return name if name and table.names.count(name) == 1 else str(place + 1)


def _label_of(table: Table, place: int) -> str:
    name = table.name_of(place)
    return f"{name} (column {place + 1})" if table.names.count(name) > 1 else name


def varies(values: Floats) -> bool:
    """Whether values differ by more than rounding."""
    low, high = ends_of(values)
    return high - low > 2 * math.ulp(max(abs(low), abs(high)))


def check_varies(column: Column, others: Iterable[Column] = ()) -> None:
    """The error also names those of `others` that are constant, to spare the user a try for each."""
    if varies(column.values):
        return
    only = np.nanmax(column.values)
    if column.kind == "text":
        value = quoted(column.labels[int(only)])
    else:
        value = "the same date" if column.kind == "date" else f"{only:g}"
    alike = [each.name for each in others if not varies(each.values)]
    more = f" Also constant: {listed(alike)}." if alike else ""
    raise InputError(f"{quoted(column.name)} is constant ({value} in every row used): it fits nothing.{more}")


def correlation(first: Floats, second: Floats) -> float:
    """Pearson's r over the rows that have both values; NaN if either is constant there."""
    if not (both := ~(np.isnan(first) | np.isnan(second))).all():
        first, second = first[both], second[both]
    if not (varies(first) and varies(second)):
        return np.nan
    # Scaled first, by a power of two so that nothing is rounded, lest the squares overflow.
    a, b = (np.ldexp(values, -np.frexp(np.abs(values).max())[1]) for values in (first, second))
    a -= a.mean()
    b -= b.mean()
    return float(np.clip(a @ b / np.sqrt((a @ a) * (b @ b)), -1, 1))


def correlation_ratio(values: Floats, codes: Floats) -> float:
    """η, for classes that have no order: the correlation of the values with the means of their classes."""
    both = ~(np.isnan(values) | np.isnan(codes))
    values, classes = values[both], codes[both].astype(int)
    if not (varies(values) and varies(codes[both])):
        return np.nan
    values = values / np.abs(values).max()  # lest the squares overflow
    values -= values.mean()
    means = np.bincount(classes, values) / np.bincount(classes).clip(1)
    return min(float(np.linalg.norm(means[classes]) / np.linalg.norm(values)), 1.0)


def _counts_rows(values: Floats) -> bool:
    """Whether values run 1, 2, 3 or 0, 1, 2."""
    return len(values) > 2 and values[0] in (0, 1) and bool(np.all(np.diff(values) == 1))


def is_named_index(table: Table, place: int, column: Column) -> bool:
    """Whether a column of whole numbers is headed as an index, or comes first and has no heading at all."""
    name = table.names[place]
    if not (re.fullmatch(_INDEX_NAME, name) or (table.has_header and not name and place == 0)):
        return False
    return column.kind == "number" and not np.any(np.nan_to_num(column.values) % 1)


def measurements(table: Table, columns: Mapping[int, Column]) -> list[int]:
    """The columns of numbers or dates that are neither empty nor headed as an index."""
    return [
        place
        for place, column in columns.items()
        if column.kind != "text"
        and not np.isnan(column.values).all()
        and not is_named_index(table, place, column)
    ]


def feature_candidates(table: Table, columns: Mapping[int, Column], target: int) -> list[int]:
    """The columns that may be chosen as x. One that runs 1, 2, 3 is a row number, unless it is alone."""
    places = [p for p in measurements(table, columns) if p != target and varies(columns[p].values)]
    return [place for place in places if not _counts_rows(columns[place].values)] or places


def choose_target(table: Table, columns: Mapping[int, Column], features: Sequence[int]) -> int:
    if table.has_header:
        places = measurements(table, columns)
        options = [p for p in places if columns[p].kind == "number"] if len(places) == 2 else []
        options = [place for place in options if place not in features]
    else:
        options = [place for place, column in columns.items() if not np.isnan(column.values).all()][-1:]
    if not options or options[-1] in features:
        answers = {_label_of(table, p): [key_of(table, p)] for p in columns if p not in features}
        text = f"Say which column of {table.source} to predict, with --y. {column_list(table)}"
        if any(re.search(_LOSS_NAME, name) for name in table.names):
            text += " If it is a training log, give it as --replay FILE."
        raise InputError(Doubt.about("y", answers, text))
    return options[-1]


def strongest(
    columns: Mapping[int, Column], places: Sequence[int], target: Floats, measure: Measure = correlation
) -> tuple[int, float]:
    """The column most correlated with the target, and its r."""

    def merit(place: int) -> tuple[bool, float]:
        # A nearly empty column can fit its few rows perfectly.
        shared = np.count_nonzero(~np.isnan(columns[place].values) & ~np.isnan(target))
        return bool(2 * shared >= np.count_nonzero(~np.isnan(target))), abs(np.nan_to_num(scores[place]))

    scores = {place: measure(columns[place].values, target) for place in places}
    best = max(places, key=merit)
    return best, scores[best]
