"""The errors that gdanim raises on purpose. Each message names the cause and the cure."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches

NO_MEMORY = "There is not enough memory for this job. Use fewer rows, steps or pixels."


class Doubt(str):
    """The words of an error or a note that one option would settle, so that a page can offer buttons.

    `answers` has what to give that option, as it would be typed, under a short label for each choice.
    """

    option: str
    answers: Mapping[str, Sequence[str]]

    @classmethod
    def about(cls, option: str, answers: Mapping[str, Sequence[str]], text: str) -> "Doubt":
        doubt = cls(text)
        doubt.option, doubt.answers = option, answers
        return doubt


def reworded(original: str, text: str) -> str:
    """`text`, as a doubt if the original was one."""
    return Doubt.about(original.option, original.answers, text) if isinstance(original, Doubt) else text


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
