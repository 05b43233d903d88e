"""What a cell's text means as a number, and which cells are missing."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

ALWAYS_MISSING = frozenset(["", "na", "n/a", "#n/a", "?", "null", "nan", "-nan", "<na>", "nat", "\\n"])
# These can also be one of two labels, as in "none" and "some", or "-" and "+".
MISSING = ALWAYS_MISSING.union(
    ["none", "missing", "n.a.", "–", "—", "…", "#nv"],
    (mark * count for mark in "-.*" for count in range(1, 13)),
)

_CURRENCY = r"[A-Z]{0,2}\$|[¢-¥₠-⃀]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|BRL|SEK|NOK|DKK|PLN|kr|zł"
_DRESSED = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<before>{_CURRENCY}|%)? ?(?P<inner_sign>[-+]?)(?P<bracket>\()?"
    rf"(?:(?P<inside>{_CURRENCY}) ?)?(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?)"
    rf"(?:[eED](?P<exponent>[-+]?[0-9]+))? ?(?P<after>{_CURRENCY}|%)?(?(bracket)\))"
)
_ACCOUNTING_ZERO = re.compile(rf"({_CURRENCY})\s*-|-\s+({_CURRENCY})")  # as a spreadsheet prints it
_TYPOGRAPHY = str.maketrans(
    "−–‐‑－’\u00a0\u202f\u2009％．，０１２３４５６７８９",
    "-----'   %.,0123456789",
    "\u200b\u200e\u200f\ufeff",
)
_LONGEST = 400  # characters; the largest float has 309 digits


def _digits_pattern(mark: str, group: str) -> re.Pattern[str]:
    thousands = rf"[1-9]\d{{0,2}}(?P<group>[{group}' ])\d{{3}}(?:(?P=group)\d{{3}})*"
    lakhs = rf"[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"
    return re.compile(rf"(?:\d*|{thousands}|{lakhs})(?:[{mark}]\d*)?")


_WITH_POINT, _WITH_COMMA = _digits_pattern(".", ","), _digits_pattern(",", ".")
_POINT_TO_PLAIN, _COMMA_TO_PLAIN = str.maketrans("", "", ",' "), str.maketrans(",", ".", ".' ")
# Most cells are bare digits, with at most one mark that cannot be grouping thousands.
_BARE = re.compile(r"-?(?:[0-9]+|(?:0|[0-9]{4,})[.,][0-9]+|[0-9]+[.,](?:[0-9]{1,2}|[0-9]{4,}))")


class Numeral(NamedTuple):
    """A cell's value under each decimal mark; None where it is no number under that mark."""

    with_point: float | None
    with_comma: float | None
    unit: str = ""

    def under(self, mark: str) -> float | None:
        return self.with_point if mark == "." else self.with_comma

    @property
    def is_open(self) -> bool:
        """Whether it is one number or another, as 1,234 is."""
        return None not in self[:2] and self.with_point != self.with_comma


def is_missing(word: str) -> bool:
    return word.lower() in MISSING


def numeral(word: str) -> Numeral | None:
    """Read a stripped cell: 12, -1.5e3, 1.234,5, $1,200, (40), 9.7 %."""
    if len(word) > _LONGEST:
        return None
    if _BARE.fullmatch(word):
        value = float(word.replace(",", "."))
        return Numeral(None if "," in word else value, None if "." in word else value)
    if not (match := _DRESSED.fullmatch(word if word.isascii() else word.translate(_TYPOGRAPHY))):
        zero = _ACCOUNTING_ZERO.fullmatch(word)
        return Numeral(0.0, 0.0, zero[1] or zero[2]) if zero else None
    sign, before, inner_sign, bracket, inside, digits, exponent, after = match.groups("")
    if len(signs := sign + inner_sign + bracket) > 1:
        return None
    prefix, suffix = "-" if signs in ("-", "(") else "", exponent and "e" + exponent
    with_point = with_comma = None
    if _WITH_POINT.fullmatch(digits):
        with_point = float(prefix + digits.translate(_POINT_TO_PLAIN) + suffix)
    # Nobody groups thousands before an exponent, so 1.234e5 has a decimal point and 1,234e5 a decimal comma.
    if _WITH_COMMA.fullmatch(digits) and not (exponent and "." in digits):
        with_comma = float(prefix + digits.translate(_COMMA_TO_PLAIN) + suffix)
        with_point = None if exponent and "," in digits else with_point
    if with_point is None and with_comma is None:
        return None
    return Numeral(with_point, with_comma, before + inside + after)


def proven_mark(numerals: Iterable[Numeral | None]) -> str | None:
    """The decimal mark of most of those numerals that can have only one."""
    votes = Counter(
        "," if number.with_point is None else "." for number in numerals if number and None in number
    )
    return max(".,", key=votes.__getitem__) if votes else None
