"""Training: data or a function, and options, to records."""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, Unpack

import numpy as np

from gdanim import settings
from gdanim.data import bundled
from gdanim.data.dataset import Dataset
from gdanim.data.loading import dataset_from_arrays, load_dataset
from gdanim.descent.history import History, train
from gdanim.descent.loop import Progress
from gdanim.descent.race_settings import RunSpec, landscape_race, table_race
from gdanim.descent.record import Record
from gdanim.errors import InputError
from gdanim.files import PathLike
from gdanim.keywords import FitOptions, LandscapeOptions, RaceOptions, ReplayOptions
from gdanim.models.assembly import objective_for, wants_classes
from gdanim.models.objective import Objective
from gdanim.models.terms import check_cross_terms_are_used
from gdanim.settings import DescentSettings, ModelSettings, ReadSettings
from gdanim.signatures import spelled_out

Function = Callable[..., Any]
Runs = RunSpec | Iterable[RunSpec]


@spelled_out
def fit(x: Any = None, y: Any = None, *, data: Any = None, **options: Unpack[FitOptions]) -> History:
    """Train one linear or logistic model by gradient descent, and return its record.

    `x` and `y` are lists, arrays or Series; or, with `data` (a path, a bundled name, a frame or a
    dict of columns), column names or 1-based numbers. Options are the command line's, as keywords.
    """
    _check_is_one_run(options)
    return _on_table(x, y, data, options)[0]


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
    return _on_landscape(function, gradient, given)[0]


@spelled_out
def race(
    x: Any = None,
    y: Any = None,
    *,
    data: Any = None,
    landscape: str | Function | None = None,
    gradient: Function | None = None,
    run: Runs = (),
    progress: Progress | None = None,
    **options: Unpack[RaceOptions],
) -> list[History]:
    """Train several runs on one table or one landscape.

    Each entry of `run`, a dict or text such as "optimizer=adam lr=0.1", overrides the shared options.
    A list for one descent or model option, such as `lr=[0.1, 0.5]`, is short for it.
    """
    if landscape is None:
        return _on_table(x, y, data, options, run, progress)
    if not (x is None and y is None and data is None):
        raise InputError("Give either data or a landscape, not both.")
    return _on_landscape(landscape, gradient, options, run, progress)


@spelled_out
def replay(
    path: PathLike, x: Any = None, y: Any = None, *, data: Any = None, **options: Unpack[ReplayOptions]
) -> list[Record]:
    """The runs in a file of θ values: one saved by gdanim, or any table with a row per iteration.

    The data must be given, unless the file is gdanim's own history of a run on the default set.
    """
    from gdanim.recording.history_file import read_history
    from gdanim.recording.replay import replay_run

    given = settings.canonical(options, settings.REPLAY_OPTIONS)
    saved = read_history(path)
    models = [settings.build(ModelSettings, each.model | given) for each in saved]
    read, label = settings.build(ReadSettings, given), settings.build(DescentSettings, given).label

    def replay_on(data: Any, is_named: bool) -> list[Record]:
        dataset = _dataset(saved[0].x if x is None else x, saved[0].y if y is None else y, data, read, models)
        pairs = zip(saved, models, strict=True)
        return [replay_run(each, dataset, model, label, is_named) for each, model in pairs]

    has_arrays = x is not None and not isinstance(y, str | int | None)
    if data is not None or has_arrays:
        return replay_on(data, is_named=True)
    if saved[0].own and "cost" in (saved[0].names or ()):
        with suppress(InputError):  # its costs show whether that was its data
            return replay_on(bundled.DEFAULT, is_named=False)
    raise InputError(
        f"Name the data that {path} was trained on, as in: gdanim render DATA.csv --replay {path} "
        "(data= in Python). The file must hold θ at each iteration, not only losses or scores."
    )


def _check_is_one_run(options: Mapping[str, Any]) -> None:
    for name, value in options.items():
        main = settings.main_name(name)
        if name == "run" or (main in settings.RACE_SHORTHANDS and settings.is_repeated(main, value)):
            raise InputError(f"This trains one run. For several, pass the same {name}= to gdanim.race.")


def _on_table(
    x: Any, y: Any, data: Any, options: Mapping[str, Any], runs: Runs = (), progress: Progress | None = None
) -> list[History]:
    read, entrants = table_race(options, runs)
    dataset = _dataset(x, y, data, read, [model for model, _ in entrants])
    check_cross_terms_are_used(len(dataset.features), [model for model, _ in entrants])
    # Runs with the same cost share one objective, and so its factorisation and optimum.
    objectives: dict[tuple[ModelSettings, int], Objective] = {}
    histories = []
    for model, descent in entrants:
        split_seed = descent.seed if model.validation else 0
        if (model, split_seed) not in objectives:
            objectives[model, split_seed] = objective_for(dataset, model, split_seed)
        histories.append(train(objectives[model, split_seed], descent, progress))
    return histories


def _on_landscape(
    function: str | Function,
    gradient: Function | None,
    options: Mapping[str, Any],
    runs: Runs = (),
    progress: Progress | None = None,
) -> list[History]:
    descents = landscape_race(options, runs)
    objective = _landscape_of(function, gradient, descents[0].init)
    return [train(objective, descent, progress) for descent in descents]


def _landscape_of(function: str | Function, gradient: Function | None, start: object) -> Objective:
    from gdanim.landscapes import functions, named  # autograd is slow to load, and tables do not need it

    if isinstance(function, str):
        if gradient is not None:
            raise InputError("gradient= goes with a Python function; a formula's is worked out for you.")
        return named.from_text(function)
    if not callable(function):
        raise InputError(f"A landscape is a formula, a name or a function, not {type(function).__name__}.")
    if not isinstance(start, tuple):
        raise InputError("Give the function a start, such as start=(1, 2).")
    return functions.from_function(function, gradient, np.array(start))


def _dataset(x: Any, y: Any, data: Any, read: ReadSettings, models: list[ModelSettings]) -> Dataset:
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
