"""Which powers and products of the features a polynomial has, and in what order."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement

import numpy as np

from gdanim.arrays import Floats
from gdanim.errors import InputError
from gdanim.settings import MAX_DESIGN, MAX_FEATURES, ModelSettings
from gdanim.words.catalogue import Message, message
from gdanim.words.numbers import superscript

Term = tuple[int, ...]  # the features that it multiplies, counted from 0: x₁²·x₂ is (0, 0, 1)
LARGEST_COUNT_SAID = 10**12


def groups_of(features: Sequence[int], settings: ModelSettings) -> list[list[int]]:
    """A term multiplies features of one group only."""
    return [list(features)] if settings.cross_terms else [[feature] for feature in features]


def products_of(group: Sequence[int], degree: int) -> list[Term]:
    """In the order of scikit-learn's PolynomialFeatures: x₁, x₂, x₁², x₁·x₂, x₂², …"""
    return [term for size in range(1, degree + 1) for term in combinations_with_replacement(group, size)]


def terms_of(features: Sequence[int], settings: ModelSettings) -> list[Term]:
    """All but the intercept."""
    return [term for group in groups_of(features, settings) for term in products_of(group, settings.degree)]


def count_terms(features: int, settings: ModelSettings) -> int:
    """How many `terms_of` would list, which may be far too many to list."""
    degree = settings.degree
    return math.comb(features + degree, degree) - 1 if settings.cross_terms else features * degree


def has_products(features: int, settings: ModelSettings) -> bool:
    """Whether any term multiplies two different features."""
    return settings.cross_terms and settings.degree > 1 and features > 1


def check_cross_terms_are_used(features: int, runs: Sequence[ModelSettings]) -> None:
    """It is enough that one run of a race has products."""
    if any(run.cross_terms for run in runs) and not any(has_products(features, run) for run in runs):
        cure = "Add --degree 2 or more" if features > 1 else "There is one; repeat --x for more"
        raise InputError(
            f"--cross-terms would do nothing here: it adds products of features, up to the degree. {cure}."
        )


def degree_in_words(features: int, settings: ModelSettings) -> Message:
    key = "setting.cross_terms" if has_products(features, settings) else "setting.degree"
    return message(key, degree=settings.degree)


def check_size(rows: int, features: int, settings: ModelSettings) -> None:
    terms = count_terms(features, settings)
    if terms > MAX_FEATURES:
        count = f"{terms:,}" if terms <= LARGEST_COUNT_SAID else f"over {LARGEST_COUNT_SAID:,}"
        origin = "every product up to --degree" if settings.cross_terms else "features × degree"
        raise InputError(f"The model has {count} terms ({origin}); the limit is {MAX_FEATURES:,}.")
    if rows * terms > MAX_DESIGN:
        raise InputError(f"{rows:,} rows × {terms:,} terms is above the limit of {MAX_DESIGN:,} numbers.")


def plain_values(terms: Sequence[Term], x: Mapping[int, Floats] | Floats) -> Floats:
    """A column for each term. `x[feature]` has that feature's values."""
    factors = ([x[feature] ** power for feature, power in Counter(term).items()] for term in terms)
    return np.column_stack([np.prod(each, axis=0) for each in factors])


def written(term: Term, names: Mapping[int, str] | Sequence[str], times: str = "·") -> str:
    return times.join(
        names[feature] + (superscript(power) if power > 1 else "") for feature, power in Counter(term).items()
    )
