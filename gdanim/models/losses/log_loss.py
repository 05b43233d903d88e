"""The cross-entropy of two classes."""

from dataclasses import dataclass

import numpy as np

from gdanim.arrays import Floats
from gdanim.models.algebra import sum_of_logs
from gdanim.models.losses.loss import FLATTEST, Loss
from gdanim.words.catalogue import Message, message

FAINT_LOSS = 1e-3  # a mean loss below this would lose too many digits in 1 + odds


def sigmoid(score: Floats) -> Floats:
    with np.errstate(over="ignore"):  # an infinite power gives 0, as it should
        return np.asarray(1 / (1 + np.exp(-score)))


def margins_of(scores: Floats, y: Floats) -> Floats:
    """Each score, with its sign turned so that positive means the right side."""
    return scores * (2 * y - 1)


def _long_odds(scores: Floats) -> Floats:
    """The odds of the less likely class. They are at most 1, so they cannot overflow."""
    return np.exp(-np.abs(scores))


def _chances(margins: Floats) -> tuple[Floats, Floats]:
    """For the row's own class, and against it. A far point still counts when the second is 10⁻³⁰."""
    odds = _long_odds(margins)
    likely, unlikely = 1 / (1 + odds), odds / (1 + odds)
    is_right = margins > 0
    return np.where(is_right, likely, unlikely), np.where(is_right, unlikely, likely)


class _Guesses:
    """What the loss and its slopes both need. A row's guess is its more likely class.

    A row loses log(1 + the odds against its guess), and the size of its score too if the guess is wrong.
    """

    def __init__(self, scores: Floats) -> None:
        self._scores, self._classes = scores, (scores > 0).astype(float)
        self._odds = _long_odds(scores)
        self._whole = 1 + self._odds

    def total_loss(self, y: Floats) -> Floats:
        """The sum of `LogLoss.values`, with few logarithms."""
        logs = sum_of_logs(self._whole)
        if (is_faint := logs < FAINT_LOSS * len(y)).any():
            logs = np.where(is_faint, np.log1p(self._odds).sum(axis=-1), logs)
        mistakes = self._classes - y  # ±1 for a row on the wrong side
        return np.asarray(logs + np.vecdot(self._scores, mistakes))

    def chances(self) -> Floats:
        """The sigmoid: 1/(1 + odds) where the guess is class 1, and odds/(1 + odds) elsewhere."""
        return np.asarray(np.maximum(self._odds, self._classes) / self._whole)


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
        return np.log1p(_long_odds(scores)) + (np.maximum(scores, 0) - scores * y)

    def slopes(self, scores: Floats, y: Floats) -> Floats:
        return sigmoid(scores) - y

    def totals(self, scores: Floats, y: Floats) -> Floats:
        return _Guesses(scores).total_loss(y)

    def total_and_slopes(self, scores: Floats, y: Floats) -> tuple[Floats, Floats]:
        guesses = _Guesses(scores)
        return guesses.total_loss(y), guesses.chances() - y

    @property
    def largest_bend(self) -> float:
        return 0.25  # where the probability is a half

    def bends(self, scores: Floats, y: Floats) -> Floats:
        return np.multiply(*_chances(scores))

    def parabolas(self, scores: Floats, y: Floats) -> tuple[Floats, Floats]:
        """Only a row on the wrong side has its bend raised: one on the right side must be able to fade."""
        right, wrong = _chances(margins_of(scores, y))
        right = np.maximum(right, FLATTEST)
        root = np.sqrt(wrong * right)
        return root, margins_of(root / right, y)

    def outputs(self, scores: Floats) -> Floats:
        return sigmoid(scores)

    def best_constant(self, y: Floats) -> float:
        return float(np.log(y.mean() / (1 - y.mean())))


LOG_LOSS = LogLoss()
