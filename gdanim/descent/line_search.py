"""Searches for how far to go along a direction that leads downhill."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from gdanim.arrays import Floats
from gdanim.errors import InputError
from gdanim.models.objective import Objective
from gdanim.parsers import point

ARMIJO = 1e-4  # the usual share of the fall that the slope promises
LEVEL = 1e-14  # costs that differ by less than this share differ only by rounding
BLURRED = 1e-8  # costs that differ by less than this share have too few digits left to fit a cubic to
UNFELT = float(np.finfo(float).eps) / 4  # a change of this share leaves a float as it was
NEARLY_ZERO = 1e-30  # any change is felt by a θ of zero, so it counts as this large
SLOWEST_SHRINK = 0.99  # at which a search may already take thousands of trials
GROWTH, MOST_GROWTHS = 4.0, 60  # ground that still falls 10³⁶ first trials away is taken to have no bottom
RETREAT = 0.1  # of the way to a trial that says nothing useful, as one outside the domain does
MOST_NARROWINGS = 400  # enough to retreat across the whole range of floats


class Trial(NamedTuple):
    length: float
    cost: float
    slope: float


class Line:
    """The cost along θ − length·d. It keeps the lengths that were tried."""

    def __init__(self, objective: Objective, theta: Floats, gradient: Floats, direction: Floats) -> None:
        self._objective, self._theta, self._direction = objective, theta, direction
        self.start = Trial(0.0, objective.cost_at(theta), -float(gradient @ direction))
        # No shorter step changes θ.
        self.shortest = UNFELT * float((np.maximum(np.abs(theta), NEARLY_ZERO) / np.abs(direction)).min())
        self.tried: list[float] = []

    def point(self, length: float) -> Floats:
        return self._theta - length * self._direction

    def cost(self, length: float) -> float:
        self.tried.append(length)
        return self._objective.cost_at(self.point(length))

    def slope(self, length: float) -> float:
        return -float(self._objective.gradient(self.point(length)) @ self._direction)

    def trial(self, length: float) -> Trial:
        return Trial(length, self.cost(length), self.slope(length))

    def falls_enough(self, length: float, cost: float, share: float) -> bool:
        """Armijo's test: the cost falls by at least this share of what the slope at the start promises."""
        start = self.start
        if _are_level(cost, start.cost):
            # The same test by slopes, which keep their digits, as in Hager and Zhang (2005).
            return self.slope(length) <= (2 * share - 1) * start.slope
        return cost <= start.cost + share * length * start.slope


def _are_level(one: float, other: float, share: float = LEVEL) -> bool:
    return abs(one - other) <= share * abs(other)


class LineSearch(ABC):
    name: ClassVar[str]
    step_cap: ClassVar[int]  # for a run of no set length, since each step takes many trials

    @abstractmethod
    def length_on(self, line: Line, first: float) -> float:
        """0 if no step lowers the cost, and infinity if the cost falls for ever."""


@dataclass(frozen=True)
class Backtracking(LineSearch):
    """Shrink the step until the cost falls enough."""

    share: float = ARMIJO
    shrink: float = 0.5
    name = "backtracking"
    step_cap = 2_000

    def length_on(self, line: Line, first: float) -> float:
        length = first
        while length > line.shortest:
            if line.falls_enough(length, line.cost(length), self.share):
                return length
            length *= self.shrink
        return 0.0


class _Bracketing(LineSearch):
    """Lengthen the step until it has passed a minimum, and then close in on that from both sides."""

    @abstractmethod
    def accepts(self, line: Line, trial: Trial) -> bool: ...

    def length_on(self, line: Line, first: float) -> float:
        short, length = line.start, max(first, GROWTH * line.shortest)
        for _ in range(MOST_GROWTHS):
            trial = line.trial(length)
            if self.accepts(line, trial):
                return length
            if trial.cost == -math.inf:
                break
            if _is_past_a_minimum(trial, short):
                return self._between(line, short, trial)
            short, length = trial, length * GROWTH
        return math.inf

    def _between(self, line: Line, short: Trial, long: Trial) -> float:
        two_back = one_back = math.inf  # the bracket's earlier widths
        for _ in range(MOST_NARROWINGS):
            width = long.length - short.length
            is_slow = width > two_back / 2
            length = short.length + width * (0.5 if is_slow else _share_to_lowest(short, long))
            if width <= line.shortest or not short.length < length < long.length:
                break  # at a corner, or at the limit of rounding
            trial = line.trial(length)
            if self.accepts(line, trial):
                return length
            short, long = (short, trial) if _is_past_a_minimum(trial, short) else (trial, long)
            two_back, one_back = one_back, width
        return short.length if short.cost < line.start.cost else 0.0


def _is_no_higher(trial: Trial, other: Trial) -> bool:
    return trial.cost <= other.cost or _are_level(trial.cost, other.cost)


def _is_past_a_minimum(trial: Trial, short: Trial) -> bool:
    """Outside the domain counts too."""
    return not (trial.slope < 0 and _is_no_higher(trial, short))


def _share_to_lowest(short: Trial, long: Trial) -> float:
    """How far across the bracket the cubic with these two costs and slopes is lowest."""
    if _are_level(long.cost, short.cost, BLURRED):
        return short.slope / (short.slope - long.slope) if long.slope > 0 else 0.5
    # The cubic is short.slope·s + square·s² + cube·s³, for s from 0 to 1.
    chord = (long.cost - short.cost) / (long.length - short.length)
    square, cube = 3 * chord - 2 * short.slope - long.slope, short.slope + long.slope - 2 * chord
    share = float(-short.slope / (square + np.sqrt(square * square - 3 * cube * short.slope)))
    return share if 0 < share < 1 else RETREAT


@dataclass(frozen=True)
class Exact(_Bracketing):
    """Go to where the cost stops falling."""

    slope_left: ClassVar[float] = 1e-8  # of the slope at the start
    name = "exact search"
    step_cap = 500

    def accepts(self, line: Line, trial: Trial) -> bool:
        return abs(trial.slope) <= self.slope_left * -line.start.slope and _is_no_higher(trial, line.start)


@dataclass(frozen=True)
class Wolfe(_Bracketing):
    """Take the first step at which the cost has fallen enough, and the slope has begun to level out."""

    slope_left: ClassVar[float] = 0.9
    name = "Wolfe search"
    step_cap = 2_000

    def accepts(self, line: Line, trial: Trial) -> bool:
        has_levelled = trial.slope >= self.slope_left * line.start.slope
        return has_levelled and line.falls_enough(trial.length, trial.cost, ARMIJO)


def search_from(text: str) -> LineSearch | None:
    """From the value of --line-search."""
    name, _, arguments = text.partition(":")
    try:
        numbers = point(arguments)
    except ValueError as error:
        raise InputError(f"--line-search {error}.") from None
    match name, numbers:
        case "none", ():
            return None
        case "exact", ():
            return Exact()
        case "backtracking", ():
            return Backtracking()
        case "backtracking", (share, shrink) if 0 < share < 1 and 0 < shrink <= SLOWEST_SHRINK:
            return Backtracking(share, shrink)
    raise InputError(
        "Write --line-search as exact, none, backtracking or backtracking:C,SHRINK, such as "
        f"backtracking:0.1,0.7. C is between 0 and 1, and SHRINK is above 0 and at most {SLOWEST_SHRINK}."
    )
