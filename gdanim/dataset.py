"""The numbers that a model is fitted to, as they pass from the readers to the engine and the scene."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Variable:
    """What a column's numbers stand for."""

    name: str
    is_date: bool = False  # the numbers are days since 1970-01-01
    labels: tuple[str, ...] = ()  # for classes: the label coded 0, the label coded 1, ...


@dataclass(frozen=True, eq=False)
class Dataset:
    """At least two complete, finite rows."""

    x: Floats  # (rows, features)
    y: Floats  # (rows,)
    features: tuple[Variable, ...]
    target: Variable
    name: str = "descent"  # the file's stem or the bundled name; default outputs are named after it
    rows_dropped: int = 0
    notes: tuple[str, ...] = ()  # choices made for the user, and what was left out
