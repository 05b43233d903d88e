"""Unpacking a compressed table, and copying a pipe, into a file that can be read twice."""

import bz2
import gzip
import lzma
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO, Any

from gdanim.data import limits
from gdanim.data.table import listed
from gdanim.errors import InputError

SUFFIXES = (".gz", ".bz2", ".xz", ".zip")
_CHUNK = 1 << 20
_IN_MEMORY = 1 << 23  # bytes; a longer copy goes to a temporary file
_OPENERS: dict[tuple[bytes, ...], Callable[[IO[bytes]], Any]] = {
    (b"\x1f\x8b",): gzip.open,
    tuple(b"BZh%d1AY" % level for level in range(1, 10)): bz2.open,
    (b"\xfd7zXZ",): lzma.open,
}
_TABLE_SUFFIXES = (".csv", ".tsv", ".dat", ".data", ".arff", ".json", ".jsonl", ".xlsx", ".xls", ".ods")
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, UnicodeError)


@contextmanager
def copied(stream: IO[bytes], source: str, limit: int, unit: str) -> Iterator[IO[bytes]]:
    with tempfile.SpooledTemporaryFile(_IN_MEMORY) as copy:
        while chunk := _next_chunk(stream, source):
            copy.write(chunk)
            limits.check(source, copy.tell(), limit, unit)
        yield copy


def _next_chunk(stream: IO[bytes], source: str) -> bytes:
    with _refusing_damage(source):
        return stream.read(_CHUNK)


@contextmanager
def _refusing_damage(source: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        raise InputError(f"{source} is damaged or has a password. Save or download it again.") from None


@contextmanager
def unpacked(stream: IO[bytes], source: str) -> Iterator[IO[bytes]]:
    """The table inside a gzip, bzip2, xz or zip file; any other stream as it is."""
    limit = min(limits.MAX_BYTES, limits.most_unpacked(stream.seek(0, 2)))
    stream.seek(0)
    start = stream.read(16)
    stream.seek(0)
    inner = next((open_(stream) for starts, open_ in _OPENERS.items() if start.startswith(starts)), None)
    if start.startswith(b"PK\x03\x04"):
        with _refusing_damage(source):
            inner = _member(zipfile.ZipFile(stream), source, limit)
    if inner is None:
        yield stream
    else:
        with inner, copied(inner, source, limit, "bytes when unpacked") as copy:
            yield copy


def _member(archive: zipfile.ZipFile, source: str, limit: int) -> IO[bytes] | None:
    """An archive's one table; None if the archive is a workbook."""
    names = archive.namelist()
    if any(name == "content.xml" or name.startswith("xl/") for name in names):
        return None
    # macOS adds a hidden twin of each file.
    files = [name for name in names if not name.endswith("/") and PurePosixPath(name).name[:1] != "."]
    tables = [name for name in files if name.lower().endswith(_TABLE_SUFFIXES)] or files
    if len(tables) != 1:
        raise InputError(
            f"{source} is a zip archive of {listed(tables, 6) or 'nothing'}, not of one table. "
            "Unpack it, and name a table."
        )
    limits.check(source, archive.getinfo(tables[0]).file_size, limit, "bytes when unpacked")
    return archive.open(tables[0])
