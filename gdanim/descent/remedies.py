"""Changes that would bring a run on a table to its optimum. One is named only if its forecast arrives."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import tee
from typing import Any, NamedTuple

import numpy as np

from gdanim.arrays import Floats
from gdanim.data.dataset import Dataset
from gdanim.descent.plan import Plan
from gdanim.descent.stopping import ARRIVED
from gdanim.errors import InputError
from gdanim.models.assembly import objective_for
from gdanim.models.table import TableObjective
from gdanim.words.catalogue import Message, in_turn, message
from gdanim.words.numbers import exact

FAR = 0.05  # "far short" is this share of the cost of ignoring x; for a line, R² is that much too low
CLOSE = 0.01  # the same share, for a cure to count when noise or a set length rules out converging
SLOW_STEPS_SHARE = 0.2  # of its cap, for a cure whose steps visit every row, and whose forecast is rough
NARROW_RATIO = 100  # of the largest curvature to the smallest, in a cost that counts as a narrow valley
LONGER = (1, 10, 100, 1000)  # times the steps that were taken
FAR_POINT = 100  # times the range of the other values
SMALL_PENALTY = 0.01
FEW_STEPS = 1_000  # too few to arrive even with that penalty, whose optimum is slow to find on such a table
MOMENTA = (0.9, 0.99, 0.999)


class Remedy(NamedTuple):
    cause: Message
    options: str  # what to type
    table: TableObjective
    descent: Mapping[str, Any] = {}


def excess_of(table: TableObjective, cost: float) -> float:
    """How far a cost is above the optimum's, as a share of the cost of ignoring x."""
    assert table.optimum is not None
    return float(cost - table.cost_at(table.optimum)) / table.cost_without_features


def excess_at(table: TableObjective, theta: Floats) -> float:
    with np.errstate(all="ignore"):
        return excess_of(table, table.cost_at(theta))


def what_to_try(options: str, plan: Plan, trial: Plan) -> Message | None:
    """A cure is checked at its own default rate, which must then replace the user's."""
    if plan.settings.lr or plan.schedule:
        options = f"{options} --lr {exact(trial.lr)}".lstrip()
    key = "cure.options_unscheduled" if plan.schedule else "cure.options"
    return message(key, options=options) if options else None


def cause_and_cure(plan: Plan, table: TableObjective) -> Message:
    """The first remedy that works, in as few steps as any does."""
    lengths = LONGER if plan.batches or plan.steps is not None else LONGER[:1]
    copies = tee(_remedies(plan, table), len(lengths))  # each is made only once, and only if needed
    for times_as_long, remedies in zip(lengths, copies, strict=True):
        for remedy in remedies:
            if cure := _if_it_works(plan, remedy, times_as_long):
                return cure
    is_cut_for_time = plan.rising is not None and plan.steps is None
    if not (is_cut_for_time and plan.step_cap() < FEW_STEPS):
        for remedy in _penalties(table):  # last, because they move the optimum
            if cure := _if_it_works(plan, remedy, 1):
                return cure
    if is_cut_for_time:
        return message("cause.default_limit" if table.l1 is None else "cause.default_limit_l1")
    return message("cause.unknown")


def _if_it_works(plan: Plan, remedy: Remedy, times_as_long: int) -> Message | None:
    options, changes = remedy.options, dict(remedy.descent)
    if times_as_long > 1:
        unit = "steps" if plan.settings.epochs is None else "epochs"
        changes[unit] = times_as_long * (plan.settings.epochs or plan.steps or plan.step_cap())
        options = f"{options} --{unit} {changes[unit]}".lstrip()
    try:
        trial = Plan(remedy.table, replace(plan.settings, lr=None, schedule=None, **changes))
    except InputError:  # too long
        return None
    cure = what_to_try(options, plan, trial) if _arrives(trial, remedy.table) else None
    return cure and in_turn(remedy.cause, cure)


def _arrives(trial: Plan, table: TableObjective) -> bool:
    must_converge = not trial.batches and trial.steps is None
    share = SLOW_STEPS_SHARE if must_converge and table.visits_rows else 1
    theta = trial.forecast(trial.steps or share * trial.step_cap())
    if theta is None:
        return False
    return bool(table.miss(theta[None])[0] <= ARRIVED) if must_converge else excess_at(table, theta) < CLOSE


def _with_changes(
    table: TableObjective, cause: Message, options: str, dataset: Dataset | None = None, **changes: Any
) -> Iterator[Remedy]:
    """The remedy, unless it does not suit this table."""
    with suppress(InputError):
        changed = objective_for(
            dataset or table.dataset, replace(table.asked, **changes), table.training.seed
        )
        yield Remedy(cause, options, changed)


def _remedies(plan: Plan, table: TableObjective) -> Iterator[Remedy]:
    """Those that keep most of what was asked for come first."""
    has_own_rate = plan.settings.lr or plan.schedule
    yield Remedy(message("cause.rate" if has_own_rate else "cause.few_steps"), "", table)
    if not table.is_standardised:
        yield from _with_changes(table, message("cause.unscaled"), "--scale xy", scale="xy")
    if table.settings.basis == "powers" and table.penalty.is_absent:
        yield from _with_changes(table, message("cause.powers"), "--basis orthogonal", basis="orthogonal")
    yield from _without_a_far_point(table)
    largest, smallest, _ = table.curvature(plan.start)
    for beta in MOMENTA if largest > NARROW_RATIO * smallest else ():
        goes_without_saying = beta == MOMENTA[0] and plan.settings.momentum is None
        options = "--optimizer momentum" + ("" if goes_without_saying else f" --momentum {beta}")
        yield Remedy(message("cause.valley"), options, table, {"optimizer": "momentum", "momentum": beta})


def _without_a_far_point(table: TableObjective) -> Iterator[Remedy]:
    dataset = table.dataset
    for feature, values in zip(dataset.features, dataset.x.T, strict=True):
        far = values[np.abs(values - np.median(values)).argmax()]
        kept = (dataset.x != far).all(axis=1) & (dataset.y != far)
        if feature.is_date or not kept.any() or not np.ptp(dataset.y[kept]):
            continue
        if 0 < FAR_POINT * np.ptp(values[kept]) < np.ptp(values):
            cause = message("cause.far_point", feature=feature.name, value=far)
            rest = replace(dataset, x=dataset.x[kept], y=dataset.y[kept])
            yield from _with_changes(table, cause, f"--missing {far:.15g}", rest)


def _penalties(table: TableObjective) -> Iterator[Remedy]:
    if table.settings.l2 < SMALL_PENALTY:
        cause, options = message("cause.far_optimum"), f"--l2 {SMALL_PENALTY}"
        yield from _with_changes(table, cause, options, l2=SMALL_PENALTY)
        if table.asked.scale != "xy":
            yield from _with_changes(table, cause, f"{options} --scale xy", l2=SMALL_PENALTY, scale="xy")
