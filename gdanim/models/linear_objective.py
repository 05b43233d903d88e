"""A linear model's cost under a smooth loss. It is convex, so its optimum and curvature are known."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from gdanim.arrays import Floats
from gdanim.errors import InputError
from gdanim.models import newton
from gdanim.models.algebra import BLOCK_ROWS, chunks, null_space, reduce_rows
from gdanim.models.linear import Linear
from gdanim.models.losses.loss import Loss
from gdanim.models.objective import Absence, Curvature
from gdanim.models.penalty import Parabola
from gdanim.models.rows import TrainingRows
from gdanim.models.table import TableObjective
from gdanim.settings import ModelSettings
from gdanim.words.catalogue import Message, message

# A coefficient of zero has no relative error, so it is measured against this share of a size that matters.
SMALLEST_COEFFICIENT = 1e-3
ROUNDING = 1e-7  # of a θ that is huge beside its natural size
CONSTANT_SPREAD = 1e-12  # a term that varies by less than this share is the intercept's column of ones


def blocks_of(model: Linear, x: Floats, y: Floats) -> Iterator[tuple[Floats, Floats]]:
    """The design matrix and y, a block of rows at a time."""
    for part in chunks(len(y), BLOCK_ROWS):
        yield model.inputs(x[part]), y[part]


class LinearObjective(TableObjective):
    model: Linear

    def __init__(
        self, training: TrainingRows, model: Linear, loss: Loss, asked: ModelSettings, model_name: str
    ) -> None:
        super().__init__(training, model, loss, asked, model_name)
        self.has_bounded_gradient = loss.has_bounded_slope and self.penalty.l2 is None

    # Curvature.

    @cached_property
    def _problem(self) -> newton.ConvexProblem:
        return newton.ConvexProblem(self.inputs, self.training.y, self.loss, self.penalty)

    def _parabola(self, theta: Floats) -> Parabola:
        """(A, b) such that ½‖Aθ − b‖² has the smooth cost's gradient and curvature at `theta`."""
        return self._problem.parabola(theta)

    def hessian(self, theta: Floats) -> Floats:
        matrix, _ = self._parabola(theta)
        return matrix.T @ matrix

    @cached_property
    def _steepest(self) -> Floats:
        """A matrix A such that AᵀA is the largest curvature that the cost can have."""
        assert self.loss.largest_bend is not None
        matrix, target = reduce_rows(blocks_of(self.model, self.training.x, self.training.y))
        return self.penalty.bending((matrix * (self.loss.largest_bend / self.rows) ** 0.5, target))[0]

    @cached_property
    def parabola_at_optimum(self) -> Floats | None:
        return None if self.optimum is None else self._parabola(self.optimum)[0]

    @cached_property
    def flat_directions(self) -> Floats:
        """Columns along which the smooth cost does not change: there are some if features are collinear."""
        return null_space(self._steepest)

    @cached_property
    def _curvature(self) -> Curvature:
        largest = float(np.linalg.svd(self._steepest, compute_uv=False)[0] ** 2)
        if self.parabola_at_optimum is None:
            return Curvature(largest, 0.0)
        rank = self.size - self.flat_directions.shape[1]
        return Curvature(
            largest, float(np.linalg.svd(self.parabola_at_optimum, compute_uv=False)[rank - 1] ** 2)
        )

    def curvature(self, start: Floats) -> Curvature:
        return self._curvature

    def row_curvature(self) -> float:
        assert self.loss.largest_bend is not None
        squared_lengths = np.einsum("ij,ij->i", self.inputs, self.inputs)
        return self.loss.largest_bend * float(squared_lengths.max())

    def steepness(self, directions: Floats) -> Floats:
        return np.asarray(np.linalg.norm(self._steepest @ directions.T, axis=0))

    # The exact optimum.

    def _solve(self) -> newton.Optimum:
        return newton.minimise(self._problem, self.training.x, self.settings)

    @cached_property
    def _solution(self) -> newton.Optimum:
        return newton.Optimum(None, "not found") if self._only_seems_collinear() else self._solve()

    def _only_seems_collinear(self) -> bool:
        """Whether rounding has merged terms, such as high powers of a year, that scaling keeps apart."""
        if not (self.penalty.is_absent and self.flat_directions.size):
            return False
        x, y = self.training.x, self.training.y
        try:
            scaled = Linear(x, self.dataset.features, replace(self.settings, scale="xy", basis="orthogonal"))
        except InputError:  # a constant feature, or more terms than distinct values
            return False
        matrix, _ = reduce_rows(blocks_of(scaled, x, y))
        return null_space(matrix).size < self.flat_directions.size

    @property
    def optimum(self) -> Floats | None:
        return self._solution.theta

    @property
    def absence(self) -> Absence | None:
        return self._solution.absence

    @property
    def has_one_optimum(self) -> bool:
        return self.optimum is not None and not self.flat_directions.size

    @property
    def remarks(self) -> list[Message]:
        if self.absence:
            return [message(f"no_optimum.{self.absence}")]
        return [] if self.has_one_optimum else [message("note.collinear")]

    def optimum_near(self, theta: Floats) -> Floats | None:
        if self.optimum is None or self.l1 is not None:
            return self.optimum
        return self.optimum + self.flat_directions @ ((theta - self.optimum) @ self.flat_directions)

    @cached_property
    def _yardsticks(self) -> tuple[Floats, Floats]:
        """The size of an error that matters, for each θ and for each coefficient."""
        assert self.optimum is not None
        terms = self.model.inputs(self.training.x[:: max(1, self.rows // BLOCK_ROWS)])
        spread = terms.std(axis=0) if self.settings.intercept else np.sqrt((terms**2).mean(axis=0))
        varies = spread > CONSTANT_SPREAD * np.abs(terms).max(axis=0)
        natural = self.y_variance**0.5 / np.where(varies, spread, 1.0)
        with np.errstate(all="ignore"):
            floor = SMALLEST_COEFFICIENT * np.abs(self.coefficients.per_theta) @ natural
            sizes = np.maximum(np.abs(self.coefficients.of(self.optimum)), floor)
        return natural + ROUNDING * np.abs(self.optimum), np.where(sizes > 0, sizes, np.inf)

    def miss(self, thetas: Floats) -> Floats:
        if self.optimum is None:
            return super().miss(thetas)
        for_theta, for_coefficients = self._yardsticks
        error = thetas - self.optimum
        error -= error @ self.flat_directions @ self.flat_directions.T
        with np.errstate(all="ignore"):
            # Coefficients of a very high degree overflow; fmax passes over them.
            in_coefficients = np.fmax.reduce(
                np.abs(error @ self.coefficients.per_theta.T) / for_coefficients, axis=1
            )
        miss: Floats = np.fmax((np.abs(error) / for_theta).max(axis=1), in_coefficients)
        if self.l1 is not None and self.flat_directions.size:
            # L1 still slopes where the smooth cost is flat.
            excess = self.cost(thetas) - self.cost(self.optimum[None])
            miss = np.maximum(miss, excess / self.y_variance)
        return miss
