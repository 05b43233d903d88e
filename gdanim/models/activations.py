"""What a hidden unit does with its weighted sum."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats
from gdanim.models.losses.log_loss import sigmoid


class Activation(NamedTuple):
    function: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats]  # from the function's output, which the forward pass has kept
    gain: float  # of the random starting weights, which keeps a signal's size from layer to layer
    rest: float = 0.0  # its output for a sum of zero


def tanh(total: Floats) -> Floats:
    """1 − 2/(1 + e²ˣ), which on a small table is quicker than np.tanh."""
    with np.errstate(over="ignore"):  # an infinite power gives 1, as it should
        return np.asarray(1 - 2 / (1 + np.exp(2 * total)))


USUAL_ACTIVATION = "tanh"
ACTIVATIONS = {
    "tanh": Activation(tanh, lambda output: 1 - output * output, gain=5 / 3),
    "relu": Activation(lambda total: np.maximum(total, 0), np.sign, gain=2**0.5),
    "sigmoid": Activation(sigmoid, lambda output: output * (1 - output), gain=4.0, rest=0.5),
}
