"""Adam: momentum and RMSprop together, corrected for having started from zero."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.optimizers.adaptive import Adaptive
from gdanim.descent.optimizers.optimizer import Step
from gdanim.models.objective import Objective
from gdanim.words.catalogue import in_symbols


class Memory(NamedTuple):
    steps: int  # t
    velocity: Floats  # v
    squares: Floats  # s


@dataclass(frozen=True)
class Adam(Adaptive):
    """v ← β₁v + (1 − β₁)g;  s ← β₂s + (1 − β₂)g²;  θ ← θ − α·v̂/(√ŝ + ε), where ^ divides by 1 − βᵗ"""

    beta1: float = 0.9
    beta2: float = 0.999
    eps: float = 1e-8
    direction = in_symbols("{velocity}/√{squares}")
    stride = 0.05

    def step(
        self, theta: Floats, gradient: Floats, lr: float, state: Memory | None, objective: Objective
    ) -> Step:
        memory = self._remember(gradient, state)
        direction, gain = self._direction(memory)
        return Step(theta - lr * direction, lr, memory, gain, {"rescaled_average": direction})

    def _remember(self, gradient: Floats, earlier: Memory | None) -> Memory:
        steps, velocity, squares = earlier or Memory(0, np.zeros_like(gradient), np.zeros_like(gradient))
        velocity = self.beta1 * velocity + (1 - self.beta1) * gradient
        squares = self.beta2 * squares + (1 - self.beta2) * gradient * gradient
        return Memory(steps + 1, velocity, squares)

    def _direction(self, memory: Memory) -> tuple[Floats, Floats]:
        """d, and its gain."""
        velocity = memory.velocity / (1 - self.beta1**memory.steps)
        squares = memory.squares / (1 - self.beta2**memory.steps)
        gain = 1 / (np.sqrt(squares) + self.eps)
        return velocity * gain, gain
