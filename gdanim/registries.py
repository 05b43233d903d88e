"""The built-in pieces, by name. Adding one is a file of its own and a line here."""

import inspect
from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any


class Registry(Mapping[str, Any]):
    """Each entry is an object, or "module:attribute" to load one on first use, so --help needs no numpy."""

    def __init__(self, package: str, entries: Mapping[str, object]) -> None:
        self._package, self._entries = package, dict(entries)

    def __getitem__(self, name: str) -> Any:
        entry = self._entries[name]
        if not isinstance(entry, str):
            return entry
        module, _, attribute = entry.partition(":")
        return getattr(import_module(f"{self._package}.{module}"), attribute)

    def __contains__(self, name: object) -> bool:
        return name in self._entries

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def resolve(self, name_or_object: object) -> Any:
        """What a name stands for. Anything else is the user's own piece, and stands for itself."""
        return self[name_or_object] if isinstance(name_or_object, str) else name_or_object


def name_of(piece: object) -> str:
    """What to call a name, or a function, class or object of the user's."""
    return piece if isinstance(piece, str) else getattr(piece, "__name__", type(piece).__name__)


def can_call(piece: Any, *arguments: object, **keywords: object) -> bool:
    """Whether a user's function or class takes such arguments. It is not called."""
    try:
        inspect.signature(piece).bind(*arguments, **keywords)
    except (TypeError, ValueError):
        return False
    return True


OPTIMIZERS = Registry(
    "gdanim.descent.optimizers",
    {
        "gd": "gd:GradientDescent",
        "momentum": "momentum:Momentum",
        "nesterov": "nesterov:Nesterov",
        "adagrad": "adagrad:AdaGrad",
        "rmsprop": "rmsprop:RMSprop",
        "adam": "adam:Adam",
        "adamw": "adamw:AdamW",
        "newton": "newton:Newton",
        "cg": "conjugate_gradient:ConjugateGradient",
        "lbfgs": "lbfgs:LBFGS",
    },
)

MODELS = Registry(
    "gdanim.models",
    {
        "linear": "linear:Linear",
        "logistic": "linear:Logistic",
        "softmax": "softmax:Softmax",
    },
)

LOSSES = Registry(
    "gdanim.models.losses",
    {
        "half-mse": "squared_error:HALF_MSE",
        "mse": "squared_error:MSE",
        "mae": "absolute_error:MAE",
        "huber": "huber:HUBER",
        "hinge": "hinge:HINGE",
    },
)

PANELS = Registry(
    "gdanim.scene.panels",
    {
        "fit": "fit:FitPanel",
        "cost": "cost:CostPanel",
        "contour": "contour:ContourPanel",
        "surface": "surface:SurfacePanel",
        "params": "params:ParamsPanel",
        "update": "update:UpdatePanel",
        "network": "network:NetworkPanel",
        "sweep": "sweep:SweepPanel",
    },
)

FOLDER = "/"  # stands for a folder of frames, which has no suffix
FORMATS = Registry(
    "gdanim.export",
    {
        ".gif": "gif:GIF",
        ".mp4": "video:MP4",
        ".webm": "video:WEBM",
        ".html": "player:PLAYER",
        ".png": "png:STILL",
        ".svg": "vector:SVG",
        ".pdf": "vector:PDF",
        ".pptx": "deck:DECK",
        ".vtt": "subtitles:SUBTITLES",
        FOLDER: "png:FRAMES",
    },
)

PRESETS = Registry(
    "gdanim.export",
    {
        "slides": "presets:SLIDES",
        "blog": "presets:BLOG",
        "github": "presets:GITHUB",
        "devto": "presets:DEVTO",
        "medium": "presets:MEDIUM",
        "x": "presets:X",
        "beamer": "presets:BEAMER",
    },
)
