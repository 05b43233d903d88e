"""Where a run on a table would be after many steps, worked out without taking them."""

from typing import NamedTuple

import numpy as np

from gdanim.dataset import Floats
from gdanim.descent.problem import Problem


class Pace(NamedTuple):
    """What decides how fast plain descent, momentum or Nesterov's method closes in."""

    lr: float
    momentum: float = 0.0
    looks_ahead: bool = False


def theta_after(problem: Problem, start: Floats, pace: Pace, steps: float) -> Floats:
    """θ after that many full-batch steps on the cost's parabola at the optimum.

    Along each of its axes the error shrinks by a fixed factor a step. That is exact for plain descent on
    squared error. Log loss is usually steeper on the way than at the end, so it is a little quicker.
    """
    optimum = problem.optimum_near(start)
    assert optimum is not None
    # L1 takes a weight to zero in a few steps, and then holds it there.
    free = np.ones(problem.size, dtype=bool) if problem.objective.l1 is None else optimum != 0
    theta = optimum.copy()
    if free.any():
        _, strengths, axes = np.linalg.svd(problem.at_optimum[:, free], full_matrices=False)
        error = axes @ (start - optimum)[free]
        theta[free] += (error * _shrinkage(strengths**2, pace) ** steps) @ axes
    return theta


def _shrinkage(curvature: Floats, pace: Pace) -> Floats:
    """The larger root of z² − (1 + β − αλ)z + β, for each curvature λ; at most 1."""
    plain = 1 - pace.lr * curvature
    beta = pace.momentum
    total, product = ((1 + beta) * plain, beta * plain) if pace.looks_ahead else (plain + beta, beta)
    gap = np.sqrt(total**2 - 4 * product + 0j)
    return np.asarray(np.minimum(np.maximum(np.abs(total + gap), np.abs(total - gap)) / 2, 1.0))
