"""What a build reports of each thing that it makes."""

from dataclasses import dataclass, field
from typing import Any, Literal

from gdanim.files import printable_repr
from gdanim.jobs.job import Job, listed


@printable_repr
@dataclass
class Built:
    """What became of one animation of a recipe."""

    name: str  # its outputs, as the recipe names them
    status: Literal["built", "unchanged", "failed"]
    error: str | None = None
    exit_code: int = 0
    notes: list[str] = field(default_factory=list)
    outputs: list[dict[str, Any]] = field(default_factory=list)
    beats: list[dict[str, Any]] = field(default_factory=list)


class BuiltFilm(Built):
    """What became of a recipe's film."""


class BuiltSite(Built):
    """What became of a recipe's site."""


def name_of(job: Job) -> str:
    return ", ".join([*job.output, *listed(job.history)])
