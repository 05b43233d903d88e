"""Where a run ended and what its model is worth, as facts in the data's units."""

from typing import Literal, NamedTuple

import numpy as np

from gdanim.arrays import Floats, grid_points
from gdanim.data.dataset import Variable
from gdanim.descent.ground import Ground
from gdanim.descent.record import Record
from gdanim.descent.remedies import FAR, excess_at
from gdanim.models.losses.hinge import ON_MARGIN
from gdanim.models.losses.log_loss import margins_of
from gdanim.models.table import TableObjective
from gdanim.story.costs import ShownCost
from gdanim.words.digits import finite

OF_THE_RATE = ("above_limit", "too_large")  # causes of divergence
FLAT = 0.002  # of the range of y, across the whole range of a feature
SAME_SCORE = 1e-12  # of their size; scores that differ by less do so by rounding
SAME_SLOPE = 0.1  # of the best fit's; a slope further off than this is no result
ANOTHER_MINIMUM = 0.01  # of the possible fall; a minimum this far above the lowest is not that one
OUTLYING = 4  # times the mean size of the other rows' errors
LIKE_GUESSING = 0.85  # of the rows that one class for all would get wrong
SURVEYED_REACHES, SURVEY_SIDE = 1.5, 61  # each way from a minimum, and the points along that


class Score(NamedTuple):
    """On some of the rows: the typical error, or how many a classifier gets right."""

    value: float
    rows: int


class Slope(NamedTuple):
    feature: Variable
    value: float  # 0 if it is too faint to see
    is_alone: bool  # whether no other feature varies


def _final_model(run: Record) -> TableObjective | None:
    """None unless it is known at the last step, and is worth judging."""
    is_known = run.theta is not None and run.snapshots[-1] == run.steps
    has_known_outputs = run.scores is None or (run.table is not None and run.table.loss.margin is not None)
    return run.table if is_known and has_known_outputs and not run.runs_away else None


def _final_scores(run: Record, table: TableObjective) -> Floats:
    """For the training rows, in the descent's units."""
    return table.model.predict(run.theta_at(run.steps), table.inputs)


def is_robust(run: Record) -> bool:
    """Whether it predicts a number by a loss that limits a row's pull."""
    return run.table is not None and not run.classifies and run.table.loss.has_bounded_slope


def scores_of(run: Record) -> list[Score]:
    """On the training rows, and then on any that were held out."""
    if (table := _final_model(run)) is None:
        return []
    theta, x, actual = run.theta_at(run.steps), table.dataset.x, table.dataset.y
    if table.classifies:
        each_row = table.loss.classes_from(table.model.predict(theta, table.model.inputs(x))) == actual
    else:
        each_row = np.abs(table.predict(theta, x) - actual)
    groups = [np.delete(each_row, table.held_out), each_row[table.held_out]]
    summary = np.sum if table.classifies else np.mean if is_robust(run) else _root_mean_square
    return [Score(float(summary(group)), len(group)) for group in groups if len(group)]


def _root_mean_square(errors: Floats) -> float:
    return float(np.sqrt(np.mean(errors**2)))


def separates_classes(run: Record) -> bool:
    scores = scores_of(run) if run.classifies else []
    return bool(scores) and scores[0].value == scores[0].rows


def sameness_of(run: Record) -> Literal["one_prediction", "one_class"] | None:
    """How it fails to tell any two training rows apart, if it does."""
    table = _final_model(run)
    if table is None or not np.ptp(table.training.y):
        return None
    scores = _final_scores(run, table)
    if np.ptp(scores, axis=0).max() <= SAME_SCORE * np.abs(scores).max():
        return "one_prediction"
    return "one_class" if table.classifies and not np.ptp(table.loss.classes_from(scores)) else None


def has_units_alike(run: Record) -> bool:
    """Whether the units of a hidden layer are copies of each other, both at the start and at the end."""
    table = _final_model(run)
    if table is None or table.network is None:
        return False
    first_layers = (table.network.layers(run.theta_at(step))[0] for step in (0, run.steps))
    return all(len(weights) > 1 and np.allclose(weights, weights[0]) for weights, _ in first_layers)


def guess_as_good(run: Record) -> Score | None:
    """That of the commonest class for all rows, if the best straight boundary hardly beats it."""
    table = _final_model(run)
    if table is None or not (table.classifies and table.is_linear and table.settings.degree == 1):
        return None
    if not run.converged or not table.penalty.is_absent:  # the boundary's shape may not be to blame
        return None
    right, rows = scores_of(run)[0]
    commonest = int(np.bincount(table.training.y.astype(int)).max())
    return Score(commonest, rows) if rows - right >= LIKE_GUESSING * (rows - commonest) else None


def rows_within_margin(run: Record) -> int | None:
    """How many training rows are on a hinge's margin or short of it."""
    table = _final_model(run)
    if table is None or table.loss.margin is None:
        return None
    margins = margins_of(_final_scores(run, table), table.training.y)
    return int(np.count_nonzero(margins <= ON_MARGIN * table.loss.margin))


def final_errors(run: Record) -> Floats | None:
    """Their sizes on the training rows, in the data's units."""
    table = _final_model(run)
    if table is None or table.classifies:
        return None
    return np.abs(_final_scores(run, table) - table.training.y) * table.training.y_spread


def outlier_of(run: Record) -> int | None:
    """A training row that ends far further off than the rest, where a robust loss has capped its pull."""
    table, errors = run.table, final_errors(run)
    if table is None or errors is None or not is_robust(run) or len(errors) < 2:
        return None
    row = int(errors.argmax())
    is_far = errors[row] > max(OUTLYING * np.delete(errors, row).mean(), FLAT * np.ptp(table.dataset.y))
    pull, further = table.loss.slopes(errors[row] / table.training.y_spread * np.array([1, 2]), np.zeros(2))
    return row if is_far and pull == further else None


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
    return float(finite(run.problem.cost(grid_points(sides))).min(initial=run.cost[-1]))
