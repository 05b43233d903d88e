"""Landscapes from a name, a formula or a Python function."""

import inspect
import re
import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import autograd
import numpy as np

from gdanim import formula
from gdanim.dataset import Floats
from gdanim.descent.landscape import Landscape
from gdanim.errors import GdanimError, InputError, did_you_mean
from gdanim.notation import superscript


class Surface(NamedTuple):
    title: str
    formula: str
    start: tuple[float, float]
    window: tuple[tuple[float, float], tuple[float, float]]
    minima: tuple[tuple[float, float], ...]


SURFACES = {
    "bowl": Surface("a bowl", "x^2 + y^2", (-2.4, 1.8), ((-3, 3), (-3, 3)), ((0, 0),)),
    "ravine": Surface("a ravine", "0.1*x^2 + 2*y^2", (-5, -2), ((-6, 2), (-3, 3)), ((0, 0),)),
    "saddle": Surface("a saddle", "x^2 - y^2", (-1.8, 0.001), ((-2, 2), (-2, 2)), ()),
    "rosenbrock": Surface(
        "Rosenbrock's valley", "(1 - x)^2 + 100*(y - x^2)^2", (-1.5, 1.5), ((-2, 2), (-1, 3)), ((1, 1),)
    ),
    "beale": Surface(
        "Beale's function",
        "(1.5 - x + x*y)^2 + (2.25 - x + x*y^2)^2 + (2.625 - x + x*y^3)^2",
        (1, 1.5),
        ((-1, 4), (-1.5, 2)),
        ((3, 0.5),),
    ),
    "himmelblau": Surface(
        "Himmelblau's function",
        "(x^2 + y - 11)^2 + (x + y^2 - 7)^2",
        (0, 0),
        ((-5, 5), (-5, 5)),
        ((3, 2), (-2.805118, 3.131312), (-3.779310, -3.283186), (3.584428, -1.848126)),
    ),
    "rastrigin": Surface(
        "Rastrigin's function",
        "20 + x^2 + y^2 - 10*cos(2*pi*x) - 10*cos(2*pi*y)",
        (2.4, -1.6),
        ((-3.2, 3.2), (-3.2, 3.2)),
        ((0, 0),),
    ),
}


def _typeset(text: str) -> str:
    text = re.sub(r"\s*(?:\^|\*\*)\s*([0-9]+)(?![0-9.eE^*]|\s+\^)", lambda m: superscript(int(m[1])), text)
    return " ".join(text.replace("**", "^").replace("*", "·").replace("-", "−").split())


def from_text(text: str) -> Landscape:
    name = text.strip().lower()
    if surface := SURFACES.get(name):
        return replace(
            from_text(surface.formula),
            name=surface.title,
            default_start=surface.start,
            window=surface.window,
            minima=surface.minima,
            stem=name,
        )
    if name.isalpha() and len(name) > 3:
        raise InputError(
            f"No surface is named {text[:40]!r}; there are "
            f"{', '.join(SURFACES)}.{did_you_mean(name, SURFACES)}"
        )
    function, size = formula.parse(text)
    slope = autograd.grad(lambda theta: function(*[theta[i] for i in range(size)]))
    title = f"f({', '.join(formula.VARIABLES[:size])}) = {_typeset(text)}"
    return Landscape(title, function, slope, size, identity="".join(text.split()))


def _on_point(function: Callable[..., Any], size: int) -> Callable[[Any], Any]:
    """Users write f(x), f(x, y) or f(point); this takes the point."""
    try:
        parameters = inspect.signature(function).parameters.values()
        wanted = sum(p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD for p in parameters) or size
    except ValueError:  # built-in functions may have no signature
        wanted = size
    if wanted == size:
        return lambda theta: function(*[theta[i] for i in range(size)])
    if wanted == 1:
        return function
    raise InputError(f"The function takes {wanted} arguments, but the start has {size}.")


def _nan_outside_domain(
    function: Callable[[Floats], Any], shape: tuple[int, ...]
) -> Callable[[Floats], Floats]:
    def guarded(theta: Floats) -> Floats:
        try:
            value = function(theta.copy())
        except OverflowError:
            return np.full(shape, np.inf)
        except (ValueError, ZeroDivisionError):  # how the math module reports it
            return np.full(shape, np.nan)
        if np.size(value) != np.prod(shape):
            which = f"The gradient must give {shape[0]}" if shape else "The function must give one"
            raise InputError(f"{which} number per point, not {np.size(value)}.")
        return np.asarray(value, dtype=float).reshape(shape)

    return guarded


def _central_differences(value_at: Callable[[Floats], Floats]) -> Callable[[Floats], Floats]:
    def slope(theta: Floats) -> Floats:
        steps = np.diag(6e-6 * np.maximum(np.abs(theta), 1))  # ∛ε balances rounding against truncation
        return np.array([(value_at(theta + h) - value_at(theta - h)) / (2 * h.sum()) for h in steps])

    return slope


def from_function(
    function: Callable[..., Any], gradient: Callable[..., Any] | None, start: Floats
) -> Landscape:
    size, notes = len(start), []
    if size not in (1, 2):
        raise InputError(f"A landscape has one or two variables, but the start has {size}.")
    at_point = _on_point(function, size)
    value_at = _nan_outside_domain(at_point, ())
    slope = _on_point(gradient, size) if gradient else autograd.grad(at_point)
    if gradient is None:
        try:
            with warnings.catch_warnings(), np.errstate(all="ignore"):
                warnings.simplefilter("error")
                slope(start.copy())
        except GdanimError:
            raise
        except Exception:  # any library that the function calls may refuse autograd's numbers in its own way
            slope = _central_differences(value_at)
            notes.append(
                "autograd cannot trace this function, so its gradient is by central differences. "
                "For an exact one, write it with autograd.numpy or pass gradient=."
            )
    name = getattr(function, "__name__", "")
    return Landscape(
        f"{name if name.isidentifier() else 'f'}({', '.join(formula.VARIABLES[:size])})",
        lambda *columns: [value_at(theta) for theta in np.column_stack(columns)],
        _nan_outside_domain(slope, (size,)),
        size,
        identity=function,
        notes=tuple(notes),
    )
