"""The numbers that came from someone else's loop, and the record that they amount to."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats, Indices
from gdanim.data.dataset import Dataset
from gdanim.descent.record import Record, Unit
from gdanim.errors import InputError
from gdanim.models.objective import Objective
from gdanim.recording.classifiers import RowOutputs, as_classifier
from gdanim.recording.endings import judged, without_overflow
from gdanim.recording.linear_models import as_linear_model

LAST_STEP = 10**12  # beyond any real count, and far within a float's whole numbers
SAME_COST = 1e-3  # of a path's highest cost; allows for float32, and for a cost that was rounded
OTHER_COST = "The costs that were given are not this landscape's. The picture shows the landscape's own."


class Series(NamedTuple):
    steps: Indices  # rising
    values: Floats


NOTHING = Series(np.arange(0), np.zeros(0))


@dataclass(frozen=True, eq=False, kw_only=True)
class Recorded:
    """As they were given, with no meaning read into them. Each kind has its own steps."""

    cost: Series = NOTHING
    validation: Series = NOTHING
    snapshots: Indices | None = None  # the steps of `theta` and `sampled`
    theta: Floats | None = None
    sampled: Floats | None = None
    sampled_rows: Indices | None = None
    dataset: Dataset | None = None
    levels: Floats | None = None  # the number that stands for each class, if y is classes
    seen: RowOutputs | None = None
    landscape: Objective | None = None
    label: str | None = None
    unit: Unit = "step"

    def as_record(self) -> Record:
        with np.errstate(all="ignore"):
            if self.landscape:
                return judged(without_overflow(self._as_path(self.landscape)))
            return judged(self._interpreted(without_overflow(self._as_given())))

    def _as_given(self) -> Record:
        steps, cost = self.cost if len(self.cost.steps) else self.validation
        if not len(steps):
            raise InputError("No cost is recorded yet: call recorder.record(cost=...) in the loop.")
        validated_at, validation_cost = self.validation
        if is_in_step := np.isin(validated_at, steps).all():
            validation_cost = np.full(len(steps), np.nan)
            validation_cost[steps.searchsorted(validated_at)] = self.validation.values
        return Record(
            cost=cost,
            iterations=steps,
            snapshots=steps if self.snapshots is None else self.snapshots,
            theta=self.theta,
            validation_cost=validation_cost,
            validated_at=None if is_in_step else validated_at,
            has_training_cost=len(self.cost.steps) > 0,
            dataset=self.dataset,
            sampled=self.sampled,
            sampled_rows=self.sampled_rows,
            name=self.label,
            own_cost=True,
            unit=self.unit,
        )

    def _interpreted(self, record: Record) -> Record:
        if record.dataset is None:
            return record
        if record.has_training_cost and (linear := as_linear_model(record, self.levels)):
            return linear
        if self.levels is None or self.seen is None or record.sampled is None:
            return record
        return as_classifier(record, self.levels, self.seen.within(record))

    def _as_path(self, landscape: Objective) -> Record:
        assert self.theta is not None and self.snapshots is not None
        if self.theta.shape[1] != landscape.size:
            raise InputError(
                f"The points have {self.theta.shape[1]} coordinates, and the landscape {landscape.size}."
            )
        is_point = np.isfinite(self.theta).all(axis=1)
        cost = np.full(len(self.theta), np.nan)
        cost[is_point] = landscape.cost(self.theta[is_point])
        return Record(
            cost=cost,
            iterations=self.snapshots,
            snapshots=self.snapshots,
            theta=self.theta,
            problem=landscape,
            name=self.label,
            own_notes=() if self._agrees_with(cost) else (OTHER_COST,),
        )

    def _agrees_with(self, cost: Floats) -> bool:
        """A loop may give the cost from before the step that it has just taken."""
        assert self.snapshots is not None
        rows = self.snapshots.searchsorted(self.cost.steps).clip(max=len(cost) - 1)
        given, slack = self.cost.values, SAME_COST * np.abs(cost[np.isfinite(cost)]).max(initial=0)
        is_wrong = (np.abs(given - cost[rows]) > slack) & (np.abs(given - cost[rows - 1]) > slack)
        return not is_wrong[rows > 0].any()


def from_file(recorded: Recorded, label: str | None) -> Record:
    """A label that the user types goes before the file's, which is plain text."""
    record = recorded.as_record()
    return replace(record, name=label or record.name, is_named_by_file=not label)
