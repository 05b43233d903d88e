"""Formats in which a changing number keeps its width, and its digits their places."""

import math
import re
from collections.abc import Callable

import numpy as np

from gdanim.arrays import Floats

BLANK = "\u2007"  # as wide as a digit
SIGN_BLANK = "\u2003"  # the readout makes it as wide as a sign
WIDEST = 9

NumberFormat = Callable[[float], str]


def finite(values: Floats) -> Floats:
    """A recorded cost may have gaps."""
    return values[np.isfinite(values)]


def blanked(number: str) -> str:
    """Stands for a number that is not known, in exactly that number's width."""
    return re.sub("[0-9e]", BLANK, re.sub("[+−]", SIGN_BLANK, number))


def counter(last: int) -> NumberFormat:
    width = len(str(last))
    return lambda value: str(int(value)).rjust(width, BLANK)


def magnitude(
    values: Floats, digits: int = 4, typical: float | None = None, vanishing: bool = False
) -> NumberFormat:
    """Shows |value| for any of `values`, with `digits` digits for a typical one: by default the last.

    A typical value that is tiny beside the largest is shown as zero, unless it is `vanishing`: a cost's
    approach to zero is worth following, in scientific notation.
    """
    largest = float(np.abs(finite(values)).max(initial=0)) or 1.0
    typical = abs(float(values[-1] if typical is None else typical))
    typical = max(typical, largest * (1e-99 if vanishing else 1e-5)) if math.isfinite(typical) else largest
    decimals = max(0, digits - 1 - math.floor(math.log10(typical) if typical > 1e-300 else -300))
    width = len(f"{largest:.{decimals}f}")
    if width <= WIDEST:
        return lambda value: f"{abs(value):.{decimals}f}".rjust(width, BLANK)
    width = len(f"{max(largest, 1):.2e}")

    def wide_ranging(value: float) -> str:
        size = 0 if abs(value) < 1e-99 else abs(value)  # any smaller would take one more digit
        if 0.1 <= size < 999 or not size:
            return SIGN_BLANK + f"{size:.3f}".rjust(
                width - 1, BLANK
            )  # the blank stands for an exponent's sign
        return f"{size:.2e}".rjust(width, BLANK).replace("-", "−")

    return wide_ranging


def signed(
    values: Floats, digits: int = 4, typical: float | None = None, vanishing: bool = False
) -> NumberFormat:
    """The same with a minus sign, and room kept for one if any value needs it."""
    size = magnitude(values, digits, typical, vanishing)
    if not (values < 0).any():
        return size

    def show(value: float) -> str:
        text = size(value)
        figures = text.lstrip(BLANK + SIGN_BLANK)
        negative = value < 0 and figures.strip("0.")
        return text[: len(text) - len(figures)] + ("−" if negative else SIGN_BLANK) + figures

    return show


def opening_size(values: Floats) -> float:
    """What is typical of a run that leaves the picture: its size while it is still in it."""
    return float(next((abs(value) for value in values[:3] if value), 1.0))
