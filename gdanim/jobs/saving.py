"""Writing the recipe that reproduces a job."""

import os
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from gdanim import settings
from gdanim.beats import as_table
from gdanim.data.dataset import Dataset
from gdanim.descent.race_settings import options_of_run
from gdanim.files import PathLike, expanded, resolved
from gdanim.jobs.job import Job, Table, listed
from gdanim.jobs.recipes import VERSION
from gdanim.words.catalogue import Phrase, Words


def _stored(options: Mapping[str, Any], words: Words) -> dict[str, Any]:
    table = {}
    for name, value in options.items():
        if isinstance(value, list | tuple) and len(value) == 1 and name != "run":
            value = value[0]
        if name == "run":
            value = [
                _stored(settings.canonical(options_of_run(spec), settings.OPTIONS), words)
                for spec in listed(value)
            ]
        elif name in ("beat", "caption"):
            beats = [replace(beat, say=words.text(beat.say)) for beat in settings.parse_option(name, value)]
            value = [as_table(beat) if name == "beat" else f"{beat.at}: {beat.say}" for beat in beats]
        elif isinstance(value, Phrase):
            value = words.text(value)  # in a recipe it is the user's own text, which is never translated
        elif name in settings.RACE_SHORTHANDS and settings.is_repeated(name, value):
            value = [settings.parse_option(name, item) for item in value]
        elif name in settings.OPTIONS and name not in ("size", "max_size"):
            value = settings.parse_option(name, value)  # numbers as numbers, however they were typed
            value = "none" if value == () else value  # a recipe reads an empty list as a race of no runs
        table[name.replace("_", "-")] = value
    return table


def typed_in(dataset: Dataset) -> Table:
    """Its rows as a recipe would hold them."""
    columns: dict[str, list[Any]] = {}
    for variable, values in zip((*dataset.features, dataset.target), (*dataset.x.T, dataset.y), strict=True):
        columns[variable.name] = values.tolist()
        if variable.labels:
            columns[variable.name] = [variable.labels[int(code)] for code in values]
        elif variable.is_date:
            columns[variable.name] = [datetime(1970, 1, 1) + timedelta(days=days) for days in values]
    names = list(columns)
    return {"data": columns, "x": names[:-1], "y": names[-1]}


def recipe_text(job: Job, path: PathLike, dataset: Dataset | None) -> str:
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

    table = job.as_table()
    table |= {key: relative(source) for key, source in job.inputs.items() if expanded(source).is_file()}
    table |= {
        key: [inside(each) for each in listed(table[key])] for key in ("output", "history") if key in table
    }
    if dataset and isinstance(job.data, str) and _is_stream(job.data):
        reading = settings.names_in(settings.ReadSettings)
        table = {key: value for key, value in table.items() if key not in reading} | typed_in(dataset)
    ordered = Job.from_table(table).as_table()
    words = settings.build(settings.PictureSettings, job.picture).wording
    return tomli_w.dumps({"version": VERSION} | _stored(ordered, words))


def _is_stream(source: str) -> bool:
    """Standard input or a pipe cannot be read again, so its rows go into the recipe."""
    return source == "-" or (os.path.exists(source) and not os.path.isfile(source))
