"""A run's numbers as text, for the player: those that were recorded, and none from between two steps."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats, Indices
from gdanim.descent.record import Record
from gdanim.scene.descriptions import parameter_names
from gdanim.scene.layout.maths import in_plain_text
from gdanim.scene.run_styles import StyledRun
from gdanim.scene.theme import MARKERS
from gdanim.story.costs import ShownCost
from gdanim.words.catalogue import Message, Words, message
from gdanim.words.numbers import significant

MOST_VALUES = 6  # of θ
NOISE = 5e-5  # beside standardised numbers of about 1, less than this is lost in their four digits
GAP = "–"  # for a cost that a user's loop did not give


class _Quantity(NamedTuple):
    name: str
    units: Sequence[Message | None]
    iterations: Indices  # at which it was recorded
    rows: Floats


class RunNumbers:
    """`names`, `units` and `values_at` list θ, the cost and the validation cost, as far as it has them."""

    def __init__(self, styled_run: StyledRun, cost: ShownCost, words: Words) -> None:
        self.run, self._words = styled_run.run, words
        self.label, self.marker = in_plain_text(styled_run.label), MARKERS[styled_run.marker]
        self.colour, self.parts = styled_run.colour, styled_run.parts
        self._quantities = list(_quantities_of(self.run, cost, words))
        self.names = [in_plain_text(each.name) for each in self._quantities]
        self.units = [
            in_plain_text(words.separator.join(words.say(remark) for remark in each.units if remark))
            for each in self._quantities
        ]

    def values_at(self, step: int) -> list[str]:
        return [self._value_of(each, step) for each in self._quantities]

    def state_at(self, step: int) -> str:
        """Empty while it is under way. After that, its numbers are its last ones."""
        run = self.run
        if step < run.steps:
            return ""
        ending = "falls" if run.verdict.cause == "falls" else run.status
        return self._words.say(f"numbers.state.{ending}", step=run.steps)

    def _value_of(self, quantity: _Quantity, step: int) -> str:
        """A user's loop may record only now and then, so an earlier value says when it is from."""
        place = int(quantity.iterations.searchsorted(step, side="right")) - 1
        if place < 0:
            return GAP
        row, recorded_at = quantity.rows[place], int(quantity.iterations[place])
        value = self._theta(row) if row.ndim else self._number(row)
        if recorded_at == min(step, self.run.steps):
            return value
        return self._words.say("numbers.recorded_at", value=value, step=recorded_at)

    def _number(self, value: float) -> str:
        return GAP if math.isnan(value) else self._words.number(significant(value))

    def _theta(self, theta: Floats) -> str:
        shown, table = theta[:MOST_VALUES], self.run.table
        if table and table.is_standardised:
            shown = np.where(np.abs(shown) < NOISE * min(1.0, np.abs(theta).max()), 0.0, shown)
        values = self._words.separator.join([*map(self._number, shown), *["…"] * (len(theta) > MOST_VALUES)])
        return f"({values})" if len(theta) > 1 else values


def _quantities_of(run: Record, cost: ShownCost, words: Words) -> Iterator[_Quantity]:
    if run.theta is not None:
        name = words.notation.vector(parameter_names(run, words))
        yield _Quantity(name, [_units_of_theta(run)], run.snapshots, run.theta)
    if run.has_training_cost:
        smoothing = message("detail.smoothed", steps=cost.window) if cost.window > 1 else None
        yield _Quantity(words.say("numbers.cost"), [cost.remark, smoothing], run.iterations, cost.values)
    if cost.validation is not None:
        name = words.say("numbers.validation")
        yield _Quantity(name, [cost.remark], run.validation_iterations, cost.validation)


def _units_of_theta(run: Record) -> Message | None:
    if run.table is None:
        return None
    return run.table.facets()["scale"].said if run.table.is_standardised else message("numbers.data_units")
