"""The exact optimum of log loss by Newton's method, or else the reason why there is none."""

from typing import Literal, NamedTuple

import numpy as np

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

Absence = Literal["separable", "quasi-separable", "not found"]


class Optimum(NamedTuple):
    theta: Floats | None
    absence: Absence | None = None  # why `theta` is None. The first two are proved
    direction: Floats | None = None  # for separable classes, a θ that gets every row right


def of_log_loss(loss: LogLoss, model: ModelSettings | None) -> Optimum:
    """`model` says how the terms are made from the features; without it, ties are not looked for."""
    design = loss.design
    may_separate = loss.l1 is None and loss.l2 is None
    theta = np.zeros(design.shape[1])
    cost = loss.cost(theta[None])[0]
    for _ in range(NEWTON_STEPS):
        step = loss.newton_step(theta)
        if (np.abs(design @ step) < SETTLED * (1 + np.abs(design @ theta))).all():
            return Optimum(theta + step) if _is_pinned(loss, theta) else Optimum(None, "not found")
        step = _downhill_part(loss, theta, step, cost)
        theta = theta + step
        earlier, cost = cost, loss.cost(theta[None])[0]
        if may_separate and separation.separates(design, loss.signs, theta):
            return Optimum(None, "separable", theta)
        if may_separate and model and earlier - cost < LEVEL and _separates_but_for_ties(loss, theta, model):
            return Optimum(None, "quasi-separable")
        if not step.any():
            break
    return Optimum(None, "not found")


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


def _separates_but_for_ties(loss: LogLoss, theta: Floats, model: ModelSettings) -> bool:
    """Whether a boundary through all the rows that θ leaves in doubt has the others on their own sides."""
    tied = loss.design @ theta * loss.signs < DECIDED
    if tied.all() or not tied.any():
        return False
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
    mix = _separating_direction(design[off] @ boundaries, loss.y[off])
    if mix is None:
        return False
    sides = separation.sides(design, loss.signs, separation.without_noise(boundaries @ mix))
    return bool(sides.min() == 0 and sides.max() == 1)


def _separating_direction(design: Floats, y: Floats) -> Floats | None:
    design = design / np.abs(design).max(axis=1, keepdims=True)  # a row's length does not change its side
    no_penalty = np.zeros(design.shape[1])
    found = of_log_loss(LogLoss(lambda rows: rows, design, y, no_penalty, no_penalty), None)
    return found.direction
