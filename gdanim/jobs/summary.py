"""What runs found: as JSON, as notes, and as the parts of the text report."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.record import Record
from gdanim.models.table import TableObjective
from gdanim.words.catalogue import WORDS, Message, Words, in_symbols, message, verbatim
from gdanim.words.labels import labels, settings_in_labels
from gdanim.words.report import Comparison, Ending, report

Fit = Mapping[str, Any]  # an intercept, coefficients, and R² or the accuracy


def jsonable(value: Any) -> Any:
    """Plain Python values, with null for what is not finite."""
    if isinstance(value, dict):
        return {key: jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [jsonable(item) for item in value]
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    return value


def _fit_of(table: TableObjective, theta: Floats) -> dict[str, Any]:
    fit: dict[str, Any] = {"intercept": None, "coefficients": [], table.score_name: table.score(theta)}
    if table.is_linear:
        numbers = table.coefficients_at(theta)
        fit |= {"intercept": numbers[..., 0].tolist(), "coefficients": numbers[..., 1:].tolist()}
    return fit


def _run_summary(run: Record, label: str) -> dict[str, Any]:
    theta = None if run.theta is None else run.theta_at(run.steps)
    summary = {
        "label": label,
        "optimizer": run.optimizer,
        "lr": run.lr,
        "schedule": run.schedule,
        "stable_lr_limit": run.stable_lr_limit,
        "steps": run.steps,
        "unit": run.unit,
        "status": run.status,
        "reason": run.reason,
        "final_theta": theta,
        "initial_cost": run.cost[0] if run.has_training_cost else None,
        "final_cost": run.cost[-1] if run.has_training_cost else None,
        "intercept": None,
        "coefficients": None,
        "optimum": None,
    }
    if (table := run.table) and theta is not None:
        summary |= {"model": table.model_name} | _fit_of(table, theta)
        if (optimum := run.optimum) is not None:
            facts = {"cost": table.cost_at(optimum), "unique": table.has_one_optimum}
            summary["optimum"] = _fit_of(table, optimum) | facts
    if (held := run.validation_cost) is not None:
        summary["validation"] = {
            "final_cost": held[~np.isnan(held)][-1],
            "lowest_cost": np.nanmin(held),
            "lowest_at": run.best_iteration,
        }
    return summary


def summary(runs: Sequence[Record], names: Sequence[str] = ()) -> dict[str, Any]:
    dataset = runs[0].dataset
    result: dict[str, Any] = jsonable(
        {
            "x": dataset and [feature.name for feature in dataset.features],
            "y": dataset and dataset.target.name,
            "rows_used": dataset and len(dataset.y),
            "rows_dropped": dataset and dataset.rows_dropped,
            "runs": [
                _run_summary(run, label) for run, label in zip(runs, names or labels(runs), strict=True)
            ],
        }
    )
    if dataset and dataset.target.labels:
        result["classes"] = list(dataset.target.labels)
    if dataset and len(dataset.target.labels) == 2:
        result["positive_class"] = dataset.target.labels[1]
    return result


def notes(runs: Sequence[Record], words: Words = WORDS) -> list[str]:
    """Choices made for the user, and warnings, each once. One that is not true of every run names its own."""
    found = list(runs[0].dataset.notes) if runs[0].dataset else []

    def said_of(run: Record) -> list[str]:
        return [words.say(remark) for remark in run.remarks]

    shared = set(said_of(runs[0])).intersection(*map(said_of, runs))
    for run, label, settings in zip(runs, labels(runs, words), settings_in_labels(runs), strict=True):
        for remark, note in zip(run.remarks, said_of(run), strict=True):
            names_its_run = settings == ["lr"] and "rate" in remark.fields
            found.append(
                note if note in shared or names_its_run else words.say("note.of_run", label=label, note=note)
            )
    return list(dict.fromkeys([*found, *on_bases(runs, words)]))


def on_bases(runs: Sequence[Record], words: Words) -> list[str]:
    polynomials = [run.table for run in runs if run.table and run.table.settings.degree > 1]
    default_bases = {
        table.settings.basis for table in polynomials if table.is_standardised and not table.asked.basis
    }
    return [words.say("note.two_bases")] if len(default_bases) > 1 else []


def _outcome(run: Record, words: Words) -> Message:
    outcome = run.outcome
    if run.problem and not run.table:
        names = run.problem.variables or run.problem.parameter_names(words.notation)
        pairs = zip(names, run.theta_at(run.steps), strict=True)
        position = [in_symbols("{name} = {value:7digits}", name=name, value=value) for name, value in pairs]
        outcome = message("outcome.at", outcome=outcome, position=position)
    if run.validation_cost is not None:
        lowest = np.nanmin(run.validation_cost)
        best = {"lowest": lowest, "unit": run.unit, "step": run.best_iteration}
        outcome = message("outcome.validated", outcome=outcome, **best)
    if run.table and run.table.classifies and len(run.held_out):
        from gdanim.story.explaining.results import scores_of  # most reports do without its many modules

        if scores := scores_of(run):
            right, rows = scores[1]
            outcome = message("outcome.held_out_accuracy", outcome=outcome, share=right / rows)
    return outcome


def _details(run: Record, in_label: Sequence[str]) -> list[Message]:
    details = []
    if "lr" in run.facets and "lr" not in in_label:
        details.append(run.facets["lr"].said)
    for name in ("schedule", "cost", "penalty"):
        if name in run.facets and run.facets[name].is_notable and name not in in_label:
            details.append(run.facets[name].said)
    if run.problem and run.problem.is_standardised and "scale" not in in_label:
        details.append(message("cost.standardised"))
    if run.stable_lr_limit:
        details.append(message("report.stable", limit=run.stable_lr_limit))
    return details


def _comparison(table: TableObjective, fits: Mapping[str, Fit]) -> Comparison:
    score = message(f"report.{table.score_name}")
    if not table.is_linear:
        return Comparison([score], {heading: [fit[table.score_name]] for heading, fit in fits.items()})
    terms = [verbatim(name) for name in table.coefficients.names]
    if len(terms) == len(table.dataset.features):  # then each is a slope
        dated = zip(terms, table.dataset.features, strict=True)
        terms = [message("report.per_day", term=term) if feature.is_date else term for term, feature in dated]
    names = [message("report.intercept"), *terms]
    if not table.has_coefficients:  # each class has its own
        classes = table.dataset.target.labels
        names = [message("report.of_class", label=label, term=name) for label in classes for name in names]
    columns = {heading: [*_in_one_list(fit), fit[table.score_name]] for heading, fit in fits.items()}
    return Comparison([*names, score], columns)


def _in_one_list(fit: Fit) -> Floats:
    return np.column_stack([np.atleast_1d(fit["intercept"]), np.atleast_2d(fit["coefficients"])]).ravel()


def _comparisons(runs: Sequence[Record], compared: Mapping[str, Fit], words: Words) -> list[Comparison]:
    """One for each cost, since each has an optimum of its own. `compared` goes with the first."""
    headings = labels(runs, words) if len(runs) > 1 else [words.say("report.descent")]
    comparisons: list[Comparison] = []
    for table in dict.fromkeys(run.table for run in runs if run.table):
        mine = {heading: run for heading, run in zip(headings, runs, strict=True) if run.table is table}
        fits: dict[str, Fit] = {
            heading: _fit_of(table, run.theta_at(run.steps)) for heading, run in mine.items()
        }
        if (optimum := next(iter(mine.values())).optimum) is not None:
            fits[words.say("report.exact")] = _fit_of(table, optimum)
        comparisons.append(_comparison(table, fits if comparisons else fits | dict(compared)))
    return comparisons


def heading_of(runs: Sequence[Record]) -> Message | None:
    if (dataset := runs[0].dataset) is None:
        return None
    features = [feature.name for feature in dataset.features]
    return message("report.heading", target=dataset.target.name, features=features, rows=len(dataset.y))


def text(runs: Sequence[Record], compared: Mapping[str, Fit] | None = None, words: Words = WORDS) -> str:
    """How each run ended, then its coefficients in the data's units beside the exact ones."""
    endings = [
        Ending(label, _details(run, in_label), _outcome(run, words))
        for run, label, in_label in zip(runs, labels(runs, words), settings_in_labels(runs), strict=True)
    ]
    return report(heading_of(runs), endings, _comparisons(runs, compared or {}, words), words)
