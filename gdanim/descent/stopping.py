"""The rules that end a run."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats, Indices, Mask
from gdanim.descent.plan import NEAR, Plan
from gdanim.descent.stalling import StallWatch
from gdanim.models.objective import Objective
from gdanim.settings import DescentSettings

ARRIVED = 1e-6  # the default stop: this close to the optimum, relatively, or this little of the slope left
BLOWN_UP = 1e6  # times the costs of a healthy run; nothing more is learnt past here
OVERFLOWING = 1e100  # a cost past this ends any run
UNUSABLE_COST, UNUSABLE_THETA = 1e200, 1e140  # a step to these is not even recorded: drawing would overflow
FALLEN_OFF = 20  # times the starting cost, below zero, on a surface whose whole window is known
SEPARATED_COST = 0.05  # low enough to show a boundary that has settled
LEVEL_STEPS = 500  # a network may pause for almost this long before it finds its way
SLOWED = 0.25  # of the first half's gain; a run whose second half gains more is slow, and not level
LAST_STRIDE = 0.1  # of the radius; at a flat minimum, such as that of x¹⁰, many such strides remain


class Stretch(NamedTuple):
    """Consecutive steps."""

    theta: Floats  # after each
    cost: Floats
    gradients: Sequence[Floats]  # before each
    start: Floats  # θ before the first


class _Rule(NamedTuple):
    reason: str
    is_met: Mask  # at each step of a stretch
    keeps_the_step: bool = True


def ceiling_of(plan: Plan) -> float:
    return BLOWN_UP * plan.cost_scale


def radius_for(start: Floats, end: Floats) -> float:
    """How near a minimum a run must end when no optimum is known, given how far it has come."""
    return NEAR * max(float(np.abs(end - start).max()), NEAR)


def has_levelled_off(objective: Objective, lowest: Floats, steps: Indices) -> Mask:
    """At each of these steps, the `lowest` cost so far is compared with the lowest after half as many."""
    earlier, later = lowest[steps // 2], lowest[steps]
    has_slowed = earlier - later <= SLOWED * (lowest[0] - earlier)
    return has_slowed & objective.gains_too_little(earlier, later)


def _strides(stretch: Stretch) -> Floats:
    return np.asarray(np.abs(np.diff(stretch.theta, axis=0, prepend=stretch.start[None])).max(axis=1))


class Stopper:
    """Watches a run, a stretch at a time."""

    def __init__(self, plan: Plan, cost_so_far: Floats, until: DescentSettings) -> None:
        self._plan, self._objective, self._tol = plan, plan.objective, until.tol
        self._done = len(cost_so_far) - 1
        asked = plan.steps_in(until, self._done)
        self.is_open_ended = asked is None
        self.last_step = self._done + (plan.step_cap(self._done) if asked is None else asked)
        self._first_step = self._done
        self._recent_costs = cost_so_far[-2 * plan.per_epoch :]
        self._watch = StallWatch(plan, self._done, float(cost_so_far[-1]))
        self._lowest = np.fmin.accumulate(cost_so_far)
        self._floor, self._ceiling = self._cost_limits()

    def _cost_limits(self) -> tuple[float, float]:
        plan = self._plan
        floor, ceiling = -OVERFLOWING, max(OVERFLOWING, ceiling_of(plan))
        if self.is_open_ended and not (plan.has_bounded_steps or plan.schedule):  # it will not come back
            floor, ceiling = -BLOWN_UP * ceiling_of(plan), ceiling_of(plan)
        if self.is_open_ended and self._objective.window:
            floor = -FALLEN_OFF * max(abs(plan.start_cost), 1)
        return floor, ceiling

    @property
    def reason_at_last_step(self) -> str:
        """For a run that no rule stopped."""
        absence = self._objective.absence if self.is_open_ended else None
        return "steps" if absence in (None, "not found") else str(absence)

    def check(self, stretch: Stretch) -> tuple[int, str | None]:
        """How many of the steps to keep, and the reason to stop there, if any."""
        with np.errstate(all="ignore"):
            rules = [*self._failures(stretch), *self._successes(stretch), *self._dead_ends(stretch)]
        rules += self._far_enough(len(stretch.cost))
        ends = [(int(is_met.argmax()) + keeps, reason) for reason, is_met, keeps in rules if is_met.any()]
        if ends:
            return min(ends, key=lambda end: end[0])
        self._done += len(stretch.cost)
        has_stalled = self.is_open_ended and self._watch.has_stalled(
            self._done, stretch.theta[-1], stretch.cost
        )
        return len(stretch.cost), "stalled" if has_stalled else None

    def _failures(self, stretch: Stretch) -> list[_Rule]:
        theta, cost, gradients, _ = stretch
        sizes = np.abs(theta, order="F").max(axis=1)  # in that order, short rows are far quicker
        is_usable = (np.abs(cost) < UNUSABLE_COST) & (sizes < UNUSABLE_THETA)
        is_undefined = np.isnan(sizes)
        if is_undefined.any():  # it is the optimizer's doing only if its gradient was sound
            is_undefined &= np.isfinite(gradients).all(axis=1)
        return [
            _Rule("no-step", is_undefined, keeps_the_step=False),
            _Rule("domain", np.isnan(cost) & self._objective.has_domain, keeps_the_step=False),
            _Rule("overflow", ~is_usable, keeps_the_step=False),
            _Rule("overflow", (cost > self._ceiling) | (cost < self._floor)),
        ]

    def _successes(self, stretch: Stretch) -> list[_Rule]:
        objective = self._objective
        if self._tol is not None:
            return [_Rule("tol", self._fell_too_little(stretch.cost, self._tol))]
        if not self.is_open_ended:
            return []
        if objective.optimum is not None:
            miss = objective.miss(stretch.theta)
            # Otherwise momentum may be only passing through.
            was_near = np.append(False, miss[:-1] <= NEAR) | self._plan.aims
            arrived = _Rule("optimum", (miss <= ARRIVED) & was_near)
            return (
                [arrived, self._as_near_as_rounding_allows(stretch, miss)] if self._plan.aims else [arrived]
            )
        rules = [_Rule("separable", self._separated(stretch))] if objective.may_separate else []
        if not self._plan.is_noisy:
            rules.append(_Rule(str(objective.absence or "level"), self._levelled_off(stretch.cost)))
        if objective.absence or self._plan.noise:
            return rules
        return [*rules, _Rule("optimum", self._came_to_rest(stretch), keeps_the_step=False)]

    def _as_near_as_rounding_allows(self, stretch: Stretch, miss: Floats) -> _Rule:
        """A whole Newton step lands on a parabola's bottom. What is left is rounding."""
        plan = self._plan
        if not (plan.optimizer.uses_hessian and plan.lr == 1 and self._objective.is_quadratic):
            return _Rule("optimum", np.zeros(len(miss), dtype=bool))
        before = np.append(self._objective.miss(stretch.start[None]), miss[:-1])
        has_stepped = self._done + np.arange(len(miss)) > 0
        return _Rule("optimum", (before <= NEAR) & has_stepped, keeps_the_step=False)

    def _separated(self, stretch: Stretch) -> Mask:
        is_separated = stretch.cost < SEPARATED_COST
        is_separated[is_separated] = self._objective.separates(stretch.theta[is_separated])
        return is_separated

    def _levelled_off(self, cost: Floats) -> Mask:
        self._lowest = np.append(self._lowest, np.fmin.accumulate(np.fmin(cost, self._lowest[-1])))
        steps = np.arange(len(self._lowest) - len(cost), len(self._lowest))
        is_level = has_levelled_off(self._objective, self._lowest, steps)
        return is_level & (steps >= LEVEL_STEPS) & (cost == self._lowest[steps])

    def _dead_ends(self, stretch: Stretch) -> list[_Rule]:
        """A run that aims its steps, and has once stood still, will never move again."""
        if not (self._plan.aims and self.is_open_ended) or self._plan.schedule:
            return []
        return [_Rule("stuck", _strides(stretch) == 0, keeps_the_step=False)]

    def _far_enough(self, count: int) -> list[_Rule]:
        """A rising rate gives up sooner, but only once it has gone as far as one rate would have."""
        plan, rising = self._plan, self._plan.rising
        if rising is None or not self.is_open_ended:
            return []
        steps = np.arange(self._done, self._done + count) + 1
        gone = rising.sum_of_first(steps) - rising.sum_of_first(self._first_step)
        is_late = steps - self._first_step >= rising.quick_steps
        return [_Rule(self.reason_at_last_step, is_late & (gone >= plan.lr * self._cap_at_one_rate))]

    def _fell_too_little(self, cost: Floats, tol: float) -> Mask:
        """With mini-batches, whole epochs' mean costs are compared, since one step's fall is noise."""
        epoch, earlier = self._plan.per_epoch, len(self._recent_costs)
        joined = np.concatenate([self._recent_costs, cost])
        self._recent_costs = joined[-2 * epoch :]
        fall = joined[earlier - 1 : -1] - cost
        if epoch > 1:
            fall[:] = np.inf
            first_epoch_end = -(self._done + 1) % epoch
            for place in range(first_epoch_end, len(cost), epoch):
                end = earlier + place + 1
                if end >= 2 * epoch:
                    before, after = joined[end - 2 * epoch : end].reshape(2, epoch).mean(axis=1)
                    fall[place] = before - after
        return (fall >= 0) & (fall < tol)

    @cached_property
    def _cap_at_one_rate(self) -> int:
        return self._plan.cap_at_one_rate(self._first_step)

    @cached_property
    def _first_slope(self) -> float:
        return float(np.linalg.norm(self._objective.gradient(self._plan.start)))

    def _came_to_rest(self, stretch: Stretch) -> Mask:
        plan, first_slope = self._plan, self._first_slope
        slopes = np.linalg.norm(stretch.gradients, axis=1)
        strides = _strides(stretch)
        is_flat = slopes <= ARRIVED * min(first_slope, 1)
        if plan.aims:  # its steps tell how far there is to go
            return np.asarray(is_flat & (strides <= LAST_STRIDE * radius_for(plan.start, stretch.start)))
        # Rounding can hold θ still on a slope that is only nearly flat.
        is_flat |= (strides == 0) & (slopes <= ARRIVED * max(first_slope, 1))
        if plan.optimizer.has_bounded_steps(plan.lr):  # such steps can cross the faintest slope
            could_travel = strides * self._objective.step_cap
            is_flat &= ~(could_travel > radius_for(plan.start, stretch.theta[-1]))
        stays_flat = np.append(is_flat[1:], False)  # or momentum is only passing through
        return is_flat & stays_flat
