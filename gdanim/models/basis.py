"""From features in the data's units to the terms that θ multiplies, and back."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats
from gdanim.data.dataset import Variable
from gdanim.errors import InputError
from gdanim.models.terms import check_size, groups_of, products_of, terms_of, written
from gdanim.settings import ModelSettings

LARGEST_SPREAD = 1e150  # its square is still a float
NOTHING_NEW = 1e-10  # a term with less than this share of it outside the earlier ones is a mix of them


def centre_and_spread(values: Floats, name: str, centred: bool) -> tuple[float, float]:
    """The mean and the standard deviation (ddof=1) of a column of training rows."""
    if values.min() == values.max():
        raise InputError(f"{name!r} is constant over the training rows, so it cannot be standardised.")
    spread = float(values.std(ddof=1))
    if not 1 / LARGEST_SPREAD < spread < LARGEST_SPREAD:
        raise InputError(f"The numbers in {name!r} are too large or too small to square. Change their unit.")
    return float(values.mean()) if centred else 0.0, spread


class _Rule(NamedTuple):
    """How a term is made: t = (z[feature]·t[parent] − mix·t[earlier]) / norm."""

    feature: int
    parent: int
    earlier: slice | list[int] = slice(0)
    mix: Floats = np.zeros(0)
    norm: float = 1.0

    def finished(self, product: Floats, terms: Floats) -> Floats:
        return (product - self.mix @ terms[self.earlier]) / self.norm if len(self.mix) else product


class _Polynomials:
    """The terms of one feature, or with cross terms of all. t₀ = 1, and each later one follows a `_Rule`.

    z is (x − centre)/spread. Raw powers, standardised powers and polynomials orthogonal on the rows differ
    only in their rules' mixes and norms.
    """

    def __init__(self, x: Floats, names: Sequence[str], settings: ModelSettings) -> None:
        """`x` has a row for each feature."""
        scaled, self._names = settings.scale != "none", names
        scales = [
            centre_and_spread(values, name, settings.intercept) if scaled else (0.0, 1.0)
            for values, name in zip(x, names, strict=True)
        ]
        self._centres, self._spreads = np.transpose(scales)
        self._terms = products_of(range(len(names)), settings.degree)
        self._places = {term: place for place, term in enumerate([(), *self._terms])}
        self._rules = [_Rule(term[-1], self._places[term[:-1]]) for term in self._terms]
        self.size = len(self._terms)
        if scaled and settings.degree > 1:
            learn = self._make_orthogonal if settings.basis == "orthogonal" else self._standardise
            learn(self._z(x), settings)

    def _z(self, x: Floats) -> Floats:
        return (x - self._centres[:, None]) / self._spreads[:, None]

    def _standardise(self, z: Floats, settings: ModelSettings) -> None:
        """Centre each product of z's, and make it as long as z."""
        terms = np.ones((1 + self.size, z.shape[1]))
        terms[1 : 1 + len(z)] = z
        length = np.linalg.norm(z, axis=1).mean()
        shifts = np.zeros(len(terms))  # what centring has taken from each term
        for k, rule in enumerate(self._rules[len(z) :], start=1 + len(z)):
            # Undoing the parent's centring leaves a pure product.
            pure = z[rule.feature] * (terms[rule.parent] + shifts[rule.parent])
            mean = pure.mean() * settings.intercept
            norm = float(np.linalg.norm(pure - mean) / length) or 1.0
            terms[k], shifts[k] = (pure - mean) / norm, mean / norm
            mix = np.array([mean, -shifts[rule.parent]])
            self._rules[k - 1] = rule._replace(earlier=[0, 1 + rule.feature], mix=mix, norm=norm)

    def _make_orthogonal(self, z: Floats, settings: ModelSettings) -> None:
        """Take from each term its part along the earlier ones, and make it as long as the first z."""
        self._check_distinct_values(z, settings)
        terms = np.ones((1 + self.size, z.shape[1]))
        terms[1] = z[0]
        length = np.linalg.norm(z[0])
        squares = np.array([z.shape[1]] + [length**2] * self.size)
        for k, rule in enumerate(self._rules[1:], start=2):
            product, earlier = z[rule.feature] * terms[rule.parent], slice(1 - settings.intercept, k)
            rest, mix = product, np.zeros(len(terms[earlier]))
            for _ in range(2):  # the second pass removes what rounding left
                mix += terms[earlier] @ rest / squares[earlier]
                rest = product - mix @ terms[earlier]
            # For one feature, counting its distinct values has settled this.
            if len(z) > 1 and np.linalg.norm(rest) <= NOTHING_NEW * np.linalg.norm(product):
                raise InputError(
                    f"On these rows, the term {written(self._terms[k - 1], self._names)!r} is a mix of "
                    "earlier ones. Use fewer features, a lower --degree, or --basis powers."
                )
            norm = float(np.linalg.norm(rest) / length) or 1.0
            terms[k] = rest / norm
            self._rules[k - 1] = rule._replace(earlier=earlier, mix=mix, norm=norm)

    def _check_distinct_values(self, z: Floats, settings: ModelSettings) -> None:
        for values, name in zip(z, self._names, strict=True):
            usable = values if settings.intercept else values[values != 0]
            highest = len(np.unique(usable)) - settings.intercept
            if settings.degree > highest:
                raise InputError(
                    f"{name!r} has too few distinct values for --degree {settings.degree}. "
                    f"Use at most {highest}, or --basis powers."
                )

    def values(self, x: Floats) -> Floats:
        """t₁, t₂, … at x, a row each."""
        z = self._z(x)
        if self.size == len(z):  # of degree 1
            return z
        terms = np.ones((1 + self.size, z.shape[1]))
        for k, rule in enumerate(self._rules, start=1):
            terms[k] = rule.finished(z[rule.feature] * terms[rule.parent], terms)
        return terms[1:]

    def coefficients(self) -> Floats:
        """t₁, t₂, … as coefficients of 1 and of the plain products of x, a row each."""
        lower = [term for term in self._places if len(term) < len(self._terms[-1])]
        # For each feature, which product each of the lower ones becomes when multiplied by it.
        raised = [
            np.array([self._places[tuple(sorted((*term, feature)))] for term in lower])
            for feature in range(len(self._names))
        ]
        terms = np.eye(1 + self.size)
        for k, rule in enumerate(self._rules, start=1):
            product = -self._centres[rule.feature] * terms[rule.parent]
            product[raised[rule.feature]] += terms[rule.parent, : len(lower)]
            terms[k] = rule.finished(product / self._spreads[rule.feature], terms)
        return terms[1:]


