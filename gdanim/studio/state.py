"""From a page's state to its job.

A state is what the address holds: for each name, the values that would be typed after its flag. Beside the
settings and a job's x, y, sweep, data and landscape, it has these names of its own:

    lesson  a lesson's name              pin     a run to race against, as --run takes it
    file    the key of an upload         point   an edit, as edits.py reads it
    format  the suffix of the export
"""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from gdanim import export, settings
from gdanim.data import bundled
from gdanim.data.loading import Versioned
from gdanim.descent.race_settings import options_of_run, split_race, takes
from gdanim.errors import InputError
from gdanim.files import STILL_SUFFIXES
from gdanim.jobs.command_line import NOT_FOR_A_LANDSCAPE, as_typed, run_text
from gdanim.jobs.job import Job, Table
from gdanim.jobs.lessons import SETS_THE_TERMS, adapted, load_lesson
from gdanim.landscapes.named import SURFACES, from_text
from gdanim.registries import FOLDER, FORMATS
from gdanim.settings import (
    OPTIMIZER_SETTINGS,
    OPTIONS,
    RACE_SHORTHANDS,
    DescentSettings,
    PictureSettings,
    ReadSettings,
    flag_of,
)
from gdanim.studio import edits
from gdanim.studio.columns import version_of
from gdanim.studio.uploads import File
from gdanim.style import files_in

State = dict[str, list[str]]

SOURCES = ("lesson", "data", "file", "landscape")
PATHS = [name for name, item in OPTIONS.items() if item.metadata["accepts"] == "PathLike"]
REPEATING = ["x", "sweep", *(name for name, item in OPTIONS.items() if item.metadata["repeats"])]
_OWN = (*SOURCES, "pin", "point", "format")
_TAKEN = {*_OWN, "x", "y", "sweep", *OPTIONS} - set(PATHS)
USUAL_START = ("3", "2")  # of a formula: off the axes and the diagonal, and where a logarithm is defined


class BadValue(InputError):
    """An error that belongs beside one control."""

    def __init__(self, control: str, message: str) -> None:
        super().__init__(message)
        self.control = control


@dataclass(frozen=True)
class Work:
    """A state, ready to be run from the current folder."""

    job: Job
    typed: Table  # the options of its command
    lesson: str | None
    suffix: str
    live: Table  # the typed options of the run that the controls change
    unedited: Job
    rows: list[int] | None = None  # if points were edited, each row's number


def _checked(state: Any) -> State:
    """Nothing that a page sends may name a file."""
    for name, values in state.items():
        if name not in _TAKEN:
            raise InputError(f"The studio does not take the option {name!r:.60}.")
        if not (isinstance(values, list) and all(isinstance(v, str) and "\0" not in v for v in values)):
            raise InputError(f"{name} cannot be {values!r:.60}.")
    state = {name: values for name, values in state.items() if values}
    if len(sources := [name for name in SOURCES if name in state]) > 1:
        raise InputError(f"Give either {sources[0]} or {sources[1]}, not both.")
    if "landscape" in state and (of_tables := [name for name in state if name in NOT_FOR_A_LANDSCAPE]):
        raise BadValue(of_tables[0], f"{flag_of(of_tables[0])} is for a table, and not for a landscape.")
    if "font" in state and files_in({"font": state["font"][-1]}):
        raise BadValue("font", "In the studio, --font takes an installed family, and not a file.")
    if state.get("data", [bundled.DEFAULT])[-1] not in bundled.BUNDLED:
        raise InputError(f"The bundled sets are {', '.join(bundled.BUNDLED)}. Drop a file to use it.")
    if state.get("format", [".gif"])[-1] not in FORMATS:
        raise BadValue("format", f"The formats are {', '.join(FORMATS)}.")
    return state


def _typed(state: State) -> Table:
    typed: Table = {}
    for name, values in state.items():
        if name not in _OWN:
            typed[name] = values if name in REPEATING else values[-1]
        if name in OPTIONS:
            try:
                parsed = settings.parse_option(name, typed[name])
            except InputError as error:
                raise BadValue(name, str(error)) from None
            if isinstance(parsed, bool):
                typed[name] = parsed
    return typed


def options_of_runs(job: Job) -> list[Table]:
    shared, own = split_race(job.training, job.run, RACE_SHORTHANDS)
    return [shared | each for each in own or [{}]]


def _optimizer_of(lesson: Job | None) -> Table:
    """That of its last run, or else the default. To sweep the momentum implies its optimizer."""
    if lesson and "momentum" in map(settings.setting_in, lesson.sweep):
        return {"optimizer": "momentum"}
    last = options_of_runs(lesson)[-1] if lesson else {}
    return {"optimizer": last.get("optimizer", DescentSettings.optimizer)}


def _without_dormant(typed: Table, lesson: Job | None, suffix: str) -> Table:
    """Adam's β stays in the address while another optimizer is tried, but is no part of the job."""
    runs = [run | typed for run in options_of_runs(lesson)] if lesson else [typed]
    if lesson and lesson.sweep and "sweep" not in typed:
        runs = [_optimizer_of(lesson) | run for run in runs]
    swept = {settings.setting_in(text) for text in typed.get("sweep", ())}

    def values_of(name: str) -> list[Any]:
        return [settings.parse_option(name, run[name]) for run in runs if name in run]

    is_awake = {name: any(takes(run, name) for run in runs) for name in OPTIMIZER_SETTINGS}
    is_awake["activation"] = "hidden" in swept or any(values_of("hidden"))
    is_awake["cross_terms"] = "degree" in swept or max(values_of("degree"), default=1) > 1
    is_awake["outcome"] = bool(swept or (lesson and lesson.sweep))
    is_awake["at"] = suffix in STILL_SUFFIXES
    is_awake |= dict.fromkeys(swept, False)
    return {name: value for name, value in typed.items() if is_awake.get(name, True)}


