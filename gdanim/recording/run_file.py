"""A recorded run as an .npz file: plain arrays and some JSON. docs/your-own-loop.md describes the format."""

import json
import math
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from gdanim.arrays import Floats, Indices
from gdanim.data import limits
from gdanim.data.dataset import Dataset, Variable
from gdanim.descent.probes import probes_for
from gdanim.errors import InputError
from gdanim.files import PathLike, expanded, replacing
from gdanim.landscapes.given import Function, landscape_of
from gdanim.recording.classifiers import RowOutputs
from gdanim.recording.recorded import LAST_STEP, Recorded, Series
from gdanim.settings import MAX_CLASSES, MAX_STEPS

VERSION = 1
SUFFIX = ".npz"
ABOUT = "gdanim"  # the array that holds the JSON, as UTF-8
MOST_ARRAYS = 100
MOST_ABOUT_BYTES = 10_000_000  # room for the name of every pixel of a large image
# What zipfile, numpy, json and our own checks raise on a file that is not as it should be.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, TypeError, KeyError, RuntimeError, OSError)


def is_run_file(path: PathLike) -> bool:
    return Path(path).suffix.lower() == SUFFIX


def write_run(run: Recorded, path: PathLike) -> None:
    if not is_run_file(path):
        raise InputError(
            f"A run is saved as an {SUFFIX} file, so its name must end in {SUFFIX}, unlike {path}."
        )
    arrays = {name: values for name, values in _arrays_of(run).items() if values is not None}
    about = np.frombuffer(json.dumps(_about(run) | {"arrays": list(arrays)}).encode(), np.uint8)
    if about.size > MOST_ABOUT_BYTES or sum(values.nbytes for values in arrays.values()) > limits.MAX_BYTES:
        raise InputError(
            f"With its data, this run is past the limit of {limits.MAX_BYTES:,} bytes for a file. "
            "Give Recorder a sample of the rows, or no data."
        )
    arrays[ABOUT] = about
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)


def _arrays_of(run: Recorded) -> dict[str, NDArray[Any] | None]:
    arrays: dict[str, NDArray[Any] | None] = {
        "steps": run.cost.steps,
        "cost": run.cost.values,
        "validation_steps": run.validation.steps,
        "validation_cost": run.validation.values,
        "snapshots": run.snapshots,
        "theta": run.theta,
        "outputs": run.sampled,
        "rows": run.sampled_rows,
        "levels": run.levels,
    }
    if run.dataset:
        arrays |= {"x": _narrowed(run.dataset.x), "y": run.dataset.y}
    if seen := run.seen:
        arrays |= {"check_steps": seen.calls, "check_outputs": seen.outputs, "check_y": seen.codes}
    return arrays


def _narrowed(values: Floats) -> NDArray[Any]:
    """In half the bytes, where that loses nothing, as it does not for a network's inputs."""
    with np.errstate(over="ignore"):
        narrow = values.astype(np.float32)
    return narrow if np.array_equal(narrow, values) else values


def _about(run: Recorded) -> dict[str, Any]:
    about: dict[str, Any] = {"version": VERSION, "label": run.label}
    if run.landscape:
        about["landscape"] = run.landscape.typed  # None for a Python function
    if dataset := run.dataset:
        about["x"] = [feature.name for feature in dataset.features]
        about |= {"y": dataset.target.name, "classes": dataset.target.labels}
    if run.seen:
        about["trains_differently"] = run.seen.trains_differently
    return about


def read_run(path: PathLike, landscape: str | Function | None = None) -> Recorded:
    """`landscape` stands in for the one that the file names, or for a function, which it cannot hold."""
    source = expanded(path)
    if not source.is_file():
        raise InputError(f"There is no file {str(path)!r:.200}.")
    try:
        file = source.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    with file:
        try:
            limits.check(str(path), source.stat().st_size, limits.MAX_BYTES + 2 * MOST_ABOUT_BYTES, "bytes")
            if file.read(2) != b"PK":
                raise _foreign(path)
            with zipfile.ZipFile(file) as archive:
                contents = _Contents(archive, path)
                parts = _parts_in(contents)
        except InputError:
            raise
        except _DAMAGE as error:
            raise InputError(f"{path} is damaged: {str(error)[:100]}. Copy or save it again.") from None
    if "landscape" not in contents.about:
        if landscape is not None:
            raise InputError(f"{path} is not a path on a landscape.")
        return Recorded(**parts)
    if (landscape := landscape or contents.about["landscape"]) is None:
        raise InputError(
            f"{path} is a path on a Python function, which a file cannot hold. Pass it again, as in "
            "gdanim.load(path, landscape=function), or type its formula: "
            f"gdanim landscape FORMULA --replay {path}"
        )
    return Recorded(**parts, landscape=landscape_of(landscape, None, tuple(parts["theta"][0].tolist())))


def _foreign(path: PathLike) -> InputError:
    return InputError(f"{path} is not a run that gdanim saved. Recorder.save writes those.")


def _require(condition: object, complaint: str) -> None:
    if not condition:
        raise ValueError(complaint)


