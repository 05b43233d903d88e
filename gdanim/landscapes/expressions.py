"""A parsed formula as a tree, and the functions that give its value and its slopes."""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import autograd.numpy as differentiable
import numpy as np


class Operation(NamedTuple):
    function: Callable[..., Any]  # takes arrays, and autograd can follow it
    of_floats: Callable[..., float]  # the same but many times quicker; it raises where numpy would give NaN
    slopes: tuple[Callable[..., float], ...]  # by each operand, from the result and the operands


def _arithmetic(function: Callable[..., Any], *slopes: Callable[..., float]) -> Operation:
    return Operation(function, function, slopes)


FUNCTIONS = {
    "sin": Operation(differentiable.sin, math.sin, (lambda result, a: math.cos(a),)),
    "cos": Operation(differentiable.cos, math.cos, (lambda result, a: -math.sin(a),)),
    "exp": Operation(differentiable.exp, math.exp, (lambda result, a: result,)),
    "log": Operation(differentiable.log, math.log, (lambda result, a: 1 / a,)),
    "sqrt": Operation(differentiable.sqrt, math.sqrt, (lambda result, a: 0.5 / result,)),
    "abs": Operation(differentiable.abs, abs, (lambda result, a: (a > 0) - (a < 0),)),
    "tanh": Operation(differentiable.tanh, math.tanh, (lambda result, a: math.cosh(a) ** -2,)),
}
OPERATORS = {
    "+": _arithmetic(operator.add, lambda result, a, b: 1.0, lambda result, a, b: 1.0),
    "-": _arithmetic(operator.sub, lambda result, a, b: 1.0, lambda result, a, b: -1.0),
    "*": _arithmetic(operator.mul, lambda result, a, b: b, lambda result, a, b: a),
    "/": _arithmetic(operator.truediv, lambda result, a, b: 1 / b, lambda result, a, b: -result / b),
    "^": Operation(
        operator.pow,
        math.pow,
        (lambda result, a, b: b * a ** (b - 1), lambda result, a, b: result * math.log(a)),
    ),
}
NEGATION = _arithmetic(operator.neg, lambda result, a: -1.0)


class Variable(NamedTuple):
    place: int


class Applied(NamedTuple):
    operation: Operation
    operands: tuple["Node", ...]


Node = np.float64 | Variable | Applied  # a part without variables is worked out while parsing
Point = tuple[Any, ...]  # a number, or an array, for each variable
Sloped = tuple[float, float, float]  # a value, and its slope by each of two variables
WithSlopes = Callable[[Sequence[float]], Sloped]


def evaluator(node: Node) -> Callable[[Point], Any]:
    if isinstance(node, Variable):
        return operator.itemgetter(node.place)
    if not isinstance(node, Applied):
        return lambda point: node
    function, operands = node.operation.function, [evaluator(operand) for operand in node.operands]
    return lambda point: function(*[operand(point) for operand in operands])


def with_slopes(node: Node) -> WithSlopes:
    """The chain rule, laid out once. It is far quicker than tracing the formula at every step."""
    if isinstance(node, Variable):
        place, by_first, by_second = node.place, float(node.place == 0), float(node.place == 1)
        return lambda point: (point[place], by_first, by_second)
    assert isinstance(node, Applied)
    match node.operands:
        case (only,):
            return _of_one(node.operation, with_slopes(only))
        case (np.float64() as number, other):
            return _with_number_first(node.operation, float(number), with_slopes(other))
        case (other, np.float64() as number):
            return _with_number_last(node.operation, with_slopes(other), float(number))
    return _of_two(node.operation, *map(with_slopes, node.operands))


def _of_one(operation: Operation, operand: WithSlopes) -> WithSlopes:
    _, function, (slope,) = operation

    def evaluate(point: Sequence[float]) -> Sloped:
        a, a_by_first, a_by_second = operand(point)
        result = function(a)
        by_a = slope(result, a)
        return result, by_a * a_by_first, by_a * a_by_second

    return evaluate


def _with_number_first(operation: Operation, a: float, right: WithSlopes) -> WithSlopes:
    _, function, (_, slope) = operation

    def evaluate(point: Sequence[float]) -> Sloped:
        b, b_by_first, b_by_second = right(point)
        result = function(a, b)
        by_b = slope(result, a, b)
        return result, by_b * b_by_first, by_b * b_by_second

    return evaluate


def _with_number_last(operation: Operation, left: WithSlopes, b: float) -> WithSlopes:
    _, function, (slope, _) = operation

    def evaluate(point: Sequence[float]) -> Sloped:
        a, a_by_first, a_by_second = left(point)
        result = function(a, b)
        by_a = slope(result, a, b)
        return result, by_a * a_by_first, by_a * a_by_second

    return evaluate


def _of_two(operation: Operation, left: WithSlopes, right: WithSlopes) -> WithSlopes:
    _, function, (left_slope, right_slope) = operation

    def evaluate(point: Sequence[float]) -> Sloped:
        a, a_by_first, a_by_second = left(point)
        b, b_by_first, b_by_second = right(point)
        result = function(a, b)
        by_a, by_b = left_slope(result, a, b), right_slope(result, a, b)
        return result, by_a * a_by_first + by_b * b_by_first, by_a * a_by_second + by_b * b_by_second

    return evaluate
