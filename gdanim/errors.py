"""The errors that gdanim raises on purpose. Each message names the cause and the cure."""

from collections.abc import Iterable
from difflib import get_close_matches


class GdanimError(Exception):
    """Base of every error that gdanim raises on purpose."""

    exit_code = 2


class InputError(GdanimError, ValueError):
    """The data or an option cannot be used."""


class OutputError(GdanimError):
    """A result could not be written."""

    exit_code = 1


class GdanimWarning(UserWarning):
    """The job went ahead, but not quite as asked."""


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, with a leading space; empty if none is near."""
    by_lower_case = {name.lower(): name for name in known}
    nearest = get_close_matches(typed.lower()[:200], by_lower_case, n=1)
    return f" Did you mean {by_lower_case[nearest[0]]!r}?" if nearest else ""
