"""Deciding, from a whole column, what its cells mean."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdanim.data import limits
from gdanim.data.dates import Moment, iso_date, moment
from gdanim.data.numerals import ALWAYS_MISSING, MISSING, Numeral, is_missing, numeral, proven_mark
from gdanim.data.table import Cells, Conventions, Table, quoted
from gdanim.dataset import Floats

Mask = NDArray[np.bool_]
Kind = Literal["number", "date", "text"]
SAMPLE = 200


class Column(NamedTuple):
    name: str
    kind: Kind
    values: Floats  # NaN where missing or unreadable; for text, each cell's place in `labels`
    missing: int
    labels: Sequence[str] = ()
    problem: str = ""  # the error to raise if the column is used as what it is
    notes: tuple[str, ...] = ()  # what to say if it is used


def read_columns(table: Table, places: Sequence[int], overflow_is_missing: bool = False) -> dict[int, Column]:
    cells, lines = table.fetch(places)
    if overflow_is_missing:
        cells = [_without_overflow(column) for column in cells]

    def where(row: int) -> str:
        return f"{table.source}, {table.line_word} {lines[row]}"

    # Popped, so that each column's text is freed as soon as it has been read.
    return {
        place: interpret(table.name_of(place), cells.pop(0), table.conventions, where) for place in places
    }


def _without_overflow(cells: Cells) -> Cells:
    overflowed = re.compile(r"(?i)[-+]?(inf(inity)?|nan|[0-9.,]+e\+?(1[5-9]|[23][0-9])[0-9])|#NUM!").fullmatch
    numbers = np.where(np.abs(cells.numbers) > limits.MAX_VALUE, np.nan, cells.numbers)
    return cells._replace(numbers=numbers, words=["" if overflowed(word) else word for word in cells.words])


def decimal_mark(words: Sequence[str], numerals: Sequence[Numeral | None], known: Conventions) -> str | None:
    """A column's decimal mark: the user's, its own, its neighbours' or its dialect's. None if it is open."""
    if mark := known.decimal or proven_mark(numerals):
        return mark
    undecided = [word for word, number in zip(words, numerals, strict=True) if number and number.is_open]
    if not undecided:
        return "."
    has_commas = any("," in word for word in undecided)
    if mark := known.mark_elsewhere():
        # Between commas, a bare 1.250 beside a quoted "1,2" has the dialect for it and a neighbour against.
        return None if mark == known.delimiter == "," and not has_commas else mark
    # Semicolons are the sign of a decimal comma, and commas of a decimal point. Other delimiters say nothing.
    return "." if known.delimiter == "," or not (has_commas or known.delimiter == ";") else None


def kind_of_most(cells: Cells) -> Kind:
    """Whether most of a column's cells are numbers, dates or other text. A long column is sampled."""
    step = len(cells.codes) // SAMPLE + 1
    typed = len(cells.numbers) - np.count_nonzero(np.isnan(cells.numbers))
    tally: dict[Kind, int] = {"number": 0, "date": 0, "text": 0}  # a tie goes to the first
    tally["date" if cells.is_date else "number"] = int(typed)
    for code, uses in Counter(cells.codes[::step].tolist()).items():
        if not is_missing(word := cells.words[code]):
            tally["number" if numeral(word) else "date" if moment(word) else "text"] += uses * step
    return max(tally, key=tally.__getitem__)


def interpret(name: str, cells: Cells, known: Conventions, where: Callable[[int], str]) -> Column:
    reader, kind = _Reader(name, cells, known, where), kind_of_most(cells)
    if kind == "number":
        return reader.as_numbers([numeral(word) for word in cells.words])
    return reader.as_dates([moment(word) for word in cells.words]) if kind == "date" else reader.as_text()


