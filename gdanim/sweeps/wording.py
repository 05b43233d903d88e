"""A sweep's settings and results as messages, for the picture, the page and the report alike."""

from gdanim.descent.history import History
from gdanim.sweeps.outcomes import ON_ARRIVAL
from gdanim.sweeps.sweep import Sweep
from gdanim.words.catalogue import Message, in_symbols, message
from gdanim.words.labels import SYMBOLS


def setting_name(name: str) -> Message:
    return in_symbols(SYMBOLS[name]) if name in SYMBOLS else message(f"sweep.setting.{name}")


def value_in_words(value: float) -> Message:
    return in_symbols("{value:,}" if isinstance(value, int) else "{value:exact}", value=value)


def settings_at(sweep: Sweep, index: int) -> Message:
    each = [
        in_symbols("{name} = {value}", name=setting_name(name), value=value_in_words(value))
        for name, value in sweep.values_at(index).items()
    ]
    return in_symbols("{each}", each=each)


def ending_of(run: History, outcome: str) -> Message:
    """How long it is, and how it ends. `outcome` is the kind by which the runs are compared."""
    if run.status == "diverged":
        return message("sweep.ending.falls" if run.verdict.cause == "falls" else "sweep.ending.diverged")
    if outcome == "steps" and run.reason == "steps" and not run.converged:
        return message("sweep.unfinished")
    has_arrived = run.converged and run.reason in ON_ARRIVAL
    return message("sweep.ending.converged" if has_arrived else "label.steps", steps=run.steps)
