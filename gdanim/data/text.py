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
from gdanim.data.table import Cells, Codes, Conventions, Table, cells_of_text, joined
from gdanim.errors import InputError
from gdanim.settings import ReadSettings

ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # in order of preference
ENCODING_SAMPLE = 1 << 20  # bytes
HEAD = 1 << 16  # characters from which the layout is learnt
BLOCK = 1 << 20
TAIL = 1 << 13  # characters at the end in which closing notes are looked for
COMPILED_FROM = 1 << 21  # bytes; below this, importing the compiled parser costs more than it saves

Piece = tuple[list[Cells], Codes]  # the wanted columns of some rows, and their line numbers


def _encoding_of(stream: BinaryIO, source: str) -> str:
    from charset_normalizer import from_bytes

    sample = stream.read(ENCODING_SAMPLE)
    stream.seek(0)
    end = len(sample)
    while len(sample) == ENCODING_SAMPLE and end and sample[end - 1] > 127:  # not in mid-character
        end -= 2
    matches = from_bytes(sample[:end], cp_isolation=ENCODINGS, threshold=1e9, preemptive_behaviour=False)
    if not matches:
        raise InputError(f"{source} is not a table in UTF-8, UTF-16 or cp1252. If text, give --encoding.")
    # Its own ranking judges prose, and in a table of numbers it can take UTF-8's € for cp1252's â‚¬.
    return min((match.encoding for match in matches), key=ENCODINGS.index)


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


def _later_blocks(text: TextIO, source: str, tail: list[str]) -> Iterator[str]:
    """Blocks of whole lines. The last few lines, which may hold closing notes, go to `tail` instead."""
    block = _next_block(text, BLOCK, source)
    while len(following := _next_block(text, BLOCK, source)) > TAIL:
        yield block
        block = following
    rest = io.StringIO(block + following)
    if (lead := len(block) + len(following) - TAIL) > TAIL and "\n" in block[lead:-1] + following[:-1]:
        yield _next_block(rest, lead, source)
    tail.append(rest.read())


def _check_row_count(stream: BinaryIO, size: int, source: str) -> None:
    """Counting line ends is far quicker than parsing, so too long a file is refused before any is read."""
    count = 0
    while size > limits.MAX_ROWS and (chunk := stream.read(1 << 20)):
        count += int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == ord("\n")))
        limits.check(source, count - 1, limits.MAX_ROWS, "rows")
        if count * size / stream.tell() < limits.MAX_ROWS / 2:
            break  # at this rate it is nowhere near; rows are counted again as they are read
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
        raise InputError(f"{source} holds NUL bytes, so it is not a table. If it is text, give --encoding.")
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
            pieces += _later_pieces(
                text, first_line + head.count("\n"), layout, conventions, places, pieces[0]
            )
        notes.extend(layout.notes())
        columns = [joined([cells.pop(0) for cells, _ in pieces]) for _ in places]
        return columns, np.concatenate([lines for _, lines in pieces])

    return Table(source, layout.names, fetch, conventions, notes)


def _later_pieces(
    text: TextIO, line: int, layout: Layout, known: Conventions, places: Sequence[int], head: Piece
) -> Iterator[Piece]:
    """The rest of a long file, from `line` on: compiled where it is regular, else read as the head was."""
    from gdanim.data.compiled import parse_blocks

    def slowly(block: str, is_last: bool) -> Piece:
        return _piece(layout.body(list(split(block, layout.delimiter, line, layout.source)), is_last), places)

    tail: list[str] = []
    blocks = _later_blocks(text, layout.source, tail)
    for block, (count, columns) in parse_blocks(blocks, layout, known, places, head[0]):
        yield (columns, np.arange(line, line + count, dtype=np.int32)) if columns else slowly(block, False)
        line += count
        limits.check(layout.source, line - layout.start - 1, limits.MAX_ROWS, "rows")
    yield slowly(tail[0], is_last=True)


def _piece(rows: Sequence[Row], places: Sequence[int]) -> Piece:
    columns = [cells_of_text([cells[place] for _, cells in rows]) for place in places]
    return columns, np.array([line for line, _ in rows], np.int32)
