"""The exact optimum of a linear model under a loss with straight pieces: absolute, Huber or hinge.

At the optimum the rows' slopes balance: Xᵀu + l2·θ = 0. A row's slope u follows its error until it meets
a bound, and what is left of the error is then its `overshoot`. So for each bound, either the slope's `room`
or the overshoot is zero. Mehrotra's interior-point method keeps both positive, and shrinks their product.
Each of its few dozen rounds takes one pass over the rows.
"""

from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats, Mask
from gdanim.models.algebra import column_lengths
from gdanim.models.losses.loss import Pieces

ROUNDS = 200
CLOSED = 1e-13  # the share of the cost that may be left between it and its lower bound
NEARLY_CLOSED = 1e-8  # enough, where rounding allows no better
NO_COST = 1e-6  # of the usual cost at θ = 0, which stands in for a cost that falls to nothing
SHORT_OF_BOUND = 0.995  # of the longest step that is allowed
SIDES = np.array([[1.0], [-1.0]])  # a rising slope gains room from its lower bound and loses it to the upper


class Solution(NamedTuple):
    theta: Floats  # of many optima, one in their midst
    is_bending: Mask  # the rows that lie on the curved piece, or the corner, of their loss


class _Point(NamedTuple):
    """`room` and `overshoot` have a row for the lower bounds, and one for the upper."""

    theta: Floats
    slopes: Floats
    room: Floats
    overshoot: Floats

    def moved(self, step: "_Point", share: float) -> "_Point":
        return _Point(*(value + share * change for value, change in zip(self, step, strict=True)))

    @property
    def gap(self) -> float:
        return float(np.vdot(self.room, self.overshoot))


def solve(design: Floats, pieces: Pieces, l2: Floats) -> Solution | None:
    """Minimises Σ loss(design·θ) + ½Σ l2·θ². None if rounding defeats it."""
    span = pieces.highest - pieces.lowest
    first_errors = np.abs(pieces.centres)
    usual_error = float(np.median(first_errors[first_errors > 0]))
    point = _Point(
        theta=np.zeros(design.shape[1]),
        slopes=pieces.lowest + span / 2,
        room=np.array([span, span]) / 2,
        overshoot=np.maximum(SIDES * pieces.centres, 0) + first_errors.mean(),
    )
    # A far outlier's cost is mostly a constant, beside which a gap that matters would look small.
    usual_cost = _cost(np.clip(-pieces.centres, -usual_error, usual_error), pieces)
    for _ in range(ROUNDS):
        errors = design @ point.theta - pieces.centres
        cost = _cost(errors, pieces) + float(l2 @ point.theta**2) / 2
        cost = float(np.clip(cost, NO_COST * usual_cost, usual_cost))
        if point.gap <= CLOSED * cost:
            break
        following = _next_point(design, pieces, l2, point, errors)
        if not np.isfinite(following.gap):
            break
        point = following
    if not point.gap <= NEARLY_CLOSED * cost:
        return None
    has_room = point.room / span > point.overshoot / usual_error
    return Solution(point.theta, has_room[0] & has_room[1])


def _cost(errors: Floats, pieces: Pieces) -> float:
    unbounded = np.nan_to_num(errors / pieces.widths)
    slopes = np.clip(unbounded, pieces.lowest, pieces.highest)
    return float(slopes @ (errors - pieces.widths * slopes / 2))


def _next_point(design: Floats, pieces: Pieces, l2: Floats, point: _Point, errors: Floats) -> _Point:
    theta, slopes, room, overshoot = point
    stiffness = overshoot / room
    weights = 1 / (pieces.widths + stiffness.sum(axis=0))
    inverse = _inverse((design.T * weights) @ design + np.diag(l2))

    def towards(products: Floats | float) -> _Point:
        """Newton's step to where the slopes balance, and room × overshoot has these values."""
        wanted = products / room
        pulls = weights * (errors - pieces.widths * slopes + wanted[0] - wanted[1])
        step = -inverse @ ((slopes + pulls) @ design + l2 * theta)
        rise = weights * (design @ step) + pulls
        more_room = SIDES * rise
        return _Point(step, rise, more_room, wanted - overshoot - stiffness * more_room)

    # A step that aims at zero shows how far the products can fall, and what the real step must make up for.
    bold = towards(0.0)
    shrinkage = (point.moved(bold, _longest_share(point, bold)).gap / point.gap) ** 3
    step = towards(shrinkage * point.gap / room.size - bold.room * bold.overshoot)
    return point.moved(step, SHORT_OF_BOUND * _longest_share(point, step))


def _inverse(matrix: Floats) -> Floats:
    """Of a symmetric matrix, leaving out any direction that nothing holds."""
    lengths = np.sqrt(column_lengths(np.diag(matrix)[None]))
    scales = np.outer(lengths, lengths)
    return np.linalg.pinv(matrix / scales, hermitian=True) / scales


def _longest_share(point: _Point, step: _Point) -> float:
    """Of a step, that leaves no room or overshoot negative."""
    fastest_fall = -min((step.room / point.room).min(), (step.overshoot / point.overshoot).min())
    return 1 / max(float(fastest_fall), 1.0)
