"""Which panels a scene has, and which runs go in each."""

import itertools
from collections.abc import Container, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from gdanim.beats import Beat
from gdanim.descent.record import Record
from gdanim.errors import InputError
from gdanim.registries import PANELS
from gdanim.scene.panels.base import Panel
from gdanim.scene.run_styles import StyledRun
from gdanim.settings import PictureSettings
from gdanim.story.cast import VALIDATION

MAX_PANELS = 36
DEFAULT_MAIN_PANELS = ("fit", "contour", "params")  # the first that can show a run stands beside the cost
TALL = 1.4  # times its width; so tall a frame stacks its panels, and three would each be a sliver
OF_THE_COST_PANEL = ("cost", VALIDATION)
MOVED_BY = {"follow": "contour", "orbit": "surface"}  # the main panel for each camera that moves

PanelSource = Panel | type[Panel]


class Assignment(NamedTuple):
    """One panel's task, before it is made."""

    name: str
    source: PanelSource
    styled_runs: Sequence[StyledRun]
    peers: Sequence[Record]  # the runs that set its axes, so that split panels can be compared
    is_split: bool = False  # whether it shows one run out of several
    leads: bool = False  # whether it is the first panel, or a copy of it


def assign_runs(styled_runs: Sequence[StyledRun], settings: PictureSettings) -> list[Assignment]:
    panels = settings.panels or _default_panels(styled_runs, settings)
    split = settings.split or ()
    if settings.anatomy and settings.split is None and "contour" in panels:
        split = ("contour",)  # each run's arrows need a panel to themselves
    assignments = []
    for item in _all_asked(panels, split):
        name, source = _resolved(item)
        able = [each for each in styled_runs if source.class_for(each.run)]
        if not able:
            raise InputError(f"The {name} panel needs {source.needs}.")
        runs = [each.run for each in able]
        if (
            item not in split
            and type(item) not in split
            and all(source.can_share(runs[0], run) for run in runs)
        ):
            assignments.append(Assignment(name, _source_for(source, runs[0]), able, runs))
            continue
        if settings.split == ():
            raise InputError(f"These runs differ in data or cost, so they cannot share a {name} panel.")
        is_split = len(styled_runs) > 1
        for each in able:
            peers = [run for run in runs if source.can_share(each.run, run)]
            shown = replace(each, dashes="-") if is_split else each
            assignments.append(Assignment(name, _source_for(source, each.run), [shown], peers, is_split))
    if len(assignments) > MAX_PANELS:
        raise InputError(
            f"That is {len(assignments)} panels; the limit is {MAX_PANELS}. Use fewer runs or --panels."
        )
    first = assignments[0]
    leaders = sum(each.name == first.name and each.is_split for each in assignments) or 1
    return [each._replace(leads=place < leaders) for place, each in enumerate(assignments)]


def _default_panels(styled_runs: Sequence[StyledRun], settings: PictureSettings) -> tuple[str, ...]:
    if settings.camera in MOVED_BY:
        return (MOVED_BY[settings.camera], "cost")
    if settings.anatomy and all(each.run.problem for each in styled_runs):
        return ("contour", "fit") if settings.squares else ("contour", "cost")
    if len(styled_runs) == 1 and PANELS["network"].class_for(styled_runs[0].run):
        width, height = settings.size
        has_cost = height < TALL * width or any(_names_cost(beat) for beat in settings.written_beats)
        return ("fit", "network", "cost") if has_cost else ("fit", "network")
    for name in DEFAULT_MAIN_PANELS:
        if any(PANELS[name].class_for(each.run) for each in styled_runs):
            return (name, "cost")
    return ("cost",)


def _names_cost(beat: Beat) -> bool:
    return any(name in OF_THE_COST_PANEL for name in (beat.point, beat.panel, *beat.show, *beat.hide))


def _all_asked(panels: Sequence[Any], split: Sequence[Any]) -> list[Any]:
    """Each once. To split a panel is to ask for it too; a class there stands for its instances."""
    asked: list[Any] = []
    for item in (*panels, *split):
        if item not in asked and not (item in split and item in map(type, asked)):
            asked.append(item)
    return asked


def _resolved(item: Any) -> tuple[str, PanelSource]:
    source = PANELS.resolve(item)
    kind = source if isinstance(source, type) else type(source)
    if not issubclass(kind, Panel):
        raise InputError(f"To be a panel, {kind.__name__} must be a subclass of gdanim.Panel.")
    return item if isinstance(item, str) else str(source.name or kind.__name__), source


def free_name(name: str, taken: Container[str]) -> str:
    """A second panel of one name is "name 2"."""
    numbered = (f"{name} {number}" for number in itertools.count(2))
    return next(each for each in itertools.chain([name], numbered) if each not in taken)


def _source_for(source: PanelSource, run: Record) -> PanelSource:
    return (source.class_for(run) or source) if isinstance(source, type) else source
