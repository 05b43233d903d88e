"""Nesterov's momentum, which looks one step ahead."""

from dataclasses import dataclass

from gdanim.arrays import Floats
from gdanim.descent.forecast import larger_root
from gdanim.descent.optimizers.momentum import Momentum
from gdanim.descent.optimizers.optimizer import Step
from gdanim.models.objective import Objective
from gdanim.words.catalogue import in_symbols


@dataclass(frozen=True)
class Nesterov(Momentum):
    """v ← βv + g;  θ ← θ − α·(g + βv). As in PyTorch, g is taken at θ, which stands for the point ahead."""

    direction = in_symbols("(∇{J} + {beta}{velocity})")

    def step(
        self, theta: Floats, gradient: Floats, lr: float, state: Floats | None, objective: Objective
    ) -> Step:
        velocity = gradient if state is None else self.momentum * state + gradient
        look_ahead = self.momentum * velocity
        parts = {"push": gradient, "look_ahead": look_ahead}
        return Step(theta - lr * (gradient + look_ahead), lr, velocity, 1 / (1 - self.momentum), parts)

    def stable_limit(self, curvature: float) -> float:
        return super().stable_limit(curvature) / (1 + 2 * self.momentum)

    def shrinkage(self, lr: float, curvatures: Floats) -> Floats:
        plain = 1 - lr * curvatures
        return larger_root((1 + self.momentum) * plain, self.momentum * plain)
