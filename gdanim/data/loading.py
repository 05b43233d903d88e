"""From a source of data to the complete rows that a model is fitted to."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from numbers import Integral
from typing import Any

import numpy as np

from gdanim.data import choosing
from gdanim.data.choosing import Key, place_of
from gdanim.data.classes import as_feature, as_target
from gdanim.data.columns import Column, interpret
from gdanim.data.dataset import Dataset, Variable
from gdanim.data.observations import read_observations, without_codes
from gdanim.data.readers.frames import check_no_file_options, columns_of, table_of
from gdanim.data.readers.sources import open_table
from gdanim.data.table import Table, listed, on_encoding, quoted
from gdanim.data.telling_apart import best_pair
from gdanim.errors import InputError
from gdanim.settings import ReadSettings


class Versioned(str):
    """A name of data that is read only once for as long as its `version` stays the same."""

    version: Hashable

    def __new__(cls, name: str, version: Hashable = None) -> "Versioned":
        versioned = super().__new__(cls, name)
        versioned.version = version
        return versioned


def load_dataset(
    data: Any,
    x: Sequence[Key],
    y: Key | None,
    read: ReadSettings,
    *,
    positive: str | None = None,
    classes: bool | None = None,
    constant_x: bool = False,
) -> Dataset:
    """Columns `x` and `y` of a path, "-", bundled name, frame or dict, without the rows that lack one.

    Columns go by name or 1-based number; those not given are chosen, and the notes say so. `classes` is
    True if y must be classes, False if numbers are to stay numbers, and None to let y decide.
    `constant_x` lets some features be constant, as a column of ones that stands for the intercept is.
    """
    if isinstance(data, Versioned):
        choices_made = {"positive": positive, "classes": classes, "constant_x": constant_x}
        return _remembered(data.version, str(data), tuple(x), y, read, **choices_made)
    with open_table(data, read, names_among(x, y)) as (table, name, usual):
        features = [place_of(key, table) for key in x]
        target = None if y is None else place_of(y, table)
        choices = []
        if usual:
            *usual_x, usual_y = (place_of(key, table) for key in usual)
            if target is None and usual_y not in features:
                target = usual_y
                choices.append(f"y is {usual[-1]!r}")
            if not features and target == usual_y:
                features = usual_x
                choices.insert(0, f"x is {listed(usual[:-1])}")
        _check_distinct(table, features, target)
        places = [*features, target] if features and target is not None else range(len(table.names))
        columns = read_observations(table, places, read.missing, is_bundled=bool(usual))
        check_has_rows(table, columns)
        if target is None:
            target = choosing.choose_target(table, columns, features)
            choices.append(f"y is {quoted(columns[target].name)}")
        if not features:
            features, reason = _choose_features(table, columns, target, positive, classes)
            choices.insert(0, f"x is {listed([columns[place].name for place in features])}{reason}")
        table.check_used([*features, target])
        notes = table.notes + ([f"{'; '.join(choices)}. Set --x and --y to use others."] if choices else [])
        used = [columns[place] for place in (*features, target)]
        columns.clear()
        dataset = _assemble(used, positive, classes, constant_x, name, notes, is_bundled=bool(usual))
        doubts = table.encoding_doubts(
            [*(v.name for v in (*dataset.features, dataset.target)), *dataset.notes]
        )
        return replace(dataset, notes=(*dataset.notes, *doubts))


@lru_cache(maxsize=2)
def _remembered(version: Hashable, *arguments: Any, **choices: Any) -> Dataset:
    return load_dataset(*arguments, **choices)


def names_among(x: Sequence[Any], y: Any) -> list[str]:
    keys = [*x] if y is None else [*x, y]
    for key in keys:
        if isinstance(key, bool) or not isinstance(key, str | Integral):
            raise InputError(
                f"With data, x and y are column names or numbers, not {type(key).__name__} values."
            )
    return [key for key in keys if isinstance(key, str)]


def check_has_rows(table: Table, columns: Mapping[int, Column]) -> None:
    if (count := len(next(iter(columns.values())).values)) < 2:
        raise InputError(
            f"{table.source} has {'one row' if count else 'no rows'} of data; at least two rows are needed."
        )


def _check_distinct(table: Table, features: Sequence[int], target: int | None) -> None:
    if len(table.names) < 2:
        raise InputError(
            f"{table.source} has one column, and a fit needs two. If it has more, set --delimiter."
        )
    if target is not None and target in features:
        raise InputError(f"{quoted(table.name_of(target))} is both x and y. It cannot be its own feature.")
    if len(set(features)) < len(features):
        raise InputError(f"{quoted(table.name_of(max(features, key=features.count)))} is given twice as x.")


def _choose_features(
    table: Table, columns: Mapping[int, Column], target: int, positive: str | None, classes: bool | None
) -> tuple[list[int], str]:
    """The features, and the words that say why."""
    places = choosing.feature_candidates(table, columns, target)
    if not places:
        others = [column for place, column in columns.items() if place != target]
        if len(others) == 1 and not choosing.is_named_index(table, 1 - target, others[0]):
            return [1 - target], ""  # it is two labels, or using it will say what is wrong with it
        raise InputError(
            f"{table.source} has no column of varying numbers to predict {quoted(columns[target].name)} "
            f"from, other than an index. Name one with --x. {choosing.column_list(table)}"
        )
    if not table.has_header:
        unused = [
            c.name for p, c in columns.items() if p not in (*places, target) and np.isfinite(c.values).any()
        ]
        return places, f" (not {listed(unused)}: text, a constant or a row number)" if unused else ""
    if len(places) == 1:
        return places, ""
    check_usable(columns[target])
    coded = as_target(columns[target], positive, classes)
    if len(coded.variable.labels) > 2:
        return best_pair(columns, places, coded.values), ", which best tell the classes apart"
    best, r = choosing.strongest(columns, places, coded.values)
    return [best], f", the column most correlated with y (r = {r:.3f})"


def check_usable(column: Column) -> None:
    if column.problem and column.kind != "text":
        raise InputError(column.problem)
    if any("\ufffd" in label for label in column.labels):
        raise InputError(
            on_encoding(
                f"{quoted(column.name)} has text in another encoding than the file's start. Give --encoding."
            )
        )
    if column.missing == len(column.values) > 0:
        raise InputError(f"{quoted(column.name)} has no values: every cell is empty or missing.")


def _assemble(
    used: list[Column],
    positive: str | None,
    classes: bool | None,
    constant_x: bool,
    name: str,
    notes: list[str],
    is_bundled: bool = False,
) -> Dataset:
    """The complete rows of `used`: features, then target. Empties `used`, to hold each column only once."""
    complete = np.ones(len(used[0].values), dtype=bool)
    for column in used:
        check_usable(column)
        notes += column.notes
        complete &= ~np.isnan(column.values)
    gaps = [column.name for column in used if column.missing]
    count = int(np.count_nonzero(complete))
    dropped = len(complete) - count
    if count < 2:
        reason = f" with values in all of {listed([column.name for column in used])}" if dropped else ""
        raise InputError(f"At least two rows are needed, and the data has {count}{reason}.")
    if dropped:
        notes.append(f"Dropped {dropped:,} of {len(complete):,} rows for a missing value in {listed(gaps)}.")
    x = np.empty((count, len(used) - 1), order="F")
    variables: list[Variable] = []
    constant_x = constant_x and any(choosing.varies(column.values[complete]) for column in used[:-1])
    while used:
        column = used.pop(0)
        if dropped:
            column = column._replace(values=column.values[complete])
        if not (used and constant_x):
            later = (each._replace(values=each.values[complete]) for each in used[:-1])
            choosing.check_varies(column, later)
        coded = as_feature(column) if used else as_target(column, positive, classes)
        if used:
            x[:, len(variables)] = coded.values
        variables.append(coded.variable)
        notes += coded.notes
    variables = [replace(each, bundled_set=name if is_bundled else "") for each in variables]
    return Dataset(x, coded.values.copy(), tuple(variables[:-1]), variables[-1], name, dropped, tuple(notes))


def dataset_from_arrays(
    x: Any,
    y: Any,
    read: ReadSettings | None = None,
    *,
    positive: str | None = None,
    classes: bool | None = None,
    constant_x: bool = False,
) -> Dataset:
    """A copy of x, shaped (m,) or (m, p), and y, shaped (m,) or (m, 1).

    Rows that hold a code of `read.missing` are dropped. Any other missing value is an error.
    """
    read = read or ReadSettings()
    check_no_file_options(read)
    features, targets = columns_of(x, "x"), columns_of(y, "y")
    if len(targets) != 1 or not features:
        raise InputError(f"y must be one column and x at least one, not {len(targets)} and {len(features)}.")
    named = [
        (name or (f"x{number}" if len(features) > 1 else "x"), values)
        for number, (name, values) in enumerate(features, 1)
    ]
    named.append((targets[0][0] or "y", targets[0][1]))
    table = table_of(named, "The data", read)
    cells, lines = table.fetch(range(len(named)))
    used = []
    for place in range(len(named)):
        used.append(without_codes(table, place, cells[place], lines, read.missing))
        check_usable(used[-1])
        column = interpret(table, place, cells[place], lines) if read.missing else used[-1]
        if column.missing:
            raise InputError(
                f"{quoted(column.name)} is NaN or missing at position {np.isnan(column.values).argmax()}. "
                "Remove such rows, or pass the columns as data=, which drops them."
            )
        del cells[place]
    return _assemble(used, positive, classes, constant_x, "descent", [])
