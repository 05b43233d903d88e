"""Telling whether a recorded θ is a least-squares or logistic model's, and so has an exact optimum."""

from dataclasses import replace

import numpy as np

from gdanim.arrays import Floats, Indices, log_spaced
from gdanim.data.dataset import Dataset
from gdanim.descent.probes import Scores
from gdanim.descent.record import Record
from gdanim.errors import InputError
from gdanim.models.assembly import objective_for
from gdanim.models.losses.log_loss import sigmoid
from gdanim.recording import losses
from gdanim.recording.matching import Candidate, Match, best_match
from gdanim.settings import ModelSettings

MOST_CHECKS, FEWEST_CHECKS = 200, 8
MOST_OUTPUTS = 2_000_000  # checks × rows
PREDICTION_TOLERANCE = 1e-4  # relative; allows for float32
SAME_LABELS = 0.999  # the share of probes; rounding may tip one that lies on the boundary


def checks_among(theta: Floats, rows: int) -> Indices:
    """The rows of `theta` at which to work the cost out: mostly early ones, where it changes fastest."""
    count = int(np.clip(MOST_OUTPUTS // rows, FEWEST_CHECKS, MOST_CHECKS))
    return log_spaced(len(theta), count)


def candidates_for(
    calls: Indices, scores: Floats, theta: Floats, has_intercept: bool, values: Floats, codes: Floats | None
) -> list[Candidate]:
    """Each common loss of a linear score: against y's `values`, and against its `codes` if it is classes."""
    weights = theta[:, has_intercept:]
    found = [Candidate(loss, calls, scores, values, weights) for loss in losses.OF_VALUES]
    if codes is not None:
        found += [Candidate(loss, calls, scores, codes, weights) for loss in losses.OF_SCORES]
    if has_intercept:  # a rival, so that a penalty on all of θ is not taken for one on the weights
        found += [replace(each, weights=theta, penalises_intercept=True) for each in found if is_ours(each)]
    return found


def is_ours(candidate: Candidate) -> bool:
    """Whether gdanim has this cost, and so its optimum."""
    has_loss = candidate.loss in (losses.half_squared_error, losses.log_loss_of_logits)
    return has_loss and not candidate.penalises_intercept


def as_numbers(dataset: Dataset, levels: Floats) -> Dataset:
    """Two classes as the numbers that a line is fitted to."""
    return replace(dataset, y=levels[dataset.y.astype(int)], target=replace(dataset.target, labels=()))


def as_linear_model(record: Record, levels: Floats | None) -> Record | None:
    """The record with its problem, if θ gives its predictions and such a model's cost is its cost.

    `levels` are the numbers that stand for the classes, if y is classes.
    """
    dataset, theta = record.dataset, record.theta
    assert dataset is not None
    if theta is None or len(dataset.target.labels) > 2:
        return None
    kept, orders = _layouts(dataset.x, theta)
    if not orders:
        return None
    checks = checks_among(theta, len(dataset.y))
    x, points = dataset.x[:, kept], record.probes.points[:, kept]
    values = dataset.y if levels is None else as_numbers(dataset, levels).y
    codes = None if levels is None else dataset.y
    calls = np.array([record.row_at(step) for step in record.snapshots[checks].tolist()])
    has_intercept = theta.shape[1] > len(kept)
    order_of: dict[Candidate, Floats] = {}
    for order in orders:
        checked = order[checks]
        if record.sampled is None or _gives(_scores(checked, points), record.sampled[checks], levels):
            found = candidates_for(calls, _scores(checked, x), checked, has_intercept, values, codes)
            order_of |= dict.fromkeys(found, order)
    match = best_match(record.cost, list(order_of))
    if match is None or not is_ours(match.candidate):
        return None
    dataset = replace(dataset, x=x, features=tuple(dataset.features[column] for column in kept))
    try:
        return _with_problem(replace(record, dataset=dataset, theta=order_of[match.candidate]), match, levels)
    except InputError:  # too large to be worth a closed form
        return None


def _layouts(x: Floats, theta: Floats) -> tuple[list[int], list[Floats]]:
    """The columns of x that are features, and each way to put θ in order: any intercept, then theirs."""
    columns = list(range(x.shape[1]))
    if theta.shape[1] == len(columns) + 1:
        return columns, [theta, np.roll(theta, 1, axis=1)]  # textbooks list it first, and frameworks last
    if theta.shape[1] != len(columns):
        return columns, []
    intercept = [column for column in columns if (x[:, column] == 1).all()][:1]
    features = [column for column in columns if column not in intercept]
    return features, [theta[:, intercept + features]]


def _scores(theta: Floats, x: Floats) -> Floats:
    has_intercept = theta.shape[1] > x.shape[1]
    return theta[:, has_intercept:] @ x.T + (theta[:, :1] if has_intercept else 0)


def _gives(scores: Floats, outputs: Floats, levels: Floats | None) -> bool:
    """Whether predict returned these scores, or the probabilities or classes that they stand for."""
    if levels is None:
        return _are_same(scores, outputs)
    if outputs.ndim == 3:
        return _are_same(sigmoid(scores), outputs[..., 1])
    if _are_same(scores, outputs) or _are_same(sigmoid(scores), outputs):
        return True
    return any(
        np.mean((levels[(scores > threshold).astype(int)] == outputs) | (scores == threshold)) > SAME_LABELS
        for threshold in (0, levels.mean())
    )


def _are_same(ours: Floats, theirs: Floats) -> bool:
    largest = np.abs(ours).max(axis=1, keepdims=True)
    return bool((np.abs(ours - theirs) <= PREDICTION_TOLERANCE * largest).all())


def _with_problem(record: Record, match: Match, levels: Floats | None) -> Record:
    dataset, theta = record.dataset, record.theta
    assert dataset is not None and theta is not None
    is_squared = match.candidate.loss is losses.half_squared_error
    is_whole = is_squared and match.is_verbatim and match.multiple == 2
    weight = 2 if is_whole else 1
    settings = ModelSettings(
        scale="none",
        intercept=theta.shape[1] > dataset.x.shape[1],
        cost="mse" if is_whole else "half-mse",
        l1=weight * match.l1,
        l2=weight * match.l2,
    )
    record = replace(record, sampled=None, own_cost=not (match.is_verbatim and match.multiple == weight))
    if levels is None or not is_squared:
        return replace(record, problem=objective_for(dataset, settings))
    line = objective_for(as_numbers(dataset, levels), replace(settings, model="linear"))
    if record.probes.kind == "curve":
        return replace(record, problem=line, dataset=line.dataset)
    return replace(record, problem=line, scores=Scores(levels, float(levels.mean())))
