"""How runs compare, as facts. A run is given by its place among `costs`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gdanim.descent.race import unit_of
from gdanim.descent.record import Record
from gdanim.story.costs import ShownCost, measure_of
from gdanim.story.explaining.course import floor_of, known_costs
from gdanim.story.explaining.results import final_errors, outlier_of, scores_of

NEAR_THE_BEST = 0.01  # of a fall in cost
ON_ARRIVAL = ("optimum", "tol")  # reasons for which a run ends by itself
CLEAR_RATIO = 0.11  # costs this far apart differ in their first two digits
CLEAR_SHARE = 0.05  # of the rows, or of an outlier's error; a smaller difference teaches nothing


class Arrival(NamedTuple):
    place: int
    step: int


def _contenders(costs: Sequence[ShownCost]) -> list[int]:
    return [place for place, cost in enumerate(costs) if not cost.run.runs_away]


def _last(cost: ShownCost) -> float:
    return float(known_costs(cost).costs[-1])


def _only_first(arrivals: Sequence[Arrival]) -> Arrival | None:
    first, *others = sorted(arrivals, key=lambda arrival: arrival.step)
    return None if others and others[0].step == first.step else first


def run_one_race(runs: Sequence[Record]) -> bool:
    """Whether getting there sooner is a merit: they count time alike, and their models have one shape."""
    return unit_of(runs) != "either" and len({run.table.size for run in runs if run.table}) <= 1


def quickest_and_slowest(costs: Sequence[ShownCost]) -> tuple[Arrival, Arrival] | None:
    """Of the runs that converge, if one does so before all the others."""
    if any(cost.run.converged and cost.run.reason not in ON_ARRIVAL for cost in costs):
        return None  # its length was set beforehand, and says nothing of its speed
    arrivals = [Arrival(place, cost.run.steps) for place, cost in enumerate(costs) if cost.run.converged]
    if len(arrivals) < 2 or (first := _only_first(arrivals)) is None:
        return None
    return first, max(arrivals, key=lambda arrival: arrival.step)


def _near_the_best(costs: Sequence[ShownCost]) -> float:
    places = _contenders(costs)
    best = min(_last(costs[place]) for place in places)
    return best + NEAR_THE_BEST * (max(costs[place].first for place in places) - best)


def laggard(costs: Sequence[ShownCost]) -> int | None:
    """The run that ends highest without running away, if it is well short of the best and not at rest."""
    place = max(_contenders(costs), key=lambda each: _last(costs[each]))
    return None if costs[place].run.converged or _last(costs[place]) <= _near_the_best(costs) else place


def _near_its_floor(cost: ShownCost, best: float) -> float | None:
    """The cost under which it has nearly arrived. `best` is the lowest that any run ends with."""
    if (floor := floor_of(cost)) is None:
        return None
    if cost.lowest is None:  # another run may show that there is further to go
        floor = best
    fall, table = cost.first - floor, cost.run.table
    if table and not cost.run.own_cost:  # after a wild start, a hundredth of the fall is still a bad fit
        fall = min(fall, table.cost_without_features * cost.factor)
    return floor + NEAR_THE_BEST * fall


def first_to_settle(costs: Sequence[ShownCost]) -> Arrival | None:
    """The run that is first to come near the lowest cost that it can have, and to stay there."""
    places = _contenders(costs)
    if len(places) < 2:
        return None
    best, arrivals = min(_last(costs[place]) for place in places), []
    for place in places:
        steps, values = known_costs(costs[place])
        near = _near_its_floor(costs[place], best)
        if near is not None and values[-1] <= near:
            away = np.flatnonzero(values > near)
            arrivals.append(Arrival(place, int(steps[away[-1] + 1 if len(away) else 0])))
    first = _only_first(arrivals) if arrivals else None
    return first if first and first.step else None


def lowest_at_the_end(costs: Sequence[ShownCost]) -> int | None:
    """Of those that do not run away, if its lead is enough to show in the picture's digits."""
    places = sorted(_contenders(costs), key=lambda place: _last(costs[place]))
    if len(places) < 2:
        return None
    best, second = (_last(costs[place]) for place in places[:2])
    if all(costs[place].run.converged for place in places[:2]):  # the last digits are no victory
        least_lead = NEAR_THE_BEST * abs(costs[places[0]].first - best)
    elif any(costs[place].spans_decades for place in places):
        least_lead = CLEAR_RATIO * abs(best)
    else:
        least_lead = 10.0 ** -max(0, *(costs[place].decimals for place in places))
    return places[0] if second - best > least_lead else None


def best_on_held_out(costs: Sequence[ShownCost]) -> int | None:
    """If all are judged by one loss on the same rows. No penalty counts there, so those may differ."""
    tables = [cost.run.table for cost in costs if cost.run.table and not cost.run.own_cost]
    ends = {
        place: float(held[-1])
        for place in _contenders(costs)
        if (held := costs[place].validation) is not None
    }
    if len(tables) < len(costs) or len(ends) < 2:
        return None
    has_one_measure = all(measure_of(table) == measure_of(tables[0]) for table in tables)
    is_one_test = has_one_measure and _share_rows([cost.run for cost in costs])
    best, second, *_ = sorted(ends, key=ends.__getitem__)
    return best if is_one_test and ends[second] > (1 + NEAR_THE_BEST) * ends[best] else None


def _share_rows(runs: Sequence[Record]) -> bool:
    tables = [run.table for run in runs if run.table]
    return len(tables) == len(runs) and all(
        np.array_equal(table.dataset.y, tables[0].dataset.y)
        and np.array_equal(table.held_out, tables[0].held_out)
        for table in tables
    )


def least_and_most_accurate(runs: Sequence[Record]) -> tuple[int, int] | None:
    """Of classifiers, on the training rows, if they clearly differ."""
    if not (_share_rows(runs) and all(run.classifies for run in runs)):
        return None
    scores = {place: found[0] for place, run in enumerate(runs) if (found := scores_of(run))}
    if not scores:
        return None
    least, most = min(scores, key=scores.__getitem__), max(scores, key=scores.__getitem__)
    return (
        (least, most) if scores[most].value - scores[least].value > CLEAR_SHARE * scores[most].rows else None
    )


def most_and_least_pulled(runs: Sequence[Record]) -> tuple[int, int] | None:
    """Of runs that have each reached their optimum: those that end nearest to an outlier, and furthest."""
    if not (_share_rows(runs) and all(run.converged for run in runs)):
        return None
    outliers = [row for row in map(outlier_of, runs) if row is not None]
    gaps = [errors[outliers[0]] for errors in map(final_errors, runs) if outliers and errors is not None]
    if len(gaps) < len(runs) or np.ptp(gaps) < CLEAR_SHARE * max(gaps):
        return None
    return int(np.argmin(gaps)), int(np.argmax(gaps))
