"""Reading recipes: TOML tables whose keys are the command line's options. Each describes a job."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gdanim import settings
from gdanim.descent.race_settings import options_of_run
from gdanim.errors import InputError
from gdanim.jobs.job import JOB_KEYS, Job, Table, listed

VERSION = 1
MAX_BYTES = 50_000_000
MAX_ANIMATIONS = 1000

_LONGEST_QUOTED = 100  # characters of a faulty line
# What a line that is not TOML looks like, and the cure. The first match is offered.
_SLIPS = {
    "^```": "Remove the lines of backticks that came with the copied text.",
    "[“”„‘’«»]": 'Use straight quotes ("), not curly ones.',
    "[\xa0\u200b\u202f\u3000\ufeff]": "The line holds an invisible character. Type it again.",
    r'"[^"]*\\': "Between double quotes, a backslash starts an escape. Write / between folders.",
    r"^[^=]+:": "Write name = value.",
    r"=\s*[-−]?\d+,\d+$": "Write a decimal point, as in 0.1, or a list, as in [0, 1].",
    r"=\s*-?\.\d": "Write a digit before the point, as in 0.1.",
    "=.*[−–]": "Write a minus sign as a plain hyphen.",
    r"=\s*(?!true|false)(?i:true|false)$": "Write true and false in lower case.",
    r"""=(?!\s*(-?[\d.]+|true|false)$)[^"'\[{]+$""": 'Put text in quotes, as in size = "960x540".',
}


def _check_distinct(table: Mapping[str, Any], allowed: list[str]) -> None:
    """TOML refuses a repeated key, but cannot know that `start` and `init` are one."""
    spelled: dict[str, str] = {}
    for typed, value in table.items():
        (name,) = settings.canonical({typed: value}, allowed)
        if spelled.setdefault(name, typed) != typed:
            raise InputError(f"{spelled[name]} and {typed} are the same option. Keep one.")


def _portable(key: str, path: str) -> str:
    """A path as any system reads it, though it may have been typed on Windows."""
    if control := re.search(r"[\x00-\x1f]", path):
        raise InputError(
            f"{key} has {control[0]!r} in it: between double quotes, a backslash starts an escape. "
            "Write / between folders."
        )
    return path.replace("\\", "/")


def _canonical(table: Mapping[str, Any], also_allowed: tuple[str, ...] = ()) -> Table:
    allowed = [*JOB_KEYS, *settings.OPTIONS, *also_allowed]
    _check_distinct(table, allowed)
    job = settings.canonical(table, allowed)
    for key, value in job.items():
        if value == [] and key in settings.RACE_SHORTHANDS:
            raise InputError(f"{key} is an empty list. Give it a value, or remove the line.")
    for key in job.keys() & JOB_KEYS.keys():
        types, repeats = (JOB_KEYS[key].metadata[fact] for fact in ("types", "repeats"))
        for value in listed(job[key]) if repeats else [job[key]]:
            if type(value) not in types or (isinstance(value, str) and "\0" in value):
                raise InputError(f"{key} cannot be {value!r:.60}.")
    for run in map(options_of_run, listed(job.get("run"))):
        if strays := [key for key in run if key in JOB_KEYS or key in settings.PICTURE_OPTIONS]:
            raise InputError(f"{strays[0]} is not an option of one run. Move it above the first run.")
        _check_distinct(run, list(settings.OPTIONS))
    for key in job.keys() & {*Job.from_table(job).inputs, "output", "history"}:
        paths = [_portable(key, path) for path in listed(job[key])]
        job[key] = paths if isinstance(job[key], list) else paths[0]
    return job


def _with_defaults(defaults: Table, own: Table) -> Table:
    if "landscape" in own:  # what describes the shared table does not apply
        about_tables = {
            "data",
            "x",
            "y",
            "batch_size",
            *settings.names_in(settings.ReadSettings, settings.ModelSettings),
        }
        defaults = {key: value for key, value in defaults.items() if key not in about_tables}
    elif "data" in own:
        defaults = {key: value for key, value in defaults.items() if key != "landscape"}
    return settings.override(defaults, own)


def load_recipe(path: Path) -> list[Job]:
    """Top-level keys are shared by each [[animation]]; with none of those, they describe the only one."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_BYTES + 1)
        if len(text) > MAX_BYTES:
            raise InputError(
                f"it is larger than the limit of {MAX_BYTES // 10**6} MB. Keep the data in a file."
            )
        return _jobs_in(tomllib.loads(text))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(
            f"{path} is not UTF-8 text, as TOML must be. Save it as UTF-8; in PowerShell, write it with "
            "Set-Content -Encoding utf8."
        ) from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}.{_advice(str(error), text)}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _advice(error: str, text: str) -> str:
    """The line that the parser stopped at, and its likely cure."""
    if not (place := re.search(r"at line (\d+)", error)):
        return ""
    line = text.split("\n")[int(place[1]) - 1].strip()[:_LONGEST_QUOTED]
    cure = next((cure for pattern, cure in _SLIPS.items() if re.search(pattern, line)), "")
    return f"\n  {''.join(filter(str.isprintable, line))}\n{cure}".rstrip()


def _check_version(version: Any) -> None:
    try:
        number = settings.whole(1, 10**6)(version)
    except ValueError:
        raise InputError(f"version is that of the recipe format: write version = {VERSION}.") from None
    if number != VERSION:
        raise InputError(
            f"its format is version {number}, and this gdanim reads version {VERSION}. Upgrade gdanim."
        )


def _jobs_in(document: dict[str, Any]) -> list[Job]:
    # The version comes first, since a later format may have keys that this one does not know.
    for key in [key for key in document if key.lower() == "version"]:
        _check_version(document.pop(key))
    if "defaults" in document:
        raise InputError(
            "Unknown option 'defaults'. Shared options go at the top, above the first [[animation]]."
        )
    defaults = _canonical(document, also_allowed=("version", "animation"))
    tables = listed(defaults.pop("animation", {}))
    if not all(isinstance(table, dict) for table in tables):
        raise InputError("write each animation under a line that reads [[animation]].")
    if len(tables) > MAX_ANIMATIONS:
        raise InputError(f"it has {len(tables):,} animations; the limit is {MAX_ANIMATIONS:,}.")
    jobs = []
    for number, table in enumerate(tables, start=1):
        try:
            own = _canonical(table)
        except InputError as error:
            raise InputError(f"animation {number}: {error}") from None
        jobs.append(Job.from_table(_with_defaults(defaults, own)))
    if not any(job.as_table() for job in jobs):
        raise InputError('it describes no animation. Start with a line such as data = "penguins".')
    return jobs
