"""AdaGrad: each θ slows down as its gradients add up."""

from dataclasses import dataclass

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.optimizers.adaptive import Adaptive
from gdanim.descent.optimizers.optimizer import Step
from gdanim.models.objective import Objective
from gdanim.words.catalogue import in_symbols


@dataclass(frozen=True)
class AdaGrad(Adaptive):
    """s ← s + g²;  θ ← θ − α·g/(√s + ε). Its state is s."""

    eps: float = 1e-10
    direction = in_symbols("∇{J}/√{squares}")
    stride = 0.3

    def step(
        self, theta: Floats, gradient: Floats, lr: float, state: Floats | None, objective: Objective
    ) -> Step:
        squares = gradient**2 if state is None else state + gradient**2
        gain = 1 / (np.sqrt(squares) + self.eps)
        rescaled = gradient * gain
        return Step(theta - lr * rescaled, lr, squares, gain, {"rescaled": rescaled})

    def strides_in(self, steps: float) -> float:
        return float(2 * steps**0.5 - 1)  # about Σ 1/√t
