"""A column's name as words: flipper_length_mm is "flipper length (mm)"."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple, Protocol


class Column(Protocol):
    """What `data.dataset.Variable` tells of its name."""

    @property
    def name(self) -> str: ...

    @property
    def bundled_set(self) -> str: ...

    @property
    def namesakes(self) -> tuple[str, ...]: ...


class ColumnWords(NamedTuple):
    name: str  # for a sentence
    label: str  # for an axis: with the unit


# Endings that can hardly be anything but a unit, by their spelling in lower case.
_UNITS = {
    **{unit: unit for unit in ("mm", "cm", "km", "ft", "kg", "mg", "lb", "lbs", "oz", "mph", "mpg", "rpm")},
    **{unit: unit for unit in ("ppm", "ppb", "bpm", "psi", "kcal", "inches", "metres", "meters", "grams")},
    **{unit.lower(): unit for unit in ("USD", "EUR", "GBP", "JPY", "CNY", "INR", "BRL", "CHF")},
    **{unit.lower(): unit for unit in ("kW", "kWh", "Hz", "kHz", "kPa", "hPa", "mmHg", "kJ")},
    **dict.fromkeys(("pct", "percent"), "%"),
    **dict.fromkeys(("kmh", "kph"), "km/h"),
    **dict.fromkeys(("degc", "celsius"), "°C"),
    **dict.fromkeys(("degf", "fahrenheit"), "°F"),
    "sqft": "sq ft",
    "sqm": "m²",
    "cm2": "cm²",
    "km2": "km²",
}
# These are units only after a quantity that they measure: compare vitamin_c, logged_in and temp_min.
_UNITS_OF = {
    "length|width|height|depth|distance|diameter|radius|altitude|elevation": {"m": "m", "in": "in"},
    "area|size": {"m2": "m²"},
    "mass|weight": {"g": "g"},
    "volume": {"l": "L", "ml": "mL", "m3": "m³"},
    "temp|temperature": {"c": "°C", "f": "°F", "k": "K"},
    "time|duration|latency|delay|age|experience|tenure": {
        unit: unit
        for unit in ("ms", "s", "sec", "seconds", "minutes", "h", "hours", "days", "months", "years")
    },
}
_JOINERS = ("per", "of", "by", "to", "sq", "square", "cubic")  # after these, a unit is part of the phrase
# Each part is a word of three letters or more, which spares pH, mRNA, iPhone and McDonald.
_CAMEL_CASE = re.compile(r"[A-Za-z][a-z]{2,}(?:[A-Z][a-z]+)+")


def _words_in(name: str) -> list[str]:
    if _CAMEL_CASE.fullmatch(name):
        first, *others = re.findall(r".[a-z]*", name)
        return [first, *map(str.lower, others)]
    words = name.split("_")
    is_symbol = len(words[0]) == 1 and all(len(word) == 1 or word.isdigit() for word in words)  # x_1, a_i
    return [name] if is_symbol or not all(words) or " " in name else words


def _unit_of(words: Sequence[str]) -> str | None:
    *before, last = [word.lower() for word in words]
    # The g of mg_kg or the m of kg_m2 ends a compound unit, which is left as it is.
    if not before or before[-1] in _JOINERS or before[-1] in _UNITS:
        return None
    for quantities, units in _UNITS_OF.items():
        if last in units and re.fullmatch(quantities, before[-1]):
            return units[last]
    unit = _UNITS.get(last)
    # Letter case can change a unit: Mg is not mg.
    return unit if words[-1] in (last, unit) or len(last) > 2 or last in ("cm", "km", "kg") else None


def in_words(name: str) -> ColumnWords:
    words = _words_in(name)
    if unit := _unit_of(words):
        if len(words) > 2 and words[-2].lower() == "in":  # height_in_cm
            del words[-2]
        quantity = " ".join(words[:-1])
        return ColumnWords(quantity, f"{quantity} ({unit})")
    return ColumnWords(" ".join(words), " ".join(words))


def namesakes_among(names: Sequence[str]) -> list[tuple[str, ...]]:
    """For each name, the others that read the same without their units, as temp_c and temp_f do."""
    readings = [in_words(name).name for name in names]
    alike = defaultdict(list)
    for name, reading in zip(names, readings, strict=True):
        alike[reading].append(name)
    pairs = zip(names, readings, strict=True)
    return [tuple(other for other in alike[reading] if other != name) for name, reading in pairs]


def told_apart(column: Column) -> ColumnWords:
    """In words, as far as that leaves it unlike the other columns in use."""
    words = in_words(column.name)
    if any(in_words(other).label == words.label for other in column.namesakes):
        return ColumnWords(column.name, column.name)
    return ColumnWords(words.label, words.label) if column.namesakes else words
