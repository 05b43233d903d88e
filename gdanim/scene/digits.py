"""Formats in which a changing number keeps its width, and its digits their places."""

import math
from collections.abc import Callable

import numpy as np

from gdanim.dataset import Floats

BLANK = "\u2007"  # as wide as a digit
SIGN_BLANK = "\u2003"  # the readout makes it as wide as a sign
WIDEST = 10

Format = Callable[[float], str]


def counter(last: int) -> Format:
    width = len(str(last))
    return lambda value: str(int(value)).rjust(width, BLANK)


def magnitude(values: Floats, digits: int = 4, typical: float | None = None) -> Format:
    """Shows |value| for any of `values`, with `digits` digits for a typical one: by default the last."""
    sizes = np.abs(values[np.isfinite(values)])
    largest = float(sizes.max(initial=0)) or 1.0
    typical = abs(float(values[-1] if typical is None else typical))
    typical = max(typical, largest * 1e-5) if math.isfinite(typical) else largest
    decimals = max(0, digits - 1 - math.floor(math.log10(typical)))
    width = len(f"{largest:.{decimals}f}")
    if width > WIDEST or largest > 1e5 * max(float(sizes[:1].sum()), 1e-3 * typical, 1):
        width = len(f"{largest:.2e}")
        # Smaller than any cost that means something, and one digit longer.
        return lambda value: f"{0 if abs(value) < 1e-99 else abs(value):.2e}".rjust(width, BLANK).replace(
            "-", "−"
        )
    return lambda value: f"{abs(value):.{decimals}f}".rjust(width, BLANK)


def signed(values: Floats, digits: int = 4, typical: float | None = None) -> Format:
    """The same with a minus sign, and room kept for one if any value needs it."""
    size = magnitude(values, digits, typical)
    if not (values < 0).any():
        return size

    def show(value: float) -> str:
        text = size(value)
        figures = text.lstrip(BLANK)
        negative = value < 0 and figures.strip("0.")
        return text[: len(text) - len(figures)] + ("−" if negative else SIGN_BLANK) + figures

    return show
