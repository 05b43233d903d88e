"""The derivatives of a function that the user wrote: by autograd where it can follow, else by differences."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from gdanim.arrays import Floats
from gdanim.models.differences import central_differences, hessian_by_differences, nudges_for
from gdanim.words.catalogue import Message, message


def guarded(slope: Callable[[Floats], Any]) -> Callable[[Floats], Floats]:
    """The slope as an array, without warnings. It is not asked about a point that has overflowed."""

    def at(theta: Floats) -> Floats:
        if not np.isfinite(theta).all():
            return np.full(len(theta), np.nan)
        with np.errstate(all="ignore"):
            return np.asarray(slope(theta), dtype=float).reshape(len(theta))

    return at


class Slope:
    """Decides at each point, since a function may reach what autograd cannot trace only in some branch."""

    def __init__(
        self,
        function: Callable[[Any], Any],
        value_at: Callable[[Floats], Floats],
        precision: float = float(np.finfo(float).eps),
    ) -> None:
        self._function, self._value_at, self._precision = function, value_at, precision
        self.remarks: list[Message] = []

    @cached_property
    def _tracers(self) -> tuple[Callable[[Floats], Any], Callable[[Floats], Any]]:
        """For the first and the second derivatives."""
        import autograd  # it is slow to load, and a formula seldom needs it

        gradient = autograd.elementwise_grad(self._function)
        # Adding nothing keeps autograd from warning about a gradient that is constant.
        return autograd.make_vjp(self._function), autograd.jacobian(lambda theta: gradient(theta) + 0 * theta)

    def __call__(self, theta: Floats) -> Floats:
        traced = self._traced(theta)
        if traced is not None and not np.isnan(traced).any():
            return traced
        # autograd also gives NaN at a kink, such as that of √(x² + y²) at 0.
        slope = central_differences(self._value_at, theta, nudges_for(theta, self._precision))
        if traced is None and np.isfinite(slope).all():
            self.remarks[:] = [message("note.by_differences")]
        return slope

    def hessian(self, theta: Floats, gradient: Callable[[Floats], Floats]) -> Floats:
        """`gradient` is for where autograd fails, and may be the user's own."""
        _, trace_twice = self._tracers
        with suppress(Exception):
            traced = np.asarray(trace_twice(theta.copy()), dtype=float)
            if not np.isnan(traced).any():
                return traced
        # A gradient that is itself by differences keeps only two thirds of the digits.
        return hessian_by_differences(gradient, theta, nudges_for(theta, self._precision ** (2 / 3)))

    def _traced(self, theta: Floats) -> Floats | None:
        trace, _ = self._tracers
        with suppress(Exception):  # each library refuses autograd's numbers in its own way
            backward, value = trace(theta.copy())
            return np.asarray(backward(np.ones_like(value, dtype=float)), dtype=float)
        return None
