"""What each output of a recipe was last made from, so that a build can skip what has not changed."""

import hashlib
import json
import os
import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from gdanim import __version__
from gdanim.errors import OutputError
from gdanim.files import FRAME_NAME, expanded, replacing
from gdanim.jobs.job import Job

SAVE_EVERY = 1.0  # seconds; saving the whole ledger after each animation would take quadratic time


def _hash_of(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, default=str).encode()).hexdigest()


class Ledger:
    """An entry holds a job's fingerprint, the files and folders that it wrote, and their state."""

    def __init__(self, recipe: Path) -> None:
        self._path, self._folder = recipe.with_name(f".{recipe.name}.gdanim-build.json"), recipe.parent
        self._saved_at, self._has_news = time.monotonic(), False
        self._digests: dict[str, str | None] = {}
        self._entries: dict[str, Any] = {}
        with suppress(OSError, ValueError, TypeError):  # without it, everything is rebuilt
            self._entries = dict(json.loads(self._path.read_bytes()))

    def _digest(self, source: str) -> str | None:
        if source not in self._digests:
            path = self._folder / expanded(source)
            self._digests[source] = None  # a bundled set, which changes only with gdanim
            with suppress(OSError):
                if path.is_file():
                    with path.open("rb") as file:
                        self._digests[source] = hashlib.file_digest(file, "sha256").hexdigest()
        return self._digests[source]

    def fingerprint(self, job: Job) -> str:
        """Take it before rendering, so that a file edited meanwhile counts as changed."""
        digests = [self._digest(source) for source in job.sources]
        return _hash_of([__version__, job.as_table(), digests])

    def _state(self, written: Sequence[str]) -> str:
        """A folder's state is that of its frames, whatever else the user keeps there."""
        files = []
        for path in (self._folder / each for each in written):
            if path.is_dir():
                files += [path / name for name in sorted(os.listdir(path)) if FRAME_NAME.fullmatch(name)]
            else:
                files.append(path)
        states = [(file.name, file.stat()) for file in files]
        return _hash_of([(name, state.st_size, state.st_mtime_ns) for name, state in states])

    def is_current(self, name: str, fingerprint: str) -> bool:
        with suppress(KeyError, OSError, TypeError, ValueError):  # no entry, a lost output or a bad entry
            entry = self._entries[name]
            return entry["made_from"] == fingerprint and entry["state"] == self._state(entry["written"])
        return False

    def note(self, name: str, fingerprint: str, written: Sequence[str]) -> None:
        with suppress(OSError):  # an output has gone already, so the next build makes it again
            state = self._state(written)
            self._entries[name] = {"made_from": fingerprint, "written": written, "state": state}
            self._has_news = True
        if time.monotonic() - self._saved_at > SAVE_EVERY:
            self.save()

    def keep_only(self, names: Collection[str]) -> None:
        self._entries = {name: entry for name, entry in self._entries.items() if name in names}

    def save(self) -> None:
        if not self._has_news:
            return
        with suppress(OSError, OutputError):  # the next build then does more than it must, which is safe
            if self._path.is_symlink():  # writing would follow it out of the folder
                self._path.unlink()
            with replacing(self._path) as draft:
                draft.write_text(json.dumps(self._entries), encoding="utf-8")
            self._saved_at, self._has_news = time.monotonic(), False
