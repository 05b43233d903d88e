"""Numbers as people read them."""

import math

SUBSCRIPT_DIGITS = "₀₁₂₃₄₅₆₇₈₉"
_SUBSCRIPTS = str.maketrans("0123456789", SUBSCRIPT_DIGITS)
_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def subscript(number: int) -> str:
    return str(number).translate(_SUBSCRIPTS)


def superscript(number: int) -> str:
    return str(number).translate(_SUPERSCRIPTS)


def significant(value: float, digits: int = 4) -> str:
    """About that many digits, in plain decimals unless the number is very large or very small."""
    if math.isfinite(value) and 10 ** (digits - 1) <= abs(value) < 1e9:
        return f"{value:.0f}"
    return f"{value + 0.0:.{digits}g}"


def exact(value: float) -> str:
    """A number that the user typed, as they would have typed it."""
    return f"{value:.10g}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
