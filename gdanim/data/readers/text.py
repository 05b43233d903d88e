"""Reading a table from text, a block of lines at a time."""

import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import IO, TextIO

import numpy as np

from gdanim.data import limits
from gdanim.data.readers import arff
from gdanim.data.readers.blocks import BlockParser
from gdanim.data.readers.dialect import delimiter_named, find_delimiter, split
from gdanim.data.readers.layout import Layout, Row
from gdanim.data.readers.records import is_json, read_json
from gdanim.data.table import Cells, Codes, Table, cells_of_text, joined, on_encoding, with_witnesses
from gdanim.errors import InputError
from gdanim.settings import ReadSettings

LEGACY_ENCODING = "cp1252"
ENCODING_SAMPLE = 1 << 20  # bytes
LONG_FROM = 1 << 18  # bytes; a shorter file is held whole
HEAD = 1 << 16  # characters of a long file from which the layout is learnt
BLOCK = 1 << 19
TAIL = 1 << 13  # characters at the end in which closing notes are looked for
_OTHER_TEXTS = {
    r"(?i)<(!doctype|!--|\?xml|html|head|body|table|div|meta|script)": "a web page or XML, not a table. "
    "Download the raw file, or save the table as CSV",
    r"version https://git-lfs\.": "a Git LFS pointer, not the table itself. Fetch that with git lfs pull",
    r"\{\\rtf": "a rich text document, not a table. Save it as plain text",
}

Piece = tuple[dict[int, Cells], Codes]  # the wanted columns of some rows, and their line numbers


def encoding_of(stream: IO[bytes], source: str) -> str:
    from charset_normalizer import from_bytes

    stream.seek(0)
    sample = stream.read(ENCODING_SAMPLE)
    end = len(sample)
    while len(sample) == ENCODING_SAMPLE and end and sample[end - 1] > 127:  # not in mid-character
        end -= 2
    # Given one character to judge as prose, it goes by validity alone, which is all that a table shows.
    match = from_bytes(
        sample[:end], steps=1, chunk_size=1, threshold=1e9, cp_isolation=["utf_8", "utf_16", LEGACY_ENCODING]
    ).best()
    if match is None:
        raise InputError(
            on_encoding(f"{source} is not a table in UTF-8, UTF-16 or cp1252. If text, give --encoding.")
        )
    return match.encoding


def _lines(text: TextIO, source: str) -> Iterator[str]:
    while line := text.readline(limits.MAX_LINE + 1):
        limits.check(source, len(line), limits.MAX_LINE, "characters in a line")
        yield line


def _completed(start: str, text: TextIO, source: str, extra_lines: int = 1) -> str:
    """`start` and what follows it, up to the end of a line that is not inside quotes."""
    parts = [start, *islice(_lines(text, source), extra_lines)]
    quotes = sum(part.count('"') for part in parts if '"' in part)
    for line in islice(_lines(text, source), 200 * (quotes % 2)):  # bounded: a lone quote may mean inches
        parts.append(line)
        if line.count('"') % 2:
            break
    return "".join(parts)


def _later_blocks(text: TextIO, source: str) -> Iterator[tuple[str, bool]]:
    """Blocks of whole lines, and whether each is the last: a few lines, which may hold closing notes."""
    block = _completed(text.read(BLOCK), text, source)
    while len(following := _completed(text.read(BLOCK), text, source)) > TAIL:
        yield block, False
        block = following
    rest = io.StringIO(block + following)
    if (lead := len(block) + len(following) - TAIL) > TAIL and "\n" in block[lead:-1] + following[:-1]:
        yield _completed(rest.read(lead), rest, source), False
    yield rest.read(), True


def _check_row_count(stream: IO[bytes], size: int, source: str) -> None:
    """Counting line ends is far quicker than parsing, so too long a file is refused before any is read."""
    count = stream.seek(0)
    while size > limits.MAX_ROWS and (chunk := stream.read(1 << 20)):
        count += int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == ord("\n")))
        limits.check(source, count - 1, limits.MAX_ROWS, "rows")
        if count * size / stream.tell() < limits.MAX_ROWS / 2:
            break  # at this rate it is nowhere near; rows are counted again as they are read
    stream.seek(0)