class Basis:
    """The columns of the design matrix: 1, then one for each of `terms`."""

    def __init__(self, x: Floats, features: tuple[Variable, ...], settings: ModelSettings) -> None:
        check_size(len(x), len(features), settings)
        self.terms = terms_of(range(len(features)), settings)
        self._first = int(settings.intercept)
        self.size = self._first + len(self.terms)
        self._groups: list[tuple[list[int], _Polynomials, slice]] = []  # each with its columns
        start = self._first
        for group in groups_of(range(len(features)), settings):
            polynomials = _Polynomials(x.T[group], [features[j].name for j in group], settings)
            self._groups.append((group, polynomials, slice(start, start + polynomials.size)))
            start += polynomials.size

    def design(self, x: Floats) -> Floats:
        design = np.ones((self.size, len(x)))
        for group, polynomials, columns in self._groups:
            design[columns] = polynomials.values(x.T[group])
        return design.T

    def to_coefficients(self) -> Floats:
        """The matrix that takes θ to an intercept (0 if there is none) and coefficients of plain products."""
        matrix = np.zeros((1 + len(self.terms), self.size))
        matrix[0, : self._first] = 1.0
        beside_columns = matrix[1 - self._first :]  # whose rows are numbered as the columns are
        for _, polynomials, columns in self._groups:
            plain = polynomials.coefficients()
            matrix[0, columns] = plain[:, 0]
            beside_columns[columns, columns] = plain[:, 1:].T
        return matrix
