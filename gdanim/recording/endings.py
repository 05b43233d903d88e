"""How a run that happened elsewhere ended, read from its numbers alone."""

from dataclasses import replace
from typing import Any

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.divergence import DOUBLED, cost_diverges
from gdanim.descent.plan import NEAR
from gdanim.descent.record import Record, ground_at_end
from gdanim.descent.stopping import BLOWN_UP, FALLEN_OFF, OVERFLOWING
from gdanim.descent.verdict import Verdict
from gdanim.errors import InputError
from gdanim.models.objective import Objective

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
        raise InputError("Every cost is NaN, infinite or far too large, so there is nothing to draw.")
    theta, sampled = (None if part is None else _usable(part) for part in (record.theta, record.sampled))
    # A model may be undefined at some probes, but not at all of them.
    is_sound = np.ones(len(record.snapshots), dtype=bool)
    if theta is not None:
        is_sound &= ~np.isnan(theta).any(axis=1)
    if sampled is not None:
        is_sound &= ~np.isnan(sampled).reshape(len(sampled), -1).all(axis=1)
    end = int(known[-1]) + 1
    if theta is None and sampled is None:
        is_lost = len(cost) - end >= min(1 if record.unit == "epoch" else LOST_CALLS, len(known))
    else:
        is_lost = not is_sound[-1]
    is_lost |= bool(np.isfinite(record.cost[end:]).any())  # those are beyond OVERFLOWING
    overflowed = end < len(cost) and (is_lost or cost_diverges(cost[known], 0))
    rows = end if overflowed else len(cost)
    last = record.iterations[rows - 1] if overflowed else record.steps
    kept = is_sound & (record.snapshots <= last)
    models: dict[str, Any] = {"theta": None, "sampled": None, "snapshots": record.iterations[:rows]}
    if kept.any():
        parts = {"theta": theta, "sampled": sampled, "snapshots": record.snapshots}
        models = {name: part[kept] for name, part in parts.items() if part is not None}
    return replace(
        record,
        cost=cost[:rows],
        iterations=record.iterations[:rows],
        verdict=Verdict("diverged") if overflowed else record.verdict,
        **models,
        **_validation_up_to(record, last),
    )


def _validation_up_to(record: Record, last: int) -> dict[str, Any]:
    kept = record.validation_iterations <= last
    held = None if record.validation_cost is None else _usable(record.validation_cost[kept])
    if held is None or np.isnan(held).all():
        return {"validation_cost": None, "validated_at": None}
    steps = None if record.validated_at is None else record.validated_at[kept]
    return {"validation_cost": held, "validated_at": steps}


def judged(record: Record) -> Record:
    """The record with its status, once `without_overflow` has passed it."""
    known, problem, theta = _known(record.cost), record.problem, record.theta
    if _has_fallen_off(record, known):
        return replace(record, verdict=Verdict("diverged", cause="falls"))
    if record.status == "diverged" and known[-1] <= known[0]:
        numbers = {"steps": record.steps, "unit": record.unit}
        return replace(record, verdict=Verdict("diverged", cause="not_finite", numbers=numbers))
    if record.status == "diverged" or cost_diverges(known, _harmless_cost(record)):
        return replace(record, verdict=Verdict("diverged", cause="grows"))
    if problem and theta is not None and _has_arrived(problem, theta):
        return replace(record, verdict=Verdict("converged"))
    return record


def _harmless_cost(record: Record) -> float:
    """One that a healthy run's noise could reach."""
    if record.dataset:  # no row's error is this large under a model that only guesses zero
        return float(np.abs(record.dataset.y).max()) ** 2
    if record.problem and record.theta is not None:
        return record.problem.cost_scale(record.theta[0])
    return DOUBLED * abs(float(_known(record.cost)[0]))


def _has_fallen_off(record: Record, known: Floats) -> bool:
    """By the same limits as end a run of gdanim's own on a landscape."""
    problem, theta = record.problem, record.theta
    if problem is None or theta is None or record.table or _has_arrived(problem, theta):
        return False
    depth = FALLEN_OFF if problem.window else BLOWN_UP**2 * problem.cost_scale(theta[0])
    return bool(known[-1] < -depth * max(abs(known[0]), 1))


def _has_arrived(problem: Objective, theta: Floats) -> bool:
    if problem.table:
        return bool(problem.miss(theta[-1:])[0] <= NEAR)
    return bool(np.isfinite(problem.cost_at(theta[-1]))) and ground_at_end(problem, theta) == "minimum"
