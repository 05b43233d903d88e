"""The values that a sweep gives to one setting."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from gdanim import settings
from gdanim.errors import InputError, did_you_mean
from gdanim.parsers import is_list, items, to_float, whole
from gdanim.settings import MAX_SWEPT, OPTIONS, RACE_SHORTHANDS, flag_of

Swept = str | Sequence[str] | Mapping[str, Any]  # "lr=0.01:2", two of those, or {"lr": "0.01:2"}

USUAL_COUNTS = {1: 60, 2: 20}  # of values in a range, by the number of sweeps
DECADE = 10  # a range whose ends are further apart than this is spaced by logarithm
FEWEST_DIGITS, MOST_DIGITS = 3, 15
ROUNDING = 0.2  # of the gap between two values, by which rounding may move one
_WHOLE_TYPES, _REAL_TYPES = (int, int | None, tuple[int, ...]), (float, float | None)
WHOLE = [name for name in RACE_SHORTHANDS if OPTIONS[name].type in _WHOLE_TYPES]
NUMERIC = [name for name in RACE_SHORTHANDS if name in WHOLE or OPTIONS[name].type in _REAL_TYPES]
FORMS = "lr=0.01:2, lr=0.01:2:30 or lr=0.1,0.5,1"


@dataclass(frozen=True)
class Scale:
    """A picture gives each value an equal share of its axis, so a place on it is a value's index."""

    name: str
    values: tuple[float, ...]  # rising; whole numbers are ints
    spacing: Literal["even", "log", "listed"]

    def place_of(self, value: float) -> float:
        """Between two indices, for a number that is not one of the values."""
        warp = np.log if self.spacing == "log" and value > 0 else np.asarray
        return float(np.interp(warp(value), warp(self.values), range(len(self.values))))

    def covers(self, value: float) -> bool:
        """A value that was worked out, such as a stable limit of 2, may miss an end by its last digits."""
        first, last = self.values[0], self.values[-1]
        return first <= value <= last or math.isclose(value, first) or math.isclose(value, last)


def scales_from(swept: Swept) -> list[Scale]:
    pairs = _pairs_in(swept)
    if len(pairs) > len(USUAL_COUNTS):
        raise InputError(f"--sweep is given {len(pairs)} times; the limit is {len(USUAL_COUNTS)}.")
    scales = [_scale(_name_from(name), values, USUAL_COUNTS[len(pairs)]) for name, values in pairs]
    if len({scale.name for scale in scales}) < len(scales):
        raise InputError(f"--sweep names {scales[0].name} twice. Give all its values in one.")
    settings.check_rivals([scale.name for scale in scales])
    _check_count(math.prod(len(scale.values) for scale in scales))
    return scales


def _pairs_in(swept: Swept) -> list[tuple[str, Any]]:
    if isinstance(swept, Mapping):
        return list(swept.items())
    pairs = []
    for text in swept if is_list(swept) else [swept]:
        name, has_values, values = str(text).partition("=")
        if not has_values:
            raise InputError(f"Write --sweep as {FORMS}; not {text!r:.60}.")
        pairs.append((name, values))
    return pairs


def _name_from(typed: str) -> str:
    name = settings.setting_in(str(typed))
    if name not in NUMERIC:
        known = ", ".join(each.replace("_", "-") for each in NUMERIC)
        hint = f" To compare values of {flag_of(name)}, repeat it." if name in RACE_SHORTHANDS else ""
        if name in ("delta", "huber"):
            hint = " To compare Huber's DELTA, repeat --cost, as in --cost huber:0.5 --cost huber:2."
        raise InputError(
            f"--sweep takes one of {known}; not {typed!r:.60}.{hint or did_you_mean(name, NUMERIC)}"
        )
    return name


def _check_count(count: int) -> None:
    if count > MAX_SWEPT:
        raise InputError(f"That sweep is {count:,} runs; the limit is {MAX_SWEPT:,}.")


def _scale(name: str, given: Any, usual_count: int) -> Scale:
    try:
        if isinstance(given, str) and ":" in given:
            scale = _range(name, given.split(":"), usual_count)
        elif isinstance(given, str) and re.search(r"\d\s*(-|–|\.\.+|to)\s*[\d.]", given):
            raise ValueError("takes a range with a colon, as in 0.01:2")
        else:
            listed = items(given)
            _check_count(len(listed))
            scale = Scale(name, tuple(sorted({_value(name, each) for each in listed})), "listed")
    except ValueError as error:
        raise error if isinstance(error, InputError) else InputError(f"--sweep {name} {error}.") from None
    if len(scale.values) < 2:
        raise InputError(f"--sweep {name} needs at least two different values. Write it as {FORMS}.")
    return scale


def _value(name: str, typed: Any) -> float:
    number = to_float(typed)
    settings.parse_option(name, typed if isinstance(typed, str) else number if number % 1 else int(number))
    return int(number) if name in WHOLE else number


def _range(name: str, parts: list[str], usual_count: int) -> Scale:
    if len(parts) > 3:
        raise ValueError(f"is written as {FORMS}")
    low, high = sorted(_value(name, part) for part in parts[:2])
    count = _count(parts[2]) if parts[2:] else usual_count
    if name in WHOLE and high - low < count:
        _check_count(int(high - low + 1))
        return Scale(name, tuple(range(int(low), int(high) + 1)), "even")
    _check_count(count)
    is_log = 0 < DECADE * low < high
    exact = (np.geomspace if is_log else np.linspace)(low, high, count).tolist()
    values = map(round, exact) if name in WHOLE else [low, *_rounded(exact)[1:-1], high]
    return Scale(name, tuple(sorted(set(values))), "log" if is_log else "even")


def _count(typed: str) -> int:
    try:
        return int(whole(2, 10**12)(typed))
    except ValueError:
        raise ValueError(
            f"ends with how many values to take, at least 2, and not with {typed!r:.60}"
        ) from None


def _rounded(values: list[float]) -> list[float]:
    """To few digits, so that the number in the picture is exactly the one that ran."""
    gaps = np.gradient(values)
    for digits in range(FEWEST_DIGITS, MOST_DIGITS):
        rounded = [float(f"{value:.{digits}g}") for value in values]
        if (np.abs(np.subtract(rounded, values)) <= ROUNDING * gaps).all():
            return rounded
    return values
