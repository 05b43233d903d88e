"""A model's equation at each moment, with the digits that it takes to be the line that is drawn."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats, log_spaced
from gdanim.descent.record import Record
from gdanim.models.coefficients import Equation, Range
from gdanim.models.terms import written
from gdanim.scene.artists.readout import LiveText
from gdanim.scene.panels.rounding import Rounding, decimals_within, rounding_for
from gdanim.words.catalogue import Words

TOLERANCE = 0.008  # of an axis: how far the printed line may be from the drawn one
LOG_ODDS_HEIGHT = 4.0  # at its steepest, σ would cross its whole axis in this much of the score
FAR = 1000  # a score this many times its usual size has left the picture, or crosses it upright
FAR_TOLERANCE = 0.001  # of such a score
FAR_DIGITS = 3  # at least, for each of its coefficients
SIDE_POINTS = 7  # along each axis, at which the score's size is measured
SAMPLED_STEPS = 200


class Written(NamedTuple):
    texts: list[LiveText]  # on one line, then in ever narrower forms
    meaning: str  # of a symbol that does not explain itself; usually empty


def written_equation(
    run: Record, words: Words, ranges: Sequence[Range], height: float | None
) -> Written | None:
    """The model that is drawn at each moment, in the data's units; None if it has no short equation.

    `ranges` has the axis of each feature that varies, or is empty if the features have no axes. `height` is
    the span of the prediction's axis, or None for a probability or a boundary.
    """
    table = run.table
    if table is None or run.theta is None or not table.has_coefficients or not run.probes.columns:
        return None
    columns, x = run.probes.columns, table.dataset.x
    ranges = ranges or [(x[:, column].min(), x[:, column].max()) for column in columns]
    axes = {column: (min(ends), max(ends)) for column, ends in zip(columns, ranges, strict=True)}
    equation = table.coefficients.equation(axes)
    has_dates = any(table.dataset.features[column].is_date for column in columns)
    if equation is None or (has_dates and len(columns) > 1):
        return None
    symbols, meaning = _symbols(equation, words, has_dates)
    digits = _Digits(run, equation, axes, height)
    first = 0 if equation.has_intercept else 1
    key = "readout.probability" if table.loss.is_log_loss else "readout.prediction"
    key = "readout.score" if table.loss.margin else key

    def text(terms_per_line: int, moment: float) -> str:
        numbers = digits.numbers_at(moment)
        score = words.number(numbers[first]) + symbols[first]
        for place in range(first + 1, len(numbers)):
            joint = " " if (place - first) % terms_per_line else "\n"
            sign = "−" if numbers[place].startswith("-") else "+"
            score += f"{joint}{sign} {words.number(numbers[place].removeprefix('-'))}{symbols[place]}"
        return words.say(key, score=score)

    count = len(symbols) - first
    line_lengths = sorted({count, math.ceil(count / 2), math.ceil(count / 3), 1}, reverse=True)
    return Written([partial(text, length) for length in line_lengths], meaning)


def _symbols(equation: Equation, words: Words, is_date: bool) -> tuple[list[str], str]:
    """What follows each coefficient, and what the symbol for a date means."""
    names, meaning = {}, ""
    for number, (feature, origin) in enumerate(equation.origins.items(), start=1):
        name = words.notation.feature(number) if len(equation.origins) > 1 else words.notation.x
        if is_date:
            name, meaning = "t", words.say("detail.days_since", date=str(np.datetime64(int(origin), "D")))
        elif origin:
            size = words.number(np.format_float_positional(abs(origin), trim="-"))
            name = f"({name} {'−' if origin > 0 else '+'} {size})"
        names[feature] = name
    return ["", *(" " + written(term, names, times="") for term in equation.terms)], meaning


class _Digits:
    """Rounds the coefficients so that, together, they move the score by no more than can be seen."""

    def __init__(self, run: Record, equation: Equation, axes: dict[int, Range], height: float | None) -> None:
        assert run.theta is not None and run.table is not None
        self._level = 0.0 if run.table.classifies else float(run.table.dataset.y.mean())
        self._run, self._equation = run, equation
        mesh = np.meshgrid(*(np.linspace(*ends, SIDE_POINTS) for ends in axes.values()))
        self._factors = equation.factors({feature: x.ravel() for feature, x in zip(axes, mesh, strict=True)})
        self._reach = np.abs(self._factors).max(axis=0)  # of what each coefficient multiplies
        self._is_boundary = run.probes.kind == "grid"
        self._height = LOG_ODDS_HEIGHT if height is None else abs(height)

        history = equation.coefficients(run.theta[log_spaced(len(run.theta), SAMPLED_STEPS)])
        usual = history[0 if run.runs_away else -1]
        self._far = FAR * max(np.abs(self._scores(usual)).max(), self._height)
        near = [row for row in history if np.abs(self._scores(row)).max() <= self._far]
        self._tolerance = min(self._tolerance_for(self._scores(row)) for row in near)
        largest = np.abs(near).max(axis=0)
        self._roundings = [
            rounding_for(*each) for each in zip(usual, largest, self._errors(self._tolerance), strict=True)
        ]

    def _scores(self, coefficients: Floats) -> Floats:
        """Over the whole picture, and counted from the level of the data."""
        with np.errstate(all="ignore"):
            return self._factors @ coefficients - self._level

    def _tolerance_for(self, scores: Floats) -> float:
        """How far the score may be off. The flatter it is, the farther a small error moves a boundary."""
        if self._is_boundary and scores.min() < 0 < scores.max():
            return TOLERANCE * min(self._height, float(np.ptp(scores)))
        return TOLERANCE * self._height

    def _errors(self, tolerance: float) -> list[float]:
        """Each coefficient's equal share of it."""
        return list(tolerance / len(self._reach) / self._reach)

    def numbers_at(self, moment: float) -> list[str]:
        coefficients = self._equation.coefficients(self._run.theta_at(moment))
        scores = self._scores(coefficients)
        size = float(np.abs(scores).max())
        if not size <= self._far:
            errors = self._errors(FAR_TOLERANCE * size)
            return [_far_number(*each) for each in zip(coefficients.tolist(), errors, strict=True)]
        roundings = self._roundings
        # Only while a boundary's score passes close to zero everywhere, as on leaving a start of zeros.
        if (tolerance := self._tolerance_for(scores)) < self._tolerance:
            errors = self._errors(tolerance)
            roundings = [each.within(error) for each, error in zip(roundings, errors, strict=True)]
        return [
            rounding.text(value) for rounding, value in zip(roundings, coefficients.tolist(), strict=True)
        ]


def _far_number(value: float, error: float) -> str:
    if not math.isfinite(value):
        return "-∞" if value < 0 else "∞"
    decimals = decimals_within(error) if math.isfinite(error) else None
    return Rounding.of(value, FAR_DIGITS, decimals).text(value)
