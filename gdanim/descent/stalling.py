"""Telling when a run of no set length has stopped getting anywhere."""

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.plan import Plan

STALL_STEPS = 2_000
RECENT_STEPS = 100  # that show whether a run is bouncing or creeping
REVIEW_STEPS = 10_000  # the fewest between reviews; Adam takes about this long to forget its first gradients
TRIFLE = 0.02  # of the fall that is left to the optimum


def largest_bounce(cost: Floats) -> float:
    return float(np.diff(cost[-RECENT_STEPS:]).max(initial=0))


class StallWatch:
    """Compares the second half of a run with the first."""

    def __init__(self, plan: Plan, step: int, cost: float) -> None:
        self._plan = plan
        self._best_step, self._best_cost = step, cost
        self._reviewed_step, self._reviewed_cost = step, cost

    def has_stalled(self, step: int, theta: Floats, cost: Floats) -> bool:
        """`theta` is where `step` has led, and `cost` is for each step since the last call."""
        if cost.min() < self._best_cost:
            self._best_step, self._best_cost = step + 1 - len(cost) + int(cost.argmin()), float(cost.min())
        if self._plan.is_noisy or self._plan.patience:  # luck, or the next halving, may yet find better
            return False
        if step - self._best_step > max(STALL_STEPS, self._best_step):
            return True
        is_review_due = step - self._reviewed_step >= max(REVIEW_STEPS, self._reviewed_step)
        return is_review_due and self._fails_review(step, theta, cost)

    def _fails_review(self, step: int, theta: Floats, cost: Floats) -> bool:
        """Adam and its kin can bounce in place, or be held back, and still set trifling records for ever."""
        plan, objective = self._plan, self._plan.objective
        gain = self._reviewed_cost - self._best_cost
        self._reviewed_step, self._reviewed_cost = step, self._best_cost
        if not plan.optimizer.rescales or plan.schedule or objective.optimum is None:
            return False
        is_trapped = gain < largest_bounce(cost) or plan.optimizer.why_held_back(theta) is not None
        return is_trapped and gain < TRIFLE * (self._best_cost - objective.cost_at(objective.optimum))
