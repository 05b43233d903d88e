"""A sweep as one record, whose iteration k is the end of run k. So the usual panels can play through it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gdanim.arrays import Indices
from gdanim.descent.record import Record
from gdanim.models.objective import Objective
from gdanim.sweeps.outcomes import Outcomes, outcomes_of
from gdanim.sweeps.sweep import Sweep
from gdanim.words.labels import Facet, shared_settings


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Reel(Record):
    sweep: Sweep
    outcomes: Outcomes

    @cached_property
    def facets(self) -> dict[str, Facet]:
        """Those that all the runs share."""
        first = self.sweep[0].facets
        return {name: first[name] for name in ("subject", *shared_settings(self.sweep))}

    @cached_property
    def held_out(self) -> Indices:
        """None of them, if the runs hold out different ones."""
        first = self.sweep[0].held_out
        return first if all(np.array_equal(run.held_out, first) for run in self.sweep) else first[:0]

    @property
    def stands_for(self) -> Sweep:
        return self.sweep

    @property
    def runs_away(self) -> bool:
        return False


def reel_of(sweep: Sweep, outcome: str | None) -> Reel:
    first, indices, shared = sweep[0], np.arange(len(sweep)), _shared_problem(sweep)
    return Reel(
        sweep=sweep,
        outcomes=outcomes_of(sweep, outcome),
        cost=np.array([run.cost[-1] for run in sweep]),
        own_cost=shared is not first.problem,
        iterations=indices,
        snapshots=indices,
        dataset=first.dataset,
        problem=shared,
        theta=np.array([run.theta[-1] for run in sweep]) if shared else None,
        sampled=None if shared else np.array([run.probe_at(run.steps) for run in sweep]),
        scores=first.scores,
    )


def _shared_problem(sweep: Sweep) -> Objective | None:
    """One in which every run's θ means what it does in its own. Where penalties differ, it has none."""
    first = sweep[0].table
    if first is None or all(run.problem is first for run in sweep):
        return sweep[0].problem
    unpenalised = replace(first.settings, l1=0.0, l2=0.0)
    for run in sweep:
        assert run.table is not None
        has_other_terms = replace(run.table.settings, l1=0.0, l2=0.0) != unpenalised
        if has_other_terms or not np.array_equal(run.table.held_out, first.held_out):
            return None
    return first.without_penalty()
