"""Deciding, from a whole column, what its cells mean."""

import math
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import partial
from statistics import median_low
from typing import Literal, NamedTuple

import numpy as np

from gdanim.arrays import Floats, Mask
from gdanim.data import limits
from gdanim.data.dataset import Writing
from gdanim.data.dates import Moment, first_year_of, fiscal_year, iso_date, moment, unevenness
from gdanim.data.numerals import ALWAYS_MISSING, MISSING, Numeral, is_missing, numeral, proven_mark
from gdanim.data.table import Cells, Codes, Conventions, Table, quoted
from gdanim.errors import Doubt, reworded

Kind = Literal["number", "date", "text"]
SAMPLE = 200
EVEN = 1.15  # the unevenness of months, and a little more
# Where these are used, 3.459 is a price of fuel. With any other currency it may well be thousands.
_POINT_UNITS = ("", "%", "$", "US$", "USD", "£", "GBP")

_on_mark = partial(Doubt.about, "decimal", {"A point, as in 1.5": ["."], "A comma, as in 1,5": [","]})
_on_order = partial(Doubt.about, "day_first", {"The day": ["true"], "The month": ["false"]})


class Column(NamedTuple):
    name: str
    kind: Kind
    values: Floats  # NaN where missing or unreadable; for text, each cell's place in `labels`
    missing: int
    labels: Sequence[str] = ()
    problem: str = ""  # the error to raise if the column is used as what it is
    notes: tuple[str, ...] = ()  # what to say if it is used
    writing: Writing = Writing()


