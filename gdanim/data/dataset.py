"""The numbers that a model is fitted to, as they pass from the readers to the engine and the scene."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdanim.arrays import Floats
from gdanim.errors import InputError
from gdanim.files import printable_repr
from gdanim.words.columns import namesakes_among

FIRST_YEAR = 1969  # of the hundred that two digits stand for, as in strptime


def days_from(dates: NDArray[Any]) -> Floats:
    """Since the start of 1970."""
    return (dates.astype("datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "D")


class Writing(NamedTuple):
    """How a column's cells were written, so that a value typed later can be read alike."""

    decimal: str | None = "."  # None where the table leaves it open
    unit: str = ""
    day_first: bool | None = None  # None where the table leaves it open
    first_year: int = FIRST_YEAR
    numbering: str = ""  # the way in which its numbers stood for dates
    has_fiscal_years: bool = False


@printable_repr
@dataclass(frozen=True)
class Variable:
    """What a column's numbers stand for."""

    name: str
    is_date: bool = False  # the numbers are days since 1970-01-01
    labels: tuple[str, ...] = ()  # for classes: the label coded 0, the label coded 1, ...
    writing: Writing = field(default=Writing(), compare=False, repr=False)
    bundled_set: str = field(default="", compare=False, repr=False)  # if it is from one, which has its label
    namesakes: tuple[str, ...] = field(
        default=(), compare=False, repr=False
    )  # columns in use that read alike

    def numbers_from(self, values: NDArray[Any]) -> Floats:
        """New values of this variable, coded as the column was."""
        try:
            if self.labels and values.dtype.kind not in "fiu":
                labels = [label.lower() for label in self.labels]
                return np.array([labels.index(str(value).strip().lower()) for value in values], dtype=float)
            if self.is_date and values.dtype.kind not in "fiu":
                return days_from(values)
            if np.isfinite(numbers := values.astype(float)).all():
                return numbers
        except (TypeError, ValueError):
            pass
        wanted = " or ".join(self.labels) or (
            "dates such as 2024-03-31" if self.is_date else "finite numbers"
        )
        raise InputError(f"To predict, {self.name!r} takes {wanted}.")


def _with_namesakes(variable: Variable, namesakes: tuple[str, ...]) -> Variable:
    return variable if namesakes == variable.namesakes else replace(variable, namesakes=namesakes)


@printable_repr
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

    def __post_init__(self) -> None:
        variables = (*self.features, self.target)
        namesakes = namesakes_among([variable.name for variable in variables])
        *features, target = map(_with_namesakes, variables, namesakes)
        object.__setattr__(self, "features", tuple(features))
        object.__setattr__(self, "target", target)

    def has_rows_of(self, other: "Dataset") -> bool:
        return self is other or (np.array_equal(self.x, other.x) and np.array_equal(self.y, other.y))

    def points_from(self, x: Any) -> Floats:
        """New points to predict at, as (points, features). Named columns are matched by name."""
        names = [feature.name for feature in self.features]
        if set(names) <= set(x if isinstance(x, dict) else getattr(x, "columns", ())):
            columns = [np.atleast_1d(np.asarray(x[name])) for name in names]
        else:
            table = np.asarray(x)
            if table.ndim < 2:
                table = table.reshape((-1, 1) if len(names) == 1 else (1, -1))
            if table.shape[1:] != (len(names),):
                raise InputError(f"To predict, give one value for each of: {', '.join(names)}.")
            columns = list(table.T)
        return np.column_stack([f.numbers_from(c) for f, c in zip(self.features, columns, strict=True)])
