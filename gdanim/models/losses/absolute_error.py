"""Absolute error, which a far point pulls no harder than a near one."""

from dataclasses import dataclass

import numpy as np

from gdanim.arrays import Floats
from gdanim.models.losses.loss import Loss, Pieces


@dataclass(frozen=True)
class AbsoluteError(Loss):
    """J = (1/m) Σ|ŷ − y|"""

    has_bounded_slope = True
    has_corners = True

    def values(self, scores: Floats, y: Floats) -> Floats:
        return np.abs(scores - y)

    def slopes(self, scores: Floats, y: Floats) -> Floats:
        return np.sign(scores - y)

    def pieces(self, y: Floats) -> Pieces:
        return Pieces(y, np.full(len(y), -1.0), np.full(len(y), 1.0), np.zeros(len(y)))

    def best_constant(self, y: Floats) -> float:
        return float(np.median(y))


MAE = AbsoluteError()
