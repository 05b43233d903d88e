"""Asking a model for predictions without changing it, or the random numbers that its training will draw."""

import pickle
import random
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

_ONE_WATCHER = threading.RLock()  # the watch is on a class that all threads share


@dataclass
class Watch:
    """What has been learnt about one predict."""

    draws_numbers: bool | None = None  # from Python's or numpy's global generator; None until it is seen
    read_mode: bool = False  # whether the model asked if it is training, as dropout and batch norm do


@contextmanager
def undisturbed(watch: Watch) -> Iterator[None]:
    """PyTorch modules run in evaluation mode, without gradients. Global random states are put back."""
    with ExitStack() as undo:
        if watch.draws_numbers is not False:  # copying these states takes longer than most predictions
            undo.callback(_rewind, watch, _random_states())
        if torch := sys.modules.get("torch"):
            undo.enter_context(torch.no_grad())
            undo.enter_context(torch.random.fork_rng(devices=[]))
            if "torch._dynamo" in sys.modules:  # a compiled model would be compiled again for the probes
                undo.enter_context(torch.compiler.set_stance("force_eager"))
            _watch_modules(torch, watch, undo)
        yield


def _random_states() -> tuple[Any, Any]:
    return random.getstate(), np.random.get_state(legacy=False)


def _rewind(watch: Watch, states: tuple[Any, Any]) -> None:
    if watch.draws_numbers is None:
        watch.draws_numbers = pickle.dumps(states) != pickle.dumps(_random_states())
    random.setstate(states[0])
    np.random.set_state(states[1])


def _is_built(module: Any) -> bool:
    return "_modules" in object.__getattribute__(module, "__dict__")


def _watch_modules(torch: Any, watch: Watch, undo: ExitStack) -> None:
    """Until `undo` closes, protect each module that this thread touches, however it is reached.

    Reading any attribute counts as a touch. A forward hook would come too late for a predict that calls
    `net.eval()` first, and not at all for one that calls `net.forward(x)`.
    """
    module_class, thread = torch.nn.Module, threading.get_ident()
    protected: set[int] = set()

    def read_attribute(module: Any, name: str) -> Any:
        if threading.get_ident() == thread:
            watch.read_mode |= name == "training"
            if id(module) not in protected and _is_built(module):
                protect(module)
        return object.__getattribute__(module, name)

    def protect(module: Any) -> None:
        protected.add(id(module))
        had_read_mode = watch.read_mode
        undo.callback(setattr, module, "training", module.training)
        module.training = False
        watch.read_mode = had_read_mode or isinstance(module, torch.jit.ScriptModule)  # those read it unseen
        # Copies take any updates. Writing the old values back would spoil a backward pass still to come.
        for name, buffer in list(module._buffers.items()):
            if buffer is not None and not torch.nn.parameter.is_lazy(buffer):
                undo.callback(module._buffers.__setitem__, name, buffer)
                module._buffers[name] = buffer.clone()
        # A scripted module runs its layers without Python, so they are never touched.
        for layer in module.children():
            if id(layer) not in protected:
                protect(layer)

    undo.enter_context(_ONE_WATCHER)
    if "__getattribute__" not in vars(module_class):  # else a predict is itself recording, and is watched
        module_class.__getattribute__ = read_attribute
        undo.callback(delattr, module_class, "__getattribute__")
