"""Why a run ended short of the optimum, and what to change.

A cure is named only once it has been checked: by a forecast on a table, and by a trial on a landscape.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import tee
from typing import Any, NamedTuple

import numpy as np

from gdanim.dataset import Floats
from gdanim.descent.landscape import Landscape
from gdanim.descent.plan import Plan
from gdanim.descent.problem import Problem
from gdanim.descent.stopping import ARRIVED, ground_at_rest
from gdanim.descent.training import Course, carry_on, start_of
from gdanim.errors import InputError
from gdanim.notation import counted, exact

FAR = 0.05  # "far short" is this share of the cost of ignoring x; for a line, R² is that much too low
# A run of a set length is expected to end short. It gets advice only if a much longer one would too.
MUCH_LONGER, LONG_RUN = 10, 1_000
NARROW_RATIO = 100  # of the largest curvature to the smallest, in a cost that counts as a narrow valley
RECENT_STEPS = 100
LONGER = (1, 10, 100, 1000)  # times the steps that were taken
FAR_POINT = 100  # times the range of the other values
SMALL_PENALTY = 0.01
MOMENTA = (0.9, 0.99, 0.999)

_AT_REST = {
    "peak": "The slope is zero here, but this is a peak. Try another --start.",
    "saddle": "The slope is zero here, but this is a saddle. Try another --start.",
    "plateau": "The run is on a plateau, where the slope is too faint to follow. Try another --start.",
    "valley": "The run is in a long valley, whose floor falls too gently for these steps to follow it.",
}
_TOO_LARGE = "The steps are too large to settle. Lower --lr, or shrink it with a --schedule."
_NARROW = "The cost is a long, narrow valley"


class Remedy(NamedTuple):
    cause: str
    options: str  # what to type
    problem: Problem
    descent: Mapping[str, Any] = {}


def advice_on(plan: Plan, course: Course) -> str | None:
    """For a run that has neither converged nor diverged. None if it did just what was asked."""
    if isinstance(plan.problem, Landscape):
        return _on_landscape(plan, course)
    return None if plan.problem.optimum is None else _on_table(plan, plan.problem, course)


def _why_unsettled(plan: Plan, course: Course) -> str | None:
    """The cause, if the run has stopped improving for a reason other than slowness."""
    if course.reason != "stalled" and not course.cost[-1] > course.cost[0]:
        return None
    # Adam's own push is at most about 1, so a decay of that size holds θ back.
    if (
        plan.settings.optimizer == "adamw"
        and plan.settings.weight_decay * np.abs(course.theta[-1]).max() > 0.5
    ):
        return "AdamW's decay pulls θ towards zero, and so away from the optimum (see --weight-decay)."
    theta, cost = course.theta[-RECENT_STEPS:], course.cost[-RECENT_STEPS:]
    is_creeping = (np.diff(cost) < 0).all() or (theta == theta[0]).all()
    return None if is_creeping else _TOO_LARGE


def _on_landscape(plan: Plan, course: Course) -> str | None:
    ground = ground_at_rest(plan, course.theta, course.reason)
    if ground == "valley":
        return _AT_REST[ground] + _optimizer_that_arrives(plan)
    if ground in _AT_REST:
        return _AT_REST[ground]
    if course.reason == "tol":
        return "--tol ended the run short of a minimum."
    if cause := _why_unsettled(plan, course):
        return f"The cost stopped improving short of a minimum. {cause}"
    if not course.open_ended:
        return None
    steps = counted(len(course.cost) - 1, "step")
    if course.cost[-1] < min(course.cost[0], 0):
        return f"Still falling after {steps}: there may be no minimum this way."
    return f"Still short of a minimum after {steps}.{_optimizer_that_arrives(plan)}"


def _optimizer_that_arrives(plan: Plan) -> str:
    """Only one is tried, since a trial takes as long as a run."""
    name = "momentum" if plan.settings.optimizer == "adam" else "adam"
    settings = replace(plan.settings, optimizer=name, lr=None, schedule=None)
    trial = Plan(plan.problem, settings)
    if carry_on(trial, start_of(trial), settings).status != "converged":
        return ""
    return f" Try {_to_type(f'--optimizer {name}', plan, trial)}."


def _to_type(options: str, plan: Plan, trial: Plan) -> str:
    """A cure is checked at its own default rate, which must then replace the user's."""
    if plan.settings.lr or plan.schedule:
        options = f"{options} --lr {exact(trial.lr)}".lstrip()
    return options + (", without the --schedule" if plan.schedule else "")


def _excess(problem: Problem, cost: float) -> float:
    """How far a cost is above the optimum's, as a share of the cost of ignoring x."""
    assert problem.optimum is not None
    return float(cost - problem.objective.cost(problem.optimum[None])[0]) / problem.cost_without_features


def _excess_after(plan: Plan, steps: float) -> float:
    assert isinstance(plan.problem, Problem)
    with np.errstate(all="ignore"):
        return _excess(plan.problem, plan.problem.objective.cost(plan.forecast(steps)[None])[0])


