"""A linear model's θ as coefficients in the data's units, and as an equation whose terms do not cancel."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats
from gdanim.models.linear import Linear
from gdanim.models.rows import TrainingRows
from gdanim.models.terms import Term, count_terms, has_products, plain_values, terms_of, written
from gdanim.settings import ModelSettings

MOST_TERMS_WRITTEN = 4
MOST_CROSS_TERMS_WRITTEN = 6  # the smallest model that has any: degree 2 in two features
MOST_CANCELLATION = 100  # terms this much larger than their sum's range take too many digits

Range = tuple[float, float]


def _coefficients(thetas: Floats, per_theta: Floats, centre: float) -> Floats:
    with np.errstate(all="ignore"):
        coefficients = thetas @ per_theta.T
    coefficients[..., 0] += centre
    return coefficients


class Equation(NamedTuple):
    """score = c₀ + Σ cᵢ·(a product of feature − origin), in the data's units; for a classifier, log-odds."""

    per_theta: Floats  # a row for the intercept, then one for each term
    centre: float  # the score when θ is zero
    terms: list[Term]
    origins: dict[int, float]  # what each feature is counted from
    has_intercept: bool

    def coefficients(self, thetas: Floats) -> Floats:
        """c₀, c₁, … along the last axis."""
        return _coefficients(thetas, self.per_theta, self.centre)

    def factors(self, x: Mapping[int, Floats]) -> Floats:
        """What each coefficient multiplies, a row for each point."""
        columns = plain_values(self.terms, {feature: x[feature] - self.origins[feature] for feature in x})
        return np.column_stack([np.ones(len(columns)), columns])


class Coefficients:
    def __init__(self, model: Linear, training: TrainingRows, settings: ModelSettings) -> None:
        self._model, self._training, self._dataset = model, training, training.dataset
        self._settings, self._has_intercept, self._degree = settings, settings.intercept, settings.degree
        with np.errstate(all="ignore"):
            self.per_theta = model.basis.to_coefficients() * training.y_spread

    @property
    def names(self) -> list[str]:
        """What each coefficient multiplies."""
        names = [feature.name for feature in self._dataset.features]
        return [written(term, names) for term in self._model.basis.terms]

    def of(self, thetas: Floats) -> Floats:
        """The intercept, then the coefficients, along the last axis."""
        return _coefficients(thetas, self.per_theta, self._training.y_centre)

    def theta_for(self, coefficients: Floats) -> Floats:
        """The reverse of `of`, for rows that have an intercept only if the model does."""
        first = 0 if self._has_intercept else 1
        with np.errstate(all="ignore"):
            beyond_zero = coefficients - self.of(np.zeros(self._model.size))[first:]
            return beyond_zero @ np.linalg.inv(self.per_theta[first:]).T

    def scores_at(self, thetas: Floats, x: Floats) -> Floats:
        """In the data's units; for a classifier, log-odds."""
        return self._training.unscaled(self._model.predict(thetas, self._model.inputs(x)))

    def equation(self, ranges: Mapping[int, Range]) -> Equation | None:
        """The model as it reads well over these ranges of the features that vary; None if it is long."""
        most = MOST_CROSS_TERMS_WRITTEN if has_products(len(ranges), self._settings) else MOST_TERMS_WRITTEN
        if count_terms(len(ranges), self._settings) + self._has_intercept > most:
            return None
        origins = {feature: self._origin(feature, *ends) for feature, ends in ranges.items()}
        corner = self._dataset.x[0].copy()  # a constant column keeps its value, and so joins the intercept
        corner[list(origins)] = list(origins.values())
        constant = self._model.inputs(corner[None])
        terms = terms_of(list(ranges), self._settings)
        rows = [constant, self._per_term(corner, terms, ranges)]
        return Equation(
            per_theta=np.vstack(rows) * self._training.y_spread,
            centre=self._training.y_centre,
            terms=terms,
            origins=origins,
            has_intercept=bool(constant.any()),
        )

    def _origin(self, feature: int, low: float, high: float) -> float:
        """Zero, or a round number beside the data where terms would cancel, as they do for a year."""
        first = float(self._dataset.x[:, feature].min())
        first = first if low <= first <= high else low
        if self._dataset.features[feature].is_date:
            return math.floor(first)
        half_widths_from_zero = 2 * max(abs(low), abs(high)) / (high - low)
        if half_widths_from_zero**self._degree <= MOST_CANCELLATION:
            return 0.0
        decimals = -math.floor(math.log10(high - low))
        return round(math.floor(first * 10.0**decimals) / 10.0**decimals, decimals)

    def _per_term(self, corner: Floats, terms: list[Term], ranges: Mapping[int, Range]) -> Floats:
        """What each θ adds to each product of distances from the corner, found by interpolation."""
        reach = np.ones(len(corner))
        for feature, ends in ranges.items():
            reach[feature] = max((end - corner[feature] for end in ends), key=abs)
        # A point for each term, as many steps along each feature as its power there, fixes a polynomial.
        steps = np.array([[term.count(feature) for feature in range(len(corner))] for term in [(), *terms]])
        points = corner + reach * steps / self._degree
        shares = (points - corner) / reach
        factors = np.column_stack([np.ones(len(points)), plain_values(terms, shares.T)])
        per_share = np.linalg.solve(factors, self._model.inputs(points))
        return np.asarray(per_share[1:] / plain_values(terms, reach[:, None]).T)
