"""Reading a table from delimited or aligned text, a block of lines at a time."""

import io
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import BinaryIO, TextIO

import numpy as np

from gdanim.data import limits
from gdanim.data.dialect import delimiter_named, find_delimiter, split
from gdanim.data.layout import Layout, Row
from gdanim.data.table import Cells, Codes, Table, cells_of_text, joined
from gdanim.errors import InputError
from gdanim.settings import ReadSettings

ENCODING_SAMPLE = 1 << 20  # bytes
HEAD = 1 << 17  # characters from which the layout is learnt
BLOCK = 1 << 21
TAIL = 1 << 13  # characters at the end in which closing notes are looked for
COMPILED_FROM = 1 << 21  # bytes; below this, importing the compiled parser costs more than it saves


def _encoding_of(stream: BinaryIO, source: str) -> str:
    from charset_normalizer import from_bytes

    sample = stream.read(ENCODING_SAMPLE)
    stream.seek(0)
    end = len(sample)
    while len(sample) == ENCODING_SAMPLE and end and sample[end - 1] > 127:  # not in mid-character
        end -= 2
    match = from_bytes(sample[:end], cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if match is None:
        raise InputError(
            f"{source} is not a table in UTF-8, UTF-16 or cp1252. If it is text, give --encoding."
        )
    return match.encoding


def _lines(text: TextIO, source: str) -> Iterator[str]:
    while line := text.readline(limits.MAX_LINE + 1):
        limits.check(source, len(line), limits.MAX_LINE, "characters in a line")
        yield line


def _next_block(text: TextIO, size: int, source: str, extra_lines: int = 1) -> str:
    """About `size` characters, up to the end of a line that is not inside quotes."""
    parts = [text.read(size), *islice(_lines(text, source), extra_lines)]
    quotes = sum(part.count('"') for part in parts if '"' in part)
    for line in islice(_lines(text, source), 200 * (quotes % 2)):  # bounded: a lone quote may mean inches
        parts.append(line)
        if line.count('"') % 2:
            break
    return "".join(parts)


def _later_blocks(text: TextIO, source: str) -> Iterator[tuple[str, bool]]:
    """Blocks of whole lines, each with whether it is the last. The last is short but holds any closing notes."""
    block = _next_block(text, BLOCK, source)
    while len(following := _next_block(text, BLOCK, source)) > TAIL:
        yield block, False
        block = following
    rest = io.StringIO(block + following)
    if (lead := len(block) + len(following) - TAIL) > TAIL:
        yield _next_block(rest, lead, source), False
    yield rest.read(), True


def _check_row_count(stream: BinaryIO, size: int, source: str) -> None:
    """Counting line ends is far quicker than parsing, so too long a file is refused before any is read."""
    count = 0
    while size > limits.MAX_ROWS and (chunk := stream.read(1 << 20)):
        count += int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == ord("\n")))
        limits.check(source, count - 1, limits.MAX_ROWS, "rows")
    stream.seek(0)


def read_text(stream: BinaryIO, size: int, source: str, read: ReadSettings, asked: Collection[str]) -> Table:
    _check_row_count(stream, size, source)
    encoding = read.encoding or _encoding_of(stream, source)
    try:
        # A stray byte far down a long file spoils only its own cell, which is an error if that is used.
        text = io.TextIOWrapper(stream, encoding, "strict" if read.encoding else "replace")
    except LookupError:
        raise InputError(f"--encoding {encoding!r} is not known. Try utf-8, cp1250 or shift-jis.") from None
    first_line = 1 + sum(1 for _ in islice(_lines(text, source), read.skip_rows))
    head = _next_block(text, HEAD if size >= COMPILED_FROM else size, source, 20).removeprefix("\ufeff")
    head = head.rstrip("\x1a\0")  # old end-of-file marks
    if "\0" in head:
        raise InputError(f"{source} is not a text table or a workbook. If it is text, give --encoding.")
    if read.skip_rows and not head.strip():
        raise InputError(f"--skip-rows {read.skip_rows} leaves nothing of {source}.")
    delimiter = read.delimiter and delimiter_named(read.delimiter)
    if declared := re.match(r'(?i)"?sep=([^"\n])"?\1*\n', head):
        delimiter, head, first_line = delimiter or declared[1], head[declared.end() :], first_line + 1
    delimiter = delimiter or find_delimiter(head)
    rows = list(split(head, delimiter, first_line, source))
    layout = Layout(source, rows, delimiter, asked)
    conventions = layout.conventions(rows, read)
    notes: list[str] = []

    def fetch(places: Sequence[int]) -> tuple[list[Cells], Codes]:
        pieces = [_piece(layout.body(rows, is_last=size < COMPILED_FROM), places)]
        if size >= COMPILED_FROM:
            from gdanim.data.compiled import BlockParser

            parser = BlockParser(layout, conventions, places, pieces[0][0])
            line = first_line + head.count("\n")
            for block, is_last in _later_blocks(text, source):
                count = block.count("\n")
                if not is_last and (cells := parser.parse(block, count)):
                    pieces.append((cells, np.arange(line, line + count, dtype=np.int32)))
                else:
                    pieces.append(
                        _piece(layout.body(list(split(block, delimiter, line, source)), is_last), places)
                    )
                line += count
                limits.check(source, line - first_line - 1, limits.MAX_ROWS, "rows")
        notes.extend(layout.notes())
        columns = [joined([cells.pop(0) for cells, _ in pieces]) for _ in places]
        return columns, np.concatenate([lines for _, lines in pieces])

    return Table(source, layout.names, fetch, conventions, notes)


def _piece(rows: Sequence[Row], places: Sequence[int]) -> tuple[list[Cells], Codes]:
    columns = [cells_of_text([cells[place] for _, cells in rows]) for place in places]
    return columns, np.array([line for line, _ in rows], np.int32)
