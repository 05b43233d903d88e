"""The columns of a training log: what their names say, and which of them are the costs."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats, Mask
from gdanim.data.table import listed, quoted
from gdanim.errors import InputError, did_you_mean
from gdanim.files import PathLike
from gdanim.recording.history_file import SavedRun, needs_data

# The words of a column's name.
_ROLES = {
    "validation": {"val", "valid", "validation", "validate", "eval", "evaluation", "dev"},
    "test": {"test", "testing"},
    "training": {"train", "training", "tr", "trn"},
}
_CADENCES = {"step", "batch", "epoch"}
_FILLERS = {"avg", "average", "mean", "running", "total", "hist", "history", "metrics"}
_COSTS = {"loss", "losses", "cost", "j", "objective"}
_ERRORS = {"mse", "rmse", "mae", "sse", "nll", "error", "err", "crossentropy", "logloss"}
_SCORES = {"acc", "accuracy", "precision", "recall", "f1", "auc", "auroc", "r2", "iou", "bleu"}
_NUMBERING = {"global", "n", "no", "nr", "num", "number", "id", "idx", "index", "count"}
STEPS = {"step", "steps", "iter", "iters", "iteration", "iterations", "it", "update", "updates", "batch"}
EPOCHS = {"epoch", "epochs"}
MOST_LISTED = 8


class Column(NamedTuple):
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

    @property
    def subject(self) -> str:
        """What it numbers, if anything: "step" for trainer/global_step, and "epoch" for Epoch #."""
        return " ".join(word for word in words_in(self.name.rpartition("/")[2]) if word not in _NUMBERING)


def words_in(name: str) -> list[str]:
    name = re.sub(r"/dataloader_idx_\d+", "", name)
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def _role_in(name: str) -> str | None:
    return next((role for role, known in _ROLES.items() if known.intersection(words_in(name))), None)


def _column(name: str, values: Floats) -> Column:
    measure = frozenset(words_in(name)).difference(*_ROLES.values(), _CADENCES, _FILLERS)
    return Column(name, values, _role_in(name) or "training", measure)


def columns_of(saved: SavedRun) -> list[Column]:
    names = saved.names or [f"column {place + 1}" for place in range(saved.values.shape[1])]
    return [_column(*pair) for pair in zip(names, saved.values.T, strict=True)]


def roles_by_row(saved: SavedRun) -> dict[str, Mask]:
    """The rows of each role, if a column such as phase or split says train on some and val on others."""
    for name, labels in saved.labels.items():
        if 1 < len(labels) <= len(_ROLES) and len({*map(_role_in, labels)} - {None}) == len(labels):
            codes = np.asarray(saved.column(name))
            return {str(_role_in(label)): codes == code for code, label in enumerate(labels)}
    return {}


def split_by_role(columns: list[Column], roles: dict[str, Mask]) -> list[Column]:
    """As if the log had a train_loss and a val_loss. The columns keep their places, for --y."""

    def part(column: Column, role: str) -> Column:
        return column._replace(values=np.where(roles.get(role, False), column.values, np.nan), role=role)

    def is_shared(column: Column) -> bool:
        return bool(roles) and not _role_in(column.name) and column.subject not in STEPS | EPOCHS

    held_out = [
        part(each, role) for role in roles if role != "training" for each in filter(is_shared, columns)
    ]
    return [part(each, "training") if is_shared(each) else each for each in columns] + held_out


def names_of(columns: Sequence[Column]) -> str:
    return listed(list(dict.fromkeys(column.name for column in columns)), MOST_LISTED)


def chosen_costs(
    columns: list[Column], path: PathLike, y: str | int | None
) -> tuple[Column | None, Column | None]:
    """The training cost and the validation cost of the same measure. One of them may be missing."""
    named = None if y is None else _named(columns, path, y)
    columns = [column for column in columns if column.filled]
    measure = named.measure if named else _main_measure(columns, path)
    alike = {
        role: [each for each in columns if each.measure == measure and each.role == role] for role in _ROLES
    }
    # Lightning counts these by validation batches, which have nothing to do with the steps of training.
    if any(each.subject in EPOCHS for each in columns):
        alike["validation"] = [each for each in alike["validation"] if "step" not in words_in(each.name)]
    held_out = alike["validation"] or [each for each in alike["test"] if each.filled > 1]
    if named and named.role == "training":
        alike["training"] = [named]
    elif named and (named.role == "test" or named.name in [each.name for each in held_out]):
        held_out = [named]
    if not (alike["training"] or held_out):
        raise InputError(f"{path} has no cost from training: only {names_of(columns)}.")
    return _one_of(alike["training"], path), _one_of(held_out, path)


def _named(columns: list[Column], path: PathLike, y: str | int) -> Column:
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


def _main_measure(columns: list[Column], path: PathLike) -> frozenset[str]:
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
        f"{path} has no column of training costs, such as loss or train_loss; it has {names_of(columns)}. "
        "Name one with --y or, if these are θ, name the data that they were trained on."
    )


def _one_of(columns: list[Column], path: PathLike) -> Column | None:
    """Of one cost that was logged both by step and by epoch, the more detailed."""
    curves = [each for each in columns if each.filled > 1] or columns
    names = {"_".join(re.split(r"_(?:step|epoch)\b", each.name.lower())).strip("_") for each in curves}
    if len(names) > 1:
        raise _several(curves, path)
    return max(curves, key=lambda column: column.filled, default=None)


def _several(columns: list[Column], path: PathLike) -> InputError:
    return InputError(f"{path} has several costs: {names_of(columns)}. Name the one to draw with --y.")
