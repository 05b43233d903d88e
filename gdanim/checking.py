"""Finding a job's mistakes from its options alone: no table is read, and nothing is trained or written."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gdanim import api, export, settings
from gdanim.descent.race_settings import expand
from gdanim.descent.schedules import schedule_from
from gdanim.errors import InputError
from gdanim.recipes import JOB_KEYS, listed
from gdanim.settings import PICTURE_OPTIONS, DescentSettings, ModelSettings, ReadSettings, names_in

_REPLAY_OPTIONS = [*names_in(ReadSettings, ModelSettings), "label"]


def check_suffix(flag: str, path: object, suffix: str) -> None:
    if path is not None and not str(path).lower().endswith(suffix):
        raise InputError(f"{flag} writes a {suffix} file, so its name must end in {suffix}, unlike {path}.")


def check_job(job: Mapping[str, Any], folder: Path) -> None:
    """Raise what the job would raise whatever its files hold. Its outputs start from `folder`."""
    options = {name: value for name, value in job.items() if name not in (*JOB_KEYS, *PICTURE_OPTIONS)}
    if "landscape" in job:
        _check_landscape(job, options)
    elif "replay" in job:
        _check_replay(job, options)
    else:
        _check_table(job, options)
    check_suffix("--history", job.get("history"), ".csv")
    picture = settings.picture_options_in(job)
    # Joined as text, which keeps the slash that ends a folder's name.
    paths = [os.path.join(folder, os.path.expanduser(path)) for path in listed(job.get("output"))]
    export.plan(paths, picture, job.get("embed"))
    if accent := export.picture_settings(picture).accent:
        from gdanim.scene.theme import colour_named  # loads matplotlib

        colour_named(accent)


def _check_table(job: Mapping[str, Any], options: Mapping[str, Any]) -> None:
    shared = settings.canonical(options, api.TABLE_OPTIONS)
    settings.build(ReadSettings, shared)
    for run in expand(shared, job.get("run", ()), settings.RACE_SHORTHANDS):
        settings.build(ModelSettings, run)
        _checked_descent(run)


def _check_landscape(job: Mapping[str, Any], options: Mapping[str, Any]) -> None:
    from gdanim.landscapes.named import from_text  # autograd is slow to load, and tables do not need it

    _refuse_beside("landscape", job, ("data", "x", "y", "replay"))
    landscape = from_text(job["landscape"])
    shared = settings.canonical(options, api.LANDSCAPE_OPTIONS)
    for run in expand(shared, job.get("run", ()), api.LANDSCAPE_OPTIONS):
        descent = _checked_descent(run)
        landscape.start(descent.init, descent.seed)


def _check_replay(job: Mapping[str, Any], options: Mapping[str, Any]) -> None:
    _refuse_beside("replay", job, ("run",))
    given = settings.canonical(options, _REPLAY_OPTIONS)
    for name, value in given.items():
        settings.parse_option(name, value)


def _refuse_beside(key: str, job: Mapping[str, Any], others: tuple[str, ...]) -> None:
    for other in others:
        if other in job:
            raise InputError(f"Give either {other} or {key}, not both.")


def _checked_descent(run: Mapping[str, Any]) -> DescentSettings:
    descent = settings.build(DescentSettings, run)
    if isinstance(descent.schedule, str) and descent.schedule != "constant":
        length = descent.epochs if descent.steps is None else descent.steps
        schedule_from(descent.schedule, lr=1.0, planned_steps=length)  # only its form is in question
    return descent
