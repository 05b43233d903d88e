"""Costs on a table, with their gradients and curvature."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from gdanim.dataset import Floats, Indices
from gdanim.descent.algebra import chunks, lasso, least_squares, reduce_rows

BLOCK_ROWS = 8192
LEAST_CURVATURE = 1e-8  # of a row far on the wrong side, which keeps its Newton target finite


def sigmoid(score: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * score)  # cannot overflow, unlike 1/(1 + exp(−score))


def _per_theta(matrix: Floats, thetas: Floats, summarise: Callable[[Floats], Floats]) -> Floats:
    """summarise(Aθ) for each row θ, in bounded memory.

    Each product is taken alone, so a cost does not depend, even in its last bit, on its neighbours.
    """
    result = np.empty(len(thetas))
    for part in chunks(len(thetas), max(1, 12_000 // len(matrix))):  # small enough to reuse memory
        result[part] = summarise(np.matmul(matrix, thetas[part, :, None])[..., 0])
    return result


class Loss:
    """A mean loss over rows, plus Σ l1ᵢ|θᵢ| + ½Σ l2ᵢθᵢ²."""

    def __init__(
        self, design_of: Callable[[Floats], Floats], x: Floats, y: Floats, l1: Floats, l2: Floats
    ) -> None:
        self._design_of, self.x, self.y = design_of, x, y
        self.l1 = l1 if l1.any() else None
        self.l2 = l2 if l2.any() else None

    @cached_property
    def design(self) -> Floats:
        return self._design_of(self.x)

    def _blocks(self) -> Iterator[tuple[Floats, Floats]]:
        for part in chunks(len(self.y), BLOCK_ROWS):
            yield self._design_of(self.x[part]), self.y[part]

    def loss(self, thetas: Floats) -> Floats:
        raise NotImplementedError

    def _loss_gradient(self, theta: Floats, rows: Indices | None) -> Floats:
        raise NotImplementedError

    def _loss_parabola(self, theta: Floats) -> tuple[Floats, Floats]:
        raise NotImplementedError

    def cost(self, thetas: Floats) -> Floats:
        """J for each row of `thetas`."""
        cost = self.loss(thetas)
        if self.l1 is not None:
            cost += (np.abs(thetas) * self.l1).sum(axis=1)
        if self.l2 is not None:
            cost += (thetas**2 * self.l2).sum(axis=1) / 2
        return cost

    def gradient(self, theta: Floats, rows: Indices | None = None) -> Floats:
        """∇J on the given rows, without the L1 term, which the loop applies as a proximal step."""
        gradient = self._loss_gradient(theta, rows)
        return gradient if self.l2 is None else gradient + self.l2 * theta

    def parabola(self, theta: Floats) -> tuple[Floats, Floats]:
        """(A, b) such that ½‖Aθ − b‖² has the smooth cost's gradient and curvature at `theta`."""
        matrix, target = self._loss_parabola(theta)
        if self.l2 is None:
            return matrix, target
        return np.vstack([matrix, np.diag(np.sqrt(self.l2))]), np.append(target, np.zeros(len(theta)))

    def newton_step(self, theta: Floats) -> Floats:
        """From `theta` to the lowest point of its parabola. For squared error, that is the optimum."""
        matrix, target = self.parabola(theta)
        if self.l1 is not None:
            return lasso(matrix, target, self.l1) - theta
        return least_squares(matrix, target - matrix @ theta)


class SquaredError(Loss):
    """J = (weight/2m) Σ(ŷ − y)². Full-batch work uses the QR factors, so it does not grow with the rows."""

    def __init__(
        self, design_of: Callable[[Floats], Floats], x: Floats, y: Floats, l1: Floats, l2: Floats, weight: int
    ) -> None:
        super().__init__(design_of, x, y, l1, l2)
        self.weight = weight
        matrix, target = reduce_rows(self._blocks())
        self._matrix, self._target = matrix * (weight / len(y)) ** 0.5, target * (weight / len(y)) ** 0.5
        self._hessian, self._pull = self._matrix.T @ self._matrix, self._matrix.T @ self._target

    def loss(self, thetas: Floats) -> Floats:
        return _per_theta(self._matrix, thetas, lambda fitted: ((fitted - self._target) ** 2).sum(axis=1) / 2)

    def _loss_gradient(self, theta: Floats, rows: Indices | None) -> Floats:
        if rows is None:
            gradient: Floats = self._hessian.dot(theta) - self._pull
            return gradient
        batch = self.design[rows]
        return (batch @ theta - self.y[rows]) @ batch * (self.weight / len(rows))

    def _loss_parabola(self, theta: Floats) -> tuple[Floats, Floats]:
        return self._matrix, self._target


class LogLoss(Loss):
    """J = (1/m) Σ log(1 + exp(∓score)): the cross-entropy, in a form that stays finite."""

    @cached_property
    def signs(self) -> Floats:
        """−1 or 1 for each row's class."""
        return 2 * self.y - 1

    def loss(self, thetas: Floats) -> Floats:
        def mean_softplus(scores: Floats) -> Floats:
            margins = scores * self.signs
            return np.asarray((np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0)).mean(axis=1))

        return _per_theta(self.design, thetas, mean_softplus)

    def _loss_gradient(self, theta: Floats, rows: Indices | None) -> Floats:
        batch, y = (self.design, self.y) if rows is None else (self.design[rows], self.y[rows])
        return (sigmoid(batch @ theta) - y) @ batch / len(y)

    def _loss_parabola(self, theta: Floats) -> tuple[Floats, Floats]:
        def weighted(design: Floats, y: Floats) -> tuple[Floats, Floats]:
            signs = 2 * y - 1
            margin = design @ theta * signs
            # Through logarithms, since a far point still counts when its chance of error is 10⁻³⁰.
            wrong, right = np.exp(-np.logaddexp(0, margin)), np.exp(-np.logaddexp(0, -margin))
            right = np.maximum(right, LEAST_CURVATURE)
            root = np.sqrt(wrong * right / len(self.y))
            return design * root[:, None], root * signs / right

        matrix, pull = reduce_rows(weighted(*block) for block in self._blocks())
        return matrix, matrix @ theta + pull

    def least_margin(self, thetas: Floats) -> Floats:
        """For each θ, the smallest margin: positive when every row is on its own side."""
        return _per_theta(self.design, thetas, lambda scores: (scores * self.signs).min(axis=1))
