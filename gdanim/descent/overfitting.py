"""Telling a real rise of the validation cost from noise."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gdanim.arrays import Floats

OVERFIT = 1.05  # times the lowest validation cost
VISIBLE_MOVE = 0.001  # as a share of the cost
JAGGED_SHARE = 0.25  # of the steps
NOISY_PARTS = 8  # of a noisy run, whose means are compared, since one step may be lucky
SHORTEST_PART = 3  # values


def ends_worse(held: Floats, takes_batches: bool) -> bool:
    """Whether validation costs end well above their lowest, and by more than luck."""
    if not held[-1] > OVERFIT * held.min() > 0:
        return False
    return _rises_beyond_noise(held) if takes_batches or _is_jagged(held) else True


def _is_jagged(costs: Floats) -> bool:
    """Whether it often turns back visibly. A smooth run that overfits turns once."""
    moves = np.diff(costs)
    ways = np.sign(moves) * (np.abs(moves) > VISIBLE_MOVE * np.abs(costs[1:]))
    turns = ways[1:] * ways[:-1] < 0
    return bool(turns.sum() > max(1, JAGGED_SHARE * len(turns)))


def _rises_beyond_noise(costs: Floats) -> bool:
    length = max(SHORTEST_PART, len(costs) // NOISY_PARTS)
    parts = sliding_window_view(costs, min(length, len(costs)))[:: max(1, length // NOISY_PARTS)]
    last, later_half = costs[-length:], costs[len(costs) // 2 :]
    largest_fall = (np.maximum.accumulate(later_half) - later_half).max()
    noise = min(last.std(), largest_fall)  # a steep rise has a wide spread too, but noise also falls
    return bool(last.mean() - noise > OVERFIT * parts.mean(axis=1).min())
