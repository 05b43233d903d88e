"""A parsed formula as a tree, and the functions that give its value and its slopes."""

import math
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from gdanim.landscapes.tape import Runner, Tape, Term


class Operation(NamedTuple):
    function: Callable[..., Any]  # takes arrays, and autograd can follow it
    of_floats: Callable[..., float]  # the same but many times quicker; it raises where numpy would give NaN
    slopes: tuple[Callable[..., Term | float], ...]  # by each operand, from the result and the operands


def _arithmetic(function: Callable[..., Any], *slopes: Callable[..., Term | float]) -> Operation:
    return Operation(function, function, slopes)


def _sign(a: float) -> float:
    return float((a > 0) - (a < 0))


FUNCTIONS = {
    "sin": Operation(np.sin, math.sin, (lambda result, a: a.through(math.cos),)),
    "cos": Operation(np.cos, math.cos, (lambda result, a: -a.through(math.sin),)),
    "exp": Operation(np.exp, math.exp, (lambda result, a: result,)),
    "log": Operation(np.log, math.log, (lambda result, a: 1 / a,)),
    "sqrt": Operation(np.sqrt, math.sqrt, (lambda result, a: 0.5 / result,)),
    "abs": Operation(np.abs, abs, (lambda result, a: a.through(_sign),)),
    "tanh": Operation(np.tanh, math.tanh, (lambda result, a: a.through(math.cosh) ** -2,)),
}
OPERATORS = {
    "+": _arithmetic(operator.add, lambda result, a, b: 1, lambda result, a, b: 1),
    "-": _arithmetic(operator.sub, lambda result, a, b: 1, lambda result, a, b: -1),
    "*": _arithmetic(operator.mul, lambda result, a, b: b, lambda result, a, b: a),
    "/": _arithmetic(operator.truediv, lambda result, a, b: 1 / b, lambda result, a, b: -(result / b)),
    "^": Operation(
        operator.pow,
        math.pow,
        (lambda result, a, b: b * a ** (b - 1), lambda result, a, b: result * a.through(math.log)),
    ),
}
NEGATION = _arithmetic(operator.neg, lambda result, a: -1)


class Variable(NamedTuple):
    place: int


class Applied(NamedTuple):
    operation: Operation
    operands: tuple["Node", ...]


Node = np.float64 | Variable | Applied  # a part without variables is worked out while parsing
Point = tuple[Any, ...]  # a number, or an array, for each variable


def evaluator(node: Node) -> Callable[[Point], Any]:
    if isinstance(node, Variable):
        return operator.itemgetter(node.place)
    if not isinstance(node, Applied):
        return lambda point: node
    function, operands = node.operation.function, [evaluator(operand) for operand in node.operands]
    return lambda point: function(*[operand(point) for operand in operands])


def slopes_of(formula: Node, size: int) -> Runner:
    """Backpropagation, written down once. That is far quicker than tracing the formula at every step."""
    tape = Tape(size)
    values: dict[int, Term] = {}  # of each node, by its id
    slopes: dict[int, Term] = {}  # of the formula, by each variable

    def forward(node: Node) -> Term:
        if isinstance(node, Applied):
            first, *others = map(forward, node.operands)
            value = first.through(node.operation.of_floats, *others)
        else:
            value = tape.variables[node.place] if isinstance(node, Variable) else Term(tape, float(node))
        values[id(node)] = value
        return value

    def backward(node: Variable | Applied, slope: Term) -> None:
        """`slope` is the formula's, by this node."""
        if isinstance(node, Variable):
            slopes[node.place] = slopes[node.place] + slope if node.place in slopes else slope
            return
        known = [values[id(each)] for each in (node, *node.operands)]
        for operand, rule in zip(node.operands, node.operation.slopes, strict=True):
            if not isinstance(operand, np.float64):
                backward(operand, slope * rule(*known))

    assert not isinstance(formula, np.float64)
    forward(formula)
    backward(formula, Term(tape, 1.0))
    return tape.runner([slopes.get(place, Term(tape, 0.0)) for place in range(size)])
