"""A saved run's steps, followed again to recover what a file of θ does not hold.

The run is not trained afresh. Another machine rounds differently, a network can make a new path out of one
last digit, and a later release may stop at another step. So every few steps start again from the saved θ.
"""

from typing import Any

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.loop import Course, take_steps
from gdanim.descent.optimizers.choice import settings_taken_by
from gdanim.descent.plan import Plan
from gdanim.descent.rising import SHORTEST_GAP

STRETCH = SHORTEST_GAP  # steps, too few for rounding to grow much, or to pass over a review of the rate
SAME_PLACE = 1e-6  # of θ's largest size so far
STRAYS = 0.01  # the share of stretches that may miss, as where rounding picks the other side of a corner


def defaults_in(plan: Plan) -> dict[str, Any]:
    """What gdanim chose, as the options that would choose the same whatever a later release's defaults."""
    chosen = {name: getattr(plan.optimizer, name) for name in settings_taken_by(plan.settings.optimizer)}
    chosen["lr"] = plan.lr
    if plan.schedule_text:
        chosen["schedule"] = plan.schedule_text
    return {name: value for name, value in chosen.items() if getattr(plan.settings, name) is None}


def retraced(plan: Plan, theta: Floats, steps: int) -> Course | None:
    """The course along `theta`, or None if this plan does not follow it.

    `theta` may end before `steps`, where it grew too large to read.
    """
    sizes = SAME_PLACE * np.maximum.accumulate(np.abs(theta).max(axis=1))
    if np.abs(plan.start - theta[0]).max() > sizes[0]:
        return None
    length = 1 if plan.aims else STRETCH
    paths, lengths, state, strays = [theta[:1]], [], None, 0
    for done in range(0, steps, length):
        numbers = range(done, min(done + length, steps))
        plan.has_reached(done, paths[-1][-1])
        taken, stretch = take_steps(plan, paths[-1][-1], state, numbers, plan.rates_for(numbers))
        rows = slice(numbers.start + 1, numbers.stop + 1)
        saved = theta[rows]
        strays += not (np.abs(stretch.theta[: len(saved)] - saved) <= sizes[rows, None]).all()
        if strays > STRAYS * steps / length:
            return None
        paths += [saved, stretch.theta[len(saved) :]] if len(saved) < len(taken) else [saved]
        lengths += [step.length for step in taken]
        state = taken[-1].state
    path = np.concatenate(paths)
    with np.errstate(all="ignore"):
        return Course(path, plan.objective.cost(path), np.array(lengths), state)
