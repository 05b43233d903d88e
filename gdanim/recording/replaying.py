"""From the runs in a history file to records: fits of a table, paths on a landscape, or costs alone."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from gdanim import settings
from gdanim.arrays import Floats
from gdanim.data.dataset import Dataset
from gdanim.descent.history import history_of
from gdanim.descent.record import Record
from gdanim.descent.retracing import retraced
from gdanim.descent.settling import plan_for
from gdanim.descent.verdict import Verdict
from gdanim.errors import InputError
from gdanim.files import PathLike
from gdanim.landscapes.given import Function, landscape_of
from gdanim.models.objective import Objective
from gdanim.recording import theta_columns
from gdanim.recording.endings import judged
from gdanim.recording.history_file import OWN_HEADINGS, SavedRun, heading_for
from gdanim.recording.recorded import NOTHING, Recorded, Series, from_file
from gdanim.recording.replay import replay_run
from gdanim.settings import DescentSettings, ModelSettings
from gdanim.words.catalogue import WORDS


def replay_fits(
    saved: Sequence[SavedRun],
    dataset: Dataset,
    models: Sequence[ModelSettings],
    label: str | None,
    is_named: bool,
) -> list[Record]:
    pairs = zip(saved, models, strict=True)
    return _taken_again(
        saved, [replay_run(each, dataset, model, label, is_named) for each, model in pairs], label
    )


def replay_paths(
    saved: Sequence[SavedRun], path: PathLike, given: str | Function | None, label: str | None
) -> list[Record]:
    if saved[0].own and not saved[0].is_path:
        raise InputError(f"{path} is not a landscape's history. Use gdanim render --replay {path}.")
    if (function := given or saved[0].landscape) is None:
        raise InputError(
            f"{path} does not name its landscape. Give it, as in: gdanim landscape rosenbrock "
            f"--replay {path} (landscape= in Python)."
        )
    landscape = landscape_of(function, None, tuple(_points(saved[0], None)[0].tolist()))
    records = []
    for each in saved:
        recorded = Recorded(
            cost=_series(each, "cost") if each.own else NOTHING,
            snapshots=theta_columns.iterations_in(each.plain_names, each.values),
            theta=_points(each, landscape),
            landscape=landscape,
            label=each.label or "replay",
        )
        records.append(_with_saved_status(from_file(recorded, label), each))
    return _taken_again(saved, records, label)


def _points(saved: SavedRun, landscape: Objective | None) -> Floats:
    saved.check_columns()
    variables = (landscape.variables or landscape.parameter_names(WORDS.notation)) if landscape else ()
    if saved.own:  # the columns need not be in the variables' order
        places = {name: place for place, name in enumerate(saved.names or ()) if name not in OWN_HEADINGS}
        headings = [heading_for(variable) for variable in variables]
        columns = [places[name] for name in (headings if {*headings} == places.keys() else places)]
    else:
        columns = theta_columns.coordinate_columns(saved.plain_names, variables, saved.values.shape[1])
    if not columns or (landscape and len(columns) != landscape.size):
        raise InputError(
            f"The file has {len(columns)} columns for a point, and needs one for each of the landscape's "
            "variables. Give any other column a header: iteration or cost."
        )
    return saved.values[:, columns]


def replay_costs(saved: SavedRun, label: str | None) -> Record:
    """Of a run that was itself recorded, or read from a log."""
    theta = saved.values[:, [name.startswith("theta_") for name in saved.plain_names]]
    has_theta = np.isfinite(theta).all(axis=1) & bool(theta.size)
    steps = theta_columns.iterations_in(saved.plain_names, saved.values)
    recorded = Recorded(
        cost=_series(saved, "cost"),
        validation=_series(saved, "validation_cost"),
        snapshots=steps[has_theta] if has_theta.any() else None,
        theta=theta[has_theta] if has_theta.any() else None,
        label=saved.label,
        unit="epoch" if saved.unit == "epoch" else "step",
    )
    return _with_saved_status(from_file(recorded, label), saved)


def _series(saved: SavedRun, name: str) -> Series:
    if (values := saved.column(name)) is None:
        return NOTHING
    is_filled = ~np.isnan(values)
    return Series(theta_columns.iterations_in(saved.plain_names, saved.values)[is_filled], values[is_filled])


def _with_saved_status(record: Record, saved: SavedRun) -> Record:
    """The rows after an overflow are not written, so the rest may not show it."""
    if saved.status != "diverged" or record.own_notes:
        return record
    return judged(replace(record, verdict=Verdict("diverged")))


def _taken_again(saved: Sequence[SavedRun], records: list[Record], label: str | None) -> list[Record]:
    """The runs themselves, if their saved options lead along their paths; otherwise the records.

    A file holds only θ. Taking the steps again gives back all the rest: the settings, the verdict, and what
    each step was made of, such as Newton's parabola and a line search's trials.
    """
    problems: list[Objective] = []
    runs: list[Record] = []
    for each, record in zip(saved, records, strict=True):
        assert record.problem is not None
        # Runs with the same cost share one objective, as they did in the race.
        problems.append(next((old for old in problems if _is_as_asked(old, record.problem)), record.problem))
        if (run := _as_it_ran(each, record, problems[-1])) is None:
            return records
        runs.append(replace(run, name=label or run.name, is_named_by_file=not label))
    return runs


def _is_as_asked(one: Objective, other: Objective) -> bool:
    return one.is_same(other) and (one.table and one.table.asked) == (other.table and other.table.asked)


def _as_it_ran(saved: SavedRun, record: Record, problem: Objective) -> Record | None:
    """With its options as they were typed or, if a default has changed since, with its defaults spelt out."""
    if saved.descent is None or record.theta is None:
        return None
    steps = len(saved.values) - 1
    if not np.array_equal(record.snapshots, np.arange(len(record.theta))) or saved.steps not in (None, steps):
        return None  # rows were deleted
    spelt_out = saved.descent | (saved.defaults or {})
    for options in (saved.descent, spelt_out, spelt_out | {"init": record.theta[0]}):
        with suppress(InputError):
            plan = plan_for(problem, settings.build(DescentSettings, options))
            if course := retraced(plan, record.theta, steps):
                is_open_ended = plan.steps is None
                return history_of(plan, course._replace(reason=saved.reason, is_open_ended=is_open_ended))
    return None
