"""Reading a table from Python's objects: pandas and polars frames, dicts of columns and arrays."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gdanim.arrays import as_array
from gdanim.data import limits
from gdanim.data.dataset import days_from
from gdanim.data.table import (
    SMALL,
    Cells,
    Codes,
    Conventions,
    Table,
    cells_of_objects,
    cells_of_text,
    quoted,
    with_witnesses,
)
from gdanim.errors import InputError
from gdanim.settings import ReadSettings

NamedColumns = list[tuple[str, Any]]  # the name is empty where there is none


def _as_array(values: Any) -> NDArray[Any]:
    if isinstance(values, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(values), np.array(None), values.data)
    if hasattr(values, "detach"):  # a tensor that records gradients
        return as_array(values)
    if hasattr(values, "to_numpy"):
        return np.asarray(values.to_numpy())
    if hasattr(values, "__array__"):
        return np.asarray(values)
    if hasattr(values, "__iter__") and not isinstance(values, str | bytes | set | frozenset | Mapping):
        values = list(values)
    return np.array(values, dtype=object)  # left to itself, numpy would turn [1, "NA"] into text


def columns_of(data: Any, role: str) -> NamedColumns:
    """The columns of a frame, dict, Series, array or list. `role` is what messages call it."""
    if hasattr(data, "readline"):
        raise InputError(f"{role} is an open file. Give its path, or a frame read from it.")
    if hasattr(data, "collect"):  # a lazy frame
        data = data.collect()
    if isinstance(data, Mapping):
        return [(str(name), values) for name, values in data.items()]
    if hasattr(data, "column_names"):
        return [(name, data[name]) for name in data.column_names]
    if hasattr(data, "columns"):
        series = [column for _, column in data.items()] if hasattr(data, "items") else data.get_columns()
        is_numbered = list(data.columns) == list(range(len(series)))
        return [("" if is_numbered else str(column.name), column) for column in series]
    array = _as_array(data)
    if array.dtype.names:
        return [(name, array[name]) for name in array.dtype.names]
    if array.ndim == 2:
        limits.check(role, array.shape[1], limits.MAX_COLUMNS, "columns")
        return [("", column) for column in array.T]
    if array.ndim != 1:
        found = f"an array of shape {array.shape}" if array.ndim else f"{data!r:.40}"
        raise InputError(f"{role} must be a column or a table of values, not {found}.")
    name = getattr(data, "name", None)
    return [(name if isinstance(name, str) else "", array)]


def _cells(name: str, values: Any) -> Cells:
    array = _as_array(values)
    if array.shape[1:] == (1,):
        array = array[:, 0]
    if array.ndim != 1 or (array.dtype == object and len(array) and isinstance(array[0], list | tuple)):
        raise InputError(f"{quoted(name)} must have one value in each row, and rows must be of one length.")
    if array.dtype.kind == "M":
        return Cells(days_from(array), is_date=True)
    if array.dtype.kind in "fiu":
        return Cells(array.astype(float, copy=False))
    try:
        return cells_of_objects(array.astype(str).tolist() if array.dtype.kind in "Sm" else array.tolist())
    except (OverflowError, UnicodeError):
        raise InputError(
            f"{quoted(name)} holds a value that is too large, or bytes that are not text."
        ) from None


def table_of(
    columns: NamedColumns, source: str, read: ReadSettings, line_word: str = "position", first: int = 0
) -> Table:
    """Messages count the rows from `first`."""
    if not columns:
        raise InputError(f"{source} has no columns.")
    limits.check(source, len(columns), limits.MAX_COLUMNS, "columns")

    def fetch(places: Sequence[int]) -> tuple[dict[int, Cells], Codes]:
        cells = {place: _cells(table.name_of(place), columns[place][1]) for place in places}
        height = len(cells[places[0]].numbers)
        for place in places:
            if (length := len(cells[place].numbers)) != height:
                raise InputError(
                    f"The lengths differ: {quoted(table.name_of(places[0]))} has {height:,} values "
                    f"and {quoted(table.name_of(place))} has {length:,}."
                )
        limits.check(source, height, limits.MAX_ROWS, "rows")
        for place in with_witnesses(places, height, len(columns))[len(places) :]:
            with suppress(InputError):  # a column that is not used may hold anything
                if len((witness := _cells("", columns[place][1])).numbers) == height:
                    cells[place] = witness
        return cells, np.arange(first, first + height, dtype=np.int32)

    names = [" ".join(name.split()) for name, _ in columns]
    table = Table(source, names, fetch, Conventions(read.decimal, read.day_first), [], line_word)
    return table


def check_no_file_options(read: ReadSettings) -> None:
    for option in ("skip_rows", "sheet", "delimiter", "encoding"):
        if getattr(read, option):
            raise InputError(f"{option}= is for files, and this data is in memory. Leave it out.")


def read_frame(data: Any, read: ReadSettings) -> Table:
    check_no_file_options(read)
    columns = columns_of(data, "data")
    is_numbered = not any(name for name, _ in columns) and hasattr(data, "columns")
    if is_numbered:
        columns = [(str(label), values) for label, (_, values) in enumerate(columns)]
    # A named pandas index, often the dates, can be used by name. It goes first, as it does in print.
    index = getattr(data, "index", None)
    name = getattr(index, "name", None)
    if isinstance(name, str) and name not in dict(columns):
        return table_of([(name, index), *columns], "The data", read)
    table = table_of(columns, "The data", read)._replace(is_numbered=is_numbered)
    if getattr(getattr(index, "dtype", None), "kind", "") != "O" or len(data) > SMALL:
        return table

    def fetch(places: Sequence[int]) -> tuple[dict[int, Cells], Codes]:
        """With the index, in which frame.loc["Total"] puts its label."""
        cells, lines = table.fetch(places)
        return cells | {-1: cells_of_text([str(label) for label in data.index])}, lines

    return table._replace(fetch=fetch)
