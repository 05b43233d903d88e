"""An optimizer that the user wrote as a plain function."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from gdanim.arrays import Floats
from gdanim.descent.optimizers.optimizer import Optimizer, Step
from gdanim.errors import InputError
from gdanim.models.objective import Objective

Rule = Callable[[Floats, Floats, float, Any], tuple[Any, Any]]


@dataclass(frozen=True)
class FromFunction(Optimizer):
    """rule(theta, gradient, lr, state) returns (new theta, new state)."""

    rule: Rule

    def step(self, theta: Floats, gradient: Floats, lr: float, state: Any, objective: Objective) -> Step:
        result = self.rule(theta, gradient, lr, state)
        if not (isinstance(result, tuple | list) and len(result) == 2):
            raise InputError(f"An optimizer function must return (theta, state), not {result!r:.80}.")
        return Step(result[0], lr, result[1])
