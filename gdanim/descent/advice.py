"""Why a run ended short of the optimum, and what to change."""

from dataclasses import replace

import numpy as np

from gdanim.descent.divergence import ends_below_zero
from gdanim.descent.judging import ground_at_rest, sets_off_uphill
from gdanim.descent.loop import Course
from gdanim.descent.network_advice import advice_on_network
from gdanim.descent.plan import Plan
from gdanim.descent.remedies import FAR, cause_and_cure, excess_at, excess_of, what_to_try
from gdanim.descent.stalling import RECENT_STEPS, largest_bounce
from gdanim.descent.trials import converges, tried_cure
from gdanim.models.table import TableObjective
from gdanim.words.catalogue import Message, in_turn, message

# A run of a set length is expected to end short. It gets advice only if a much longer one would too.
MUCH_LONGER, LONG_RUN = 10, 1_000
LAST_SHARE = 0.1  # of a noisy run, whose typical cost is neither lucky nor unlucky
WORTH_A_TRIAL = ("adam", "momentum")  # the first that the run did not use; a trial takes as long as a run


def advice_on(plan: Plan, course: Course) -> Message | None:
    """For a run that has neither converged nor diverged. None if it did just what was asked."""
    objective = plan.objective
    if objective.absence:  # the objective's own remark says why
        return None
    if objective.table and objective.table.network:
        return advice_on_network(plan, objective.table, course)
    if plan.noise:
        return message("short.by_noise", steps=len(course.lengths)) if course.is_open_ended else None
    if plan.aims and course.reason != "tol":
        return _after_aimed_steps(plan, course)
    if objective.table is None or objective.optimum is None:
        return _without_an_optimum(plan, course)
    return _short_of_the_optimum(plan, objective.table, course)


def _after_aimed_steps(plan: Plan, course: Course) -> Message | None:
    """For Newton's method or a line search, where the rate is seldom to blame."""
    objective, steps = plan.objective, len(course.lengths)
    ground = ground_at_rest(plan, course) if objective.optimum is None else None
    if ground not in (None, "minimum"):
        cure = tried_cure(plan)
        other = cure and message(f"or_else.{cure.key}", **cure.fields)
        return in_turn(message(f"at_rest.{ground}"), other)
    if course.reason == "stuck" or (steps and course.lengths[-1] == 0):
        return in_turn(
            message("short.at_a_corner" if objective.has_corners else "short.stuck"), tried_cure(plan)
        )
    if course.cost[-1] > course.cost[0]:
        return in_turn(message("short.higher", steps=steps), tried_cure(plan))
    if not course.is_open_ended:
        return None
    cure = tried_cure(plan)
    if cure is None and plan.search and ends_below_zero(course.cost):
        return message("short.still_falling", steps=steps)
    key = "short.of_minimum" if objective.optimum is None else "short.of_optimum"
    return in_turn(message(key, steps=steps), cure)


