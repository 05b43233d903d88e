"""What runs found, as JSON and as a table."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from gdanim.dataset import Floats
from gdanim.descent.history import History
from gdanim.descent.landscape import Landscape
from gdanim.descent.problem import Problem
from gdanim.descent.race import labels
from gdanim.descent.record import Record
from gdanim.notation import counted, exact, significant


def jsonable(value: Any) -> Any:
    """Plain Python values, with null for what is not finite."""
    if isinstance(value, dict):
        return {key: jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [jsonable(item) for item in value]
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    return value


def _model_summary(problem: Problem, theta: Floats) -> dict[str, Any]:
    plain = problem.plain(theta)
    return {
        "intercept": plain[0],
        "coefficients": plain[1:],
        "accuracy" if problem.logistic else "r2": problem.score(theta),
    }


def _run_summary(run: Record, label: str) -> dict[str, Any]:
    own = run if isinstance(run, History) else None
    theta = run.theta_at(run.steps)
    summary = {
        "label": label,
        "optimizer": own and own.plan.settings.optimizer,
        "lr": own and own.lr,
        "stable_lr_limit": own and own.stable_lr_limit,
        "steps": run.steps,
        "status": run.status,
        "reason": own.reason if own else "steps",
        "final_theta": theta,
        "initial_cost": run.cost[0],
        "final_cost": run.cost[-1],
        "intercept": None,
        "coefficients": None,
        "optimum": None,
    }
    if isinstance(problem := run.problem, Problem):
        summary |= {"model": "logistic" if problem.logistic else "linear"} | _model_summary(problem, theta)
        if (optimum := run.optimum) is not None:
            facts = {
                "cost": problem.objective.cost(optimum[None])[0],
                "unique": not problem.flat_directions.size,
            }
            summary["optimum"] = _model_summary(problem, optimum) | facts
    if (held := run.validation_cost) is not None:
        summary["validation"] = {
            "final_cost": held[-1],
            "lowest_cost": np.nanmin(held),
            "lowest_at": run.best_iteration,
        }
    return summary


def summary(runs: Sequence[Record]) -> dict[str, Any]:
    dataset = runs[0].dataset
    result: dict[str, Any] = jsonable(
        {
            "x": dataset and [feature.name for feature in dataset.features],
            "y": dataset and dataset.target.name,
            "rows_used": dataset and len(dataset.y),
            "rows_dropped": dataset and dataset.rows_dropped,
            "runs": [_run_summary(run, label) for run, label in zip(runs, labels(runs), strict=True)],
        }
    )
    if dataset and dataset.target.labels:
        result["positive_class"] = dataset.target.labels[1]
    return result


def notes(runs: Sequence[Record]) -> list[str]:
    """Choices made for the user, and warnings, each once. One that is not true of every run names its own."""
    found = list(runs[0].dataset.notes) if runs[0].dataset else []
    own = [run.notes for run in runs]
    shared = set(own[0]).intersection(*own)
    for mine, label in zip(own, labels(runs), strict=True):
        found += [note if note in shared or f": {label} is " in note else f"{label}: {note}" for note in mine]
    tables = [
        run.problem for run in runs if isinstance(run.problem, Problem) and run.problem.settings.degree > 1
    ]
    defaults = {
        table.settings.basis for table in tables if not table.asked.basis and table.settings.scale != "none"
    }
    if len(defaults) > 1:
        found.append(
            "The runs with a penalty use the powers basis and the others the orthogonal one, so their θ, "
            "contours and speeds differ for that reason too. --basis powers gives all of them the same."
        )
    return list(dict.fromkeys(found))


def _ending(run: Record) -> str:
    text = run.outcome
    if isinstance(run.problem, Landscape):
        where = zip(run.problem.names, run.theta_at(run.steps), strict=True)
        text += ", at " + ", ".join(f"{name} = {significant(value, 7)}" for name, value in where)
    if run.validation_cost is not None:
        lowest = significant(np.nanmin(run.validation_cost))
        text += f"; validation J is lowest, {lowest}, at step {run.best_iteration:,}"
    return text


def _details(run: Record, label: str) -> str:
    details = []
    if isinstance(run, History) and "α" not in label:
        details.append(f"α = {exact(run.lr)}")
    if (
        isinstance(run.problem, Problem)
        and run.problem.settings.scale != "none"
        and "standardised" not in label
    ):
        details.append("standardised")
    if isinstance(run, History) and run.stable_lr_limit:
        details.append(f"stable below α = {significant(run.stable_lr_limit, 6)}")
    return f" ({', '.join(details)})" if details else ""


def _columns(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            [
                name.ljust(widths[0]),
                *(cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True)),
            ]
        )
        for name, *cells in rows
    ]


def _coefficients(problem: Problem, fits: Mapping[str, Mapping[str, Any]]) -> list[str]:
    score = "accuracy" if problem.logistic else "r2"
    dated = problem.settings.degree == 1 and [feature.is_date for feature in problem.dataset.features]
    terms = [name + (" (per day)" if dated and dated[i] else "") for i, name in enumerate(problem.term_names)]
    names = ["", "intercept", *terms, "accuracy" if problem.logistic else "R²"]
    columns = [
        [heading, *(significant(value, 6) for value in (fit["intercept"], *fit["coefficients"], fit[score]))]
        for heading, fit in fits.items()
    ]
    return ["", *_columns([list(row) for row in zip(names, *columns, strict=True)])]


def table(runs: Sequence[Record], compared: Mapping[str, Mapping[str, Any]] | None = None) -> str:
    """How each run ended, then its coefficients in the data's units beside the exact ones."""
    named = list(zip(runs, labels(runs), strict=True))
    lines = [f"{label}{_details(run, label)}: {_ending(run)}" for run, label in named]
    if dataset := runs[0].dataset:
        features = ", ".join(feature.name for feature in dataset.features)
        lines.insert(0, f"{dataset.target.name} from {features}, {counted(len(dataset.y), 'row')}")
    # One table for each problem, since each has an optimum of its own.
    for problem in dict.fromkeys(run.problem for run in runs):
        if isinstance(problem, Problem):
            mine = [
                (run, label if len(runs) > 1 else "descent") for run, label in named if run.problem is problem
            ]
            fits = {label: _model_summary(problem, run.theta_at(run.steps)) for run, label in mine}
            if (optimum := mine[0][0].optimum) is not None:
                fits["exact"] = _model_summary(problem, optimum)
            lines += _coefficients(
                problem, fits | dict(compared or {}) if problem is runs[0].problem else fits
            )
    return "\n".join(lines)
