"""The hinge loss of a support vector machine."""

from dataclasses import dataclass

import numpy as np

from gdanim.arrays import Floats
from gdanim.models.losses.log_loss import margins_of
from gdanim.models.losses.loss import Loss, Pieces
from gdanim.words.catalogue import Message, message

ON_MARGIN = 1.01  # of the margin: descent leaves the rows that hold it up a hair to either side


@dataclass(frozen=True)
class Hinge(Loss):
    """J = (1/m) Σ max(0, 1 − margin). A row beyond the margin costs nothing, and pulls on nothing."""

    classifies = True
    has_bounded_slope = True
    has_corners = True
    margin = 1.0

    @property
    def units(self) -> Message:
        return message("cost.hinge")

    def values(self, scores: Floats, y: Floats) -> Floats:
        return np.maximum(1 - margins_of(scores, y), 0)

    def slopes(self, scores: Floats, y: Floats) -> Floats:
        wrong_way = 1 - 2 * y
        return wrong_way * (wrong_way * scores > -1)

    def total_and_slopes(self, scores: Floats, y: Floats) -> tuple[Floats, Floats]:
        wrong_way = 1 - 2 * y
        values = np.maximum(1 + wrong_way * scores, 0)
        return values.sum(), wrong_way * (values > 0)

    def pieces(self, y: Floats) -> Pieces:
        return Pieces(centres=2 * y - 1, lowest=-y, highest=1 - y, widths=np.zeros(len(y)))

    def best_constant(self, y: Floats) -> float:
        return 1.0 if y.mean() > 0.5 else -1.0


HINGE = Hinge()