def folded_text(text: str) -> str:
    """Without what seldom shows, or means, a difference: letter case, spacing and Unicode's forms."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def label_key(label: str) -> str:
    """The same for each spelling of one class. Some rows may have a full stop after it."""
    return folded_text(label).removesuffix(".")


def decimal_mark(words: Sequence[str], numerals: Sequence[Numeral | None], known: Conventions) -> str | None:
    """A column's decimal mark: the user's, its own, its neighbours' or its dialect's. None if it is open."""
    if mark := known.decimal or proven_mark(numerals):
        return mark
    undecided = {word: n for word, n in zip(words, numerals, strict=True) if n and n.is_open}
    if not undecided:
        return "."
    has_commas = any("," in word for word in undecided)
    # Semicolons are the sign of a decimal comma, and commas of a decimal point. Other delimiters say nothing.
    if mark := known.mark_elsewhere():
        if mark == ",":
            return None if known.delimiter == "," and not has_commas else mark
        return None if known.delimiter == ";" and has_commas else mark
    if has_commas:
        return "." if known.delimiter == "," else None
    return None if known.delimiter == ";" or _may_be_thousands(numerals) else "."


def _may_be_thousands(numerals: Sequence[Numeral | None]) -> bool:
    """Whether numbers such as 1.250 are money, or stand among whole numbers such as 950."""
    numbers = [number for number in numerals if number and number.with_point]
    if any(number.unit not in _POINT_UNITS for number in numbers):
        return True
    dotted = [number.with_point or 0 for number in numbers if number.is_open]
    whole = [number.with_point or 0 for number in numbers if not number.is_open]
    return bool(whole) and _ratio(whole, dotted) > math.sqrt(1000)


def _ratio(some: Sequence[float], others: Sequence[float]) -> float:
    """How many times larger a typical one of `some` is."""
    return median_low(map(abs, some)) / median_low(map(abs, others))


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


def interpret(table: Table, place: int, cells: Cells, lines: Codes) -> Column:
    years = _fiscal_years(cells)
    reader = _Reader(table, table.name_of(place), years or cells, lines)
    if years:
        word = next(filter(fiscal_year, cells.words))
        reader.notes.append(f"{quoted(reader.name)} holds years: {word} is read as {fiscal_year(word)}.")
        reader.writing = Writing(has_fiscal_years=True)
    kind = kind_of_most(reader.cells)
    if kind == "number":
        return reader.as_numbers([numeral(word) for word in reader.cells.words])
    return reader.as_dates([moment(word) for word in cells.words]) if kind == "date" else reader.as_text()


def _fiscal_years(cells: Cells) -> Cells | None:
    """The cells with 2005 for 2005-06, if all are such spans. As months, they would be 13 apart."""
    if not any(map(fiscal_year, cells.words[:SAMPLE])):
        return None
    years = []
    for word in cells.words:
        years.append(fiscal_year(word))
        if not years[-1] and (numeral(word) or moment(word)):
            return None
    words = [str(year or word) for year, word in zip(years, cells.words, strict=True)]
    return cells._replace(words=words) if len(set(years) - {None}) > 1 else None


class _Reader:
    def __init__(self, table: Table, name: str, cells: Cells, lines: Codes) -> None:
        self.table, self.name, self.cells, self.lines = table, name, cells, lines
        self.known, self.writing = table.conventions, Writing()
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
            where = self.table.where(self.lines[cell[0]], self.name)
            self.problem = reworded(complaint, f"{where}: {quoted(cell[1])} {complaint}")

    def _spread(self, by_word: Sequence[float | None] | Floats) -> Floats:
        if not self.cells.words:
            return self.cells.numbers  # perhaps the caller's own array
        # A long column is filled in place, to spare memory. `Cells.at` empties those places again.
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
        return Column(self.name, kind, values, missing, (), self.problem, tuple(self.notes), self.writing)

    def as_numbers(self, numerals: Sequence[Numeral | None]) -> Column:
        settled = self.cells.mark or decimal_mark(self.cells.words, numerals, self.known)
        mark = settled or "."
        if cell := self._first([number is not None and number.is_open for number in numerals]):
            self._explain_open_numeral(cell, settled, proven_mark(numerals))
        self._object(
            self._first([number is not None and number.under(mark) is None for number in numerals]),
            _on_mark(f"is not a number with the decimal mark {mark!r}. Correct the cell, or set --decimal."),
        )
        self._check_units(numerals, mark)
        # A column of whole numbers shows no mark, but a value typed later may have one.
        if not (self.cells.mark or any(n and n.with_point != n.with_comma for n in numerals)):
            settled = decimal_mark(["1.000"], [numeral("1.000")], self.known)
        self.writing = self.writing._replace(decimal=settled)
        return self._finished("number", [number and number.under(mark) for number in numerals])

    def _explain_open_numeral(self, cell: tuple[int, str], mark: str | None, proven: str | None) -> None:
        number = numeral(cell[1])
        assert number is not None
        if mark is None:
            self._object(
                cell,
                _on_mark(
                    f"could be {number.with_point:g} or {number.with_comma:g}. "
                    "Give --decimal . for the first or --decimal , for the second."
                ),
            )
        elif not (self.known.decimal or proven or self.cells.mark) and not self.known.mark_elsewhere():
            is_decimal = mark in cell[1]
            if not (is_decimal and self.known.delimiter == ","):
                self.notes.append(
                    _on_mark(
                        f"In {quoted(self.name)}, {cell[1]} is read as having "
                        f"{'decimals' if is_decimal else 'a thousands separator'}. If not, give --decimal ,"
                    )
                )

    def _check_units(self, numerals: Sequence[Numeral | None], mark: str) -> None:
        units = list(dict.fromkeys(number.unit for number in numerals if number and number.unit))
        self.writing = self.writing._replace(unit="".join(units[:1]))
        if len(units) > 1:
            other = self._first([number is not None and number.unit == units[1] for number in numerals])
            self._object(other, f"is not in {units[0]}, as earlier cells are. Give the column one unit.")
        elif units == ["%"]:
            bare = self.cells.numbers.copy()
            by_word = [number.under(mark) if number and not number.unit else None for number in numerals]
            bare[self.cells.rows] = np.array(by_word, dtype=float)[self.cells.codes]
            if (is_fraction := (bare != 0) & (np.abs(bare) < 2)).any():
                row = int(is_fraction.argmax())
                self._object(
                    (row, self.cells.text(row)),
                    f"could be {bare[row]:g}% or {100 * bare[row]:g}%, since other cells have a % sign. "
                    "Write every cell with the sign, or none.",
                )

    def as_dates(self, moments: Sequence[Moment | None]) -> Column:
        moments = self._in_their_century(moments)
        day_first = self.known.day_first
        if day_first is None:
            day_first = self._date_order(moments)
        self.writing = self.writing._replace(day_first=day_first)
        order = "day" if day_first else "month"
        self._object(
            self._first([when is not None and when.under(bool(day_first)) is None for when in moments]),
            _on_order(
                f"is not a date with the {order} first. "
                "Correct the cell, or give --day-first or --month-first."
            ),
        )
        if not self.cells.is_date and (typed := ~np.isnan(self.cells.numbers)).any():
            row = int(typed.argmax())
            self._object((row, f"{self.cells.numbers[row]:g}"), "is a number among dates.")
        days = [when and when.under(bool(day_first)) for when in moments]
        for when, word, day in zip(moments, self.cells.words, days, strict=True):
            if (
                when
                and day is not None
                and (when.day_first != when.month_first or when.short_year is not None)
            ):
                how = f"are {order} first" if when.day_first != when.month_first else "have two-digit years"
                self.notes.append(f"Dates in {quoted(self.name)} {how}: {word} is {iso_date(day)}.")
                break
        return self._finished("date", days)

    def _in_their_century(self, moments: Sequence[Moment | None]) -> Sequence[Moment | None]:
        short_years = [when.short_year for when in moments if when and when.short_year is not None]
        if not short_years:
            return moments
        by_row = np.array([when and when.short_year for when in moments], dtype=float)[self.cells.codes]
        by_row = by_row[~np.isnan(by_row)].astype(int)
        if (first := first_year_of(by_row[np.diff(by_row, prepend=-1) != 0].tolist())) is None:
            cell = self._first([when is not None and when.short_year is not None for when in moments])
            self._object(cell, "could be in either century. Write the column's years with four digits.")
            return moments
        # A typed date may lie before the column's as well as after them.
        margin = (99 - max((year - first) % 100 for year in short_years)) // 2
        self.writing = Writing(first_year=first - margin)
        return [moment(word, first) for word in self.cells.words]

    def _date_order(self, moments: Sequence[Moment | None]) -> bool | None:
        """Whether the day comes first; None if no cell depends on it, or that cannot be told."""
        dates = [when for when in moments if when]
        day_first = sum(when.month_first is None for when in dates)
        month_first = sum(when.day_first is None for when in dates)
        if day_first or month_first:
            return day_first >= month_first
        if not (cell := self._first([when is not None and when.is_open for when in moments])):
            return None
        if cell[1].split(":")[0].count(".") >= 2:
            return True  # no country writes the month first between dots
        by_day, by_month = (unevenness([when[order] or 0 for when in dates]) for order in (0, 1))
        # A monthly series may lack a month or two; read the other way, it lacks most of each year.
        if min(by_day, by_month) <= max(EVEN, max(by_day, by_month) / 100) and max(by_day, by_month) > 2:
            return by_day < by_month
        self._object(
            cell, _on_order("could have the day or the month first. Give --day-first or --month-first.")
        )
        return None

    def as_text(self) -> Column:
        typed = ~np.isnan(self.cells.numbers)
        distinct, typed_places = np.unique(self.cells.numbers[typed], return_inverse=True)
        words = [*self.cells.words, *(f"{number:.15g}" for number in distinct)]
        folded = [word.casefold() for word in words]
        missing = MISSING if len(set(folded) - MISSING) > 1 else ALWAYS_MISSING
        spellings: dict[str, str] = {}
        keys = [None if key in missing else label_key(key) for key in folded]
        for key, word in zip(keys, words, strict=True):
            if key is not None:
                spellings.setdefault(key, word)
        places: dict[str | None, int] = {key: place for place, key in enumerate(spellings)}
        by_word = np.array([places.get(key) for key in keys], dtype=float)
        first = next(word for word in self.cells.words if not (is_missing(word) or numeral(word)))
        self._object(self._first([word == first for word in self.cells.words]), "is not a number.")
        values = self._spread(by_word)
        values[typed] = by_word[len(self.cells.words) + typed_places]
        return Column(
            self.name, "text", values, int(np.isnan(values).sum()), list(spellings.values()), self.problem
        )
