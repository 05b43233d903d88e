"""Defaults that suit a run alone, made alike for runs that are compared."""

from collections.abc import Sequence
from dataclasses import replace

from gdanim.descent.method import needs_zero_start
from gdanim.descent.plan import Plan
from gdanim.descent.schedules import RISING
from gdanim.models.objective import Objective
from gdanim.settings import DescentSettings

Task = tuple[Objective, DescentSettings]  # one run, yet to be trained


def with_one_start(tasks: Sequence[Task]) -> list[Task]:
    """A fair race has one start, so if one run's default is zeros, so is that of all on its cost."""
    from_zeros = [cost for cost, run in tasks if run.init is None and needs_zero_start(run, cost)]
    return [
        (cost, replace(run, init=run.init or "zeros") if cost in from_zeros and len(tasks) > 1 else run)
        for cost, run in tasks
    ]


def fairly_scheduled(tasks: Sequence[Task]) -> Sequence[Task]:
    """If one run's rate would rise, all do or none does. Its lead would else pass for its settings' doing.

    Planning every run on a table first also means that a refusal does not wait for the earlier runs.
    """
    if len(tasks) == 1 or tasks[0][0].table is None:
        return tasks
    plans = [Plan(*task) for task in tasks]
    free = [plan for plan in plans if plan.settings.schedule is None]  # the label of any other says its own
    if not any(plan.rising for plan in free):
        return tasks
    schedule = RISING if all(plan.may_rise for plan in free) else "constant"
    return [
        (plan.objective, replace(plan.settings, schedule=schedule) if plan.may_rise else plan.settings)
        for plan in plans
    ]
