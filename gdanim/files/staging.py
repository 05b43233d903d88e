"""Writing a job's outputs so that either all of them replace the old ones, or none does."""

import os
import shutil
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple, Self

from gdanim.errors import OutputError
from gdanim.files.paths import PathLike, expanded, resolved

LOCK = ".gdanim-lock"
ABANDONED_AFTER = 30.0  # seconds without a change in a locked folder, which mean that the holder was killed
LOCK_POLL = 0.02  # seconds

# Given a folder and the names about to be written there, the names of the set that they supersede.
# It raises if one of the new names holds a file that must be kept.
EarlierSet = Callable[[Path, Collection[str]], Collection[str]]


@contextmanager
def reporting(path: PathLike) -> Iterator[None]:
    """Turn the system's errors into ours, naming the file that the user asked for."""
    try:
        yield
    except OSError as error:
        raise OutputError(f"Cannot write {path}: {error.strerror or error}.") from None


@contextmanager
def _unless_held(path: PathLike) -> Iterator[None]:
    """Windows denies access to a file that PowerPoint, Excel or a player has open."""
    with reporting(path):
        try:
            yield
        except PermissionError:
            raise OutputError(
                f"Cannot write {path}: another program seems to have it open; close it and try again."
            ) from None


def _hidden_in(folder: Path) -> Path:
    return folder / f".gdanim-{os.urandom(6).hex()}.part"


def _check_room_in(folder: Path, path: PathLike) -> None:
    if not folder.is_dir():
        raise OutputError(f"Cannot write {path}: the folder {Path(path).parent} does not exist.")
    trial = _hidden_in(folder)
    try:
        trial.touch(exist_ok=False)
    finally:
        _remove(trial)


def check_writable(path: PathLike) -> None:
    """Refuse a file before any work is spent on it."""
    with reporting(path):
        target = resolved(path)
        if target.exists():
            if not target.is_file():
                kind = "a folder" if target.is_dir() else "not a file"
                raise OutputError(f"Cannot write {path}: it is {kind}.")
            if not os.access(target, os.W_OK):
                raise OutputError(f"Cannot write {path}: it is read-only.")
            with _unless_held(path):
                open(target, "r+b").close()  # os.access does not see a lock
        _check_room_in(target.parent, path)


def _nearest_folder(target: Path) -> Path:
    """Where a folder's draft goes: on the same disk, without making the folder before it is due."""
    return target if target.is_dir() else target.parent


def check_folder_writable(path: PathLike) -> None:
    with reporting(path):
        target = resolved(path)
        if target.exists() and not target.is_dir():
            raise OutputError(f"Cannot write {path}: it is a file, not a folder.")
        _check_room_in(_nearest_folder(target), path)


def _remove(path: Path) -> None:
    with suppress(OSError):  # litter must not hide the job's own result
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


@contextmanager
def taking_turns(folder: Path) -> Iterator[None]:
    """Keep other renders, in any process, from replacing the folder's files at the same time."""
    lock, last_change, deadline = folder / LOCK, None, 0.0
    while True:
        with suppress(FileExistsError):
            lock.touch(exist_ok=False)
            break
        if (change := folder.stat().st_mtime_ns) != last_change:
            last_change, deadline = change, time.monotonic() + ABANDONED_AFTER
        elif time.monotonic() > deadline:
            lock.unlink(missing_ok=True)
        time.sleep(LOCK_POLL)
    try:
        yield
    finally:
        _remove(lock)


class _Swap(NamedTuple):
    path: PathLike  # as the user gave it, for messages
    target: Path  # resolved, so that a link keeps pointing at the result
    draft: Path | None  # None removes the target


class _Folder(NamedTuple):
    target: Path
    path: PathLike
    draft: Path
    earlier_set: EarlierSet


