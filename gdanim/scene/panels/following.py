"""What a camera that follows the runs must keep in view, and how close it may go."""

from collections.abc import Callable

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.race import steady
from gdanim.descent.record import Record
from gdanim.scene.artists.trace import spread_rows
from gdanim.scene.panels.builtin import BuiltinPanel
from gdanim.story import camera

LAST_STRETCH = 0.9  # of a run's steps. What it does after that stays in view, so that its end has a scale
WIDEST = 1e12  # times the panel's own view. A run that goes further is let go
# A close view must still span this share of the numbers on its axes, and its costs this share of theirs.
LEAST_SPAN, LEAST_RISE = 1e-9, 1e-11
HALVINGS = 40


def windows_following(
    panel: BuiltinPanel,
    place_at: Callable[[Record, float], Floats],
    goals: Floats,
    least: Callable[[Floats], Floats],
) -> Floats:
    """One for each frame. `least` gives the smallest size of a view about a place, in the panel's units."""
    assert panel.chart
    timeline, view = panel.stage.timeline, panel.chart.view
    followed, ticks = steady(panel.runs), camera.motion_of(timeline)
    moments = timeline.moments[np.unique(ticks, return_index=True)[1]]
    runs_away = any(run.runs_away for run in followed)
    corner, size = view[0], view[1] - view[0]
    places = np.concatenate([_needed(run, place_at, goals, moments) for run in followed], axis=1)
    shares = ((places - corner) / size).clip(-WIDEST, WIDEST)
    shares = np.where(np.isnan(shares), np.nan_to_num(shares[:, -1:], nan=0.5), shares)
    needs = np.stack([shares.min(axis=1), shares.max(axis=1)], axis=1)
    if not runs_away:  # it sets out from the whole picture, which has its own margins
        needs[0] = np.minimum(needs[0, 0], camera.INNER[0]), np.maximum(needs[0, 1], camera.INNER[1])
    closest = needs[np.ptp(needs, axis=1).max(axis=1).argmin()].mean(axis=0)
    smallest = least(corner + closest * size) / size
    is_map = panel.run.theta_at(0).size > 1  # a curve's height shrinks faster than its width
    return camera.following(needs, smallest, timeline.fps, runs_away=runs_away, keeps_shape=is_map)[ticks]


def _needed(
    run: Record, place_at: Callable[[Record, float], Floats], goals: Floats, moments: Floats
) -> Floats:
    """For each moment: the dot, both ends of its step, where the run ends or runs away from, and its goal."""
    starts = np.floor(moments)
    steps = [
        [place_at(run, each) for each in row]
        for row in np.column_stack([moments, starts, starts + 1]).tolist()
    ]
    if run.runs_away:
        lowest = 0 if run.ends_below_zero else run.iterations[np.nanargmin(run.cost)]
        always = np.array([place_at(run, lowest)])
    else:
        late = run.snapshots[run.snapshots >= int(LAST_STRETCH * run.steps)]
        always = np.array([place_at(run, step) for step in late[spread_rows(len(late))].tolist()])
    goal = goals[np.abs(goals - always[-1]).sum(axis=1).argmin()] if len(goals) else always[-1]
    kept = np.array([always.min(axis=0), always.max(axis=0), goal])
    return np.concatenate([steps, np.broadcast_to(kept, (len(moments), *kept.shape))], axis=1)


def sharpest(cost: Callable[[Floats], Floats], centre: Floats, size: Floats) -> tuple[Floats, float]:
    """The least of a size's halves that is clear of rounding, and how much the cost changes across that."""
    sizes = np.outer(0.5 ** np.arange(HALVINGS), size)
    ways = np.vstack([np.zeros(len(size)), np.eye(len(size)), -np.eye(len(size))]) / 2
    costs = np.ma.masked_invalid(cost((centre + sizes[:, None] * ways).reshape(-1, len(size)))).reshape(
        HALVINGS, -1
    )
    rises = (costs.max(axis=1) - costs.min(axis=1)).filled(0.0)
    # A formula may reach a small cost by cancelling large terms, which the first view's costs stand for.
    noise = LEAST_RISE * max(rises[0], np.abs(costs[-1]).filled(0.0).max())
    is_sharp = (rises > noise) & (sizes > LEAST_SPAN * np.abs(centre)).all(axis=1)
    last = max(int(np.append(is_sharp, False).argmin()) - 1, 0)
    return sizes[last], float(rises[last])
