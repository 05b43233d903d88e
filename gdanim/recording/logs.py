"""A training log, such as Keras's or Lightning's CSVLogger writes, as a run of costs alone."""

import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats, Mask
from gdanim.data.table import quoted
from gdanim.descent.record import Record, Unit
from gdanim.errors import InputError, did_you_mean
from gdanim.files import PathLike
from gdanim.recording import theta_columns
from gdanim.recording.endings import LOST_CALLS
from gdanim.recording.history_file import SavedRun, needs_data
from gdanim.recording.recorded import LAST_STEP, NOTHING, Recorded, Series, from_file

# The words of a column's name.
_ROLES = {
    "validation": {"val", "valid", "validation", "eval", "dev"},
    "test": {"test", "testing"},
    "training": {"train", "training", "tr", "trn"},
}
_CADENCES = {"step", "batch", "epoch"}
_FILLERS = {"avg", "average", "mean", "running", "total", "hist", "history", "metrics"}
_COSTS = {"loss", "losses", "cost", "j", "objective"}
_ERRORS = {"mse", "rmse", "mae", "sse", "nll", "error", "err", "crossentropy", "logloss"}
_SCORES = {"acc", "accuracy", "precision", "recall", "f1", "auc", "auroc", "r2", "iou", "bleu"}
_STEP = re.compile(r"(.*/)?_?((global|num)[ _])?(step|iter|iteration|update)s?|[ikt]|it|batch")
_EPOCH = re.compile(r"(.*/)?epochs?")
LIGHTNINGS_NAME = "metrics"  # every run's, so only its folder tells it from another
MOST_LISTED = 8


class _Column(NamedTuple):
    name: str
    values: Floats  # NaN where the cell is empty
    role: str
    measure: frozenset[str]  # what it is of: the words that train_loss_step and val_loss share

    @property
    def rows(self) -> Mask:
        return ~np.isnan(self.values)

    @property
    def filled(self) -> int:
        return int(self.rows.sum())


def _words_in(name: str) -> list[str]:
    name = re.sub(r"/dataloader_idx_\d+", "", name)
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def _column(name: str, values: Floats) -> _Column:
    words = set(_words_in(name))
    role = next((role for role, known in _ROLES.items() if words & known), "training")
    return _Column(name, values, role, frozenset(words.difference(*_ROLES.values(), _CADENCES, _FILLERS)))


def _listed(columns: list[_Column]) -> str:
    names = [quoted(column.name) for column in columns[:MOST_LISTED]]
    return ", ".join(names + ["…"] * (len(columns) > MOST_LISTED))


def replay_log(saved: SavedRun, path: PathLike, y: str | int | None, label: str | None) -> Record:
    """`y` names the column to draw, where the names leave that open."""
    names = saved.names or [f"column {place + 1}" for place in range(saved.values.shape[1])]
    columns = [_column(*pair) for pair in zip(names, saved.values.T, strict=True)]
    if y is None and (saved.names is None or theta_columns.may_hold_theta(names)):
        raise needs_data(path, "To draw one column of costs alone, give its name or number as --y.")
    training, validation = _chosen(columns, path, y)
    validation = validation and _while_training(validation, columns)
    drawn = [column for column in (training, validation) if column]
    counter, unit = _counter(columns, drawn)
    for column in (*drawn, counter):
        if column and column.name in saved.faults:
            raise InputError(saved.faults[column.name])
    notes = [f"Drawn from {_listed(drawn)} (see --y)."]
    series = [_series(column, counter, column is drawn[0], path) for column in drawn]
    if len(series[0].steps) < drawn[0].filled:
        notes.append(f"The log goes back to an earlier {unit}, as after a checkpoint; the later rows count.")
    if training and counter:
        series[0] = _with_lost_costs(series[0], training, counter, columns)
    source = Path(path)
    recorded = Recorded(
        cost=series[0] if training else NOTHING,
        validation=series[-1] if validation else NOTHING,
        label=(source.stem == LIGHTNINGS_NAME and source.parent.name) or source.stem,
        unit=unit,
    )
    return replace(from_file(recorded, label), own_notes=tuple(notes))


# Which columns are the costs.


def _chosen(
    columns: list[_Column], path: PathLike, y: str | int | None
) -> tuple[_Column | None, _Column | None]:
    """The training cost and the validation cost of the same measure. One of them may be missing."""
    named = None if y is None else _named(columns, path, y)
    columns = [column for column in columns if column.filled]
    measure = named.measure if named else _main_measure(columns, path)
    alike = {
        role: [each for each in columns if each.measure == measure and each.role == role] for role in _ROLES
    }
    # Lightning counts these by validation batches, which have nothing to do with the steps of training.
    if any(_EPOCH.fullmatch(each.name.lower()) for each in columns):
        alike["validation"] = [each for each in alike["validation"] if "step" not in _words_in(each.name)]
    held_out = alike["validation"] or [each for each in alike["test"] if each.filled > 1]
    if named and named.role == "training":
        alike["training"] = [named]
    elif named and (named.role == "test" or named.name in [each.name for each in held_out]):
        held_out = [named]
    if not (alike["training"] or held_out):
        raise InputError(f"{path} has no cost from training: only {_listed(columns)}.")
    return _one_of(alike["training"], path), _one_of(held_out, path)


