"""The cross-entropy of two classes."""

from dataclasses import dataclass

import numpy as np

from gdanim.arrays import Floats
from gdanim.models.losses.loss import FLATTEST, Loss
from gdanim.words.catalogue import Message, message


def sigmoid(score: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * score)  # cannot overflow, unlike 1/(1 + exp(−score))


def margins_of(scores: Floats, y: Floats) -> Floats:
    """Each score, with its sign turned so that positive means the right side."""
    return scores * (2 * y - 1)


def _chance_against(margins: Floats) -> Floats:
    # Through logarithms, since a far point still counts when its chance of error is 10⁻³⁰.
    return np.exp(-np.logaddexp(0, margins))


@dataclass(frozen=True)
class LogLoss(Loss):
    """J = (1/m) Σ log(1 + exp(−margin))"""

    classifies = True
    has_bounded_slope = True

    @property
    def units(self) -> Message:
        return message("cost.nats")

    def values(self, scores: Floats, y: Floats) -> Floats:
        # A form that stays finite. The second term is the margin of a row on the wrong side.
        return np.log1p(np.exp(-np.abs(scores))) + (np.maximum(scores, 0) - scores * y)

    def slopes(self, scores: Floats, y: Floats) -> Floats:
        return sigmoid(scores) - y

    @property
    def largest_bend(self) -> float:
        return 0.25  # where the probability is a half

    def bends(self, scores: Floats, y: Floats) -> Floats:
        return _chance_against(scores) * _chance_against(-scores)

    def parabolas(self, scores: Floats, y: Floats) -> tuple[Floats, Floats]:
        """Only a row on the wrong side has its bend raised: one on the right side must be able to fade."""
        margins = margins_of(scores, y)
        wrong = _chance_against(margins)
        right = np.maximum(_chance_against(-margins), FLATTEST)
        root = np.sqrt(wrong * right)
        return root, margins_of(root / right, y)

    def outputs(self, scores: Floats) -> Floats:
        return sigmoid(scores)

    def best_constant(self, y: Floats) -> float:
        return float(np.log(y.mean() / (1 - y.mean())))


LOG_LOSS = LogLoss()
