"""The ready-made lessons, and a lesson under the user's own options."""

from collections.abc import Collection, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from gdanim import settings
from gdanim.descent.race_settings import options_of_run, raced_in, split_race, takes
from gdanim.errors import InputError, did_you_mean
from gdanim.jobs.job import Job, Table, listed
from gdanim.jobs.recipes import load_recipe
from gdanim.settings import OPTIMIZER_SETTINGS, TYPED_TEXTS, DescentSettings, PictureSettings, setting_in
from gdanim.words.catalogue import Phrase

LESSONS = Path(__file__).parents[1] / "lessons"

# What a lesson sets for its own numbers, and which of the user's options would make that false or useless.
_TRAINING = {
    "run",
    "sweep",
    "x",
    "y",
    *settings.names_in(settings.ModelSettings, settings.DescentSettings),
} - {"label"}
_OUTDATED_BY = {
    "title": _TRAINING,
    "subtitle": _TRAINING,
    "about": _TRAINING,
    "beat": {*_TRAINING, *settings.names_in(settings.ReadSettings)},
    "xlabel": {"x"},
    "ylabel": {"y"},
    "xlim": {"x", "y"},
    "ylim": {"x", "y"},
}
# Picture options by which a lesson's captions could become false, or its beats lose what they point at.
_BEATS_RELY_ON = (
    *("panels", "split", "optimum", "anatomy", "xlim", "ylim", "cost_lim"),
    *("beat", "explain"),  # the user's own story takes the place of the lesson's
)
_EXTRAS = ("residuals", "squares", "trail")  # which a user may add without harm
_DRAWN_ON = {"squares": "fit", "anatomy": "contour"}
_PACE = {"lr", "steps", "epochs"}  # which a lesson chose for its own search, schedule or batches
SETS_THE_TERMS = {"x", "degree", "cross_terms", "hidden", "intercept"}


def lesson_names() -> list[str]:
    """In the order in which a course meets them, which their files' numbers give."""
    return [path.stem.partition("-")[2] for path in sorted(LESSONS.glob("*.toml"))]


def load_lesson(name: str) -> Job:
    names = lesson_names()
    if name not in names:
        raise InputError(
            f"There is no lesson named {name!r}; `gdanim lesson` lists them.{did_you_mean(name, names)}"
        )
    (job,) = load_recipe(next(LESSONS.glob(f"??-{name}.toml")))
    return Job.from_table(_with_phrases(job.as_table()))


def _with_phrases(table: Table) -> Table:
    """Marks a lesson's words as gdanim's own, so that they follow the language and symbols."""
    marked: Table = {name: Phrase(table[name]) for name in (*TYPED_TEXTS, "label") if name in table}
    if "beat" in table:
        marked["beat"] = [beat | {"say": Phrase(beat["say"])} for beat in table["beat"]]
    if "run" in table:
        marked["run"] = [_with_phrases(run) for run in table["run"]]
    return table | marked


def adapted(lesson: Job, typed: Mapping[str, Any]) -> Job:
    table = _with_options(lesson.as_table(), typed)
    before, after = (settings.build(PictureSettings, job.picture) for job in (lesson, Job.from_table(table)))
    outdated = {name for name, panel in _DRAWN_ON.items() if after.panels and panel not in after.panels}
    if not _suits_the_beats(before, after):
        outdated.add("beat")
    return Job.from_table({name: table[name] for name in table if name in typed or name not in outdated})


def _suits_the_beats(lessons: PictureSettings, users: PictureSettings) -> bool:
    """A style file counts as the user's options do."""
    has_lost_a_part = any(getattr(lessons, name) > getattr(users, name) for name in _EXTRAS)
    return not has_lost_a_part and all(
        getattr(lessons, name) == getattr(users, name) for name in _BEATS_RELY_ON
    )


def _with_options(lesson: Table, typed: Mapping[str, Any]) -> Table:
    """An option replaces the lesson's wherever it sets one, or else goes to every run; a race, its race."""
    kept = {
        name: value for name, value in lesson.items() if typed.keys().isdisjoint(_OUTDATED_BY.get(name, ()))
    }
    if not _suits_the_start(kept.get("init"), _names_set_by(typed)):
        del kept["init"]
    kept = _with_either_sweep(kept, typed)
    if typed.keys().isdisjoint(_TRAINING):
        return settings.override(kept, typed)
    specs = kept.pop("run", ())
    shared, runs = split_race(kept, specs, settings.RACE_SHORTHANDS)
    if "sweep" in typed or _is_race(typed):
        return _under_the_users_runs(shared, typed)
    only_in_runs = {name for run in runs for name in run} - shared.keys() - {"label"}
    shared = settings.override(shared, {name: typed[name] for name in typed if name not in only_in_runs})
    # A label such as "ridge, L2 = 2" may no longer be true; gdanim's own labels always are.
    runs = [{name: typed.get(name, value) for name, value in run.items() if name != "label"} for run in runs]
    shared, runs = _suiting_the_method(shared, runs, typed)
    distinct = [run for place, run in enumerate(runs) if run not in runs[:place]]
    return shared | ({"run": distinct} if any(distinct) else {})


