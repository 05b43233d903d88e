"""Which of a formula's names are its variables, and in what order --start gives them."""

import re
import unicodedata
from collections.abc import Collection, Sequence

from gdanim.words.symbols import GREEK, as_symbol

USUAL = ("x", "y")
MOST = 2
LONGEST_NAME = 20  # characters

# Names that a reader would take for a number.
_NOT_VARIABLES = {
    "e": "'e' cannot be a variable. For Euler's number write exp(1), and exp(x) for e^x.",
    "inf": "'inf' cannot be a variable, and numbers must be finite.",
    "nan": "'nan' cannot be a variable, and numbers must be finite.",
}


def symbol_of(name: str) -> str:
    """The same for all spellings of a variable: theta0, theta_0 and θ₀, or x and X."""
    plain = unicodedata.normalize("NFKC", name)
    return plain.lower() if plain.lower() in USUAL else as_symbol(plain)


def _alphabetical(symbol: str) -> tuple[str, int, str]:
    plain = unicodedata.normalize("NFKC", symbol)
    letters = plain.rstrip("0123456789")
    return letters.lower(), int(plain[len(letters) :] or -1), symbol


def in_order(symbols: Collection[str]) -> list[str]:
    """Alphabetical, so that rearranging a formula never swaps its axes. One in y alone still has an x."""
    return list(USUAL) if set(symbols) == {"y"} else sorted(symbols, key=_alphabetical)


def slip_in(name: str, symbols: Collection[str], functions: Sequence[str]) -> str | None:
    """Why a name is a mistake and not a variable, if it is. `symbols` are those of all the names."""
    if len(name) > LONGEST_NAME:
        return f"a name has at most {LONGEST_NAME} characters."
    if name.lower() in GREEK or name in GREEK.values():
        return None

    def is_factor(part: str) -> bool:
        return part.lower() in ("pi", "π") or symbol_of(part) in (*USUAL, *symbols)

    for place in range(1, len(name)):
        before, after = name[:place], name[place:]
        if before.lower() in functions and (is_factor(after) or re.fullmatch(r"[^\W_]|\d+", after)):
            return f"unknown name {name!r}. Did you mean {before.lower()}({after})?"
        if is_factor(before) and is_factor(after):
            return f"unknown name {name!r}. Did you mean {before}*{after}?"
    return _NOT_VARIABLES.get(name)
