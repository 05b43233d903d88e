"""Reading symbols as people type them: eta, \\eta and η are one, and so are w0, w_0 and w₀."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from gdanim.errors import did_you_mean
from gdanim.words.notation import Notation
from gdanim.words.numbers import subscript

LONGEST_SYMBOL = 12  # characters

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma tau "
    "upsilon phi chi psi omega"
)
GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεζηθικλμνξοπρστυφχψω", strict=True))
_LETTERS = {
    **GREEK,
    **{name.title(): letter.upper() for name, letter in GREEK.items()},
    **{f"var{name}": GREEK[name] for name in ("epsilon", "theta", "phi")},
    "ell": "ℓ",
}
_SCRIPT_CAPITALS = {"L": "ℒ", "E": "ℰ", "R": "ℛ"}

KEYS = ("theta", "theta0", "theta1", "alpha", "J", "beta", "epsilon", "lambda", "y_hat", "x", "y")
# By spelling in lower case, without separators.
_KEYS = {
    **{key.lower().replace("_", ""): key for key in KEYS},
    **{GREEK[key]: key for key in KEYS if key in GREEK},
    **dict.fromkeys(("lr", "rate", "learningrate"), "alpha"),
    **dict.fromkeys(("cost", "loss"), "J"),
    **dict.fromkeys(("ŷ", "haty"), "y_hat"),
    "eps": "epsilon",
    "decay": "lambda",
    "momentum": "beta",
    "intercept": "theta0",
    "slope": "theta1",
}
_EXAMPLE = '"theta0=b theta1=w alpha=η J=L"'


def as_symbol(name: str) -> str:
    """A name as mathematics writes it: theta_0 is θ₀."""
    parts = re.fullmatch(r"([^\W\d_]+)(?:_?([0-9]+))?", name)
    if parts is None or ((parts[2] or "1").startswith("0") and parts[2] != "0"):
        return name
    return _LETTERS.get(parts[1], parts[1]) + (subscript(int(parts[2])) if parts[2] else "")


def _spelling(typed: str) -> str:
    return re.sub(r"[-_\\{}\s]", "", unicodedata.normalize("NFKC", typed).lower())


def _key_of(typed: str) -> str | None:
    if numbered := re.fullmatch(r"(?:theta|θ)([0-9]{1,4})", _spelling(typed)):
        return f"theta{int(numbered[1])}"
    return _KEYS.get(_spelling(typed))


def _unknown(name: str, symbol: str) -> ValueError:
    if _key_of(symbol):
        hint = f" gdanim's name comes first: did you mean {symbol.strip()[:40]}={name[:40]}?"
    else:  # eta is a letter of its own, and no slip for beta
        hint = "" if name in _LETTERS else did_you_mean(_spelling(name), KEYS)
    return ValueError(f"has no symbol named {name[:40]!r}; there are {', '.join(KEYS)}.{hint}")


def _without_tex(typed: str) -> str:
    """The little TeX that a single symbol needs."""
    text = re.sub(r"^(?:\$|\\\()(.+?)(?:\$|\\\))$", r"\1", typed)
    text = re.sub(r"\\([A-Za-z]+)", lambda match: _LETTERS.get(match[1], match[0]), text)
    text = re.sub(r"\\mathcal\{(\w)\}", lambda match: _SCRIPT_CAPITALS.get(match[1], match[1]), text)
    text = re.sub(r"\\hat\{(\w)\}", "\\1\u0302", text)
    return unicodedata.normalize("NFC", re.sub(r"_\{([0-9]+)\}", r"_\1", text))


def _symbol(key: str, typed: Any) -> str:
    if not isinstance(typed, str) or not typed.strip():
        raise ValueError(f"needs a symbol for {key}, as in {_EXAMPLE}, not {typed!r:.40}")
    if not typed.strip(" ").isprintable():
        raise ValueError(
            f"has {typed!r:.40} for {key}: between double quotes, a backslash starts an escape. "
            "Put it between single quotes"
        )
    symbol = as_symbol(_without_tex(typed.strip()[:100]))
    if "\\" in symbol:
        raise ValueError(f"cannot typeset {typed[:40]}. Give the character itself, or a Greek letter's name")
    if re.search(r"[\s,;=]", re.sub(r"\(.*\)", "", symbol)):
        raise ValueError(f"takes NAME=SYMBOL pairs, as in {_EXAMPLE}; {typed[:40]!r} is not one symbol")
    if len(symbol) > LONGEST_SYMBOL:
        raise ValueError(f"takes symbols of at most {LONGEST_SYMBOL} characters, not {typed[:40]!r}")
    return symbol


def _pairs(value: Any) -> list[tuple[Any, Any]]:
    if isinstance(value, Mapping):
        return list(value.items())
    if isinstance(value, list | tuple):
        return [pair for item in value for pair in _pairs(item)]
    # A pair starts where a name and "=" do, so that h(x, w) stays whole.
    parts = re.split(r"[,;\s]+(?=[^,;\s=]+ ?=)", " ".join(str(value).split()).strip(",; "))
    pairs = [part.partition("=") for part in parts if part]
    if not all(sign for _, sign, _ in pairs):
        raise ValueError(f"takes NAME=SYMBOL pairs, as in {_EXAMPLE}, not {value!r:.60}")
    return [(name, symbol) for name, _, symbol in pairs]


def _check_distinct(notation: Notation) -> None:
    numbers = sorted({0, 1, 2, *notation.named})
    parameters = [notation.parameter(number) for number in numbers]
    others = [notation.alpha, notation.J, notation.beta, notation.epsilon, notation.decay]
    for names in ([*parameters, *others], [notation.theta, *others], [notation.x, notation.y]):
        if len(set(names)) < len(names):
            raise ValueError(f"gives two things the same symbol, {max(names, key=names.count)}")


def parse_symbols(value: Any) -> dict[str, str]:
    """From text such as "theta0=b alpha=eta", or a dict. The result's keys are as in KEYS, or thetaN."""
    symbols: dict[str, str] = {}
    for name, typed in _pairs(value):
        key = _key_of(str(name))
        if key is None:
            raise _unknown(str(name).strip(), str(typed))
        if symbols.setdefault(key, symbol := _symbol(key, typed)) != symbol:
            raise ValueError(f"gives {key} twice, as {symbols[key]} and {symbol}")
    _check_distinct(Notation.from_symbols(symbols))
    return symbols


def symbols_over(shared: Mapping[str, str], own: Mapping[str, str]) -> dict[str, str]:
    """Both sets. A letter of its `own` for all the parameters displaces the shared names of single ones."""
    kept = {key: shared[key] for key in shared if not ("theta" in own and key.startswith("theta"))}
    return kept | dict(own)
