"""What a run did on its way, as facts."""

from typing import Literal, NamedTuple

import numpy as np

from gdanim.arrays import Floats, Indices, Mask
from gdanim.descent.record import Record
from gdanim.story.costs import ShownCost
from gdanim.story.explaining.methods import plan_of
from gdanim.story.explaining.results import stuck_on

MOST_OF_IT = 0.9  # of a fall in cost
ARRIVED = 0.02  # of the way that θ goes
VISIBLE_RISE = 0.005  # of the cost's range
VISIBLE_RATIO = 1.5  # the same for a cost that spans decades
EARLY_STEPS = 2000  # in which a zigzag is looked for
TURNS = 3  # in a row, to make a zigzag
SQUARE = 1e-4  # two strides whose cosine is nearer to zero than this are at right angles
VISIBLE_STRIDE = 0.02  # of the longest so far
CRAWL, LONG_CRAWL = 10, 50  # θ takes this many times as long as the cost's fall, and this many steps
FEW_STEPS = 10  # a shorter run is not called slow
SLOW_SHARE = 0.5  # of the possible fall; a run that has less at its end is slow
BLOWN_UP = 4  # times the first cost
BARELY = 0.01  # of the first cost; a model whose cost falls by less has learnt next to nothing
LEVEL = 0.01  # of its fall; a cost that moves less than this in its last third has levelled off
LIKE_RISE = 0.1  # of a rise; if full batches rise by this much too, noise is not to blame
LEEWAY = 1.25  # full batches may take this many times as long to come to the same overshoot

Kind = Literal[
    "swings_out", "climbs", "noisy", "batches", "zigzags", "overshoots", "rises", "slow", "crawls", "smooth",
    "mostly_done", "falling", "overfits", "jolted", "right_angles", "barely",
]  # fmt: skip
GOOD_PROGRESS = ("smooth", "mostly_done", "crawls", "falling")


class Event(NamedTuple):
    kind: Kind
    step: int  # at which it can be seen


class Known(NamedTuple):
    """The costs that a run has, without its gaps."""

    steps: Indices
    costs: Floats


def known_costs(cost: ShownCost) -> Known:
    is_known = np.isfinite(cost.values)
    values = cost.values[is_known]
    return Known(cost.run.iterations[is_known], np.where(np.abs(values) < cost.noise, 0.0, values))


