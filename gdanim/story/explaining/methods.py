"""What is particular to a run's way of stepping, as facts. Each is seen just before its step."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from gdanim.descent.anatomy import Dissected
from gdanim.descent.line_search import Exact
from gdanim.descent.plan import Plan
from gdanim.descent.record import Record

FIRST_STEPS = 10  # in which a good example of a method at work is looked for
NOISE_TO_BLAME = 0.1  # of the gap to the lowest cost; without noise, less than this would be left
REMEMBERED = {"cg": "last_direction", "lbfgs": "quasi_newton"}  # the part of a step that shows each at work
AIMS_AT_A_BOTTOM = ("to_parabola", "towards_parabola", "to_bowl", "towards_bowl")


class Working(NamedTuple):
    kind: str  # as the catalogue's [explain.method] has it
    step: int
    numbers: dict[str, Any]


def plan_of(run: Record) -> Plan | None:
    """If gdanim took its steps."""
    return run.anatomy.plan if run.anatomy else None


def workings_of(run: Record) -> list[Working]:
    """The one that says most about its method comes first."""
    if (anatomy := run.anatomy) is None:
        return []
    plan = anatomy.plan
    if plan.noise:
        return [Working("noise", 0, {})]
    first_steps = [anatomy.of_step(number) for number in range(min(run.steps, FIRST_STEPS)) if plan.search]
    of_rate = [*_halving(run, plan), *_rising(run, plan)]
    return [*_newton(run, plan), *_memory(first_steps), *_search(plan, first_steps), *of_rate]


def _newton(run: Record, plan: Plan) -> list[Working]:
    if not plan.optimizer.uses_hessian:
        return []
    met = dict(run.first_met)
    if run.table and run.table.loss.scores_each_class:  # adding the same to every score changes nothing
        met.pop("trough", None)
    first = min(met, key=lambda kind: (kind != "uphill", met[kind]), default=None)
    workings = [Working(first, met[first] - 1, {})] if first else []
    if 1 in met.values():
        return workings
    shape = "parabola" if plan.objective.size == 1 else "bowl"
    reach = "to" if plan.lr == 1 and not plan.search else "towards"
    return [Working(f"{reach}_{shape}", 0, {}), *workings]


def _memory(steps: Sequence[Dissected]) -> list[Working]:
    """The first step that draws on those before it."""
    for number, step in enumerate(steps[1:], start=1):
        for kind, move in REMEMBERED.items():
            if np.any(step.moves.get(move, 0)):
                return [Working(kind, number, {})]
    return []


def _search(plan: Plan, steps: Sequence[Dissected]) -> list[Working]:
    """The first that does not take the first length that it tries."""
    kind = "exact" if plan.search and plan.search.name == Exact.name else "search"
    for number, step in enumerate(steps):
        if len(step.trials) and step.length:
            return [Working(kind, number, {"tries": len(step.trials) + 1, "length": step.length})]
    return []


def _halving(run: Record, plan: Plan) -> list[Working]:
    patience = plan.patience
    return [Working("halving", patience, {"steps": patience})] if patience and patience < run.steps else []


def _rising(run: Record, plan: Plan) -> list[Working]:
    if plan.rising is None or run.lengths is None:
        return []
    higher = np.flatnonzero(run.lengths > plan.lr)
    return [Working("rising", int(higher[0]), {"top": float(run.lengths.max())})] if len(higher) else []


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
