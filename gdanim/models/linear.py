"""Linear, polynomial and logistic regression: the score is a weighted sum of terms."""

from typing import ClassVar

import numpy as np

from gdanim.arrays import Floats
from gdanim.data.dataset import Variable
from gdanim.models.basis import Basis
from gdanim.models.losses.log_loss import LOG_LOSS
from gdanim.models.losses.loss import Loss
from gdanim.models.model import SlopesAt
from gdanim.settings import ModelSettings


class Linear:
    """score = θ·terms(x). Its inputs are the design matrix: a row of terms for each row of x."""

    class_loss: ClassVar[Loss | None] = None

    def __init__(
        self, x: Floats, features: tuple[Variable, ...], settings: ModelSettings, scores: int = 1
    ) -> None:
        self.basis = Basis(x, features, settings)
        self.size = self.basis.size
        self.first_number = 0 if settings.intercept else 1  # θ₀ is always the intercept
        self.penalised = np.ones(self.size)
        self.penalised[: settings.intercept] = 0

    def start(self, seed: int) -> Floats:
        return np.random.RandomState(seed).rand(self.size)

    def inputs(self, x: Floats) -> Floats:
        return self.basis.design(x)

    def predict(self, thetas: Floats, inputs: Floats) -> Floats:
        return products(inputs, thetas)

    def backward(self, theta: Floats, inputs: Floats, slopes_at: SlopesAt) -> Floats:
        return slopes_at(inputs @ theta) @ inputs


class Logistic(Linear):
    """The same score, read as the log-odds of class 1."""

    class_loss = LOG_LOSS


def products(matrix: Floats, thetas: Floats) -> Floats:
    """Aθ for each θ. Each is taken alone, so it does not depend, even in its last bit, on its neighbours."""
    if thetas.ndim == 1:
        return matrix @ thetas
    return np.asarray(np.matmul(matrix, thetas[..., None])[..., 0])
