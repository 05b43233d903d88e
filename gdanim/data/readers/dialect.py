"""Splitting text into rows of cells, and choosing the delimiter that makes it a table of numbers."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import dropwhile, islice

from gdanim.data.readers.layout import TEXT, VALUE, Row, kind_of, sample_of, usual_width
from gdanim.errors import InputError

SPACES = " "  # any run of spaces or tabs
GAPS = "  "  # two or more, so that a cell can hold single spaces
SAMPLE_LINES = 150
_NAMED = {"tab": "\t", "\\t": "\t", "space": SPACES, "comma": ",", "semicolon": ";", "pipe": "|"}


def delimiter_named(typed: str) -> str:
    delimiter = _NAMED.get(typed.lower(), typed)
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise InputError(f"--delimiter takes one character, tab or space, not {typed!r}.")
    return delimiter


def split(text: str, delimiter: str, first_line: int, source: str) -> Iterator[Row]:
    if delimiter == GAPS:
        for line, content in enumerate(text.split("\n"), first_line):
            yield line, re.split(r"\s{2,}", content.strip())
        return
    lines = io.StringIO(text)
    if delimiter == SPACES:
        reader = csv.reader(
            (x.replace("\t", " ").strip() for x in lines), delimiter=" ", skipinitialspace=True
        )
    else:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = first_line
    try:
        for cells in reader:
            if first_line + reader.line_num > line + 1 and _swallows_rows(cells, delimiter):
                raise csv.Error
            yield line, cells
            line = first_line + reader.line_num
    except csv.Error:
        raise InputError(f"{source}, line {line}: a quote is not closed, or a cell is too long.") from None


def _swallows_rows(cells: list[str], delimiter: str) -> bool:
    """Whether a cell of several lines holds rows of numbers, which a stray quote has run into one."""
    lines = [line.split(delimiter) for cell in cells for line in cell.split("\n")[1:]]
    return delimiter == SPACES or any(
        len(parts) >= max(2, len(cells)) and any(kind_of(part) != TEXT for part in parts if part.strip())
        for parts in lines
    )


def _regular_rows(text: str, delimiter: str) -> list[list[str]]:
    rows = []
    try:
        for row in split(text, delimiter, 1, ""):
            rows.append(row)
    except InputError:
        pass  # the rows before the fault still show the delimiter; reading them will report it
    sample = sample_of(rows)
    width = usual_width(sample)
    return [cells for _, cells in sample if len(cells) == width > 1]


def _mixes_spaces(tabbed: list[list[str]], spaced: list[list[str]]) -> bool:
    """Whether spaces stand for some of the tabs, so that splitting at both finds more rows or numbers."""

    def values(table: list[list[str]]) -> list[int]:
        return [sum(kind_of(cell) == VALUE for cell in cells) for cells in table]

    if not tabbed or len(spaced) <= len(tabbed):
        return False
    by_tabs, by_spaces = values(tabbed), values(spaced)
    gains_header = min(by_tabs) > 0 and len(spaced[0]) > len(tabbed[0])
    return gains_header or sum(count > 1 for count in by_spaces) > sum(count > 1 for count in by_tabs)


def find_delimiter(text: str) -> str:
    """The delimiter that gives the most rows of one width with numbers in them."""
    lines = dropwhile(lambda line: line.startswith("# ") or line == "#\n", io.StringIO(text))
    text = "".join(islice(lines, SAMPLE_LINES))
    tables = {mark: _regular_rows(text, mark) if mark in text else [] for mark in ("\t", ";", "|", ",")}
    spaced = {gap: _regular_rows(text, gap) if gap in text else [] for gap in (SPACES, GAPS)}
    most = max(map(len, (tables | spaced).values()))
    if _mixes_spaces(tables["\t"], spaced[SPACES]):
        return SPACES
    # Commas and spaces also turn up inside numbers and names; the other three are hardly there by chance.
    for mark in "\t;|":
        if len(tables[mark]) > 0.6 * most:
            return mark
    gap = max(spaced, key=lambda gap: len(spaced[gap]))
    commas_in_text = sum(any("," in c and kind_of(c) == TEXT for c in cells) for cells in spaced[gap])
    if len(spaced[gap]) - commas_in_text >= max(1, len(tables[","])):
        return gap
    return "," if tables[","] else max(",;\t|", key=text.count)
