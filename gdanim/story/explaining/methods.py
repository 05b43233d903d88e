"""What is particular to a run's way of stepping, as facts. Each is seen just before its step."""

from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from gdanim.descent.history import History
from gdanim.descent.line_search import Exact
from gdanim.descent.optimizers.newton import Log
from gdanim.descent.plan import Plan
from gdanim.descent.record import Record

FIRST_STEPS = 10  # in which a good example of a method at work is looked for
NOISE_TO_BLAME = 0.1  # of the gap to the lowest cost; without noise, less than this would be left
AIMS_AT_A_BOTTOM = ("to_parabola", "towards_parabola", "to_bowl", "towards_bowl")


class Working(NamedTuple):
    kind: str  # as the catalogue's [explain.method] has it
    step: int
    numbers: dict[str, Any]


def plan_of(run: Record) -> Plan | None:
    return run.plan if isinstance(run, History) else None


def workings_of(run: Record) -> list[Working]:
    """The one that says most about its method comes first."""
    if not isinstance(run, History) or not run.steps:
        return []
    if run.plan.noise:
        return [Working("noise", 0, {})]
    return [*_newton(run), *_memory(run), *_search(run), *_halving(run)]


def _newton(run: History) -> list[Working]:
    log, plan = run.course.state, run.plan
    if not isinstance(log, Log):
        return []
    met = dict(log.first_at)
    if run.table and run.table.loss.scores_each_class:  # adding the same to every score changes nothing
        met.pop("trough", None)
    first = min(met, key=lambda kind: (kind != "uphill", met[kind]), default=None)
    workings = [Working(first, met[first] - 1, {})] if first else []
    if 1 in met.values():
        return workings
    shape = "parabola" if run.problem.size == 1 else "bowl"
    reach = "to" if plan.lr == 1 and not plan.search else "towards"
    return [Working(f"{reach}_{shape}", 0, {}), *workings]


def _memory(run: History) -> list[Working]:
    """The first step that draws on those before it."""
    if run.plan.is_users_rule or run.optimizer not in ("cg", "lbfgs"):
        return []
    part = "last_direction" if run.optimizer == "cg" else "quasi_newton"
    for number, step in enumerate(islice(run.each_step(), FIRST_STEPS)):
        if number and np.any((step.parts or {}).get(part, 0)):
            return [Working(run.optimizer, number, {})]
    return []


def _search(run: History) -> list[Working]:
    """The first that does not take the first length that it tries."""
    kind = "exact" if isinstance(run.plan.search, Exact) else "search"
    for number, step in enumerate(islice(run.each_step(), FIRST_STEPS if run.plan.search else 0)):
        if len(step.trials) and step.length:
            return [Working(kind, number, {"tries": len(step.trials) + 1, "length": step.length})]
    return []


def _halving(run: History) -> list[Working]:
    patience = run.plan.patience
    return [Working("halving", patience, {"steps": patience})] if patience and patience < run.steps else []


def is_solved_at_once(run: Record) -> bool:
    """Whether Newton's first parabola is the cost itself."""
    plan = plan_of(run)
    is_newton = plan is not None and plan.optimizer.uses_hessian and plan.objective.is_quadratic
    return is_newton and run.converged and run.steps == 1


def is_kept_up_by_noise(run: Record, lowest: float) -> bool:
    plan = plan_of(run)
    if plan is None or not plan.noise:
        return False
    quiet = run.cost[0] + run.changes_without_noise(run.steps).sum()
    return bool(quiet - lowest < NOISE_TO_BLAME * (run.cost[-1] - lowest))
