"""A linear model written out, with few enough digits to read."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gdanim.dataset import Dataset, Floats

MOST_CANCELLATION = 100  # terms this much larger than their sum's range mean nothing once rounded
SAMPLED_ROWS = 1000


class Equation(NamedTuple):
    """score = c₀ + Σ cᵢ·featureᵖᵒʷᵉʳ, in the data's units. A classifier's probability is σ(score)."""

    coefficients: Floats  # a row for each θ: the intercept, then one for each term
    terms: list[tuple[int, int]]  # each term's feature, counted from 0, and its power
    has_intercept: bool
    origin: float | None = None  # what the only feature is counted from, if not from zero


def cancels(dataset: Dataset, terms: list[tuple[int, int]], coefficients: Floats) -> bool:
    """Whether the terms are huge beside their sum, as they are for a year or a timestamp."""
    x = dataset.x[:: max(1, len(dataset.y) // SAMPLED_ROWS)]
    values = np.column_stack([x[:, feature] ** power for feature, power in terms]) * coefficients[1:]
    return bool(np.abs(values).sum(axis=1).max() > MOST_CANCELLATION * np.ptp(values.sum(axis=1)))


def from_origin(
    dataset: Dataset, terms: list[tuple[int, int]], scores_at: Callable[[Floats], Floats]
) -> Equation:
    """For one feature: the same curve in its distance from a round number beside the data."""
    low, high = dataset.x.min(), dataset.x.max()
    unit = 1.0 if dataset.features[0].is_date else 10.0 ** math.floor(math.log10(high - low))
    origin = math.floor(low / unit) * unit
    x = np.linspace(low, high, len(terms) + 1)
    powers = np.vander(x - origin, increasing=True)
    return Equation(np.linalg.solve(powers, scores_at(x[:, None]).T).T, terms, True, origin)
