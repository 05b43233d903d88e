"""Whether noisy recorded costs are right on average, given the cost on all rows at some of the calls."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats, Indices

MOST_CALLS, FEWEST_CALLS = 5_000, 10
# How many calls ago a cost was true, at least and at most: after the step, before it, or as an epoch's mean.
AGES = ((0, 0), (1, 1), (0.3, 0.75))
STEEP = 1.5  # where one step changes the cost by this factor, any value in between will do
LEAST_FALL = 1.2  # at a single level of error, two different losses may agree by chance
STAGES = (8, 32, 128, 512)  # the calls that divide a run into parts, each of which must agree
NOISE_CALLS = 16
STANDARD_ERRORS = 4
LARGEST_STANDARD_ERROR = 0.05  # with more, a wrong loss would pass too
LARGEST_BIAS = 0.03  # a batch is scored by a model that has just learnt from the other rows
LEAST_JITTER = 1e-4  # a smoother cost is not a batch's, and should have been exact

# A file's numbers may have been rounded to a few decimals.
PRINTED_SLACK, PRINTED_FLOOR, WIDEST_SLACK = 0.1, 0.01, 0.6


class _Comparison(NamedTuple):
    calls: Indices
    recorded: Floats
    middle: Floats  # of the range that each cost should average
    nearest: Floats  # to the recorded cost, within that range
    steep_steps: int


def _comparisons(cost: Floats, checks: Indices, full_cost: Floats) -> Iterator[_Comparison]:
    last = int(checks[-1])
    calls = np.unique(np.geomspace(1, max(last, 1), MOST_CALLS).astype(np.intp))[:last]
    calls = calls[np.isfinite(cost[calls])]
    recorded, logs = cost[calls], np.log(full_cost + np.finfo(float).tiny)

    def range_over(*ages: float) -> Floats:
        return np.sort([np.exp(np.interp(calls - age, checks, logs)) for age in ages], axis=0)

    whole_step = range_over(0, 1)
    is_steep = whole_step[1] > STEEP * whole_step[0]
    for ages in AGES:
        low, high = np.where(is_steep, whole_step, range_over(*ages))
        yield _Comparison(calls, recorded, np.sqrt(low * high), recorded.clip(low, high), int(is_steep.sum()))


def _noise(excess: Floats) -> float:
    """The scatter from call to call, which a steady drift does not add to."""
    return float(np.sqrt(np.mean(np.diff(excess) ** 2) / 2)) if len(excess) > 1 else 0.0


def _is_zero_on_average(excess: Floats, splits: list[int], slack: float, most: float = np.inf) -> bool:
    """As a whole, and between each pair of splits."""
    edges = [0, *splits, len(excess)]
    for start, end in [(0, len(excess)), *pairwise(edges)]:
        if len(part := excess[start:end]):
            # A short part shows too little of its own noise, so its neighbours help.
            noise = _noise(excess[max(0, min(start, end - NOISE_CALLS)) : max(end, NOISE_CALLS)])
            if not abs(part.mean()) <= min(slack + STANDARD_ERRORS * noise / len(part) ** 0.5, most):
                return False
    return True


def misfit_on_average(cost: Floats, checks: Indices, full_cost: Floats, sampling_error: float) -> float:
    """Lower is likelier. It is infinite unless the costs agree, and are enough to have shown otherwise.

    `sampling_error` is the relative standard error of `full_cost`, if that is from a sample of the rows.
    """
    if not full_cost.max() > LEAST_FALL * full_cost.min():
        return np.inf
    # Gamma deviance, but for a constant: it is least where `middle` is the true mean.
    return min(
        (
            float(np.mean(each.recorded / each.middle + np.log(each.middle)))
            for each in _comparisons(cost, checks, full_cost)
            if _agrees(each, sampling_error)
        ),
        default=np.inf,
    )


def _agrees(comparison: _Comparison, sampling_error: float) -> bool:
    calls, recorded, middle, nearest, steep_steps = comparison
    telling = len(calls) - steep_steps
    if telling < FEWEST_CALLS:
        return False
    excess = recorded / nearest - 1
    noise, jitter = _noise(excess), float(np.median(np.abs(np.diff(recorded / middle, 2))))
    if not noise / telling**0.5 <= LARGEST_STANDARD_ERROR or (jitter < LEAST_JITTER and not sampling_error):
        return False
    slack = min(STANDARD_ERRORS * jitter, LARGEST_BIAS) + STANDARD_ERRORS * sampling_error
    return _is_zero_on_average(excess, calls.searchsorted(STAGES).tolist(), slack)


def is_about_right(cost: Floats, checks: Indices, full_cost: Floats) -> bool:
    """Whether each half of the run has costs of about the right size. This proves little."""
    floor = PRINTED_FLOOR * full_cost[0]
    for each in _comparisons(cost, checks, full_cost):
        excess = (each.recorded - each.nearest) / (each.nearest + floor)
        if _is_zero_on_average(excess, [len(excess) // 2], PRINTED_SLACK, WIDEST_SLACK):
            return True
    return False
