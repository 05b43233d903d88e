"""Command-line options, made from the settings."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import Field, fields
from typing import Any, TypeVar

import click

from gdanim import settings
from gdanim.errors import InputError
from gdanim.jobs.job import JOB_KEYS
from gdanim.settings import DescentSettings, ModelSettings, PictureSettings, ReadSettings, flag_of

Decorated = TypeVar("Decorated", bound=Callable[..., Any])

SECTIONS = {
    DescentSettings: "Descent",
    ModelSettings: "Model",
    PictureSettings: "Picture",
    ReadSettings: "Reading",
}
_RACING = ("Descent", "Model")
_TRAINING = settings.names_in(DescentSettings, ModelSettings)
_LISTS = ("panels", "split", "colours", "symbols", "words")  # a repeated flag adds to the list

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object.")


def help_for(item: Field[Any]) -> str:
    text, default = item.metadata["help"], item.default
    if default is not None and not isinstance(default, bool) and default not in (0, ()):
        shown = (
            "x".join(map(str, default))
            if isinstance(default, tuple)
            else f"{default:g}"
            if isinstance(default, float)
            else default
        )
        text += f" Default: {shown}."
    if item.metadata["repeats"]:
        return f"{text} Repeats."
    return str(text)


def _option(item: Field[Any]) -> Callable[[Decorated], Decorated]:
    flag = flag_of(item.name)
    repeats = item.metadata["repeats"] or item.name in (*_TRAINING, *_LISTS)
    if off := item.metadata["off"]:
        both = f"{flag}/{flag_of(off)}"
        return click.option(both, item.name, default=None, multiple=repeats, help=help_for(item))
    flags = [flag, *(flag_of(other) for other, main in settings.SYNONYMS.items() if main == item.name)]
    return click.option(
        *flags, item.name, metavar=item.metadata["metavar"], multiple=repeats, help=help_for(item)
    )


def options_of(
    *groups: type, without: Collection[str] = (), only: Collection[str] = ()
) -> Callable[[Decorated], Decorated]:
    """Values arrive as typed; the settings parse them, so that every way in gives the same errors."""

    def decorate(command: Decorated) -> Decorated:
        for item in reversed([item for group in groups for item in fields(group)]):
            if item.name not in without and (not only or item.name in only):
                command = _option(item)(command)
        return command

    return decorate


def options_of_job(*names: str) -> Callable[[Decorated], Decorated]:
    def decorate(command: Decorated) -> Decorated:
        for name in reversed(names):
            key = JOB_KEYS[name].metadata
            flags = filter(None, [key["short"], flag_of(name)])
            repeats = key["repeats"] or name == "replay"  # so that `given` can refuse a second
            option = click.option(*flags, multiple=repeats, metavar=key["metavar"], help=key["help"])
            command = option(command)
        return command

    return decorate


def given(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that the user typed."""
    typed = {name: value for name, value in options.items() if value is not None and value != ()}
    if "replay" in typed:
        typed["replay"], *others = typed["replay"]
        if others:
            raise InputError(
                "--replay takes one file. To race several, use Python: "
                'gdanim.animate(gdanim.replay("a.csv") + gdanim.replay("b.csv")).'
            )
    for name in typed.keys() & _TRAINING:
        values = list(dict.fromkeys(typed[name]))
        typed[name] = values if len(values) > 1 else values[0]
    return typed | {name: ",".join(typed[name]) for name in _LISTS if name in typed}


class SectionedCommand(click.Command):
    """Lists its options under their groups' headings."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        section_of = {name: title for group, title in SECTIONS.items() for name in settings.names_in(group)}
        options = [param for param in self.get_params(ctx) if isinstance(param, click.Option)]
        for title in ("Options", *SECTIONS.values()):
            mine = [param for param in options if section_of.get(param.name or "", "Options") == title]
            if rows := [row for param in mine if (row := param.get_help_record(ctx))]:
                is_race = any(param.name == "lr" for param in options) and title in _RACING
                with formatter.section(title + " (repeat one for a race)" * is_race):
                    formatter.write_dl(rows)
