"""What the panels may ask of any run: its costs, its θ if it has any, and its predictions."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gdanim.dataset import Dataset, Floats, Indices
from gdanim.descent.landscape import Landscape
from gdanim.descent.probes import Probes, Scores, probes_for
from gdanim.descent.problem import Problem
from gdanim.errors import InputError
from gdanim.files import printable_repr
from gdanim.notation import counted, significant


def _last_up_to(iterations: Indices | Floats, moment: float) -> int:
    # Searching whole numbers for a float would convert the whole array, every frame.
    return max(int(iterations.searchsorted(iterations.dtype.type(moment), side="right")) - 1, 0)


def between(iterations: Indices | Floats, rows: Floats, moment: float, geometric: bool = False) -> Any:
    """The row at a moment, in a straight line between its neighbours. A run that has ended stays put.

    `geometric` is for a line that is straight on a log axis.
    """
    index = _last_up_to(iterations, moment)
    if index == len(iterations) - 1 or moment <= iterations[index]:
        return rows[index]
    share = (moment - iterations[index]) / (iterations[index + 1] - iterations[index])
    before, after = rows[index], rows[index + 1]
    return before * (after / before) ** share if geometric else before + share * (after - before)


@printable_repr
@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Record:
    """Row k of `cost` belongs to `iterations[k]`; row k of `theta` and `sampled` to `snapshots[k]`."""

    cost: Floats
    iterations: Indices
    snapshots: Indices
    theta: Floats | None = None
    validation_cost: Floats | None = None
    dataset: Dataset | None = None
    problem: Problem | Landscape | None = None  # what θ means, where that is known
    sampled: Floats | None = None  # predictions at the probes, for a model that only its owner can run
    scores: Scores | None = None  # for a classifier whose predictions are not probabilities
    name: str | None = None  # the label that the user gave
    status: str = "stopped"
    own_cost: bool = False  # whether the user computed the cost, by a formula unknown to us

    @property
    def steps(self) -> int:
        return int(self.iterations[-1])

    @property
    def label(self) -> str:
        return self.name or "your loop"

    @property
    def trouble(self) -> str | None:
        """Why the run went wrong, in a sentence; None if it did not."""
        return "The cost grows without bound." if self.status == "diverged" else None

    @property
    def notes(self) -> list[str]:
        """What the user should know about how the run ended, and about its cost."""
        notes = list(self.problem.notes) if self.problem else []
        if self.trouble:
            notes.insert(0, ("Diverged: " if self.status == "diverged" else "") + self.trouble)
        return notes

    @cached_property
    def runs_away(self) -> bool:
        """Whether θ ends up far beyond any useful view: it diverges, or falls ever faster off a landscape."""
        if self.status == "diverged" or not isinstance(self.problem, Landscape) or self.theta is None:
            return self.status == "diverged"
        strides = np.abs(np.diff(self.theta, axis=0)).max(axis=1)
        return self.has_sunk and strides[-1] > max(10 * strides[0], 0.99 * strides.max())

    @property
    def has_sunk(self) -> bool:
        """Whether the cost ends below both its start and zero, as only a landscape's can."""
        return bool(self.cost[-1] < min(self.cost[0], 0))

    @property
    def optimum(self) -> Floats | None:
        """The exact optimum; of many, the nearest to where the run ends, or starts if it diverges."""
        return self._model().optimum_near(self.theta_at(0 if self.status == "diverged" else self.steps))

    @property
    def best_iteration(self) -> int:
        """Where the validation cost is lowest."""
        if self.validation_cost is None:
            raise InputError("This run has no validation cost. Pass validation=0.2 to hold rows out.")
        return int(self.iterations[np.nanargmin(self.validation_cost)])

    @property
    def classifies(self) -> bool:
        if isinstance(self.problem, Problem):
            return self.problem.logistic or self.scores is not None
        return self.dataset is not None and bool(self.dataset.target.labels)

    @cached_property
    def probes(self) -> Probes:
        assert self.dataset is not None
        return probes_for(self.dataset, self.classifies)

    def row_at(self, moment: float) -> int:
        """The row of `cost` for the last real iteration up to `moment`."""
        return _last_up_to(self.iterations, moment)

    def snapshot_at(self, moment: float) -> int:
        """The same for `theta`."""
        return _last_up_to(self.snapshots, moment)

    def theta_at(self, moment: float) -> Floats:
        assert self.theta is not None
        theta: Floats = between(self.snapshots, self.theta, moment)
        return theta

    def real_theta_at(self, moment: float) -> Floats:
        """θ as last recorded up to `moment`: readouts never show values between steps."""
        assert self.theta is not None
        theta: Floats = self.theta[self.snapshot_at(moment)]
        return theta

    @cached_property
    def _probe_design(self) -> Floats:
        return self._model().basis.design(self.probes.points)

    def probe_at(self, moment: float) -> Floats:
        """Predictions at the probes: a value each, or a row of class scores each."""
        if self.sampled is not None:
            return np.asarray(between(self.snapshots, self.sampled, moment), dtype=float)
        return self._model().output(self._probe_design @ self.theta_at(moment))

    @property
    def has_predictions(self) -> bool:
        return self.sampled is not None or isinstance(self.problem, Problem)

    def _model(self) -> Problem:
        if not isinstance(self.problem, Problem):
            raise InputError(
                "This run is not a linear or logistic model of a table, so it has no coefficients."
            )
        return self.problem

    @property
    def intercept(self) -> float:
        """The final intercept, in the data's units."""
        return float(self._model().plain(self.theta_at(self.steps))[0])

    @property
    def coefficients(self) -> Floats:
        """The final coefficients in the data's units: x, x², … for each feature in turn."""
        return self._model().plain(self.theta_at(self.steps))[1:]

    def predict(self, x: Any) -> Floats:
        """The final model at new points, in the data's units; probabilities for a classifier."""
        model = self._model()
        return model.predict(self.theta_at(self.steps), model.dataset.points_from(x))

    @property
    def predictions(self) -> "PerIteration":
        """`predictions[k]` has one for each row of the data, computed when asked for."""
        return PerIteration(self, self._model(), residuals=False)

    @property
    def residuals(self) -> "PerIteration":
        """`residuals[k]` is y − `predictions[k]`."""
        return PerIteration(self, self._model(), residuals=True)

    @property
    def outcome(self) -> str:
        costs = f"J {significant(self.cost[0])} → {significant(self.cost[-1])}"
        return f"{self.status} after {counted(self.steps, 'step')}, {costs}"

    def __repr__(self) -> str:
        text = f"{type(self).__name__} of {self.label}: {self.outcome}"
        if isinstance(self.problem, Problem) and self.problem.size <= 8:
            terms = zip(
                ["intercept", *self.problem.term_names], [self.intercept, *self.coefficients], strict=True
            )
            text += "; " + ", ".join(f"{name} {significant(value, 6)}" for name, value in terms)
        notes = [*(self.dataset.notes if self.dataset else ()), *self.notes]
        return "<" + "\n  ".join([text, *notes]) + ">"


class PerIteration:
    """Indexes like an array of (iterations, rows), without holding one."""

    def __init__(self, record: Record, model: Problem, residuals: bool) -> None:
        assert record.theta is not None
        self._theta, self._model, self._residuals = record.theta, model, residuals
        self.shape = (len(self._theta), len(model.dataset.y))

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, key: Any) -> Floats:
        iterations, rows = key if isinstance(key, tuple) else (key, slice(None))
        dataset = self._model.dataset
        predictions = self._model.predict(self._theta[iterations], dataset.x)
        return (dataset.y - predictions if self._residuals else predictions)[..., rows]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.asarray(self[:], dtype=dtype)
