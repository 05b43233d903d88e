"""Where a name leads, and whether two names lead to one file."""

import os
import re
import sys
import unicodedata
from collections.abc import Hashable, Sequence
from contextlib import suppress
from pathlib import Path

from gdanim.errors import InputError

PathLike = str | os.PathLike[str]
STILL_SUFFIXES = (".png", ".svg")
FRAME_PREFIX = "frame-"
FRAME_NAME = re.compile(rf"{FRAME_PREFIX}\d+\.png", re.IGNORECASE)


def expanded(path: PathLike) -> Path:
    """With ~ as the home folder. Unlike Path.expanduser, an unknown user is no error."""
    return Path(os.path.expanduser(path))


def resolved(path: PathLike) -> Path:
    """Where a path leads once links are followed. It need not exist."""
    return Path(os.path.realpath(os.path.expanduser(path)))


def still_names(path: PathLike, iterations: Sequence[float]) -> list[str]:
    """The files that an output stands for. Several stills carry their iterations, padded so as to sort."""
    stem, suffix = os.path.splitext(path)
    if len(iterations) < 2 or suffix.lower() not in STILL_SUFFIXES:
        return [os.fspath(path)]
    width = len(str(max(iterations))) if all(isinstance(each, int) for each in iterations) else 1
    return [f"{stem}-at-{iteration:0{width}}{suffix}" for iteration in iterations]


def _numbers_of(state: os.stat_result) -> list[Hashable]:
    """What a file keeps under any name. Some network drives give every file the number 0."""
    return [(state.st_dev, state.st_ino)] if state.st_ino else []


class Claims:
    """The files that are spoken for, so that no output lands on an input or on another output.

    Windows and macOS ignore letter case, and macOS how an accent is encoded. So do we, everywhere,
    because folders and recipes travel between systems.
    """

    def __init__(self, folder: PathLike = os.curdir) -> None:
        self._folder = folder  # where relative paths start
        self._holders: dict[Hashable, tuple[PathLike, str]] = {}

    def _identities(self, path: PathLike) -> list[Hashable]:
        target = resolved(Path(self._folder, expanded(path)))
        identities: list[Hashable] = [unicodedata.normalize("NFC", str(target)).lower()]
        with suppress(OSError):
            identities += _numbers_of(target.stat())
        return identities

    def __contains__(self, path: PathLike) -> bool:
        return any(identity in self._holders for identity in self._identities(path))

    def protect(self, path: PathLike, role: str) -> None:
        """Keep outputs off a file. `role` ends the sentence "It is …"; "-" is standard input."""
        identities = []
        if path != "-":
            identities = self._identities(path)
        else:
            with suppress(OSError, ValueError, AttributeError):  # it may be closed, or not a real stream
                identities = _numbers_of(os.fstat(sys.stdin.fileno()))
        self._holders |= dict.fromkeys(identities, (path, role))

    def claim(self, path: PathLike, role: str = "named twice as an output") -> None:
        """Take a file as an output, or say why it is not free."""
        identities = self._identities(path)
        for identity in identities:
            if identity in self._holders:
                other, other_role = self._holders[identity]
                only_case = str(other) != str(path) and str(other).lower() == str(path).lower()
                remark = f" (to Windows and macOS, {other} is the same name)" if only_case else ""
                raise InputError(f"{path} is {other_role}{remark}. Write to another name.")
        self._holders |= dict.fromkeys(identities, (path, role))
