"""The range, the scale and the label of the cost's axis."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.race import cost_is_logarithmic, steady
from gdanim.descent.record import Record
from gdanim.errors import InputError
from gdanim.scene.layout.ticks import Axis, padded, padded_on_log
from gdanim.scene.panels.plane import rows_in_view
from gdanim.scene.stage import Stage
from gdanim.story.costs import ShownCost, are_comparable
from gdanim.words.digits import finite

NEAR_ZERO = 0.7  # an axis starts at 0 if the lowest cost is under this share of the highest
HEADROOM = 0.4  # of a linear axis, for a diverging run to be seen leaving
LOG_HEADROOM = 10  # the same on a logarithmic one, as a factor
MOST_RANGE, BELOW_THE_WORST = 1e7, 1e3
MARGIN = 0.04
FARTHEST_LOWEST = 4  # lengths of the axis; a lowest cost any farther below would flatten the run
ROUNDING = 1e-4  # of a cost that a user worked out, perhaps in float32
FAR_BELOW = 1e3  # times below a log axis, where a cost of zero is put
NOT_ABOVE_ZERO = "--log-cost needs a cost above zero, and this one is not. Leave it out."
LIMIT_NOT_ABOVE_ZERO = "With --log-cost, --cost-lim must start above zero."


def shared_lowest(stage: Stage, runs: Sequence[Record]) -> float | None:
    """The lowest cost that is possible, if it is known and the same for all."""
    costs = [stage.costs[run] for run in runs if stage.settings.optimum]
    known = [cost.lowest for cost in costs if cost.lowest is not None]
    if not (known and np.allclose(known, known[0], rtol=1e-6, atol=0)):
        return None
    return None if any(_may_go_below(cost, known[0]) for cost in costs if cost.lowest is None) else known[0]


def _may_go_below(cost: ShownCost, lowest: float) -> bool:
    """Another model, such as a network, has a lowest cost of its own. A user's loop is taken as it goes."""
    is_another_model = cost.run.problem is not None and not cost.run.own_cost
    return is_another_model or finite(cost.values).min() < lowest - ROUNDING * abs(lowest)


def cost_axis(stage: Stage, runs: Sequence[Record], lowest: float | None) -> Axis:
    settings = stage.settings
    costs = [stage.costs[run] for run in steady(runs)]
    shown = finite(np.concatenate([_in_view(cost, values) for cost in costs for values in _curves_of(cost)]))
    is_logarithmic = cost_is_logarithmic(runs, settings.log_cost)
    if is_logarithmic and (shown.min() < 0 or shown.max() <= 0):
        raise InputError(NOT_ABOVE_ZERO)
    if settings.cost_lim and settings.cost_lim[0] <= 0:
        if settings.log_cost:
            raise InputError(LIMIT_NOT_ABOVE_ZERO)
        is_logarithmic = False
    headroom = len(costs) < len(runs)  # so that a diverging run is seen to leave
    log_limits = _log_limits(costs, shown[shown > 0], lowest, headroom) if shown.max() > 0 else None
    limits = log_limits if is_logarithmic and log_limits else _linear_limits(costs, shown, lowest, headroom)
    low, high = settings.cost_lim or limits
    label, *shorter = _labels(stage, runs, is_logarithmic)
    return Axis(
        low, high, label, "log" if is_logarithmic else "number", shorter=tuple(shorter), log_limits=log_limits
    )


def with_room_below(axis: Axis, cost: float, share: float) -> Axis:
    """With at least that share of its length under a cost that is on it."""
    if not axis.low <= cost < axis.high or axis.share(cost) >= share:
        return axis
    stretch = share / (1 - share)
    if axis.kind == "log":
        return replace(axis, low=cost * (cost / axis.high) ** stretch)
    return replace(axis, low=cost - stretch * (axis.high - cost), least_tick=min(cost, axis.low))


def lowest_drawn(axis: Axis) -> float:
    """A log axis has no place for a cost of zero."""
    return axis.low / FAR_BELOW if axis.kind == "log" else -np.inf


def _curves_of(cost: ShownCost) -> list[Floats]:
    return [cost.raw] if cost.validation is None else [cost.raw, cost.validation]


def _in_view(cost: ShownCost, values: Floats) -> Floats:
    """A run that falls off a landscape would flatten all that came before."""
    run = cost.run
    return values[: rows_in_view(run) + 1] if run.problem and run.ends_below_zero else values


def _linear_limits(
    costs: Sequence[ShownCost], shown: Floats, lowest: float | None, headroom: bool
) -> tuple[float, float]:
    low, high = float(shown.min()), float(shown.max())
    # A wild early fit's validation cost would flatten everything that follows.
    tame = [np.nanmax(_in_view(cost, cost.raw)) for cost in costs]
    tame += [np.nanmin(cost.validation) for cost in costs if cost.validation is not None]
    high = min(high, 2 * max(tame) - low)
    if lowest is not None and low - lowest <= FARTHEST_LOWEST * (high - low):
        low = min(low, lowest)
    low = 0 if 0 < low < NEAR_ZERO * high else low
    return padded(low, high + HEADROOM * headroom * (high - low), MARGIN)


def _log_limits(
    costs: Sequence[ShownCost], positive: Floats, lowest: float | None, headroom: bool
) -> tuple[float, float]:
    high = float(positive.max()) * (LOG_HEADROOM if headroom else 1)
    # One run that goes far deeper than the others would flatten the race, and so it may leave.
    worst_end = max(finite(cost.values)[-1] for cost in costs)
    floor = max(min(cost.noise for cost in costs), min(high / MOST_RANGE, worst_end / BELOW_THE_WORST))
    low = max(float(positive.min()), floor)
    if lowest is not None and lowest >= low * low / high:
        low = min(low, lowest)
    return padded_on_log(low, high)


def _labels(stage: Stage, runs: Sequence[Record], is_logarithmic: bool) -> list[str]:
    """The fullest first. All but the shortest say so if the cost is not in the data's units."""
    words, say, costs = stage.words, stage.words.say, [stage.costs[run] for run in runs]
    remarks = list(dict.fromkeys(say(cost.remark) for cost in costs if cost.remark))
    if not are_comparable(runs):
        remarks = [say("axis.own_costs")]
    name, scale = say("axis.cost"), [say("axis.log_scale")] * is_logarithmic
    return [
        words.remarked(name, *remarks, *scale),
        words.remarked(name, *remarks),
        words.remarked(words.notation.J, *remarks),
        name,
    ]
