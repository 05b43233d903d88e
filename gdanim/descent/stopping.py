"""When a run ends, and what to call the result."""

from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from gdanim.dataset import Floats
from gdanim.descent.ground import Ground, ground_at
from gdanim.descent.landscape import Landscape
from gdanim.descent.loop import Stretch, descend, take
from gdanim.descent.objectives import LogLoss
from gdanim.descent.optimizers import State
from gdanim.descent.plan import LANDSCAPE_STEP_CAP, NEAR, Plan
from gdanim.descent.problem import Problem

__all__ = ["ARRIVED", "NEAR", "OVERFLOWING", "Stopper", "ground_at_rest", "verdict_on"]

ARRIVED = 1e-6  # the default stop: every coefficient is this close to the optimum, relatively
FAINT = 1e-5  # a slope that would add this share to the fall so far, all across a landscape
BLOWN_UP = 1e6  # times the starting cost
OVERFLOWING = 1e100
SEPARATED_COST = 0.05
STALL_STEPS = 2_000
LOOK_AHEAD = 300

Flags = NDArray[np.bool_]


def _ceiling(plan: Plan) -> float:
    return BLOWN_UP * plan.cost_scale


def _is_bounded(plan: Plan) -> bool:
    """Whether steps have a largest size, so that a high cost is bouncing rather than growth."""
    objective = plan.problem.objective
    if plan.settings.optimizer == "adamw" and plan.lr * plan.settings.weight_decay > 2:
        return False  # the decay itself overshoots
    return plan.optimizer.stride is not None or (isinstance(objective, LogLoss) and objective.l2 is None)


class Stopper:
    """Watches a run, a stretch at a time. An open-ended run is one with no number of steps."""

    def __init__(self, plan: Plan, cost_so_far: Floats, open_ended: bool, tol: float | None) -> None:
        self._plan, self._open_ended, self._tol = plan, open_ended, tol
        self._done = len(cost_so_far) - 1
        self._recent = cost_so_far[-2 * plan.per_epoch :]
        self._best, self._best_at = float(cost_so_far[-1]), self._done
        self._low, self._high = -OVERFLOWING, max(OVERFLOWING, _ceiling(plan))
        if open_ended and not _is_bounded(plan) and not plan.schedule:
            # Nothing more is learnt past here, and the picture stays readable.
            self._low, self._high = -BLOWN_UP * _ceiling(plan), _ceiling(plan)
        if open_ended and isinstance(plan.problem, Landscape) and plan.problem.window:
            self._low = -20 * max(abs(plan.start_cost), 1)  # a named surface has no deeper minimum further on

    def check(self, stretch: Stretch) -> tuple[int, str | None]:
        """How many of the steps to keep, and the reason to stop there, if any."""
        with np.errstate(all="ignore"):
            unusable = ~((np.abs(stretch.cost) < 1e200) & (np.abs(stretch.theta).max(axis=1) < 1e140))
            outside = np.isnan(stretch.cost) & isinstance(self._plan.problem, Landscape)
            tests = [
                (outside, 0, "domain"),
                (unusable, 0, "overflow"),
                ((stretch.cost > self._high) | (stretch.cost < self._low), 1, "overflow"),
            ]
            if self._tol is not None:
                tests.append((self._fell_too_little(stretch.cost, self._tol), 1, "tol"))
            elif self._open_ended:
                tests.append(self._arrived(stretch))
        hits = [(int(flags.argmax()) + keep, reason) for flags, keep, reason in tests if flags.any()]
        if hits:
            return min(hits, key=lambda hit: hit[0])
        return len(stretch.cost), "stalled" if self._has_stalled(stretch.cost) else None

    def reason_at_the_end(self) -> str:
        """For a run that nothing stopped before its last step."""
        problem = self._plan.problem
        if self._open_ended and isinstance(problem, Problem) and problem.absence not in (None, "not found"):
            return str(problem.absence)
        return "steps"

    def _fell_too_little(self, cost: Floats, tol: float) -> Flags:
        """With mini-batches, whole epochs' mean costs are compared, since one step's fall is noise."""
        period, before = self._plan.per_epoch, len(self._recent)
        joined = np.concatenate([self._recent, cost])
        self._recent = joined[-2 * period :]
        fall = joined[before - 1 : -1] - cost
        if period > 1:
            fall[:] = np.inf
            for index in range(-(self._done + 1) % period, len(cost), period):
                if (end := before + index + 1) >= 2 * period:
                    earlier, later = joined[end - 2 * period : end].reshape(2, period).mean(axis=1)
                    fall[index] = earlier - later
        return (fall >= 0) & (fall < tol)

    def _arrived(self, stretch: Stretch) -> tuple[Flags, int, str]:
        problem = self._plan.problem
        if isinstance(problem, Landscape):
            return self._came_to_rest(stretch), 0, "optimum"
        if isinstance(problem.objective, LogLoss) and problem.absence == "separable":
            apart = (problem.objective.least_margin(stretch.theta) > 0) & (stretch.cost < SEPARATED_COST)
            return apart, 1, "separable"
        miss = problem.miss(stretch.theta)
        return (miss <= ARRIVED) & (np.append(np.inf, miss[:-1]) <= NEAR), 1, "optimum"

    def _came_to_rest(self, stretch: Stretch) -> Flags:
        plan = self._plan
        slope = np.linalg.norm(stretch.gradients, axis=1)
        first = float(np.linalg.norm(plan.problem.objective.gradient(plan.start)))
        strides = np.abs(np.diff(stretch.theta, axis=0, prepend=np.nan)).max(axis=1)
        flat = slope <= ARRIVED * min(first, 1)
        # Rounding can hold θ still on a slope that is only nearly flat.
        flat |= (strides == 0) & (slope <= ARRIVED * max(first, 1))
        if plan.optimizer.stride:  # Adam and its kin keep their stride on the faintest slope
            flat &= ~(strides * LANDSCAPE_STEP_CAP > _radius(np.array([plan.start, stretch.theta[-1]])))
        # The next slope must be flat too, or momentum is only passing through.
        return flat & np.append(flat[1:], False)

    def _has_stalled(self, cost: Floats) -> bool:
        """True once the second half of an open-ended run has found nothing better than the first."""
        if cost.min() < self._best:
            self._best, self._best_at = float(cost.min()), self._done + 1 + int(cost.argmin())
        self._done += len(cost)
        waited = self._done - self._best_at
        return self._open_ended and not self._plan.batches and waited > max(STALL_STEPS, self._best_at)