def _on_table(plan: Plan, problem: Problem, course: Course) -> str | None:
    steps = len(course.cost) - 1
    # One mini-batch step may be lucky or unlucky; the typical cost of the last tenth of them is neither.
    last_costs = course.cost[-1 - steps // 10 :] if plan.batches else course.cost[-1:]
    is_far = _excess(problem, float(np.median(last_costs))) > FAR
    opening = f"Stopped {'far short' if is_far else 'short'} of the optimum after {counted(steps, 'step')}"
    if is_far:
        opening += _scores(problem, course.theta[-1])
    if course.reason == "tol":
        return f"{opening}. --tol ended it: a small fall in cost does not mean that the optimum is near."
    if cause := _why_unsettled(plan, course):
        return f"{opening}. {cause}"
    if (plan.batches or not course.open_ended) and not is_far:
        return None
    longer = max(MUCH_LONGER * steps, LONG_RUN)
    if not course.open_ended and (steps == 0 or _excess_after(plan, longer) < FAR):
        return None
    if plan.batches and not plan.schedule and _excess_after(plan, steps) < FAR / 2:  # but for noise
        return f"{opening}. {_TOO_LARGE}"
    return f"{opening}. {_cure(plan, problem)}"


def _scores(problem: Problem, theta: Floats) -> str:
    assert problem.optimum is not None
    if problem.logistic or problem.objective.l1 is not None or problem.objective.l2 is not None:
        reached, best = problem.objective.cost(np.array([theta, problem.optimum]))
        return f": J is {reached:.3g}, and could be {best:.3g}"
    return f": R² is {problem.score(theta):.2f}, and could be {problem.score(problem.optimum):.2f}"


def _arrives(plan: Plan, steps: float) -> bool:
    """Whether the forecast converges in that many steps; with noise or a set length, whether it gets near."""
    assert isinstance(plan.problem, Problem)
    if plan.batches or plan.steps is not None:
        return _excess_after(plan, steps) < FAR / 5
    return bool(plan.problem.miss(plan.forecast(steps)[None])[0] <= ARRIVED)


def _cure(plan: Plan, problem: Problem) -> str:
    """The first remedy that works, in as few steps as any does."""
    remedies = tee(_remedies(plan, problem), len(LONGER))  # each is made only once, and only if needed
    has_length = plan.batches or plan.steps is not None
    for times, candidates in zip(LONGER if has_length else LONGER[:1], remedies, strict=False):
        for remedy in candidates:
            if cure := _if_it_works(plan, remedy, times):
                return cure
    if problem.settings.l2 < SMALL_PENALTY:
        cause = "The optimum lies far off across nearly flat ground; a small penalty gives a nearer one"
        for scaling, scale in (("", problem.settings.scale), (" --scale xy", "xy")):
            changed = _changed(problem, l2=SMALL_PENALTY, scale=scale)
            if changed and (
                cure := _if_it_works(plan, Remedy(cause, f"--l2 {SMALL_PENALTY}{scaling}", changed))
            ):
                return cure
    return "No simple change of options is sure to get there."


def _if_it_works(plan: Plan, remedy: Remedy, times_as_long: int = 1) -> str | None:
    options, changes = remedy.options, dict(remedy.descent)
    if times_as_long > 1:
        unit = "steps" if plan.settings.epochs is None else "epochs"
        changes[unit] = times_as_long * (plan.settings.epochs or plan.steps or plan.step_cap())
        options = f"{options} --{unit} {changes[unit]}".lstrip()
    try:
        trial = Plan(remedy.problem, replace(plan.settings, lr=None, schedule=None, **changes))
    except InputError:  # too long
        return None
    if remedy.problem.optimum is None or not _arrives(trial, trial.steps or _patience(trial)):
        return None
    to_type = _to_type(options, plan, trial)
    return f"{remedy.cause}. Try {to_type}." if to_type else None


def _patience(plan: Plan) -> float:
    """The steps that a cure may take. The forecast for log loss is rough, and its steps are slow."""
    assert isinstance(plan.problem, Problem)
    return plan.step_cap() / (5 if plan.problem.logistic and not plan.batches else 1)


def _changed(problem: Problem, **changes: Any) -> Problem | None:
    try:
        return problem.with_settings(**changes)
    except InputError:  # it does not suit this table
        return None


def _remedies(plan: Plan, problem: Problem) -> Iterator[Remedy]:
    """Changes that might help, those that keep most of what was asked for first."""
    model = problem.settings
    has_own_rate = plan.settings.lr or plan.schedule
    yield Remedy("The rate does not suit this cost" if has_own_rate else "It needs more steps", "", problem)
    if model.scale == "none" and (scaled := _changed(problem, scale="xy")):
        yield Remedy(f"{_NARROW}, because the features are not standardised", "--scale xy", scaled)
    has_plain_powers = model.basis == "powers" and not (model.l1 or model.l2)
    if has_plain_powers and (orthogonal := _changed(problem, basis="orthogonal")):
        yield Remedy(f"{_NARROW}, because the powers of x are much alike", "--basis orthogonal", orthogonal)
    yield from _without_a_far_point(problem)
    largest, smallest = problem.curvature
    for beta in MOMENTA if largest > NARROW_RATIO * smallest else ():
        goes_without_saying = beta == MOMENTA[0] and plan.settings.momentum is None
        options = "--optimizer momentum" + ("" if goes_without_saying else f" --momentum {beta}")
        yield Remedy(_NARROW, options, problem, {"optimizer": "momentum", "momentum": beta})


def _without_a_far_point(problem: Problem) -> Iterator[Remedy]:
    dataset = problem.dataset
    for feature, values in zip(dataset.features, dataset.x.T, strict=True):
        far = values[np.abs(values - np.median(values)).argmax()]
        kept = (dataset.x != far).all(axis=1) & (dataset.y != far)
        if kept.sum() < 2 or not 0 < FAR_POINT * np.ptp(values[kept]) < np.ptp(values) or feature.is_date:
            continue
        cause = f"{feature.name} = {far:.15g} lies so far out that the other values are squeezed together"
        with suppress(InputError):
            rest = Problem(
                replace(dataset, x=dataset.x[kept], y=dataset.y[kept]), problem.asked, problem.seed
            )
            if np.ptp(rest.dataset.y):
                yield Remedy(cause, f"--missing {far:.15g}", rest)
