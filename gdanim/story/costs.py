"""Each run's cost as the picture gives it: at any moment, in units that the runs share, and as text."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from gdanim.arrays import Floats, Indices
from gdanim.descent.race import cost_is_logarithmic
from gdanim.descent.record import Record, between
from gdanim.models.losses.loss import Loss
from gdanim.models.table import TableObjective
from gdanim.story.smoothing import running_mean, windows_for
from gdanim.words.catalogue import Message
from gdanim.words.digits import decimals_for, finite, with_decimals

# Noise is this share of y's variance and of its mean square, or on a landscape of the first cost.
OF_VARIANCE, OF_SQUARE, OF_FIRST = 1e-20, 1e-28, 1e-14
MOST_NOISE = 3e-14  # for a cost of unknown units, however high it starts
NAMED_MINIMUM = 1e-9  # a named surface's minimum is known to six decimals, and its cost to about this
FAR = 100  # times the first cost
FINEST = 2  # decimals beyond those that tell the first cost from the last


class ShownCost:
    def __init__(self, run: Record, in_units_of_y: bool, log_cost: bool | None, window: int = 1) -> None:
        """Each of `values` is the mean of `raw` over the last `window` steps."""
        self.window = window
        self.run, table = run, None if run.own_cost else run.table
        self.factor = 1.0
        self.remark: Message | None = None  # on its units
        if table and in_units_of_y and table.loss.is_quadratic:
            self.factor, self.remark = table.training.y_spread**2, table.loss.units
        elif table and table.training.y_spread != 1:
            self.remark = table.units
        self.raw = run.cost * self.factor
        self.values = self.raw if window == 1 else running_mean(run.iterations, self.raw, window)
        self.validation = None if run.validation_cost is None else run.validation_cost * self.factor
        self.first = float(finite(self.values)[0])
        self.noise = _noise_of(run, self.first) * self.factor
        self.spans_decades = run.runs_away or cost_is_logarithmic([run], log_cost)
        self.decimals = _decimals_for(finite(self.values))
        self.at = lru_cache(256)(self._at)

    def _at(self, moment: float) -> float:
        if self.window > 1:
            cost = float(between(self.run.iterations, self.values, self.run.drawn_moment(moment)))
        else:
            cost = self.run.cost_at(moment) * self.factor
        return 0.0 if abs(cost) < self.noise else cost

    @cached_property
    def known_validation(self) -> tuple[Indices, Floats]:
        """Its iterations and values. A user's loop may validate only now and then."""
        assert self.validation is not None
        known = ~np.isnan(self.validation)
        return self.run.validation_iterations[known], self.validation[known]

    @cached_property
    def _validated_span(self) -> tuple[float, float]:
        iterations, _ = self.known_validation
        waits = np.diff(iterations) if len(iterations) > 1 else iterations - self.run.iterations[0]
        longest_wait = waits.max(initial=1)
        return float(iterations[0]), float(iterations[-1] + longest_wait)

    def is_validated_at(self, moment: float) -> bool:
        """Not before its first value, nor once the next is overdue, as it is when a log turns to NaN."""
        if self.validation is None:
            return False
        first, overdue = self._validated_span
        return first <= min(moment, self.run.steps) < overdue

    def validation_at(self, moment: float) -> float:
        return float(between(*self.known_validation, moment))

    @cached_property
    def lowest(self) -> float | None:
        """The least that the cost can be, where that is known."""
        problem = self.run.problem
        if problem is None or self.run.own_cost:
            return None
        points = list(problem.minima) if problem.optimum is None else [problem.optimum]
        if not points:
            return None
        lowest = float(problem.cost(np.array(points, float)).min()) * self.factor
        return 0.0 if abs(lowest) < (NAMED_MINIMUM if problem.minima else self.noise) else lowest

    def text_of(self, cost: float) -> str:
        """A cost that spans decades keeps its significant digits, and any other its decimals."""
        if abs(cost) < self.noise:
            return "0"
        has_run_away = abs(cost) > FAR * abs(self.first)
        decimals = decimals_for(cost) if self.spans_decades or has_run_away else self.decimals
        return with_decimals(cost, decimals)


def _decimals_for(known: Floats) -> int:
    """Enough for the whole fall and for the last cost."""
    of_fall = decimals_for(float(np.ptp(known) or known[0]))
    return min(max(of_fall, decimals_for(known[-1])), of_fall + FINEST)


def _noise_of(run: Record, first: float) -> float:
    """The size of a cost that is zero but for rounding. A bad start must not raise it."""
    if run.table and not run.own_cost:
        y = run.table.training.y
        return float(OF_VARIANCE * run.table.y_variance + OF_SQUARE * (y @ y) / len(y))
    return min(OF_FIRST * abs(first), MOST_NOISE)


def shown_costs(
    runs: Sequence[Record], log_cost: bool | None, smooth: int | None = 1
) -> dict[Record, ShownCost]:
    """A standardised cost is smaller for that reason alone. Beside one that is not, it is converted."""
    scalings = {run.table.training.y_spread for run in runs if run.table and not run.own_cost}
    windows = windows_for(runs, smooth)
    costs = {run: ShownCost(run, len(scalings) > 1, log_cost, windows[run]) for run in runs}
    if are_comparable(runs):  # so that one cost is written in one way
        steady = [cost for run, cost in costs.items() if not run.runs_away]
        spans_decades = any(cost.spans_decades for cost in steady)
        decimals = max((cost.decimals for cost in steady), default=0)
        for cost in costs.values() if steady else ():
            cost.spans_decades, cost.decimals = spans_decades, decimals
    return costs


def measure_of(table: TableObjective) -> tuple[Loss, float]:
    """Its loss, and the unit of y that this is taken in. Only squares can be converted to another."""
    return table.loss, 1.0 if table.loss.is_quadratic else table.training.y_spread


def are_comparable(runs: Sequence[Record]) -> bool:
    """Whether the lower cost is the better one. A cost that the user computed is taken on trust."""
    tables = [run.table for run in runs if run.table and not run.own_cost]
    kinds = [(measure_of(table), table.settings.l1, table.settings.l2) for table in tables]
    has_one_kind = (
        all(kind == kinds[0] for kind in kinds) and len({run.has_training_cost for run in runs}) < 2
    )
    has_one_target = all(np.array_equal(table.dataset.y, tables[0].dataset.y) for table in tables)
    landscapes = [run.problem for run in runs if run.problem and not run.table]
    has_one_ground = all(each.is_same(landscapes[0]) for each in landscapes) and not (landscapes and tables)
    return has_one_kind and has_one_target and has_one_ground
