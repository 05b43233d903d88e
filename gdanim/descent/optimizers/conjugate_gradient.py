"""Conjugate gradient: each direction is chosen so as not to undo the searches before it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.line_search import Exact
from gdanim.descent.optimizers.optimizer import Optimizer, Step
from gdanim.models.objective import Objective
from gdanim.words.catalogue import in_symbols


class Last(NamedTuple):
    gradient: Floats
    direction: Floats


@dataclass(frozen=True)
class ConjugateGradient(Optimizer):
    """d ← g + βd;  θ ← θ − α·d, with Polak and Ribière's β = max(0, g·(g − g₋)/|g₋|²).

    With exact searches, it reaches the bottom of a quadratic bowl in one step for each parameter.
    """

    direction = in_symbols("(∇{J} + {beta}d)")
    own_search = Exact()

    def step(
        self, theta: Floats, gradient: Floats, lr: float, state: Last | None, objective: Objective
    ) -> Step:
        carry = _carried(gradient, state) if state else np.zeros_like(theta)
        direction = gradient + carry
        parts = {"push": gradient, "last_direction": carry}
        return Step(theta - lr * direction, lr, Last(gradient, direction), parts=parts)


def _carried(gradient: Floats, last: Last) -> Floats:
    """βd, or nothing where that would not lead downhill."""
    beta = gradient @ (gradient - last.gradient) / (last.gradient @ last.gradient)
    carry: Floats = beta * last.direction
    return carry if beta > 0 and gradient @ (gradient + carry) > 0 else np.zeros_like(gradient)