def _suiting_the_method(
    shared: Table, runs: list[Table], typed: Mapping[str, Any]
) -> tuple[Table, list[Table]]:
    """The lesson's own runs. They were paced together, so if one loses its pace they all do."""
    losses = [_unsuited(shared | run) for run in runs]
    pace = _PACE.intersection(chain(*losses)) - typed.keys()
    shared, runs = _shared_only_if_suited(shared, runs, typed)
    insisted_on = typed.keys() - set(OPTIMIZER_SETTINGS)
    runs = [_without(run, (lost - insisted_on) | pace) for run, lost in zip(runs, losses, strict=True)]
    return _without(shared, pace), runs


def _is_race(typed: Mapping[str, Any]) -> bool:
    return "run" in typed or bool(set(raced_in(typed)) - {"label"})


def _without(table: Mapping[str, Any], names: Collection[str]) -> Table:
    return {name: value for name, value in table.items() if name not in names}


def _under_the_users_runs(lesson: Table, typed: Mapping[str, Any]) -> Table:
    table = settings.override(lesson, typed)
    shared, runs = split_race(_without(table, ["run"]), table.get("run", ()), settings.RACE_SHORTHANDS)
    suited, runs = _shared_only_if_suited(shared, runs, typed)
    if suited.keys() == shared.keys():
        return table  # with the race as it was typed
    return suited | ({"run": runs} if runs else {})


def _shared_only_if_suited(
    shared: Table, runs: list[Table], typed: Mapping[str, Any]
) -> tuple[Table, list[Table]]:
    """A setting of the lesson's that does not suit every run goes to those that it does."""
    losses = [_unsuited(shared | run) - typed.keys() for run in runs or [{}]]
    unshared = {name: shared[name] for name in shared if any(name in lost for lost in losses)}
    runs = [settings.override(_without(unshared, lost), run) for run, lost in zip(runs, losses, strict=False)]
    return _without(shared, unshared), runs


def _names_set_by(typed: Mapping[str, Any]) -> set[str]:
    """Directly, by a sweep, or in any run of a race."""
    in_runs = [name for spec in listed(typed.get("run")) for name in options_of_run(spec)]
    return {settings.main_name(setting_in(name)) for name in (*typed, *listed(typed.get("sweep")), *in_runs)}


def _suits_the_start(start: object, changed: set[str]) -> bool:
    """Numbers are for the lesson's own terms, and from zeros a network cannot learn."""
    if isinstance(start, list):
        return changed.isdisjoint(SETS_THE_TERMS)
    return start != "zeros" or "hidden" not in changed


def _with_either_sweep(lesson: Table, typed: Mapping[str, Any]) -> Table:
    """A typed sweep replaces the lesson's value, and a typed value or race the lesson's sweep."""
    if "sweep" in typed:
        swept = [setting_in(text) for text in listed(typed["sweep"])]
        rivals = [name for names in settings.RIVALS if set(swept) & set(names) for name in names]
        return {
            name: lesson[name]
            for name in lesson
            if name not in (*swept, *rivals, "split", "panels", "camera", "anatomy", "every")
        }
    own = listed(lesson.get("sweep"))
    kept = [] if _is_race(typed) else [text for text in own if setting_in(text) not in typed]
    if "optimizer" in typed:
        untaken = [name for name in OPTIMIZER_SETTINGS if kept and not takes(typed, name)]
        kept = [text for text in kept if setting_in(text) not in untaken]
    if kept == own:
        return lesson
    return {name: lesson[name] for name in lesson if name not in ("panels", "outcome")} | {"sweep": kept}


def _unsuited(run: Mapping[str, Any]) -> set[str]:
    """The settings that a run's optimizer or search cannot use. None of them changes what it minimises."""
    from gdanim.descent.optimizers.choice import optimizer_for  # loads numpy

    chosen = {name: run[name] for name in ("optimizer", "line_search") if name in run}
    descent = settings.build(DescentSettings, chosen)
    optimizer = optimizer_for(descent)
    asks_for_search = descent.line_search not in (None, "none")
    searches = asks_for_search or optimizer.own_search is not None
    clashes = {
        "line_search": asks_for_search and optimizer.for_searching() is None,
        "schedule": searches,
        "batch_size": searches or optimizer.uses_hessian,
    }
    lost = {name for name in run if clashes.get(name)}
    untaken = {name for name in run if name in OPTIMIZER_SETTINGS and not takes(run, name)}
    return untaken | lost | (_PACE if lost else set())
