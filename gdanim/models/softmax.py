"""Softmax regression: a linear model for each class."""

import numpy as np

from gdanim.arrays import Floats
from gdanim.data.dataset import Variable
from gdanim.models.linear import Linear
from gdanim.models.losses.cross_entropy import CROSS_ENTROPY
from gdanim.models.model import SlopesAt
from gdanim.settings import ModelSettings


class Softmax(Linear):
    """scoreₖ = θₖ·terms(x). θ holds the first class's weights, then the second's, and so on."""

    class_loss = CROSS_ENTROPY

    def __init__(
        self, x: Floats, features: tuple[Variable, ...], settings: ModelSettings, scores: int
    ) -> None:
        super().__init__(x, features, settings)
        self.classes, self.terms = scores, self.size
        self.size = self.classes * self.terms
        self.penalised = np.tile(self.penalised, self.classes)

    def by_class(self, thetas: Floats) -> Floats:
        """With the last axis split into (classes, terms)."""
        return thetas.reshape(*thetas.shape[:-1], self.classes, self.terms)

    def start(self, seed: int) -> Floats:
        # Adding one vector to every class changes no probability. These add up to zero, as scikit-learn's do.
        weights = self.by_class(super().start(seed))
        return np.ravel(weights - weights.mean(axis=0))

    def predict(self, thetas: Floats, inputs: Floats) -> Floats:
        return self.by_class(thetas) @ inputs.T

    def backward(self, theta: Floats, inputs: Floats, slopes_at: SlopesAt) -> Floats:
        return np.ravel(slopes_at(self.predict(theta, inputs)) @ inputs)
