"""A training log, such as Keras's or Lightning's CSVLogger writes, as a run of costs alone."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from gdanim.descent.record import Record
from gdanim.errors import InputError
from gdanim.files import PathLike
from gdanim.recording import theta_columns
from gdanim.recording.endings import LOST_CALLS
from gdanim.recording.history_file import SavedRun, needs_data
from gdanim.recording.log_clock import Clock, check_is_one_run, clock_of, counting, series_of
from gdanim.recording.log_columns import (
    EPOCHS,
    STEPS,
    Column,
    chosen_costs,
    columns_of,
    names_of,
    roles_by_row,
    split_by_role,
)
from gdanim.recording.recorded import NOTHING, Recorded, Series, from_file

LIGHTNINGS_NAME = "metrics"  # every run's, so only its folder tells it from another


def replay_log(saved: SavedRun, path: PathLike, y: str | int | None, label: str | None) -> Record:
    """`y` names the column to draw, where the names leave that open."""
    if y is None and (saved.names is None or theta_columns.may_hold_theta(saved.names)):
        raise needs_data(path, "To draw one column of costs alone, give its name or number as --y.")
    as_written, roles = columns_of(saved), roles_by_row(saved)
    columns = split_by_role(as_written, roles)
    training, validation = chosen_costs(columns, path, y)
    validation = validation and _while_training(validation, training, columns)
    drawn = [column for column in (training, validation) if column]
    clock = clock_of(columns, drawn, roles.get("training", np.ones(len(saved.values), dtype=bool)))
    for name in (*(column.name for column in drawn), clock.name):
        if name in saved.faults:
            raise InputError(saved.faults[name])
    check_is_one_run(as_written, drawn[0].rows, clock, path)
    notes = [f"Drawn from {names_of(drawn)} (see --y).", *clock.notes]
    series = [series_of(column, clock, column is drawn[0], path) for column in drawn]
    if len(series[0].steps) < drawn[0].filled:
        notes.append(
            f"The log goes back to an earlier {clock.unit}, as after a checkpoint; the later rows count."
        )
    if training and clock.name:
        series[0] = _with_lost_costs(series[0], drawn, clock, counting(columns, EPOCHS))
    source = Path(path)
    recorded = Recorded(
        cost=series[0] if training else NOTHING,
        validation=series[-1] if validation else NOTHING,
        label=(source.stem == LIGHTNINGS_NAME and source.parent.name) or source.stem,
        unit=clock.unit,
    )
    return replace(from_file(recorded, label), own_notes=tuple(notes))


def _while_training(validation: Column, training: Column | None, columns: list[Column]) -> Column:
    """Lightning logs a validation after training, perhaps of an earlier checkpoint, as one more step."""
    steps, epochs = counting(columns, STEPS), counting(columns, EPOCHS)
    rows = np.flatnonzero(validation.rows)
    if not (steps and epochs and len(rows) > 2):
        return validation
    if training and (steps.values[training.rows] >= steps.values[rows[-1]]).any():
        return validation
    rises = np.diff(steps.values[rows])
    if not (rises[-1] == 1 < rises[:-1].min() and epochs.values[rows[-1]] > epochs.values[rows[-2]]):
        return validation
    values = validation.values.copy()
    values[rows[-1]] = np.nan
    return validation._replace(values=values)


def _with_lost_costs(costs: Series, drawn: list[Column], clock: Clock, epochs: Column | None) -> Series:
    """pandas writes NaN as an empty cell. It still shows, since training goes on without any cost."""
    if len(costs.steps) < 2:
        return costs
    due = costs.steps[-1] + (costs.steps[-1] - costs.steps[-2]) * np.arange(1, LOST_CALLS + 1)
    is_later = np.arange(len(clock.times)) > np.flatnonzero(drawn[0].rows)[-1]
    is_later &= clock.times >= due[0]
    if epochs:
        is_later &= epochs.rows
    is_still_scored = np.isfinite(drawn[-1].values[is_later]).any()
    if is_still_scored or not (clock.times[is_later] >= due[-1]).any():
        return costs
    return Series(np.append(costs.steps, due), np.append(costs.values, np.full(len(due), np.nan)))
