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
    are_named = any(plan.settings.schedule for plan in plans)  # then each run's label gives its schedule
    if are_named or not any(plan.rising for plan in plans):
        return tasks
    if all(plan.may_rise for plan in plans):
        return [(cost, replace(run, schedule=RISING)) for cost, run in tasks]
    return [
        (cost, replace(run, schedule="constant") if plan.rising else run)
        for (cost, run), plan in zip(tasks, plans, strict=True)
    ]
