"""Recording a training loop that is not gdanim's."""

from array import array
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdanim.arrays import Floats, as_array, flattened
from gdanim.data.dataset import Dataset, Variable
from gdanim.descent.probes import Probes, probes_for
from gdanim.descent.record import Record
from gdanim.errors import InputError
from gdanim.models.sampling import sample_rows
from gdanim.recording.classifiers import RowOutputs, as_classifier
from gdanim.recording.endings import judged, without_overflow
from gdanim.recording.linear_models import as_linear_model
from gdanim.recording.model_inputs import makers_like
from gdanim.recording.model_state import Watch, undisturbed
from gdanim.settings import MAX_STEPS

MOST_CLASSES = 20
SNAPSHOT_BYTES = 32_000_000
DETAIL_BITS = 9  # every one of the first 2⁹ calls is kept, then 2⁸ for each doubling
CHECK_BITS = 3  # a classifier is also asked about the rows: at the first 2³ calls, then 2² for each doubling
CHECKED_ROWS = 2_000

Predict = Callable[[Any], Any]


class _Snapshot(NamedTuple):
    call: int
    theta: Floats | None
    sampled: Floats | None


def _is_milestone(call: int, bits: int) -> bool:
    return call % (1 << max(0, call.bit_length() - bits)) == 0


class Recorder:
    """Call `record` once per step of any training loop, then animate `history()`.

    `x` and `y` are the training data, as the model takes them. `classes` says whether y holds
    classes; by default it does if it is text, is 0/1 or ±1, or the model answers with classes.
    """

    def __init__(self, x: Any, y: Any, *, label: str | None = None, classes: bool | None = None) -> None:
        self._label, self._classes = label, classes
        self._dataset, self._answers = _dataset_of(x, y)
        self._input_makers = makers_like(x)
        self._make_input = self._input_makers[0]
        self._costs, self._validation = array("d"), array("d")
        self._snapshots: list[_Snapshot] = []
        self._bits = DETAIL_BITS
        self._probes: Probes | None = None
        self._levels: Floats | None = None  # the number that stands for each class, if y is classes
        self._checked_rows = sample_rows(len(self._answers), CHECKED_ROWS)
        self._row_outputs: dict[int, Floats] = {}  # by call
        self._watch = Watch()

    def record(
        self, cost: Any, predict: Predict | None = None, theta: Any = None, validation_cost: Any = None
    ) -> None:
        """Note this step's cost. `predict` is called now, and `theta` (in the data's units) copied."""
        call = len(self._costs)
        if call > MAX_STEPS:
            raise InputError(f"A recorder takes at most {MAX_STEPS:,} steps. Record once per epoch instead.")
        cost = _number(cost, "cost")
        validation_cost = np.nan if validation_cost is None else _number(validation_cost, "validation_cost")
        weights = None if theta is None else flattened(theta)
        if weights is not None and not weights.size:
            raise InputError(
                "theta= holds no numbers. A generator such as parameters() can be read only once."
            )
        if predict is not None and not callable(predict):
            raise InputError("predict= takes a function of x, such as model.predict, not its results.")
        if self._probes is None:
            self._probes = self._choose_probes(predict)
        sampled = None if predict is None else self._sample(predict, self._probes.points)
        self._keep(_Snapshot(call, weights, sampled))
        if predict is not None and self._classes and self._is_check_due(call):
            self._row_outputs[call] = self._sample(predict, self._dataset.x[self._checked_rows])
        self._costs.append(cost)
        self._validation.append(validation_cost)

    def _is_check_due(self, call: int) -> bool:
        """A loop may pass predict only now and then, so this goes by the gap since the last check."""
        last = next(reversed(self._row_outputs), None)
        return last is None or call - last >= 1 << max(0, last.bit_length() - CHECK_BITS)

    def _keep(self, snapshot: _Snapshot) -> None:
        """The latest is always kept, since any call may be the last."""
        kept = self._snapshots
        sizes = _sizes(snapshot)
        if kept and sizes != _sizes(kept[0]):
            if sizes == (0, 0):  # a cost alone
                return
            raise InputError("Pass the same predict= and theta=, of the same shapes, as in the first call.")
        if kept and not _is_milestone(kept[-1].call, self._bits):
            kept.pop()
        while self._bits > 2 and 8 * sum(sizes) * len(kept) > SNAPSHOT_BYTES:
            self._bits -= 1
            kept[:] = [each for each in kept if _is_milestone(each.call, self._bits)]
        kept.append(snapshot)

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
        """For the checked rows, in the first type of input that the model accepts."""
        refusals = []
        for maker in self._input_makers:
            self._make_input, self._watch = maker, Watch()
            try:
                return self._ask(predict, self._dataset.x[self._checked_rows])
            except (RuntimeError, TypeError, IndexError) as refusal:
                refusals.append(refusal)
        raise refusals[0]

    def _choose_probes(self, predict: Predict | None) -> Probes:
        values, codes = np.unique(self._answers, return_inverse=True)
        is_numeric = values.dtype.kind in "fiu"
        answer = None if predict is None else self._first_answer(predict)
        if self._classes is None:
            self._classes = not is_numeric or values.tolist() in ([0, 1], [-1, 1])
            self._classes |= answer is not None and _names_classes(answer, values)
        if self._classes:
            if len(values) > MOST_CLASSES:
                cure = " If y is a quantity, pass classes=False." if is_numeric else ""
                raise InputError(f"y has {len(values):,} classes; the limit is {MOST_CLASSES}.{cure}")
            self._class_values = values
            self._levels = values.astype(float) if is_numeric else np.arange(len(values), dtype=float)
            labels = tuple(
                f"{value:g}" if isinstance(value, float) else str(value) for value in values.tolist()
            )
            self._dataset = replace(
                self._dataset, y=codes.astype(float), target=replace(self._dataset.target, labels=labels)
            )
        return probes_for(self._dataset, self._classes)

    def _sample(self, predict: Predict, points: Floats) -> Floats:
        """The answers as numbers. What they mean is left to `history`, which sees the whole run."""
        answer, levels = self._ask(predict, points), self._levels
        count = 1 if levels is None else len(levels)
        if answer.ndim == 2 and answer.shape[1] != count:
            raise InputError(
                f"predict gave {answer.shape[1]} columns, where y has {count} "
                f"{'classes' if self._classes else 'column'}."
            )
        if levels is None or answer.ndim == 2 or (count == 2 and answer.dtype.kind == "f"):
            return answer.astype(float)
        if count == 2 and answer.dtype.kind == "b":
            return levels[answer.astype(int)]
        is_class = answer[:, None] == self._class_values
        if not is_class.any(axis=1).all():
            raise InputError(
                "predict gave values that are not among y's classes. For a regression, pass classes=False."
            )
        return np.asarray(levels[is_class.argmax(axis=1)] if count == 2 else is_class, dtype=float)

    def history(self) -> Record:
        """The run so far, for `gdanim.animate`. Recording may go on afterwards."""
        if not self._costs:
            raise InputError("Nothing is recorded yet: call recorder.record(cost=...) in the loop.")
        calls, thetas, samples = zip(*self._snapshots, strict=True)
        record = Record(
            cost=np.array(self._costs),
            iterations=np.arange(len(self._costs)),
            snapshots=np.array(calls),
            theta=None if thetas[0] is None else np.array(thetas),
            validation_cost=np.array(self._validation),
            dataset=self._dataset,
            sampled=None if samples[0] is None else np.array(samples),
            name=self._label,
            own_cost=True,
        )
        with np.errstate(all="ignore"):
            return judged(self._interpreted(without_overflow(record)))

    def _interpreted(self, record: Record) -> Record:
        if linear := as_linear_model(record, self._levels):
            return linear
        if self._levels is None or record.sampled is None:
            return record
        calls = [call for call in self._row_outputs if call <= record.steps]
        seen = RowOutputs(
            np.array(calls),
            np.array([self._row_outputs[call] for call in calls]),
            self._dataset.y[self._checked_rows],
            is_sample=len(self._checked_rows) < len(self._answers),
            trains_differently=self._watch.read_mode,
        )
        return as_classifier(record, self._levels, seen)


