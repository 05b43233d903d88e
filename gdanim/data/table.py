"""What every reader hands over: named columns of cells that have not been interpreted yet."""

from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdanim.dataset import Floats

Codes = NDArray[np.int32]


class Cells(NamedTuple):
    """A column's cells. Each distinct text is held once, so that it is interpreted once."""

    numbers: Floats  # cells that arrived as numbers; NaN for the others
    words: Sequence[str] = ()
    codes: Codes | None = None  # each cell's place in `words`, or -1; None when there are no words
    is_date: bool = False  # `numbers` are days since 1970-01-01
    mark: str | None = None  # the decimal mark, where `numbers` were parsed from text with one


def cells_of_text(texts: Sequence[str]) -> Cells:
    places = {word: place for place, word in enumerate(dict.fromkeys(texts))}
    codes = np.fromiter(map(places.__getitem__, texts), np.int32, len(texts))
    return Cells(np.full(len(texts), np.nan), [word.strip() for word in places], codes)


def cells_of_objects(values: Sequence[Any]) -> Cells:
    """Cells from Python's values: numbers stay as they are, and the rest is read as it prints."""
    numeric = {kind for kind in set(map(type, values)) if issubclass(kind, Real) and kind is not bool}
    numeric.discard(np.timedelta64)  # an integer to numpy, but its unit would be lost
    cells = cells_of_text(["" if type(value) in numeric or value is None else str(value) for value in values])
    if numeric and cells.codes is not None:
        cells.numbers[:] = [value if type(value) in numeric else np.nan for value in values]
        cells.codes[~np.isnan(cells.numbers)] = -1
    return cells


def joined(pieces: Sequence[Cells]) -> Cells:
    numbers = np.concatenate([piece.numbers for piece in pieces])
    codes = np.full(len(numbers), -1, np.int32)
    places: dict[str, int] = {}
    start = 0
    for piece in pieces:
        if piece.codes is not None:
            moved = np.array([*(places.setdefault(word, len(places)) for word in piece.words), -1], np.int32)
            codes[start : start + len(piece.codes)] = moved[piece.codes]
        start += len(piece.numbers)
    return Cells(numbers, list(places), codes, mark=next((p.mark for p in pieces if p.mark), None))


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


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
