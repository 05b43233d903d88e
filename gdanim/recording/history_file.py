"""Histories as CSV: writing ours, and reading ours or anyone's."""

import csv
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from gdanim.arrays import Floats
from gdanim.data.histories import read_numbers
from gdanim.descent.record import Record
from gdanim.errors import InputError
from gdanim.files import PathLike
from gdanim.models.algebra import chunks
from gdanim.settings import MAX_RUNS
from gdanim.words.catalogue import WORDS
from gdanim.words.labels import labels

VERSION = 1
# The last column. On a run's first row it holds JSON: the format's version, and what θ means.
ABOUT = "gdanim"
_OWN_HEADINGS = ("run", "iteration", "cost", ABOUT)  # which a formula's variable must not take
_KINDS = ("cost", "validation_cost", "theta_", "intercept", "coef_")


@dataclass(frozen=True)
class SavedRun:
    """A run as a file gives it, before it meets its data."""

    names: list[str] | None
    values: Floats  # a row per iteration
    own: bool = False  # whether gdanim wrote it
    label: str | None = None
    status: str | None = None
    x: list[str] | None = None
    y: str | None = None
    seed: int = 0
    model: dict[str, Any] = field(default_factory=lambda: {"scale": "none"})


def _columns(run: Record) -> dict[str, Floats]:
    assert run.theta is not None and run.problem is not None
    columns = {"cost": run.cost}
    if run.validation_cost is not None:
        columns["validation_cost"] = run.validation_cost
    if (table := run.table) is None:
        variables = run.problem.variables or run.problem.parameter_names(WORDS.notation)
        headings = [f"theta_{name}" if name in _OWN_HEADINGS else name for name in variables]
        return columns | dict(zip(headings, run.theta.T, strict=True))
    columns |= {f"theta_{i}": values for i, values in enumerate(run.theta.T, table.model.first_number)}
    if not table.has_coefficients:
        return columns
    names = ["intercept", *(f"coef_{i}_{name}" for i, name in enumerate(table.coefficients.names, start=1))]
    return columns | dict(zip(names, table.coefficients.of(run.theta).T, strict=True))


def _about(run: Record, label: str) -> str:
    about: dict[str, Any] = {"version": VERSION, "label": label, "status": run.status}
    if table := run.table:
        about["x"] = [feature.name for feature in table.dataset.features]
        about["y"] = table.dataset.target.name
        about["model"] = {name: value for name, value in asdict(table.settings).items() if value is not None}
        about["seed"] = table.training.seed
    return json.dumps(about, ensure_ascii=False)


def write_history(runs: Sequence[Record], path: PathLike) -> None:
    """No cell starts with the user's text, so a spreadsheet finds no formula in it."""
    tables = [_columns(run) for run in runs]
    names = list(dict.fromkeys(name for table in tables for name in table))
    # A later run's extra columns go beside their kind.
    names.sort(
        key=lambda name: next((i for i, kind in enumerate(_KINDS) if name.startswith(kind)), len(_KINDS))
    )
    with open(path, "w", encoding="utf-8", errors="replace", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["run", "iteration", *names, ABOUT])
        for number, (run, label, table) in enumerate(zip(runs, labels(runs), tables, strict=True), start=1):
            about = _about(run, label)
            for part in chunks(len(run.cost), 10_000):
                iterations = run.iterations[part].tolist()
                columns = [
                    table[name][part].tolist() if name in table else [""] * len(iterations) for name in names
                ]
                for row in zip(iterations, *columns, strict=True):
                    writer.writerow([number, *row, about])
                    about = ""


def read_history(path: PathLike) -> list[SavedRun]:
    names, values, notes = read_numbers(path, remarks_in=ABOUT)
    if notes is None or names is None or "run" not in names:
        return [SavedRun(names, values)]
    numbers = values[:, names.index("run")]
    _, firsts = np.unique(numbers, return_index=True)
    if len(firsts) > MAX_RUNS:
        raise InputError(f"{path} holds {len(firsts):,} runs; the limit is {MAX_RUNS}.")
    return [
        _saved_run(path, names, values[numbers == numbers[first]], notes.get(first, ""))
        for first in firsts.tolist()
    ]


def _saved_run(path: PathLike, names: list[str], values: Floats, note: str) -> SavedRun:
    try:
        about = dict(json.loads(note))
        version = about["version"]
    except (ValueError, TypeError, KeyError):
        raise InputError(
            f"{path}: a run's first row has lost its {ABOUT!r} cell. Put it back, or delete that column."
        ) from None
    if version != VERSION:
        raise InputError(
            f"{path} is a history of version {version!r}, and this gdanim reads version {VERSION}. "
            "Upgrade gdanim."
        )
    if not isinstance(about.get("model"), dict):
        raise InputError(
            f"{path} is a landscape's history. --replay takes the history of a model on a table."
        )
    used = np.flatnonzero(~np.isnan(values).all(axis=0))  # runs of another degree have other columns
    facts = {key: about[key] for key in ("label", "status", "x", "y", "seed", "model") if key in about}
    return SavedRun([names[place] for place in used], values[:, used], own=True, **facts)
