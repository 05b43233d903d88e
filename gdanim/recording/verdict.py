"""How a run that happened elsewhere ended, read from its numbers alone."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gdanim.dataset import Floats
from gdanim.descent.problem import Problem
from gdanim.descent.record import Record
from gdanim.descent.stopping import NEAR, OVERFLOWING
from gdanim.errors import InputError
from gdanim.notation import counted, significant

LOST_CALLS = 3  # with no model to look at, this many last costs that are not numbers mean that it is lost
ENDS = 10  # the calls at each end that stand for it, since one call may be an odd batch
EXPLODED = 1000  # times the opening cost
DOUBLED = 2  # enough, where the growth is smooth
FEWEST_CALLS = 4  # that can show smooth growth
ROUNDING = 1e-3  # of one step's rise


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Recording(Record):
    """A run that gdanim did not train. Its cost is NaN at any call where it was not a usable number."""

    @property
    def trouble(self) -> str | None:
        known = _known(self.cost)
        if self.status == "diverged" and known[-1] <= known[0]:
            return f"The cost is not a finite number after step {self.steps:,}."
        return super().trouble

    @property
    def outcome(self) -> str:
        first, last = (significant(cost) for cost in _known(self.cost)[[0, -1]])
        gaps = int(np.isnan(self.cost).sum())
        text = f"{self.status} after {counted(self.steps, 'step')}, J {first} → {last}"
        return text + (f" ({counted(gaps, 'cost')} not finite)" if gaps else "")


def _known(cost: Floats) -> Floats:
    return cost[~np.isnan(cost)]


def _usable(values: Floats) -> Floats:
    return np.where(np.abs(values) < OVERFLOWING, values, np.nan)


def without_overflow(record: Recording) -> Recording:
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
    overflowed = end < len(cost) and (is_lost or _grows(cost[known], 0))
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
        status="diverged" if overflowed else record.status,
        **models,
    )


def judged(record: Recording) -> Recording:
    """The record with its status, once `without_overflow` has passed it."""
    assert record.dataset is not None
    # No row's error is this large under a model that only guesses zero.
    harmless = float(np.abs(record.dataset.y).max()) ** 2
    if record.status == "diverged" or _grows(_known(record.cost), harmless):
        return replace(record, status="diverged")
    problem, theta = record.problem, record.theta
    if isinstance(problem, Problem) and theta is not None and problem.miss(theta[-1:])[0] <= NEAR:
        return replace(record, status="converged")
    return record


def _grows(cost: Floats, harmless: float) -> bool:
    """Whether the cost ends far above any noise, or is growing in a way that noise does not."""
    count = int(np.clip(len(cost) // 4, 1, ENDS))
    opening, closing = np.abs(cost[:count]).max(), np.median(cost[-count:])
    if opening > 0 and closing > max(EXPLODED * opening, harmless):
        return True
    recent = cost[-ENDS:]
    if len(recent) < FEWEST_CALLS or recent.min() <= 0 or recent[-1] < max(cost.max(), DOUBLED * cost[0]):
        return False
    # Too high a rate makes the cost a sum of exponentials. A wrong sign may raise it only in a straight line.
    climbs = len(recent) == ENDS and recent[-1] > harmless and _never_slows(recent)
    return bool(climbs) or _never_slows(np.log(recent))


def _never_slows(values: Floats) -> bool:
    rises = np.diff(values)
    return bool((np.diff(rises) >= -ROUNDING * rises[-1]).all())
