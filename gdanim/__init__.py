"""Turn a table into an animation of gradient descent."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gdanim.errors import GdanimError, GdanimWarning, InputError, OutputError

if TYPE_CHECKING:
    from gdanim.animation import Animation, animate
    from gdanim.api import fit, landscape, load, race, replay
    from gdanim.descent.history import History
    from gdanim.descent.optimizers.optimizer import Optimizer, Step
    from gdanim.descent.record import Record
    from gdanim.exploring.exploration import explore
    from gdanim.jobs.building import build
    from gdanim.recording.recorder import Recorder
    from gdanim.scene.panels.base import Panel
    from gdanim.story.frame import Frame

__version__ = "0.2.0"
__all__ = [
    "Animation",
    "Frame",
    "GdanimError",
    "GdanimWarning",
    "History",
    "InputError",
    "Optimizer",
    "OutputError",
    "Panel",
    "Record",
    "Recorder",
    "Step",
    "animate",
    "build",
    "explore",
    "fit",
    "landscape",
    "load",
    "race",
    "replay",
]

# Loaded on first use, so that --help and an unchanged rebuild do not wait for numpy.
_HOMES = {
    "animation": ("Animation", "animate"),
    "api": ("fit", "landscape", "load", "race", "replay"),
    "jobs.building": ("build",),
    "descent.history": ("History",),
    "descent.optimizers.optimizer": ("Optimizer", "Step"),
    "descent.record": ("Record",),
    "recording.recorder": ("Recorder",),
    "exploring.exploration": ("explore",),
    "scene.panels.base": ("Panel",),
    "story.frame": ("Frame",),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"gdanim.{module}"), name)
    raise AttributeError(f"module 'gdanim' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
