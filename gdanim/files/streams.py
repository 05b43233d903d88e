"""Text that can be printed whatever the encoding of the user's standard output."""

import sys
import unicodedata
from typing import TypeVar

Class = TypeVar("Class", bound=type)

# The symbols that gdanim itself writes. Subscripts and superscripts fall back on plain digits.
_SPELLED = {"α": "alpha", "β": "beta", "θ": "theta", "σ": "sigma", "→": "->", "−": "-", "ŷ": "y-hat"}


def printable(text: str) -> str:
    """`text`, with whatever standard output cannot encode spelled out or escaped."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"

    def spelled(character: str) -> str:
        if character.encode(encoding, "ignore"):
            return character
        plain = _SPELLED.get(character) or unicodedata.normalize("NFKC", character)
        return plain if plain.isascii() else character.encode("ascii", "backslashreplace").decode()

    return text if text.isascii() else "".join(map(spelled, text))


def printable_repr(cls: Class) -> Class:
    """A class decorator. Redirected output on Windows is in a legacy code page, where print("α") raises."""
    full_repr = vars(cls)["__repr__"]

    def __repr__(self: object) -> str:
        return printable(full_repr(self))

    cls.__repr__ = __repr__  # type: ignore[method-assign, assignment]
    return cls
