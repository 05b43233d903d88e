"""From a finished run of gdanim's own to its verdict."""

import numpy as np

from gdanim.descent.divergence import ends_below_zero, run_diverges
from gdanim.descent.ground import Ground, ground_at
from gdanim.descent.loop import Course, take_steps
from gdanim.descent.optimizers.optimizer import Step
from gdanim.descent.optimizers.orthants import with_l1_slope
from gdanim.descent.plan import NEAR, Plan
from gdanim.descent.stopping import radius_for
from gdanim.descent.verdict import Verdict
from gdanim.words.numbers import significant

FAINT = 1e-5  # a slope that would add this share to the fall so far, all across a landscape
# Noise and momentum pass through the optimum by chance, so they have to stay there for this many steps.
STAY_WITH_NOISE, STAY_WITH_MEMORY = 10, 2
THROWN_FAR = 10  # times the costs of a healthy run
MOST_SURVEYED = 500  # parameters; telling a minimum from a saddle takes their Hessian
FEWEST_DIGITS, MOST_DIGITS = 3, 16


def verdict_on(plan: Plan, course: Course) -> Verdict:
    reason = course.reason
    if reason == "domain":
        return Verdict("stopped", reason, "domain", {"next_step": len(course.cost)})
    if reason == "no-step":
        return _with_no_step_left(plan, course)
    if run_diverges(plan, course):
        return _divergence(plan, course)
    if _has_converged(plan, course):
        return Verdict("converged", "optimum" if reason == "stuck" else reason)
    if reason == "optimum" and plan.objective.optimum is None:  # it came to rest, but not at a minimum
        reason = "valley" if ground_at_rest(plan, course) == "valley" else "stationary"
    return Verdict("stopped", reason)


def _with_no_step_left(plan: Plan, course: Course) -> Verdict:
    """Many a rule divides 0 by 0 once it has arrived, and that is no fault."""
    if _has_converged(plan, course):
        return Verdict("converged", course.reason)
    done = len(course.lengths)
    failed = _next_step(plan, course, plan.rate_at(done))
    if isinstance(failed.state, Exception):
        raise failed.state
    if failed.obstacle and course.cost[-1] > THROWN_FAR * plan.cost_scale:  # to where no curvature is left
        return _divergence(plan, course)
    return Verdict("stopped", course.reason, failed.obstacle or "no_step", {"next_step": done + 1})


def sets_off_uphill(plan: Plan, course: Course) -> bool:
    """Whether a user's own rule starts up the slope, which no lower rate would mend."""
    if not plan.is_users_rule or len(course.theta) < 2:
        return False
    (rows,) = plan.rows_for(range(1))
    slope = with_l1_slope(plan.start, plan.objective.gradient(plan.start, rows), plan.objective.l1)
    return bool((course.theta[1] - plan.start) @ slope > 0)


def _divergence(plan: Plan, course: Course) -> Verdict:
    limit, numbers = plan.rate_limit, {"rate": plan.rate_in_symbols}
    if limit is not None and plan.lr > limit:
        return Verdict("diverged", course.reason, "above_limit", numbers | {"limit": _below(plan.lr, limit)})
    if ends_below_zero(course.cost) or plan.search:
        return Verdict("diverged", course.reason, "falls")
    if sets_off_uphill(plan, course):
        return Verdict("diverged", course.reason, "uphill")
    if plan.optimizer.uses_hessian and _last_step_leads_uphill(plan, course):
        return Verdict("diverged", course.reason, "climbs")
    if plan.optimizer.uses_hessian and plan.lr <= 1:
        return Verdict("diverged", course.reason, "overshoots")
    return Verdict("diverged", course.reason, "too_noisy" if plan.noise else "too_large", numbers)


def _last_step_leads_uphill(plan: Plan, course: Course) -> bool:
    before, after = course.theta[-2:][[0, -1]]
    return bool((after - before) @ plan.objective.gradient(before) > 0)


def _below(lr: float, limit: float) -> str:
    """The limit, with enough digits to be seen to be below the rate."""
    texts = (significant(limit, digits) for digits in range(FEWEST_DIGITS, MOST_DIGITS))
    return next((text for text in texts if float(text) < lr), significant(limit, MOST_DIGITS))


def _has_converged(plan: Plan, course: Course) -> bool:
    objective, theta = plan.objective, course.theta
    if objective.absence:
        return False
    if objective.optimum is None:
        radius = radius_for(theta[0], theta[-1])
        if objective.table and objective.table.network:
            is_dead = objective.table.penalty.is_absent and objective.table.ignores_x(theta[-1])
            return not is_dead and ground_at_rest(plan, course) == "minimum"
        if plan.noise and np.ptp(theta[-STAY_WITH_NOISE:], axis=0).max() > radius:
            return False
        return _stride(plan, course) <= radius and ground_at(objective, theta[-1], 2 * radius) == "minimum"
    stay = STAY_WITH_NOISE if plan.batches else 1 if course.state is None or plan.aims else STAY_WITH_MEMORY
    if course.reason == "no-step":  # it can go no further, so it is not passing through
        stay = 1
    return bool((objective.miss(theta[-stay:]) <= NEAR).all())


def _next_step(plan: Plan, course: Course, rate: float) -> Step:
    done = len(course.lengths)
    (step,), _ = take_steps(plan, course.theta[-1], course.state, range(done, done + 1), [rate])
    return step


def _stride(plan: Plan, course: Course) -> float:
    """How far a step still goes. That is the next one and not the last, since a run can arrive in one."""
    step = _next_step(plan, course, plan.rate_at(max(len(course.lengths) - 1, 0)))
    stride = float(np.abs(step.theta - course.theta[-1]).max())
    return 0.0 if plan.is_users_rule and np.isnan(stride) else stride


def ground_at_rest(plan: Plan, course: Course) -> Ground | None:
    """Where a run with no known optimum has come to rest; None if it is still on its way, or cannot tell."""
    if plan.noise or plan.objective.size > MOST_SURVEYED:
        return None
    objective, theta = plan.objective, course.theta[-1]
    reach, fall = objective.reach(plan.start), course.cost[0] - course.cost[-1]
    is_flat = np.abs(objective.gradient(theta)).max() * reach <= FAINT * max(fall, 1)
    is_slow = _stride(plan, course) * objective.step_cap <= NEAR * reach
    if course.reason == "optimum" or (is_flat and is_slow):
        return ground_at(objective, theta, 2 * radius_for(plan.start, theta))
    return None
