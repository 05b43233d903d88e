"""A linear model's θ as coefficients in the data's units, and as an equation with few enough digits."""

import math
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats
from gdanim.models.linear import Linear
from gdanim.models.rows import TrainingRows
from gdanim.settings import ModelSettings
from gdanim.words.numbers import superscript

MOST_TERMS_WRITTEN = 4
MOST_CANCELLATION = 100  # terms this much larger than their sum's range mean nothing once rounded
SAMPLED_ROWS = 1000


class Equation(NamedTuple):
    """score = c₀ + Σ cᵢ·featureᵖᵒʷᵉʳ, in the data's units. A classifier's probability is σ(score)."""

    coefficients: Floats  # a row for each θ: the intercept, then one for each term
    terms: list[tuple[int, int]]  # each term's feature, counted from 0, and its power
    has_intercept: bool
    origin: float | None = None  # what the only feature is counted from, if not from zero


class Coefficients:
    def __init__(self, model: Linear, training: TrainingRows, settings: ModelSettings) -> None:
        self._model, self._training, self._dataset = model, training, training.dataset
        self._has_intercept = settings.intercept
        powers = range(1, settings.degree + 1)
        self.terms = [(feature, power) for feature in range(len(self._dataset.features)) for power in powers]
        with np.errstate(all="ignore"):
            self.per_theta = model.basis.to_coefficients() * training.y_spread

    @property
    def names(self) -> list[str]:
        """What each coefficient multiplies."""
        names = [feature.name for feature in self._dataset.features]
        return [names[feature] + (superscript(power) if power > 1 else "") for feature, power in self.terms]

    def of(self, thetas: Floats) -> Floats:
        """The intercept, then the coefficients, along the last axis."""
        with np.errstate(all="ignore"):
            coefficients = thetas @ self.per_theta.T
        coefficients[..., 0] += self._training.y_centre
        return coefficients

    def theta_for(self, coefficients: Floats) -> Floats:
        """The reverse of `of`, for rows that have an intercept only if the model does."""
        first = 0 if self._has_intercept else 1
        with np.errstate(all="ignore"):
            beyond_zero = coefficients - self.of(np.zeros(self._model.size))[first:]
            return beyond_zero @ np.linalg.inv(self.per_theta[first:]).T

    def scores_at(self, thetas: Floats, x: Floats) -> Floats:
        """In the data's units; for a classifier, log-odds."""
        return self._training.unscaled(self._model.predict(thetas, self._model.inputs(x)))

    def equation(self, thetas: Floats, typical: Floats) -> Equation | None:
        features = self._dataset.features
        if self._model.size > MOST_TERMS_WRITTEN:
            return None
        if not (any(feature.is_date for feature in features) or self._cancel(self.of(typical))):
            return Equation(self.of(thetas), self.terms, self._has_intercept)
        return self._from_origin(thetas) if len(features) == 1 else None

    def _cancel(self, coefficients: Floats) -> bool:
        """Whether the terms are huge beside their sum, as they are for a year or a timestamp."""
        x = self._dataset.x[:: max(1, len(self._dataset.y) // SAMPLED_ROWS)]
        values = np.column_stack([x[:, feature] ** power for feature, power in self.terms]) * coefficients[1:]
        return bool(np.abs(values).sum(axis=1).max() > MOST_CANCELLATION * np.ptp(values.sum(axis=1)))

    def _from_origin(self, thetas: Floats) -> Equation:
        """For one feature: the same curve in its distance from a round number beside the data."""
        low, high = self._dataset.x.min(), self._dataset.x.max()
        unit = 1.0 if self._dataset.features[0].is_date else 10.0 ** math.floor(math.log10(high - low))
        origin = math.floor(low / unit) * unit
        x = np.linspace(low, high, len(self.terms) + 1)
        powers = np.vander(x - origin, increasing=True)
        coefficients = np.linalg.solve(powers, self.scores_at(thetas, x[:, None]).T).T
        return Equation(coefficients, self.terms, has_intercept=True, origin=origin)
