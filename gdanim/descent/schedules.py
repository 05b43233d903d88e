"""Learning rates that change with the step t, counted from 0."""

import math
from collections.abc import Callable

from gdanim.errors import InputError, did_you_mean
from gdanim.settings import point

Schedule = Callable[[int], float]

FORMS = {
    "step": "step:EVERY,FACTOR, such as step:100,0.5",
    "exponential": "exponential:FACTOR, such as exponential:0.99",
    "inverse": "inverse:STEPS, such as inverse:50",
    "cosine": "cosine:STEPS, or plain cosine with --steps or --epochs",
}


def checked(function: Schedule) -> Schedule:
    def rate(step: int) -> float:
        value = float(function(step))
        if not 0 <= value < math.inf:
            raise InputError(f"The schedule gave a rate of {value} at step {step}; it must be 0 or more.")
        return value

    return rate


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
            return lambda t: lr * factor ** (t // every)
        case "exponential", (factor,) if 0 < factor <= 1:
            return lambda t: lr * factor**t
        case "inverse", (halved_at,) if halved_at > 0:
            return lambda t: lr / (1 + t / halved_at)
        case "cosine", (length,) if length > 0:
            return lambda t: lr * (1 + math.cos(math.pi * min(t / length, 1))) / 2
    bound = " FACTOR is above 0 and at most 1." if "FACTOR" in FORMS[name] else ""
    raise InputError(f"Write this --schedule as {FORMS[name]}.{bound}")