def _radius(theta: Floats) -> float:
    """How near a landscape's minimum a run must end, given how far it has come."""
    return NEAR * max(float(np.abs(theta[-1] - theta[0]).max()), NEAR)


def _last_stride(plan: Plan, theta: Floats) -> float:
    # Plain descent is judged by its next step, since it can arrive in one; the others carry speed.
    if plan.settings.optimizer == "gd":
        rate = plan.rate_at(max(len(theta) - 2, 0))
        return float(np.abs(rate * plan.problem.objective.gradient(theta[-1])).max())
    return float(np.abs(theta[-2:] - theta[-1]).max())


def ground_at_rest(plan: Plan, theta: Floats, reason: str) -> Ground | None:
    """Where a run on a landscape has come to rest; None if it is still on its way."""
    assert isinstance(plan.problem, Landscape)
    landscape, reach = plan.problem, plan.problem.reach(plan.start)
    fall = plan.start_cost - landscape.cost(theta[-1:])[0]
    is_flat = np.abs(landscape.gradient(theta[-1])).max() * reach <= FAINT * max(fall, 1)
    is_slow = _last_stride(plan, theta) * LANDSCAPE_STEP_CAP <= NEAR * reach
    if reason in ("optimum", "stationary", "valley") or (is_flat and is_slow):
        return ground_at(landscape, theta[-1], 2 * _radius(theta))
    return None


def _is_near(plan: Plan, theta: Floats) -> bool:
    problem = plan.problem
    if isinstance(problem, Landscape):
        radius = _radius(theta)
        return _last_stride(plan, theta) <= radius and ground_at(problem, theta[-1], 2 * radius) == "minimum"
    # Noise and momentum pass through the optimum by chance, so they have to stay for a while.
    steps = 10 if plan.batches else 1 if plan.settings.optimizer == "gd" else 2
    return bool((problem.miss(theta[-steps:]) <= NEAR).all())


def _is_growing(plan: Plan, theta: Floats, cost: Floats, state: State) -> bool:
    if len(cost) < 2 or _is_bounded(plan) or np.array_equal(theta[-1], theta[-2]):
        return False
    rate = plan.rate_at(len(cost) - 2)
    if (limit := plan.rate_limit) is not None and not plan.schedule:
        return rate > limit * (1 + 1e-12)
    if cost[-1] <= (cost[0] if plan.batches else min(cost[0], cost[-2])):
        return False
    # A short record cannot tell growth from a swing or from noise; carrying on unrecorded can.
    steps = descend(plan, theta[-1], state, repeat(rate), plan.batches_from(len(cost) - 1))
    ahead = take(plan, steps, LOOK_AHEAD).cost
    if not np.isfinite(ahead).all():
        return bool((ahead > _ceiling(plan)).any())
    return bool(
        ahead[-1] > _ceiling(plan) or ((np.diff(ahead) > 0).all() and ahead[-1] > 1.01 * ahead[-100] > 0)
    )


def verdict_on(plan: Plan, theta: Floats, cost: Floats, state: State, reason: str) -> tuple[str, str]:
    """A run's status, and its reason, which is corrected if the run came to rest short of a minimum."""
    if reason == "domain":
        return "stopped", reason
    if reason == "overflow" or _is_growing(plan, theta, cost, state):
        return "diverged", reason
    if _is_near(plan, theta):
        return "converged", reason
    if reason == "optimum" and isinstance(plan.problem, Landscape):
        return "stopped", "valley" if ground_at_rest(plan, theta, reason) == "valley" else "stationary"
    return "stopped", reason
