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
    optimum, bowl = objective.optimum_near(start), objective.bowl
    if optimum is None or bowl is None:
        return None
    error = bowl.axes @ (start - optimum)
    return np.asarray(optimum + (error * np.minimum(shrinkage(bowl.curvatures), 1.0) ** steps) @ bowl.axes)


def larger_root(total: Floats, product: Floats | float) -> Floats:
    """The size of the larger root of z² − total·z + product."""
    gap = np.sqrt(total**2 - 4 * product + 0j)
    return np.asarray(np.maximum(np.abs(total + gap), np.abs(total - gap)) / 2)
