"""The one loop that every model, optimizer and formula goes through: step, record, stop."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.optimizers.optimizer import Step
from gdanim.descent.plan import Plan
from gdanim.descent.rising import review_after
from gdanim.descent.stopping import Stopper, Stretch
from gdanim.settings import DescentSettings

# Costs and stopping tests take a stretch of steps at once, which is what keeps a step cheap.
SHORTEST_STRETCH, LONGEST_STRETCH = 16, 2048
FORMULA_STRETCH = 1024  # the shortest for a set number of steps on a formula, each of which is very quick
MOST_IN_STRETCH = 1_000_000  # steps × parameters; an optimizer keeps several arrays for each step
WASTED_SHARE = 1 / 8  # stretches lengthen with the run, so at most this much work falls after its end

Progress = Callable[[int, int], None]  # called with the work done and the most that there can be


class Course(NamedTuple):
    """A run so far."""

    theta: Floats  # row k is θ after k steps, so row 0 is the start
    cost: Floats  # J for each of those rows
    lengths: Floats  # of each step
    state: Any = None  # what the optimizer remembers
    reason: str = "steps"  # why it ended
    is_open_ended: bool = False  # whether it went on until a stopping rule, and not for a set length


def at_the_start(plan: Plan) -> Course:
    return Course(plan.start[None], np.array([plan.start_cost]), np.zeros(0))


def descend(plan: Plan, course: Course, until: DescentSettings, progress: Progress | None = None) -> Course:
    """Carry a run on, for the steps that `until` asks for or else until it has arrived."""
    theta, state, done = course.theta[-1], course.state, len(course.lengths)
    thetas, costs, lengths = [course.theta], [course.cost], [course.lengths]
    stopper = Stopper(plan, course.cost, until)
    reason = None
    while reason is None and done < stopper.last_step:
        # Step.
        plan.has_reached(done, theta)
        numbers = _next_stretch(plan, done, stopper.last_step)
        steps, stretch = take_steps(plan, theta, state, numbers, plan.rates_for(numbers))

        # Stop, perhaps part of the way through.
        kept, reason = stopper.check(stretch)

        # Record.
        thetas.append(stretch.theta[:kept])
        costs.append(stretch.cost[:kept])
        lengths.append(np.array([step.length for step in steps[:kept]]))
        if kept:
            theta, state = steps[kept - 1].theta, steps[kept - 1].state
        done += kept
        if progress:
            progress(done, stopper.last_step)
    return Course(
        np.concatenate(thetas),
        np.concatenate(costs),
        np.concatenate(lengths),
        state,
        reason or stopper.reason_at_last_step,
        stopper.is_open_ended,
    )


def take_steps(
    plan: Plan, theta: Floats, state: Any, numbers: range, rates: Iterable[float]
) -> tuple[list[Step], Stretch]:
    """The steps with these numbers, from `theta`. This is gradient descent itself."""
    objective, l1 = plan.objective, plan.objective.l1
    start, steps, gradients = theta, [], []
    with np.errstate(all="ignore"):  # the stopper cuts the stretch where it overflows
        for number, rate, rows in zip(numbers, rates, plan.rows_for(numbers), strict=True):
            gradient = objective.gradient(theta, rows)
            if plan.noise:
                gradient = gradient + plan.noise_at(number)
            step = plan.step(theta, gradient, rate, state, objective)  # the optimizer's rule, and any search
            if l1 is not None:
                step.theta = _pulled_to_zero(step.theta, step.length * step.gain * l1)
            theta, state = step.theta, step.state
            steps.append(step)
            gradients.append(gradient)
        path = np.concatenate([step.theta for step in steps]).reshape(len(steps), -1)
        return steps, Stretch(path, objective.cost(path), gradients, start)


def _pulled_to_zero(theta: Floats, pull: Floats) -> Floats:
    """L1's step. Unlike a gradient step, it stops at zero rather than jumping over it."""
    return theta - np.clip(theta, -pull, pull)


def _next_stretch(plan: Plan, done: int, last_step: int) -> range:
    shortest = FORMULA_STRETCH if plan.objective.typed and plan.steps else SHORTEST_STRETCH
    if plan.aims:  # such steps are few, and too slow to waste
        shortest = 1
    longest = min(LONGEST_STRETCH, MOST_IN_STRETCH // plan.objective.size + 1)
    length = review_after(done) - done if plan.rising else max(int(done * WASTED_SHARE), shortest)
    return range(done, min(done + length, done + longest, last_step))
