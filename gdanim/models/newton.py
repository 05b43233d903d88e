"""The exact optimum of a linear model by Newton's method, or else the reason why there is none."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats, Mask
from gdanim.models import separation
from gdanim.models.algebra import BLOCK_ROWS, chunks, null_space, reduce_rows
from gdanim.models.losses.log_loss import LOG_LOSS, margins_of
from gdanim.models.losses.loss import Loss
from gdanim.models.objective import Absence
from gdanim.models.penalty import Parabola, Penalty
from gdanim.settings import ModelSettings

NEWTON_STEPS = 120  # a far point takes about five for each of its digits
SETTLED = 1e-6  # Newton's method has arrived when a step changes no score by more than this share
CLOSING_IN = 0.1  # the most that a score then changes; rows that separate gain about 1 at every step
LEVEL = 1e-9  # a fall in cost so small that the rows still in doubt have settled
DECIDED = 12.0  # the margin of a row that is no longer in doubt: a chance of error of six in a million
LEVEL_STEPS = 5  # that may pass before it settles, if no proof of separation could end them
HALVINGS = 60
EPSILON = float(np.finfo(float).eps)
ROUNDINGS = 100  # that a mean over the rows may have gathered


class Optimum(NamedTuple):
    theta: Floats | None
    absence: Absence | None = None  # why `theta` is None. Separation is proved before it is claimed


@dataclass(frozen=True, eq=False)
class ConvexProblem:
    """The mean loss of the scores design·θ, plus a penalty."""

    design: Floats
    y: Floats
    loss: Loss
    penalty: Penalty

    @property
    def size(self) -> int:
        return int(self.design.shape[1])

    def scores(self, theta: Floats) -> Floats:
        return self.design @ theta

    def margins(self, theta: Floats) -> Floats:
        """One for each contest: how far the row's own class leads another."""
        return margins_of(self.scores(theta), self.y)

    @property
    def is_too_large_for_proof(self) -> bool:
        return False

    def contests(self, design: Floats) -> tuple[Floats, Floats] | None:
        """The design and y of a two-class problem with the same margins; None if that is too large."""
        return design, self.y

    def in_contests(self, theta: Floats) -> Floats:
        """The θ that gives the same margins there."""
        return theta

    def cost(self, theta: Floats) -> float:
        mean = self.loss.totals(self.scores(theta), self.y) / len(self.y)
        return float(self.penalty.added_to(np.array([mean]), theta[None])[0])

    def parabola(self, theta: Floats) -> Parabola:
        def weighted(part: slice) -> Parabola:
            root, pull = self.loss.parabolas(self.design[part] @ theta, self.y[part])
            return self.design[part] * root[:, None], pull

        matrix, pull = reduce_rows(map(weighted, chunks(len(self.y), BLOCK_ROWS)))
        matrix, pull = matrix / len(self.y) ** 0.5, pull / len(self.y) ** 0.5
        return self.penalty.bending((matrix, matrix @ theta + pull))

    def quick_step(self, theta: Floats) -> Floats | None:
        """Newton's step, where there is a quicker way to it than the parabola, and rounding hides nothing."""
        return None

    @cached_property
    def term_sizes(self) -> Floats:
        return np.resize(np.abs(self.design).mean(axis=0), self.size)


class _Stage(NamedTuple):
    """Where a step of Newton's method has led."""

    theta: Floats
    fall: float  # in cost
    has_settled: bool
    is_closing_in: bool  # on an optimum, as no step along a boundary that separates would be
    was_quick: bool  # and so rounding hid nothing from it


def minimise(problem: ConvexProblem, x: Floats, settings: ModelSettings) -> Optimum:
    """`x` and `settings` say how the design was made."""
    may_separate = problem.loss.classifies and problem.penalty.is_absent
    fewest_tied = len(problem.margins(np.zeros(problem.size)))

    def contests_around(tied: Mask) -> tuple[Floats, Floats] | None:
        tied_rows = np.asarray(tied.reshape(len(x), -1).any(axis=1))
        with np.errstate(over="ignore"):
            design = separation.design_around(x, tied_rows, settings)
        return problem.contests(design) if np.isfinite(design).all() else None

    level_steps = 0
    for theta, fall, has_settled, is_closing_in, was_quick in _newton_steps(problem):
        if has_settled and (was_quick or _is_pinned(problem, theta)):
            return Optimum(theta)
        if may_separate and _separates(problem, theta):
            return Optimum(None, "separable")
        is_level = may_separate and fall < LEVEL and not is_closing_in  # a proof is slow
        level_steps = level_steps + 1 if is_level else 0
        if problem.is_too_large_for_proof and level_steps > LEVEL_STEPS:
            break
        if is_level:
            tied = problem.margins(theta) < DECIDED
            if 0 < tied.sum() < fewest_tied and _separates_but_for(tied, contests_around):
                return Optimum(None, "quasi-separable")
            fewest_tied = min(fewest_tied, tied.sum())  # so that no set of rows is tried twice
    return Optimum(None, "not found")


