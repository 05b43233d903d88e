"""The L1 and L2 penalties."""

from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats
from gdanim.models.algebra import lasso, least_squares

Parabola = tuple[Floats, Floats]  # (A, b), standing for ½‖Aθ − b‖²


class Penalty(NamedTuple):
    """Σ l1ᵢ|θᵢ| + ½Σ l2ᵢθᵢ². Each is a strength for every θ, or None if there is none."""

    l1: Floats | None = None
    l2: Floats | None = None

    @property
    def is_absent(self) -> bool:
        return self.l1 is None and self.l2 is None

    @property
    def hessian(self) -> Floats | float:
        return 0.0 if self.l2 is None else np.diag(self.l2)

    def added_to(self, losses: Floats, thetas: Floats) -> Floats:
        if self.l1 is not None:
            losses = losses + (np.abs(thetas) * self.l1).sum(axis=1)
        if self.l2 is not None:
            losses = losses + (thetas**2 * self.l2).sum(axis=1) / 2
        return losses

    def with_slope(self, gradient: Floats, theta: Floats) -> Floats:
        """L2's is added. L1 has a step of its own."""
        return gradient if self.l2 is None else gradient + self.l2 * theta

    def bending(self, parabola: Parabola) -> Parabola:
        """A loss's parabola with L2 added. L1 has a corner, which no parabola can follow."""
        if self.l2 is None:
            return parabola
        matrix, target = parabola
        return np.vstack([matrix, np.diag(np.sqrt(self.l2))]), np.append(target, np.zeros(len(self.l2)))

    def step_to_lowest(self, parabola: Parabola, theta: Floats) -> Floats:
        """From `theta` to the lowest point of L1 plus a parabola that already includes L2."""
        matrix, target = parabola
        if self.l1 is not None:
            return lasso(matrix, target, self.l1) - theta
        return least_squares(matrix, target - matrix @ theta)
