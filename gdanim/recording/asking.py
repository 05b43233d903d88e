"""Asking a user's model about its data, and turning what it answers into numbers."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gdanim.arrays import Floats, Indices, as_array
from gdanim.data.dataset import Dataset, Variable
from gdanim.descent.probes import Probes, probes_for
from gdanim.errors import InputError
from gdanim.models.sampling import sample_rows
from gdanim.recording.classifiers import RowOutputs
from gdanim.recording.model_inputs import makers_like
from gdanim.recording.model_state import Watch, undisturbed
from gdanim.settings import MAX_CLASSES, MAX_DESIGN

CHECK_BITS = 3  # a classifier is also asked about the rows: the first 2³ times, then 2² for each doubling
CHECKED_ROWS = 2_000
# A model of this many features, such as an image's pixels, is slow to ask. These rows take about one step.
MANY_FEATURES, SPARING_ROWS = 50, 128
TRIAL_ROWS = 64  # enough to see what kind of answer a model gives

Predict = Callable[[Any], Any]


def is_milestone(count: int, bits: int) -> bool:
    """True of the first 2^bits counts, and then of half as many for each doubling."""
    return count % (1 << max(0, count.bit_length() - bits)) == 0


class Asker:
    """If it `is_sparing`, a model that is drawn by a sample of the rows is asked about no others."""

    def __init__(self, x: Any, y: Any, classes: bool | None, is_sparing: bool) -> None:
        self._uncoded, self._answers = _dataset_of(x, y)
        self._values, self._codes = np.unique(self._answers, return_inverse=True)
        self._classes, self._is_sparing = classes, is_sparing
        self._input_makers = makers_like(x)
        self._make_input = self._input_makers[0]
        self._watch = Watch()
        self._times_asked = 0
        self._row_outputs: dict[int, Floats] = {}  # by step
        self.dataset = self._uncoded
        self.levels: Floats | None = None  # the number that stands for each class

    def code_y(self, answer: NDArray[Any] | None = None) -> None:
        """As classes or as numbers, which the model's first answer may have to settle."""
        values, is_classes = self._values, self._classes
        is_numeric = values.dtype.kind in "fiu"
        if is_classes is None:
            is_classes = not is_numeric or values.tolist() in ([0, 1], [-1, 1])
            is_classes |= answer is not None and _names_classes(answer, values)
        if not is_classes:
            return
        if len(values) > MAX_CLASSES:
            cure = "If y is a quantity, pass classes=False. " if is_numeric else ""
            raise InputError(
                f"y has {len(values):,} classes; the limit is {MAX_CLASSES}. "
                f"{cure}Recorder() with no data takes the costs alone."
            )
        self.levels = values.astype(float) if is_numeric else np.arange(len(values), dtype=float)
        labels = tuple(
            f"{value:.15g}" if isinstance(value, float) else str(value) for value in values.tolist()
        )
        target = replace(self._uncoded.target, labels=labels)
        self.dataset = replace(self._uncoded, y=self._codes.astype(float), target=target)

    @cached_property
    def _probes(self) -> Probes:
        is_slow = self._is_sparing and len(self.dataset.features) >= MANY_FEATURES
        rows = sample_rows(len(self._answers), SPARING_ROWS) if is_slow else None
        return probes_for(self.dataset, self.levels is not None, rows)

    @property
    def sampled_rows(self) -> Indices | None:
        return self._probes.rows if self._times_asked else None

    @cached_property
    def _checked_rows(self) -> Indices:
        if self._is_sparing and self._probes.rows is not None:
            return self._probes.rows
        return sample_rows(len(self._answers), CHECKED_ROWS)

    def outputs(self, predict: Predict, step: int) -> Floats:
        """At the probes, from one call of `predict`."""
        if not self._times_asked:
            self.code_y(self._first_answer(predict))
        probes = self._probes
        points, count = probes.points, len(probes.points)
        is_check = self.levels is not None and is_milestone(self._times_asked, CHECK_BITS)
        if is_check and not (probes.rows is not None and np.array_equal(probes.rows, self._checked_rows)):
            points = np.concatenate([points, self.dataset.x[self._checked_rows]])
        numbers = self._as_numbers(self._ask(predict, points))
        if is_check:
            self._row_outputs[step] = numbers[-len(self._checked_rows) :].copy()
        self._times_asked += 1
        return numbers[:count].copy()

    @property
    def seen(self) -> RowOutputs | None:
        """What a classifier gave for the training rows."""
        if not self._row_outputs:
            return None
        return RowOutputs(
            np.array(list(self._row_outputs)),
            np.array(list(self._row_outputs.values())),
            self.dataset.y[self._checked_rows],
            is_sample=len(self._checked_rows) < len(self._answers),
            trains_differently=self._watch.read_mode,
        )

    def _ask(self, predict: Predict, points: Floats) -> NDArray[Any]:
        with undisturbed(self._watch), np.errstate(all="ignore"):
            answer = as_array(predict(self._make_input(points)))
        if answer.shape[:1] != (len(points),):
            raise InputError(
                f"predict gave shape {answer.shape} for {len(points)} points; it must give a row for each."
            )
        answer = answer.reshape(len(points), -1)
        return answer[:, 0] if answer.shape[1] == 1 else answer

    def _first_answer(self, predict: Predict) -> NDArray[Any]:
        """For some of the rows, in the first type of input that the model accepts."""
        rows = sample_rows(len(self._answers), TRIAL_ROWS if self._is_sparing else CHECKED_ROWS)
        refusals = []
        for maker in self._input_makers:
            self._make_input, self._watch = maker, Watch()
            try:
                return self._ask(predict, self.dataset.x[rows])
            except (RuntimeError, TypeError, IndexError) as refusal:
                refusals.append(refusal)
        raise refusals[0]

    def _as_numbers(self, answer: NDArray[Any]) -> Floats:
        """What they mean is left for when the whole run is known."""
        levels = self.levels
        count = 1 if levels is None else len(levels)
        if answer.ndim == 2 and answer.shape[1] != count:
            raise InputError(
                f"predict gave {answer.shape[1]} columns, where y has {count} "
                f"{'column' if levels is None else 'classes'}."
            )
        if levels is None or answer.ndim == 2 or (count == 2 and answer.dtype.kind == "f"):
            return answer.astype(float)
        if count == 2 and answer.dtype.kind == "b":
            return levels[answer.astype(int)]
        is_class = answer[:, None] == self._values
        if not is_class.any(axis=1).all():
            raise InputError(
                "predict gave values that are not among y's classes. For a regression, pass classes=False."
            )
        return np.asarray(levels[is_class.argmax(axis=1)] if count == 2 else is_class, dtype=float)


