"""A typed formula to a function. The text is parsed by the grammar below, and never run as Python.

formula = [name "(" variable ["," variable] ")" "="] sum
sum     = product {("+" | "-") product}
product = signed {("*" | "/") signed}
signed  = ("+" | "-") signed | atom [("^" | "**") signed]
atom    = number | variable | "pi" | function "(" sum ")" | "(" sum ")"
"""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, NoReturn

import numpy as np

from gdanim.errors import InputError, did_you_mean
from gdanim.landscapes import variables
from gdanim.landscapes.expressions import (
    FUNCTIONS,
    NEGATION,
    OPERATORS,
    Applied,
    Node,
    Operation,
    Variable,
    evaluator,
    slopes_of,
)
from gdanim.landscapes.tape import Runner
from gdanim.landscapes.variables import symbol_of
from gdanim.words.numbers import SUBSCRIPT_DIGITS

MAX_LENGTH = 1000
MAX_DEPTH = 40
MAX_OPERATIONS = 200

_LETTER = rf"[^\W\d{SUBSCRIPT_DIGITS}¹²³⁰-ⁿ¼-¾]"  # of any alphabet; Python counts the ² of x² as one
_NAME = rf"{_LETTER}(?:{_LETTER}|[0-9{SUBSCRIPT_DIGITS}])*"
_TOKEN = re.compile(rf"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|{_NAME}|\*\*|\S")
_HEAD = re.compile(rf"\s*({_NAME})\s*\(\s*({_NAME})\s*(?:,\s*({_NAME})\s*)?\)\s*=")
_SPELLINGS = {"**": "^", "−": "-", "·": "*", "×": "*", "π": "pi"}


class Formula(NamedTuple):
    function: Callable[..., Any]  # of each variable in turn; takes arrays
    slopes: Runner  # by each variable, at a point
    variables: dict[str, str]  # each one's name as it was typed, by its symbol, in order
    name: str  # of the function, if one was typed
    body: str  # the right side


def with_variables(text: str, written: Mapping[str, str]) -> str:
    """A formula's text with each variable as it is `written`, by its symbol."""
    return _TOKEN.sub(lambda token: written.get(symbol_of(token[0]), token[0]), text)


def _spelled(token: str) -> str:
    return token.lower() if token.lower() in ("pi", *FUNCTIONS) else _SPELLINGS.get(token, token)


