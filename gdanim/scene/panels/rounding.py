"""Numbers that are rounded at one decimal place for a whole clip, so that a sum of them stays right."""

import math
from typing import NamedTuple

from gdanim.words.numbers import superscript

USUAL_DIGITS = 3  # that a reader expects of a result, even where the picture needs fewer
MOST_SPARE_DECIMALS = 2  # beyond those that matter; a number that needs more to show at all is noise


def exponent_of(value: float) -> int:
    """As the value is usually printed, so that 0.99999 counts as 1."""
    return int(f"{value:.{USUAL_DIGITS}e}".partition("e")[2])


def decimals_within(error: float) -> int:
    """The fewest decimals that keep a number within `error`; negative if whole tens would do."""
    return math.ceil(-math.log10(2 * error))


class Rounding(NamedTuple):
    decimals: int  # of the whole number, whatever power of ten it is written with
    exponent: int = 0

    @classmethod
    def of(cls, usual: float, digits: int, decimals: int | None = None) -> "Rounding":
        """At least that many digits and decimals for `usual`, with a power of ten if that is no longer."""
        exponent = exponent_of(usual)
        for_digits = digits - 1 - exponent
        decimals = for_digits if decimals is None else max(decimals, for_digits)
        return min(cls(decimals, exponent), cls(decimals), key=lambda form: len(form.text(usual)))

    def within(self, error: float) -> "Rounding":
        return self._replace(decimals=max(self.decimals, decimals_within(error)))

    def text(self, value: float) -> str:
        """With a hyphen and a point, for `Words.number`. Zero has no sign."""
        figures = f"{value / 10.0**self.exponent:z.{max(self.decimals + self.exponent, 0)}f}"
        if not self.exponent:
            return figures
        return f"{figures}×10{superscript(self.exponent)}" if float(figures) else "0"


def rounding_for(usual: float, largest: float, error: float) -> Rounding:
    """For a number that must stay within `error`, is mostly about `usual` and at most `largest`."""
    needed = decimals_within(error)
    if abs(usual) < 10.0 ** -(needed + MOST_SPARE_DECIMALS - 1):
        return Rounding.of(max(largest, 10.0**-needed), 1, needed)
    wanted = min(USUAL_DIGITS - 1 - exponent_of(usual), needed + MOST_SPARE_DECIMALS)
    return Rounding.of(usual, 1, max(needed, wanted))
