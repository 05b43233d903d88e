"""The fast path for long text files: Arrow splits a block, and converts bare numbers and ISO dates.

It decides nothing. A column with any other cell is handed on as text, and an irregular block is declined.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import csv

from gdanim.data.columns import decimal_mark, kind_of_most
from gdanim.data.dialect import GAPS, SPACES
from gdanim.data.layout import Layout
from gdanim.data.numerals import MISSING, numeral
from gdanim.data.table import Cells, Conventions, cells_of_text

WORKERS = 2  # more would only wait for the one thread that decodes
_TIME = pa.timestamp("us")
_OPENS_WITH_TOTAL = re.compile(rb'(?im)^[" ]*(grand |sub[ -]?)?total').search
_MISSING_SPELLINGS = ["NaN", *(form for word in MISSING for form in (word, word.upper(), word.title()))]

Marks = dict[int, str | None]  # the decimal mark of each column of numbers; None until it has shown one


class Parsed(NamedTuple):
    line_count: int
    columns: list[Cells] | None  # None unless every line is a row of data


def parse_blocks(
    blocks: Iterable[str], layout: Layout, known: Conventions, places: Sequence[int], head: Sequence[Cells]
) -> Iterator[tuple[str, Parsed]]:
    """Each block with its columns at `places`, in order. `head` is those columns so far."""
    kinds = {place: kind_of_most(cells) for place, cells in zip(places, head, strict=True)}
    marks: Marks = {place: known.decimal for place in places if kinds[place] == "number"}
    types = {place: _TIME if kinds[place] == "date" else pa.string() for place in places}
    waiting: deque[tuple[str, Future[Parsed]]] = deque()

    def learn_marks(columns: Sequence[Cells]) -> None:
        for place, cells in zip(places, columns, strict=False):
            if place in marks and marks[place] is None:
                numerals = [numeral(word) for word in cells.words]
                if any(number and number.with_point != number.with_comma for number in numerals):
                    marks[place] = decimal_mark(cells.words, numerals, known)

    def oldest() -> tuple[str, Parsed]:
        block, future = waiting.popleft()
        learn_marks(future.result().columns or ())
        return block, future.result()

    learn_marks(head)
    with ThreadPoolExecutor(WORKERS) as pool:
        for block in blocks:
            waiting.append((block, pool.submit(_parse, block, layout, dict(types), dict(marks))))
            if len(waiting) > 2 * WORKERS:
                yield oldest()
        while waiting:
            yield oldest()


def _parse(block: str, layout: Layout, types: dict[int, Any], marks: Marks) -> Parsed:
    """`types` has the wanted columns, in order, with their Arrow types unless `marks` makes them numbers."""
    data, delimiter = block.encode(), layout.delimiter
    line_count = int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))
    declined = Parsed(line_count, None)
    comments = _has(data, b"\n#") or _has(data, b"\n//") or _has(data, b"\n% ")
    spaced_quotes = delimiter != SPACES and _has(data, delimiter.encode() + b' "')  # no quotes to Arrow
    totals = (_has(data, b"otal") or _has(data, b"OTAL")) and _OPENS_WITH_TOTAL(data)
    if comments or totals or spaced_quotes or delimiter == GAPS or not delimiter.isascii():
        return declined
    if delimiter == SPACES:
        data = _single_spaced(data)
    mark = "," if "," in marks.values() else "."
    types |= {place: pa.float64() for place in marks if marks[place] == mark}
    if not (_has(data, b"0x") or _has(data, b"0X")):  # Arrow's integers can be hexadecimal
        types |= {place: pa.int64() for place in marks if marks[place] is None}
    table = _read(data, layout, types, mark)
    if table is None or table.num_rows != line_count:
        return declined
    columns = []
    for place, column in zip(types, table.columns, strict=True):
        if (cells := _cells(column.chunk(0), marks.get(place))) is None:
            return declined
        columns.append(cells)
    may_have_empty_row = table[0].null_count or "" in columns[0].words
    if may_have_empty_row and re.search(rb"(?m)^[%s\" ]*\n" % re.escape(delimiter.encode()), data):
        return declined
    if all(layout.names[place] in cells.words for place, cells in zip(types, columns, strict=True)):
        return declined  # the header again
    return Parsed(line_count, columns)


def _has(data: bytes, sign: bytes) -> bool:
    """Whether the bytes, taken as following a line end, hold the sign."""
    rare = sign[-1:] if sign[-1:] != b" " else sign[1:2]  # one byte is found many times faster than several
    return rare in data and (sign in data or (sign[:1] == b"\n" and data.startswith(sign[1:])))


def _read(data: bytes, layout: Layout, types: dict[int, Any], mark: str) -> Any:
    """Arrow's table, with a column as text wherever its type fails; None if the rows are ragged."""
    names = [str(place) for place in range(layout.width)]
    while True:
        try:
            return csv.read_csv(
                pa.BufferReader(data),
                csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
                csv.ParseOptions(delimiter=layout.delimiter, newlines_in_values=True),
                csv.ConvertOptions(
                    column_types={names[place]: kind for place, kind in types.items()},
                    include_columns=[names[place] for place in types],
                    null_values=_MISSING_SPELLINGS,
                    decimal_point=mark,
                    check_utf8=False,
                ),
            )
        except pa.ArrowInvalid as error:
            failed = re.match(r"In CSV column #(\d+)", str(error))
            if not failed or types.get(int(failed[1]), pa.string()) == pa.string():
                return None
            types[int(failed[1])] = pa.string()


def _cells(array: Any, mark: str | None) -> Cells | None:
    if array.type == pa.string():
        return cells_of_text(array.to_pylist())
    # Read from the buffers, because Arrow's to_numpy imports pandas wherever that is installed.
    presence, values = array.buffers()
    is_float = array.type == pa.float64()
    numbers = np.frombuffer(values, np.float64 if is_float else np.int64, len(array)).astype(float)
    if not np.isfinite(numbers).all():
        return None
    if array.null_count:
        present = np.unpackbits(np.frombuffer(presence, np.uint8), count=len(array), bitorder="little")
        numbers[present == 0] = np.nan
    if array.type == _TIME:
        return Cells(numbers / 86_400e6, is_date=True)
    return Cells(numbers, mark=mark if is_float else None)


def _single_spaced(data: bytes) -> bytes:
    """Aligned text with one space between cells, and none at either end of a line."""
    codes = np.frombuffer(data.replace(b"\t", b" "), np.uint8)
    follows_gap = np.append(True, (codes[:-1] == ord(" ")) | (codes[:-1] == ord("\n")))
    return bytes(codes[~((codes == ord(" ")) & follows_gap)]).replace(b" \n", b"\n")
