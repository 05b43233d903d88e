"""Softmax regression, in the form that Newton's method takes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdanim.arrays import Floats, Mask
from gdanim.models.algebra import chunks, solve_if_sound
from gdanim.models.losses.cross_entropy import is_own_class, softmax
from gdanim.models.newton import ConvexProblem
from gdanim.models.penalty import Parabola

FAINTEST_BEND = 1e-14  # of the strongest; anything less is rounding
HESSIAN_ROWS = 1024  # at a time; each has a number for every weight
MOST_CONTEST_NUMBERS = 50_000_000


def hessian_of(design: Floats, chances: Floats) -> Floats:
    """The mean over the rows of (diag(p) − ppᵀ) ⊗ xxᵀ. `chances` are (classes, rows)."""
    classes, terms = len(chances), design.shape[1]
    hessian = np.zeros((classes * terms, classes * terms))
    for part in chunks(len(design), HESSIAN_ROWS):
        weighted = (chances[:, None, part] * design[part].T).reshape(classes * terms, -1)
        hessian -= weighted @ weighted.T
    # A class's own block balances the others. Taken as p − p², it would be lost where p is nearly 1.
    blocks, own = hessian.reshape(classes, terms, classes, terms), np.arange(classes)
    blocks[own, :, own] = 0
    blocks[own, :, own] = -blocks.sum(axis=2)
    return hessian / len(design)


@dataclass(frozen=True, eq=False)
class SoftmaxProblem(ConvexProblem):
    classes: int

    @property
    def size(self) -> int:
        return self.classes * super().size

    def scores(self, theta: Floats) -> Floats:
        """Only their differences count, so these add up to zero."""
        weights = theta.reshape(self.classes, -1)
        return np.asarray((weights - weights.mean(axis=0)) @ self.design.T)

    @cached_property
    def _is_own(self) -> Mask:
        return is_own_class(self.classes, self.y).T

    def margins(self, theta: Floats) -> Floats:
        scores = self.scores(theta).T
        return (scores[self._is_own][:, None] - scores)[~self._is_own]

    @property
    def is_too_large_for_proof(self) -> bool:
        return self.design.size * self.classes**2 > MOST_CONTEST_NUMBERS

    def contests(self, design: Floats) -> tuple[Floats, Floats] | None:
        """A contest's terms are the row's, under its own class, and their opposites under its rival.

        The first class is held at zero. Moving all together changes nothing, but for rounding that could
        pass for a far row's margin.
        """
        if self.is_too_large_for_proof:
            return None
        rows, rivals = np.nonzero(~self._is_own)
        signs = self._is_own[rows] - np.eye(self.classes)[rivals]
        return (signs[:, 1:, None] * design[rows, None]).reshape(len(rows), -1), np.ones(len(rows))

    def in_contests(self, theta: Floats) -> Floats:
        first, *others = theta.reshape(self.classes, -1)
        return np.ravel(others - first)

    @cached_property
    def _factors(self) -> tuple[Floats, Floats]:
        """A Hessian squares the terms' likeness, so it is taken on orthogonal ones and mapped back."""
        orthogonal, triangle = np.linalg.qr(self.design)
        return orthogonal, np.kron(np.eye(self.classes), triangle)

    def quick_step(self, theta: Floats) -> Floats | None:
        if self.penalty.l1 is not None:
            return None
        chances, rows = softmax(self.scores(theta)), len(self.y)
        gradient = self.penalty.with_slope(np.ravel((chances - self._is_own.T) @ self.design) / rows, theta)
        hessian = hessian_of(self.design, chances) + self.penalty.hessian
        # The cost is level where all classes move together. A bend there keeps the step from wandering.
        together = np.tile(self.design.T @ self.design / rows, (self.classes, self.classes)) / self.classes**2
        return solve_if_sound(hessian + together, -gradient)

    def parabola(self, theta: Floats) -> Parabola:
        orthogonal, from_theta = self._factors
        chances = softmax(self.scores(theta))
        gradient = np.ravel((chances - self._is_own.T) @ orthogonal) / len(self.y)
        bends, axes = np.linalg.eigh(hessian_of(orthogonal, chances))
        is_real = bends > FAINTEST_BEND * bends[-1]
        roots = np.sqrt(np.where(is_real, bends, 1.0))
        matrix = (axes * roots * is_real).T @ from_theta
        return self.penalty.bending((matrix, matrix @ theta - gradient @ axes / roots * is_real))