def _with_its_start(run: Table, lesson: Job) -> Table:
    """A lesson drops its start from a whole race if it does not suit one run, so each takes its own."""
    start = options_of_runs(adapted(lesson, run))[0].get("init")
    return run if start is None else {"init": as_typed(start)} | run


def _racing(typed: Table, pins: list[str], lesson: Job | None) -> Table:
    """The pinned runs, and then the live one if it differs. What they all have in common is said once."""
    pinned = [settings.canonical(options_of_run(pin), RACE_SHORTHANDS) for pin in pins]
    live = {name: as_typed(value) for name, value in typed.items() if name in RACE_SHORTHANDS}
    runs = [*(run for run in pinned if run != live), live]
    if len(runs) == 1:
        return typed
    if lesson and any(run.keys() & SETS_THE_TERMS for run in runs):
        runs = [_with_its_start(run, lesson) for run in runs]
    common = {name for name, value in live.items() if all(run.get(name) == value for run in runs)}
    shared = {name: value for name, value in typed.items() if name in common or name not in RACE_SHORTHANDS}
    # A run with nothing of its own names its optimizer, since some shells drop an empty argument.
    plain = {"optimizer": shared["optimizer"]} if "optimizer" in shared else _optimizer_of(lesson)
    own = [{name: value for name, value in run.items() if name not in common} for run in runs]
    return shared | {"run": [run_text(run or plain) for run in own]}


def _apart_from_lesson(job: Job, typed: Table) -> Table:
    """A lesson's settings as options of their own, without the words that were about its points."""
    lessons_words = {"about", "title", "subtitle", "beat"} - typed.keys()
    table = {name: value for name, value in job.as_table().items() if name not in lessons_words}
    shared, runs = split_race(table, table.pop("run", ()), RACE_SHORTHANDS)
    words = settings.build(PictureSettings, job.picture).wording  # typed text is never translated
    shared, *runs = ({name: words.text(value) for name, value in each.items()} for each in (shared, *runs))
    return shared | ({"run": runs} if runs else {})


def _source_in(state: State, file: File | None) -> Table:
    if "landscape" in state:
        return {"landscape": state["landscape"][-1].strip()}
    if "file" not in state:
        return {} if "lesson" in state else {"data": state.get("data", [bundled.DEFAULT])[-1]}
    if file is None:
        name = state["file"][-1].partition(":")[2]
        raise BadValue("source", f"The studio no longer has {name!r:.80}. Drop the file here again.")
    return {"data": file.name}


def _usual_start(typed: Table) -> Table:
    """A command must give a formula's start, but the page should answer without being told one."""
    if "landscape" not in typed or "init" in typed:
        return {}
    landscape = from_text(typed["landscape"])
    return {} if landscape.default_start else {"init": ",".join(USUAL_START[: landscape.size])}


def _stem_for(job: Job) -> str:
    source = Path(job.data).name.partition(".")[0] if isinstance(job.data, str) else job.landscape
    is_named = job.landscape is None or job.landscape in SURFACES
    return (is_named and str(source).lstrip("-~")) or "descent"


def work_for(state: Any, file: File | None, scratch: Path) -> Work:
    """It moves to the folder from which the job's command would be run. `scratch` takes edited points."""
    state = _checked(state)
    os.chdir(file.folder if file else scratch)
    name = state["lesson"][-1] if "lesson" in state else None
    lesson = None if name is None else load_lesson(name)
    typed = _typed(state)
    sweeps = typed.get("sweep", lesson.sweep if lesson else ())
    usual = export.default_suffix(typed, usual=".html" if len(sweeps) > 1 else ".gif")
    suffix = state.get("format", [usual])[-1]
    typed = _without_dormant(typed, lesson, suffix)
    live = {option: value for option, value in typed.items() if option in RACE_SHORTHANDS}
    typed = _source_in(state, file) | (_racing(typed, state["pin"], lesson) if "pin" in state else typed)
    typed |= _usual_start(typed)
    job = unedited = adapted(lesson, typed) if lesson else Job.from_table(typed)
    if isinstance(job.data, str):  # so that a slider does not read it again at every move
        job = unedited = replace(job, data=Versioned(job.data, version_of(job.data)))
    stem = name or _stem_for(job)
    rows = None
    if "point" in state:
        stem += "-edited"
        columns, rows = edits.write_edited(
            job, options_of_runs(job)[0], state["point"], scratch / f"{stem}.csv"
        )
        os.chdir(scratch)
        about_the_file = settings.names_in(ReadSettings)
        typed = _apart_from_lesson(job, typed) if lesson else typed
        all_real = {"missing": ["none"]} if "missing" in typed else {}  # the missing rows are gone
        typed = {option: value for option, value in typed.items() if option not in about_the_file} | all_real
        typed |= {"data": f"{stem}.csv", "x": columns[:-1], "y": columns[-1]}
        job, name = Job.from_table(typed), None
    output = f"{stem}-frames/" if suffix == FOLDER else stem + suffix
    return Work(replace(job, output=(output,)), typed, name, suffix, live, unedited, rows)
