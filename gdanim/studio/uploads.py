"""The files that a page may use. It knows each by a key, which is looked up and is never part of a path."""

import hashlib
import os
import re
import sys
from pathlib import Path
from typing import NamedTuple

from gdanim.data.bundled import BUNDLED
from gdanim.errors import InputError, did_you_mean
from gdanim.files import expanded, reporting
from gdanim.files.shell import unlike_a_flag

MAX_UPLOAD = 100_000_000  # bytes in one file
MAX_UPLOADS = 1_000_000_000  # and in all of them
TOO_LARGE = (
    f"The studio takes files of up to {MAX_UPLOAD // 10**6} MB. Open a larger one with: gdanim studio FILE"
)
LONGEST_NAME = 240  # bytes; a system takes 255, and the names made from it are longer
UNSTORABLE = r'[\x00-\x1f<>:"|?*]' if os.name == "nt" else r"\x00"
KEY_DIGITS = 12


class File(NamedTuple):
    folder: str
    name: str  # as a command in that folder would give it


def safe_name(name: str) -> str:
    """The file's own name wherever that can be, since the page's command has to find the user's copy."""
    last = re.split(r"[/\\]", name)[-1]
    plain = re.sub(UNSTORABLE, "_", last).encode(errors="replace")[-LONGEST_NAME:].decode(errors="ignore")
    is_no_file = plain in ("", os.curdir, os.pardir, "-") or os.path.expanduser(plain) != plain
    return f"table{plain}.txt" if is_no_file else plain


class Uploads:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._files: dict[str, File] = {}
        self._bytes = 0

    def find(self, key: str) -> File | None:
        return self._files.get(key)

    def add(self, name: str, content: bytes | bytearray) -> str:
        """The key follows from the content, so an old address works again once its file is dropped again."""
        name = safe_name(name)
        digest = hashlib.sha256(content).hexdigest()[:KEY_DIGITS]
        key, folder = f"{digest}:{name}", self._folder / digest
        if key not in self._files:
            if self._bytes + len(content) > MAX_UPLOADS:
                raise InputError(
                    f"The studio holds {MAX_UPLOADS // 10**6:,} MB of files at most. Restart it."
                )
            with reporting(name):
                folder.mkdir(exist_ok=True)
                (folder / name).write_bytes(content)
            self._bytes += len(content)
            self._files[key] = File(os.fspath(folder), unlike_a_flag(name))
        return key

    def opening_on(self, data: str | None) -> dict[str, str]:
        """The state that shows the command line's DATA. A file is read where it lies."""
        if data is None:
            return {}
        path = expanded(data)
        if path.is_file():
            key = f"opened:{safe_name(path.name)}"
            self._files[key] = File(os.getcwd(), unlike_a_flag(os.fspath(path)))
            return {"file": key}
        if data.lower() in BUNDLED:
            return {"data": data.lower()}
        if data != "-":
            raise InputError(f"There is no file {data!r:.200}.{did_you_mean(data, BUNDLED)}")
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("Nothing is piped to standard input. Pipe a table in, or name a file.")
        content = sys.stdin.buffer.read(MAX_UPLOAD + 1)
        if len(content) > MAX_UPLOAD:
            raise InputError(TOO_LARGE)
        return {"file": self.add("piped.txt", content)}
