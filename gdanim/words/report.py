"""The text report: how each run ended, then its coefficients beside the exact ones."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gdanim.words.catalogue import WORDS, Message, Words
from gdanim.words.numbers import significant

DIGITS = 6


class Ending(NamedTuple):
    label: str
    details: Sequence[Message]  # settings that the label leaves out
    outcome: Message


class Comparison(NamedTuple):
    """Fits of one model, side by side."""

    rows: Sequence[Message]
    columns: Mapping[str, Sequence[float]]  # by heading, a number for each row


def report(
    heading: Message | None,
    endings: Sequence[Ending],
    comparisons: Sequence[Comparison],
    words: Words = WORDS,
) -> str:
    lines = [] if heading is None else [words.say(heading)]
    for label, details, outcome in endings:
        aside = f" ({', '.join(map(words.say, details))})" if details else ""
        lines.append(f"{label}{aside}: {words.say(outcome)}")
    for comparison in comparisons:
        lines += ["", *_table(comparison, words)]
    return "\n".join(lines)


def _table(comparison: Comparison, words: Words) -> list[str]:
    names = ["", *map(words.say, comparison.rows)]
    columns = [[name.ljust(max(map(len, names))) for name in names]]
    for heading, numbers in comparison.columns.items():
        columns.append([heading, *(significant(number, DIGITS) for number in numbers)])
    return in_columns(columns)


def in_columns(columns: Sequence[Sequence[str]]) -> list[str]:
    """Lines, with each cell at the right of its column."""
    widths = [max(map(len, column)) for column in columns]
    return ["  ".join(map(str.rjust, row, widths)).rstrip() for row in zip(*columns, strict=True)]
