"""Plain gradient descent."""

from dataclasses import dataclass

from gdanim.arrays import Floats
from gdanim.descent.forecast import theta_after
from gdanim.descent.optimizers.optimizer import Optimizer, Step
from gdanim.models.objective import Objective
from gdanim.words.catalogue import in_symbols


@dataclass(frozen=True)
class GradientDescent(Optimizer):
    """θ ← θ − α·g"""

    direction = in_symbols("∇{J}")
    is_proportional = True
    is_plain = True

    def step(self, theta: Floats, gradient: Floats, lr: float, state: None, objective: Objective) -> Step:
        return Step(theta - lr * gradient, lr)

    def stable_limit(self, curvature: float) -> float:
        return 2 / curvature

    def forecast(self, objective: Objective, start: Floats, lr: float, steps: float) -> Floats | None:
        return theta_after(objective, start, steps, lambda curvatures: abs(1 - lr * curvatures))
