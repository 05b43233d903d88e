"""The schedule for a classifier that would be slow at one rate.

Log loss bends most where the model is unsure, and the first rate is safe even there. As the model grows
surer the cost flattens, often tenfold or more, and that rate only creeps. So the curvature is measured now
and then, where the run is, and the rate is set to suit it.
"""

from bisect import bisect_right

import numpy as np

from gdanim.arrays import Floats, Indices
from gdanim.descent.optimizers.optimizer import E_FOLDINGS, Optimizer
from gdanim.models.algebra import most_stretched
from gdanim.models.objective import Objective

SHORTEST_GAP, REVIEWS_PER_DOUBLING = 16, 8  # in steps; a run changes ever more slowly
RATE_BY_CURVATURE = 1.5  # below 2 is stable, and the rest allows for changes before the next review
LARGEST_RISE, LARGEST_TOTAL_RISE = 1.5, 10_000  # times
SETBACK = 1e-9  # a cost that has grown by more than this share is no rounding
ROUNDS = 2  # each review starts from the last one's direction, so few are needed
FRESH_SHARE = 0.1  # of that direction is random, so that one that has grown steeper is found
NUDGE = 1e-4  # about how far a score moves while the curvature is measured
DIGITS = 2  # few enough for another machine's rounding to give the same rates


def can_rise(optimizer: Optimizer, objective: Objective, has_batches: bool) -> bool:
    """Momentum cannot: it coasts onto flat ground where the model is sure and wrong, and would be thrown."""
    return objective.quick_steps is not None and optimizer.is_plain and not has_batches


def is_slow_at_one_rate(objective: Objective, start: Floats, step_cap: int) -> bool:
    assert objective.quick_steps is not None
    if objective.optimum is None:
        return step_cap > objective.quick_steps
    largest, smallest, _ = objective.curvature(start)
    return E_FOLDINGS * largest > objective.quick_steps * smallest


def review_after(step: int) -> int:
    """The first review after this many steps. Each is a multiple of the shortest gap."""
    power_of_two = 2 ** (step.bit_length() - 1)
    gap = int(max(power_of_two // REVIEWS_PER_DOUBLING, SHORTEST_GAP))
    return (step // gap + 1) * gap


class RisingRate:
    """A schedule that is found as the run goes. It is kept, so that any step can be taken again."""

    def __init__(self, objective: Objective, start: Floats, lr: float) -> None:
        assert objective.quick_steps is not None
        self.quick_steps = objective.quick_steps
        self._objective, self._lr = objective, lr
        self._nudge = NUDGE / objective.curvature(start).largest ** 0.5
        self._fresh = np.random.RandomState(0).randn(objective.size) / objective.size**0.5
        self._steepest, self._lowest_cost = objective.gradient(start), objective.cost_at(start)
        self._reviews, self._rates = [0], [lr]

    def __call__(self, step: int) -> float:
        return self._rates[bisect_right(self._reviews, step) - 1]

    def sum_of_first(self, steps: Indices | int) -> Floats:
        """The rates of this many steps, added up."""
        ends = [*self._reviews, review_after(self._reviews[-1])]
        sums = np.append(0, np.cumsum(np.diff(ends) * self._rates))
        return np.asarray(np.interp(steps, ends, sums))

    @property
    def final_rise(self) -> float:
        """How many times as high it will be at the optimum, if there is one."""
        bowl = self._objective.bowl
        return max(RATE_BY_CURVATURE / bowl.curvatures.max() / self._lr, 1.0) if bowl else 1.0

    def review(self, step: int, theta: Floats) -> None:
        """`theta` is where this many steps have led. Nothing happens unless a review is due."""
        if step != review_after(self._reviews[-1]):
            return
        with np.errstate(all="ignore"):
            rate = self._rate_at(theta, self._rates[-1])
        self._reviews.append(step)
        self._rates.append(max(float(f"{rate:.{DIGITS}g}"), self._lr))

    def _rate_at(self, theta: Floats, last_rate: float) -> float:
        gradient, cost = self._objective.gradient(theta), self._objective.cost_at(theta)
        if not cost <= self._lowest_cost * (1 + SETBACK):  # it has been thrown, perhaps onto flat ground
            return last_rate / 2
        self._lowest_cost = min(cost, self._lowest_cost)
        highest = min(LARGEST_RISE * last_rate, LARGEST_TOTAL_RISE * self._lr)
        return float(np.fmin(RATE_BY_CURVATURE / self._curvature_at(theta, gradient), highest))

    def _curvature_at(self, theta: Floats, gradient: Floats) -> np.floating:
        def bent(direction: Floats) -> Floats:
            return (self._objective.gradient(theta + self._nudge * direction) - gradient) / self._nudge

        guess = self._steepest + FRESH_SHARE * np.linalg.norm(self._steepest) * self._fresh
        self._steepest = most_stretched(bent, guess if guess.any() else self._fresh, ROUNDS)
        return np.linalg.norm(self._steepest)
