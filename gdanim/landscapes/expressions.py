"""A parsed formula as a tree, and the functions that give its value and its slopes."""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import autograd.numpy as differentiable
import numpy as np


class Operation(NamedTuple):
    function: Callable[..., Any]
    slopes: tuple[Callable[..., Any], ...]  # by each operand, from the result and the operands


FUNCTIONS = {
    "sin": Operation(differentiable.sin, (lambda result, a: np.cos(a),)),
    "cos": Operation(differentiable.cos, (lambda result, a: -np.sin(a),)),
    "exp": Operation(differentiable.exp, (lambda result, a: result,)),
    "log": Operation(differentiable.log, (lambda result, a: 1 / a,)),
    "sqrt": Operation(differentiable.sqrt, (lambda result, a: 0.5 / result,)),
    "abs": Operation(differentiable.abs, (lambda result, a: np.sign(a),)),
    "tanh": Operation(differentiable.tanh, (lambda result, a: 1 / np.cosh(a) ** 2,)),
}
OPERATORS = {
    "+": Operation(operator.add, (lambda result, a, b: 1.0, lambda result, a, b: 1.0)),
    "-": Operation(operator.sub, (lambda result, a, b: 1.0, lambda result, a, b: -1.0)),
    "*": Operation(operator.mul, (lambda result, a, b: b, lambda result, a, b: a)),
    "/": Operation(operator.truediv, (lambda result, a, b: 1 / b, lambda result, a, b: -result / b)),
    "^": Operation(
        operator.pow, (lambda result, a, b: b * a ** (b - 1), lambda result, a, b: result * np.log(a))
    ),
}
NEGATION = Operation(operator.neg, (lambda result, a: -1.0,))


class Variable(NamedTuple):
    place: int


class Applied(NamedTuple):
    operation: Operation
    operands: tuple["Node", ...]


Node = np.float64 | Variable | Applied  # a part without variables is worked out while parsing
Point = tuple[Any, ...]  # a number, or an array, for each variable
WithSlopes = Callable[[Point], tuple[Any, Any, Any]]  # the value, and its slope by each of two variables


def evaluator(node: Node) -> Callable[[Point], Any]:
    if isinstance(node, Variable):
        return operator.itemgetter(node.place)
    if not isinstance(node, Applied):
        return lambda point: node
    function, operands = node.operation.function, [evaluator(operand) for operand in node.operands]
    return lambda point: function(*[operand(point) for operand in operands])


def with_slopes(node: Node) -> WithSlopes:
    """The chain rule, laid out once. It takes a tenth of the time of tracing the formula at every step."""
    if isinstance(node, Variable):
        place, by_first, by_second = node.place, float(node.place == 0), float(node.place == 1)
        return lambda point: (point[place], by_first, by_second)
    assert isinstance(node, Applied)
    function, slopes = node.operation
    match node.operands:
        case (only,):
            return _of_one(function, slopes[0], with_slopes(only))
        case (np.float64() as a, other):
            return _of_one(
                lambda b: function(a, b), lambda result, b: slopes[1](result, a, b), with_slopes(other)
            )
        case (other, np.float64() as b):
            return _of_one(
                lambda a: function(a, b), lambda result, a: slopes[0](result, a, b), with_slopes(other)
            )
    return _of_two(node.operation, *map(with_slopes, node.operands))


def _of_one(
    function: Callable[[Any], Any], slope: Callable[[Any, Any], Any], operand: WithSlopes
) -> WithSlopes:
    def evaluate(point: Point) -> tuple[Any, Any, Any]:
        a, a_by_first, a_by_second = operand(point)
        result = function(a)
        by_a = slope(result, a)
        return result, by_a * a_by_first, by_a * a_by_second

    return evaluate


def _of_two(operation: Operation, left: WithSlopes, right: WithSlopes) -> WithSlopes:
    function, (left_slope, right_slope) = operation

    def evaluate(point: Point) -> tuple[Any, Any, Any]:
        a, a_by_first, a_by_second = left(point)
        b, b_by_first, b_by_second = right(point)
        result = function(a, b)
        by_a, by_b = left_slope(result, a, b), right_slope(result, a, b)
        return result, by_a * a_by_first + by_b * b_by_first, by_a * a_by_second + by_b * b_by_second

    return evaluate
