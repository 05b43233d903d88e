"""LaTeX as people write it: respelled for mathtext, and read out as plain text."""

import logging
import re
import unicodedata
from collections.abc import Iterator

from matplotlib.font_manager import FontProperties
from matplotlib.mathtext import MathTextParser

from gdanim.words.markup import FONT, FRACTION, FRACTION_AND_TOP, WITH_ARGUMENT

MATHS_FONT = "stix"

# Common commands that mathtext lacks, each with what it has instead.
_SPELLINGS = {
    r"\le": r"\leq",
    r"\ge": r"\geq",
    r"\tfrac": r"\frac",
    r"\bm": r"\boldsymbol",
    r"\lVert": r"\Vert",
    r"\rVert": r"\Vert",
    r"\lvert": r"\vert",
    r"\rvert": r"\vert",
    r"\argmin": r"\operatorname{arg\,min}",
    r"\argmax": r"\operatorname{arg\,max}",
}
_COMMAND = r"\\[A-Za-z]+"
_UNBRACED = rf"\s*({_COMMAND}|[^\W_])"  # an argument of one symbol, which LaTeX takes without braces

_ACCENTS = {
    r"\hat": "\u0302",
    r"\widehat": "\u0302",
    r"\tilde": "\u0303",
    r"\widetilde": "\u0303",
    r"\bar": "\u0304",
    r"\overline": "\u0304",
    r"\dot": "\u0307",
    r"\ddot": "\u0308",
    r"\vec": "\u20d7",
}
_SCRIPTS = {
    "^": dict(zip("0123456789+−=()ijkntT⊤′*", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁱʲᵏⁿᵗᵀᵀ′*", strict=True)),
    "_": dict(zip("0123456789+−=()ijkmnt", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ᵢⱼₖₘₙₜ", strict=True)),
}
_PLAIN = {"-": "−", "~": " ", r"\left": "", r"\right": "", r"\!": ""}


def respelled(formula: str) -> str:
    formula = formula.replace(":=", r":\!\!=")  # mathtext spaces the two signs apart
    formula = re.sub(_COMMAND, lambda command: _SPELLINGS.get(command[0], command[0]), formula)
    formula = re.sub(rf"({WITH_ARGUMENT})(?![A-Za-z]){_UNBRACED}", r"\1{\2}", formula)
    return re.sub(rf"({FRACTION_AND_TOP}){_UNBRACED}", r"\1{\2}", formula)


def characters_drawn(formula: str) -> str:
    """What mathtext draws for it, with ¤ for each that its fonts lack. Bad maths is a ValueError."""
    log, quiet = logging.getLogger("matplotlib.mathtext"), logging.Filter("nothing")
    log.addFilter(quiet)  # it reports each ¤
    try:
        parsed = MathTextParser("path").parse(f"${formula}$", prop=FontProperties(math_fontfamily=MATHS_FONT))
    finally:
        log.removeFilter(quiet)
    return "".join(chr(glyph[2]) for glyph in parsed.glyphs)


def read_out(formula: str) -> str:
    r"""One line for a formula that mathtext accepts: \frac{1}{2m} is 1/(2m), and \hat{y}_i is ŷᵢ."""
    tokens = iter(re.findall(rf"{_COMMAND}|\\.|.", formula))
    return " ".join(unicodedata.normalize("NFC", _read_until("}", tokens)).split())


def _read_until(closing: str, tokens: Iterator[str]) -> str:
    return "".join(_read(token, tokens) for token in iter(lambda: next(tokens, closing), closing))


def _argument(tokens: Iterator[str]) -> str:
    return _read(next((token for token in tokens if token != " "), ""), tokens).strip()


def _bracketed(text: str) -> str:
    """Unless it is one number, word or symbol."""
    return text if len(text) == 1 or text.isalpha() or re.fullmatch(r"[\d.]+", text) else f"({text})"


def _read(token: str, tokens: Iterator[str]) -> str:
    """The token, with the arguments that it takes from those after it."""
    if token == "{":
        return _read_until("}", tokens)
    if token in _SCRIPTS:
        script, small = _argument(tokens), _SCRIPTS[token]
        if set(script) <= small.keys():
            return "".join(small[character] for character in script)
        return token + _bracketed(script)
    if token in _ACCENTS:
        return _argument(tokens) + _ACCENTS[token]
    if re.fullmatch(FRACTION, token):
        return f"{_bracketed(_argument(tokens))}/{_bracketed(_argument(tokens))} "
    if re.fullmatch(FONT, token):
        return _argument(tokens)
    if token == r"\sqrt":
        under = _argument(tokens)
        if under == "[":
            return f"root {_read_until(']', tokens)} of {_bracketed(_argument(tokens))}"
        return "√" + _bracketed(under)
    if token in _PLAIN or not token.startswith("\\"):
        return _PLAIN.get(token, token)
    try:
        return characters_drawn(token) or " "
    except ValueError:  # a rarer command with arguments, such as \binom
        return f" {token[1:]} "
