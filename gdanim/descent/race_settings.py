"""From shared options and the runs of a race to each run's own options."""

import shlex
from collections.abc import Iterable, Mapping
from typing import Any

from gdanim import settings
from gdanim.errors import InputError
from gdanim.registries import OPTIMIZERS
from gdanim.settings import (
    OPTIMIZER_SETTINGS,
    RACE_SHORTHANDS,
    DescentSettings,
    ModelSettings,
    ReadSettings,
    flag_of,
)
from gdanim.words.numbers import counted

RunSpec = str | Mapping[str, Any]  # "optimizer=momentum lr=0.6", or the same as a dict


class SweptRuns(list[dict[str, Any]]):
    """Those of a sweep, which may be more than a race can have."""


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
        is_switch = settings.setting_in(name) in (*settings.OPPOSITES, *settings.OPPOSITES.values())
        if not name or not (has_value or is_switch):
            raise InputError(
                '--run takes NAME=VALUE pairs with spaces between, as in "optimizer=adam lr=0.1"; not '
                f"{word!r}."
            )
        options[name] = value if has_value else True
    return options


def raced_in(options: Mapping[str, Any]) -> list[str]:
    """The options that list a value for each run."""
    return [name for name in options if name in RACE_SHORTHANDS and settings.is_repeated(name, options[name])]


def split_race(
    options: Mapping[str, Any], specs: RunSpec | Iterable[RunSpec], allowed: Iterable[str]
) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """The options that all runs share, and each run's own. A list of values is short for one run each."""
    is_sweep = isinstance(specs, SweptRuns)
    specs = [specs] if isinstance(specs, str | Mapping) else list(specs)
    own = [settings.canonical(options_of_run(spec), allowed) for spec in specs]
    shared = dict(options)
    lists = {name: list(shared.pop(name)) for name in raced_in(options)}
    for name, values in list(lists.items()):
        if not values:
            raise InputError(f"{flag_of(name)} is an empty list. Give it a value, or leave it out.")
        if len(values) == 1:
            shared[name] = lists.pop(name)[0]
    labels = lists.pop("label", [])
    racing = ["--run"] * bool(own) + [f"several {flag_of(name)}" for name in lists]
    if len(racing) > 1:
        raise InputError(
            f'{" with ".join(racing)} could mean several races. Give each run as --run "optimizer=adam '
            'lr=0.1".'
        )
    for name, values in lists.items():
        settings.check_rivals([name, *shared])
        own = [{name: value} for value in values]
    if labels:
        if len(labels) != len(own):
            raise InputError(f"There are {len(labels)} --label for {counted(len(own) or 1, 'run')}.")
        own = [{"label": label} | each for label, each in zip(labels, own, strict=True)]
    if not is_sweep:
        settings.check_run_count(len(own))
    return shared, own


def table_race(
    options: Mapping[str, Any], specs: RunSpec | Iterable[RunSpec]
) -> tuple[ReadSettings, list[tuple[ModelSettings, DescentSettings]]]:
    """How to read the table, and each run's settings."""
    shared = settings.canonical(options, settings.TABLE_OPTIONS)
    runs = _expand(shared, specs, RACE_SHORTHANDS)
    entrants = [(settings.build(ModelSettings, run), settings.build(DescentSettings, run)) for run in runs]
    return settings.build(ReadSettings, shared), entrants


def landscape_race(options: Mapping[str, Any], specs: RunSpec | Iterable[RunSpec]) -> list[DescentSettings]:
    shared = settings.canonical(options, settings.LANDSCAPE_OPTIONS)
    return [
        settings.build(DescentSettings, run) for run in _expand(shared, specs, settings.LANDSCAPE_OPTIONS)
    ]


def _expand(
    options: Mapping[str, Any], specs: RunSpec | Iterable[RunSpec], allowed: Iterable[str]
) -> list[dict[str, Any]]:
    """Canonical options for each run."""
    shared, own = split_race(options, specs, allowed)
    runs = [settings.override(shared, each) for each in own or [{}]]
    for run in runs:
        if "momentum" in run:
            run.setdefault("optimizer", "momentum")
    for name in OPTIMIZER_SETTINGS:
        if any(name in run for run in runs) and not any(takes(run, name) for run in runs):
            users = [optimizer for optimizer in OPTIMIZERS if takes({"optimizer": optimizer}, name)]
            raise InputError(
                f"{flag_of(name)} would do nothing here: it is for --optimizer {' or '.join(users)}."
            )
    has_network = any(settings.parse_option("hidden", run.get("hidden", ())) for run in runs)
    if any("activation" in run for run in runs) and not has_network:
        raise InputError("--activation would do nothing here: it is for a network, such as --hidden 4,4.")
    return runs


def takes(run: Mapping[str, Any], name: str) -> bool:
    """Whether a run's optimizer has the setting with this name."""
    from gdanim.descent.optimizers.choice import settings_taken_by  # loads numpy

    optimizer = settings.parse_option("optimizer", run.get("optimizer", DescentSettings.optimizer))
    return name in settings_taken_by(optimizer)