class _Contents:
    """Nothing is given memory until its size is known to be what the archive really holds."""

    def __init__(self, archive: zipfile.ZipFile, path: PathLike) -> None:
        self._archive = archive
        self._members = {each.filename.removesuffix(".npy"): each for each in archive.infolist()}
        if ABOUT not in self._members or len(self._members) > MOST_ARRAYS:
            raise _foreign(path)
        unpacked = sum(each.file_size for name, each in self._members.items() if name != ABOUT)
        believable = limits.most_unpacked(expanded(path).stat().st_size)
        most = min(limits.MAX_BYTES + MOST_ABOUT_BYTES, believable)
        limits.check(str(path), unpacked, most, "bytes when unpacked")
        limits.check(str(path), self._members[ABOUT].file_size, 2 * MOST_ABOUT_BYTES, "bytes of names")
        self.about = dict(json.loads(self._array(ABOUT, "u").tobytes()))
        _require(type(self.about.get("version")) is int, "it has no version")
        if (version := self.about["version"]) != VERSION:
            raise InputError(
                f"{path} is a run of version {version}, and this gdanim reads version {VERSION}. "
                "Upgrade gdanim."
            )
        # No checksum covers the archive's list of names.
        _require(
            {*self.texts("arrays"), ABOUT} == self._members.keys(), "its arrays are not those that it lists"
        )

    def __contains__(self, name: str) -> bool:
        return name in self._members

    def _array(self, name: str, kinds: str) -> NDArray[Any]:
        _require(name in self, f"it has no {name!r}")
        with self._archive.open(self._members[name]) as file:
            _require(npy.read_magic(file) == (1, 0), f"{name!r} is not a plain array")
            shape, _, dtype = npy.read_array_header_1_0(file)
            _require(dtype.kind in kinds, f"{name!r} does not hold the right kind of numbers")
            size = file.tell() + math.prod(shape) * dtype.itemsize
            _require(size == self._members[name].file_size, f"{name!r} is not of the size that it claims")
            file.seek(0)
            return npy.read_array(file, allow_pickle=False)

    def numbers(self, name: str, *shapes: tuple[int | None, ...]) -> Floats:
        """In one of these shapes, where None is any length but 0."""
        values = self._array(name, "fiu")

        def has(shape: tuple[int | None, ...]) -> bool:
            pairs = zip(values.shape, shape, strict=False)
            return values.ndim == len(shape) and all(a > 0 if b is None else a == b for a, b in pairs)

        _require(any(map(has, shapes)), f"{name!r} has the wrong shape")
        return values.astype(float, copy=False)

    def steps(self, name: str) -> Indices:
        steps = self._array(name, "iu")
        _require(steps.ndim == 1 and len(steps) <= MAX_STEPS + 1, f"{name!r} has the wrong shape")
        is_in_order = (steps[1:] > steps[:-1]).all() and ((steps >= 0) & (steps < LAST_STEP)).all()
        _require(is_in_order, f"{name!r} does not rise from row to row")
        return steps.astype(np.intp)

    def series(self, steps_name: str, name: str) -> Series:
        steps = self.steps(steps_name)
        return Series(steps, self.numbers(name, steps.shape))

    def text(self, key: str) -> str | None:
        text = self.about.get(key)
        _require(isinstance(text, str | None), f"its {key} is not text")
        return text

    def texts(self, key: str) -> tuple[str, ...]:
        texts = self.about.get(key)
        _require(
            isinstance(texts, list) and all(isinstance(each, str) for each in texts), f"{key} is not names"
        )
        return tuple(texts or ())


def _parts_in(contents: _Contents) -> dict[str, Any]:
    parts: dict[str, Any] = {
        "cost": contents.series("steps", "cost"),
        "validation": contents.series("validation_steps", "validation_cost"),
        "label": contents.text("label"),
    }
    is_path = "landscape" in contents.about
    if is_path or "theta" in contents or "outputs" in contents:
        parts["snapshots"] = contents.steps("snapshots")
        _require(len(parts["snapshots"]), "it has no snapshots")
    if is_path or "theta" in contents:
        parts["theta"] = contents.numbers("theta", (len(parts["snapshots"]), None))
    if is_path:
        contents.text("landscape")
    elif "x" in contents.about or "outputs" in contents:
        parts |= _data_in(contents, len(parts.get("snapshots", ())))
    return parts


def _data_in(contents: _Contents, snapshots: int) -> dict[str, Any]:
    names, classes = contents.texts("x"), contents.texts("classes")
    x = contents.numbers("x", (None, len(names)))
    y = contents.numbers("y", (len(x),))
    is_table = np.isfinite(x).all() and np.isfinite(y).all() and np.ptp(x, axis=0).any() and np.ptp(y)
    _require(is_table, "its data is constant, or is not all numbers")
    dataset = Dataset(x, y, tuple(map(Variable, names)), Variable(contents.text("y") or "y", labels=classes))
    parts: dict[str, Any] = {"dataset": dataset}
    if classes:
        codes = np.arange(len(classes))
        _require(len(classes) <= MAX_CLASSES and np.array_equal(np.unique(y), codes), "y is not its classes")
        parts["levels"] = contents.numbers("levels", (len(classes),))
        _require((np.diff(parts["levels"]) > 0).all(), "'levels' does not rise")
    if "outputs" not in contents:
        return parts
    probes = probes_for(dataset, bool(classes))
    if probes.rows is not None:  # the file's own sample counts, since another NumPy may draw another
        rows = parts["sampled_rows"] = contents.steps("rows")
        _require(len(rows) and rows[-1] < len(y), "'rows' are not rows of its data")
        probes = probes_for(dataset, bool(classes), rows)
    shape = (snapshots, len(probes.points))
    shapes = [shape] * (len(classes) <= 2) + [(*shape, len(classes))] * bool(classes)
    parts["sampled"] = outputs = contents.numbers("outputs", *shapes)
    if classes:
        steps, check_y = contents.steps("check_steps"), contents.numbers("check_y", (None,))
        _require(len(steps) and np.isin(check_y, codes).all(), "'check_y' is not its classes")
        parts["seen"] = RowOutputs(
            steps,
            contents.numbers("check_outputs", (len(steps), len(check_y), *outputs.shape[2:])),
            check_y,
            is_sample=len(check_y) < len(y),
            trains_differently=bool(contents.about.get("trains_differently")),
        )
    return parts
