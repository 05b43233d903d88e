"""Passes over a table's rows, which are where training spends its time."""

from collections.abc import Callable
from functools import partial

import numpy as np

from gdanim.arrays import Floats
from gdanim.models.algebra import chunks
from gdanim.models.losses.loss import Loss
from gdanim.models.model import Model

SCORES_AT_ONCE = 12_000  # of several θ; few enough for their memory to be reused
ROWS_AT_ONCE, NUMBERS_AT_ONCE = 32_768, 250_000  # for one θ, which keeps a pass in the cache
FEW_NUMBERS = 1_000  # in a pass so short that the costs of many θ are quicker to take together
MOST_KEPT = 2_000_000  # θ × parameters; more than the loop asks about at once

CostOf = Callable[[Floats], Floats]  # a number for each row of thetas


def in_parts(summarise: CostOf, thetas: Floats, rows: int) -> Floats:
    """`summarise(thetas)`, for a few θ at a time, so that memory does not grow with steps × rows."""
    parts = chunks(len(thetas), max(1, SCORES_AT_ONCE // rows))
    return np.concatenate([np.zeros(0), *(summarise(thetas[part]) for part in parts)])


class Passes:
    """A model's mean loss on some rows, and its gradient.

    The pass for a gradient meets the loss on its way. Keeping that spares the cost a pass of its own.
    """

    def __init__(self, model: Model, loss: Loss, inputs: Floats, y: Floats, numbers_per_row: int) -> None:
        self._model, self._loss, self._rows = model, loss, len(y)
        self._numbers = len(y) * numbers_per_row
        parts = chunks(len(y), min(ROWS_AT_ONCE, NUMBERS_AT_ONCE // numbers_per_row))
        self._blocks = [(inputs[part], y[part]) for part in parts]
        self._known_totals: dict[bytes, float] = {}  # by θ

    def gradient(self, theta: Floats) -> Floats:
        if self._numbers <= FEW_NUMBERS:
            inputs, y = self._blocks[0]  # the only one
            return self._model.backward(theta, inputs, lambda scores: self._loss.slopes(scores, y)) / len(y)
        total = 0.0

        def slopes_at(y: Floats, scores: Floats) -> Floats:
            nonlocal total
            block_total, slopes = self._loss.total_and_slopes(scores, y)
            total += float(block_total)
            return slopes

        gradients = [self._model.backward(theta, inputs, partial(slopes_at, y)) for inputs, y in self._blocks]
        self._known_totals[theta.tobytes()] = total
        return sum(gradients[1:], gradients[0]) / self._rows

    def mean_loss(self, thetas: Floats) -> Floats:
        # The θ of a whole run or landscape are new, and too many to keep.
        if self._numbers <= FEW_NUMBERS or thetas.size > MOST_KEPT:
            return in_parts(self._totals, thetas, self._numbers) / self._rows
        keys = [theta.tobytes() for theta in thetas]
        totals = np.array([self._known_totals.get(key, np.nan) for key in keys])
        is_new = np.isnan(totals)
        totals[is_new] = in_parts(self._totals, thetas[is_new], self._numbers)
        self._known_totals = dict(zip(keys, totals, strict=True))  # a stopping rule may ask again
        return totals / self._rows

    def _totals(self, thetas: Floats) -> Floats:
        totals = np.zeros(len(thetas))
        for inputs, y in self._blocks:
            totals += self._loss.totals(self._model.predict(thetas, inputs), y)
        return totals
