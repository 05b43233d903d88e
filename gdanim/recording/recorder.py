"""Recording a training loop that is not gdanim's."""

from array import array
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdanim.dataset import Dataset, Floats, Variable
from gdanim.descent.objectives import sigmoid
from gdanim.descent.probes import Probes, probes_for
from gdanim.descent.record import Record
from gdanim.errors import InputError
from gdanim.recording.linear_models import recognised
from gdanim.recording.tensors import as_array, flattened, maker_like, undisturbed
from gdanim.recording.verdict import judged
from gdanim.settings import MAX_STEPS

MOST_CLASSES = 20
SNAPSHOT_BYTES = 32_000_000
DETAIL_BITS = 9  # every one of the first 2⁹ calls is kept, then 2⁸ for each doubling


class _Snapshot(NamedTuple):
    call: int
    theta: Floats | None
    sampled: Floats | None


class Recorder:
    """Call `record` once per step of any training loop, then animate `history()`.

    `x` and `y` are the training data, as the model takes them. `classes` says whether y holds
    classes; by default it does if it is text, is 0/1 or ±1, or the model answers with classes.
    """

    def __init__(self, x: Any, y: Any, *, label: str | None = None, classes: bool | None = None) -> None:
        self._label, self._classes, self._make_input = label, classes, maker_like(x)
        self._dataset, self._answers = _dataset_of(x, y)
        self._costs, self._validation = array("d"), array("d")
        self._snapshots: list[_Snapshot] = []
        self._bits = DETAIL_BITS
        self._probes: Probes | None = None

    def record(
        self,
        cost: Any,
        predict: Callable[[Any], Any] | None = None,
        theta: Any = None,
        validation_cost: Any = None,
    ) -> None:
        """Note this step's cost. `predict` is called now, and `theta` (in the data's units) copied."""
        call = len(self._costs)
        if call > MAX_STEPS:
            raise InputError(f"A recorder takes at most {MAX_STEPS:,} steps. Record once per epoch instead.")
        costs = (
            _number(cost, "cost"),
            np.nan if validation_cost is None else _number(validation_cost, "validation_cost"),
        )
        weights = None if theta is None else flattened(theta)
        if weights is not None and not weights.size:
            raise InputError(
                "theta= holds no numbers. A generator such as parameters() can be read only once."
            )
        if self._probes is None:
            self._probes = self._choose_probes(predict)
        snapshot = _Snapshot(
            call,
            weights,
            None if predict is None else self._sample(predict, self._probes.points),
        )
        self._keep(snapshot)
        self._costs.append(costs[0])
        self._validation.append(costs[1])

    def _is_milestone(self, call: int) -> bool:
        return call % (1 << max(0, call.bit_length() - self._bits)) == 0

    def _keep(self, snapshot: _Snapshot) -> None:
        """The latest is always kept, since any call may be the last."""
        kept = self._snapshots
        sizes = _sizes(snapshot)
        if kept and sizes != _sizes(kept[0]):
            if sizes == (0, 0):  # a cost alone
                return
            raise InputError("Pass the same predict= and theta=, of the same shapes, as in the first call.")
        if kept and not self._is_milestone(kept[-1].call):
            kept.pop()
        while self._bits > 2 and 8 * sum(sizes) * len(kept) > SNAPSHOT_BYTES:
            self._bits -= 1
            kept[:] = [each for each in kept if self._is_milestone(each.call)]
        kept.append(snapshot)

    def _ask(self, predict: Callable[[Any], Any], points: Floats) -> NDArray[Any]:
        if not callable(predict):
            raise InputError("predict= takes a function of x, such as model.predict, not its results.")
        with undisturbed(predict), np.errstate(all="ignore"):
            answer = as_array(predict(self._make_input(points)))
        if answer.shape[:1] != (len(points),):
            raise InputError(
                f"predict gave shape {answer.shape} for {len(points)} points; it must give a row for each."
            )
        answer = answer.reshape(len(points), -1)
        return answer[:, 0] if answer.shape[1] == 1 else answer

    def _choose_probes(self, predict: Callable[[Any], Any] | None) -> Probes:
        values, codes = np.unique(self._answers, return_inverse=True)
        if self._classes is None:
            self._classes = values.dtype.kind not in "fiu" or values.tolist() in ([0, 1], [-1, 1])
            if not self._classes and predict is not None and len(values) <= MOST_CLASSES:
                answer = self._ask(predict, self._dataset.x[:: max(1, len(codes) // 50)])
                self._classes = answer.ndim == 2 or answer.dtype.kind != "f"
        if self._classes:
            if len(values) > MOST_CLASSES:
                raise InputError(f"y has {len(values):,} classes; the limit is {MOST_CLASSES}.")
            self._class_values = values
            labels = tuple(
                f"{value:g}" if isinstance(value, float) else str(value) for value in values.tolist()
            )
            self._dataset = replace(
                self._dataset, y=codes.astype(float), target=replace(self._dataset.target, labels=labels)
            )
        return probes_for(self._dataset, self._classes)

    def _sample(self, predict: Callable[[Any], Any], points: Floats) -> Floats:
        answer = self._ask(predict, points)
        count = len(self._class_values) if self._classes else 1
        if answer.ndim == 2 and answer.shape[1] != count:
            raise InputError(
                f"predict gave {answer.shape[1]} columns, where y has {count} "
                f"{'classes' if self._classes else 'column'}."
            )
        if not self._classes:
            return answer.astype(float)
        if answer.ndim == 2:
            chances = _chances(answer.astype(float))
        elif answer.dtype.kind == "f" and count == 2 and not np.isin(answer, self._class_values).all():
            return answer.astype(float)  # chances or logits: only the whole run can tell
        else:
            chances = (answer[:, None] == self._class_values).astype(float)
            if not chances.any(axis=1).all():
                raise InputError(
                    "predict gave values that are not among y's classes. For a regression, pass "
                    "classes=False."
                )
        return chances[:, 1].copy() if count == 2 else chances

    def history(self) -> Record:
        """The run so far, for `gdanim.animate`. Recording may go on afterwards."""
        if not self._costs:
            raise InputError("Nothing is recorded yet: call recorder.record(cost=...) in the loop.")
        calls, thetas, samples = zip(*self._snapshots, strict=True)
        sampled = None if samples[0] is None else np.array(samples)
        if sampled is not None and self._classes and ((sampled < 0) | (sampled > 1)).any():
            sampled = sigmoid(sampled)
        validation = np.array(self._validation)
        record = Record(
            cost=np.array(self._costs),
            iterations=np.arange(len(self._costs)),
            snapshots=np.array(calls),
            theta=None if thetas[0] is None else np.array(thetas),
            validation_cost=None if np.isnan(validation).all() else validation,
            dataset=self._dataset,
            sampled=sampled,
            name=self._label,
            own_cost=True,
        )
        with np.errstate(all="ignore"):
            return judged(recognised(record))


def _number(value: Any, name: str) -> float:
    try:
        return float(value if isinstance(value, float) else as_array(value).item())
    except (TypeError, ValueError):
        raise InputError(f"{name}= takes one number, such as the mean loss.") from None


def _sizes(snapshot: _Snapshot) -> tuple[int, ...]:
    return tuple(0 if part is None else part.size for part in snapshot[1:])


def _chances(scores: Floats) -> Floats:
    if scores.min() >= 0 and np.allclose(scores.sum(axis=1), 1, atol=1e-2):
        return scores
    with np.errstate(all="ignore"):
        weights = np.exp(scores - scores.max(axis=1, keepdims=True))
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))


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
