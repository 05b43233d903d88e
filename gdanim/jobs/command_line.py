"""The command that does what a job does, for a reader to type."""

import json
import os
import shlex
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PureWindowsPath
from typing import Any

from gdanim import settings
from gdanim.beats import as_table
from gdanim.descent.race_settings import options_of_run
from gdanim.errors import InputError
from gdanim.files import expanded, resolved
from gdanim.files.shell import unlike_a_flag
from gdanim.jobs.job import ABOUT_TABLES, Job, listed

NOT_IN_THE_PICTURE = ("about", "output", "history", "embed")
NOT_FOR_A_LANDSCAPE = ABOUT_TABLES | {"epochs"}  # its command has no flags for these


class UntypableError(InputError):
    """Only a recipe can say this, or it is not for publishing."""

    def __init__(self, name: str) -> None:
        super().__init__(f"No command can give {settings.flag_of(name)} this value. Use a recipe.")


def command_for(job: Job, outputs: Sequence[str]) -> str | None:
    """To be run in the job's folder, by a POSIX shell.

    None if no command would give the same files, or if it would have to hold data or an absolute path.
    """
    table = {key: value for key, value in job.as_table().items() if key not in NOT_IN_THE_PICTURE}
    try:
        table |= {key: _relative(key, path, job.folder) for key, path in job.inputs.items()}
        return shlex.join(words_for(table, outputs))
    except InputError:
        return None


def words_for(options: Mapping[str, Any], outputs: Sequence[str], lesson: str | None = None) -> list[str]:
    """A command's words, unquoted. `options` are a job's table, or what is typed over a lesson."""
    table = Job.from_table(options).as_table()
    words = ["gdanim", *(["lesson", lesson] if lesson else _subject(table))]
    for name, value in table.items():
        words += _flags(name, value)
    return [*words, *(word for output in outputs for word in ("-o", output))]


def build_command(recipe: Path) -> str:
    return shlex.join(["gdanim", "build", unlike_a_flag(recipe.name)])


def _relative(name: str, path: str, folder: Path) -> str:
    if not (expanded(path).is_absolute() or PureWindowsPath(path).anchor):
        return unlike_a_flag(path)
    if not (expanded(path).is_absolute() and resolved(path).is_relative_to(folder)):
        raise UntypableError(name)
    return unlike_a_flag(Path(os.path.relpath(resolved(path), folder)).as_posix())


def _subject(table: dict[str, Any]) -> list[str]:
    """The command and its argument, which is taken out of the table."""
    if "landscape" in table:
        if lacking := [name for name in table if name in NOT_FOR_A_LANDSCAPE]:
            raise UntypableError(lacking[0])
        formula = table.pop("landscape")
        return ["landscape", " " + formula if formula.startswith(("--", "-o", "-h")) else formula]
    if isinstance(table.get("data"), Mapping):
        raise UntypableError("data")
    return ["render", *listed(table.pop("data", None))]


def _flags(name: str, value: Any) -> Iterator[str]:
    flag = settings.flag_of(name)
    if name not in settings.OPTIONS:  # one of the job's own keys
        for each in listed(value):
            yield from (flag, run_text(each) if name == "run" else str(each))
        return
    off = settings.OPTIONS[name].metadata["off"]
    for text in _texts(name, value):
        if off:
            yield flag if settings.parse_option(name, text) else settings.flag_of(off)
        else:
            yield from (flag, text)


def _texts(name: str, value: Any) -> list[str]:
    """One for each time that the flag is given."""
    if name in settings.RACE_SHORTHANDS and settings.is_repeated(name, value):
        texts = [_checked_text(name, each) for each in value]
        if len(set(texts)) < len(texts):  # the command line takes a repeated value once
            raise UntypableError(name)
        return texts
    if not settings.OPTIONS[name].metadata["repeats"]:
        return [_checked_text(name, value)]
    parsed = settings.parse_option(name, value)
    if listed(value) and all(isinstance(each, str) for each in listed(value)):
        texts = listed(value)  # as they were typed
    elif name == "beat":
        texts = [_inline_table(as_table(beat)) for beat in parsed]
    elif name == "caption":
        texts = [f"{beat.at}: {beat.say}" for beat in parsed]
    else:
        texts = [str(each) for each in parsed] or ["none"]
    if settings.parse_option(name, texts) != parsed:
        raise UntypableError(name)
    return texts


def as_typed(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ",".join(map(as_typed, value)) or "none"
    return str(value).lower() if isinstance(value, bool) else str(value)


def _checked_text(name: str, value: Any) -> str:
    """Text that the option reads as it reads the value."""
    parsed = settings.parse_option(name, value)
    if isinstance(value, Mapping):
        text = ", ".join(f"{key}={each}" for key, each in parsed.items())
    else:
        text = as_typed(value)
    if name == "size":
        text = text.replace(",", "x")
    if "\0" in text or settings.parse_option(name, text) != parsed:
        raise UntypableError(name)
    return text


def run_text(run: str | Mapping[str, Any]) -> str:
    """As --run takes it."""
    options = settings.canonical(options_of_run(run), settings.OPTIONS)
    return " ".join(
        f"{name.replace('_', '-')}={shlex.quote(_checked_text(name, value))}"
        for name, value in options.items()
    )


def _inline_table(table: Mapping[str, Any]) -> str:
    """JSON writes numbers, text and lists as TOML does."""
    return ", ".join(f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in table.items())
