"""Array types, and numbers from other frameworks, which are handled without importing them."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Share = TypeVar("Share", float, Floats)


def log_spaced(length: int, most: int) -> Indices:
    """At most that many of `length` places, from the first to the last, and closest together at the start."""
    return np.unique(np.geomspace(1, length, most).round().astype(np.intp) - 1)


def grid_points(sides: Iterable[Floats]) -> Floats:
    """A row for each point of the grid with these values along its sides. Of two, the first varies faster."""
    return np.column_stack([each.ravel() for each in np.meshgrid(*sides)])


def eased(share: Share) -> Share:
    """From 0 to 1, and gentle at both ends."""
    return share * share * (3 - 2 * share)


def as_array(value: Any) -> NDArray[Any]:
    """May share memory with `value`."""
    if hasattr(value, "detach"):
        value = value.detach().cpu()
        # numpy has no bfloat16. It does have float32, and a copy of all the data takes time.
        if value.is_floating_point() and not str(getattr(value, "dtype", "")).endswith("float32"):
            value = value.double()
    return np.asarray(value)


def flattened(value: Any) -> Floats:
    """A copy of every number in an array, or in a nest of them such as a network's parameters."""
    if isinstance(value, Mapping):
        value = value.values()
    if isinstance(value, Iterable) and not isinstance(value, str) and not hasattr(value, "shape"):
        return np.concatenate([np.zeros(0), *(flattened(part) for part in value)])
    return np.array(as_array(value), dtype=float).ravel()


def mixed(one: NDArray[np.uint8], other: NDArray[np.uint8], share: float) -> NDArray[np.uint8]:
    """Two pictures' bytes, with that share of the second."""
    weight = round(256 * share)
    total = one.astype(np.uint16) * (256 - weight) + other.astype(np.uint16) * weight
    return ((total + 128) >> 8).astype(np.uint8)
