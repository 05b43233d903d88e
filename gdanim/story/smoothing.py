"""A noisy cost's mean over its last steps, and how many of them to take."""

from collections.abc import Sequence

import numpy as np

from gdanim.arrays import Floats, Indices
from gdanim.descent.record import Record
from gdanim.words.digits import finite

FEWEST_COSTS = 50  # any fewer are each worth seeing
NOISY_TURNS = 0.4  # of the costs; pure noise turns at two in three, and a smooth curve hardly ever
VISIBLE_JITTER = 0.005  # of the cost's whole range
ROUGH_JITTER = 0.1  # of the cost itself, which is what shows on a logarithmic axis
WINDOW_SHARE, FEWEST_IN_WINDOW = 1 / 30, 5  # a mean lags by half its window, so that stays short
ROUND_NUMBERS = (1, 2, 5, 10)


def windows_for(runs: Sequence[Record], asked: int | None) -> dict[Record, int]:
    """The steps that each run's mean is over; 1 for none. Those that are smoothed are all smoothed alike."""
    if asked is not None:
        return {run: asked if run.has_training_cost and _stride(run) < asked else 1 for run in runs}
    noisy = [run for run in runs if _is_noisy(run)]
    window = max(map(_usual_window, noisy), default=1)
    return {run: window if run in noisy else 1 for run in runs}


def trend_of(run: Record) -> Floats:
    """Its cost without any noise that would be smoothed away by default."""
    return running_mean(run.iterations, run.cost, _usual_window(run)) if _is_noisy(run) else run.cost


def _stride(run: Record) -> int:
    return int(np.diff(run.iterations).min(initial=run.steps + 1))


def _is_noisy(run: Record) -> bool:
    """Only a cost that the user worked out can be a batch's. gdanim's own is exact, however it swings."""
    cost = finite(run.cost)
    if not (run.own_cost and run.has_training_cost) or run.status == "diverged" or len(cost) < FEWEST_COSTS:
        return False
    changes = np.diff(cost)
    is_turn = changes[:-1] * changes[1:] < 0
    if is_turn.mean() < NOISY_TURNS:
        return False
    jitter = np.minimum(np.abs(changes[:-1]), np.abs(changes[1:]))[is_turn]
    is_rough = jitter > np.minimum(VISIBLE_JITTER * np.ptp(cost), ROUGH_JITTER * np.abs(cost[1:-1][is_turn]))
    return bool(is_rough.mean() > 0.5)


def _usual_window(run: Record) -> int:
    span = float(run.iterations[-1] - run.iterations[0])
    least = span * max(WINDOW_SHARE, FEWEST_IN_WINDOW / (len(run.iterations) - 1))
    decade = 10 ** int(np.log10(least))
    return int(min((decade * each for each in ROUND_NUMBERS), key=lambda window: abs(np.log(window / least))))


def running_mean(steps: Indices, values: Floats, window: int) -> Floats:
    """For each value, the mean of those in the last `window` steps up to its own. A gap stays a gap.

    Each sum is put together from sums of 1, 2, 4, … values. Differences of a running total would be
    quicker, but one early cost of 10¹⁶ would wipe out all the small ones after it.
    """
    is_known = ~np.isnan(values)
    steps, blocks = steps[is_known], values[is_known]
    ends = np.arange(len(steps))
    counts = ends + 1 - steps.searchsorted(steps - window, side="right")
    sums = np.zeros(len(steps))
    for bit in range(int(counts.max()).bit_length()):
        size = 1 << bit  # blocks[k] is the sum of this many values, ending with the kth
        takes = (counts & size) > 0
        sums[takes] += blocks[ends[takes]]
        ends[takes] -= size
        blocks[size:] = blocks[size:] + blocks[:-size]
    means = np.full(len(values), np.nan)
    means[is_known] = sums / counts
    return means
