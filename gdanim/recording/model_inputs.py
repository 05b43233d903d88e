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
