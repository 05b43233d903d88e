"""Writing a file so that the old one stays whole until the new one is."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from gdanim.errors import OutputError

PathLike = str | os.PathLike[str]


@contextmanager
def reporting(path: PathLike) -> Iterator[None]:
    """Turn the system's errors into ours, naming the file that the user asked for."""
    try:
        yield
    except OSError as error:
        raise OutputError(f"Cannot write {path}: {error.strerror or error}.") from None


def expanded(path: PathLike) -> Path:
    """With ~ as the home folder. Unlike Path.expanduser, an unknown user is no error."""
    return Path(os.path.expanduser(path))


def resolved(path: PathLike) -> Path:
    """Where a path leads once links are followed. It need not exist."""
    return Path(os.path.realpath(os.path.expanduser(path)))


def _new_draft(path: PathLike) -> tuple[Path, Path]:
    # Resolved, so that a link keeps pointing at the result and no name can pass for an option.
    target = resolved(path)
    if not target.parent.is_dir():
        raise OutputError(f"Cannot write {path}: the folder {Path(path).parent} does not exist.")
    if target.exists() and not target.is_file():
        raise OutputError(f"Cannot write {path}: it is {'a folder' if target.is_dir() else 'not a file'}.")
    if target.exists() and not os.access(target, os.W_OK):
        raise OutputError(f"Cannot write {path}: it is read-only.")
    draft = target.with_name(f".gdanim-{os.urandom(6).hex()}.part")
    draft.touch(exist_ok=False)
    return target, draft


def check_writable(path: PathLike) -> None:
    """Refuse a target before any work is spent on it."""
    with reporting(path):
        _new_draft(path)[1].unlink()


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield an absolute draft path that replaces `path` if the block ends well, and is removed if not."""
    with reporting(path):
        target, draft = _new_draft(path)
        try:
            yield draft
            with suppress(FileNotFoundError):
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def free_name(stem: str, suffix: str) -> Iterator[Path]:
    """A new name in the current folder, held by an empty file so that no other render takes it."""
    for number in count(1):
        path = Path(stem + f"-{number}" * (number > 1) + suffix)
        with reporting(path), suppress(FileExistsError):
            path.touch(exist_ok=False)
            break
    try:
        yield path
    except BaseException:
        path.unlink(missing_ok=True)
        raise


def same_file(one: PathLike, other: PathLike) -> bool:
    """Whether two paths lead to one place, which need not exist yet."""
    one, other = resolved(one), resolved(other)
    return one == other or (os.path.exists(one) and os.path.exists(other) and os.path.samefile(one, other))


def is_standard_input(path: PathLike) -> bool:
    with suppress(OSError, ValueError, AttributeError):
        return os.path.samestat(os.fstat(sys.stdin.fileno()), expanded(path).stat())
    return False
