"""Learning rates that change with the step t, counted from 0."""

import math
from collections.abc import Callable
from functools import partial

from gdanim.errors import InputError, did_you_mean
from gdanim.parsers import point

Schedule = Callable[[int], float]

RISING = "rising"  # which follows the run, and not the count of its steps
WITHOUT_FORMULA = (None, "constant", RISING)

FORMS = {
    "step": "step:EVERY,FACTOR, such as step:100,0.5",
    "exponential": "exponential:FACTOR, such as exponential:0.99",
    "inverse": "inverse:STEPS, such as inverse:50",
    "cosine": "cosine:STEPS, or plain cosine with --steps or --epochs",
    "constant": "constant, with nothing after it",
    RISING: "rising, with nothing after it",
}


def _checked(function: Schedule, step: int) -> float:
    value = function(step)
    if not (hasattr(value, "__float__") and 0 <= float(value) < math.inf):
        raise InputError(f"The schedule gave a rate of {value} at step {step}; it must be 0 or more.")
    return float(value)


def checked(function: Schedule) -> Schedule:
    return partial(_checked, function)


def _step(lr: float, every: float, factor: float, t: int) -> float:
    return lr * factor ** (t // every)


def _inverse(lr: float, halved_at: float, t: int) -> float:
    return lr / (1 + t / halved_at)


def _cosine(lr: float, length: float, t: int) -> float:
    return lr * (1 + math.cos(math.pi * min(t / length, 1))) / 2


def halving_text(every: int) -> str:
    return f"step:{every},0.5"


def schedule_from(text: str, lr: float, planned_steps: int | None) -> Schedule:
    name, _, arguments = text.partition(":")
    name = name.strip().removesuffix("-time")
    if name not in FORMS:
        raise InputError(f"--schedule must be one of {', '.join(FORMS)}.{did_you_mean(name, FORMS)}")
    try:
        numbers = point(arguments)
    except ValueError as error:
        raise InputError(f"--schedule {error}.") from None
    if name == "cosine" and not numbers and planned_steps is not None:
        numbers = (max(planned_steps, 1),)
    match name, numbers:
        case "step", (every, factor) if every >= 1 and 0 < factor <= 1:
            return partial(_step, lr, every, factor)
        case "exponential", (factor,) if 0 < factor <= 1:
            return partial(_step, lr, 1, factor)
        case "inverse", (halved_at,) if halved_at > 0:
            return partial(_inverse, lr, halved_at)
        case "cosine", (length,) if length > 0:
            return partial(_cosine, lr, length)
    bound = " FACTOR is above 0 and at most 1." if "FACTOR" in FORMS[name] else ""
    raise InputError(f"Write this --schedule as {FORMS[name]}.{bound}")
