"""The fast path for long text files: Arrow splits a block, and converts the columns that are plain numbers.

It decides nothing. A column with any other cell is handed on as text, and an irregular block is declined.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import compute, csv

from gdanim.data.columns import decimal_mark
from gdanim.data.dialect import GAPS, SPACES
from gdanim.data.layout import Layout
from gdanim.data.numerals import MISSING, numeral
from gdanim.data.table import Cells, Conventions
from gdanim.dataset import Floats

_MISSING_SPELLINGS = sorted(
    {form for word in MISSING for form in (word, word.upper(), word.title())} | {"NaN"}
)


class BlockParser:
    def __init__(
        self, layout: Layout, known: Conventions, places: Sequence[int], head: Sequence[Cells]
    ) -> None:
        self.layout, self.known, self.places = layout, known, places
        self.marks = {place: self._mark_of(cells) for place, cells in zip(places, head, strict=True)}
        self.names = [str(place) for place in range(layout.width)]

    def _mark_of(self, cells: Cells) -> str | None:
        """The decimal mark, once a column has shown one."""
        numerals = [numeral(word) for word in cells.words]
        if any(number and number.with_point != number.with_comma for number in numerals):
            return decimal_mark(cells.words, numerals, self.known)
        return self.known.decimal

    def parse(self, block: str, line_count: int) -> list[Cells] | None:
        """The block's columns, or None unless every line is a row of data."""
        delimiter = self.layout.delimiter
        if delimiter == GAPS or not delimiter.isascii() or self._has_odd_lines(block):
            return None
        data = _single_spaced(block.encode()) if delimiter == SPACES else block.encode()
        wanted = [self.names[place] for place in self.places]
        try:
            table = csv.read_csv(
                pa.BufferReader(data),
                csv.ReadOptions(column_names=self.names, use_threads=False, block_size=len(data) + 1),
                csv.ParseOptions(delimiter=delimiter, newlines_in_values=True),
                csv.ConvertOptions(
                    column_types=dict.fromkeys(wanted, pa.string()),
                    include_columns=wanted,
                    null_values=_MISSING_SPELLINGS if set(self.places) <= set(self.layout.numeric) else [""],
                    strings_can_be_null=True,
                    check_utf8=False,
                ),
            )
        except pa.ArrowInvalid:
            return None
        if table.num_rows != line_count:
            return None
        columns = [
            self._cells(place, texts.chunk(0)) for place, texts in zip(self.places, table, strict=True)
        ]
        names = [self.layout.names[place] for place in self.places]
        repeats_header = all(name in cells.words for name, cells in zip(names, columns, strict=True))
        return None if repeats_header else columns

    def _has_odd_lines(self, block: str) -> bool:
        delimiter = self.layout.delimiter
        signs = ["\n#", "\n//", "\n% ", "\n" + delimiter * (self.layout.width - 1) + "\n"]
        if delimiter != SPACES:
            signs.append(delimiter + ' "')  # Arrow sees no quoting after a space
        # Looking for one character is many times quicker than looking for several.
        return any(block.startswith(sign[1:]) or (sign[1] in block and sign in block) for sign in signs)

    def _cells(self, place: int, texts: Any) -> Cells:
        mark = self.marks[place]
        if place in self.layout.numeric and (numbers := _plain_numbers(texts, mark)) is not None:
            return Cells(numbers, mark=mark)
        coded = compute.dictionary_encode(texts, null_encoding="encode")
        words = [(word or "").strip() for word in coded.dictionary.to_pylist()]
        cells = Cells(np.full(len(texts), np.nan), words, _copied(coded.indices, np.int32))
        if mark is None and place in self.layout.numeric:
            self.marks[place] = self._mark_of(cells)
        return cells


def _copied(array: Any, dtype: type) -> Any:
    """An Arrow array's values. Its own to_numpy imports pandas where that is installed."""
    return np.frombuffer(array.buffers()[1], dtype, len(array)).copy()


def _plain_numbers(texts: Any, mark: str | None) -> Floats | None:
    """The cells as numbers, if all are missing or bare digits with the decimal mark `mark`."""
    raw = texts.buffers()[2].to_pybytes()
    if mark != "." and b"." in raw:
        return None
    if mark == ",":
        buffers = [*texts.buffers()[:2], pa.py_buffer(raw.replace(b",", b"."))]
        texts = pa.Array.from_buffers(pa.string(), len(texts), buffers)
    if b" " in raw:
        texts = compute.ascii_trim_whitespace(texts)
    try:
        compute.cast(texts[:8], pa.float64())  # a cast that fails is slow, so it is tried on a few first
        converted = compute.cast(texts, pa.float64())
    except pa.ArrowInvalid:
        return None
    numbers: Floats = _copied(converted, np.float64)
    if not np.isfinite(numbers).all():
        return None
    if converted.null_count:
        present = np.frombuffer(converted.buffers()[0], np.uint8)
        numbers[np.unpackbits(present, count=len(numbers), bitorder="little") == 0] = np.nan
    return numbers


def _single_spaced(data: bytes) -> bytes:
    """Aligned text with one space between cells, and none at either end of a line."""
    codes = np.frombuffer(data.replace(b"\t", b" "), np.uint8)
    follows_gap = np.append(True, (codes[:-1] == ord(" ")) | (codes[:-1] == ord("\n")))
    return codes[~((codes == ord(" ")) & follows_gap)].tobytes().replace(b" \n", b"\n")