def floor_of(cost: ShownCost) -> float | None:
    """Where its fall ends: the lowest possible cost, or else its last if it has levelled off."""
    costs = known_costs(cost).costs
    if cost.lowest is not None:
        return min(cost.lowest, float(costs.min()))
    last_third = costs[-max(len(costs) // 3, 3) :]
    is_level = np.ptp(last_third) < LEVEL * (costs[0] - costs[-1]) and not stuck_on(cost.run)
    return float(costs[-1]) if cost.run.converged or is_level else None


def events_of(cost: ShownCost) -> list[Event]:
    """The one thing that best describes its way, if any does, and then any overfitting."""
    run, known = cost.run, known_costs(cost)
    if len(known.steps) <= 2:  # the first step is all there is
        return []
    if run.runs_away:
        return [event] if (event := _blow_up(run, known)) else []
    rise = _first_rise(cost, known)
    overfitting = Event("overfits", run.best_iteration) if run.overfits else None
    plan = plan_of(run)
    # A mean's ups and downs are not those of any step, and a rate that is to be halved is meant to bounce.
    if cost.window > 1 or (plan and plan.patience and not run.takes_batches):
        row = _mostly_down(cost, known)
        way = None if row is None else Event("mostly_done", int(known.steps[row]))
    elif run.takes_batches:
        way = _rise_amid_noise(run, known, rise) if rise else _faint_noise(cost, known)
    elif plan and plan.noise:  # its turns are chance, and no zigzag
        way = _rise_amid_noise(run, known, rise) if rise else _descent(cost, known)
    else:
        way = _zigzag(run) or (_setback(run, known, rise) if rise else _descent(cost, known))
    if way and way.kind in GOOD_PROGRESS and _barely_falls(run, known):
        way = Event("barely", way.step)
    return [event for event in (way, overfitting) if event]


def _barely_falls(run: Record, known: Known) -> bool:
    """Only a model's cost has a zero to measure from; a landscape may lie at any height."""
    first = known.costs[0]
    return run.table is not None and not run.own_cost and first - known.costs.min() < BARELY * first


def _first(is_so: Mask) -> int | None:
    return int(is_so.argmax()) if is_so.any() else None


def _early_strides(run: Record) -> Floats | None:
    """Row k is step k + 1. None unless θ is known at each of those steps."""
    if run.theta is None:
        return None
    early = run.snapshots[: EARLY_STEPS + 1]
    count = int(np.count_nonzero(early == np.arange(len(early))))
    return np.diff(run.theta[:count], axis=0) if count > 2 else None


def _cosines(strides: Floats) -> Floats:
    """Of the turn from each stride to the next."""
    directions = strides / np.linalg.norm(strides, axis=1, keepdims=True)
    return np.asarray((directions[1:] * directions[:-1]).sum(axis=1))


def _blow_up(run: Record, known: Known) -> Event | None:
    steps, costs = known
    row = _first(costs > costs[0] + (BLOWN_UP - 1) * abs(costs[0]))
    row = len(costs) - 1 if row is None else max(row, min(TURNS, len(costs) - 1))
    if costs[row] <= costs[0]:
        return None
    step, strides = int(steps[row]), _early_strides(run)
    if strides is not None and TURNS <= step <= len(strides):
        recent = strides[step - TURNS : step]
        if (_cosines(recent) < -SQUARE).all() and (np.diff(np.linalg.norm(recent, axis=1)) > 0).all():
            return Event("swings_out", step)
    return Event("climbs", step)


def _first_rise(cost: ShownCost, known: Known) -> int | None:
    """The first step that raises the cost by enough to see."""
    before, after = known.costs[:-1], known.costs[1:]
    is_visible = after - before > VISIBLE_RISE * np.ptp(known.costs)
    if cost.spans_decades:
        is_visible |= (before > 0) & (after > VISIBLE_RATIO * before)
    row = _first(is_visible)
    return None if row is None else int(known.steps[row + 1])


def _is_noise(run: Record, step: int) -> bool:
    """Whether noise causes the rise at this step: by about then, a run without it shows nothing like it."""
    changes = run.changes_without_noise(int(LEEWAY * step) + 2)
    return bool((changes < LIKE_RISE * (run.cost[step] - run.cost[step - 1])).all())


def _rise_amid_noise(run: Record, known: Known, step: int) -> Event:
    if _is_noise(run, step):
        return Event("noisy" if run.takes_batches else "jolted", step)
    rises_anyway = (run.changes_without_noise(step + 1)[-3:] > 0).any()  # give or take a step
    return _setback(run, known, step) if rises_anyway else Event("rises", step)


def _faint_noise(cost: ShownCost, known: Known) -> Event:
    """The largest rise, if it shows in the cost's digits."""
    rises = np.diff(known.costs)
    step = int(known.steps[rises.argmax() + 1])
    if rises.max() > 10.0**-cost.decimals and _is_noise(cost.run, step):
        return Event("noisy", step)
    return Event("batches", int(known.steps[2]))


def _zigzag(run: Record) -> Event | None:
    strides = _early_strides(run)
    if strides is None or len(strides) <= TURNS:
        return None
    if run.table and run.table.network:  # a few of its many weights may swing, and nothing show it
        return None
    lengths = np.linalg.norm(strides, axis=1)
    is_visible = lengths > VISIBLE_STRIDE * np.maximum.accumulate(lengths)
    cosines = _cosines(strides)
    kinds: dict[Kind, Mask] = {"zigzags": cosines < -SQUARE, "right_angles": np.abs(cosines) < SQUARE}
    for kind, turns in kinds.items():
        first_turn = _first(np.convolve(turns & is_visible[1:], np.ones(TURNS), "valid") == TURNS)
        if first_turn is not None:
            return Event(kind, first_turn + TURNS + 1)
    return None


def _setback(run: Record, known: Known, step: int) -> Event:
    """It has overshot if it was heading downhill. Another's loop may rise for any reason, such as noise."""
    if run.lr is None or run.problem is None:
        return Event("rises", step)
    before, after = run.theta_at(step - 1), run.theta_at(step)
    plan = plan_of(run)
    has_no_momentum = plan is not None and plan.optimizer.uses_hessian  # Newton may simply turn uphill
    is_carried_on = not has_no_momentum and known.costs[:step].min() < known.costs[0]
    was_downhill = is_carried_on or run.problem.gradient(before) @ (after - before) < 0
    return Event("overshoots" if was_downhill else "rises", step)


def _descent(cost: ShownCost, known: Known) -> Event | None:
    """For a cost that never visibly rises."""
    steps, costs = known
    fall = costs[0] - costs[-1]
    if fall <= 0:
        return None
    is_slow = cost.lowest is not None and fall < SLOW_SHARE * (costs[0] - cost.lowest)
    if is_slow and steps[-1] >= FEW_STEPS and not cost.run.converged and cost.run.table:
        return Event("slow", int(steps[len(steps) // 2]))
    row, middle = _mostly_down(cost, known), max(len(steps) // 2, 2)
    if row is not None:
        step = int(steps[row])
        if _steps_to_arrive(cost.run) >= max(CRAWL * step, LONG_CRAWL):
            return Event("crawls", step)
        if row <= middle:
            return Event("smooth" if _always_falls(costs[: row + 1]) else "mostly_done", step)
    fall_shows = len(costs) > 2 and cost.text_of(costs[1]) != cost.text_of(costs[-1])
    keeps_falling = fall_shows and middle < len(steps) - 1 and _always_falls(costs[: middle + 2])
    return Event("falling", int(steps[middle])) if keeps_falling else None


def _always_falls(costs: Floats) -> bool:
    return bool((np.diff(costs) < 0).all())


def _mostly_down(cost: ShownCost, known: Known) -> int | None:
    """The first row, after the first step and before the last, with most of the possible fall behind it."""
    if (floor := floor_of(cost)) is None:
        return None
    is_down = known.costs[0] - known.costs > MOST_OF_IT * (known.costs[0] - floor)
    is_down[[0, 1, -1]] = False
    return _first(is_down)


def _steps_to_arrive(run: Record) -> int:
    """Until θ has come nearly all the way to where it ends; 0 if that is not known."""
    if run.theta is None:
        return 0
    # Measured at a sample of the steps, as there may be millions.
    rows = np.unique(np.geomspace(1, len(run.theta), EARLY_STEPS).astype(int) - 1)
    left = np.linalg.norm(run.theta[rows] - run.theta[-1], axis=1)
    still_far = rows[left > ARRIVED * left[0]]
    return int(run.snapshots[still_far[-1]]) if len(still_far) else 0
