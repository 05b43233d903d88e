"""Reading every column of a history of θ. All its rows and numbers are kept as they are."""

import re
from typing import Any, NamedTuple

import numpy as np

from gdanim.arrays import Floats
from gdanim.data import limits
from gdanim.data.columns import interpret
from gdanim.data.readers.sources import open_table
from gdanim.data.table import Cells, quoted
from gdanim.errors import InputError
from gdanim.settings import ReadSettings

_OVERFLOWED = re.compile(r"(?i)[-+]?(inf(inity)?|nan|[0-9.,]+e\+?(1[5-9]|[23][0-9])[0-9])|#NUM!").fullmatch


class Numbers(NamedTuple):
    names: list[str] | None  # None without a header
    values: Floats  # NaN where a cell is missing
    remarks: dict[int, str] | None  # by row, the cells of the one column of text; None if it is absent


def read_numbers(path: Any, remarks_in: str = "") -> Numbers:
    """An unnamed index is left out. Where a diverged run overflowed, its cells count as missing."""
    with open_table(path, ReadSettings()) as (table, _, _):
        cells, lines = table.fetch(range(len(table.names)))
    columns = {
        place: interpret(table, place, _without_overflow(cells.pop(place)), lines)
        for place in range(len(table.names))
    }
    if not len(columns[0].values):
        raise InputError(f"{table.source} has no rows of numbers.")
    remarks = None
    for place, column in list(columns.items()):
        filled = np.flatnonzero(~np.isnan(column.values))
        if column.name == remarks_in:
            rows = filled.tolist() if column.kind == "text" else []
            remarks = {row: column.labels[int(column.values[row])] for row in rows}
            del columns[place]
        elif not table.names[place] and ((place == 0 and table.has_header) or not len(filled)):
            del columns[place]
        elif column.problem:
            raise InputError(column.problem)
        elif column.kind == "date":
            raise InputError(f"{table.source}: {quoted(column.name)} holds dates, not numbers.")
    if not columns:
        raise InputError(f"{table.source} has no columns of numbers.")
    names = [column.name for column in columns.values()] if table.has_header else None
    return Numbers(names, np.column_stack([column.values for column in columns.values()]), remarks)


def _without_overflow(cells: Cells) -> Cells:
    numbers = np.where(np.abs(cells.numbers) > limits.MAX_VALUE, np.nan, cells.numbers)
    return cells._replace(numbers=numbers, words=["" if _OVERFLOWED(word) else word for word in cells.words])
