"""What every reader hands over: named columns of cells that have not been interpreted yet."""

from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdanim.dataset import Floats

Codes = NDArray[np.int32]
_NONE: Codes = np.empty(0, np.int32)


class Cells(NamedTuple):
    """A column's cells. Each distinct text is held once, so that it is interpreted once."""

    numbers: Floats  # cells that arrived as numbers; NaN for the others
    words: Sequence[str] = ()
    rows: Codes = _NONE  # the rows that hold text, in order
    codes: Codes = _NONE  # for each of those, its place in `words`
    is_date: bool = False  # `numbers` are days since 1970-01-01
    mark: str | None = None  # the decimal mark, where `numbers` were parsed from text with one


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
    # Reads the columns at these places, once. Also gives each row's line number.
    fetch: Callable[[Sequence[int]], tuple[list[Cells], Sequence[int] | Codes]]
    conventions: Conventions
    notes: list[str]  # complete once `fetch` has run
    line_word: str = "line"

    @property
    def has_header(self) -> bool:
        return any(self.names)

    def name_of(self, place: int) -> str:
        return self.names[place] or f"column {place + 1}"


def quoted(text: str, longest: int = 50) -> str:
    """A user's text, short and safe to print."""
    return repr(text if len(text) <= longest else text[: longest - 1] + "…")


def listed(texts: Sequence[str], most: int = 20) -> str:
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(map(quoted, texts[:most])) + rest
