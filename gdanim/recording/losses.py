"""The losses that training loops commonly record. Each takes (checks, rows) of outputs, and a y per row."""

from collections.abc import Callable

import numpy as np

from gdanim.dataset import Floats

Loss = Callable[[Floats, Floats], Floats]


def half_squared_error(values: Floats, y: Floats) -> Floats:
    return (values - y) ** 2 / 2


def absolute_error(values: Floats, y: Floats) -> Floats:
    return np.abs(values - y)


def huber(values: Floats, y: Floats) -> Floats:
    """With δ = 1, as in PyTorch's HuberLoss and SmoothL1Loss."""
    error = np.abs(values - y)
    return np.where(error < 1, error**2 / 2, error - 0.5)


def _margin(scores: Floats, y: Floats) -> Floats:
    """Positive where a row is on its own side of zero. y is 0 or 1."""
    return scores * (2 * y - 1)


def log_loss_of_logits(scores: Floats, y: Floats) -> Floats:
    return np.logaddexp(0, -_margin(scores, y))


def hinge(scores: Floats, y: Floats) -> Floats:
    return np.maximum(0, 1 - _margin(scores, y))


def squared_hinge(scores: Floats, y: Floats) -> Floats:
    return hinge(scores, y) ** 2


def log_loss_of_chances(chances: Floats, y: Floats) -> Floats:
    return -np.log(np.where(y == 1, chances, 1 - chances))


def cross_entropy(scores: Floats, y: Floats) -> Floats:
    """Here the outputs are (checks, rows, classes): logits, or the logarithms of probabilities."""
    right = scores[:, np.arange(len(y)), y.astype(int)]
    return np.asarray(np.logaddexp.reduce(scores, axis=2) - right)


OF_VALUES = (half_squared_error, absolute_error, huber)  # the output estimates y itself
OF_SCORES = (log_loss_of_logits, hinge, squared_hinge)  # the output's sign is the class
