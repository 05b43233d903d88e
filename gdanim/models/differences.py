"""Slopes by finite differences, for wherever no formula gives them."""

from collections.abc import Callable

import numpy as np

from gdanim.arrays import Floats

Function = Callable[[Floats], Floats]


def central_differences(function: Function, point: Floats, nudges: Floats) -> Floats:
    """The function's slope along each row of `nudges`: (f(p + h) − f(p − h)) / 2|h|."""
    slopes = [(function(point + h) - function(point - h)) / (2 * np.linalg.norm(h)) for h in nudges]
    return np.array(slopes)


def hessian_by_differences(gradient: Function, point: Floats, nudges: Floats) -> Floats:
    changes = central_differences(gradient, point, nudges)
    return (changes + changes.T) / 2


def nudges_for(point: Floats, precision: float = float(np.finfo(float).eps)) -> Floats:
    """`precision` is the relative rounding error of a value; its cube root balances that against bending."""
    return np.diag(np.cbrt(precision) * np.maximum(np.abs(point), 1))
