"""Steps by an optimizer from outside gdanim, which may change its arguments, fail or know nothing of L1."""

from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np

from gdanim.arrays import Floats, flattened
from gdanim.descent.optimizers.optimizer import Optimizer, Step
from gdanim.descent.optimizers.orthants import stopped_at_zero, with_l1_slope
from gdanim.errors import InputError
from gdanim.models.objective import Objective


def guarded_step(
    optimizer: Optimizer, theta: Floats, gradient: Floats, lr: float, state: Any, objective: Objective
) -> Step:
    """A step whose arithmetic fails leads to NaN, with the error as its state: it may never be needed."""
    nowhere = np.full_like(theta, np.nan)
    if not (np.isfinite(theta).all() and np.isfinite(gradient).all()):
        return Step(nowhere, lr)
    slope = with_l1_slope(theta, gradient, objective.l1)
    try:
        # Copies, so that a rule that works in place changes no earlier step, and a run can be resumed.
        step = optimizer.step(theta.copy(), slope.copy(), lr, deepcopy(state), objective)
    except (ArithmeticError, np.linalg.LinAlgError) as error:
        return Step(nowhere, lr, error)
    if not isinstance(step, Step):
        raise InputError(f"An Optimizer's step must return gdanim.Step(theta, length), not {step!r:.80}.")
    new_theta = stopped_at_zero(_like(theta, step.theta), theta, slope, objective.l1)
    return replace(step, theta=new_theta, gain=0.0)  # L1 has had its say, so the loop must not pull again


def _like(theta: Floats, returned: object) -> Floats:
    with suppress(TypeError, ValueError):
        if returned is not None and len(numbers := flattened(returned)) == len(theta):
            return numbers
    raise InputError(
        f"An optimizer must return a theta of {len(theta)} numbers, like the one that it was given; "
        f"not {returned!r:.80}."
    )
