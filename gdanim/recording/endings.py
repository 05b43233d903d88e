"""How a run that happened elsewhere ended, read from its numbers alone."""

from dataclasses import replace
from typing import Any

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.divergence import cost_diverges
from gdanim.descent.plan import NEAR
from gdanim.descent.record import Record
from gdanim.descent.stopping import OVERFLOWING
from gdanim.descent.verdict import Verdict
from gdanim.errors import InputError

LOST_CALLS = 3  # with no model to look at, this many last costs that are not numbers mean that it is lost


def _known(cost: Floats) -> Floats:
    return cost[~np.isnan(cost)]


def _usable(values: Floats) -> Floats:
    return np.where(np.abs(values) < OVERFLOWING, values, np.nan)


def without_overflow(record: Record) -> Record:
    """A run that overflowed for good ends there, as diverged. Any other bad number leaves a gap."""
    cost = _usable(record.cost)
    known = np.flatnonzero(~np.isnan(cost))
    if not len(known):
        raise InputError(f"Every cost is {record.cost[0]:g} or the like, so there is nothing to draw.")
    theta, sampled = (None if part is None else _usable(part) for part in (record.theta, record.sampled))
    # A model may be undefined at some probes, but not at all of them.
    is_sound = np.ones(len(record.snapshots), dtype=bool)
    if theta is not None:
        is_sound &= ~np.isnan(theta).any(axis=1)
    if sampled is not None:
        is_sound &= ~np.isnan(sampled).reshape(len(sampled), -1).all(axis=1)
    end = int(known[-1]) + 1
    if theta is None and sampled is None:
        is_lost = len(cost) - end >= min(LOST_CALLS, len(known))
    else:
        is_lost = not is_sound[-1]
    is_lost |= bool(np.isfinite(record.cost[end:]).any())  # those are beyond OVERFLOWING
    overflowed = end < len(cost) and (is_lost or cost_diverges(cost[known], 0))
    rows = end if overflowed else len(cost)
    kept = is_sound & (record.snapshots <= record.iterations[rows - 1])
    models: dict[str, Any] = {"theta": None, "sampled": None}
    if kept.any():
        parts = {"theta": theta, "sampled": sampled, "snapshots": record.snapshots}
        models = {name: part[kept] for name, part in parts.items() if part is not None}
    held = None if record.validation_cost is None else _usable(record.validation_cost[:rows])
    return replace(
        record,
        cost=cost[:rows],
        iterations=record.iterations[:rows],
        validation_cost=None if held is None or np.isnan(held).all() else held,
        verdict=Verdict("diverged") if overflowed else record.verdict,
        **models,
    )


def judged(record: Record) -> Record:
    """The record with its status, once `without_overflow` has passed it."""
    assert record.dataset is not None
    # No row's error is this large under a model that only guesses zero.
    harmless = float(np.abs(record.dataset.y).max()) ** 2
    known = _known(record.cost)
    if record.status == "diverged" and known[-1] <= known[0]:
        return replace(
            record, verdict=Verdict("diverged", cause="not_finite", numbers={"steps": record.steps})
        )
    if record.status == "diverged" or cost_diverges(known, harmless):
        return replace(record, verdict=Verdict("diverged", cause="grows"))
    if record.problem and record.theta is not None and record.problem.miss(record.theta[-1:])[0] <= NEAR:
        return replace(record, verdict=Verdict("converged"))
    return record
