"""A landscape from whatever the user gave: a name, a formula or a Python function."""

from collections.abc import Callable
from typing import Any

import numpy as np

from gdanim.errors import InputError
from gdanim.models.objective import Objective

Function = Callable[..., Any]


def landscape_of(function: str | Function, gradient: Function | None, start: object) -> Objective:
    from gdanim.landscapes import functions, named  # tables need not wait for these to load

    if isinstance(function, str):
        if gradient is not None:
            raise InputError("gradient= goes with a Python function; a formula's is worked out for you.")
        return named.from_text(function)
    if not callable(function):
        raise InputError(f"A landscape is a formula, a name or a function, not {type(function).__name__}.")
    if not isinstance(start, tuple):
        raise InputError("Give the function a start, such as start=(1, 2).")
    return functions.from_function(function, gradient, np.array(start))
