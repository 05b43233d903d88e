"""What every reader hands over: named columns of cells that have not been interpreted yet."""

import re
from collections.abc import Callable, Iterable, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdanim.arrays import Floats, Mask
from gdanim.errors import Doubt

Codes = NDArray[np.int32]
_NONE: Codes = np.empty(0, np.int32)
SMALL = 30_000  # cells, which take a few hundredths of a second to read


class Cells(NamedTuple):
    """A column's cells. Each distinct text is held once, so that it is interpreted once."""

    numbers: Floats  # cells that arrived as numbers; NaN for the others
    words: Sequence[str] = ()
    rows: Codes = _NONE  # the rows that hold text, in order
    codes: Codes = _NONE  # for each of those, its place in `words`
    is_date: bool = False  # `numbers` are days since 1970-01-01
    mark: str | None = None  # the decimal mark, where `numbers` were parsed from text with one

    def at(self, kept: Mask) -> "Cells":
        """The cells of some rows, and only their words."""
        is_kept = kept[self.rows]
        used, codes = np.unique(self.codes[is_kept], return_inverse=True)
        rows = (kept.cumsum(dtype=np.int32) - 1)[self.rows[is_kept]]
        numbers = self.numbers[kept]
        numbers[rows] = np.nan
        words = [self.words[code] for code in used.tolist()]
        return self._replace(numbers=numbers, words=words, rows=rows, codes=codes.astype(np.int32))

    def text(self, row: int) -> str:
        at = self.rows.searchsorted(row)
        if at < len(self.rows) and self.rows[at] == row:
            return self.words[self.codes[at]]
        return "" if np.isnan(self.numbers[row]) else f"{self.numbers[row]:.15g}"


def cells_of_text(texts: Sequence[str]) -> Cells:
    places = {word: place for place, word in enumerate(dict.fromkeys(texts))}
    codes = np.fromiter(map(places.__getitem__, texts), np.int32, len(texts))
    rows = np.arange(len(texts), dtype=np.int32)
    return Cells(np.full(len(texts), np.nan), [word.strip() for word in places], rows, codes)


def cells_of_objects(values: Sequence[Any]) -> Cells:
    """Cells from Python's values: numbers stay as they are, and the rest is read as it prints."""
    # To Python and numpy these two are integers, but that would lose their meaning.
    numeric = {kind for kind in set(map(type, values)) - {bool, np.timedelta64} if issubclass(kind, Real)}
    numbers = np.array([value if type(value) in numeric else np.nan for value in values], dtype=float)
    rows = np.flatnonzero(np.isnan(numbers)).astype(np.int32)
    texts = cells_of_text(["" if values[row] is None else str(values[row]) for row in rows.tolist()])
    return Cells(numbers, texts.words, rows, texts.codes)


def joined(pieces: Sequence[Cells]) -> Cells:
    places: dict[str, int] = {}
    rows, codes, start = [], [], 0
    for piece in pieces:
        moved = np.array([places.setdefault(word, len(places)) for word in piece.words], np.int32)
        rows.append(piece.rows + start)
        codes.append(moved[piece.codes])
        start += len(piece.numbers)
    numbers = np.concatenate([piece.numbers for piece in pieces])
    mark = next((piece.mark for piece in pieces if piece.mark), None)
    is_date = any(piece.is_date for piece in pieces)
    return Cells(numbers, list(places), np.concatenate(rows), np.concatenate(codes), is_date, mark)


class Conventions(NamedTuple):
    """What is known of a table's way of writing, beyond any one column."""

    decimal: str | None = None  # the user's word
    day_first: bool | None = None  # the user's word
    delimiter: str = ""
    mark_elsewhere: Callable[[], str | None] = lambda: None  # the decimal mark that other columns prove


class Table(NamedTuple):
    source: str  # what messages call it
    names: list[str]  # empty for a column that has none
    # Reads the columns at these places, and perhaps others, once. Also gives each row's line number.
    fetch: Callable[[Sequence[int]], tuple[dict[int, Cells], Codes]]
    conventions: Conventions
    notes: list[str]  # complete once `fetch` has run
    line_word: str = "line"
    is_numbered: bool = False  # its names are only pandas' 0, 1, 2
    # Raises if a row that has cells at all these places may have them in the wrong columns.
    check_used: Callable[[Sequence[int]], None] = lambda places: None
    assumed_encoding: str = ""  # a legacy encoding, which nothing in a file can confirm

    @property
    def has_header(self) -> bool:
        return any(self.names) and not self.is_numbered

    def name_of(self, place: int) -> str:
        return (self.names[place] if place >= 0 else "") or f"column {place + 1}"

    def where(self, line: int, name: str = "") -> str:
        """A row or a cell, as messages give it."""
        row = f"{self.source}, {self.line_word} {line}"
        if not name:
            return row
        return f"{row}, {name}" if re.fullmatch(r"column \d+", name) else f"{row}, column {quoted(name)}"

    def encoding_doubts(self, shown: Iterable[str]) -> list[str]:
        """A sentence on the assumed encoding, if any of the text that is shown depends on it."""
        if not self.assumed_encoding or all(text.replace("…", "").isascii() for text in shown):
            return []
        return [
            on_encoding(
                f"The file is not UTF-8, so it was read as {self.assumed_encoding} (Western European). "
                "If its text looks wrong, give --encoding, such as cp1251, cp1250, gbk, cp949 or shift-jis."
            )
        ]


def with_witnesses(places: Sequence[int], height: int, width: int) -> Sequence[int]:
    """In a small table the other columns are read too, for what they tell of its summary rows."""
    return list(dict.fromkeys([*places, *range(width)])) if height * width <= SMALL else places


def and_more(count: int) -> str:
    return f" and {count:,} more" if count > 0 else ""


def left_out(first: str, text: str, count: int, reason: str) -> str:
    return f"Left out {first} ({quoted(text)}){and_more(count - 1)} {reason}."


def on_encoding(text: str) -> Doubt:
    usual = {
        "Western European": "cp1252",
        "Central European": "cp1250",
        "Cyrillic": "cp1251",
        "Chinese": "gbk",
        "Korean": "cp949",
        "Japanese": "shift-jis",
    }
    return Doubt.about("encoding", {label: [name] for label, name in usual.items()}, text)


def quoted(text: str, longest: int = 50) -> str:
    """A user's text, short and safe to print."""
    return repr(text if len(text) <= longest else text[: longest - 1] + "…")


def listed(texts: Sequence[str], most: int = 20) -> str:
    return ", ".join(map(quoted, texts[:most])) + and_more(len(texts) - most)
