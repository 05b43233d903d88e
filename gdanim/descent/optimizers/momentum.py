"""Momentum, or the heavy ball: each step carries some of the last."""

from dataclasses import dataclass

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.forecast import larger_root, theta_after
from gdanim.descent.optimizers.optimizer import Optimizer, Step, safe_rate
from gdanim.models.objective import Objective
from gdanim.words.catalogue import in_symbols


@dataclass(frozen=True)
class Momentum(Optimizer):
    """v ← βv + g;  θ ← θ − α·v. Its state is v."""

    momentum: float = 0.9
    direction = in_symbols("{velocity}")
    is_proportional = True

    def step(
        self, theta: Floats, gradient: Floats, lr: float, state: Floats | None, objective: Objective
    ) -> Step:
        carry = np.zeros_like(theta) if state is None else self.momentum * state
        velocity = carry + gradient
        parts = {"carry": carry, "push": gradient}
        return Step(theta - lr * velocity, lr, velocity, 1 / (1 - self.momentum), parts)

    def default_rate(self, objective: Objective, start: Floats, batch_size: int | None) -> float:
        return safe_rate(objective, start, batch_size, self.momentum)

    def stable_limit(self, curvature: float) -> float:
        return 2 * (1 + self.momentum) / curvature

    def shrinkage(self, lr: float, curvatures: Floats) -> Floats:
        """What a step multiplies the error by, in the long run, along an axis of each curvature."""
        return larger_root(1 + self.momentum - lr * curvatures, self.momentum)

    def forecast(self, objective: Objective, start: Floats, lr: float, steps: float) -> Floats | None:
        return theta_after(objective, start, steps, lambda curvatures: self.shrinkage(lr, curvatures))
