"""Recipe files: TOML tables whose keys are the command line's options. One table, with defaults, is a job."""

import os
import tomllib
from collections.abc import Mapping
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gdanim import settings
from gdanim.errors import InputError, did_you_mean
from gdanim.files import expanded, replacing
from gdanim.runs import options_of_run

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

Job = dict[str, Any]


def listed(value: Any) -> list[Any]:
    return [] if value is None else list(value) if isinstance(value, list | tuple) else [value]


def _input_keys(job: Mapping[str, Any]) -> list[str]:
    keys = [key for key in ("data", "replay") if isinstance(job.get(key), str)]
    return keys + ["font"] * str(job.get("font")).lower().endswith(settings.FONT_SUFFIXES)


def inputs_of(job: Mapping[str, Any]) -> list[str]:
    return [job[key] for key in _input_keys(job)]


def outputs_of(job: Mapping[str, Any]) -> list[str]:
    return listed(job.get("output")) + listed(job.get("history"))


def canonical_job(table: Mapping[str, Any]) -> Job:
    job = settings.canonical(table, [*JOB_KEYS, *settings.OPTIONS])
    for key in job.keys() & JOB_KEYS.keys():
        types, repeats = JOB_KEYS[key]
        for value in listed(job[key]) if repeats else [job[key]]:
            if not isinstance(value, types) or (isinstance(value, str) and "\0" in value):
                raise InputError(f"{key} cannot be {value!r:.60}.")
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
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
        if len(raw) > MAX_BYTES:
            raise InputError(
                f"it is larger than the limit of {MAX_BYTES // 10**6} MB. Keep the data in a file."
            )
        return _jobs_in(tomllib.loads(raw.decode("utf-8-sig")))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text, as TOML must be. Save it as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _jobs_in(document: dict[str, Any]) -> list[Job]:
    if (version := document.pop("version", VERSION)) != VERSION:
        raise InputError(
            f"its format is version {version!r}, and this gdanim reads version {VERSION}. Upgrade gdanim."
        )
    tables = listed(document.pop("animation", {}))
    if not all(isinstance(table, dict) for table in tables):
        raise InputError("write each animation under a line that reads [[animation]].")
    if len(tables) > MAX_ANIMATIONS:
        raise InputError(f"it has {len(tables):,} animations; the limit is {MAX_ANIMATIONS:,}.")
    if "defaults" in document:
        raise InputError(
            "Unknown option 'defaults'. Shared options go at the top, above the first [[animation]]."
        )
    defaults = settings.canonical(document, [*JOB_KEYS, *settings.OPTIONS, "version", "animation"])
    jobs = []
    for number, table in enumerate(tables, start=1):
        try:
            own = canonical_job(table)
        except InputError as error:
            raise InputError(f"animation {number}: {error}") from None
        jobs.append(_with_defaults(canonical_job(defaults), own))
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


def save_recipe(job: Job, path: Path, dataset: "Dataset | None") -> None:
    """Write the recipe that reproduces a job, with its paths relative to the recipe."""
    import tomli_w

    folder = expanded(path).absolute().parent.resolve()

    def relative(source: str) -> str:
        target = expanded(source).resolve()
        return (Path(os.path.relpath(target, folder)) if target.drive == folder.drive else target).as_posix()

    def inside(output: str) -> str:
        name = relative(output) if expanded(output).resolve().is_relative_to(folder) else Path(output).name
        return name + "/" * Path(output).is_dir()

    job = dict(job)
    if dataset and "data" in job and isinstance(source := job["data"], str) and _is_stream(source):
        reading = settings.names_in(settings.ReadSettings)
        job = {key: value for key, value in job.items() if key not in reading} | _typed_in(dataset)
    job |= {key: relative(job[key]) for key in _input_keys(job) if expanded(job[key]).is_file()}
    job |= {key: [inside(each) for each in listed(job[key])] for key in ("output", "history") if key in job}
    ordered = {key: job[key] for key in (*JOB_KEYS, *settings.OPTIONS) if key in job and job[key] != []}
    with replacing(path) as draft:
        draft.write_bytes(tomli_w.dumps({"version": VERSION} | _stored(ordered)).encode(errors="replace"))


def _is_stream(source: str) -> bool:
    """Standard input or a pipe cannot be read again, so its rows go into the recipe."""
    return source == "-" or (os.path.exists(source) and not os.path.isfile(source))
