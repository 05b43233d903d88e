"""When a run ends, and what to call the result."""

from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from gdanim.dataset import Floats
from gdanim.descent.landscape import Landscape
from gdanim.descent.loop import Stretch, descend, take
from gdanim.descent.objectives import LogLoss
from gdanim.descent.optimizers import State
from gdanim.descent.plan import Plan

ARRIVED = 1e-6  # the default stop: every coefficient is this close to the optimum, relatively
NEAR = 1e-3  # close enough to be called converged
BLOWN_UP = 1e6  # times the starting cost
OVERFLOWING = 1e100
SEPARATED_COST = 0.05
STALL_STEPS = 2_000
LOOK_AHEAD = 300

Flags = NDArray[np.bool_]


def _ceiling(plan: Plan) -> float:
    return BLOWN_UP * max(abs(plan.start_cost), plan.problem.cost_scale)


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
            slope = np.linalg.norm(stretch.gradients, axis=1)
            first = min(1.0, float(np.linalg.norm(problem.gradient(self._plan.start))))
            # The next slope must be flat too, or momentum is only passing through.
            flat = slope <= ARRIVED * first
            return flat & np.append(flat[1:], False), 0, "optimum"
        if isinstance(problem.objective, LogLoss) and problem.optimum is None:
            apart = (problem.objective.separates(stretch.theta) > 0) & (stretch.cost < SEPARATED_COST)
            return apart, 1, "separable"
        miss = problem.miss(stretch.theta)
        return (miss <= ARRIVED) & (np.append(np.inf, miss[:-1]) <= NEAR), 1, "optimum"

    def _has_stalled(self, cost: Floats) -> bool:
        """True once the second half of an open-ended run has found nothing better than the first."""
        if cost.min() < self._best:
            self._best, self._best_at = float(cost.min()), self._done + 1 + int(cost.argmin())
        self._done += len(cost)
        waited = self._done - self._best_at
        return self._open_ended and not self._plan.batches and waited > max(STALL_STEPS, self._best_at)


def _is_near(plan: Plan, theta: Floats) -> bool:
    problem = plan.problem
    if isinstance(problem, Landscape):
        radius = NEAR * max(float(np.abs(theta[-1] - theta[0]).max()), NEAR)
        # Plain descent is judged by its next step, since it can arrive in one; the others carry speed.
        plain = plan.settings.optimizer == "gd"
        stride = (
            plan.rate_at(max(len(theta) - 2, 0)) * problem.gradient(theta[-1])
            if plain
            else theta[-2:] - theta[-1]
        )
        settled = np.abs(stride).max() <= radius
        return bool(settled) and problem.has_minimum_near(theta[-1], 2 * radius)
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


def status_of(plan: Plan, theta: Floats, cost: Floats, state: State, reason: str) -> str:
    if reason == "domain":
        return "stopped"
    if reason == "overflow" or _is_growing(plan, theta, cost, state):
        return "diverged"
    return "converged" if _is_near(plan, theta) else "stopped"