def _is_variable(token: str) -> bool:
    return token not in ("pi", *FUNCTIONS) and re.fullmatch(_NAME, token) is not None


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        head = _HEAD.match(text)
        self.name, self.body = (head[1], text[head.end() :]) if head else ("", text)
        found = _TOKEN.finditer(text, len(text) - len(self.body))
        self._tokens = [*((_spelled(token[0]), token.start()) for token in found), ("", len(text))]
        self._index = self._depth = self._operations = 0
        self._has_head = head is not None
        self._names = [token for token, _ in self._tokens if _is_variable(token)]
        self._all_symbols = set(map(symbol_of, self._names))
        self.variables = self._declared(head) if head else self._used()

    def _declared(self, head: re.Match[str]) -> dict[str, str]:
        names = [name for name in head.groups()[1:] if name]
        declared = {symbol_of(name): name for name in names if _is_variable(_spelled(name))}
        if len(declared) < len(names):
            raise InputError(f"In {head[0].strip()[:60]} each variable needs a name of its own.")
        return declared

    def _used(self) -> dict[str, str]:
        """Any beyond the first two are left out, and refused when the parser comes to them."""
        typed: dict[str, str] = {}
        for name in self._names:
            if len(typed) < variables.MOST:
                typed.setdefault(symbol_of(name), name)
        return {symbol: typed.get(symbol, symbol) for symbol in variables.in_order(typed)}

    def fail(self, complaint: str, index: int | None = None) -> NoReturn:
        column = self._tokens[self._index if index is None else index][1]
        start = max(0, column - 40)
        excerpt = re.sub(r"\s", " ", self._text[start : column + 30])
        raise InputError(
            f"Formula, character {column + 1}: {complaint}\n  {excerpt}\n  {' ' * (column - start)}^"
        )

    @property
    def _next(self) -> str:
        return self._tokens[self._index][0]

    def _advance(self) -> int:
        self._index += 1
        return self._index - 1

    def _apply(self, operation: Operation, index: int, *operands: Node) -> Node:
        if all(isinstance(operand, np.float64) for operand in operands):
            with np.errstate(all="ignore"):
                return self._finite(operation.function(*operands), index)
        self._operations += 1
        if self._operations > MAX_OPERATIONS:
            self.fail(f"more than {MAX_OPERATIONS} operations.", index)
        return Applied(operation, operands)

    def _finite(self, value: Any, index: int) -> np.float64:
        if not np.isfinite(value):
            self.fail("this is too large, or is not a real number.", index)
        return np.float64(value)

    def _chain(self, symbols: tuple[str, ...], operand: Callable[[], Node]) -> Node:
        node = operand()
        while (symbol := self._next) in symbols:
            node = self._apply(OPERATORS[symbol], self._advance(), node, operand())
        return node

    def _sum(self) -> Node:
        return self._chain(("+", "-"), lambda: self._chain(("*", "/"), self._signed))

    def _signed(self) -> Node:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            self.fail(f"nested more than {MAX_DEPTH} deep.")
        if (sign := self._next) in ("+", "-"):
            index, node = self._advance(), self._signed()
            node = self._apply(NEGATION, index, node) if sign == "-" else node
        else:
            node = self._atom()
            if self._next == "^":
                node = self._apply(OPERATORS["^"], self._advance(), node, self._signed())
        self._depth -= 1
        return node

    def _bracketed(self) -> Node:
        if self._next != "(":
            self.fail("expected '('.")
        self._advance()
        node = self._sum()
        self._expect(")")
        return node

    def _atom(self) -> Node:
        token = self._next
        if token == "(":
            return self._bracketed()
        if token in FUNCTIONS:
            return self._apply(FUNCTIONS[token], self._advance(), self._bracketed())
        if _is_variable(token):
            return self._variable(token)
        if token == "pi" or re.match(r"\.?[0-9]", token):
            return self._finite(np.pi if token == "pi" else float(token), self._advance())
        self.fail(f"expected a number, a name or '(', not {repr(token) if token else 'the end'}.")

    def _variable(self, name: str) -> Node:
        symbols, symbol = list(self.variables), symbol_of(name)
        if self._tokens[self._index + 1][0] == "(" and len(symbol) > 1:
            hint = did_you_mean(name, FUNCTIONS) or " Write a product with *."
            self.fail(f"unknown name {name[:30]!r}; the functions are {', '.join(FUNCTIONS)}.{hint}")
        is_declared = self._has_head and symbol in symbols
        if not is_declared and (slip := variables.slip_in(name, self._all_symbols, list(FUNCTIONS))):
            self.fail(slip)
        if symbol not in symbols:
            known = list(self.variables.values())
            self.fail(
                f"unknown name {name!r}. A formula has one or two variables, and this one's "
                f"{'are' if known[1:] else 'is'} {' and '.join(known)}.{did_you_mean(name, known)}"
            )
        self._advance()
        return Variable(symbols.index(symbol))

    def _expect(self, closer: str) -> None:
        token = self._next
        if token == closer:
            self._advance()
        elif not token:
            self.fail("a ')' is missing.")
        elif token == "(" or re.match(rf"[0-9]|{_LETTER}", token):
            self.fail("an operator is missing; write a product with *, as in 2*x.")
        else:
            hint = {
                ",": " Write decimals with a point.",
                "²": " Write ^2.",
                "=": " Give only the right side, or start as in f(w, b) =.",
            }
            self.fail(f"unexpected {token[:30]!r}.{hint.get(token, '')}")

    def whole(self) -> Node:
        node = self._sum()
        self._expect("")
        return node


def parse(text: str) -> Formula:
    if len(text) > MAX_LENGTH:
        raise InputError(
            f"Formula, character {MAX_LENGTH + 1}: longer than the limit of {MAX_LENGTH} characters."
        )
    parser = _Parser(text)
    node = parser.whole()
    if isinstance(node, np.float64):
        raise InputError("The formula is a constant. Use one or two variables, such as x and y.")
    evaluate, slopes = evaluator(node), slopes_of(node, len(parser.variables))
    return Formula(lambda *point: evaluate(point), slopes, parser.variables, parser.name, parser.body)
