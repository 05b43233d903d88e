"""Values from other frameworks, handled by what they can do, so that none of them is imported."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gdanim.dataset import Floats


def as_array(value: Any) -> NDArray[Any]:
    """May share memory with `value`."""
    if hasattr(value, "detach"):
        value = value.detach().cpu()
        value = value.double() if value.is_floating_point() else value  # numpy has no bfloat16
    return np.asarray(value)


def flattened(value: Any) -> Floats:
    """A copy of every number in an array, or in a nest of them such as a network's parameters."""
    if isinstance(value, Mapping):
        value = value.values()
    if isinstance(value, Iterable) and not isinstance(value, str) and not hasattr(value, "shape"):
        return np.concatenate([np.zeros(0), *(flattened(part) for part in value)])
    return np.array(as_array(value), dtype=float).ravel()


def makers_like(example: Any) -> list[Callable[[Floats], Any]]:
    """Ways to copy (points, features) into the type and shape that the model trains on, the best first.

    Whole numbers would turn a line into a staircase, so they are for a model that takes nothing else.
    """
    given = as_array(example)
    shape, is_tensor = (-1, *given.shape[1:]), hasattr(example, "new_tensor")
    if hasattr(example, "columns"):
        return [lambda points: type(example)(dict(zip(example.columns, points.T.copy(), strict=True)))]

    def copy_as(kind: Any, points: Floats) -> Any:
        if is_tensor:
            return kind.new_tensor(points.reshape(shape))
        return points.reshape(shape).astype(kind)

    if given.dtype.kind not in "iub":
        return [partial(copy_as, example if is_tensor else "f4" if given.dtype == np.float32 else float)]
    kinds = [example[:0].float(), example[:0].double()] if is_tensor else [float]
    low, high = given.min(), given.max()
    return [
        *(partial(copy_as, kind) for kind in kinds),
        lambda points: copy_as(example if is_tensor else given.dtype, points.round().clip(low, high)),
    ]
