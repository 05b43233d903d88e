"""RMSprop: AdaGrad with a fading memory, so that it does not come to a halt."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.optimizers.adaptive import Adaptive
from gdanim.descent.optimizers.optimizer import Step
from gdanim.models.objective import Objective
from gdanim.words.catalogue import in_symbols


class Memory(NamedTuple):
    velocity: Floats  # v
    squares: Floats  # s


@dataclass(frozen=True)
class RMSprop(Adaptive):
    """s ← β₂s + (1 − β₂)g²;  v ← βv + g/(√s + ε);  θ ← θ − α·v"""

    momentum: float = 0.0
    beta2: float = 0.99
    eps: float = 1e-8
    direction = in_symbols("∇{J}/√{squares}")
    stride = 0.01  # its first step is ten times α

    def step(
        self, theta: Floats, gradient: Floats, lr: float, state: Memory | None, objective: Objective
    ) -> Step:
        velocity, squares = state or Memory(np.zeros_like(theta), np.zeros_like(theta))
        squares = self.beta2 * squares + (1 - self.beta2) * gradient * gradient
        gain = 1 / (np.sqrt(squares) + self.eps)
        carry, rescaled = self.momentum * velocity, gradient * gain
        velocity = carry + rescaled
        parts = {"carry": carry, "rescaled": rescaled}
        return Step(theta - lr * velocity, lr, Memory(velocity, squares), gain / (1 - self.momentum), parts)

    def strides_in(self, steps: float) -> float:
        return steps / (1 - self.momentum)
