"""Softmax regression, in the form that Newton's method takes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdanim.arrays import Floats, Mask
from gdanim.models.algebra import BLOCK_ROWS, chunks
from gdanim.models.losses.cross_entropy import is_own_class, softmax
from gdanim.models.newton import ConvexProblem
from gdanim.models.penalty import Parabola

FAINTEST_BEND = 1e-14  # of the strongest; anything less is rounding
MOST_CONTEST_NUMBERS = 50_000_000


def hessian_of(design: Floats, chances: Floats) -> Floats:
    """The mean over the rows of (diag(p) − ppᵀ) ⊗ xxᵀ. `chances` are (classes, rows)."""
    classes, terms = len(chances), design.shape[1]
    hessian = np.zeros((classes * terms, classes * terms))
    for part in chunks(len(design), BLOCK_ROWS):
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

    def contests(self, design: Floats) -> tuple[Floats, Floats] | None:
        """A contest's terms are the row's, under its own class, and their opposites under its rival."""
        if design.size * self.classes**2 > MOST_CONTEST_NUMBERS:
            return None
        rows, rivals = np.nonzero(~self._is_own)
        signs = self._is_own[rows] - np.eye(self.classes)[rivals]
        return (signs[:, :, None] * design[rows, None]).reshape(len(rows), -1), np.ones(len(rows))

    @cached_property
    def _factors(self) -> tuple[Floats, Floats]:
        """A Hessian squares the terms' likeness, so it is taken on orthogonal ones and mapped back."""
        orthogonal, triangle = np.linalg.qr(self.design)
        return orthogonal, np.kron(np.eye(self.classes), triangle)

    def parabola(self, theta: Floats) -> Parabola:
        orthogonal, from_theta = self._factors
        chances = softmax(self.scores(theta))
        gradient = np.ravel((chances - self._is_own.T) @ orthogonal) / len(self.y)
        bends, axes = np.linalg.eigh(hessian_of(orthogonal, chances))
        is_real = bends > FAINTEST_BEND * bends[-1]
        roots = np.sqrt(np.where(is_real, bends, 1.0))
        matrix = (axes * roots * is_real).T @ from_theta
        return self.penalty.bending((matrix, matrix @ theta - gradient @ axes / roots * is_real))
