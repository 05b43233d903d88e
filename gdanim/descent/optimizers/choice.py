"""From what the user gave as `optimizer` to an optimizer with its settings."""

import inspect
from dataclasses import fields
from typing import Any

from gdanim.descent.optimizers.from_function import FromFunction
from gdanim.descent.optimizers.optimizer import Optimizer
from gdanim.errors import InputError
from gdanim.registries import OPTIMIZERS, name_of
from gdanim.settings import OPTIMIZER_SETTINGS, DescentSettings


def _is_kind(choice: object) -> bool:
    return isinstance(choice, type) and issubclass(choice, Optimizer)


def settings_taken_by(choice: object) -> list[str]:
    """Which of gdanim's options a name or a class takes. A function or a finished object takes none."""
    kind = OPTIMIZERS.resolve(choice)
    return [item.name for item in fields(kind) if item.name in OPTIMIZER_SETTINGS] if _is_kind(kind) else []


def optimizer_for(settings: DescentSettings) -> Optimizer:
    choice: Any = OPTIMIZERS.resolve(settings.optimizer)
    if isinstance(choice, Optimizer):
        return choice
    if _is_kind(choice):
        values = {name: getattr(settings, name) for name in settings_taken_by(choice)}
        return choice(**{name: value for name, value in values.items() if value is not None})
    try:
        inspect.signature(choice).bind("theta", "gradient", "lr", "state")
    except (TypeError, ValueError):
        raise InputError(
            f"The optimizer {name_of(choice)} must be a function of (theta, gradient, lr, state). "
            "To animate another library's optimizer, run it yourself and use gdanim.Recorder."
        ) from None
    return FromFunction(choice)
