"""How a network's run ended. With no optimum to compare it with, all is judged by its own cost."""

import numpy as np

from gdanim.descent.judging import ground_at_rest
from gdanim.descent.loop import Course
from gdanim.descent.plan import Plan
from gdanim.descent.stopping import has_levelled_off
from gdanim.models.table import TableObjective
from gdanim.words.catalogue import Message, in_turn, message

# These would mislead about a run that overfits.
SEES_NO_HARM = ("network_run.falling", "network_run.level", "network_run.separated")
RECENT_STEPS = 50
BOUNCE = 0.02  # of the cost of ignoring x; a rise this large, among the last steps, is worth a word


def advice_on_network(plan: Plan, table: TableObjective, course: Course) -> Message | None:
    """None if it did just what was asked."""
    theta, cost, steps = course.theta[-1], course.cost, len(course.lengths)
    if flat := why_flat(plan, course):
        return flat
    if not steps:
        return None
    if course.reason == "separable":
        return message("network_run.separated")
    if course.reason == "tol":
        return message("short.by_tol")
    rises = np.diff(cost[-RECENT_STEPS:])
    bounces = not plan.is_noisy and rises.max() > BOUNCE * table.cost_without_features
    if cost[-1] > cost[0] or (bounces and course.is_open_ended):
        return in_turn(message("network_run.unsettled"), None if plan.search else message("cause.too_large"))
    if table.may_separate and table.separates(theta[None])[0]:
        return message("network_run.separated") if course.is_open_ended else None
    if ground_at_rest(plan, course) == "saddle":
        return message("at_rest.saddle")
    if not course.is_open_ended:
        return None
    lowest = np.minimum.accumulate(cost)
    is_level = lowest[-1] == lowest[steps // 2] or has_levelled_off(table, lowest, np.array([steps]))[0]
    is_falling = course.reason == "steps" and not is_level
    return message("network_run.falling" if is_falling else "network_run.level", steps=steps)


def why_flat(plan: Plan, course: Course) -> Message | None:
    """For a network that gives every row the same prediction, which under a penalty can be a minimum."""
    table = plan.objective.table
    if table and table.network and table.ignores_x(course.theta[-1]):
        return message(f"network_run.{_cause_of_flatness(plan, table)}")
    return None


def _cause_of_flatness(plan: Plan, table: TableObjective) -> str:
    if not plan.start.any():
        return "zero_start"
    if not table.penalty.is_absent:
        return "penalised_flat"
    return "dead" if table.settings.scale == "xy" else "unscaled_flat"