def _separates(problem: ConvexProblem, theta: Floats) -> bool:
    seems_to = (problem.margins(theta) > 0).all()  # far quicker, and usually enough to say no
    contests = problem.contests(problem.design) if seems_to else None
    return contests is not None and bool((separation.sides(*contests, problem.in_contests(theta)) > 0).all())


def _newton_steps(problem: ConvexProblem) -> Iterator[_Stage]:
    theta = np.zeros(problem.size)
    cost = problem.cost(theta)
    for _ in range(NEWTON_STEPS):
        step = problem.quick_step(theta)
        was_quick = step is not None
        if step is None:
            step = problem.penalty.step_to_lowest(problem.parabola(theta), theta)
        changes = np.abs(problem.scores(step))
        if (changes < SETTLED * (1 + np.abs(problem.scores(theta)))).all():
            yield _Stage(theta + step, 0.0, has_settled=True, is_closing_in=False, was_quick=was_quick)
            return
        earlier = cost
        step, cost = _downhill_part(problem, theta, step, cost)
        theta = theta + step
        is_near = bool(changes.max() < CLOSING_IN)
        yield _Stage(theta, earlier - cost, has_settled=False, is_closing_in=is_near, was_quick=was_quick)
        if not step.any():
            return


def _downhill_part(problem: ConvexProblem, theta: Floats, step: Floats, cost: float) -> tuple[Floats, float]:
    """The step, halved until it raises the cost by no more than rounding could, and the cost after it."""
    rounding = EPSILON * (ROUNDINGS * cost + problem.term_sizes @ np.abs(theta))
    for _ in range(HALVINGS):
        if (new_cost := problem.cost(theta + step)) <= cost + rounding:
            return step, new_cost
        step = step / 2
    return np.zeros_like(step), cost


def _is_pinned(problem: ConvexProblem, theta: Floats) -> bool:
    """Whether the steps ended because θ is right, and not because rounding hides a direction from them."""
    if problem.penalty.l1 is not None:
        return True

    def flat_at(point: Floats) -> int:
        return null_space(problem.parabola(point)[0]).size

    at_end = flat_at(theta)
    return at_end == 0 or at_end <= flat_at(np.zeros_like(theta))


def _separates_but_for(tied: Mask, contests_around: Callable[[Mask], tuple[Floats, Floats] | None]) -> bool:
    """Whether a boundary through all the tied rows has no row on the wrong side, and some off it."""
    if (contests := contests_around(tied)) is None:
        return False
    design, y = contests
    # Collinear terms give directions that move no row. A mix would magnify their rounding, so rule them out.
    idle = separation.boundaries_through(_of_one_size(design))
    boundaries = separation.boundaries_through(np.vstack([design[tied], idle.T]))
    off = np.asarray(separation.sides(design, y, boundaries.T).any(axis=0))
    if not off.any() or off[tied].any():
        return False
    mix, in_doubt = _best_mix(design[off] @ boundaries, y[off])
    if in_doubt.any():  # these rows overlap too, so the boundary must pass through them as well
        more_tied = tied.copy()
        more_tied[off] = in_doubt
        return _separates_but_for(more_tied, contests_around)
    sides = separation.sides(design, y, separation.without_noise(boundaries @ mix))
    return bool(sides.min() == 0 and sides.max() == 1)


def _of_one_size(rows: Floats) -> Floats:
    """A row's length does not change its side."""
    sizes = np.abs(rows).max(axis=1, keepdims=True)
    return np.asarray(rows / np.where(sizes > 0, sizes, 1.0))


def _best_mix(design: Floats, y: Floats) -> tuple[Floats, Mask]:
    """The mix of the columns that best separates these rows, and the rows that it leaves in doubt."""
    problem = ConvexProblem(_of_one_size(design), y, LOG_LOSS, Penalty())
    for mix, fall, *_ in _newton_steps(problem):
        if _separates(problem, mix):
            return mix, np.zeros(len(y), dtype=bool)
        if fall < LEVEL:
            break
    return mix, problem.margins(mix) < DECIDED
