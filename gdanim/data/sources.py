"""Opening whatever the user named as data."""

import io
import os
import stat
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from gdanim.data import bundled, limits
from gdanim.data.frames import read_frame
from gdanim.data.table import Table
from gdanim.data.text import read_text
from gdanim.errors import InputError, did_you_mean
from gdanim.files import expanded
from gdanim.settings import ReadSettings

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_STARTS = {
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"): "an image",
    (b"%PDF-",): "a PDF",
    (b"\x1f\x8b", b"\xfd7zXZ", b"BZh91AY"): "compressed",
    (b"PAR1\x15",): "a Parquet file",
    (b"<!DOCTYPE", b"<!doctype", b"<html", b"<?xml"): "a web page or XML",
    (b'{"', b"[{", b"{\n", b"[\n", b"{\r", b"[\r"): "JSON",
}


class Opened(NamedTuple):
    table: Table
    name: str = "descent"  # what outputs are named after
    usual_columns: tuple[str, str] | None = None  # a bundled set's own x and y


@contextmanager
def open_table(data: Any, read: ReadSettings, asked: Collection[str] = ()) -> Iterator[Opened]:
    """`data` is a path, "-", a bundled name, None for the default set, a frame or a dict of columns."""
    if data is not None and not isinstance(data, str | os.PathLike):
        yield Opened(read_frame(data, read))
        return
    source = bundled.DEFAULT if data is None else os.fsdecode(data)
    path = expanded(source)
    name, usual = path.stem, None
    # A folder is never data, so one that happens to be called "line" does not hide the bundled set.
    if data is None or (source.lower() in bundled.BUNDLED and not os.path.isfile(path)):
        name = source = source.lower()
        path, usual, read = (
            bundled.path_of(name),
            bundled.USUAL_COLUMNS[name],
            replace(read, encoding="utf-8"),
        )
    try:
        if source == "-":
            source = "Standard input"
            if sys.stdin is None or sys.stdin.isatty():
                raise InputError("Nothing is piped to standard input. Pipe a table in, or name a file.")
            yield Opened(_read(_drained(sys.stdin.buffer, source), source, read, asked))
            return
        _check_exists(path, source)
        with path.open("rb") as stream:
            is_file = stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
            table = _read(stream if is_file else _drained(stream, source), source, read, asked)
            yield Opened(table, name, usual) if is_file else Opened(table)
    except OSError as error:
        raise InputError(f"Cannot read {source}: {error.strerror or error}.") from None
    except UnicodeError:
        raise InputError(
            f"{source} is not in the encoding {read.encoding}. Give another --encoding."
        ) from None


def _check_exists(path: Path, source: str) -> None:
    if "://" in source:
        raise InputError(
            f"gdanim does not download. Save {source} as a file, or pipe it in and name - as data."
        )
    if source and path.is_dir():
        raise InputError(f"{source} is a folder. Name a file in it.")
    if not source or not path.exists():
        neighbours = os.listdir(path.parent)[:2000] if path.parent.is_dir() else []
        hint = did_you_mean(path.name, [*neighbours, *bundled.BUNDLED])
        hint = hint or f" The bundled sets are {', '.join(bundled.BUNDLED)}."
        raise InputError(f"There is no file {source!r:.200}.{hint}")


def _drained(stream: BinaryIO, source: str) -> BinaryIO:
    """A pipe's bytes in a stream that can be read twice."""
    copy = io.BytesIO()
    while chunk := stream.read(1 << 20):
        copy.write(chunk)
        limits.check(source, copy.tell(), limits.MAX_BYTES, "bytes")
    return copy


def _read(stream: BinaryIO, source: str, read: ReadSettings, asked: Collection[str]) -> Table:
    size = stream.seek(0, os.SEEK_END)
    limits.check(source, size, limits.MAX_BYTES, "bytes")
    stream.seek(0)
    start = stream.read(16)
    stream.seek(0)
    if start.startswith(_WORKBOOK_STARTS):
        from gdanim.data.archive import check_archive
        from gdanim.data.workbook import read_workbook

        limits.check(source, size, limits.MAX_WORKBOOK_BYTES, "bytes")
        if start.startswith(b"PK"):
            check_archive(stream, source)
        return read_workbook(stream, source, read, asked)
    for starts, kind in _OTHER_STARTS.items():
        if start.startswith(starts):
            raise InputError(f"{source} is {kind}, not a table. gdanim reads CSV, text, xlsx, xls and ods.")
    if read.sheet is not None:
        raise InputError(f"--sheet is for workbooks, and {source} is text.")
    return read_text(stream, size, source, read, asked)
