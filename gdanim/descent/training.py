"""Taking steps until something stops the run."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gdanim.dataset import Floats
from gdanim.descent.loop import descend, take
from gdanim.descent.optimizers import State
from gdanim.descent.plan import Plan
from gdanim.descent.stopping import Stopper, verdict_on
from gdanim.settings import DescentSettings

Progress = Callable[[int, int], None]  # called with the work done and the most that there can be


class Course(NamedTuple):
    """A run so far. Row k holds θₖ and J(θₖ)."""

    theta: Floats
    cost: Floats
    state: State
    status: str = "stopped"
    reason: str = "steps"
    open_ended: bool = False  # whether its last part had no set number of steps


def start_of(plan: Plan) -> Course:
    return Course(plan.start[None], np.array([plan.start_cost]), State())


def carry_on(plan: Plan, course: Course, until: DescentSettings, progress: Progress | None = None) -> Course:
    state, done = course.state, len(course.cost) - 1
    asked = plan.steps_in(until, done)
    open_ended = asked is None
    last = done + (plan.step_cap(done) if asked is None else asked)
    stopper = Stopper(plan, course.cost, open_ended, until.tol)
    steps = descend(plan, course.theta[-1], state, plan.rates_from(done), plan.batches_from(done))
    thetas, costs, reason = [course.theta], [course.cost], None
    while reason is None and done < last:
        # Stretches lengthen with the run, so that at most an eighth of the work is thrown away.
        stretch = take(plan, steps, min(max(16, done // 8), 2048, last - done))
        kept, reason = stopper.check(stretch)
        thetas.append(stretch.theta[:kept])
        costs.append(stretch.cost[:kept])
        state = stretch.states[kept - 1] if kept else state
        done += kept
        if progress:
            progress(done, last)
    theta, cost = np.concatenate(thetas), np.concatenate(costs)
    status, reason = verdict_on(plan, theta, cost, state, reason or stopper.reason_at_the_end())
    return Course(theta, cost, state, status, reason, open_ended)
