"""From features in the data's units to the terms that θ multiplies, and back."""

import numpy as np

from gdanim.arrays import Floats
from gdanim.data.dataset import Variable
from gdanim.errors import InputError
from gdanim.settings import ModelSettings

LARGEST_SPREAD = 1e150  # its square is still a float


def centre_and_spread(values: Floats, name: str, centred: bool) -> tuple[float, float]:
    """The mean and the standard deviation (ddof=1) of a column of training rows."""
    if values.min() == values.max():
        raise InputError(f"{name!r} is constant over the training rows, so it cannot be standardised.")
    spread = float(values.std(ddof=1))
    if not 1 / LARGEST_SPREAD < spread < LARGEST_SPREAD:
        raise InputError(f"The numbers in {name!r} are too large or too small to square. Change their unit.")
    return float(values.mean()) if centred else 0.0, spread


class _Polynomials:
    """One feature's terms: t₀ = 1, t₁ = z = (x − centre)/spread, tₖ₊₁ = (z·tₖ − Σ hₖᵢ·tᵢ)/nₖ.

    Raw powers, standardised powers and polynomials orthogonal on the rows differ only in h and n.
    """

    def __init__(self, x: Floats, name: str, settings: ModelSettings) -> None:
        scaled = settings.scale != "none"
        self.centre, self.spread = centre_and_spread(x, name, settings.intercept) if scaled else (0.0, 1.0)
        self.recurrence = [(np.zeros(k + 1), 1.0) for k in range(1, settings.degree)]
        if scaled and settings.degree > 1:
            self._learn((x - self.centre) / self.spread, name, settings)

    def _learn(self, z: Floats, name: str, settings: ModelSettings) -> None:
        highest = len(np.unique(z if settings.intercept else z[z != 0])) - settings.intercept
        if settings.basis == "orthogonal" and settings.degree > highest:
            raise InputError(
                f"{name!r} has too few distinct values for --degree {settings.degree}. "
                f"Use at most {highest}, or --basis powers."
            )
        terms = np.empty((settings.degree + 1, len(z)))
        terms[0], terms[1] = float(settings.intercept), z
        length = np.linalg.norm(z)
        shift = 0.0
        for k, (mix, _) in enumerate(self.recurrence, start=1):
            term, earlier = z * terms[k], terms[: k + 1]
            if settings.basis == "orthogonal":
                squares = np.array([len(z)] + [length**2] * k)
                for _ in range(2):  # the second pass removes what rounding left
                    mix += earlier @ (term - mix @ earlier) / squares
            else:
                mix[1] = -shift  # undoes the last term's centring, which leaves a pure power
                mix[0] = np.mean(term + shift * z) * settings.intercept
            term -= mix @ earlier
            norm = float(np.linalg.norm(term) / length) or 1.0
            terms[k + 1], shift = term / norm, mix[0] / norm
            self.recurrence[k - 1] = (mix, norm)

    def values(self, x: Floats) -> Floats:
        """t₁ … t_degree at x, a row each."""
        z = (x - self.centre) / self.spread
        if not self.recurrence:
            return z[None]
        terms = np.empty((len(self.recurrence) + 2, len(x)))
        terms[0], terms[1] = 1.0, z
        for k, (mix, norm) in enumerate(self.recurrence, start=1):
            terms[k + 1] = (z * terms[k] - mix @ terms[: k + 1]) / norm
        return terms[1:]

    def coefficients(self) -> Floats:
        """t₁ … t_degree as coefficients of 1, x, x², …, a row each."""
        terms = np.eye(len(self.recurrence) + 2)
        for k, (mix, norm) in enumerate([(np.zeros(1), 1.0), *self.recurrence]):
            times_z = (np.roll(terms[k], 1) - self.centre * terms[k]) / self.spread
            terms[k + 1] = (times_z - mix @ terms[: k + 1]) / norm
        return terms[1:]


class Basis:
    """The columns of the design matrix: 1, then each feature's terms in turn."""

    def __init__(self, x: Floats, features: tuple[Variable, ...], settings: ModelSettings) -> None:
        self._degree, self._first = settings.degree, int(settings.intercept)
        self.size = self._first + len(features) * settings.degree
        self._features = [_Polynomials(x[:, j], each.name, settings) for j, each in enumerate(features)]

    def _columns(self, feature: int) -> slice:
        start = self._first + feature * self._degree
        return slice(start, start + self._degree)

    def design(self, x: Floats) -> Floats:
        columns = np.ones((self.size, len(x)))
        for j, feature in enumerate(self._features):
            columns[self._columns(j)] = feature.values(x[:, j])
        return columns.T

    def to_coefficients(self) -> Floats:
        """The matrix that takes θ to an intercept (0 if there is none) and coefficients of plain powers."""
        matrix = np.zeros((1 + self.size - self._first, self.size))
        matrix[0, : self._first] = 1.0
        for j, feature in enumerate(self._features):
            powers = feature.coefficients()
            matrix[0, self._columns(j)] = powers[:, 0]
            matrix[1 + j * self._degree : 1 + (j + 1) * self._degree, self._columns(j)] = powers[:, 1:].T
        return matrix
