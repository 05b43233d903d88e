"""Squared error on a linear model, through QR factors, so that a step does not grow with the rows."""

from functools import cached_property

import numpy as np

from gdanim.arrays import Floats, Indices
from gdanim.models.algebra import reduce_rows
from gdanim.models.linear import Linear, products
from gdanim.models.linear_objective import LinearObjective, blocks_of
from gdanim.models.losses.loss import Loss
from gdanim.models.newton import Optimum
from gdanim.models.passes import in_parts
from gdanim.models.penalty import Parabola
from gdanim.models.rows import TrainingRows
from gdanim.models.table import STEP_CAP
from gdanim.settings import ModelSettings


def _heights(parabola: Parabola, thetas: Floats) -> Floats:
    """½‖Aθ − b‖² for each θ."""
    matrix, target = parabola

    def height(some: Floats) -> Floats:
        return np.asarray(((products(matrix, some) - target) ** 2).sum(axis=1) / 2)

    return in_parts(height, thetas, len(matrix))


class LeastSquares(LinearObjective):
    """The mean loss is exactly ½‖Aθ − b‖², where A has only a row for each θ, and one more."""

    visits_rows = False

    def __init__(
        self, training: TrainingRows, model: Linear, loss: Loss, asked: ModelSettings, model_name: str
    ) -> None:
        super().__init__(training, model, loss, asked, model_name)
        self.is_quadratic = self.l1 is None
        self.step_cap = STEP_CAP
        assert loss.largest_bend is not None
        self._weight = loss.largest_bend
        self._factors = matrix, target = self._factors_of(training.x, training.y)
        self._bend, self._pull = matrix.T @ matrix, matrix.T @ target

    def _factors_of(self, x: Floats, y: Floats) -> Parabola:
        matrix, target = reduce_rows(blocks_of(self.model, x, y))
        scale = (self._weight / len(y)) ** 0.5
        return matrix * scale, target * scale

    def cost(self, thetas: Floats) -> Floats:
        return self.penalty.added_to(_heights(self._factors, thetas), thetas)

    def gradient(self, theta: Floats, rows: Indices | None = None) -> Floats:
        if rows is None:
            gradient: Floats = self._bend.dot(theta) - self._pull
        else:  # the general way gives the same, but takes a third longer over a small batch
            batch = self.inputs[rows]
            gradient = (batch @ theta - self.training.y[rows]) @ batch * (self._weight / len(rows))
        return gradient if self.penalty.l2 is None else gradient + self.penalty.l2 * theta

    def _loss_on_other_rows(self, thetas: Floats, x: Floats, y: Floats) -> Floats:
        return _heights(self._factors_of(x, y), thetas)

    def score(self, theta: Floats) -> float:
        return float(1 - _heights(self._factors, theta[None])[0] / self.cost_without_features)

    def _parabola(self, theta: Floats) -> Parabola:
        return self.penalty.bending(self._factors)

    def hessian(self, theta: Floats) -> Floats:
        return self._bend + self.penalty.hessian

    @cached_property
    def _steepest(self) -> Floats:
        return self._parabola(np.zeros(self.size))[0]

    def _solve(self) -> Optimum:
        origin = np.zeros(self.size)
        return Optimum(self.penalty.step_to_lowest(self._parabola(origin), origin))
