"""Any one step of a run, taken again to see what it is made of, since a record keeps only θ."""

from bisect import bisect_right, insort
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.loop import take_steps
from gdanim.descent.optimizers.optimizer import Step
from gdanim.descent.plan import Plan

STRETCH = 256  # steps between two states that are kept, so that no later request goes far back
ROUNDING = 1e-9  # of the largest number in a sum
PUSH, WHOLE, L1_PULL, NOISE, REST = "push", "whole", "l1", "noise", "rest"


class Dissected(NamedTuple):
    start: Floats
    end: Floats
    moves: Mapping[str, Floats]  # by name; head to tail, they lead from the start to the end
    gradient: Floats
    length: float  # the rate, or what a search found
    trials: Floats  # a row for each other θ that was tried

    @property
    def joints(self) -> Floats:
        """The start, and where each move leads."""
        return np.cumsum([self.start, *self.moves.values()], axis=0)


class Anatomy:
    def __init__(self, plan: Plan, theta: Floats) -> None:
        self.plan, self._theta = plan, theta
        self._states: dict[int, Any] = {0: None}  # what the optimizer remembers before a step
        self._known = [0]

    def of_step(self, number: int) -> Dissected:
        """From iteration `number` to the next."""
        start, end = self._theta[number : number + 2]
        step, gradient = self._retaken(range(number, number + 1), self._state_before(number))
        parts = step.parts or ({PUSH: gradient} if self.plan.optimizer.is_plain else {})
        if self.plan.noise and PUSH in parts:
            noise = self.plan.noise_at(number)
            parts = {**parts, PUSH: parts[PUSH] - noise, NOISE: noise}
        moves = {str(name): -step.length * np.reshape(part, start.shape) for name, part in parts.items()}
        rest = end - start - sum(moves.values())
        if not moves:
            moves[WHOLE] = rest
        elif np.abs(rest).max() > ROUNDING * np.abs([start, end, *moves.values()]).max():
            moves[REST if self.plan.objective.l1 is None else L1_PULL] = rest
        return Dissected(start, end, moves, gradient, step.length, np.reshape(step.trials, (-1, len(start))))

    def _state_before(self, number: int) -> Any:
        if self.plan.optimizer.is_plain and not self.plan.is_users_rule:
            return None
        reached = self._known[bisect_right(self._known, number) - 1]
        while reached < number:
            numbers = range(reached, min(reached + STRETCH, number))
            self._states[numbers.stop] = self._retaken(numbers, self._states[reached])[0].state
            insort(self._known, reached := numbers.stop)
        return self._states[number]

    def _retaken(self, numbers: range, state: Any) -> tuple[Step, Floats]:
        """The last of these steps, and its gradient."""
        plan, theta = self.plan, self._theta[numbers.start]
        steps, stretch = take_steps(plan, theta, state, numbers, plan.rates_for(numbers))
        return steps[-1], stretch.gradients[-1]
