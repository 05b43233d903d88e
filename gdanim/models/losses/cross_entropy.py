"""The cross-entropy of any number of classes."""

from dataclasses import dataclass

import numpy as np

from gdanim.arrays import Floats, Indices, Mask
from gdanim.models.losses.loss import Loss
from gdanim.words.catalogue import Message, message

CLASSES = -2  # the axis of the scores that runs over them


def softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(axis=CLASSES, keepdims=True))  # which cannot overflow
    return np.asarray(powers / powers.sum(axis=CLASSES, keepdims=True))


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
        behind = scores - scores.max(axis=CLASSES, keepdims=True)
        own = (behind * is_own_class(scores.shape[CLASSES], y)).sum(axis=CLASSES)
        return np.asarray(np.log(np.exp(behind).sum(axis=CLASSES)) - own)

    def slopes(self, scores: Floats, y: Floats) -> Floats:
        return softmax(scores) - is_own_class(len(scores), y)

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