def _named(columns: list[_Column], path: PathLike, y: str | int) -> _Column:
    wanted = str(y).strip().lower()
    found = [each for each in columns if each.name.lower() == wanted]
    found = found or [each for place, each in enumerate(columns, start=1) if str(place) == wanted]
    if not found:
        hint = did_you_mean(str(y), [each.name for each in columns])
        raise needs_data(path, f"As a log of costs, it has no column {quoted(str(y))}.{hint}")
    if not found[0].filled:
        raise InputError(f"{path}: {quoted(found[0].name)} holds no numbers.")
    if found[0].measure & _SCORES and not found[0].measure & _COSTS:
        raise InputError(f"{quoted(found[0].name)} is a score, where higher is better. --y must name a cost.")
    return found[0]


def _main_measure(columns: list[_Column], path: PathLike) -> frozenset[str]:
    """A plain loss goes before one of its parts, and that before an error that is only watched."""
    columns_in_play = [each for each in columns if each.role != "test" or each.filled > 1]
    for candidates in (
        [each for each in columns_in_play if each.measure and each.measure <= _COSTS],
        [each for each in columns_in_play if each.measure & _COSTS],
        [each for each in columns_in_play if each.measure & _ERRORS],
    ):
        if len({each.measure for each in candidates}) > 1:
            raise _several(candidates, path)
        if candidates:
            return candidates[0].measure
    raise InputError(
        f"{path} has no column of training costs, such as loss or train_loss; it has {_listed(columns)}. "
        "Name one with --y or, if these are θ, name the data that they were trained on."
    )


def _one_of(columns: list[_Column], path: PathLike) -> _Column | None:
    """Of one cost that was logged both by step and by epoch, the more detailed."""
    curves = [each for each in columns if each.filled > 1] or columns
    names = {"_".join(re.split(r"_(?:step|epoch)\b", each.name.lower())).strip("_") for each in curves}
    if len(names) > 1:
        raise _several(curves, path)
    return max(curves, key=lambda column: column.filled, default=None)


def _several(columns: list[_Column], path: PathLike) -> InputError:
    return InputError(f"{path} has several costs: {_listed(columns)}. Name the one to draw with --y.")


# Which column counts the time.


def _counting(columns: list[_Column], pattern: re.Pattern[str]) -> _Column | None:
    """Of several, the finest: a global step goes before a batch's number."""
    found = [each for each in columns if pattern.fullmatch(each.name.lower()) and each.filled]
    return max(found, key=lambda each: len(np.unique(each.values[each.rows])), default=None)


def _while_training(validation: _Column, columns: list[_Column]) -> _Column:
    """Lightning logs a validation after training, perhaps of an earlier checkpoint, as one more step."""
    steps, epochs = _counting(columns, _STEP), _counting(columns, _EPOCH)
    rows = np.flatnonzero(validation.rows)
    if not (steps and epochs and len(rows) > 2):
        return validation
    rises = np.diff(steps.values[rows])
    if not (rises[-1] == 1 < rises[:-1].min() and epochs.values[rows[-1]] > epochs.values[rows[-2]]):
        return validation
    values = validation.values.copy()
    values[rows[-1]] = np.nan
    return validation._replace(values=values)


def _counter(columns: list[_Column], drawn: list[_Column]) -> tuple[_Column | None, Unit]:
    """Epochs, where there is a cost for each; otherwise steps, or else the rows."""
    steps, epochs = _counting(columns, _STEP), _counting(columns, _EPOCH)
    if epochs and (steps is None or _has_a_row_per_epoch(drawn, epochs)):
        return epochs, "epoch"
    return steps, "step"


def _has_a_row_per_epoch(drawn: list[_Column], epochs: _Column) -> bool:
    main, *others = (np.diff(epochs.values[column.rows]) for column in drawn)
    is_by_step = "step" in _words_in(drawn[0].name)
    return not is_by_step and bool((main == 1).all()) and all((rises >= 1).all() for rises in others)


def _with_lost_costs(costs: Series, column: _Column, counter: _Column, columns: list[_Column]) -> Series:
    """A long file's nan is read as an empty cell. It still shows, since training goes on without a cost."""
    is_later = np.arange(len(column.values)) > np.flatnonzero(column.rows)[-1]
    for each in columns:
        if each is counter or _EPOCH.fullmatch(each.name.lower()):
            is_later &= np.isfinite(each.values)
    due = costs.steps[-1] + np.diff(costs.steps, prepend=-1)[-1] * np.arange(1, LOST_CALLS + 1)
    if len(costs.steps) < 2 or not (counter.values[is_later] >= due[-1]).any():
        return costs
    return Series(np.append(costs.steps, due), np.append(costs.values, np.full(len(due), np.nan)))


def _series(column: _Column, counter: _Column | None, is_main: bool, path: PathLike) -> Series:
    """A row is superseded by any later one that is no further on."""
    values = column.values[column.rows]
    if counter is None:
        return Series(np.flatnonzero(column.rows), values)
    counts, name = counter.values[column.rows], quoted(counter.name)
    if not ((counts >= 0) & (counts < LAST_STEP) & (counts == counts.round())).all():
        raise InputError(
            f"{path}: {name} must hold a whole number on every row with a {quoted(column.name)}."
        )
    is_last_word = counts < np.append(np.minimum.accumulate(counts[:0:-1])[::-1], np.inf)
    if is_main and not is_last_word[0]:
        again = 1 + int(np.argmax(counts[1:] <= counts[0]))
        raise InputError(
            f"{path}: {name} is {counts[again]:.0f} again after {counts[again - 1]:.0f}, so the file may "
            f"hold several runs, or several rows for each {name}. Keep one run, or delete that column to "
            "draw the rows in turn."
        )
    return Series(counts[is_last_word].astype(np.intp), values[is_last_word])
