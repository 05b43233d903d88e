"""What kind of place a point is, judged by the cost on rings around it."""

from typing import Literal

import numpy as np

from gdanim.arrays import Floats
from gdanim.models.differences import central_differences
from gdanim.models.objective import Objective

Ground = Literal["minimum", "peak", "saddle", "valley", "plateau"]

SPOKES = 360  # directions on half of a ring; each is tried both ways
ROUNDING = 1e-13  # costs that differ by less than this share are level
BEND_WIDTH = 0.01  # of the radius
HEIGHT_SHARE = 0.01  # of the height itself, for the scale of rounding where the ground hardly rises
FARTHEST = 100  # level ground is followed for this many times the objective's reach


def ground_at(objective: Objective, point: Floats, radius: float) -> Ground:
    """A "minimum" lies within `radius`. Other kinds make sense only where the slope has vanished.

    Level ground says nothing, since far up tanh(x) every cost rounds to 1. So the ring is widened until
    it finds lower ground, or higher ground all round.
    """
    bends, axes = _curvature(objective, point, radius)
    point = _on_the_floor(objective, point, bends, axes, radius)
    # A narrow valley's floor would slip between the spokes, but one of the axes runs along it.
    directions = np.vstack([axes, _spokes(objective.size)])
    farthest = FARTHEST * max(objective.reach(point), radius)
    ahead, behind = _rises(objective, point, radius * directions)
    has_wall = (ahead > 0) | (behind > 0)
    while (ahead >= 0).all() and (behind >= 0).all():
        if (ahead > 0).all() and (behind > 0).all():
            return "minimum"
        if radius > farthest:
            # A floor may be level for ever, beside a wall as in max(x, 0)², or along a trough as in (x − y)².
            is_floor = has_wall.any() and (has_wall | (ahead + behind == 0)).all()
            return "minimum" if is_floor else "plateau"
        radius *= 2
        ahead, behind = _rises(objective, point, radius * directions)
    return _falling_ground(ahead, behind)


def _spokes(size: int) -> Floats:
    if size != 2:
        return np.eye(size)
    angles = np.linspace(0, np.pi, SPOKES, endpoint=False)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _curvature(objective: Objective, point: Floats, radius: float) -> tuple[Floats, Floats]:
    """The Hessian's eigenvalues, and its eigenvectors as rows."""
    # Across a share of the ring, so that a kink counts as a tight curve.
    nudges = np.eye(objective.size) * radius * BEND_WIDTH
    with np.errstate(all="ignore"):
        hessian = np.nan_to_num(central_differences(objective.gradient, point, nudges), posinf=0, neginf=0)
    bends, axes = np.linalg.eigh(hessian)
    return bends, axes.T


def _on_the_floor(objective: Objective, point: Floats, bends: Floats, axes: Floats, radius: float) -> Floats:
    """The point, slid down any wall whose foot is close by."""
    for bend, axis in zip(bends, axes, strict=True):
        slope = objective.gradient(point) @ axis
        if abs(slope) < bend * radius / 2:
            foot = point - slope / bend * axis
            if objective.cost_at(foot) < objective.cost_at(point):
                point = foot
    return point


def _rises(objective: Objective, point: Floats, offsets: Floats) -> Floats:
    """For each offset and for its opposite: 1 if the ground is higher there, −1 if lower and 0 if level."""
    centre = objective.cost_at(point)
    rises = np.array([objective.cost(point + offsets), objective.cost(point - offsets)]) - centre
    rises[np.isnan(rises)] = np.inf  # the edge of the domain is a wall
    rounding = ROUNDING * np.abs(rises[np.isfinite(rises)]).max(initial=abs(centre) * HEIGHT_SHARE)
    return np.where(np.abs(rises) > rounding, np.sign(rises), 0.0)


def _falling_ground(ahead: Floats, behind: Floats) -> Ground:
    has_walls = ((ahead > 0) & (behind > 0)).any()
    falls_both_ways = ((ahead < 0) & (behind < 0)).any()
    if falls_both_ways:
        return "saddle" if has_walls else "peak"
    return "valley" if has_walls else "plateau"
