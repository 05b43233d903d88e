"""Reading recipes: TOML tables whose keys are the command line's options. Each describes a job."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from gdanim import settings
from gdanim.descent.race_settings import options_of_run
from gdanim.errors import InputError
from gdanim.files import resolved
from gdanim.files.toml import portable, read_toml
from gdanim.jobs.job import ABOUT_TABLES, JOB_KEYS, Job, Table, listed
from gdanim.parsers import whole

VERSION = 1
MAX_BYTES = 50_000_000
MAX_ANIMATIONS = 1000


def _canonical(table: Mapping[str, Any], also_allowed: tuple[str, ...] = ()) -> Table:
    allowed = [*JOB_KEYS, *settings.OPTIONS, *also_allowed]
    settings.check_distinct(table, allowed)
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
        settings.check_distinct(run, list(settings.OPTIONS))
    for key in job.keys() & {*Job.from_table(job).inputs, "output", "history"}:
        paths = [portable(key, path) for path in listed(job[key])]
        job[key] = paths if isinstance(job[key], list) else paths[0]
    return job


def _with_defaults(defaults: Table, own: Table) -> Table:
    if "landscape" in own:  # what describes the shared table does not apply
        defaults = {key: value for key, value in defaults.items() if key not in ABOUT_TABLES}
    elif "data" in own:
        defaults = {key: value for key, value in defaults.items() if key != "landscape"}
    return settings.override(defaults, own)


class Film(NamedTuple):
    path: str
    max_size: int | None  # in bytes


class Recipe(NamedTuple):
    jobs: list[Job]
    film: Film | None


def read_recipe(path: Path) -> Recipe:
    """Top-level keys are shared by each [[animation]]; with none of those, they describe the only one."""
    document = read_toml(path, MAX_BYTES, if_larger=" Keep the data in a file.")
    try:
        return _recipe_in(document, resolved(path.parent))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def load_recipe(path: Path) -> list[Job]:
    return read_recipe(path).jobs


def _film_from(name: Any, defaults: Table) -> Film | None:
    if name is None:
        return None
    if not (isinstance(name, str) and Path(name).suffix.lower() == ".mp4"):
        raise InputError(f'film names one MP4 file, as in film = "week1.mp4", not {name!r:.60}.')
    limit = settings.parse_option("max_size", defaults["max_size"]) if "max_size" in defaults else None
    return Film(portable("film", name), limit)


def _check_beats(defaults: Table, tables: list[Table]) -> None:
    """In TOML a [[beat]] is the recipe's, even below an [[animation]], so it is seldom meant for them all."""
    if "beat" in defaults and (len(tables) > 1 or any(key.lower() == "beat" for key in tables[0])):
        raise InputError(
            "a [[beat]] does not say which animation it is for. "
            "Write [[animation.beat]], below its own [[animation]]."
        )


def _check_version(version: Any) -> None:
    try:
        number = whole(1, 10**6)(version)
    except ValueError:
        raise InputError(f"version is that of the recipe format: write version = {VERSION}.") from None
    if number != VERSION:
        raise InputError(
            f"its format is version {number}, and this gdanim reads version {VERSION}. Upgrade gdanim."
        )


def _recipe_in(document: dict[str, Any], folder: Path) -> Recipe:
    # The version comes first, since a later format may have keys that this one does not know.
    for key in [key for key in document if key.lower() == "version"]:
        _check_version(document.pop(key))
    if "defaults" in document:
        raise InputError(
            "Unknown option 'defaults'. Shared options go at the top, above the first [[animation]]."
        )
    defaults = _canonical(document, also_allowed=("version", "animation", "film"))
    film = _film_from(defaults.pop("film", None), defaults)
    tables = listed(defaults.pop("animation", {}))
    if not all(isinstance(table, dict) for table in tables):
        raise InputError("write each animation under a line that reads [[animation]].")
    if len(tables) > MAX_ANIMATIONS:
        raise InputError(f"it has {len(tables):,} animations; the limit is {MAX_ANIMATIONS:,}.")
    jobs = []
    for number, table in enumerate(tables, start=1):
        try:
            own = _canonical(table, also_allowed=("film",))
            if "film" in own:
                raise InputError("film is for the whole recipe. Move it above the first [[animation]].")
        except InputError as error:
            raise InputError(f"animation {number}: {error}") from None
        jobs.append(Job.from_table(_with_defaults(defaults, own), folder))
    if not any(job.as_table() for job in jobs):
        raise InputError('it describes no animation. Start with a line such as data = "penguins".')
    _check_beats(defaults, tables)
    return Recipe(jobs, film)
