"""Records of runs that happened elsewhere: in the user's loop, or in another language."""

from dataclasses import replace

import numpy as np

from gdanim.descent.problem import Problem
from gdanim.descent.record import Record
from gdanim.descent.stopping import NEAR, OVERFLOWING
from gdanim.errors import InputError


def judged(record: Record) -> Record:
    """The record up to where it overflows, with a status read from its numbers alone."""
    usable = np.abs(record.cost) < OVERFLOWING
    if not usable[0]:
        raise InputError(f"The first cost is {record.cost[0]:g}, so there is nothing to draw.")
    if overflowed := not usable.all():
        rows = int(usable.argmin())
        kept = int(record.snapshots.searchsorted(record.iterations[rows]))
        lengths = {
            "cost": rows,
            "iterations": rows,
            "validation_cost": rows,
            "snapshots": kept,
            "theta": kept,
            "sampled": kept,
        }
        cut = {
            name: values[:length]
            for name, length in lengths.items()
            if (values := getattr(record, name)) is not None
        }
        record = replace(record, **cut)
    cost, problem = record.cost, record.problem
    rises = np.diff(cost[-4:])
    accelerating = len(rises) == 3 and rises[0] > 0 and bool((np.diff(rises) > 0).all())
    if overflowed or cost[-1] > (2 if accelerating else 1000) * abs(cost[0]) > 0:
        return replace(record, status="diverged")
    if (
        isinstance(problem, Problem)
        and record.theta is not None
        and problem.miss(record.theta[-1:])[0] <= NEAR
    ):
        return replace(record, status="converged")
    return record
