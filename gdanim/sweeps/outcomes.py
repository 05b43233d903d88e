"""One number for each run of a sweep, to say how well it did."""

from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.history import History
from gdanim.descent.stopping import ARRIVED
from gdanim.errors import InputError
from gdanim.sweeps.sweep import Sweep

ON_ARRIVAL = ("optimum", "tol", "separable")  # reasons for which a run ends by itself, with its work done
TIE = 1e-9  # outcomes that differ by less than this share are equal
LEFT_ON_ARRIVAL = 10 * ARRIVED  # of a cost that matters; runs that stop at one optimum differ by this much
# More of these always lowers the training cost, so there the lowest is no discovery.
ONLY_LONGER = {"steps", "epochs", "tol"}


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
    steps = np.array([_steps_needed(run) for run in sweep])
    held = np.array([np.nan if run.validation_cost is None else run.validation_cost[-1] for run in sweep])
    kind = asked or _usual_kind(sweep, steps, held)
    values = {
        "cost": np.array([final_cost(run, sweep) for run in sweep]),
        "validation": held,
        "steps": steps,
    }[kind]
    if np.isnan(values).all():
        needs = "--validation" if kind == "validation" else "runs that end by converging, with no --steps"
        raise InputError(f"--outcome {kind} needs {needs}.")
    return Outcomes(kind, values, _best(sweep, kind, values) if _is_a_contest(sweep, kind) else None)


def _usual_kind(sweep: Sweep, steps: Floats, held: Floats) -> str:
    # A run that stops once it has parted the classes ends higher than one that struggles on.
    has_steps = np.isfinite(steps).sum() > 1 or any(run.reason == "separable" for run in sweep)
    if has_steps and _has_one_cost(sweep) and sweep[0].problem.optimum is not None:
        return "steps"  # runs that reach one optimum differ in nothing else
    if np.isfinite(held).any():
        return "validation"
    return "steps" if has_steps and not sweep.changes_model else "cost"


def _has_one_cost(sweep: Sweep) -> bool:
    return all(run.problem is sweep[0].problem for run in sweep)


def _is_a_contest(sweep: Sweep, kind: str) -> bool:
    """Not if one end is bound to win, or if the costs are those of different rows."""
    names = {scale.name for scale in sweep.scales}
    if kind == "steps":
        return "tol" not in names
    if kind == "cost" and (sweep.changes_model or names & ONLY_LONGER):
        return False
    return all(np.array_equal(run.held_out, sweep[0].held_out) for run in sweep)


def _best(sweep: Sweep, kind: str, values: Floats) -> int | None:
    """The lowest of the runs that meet no trouble. Of several that tie, the middle one; of all, none."""
    is_sound = [not (run.runs_away or run.verdict.cause) for run in sweep]
    contenders = np.flatnonzero(~np.isnan(values) & is_sound)
    if not len(contenders):
        return None
    winner = contenders[values[contenders].argmin()]
    margin = TIE * abs(values[winner])
    if kind != "steps" and _has_one_cost(sweep) and sweep[winner].reason == "optimum":
        margin += LEFT_ON_ARRIVAL * sweep[winner].problem.cost_scale(sweep[winner].theta[0])
    tied = contenders[values[contenders] <= values[winner] + margin]
    return None if len(tied) == len(contenders) > 1 else int(tied[len(tied) // 2])
