"""A typed formula to a function. The text is parsed by the grammar below, and never run as Python.

sum     = product {("+" | "-") product}
product = signed {("*" | "/") signed}
signed  = ("+" | "-") signed | atom [("^" | "**") signed]
atom    = number | "x" | "y" | "pi" | function "(" sum ")" | "(" sum ")"
"""

import operator
import re
from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn

import autograd.numpy as differentiable
import numpy as np

from gdanim.errors import InputError, did_you_mean

MAX_LENGTH = 1000
MAX_DEPTH = 40
MAX_OPERATIONS = 200

FUNCTIONS = {
    name: getattr(differentiable, name) for name in ("sin", "cos", "exp", "log", "sqrt", "abs", "tanh")
}
OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
}
VARIABLES = ("x", "y")
_TOKEN = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|[A-Za-z_][A-Za-z_0-9]*|\*\*|\S")
_SPELLINGS = {"**": "^", "−": "-", "·": "*", "×": "*", "π": "pi"}

Evaluator = Callable[[tuple[Any, ...]], Any]
Node = np.float64 | Evaluator  # a part without variables is worked out while parsing


class Formula(NamedTuple):
    function: Callable[..., Any]  # of x, or of x and y; takes arrays
    size: int


def _evaluator(node: Node) -> Evaluator:
    return node if callable(node) else lambda point: node


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = [(_SPELLINGS.get(m[0], m[0].lower()), m.start()) for m in _TOKEN.finditer(text)]
        self._tokens.append(("", len(text)))
        self._index = self._depth = self._operations = self.size = 0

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

    def _apply(self, operation: Callable[..., Any], index: int, *operands: Node) -> Node:
        if not any(callable(operand) for operand in operands):
            with np.errstate(all="ignore"):
                return self._finite(operation(*operands), index)
        self._operations += 1
        if self._operations > MAX_OPERATIONS:
            self.fail(f"more than {MAX_OPERATIONS} operations.", index)
        evaluators = [_evaluator(operand) for operand in operands]
        return lambda point: operation(*[evaluate(point) for evaluate in evaluators])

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
            node = self._apply(operator.neg, index, node) if sign == "-" else node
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
        if token in VARIABLES:
            self._advance()
            self.size = max(self.size, VARIABLES.index(token) + 1)
            return operator.itemgetter(VARIABLES.index(token))
        if token == "pi" or re.match(r"\.?[0-9]", token):
            return self._finite(np.pi if token == "pi" else float(token), self._advance())
        if token.isidentifier():
            known = [*VARIABLES, "pi", *FUNCTIONS]
            self.fail(
                f"unknown name {token[:30]!r}; known are {', '.join(known)}.{did_you_mean(token, known)}"
            )
        self.fail(f"expected a number, a name or '(', not {repr(token) if token else 'the end'}.")

    def _expect(self, closer: str) -> None:
        token = self._next
        if token == closer:
            self._advance()
        elif not token:
            self.fail("a ')' is missing.")
        elif token == "(" or (token.isascii() and token[0].isalnum()):
            self.fail("an operator is missing; write a product with *, as in 2*x.")
        else:
            hint = {
                ",": " Write decimals with a point.",
                "²": " Write ^2.",
                "=": " Give only the right side.",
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
    if not callable(node):
        raise InputError("The formula is a constant. Use x, or x and y.")
    return Formula(lambda *point: node(point), parser.size)
