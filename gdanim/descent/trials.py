"""Cures that are tried before they are named, for runs whose course no theory forecasts."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from gdanim.descent.judging import verdict_on
from gdanim.descent.loop import at_the_start, descend
from gdanim.descent.plan import Plan
from gdanim.errors import InputError
from gdanim.models.assembly import objective_for
from gdanim.models.objective import Objective
from gdanim.words.catalogue import Message, message

Candidate = tuple[str, Objective, dict[str, Any]]  # what to type, and the cost and settings that it gives


def converges(trial: Plan) -> bool:
    return verdict_on(trial, descend(trial, at_the_start(trial), trial.settings)).status == "converged"


def tried_cure(plan: Plan) -> Message | None:
    """For Newton's method or a line search: the first change of options with which the run converges."""
    for options, objective, changes in _candidates(plan):
        with suppress(InputError):  # it does not suit this cost
            if converges(Plan(objective, replace(plan.settings, steps=None, epochs=None, **changes))):
                key = "cure.options" if plan.steps is None else "cure.options_at_length"
                return message(key, options=options)
    return None


def _candidates(plan: Plan) -> Iterator[Candidate]:
    objective, table, settings = plan.objective, plan.objective.table, plan.settings
    if table and table.optimum is None:  # there is nothing to converge to
        return
    if plan.lr != 1:
        yield "--lr 1", objective, {"lr": 1.0}
    if plan.search is None:
        yield "--line-search backtracking", objective, {"line_search": "backtracking"}
    if table and not table.is_standardised and not isinstance(settings.init, tuple):
        with suppress(InputError):
            scaled = objective_for(table.dataset, replace(table.asked, scale="xy"), table.training.seed)
            yield "--scale xy", scaled, {}
    if plan.search and plan.optimizer_name != "lbfgs":
        yield "--optimizer lbfgs", objective, {"optimizer": "lbfgs"}
    if plan.search and not plan.optimizer.uses_hessian:
        changes = {"optimizer": "newton", "line_search": "backtracking"}
        yield "--optimizer newton --line-search backtracking", objective, changes