def _names_classes(answer: NDArray[Any], values: NDArray[Any]) -> bool:
    """Whether a model of a numeric y gives a column for each of its values, or only those values."""
    if answer.ndim == 2:
        return len(values) <= max(MOST_CLASSES, answer.shape[1])
    return answer.dtype.kind != "f" and bool(np.isin(answer, values).all())


def _number(value: Any, name: str) -> float:
    try:
        return float(value if isinstance(value, float) else as_array(value).item())
    except (TypeError, ValueError):
        raise InputError(f"{name}= takes one number, such as the mean loss.") from None


def _sizes(snapshot: _Snapshot) -> tuple[int, ...]:
    return tuple(0 if part is None else part.size for part in snapshot[1:])


def _dataset_of(x: Any, y: Any) -> tuple[Dataset, NDArray[Any]]:
    """The rows as the user's model sees them, uncoded and with any column of ones; and y as it came."""
    answers = np.array(as_array(y))
    try:
        table = np.array(as_array(x), dtype=float)
    except (TypeError, ValueError):
        raise InputError("x must hold only numbers, as the model takes them.") from None
    if min(table.ndim, answers.ndim) == 0 or len(table) != len(answers) or len(table) < 2:
        raise InputError(
            f"x and y need the same two or more rows; their shapes are {table.shape} and {answers.shape}."
        )
    table, answers = table.reshape(len(table), -1), answers.reshape(len(answers), -1)
    if answers.shape[1] > 1 and not (np.isin(answers, (0, 1)).all() and (answers.sum(axis=1) == 1).all()):
        raise InputError(f"y must be one column, or one-hot classes; its shape is {answers.shape}.")
    answers = answers.argmax(axis=1) if answers.shape[1] > 1 else np.array(answers[:, 0].tolist())
    numbers = answers.astype(float) if answers.dtype.kind in "fiub" else np.zeros(len(answers))
    if not (np.isfinite(table).all() and np.isfinite(numbers).all()):
        raise InputError("x and y must not hold NaN or infinity. Drop those rows first.")
    varying = table.min(axis=0) < table.max(axis=0)
    if not varying.any() or (answers == answers[0]).all():
        raise InputError(f"{'y' if varying.any() else 'x'} is constant, so there is nothing to learn.")
    names = [f"x{place}" if varying.sum() > 1 else "x" for place in varying.cumsum()]
    if table.shape[1] == 1 and getattr(x, "name", None):
        names = [x.name]
    features = tuple(Variable(str(name)) for name in getattr(x, "columns", names))
    return Dataset(table, numbers, features, Variable(str(getattr(y, "name", None) or "y"))), answers
