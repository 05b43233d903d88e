"""When each row of a training log was written, in steps or in epochs."""

from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats, Mask
from gdanim.data.table import quoted
from gdanim.descent.record import Unit
from gdanim.errors import InputError
from gdanim.files import PathLike
from gdanim.recording.log_columns import EPOCHS, STEPS, Column, words_in
from gdanim.recording.recorded import LAST_STEP, Series

_LETTERS = {"i", "k", "t"}  # which count steps only if they are whole numbers
_RUNS = {"run", "model", "optimizer", "optimiser", "method", "experiment", "trial", "fold", "seed", "rank"}


class Clock(NamedTuple):
    name: str | None  # of its column; None if it counts the rows
    times: Floats
    unit: Unit = "step"
    notes: tuple[str, ...] = ()


def counting(columns: list[Column], subjects: set[str]) -> Column | None:
    """Of several, the finest: a global step goes before a batch's number."""
    found = [each for each in columns if each.subject in subjects and each.filled]
    return max(found, key=lambda each: len(np.unique(each.values[each.rows])), default=None)


def clock_of(columns: list[Column], drawn: list[Column], is_training: Mask) -> Clock:
    """Epochs, where there is a cost for each; otherwise steps, or else the rows of training."""
    rows = drawn[0].rows
    columns = [each for each in columns if not _is_a_setting(each)]
    letters = [each for each in columns if each.subject in _LETTERS and are_whole(each.values[rows])]
    steps, epochs = counting(columns, STEPS) or counting(letters, _LETTERS), counting(columns, EPOCHS)
    if epochs and (steps is None or _has_a_row_per_epoch(drawn, epochs)):
        return Clock(epochs.name, epochs.values, "epoch")
    if steps is None:
        return Clock(None, (is_training.cumsum() - 1.0).clip(0))
    if epochs and _restarts_with_each_epoch(steps.values[rows], epochs.values[rows]):
        return _end_to_end(steps, epochs, rows)
    return Clock(steps.name, steps.values)


def are_whole(times: Floats) -> bool:
    return bool(((times >= 0) & (times < LAST_STEP) & (times == times.round())).all())


def _is_a_setting(column: Column) -> bool:
    """As num_epochs is, which is the same on every row."""
    return len(column.values) > 1 and bool((column.values == column.values[0]).all())


def _has_a_row_per_epoch(drawn: list[Column], epochs: Column) -> bool:
    main, *others = (np.diff(epochs.values[column.rows]) for column in drawn)
    if "step" in words_in(drawn[0].name) or not are_whole(epochs.values[drawn[0].rows]):
        return False
    return bool((main == 1).all()) and all((rises >= 1).all() for rises in others)


def _restarts_with_each_epoch(steps: Floats, epochs: Floats) -> bool:
    rises, is_new_epoch = np.diff(steps), np.diff(epochs) > 0
    return bool(is_new_epoch.any() and (rises > 0).any() and (rises[is_new_epoch] <= 0).all())


def _end_to_end(steps: Column, epochs: Column, rows: Mask) -> Clock:
    """An epoch is as long as the log shows it to be. A row with no step, as of validation, is at its end."""
    logged, rises = steps.values[rows], np.diff(steps.values[rows])
    first, last = np.nanmin(logged), np.nanmax(logged)
    length = last - first + rises[rises > 0].min()
    within = np.where(rows, steps.values, np.fmin(steps.values, last))
    times = (epochs.values - np.nanmin(epochs.values)) * length + within
    note = f"{quoted(steps.name)} starts again in each epoch, which is taken to be {length:,.0f} steps long."
    return Clock(steps.name, times, notes=(note,))


def check_is_one_run(columns: list[Column], rows: Mask, clock: Clock, path: PathLike) -> None:
    """A count that runs on shows that it is one run, whatever else changes on the way."""
    if clock.name and (np.diff(clock.times[rows]) > 0).all():
        return
    for column in columns:
        is_about_runs = column.subject.removesuffix(" name") in _RUNS
        if is_about_runs and (count := len(np.unique(column.values[rows & column.rows]))) > 1:
            raise InputError(
                f"{path} holds several runs: {quoted(column.name)} has {count:,} values. Keep one run."
            )


def series_of(column: Column, clock: Clock, is_main: bool, path: PathLike) -> Series:
    """A row is superseded by any later one that is no further on."""
    times, values, name = clock.times[column.rows], column.values[column.rows], quoted(str(clock.name))
    if not are_whole(times):
        raise InputError(
            f"{path}: {name} must hold a whole number on every row with a {quoted(column.name)}."
        )
    is_last_word = times < np.append(np.minimum.accumulate(times[:0:-1])[::-1], np.inf)
    if is_main and clock.name and not is_last_word[0]:
        again = 1 + int(np.argmax(times[1:] <= times[0]))
        raise InputError(
            f"{path}: {name} is {times[again]:.0f} again after {times[again - 1]:.0f}, so the file may "
            f"hold several runs, or several rows for each {name}. Keep one run, or delete that column to "
            "draw the rows in turn."
        )
    return Series(times[is_last_word].astype(np.intp), values[is_last_word])
