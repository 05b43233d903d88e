"""A linear model's cost under a smooth loss. It is convex, so its optimum and curvature are known."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from gdanim.arrays import Floats
from gdanim.errors import InputError
from gdanim.models import newton
from gdanim.models.algebra import BLOCK_ROWS, chunks, null_space, reduce_rows
from gdanim.models.coefficients import Coefficients
from gdanim.models.linear import Linear
from gdanim.models.losses.loss import Loss
from gdanim.models.objective import Absence, Bowl, Curvature
from gdanim.models.penalty import Parabola
from gdanim.models.rows import TrainingRows
from gdanim.models.table import TableObjective
from gdanim.settings import ModelSettings
from gdanim.words.catalogue import Message, message

# A coefficient of zero has no relative error, so it is measured against this share of a size that matters.
SMALLEST_COEFFICIENT = 1e-3
ROUNDING = 1e-7  # of a θ that is huge beside its natural size
CONSTANT_SPREAD = 1e-12  # a term that varies by less than this share is the intercept's column of ones
# A classifier has learnt something if it removes this share of the cost, or gets this many more rows right.
LEAST_GAIN, LEAST_MORE_RIGHT = 0.03, 0.15
TERMS_PER_SCORE = 60  # as many products as take the time of one score's exponential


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
        if loss.is_log_loss and not loss.has_corners:
            work_per_score = 1 + self.size / self.scores_per_row / TERMS_PER_SCORE
            self.quick_steps = self._steps_in_a_second((self.scores_per_row + 1) * work_per_score)

    # Curvature.

    @property
    def _problem(self) -> newton.ConvexProblem:
        return newton.ConvexProblem(self.inputs, self.training.y, self.loss, self.penalty)

    def _parabola(self, theta: Floats) -> Parabola:
        """(A, b) such that ½‖Aθ − b‖² has the smooth cost's gradient and curvature at `theta`."""
        return self._problem.parabola(theta)

    def hessian(self, theta: Floats) -> Floats:
        bends = self.loss.bends(self.inputs @ theta, self.training.y)
        return (self.inputs.T * bends) @ self.inputs / self.rows + self.penalty.hessian

    @property
    def _largest_bend(self) -> float:
        return self.loss.largest_bend or 1.0

    def _for_all_scores(self, matrix: Floats) -> Floats:
        """From a matrix that acts on one score's weights to one that acts on all of θ."""
        return matrix

    @cached_property
    def _reduced_design(self) -> Floats:
        """A small matrix A such that ‖Aθ‖ is the root mean square of the scores."""
        matrix, _ = reduce_rows(blocks_of(self.model, self.training.x, self.training.y))
        return self._for_all_scores(matrix / self.rows**0.5)

    @cached_property
    def _steepest(self) -> Floats:
        """A matrix A such that AᵀA is the largest curvature that the cost can have."""
        return self._with_l2(self._reduced_design * self._largest_bend**0.5)

    def _with_l2(self, matrix: Floats) -> Floats:
        return self.penalty.bending((matrix, np.zeros(len(matrix))))[0]

    @cached_property
    def parabola_at_optimum(self) -> Floats | None:
        return None if self.optimum is None else self._parabola(self.optimum)[0]

    @cached_property
    def bowl(self) -> Bowl | None:
        if self.optimum is None or self.parabola_at_optimum is None:
            return None
        # L1 takes a weight to zero in a few steps, and then holds it there.
        is_free = np.ones(self.size, dtype=bool) if self.l1 is None else self.optimum != 0
        _, strengths, free_axes = np.linalg.svd(self.parabola_at_optimum[:, is_free], full_matrices=False)
        axes = np.zeros((len(strengths), self.size))
        axes[:, is_free] = free_axes
        return Bowl(axes, strengths**2)

    @cached_property
    def flat_directions(self) -> Floats:
        """Columns along which the smooth cost does not change: there are some if features are collinear."""
        return null_space(self._steepest)

    @property
    def _idle_directions(self) -> int:
        """How many of them the model has whatever the data."""
        return 0

    @property
    def _is_collinear(self) -> bool:
        return bool(self.flat_directions.shape[1] > self._idle_directions)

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
        squared_lengths = np.einsum("ij,ij->i", self.inputs, self.inputs)
        return self._largest_bend * float(squared_lengths.max())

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
        if not (self.penalty.is_absent and self._is_collinear):
            return False
        x, y = self.training.x, self.training.y
        try:
            scaled = Linear(x, self.dataset.features, replace(self.settings, scale="xy", basis="orthogonal"))
        except InputError:  # a constant feature, or more terms than distinct values
            return False
        matrix, _ = reduce_rows(blocks_of(scaled, x, y))
        return null_space(self._for_all_scores(matrix)).size < self.flat_directions.size

    @property
    def optimum(self) -> Floats | None:
        return self._solution.theta

    @property
    def absence(self) -> Absence | None:
        return self._solution.absence

    @property
    def has_one_optimum(self) -> bool:
        return self.optimum is not None and not self._is_collinear

    @property
    def remarks(self) -> list[Message]:
        if self.absence:
            return [message(f"no_optimum.{self.absence}")]
        remarks = [message("note.collinear")] if self._is_collinear else []
        return [*remarks, *self._if_no_better_than_guessing()]

    def _if_no_better_than_guessing(self) -> list[Message]:
        """A run can converge, as it does on XOR, and have learnt nothing."""
        if not (self.classifies and self.optimum is not None and self.penalty.is_absent):
            return []
        right, by_guessing = (
            self.score(self.optimum),
            np.bincount(self.training.y.astype(int)).max() / self.rows,
        )
        has_gained = self.cost_at(self.optimum) < (1 - LEAST_GAIN) * self.cost_without_features
        if has_gained or right > by_guessing + LEAST_MORE_RIGHT:
            return []
        return [message("note.guessing", right=right, by_guessing=by_guessing)]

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
        optimum = self.optimum.reshape(-1, len(natural))  # a row for each score
        with np.errstate(all="ignore"):
            floor = SMALLEST_COEFFICIENT * np.abs(self._per_score.per_theta) @ natural
            sizes = np.maximum(np.abs(self._per_score.of(optimum)), floor)
        return np.ravel(natural + ROUNDING * np.abs(optimum)), np.ravel(np.where(sizes > 0, sizes, np.inf))

    @property
    def _per_score(self) -> Coefficients:
        assert self._coefficients is not None
        return self._coefficients

    def miss(self, thetas: Floats) -> Floats:
        if self.optimum is None:
            return super().miss(thetas)
        for_theta, for_coefficients = self._yardsticks
        error = thetas - self.optimum
        error -= error @ self.flat_directions @ self.flat_directions.T
        with np.errstate(all="ignore"):
            per_theta = self._per_score.per_theta
            changes = (error.reshape(-1, per_theta.shape[1]) @ per_theta.T).reshape(len(error), -1)
            # Coefficients of a very high degree overflow; fmax passes over them.
            in_coefficients = np.fmax.reduce(np.abs(changes) / for_coefficients, axis=1)
        miss: Floats = np.fmax((np.abs(error) / for_theta).max(axis=1), in_coefficients)
        if self.l1 is not None and self.flat_directions.size:
            # L1 still slopes where the smooth cost is flat.
            excess = self.cost(thetas) - self.cost(self.optimum[None])
            miss = np.maximum(miss, excess / self.y_variance)
        return miss
