"""Histories as CSV: writing ours, and reading ours or anyone's."""

import csv
import json
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from gdanim.arrays import Floats, Indices
from gdanim.data.histories import read_numbers
from gdanim.descent.record import Record
from gdanim.descent.retracing import defaults_in
from gdanim.errors import InputError
from gdanim.files import PathLike
from gdanim.models.algebra import chunks
from gdanim.registries import name_of
from gdanim.settings import MAX_SWEPT, ReadSettings
from gdanim.words.catalogue import WORDS
from gdanim.words.labels import labels

VERSION = 2
READABLE_VERSIONS = (1, 2)
# The last column. On a run's first row it holds JSON: the format's version, and what θ means.
ABOUT = "gdanim"
OWN_HEADINGS = ("run", "iteration", "cost", ABOUT)  # which a formula's variable must not take
CELLS_AT_ONCE = 200_000
_KINDS = ("cost", "validation_cost", "theta_", "intercept", "coef_")


@dataclass(frozen=True)
class SavedRun:
    """A run as a file gives it, before it meets its data."""

    names: list[str] | None
    values: Floats  # a row per iteration
    faults: dict[str, str] = field(default_factory=dict)  # by column, the error to raise if it is used
    labels: dict[str, Sequence[str]] = field(default_factory=dict)  # the words of each column of text
    own: bool = False  # whether gdanim wrote it; only then is any of the rest known
    label: str | None = None
    status: str | None = None
    unit: str | None = None  # given for a run of costs alone
    landscape: str | None = None
    data: str | None = None  # the name of a bundled set
    x: list[str] | None = None
    y: str | None = None
    seed: int = 0
    model: dict[str, Any] | None = None
    descent: dict[str, Any] | None = None  # the options that it was trained with
    defaults: dict[str, Any] | None = None  # what gdanim chose where those were silent
    steps: int | None = None
    reason: str = "steps"  # why it ended

    @property
    def is_path(self) -> bool:
        """Whether it is known to be on a landscape."""
        return self.own and self.model is None and self.unit is None

    @property
    def plain_names(self) -> list[str]:
        return [name.strip().lower() for name in self.names or ()]

    def column(self, name: str) -> Floats | None:
        return self.values[:, self.names.index(name)] if self.names and name in self.names else None

    def check_columns(self) -> None:
        if faults := [fault for name, fault in self.faults.items() if name.lower() != "run"]:
            raise InputError(faults[0])


_FACTS = {
    **dict.fromkeys(("label", "status", "reason", "unit", "landscape", "data", "y"), str),
    **{"x": list, "seed": int, "steps": int, "model": dict, "descent": dict, "defaults": dict},
}


def _is_whole(run: Record) -> bool:
    """Whether each row has a θ, from which its cost can be worked out again."""
    is_known = run.problem is not None and run.theta is not None and not run.own_cost
    return is_known and (run.table is None or np.array_equal(run.snapshots, run.iterations))


def _columns(run: Record) -> dict[str, tuple[Indices, Floats]]:
    """Each with its iterations, since a recorded loop may not give everything at every step."""
    columns = {"cost": (run.iterations, run.cost)} if run.has_training_cost else {}
    if run.validation_cost is not None:
        is_known = ~np.isnan(run.validation_cost)
        columns["validation_cost"] = (run.validation_iterations[is_known], run.validation_cost[is_known])
    return columns | {name: (run.snapshots, values) for name, values in _theta_columns(run).items()}


def heading_for(variable: str) -> str:
    return f"theta_{variable}" if variable in OWN_HEADINGS else variable


def _theta_columns(run: Record) -> dict[str, Floats]:
    table = run.table
    if run.theta is None:
        return {}
    if run.problem and table is None:
        variables = run.problem.variables or run.problem.parameter_names(WORDS.notation)
        return dict(zip(map(heading_for, variables), run.theta.T, strict=True))
    first_number = table.model.first_number if table else 0
    columns = {f"theta_{i}": values for i, values in enumerate(run.theta.T, first_number)}
    if table is None or not table.has_coefficients:
        return columns
    names = ["intercept", *(f"coef_{i}_{name}" for i, name in enumerate(table.coefficients.names, start=1))]
    return columns | dict(zip(names, table.coefficients.of(run.theta).T, strict=True))


