"""What a race's table says at each moment: the runs in order of cost, each with its rate."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.record import Record
from gdanim.scene.run_styles import StyledRun
from gdanim.scene.theme import MARKERS
from gdanim.story.costs import ShownCost, are_comparable
from gdanim.words.catalogue import Words
from gdanim.words.digits import LARGEST_PLAIN, MOST_DECIMALS, decimals_for, in_powers_of_ten, with_decimals

GONE = 1e3  # times the first cost; a runaway past this gets a word in place of its number
FALLEN, RUNNING, UNKNOWN, BLOWN_UP = range(4)  # the classes of run, from the top of the table


class Row(NamedTuple):
    styled_run: StyledRun
    cells: dict[str, str]  # by column


class Ranking:
    def __init__(
        self, styled_runs: Sequence[StyledRun], costs: Mapping[Record, ShownCost], words: Words
    ) -> None:
        self._styled_runs, self._words = styled_runs, words
        runs = [each.run for each in styled_runs]
        self._costs = [costs[run] for run in runs]
        self._is_ranked = are_comparable(runs)
        self._blows_up_at = [_blows_up_at(cost) for cost in self._costs]
        self._gone_at = [_gone_at(cost) for cost in self._costs]
        self._steady = [cost for cost in self._costs if not cost.run.runs_away]
        self._spans_decades = any(cost.spans_decades for cost in self._steady)
        self._least_so_far = [
            np.fmin.accumulate(_above_noise(cost.values, cost.noise)) for cost in self._steady
        ]
        self.rows_at = lru_cache(256)(self._rows_at)
        has_validation = any(run.validation_cost is not None for run in runs)
        # The lowest training cost is often the run that overfits most, so it gets no "1".
        self._is_validated = has_validation and all(run.has_training_cost for run in runs)
        is_numbered = self._is_ranked and not self._is_validated
        self.headings = {"rank": "", "name": ""} if is_numbered else {"name": ""}
        if any(each.rate for each in styled_runs):
            self.headings["rate"] = words.say("table.rate")
        arrivals = {run.steps for run in runs if run.converged}
        if len(arrivals) > 1:  # then their last costs cannot tell them apart
            self.headings["steps"] = words.say("table.steps")
        self.headings["cost"] = words.say("table.training" if self._is_validated else "table.cost")
        if self._is_validated:
            self.headings["validation"] = words.say("table.validation")

    def _rows_at(self, moment: float) -> list[Row]:
        places = range(len(self._costs))
        costs = [cost.at(moment) for cost in self._costs]
        show = self._format_for([costs[place] for place in places if moment < self._gone_at[place]], moment)
        texts = [show(cost) for cost in costs]
        # Runs that show the same cost are level.
        level = {text: cost for cost, text in zip(costs, texts, strict=True)}

        def standing(place: int) -> tuple[int, float, float]:
            """Of those that are level, the one that converged first is ahead."""
            if moment >= self._blows_up_at[place]:
                return BLOWN_UP, -self._blows_up_at[place], 0
            if moment >= self._gone_at[place]:
                return FALLEN, self._gone_at[place], 0
            if math.isnan(costs[place]):
                return UNKNOWN, 0, 0
            run = self._costs[place].run
            return RUNNING, level[texts[place]], run.steps if _has_arrived(run, moment) else math.inf

        order = sorted(places, key=standing) if self._is_ranked else places
        held = self._validation_texts(moment)
        ranked = enumerate(order, start=1)
        return [self._row(place, rank, texts[place], held[place], moment) for rank, place in ranked]

    def _validation_texts(self, moment: float) -> list[str]:
        if not self._is_validated:
            return [""] * len(self._costs)
        held = [
            cost.validation_at(moment) if moment < gone_at and cost.is_validated_at(moment) else math.nan
            for cost, gone_at in zip(self._costs, self._gone_at, strict=True)
        ]
        return list(map(self._format_for(held, moment, self._validation_decimals), held))

    @cached_property
    def _validation_decimals(self) -> int:
        """For two digits of the lowest cost, which may be far below any in training."""
        validated = [cost for cost in self._steady if cost.validation is not None]
        least = (_above_noise(cost.known_validation[1], cost.noise).min() for cost in validated)
        return max((decimals_for(size, 2) for size in least), default=0)

    def _row(self, place: int, rank: int, cost: str, held: str, moment: float) -> Row:
        each, say = self._styled_runs[place], self._words.say
        run = each.run
        trouble = "trouble_word.falls" if run.ends_below_zero else "trouble_word.diverged"
        cells = {
            "rank": "" if moment >= self._blows_up_at[place] else str(rank),
            "name": f"{MARKERS[each.marker]} {each.name}",
            "rate": each.rate,
            "steps": say("table.count", count=run.steps) if _has_arrived(run, moment) else "",
            "cost": say(trouble) if moment >= self._gone_at[place] else self._words.number(cost),
            "validation": self._words.number(held),
        }
        return Row(each, cells)

    def _format_for(
        self, costs: Sequence[float], moment: float, fewest: float = -math.inf
    ) -> Callable[[float], str]:
        """One for the whole column. It gains decimals as the costs fall, and never loses any."""
        decimals = max((cost.decimals for cost in self._steady), default=decimals_for(self._costs[0].first))
        if self._spans_decades:
            pairs = zip(self._steady, self._least_so_far, strict=True)
            decimals = decimals_for(min(least[cost.run.row_at(moment)] for cost, least in pairs), digits=2)
        decimals = int(max(decimals, fewest))
        is_long = decimals > MOST_DECIMALS or any(abs(cost) >= LARGEST_PLAIN for cost in costs)
        digits = 2 if self._spans_decades else 3

        def show(cost: float) -> str:
            if math.isnan(cost):
                return ""
            return in_powers_of_ten(cost, digits) if is_long else with_decimals(cost, decimals)

        return show


def _has_arrived(run: Record, moment: float) -> bool:
    return run.converged and moment >= run.steps


def _above_noise(costs: Floats, noise: float) -> Floats:
    sizes = np.abs(costs)
    return np.where(sizes > noise, sizes, np.inf)


def _blows_up_at(cost: ShownCost) -> float:
    """When a diverging run first rises above its first cost. From then on it comes last."""
    is_above = cost.values > cost.first
    if cost.run.status != "diverged" or cost.run.ends_below_zero or not is_above.any():
        return math.inf
    return float(cost.run.iterations[is_above.argmax()])


def _gone_at(cost: ShownCost) -> float:
    run = cost.run
    if not run.runs_away:
        return math.inf
    is_far = np.abs(cost.values) > GONE * (abs(cost.first) or 1)
    if is_far.any():
        return float(run.iterations[is_far.argmax()])
    return run.steps if run.status == "diverged" else math.inf
