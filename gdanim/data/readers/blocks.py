"""The fast path for long text files: numpy splits a block of lines, and converts its bare numbers.

It decides nothing. A column with any other cell is handed on as text, and an irregular block is declined.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import compress, pairwise, repeat
from typing import Any, NamedTuple

import numpy as np

from gdanim.data.columns import decimal_mark, kind_of_most
from gdanim.data.dates import DAY, iso_days
from gdanim.data.numerals import MISSING, is_missing, numeral
from gdanim.data.readers.dialect import GAPS, SPACES
from gdanim.data.readers.layout import Layout
from gdanim.data.table import Cells, Codes, Conventions, cells_of_text

_AS_NAN = {form: "nan" for word in MISSING for form in (word, word.upper(), word.title())}
_LOCAL_TIMES = re.compile(r"(?:\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?+)?+\n)*+", re.ASCII).fullmatch
_SWAP_MARKS = bytes.maketrans(b".,", b",.")


class Parsed(NamedTuple):
    columns: dict[int, Cells]
    offsets: Codes  # each row's line within the block
    line_count: int


def _swapped(text: str) -> str:
    """With points for commas and commas for points, since numpy knows only the decimal point."""
    return text.encode().translate(_SWAP_MARKS).decode()


def _with_nan_in_gaps(lines: list[str], delimiter: str) -> list[str]:
    """With nan in each empty cell, which numpy would refuse as a number."""
    text = "\n".join(["", *lines, ""]).encode()
    characters = np.frombuffer(text, np.uint8)
    is_edge = (characters == ord(delimiter)) | (characters == ord("\n"))
    gaps = (1 + np.flatnonzero(is_edge[:-1] & is_edge[1:])).tolist()
    pieces = [text[start:end] for start, end in pairwise([0, *gaps, len(text)])]
    return b"nan".join(pieces).decode().split("\n")[1:-1]


class BlockParser:
    """Parses the blocks after a file's head. `head` holds the wanted columns so far, by place."""

    def __init__(self, layout: Layout, known: Conventions, head: Mapping[int, Cells]) -> None:
        self.layout, self.known = layout, known
        self.kinds = {place: kind_of_most(cells) for place, cells in head.items()}
        # The decimal mark of each column of numbers; None until it has shown one.
        self.marks = {place: known.decimal for place in head if self.kinds[place] == "number"}
        self.bare: set[int] = set()  # the columns that held only bare numbers in the last block
        self.has_gaps = any("" in head[place].words for place in self.marks)  # empty cells among numbers
        self._learn_marks(head)

    def _learn_marks(self, columns: Mapping[int, Cells]) -> None:
        for place in (place for place in self.marks if self.marks[place] is None):
            numerals = [numeral(word) for word in columns[place].words]
            if any(number and number.with_point != number.with_comma for number in numerals):
                self.marks[place] = decimal_mark(columns[place].words, numerals, self.known)

    def parse(self, block: str) -> Parsed | None:
        """None unless every line is empty or a row of data."""
        delimiter = self.layout.delimiter
        has_comments = any(sign[0] in block and "\n" + sign in "\n" + block for sign in ("#", "//", "% "))
        has_spaced_quotes = delimiter != SPACES and '"' in block and delimiter + ' "' in block
        if has_comments or has_spaced_quotes or delimiter == GAPS:
            return None
        mark = "," if "," in self.marks.values() else "."
        if mark == ",":
            block, delimiter = _swapped(block), _swapped(delimiter)
        lines = block.split("\n")[:-1]
        line_count = len(lines)
        offsets = np.arange(line_count, dtype=np.int32)
        if not all(contents := list(map(str.strip, lines, repeat(delimiter + '" \t')))):
            offsets, lines = offsets[list(map(bool, contents))], list(compress(lines, contents))
        self.bare = {place for place in self.bare if self.marks[place] in (mark, None)}
        # Inside quotes, two delimiters in a row are text.
        if self.has_gaps and len(delimiter.encode()) == 1 and delimiter != SPACES and '"' not in block:
            lines = _with_nan_in_gaps(lines, delimiter)
        table = self._split(lines, delimiter)
        if table is None or len(table) != len(lines):
            return None
        columns = {place: self._cells(place, table[str(place)], mark) for place in self.kinds}
        if any(np.isinf(cells.numbers).any() for cells in columns.values()):
            return None
        if any(name and name in columns[p].words for p, name in enumerate(self.layout.names) if p in columns):
            return None  # the header again
        self._learn_marks(columns)
        return Parsed(columns, offsets, line_count)

    def _split(self, lines: list[str], delimiter: str) -> Any:
        """A record for each line, or None if the lines are ragged. Unused cells are cut to one letter."""
        while any(map(str.strip, lines)):
            types: dict[int, type] = dict.fromkeys(self.kinds, object)
            types |= {place: float if self.marks[place] else np.int64 for place in self.bare}
            fields = [(str(place), types.get(place, "U1")) for place in range(self.layout.width)]
            with suppress(ValueError):
                separator = None if delimiter == SPACES else delimiter
                return np.loadtxt(lines, fields, comments=None, delimiter=separator, quotechar='"', ndmin=1)
            if not self.bare:
                break
            self.bare.clear()
        return None

    def _cells(self, place: int, column: Any, mark: str) -> Cells:
        if place in self.bare:
            return Cells(column.astype(float), mark=self.marks[place])
        texts = column.tolist()
        if place in self.marks and (cells := self._numbers(place, texts, mark)):
            return cells
        if self.kinds[place] == "date" and (cells := _iso_dates(texts)):
            return cells
        cells = cells_of_text(texts)
        return cells._replace(words=list(map(_swapped, cells.words))) if mark == "," else cells

    def _numbers(self, place: int, texts: list[str], mark: str) -> Cells | None:
        """A column of bare numbers and missing cells. Until its mark is known, the numbers must be whole."""
        filled = list(map(_AS_NAN.get, texts, texts))
        characters, has_mark = "".join(filled), self.marks[place] == mark
        if "_" in characters or not characters.isascii() or ("." in characters and not has_mark):
            return None  # Python reads 1_000, and the digits of any script
        try:
            numbers = np.fromiter(map(float, filled), float, len(filled))
        except ValueError:
            return None
        gaps = {texts[row] for row in np.flatnonzero(np.isnan(numbers)).tolist()}
        self.has_gaps |= "" in gaps
        if not gaps or (has_mark and gaps == {"nan"}):
            self.bare.add(place)
        return Cells(numbers, mark=mark if has_mark else None)


def _iso_dates(texts: list[str]) -> Cells | None:
    """A column of ISO dates and missing cells."""
    if _LOCAL_TIMES("\n".join(texts) + "\n"):
        with suppress(ValueError):
            return Cells(np.array(texts, "datetime64[s]").astype(float) / DAY, is_date=True)
    days = list(map(iso_days, texts))  # slower, but it knows time zones
    is_read = all(day is not None or is_missing(text) for day, text in zip(days, texts, strict=True))
    return Cells(np.array(days, dtype=float), is_date=True) if is_read else None
