"""The points at which a model is asked for predictions, and how a classifier's answers are drawn."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from gdanim.arrays import Floats, Indices
from gdanim.data.dataset import Dataset
from gdanim.models.sampling import sample_rows

CURVE_POINTS = 240
GRID_SIDE = 64
SAMPLE_ROWS = 600
MARGIN = 0.05


@dataclass(frozen=True, eq=False)
class Probes:
    """Along one feature, on a grid over two (for classes), or else a sample of the rows."""

    kind: Literal["curve", "grid", "rows"]
    points: Floats  # (count, features)
    columns: tuple[int, ...]  # the features that vary: a column of ones is not drawn
    axes: tuple[Floats, ...] = ()
    rows: Indices | None = None


@dataclass(frozen=True, eq=False)
class Scores:
    """Says that a classifier's outputs are its own numbers, which are not known to be probabilities."""

    levels: Floats  # the number that stands for each class, on the outputs' scale
    threshold: float = 0.5  # one output means the second class above this; of several, the largest wins


def _across(values: Floats, count: int) -> Floats:
    low, high = values.min(), values.max()
    return np.linspace(low - MARGIN * (high - low), high + MARGIN * (high - low), count)


def probes_for(dataset: Dataset, classes: bool, rows: Indices | None = None) -> Probes:
    """Where they are a sample of the rows, `rows` stands in for the usual one."""
    columns = tuple(np.flatnonzero(dataset.x.min(axis=0) < dataset.x.max(axis=0)).tolist())
    if len(columns) == 1 or (len(columns) == 2 and classes):
        axes = tuple(
            _across(dataset.x[:, j], CURVE_POINTS if len(columns) == 1 else GRID_SIDE) for j in columns
        )
        points = np.tile(dataset.x[0], (len(axes[0]) ** len(axes), 1))
        points[:, columns] = np.column_stack([axis.ravel() for axis in np.meshgrid(*axes)])
        return Probes("curve" if len(columns) == 1 else "grid", points, columns, axes)
    rows = sample_rows(len(dataset.y), SAMPLE_ROWS) if rows is None else rows
    return Probes("rows", dataset.x[rows], columns, rows=rows)