class _Reader:
    def __init__(self, name: str, cells: Cells, known: Conventions, where: Callable[[int], str]) -> None:
        self.name, self.cells, self.known, self.where = name, cells, known, where
        self.missing = np.array([is_missing(word) for word in cells.words], dtype=bool)
        self.problem = ""
        self.notes: list[str] = []

    def _first(self, flags: Sequence[bool] | Mask) -> tuple[int, str] | None:
        """The first row whose word is flagged, and that word."""
        if not np.any(flags):
            return None
        at = np.asarray(flags)[self.cells.codes].argmax()
        return int(self.cells.rows[at]), self.cells.words[self.cells.codes[at]]

    def _object(self, cell: tuple[int, str] | None, complaint: str) -> None:
        if cell and not self.problem:
            column = self.name if re.fullmatch(r"column \d+", self.name) else f"column {quoted(self.name)}"
            self.problem = f"{self.where(cell[0])}, {column}: {quoted(cell[1])} {complaint}"

    def _spread(self, by_word: Sequence[float | None] | Floats) -> Floats:
        if self.cells.words:  # without any, the numbers may be the caller's own array
            self.cells.numbers[self.cells.rows] = np.array(by_word, dtype=float)[self.cells.codes]
        return self.cells.numbers

    def _finished(self, kind: Kind, by_word: Sequence[float | None]) -> Column:
        unread = np.array([value is None for value in by_word], dtype=bool) & ~self.missing
        self._object(self._first(unread), f"is not a {kind}. Correct the cell, or empty it to drop the row.")
        values = self._spread(by_word)
        missing = int(np.count_nonzero(np.isnan(values)) - np.count_nonzero(unread[self.cells.codes]))
        if (huge := (values > limits.MAX_VALUE) | (values < -limits.MAX_VALUE)).any():
            row = int(huge.argmax())
            self._object((row, str(values[row])), f"is not a finite number below {limits.MAX_VALUE:g}.")
            values = np.where(huge, np.nan, values)
        return Column(self.name, kind, values, missing, (), self.problem, tuple(self.notes))

    def as_numbers(self, numerals: Sequence[Numeral | None]) -> Column:
        settled = self.cells.mark or decimal_mark(self.cells.words, numerals, self.known)
        mark = settled or "."
        if cell := self._first([number is not None and number.is_open for number in numerals]):
            self._explain_open_numeral(cell, settled, proven_mark(numerals))
        self._object(
            self._first([number is not None and number.under(mark) is None for number in numerals]),
            f"is not a number with the decimal mark {mark!r}. Correct the cell, or set --decimal.",
        )
        self._check_units(numerals)
        return self._finished("number", [number and number.under(mark) for number in numerals])

    def _explain_open_numeral(self, cell: tuple[int, str], mark: str | None, proven: str | None) -> None:
        number = numeral(cell[1])
        assert number is not None
        if mark is None:
            self._object(
                cell,
                f"could be {number.with_point:g} or {number.with_comma:g}. "
                "Give --decimal . for the first or --decimal , for the second.",
            )
        elif not (self.known.decimal or proven) and (
            self.known.delimiter == ";" or not mark == self.known.mark_elsewhere() == "."
        ):
            is_decimal = mark in cell[1]
            if not (is_decimal and mark == "." and self.known.delimiter == ","):
                self.notes.append(
                    f"In {quoted(self.name)}, {cell[1]} is read as having "
                    f"{'decimals' if is_decimal else 'a thousands separator'}. "
                    f"If it has not, give --decimal {',' if mark == '.' else '.'}"
                )

    def _check_units(self, numerals: Sequence[Numeral | None]) -> None:
        units = list(dict.fromkeys(number.unit for number in numerals if number and number.unit))
        if len(units) > 1:
            other = self._first([number is not None and number.unit == units[1] for number in numerals])
            self._object(other, f"is not in {units[0]}, as earlier cells are. Give the column one unit.")
        elif units == ["%"] and (
            np.nan_to_num(self.cells.numbers).any() or any(n and not n.unit and any(n[:2]) for n in numerals)
        ):
            self.notes.append(f"Only some cells of {quoted(self.name)} have a % sign; 5% and 5 are both 5.")

    def as_dates(self, moments: Sequence[Moment | None]) -> Column:
        day_first = self.known.day_first
        if day_first is None:
            day_first = self._date_order(moments)
        order = "day" if day_first else "month"
        self._object(
            self._first([when is not None and when.under(day_first) is None for when in moments]),
            f"is not a date with the {order} first. Correct the cell, or give --day-first or --month-first.",
        )
        if not self.cells.is_date and (typed := ~np.isnan(self.cells.numbers)).any():
            row = int(typed.argmax())
            self._object((row, f"{self.cells.numbers[row]:g}"), "is a number among dates.")
        if cell := self._first([when is not None and when.day_first != when.month_first for when in moments]):
            when = moment(cell[1])
            if when and (days := when.under(day_first)) is not None:
                self.notes.append(
                    f"Dates in {quoted(self.name)} are {order} first: {cell[1]} is {iso_date(days)}."
                )
        return self._finished("date", [when and when.under(day_first) for when in moments])

    def _date_order(self, moments: Sequence[Moment | None]) -> bool:
        day_first = sum(when.month_first is None for when in moments if when)
        month_first = sum(when.day_first is None for when in moments if when)
        if day_first or month_first:
            return day_first >= month_first
        cell = self._first([when is not None and when.day_first != when.month_first for when in moments])
        # No country writes the month first between dots.
        if cell and cell[1].split(":")[0].count(".") < 2:
            self._object(cell, "could have the day or the month first. Give --day-first or --month-first.")
        return True

    def as_text(self) -> Column:
        typed = ~np.isnan(self.cells.numbers)
        distinct, typed_places = np.unique(self.cells.numbers[typed], return_inverse=True)
        words = [*self.cells.words, *(f"{number:.15g}" for number in distinct)]
        keys = [word.casefold() for word in words]
        missing = MISSING if len(set(keys) - MISSING) > 1 else ALWAYS_MISSING
        spellings: dict[str, str] = {}
        for key, word in zip(keys, words, strict=True):
            if key not in missing:
                spellings.setdefault(key, word)
        places = {key: place for place, key in enumerate(spellings)}
        by_word = np.array([places.get(key) for key in keys], dtype=float)
        first = next(word for word in self.cells.words if not (is_missing(word) or numeral(word)))
        self._object(self._first([word == first for word in self.cells.words]), "is not a number.")
        values = self._spread(by_word)
        values[typed] = by_word[len(self.cells.words) + typed_places]
        return Column(
            self.name, "text", values, int(np.isnan(values).sum()), list(spellings.values()), self.problem
        )
