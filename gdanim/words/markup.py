"""The marks around maths in a text. `scene/layout/maths.py` puts them there, and typesets what they hold."""

OPEN, CLOSE = "\ufdd0", "\ufdd1"  # Unicode keeps these for a program's internal use
MATHS = f"{OPEN}[^{CLOSE}]*{CLOSE}"  # a pattern


def number_in_maths(text: str) -> str:
    """In braces, so that it can be a subscript, and with no space after a comma."""
    return "{" + text.replace(",", "{,}").replace("\u202f", r"\,") + "}"
