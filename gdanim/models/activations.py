"""What a hidden unit does with its weighted sum."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats
from gdanim.models.losses.log_loss import sigmoid


class Activation(NamedTuple):
    """Both functions may write over their argument, which on a large table keeps the work in the cache."""

    function: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats]  # from the function's output, which the forward pass has kept
    gain: float  # of the random starting weights, which keeps a signal's size from layer to layer
    rest: float = 0.0  # its output for a sum of zero


def tanh(total: Floats) -> Floats:
    """1 − 2/(1 + e²ˣ), which is about twice as quick as np.tanh."""
    total *= 2
    with np.errstate(over="ignore"):  # an infinite power gives 1, as it should
        np.exp(total, out=total)
    total += 1
    np.divide(2, total, out=total)
    return np.subtract(1, total, out=total)


def tanh_slope(output: Floats) -> Floats:
    """1 − tanh²"""
    output *= output
    return np.subtract(1, output, out=output)


USUAL_ACTIVATION = "tanh"
ACTIVATIONS = {
    "tanh": Activation(tanh, tanh_slope, gain=5 / 3),
    "relu": Activation(lambda total: np.maximum(total, 0), np.sign, gain=2**0.5),
    "sigmoid": Activation(sigmoid, lambda output: output * (1 - output), gain=4.0, rest=0.5),
}