class Staging:
    """A `with` block's outputs. Each is written to a hidden draft beside its target.

    If the block ends well, the drafts replace their targets. If it does not, or if one replacement
    fails, every target is left as it was. A draft's path is absolute, so it cannot pass for an option.
    """

    def __init__(self) -> None:
        self.paths: list[Path] = []  # of every file and folder staged
        self._files: list[_Swap] = []
        self._folders: list[_Folder] = []
        self._litter: set[Path] = set()
        self._on_failure = ExitStack()
        self._at_end = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        with self._at_end:
            try:
                with self._on_failure:
                    if kind is None:
                        self._commit()
                        self._on_failure.pop_all()
            finally:
                for path in self._litter:
                    _remove(path)

    def file(self, path: PathLike) -> Path:
        """The draft to write in place of `path`."""
        check_writable(path)
        target = resolved(path)
        draft = self._scratch_in(target.parent)
        self._files.append(_Swap(path, target, draft))
        self.paths.append(expanded(path))
        return draft

    @contextmanager
    def writing(self, path: PathLike) -> Iterator[Path]:
        """The same, for a block whose errors should name `path`."""
        with reporting(path):
            yield self.file(path)

    def folder(self, path: PathLike, earlier_set: EarlierSet) -> Path:
        """Where to make a draft folder. Its files replace the earlier set, and the rest of `path` stays."""
        check_folder_writable(path)
        target = resolved(path)
        draft = self._scratch_in(_nearest_folder(target))
        self._folders.append(_Folder(target, path, draft, earlier_set))
        self.paths.append(expanded(path))
        return draft

    def free_name(self, stem: str, suffix: str) -> Path:
        """A new name in the current folder, held by an empty file so that no other render takes it."""
        for number in count(1):
            path = Path(stem + f"-{number}" * (number > 1) + suffix)
            with reporting(path), suppress(FileExistsError):
                path.touch(exist_ok=False)
                break
        self._on_failure.callback(_remove, path.absolute())
        return path

    def _scratch_in(self, folder: Path) -> Path:
        path = _hidden_in(folder)
        self._litter.add(path)
        return path

    def _commit(self) -> None:
        swaps = list(self._files)
        # Every render takes its turns in one order, so that no two wait for each other.
        for folder in sorted(self._folders, key=lambda folder: folder.target):
            with reporting(folder.path):
                swaps += self._swaps_in(folder)
        for swap in swaps:
            with _unless_held(swap.path):
                self._swap(swap)

    def _swaps_in(self, folder: _Folder) -> list[_Swap]:
        with suppress(FileExistsError):
            folder.target.mkdir()
            self._at_end.callback(_remove_if_empty, folder.target)
        self._at_end.enter_context(taking_turns(folder.target))
        drafts = {draft.name: draft for draft in folder.draft.iterdir()}
        names = {*drafts, *folder.earlier_set(expanded(folder.path), drafts)}
        return [
            _Swap(Path(folder.path, name), folder.target / name, drafts.get(name)) for name in sorted(names)
        ]

    def _swap(self, swap: _Swap) -> None:
        # The spare is a copy, so that the target's name is never without a whole file.
        spare = None
        if swap.target.exists():
            spare = self._scratch_in(swap.target.parent)
            shutil.copy2(swap.target, spare)
        self._on_failure.callback(self._put_back, swap, spare)
        if swap.draft is None:
            swap.target.unlink()
        else:
            if spare:
                shutil.copymode(spare, swap.draft)
            swap.draft.replace(swap.target)

    def _put_back(self, swap: _Swap, spare: Path | None) -> None:
        if (swap.draft or swap.target).exists():  # the swap itself failed, and changed nothing
            return
        if spare is None:
            _remove(swap.target)
            return
        self._litter.remove(spare)
        try:
            spare.replace(swap.target)
        except OSError:
            raise OutputError(
                f"The job failed, and the old {swap.path} could not be put back. It is kept as {spare}."
            ) from None


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield the draft of a job's only output."""
    with Staging() as staging, staging.writing(path) as draft:
        yield draft
