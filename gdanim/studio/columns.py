"""A table's columns for the page to list, the most correlated with y first."""

import os
from functools import lru_cache

from gdanim import settings
from gdanim.data.choosing import key_of
from gdanim.data.dataset import Dataset
from gdanim.data.readers.sources import open_table
from gdanim.errors import InputError
from gdanim.exploring.survey import survey
from gdanim.jobs.job import Job
from gdanim.settings import ReadSettings
from gdanim.studio.messages import Message


def version_of(data: str) -> object:
    """A file that the command line named may be saved again while the studio is open."""
    if not os.path.isfile(data):
        return None  # a bundled set
    facts = os.stat(data)
    return os.path.abspath(data), facts.st_mtime_ns, facts.st_size


@lru_cache(maxsize=4)
def _ranked(
    version: object, data: str, y: str | int | None, read: ReadSettings, positive: str | None
) -> list[Message]:
    """`version` tells apart two files of one name. The list starts with y, if that can be used."""
    try:
        found = survey(data, [], y, read, positive)
    except InputError:
        with open_table(data, read) as (table, *_):
            places = range(len(table.names))
            return [
                {"key": key_of(table, p), "name": table.name_of(p), "r": None, "holds": ""} for p in places
            ]
    return [
        {"key": each.key, "name": each.variable.name, "r": each.r, "holds": each.remark}
        for each in (found.target, *found.others)
    ]


def columns_of(job: Job, dataset: Dataset | None) -> list[Message]:
    """With the role of each. With no dataset, since the job was refused, the roles are those asked for."""
    if not isinstance(job.data, str):
        return []
    y = job.y if job.y is not None or dataset is None else dataset.target.name
    try:
        ranked = _ranked(
            version_of(job.data),
            job.data,
            y,
            settings.build(ReadSettings, job.options),
            job.options.get("positive"),
        )
    except InputError:
        return []
    x = [str(key) for key in job.x] or [feature.name for feature in (dataset.features if dataset else ())]

    def described(column: Message) -> Message:
        names = (column["key"], column["name"])
        place = next((x.index(name) for name in names if name in x), None)
        return column | {"is_y": y is not None and str(y) in names, "x_place": place}

    return [described(column) for column in ranked]
