"""A table's columns, ranked by their correlation with the target."""

import os
from collections.abc import Sequence
from dataclasses import asdict
from itertools import combinations
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from gdanim import settings
from gdanim.errors import InputError
from gdanim.exploring.survey import Profile, Survey, has_no_order, measure_against, survey
from gdanim.files import Claims, PathLike, Staging, check_writable, printable_repr
from gdanim.files.shell import for_this_shell, unlike_a_flag
from gdanim.keywords import ExploreOptions
from gdanim.parsers import one_of
from gdanim.settings import ModelSettings, PictureSettings, ReadSettings, flag_of
from gdanim.signatures import spelled_out
from gdanim.words.numbers import counted
from gdanim.words.shortening import cut_at_the_end

FORMATS = ("png", "svg", "pdf")
PLOTS = ("both", "heatmap", "scatter")
MOST_DRAWN = 14
LONGEST_NAME = 60  # characters, in the printed table


@printable_repr
class Exploration:
    """A table's columns, ranked by their correlation with the target."""

    def __init__(self, found: Survey, command: str | None, picture: PictureSettings) -> None:
        self._found, self._picture = found, picture
        self.y = found.target.variable.name
        self.rows = found.rows
        self.correlations = {p.variable.name: p.r for p in found.others if p.r is not None}
        self.missing = {p.variable.name: p.missing for p in (found.target, *found.others)}
        self.best = found.best.variable.name if found.best else None
        self.command = command  # animates `best`
        self.notes = list(found.notes)
        self.outputs: list[dict[str, Any]] = []

    def save(self, *paths: PathLike, plot: str = "both") -> None:
        """Draw the heatmap, the scatter matrix or both, as PNG, SVG or PDF."""
        from gdanim.exploring.picture import drawing

        formats = [_format_of(path) for path in paths]
        shown = [p for p in self._found.others if p.r is not None][: MOST_DRAWN - 1]
        if not shown:
            raise InputError(f"There is nothing to draw: no column can be correlated with {self.y!r}.")
        left_out = len(self.correlations) - len(shown)
        remark = (
            f"Showing the {len(shown)} columns most correlated with {self.y}, of {len(self.correlations):,}."
        )
        if left_out and remark not in self.notes:
            self.notes.append(remark)
        columns = [(p.variable, p.values) for p in (*shown, self._found.target) if p.values is not None]
        r = np.eye(len(columns))
        for row, column in combinations(range(len(columns)), 2):
            measure = measure_against(columns[column][0])
            r[row, column] = r[column, row] = measure(columns[row][1], columns[column][1])
        written = []
        drawn = drawing(columns, r, _plot_named(plot), remark if left_out else "", self._picture)
        with drawn as write, Staging() as staging:
            for path, kind in zip(paths, formats, strict=True):
                with staging.writing(path) as draft:
                    write(draft, kind)
                    written.append({"path": os.fspath(path), "frames": 1, "bytes": draft.stat().st_size})
        self.outputs += written

    def summary(self) -> dict[str, Any]:
        """What --json prints."""
        names = ("correlations", "y", "rows", "missing", "best", "command", "outputs")
        return {name: getattr(self, name) for name in names}

    def __repr__(self) -> str:
        found = self._found
        rows = [("column", "r", "missing", "holds"), _row(found.target, "target")]
        rows += [_row(p, "" if p.r is None else f"{p.r:+.4f}") for p in found.others]
        name, r, missing = (max(len(row[at]) for row in rows) for at in range(3))
        kind = "correlation ratio, from 0 to 1," if has_no_order(found.target.variable) else "correlation"
        lines = [f"{counted(self.rows, 'row')}. r is the {kind} with {_printable(self.y)}.", ""]
        lines += [f"{row[0]:<{name}}  {row[1]:>{r}}  {row[2]:>{missing}}  {row[3]}" for row in rows]
        if self.command:
            lines += ["", "To animate the best single feature:", f"  {_printable(self.command)}"]
        return "\n".join(lines)


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in text)


def _row(profile: Profile, r: str) -> tuple[str, str, str, str]:
    name = cut_at_the_end(_printable(profile.variable.name), LONGEST_NAME)
    return name, r, f"{profile.missing:,}", profile.remark


def _format_of(path: PathLike) -> str:
    kind = Path(path).suffix.lower().lstrip(".")
    if kind not in FORMATS:
        raise InputError(f"explore draws .png, .svg or .pdf, not {os.fspath(path)!r}.")
    return kind


def _plot_named(plot: str) -> str:
    try:
        return str(one_of(*PLOTS)(plot))
    except ValueError as error:
        raise InputError(f"--plot {error}") from None


def _command(data: Any, found: Survey, read: ReadSettings, positive: str | None) -> str | None:
    """The shell command, or for data that is not a file the Python, that animates the best column."""
    if found.best is None:
        return None
    chosen = {name: value for name, value in asdict(read).items() if value != settings.OPTIONS[name].default}
    chosen |= {} if positive is None else {"positive": positive}
    if data is not None and not isinstance(data, str | os.PathLike):
        chosen |= {"missing": "none"} if read.missing == () else {}
        keywords = "".join(f", {name}={value!r}" for name, value in chosen.items())
        return f"gdanim.animate(gdanim.fit({found.best.key!r}, {found.target.key!r}, data=data{keywords}))"
    source = found.name if data is None else os.path.expanduser(os.fsdecode(data))
    if source != "-":
        source = unlike_a_flag(source)
    words = ["gdanim", "render", source, "--x", found.best.key, "--y", found.target.key]
    for name, value in chosen.items():
        if isinstance(value, bool):
            words.append(flag_of(name if value else settings.OPTIONS[name].metadata["off"]))
        elif name == "missing":
            for code in [f"{each:.15g}" for each in value] or ["none"]:
                words += ["--missing", code]
        else:
            words += [flag_of(name), str(value).replace("\t", "tab")]
    return for_this_shell(words)


@spelled_out
def explore(
    data: Any = None,
    y: str | int | None = None,
    *,
    x: str | int | Sequence[str | int] | None = None,
    output: PathLike | Sequence[PathLike] | None = None,
    plot: str = "both",
    **options: Unpack[ExploreOptions],
) -> Exploration:
    """Rank the columns of `data`, or just those in `x`, by their correlation with `y`.

    `data` is a path, a bundled name, a pandas or polars frame, or a dict of columns. `output` names
    PNG, SVG or PDF files for the picture. The options are those for reading, and `positive`, `theme`,
    `font` and `title`.
    """
    given = settings.canonical(options, settings.EXPLORE_OPTIONS)
    read, picture = settings.build(ReadSettings, given), settings.build(PictureSettings, given)
    positive = settings.build(ModelSettings, given).positive
    paths, plot = settings.as_list(output), _plot_named(plot)
    claims = Claims()
    for path in paths:
        _format_of(path)
        claims.claim(path)
        check_writable(path)
    found = survey(data, settings.as_list(x), y, read, positive)
    exploration = Exploration(found, _command(data, found, read, positive), picture)
    if paths:
        exploration.save(*paths, plot=plot)
    return exploration
