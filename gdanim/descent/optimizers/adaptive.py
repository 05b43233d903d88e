"""What AdaGrad, RMSprop and Adam share: they divide by the gradient's size, so α is a distance."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.optimizers.momentum import Momentum
from gdanim.descent.optimizers.optimizer import Optimizer
from gdanim.models.objective import Objective

AS_QUICK_AS = Momentum(0.99)  # roughly, on a narrow valley; these have no theory of their own


@dataclass(frozen=True)
class Adaptive(Optimizer):
    rescales = True
    stride: ClassVar[float]  # the default α, as a share of the way to go

    def default_rate(self, objective: Objective, start: Floats, batch_size: int | None) -> float:
        return float(f"{self.stride * objective.reach(start) / self.strides_in(1):.1g}")

    def strides_in(self, steps: float) -> float:
        """How many times α it can travel in that many steps."""
        return steps

    def has_bounded_steps(self, lr: float) -> bool:
        return True

    def forecast(self, objective: Objective, start: Floats, lr: float, steps: float) -> Floats | None:
        hoped = AS_QUICK_AS.forecast(objective, start, 1 / objective.curvature(start).largest, steps)
        farthest = lr * self.strides_in(steps)
        return None if hoped is None else np.clip(hoped, start - farthest, start + farthest)
