"""Reading a table from JSON: an array of records or rows, a record on each line, or an object of columns."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from gdanim.data import limits
from gdanim.data.readers.frames import table_of
from gdanim.data.readers.layout import TEXT, kind_of
from gdanim.data.table import Table
from gdanim.errors import InputError
from gdanim.settings import ReadSettings

is_json = re.compile(r'\s*(\[\s*[\[{\]]|\{\s*["}])').match
_BETWEEN = re.compile(r"[\s,]*")


def read_json(text: str, source: str, read: ReadSettings) -> Table:
    try:
        columns = _columns(_records(text.strip(), source), source)
    except json.JSONDecodeError as error:
        raise InputError(f"{source}, line {error.lineno} is not valid JSON: {error.msg}.") from None
    except (RecursionError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"{source} is JSON that is too deeply nested, or has too long a number.") from None
    named = list(columns.items())
    if _opens_with_names(columns):
        return table_of([(values[0], values[1:]) for _, values in named], source, read, "record", first=2)
    return table_of(named, source, read, "record", first=1)


def _opens_with_names(columns: dict[str, list[Any]]) -> bool:
    """Whether the records were bare rows, of which the first is all text."""
    firsts = [values[0] for values in columns.values()]
    return "column 1" in columns and all(isinstance(cell, str) and kind_of(cell) == TEXT for cell in firsts)


def _records(text: str, source: str) -> Iterator[Any]:
    """Decoded one by one, since a million dicts would take many times the memory of their columns."""
    is_array = text[0] == "["
    position, end = (1, len(text) - text.endswith("]")) if is_array else (0, len(text))
    decode, is_first = json.JSONDecoder().raw_decode, True
    while (position := _after_gap(text, position)) < end:
        value, position = decode(text, position)
        if is_first and not is_array and position == end:
            yield from _records_in(value, source)
        else:
            yield value
        is_first = False
    if is_array and not (position == end < len(text)):
        raise json.JSONDecodeError("the array is not closed", text, position)


def _after_gap(text: str, position: int) -> int:
    gap = _BETWEEN.match(text, position)
    return gap.end() if gap else position


def _records_in(document: dict[str, Any], source: str) -> Iterable[Any]:
    """The records of a file that is one object: {"data": [records]}, or columns as lists or objects."""
    values = list(document.values())
    if tables := [value for value in values if isinstance(value, list) and value and _is_row(value[0])]:
        rows = max(tables, key=len)
        names = document.get("columns")  # as pandas writes with orient="split"
        if isinstance(names, list) and all(isinstance(row, list) and len(row) == len(names) for row in rows):
            return (dict(zip(map(str, names), row, strict=True)) for row in rows)
        return rows
    if not (values and all(map(_is_row, values))):
        return [document]
    if isinstance(values[0], dict) and _is_numbered(document) and not _is_numbered(values[0]):
        return values  # records by their number, as pandas writes with orient="index"
    if len({len(value) for value in values if isinstance(value, list)}) > 1:
        raise InputError(f"{source} has columns of different lengths. Write null for each missing value.")
    columns = {name: _by_key(column) for name, column in document.items()}
    keys = dict.fromkeys(key for column in columns.values() for key in column)
    return ({name: column.get(key) for name, column in columns.items()} for key in keys)


def _is_numbered(record: dict[str, Any]) -> bool:
    return all(map(str.isdecimal, record))


def _is_row(value: Any) -> bool:
    return isinstance(value, dict | list)


def _by_key(row: dict[str, Any] | list[Any]) -> dict[str, Any]:
    return row if isinstance(row, dict) else {f"column {at}": value for at, value in enumerate(row, 1)}


def _columns(records: Iterable[Any], source: str) -> dict[str, list[Any]]:
    columns: dict[str, list[Any]] = {}
    for count, record in enumerate(records):
        if not _is_row(record):
            raise InputError(f"{source} is JSON, but its item {count + 1} is not a record or a row.")
        record = _by_key(record)
        if record.keys() != columns.keys():
            limits.check_sheet(source, count + 1, len(columns.keys() | record.keys()))
            columns |= {name: [None] * count for name in record if name not in columns}
        for name, column in columns.items():
            column.append(record.get(name))
    return columns
