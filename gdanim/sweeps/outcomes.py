"""One number for each run of a sweep, to say how well it did."""

from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.history import History
from gdanim.errors import InputError
from gdanim.sweeps.sweep import Sweep

ON_ARRIVAL = ("optimum", "tol", "separable")  # reasons for which a run ends by itself, with its work done
TIE = 1e-9  # outcomes that differ by less than this share are equal
# More of these always lowers the training cost, so there the lowest is no discovery.
ONLY_LONGER = ("steps", "epochs", "tol")


class Outcomes(NamedTuple):
    kind: str  # "cost", "validation" or "steps"
    values: Floats  # NaN for a run that has none
    best: int | None  # the index of the best run, if there is such a thing


def final_cost(run: History, sweep: Sweep) -> float:
    """Without a penalty that is swept, since each run's would count differently."""
    if not (sweep.changes_penalty and run.table):
        return float(run.cost[-1])
    penalty = run.table.penalty.added_to(np.zeros(1), run.theta[-1:])[0]
    return max(float(run.cost[-1] - penalty), 0.0)


def _steps_needed(run: History) -> float:
    has_arrived = run.reason in ON_ARRIVAL and (run.converged or run.reason == "separable")
    return run.steps if has_arrived else np.nan


def outcomes_of(sweep: Sweep, asked: str | None = None) -> Outcomes:
    """By default the validation cost, or else the steps that runs of no set length need, or else the cost."""
    steps = np.array([_steps_needed(run) for run in sweep])
    held = np.array([np.nan if run.validation_cost is None else run.validation_cost[-1] for run in sweep])
    has_steps = not sweep.changes_model and np.isfinite(steps).sum() > 1
    kind = asked or ("validation" if np.isfinite(held).any() else "steps" if has_steps else "cost")
    values = {
        "cost": np.array([final_cost(run, sweep) for run in sweep]),
        "validation": held,
        "steps": steps,
    }[kind]
    if np.isnan(values).all():
        needs = "--validation" if kind == "validation" else "runs that end by converging, with no --steps"
        raise InputError(f"--outcome {kind} needs {needs}.")
    names = [scale.name for scale in sweep.scales]
    is_foregone = kind == "cost" and (sweep.changes_model or any(name in ONLY_LONGER for name in names))
    is_one_test = kind != "validation" or not {"validation", "seed"} & set(names)
    return Outcomes(kind, values, _lowest(values, sweep) if is_one_test and not is_foregone else None)


def _lowest(values: Floats, sweep: Sweep) -> int | None:
    """Of the runs that stay in bounds. Of several that tie, the middle one; of all, none."""
    contenders = np.flatnonzero(~np.isnan(values) & [not run.runs_away for run in sweep])
    if not len(contenders):
        return None
    lowest = values[contenders].min()
    tied = contenders[values[contenders] <= lowest + TIE * abs(lowest)]
    return None if len(tied) == len(sweep) else int(tied[len(tied) // 2])
