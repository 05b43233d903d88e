"""A job: what to train and what to write. A command, a recipe's table and a lesson each describe one."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any

from gdanim import settings
from gdanim.files import still_names
from gdanim.style import files_in, with_style

Table = dict[str, Any]  # a job's keys and its settings together, as a recipe has them
# The keys that describe a table or its model, and so mean nothing for a landscape.
ABOUT_TABLES = frozenset(
    {"data", "x", "y", "batch_size", *settings.names_in(settings.ReadSettings, settings.ModelSettings)}
)


def job_key(*types: type, repeats: bool = False, metavar: str = "", help: str = "", short: str = "") -> Any:
    """A field that recipes take with values of these types, and the command line too if it has `help`."""
    metadata = {"types": types, "repeats": repeats, "metavar": metavar, "help": help, "short": short}
    return field(default=() if repeats else None, metadata=metadata)


def listed(value: Any) -> list[Any]:
    return [] if value is None else list(value) if isinstance(value, list | tuple) else [value]


@dataclass(frozen=True)
class Job:
    about: str | None = job_key(str)
    data: str | dict[str, Any] | None = job_key(str, dict)
    landscape: str | None = job_key(str)
    replay: str | None = job_key(
        str, metavar="FILE", help="Animate a history, a training log or a saved .npz instead of training."
    )
    x: tuple[str | int, ...] = job_key(
        str, int, repeats=True, metavar="COL", help="A feature, by name or 1-based number. Repeats."
    )
    y: str | int | None = job_key(
        str, int, metavar="COL", help="The column to predict, by name or 1-based number."
    )
    output: tuple[str, ...] = job_key(
        str,
        repeats=True,
        metavar="FILE",
        help="The file to write: .gif, .mp4, .webm, .html, .png, .svg, .pdf, .pptx, .vtt or folder/. "
        "Repeats. Default: a new GIF.",
        short="-o",
    )
    history: str | None = job_key(str, metavar="FILE.csv", help="Write θ and the cost at every iteration.")
    embed: str | None = job_key(
        str, metavar="KIND", help="Print a snippet: html, markdown, quarto, revealjs or latex."
    )
    run: tuple[str | dict[str, Any], ...] = job_key(
        str,
        dict,
        repeats=True,
        metavar='"A=1 B=2"',
        help="Add a run to a race, with these options in place of the shared ones. Repeats.",
    )
    sweep: tuple[str, ...] = job_key(
        str,
        repeats=True,
        metavar="NAME=A:B[:N]",
        help="Make a whole run for each value of a setting, as in lr=0.01:2 or lr=0.1,0.5,1. "
        "Give it twice for two sliders.",
    )
    options: Mapping[str, Any] = field(default_factory=dict)  # the settings that were given, as they were
    folder: Path = Path()  # where its paths start
    film_part: str | None = None  # where its share of a recipe's film is kept

    @classmethod
    def from_table(cls, table: Mapping[str, Any], folder: Path = Path()) -> "Job":
        """`table` has canonical names."""
        own: dict[str, Any] = {
            name: tuple(listed(table[name])) if key.metadata["repeats"] else table[name]
            for name, key in JOB_KEYS.items()
            if name in table
        }
        options = {name: value for name, value in table.items() if name not in JOB_KEYS}
        return cls(**own, options=options, folder=folder)

    def as_table(self) -> Table:
        """What was given, in the order of a saved recipe."""
        own = {name: getattr(self, name) for name in JOB_KEYS if getattr(self, name) not in (None, ())}
        return own | {name: self.options[name] for name in settings.OPTIONS if name in self.options}

    @cached_property
    def picture(self) -> dict[str, Any]:
        """Its own picture options, over those of its style."""
        return with_style(settings.picture_options_in(self.options), self.folder)

    @property
    def training(self) -> dict[str, Any]:
        """The settings for reading, the model and the descent."""
        return {name: value for name, value in self.options.items() if name not in settings.PICTURE_OPTIONS}

    @property
    def inputs(self) -> dict[str, str]:
        """The files that it names and may read, by their keys."""
        named = {"data": self.data, "replay": self.replay}
        return {key: path for key, path in named.items() if isinstance(path, str)} | files_in(self.options)

    @property
    def sources(self) -> list[str]:
        """Every file that it may read: its inputs, and those that its style names."""
        return list(dict.fromkeys([*self.inputs.values(), *files_in(self.picture).values()]))

    @property
    def outputs(self) -> list[str]:
        """Every file and folder that it names, with several stills counted one by one."""
        at = settings.parse_option("at", self.picture["at"]) if "at" in self.picture else ()
        pictures = [name for output in self.output for name in still_names(output, at)]
        return pictures + listed(self.history)


JOB_KEYS = {key.name: key for key in fields(Job) if key.metadata}