def _check_is_table(head: str, source: str, skip_rows: int) -> None:
    if "\0" in head:
        raise InputError(f"{source} holds NUL bytes, so it is not a table. If it is text, give --encoding.")
    if skip_rows and not head.strip():
        raise InputError(f"--skip-rows {skip_rows} leaves nothing of {source}.")
    for start, what in _OTHER_TEXTS.items():
        if re.match(start, head.lstrip()):
            raise InputError(f"{source} is {what}.")


def read_text(
    stream: IO[bytes],
    size: int,
    source: str,
    encoding: str,
    read: ReadSettings,
    asked: Collection[str],
    widest: int,
) -> Table:
    _check_row_count(stream, size, source)
    try:
        # A stray byte far down a long file spoils only its own cell, which is an error if that is used.
        text = io.TextIOWrapper(stream, encoding, "strict" if read.encoding else "replace")
    except LookupError:
        raise InputError(f"--encoding {encoding!r} is not known. Try utf-8, cp1250 or shift-jis.") from None
    first_line = 1 + sum(1 for _ in islice(_lines(text, source), read.skip_rows))
    head = text.read(HEAD if size >= LONG_FROM else size).removeprefix("\ufeff")
    if is_json(head):
        limits.check(source, size, limits.MAX_WHOLE_BYTES, "bytes of JSON")
        return read_json(head + text.read(), source, read)
    _check_is_table(head.rstrip("\0"), source, read.skip_rows)
    head = _completed(head, text, source, 20).rstrip("\x1a\0")  # old end-of-file marks
    delimiter = read.delimiter and delimiter_named(read.delimiter)
    cleaned: Callable[[str], str] = str
    if arff.is_arff(head):
        if not arff.data_line(head):
            head = _completed(head + text.read(BLOCK), text, source)
        cleaned = arff.as_csv
        head, delimiter = cleaned(arff.with_header(head, source)), delimiter or ","
    if declared := re.match(r'(?i)"?sep=([^"\n])"?\1*\n', head):
        delimiter, head, first_line = delimiter or declared[1], head[declared.end() :], first_line + 1
    delimiter = delimiter or find_delimiter(head)
    rows = list(split(head, delimiter, first_line, source))
    layout = Layout(source, rows, delimiter, asked, widest)
    conventions = layout.conventions(rows, read)
    is_whole = size < LONG_FROM
    notes: list[str] = []

    def fetch(places: Sequence[int]) -> Piece:
        used, places = places, layout.with_labels(places)
        if is_whole:
            places = with_witnesses(places, len(rows), layout.width)
        pieces = [_piece(layout.body(rows, is_last=is_whole), places)]
        if not is_whole:
            blocks = ((cleaned(block), is_last) for block, is_last in _later_blocks(text, source))
            parser = BlockParser(layout, conventions, {place: pieces[0][0][place] for place in used})
            pieces += _later_pieces(blocks, first_line + head.count("\n"), parser, places)
        notes.extend(layout.notes())
        columns = {place: joined([cells.pop(place) for cells, _ in pieces]) for place in places}
        return columns, np.concatenate([lines for _, lines in pieces])

    return Table(source, layout.names, fetch, conventions, notes, check_used=layout.check_used)


def _later_pieces(
    blocks: Iterable[tuple[str, bool]], line: int, parser: BlockParser, places: Sequence[int]
) -> Iterator[Piece]:
    """The rest of a long file, from `line` on: by numpy where it is regular, else as the head was read."""
    layout = parser.layout
    for block, is_last in blocks:
        if not is_last and (parsed := parser.parse(block)):
            # Labels are read only at the two ends, where totals stand, since they take long to read.
            unread = Cells(np.broadcast_to(np.nan, len(parsed.offsets)))
            yield dict.fromkeys(places, unread) | parsed.columns, line + parsed.offsets
            line += parsed.line_count
        else:
            block = block.rstrip("\x1a\0")
            yield _piece(
                layout.body(list(split(block, layout.delimiter, line, layout.source)), is_last), places
            )
            line += block.count("\n")
        limits.check(layout.source, line - layout.start - 1, limits.MAX_ROWS, "rows")


def _piece(rows: Sequence[Row], places: Sequence[int]) -> Piece:
    columns = {place: cells_of_text([cells[place] for _, cells in rows]) for place in places}
    return columns, np.array([line for line, _ in rows], np.int32)
