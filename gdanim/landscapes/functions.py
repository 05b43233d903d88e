"""A landscape from a function that the user wrote in Python."""

import inspect
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from gdanim.arrays import Floats, flattened
from gdanim.errors import InputError
from gdanim.landscapes.gradients import Slope, guarded
from gdanim.landscapes.landscape import Landscape
from gdanim.words.catalogue import in_symbols
from gdanim.words.numbers import counted


def on_point_of(function: Callable[..., Any], size: int) -> Callable[[Any], Any]:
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
    def at(theta: Floats) -> Floats:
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

    return at


def _numbers_in(value: Any) -> Floats:
    if isinstance(value, complex):  # such as (−1.0) ** 0.5, which is outside the real domain
        value = np.nan if value.imag else value.real
    with suppress(TypeError, ValueError):
        if value is not None:
            return flattened(value)
    raise InputError(f"The function must return numbers, not {value!r:.60}.")


def _as_it_is_written(function: Callable[..., Any], start: Floats) -> tuple[Callable[[Any], Any], float]:
    """The function of a point, given tensors if PyTorch asks for them; and the precision of its values."""
    on_point = at_point = on_point_of(function, len(start))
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
    # Adding nothing keeps autograd from warning about a branch that returns a constant.
    derived = Slope(lambda theta: at_point(theta) + 0 * theta[0], value_at, precision)
    slope = _nan_outside_domain(_as_it_is_written(gradient, start)[0], (size,)) if gradient else derived
    name = getattr(function, "__name__", "")
    variables = ", ".join(["{x}", "{y}"][:size])
    # The panels call it J, so the title does too.
    head = "{J} = {name}" if name.isidentifier() and name != "J" else "{J}"
    return Landscape(
        in_symbols(f"{head}({variables})", name=name),
        lambda *columns: [value_at(theta) for theta in np.column_stack(columns)],
        guarded(slope),
        derived,
        size,
        identity=function,
    )
