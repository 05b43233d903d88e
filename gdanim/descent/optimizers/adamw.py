"""AdamW: Adam, with θ also decaying towards zero."""

from dataclasses import dataclass

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.optimizers.adam import Adam, Memory
from gdanim.descent.optimizers.optimizer import Step
from gdanim.models.objective import Objective
from gdanim.words.catalogue import Message, in_symbols, message

HOLDING_DECAY = 0.5  # Adam's own push is at most about 1, so a decay of this size holds θ back


@dataclass(frozen=True)
class AdamW(Adam):
    """θ ← θ − α·(Adam's direction + λθ)"""

    weight_decay: float = 0.01
    direction = in_symbols("({velocity}/√{squares} + {decay}{theta})")

    def step(
        self, theta: Floats, gradient: Floats, lr: float, state: Memory | None, objective: Objective
    ) -> Step:
        memory = self._remember(gradient, state)
        rescaled, gain = self._direction(memory)
        decay = self.weight_decay * theta
        parts = {"rescaled_average": rescaled, "decay": decay}
        return Step(theta - lr * (rescaled + decay), lr, memory, gain, parts)

    def has_bounded_steps(self, lr: float) -> bool:
        return lr * self.weight_decay <= 2  # beyond that, the decay itself overshoots

    def why_held_back(self, theta: Floats) -> Message | None:
        return message("cause.decay") if self.weight_decay * np.abs(theta).max() > HOLDING_DECAY else None
