"""Telling whether a recorded θ is a plain linear or logistic model's."""

from dataclasses import replace

import numpy as np

from gdanim.descent.problem import Problem
from gdanim.descent.record import Record
from gdanim.errors import InputError
from gdanim.settings import ModelSettings

ALIKE = 0.98  # the least correlation between the recorded cost and ours, in logarithms


def recognised(record: Record) -> Record:
    """If it is, the record gains its equation, its contours and its exact optimum."""
    dataset, theta = record.dataset, record.theta
    assert dataset is not None
    if theta is None or len(dataset.target.labels) > 2:
        return record
    has_ones = (dataset.x[:, 0] == 1).all() and theta.shape[1] == dataset.x.shape[1]
    if has_ones:  # that column is the intercept's
        dataset = replace(dataset, x=dataset.x[:, 1:], features=dataset.features[1:])
    extra = theta.shape[1] - dataset.x.shape[1]
    if extra not in (0, 1):
        return record
    try:
        problem = Problem(dataset, ModelSettings(scale="none", intercept=bool(extra)))
    except InputError:  # too large to be worth a closed form
        return record
    # Textbooks list the intercept first, and frameworks last.
    orders = (theta, np.roll(theta, extra, axis=1))
    candidates = [
        replace(record, dataset=dataset, problem=problem, theta=order, sampled=None) for order in orders
    ]
    if record.sampled is None:
        best = max(candidates, key=_cost_likeness)
        return _with_cost_named(best) if _cost_likeness(best) > ALIKE else record
    calls = record.snapshots[[0, 1 % len(theta), min(20, len(theta) - 1)]]
    agreeing = (each for each in candidates if all(_agree(record, each, call) for call in calls))
    return next(map(_with_cost_named, agreeing), record)


def _agree(record: Record, candidate: Record, call: int) -> bool:
    theirs, ours = record.probe_at(call), candidate.probe_at(call)
    if record.classifies and np.isin(theirs, (0, 1)).all():
        return bool(np.mean(theirs == (ours > 0.5)) > 0.999)
    return bool(np.abs(theirs - ours).max() <= 1e-4 * np.abs(theirs).max())


def _cost_likeness(record: Record) -> float:
    """With no predictions to go by: does the recorded cost move as this model's does, in any convention?"""
    assert record.problem is not None and record.theta is not None
    logs = np.log([record.cost[record.snapshots], record.problem.objective.cost(record.theta)])
    logs = logs[:, np.isfinite(logs).all(axis=0)]
    return float(np.nan_to_num(np.corrcoef(logs)[0, 1])) if logs.shape[1] > 2 else 0.0


def _with_cost_named(record: Record) -> Record:
    assert isinstance(record.problem, Problem) and record.theta is not None
    theirs = record.cost[record.snapshots[:8]]
    for cost in ("half-mse", "mse"):
        problem = Problem(record.problem.dataset, replace(record.problem.settings, cost=cost))
        if np.allclose(problem.objective.cost(record.theta[:8]), theirs, rtol=1e-4, atol=0):
            return replace(record, problem=problem, own_cost=False)
    return record
