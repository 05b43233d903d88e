"""Recording a training loop that is not gdanim's."""

import warnings
from array import array
from typing import Any, NamedTuple

import numpy as np

from gdanim.arrays import Floats, as_array, flattened
from gdanim.descent.record import Record
from gdanim.errors import GdanimWarning, InputError
from gdanim.files import PathLike
from gdanim.landscapes.given import Function, landscape_of
from gdanim.models.objective import Objective
from gdanim.recording.asking import Asker, Predict, is_milestone
from gdanim.recording.recorded import LAST_STEP, Recorded, Series
from gdanim.recording.run_file import write_run
from gdanim.settings import MAX_RECORD, MAX_STEPS

SNAPSHOT_BYTES = 32_000_000
MAX_THETA = MAX_RECORD // 2  # numbers; the first and the latest are always kept
DETAIL_BITS = 9  # every one of the first 2⁹ snapshots is kept, then 2⁸ for each doubling


class _Snapshot(NamedTuple):
    step: int
    number: int  # how many snapshots came before it, kept or not
    theta: Floats | None
    sampled: Floats | None


class _Growing:
    """A series that is still being recorded."""

    def __init__(self, name: str) -> None:
        self.name, self._steps, self._values = name, array("q"), array("d")

    @property
    def last(self) -> int:
        return self._steps[-1] if self._steps else -1

    def check(self, step: int) -> None:
        if step <= self.last:
            raise InputError(
                f"step= must rise, but {self.name} at step {step:,} follows one at step {self.last:,}. "
                "Count steps from the start of training, not of each epoch."
            )
        if len(self._steps) > MAX_STEPS:
            raise InputError(f"A recorder takes at most {MAX_STEPS:,} steps. Record once per epoch instead.")

    def add(self, step: int, *values: float) -> None:
        self._steps.append(step)
        self._values.extend(values)

    def so_far(self) -> Series:
        return Series(np.array(self._steps, dtype=np.intp), np.array(self._values))


