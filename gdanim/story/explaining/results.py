"""Where a run ended and what its model is worth, as facts in the data's units."""

from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats
from gdanim.data.dataset import Variable
from gdanim.descent.ground import Ground
from gdanim.descent.record import Record
from gdanim.descent.remedies import FAR, excess_at
from gdanim.models.table import TableObjective
from gdanim.story.costs import ShownCost
from gdanim.words.digits import finite

OF_THE_RATE = ("above_limit", "too_large")  # causes of divergence
FLAT = 0.002  # of the range of y, across the whole range of a feature
SAME_SLOPE = 0.1  # of the best fit's; a slope further off than this is no result
ANOTHER_MINIMUM = 0.01  # of the possible fall; a minimum this far above the lowest is not that one
SURVEYED_REACHES, SURVEY_SIDE = 1.5, 61  # each way from a minimum, and the points along that


class Score(NamedTuple):
    """On some of the rows: the root mean squared error, or how many a classifier gets right."""

    value: float
    rows: int


class Slope(NamedTuple):
    feature: Variable
    value: float  # 0 if it is too faint to see
    is_alone: bool  # whether no other feature varies


def _final_model(run: Record) -> TableObjective | None:
    """None unless it is known at the last step, and is worth judging."""
    is_known = run.theta is not None and run.snapshots[-1] == run.steps
    return run.table if is_known and run.scores is None and not run.runs_away else None


def scores_of(run: Record) -> list[Score]:
    """On the training rows, and then on any that were held out."""
    if (table := _final_model(run)) is None:
        return []
    predicted, actual = table.predict(run.theta_at(run.steps), table.dataset.x), table.dataset.y
    each_row = (predicted > 0.5) == actual if table.classifies else (predicted - actual) ** 2
    groups = [np.delete(each_row, table.held_out), each_row[table.held_out]]
    return [
        Score(float(group.sum() if table.classifies else np.sqrt(group.mean())), len(group))
        for group in groups
        if len(group)
    ]


def is_short_of_optimum(run: Record) -> bool:
    """Whether its model is known to be much worse than the best, or to have another slope."""
    table, optimum = _final_model(run), run.optimum
    if table is None or optimum is None or run.converged:
        return False
    if excess_at(table, run.theta_at(run.steps)) > FAR:
        return True
    if (column := _main_column(run)) is None:
        return False
    slope, best = (_slope_at(table, theta, column) for theta in (run.theta_at(run.steps), optimum))
    return abs(slope - best) > SAME_SLOPE * abs(best)


def _main_column(run: Record) -> int | None:
    """Of a straight model: the feature whose spread moves the prediction most."""
    table = _final_model(run)
    if table is None or not table.is_straight or table.dataset.target.labels or not run.probes.columns:
        return None
    slopes = run.coefficients
    return max(run.probes.columns, key=lambda each: abs(slopes[each]) * table.dataset.x[:, each].std())


def _slope_at(table: TableObjective, theta: Floats, column: int) -> float:
    """0 if it is too faint to see."""
    slope = float(table.coefficients.of(theta)[1 + column])
    is_flat = abs(slope) * np.ptp(table.dataset.x[:, column]) <= FLAT * np.ptp(table.dataset.y)
    return 0.0 if is_flat else slope


def main_slope(run: Record) -> Slope | None:
    """None unless the run ends near its optimum, since a failed fit's slope says nothing of the data."""
    table, column = run.table, _main_column(run)
    if table is None or column is None:
        return None
    if is_short_of_optimum(run) or (run.optimum is None and not run.converged):
        return None
    slope = _slope_at(table, run.theta_at(run.steps), column)
    return Slope(table.dataset.features[column], slope, len(run.probes.columns) == 1)


def zeroed_weights(run: Record) -> tuple[int, int] | None:
    """Under an L1 penalty: how many of the penalised weights end at exactly zero, and out of how many."""
    table = _final_model(run)
    if table is None or table.l1 is None or not run.steps:
        return None
    weights = run.theta_at(run.steps)[table.l1 > 0]
    return (int(np.count_nonzero(weights == 0)), len(weights)) if (weights == 0).any() else None


def stuck_on(run: Record) -> Ground | None:
    """The kind of ground on which a landscape's run has come to rest, if that is no minimum."""
    if run.table or run.status != "stopped":
        return None
    ground = run.rests_on
    return None if ground == "minimum" else ground


def is_yet_to_diverge(run: Record) -> bool:
    """Whether its rate dooms it, although it ends before its cost shows that."""
    return run.verdict.cause in OF_THE_RATE and bool(run.cost[-1] <= run.cost[0])


def is_in_higher_minimum(cost: ShownCost) -> bool:
    if not cost.run.converged or cost.run.table:
        return False
    lowest = _lowest_around(cost.run) if cost.lowest is None else cost.lowest
    return cost.at(cost.run.steps) - lowest > ANOTHER_MINIMUM * (cost.first - lowest) > 0


def _lowest_around(run: Record) -> float:
    """On a grid around where a landscape's run ends."""
    assert run.problem is not None
    reach = SURVEYED_REACHES * run.problem.reach(run.theta_at(0))
    sides = [np.linspace(at - reach, at + reach, SURVEY_SIDE) for at in run.theta_at(run.steps)]
    points = np.column_stack([side.ravel() for side in np.meshgrid(*sides)])
    return float(finite(run.problem.cost(points)).min(initial=run.cost[-1]))
