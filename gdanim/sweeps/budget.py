"""Refusing a sweep that would not fit in memory, before it is trained where that can be foreseen."""

from collections.abc import Sequence

from gdanim.descent.fairness import Task
from gdanim.descent.lengths import steps_on
from gdanim.descent.plan import Plan
from gdanim.descent.stopping import ARRIVED
from gdanim.errors import InputError
from gdanim.models.objective import Objective
from gdanim.settings import MAX_RECORD

BESIDE_THETA = 3  # numbers that a record keeps for each step: its cost, its length and its number
SHORT_RUN = 4096  # steps; any fewer are not worth forecasting


def numbers_in(objective: Objective, steps: int) -> int:
    return (objective.size + BESIDE_THETA) * steps


def check_numbers(numbers: int, objective: Objective, is_open_ended: bool) -> None:
    if numbers <= MAX_RECORD:
        return
    cure = "Give fewer --steps, or fewer values."
    if is_open_ended:
        cure = "Some of its runs are slow to converge. Give --steps, or a narrower range."
        if objective.is_quadratic:
            cure += " With --optimizer newton, each run reaches its optimum in one step."
    raise InputError(f"This sweep would record over {MAX_RECORD:,} numbers, which is the limit. {cure}")


def check_forecast(tasks: Sequence[Task]) -> None:
    numbers = 0
    for objective, settings in tasks:
        steps = steps_on(objective.rows, objective.size, settings)
        is_open_ended = settings.steps is None and settings.epochs is None
        if is_open_ended and objective.is_quadratic:
            steps = _fewest_steps(Plan(objective, settings))
        numbers += numbers_in(objective, steps)
        check_numbers(numbers, objective, is_open_ended)


def _fewest_steps(plan: Plan) -> int:
    """That theory says a run of no set length will take, to within a half; 0 where it cannot say."""
    is_foreseeable = not (plan.schedule or plan.settings.tol or plan.is_noisy)
    if not is_foreseeable or plan.rate_limit is None or plan.lr >= plan.rate_limit:
        return 0
    steps = plan.step_cap()
    while steps > SHORT_RUN and (theta := plan.forecast(steps)) is not None:
        if plan.objective.miss(theta[None])[0] > ARRIVED:
            return steps
        steps //= 2
    return 0
