"""Formats for numbers that change. Their decimals are fixed, so that the digits keep their places."""

import math
from collections.abc import Callable

import numpy as np

from gdanim.arrays import Floats
from gdanim.words.numbers import superscript

MOST_DECIMALS, SMALLEST_PLAIN, LARGEST_PLAIN = 6, 1e-3, 1e6  # past these, a power of ten is easier to read
DIGITS = 3  # significant ones, which leave an error of 0.5% at most
MOST_DIGITS = 5  # before a power of ten
NEARLY_ALL = 99.9  # per cent

NumberFormat = Callable[[float], str]


def finite(values: Floats) -> Floats:
    """A recorded cost may have gaps."""
    return values[np.isfinite(values)]


def decimals_for(size: float, digits: int = DIGITS) -> int:
    """How many give a number of that size so many significant digits. Negative for a large one."""
    if not 0 < abs(size) < math.inf:
        return 0
    return digits - 1 - int(f"{size:.{digits - 1}e}".partition("e")[2])


def in_powers_of_ten(value: float, digits: int = DIGITS) -> str:
    if not (value and math.isfinite(value)):
        return f"{value:zg}".replace("inf", "∞")
    leading, power = f"{value:.{digits - 1}e}".split("e")
    return f"{leading}×10{superscript(int(power))}" if int(power) else leading


def with_decimals(value: float, decimals: int) -> str:
    """What rounds to nothing has no sign. A number that would be too long gets a power of ten instead."""
    if not math.isfinite(value):
        return in_powers_of_ten(value)
    rounded = round(value, max(decimals, 0)) + 0.0
    is_tiny = decimals > MOST_DECIMALS and abs(rounded) < SMALLEST_PLAIN
    if is_tiny or abs(rounded) >= LARGEST_PLAIN:
        digits = decimals - decimals_for(rounded, 1) + 1
        return in_powers_of_ten(rounded, min(max(digits, 1), MOST_DIGITS))
    return f"{rounded:.{max(decimals, 0)}f}"


def for_span(span: float) -> NumberFormat:
    """For a position on an axis of that length, to about a thousandth of it."""
    decimals = decimals_for(span * 0.3)
    return lambda value: with_decimals(value, decimals)


def percent_right(right: float, rows: int) -> float:
    """A classifier with any row wrong is never rounded up to 100."""
    return 100.0 if right == rows else min(100 * right / rows, NEARLY_ALL)