def _options_in(settings: Any) -> dict[str, Any]:
    values = {item.name: getattr(settings, item.name) for item in fields(settings)}
    return {name: value for name, value in values.items() if value is not None}


def _about(run: Record, label: str) -> str:
    about: dict[str, Any] = {"version": VERSION, "label": label, "status": run.status}
    if not _is_whole(run):
        about["unit"] = run.unit
    elif table := run.table:
        about["data"] = table.dataset.target.bundled_set or None
        about["x"] = [feature.name for feature in table.dataset.features]
        about["y"] = table.dataset.target.name
        about["model"] = _options_in(table.asked)
        about["seed"] = table.training.seed
    elif run.problem:
        about["landscape"] = run.problem.typed
    plan, course = getattr(run, "plan", None), getattr(run, "course", None)
    if plan and course:  # only gdanim's own runs have these
        about |= {"descent": _options_in(plan.settings), "defaults": defaults_in(plan)}
        about |= {"steps": run.steps, "reason": course.reason}
    # A user's own rule or model is known only by its name, which no option takes.
    return json.dumps(about, ensure_ascii=False, default=lambda piece: f"your {name_of(piece)}")


def _cells(column: tuple[Indices, Floats] | None, iterations: Indices) -> list[Any]:
    """Empty where it has no value."""
    cells = np.full(len(iterations), "", dtype=object)
    if column:
        steps, values = column
        part = slice(*steps.searchsorted([iterations[0], iterations[-1] + 1]))
        cells[iterations.searchsorted(steps[part])] = values[part]
    return list(cells)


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
            every_step = np.unique(np.concatenate([run.iterations, run.validation_iterations, run.snapshots]))
            for part in chunks(len(every_step), max(1, CELLS_AT_ONCE // len(names))):
                iterations = every_step[part]
                columns = [_cells(table.get(name), iterations) for name in names]
                for row in zip(iterations.tolist(), *columns, strict=True):
                    writer.writerow([number, *row, about])
                    about = ""


def read_history(path: PathLike, read: ReadSettings) -> list[SavedRun]:
    names, values, notes, faults, words = read_numbers(path, read, remarks_in=ABOUT)
    if notes is None or names is None or "run" not in names:
        return [SavedRun(names, values, faults, words)]
    if faults:
        raise InputError(next(iter(faults.values())))
    numbers = values[:, names.index("run")]
    _, firsts = np.unique(numbers, return_index=True)
    if len(firsts) > MAX_SWEPT:
        raise InputError(f"{path} holds {len(firsts):,} runs; the limit is {MAX_SWEPT:,}.")
    return [
        _saved_run(path, names, values[numbers == numbers[first]], notes.get(first, ""))
        for first in firsts.tolist()
    ]


def needs_data(path: PathLike, otherwise: str = "") -> InputError:
    return InputError(
        f"Name the data that {path} was trained on, as in: gdanim render DATA.csv --replay {path} "
        f"(data= in Python). {otherwise}".strip()
    )


def _saved_run(path: PathLike, names: list[str], values: Floats, note: str) -> SavedRun:
    lost = InputError(
        f"{path}: a run's first row has lost its {ABOUT!r} cell. Put it back, or delete that column."
    )
    try:
        about = dict(json.loads(note))
        version = about["version"]
    except (ValueError, TypeError, KeyError, RecursionError):
        raise lost from None
    if version not in READABLE_VERSIONS:
        raise InputError(
            f"{path} is a history of version {version!r:.20}, and this gdanim reads up to version {VERSION}. "
            "Upgrade gdanim."
        )
    facts = {key: about[key] for key in _FACTS if about.get(key) is not None}
    if not all(isinstance(fact, _FACTS[key]) for key, fact in facts.items()):
        raise lost
    used = np.flatnonzero(~np.isnan(values).all(axis=0))  # runs of another degree have other columns
    return SavedRun([names[place] for place in used], values[:, used], own=True, **facts)
