"""Training: data or a function, and options, to records."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, Unpack

from gdanim import settings
from gdanim.data import bundled
from gdanim.data.dataset import Dataset
from gdanim.descent.fairness import Task, with_one_start
from gdanim.descent.history import History, train, train_each
from gdanim.descent.lengths import check_before_building
from gdanim.descent.loop import Progress
from gdanim.descent.race_settings import RunSpec, landscape_race, table_race
from gdanim.descent.record import Record
from gdanim.errors import InputError
from gdanim.files import PathLike
from gdanim.keywords import FitOptions, LandscapeOptions, RaceOptions, ReplayOptions
from gdanim.landscapes.given import Function, landscape_of
from gdanim.models.assembly import objectives_for, wants_classes
from gdanim.models.terms import check_cross_terms_are_used
from gdanim.settings import DescentSettings, ModelSettings, ReadSettings, flag_of
from gdanim.signatures import spelled_out
from gdanim.sweeps.scale import Swept, scales_from
from gdanim.sweeps.sweep import Sweep, runs_for

Runs = RunSpec | Iterable[RunSpec]


@spelled_out
def fit(x: Any = None, y: Any = None, *, data: Any = None, **options: Unpack[FitOptions]) -> History:
    """Train one model on a table, and return its record.

    `x` and `y` are lists, arrays or Series; or, with `data` (a path, a bundled name, a frame or a
    dict of columns), column names or 1-based numbers. Options are the command line's, as keywords.
    """
    _check_is_one_run(options)
    return train(*_on_table(x, y, data, options)[0])


@spelled_out
def landscape(
    function: str | Function,
    start: Any = None,
    *,
    gradient: Function | None = None,
    **options: Unpack[LandscapeOptions],
) -> History:
    """Descend on a formula, a named surface, or a Python function of x, of x and y, or of a point."""
    given = {**options, "start": start}
    _check_is_one_run(given)
    return train(*_on_landscape(function, gradient, given)[0])


@spelled_out
def race(
    x: Any = None,
    y: Any = None,
    *,
    data: Any = None,
    landscape: str | Function | None = None,
    gradient: Function | None = None,
    run: Runs = (),
    sweep: Swept = (),
    progress: Progress | None = None,
    **options: Unpack[RaceOptions],
) -> list[History]:
    """Train several runs on one table or one landscape.

    Each entry of `run`, a dict or text such as "optimizer=adam lr=0.1", overrides the shared options.
    A list for one descent or model option, such as `lr=[0.1, 0.5]`, is short for it.

    `sweep`, such as "lr=0.01:2" or {"lr": [0.1, 0.5]}, gives a run for each value instead. The result is
    then a `Sweep`, which `animate` plays one run at a time.
    """
    if landscape is not None and not (x is None and y is None and data is None):
        raise InputError("Give either data or a landscape, not both.")
    scales = scales_from(sweep) if sweep else []
    specs = runs_for(scales, options, run) if scales else run
    if landscape is None:
        tasks = _on_table(x, y, data, options, specs)
    else:
        tasks = _on_landscape(landscape, gradient, options, specs)
    return Sweep(scales, tasks, progress) if scales else train_each(tasks, progress)


@spelled_out
def replay(
    path: PathLike,
    x: Any = None,
    y: Any = None,
    *,
    data: Any = None,
    landscape: str | Function | None = None,
    **options: Unpack[ReplayOptions],
) -> list[Record]:
    """The runs in a file: gdanim's own history, a Recorder's .npz, a training log, or a table of θ values.

    θ from elsewhere needs its data or its `landscape`, and so does a history of the user's own table.
    For a log, `y` may name the column of costs.
    """
    from gdanim.recording import replaying, run_file
    from gdanim.recording.history_file import needs_data, read_history
    from gdanim.recording.logs import replay_log

    given = settings.canonical(options, settings.REPLAY_OPTIONS)
    read, label = settings.build(ReadSettings, given), settings.build(DescentSettings, given).label
    of_table = {name: value for name, value in {"data": data, "x": x, "y": y}.items() if value is not None}
    of_table |= {name: given[name] for name in settings.names_in(ModelSettings) if name in given}
    if run_file.is_run_file(path):
        _check_unused(
            of_table | {name: given[name] for name in given if name != "label"}, path, "all it needs"
        )
        return [load(path, landscape=landscape, label=label)]
    is_named = data is not None or (x is not None and not isinstance(y, str | int | None))
    saved = read_history(path, ReadSettings() if is_named else read)  # with data, the options are for that
    first = saved[0]
    if landscape is not None or first.is_path:
        _check_unused(of_table, path, "a path on a landscape")
        return replaying.replay_paths(saved, path, landscape, label)
    if first.unit:
        _check_unused(of_table, path, "costs alone")
        return [replaying.replay_costs(each, label) for each in saved]
    if not (first.own or is_named or x is not None):
        log = replay_log(first, path, of_table.pop("y", None), label)
        _check_unused(of_table, path, "costs alone")
        return [log]
    models = [settings.build(ModelSettings, (each.model or {"scale": "none"}) | given) for each in saved]

    def replay_on(data: Any) -> list[Record]:
        dataset = _dataset(first.x if x is None else x, first.y if y is None else y, data, read, models)
        return replaying.replay_fits(saved, dataset, models, label, is_named)

    if is_named:
        return replay_on(data)
    if first.own and first.column("cost") is not None:
        with suppress(InputError):  # its costs show whether that was its data
            return replay_on(first.data if first.data in bundled.BUNDLED else bundled.DEFAULT)
    raise needs_data(path)


def load(path: PathLike, *, landscape: str | Function | None = None, label: str | None = None) -> Record:
    """The run that `Recorder.save` wrote. A landscape that was a Python function must be given again."""
    from gdanim.recording.run_file import read_run

    recorded = read_run(path, landscape)
    return replace(recorded, label=label or recorded.label).as_record()


def _check_unused(given: Mapping[str, Any], path: PathLike, holds: str) -> None:
    if name := next(iter(given), None):
        raise InputError(
            f"{path} holds {holds}, so leave out {'the data' if name == 'data' else flag_of(name)}."
        )


def _check_is_one_run(options: Mapping[str, Any]) -> None:
    for name, value in options.items():
        main = settings.main_name(name)
        if name in ("run", "sweep") or (
            main in settings.RACE_SHORTHANDS and settings.is_repeated(main, value)
        ):
            raise InputError(f"This trains one run. For several, pass the same {name}= to gdanim.race.")


def _on_table(x: Any, y: Any, data: Any, options: Mapping[str, Any], runs: Runs = ()) -> list[Task]:
    read, entrants = table_race(options, runs)
    dataset = _dataset(x, y, data, read, [model for model, _ in entrants])
    check_cross_terms_are_used(len(dataset.features), [model for model, _ in entrants])
    check_before_building(dataset, entrants)
    objectives = objectives_for(dataset, [(model, descent.seed) for model, descent in entrants])
    tasks = [(objective, descent) for objective, (_, descent) in zip(objectives, entrants, strict=True)]
    return with_one_start(tasks)


def _on_landscape(
    function: str | Function, gradient: Function | None, options: Mapping[str, Any], runs: Runs = ()
) -> list[Task]:
    descents = landscape_race(options, runs)
    objective = landscape_of(function, gradient, descents[0].init)
    return [(objective, descent) for descent in descents]


def _dataset(x: Any, y: Any, data: Any, read: ReadSettings, models: list[ModelSettings]) -> Dataset:
    from gdanim.data.loading import dataset_from_arrays, load_dataset  # a landscape needs no readers

    asked = {wants_classes(model) for model in models}
    choices: dict[str, Any] = {
        "positive": models[0].positive,
        "classes": True if True in asked else False if asked == {False} else None,
        "constant_x": all(not model.intercept and model.scale == "none" for model in models),
    }
    if data is None and not (x is None and y is None):
        if isinstance(x, str | os.PathLike) or isinstance(y, str):
            raise InputError(
                'With column names, give the table too: gdanim.fit("RM", "MEDV", data="boston").'
            )
        if x is None or y is None:
            raise InputError("Give both x and y, or give data=.")
        return dataset_from_arrays(x, y, read, **choices)
    return load_dataset(data, settings.as_list(x), y, read, **choices)
