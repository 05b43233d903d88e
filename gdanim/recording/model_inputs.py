"""Points to ask a user's model about, in the type and shape that it trains on."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from gdanim.arrays import Floats, as_array


def makers_like(example: Any) -> list[Callable[[Floats], Any]]:
    """Ways to copy (points, features) into the type and shape that the model trains on, the best first.

    Whole numbers would turn a line into a staircase, so they are for a model that takes nothing else.
    """
    given = as_array(example)
    shape, is_tensor = (-1, *given.shape[1:]), hasattr(example, "new_tensor")
    if hasattr(example, "columns"):
        return [partial(_as_frame, type(example), list(example.columns))]
    if given.dtype.kind not in "iub":
        return [
            partial(_copy_as, example if is_tensor else "f4" if given.dtype == np.float32 else float, shape)
        ]
    kinds = [example[:0].float(), example[:0].double()] if is_tensor else [float]
    as_given = partial(_copy_as, example if is_tensor else given.dtype, shape)
    return [
        *(partial(_copy_as, kind, shape) for kind in kinds),
        partial(_rounded, as_given, given.min(), given.max()),
    ]


# These stand on their own so that a recorder can be pickled, as a checkpoint or another process needs.


def _as_frame(kind: Any, columns: list[Any], points: Floats) -> Any:
    return kind(dict(zip(columns, points.T.copy(), strict=True)))


def _copy_as(kind: Any, shape: tuple[int, ...], points: Floats) -> Any:
    """`kind` is a tensor or a dtype."""
    points = points.reshape(shape)
    return kind.new_tensor(points) if hasattr(kind, "new_tensor") else points.astype(kind)


def _rounded(make: Callable[[Floats], Any], low: int, high: int, points: Floats) -> Any:
    return make(points.round().clip(low, high))
