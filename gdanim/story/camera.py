"""How a view moves: to what a beat asks for, after a run, and round a surface.

A window is a part of a panel: its lowest x and y, then its highest, as shares of the panel's own view.
"""

import numpy as np

from gdanim.arrays import Floats, Indices
from gdanim.story.timeline import Timeline

WHOLE = np.array([(0.0, 0.0), (1.0, 1.0)])
FULL_TURN = 360.0
SMOOTHING = 0.32  # seconds, by which a following camera looks ahead and lags behind
MOST_SMOOTHING = 0.1  # of a short clip
MARGIN = 1.15  # around what it must keep in view
INNER = 0.5 + (WHOLE - 0.5) / (1.1 * MARGIN)  # what needs about the whole view
LEAST_SIDE = 0.3  # of the window, on every side of the point that it closes on
LEAST_BELOW = 0.12  # the same for a curve's height, as nothing lies under its minimum
SOFTNESS = 8  # the power of a mean that is near the larger of two sizes, but has no kink where they cross


def zoomed(window: Floats, factor: float, place: Floats) -> Floats:
    """Centred on a place, as nearly as it can be while the smaller window stays inside the larger."""
    low, high = window
    size = (high - low) / factor
    start = (place - size / 2).clip(*np.sort([low, high - size], axis=0))
    is_inside = (low <= place) & (place <= high)
    start = np.where(is_inside, start, place - size / 2)
    return np.array([start, start + size])


def widened(window: Floats, shape: Floats) -> Floats:
    """The smallest window around it whose sides are in the ratio of `shape`."""
    size = window[1] - window[0]
    extra = (shape * (size / shape).max() - size) / 2
    return np.asarray(window + np.array([-extra, extra]))


def part_way(start: Floats, end: Floats, share: float) -> Floats:
    """The size changes by equal factors in equal times, about the point that both windows have alike."""
    growth = np.log((end[1] - end[0]) / (start[1] - start[0]))
    is_pan = np.abs(growth) < 1e-9
    weight = np.where(is_pan, share, np.expm1(growth * share) / np.expm1(np.where(is_pan, 1, growth)))
    return (1 - weight) * start + weight * end


def shortest_turn(start: Floats, end: Floats) -> Floats:
    """Both are an elevation and an azimuth."""
    rise, turn = end - start
    return np.array([rise, (turn + FULL_TURN / 2) % FULL_TURN - FULL_TURN / 2])


def motion_of(timeline: Timeline) -> Indices:
    """For each frame, how many ticks of motion have passed. None do in a beat, so a pause is one picture."""
    moves = [frame.beat is None and frame.fade is None for frame in timeline]
    arrives = np.diff(timeline.moments, prepend=timeline.moments[0]) > 0
    ticks = np.cumsum(arrives | moves)
    return np.asarray(ticks - ticks[0])


def orbit(timeline: Timeline) -> Floats:
    """Each frame's degrees from the first. One full turn ends on the best view, and loops with no jump."""
    ticks = motion_of(timeline)
    return FULL_TURN * ticks / max(ticks[-1], 1)


def following(needs: Floats, least: Floats, fps: float, *, runs_away: bool, keeps_shape: bool) -> Floats:
    """A window for each tick, around the one that it needs and no smaller than `least`.

    The camera closes in on all that is still to come. If the runs run away, it turns once, where they need
    least, and from there keeps all that has been. So it never pumps back and forth.
    """
    sizes = (needs[:, 1] - needs[:, 0]).max(axis=1)
    turn = int(sizes.argmin()) if runs_away else len(needs) - 1
    centre = needs[turn].mean(axis=0)
    # How far each side is from the centre, as (ticks, low or high, x or y).
    least_sides = np.array([LEAST_SIDE, LEAST_SIDE if keeps_shape else LEAST_BELOW])
    reach = np.maximum((needs - centre) * [[-1], [1]], least * [least_sides, 1 - least_sides])
    reach[: turn + 1] = np.maximum.accumulate(reach[turn::-1])[::-1]
    reach[turn:] = np.maximum.accumulate(reach[turn:])
    size = reach.sum(axis=1, keepdims=True)
    reach = np.maximum(reach, least_sides * (size.max(axis=2, keepdims=True) if keeps_shape else size))
    radius = round(min(SMOOTHING * fps, MOST_SMOOTHING * len(needs)))
    reach = MARGIN * np.exp(_smooth_above(np.log(reach), radius))
    if keeps_shape:
        size = reach.sum(axis=1, keepdims=True)
        larger = size.max(axis=2, keepdims=True)
        common = larger * np.linalg.norm(size / larger, SOFTNESS, axis=2, keepdims=True)
        reach += (common - size) / 2
    return np.asarray(centre + reach * [[-1], [1]])


def _smooth_above(values: Floats, radius: int) -> Floats:
    """Along the first axis. Each is a mean of highs that all cover it, so it is never below what it was."""

    def around(rows: Floats) -> Floats:
        padded = np.pad(rows, [(radius, radius), (0, 0), (0, 0)], mode="edge")
        return np.lib.stride_tricks.sliding_window_view(padded, 2 * radius + 1, axis=0)

    weights = np.hanning(2 * radius + 3)[1:-1]
    return np.asarray(around(around(values).max(axis=-1)) @ (weights / weights.sum()))
