"""Values from other frameworks, handled by what they can do, so that none of them is imported."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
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


def maker_like(example: Any) -> Callable[[Floats], Any]:
    """Makes fresh copies of (points, features), in the type and shape that the model trains on."""
    shape = (-1,) if as_array(example).ndim == 1 else (-1, *as_array(example).shape[1:])
    if hasattr(example, "new_tensor"):
        return lambda points: example.new_tensor(points.reshape(shape))
    if hasattr(example, "columns"):
        return lambda points: type(example)(dict(zip(example.columns, points.T.copy(), strict=True)))
    dtype = np.float32 if as_array(example).dtype == np.float32 else np.float64
    return lambda points: points.reshape(shape).astype(dtype)


@contextmanager
def undisturbed(model: Any) -> Iterator[None]:
    """Lets a PyTorch model predict without using random numbers, building a graph or updating batch norms."""
    with ExitStack() as stack:
        if torch := sys.modules.get("torch"):
            stack.enter_context(torch.no_grad())
            stack.enter_context(torch.random.fork_rng(devices=[]))
            for module in _modules_behind(model, torch.nn.Module):
                stack.callback(setattr, module, "training", module.training)
                module.training = False
        yield


def _modules_behind(model: Any, kind: type) -> Iterator[Any]:
    """The layers of a module, of a method's module, or of those that a lambda refers to."""
    candidates = [model, getattr(model, "__self__", None)]
    if hasattr(model, "__code__"):
        candidates += [model.__globals__.get(name) for name in model.__code__.co_names]
        candidates += [cell.cell_contents for cell in model.__closure__ or ()]
    for candidate in candidates:
        if isinstance(candidate, kind):
            yield from candidate.modules()  # type: ignore[attr-defined]
