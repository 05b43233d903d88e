"""The one loop that every model, optimizer and formula goes through."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from gdanim.dataset import Floats, Indices
from gdanim.descent.optimizers import State
from gdanim.descent.plan import Plan

Step = tuple[Floats, Floats, State]  # the new θ, the gradient that led to it, the optimizer's new state


def descend(
    plan: Plan, theta: Floats, state: State, rates: Iterable[float], batches: Iterable[Indices | None]
) -> Iterator[Step]:
    objective, settings = plan.problem.objective, plan.settings
    gradient_at, rule, l1 = objective.gradient, plan.optimizer.rule, objective.l1
    for rate, rows in zip(rates, batches, strict=True):
        gradient = gradient_at(theta, rows)
        direction, gain, state = rule(gradient, theta, state, settings)
        theta = theta - rate * direction
        if l1 is not None:  # shrink towards zero, and stop there
            theta = theta - np.clip(theta, -rate * gain * l1, rate * gain * l1)
        yield theta, gradient, state


class Stretch(NamedTuple):
    """Consecutive steps. Costs and stopping tests take a stretch at once, which keeps a step cheap."""

    theta: Floats
    cost: Floats
    gradients: tuple[Floats, ...]
    states: tuple[State, ...]


def take(plan: Plan, steps: Iterator[Step], count: int) -> Stretch:
    with np.errstate(all="ignore"):  # whoever asked cuts the stretch where it overflows
        thetas, gradients, states = zip(*islice(steps, count), strict=True)
        theta = np.concatenate(thetas).reshape(count, -1)
        return Stretch(theta, plan.problem.objective.cost(theta), gradients, states)
