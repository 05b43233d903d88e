"""From what the user gave as `optimizer` to an optimizer with its settings."""

import inspect
from dataclasses import fields
from typing import Any

from gdanim.descent.optimizers.from_function import FromFunction
from gdanim.descent.optimizers.optimizer import Optimizer
from gdanim.errors import InputError
from gdanim.registries import OPTIMIZERS, can_call, name_of
from gdanim.settings import OPTIMIZER_SETTINGS, DescentSettings

STEP = "step(self, theta, gradient, lr, state, objective)"


def _is_kind(choice: object) -> bool:
    return isinstance(choice, type) and issubclass(choice, Optimizer)


def settings_taken_by(choice: object) -> list[str]:
    """Which of gdanim's options a name or a class takes. A function or a finished object takes none."""
    kind = OPTIMIZERS.resolve(choice)
    return [item.name for item in fields(kind) if item.name in OPTIMIZER_SETTINGS] if _is_kind(kind) else []


def optimizer_for(settings: DescentSettings) -> Optimizer:
    choice: Any = OPTIMIZERS.resolve(settings.optimizer)
    name = name_of(choice)
    if _is_kind(choice):
        given = {setting: getattr(settings, setting) for setting in settings_taken_by(choice)}
        values = {setting: value for setting, value in given.items() if value is not None}
        if isinstance(settings.optimizer, str):  # gdanim's own need no checks
            return choice(**values)
        if inspect.isabstract(choice):
            raise InputError(f"The optimizer {name} needs a method {STEP}.")
        if not can_call(choice, **values):
            raise InputError(f"The optimizer {name} needs arguments: pass {name}(…) and not the class.")
        choice = choice(**values)
    if isinstance(choice, Optimizer):
        if not can_call(choice.step, "theta", "gradient", "lr", "state", "objective"):
            raise InputError(f"The optimizer {name} needs a method {STEP}.")
        return choice
    if not can_call(choice, "theta", "gradient", "lr", "state"):
        raise InputError(
            f"The optimizer {name} must be a function of (theta, gradient, lr, state). "
            "To animate another library's optimizer, run it yourself and use gdanim.Recorder."
        )
    return FromFunction(choice)
