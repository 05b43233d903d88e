"""Points that were added, moved or removed, and the table that results.

An edit is "ROW:X,Y", with a number for each feature and then y, or "ROW:" for a row that is removed. Rows
count from 0 among those in use, and a later number adds one. A class is given by its label, since its code
changes with --positive and with the classes that are left.
"""

import csv
from dataclasses import replace
from pathlib import Path

import numpy as np

from gdanim import api, settings
from gdanim.data.dataset import Dataset, Variable
from gdanim.errors import InputError
from gdanim.jobs.job import Job, Table
from gdanim.jobs.saving import typed_in
from gdanim.parsers import point, whole

MOST_ROWS = 5_000  # beyond which single points cannot be told apart
LAST_DAY = 2_932_896  # of the year 9999, counted from 1970
FIRST_DAY = -719_162
OF_OTHER_COLUMNS = "The edited points belong to other columns or classes. Restore the points."
_DECIDE_THE_ROWS = (*settings.names_in(settings.ReadSettings), "model", "cost", "positive")


def can_edit(dataset: Dataset) -> bool:
    names = [variable.name for variable in (*dataset.features, dataset.target)]
    return len(dataset.y) <= MOST_ROWS and len(set(names)) == len(names)


def _unedited(job: Job, run: Table) -> Dataset:
    if job.landscape is not None:
        raise InputError("A landscape has no points to edit.")
    options = {name: value for name, value in run.items() if name in _DECIDE_THE_ROWS}
    dataset = api.fit(job.x or None, job.y, data=job.data, steps=0, **options).dataset
    assert dataset is not None
    return dataset


def _code_of(label: str, target: Variable) -> int:
    labels = target.labels
    if label in labels:
        return labels.index(label)
    is_one_against_the_rest = labels[0] == f"not {labels[1]}"
    if is_one_against_the_rest and not label.startswith("not "):
        return 0
    raise InputError(OF_OTHER_COLUMNS)


def _values_in(cells: str, dataset: Dataset) -> list[float]:
    if not cells:
        return []
    *x, y = cells.split(",", len(dataset.features))  # a label may hold commas
    if len(x) != len(dataset.features):
        raise InputError(OF_OTHER_COLUMNS)
    return list(point([*x, _code_of(y, dataset.target) if dataset.target.labels else y]))


def _edited(dataset: Dataset, edits: list[str]) -> tuple[Dataset, list[int]]:
    variables = (*dataset.features, dataset.target)
    rows = dict(enumerate(np.column_stack([dataset.x, dataset.y]).tolist()))
    for edit in edits:
        number, _, cells = edit.partition(":")
        try:
            rows[whole(0, 10**6)(number)] = _values_in(cells, dataset)
        except ValueError as error:
            raise InputError(f"An edited point {error}.") from None
    kept = sorted(number for number, values in rows.items() if values)
    table = np.array([rows[number] for number in kept]).reshape(-1, len(variables))
    for variable, column in zip(variables, table.T, strict=True):
        if variable.labels:
            column[:] = column.round().clip(0, len(variable.labels) - 1)
        elif variable.is_date:
            column[:] = column.clip(FIRST_DAY, LAST_DAY)
    return replace(dataset, x=table[:, :-1], y=table[:, -1]), kept


def write_edited(job: Job, run: Table, edits: list[str], path: Path) -> tuple[list[str], list[int]]:
    """Write the job's rows with the edits made. Returns the columns' names and the rows' numbers."""
    original = _unedited(job, run)
    if not can_edit(original):
        raise InputError(f"Points can be edited in up to {MOST_ROWS:,} rows, of columns with distinct names.")
    dataset, rows = _edited(original, edits)
    columns = typed_in(dataset)["data"]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
    return list(columns), rows