class Recorder:
    """Call `record` once per step of any training loop, then animate `history()`, or `save` it.

    `x` and `y` are the training data, as the model takes them; without them, there is no `predict`.
    `classes` says whether y holds classes; by default it does if it is text, is 0/1 or ±1, or the model
    answers with classes. With `every`, θ and `predict` are looked at only once in that many steps.
    With a `landscape` (a name, a formula or a function), it takes a path: `record(theta=point)`.
    """

    def __init__(
        self,
        x: Any = None,
        y: Any = None,
        *,
        landscape: str | Function | None = None,
        every: int | None = None,
        label: str | None = None,
        classes: bool | None = None,
    ) -> None:
        if (x is None) != (y is None):
            raise InputError('Give both x and y, or neither. For a path, write Recorder(landscape="bowl").')
        if landscape is not None and not (x is None and every is None):
            raise InputError("A path on a landscape takes no data and no every=: all its points are kept.")
        self._label = None if label is None else str(label)
        self._every = None if every is None else _whole(every, "every", least=1)
        self._asker = None if x is None else Asker(x, y, classes, is_sparing=every is not None)
        self._function = landscape if callable(landscape) else None  # its size shows with the first point
        self._landscape: Objective | None = None
        if landscape is not None and self._function is None:
            self._landscape = landscape_of(landscape, None, None)
        self._costs, self._validation = _Growing("a cost"), _Growing("a validation cost")
        self._points = _Growing("a point")
        self._snapshots: list[_Snapshot] = []
        self._bits = DETAIL_BITS if every is None else MAX_STEPS.bit_length()
        self._step = self._due_step = self._count = 0
        self._model_step = -1  # the last at which θ or predict was given

    def record(
        self,
        cost: Any = None,
        predict: Predict | None = None,
        theta: Any = None,
        validation_cost: Any = None,
        *,
        step: int | None = None,
        keep: bool = False,
    ) -> None:
        """Note what is known of a step. `predict` is called now, and `theta` (in the data's units) copied.

        Without `step`, each cost is one step after the last, and a validation cost on its own joins the
        latest step. `keep` has the model looked at whatever `every` says, as it should be at the end.
        """
        step = None if step is None else _whole(step, "step", least=0)
        if self._landscape or self._function:
            if theta is None or predict is not None or validation_cost is not None:
                raise InputError("On a landscape, write record(theta=point). Its cost is worked out for you.")
            self._record_point(_numbers(theta), cost, step)
            return
        given = ((self._costs, cost, "cost"), (self._validation, validation_cost, "validation_cost"))
        numbers = {series: _number(value, name) for series, value, name in given if value is not None}
        has_model = predict is not None or theta is not None
        if not (numbers or has_model):
            raise InputError("Give record a cost= or a validation_cost=.")
        if step is None:
            last = max(series.last for series in numbers) if numbers else self._model_step
            step = max(self._step, last + 1)
        for series in numbers:
            series.check(step)
        if self._asker and self._is_empty:
            self._asker.code_y()
        if has_model:
            self._look_at(predict, theta, step, keep)
        for series, number in numbers.items():
            series.add(step, number)
        self._step = max(self._step, step)

    def _record_point(self, point: Floats, cost: Any, step: int | None) -> None:
        landscape = self._landscape
        if landscape is None:
            assert self._function is not None
            landscape = landscape_of(self._function, None, tuple(point.tolist()))
        if len(point) != landscape.size:
            raise InputError(f"A point on this landscape has {landscape.size} numbers, not {len(point):,}.")
        step = self._points.last + 1 if step is None else step
        self._points.check(step)
        if cost is not None:
            self._costs.add(step, _number(cost, "cost"))
        self._points.add(step, *point.tolist())
        self._landscape = landscape

    def _look_at(self, predict: Predict | None, theta: Any, step: int, keep: bool) -> None:
        if predict is not None and not callable(predict):
            raise InputError("predict= takes a function of x, such as model.predict, not its results.")
        if predict is not None and self._asker is None:
            raise InputError("predict= needs the data to be drawn on: write Recorder(x, y).")
        if step < self._model_step:
            raise InputError(f"step= must rise, but the model at step {step:,} follows a later one.")
        if self._every is None or keep:
            self._keep(self._snapshot_of(predict, theta, step))
        elif step >= self._due_step:
            if is_milestone(self._count, self._bits):
                self._keep(self._snapshot_of(predict, theta, step))
            else:
                self._count += 1
        self._model_step = step
        if self._every:
            self._due_step = (step // self._every + 1) * self._every

    def _snapshot_of(self, predict: Predict | None, theta: Any, step: int) -> _Snapshot:
        weights = None if theta is None else _numbers(theta)
        sampled = self._asker.outputs(predict, step) if self._asker and predict is not None else None
        return _Snapshot(step, self._count, weights, sampled)

    def _keep(self, snapshot: _Snapshot) -> None:
        """The latest is always kept, since any call may be the last."""
        kept, sizes = self._snapshots, _sizes(snapshot)
        if kept and sizes != _sizes(kept[0]):
            raise InputError("Pass the same predict= and theta=, of the same shapes, as in the first call.")
        if kept and kept[-1].step == snapshot.step:
            kept[-1] = snapshot._replace(number=kept[-1].number)
            return
        is_full = len(kept) > 1 and sum(sizes) * (len(kept) + 1) > MAX_RECORD  # thinning leaves a few dozen
        if kept and (is_full or not is_milestone(kept[-1].number, self._bits)):
            kept.pop()
        while self._bits > 2 and 8 * sum(sizes) * len(kept) > SNAPSHOT_BYTES:
            self._bits -= 1
            kept[:] = [each for each in kept if is_milestone(each.number, self._bits)]
        kept.append(snapshot)
        self._count += 1

    def history(self) -> Record:
        """The run so far, for `gdanim.animate`. Recording may go on afterwards."""
        return self._so_far().as_record()

    def save(self, path: PathLike) -> None:
        """Write the run so far, with its data, to an .npz file for `gdanim.load` or --replay."""
        write_run(self._so_far(), path)
        if self._function:
            cure = "Pass it again, as in gdanim.load(path, landscape=function), or record on a formula."
            warnings.warn(f"A file cannot hold a Python function. {cure}", GdanimWarning, stacklevel=2)

    @property
    def _is_empty(self) -> bool:
        return max(self._costs.last, self._validation.last, self._points.last) < 0

    def _so_far(self) -> Recorded:
        if self._is_empty:
            given = "theta=point" if self._landscape or self._function else "cost=..."
            raise InputError(f"Nothing is recorded yet: call recorder.record({given}) in the loop.")
        parts: dict[str, Any] = {}
        if self._landscape:
            steps, points = self._points.so_far()
            parts = {"snapshots": steps, "theta": points.reshape(len(steps), -1)}
        elif self._snapshots:
            taken_at, _, thetas, samples = zip(*self._snapshots, strict=True)
            columns = {"snapshots": taken_at, "theta": thetas, "sampled": samples}
            parts = {name: np.array(column) for name, column in columns.items() if column[0] is not None}
        if asker := self._asker:
            parts |= {"dataset": asker.dataset, "levels": asker.levels, "seen": asker.seen}
            parts["sampled_rows"] = asker.sampled_rows
        return Recorded(
            cost=self._costs.so_far(),
            validation=self._validation.so_far(),
            landscape=self._landscape,
            label=self._label,
            **parts,
        )


def _number(value: Any, name: str) -> float:
    try:
        if isinstance(value, float):
            return float(value)
        return float((value if hasattr(value, "item") else as_array(value)).item())
    except (TypeError, ValueError, OverflowError, RuntimeError):
        raise InputError(f"{name}= takes one number, such as the mean loss.") from None


def _numbers(theta: Any) -> Floats:
    try:
        numbers = flattened(theta)
    except MemoryError:
        raise _too_many_numbers() from None
    except (TypeError, ValueError):
        raise InputError("theta= takes numbers: an array, or a nest of them such as parameters().") from None
    if not numbers.size:
        raise InputError("theta= holds no numbers. A generator such as parameters() can be read only once.")
    if numbers.size > MAX_THETA:
        raise _too_many_numbers()
    return numbers


def _too_many_numbers() -> InputError:
    return InputError(f"theta= takes at most {MAX_THETA:,} numbers. Pass one layer's, or leave it out.")


def _whole(value: Any, name: str, least: int) -> int:
    number = value if isinstance(value, int) else _number(value, name)
    if not (least <= number < LAST_STEP and number % 1 == 0):
        raise InputError(f"{name}= takes a whole number from {least} up to 10¹², not {value!r:.40}.")
    return int(number)


def _sizes(snapshot: _Snapshot) -> tuple[int, ...]:
    return tuple(0 if part is None else part.size for part in (snapshot.theta, snapshot.sampled))
