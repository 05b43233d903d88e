"""Why a run did what it did, where that can be shown."""

from dataclasses import replace
from typing import Literal

from gdanim.arrays import Floats
from gdanim.descent.record import Record
from gdanim.descent.remedies import NARROW_RATIO
from gdanim.models.assembly import objective_for
from gdanim.models.table import TableObjective
from gdanim.story.explaining.methods import plan_of

SMALL_RATE = 0.2  # times the largest curvature; a tenth of the stable limit
ENOUGH_TRAVEL = 3  # the sum of the rates times the least curvature, at which 5% of the way is left
MUCH_ROUNDER = 10  # times, for standardising to count as the cure of a narrow valley

Hindrance = Literal["unscaled", "small_rate"]


def hindrance_of(run: Record) -> Hindrance | None:
    """What holds back a run on a table that is still short of its optimum."""
    table, costs = run.table, run.cost
    if table is None or run.lengths is None or not costs[-1] < costs[0]:
        return None
    if not run.takes_batches and costs[-1] > costs.min():  # it is bouncing, and not creeping
        return None
    plan = plan_of(run)
    if plan is None or plan.optimizer.uses_hessian:  # Newton's steps are the same at any scale
        return None
    if table.has_corners:  # then no curvature says what rate would do
        return None
    largest, smallest, _ = table.curvature(run.theta_at(0))
    no_rate_would_do = run.steps * smallest < ENOUGH_TRAVEL * largest
    if no_rate_would_do and _is_narrow_for_want_of_scaling(table, run.theta_at(0)):
        return "unscaled"
    follows_rate = run.optimizer == "gd" and not plan.search
    has_small_rate = follows_rate and run.lengths.max() * largest <= SMALL_RATE
    needs_longer = run.lengths.sum() * smallest < ENOUGH_TRAVEL
    return "small_rate" if has_small_rate and needs_longer else None


def _is_narrow_for_want_of_scaling(table: TableObjective, start: Floats) -> bool:
    if table.is_standardised:
        return False
    scaled = objective_for(table.dataset, replace(table.asked, scale="x"), table.training.seed)
    roundness, once_scaled = (_roundness(each, start) for each in (table, scaled))
    return roundness < 1 / NARROW_RATIO and once_scaled > MUCH_ROUNDER * roundness


def _roundness(table: TableObjective, start: Floats) -> float:
    """1 for a round bowl, and near 0 for a narrow valley."""
    largest, smallest, _ = table.curvature(start)
    return smallest / largest
