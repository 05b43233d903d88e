"""The symbols that stand for things, which differ from course to course."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from gdanim.words.numbers import SUBSCRIPT_DIGITS, subscript

MOST_SPELLED_OUT = 3  # parameters, where no one letter stands for them all
_CIRCUMFLEX = "\u0302"
# gdanim's own symbols, as they stand in a sentence. In Spanish, a lone y is a word.
_IN_TEXT = {"θ": "theta", "α": "alpha", "β": "beta", "ε": "epsilon", "λ": "decay", "ŷ": "y_hat"}
_SYMBOL = re.compile(rf"θ([{SUBSCRIPT_DIGITS}]+)|[{''.join(_IN_TEXT)}]|(?<![A-Za-zÀ-ɏ])[Jx](?![A-Za-zÀ-ɏ'’])")
# What these are written as, in turn, when their letter stands for something else.
SPARE_LETTERS = {
    "alpha": "ηγρτ",
    "J": "LECF",
    "beta": "γμρν",
    "epsilon": "δξζι",
    "decay": "κρωχ",
    "probability": "qπPQ",
    "velocity": "mzVM",
    "squares": "rGSR",
}


def _stem(symbol: str) -> str:
    return symbol.rstrip(SUBSCRIPT_DIGITS)


@dataclass(frozen=True)
class Notation:
    """Each symbol can be used in any of the catalogue's messages, as in "{alpha} = {lr}"."""

    theta: str = "θ"  # all the parameters together
    alpha: str = "α"
    J: str = "J"
    beta: str = "β"
    epsilon: str = "ε"
    decay: str = "λ"
    y_hat: str = "ŷ"
    probability: str = "p"  # a classifier's prediction
    velocity: str = "v"  # an optimizer's memory of gradients
    squares: str = "s"  # and of their squares
    x: str = "x"
    y: str = "y"
    named: Mapping[int, str] = field(default_factory=dict, hash=False)  # parameters with names of their own
    letter: str | None = None  # that the other parameters are numbered from, if it is not `theta`

    @classmethod
    def from_symbols(cls, symbols: Mapping[str, str]) -> "Notation":
        """`symbols` is as `words.symbols.parse_symbols` gives it. What it leaves out is made to match."""
        named = {int(key[5:]): symbol for key, symbol in symbols.items() if re.fullmatch(r"theta\d+", key)}
        given = {key.replace("lambda", "decay"): symbols[key] for key in symbols if not key[-1].isdigit()}
        if "theta" not in given and 1 in named:
            letter = _stem(named[1])
            given |= {"letter": letter, "theta": letter}
            if _stem(intercept := named.get(0, letter)) != letter:
                given["theta"] = f"({intercept}, {letter})"
            elif 0 not in named and letter == named[1]:  # one slope was renamed, and the intercept is θ₀
                named[0] = cls.theta + subscript(0)
                given["theta"] = cls.theta
        if "y_hat" in given:
            given["probability"] = given["y_hat"]
        if len(given.get("y", "")) == 1:
            given.setdefault("y_hat", unicodedata.normalize("NFC", given["y"] + _CIRCUMFLEX))
        return cls(**given, named=named).clear_of(symbols.values(), keep=given)

    def clear_of(self, taken: Collection[str], keep: Collection[str] = ()) -> "Notation":
        """With spare letters in place of those that are `taken`, except for the fields in `keep`."""
        stems = {_stem(symbol) for symbol in taken}
        in_use = stems | set(self.symbols.values())
        moved: dict[str, Any] = {}
        for name, spares in SPARE_LETTERS.items():
            if name not in keep and (symbol := self.symbols[name]) in stems:
                moved[name] = next((spare for spare in spares if spare not in in_use), symbol + "′")
                in_use.add(moved[name])
        return replace(self, **moved)

    def beside(self, variables: Collection[str], function: str = "") -> "Notation":
        """For a formula, whose own letters come first."""
        if not function:
            return self.clear_of(variables)
        return replace(self, J=function).clear_of([*variables, function], keep=["J"])

    @property
    def symbols(self) -> dict[str, str]:
        return {item.name: getattr(self, item.name) for item in fields(self) if item.type is str}

    def parameter(self, number: int) -> str:
        return self.named.get(number) or (self.letter or self.theta) + subscript(number)

    def parameters(self, first: int, count: int) -> list[str]:
        """A model's. A slope that is w on its own is w₁ beside w₂."""
        names = {number: self.parameter(number) for number in range(first, first + count)}
        if 1 in names and names.get(2) == names[1] + subscript(2):
            names[1] += subscript(1)
        return list(names.values())

    def vector(self, names: Sequence[str]) -> str:
        """What stands for these parameters together: θ for θ₀ and θ₁, but (b, w) or (x, y)."""
        if len(names) == 1:
            return names[0]
        if len(names) > MOST_SPELLED_OUT or all(_stem(name) == self.theta for name in names):
            return self.theta
        return f"({', '.join(names)})"

    def feature(self, number: int) -> str:
        """One of several, counted from 1."""
        return self.x + subscript(number)

    def rewritten(self, text: str) -> str:
        """A sentence that was written in gdanim's own symbols, in these."""

        def renamed(match: re.Match[str]) -> str:
            if match[1]:
                return self.parameter(int(unicodedata.normalize("NFKC", match[1])))
            return self.symbols[_IN_TEXT.get(match[0], match[0])]

        return _SYMBOL.sub(renamed, text)
