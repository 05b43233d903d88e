"""Telling what a recorded classifier's outputs are: probabilities, logits, or scores of its own."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats, Indices
from gdanim.descent.probes import Scores
from gdanim.descent.record import Record
from gdanim.models.losses.log_loss import sigmoid
from gdanim.recording import losses
from gdanim.recording.matching import Candidate, best_match

SUM_TOLERANCE = 1e-2  # 16-bit probabilities add up to 1 no better than this
FEWEST_SAMPLED_ROWS = 500  # on fewer, one loss of a single output may pass on average for another


class RowOutputs(NamedTuple):
    """What predict gave for training rows, at a few of the calls."""

    calls: Indices
    outputs: Floats  # (calls, rows), or (calls, rows, classes)
    codes: Floats  # each row's class
    is_sample: bool
    # Dropout raises a cost, which may then pass on average for another loss.
    trains_differently: bool

    def within(self, record: Record) -> "RowOutputs":
        """Those up to its end, with their calls as rows of its cost rather than as steps."""
        kept = self.calls <= max(record.steps, self.calls[0])
        rows = np.array([record.row_at(step) for step in self.calls[kept].tolist()])
        return self._replace(calls=rows, outputs=self.outputs[kept])

    def candidate(self, loss: losses.Loss, y: Floats) -> Candidate:
        return Candidate(loss, self.calls, self.outputs, y, is_sample=self.is_sample)


def as_classifier(record: Record, levels: Floats, seen: RowOutputs) -> Record:
    """The record with probabilities for its outputs if they are shown to be; otherwise with `scores`."""
    assert record.sampled is not None
    if record.sampled.ndim == 3:
        return _with_a_column_per_class(record, record.sampled, levels, seen)
    return _with_one_column(record, record.sampled, levels, seen)


def _with_a_column_per_class(record: Record, outputs: Floats, levels: Floats, seen: RowOutputs) -> Record:
    if _are_chances(np.exp(outputs)):
        outputs = np.exp(outputs)
    elif not _are_chances(outputs):
        as_logits = seen.candidate(losses.cross_entropy, seen.codes)
        if not best_match(record.cost, [as_logits], seen.trains_differently):
            return replace(record, scores=Scores(levels))
        outputs = np.exp(outputs - np.logaddexp.reduce(outputs, axis=2, keepdims=True))
    return replace(record, sampled=outputs[..., 1].copy() if len(levels) == 2 else outputs)


def _are_chances(outputs: Floats) -> bool:
    """Shares of 1 are probabilities by construction, unless all are 0 or 1: those are only labels."""
    is_not = (outputs < 0).any() or (np.abs(outputs.sum(axis=2) - 1) > SUM_TOLERANCE).any()
    return not is_not and bool(((outputs > 0) & (outputs < 1)).any())


def _with_one_column(record: Record, outputs: Floats, levels: Floats, seen: RowOutputs) -> Record:
    zero_one = np.array([0.0, 1.0])
    as_values = Scores(levels, float(levels.mean()))
    as_fractions, as_signs = Scores(zero_one, 0.5), Scores(levels, 0.0)
    is_bounded = not ((outputs < 0) | (outputs > 1)).any()
    readings = {seen.candidate(loss, levels[seen.codes.astype(int)]): as_values for loss in losses.OF_VALUES}
    readings |= {seen.candidate(loss, seen.codes): as_signs for loss in losses.OF_SCORES}
    if is_bounded:
        readings[seen.candidate(losses.log_loss_of_chances, seen.codes)] = as_fractions
    is_rough = seen.is_sample and len(seen.codes) < FEWEST_SAMPLED_ROWS
    if match := best_match(record.cost, list(readings), exactly=seen.trains_differently or is_rough):
        if match.candidate.loss is losses.log_loss_of_logits:
            return replace(record, sampled=sigmoid(outputs))
        if match.candidate.loss is losses.log_loss_of_chances:
            return record
        return replace(record, scores=readings[match.candidate])
    if np.isin(outputs, (*levels, levels.mean())).all():  # labels, and the 0 that a sign function can give
        return replace(record, scores=as_values)
    if is_bounded:
        return replace(record, scores=as_fractions)
    # The cost says nothing, so the rows decide: on which scale do the outputs foretell the classes best?
    best = seen.outputs[np.nan_to_num(record.cost[seen.calls], nan=np.inf).argmin()]
    chances = [(best - levels[0]) / np.ptp(levels), best, sigmoid(best)]
    errors = [np.nan_to_num(np.mean((each - seen.codes) ** 2), nan=np.inf) for each in chances]
    return replace(record, scores=(as_values, as_fractions, as_signs)[int(np.argmin(errors))])