def _only_bounces(plan: Plan, course: Course) -> bool:
    """Whether it went on to its cap only because its bounces now and then landed a little lower."""
    if plan.is_noisy or not course.is_open_ended or len(course.cost) < LONG_RUN:
        return False
    gain = course.cost[: len(course.cost) // 2].min() - course.cost.min()
    return bool(0 < gain < largest_bounce(course.cost))


def _why_unsettled(plan: Plan, course: Course) -> Message | None:
    """The cause, if the run has stopped improving for a reason other than slowness."""
    if not (course.reason == "stalled" or course.cost[-1] > course.cost[0] or _only_bounces(plan, course)):
        return None
    if course.cost[-1] > course.cost[0] and sets_off_uphill(plan, course):
        return message("trouble.uphill")
    theta, cost = course.theta[-RECENT_STEPS:], course.cost[-RECENT_STEPS:]
    is_creeping = (np.diff(cost) < 0).all() or (theta == theta[0]).all()
    return plan.optimizer.why_held_back(theta[-1]) or (None if is_creeping else message("cause.too_large"))


def _why_kept_small(plan: Plan, course: Course) -> Message | None:
    """The optimizer's own reason, if a larger θ would cost less."""
    theta = course.theta[-1]
    cause = plan.optimizer.why_held_back(theta)
    return cause if cause and plan.objective.gradient(theta) @ theta < 0 else None


def _without_an_optimum(plan: Plan, course: Course) -> Message | None:
    ground, steps = ground_at_rest(plan, course), len(course.lengths)
    if ground == "valley":
        return in_turn(message("at_rest.valley"), _optimizer_that_arrives(plan))
    if ground not in (None, "minimum"):
        return message(f"at_rest.{ground}")
    if course.reason == "tol":
        return message("short.by_tol")
    if cause := _why_unsettled(plan, course):
        return in_turn(message("short.stalled"), cause)
    if not course.is_open_ended:
        return None
    if ends_below_zero(course.cost):
        return message("short.still_falling", steps=steps)
    opening = message("short.of_minimum", steps=steps)
    return in_turn(opening, _why_kept_small(plan, course), _optimizer_that_arrives(plan))


def _optimizer_that_arrives(plan: Plan) -> Message | None:
    name = next(name for name in WORTH_A_TRIAL if name != plan.optimizer_name)
    settings = replace(plan.settings, optimizer=name, lr=None, schedule=None)
    trial = Plan(plan.objective, settings)
    return what_to_try(f"--optimizer {name}", plan, trial) if converges(trial) else None


def _short_of_the_optimum(plan: Plan, table: TableObjective, course: Course) -> Message | None:
    steps = len(course.lengths)
    last_costs = course.cost[-1 - int(steps * LAST_SHARE) :] if plan.batches else course.cost[-1:]
    is_far = excess_of(table, float(np.median(last_costs))) > FAR
    opening = _far_short(table, course) if is_far else message("short.of_optimum", steps=steps)

    def would_be_within(excess: float, steps: int) -> bool:
        theta = plan.forecast(steps * plan.rising.final_rise if plan.rising else steps)
        return theta is not None and excess_at(table, theta) < excess

    if course.reason == "tol":
        return in_turn(opening, message("cause.tol"))
    if table.has_corners and course.is_open_ended and not plan.batches:
        return in_turn(opening, _why_not_at_the_corner(plan, table, course))
    if cause := _why_unsettled(plan, course):
        return in_turn(opening, cause)
    if (plan.batches or not course.is_open_ended) and not is_far:
        return None
    if cause := _why_kept_small(plan, course):  # no forecast allows for that, so none can vouch for a cure
        return in_turn(opening, cause)
    if plan.forecast(steps) is None:  # nothing is known of the user's own optimizer
        return opening if course.is_open_ended else None
    if not course.is_open_ended and (steps == 0 or would_be_within(FAR, max(MUCH_LONGER * steps, LONG_RUN))):
        return None
    if plan.batches and not plan.schedule and would_be_within(FAR / 2, steps):  # but for noise
        return in_turn(opening, message("cause.too_large"))
    return in_turn(opening, cause_and_cure(plan, table))


def _why_not_at_the_corner(plan: Plan, table: TableObjective, course: Course) -> Message | None:
    if held_back := plan.optimizer.why_held_back(course.theta[-1]):
        return held_back
    if plan.patience:
        return message("cause.crease" if table.is_standardised else "cause.unscaled_crease")
    return message("cause.corners_schedule" if plan.schedule else "cause.corners")


def _far_short(table: TableObjective, course: Course) -> Message:
    assert table.optimum is not None
    ends = np.array([course.theta[-1], table.optimum])
    if table.is_quadratic and table.penalty.is_absent:  # R² then says just what the cost does
        key, (reached, best) = "short.by_r2", map(table.score, ends)
    else:
        key, (reached, best) = "short.by_cost", table.cost(ends)
    return message(key, steps=len(course.lengths), reached=reached, best=best)
