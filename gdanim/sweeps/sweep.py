"""The runs of a sweep, and the options that give each of them."""

from collections.abc import Mapping, Sequence
from copy import copy
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from gdanim import settings
from gdanim.arrays import Mask
from gdanim.descent.fairness import Task, fairly_scheduled
from gdanim.descent.history import History, train
from gdanim.descent.loop import Progress
from gdanim.descent.race_settings import SweptRuns, raced_in
from gdanim.errors import InputError
from gdanim.settings import ModelSettings, flag_of
from gdanim.sweeps.budget import check_forecast, check_numbers, numbers_in
from gdanim.sweeps.scale import Scale

PENALTIES = ("l1", "l2")


def runs_for(scales: Sequence[Scale], options: Mapping[str, Any], race: object) -> SweptRuns:
    """Each run's own options. Of two settings, the first changes slowest."""
    shared = settings.canonical(options, settings.OPTIONS)
    racing = [name for name in raced_in(shared) if len(shared[name]) > 1]
    if race or racing:
        other = "--run" if race else f"several {flag_of(racing[0])}"
        raise InputError(f"A sweep shows one run at a time, so it cannot go with {other}.")
    names = [scale.name for scale in scales]
    for name in shared.keys() & names:
        raise InputError(f"Give {flag_of(name)} or --sweep {name}, not both.")
    settings.check_rivals([*names, *shared])
    return SweptRuns(dict(zip(names, each, strict=True)) for each in product(*(s.values for s in scales)))


class Sweep(list[History]):
    """A run for each value of `scales`, or for each pair of values."""

    def __init__(
        self, scales: Sequence[Scale], tasks: Sequence[Task], progress: Progress | None = None
    ) -> None:
        self.scales = tuple(scales)
        check_forecast(tasks)
        numbers = 0
        for objective, descent in fairly_scheduled(tasks):
            run = train(objective, descent)
            self.append(run)
            numbers += numbers_in(objective, run.steps)
            check_numbers(numbers, objective, run.course.is_open_ended)
            if progress:
                progress(len(self), len(tasks))
        self._as_trained = list(self)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(scale.values) for scale in self.scales)

    def values_at(self, index: int) -> dict[str, float]:
        """The swept settings of one run, by name."""
        places = np.unravel_index(index, self.shape)
        return {scale.name: scale.values[place] for scale, place in zip(self.scales, places, strict=True)}

    @property
    def changes_model(self) -> bool:
        """Whether the runs minimise different costs."""
        return any(scale.name in settings.names_in(ModelSettings) for scale in self.scales)

    @property
    def changes_penalty(self) -> bool:
        return any(scale.name in PENALTIES for scale in self.scales)

    @cached_property
    def diverges(self) -> Mask:
        return np.array([run.status == "diverged" for run in self])

    @property
    def stable_limit(self) -> float | None:
        """For a sweep of the rate alone: the rate above which theory says that a run must diverge."""
        is_of_rate, plan = [scale.name for scale in self.scales] == ["lr"], self[0].plan
        return plan.rate_limit if is_of_rate and not plan.schedule else None

    def __repr__(self) -> str:
        ranges = (f"{scale.name} from {scale.values[0]:g} to {scale.values[-1]:g}" for scale in self.scales)
        return f"<Sweep of {len(self):,} runs: {' and '.join(ranges)}>"


def as_sweep(runs: object) -> Sweep | None:
    """A copy, which later changes cannot reach. A list that was changed no longer matches its values."""
    return copy(runs) if isinstance(runs, Sweep) and runs == runs._as_trained else None
