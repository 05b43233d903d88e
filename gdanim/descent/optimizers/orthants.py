"""L1 for a rule that knows nothing of it, as in Andrew and Gao's orthant-wise method (2007).

While no weight changes its sign, the penalty is a plain slope. So the rule is given that slope, and a weight
that it would carry across zero stops there.
"""

import numpy as np

from gdanim.arrays import Floats


def with_l1_slope(theta: Floats, gradient: Floats, l1: Floats | None) -> Floats:
    """At zero, the penalty cancels as much of the gradient as it can."""
    if l1 is None:
        return gradient
    return gradient + np.where(theta == 0, np.clip(-gradient, -l1, l1), l1 * np.sign(theta))


def stopped_at_zero(new_theta: Floats, theta: Floats, slope: Floats, l1: Floats | None) -> Floats:
    """A penalised weight keeps its sign, and leaves zero only down the `slope`."""
    if l1 is None:
        return new_theta
    allowed_sign = np.where(theta == 0, -np.sign(slope), np.sign(theta))
    has_crossed = (l1 > 0) & (np.abs(np.sign(new_theta) - allowed_sign) > 0)
    return np.where(has_crossed, 0.0, new_theta)
