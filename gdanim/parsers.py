"""Reading the kinds of value that options take, whether typed, passed or found in a recipe."""

import math
import re
from collections.abc import Callable, Collection, Iterable
from itertools import islice
from typing import Any

from gdanim.errors import InputError, did_you_mean
from gdanim.words.catalogue import Phrase

MAX_TEXT = 500
MAX_ITEMS = 1_000_000

# A parser takes what was typed or passed, and raises ValueError with the words that follow the option's name.
Parser = Callable[[Any], Any]


def to_float(value: Any) -> float:
    if isinstance(value, str):
        value = value.strip().replace("−", "-")
        if re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+", value):
            raise ValueError(f"takes a number without commas, not {value!r}")
        if re.fullmatch(r"-?\d*,\d+", value):
            raise ValueError(f"takes a decimal point: write {value.replace(',', '.')}, not {value}")
    try:
        result = math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        result = math.nan
    if not math.isfinite(result):
        raise ValueError(f"must be a finite number, not {value!r:.60}")
    return result


def number(low: float = 0, high: float = math.inf, *, above: bool = False, below: bool = False) -> Parser:
    def parse(value: Any) -> float:
        result = to_float(value)
        if result < low or (above and result == low):
            raise ValueError(f"must be {'above' if above else 'at least'} {low:,}, not {value}")
        if result > high or (below and result == high):
            raise ValueError(f"must be {'below' if below else 'at most'} {high:,}, not {value}")
        return result

    return parse


def whole(low: int, high: int) -> Parser:
    def parse(value: Any) -> int:
        result = number(low, high)(value)
        if not result.is_integer():
            raise ValueError(f"must be a whole number, not {value}")
        return int(result)

    return parse


def moment(value: Any) -> float:
    """An iteration, or a swept setting's value. A whole number is an int."""
    result: float = number(0, 10**12)(value)
    return int(result) if result.is_integer() else result


def one_of(*names: str) -> Parser:
    def parse(value: Any) -> str:
        name = str(value).strip().lower()
        if name not in names:
            raise ValueError(f"must be one of {', '.join(names)}, not {value!r}.{did_you_mean(name, names)}")
        return name

    parse.choices = names  # type: ignore[attr-defined]
    return parse


def switch(value: Any) -> bool:
    return one_of("true", "yes", "false", "no")(value) in ("true", "yes")


def text(value: Any) -> str:
    if isinstance(value, list | tuple | dict):
        raise ValueError(f"takes one piece of text, not {value!r:.60}")
    if len(str(value)) > MAX_TEXT:
        raise ValueError(f"must be at most {MAX_TEXT} characters long")
    return value if isinstance(value, Phrase) else str(value)


def items(value: Any) -> list[Any]:
    if isinstance(value, str):
        return [part for part in re.split(r"[,\s]+", value.strip("()[] ")) if part]
    flat = value.ravel() if hasattr(value, "ravel") else value
    return list(flat) if is_list(flat) else [flat]


def point(value: Any) -> tuple[float, ...]:
    return tuple(to_float(item) for item in items(value))


def interval(value: Any) -> tuple[float, ...]:
    ends = point(value)
    if len(ends) != 2 or not 0 < ends[1] - ends[0] < 1e150:
        raise ValueError(f"takes LOW,HIGH with the smaller first, not {value!r}")
    return ends


def angles(value: Any) -> tuple[float, float]:
    angles = point(value)
    if len(angles) != 2 or not 0 <= angles[0] <= 90:
        raise ValueError(f"takes ELEV,AZIM in degrees, with ELEV from 0 to 90, such as 30,-60; not {value!r}")
    return angles[0], angles[1]


def is_list(value: Any) -> bool:
    """Every list passes here, so this is where one is refused that is too long even to read."""
    if not isinstance(value, Iterable) or isinstance(value, str) or getattr(value, "ndim", 1) == 0:
        return False
    # len() itself fails on a huge range.
    if isinstance(value, Collection) and list(islice(value, MAX_ITEMS, MAX_ITEMS + 1)):
        raise InputError(f"An option takes at most {MAX_ITEMS:,} values.")
    return True
