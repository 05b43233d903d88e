"""Reading a point that the user typed, as the table's own cells were read."""

import numpy as np

from gdanim.data.dataset import Dataset, Variable
from gdanim.data.dates import NUMBERINGS, fiscal_year, moment
from gdanim.data.numerals import numeral
from gdanim.data.table import quoted
from gdanim.errors import InputError

_SEPARATORS = (";", ", ", ",")  # a bare comma comes last, since it may be part of a number


def typed_point(dataset: Dataset, text: str) -> tuple[list[str], list[float]]:
    """The values in one `--predict` text: as typed, and as the numbers that the model takes."""
    features = dataset.features
    splits = [[text]] if len(features) == 1 else [text.split(separator) for separator in _SEPARATORS]
    parts = next((parts for parts in splits if len(parts) == len(features)), None)
    if parts is None:
        names = ", ".join(feature.name for feature in features)
        cure = " If a value has a comma, put semicolons between the values." if "," in text else ""
        raise InputError(f"To predict, give one value for each of: {names}.{cure}")
    typed = [part.strip() for part in parts]
    return typed, [_value(feature, word) for feature, word in zip(features, typed, strict=True)]


def _value(feature: Variable, word: str) -> float:
    writing = feature.writing
    if feature.labels:
        return float(feature.numbers_from(np.array([word]))[0])
    if writing.has_fiscal_years and (year := fiscal_year(word)):
        return year
    if not feature.is_date:
        return _number(feature, word)
    if writing.numbering and numeral(word):
        numbering, number = NUMBERINGS[writing.numbering], np.array([_number(feature, word)])
        if numbering.fits(number):
            return float(numbering.days(number)[0])
    return _date(feature, word)


def _number(feature: Variable, word: str) -> float:
    number, mark = numeral(word), feature.writing.decimal
    # A decimal point is understood wherever it can be nothing else, but 1,5 may be meant as two values.
    value = number and (number.with_point if number.with_comma is None else number.under(mark or "."))
    if number and number.is_open and mark is None:
        raise InputError(
            f"To predict, {quoted(word)} could be {number.with_point:g} or {number.with_comma:g}. "
            "Give --decimal . for the first or --decimal , for the second."
        )
    if number is None or value is None or not np.isfinite(value):
        raise InputError(
            f"To predict, {feature.name!r} takes one finite number, with the decimal mark {mark or '.'!r}, "
            f"not {quoted(word)}. Repeat --predict for each point."
        )
    if number.unit not in ("", feature.writing.unit):
        raise InputError(f"The cells of {feature.name!r} are not in {number.unit}. To predict, leave it out.")
    return value


def _date(feature: Variable, word: str) -> float:
    day_first, when = feature.writing.day_first, moment(word, feature.writing.first_year)
    if when and day_first is None:
        if when.is_open:
            raise InputError(
                f"To predict, {quoted(word)} could have the day or the month first. "
                "Give --day-first or --month-first, or write it as 2024-03-31 is."
            )
        day_first = when.day_first is not None
    if when is None or (days := when.under(bool(day_first))) is None:
        raise InputError(f"To predict, {feature.name!r} takes dates such as 2024-03-31, not {quoted(word)}.")
    return days
