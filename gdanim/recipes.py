"""Recipe files: TOML tables whose keys are the command line's options. One table, with defaults, is a job."""

import os
import re
import tomllib
from collections.abc import Mapping
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gdanim import settings
from gdanim.descent.race_settings import options_of_run
from gdanim.errors import InputError, did_you_mean
from gdanim.files import PathLike, expanded, resolved, still_names

if TYPE_CHECKING:
    from gdanim.dataset import Dataset

VERSION = 1
MAX_BYTES = 50_000_000
MAX_ANIMATIONS = 1000
LESSONS = Path(__file__).with_name("lessons")

_COLUMN = (str, int)
# What a job holds besides settings: the types of its values, and whether it may list several.
JOB_KEYS: dict[str, tuple[tuple[type, ...], bool]] = {
    "about": ((str,), False),
    "data": ((str, dict), False),
    "landscape": ((str,), False),
    "replay": ((str,), False),
    "x": (_COLUMN, True),
    "y": (_COLUMN, False),
    "output": ((str,), True),
    "history": ((str,), False),
    "embed": ((str,), False),
    "run": ((str, dict), True),
}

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

Job = dict[str, Any]


def listed(value: Any) -> list[Any]:
    return [] if value is None else list(value) if isinstance(value, list | tuple) else [value]


def _input_keys(job: Mapping[str, Any]) -> list[str]:
    keys = [key for key in ("data", "replay") if isinstance(job.get(key), str)]
    return keys + ["font"] * str(job.get("font")).lower().endswith(settings.FONT_SUFFIXES)


def inputs_of(job: Mapping[str, Any]) -> list[str]:
    return [job[key] for key in _input_keys(job)]


def outputs_of(job: Mapping[str, Any]) -> list[str]:
    """Every file and folder that the job's options name, with several stills counted one by one."""
    at = settings.parse_option("at", job["at"]) if "at" in job else ()
    pictures = [name for output in listed(job.get("output")) for name in still_names(output, at)]
    return pictures + listed(job.get("history"))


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


def canonical_job(table: Mapping[str, Any], also_allowed: tuple[str, ...] = ()) -> Job:
    allowed = [*JOB_KEYS, *settings.OPTIONS, *also_allowed]
    _check_distinct(table, allowed)
    job = settings.canonical(table, allowed)
    for key, value in job.items():
        if value == [] and key in settings.RACE_SHORTHANDS:
            raise InputError(f"{key} is an empty list. Give it a value, or remove the line.")
    for key in job.keys() & JOB_KEYS.keys():
        types, repeats = JOB_KEYS[key]
        for value in listed(job[key]) if repeats else [job[key]]:
            if type(value) not in types or (isinstance(value, str) and "\0" in value):
                raise InputError(f"{key} cannot be {value!r:.60}.")
    for run in map(options_of_run, listed(job.get("run"))):
        if strays := [key for key in run if key in JOB_KEYS or key in settings.PICTURE_OPTIONS]:
            raise InputError(f"{strays[0]} is not an option of one run. Move it above the first run.")
        _check_distinct(run, list(settings.OPTIONS))
    for key in job.keys() & {*_input_keys(job), "output", "history"}:
        paths = [_portable(key, path) for path in listed(job[key])]
        job[key] = paths if isinstance(job[key], list) else paths[0]
    return job


def _with_defaults(defaults: Job, own: Job) -> Job:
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
    defaults = canonical_job(document, also_allowed=("version", "animation"))
    tables = listed(defaults.pop("animation", {}))
    if not all(isinstance(table, dict) for table in tables):
        raise InputError("write each animation under a line that reads [[animation]].")
    if len(tables) > MAX_ANIMATIONS:
        raise InputError(f"it has {len(tables):,} animations; the limit is {MAX_ANIMATIONS:,}.")
    jobs = []
    for number, table in enumerate(tables, start=1):
        try:
            own = canonical_job(table)
        except InputError as error:
            raise InputError(f"animation {number}: {error}") from None
        jobs.append(_with_defaults(defaults, own))
    if not any(jobs):
        raise InputError('it describes no animation. Start with a line such as data = "penguins".')
    return jobs


def lesson_names() -> list[str]:
    """In the order in which a course meets them, which their files' numbers give."""
    return [path.stem.partition("-")[2] for path in sorted(LESSONS.glob("*.toml"))]


def load_lesson(name: str) -> Job:
    names = lesson_names()
    if name not in names:
        raise InputError(
            f"There is no lesson named {name!r}; `gdanim lesson` lists them.{did_you_mean(name, names)}"
        )
    (job,) = load_recipe(next(LESSONS.glob(f"??-{name}.toml")))
    return job


def _stored(options: Mapping[str, Any]) -> dict[str, Any]:
    table = {}
    for name, value in options.items():
        if isinstance(value, list | tuple) and len(value) == 1 and name != "run":
            value = value[0]
        if name == "run":
            value = [
                _stored(settings.canonical(options_of_run(spec), settings.OPTIONS)) for spec in listed(value)
            ]
        elif name in settings.RACE_SHORTHANDS and settings.is_repeated(name, value):
            value = [settings.parse_option(name, item) for item in value]
        elif name in settings.OPTIONS and name not in ("size", "max_size"):
            value = settings.parse_option(name, value)  # numbers as numbers, however they were typed
        table[name.replace("_", "-")] = value
    return table


def _typed_in(dataset: "Dataset") -> Job:
    columns: dict[str, list[Any]] = {}
    for variable, values in zip((*dataset.features, dataset.target), (*dataset.x.T, dataset.y), strict=True):
        columns[variable.name] = values.tolist()
        if variable.labels:
            columns[variable.name] = [variable.labels[int(code)] for code in values]
        elif variable.is_date:
            columns[variable.name] = [datetime(1970, 1, 1) + timedelta(days=days) for days in values]
    names = list(columns)
    return {"data": columns, "x": names[:-1], "y": names[-1]}


def recipe_text(job: Job, path: PathLike, dataset: "Dataset | None") -> str:
    """The recipe that reproduces a job, with its paths relative to where the recipe will lie."""
    import tomli_w

    folder = resolved(expanded(path).parent)

    def relative(source: str) -> str:
        target = resolved(source)
        return (Path(os.path.relpath(target, folder)) if target.drive == folder.drive else target).as_posix()

    def inside(output: str) -> str:
        name = relative(output) if resolved(output).is_relative_to(folder) else Path(output).name
        is_folder = output.endswith(("/", os.sep)) or expanded(output).is_dir()
        return name + "/" * is_folder

    job = dict(job)
    if dataset and "data" in job and isinstance(source := job["data"], str) and _is_stream(source):
        reading = settings.names_in(settings.ReadSettings)
        job = {key: value for key, value in job.items() if key not in reading} | _typed_in(dataset)
    job |= {key: relative(job[key]) for key in _input_keys(job) if expanded(job[key]).is_file()}
    job |= {key: [inside(each) for each in listed(job[key])] for key in ("output", "history") if key in job}
    ordered = {key: job[key] for key in (*JOB_KEYS, *settings.OPTIONS) if key in job and job[key] != []}
    return tomli_w.dumps({"version": VERSION} | _stored(ordered))


def _is_stream(source: str) -> bool:
    """Standard input or a pipe cannot be read again, so its rows go into the recipe."""
    return source == "-" or (os.path.exists(source) and not os.path.isfile(source))
