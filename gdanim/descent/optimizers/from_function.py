"""An optimizer that the user wrote as a plain function."""

from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from gdanim.arrays import Floats, flattened
from gdanim.descent.optimizers.optimizer import Optimizer, Step
from gdanim.errors import InputError
from gdanim.models.objective import Objective

Rule = Callable[[Floats, Floats, float, Any], tuple[Any, Any]]


@dataclass(frozen=True)
class FromFunction(Optimizer):
    """rule(theta, gradient, lr, state) returns (new theta, new state)."""

    rule: Rule

    def step(self, theta: Floats, gradient: Floats, lr: float, state: Any, objective: Objective) -> Step:
        # Copies, so that a rule that works in place changes no earlier step, and a run can be resumed.
        result = self.rule(theta.copy(), gradient.copy(), lr, deepcopy(state))
        return Step(_theta_in(result, len(theta)), lr, result[1])


def _theta_in(result: object, size: int) -> Floats:
    if isinstance(result, tuple | list) and len(result) == 2:
        with suppress(TypeError, ValueError):
            if result[0] is not None and len(theta := flattened(result[0])) == size:
                return theta
    raise InputError(
        f"An optimizer function must return (theta, state), where theta has {size} numbers like the one that "
        f"it was given; not {result!r:.80}."
    )
