"""What can be said of several runs together."""

from collections.abc import Sequence

import numpy as np

from gdanim.descent.record import Record
from gdanim.words.labels import telling_apart
from gdanim.words.notation import Notation

MANY_STARTS = 4
SAME_PLACE = 0.03  # of the spread of the starts
DECADES = 200  # the ratio of the highest cost to the lowest, above which an axis is logarithmic


def is_swarm(runs: Sequence[Record]) -> bool:
    """Whether these are many starts on one landscape, which are told apart by place and need no legend."""
    are_alike = all(run.facets and not run.name and run.dataset is None for run in runs)
    return are_alike and len(runs) > MANY_STARTS and telling_apart(runs) == {"start"}


def destinations(runs: Sequence[Record]) -> list[int]:
    """One number for all runs that end in the same place."""
    starts, ends = (
        np.array([run.theta_at(moment) for run in runs]) for moment in (0, max(r.steps for r in runs))
    )
    near = np.abs(ends[:, None] - ends).max(axis=2) <= SAME_PLACE * np.ptp(starts, axis=0).max()
    groups: list[int] = np.unique(near.argmax(axis=1), return_inverse=True)[1].tolist()
    return groups


def steady(runs: Sequence[Record]) -> Sequence[Record]:
    """The runs that set the axes: those that do not diverge, if there are any."""
    return [run for run in runs if run.status != "diverged"] or runs


def cost_is_logarithmic(runs: Sequence[Record], asked: bool | None) -> bool:
    """As asked, or else when the cost spans decades."""
    if asked is not None:
        return asked
    costs = [cost for run in steady(runs) for cost in (run.cost, run.validation_cost) if cost is not None]
    lowest, highest = min(map(np.nanmin, costs)), max(map(np.nanmax, costs))
    has_two_to_compare = sum(map(np.count_nonzero, costs)) > 1
    return bool(lowest >= 0 and highest > DECADES * lowest and has_two_to_compare)


def unit_of(runs: Sequence[Record]) -> str:
    """What their shared clock counts. A step that learns from all rows is an epoch too."""
    if all(run.unit == "step" for run in runs):
        return "step"
    return "epoch" if all(run.unit == "epoch" or run.steps_per_epoch == 1 for run in runs) else "either"


def is_drawn_by_epoch(runs: Sequence[Record]) -> bool:
    """So is the cost when a run takes mini-batches, unless the length of some run's epoch is not known."""
    return any(run.takes_batches for run in runs) and all(run.steps_per_epoch for run in runs)


def notation_for(runs: Sequence[Record], course: Notation) -> Notation:
    """The course's, with the letters of a formula that all the runs share."""
    first, *others = (run.problem.notation_from(course) if run.problem else course for run in runs)
    return first if all(other == first for other in others) else course
