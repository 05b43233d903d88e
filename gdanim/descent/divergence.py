"""Whether a cost grows without bound. The best evidence at hand decides: theory, more steps, or its shape."""

from itertools import repeat

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.loop import Course, take_steps
from gdanim.descent.plan import RATE_ROUNDING, Plan
from gdanim.descent.stopping import ceiling_of

LOOK_AHEAD = 300  # steps
HESSIANS_AHEAD = 20  # they are slow, and a runaway with them is quick
STEADY_STEPS, STEADY_GROWTH = 100, 1.01  # growth that is slow, but is not levelling off

ENDS = 10  # the calls at each end that stand for it, since one call may be an odd batch
EXPLODED = 1000  # times the opening cost
DOUBLED = 2  # enough, where the growth is smooth
FEWEST_CALLS = 4  # that can show smooth growth
RISE_ROUNDING = 1e-3  # of one step's rise


def run_diverges(plan: Plan, course: Course) -> bool:
    """For a run of gdanim's own, which can be carried on to see."""
    theta, cost, done = course.theta, course.cost, len(course.lengths)
    if course.reason == "overflow":
        return True
    if not done or plan.search or plan.has_bounded_steps or np.array_equal(theta[-1], theta[-2]):
        return False
    if plan.rate_limit is not None and not plan.schedule:
        return plan.lr > plan.rate_limit * (1 + RATE_ROUNDING)
    is_network = plan.objective.table is not None and plan.objective.table.network is not None
    may_bounce = plan.is_noisy or (is_network and course.is_open_ended)
    if cost[-1] <= (cost[0] if may_bounce else min(cost[0], cost[-2])):
        return False
    # A short record cannot tell growth from a swing or from noise; carrying on unrecorded can.
    count = HESSIANS_AHEAD if plan.optimizer.uses_hessian and plan.lr <= 1 else LOOK_AHEAD
    rates = repeat(plan.rate_at(done - 1), count)
    onward = plan.without_noise() if plan.noise else plan  # added noise would hide a slow growth
    _, ahead = take_steps(onward, theta[-1], course.state, range(done, done + count), rates)
    if not np.isfinite(ahead.cost).all():
        return bool((ahead.cost > ceiling_of(plan)).any())
    always_rises = (np.diff(ahead.cost) > 0).all()
    still_rises = ahead.cost[-1] > STEADY_GROWTH * ahead.cost[-STEADY_STEPS:][0] > 0
    return bool(ahead.cost[-1] > ceiling_of(plan) or (always_rises and still_rises))


def cost_diverges(cost: Floats, harmless: float) -> bool:
    """For a run from elsewhere: its cost ends far above any noise, or grows in a way that noise does not.

    `harmless` is a cost that a healthy run's noise could reach.
    """
    count = int(np.clip(len(cost) // 4, 1, ENDS))
    opening, closing = np.abs(cost[:count]).max(), np.median(cost[-count:])
    if opening > 0 and closing > max(EXPLODED * opening, harmless):
        return True
    recent = cost[-ENDS:]
    if len(recent) < FEWEST_CALLS or recent.min() <= 0 or recent[-1] < max(cost.max(), DOUBLED * cost[0]):
        return False
    # Too high a rate makes the cost a sum of exponentials. A wrong sign may raise it only in a straight line.
    climbs = len(recent) == ENDS and recent[-1] > harmless and _never_slows(recent)
    return bool(climbs) or _never_slows(np.log(recent))


def _never_slows(values: Floats) -> bool:
    rises = np.diff(values)
    return bool((np.diff(rises) >= -RISE_ROUNDING * rises[-1]).all())


def ends_below_zero(cost: Floats) -> bool:
    """Whether it ends below both its start and zero, as it would on a function with no minimum."""
    return bool(cost[-1] < min(cost[0], 0))
