"""Squared error, halved or whole."""

from dataclasses import dataclass

import numpy as np

from gdanim.arrays import Floats
from gdanim.models.losses.loss import Loss
from gdanim.words.catalogue import Message, message


@dataclass(frozen=True)
class SquaredError(Loss):
    """J = (weight/2m) Σ(ŷ − y)²"""

    weight: int
    is_quadratic = True

    @property
    def units(self) -> Message:
        return message("cost.squared_units")

    def values(self, scores: Floats, y: Floats) -> Floats:
        return self.weight * (scores - y) ** 2 / 2

    def slopes(self, scores: Floats, y: Floats) -> Floats:
        return self.weight * (scores - y)

    @property
    def largest_bend(self) -> float:
        return self.weight

    def bends(self, scores: Floats, y: Floats) -> Floats:
        return np.full_like(scores, self.weight)


HALF_MSE = SquaredError(weight=1)
MSE = SquaredError(weight=2)
