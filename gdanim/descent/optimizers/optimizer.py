"""What the loop asks of an optimizer."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.line_search import LineSearch
from gdanim.descent.verdict import Cause
from gdanim.models.objective import Objective
from gdanim.words.catalogue import Message, in_symbols

SHARE_PER_STEP = 0.1  # of the way along the flattest direction, which is slow enough to watch
NOISE_MARGIN = 5  # a mini-batch's rate is at most this many times lower than its steepest row allows
MOST_SLOWING = 5  # at 1/L, a classifier's first step puts its boundary almost where it ends
SPARE_STEPS, SPARE_SHARE = 4000, 0.01  # a slowed run must arrive within these, and this share of its step cap
E_FOLDINGS = 14  # of the distance to the optimum, in a run that ends within a millionth of it
RATE_DIGITS = 3  # default rates are rounded, so that a label shows them exactly


@dataclass(slots=True)
class Step:
    """One step, as its optimizer reports it: θ ← θ − length·d, for some direction d."""

    theta: Floats  # where it leads
    length: float  # the rate, unless a search has found a better one
    state: Any = None  # what the optimizer remembers; None if nothing
    gain: Floats | float = 1.0  # the size of d per unit of a steady gradient, which scales L1's pull
    parts: Mapping[str, Floats] | None = None  # named vectors that add up to d, if there is more to it than g
    trials: Sequence[Floats] = ()  # other θ that were tried on the way
    obstacle: Cause | None = None  # why there is no such step, which ends the run

    @classmethod
    def blocked_by(cls, obstacle: Cause, theta: Floats) -> "Step":
        return cls(np.full_like(theta, np.nan), math.nan, obstacle=obstacle)


@dataclass(frozen=True)
class Optimizer(ABC):
    """Its fields are its settings. It keeps nothing between steps but the `state` that it hands back.

    Only `step` must be written. The rest lets gdanim choose a rate, and say more about a run.
    """

    direction: ClassVar[Message] = in_symbols("d")  # as the update panel writes it
    is_proportional: ClassVar[bool] = False  # whether twice the gradients would give twice the steps
    is_plain: ClassVar[bool] = False  # whether each step is just the rate times the gradient
    rescales: ClassVar[bool] = False  # whether each θ has a scale of its own, which turns the step
    uses_hessian: ClassVar[bool] = False
    own_search: ClassVar[LineSearch | None] = None  # for one that cannot work without a line search

    @abstractmethod
    def step(self, theta: Floats, gradient: Floats, lr: float, state: Any, objective: Objective) -> Step:
        """`state` is None at first. The arguments must not be changed in place."""

    def default_rate(self, objective: Objective, start: Floats, batch_size: int | None) -> float:
        return safe_rate(objective, start, batch_size)

    def stable_limit(self, curvature: float) -> float | None:
        """The rate above which it diverges on a parabola of this curvature, where theory gives one."""
        return None

    def has_bounded_steps(self, lr: float) -> bool:
        """Whether its steps keep their size however steep or faint the slope is."""
        return False

    def step_cap(self, lr: float) -> float:
        """The steps after which there is no point in going on, if it knows."""
        return math.inf

    def for_searching(self) -> "Optimizer | None":
        """Itself in a form whose direction always leads downhill, if it has one."""
        return self if self.is_plain or self.own_search else None

    def direction_until(self, state: Any) -> Message:
        """`direction`, in a form that is true of all the steps that led to this state."""
        return self.direction

    def remarks(self, state: Any) -> list[Message]:
        """What the user should know about the steps that led to this state."""
        return []

    def forecast(self, objective: Objective, start: Floats, lr: float, steps: float) -> Floats | None:
        """Roughly where that many steps without noise would lead, if theory can tell."""
        return None

    def why_held_back(self, theta: Floats) -> Message | None:
        """A reason of its own for settling here, away from the optimum."""
        return None


def safe_rate(objective: Objective, start: Floats, batch_size: int | None, momentum: float = 0.0) -> float:
    """min(1/L, 0.1/μ) for plain descent, and lower with momentum, with noise or for a classifier."""
    largest, smallest, is_local = objective.curvature(start)
    if momentum and is_local:  # it climbs above its start, onto ground that was not measured
        largest *= 2
    if batch_size:  # a batch can curve more than the whole table, and noise grows with the rate
        noise = NOISE_MARGIN * objective.row_curvature() / batch_size / (1 - momentum)
        largest = max(largest, noise)
    else:
        largest *= _slowing(objective, largest, smallest)
    # Momentum multiplies a steady step by 1/(1 − β), and may go twice as fast as plain descent.
    share = SHARE_PER_STEP * min(1, 2 * (1 - momentum))
    return float(f"{1 / max(largest, smallest / share):.{RATE_DIGITS}g}")


def _slowing(objective: Objective, largest: float, smallest: float) -> float:
    """How much slower than 1/L a drawn curve or boundary of a classifier can go, and still arrive soon."""
    table = objective.table
    if table is None or not table.classifies or len(table.dataset.features) > 2:
        return 1.0
    spare_steps = min(SPARE_STEPS, SPARE_SHARE * objective.step_cap)
    return min(max(spare_steps * smallest / (E_FOLDINGS * largest), 1.0), MOST_SLOWING)
