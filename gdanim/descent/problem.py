"""A table and a model, made ready for descent."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from gdanim.dataset import Dataset, Floats, Indices
from gdanim.descent.algebra import chunks, null_space
from gdanim.descent.basis import Basis, centre_and_spread
from gdanim.descent.objectives import BLOCK_ROWS, LogLoss, Loss, SquaredError, sigmoid
from gdanim.descent.optimum import Absence, Optimum, of_log_loss
from gdanim.descent.randomness import held_out_rows, sample_rows
from gdanim.errors import InputError
from gdanim.notation import subscript, superscript
from gdanim.settings import MAX_DESIGN, MAX_FEATURES, ModelSettings

SKETCH_ROWS = 1000

_WEIGHTS_GROW = (
    "so there is no finite optimum: the weights grow for as long as the run lasts. --l2 gives one."
)
_ABSENCES = {
    "separable": f"The classes are separable, {_WEIGHTS_GROW}",
    "quasi-separable": "The classes are quasi-separable: a boundary parts them except for the rows that lie "
    f"right on it, {_WEIGHTS_GROW}",
    "not found": "The exact optimum was not found, so there is no telling how near it the run ends. In some "
    "direction the cost is level to all 16 of its digits, as happens with high powers, a far point or "
    "classes that barely overlap. --l2 0.01, on standardised data, gives an optimum that can be found.",
}
_COLLINEAR = (
    "The features are collinear on these rows, so there is no unique answer: many coefficients give this "
    "same cost."
)


class Problem:
    """θ lives in the descent's coordinates; `plain` and `predict` give the data's units."""

    def __init__(self, dataset: Dataset, settings: ModelSettings, seed: int = 0) -> None:
        self.dataset, self.asked, self.seed = dataset, settings, seed
        self.settings = settings = replace(settings, basis=settings.basis or settings.default_basis)
        self.logistic = bool(dataset.target.labels) and settings.model != "linear"
        _check_size(len(dataset.y), len(dataset.features) * settings.degree)
        self.held_out = held_out_rows(len(dataset.y), settings.validation, seed)
        x, y = dataset.x, dataset.y
        if len(self.held_out):
            x, y = x[self.training], y[self.training]
            if y.min() == y.max():
                raise InputError(
                    f"{dataset.target.name!r} is constant over the training rows. Hold out fewer."
                )
        self.rows = len(y)
        with np.errstate(all="ignore"):
            self.basis = Basis(x, dataset.features, settings)
            self.size = self.basis.size
            self.y_centre, self.y_spread = 0.0, 1.0
            if settings.scale == "xy" and not self.logistic:
                self.y_centre, self.y_spread = centre_and_spread(y, dataset.target.name, settings.intercept)
            self._to_plain = self.basis.to_plain() * self.y_spread
            extremes = self.basis.design(np.array([dataset.x.min(axis=0), dataset.x.max(axis=0)]))
            if not max(np.abs(y).max() / self.y_spread, 1.0) < 1e70 or not np.abs(extremes).max() < 1e70:
                raise InputError(
                    "These numbers or their powers are too large. Scale them, or lower --degree."
                )
        self.objective = self._objective(x, y)

    def _objective(self, x: Floats, y: Floats) -> Loss:
        penalised = np.ones(self.size)
        penalised[: self.settings.intercept] = 0
        l1, l2 = self.settings.l1 * penalised, self.settings.l2 * penalised
        if self.logistic:
            return LogLoss(self.basis.design, x, y, l1, l2)
        weight = 2 if self.settings.cost == "mse" else 1
        return SquaredError(self.basis.design, x, (y - self.y_centre) / self.y_spread, l1, l2, weight)

    @cached_property
    def training(self) -> Indices:
        return np.delete(np.arange(len(self.dataset.y)), self.held_out)

    @property
    def names(self) -> list[str]:
        return [f"θ{subscript(i + (not self.settings.intercept))}" for i in range(self.size)]

    @property
    def term_names(self) -> list[str]:
        """What each plain coefficient multiplies."""
        powers = ["", *(superscript(k) for k in range(2, self.settings.degree + 1))]
        return [feature.name + power for feature in self.dataset.features for power in powers]

    def is_same(self, other: object) -> bool:
        """Whether another problem has the same cost in the same coordinates."""
        return self is other or (
            isinstance(other, Problem)
            and self.settings == other.settings
            and self.dataset.has_rows_of(other.dataset)
            and np.array_equal(self.held_out, other.held_out)
        )

    def start(self, init: str | Sequence[float] | None, seed: int) -> Floats:
        if init is None or isinstance(init, str):
            return np.zeros(self.size) if init == "zeros" else np.random.RandomState(seed).rand(self.size)
        if len(init) != self.size:
            order = ", the intercept first" if self.settings.intercept else ""
            raise InputError(f"--init needs {self.size} numbers with commas between{order}; got {len(init)}.")
        return np.array(init, dtype=float)

    def plain(self, thetas: Floats) -> Floats:
        """The intercept, then the coefficients, in the data's units, along the last axis."""
        with np.errstate(all="ignore"):
            plain = thetas @ self._to_plain.T
        plain[..., 0] += self.y_centre
        return plain

    def theta_for(self, plain: Floats) -> Floats:
        """The reverse of `plain`, for rows that have an intercept only if the model does."""
        first = 1 - self.settings.intercept
        with np.errstate(all="ignore"):
            return (plain - self.plain(np.zeros(self.size))[first:]) @ np.linalg.inv(self._to_plain[first:]).T

    def output(self, score: Floats) -> Floats:
        """Predictions, or probabilities, from design·θ."""
        return sigmoid(score) if self.logistic else score * self.y_spread + self.y_centre

    def predict(self, thetas: Floats, x: Floats) -> Floats:
        parts = [thetas @ self.basis.design(x[part]).T for part in chunks(max(len(x), 1), BLOCK_ROWS)]
        return self.output(np.concatenate(parts, axis=-1))

    def score(self, theta: Floats) -> float:
        """R², or the accuracy of a classifier, on the training rows."""
        objective = self.objective
        if isinstance(objective, SquaredError):
            return float(1 - objective.loss(theta[None])[0] * 2 / objective.weight / objective.y.var())
        return float(np.mean((objective.design @ theta > 0) == objective.y))

    def validation_cost(self, thetas: Floats) -> Floats | None:
        """The loss on the held-out rows, without any penalty."""
        if not len(self.held_out):
            return None
        with np.errstate(all="ignore"):
            return self._objective(self.dataset.x[self.held_out], self.dataset.y[self.held_out]).loss(thetas)

    @property
    def is_sketched(self) -> bool:
        return self.logistic and self.rows > SKETCH_ROWS

    @cached_property
    def terrain(self) -> Callable[[Floats], Floats]:
        """The cost at many points, for drawing.

        Log loss on many rows is estimated from a sample, tilted to be right at the optimum.
        """
        if not self.is_sketched:
            return self.objective.cost
        rows = self.training[sample_rows(self.rows, SKETCH_ROWS)]
        sample = self._objective(self.dataset.x[rows], self.dataset.y[rows])
        anchor = np.zeros(self.size) if self.optimum is None else self.optimum
        tilt = self.objective.gradient(anchor) - sample.gradient(anchor)
        lift = self.objective.cost(anchor[None]) - sample.cost(anchor[None])
        return lambda thetas: sample.cost(thetas) + (thetas - anchor) @ tilt + lift

    def with_settings(self, **changes: Any) -> "Problem":
        """The same rows under a changed model."""
        settings = replace(self.asked, **changes)
        return self if settings == self.asked else Problem(self.dataset, settings, self.seed)

    @cached_property
    def _solution(self) -> Optimum:
        if self._only_seems_collinear():
            return Optimum(None, "not found")
        if isinstance(self.objective, LogLoss):
            return of_log_loss(self.objective, self.settings)
        return Optimum(self.objective.newton_step(np.zeros(self.size)))

    def _only_seems_collinear(self) -> bool:
        """Whether rounding has merged terms, such as high powers of a year, that scaling keeps apart."""
        if self.settings.l1 or self.settings.l2 or not self.flat_directions.size:
            return False
        try:
            scaled = self.with_settings(scale="xy", basis="orthogonal")
        except InputError:  # a constant feature, or more terms than distinct values
            return False
        return scaled.flat_directions.size < self.flat_directions.size

    @property
    def optimum(self) -> Floats | None:
        """An exact minimiser. If None, `absence` says why."""
        return self._solution.theta

    @property
    def absence(self) -> Absence | None:
        return self._solution.absence

    @property
    def notes(self) -> list[str]:
        if self.absence:
            return [_ABSENCES[self.absence]]
        return [_COLLINEAR] if self.flat_directions.size else []

    @cached_property
    def steepest(self) -> Floats:
        # Log loss curves most where every probability is a half.
        return self.objective.parabola(np.zeros(self.size))[0]

    @cached_property
    def at_optimum(self) -> Floats:
        """A matrix A such that AᵀA is the cost's curvature at the optimum."""
        assert self.optimum is not None
        return self.objective.parabola(self.optimum)[0]

    @cached_property
    def flat_directions(self) -> Floats:
        """Columns along which the smooth cost does not change: there are some if features are collinear."""
        return null_space(self.steepest)

    def optimum_near(self, theta: Floats) -> Floats | None:
        """The optimum, or the one nearest to `theta` where there are many."""
        if self.optimum is None or self.objective.l1 is not None:
            return self.optimum
        return self.optimum + self.flat_directions @ ((theta - self.optimum) @ self.flat_directions)

    @cached_property
    def curvature(self) -> tuple[float, float]:
        """L, the largest anywhere, and μ, the smallest at the optimum that is not zero."""
        strengths = np.linalg.svd(self.steepest, compute_uv=False)
        largest = float(strengths[0] ** 2)
        if self.optimum is None:
            return largest, 0.0
        if self.logistic:
            strengths = np.linalg.svd(self.at_optimum, compute_uv=False)
        return largest, float(strengths[self.size - self.flat_directions.shape[1] - 1] ** 2)

    def row_curvature(self) -> float:
        """The largest curvature of any single row's loss."""
        objective = self.objective
        weight = objective.weight if isinstance(objective, SquaredError) else 0.25
        return weight * float(np.einsum("ij,ij->i", objective.design, objective.design).max())

    @cached_property
    def cost_scale(self) -> float:
        return 1.0 if self.logistic else float(self.objective.y.var())

    @cached_property
    def cost_without_features(self) -> float:
        """The cost of predicting y's mean for every row."""
        if isinstance(self.objective, SquaredError):
            return self.cost_scale * self.objective.weight / 2
        shares = np.array([self.objective.y.mean(), 1 - self.objective.y.mean()])
        return float(-shares @ np.log(shares))

    @cached_property
    def _yardsticks(self) -> tuple[Floats, Floats]:
        """The size of an error that matters, for each θ and for each plain coefficient."""
        assert self.optimum is not None
        design = self.basis.design(self.dataset.x[self.training[:: max(1, self.rows // BLOCK_ROWS)]])
        spread = design.std(axis=0) if self.settings.intercept else np.sqrt((design**2).mean(axis=0))
        natural = self.cost_scale**0.5 / np.where(spread > 1e-12 * np.abs(design).max(axis=0), spread, 1.0)
        with np.errstate(all="ignore"):
            # The floor stands in for a coefficient that is zero, which has no relative error.
            plain = np.maximum(np.abs(self.plain(self.optimum)), 1e-3 * np.abs(self._to_plain) @ natural)
        return natural + 1e-7 * np.abs(self.optimum), np.where(plain > 0, plain, np.inf)

    def miss(self, thetas: Floats) -> Floats:
        """For each θ, its worst coefficient's relative distance from the optimum."""
        if self.optimum is None:
            return np.full(len(thetas), np.inf)
        for_theta, for_plain = self._yardsticks
        error = thetas - self.optimum
        error -= error @ self.flat_directions @ self.flat_directions.T
        with np.errstate(all="ignore"):
            # Plain coefficients of a very high degree overflow; fmax passes over them.
            plain_miss = np.fmax.reduce(np.abs(error @ self._to_plain.T) / for_plain, axis=1)
        miss: Floats = np.fmax((np.abs(error) / for_theta).max(axis=1), plain_miss)
        if self.objective.l1 is not None and self.flat_directions.size:
            # L1 still slopes where the smooth cost is flat.
            gap = self.objective.cost(thetas) - self.objective.cost(self.optimum[None])
            miss = np.maximum(miss, gap / self.cost_scale)
        return miss


def _check_size(rows: int, terms: int) -> None:
    if terms > MAX_FEATURES:
        raise InputError(f"The model has {terms:,} terms (features × degree); the limit is {MAX_FEATURES:,}.")
    if rows * terms > MAX_DESIGN:
        raise InputError(f"{rows:,} rows × {terms:,} terms is above the limit of {MAX_DESIGN:,} numbers.")
