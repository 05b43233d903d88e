"""Huber's loss: squared for small errors, and absolute for large ones."""

from dataclasses import dataclass

import numpy as np

from gdanim.arrays import Floats
from gdanim.models.losses.loss import Loss, Pieces
from gdanim.words.catalogue import Message, message


@dataclass(frozen=True)
class Huber(Loss):
    """J = (1/m) Σ ½e² where |e| ≤ δ, and δ(|e| − ½δ) beyond, with e = ŷ − y"""

    delta: float = 1.0
    has_bounded_slope = True

    @property
    def units(self) -> Message:
        return message("cost.squared_units")

    def values(self, scores: Floats, y: Floats) -> Floats:
        slopes = self.slopes(scores, y)
        return slopes * (scores - y - slopes / 2)

    def slopes(self, scores: Floats, y: Floats) -> Floats:
        return np.minimum(np.maximum(scores - y, -self.delta), self.delta)  # np.clip takes twice as long

    @property
    def largest_bend(self) -> float:
        return 1.0

    def bends(self, scores: Floats, y: Floats) -> Floats:
        return (np.abs(scores - y) <= self.delta).astype(float)

    def pieces(self, y: Floats) -> Pieces:
        return Pieces(y, np.full(len(y), -self.delta), np.full(len(y), self.delta), np.ones(len(y)))

    def best_constant(self, y: Floats) -> float:
        return float(np.median(y))


HUBER = Huber()
