"""The linear algebra behind exact optima."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

import numpy as np

from gdanim.arrays import Floats

RANK_TOLERANCE = 1e-11  # a direction this much weaker than the strongest is rounding
BLOCK_ROWS = 8192  # at a time, which keeps the work in the cache
RIDGE = 1e-13  # keeps the lasso solvable when its active columns are collinear
SLACK = 1e-9  # a weight that is wanted by less than this share more than L1 allows stays at zero
ROUNDS_PER_WEIGHT = 20  # far more than it takes to let a weight in and out
FACTORS_AT_ONCE = 200  # the product of this many numbers, each up to 30, is still a float
FAINTEST_PIVOT = 1e-10  # of a unit diagonal; below it, a direct solution keeps too few digits


def chunks(count: int, size: int) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, count, size))


def sum_of_logs(factors: Floats) -> Floats:
    """Along the last axis, of numbers from 1 to 30. Logarithms are slow, so log a + log b is log ab."""
    starts = np.arange(0, factors.shape[-1], FACTORS_AT_ONCE)
    return np.asarray(np.log(np.multiply.reduceat(factors, starts, axis=-1)).sum(axis=-1))


def reduce_rows(blocks: Iterable[tuple[Floats, Floats]]) -> tuple[Floats, Floats]:
    """(R, z) of at most p + 1 rows with ‖Rθ − z‖ = ‖Xθ − y‖ for every θ, from (X, y) a block at a time."""
    reduced = None
    for matrix, target in blocks:
        block = np.vstack([matrix.T, target]).T
        reduced = np.asarray(np.linalg.qr(block if reduced is None else np.vstack([reduced, block]), "r"))
    assert reduced is not None
    return reduced[:, :-1].copy(), reduced[:, -1].copy()


def column_lengths(matrix: Floats) -> Floats:
    # Dividing by these keeps a column's unit from passing for collinearity.
    lengths = np.linalg.norm(matrix, axis=0)
    return np.where(lengths > 0, lengths, 1.0)


def least_squares(matrix: Floats, target: Floats) -> Floats:
    lengths = column_lengths(matrix)
    solution: Floats = np.linalg.lstsq(matrix / lengths, target, rcond=RANK_TOLERANCE)[0] / lengths
    return solution


def solve_if_sound(matrix: Floats, target: Floats) -> Floats | None:
    """For a symmetric matrix. It is far quicker than `least_squares`, but gives up if nearly singular."""
    with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
        lengths = np.sqrt(np.diag(matrix))
        scaled = matrix / np.outer(lengths, lengths)
        if np.diag(np.linalg.cholesky(scaled)).min() ** 2 > FAINTEST_PIVOT:
            return np.asarray(np.linalg.solve(scaled, target / lengths) / lengths)
    return None


def most_stretched(multiply: Callable[[Floats], Floats], guess: Floats, rounds: int) -> Floats:
    """The direction that a symmetric matrix stretches most, as long as that stretch: the power method."""
    direction = guess
    for _ in range(rounds):
        direction = multiply(direction / (np.linalg.norm(direction) or 1.0))
    return direction


def null_space(matrix: Floats) -> Floats:
    """Orthonormal columns that span the directions along which θ changes no prediction."""
    lengths = column_lengths(matrix)
    _, strengths, directions = np.linalg.svd(matrix / lengths, full_matrices=len(matrix) < len(lengths))
    rank = np.count_nonzero(strengths > RANK_TOLERANCE * strengths[0])
    return np.asarray(np.linalg.qr((directions[rank:] / lengths).T)[0])


def lasso(matrix: Floats, target: Floats, l1: Floats) -> Floats:
    """The θ that minimises ½‖Aθ − b‖² + Σ l1ᵢ|θᵢ|.

    With the signs of θ known this is a linear system, so weights are let in one at a time, the most
    wanted first, and dropped when they reach zero.
    """
    size = matrix.shape[1]
    lengths = column_lengths(matrix)
    matrix, l1 = matrix / lengths, l1 / lengths
    theta, signs, active = np.zeros(size), np.zeros(size), l1 == 0
    gram, pull = matrix.T @ matrix + RIDGE * np.eye(size), matrix.T @ target
    for _ in range(ROUNDS_PER_WEIGHT * (size + 1)):
        goal = np.zeros(size)
        goal[active] = np.linalg.solve(gram[np.ix_(active, active)], (pull - l1 * signs)[active])
        crossing = np.flatnonzero(goal * signs < 0)
        if len(crossing):
            shares = theta[crossing] / (theta - goal)[crossing]
            theta += shares.min() * (goal - theta)
            first = crossing[shares.argmin()]
            theta[first], signs[first], active[first] = 0.0, 0.0, False
            continue
        theta = goal
        wanted = np.where(active, 0.0, pull - gram @ theta)
        excess = np.abs(wanted) - l1 * (1 + SLACK)
        if excess.max() <= 0:
            break
        best = excess.argmax()
        signs[best], active[best] = np.sign(wanted[best]), True
    return theta / lengths
