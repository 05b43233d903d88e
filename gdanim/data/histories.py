"""Reading every column of a history or a training log. All its rows and numbers are kept as they are."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from gdanim.arrays import Floats, Mask
from gdanim.data import limits
from gdanim.data.columns import interpret
from gdanim.data.readers.sources import open_table
from gdanim.data.table import Cells, quoted
from gdanim.errors import InputError
from gdanim.settings import ReadSettings

_OVERFLOWED = re.compile(r"(?i)[-+]?(inf(inity)?|nan|[0-9.,]+e\+?(1[5-9]|[23][0-9])[0-9])|#NUM!").fullmatch


class Numbers(NamedTuple):
    names: list[str] | None  # None without a header
    values: Floats  # NaN where a cell is empty, and infinite where it says that the run overflowed
    remarks: dict[int, str] | None  # by row, the cells of the one column of text; None if it is absent
    faults: dict[str, str]  # by name, the error to raise if a column is used
    labels: dict[str, Sequence[str]]  # by name, the words of a column of text, whose values are their places


def read_numbers(path: Any, read: ReadSettings, remarks_in: str = "") -> Numbers:
    """An unnamed index is left out."""
    with open_table(path, read, widest=limits.MAX_HISTORY_COLUMNS) as (table, _, _):
        cells, lines = table.fetch(range(len(table.names)))
    if not len(lines):
        raise InputError(f"{table.source} has no rows of numbers.")
    remarks, names, columns, faults, labels = None, [], [], {}, {}
    for place in range(len(table.names)):
        usable, overflowed = _without_overflow(cells.pop(place))
        column = interpret(table, place, usable, lines)
        filled = np.flatnonzero(~np.isnan(column.values))
        if column.name == remarks_in:
            rows = filled.tolist() if column.kind == "text" else []
            remarks = {row: column.labels[int(column.values[row])] for row in rows}
        elif table.names[place] or (len(filled) and not (place == 0 and table.has_header)):
            names.append(column.name)
            columns.append(np.where(overflowed, np.inf, column.values))
            if column.kind == "text":
                labels[column.name] = column.labels
            if column.problem or column.kind != "number":
                kind = "dates" if column.kind == "date" else "text"
                faults[column.name] = (
                    column.problem or f"{table.source}: {quoted(column.name)} holds {kind}, not numbers."
                )
    if not columns:
        raise InputError(f"{table.source} has no columns of numbers.")
    return Numbers(names if table.has_header else None, np.column_stack(columns), remarks, faults, labels)


def _without_overflow(cells: Cells) -> tuple[Cells, Mask]:
    """With those cells emptied, and which they were."""
    is_overflow = np.array([bool(_OVERFLOWED(word)) for word in cells.words], dtype=bool)
    overflowed = np.abs(cells.numbers) > limits.MAX_VALUE
    overflowed[cells.rows] = is_overflow[cells.codes]
    words = ["" if flag else word for word, flag in zip(cells.words, is_overflow, strict=True)]
    return cells._replace(numbers=np.where(overflowed, np.nan, cells.numbers), words=words), overflowed