def _names_classes(answer: NDArray[Any], values: NDArray[Any]) -> bool:
    """Whether a model of a numeric y gives a column for each of its values, or only those values."""
    if answer.ndim == 2:
        return len(values) <= max(MAX_CLASSES, answer.shape[1])
    return answer.dtype.kind != "f" and bool(np.isin(answer, values).all())


def _is_missing(label: object) -> bool:
    """None, NaN or pandas's NA, among classes that are text."""
    return not isinstance(label, str) and str(label) in ("None", "nan", "<NA>")


def _copy_of(x: Any) -> Floats:
    if (count := math.prod(getattr(x, "shape", ()))) > MAX_DESIGN:
        raise InputError(
            f"x has {count:,} numbers; the limit is {MAX_DESIGN:,}. "
            "Pass some of the rows. Recorder() with no data takes the costs alone."
        )
    try:
        return np.array(as_array(x), dtype=float)
    except (TypeError, ValueError):
        raise InputError("x must hold only numbers, as the model takes them.") from None


def _dataset_of(x: Any, y: Any) -> tuple[Dataset, NDArray[Any]]:
    """The rows as the user's model sees them, uncoded and with any column of ones; and y as it came."""
    answers = np.array(as_array(y))
    table = _copy_of(x)
    if min(table.ndim, answers.ndim) == 0 or len(table) != len(answers) or len(table) < 2:
        raise InputError(
            f"x and y need the same two or more rows; their shapes are {table.shape} and {answers.shape}."
        )
    table, answers = table.reshape(len(table), -1), answers.reshape(len(answers), -1)
    if answers.dtype == object and any(map(_is_missing, answers.flat)):
        raise InputError("y must not have missing values. Drop those rows first.")
    if answers.shape[1] > 1 and not (np.isin(answers, (0, 1)).all() and (answers.sum(axis=1) == 1).all()):
        raise InputError(f"y must be one column, or one-hot classes; its shape is {answers.shape}.")
    answers = answers.argmax(axis=1) if answers.shape[1] > 1 else np.array(answers[:, 0].tolist())
    numbers = answers.astype(float) if answers.dtype.kind in "fiub" else np.zeros(len(answers))
    low, high = table.min(axis=0), table.max(axis=0)  # a NaN comes out in both
    if not (np.isfinite([low, high]).all() and np.isfinite(numbers).all()):
        raise InputError("x and y must not hold NaN or infinity. Drop those rows first.")
    varying = low < high
    if not varying.any() or (answers == answers[0]).all():
        raise InputError(f"{'y' if varying.any() else 'x'} is constant, so there is nothing to learn.")
    names = [f"x{place}" if varying.sum() > 1 else "x" for place in varying.cumsum()]
    if table.shape[1] == 1 and getattr(x, "name", None):
        names = [x.name]
    features = tuple(Variable(str(name)) for name in getattr(x, "columns", names))
    return Dataset(table, numbers, features, Variable(str(getattr(y, "name", None) or "y"))), answers
