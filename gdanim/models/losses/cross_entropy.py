"""The cross-entropy of any number of classes."""

from dataclasses import dataclass

import numpy as np

from gdanim.arrays import Floats, Indices, Mask
from gdanim.models.algebra import sum_of_logs
from gdanim.models.losses.loss import Loss
from gdanim.words.catalogue import Message, message

CLASSES = -2  # the axis of the scores that runs over them


def _behind_the_leader(scores: Floats) -> Floats:
    """The same probabilities follow from these, and their powers cannot overflow."""
    return np.asarray(np.subtract(scores, scores.max(axis=CLASSES, keepdims=True), order="C"))


def softmax(scores: Floats) -> Floats:
    powers = np.exp(_behind_the_leader(scores))
    powers /= powers.sum(axis=CLASSES, keepdims=True)
    return powers


def _own_places(y: Floats) -> Indices:
    """Where each row's own class is, when (classes, rows) are laid end to end."""
    return y.astype(np.intp) * len(y) + np.arange(len(y))


def _at(places: Indices, scores: Floats) -> Floats:
    return scores.reshape(*scores.shape[:CLASSES], -1).take(places, axis=-1)


def is_own_class(classes: int, y: Floats) -> Mask:
    """Shaped as scores are."""
    return np.asarray(np.arange(float(classes))[:, None] == y)


@dataclass(frozen=True)
class CrossEntropy(Loss):
    """J = −(1/m) Σ log(the probability of the row's own class)"""

    classifies = True
    scores_each_class = True
    has_bounded_slope = True

    @property
    def units(self) -> Message:
        return message("cost.nats")

    def values(self, scores: Floats, y: Floats) -> Floats:
        behind = _behind_the_leader(scores)
        return np.asarray(np.log(np.exp(behind).sum(axis=CLASSES)) - _at(_own_places(y), behind))

    def slopes(self, scores: Floats, y: Floats) -> Floats:
        return softmax(scores) - is_own_class(len(scores), y)

    def totals(self, scores: Floats, y: Floats) -> Floats:
        behind = _behind_the_leader(scores)
        own = _at(_own_places(y), behind).sum(axis=-1)
        return np.asarray(sum_of_logs(np.exp(behind).sum(axis=CLASSES)) - own)

    def total_and_slopes(self, scores: Floats, y: Floats) -> tuple[Floats, Floats]:
        """One array is changed in place, from scores to slopes, so that it stays in the cache."""
        behind, places = _behind_the_leader(scores), _own_places(y)
        own = _at(places, behind).sum()
        slopes = np.exp(behind, out=behind)
        sums = slopes.sum(axis=CLASSES)
        slopes *= 1 / sums  # now the probabilities
        slopes.ravel()[places] -= 1  # less 1 for each row's own class
        return sum_of_logs(sums) - own, slopes

    @property
    def largest_bend(self) -> float:
        return 0.5  # where two classes share the probability

    def outputs(self, scores: Floats) -> Floats:
        """A row of probabilities for each row, as scikit-learn gives them."""
        return softmax(scores).swapaxes(-1, CLASSES)

    def classes_from(self, scores: Floats) -> Indices:
        return np.asarray(scores.argmax(axis=CLASSES))

    def cost_of_a_constant(self, y: Floats) -> float:
        shares = np.bincount(y.astype(int)) / len(y)
        return float(-shares @ np.log(shares))


CROSS_ENTROPY = CrossEntropy()
