"""Landscapes from a name, a formula or a Python function."""

import inspect
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from gdanim import formula
from gdanim.dataset import Floats
from gdanim.descent.landscape import Landscape
from gdanim.errors import InputError, did_you_mean
from gdanim.gradients import Slope
from gdanim.notation import counted, superscript
from gdanim.recording.tensors import flattened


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
    at_point = _on_point(function, size)
    slope = Slope(at_point, at_point)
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
        numbers = _numbers_in(value)
        if numbers.size != np.prod(shape):
            which = (
                f"The gradient must give {counted(shape[0], 'number')}"
                if shape
                else "The function must give one number"
            )
            raise InputError(f"{which} per point, not {numbers.size}.")
        return numbers.reshape(shape)

    return guarded


def _numbers_in(value: Any) -> Floats:
    if isinstance(value, complex):  # such as (−1.0) ** 0.5, which is outside the real domain
        value = np.nan if value.imag else value.real
    with suppress(TypeError, ValueError):
        if value is not None:
            return flattened(value)
    raise InputError(f"The function must return numbers, not {value!r:.60}.")


def _as_it_is_written(function: Callable[..., Any], start: Floats) -> tuple[Callable[[Any], Any], float]:
    """The function of a point, given tensors if PyTorch asks for them; and the precision of its values."""
    on_point = at_point = _on_point(function, len(start))
    value = None
    with suppress(ArithmeticError, ValueError), np.errstate(all="ignore"):  # reported as a bad start
        try:
            value = on_point(start.copy())
        except (TypeError, RuntimeError) as error:
            if not ((torch := sys.modules.get("torch")) and "Tensor" in str(error)):
                raise

            def at_point(theta: Floats) -> Any:
                return on_point(torch.from_numpy(theta))

            value = at_point(start.copy())
    is_single = "float32" in str(getattr(value, "dtype", ""))
    return at_point, float(np.finfo(np.float32 if is_single else np.float64).eps)


def from_function(
    function: Callable[..., Any], gradient: Callable[..., Any] | None, start: Floats
) -> Landscape:
    size = len(start)
    if size not in (1, 2):
        raise InputError(f"A landscape has one or two variables, but the start has {size}.")
    at_point, precision = _as_it_is_written(function, start)
    value_at = _nan_outside_domain(at_point, ())
    derived = Slope(at_point, value_at, precision)
    name = getattr(function, "__name__", "")
    return Landscape(
        f"{name if name.isidentifier() else 'f'}({', '.join(formula.VARIABLES[:size])})",
        lambda *columns: [value_at(theta) for theta in np.column_stack(columns)],
        _nan_outside_domain(_as_it_is_written(gradient, start)[0], (size,)) if gradient else derived,
        size,
        identity=function,
        notes=derived.notes,
    )
