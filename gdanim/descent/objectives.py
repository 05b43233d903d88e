"""Costs on a table, with their gradients and exact optima."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from gdanim.dataset import Floats, Indices
from gdanim.descent.algebra import chunks, lasso, least_squares, reduce_rows

BLOCK_ROWS = 8192
NEWTON_STEPS = 80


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
        self._design_of, self._x, self.y = design_of, x, y
        self.l1 = l1 if l1.any() else None
        self.l2 = l2 if l2.any() else None

    @cached_property
    def design(self) -> Floats:
        return self._design_of(self._x)

    def _blocks(self) -> Iterator[tuple[Floats, Floats]]:
        for part in chunks(len(self.y), BLOCK_ROWS):
            yield self._design_of(self._x[part]), self.y[part]

    def loss(self, thetas: Floats) -> Floats:
        raise NotImplementedError

    def _loss_gradient(self, theta: Floats, rows: Indices | None) -> Floats:
        raise NotImplementedError

    def _loss_parabola(self, theta: Floats) -> tuple[Floats, Floats]:
        raise NotImplementedError

    def optimum(self, size: int) -> Floats | None:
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

    def _newton_point(self, theta: Floats) -> Floats:
        parabola = self.parabola(theta)
        return least_squares(*parabola) if self.l1 is None else lasso(*parabola, self.l1)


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

    def optimum(self, size: int) -> Floats:
        return self._newton_point(np.zeros(size))


class LogLoss(Loss):
    """J = (1/m) Σ log(1 + exp(∓score)): the cross-entropy, in a form that stays finite."""

    def loss(self, thetas: Floats) -> Floats:
        signs = 1 - 2 * self.y

        def mean_softplus(scores: Floats) -> Floats:
            wrong = scores * signs
            return np.asarray((np.maximum(wrong, 0) + np.log1p(np.exp(-np.abs(wrong)))).mean(axis=1))

        return _per_theta(self.design, thetas, mean_softplus)

    def _loss_gradient(self, theta: Floats, rows: Indices | None) -> Floats:
        batch, y = (self.design, self.y) if rows is None else (self.design[rows], self.y[rows])
        return (sigmoid(batch @ theta) - y) @ batch / len(y)

    def _loss_parabola(self, theta: Floats) -> tuple[Floats, Floats]:
        def weighted(design: Floats, y: Floats) -> tuple[Floats, Floats]:
            score = design @ theta
            chance = sigmoid(score)
            root = np.sqrt(np.maximum(chance * (1 - chance), 1e-12) / len(self.y))
            return design * root[:, None], root * score + (y - chance) / (root * len(self.y))

        return reduce_rows(weighted(*block) for block in self._blocks())

    def separates(self, thetas: Floats) -> Floats:
        """For each θ, the smallest margin: positive when every row is on its own side."""
        return _per_theta(self.design, thetas, lambda scores: (scores * (2 * self.y - 1)).min(axis=1))

    def optimum(self, size: int) -> Floats | None:
        """By Newton's method. None if the classes are separable, when the cost falls for ever."""
        penalised = self.l1 is not None or self.l2 is not None
        theta = np.zeros(size)
        for _ in range(NEWTON_STEPS):
            step = self._newton_point(theta) - theta
            if np.all(np.abs(self.design @ step) < 1e-7 * (1 + np.abs(self.design @ theta))):
                return theta + step
            ceiling = self.cost(theta[None])[0] * (1 + 1e-12)
            while self.cost((theta + step)[None])[0] > ceiling:
                step /= 2
            theta = theta + step
            if not penalised and self.separates(theta[None])[0] > 0:
                return None
        # Steps that never shrink mean classes that are separable apart from ties on the boundary.
        return theta if penalised else None
