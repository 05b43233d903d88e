"""Where a run would be after many steps, worked out without taking them."""

from collections.abc import Callable

import numpy as np

from gdanim.arrays import Floats
from gdanim.models.objective import Objective


def theta_after(
    objective: Objective, start: Floats, steps: float, shrinkage: Callable[[Floats], Floats]
) -> Floats | None:
    """θ after that many full-batch steps on the cost's parabola at the optimum; None without an optimum.

    Along each of its axes, a step multiplies the error by `shrinkage` of the curvature there. That is exact
    for plain descent on squared error. Log loss is usually steeper on the way, so it is a little quicker.
    """
    optimum, parabola = objective.optimum_near(start), objective.parabola_at_optimum
    if optimum is None or parabola is None:
        return None
    # L1 takes a weight to zero in a few steps, and then holds it there.
    free = np.ones(objective.size, dtype=bool) if objective.l1 is None else optimum != 0
    theta = optimum.copy()
    if free.any():
        _, strengths, axes = np.linalg.svd(parabola[:, free], full_matrices=False)
        error = axes @ (start - optimum)[free]
        theta[free] += (error * np.minimum(shrinkage(strengths**2), 1.0) ** steps) @ axes
    return theta


def larger_root(total: Floats, product: Floats | float) -> Floats:
    """The size of the larger root of z² − total·z + product."""
    gap = np.sqrt(total**2 - 4 * product + 0j)
    return np.asarray(np.maximum(np.abs(total + gap), np.abs(total - gap)) / 2)
