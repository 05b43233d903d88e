"""The losses that training loops commonly record. Each takes (checks, rows) of outputs, and a y per row."""

from collections.abc import Callable

import numpy as np

from gdanim.arrays import Floats
from gdanim.models.losses.absolute_error import MAE
from gdanim.models.losses.hinge import HINGE
from gdanim.models.losses.huber import HUBER
from gdanim.models.losses.log_loss import LOG_LOSS
from gdanim.models.losses.squared_error import HALF_MSE

Loss = Callable[[Floats, Floats], Floats]

half_squared_error: Loss = HALF_MSE.values
log_loss_of_logits: Loss = LOG_LOSS.values
absolute_error: Loss = MAE.values
huber: Loss = HUBER.values  # with δ = 1, as in PyTorch's HuberLoss and SmoothL1Loss
hinge: Loss = HINGE.values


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
