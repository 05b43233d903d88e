"""The exact optimum of log loss by Newton's method, or else the reason why there is none."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdanim.dataset import Floats
from gdanim.descent import separation
from gdanim.descent.algebra import null_space
from gdanim.descent.objectives import LogLoss
from gdanim.settings import ModelSettings

NEWTON_STEPS = 120  # a far point takes about five for each of its digits
SETTLED = 1e-6  # Newton's method has arrived when a step changes no score by more than this share
LEVEL = 1e-9  # a fall in cost so small that the rows still in doubt have settled
DECIDED = 12.0  # the margin of a row that is no longer in doubt: a chance of error of six in a million
HALVINGS = 60
EPSILON = float(np.finfo(float).eps)

Mask = NDArray[np.bool_]
Absence = Literal["separable", "quasi-separable", "not found"]


class Optimum(NamedTuple):
    theta: Floats | None
    absence: Absence | None = None  # why `theta` is None. The first two are proved


def of_log_loss(loss: LogLoss, model: ModelSettings) -> Optimum:
    """`model` says how the terms are made from the features."""
    may_separate = loss.l1 is None and loss.l2 is None
    fewest_tied = len(loss.y)
    for theta, fall, has_settled in _newton_steps(loss):
        if has_settled and _is_pinned(loss, theta):
            return Optimum(theta)
        if may_separate and separation.separates(loss.design, loss.signs, theta):
            return Optimum(None, "separable")
        if may_separate and fall < LEVEL and 0 < (tied := _in_doubt(loss, theta)).sum() < fewest_tied:
            fewest_tied = tied.sum()  # so that no set of rows is tried twice
            if _separates_but_for(tied, loss, model):
                return Optimum(None, "quasi-separable")
    return Optimum(None, "not found")


def _newton_steps(loss: LogLoss) -> Iterator[tuple[Floats, float, bool]]:
    """After each step: θ, how far the cost fell, and whether the steps have settled."""
    design = loss.design
    theta = np.zeros(design.shape[1])
    cost = loss.cost(theta[None])[0]
    for _ in range(NEWTON_STEPS):
        step = loss.newton_step(theta)
        if (np.abs(design @ step) < SETTLED * (1 + np.abs(design @ theta))).all():
            yield theta + step, 0.0, True
            return
        step = _downhill_part(loss, theta, step, cost)
        theta = theta + step
        earlier, cost = cost, loss.cost(theta[None])[0]
        yield theta, earlier - cost, False
        if not step.any():
            return


def _downhill_part(loss: LogLoss, theta: Floats, step: Floats, cost: float) -> Floats:
    """The step, halved until it raises the cost by no more than rounding could."""
    rounding = EPSILON * (100 * cost + np.abs(loss.design).mean(axis=0) @ np.abs(theta))
    for _ in range(HALVINGS):
        if loss.cost((theta + step)[None])[0] <= cost + rounding:
            return step
        step = step / 2
    return np.zeros_like(step)


def _is_pinned(loss: LogLoss, theta: Floats) -> bool:
    """Whether the steps ended because θ is right, and not because rounding hides a direction from them."""
    if loss.l1 is not None:
        return True
    at_start, at_end = (null_space(loss.parabola(point)[0]) for point in (np.zeros_like(theta), theta))
    return at_end.size <= at_start.size


def _in_doubt(loss: LogLoss, theta: Floats) -> Mask:
    return np.asarray(loss.design @ theta * loss.signs < DECIDED)


def _separates_but_for(tied: Mask, loss: LogLoss, model: ModelSettings) -> bool:
    """Whether a boundary through all the tied rows has no row on the wrong side, and some off it."""
    with np.errstate(over="ignore"):
        design = separation.design_around(loss.x, tied, model.degree, model.intercept)
    if not np.isfinite(design).all():
        return False
    boundaries = separation.boundaries_through(design[tied])
    off = np.zeros(len(design), dtype=bool)
    for boundary in boundaries.T:
        off |= separation.sides(design, loss.signs, boundary) != 0
    if not off.any() or off[tied].any():
        return False
    mix, in_doubt = _best_mix(design[off] @ boundaries, loss.y[off])
    if in_doubt.any():  # these rows overlap too, so the boundary must pass through them as well
        more_tied = tied.copy()
        more_tied[off] = in_doubt
        return _separates_but_for(more_tied, loss, model)
    sides = separation.sides(design, loss.signs, separation.without_noise(boundaries @ mix))
    return bool(sides.min() == 0 and sides.max() == 1)


def _best_mix(design: Floats, y: Floats) -> tuple[Floats, Mask]:
    """The mix of the columns that best separates these rows, and the rows that it leaves in doubt."""
    design = design / np.abs(design).max(axis=1, keepdims=True)  # a row's length does not change its side
    no_penalty = np.zeros(design.shape[1])
    loss = LogLoss(lambda rows: rows, design, y, no_penalty, no_penalty)
    for mix, fall, _ in _newton_steps(loss):
        if separation.separates(design, loss.signs, mix):
            return mix, np.zeros(len(y), dtype=bool)
        if fall < LEVEL:
            break
    return mix, _in_doubt(loss, mix)
