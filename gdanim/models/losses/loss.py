"""What a loss must say about itself."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from gdanim.arrays import Floats, Indices
from gdanim.words.catalogue import Message, message

FLATTEST = 1e-8  # of the largest bend; a row that bends less would send Newton's step off to infinity


class Pieces(NamedTuple):
    """For each row: its slope is (score − centre)/width, held between bounds. No width makes a corner."""

    centres: Floats
    lowest: Floats
    highest: Floats
    widths: Floats


@dataclass(frozen=True)
class Loss(ABC):
    """How wrong a model's score is for a row's y. The cost is its mean over the rows.

    `scores` are (rows,) or (several, rows). Classes are coded 0, 1, and so on.
    """

    classifies = False
    scores_each_class = False  # if so, `scores` are (classes, rows) or (several, classes, rows)
    is_quadratic = False  # if so, a linear model's cost needs no pass over the rows
    has_bounded_slope = False
    has_corners = False  # whether it is all straight pieces, so that its slope does not fade at the bottom
    margin: ClassVar[float | None] = None  # the score that a class must reach, if scores are not log-odds

    @property
    def is_log_loss(self) -> bool:
        """Whether it is a classifier's whose outputs are probabilities."""
        return self.classifies and self.margin is None

    @property
    def units(self) -> Message:
        """Of the cost, when y is not standardised."""
        return message("cost.units")

    @abstractmethod
    def values(self, scores: Floats, y: Floats) -> Floats: ...

    @abstractmethod
    def slopes(self, scores: Floats, y: Floats) -> Floats:
        """The derivative of each value by its score."""

    def totals(self, scores: Floats, y: Floats) -> Floats:
        """The sum of the values over the rows."""
        return np.asarray(self.values(scores, y).sum(axis=-1))

    def total_and_slopes(self, scores: Floats, y: Floats) -> tuple[Floats, Floats]:
        """For one θ. A loss whose two answers share slow work can do that work once."""
        return self.totals(scores, y), self.slopes(scores, y)

    @property
    def largest_bend(self) -> float | None:
        """The most that `bends` can be. With both, a linear model gets an exact optimum."""
        return None

    def bends(self, scores: Floats, y: Floats) -> Floats:
        """The second derivative of each value by its score."""
        raise NotImplementedError

    def parabolas(self, scores: Floats, y: Floats) -> tuple[Floats, Floats]:
        """(a, b) for each row, such that ½(a·Δ − b)² follows its loss when its score changes by Δ."""
        assert self.largest_bend is not None
        root = np.sqrt(np.maximum(self.bends(scores, y), FLATTEST * self.largest_bend))
        return root, -self.slopes(scores, y) / root

    def pieces(self, y: Floats) -> Pieces | None:
        """For a loss that has straight parts, which Newton's method cannot follow to an exact optimum."""
        return None

    def outputs(self, scores: Floats) -> Floats:
        """What the scores stand for, such as probabilities."""
        return scores

    def classes_from(self, scores: Floats) -> Indices:
        """The class that a classifier gives to each row."""
        return (scores > 0).astype(np.intp)

    def best_constant(self, y: Floats) -> float:
        """The one score that suits all rows best, or nearly."""
        return float(y.mean())

    def cost_of_a_constant(self, y: Floats) -> float:
        return float(self.values(np.full(len(y), self.best_constant(y)), y).mean())
