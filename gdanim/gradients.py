"""The gradient of a function that the user wrote: by autograd where it can follow, else by differences."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import autograd
import numpy as np

from gdanim.dataset import Floats

BY_DIFFERENCES = (
    "autograd cannot trace this function, so its gradient is by central differences. "
    "For an exact one, write it with autograd.numpy or pass gradient=."
)


def central_differences(value_at: Callable[[Floats], Floats], theta: Floats, precision: float) -> Floats:
    """`precision` is the relative rounding error of a value; its cube root balances that against bending."""
    nudges = np.diag(np.cbrt(precision) * np.maximum(np.abs(theta), 1))
    return np.array([(value_at(theta + h) - value_at(theta - h)) / (2 * h.sum()) for h in nudges])


class Slope:
    """Decides at each point, since a function may reach what autograd cannot trace only in some branch."""

    def __init__(
        self,
        function: Callable[[Any], Any],
        value_at: Callable[[Floats], Floats],
        precision: float = float(np.finfo(float).eps),
    ) -> None:
        # Adding nothing keeps autograd from warning about a branch that returns a constant.
        self._trace = autograd.make_vjp(lambda theta: function(theta) + 0 * theta[0])
        self._value_at, self._precision = value_at, precision
        self.notes: list[str] = []

    def __call__(self, theta: Floats) -> Floats:
        traced = self._traced(theta)
        if traced is not None and not np.isnan(traced).any():
            return traced
        # autograd also gives NaN at a kink, such as that of √(x² + y²) at 0.
        slope = central_differences(self._value_at, theta, self._precision)
        if traced is None and np.isfinite(slope).all():
            self.notes[:] = [BY_DIFFERENCES]
        return slope

    def _traced(self, theta: Floats) -> Floats | None:
        with suppress(Exception):  # each library refuses autograd's numbers in its own way
            backward, value = self._trace(theta.copy())
            return np.asarray(backward(np.ones_like(value, dtype=float)), dtype=float)
        return None
