"""From shared options and the runs of a race to each run's own options."""

import shlex
from collections.abc import Iterable, Mapping
from typing import Any

from gdanim import settings
from gdanim.errors import InputError
from gdanim.settings import MAX_RUNS, OPTIMIZERS_USING, RACE_SHORTHANDS, flag_of

RunSpec = str | Mapping[str, Any]  # "optimizer=momentum lr=0.6", or the same as a dict


def options_of_run(spec: RunSpec) -> dict[str, Any]:
    if isinstance(spec, Mapping):
        return dict(spec)
    try:
        words = shlex.split(str(spec))
    except ValueError:
        raise InputError(f"--run {spec!r} has an unclosed quote.") from None
    options: dict[str, Any] = {}
    for word in words:
        name, has_value, value = word.partition("=")
        if not name or not (has_value or name.lstrip("-").replace("-", "_") in settings.OPPOSITES):
            raise InputError(
                '--run takes NAME=VALUE pairs with spaces between, as in "optimizer=adam lr=0.1"; not '
                f"{word!r}."
            )
        options[name] = value if has_value else True
    return options


def expand(
    shared: Mapping[str, Any], specs: RunSpec | Iterable[RunSpec], allowed: Iterable[str]
) -> list[dict[str, Any]]:
    """Canonical options for each run. A repeated lr, optimizer or start is short for one run each."""
    specs = [specs] if isinstance(specs, str | Mapping) else list(specs)
    own = [settings.canonical(options_of_run(spec), allowed) for spec in specs]
    shared = dict(shared)
    racing = ["--run"] * bool(own)
    for name in RACE_SHORTHANDS:
        if name in shared and settings.is_repeated(name, shared[name]):
            values = list(shared.pop(name))
            if len(values) == 1:
                shared[name] = values[0]
            else:
                racing.append(f"several {flag_of(name)}")
                own = [{name: value} for value in values]
    if len(racing) > 1:
        raise InputError(
            f'{" with ".join(racing)} could mean several races. Give each run as --run "optimizer=adam '
            'lr=0.1".'
        )
    if len(own) > MAX_RUNS:
        raise InputError(f"That is {len(own):,} runs; the limit is {MAX_RUNS}.")
    runs = [settings.override(shared, each) for each in own or [{}]]
    for run in runs:
        if "momentum" in run:
            run.setdefault("optimizer", "momentum")
    optimizers = {settings.parse_option("optimizer", run.get("optimizer", "gd")) for run in runs}
    for name, users in OPTIMIZERS_USING.items():
        if any(name in run for run in runs) and optimizers.isdisjoint(users):
            raise InputError(
                f"{flag_of(name)} would do nothing here: it is for --optimizer {' or '.join(users)}."
            )
    return runs
