"""The marks around maths in a text, and the patterns within it.

`scene/layout/maths.py` puts the marks there, and typesets what they hold.
"""

OPEN, CLOSE = "\ufdd0", "\ufdd1"  # Unicode keeps these for a program's internal use
MATHS = f"{OPEN}[^{CLOSE}]*{CLOSE}"  # a pattern

# Patterns for the LaTeX that takes arguments.
FRACTION = r"\\[dt]?frac"
FONT = r"\\(?:math(?:rm|bf|it|bfit|sf|tt|cal|scr|bb|frak)|boldsymbol|operatorname|text)"
WITH_ARGUMENT = rf"{FRACTION}|{FONT}|\\sqrt"
FRACTION_AND_TOP = FRACTION + r"\{(?:[^{}]|\{[^{}]*\})*\}"


def number_in_maths(text: str) -> str:
    """In braces, so that it can be a subscript, and with no space after a comma."""
    return "{" + text.replace(",", "{,}").replace("\u202f", r"\,") + "}"
