"""Opening whatever the user named as data."""

import os
import stat
import sys
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO, Any, NamedTuple

from gdanim.data import bundled, limits
from gdanim.data.readers import packed
from gdanim.data.readers.frames import read_frame
from gdanim.data.readers.text import LEGACY_ENCODING, encoding_of, read_text
from gdanim.data.table import Table, on_encoding
from gdanim.errors import InputError, did_you_mean, reworded
from gdanim.files import expanded
from gdanim.settings import ReadSettings

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_STARTS = {
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"): "an image",
    (b"%PDF-",): "a PDF",
    (b"PAR1\x15",): "a Parquet file",
    (b"ARROW1",): "a Feather file",
    (b"MATLAB 5.0 MAT", b"MATLAB 7.3 MAT", b"Octave-1-"): "a MATLAB or Octave .mat file",
    (b"\x93NUMPY",): "a NumPy .npy file",
    (b"\x89HDF",): "an HDF5 file",
    (b"SQLite format 3",): "an SQLite database",
    (b"RDX2\n", b"RDX3\n", b"X\n\0\0"): "an R data file",
    (b"$FL2", b"<stata_dta>"): "an SPSS or Stata file",
    (b"\x80\x04\x95", b"\x80\x05\x95"): "a Python pickle",
    (b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf", b"Rar!\x1a"): "an archive that must be unpacked first",
}


class Opened(NamedTuple):
    table: Table
    name: str = "descent"  # what outputs are named after
    usual_columns: tuple[str, ...] | None = None  # a bundled set's own features, then its y


@contextmanager
def open_table(
    data: Any, read: ReadSettings, asked: Collection[str] = (), widest: int | None = None
) -> Iterator[Opened]:
    """`data` is a path, "-", a bundled name, None for the default set, a frame or a dict of columns.

    `widest` is the most columns that text may have, in place of the usual limit.
    """
    if data is not None and not isinstance(data, str | os.PathLike):
        yield Opened(read_frame(data, read))
        return
    source = bundled.DEFAULT if data is None else os.fsdecode(data)
    path = expanded(source)
    name = Path(path.stem).stem if path.suffix.lower() in packed.SUFFIXES else path.stem
    usual = None
    # A folder is never data, so one that happens to be called "line" does not hide the bundled set.
    if data is None or (source.lower() in bundled.BUNDLED and not os.path.isfile(path)):
        name = source = source.lower()
        path, usual, read = (
            bundled.path_of(name),
            bundled.USUAL_COLUMNS[name],
            replace(read, encoding="utf-8"),
        )
    table = None
    try:
        with ExitStack() as stack:
            if source == "-":
                source, is_file = "Standard input", False
                if sys.stdin is None or sys.stdin.isatty():
                    raise InputError("Nothing is piped to standard input. Pipe a table in, or name a file.")
                stream: IO[bytes] = sys.stdin.buffer
            else:
                _check_exists(path, source)
                stream = stack.enter_context(path.open("rb"))
                is_file = stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
            if not is_file:
                stream = stack.enter_context(packed.copied(stream, source, limits.MAX_BYTES, "bytes"))
            stream = stack.enter_context(packed.unpacked(stream, source))
            table = _read(stream, source, read, asked, widest or limits.MAX_COLUMNS)
            yield Opened(table, name, usual) if is_file else Opened(table)
    except InputError as error:
        # The message may show garbled names, or a name that was asked for and so not found.
        if table and (doubts := table.encoding_doubts([str(error).replace(source, "")])):
            raise InputError(reworded(doubts[0], f"{error} {doubts[0]}")) from None
        raise
    except OSError as error:
        raise InputError(f"Cannot read {source}: {error.strerror or error}.") from None
    except UnicodeError:
        raise InputError(
            on_encoding(f"{source} is not in the encoding {read.encoding}. Give another --encoding.")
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


def _read(stream: IO[bytes], source: str, read: ReadSettings, asked: Collection[str], widest: int) -> Table:
    size = stream.seek(0, os.SEEK_END)
    limits.check(source, size, limits.MAX_BYTES, "bytes")
    stream.seek(0)
    start = stream.read(512)
    stream.seek(0)
    if start.startswith(_WORKBOOK_STARTS):
        from gdanim.data.readers.workbook import read_workbook
        from gdanim.data.readers.workbook_size import check_workbook_size

        limits.check(source, size, limits.MAX_WHOLE_BYTES, "bytes")
        if start.startswith(b"PK"):
            check_workbook_size(stream, source)
        return read_workbook(stream, source, read, asked)
    kinds = [kind for starts, kind in _OTHER_STARTS.items() if start.startswith(starts)]
    if kinds or start[257:263] in (b"ustar\0", b"ustar "):
        raise InputError(
            f"{source} is {kinds[0] if kinds else 'a tar archive'}, not a table that gdanim reads. "
            "It reads CSV and other text, JSON, ARFF, xlsx, xls and ods."
        )
    if read.sheet is not None:
        raise InputError(f"--sheet is for workbooks, and {source} is text.")
    encoding = read.encoding or encoding_of(stream, source)
    table = read_text(stream, size, source, encoding, read, asked, widest)
    is_assumed = encoding == LEGACY_ENCODING and not read.encoding
    return table._replace(assumed_encoding=encoding) if is_assumed else table
