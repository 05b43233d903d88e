"""A step whose direction is an optimizer's, and whose length is found by a line search."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.line_search import Line, LineSearch
from gdanim.descent.optimizers.optimizer import Optimizer, Step
from gdanim.models.objective import Objective


def searched_step(
    optimizer: Optimizer,
    search: LineSearch,
    theta: Floats,
    gradient: Floats,
    lr: float,
    state: Any,
    objective: Objective,
) -> Step:
    """`lr` is the first length that is tried. If no length lowers the cost, the step has none."""
    if not np.isfinite(gradient).all():
        return Step(np.full_like(theta, np.nan), lr)
    step = _along(optimizer.step(theta, gradient, lr, state, objective), search, theta, gradient, objective)
    if step.length == 0 and state is not None:  # what it remembers may have misled it
        afresh = searched_step(optimizer, search, theta, gradient, lr, None, objective)
        return afresh if afresh.length else step
    return step


def _along(proposed: Step, search: LineSearch, theta: Floats, gradient: Floats, objective: Objective) -> Step:
    if proposed.obstacle:
        return proposed
    direction = np.sum(list(proposed.parts.values()), axis=0) if proposed.parts else gradient
    line = Line(objective, theta, gradient, direction)
    length = search.length_on(line, proposed.length) if line.start.slope < 0 else 0.0
    if length == math.inf:
        return Step.blocked_by("no_bottom", theta)
    others = [line.point(tried) for tried in line.tried if tried != length]
    return replace(proposed, theta=line.point(length) if length else theta, length=length, trials=others)
