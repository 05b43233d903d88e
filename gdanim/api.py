"""Training: data or a function, and options, to records."""

import os
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from gdanim import settings
from gdanim.data import dataset_from_arrays, load_dataset
from gdanim.dataset import Dataset
from gdanim.descent.history import History, Progress, train
from gdanim.descent.landscape import Landscape
from gdanim.descent.problem import Problem
from gdanim.descent.record import Record
from gdanim.errors import InputError
from gdanim.files import PathLike
from gdanim.runs import RunSpec, expand
from gdanim.settings import DescentSettings, ModelSettings, ReadSettings, names_in

Function = Callable[..., Any]
TABLE_OPTIONS = names_in(ReadSettings, ModelSettings, DescentSettings)
LANDSCAPE_OPTIONS = [name for name in names_in(DescentSettings) if name != "batch_size"]


def fit(x: Any = None, y: Any = None, *, data: Any = None, **options: Any) -> History:
    """Train one linear or logistic model by gradient descent, and return its record.

    `x` and `y` are lists, arrays or Series; or, with `data` (a path, a bundled name, a frame or a
    dict of columns), column names or 1-based numbers. Options are the command line's, as keywords.
    """
    return _only(race(x, y, data=data, **_single(options)))


def landscape(
    function: str | Function, start: Any = None, *, gradient: Function | None = None, **options: Any
) -> History:
    """Descend on a formula, a named surface, or a Python function of x, of x and y, or of a point."""
    options = _single(options if start is None else options | {"start": start})
    return _only(race(landscape=function, gradient=gradient, **options))


def race(
    x: Any = None,
    y: Any = None,
    *,
    data: Any = None,
    landscape: str | Function | None = None,
    gradient: Function | None = None,
    run: RunSpec | Iterable[RunSpec] = (),
    progress: Progress | None = None,
    **options: Any,
) -> list[History]:
    """Train several runs on one table or one landscape.

    Each entry of `run`, a dict or text such as "optimizer=adam lr=0.1", overrides the shared options.
    A list for one descent or model option, such as `lr=[0.1, 0.5]`, is short for it.
    """
    if landscape is not None:
        if not (x is None and y is None and data is None):
            raise InputError("Give either data or a landscape, not both.")
        each = expand(settings.canonical(options, LANDSCAPE_OPTIONS), run, LANDSCAPE_OPTIONS)
        descents = [settings.build(DescentSettings, own) for own in each]
        ground = _ground(landscape, gradient, descents[0].init)
        return [train(ground, descent, progress) for descent in descents]
    shared = settings.canonical(options, TABLE_OPTIONS)
    each = expand(shared, run, settings.RACE_SHORTHANDS)
    models = [settings.build(ModelSettings, own) for own in each]
    descents = [settings.build(DescentSettings, own) for own in each]
    dataset = _dataset(x, y, data, settings.build(ReadSettings, shared), models)
    # Runs with the same cost share one problem, and so its factorisation and optimum.
    keys = [
        (model, descent.seed if model.validation else 0)
        for model, descent in zip(models, descents, strict=True)
    ]
    problems = {key: Problem(dataset, *key) for key in dict.fromkeys(keys)}
    return [train(problems[key], descent, progress) for key, descent in zip(keys, descents, strict=True)]


def replay(path: PathLike, x: Any = None, y: Any = None, *, data: Any = None, **options: Any) -> list[Record]:
    """The runs in a file of θ values: one saved by gdanim, or any table with a row per iteration.

    The data must be given, unless the file is gdanim's own history of a run on the default set.
    """
    from gdanim.data.bundled import DEFAULT
    from gdanim.history_file import read_history
    from gdanim.recording.replay import replay_run

    given = settings.canonical(options, [*names_in(ReadSettings, ModelSettings), "label"])
    saved = read_history(path)
    models = [settings.build(ModelSettings, each.model | given) for each in saved]
    read, label = settings.build(ReadSettings, given), settings.build(DescentSettings, given).label

    def replay_on(data: Any, is_named: bool = True) -> list[Record]:
        dataset = _dataset(saved[0].x if x is None else x, saved[0].y if y is None else y, data, read, models)
        return [
            replay_run(each, dataset, model, label, is_named)
            for each, model in zip(saved, models, strict=True)
        ]

    has_arrays = x is not None and not isinstance(y, str | int | None)
    if data is not None or has_arrays:
        return replay_on(data)
    if saved[0].own and "cost" in (saved[0].names or ()):
        try:
            return replay_on(DEFAULT, is_named=False)  # its costs show whether that was its data
        except InputError:
            pass
    raise InputError(
        f"Name the data that {path} was trained on, as in: gdanim render DATA.csv --replay {path} "
        "(data= in Python). The file must hold θ at each iteration, not only losses or scores."
    )


def _single(options: dict[str, Any]) -> dict[str, Any]:
    for name, value in options.items():
        main = settings.SYNONYMS.get(name) or settings.OPPOSITES.get(name) or name
        if name == "run" or (main in settings.RACE_SHORTHANDS and settings.is_repeated(main, value)):
            raise InputError(f"This trains one run. For several, pass the same {name}= to gdanim.race.")
    return options


def _only(runs: list[History]) -> History:
    (run,) = runs
    return run


def _ground(function: str | Function, gradient: Function | None, start: object) -> Landscape:
    from gdanim import surfaces  # autograd is slow to load, and tables do not need it

    if isinstance(function, str):
        if gradient is not None:
            raise InputError("gradient= goes with a Python function; a formula's is worked out for you.")
        return surfaces.from_text(function)
    if not callable(function):
        raise InputError(f"A landscape is a formula, a name or a function, not {type(function).__name__}.")
    if not isinstance(start, tuple):
        raise InputError("Give the function a start, such as start=(1, 2).")
    return surfaces.from_function(function, gradient, np.array(start))


def _dataset(x: Any, y: Any, data: Any, read: ReadSettings, models: list[ModelSettings]) -> Dataset:
    asked = {model.model for model in models}
    choices: dict[str, Any] = {
        "positive": models[0].positive,
        "classes": True if "logistic" in asked else False if asked == {"linear"} else None,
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
    columns = [] if x is None else list(x) if isinstance(x, Iterable) and not isinstance(x, str) else [x]
    return load_dataset(data, columns, y, read, **choices)
