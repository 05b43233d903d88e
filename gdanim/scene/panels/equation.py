"""A model's equation, with its numbers as they are at each moment."""

import math

import numpy as np

from gdanim.dataset import Floats
from gdanim.descent.problem import Problem
from gdanim.descent.record import Record
from gdanim.notation import subscript, superscript
from gdanim.scene.artists.digits import magnitude, opening_size, signed
from gdanim.scene.artists.readout import LiveText

MOST_TERMS = 4
MOST_CANCELLATION = 100  # terms this much larger than their sum's range mean nothing once rounded


def _cancels(problem: Problem, theta: Floats) -> bool:
    x = problem.dataset.x[:: max(1, len(problem.dataset.y) // 1000)]
    powers = (x[:, :, None] ** np.arange(1, problem.settings.degree + 1)).reshape(len(x), -1)
    terms = powers * problem.plain(theta)[1:]
    return bool(np.abs(terms).sum(axis=1).max() > MOST_CANCELLATION * np.ptp(terms.sum(axis=1)))


def _from_origin(problem: Problem, theta: Floats) -> tuple[Floats, str, str]:
    """Coefficients of the distance from a round origin beside the data; its symbol, and its meaning."""
    low, high, degree = problem.dataset.x.min(), problem.dataset.x.max(), problem.settings.degree
    is_date = problem.dataset.features[0].is_date
    unit = 1.0 if is_date else 10.0 ** math.floor(math.log10(high - low))
    origin = math.floor(low / unit) * unit
    x = np.linspace(low, high, degree + 1)
    scores = problem.basis.design(x[:, None]) @ theta.T * problem.y_spread + problem.y_centre
    coefficients = np.linalg.solve(np.vander(x - origin, increasing=True), scores).T
    if is_date:
        return coefficients, "t", f"t = days since {np.datetime64(int(origin), 'D')}"
    return coefficients, "u", f"u = x {'−+'[origin < 0]} {abs(origin):.15g}"


def equation(run: Record) -> tuple[list[LiveText], str]:
    """Wordings in the data's units, and what their symbol means. Nothing if no short equation is true."""
    problem = run.problem
    if not isinstance(problem, Problem) or run.theta is None or problem.size > MOST_TERMS:
        return [], ""
    features, model = problem.dataset.features, problem.settings
    symbols = [f"x{subscript(j + 1)}" for j in range(len(features))] if len(features) > 1 else ["x"]
    plain, first, meaning = problem.plain(run.theta), int(not model.intercept), ""
    if any(each.is_date for each in features) or _cancels(problem, run.theta[0 if run.runs_away else -1]):
        if len(features) > 1:
            return [], ""
        (plain, symbols[0], meaning), first = _from_origin(problem, run.theta), 0
    powers = ["", *(superscript(k) for k in range(2, model.degree + 1))]
    terms = ["", *(f" {symbol}{power}" for symbol in symbols for power in powers)]
    typical = [opening_size(column) for column in plain.T] if run.runs_away else plain[-1]
    opening, closing = ("p = σ(", ")") if problem.logistic else ("ŷ = ", "")

    def live_text(digits: int, gap: str, joint: str) -> LiveText:
        formats = [
            (signed if i == first else magnitude)(plain[:, i], digits, typical[i], run.runs_away)
            for i in range(len(terms))
        ]

        def text(moment: float) -> str:
            values = plain[run.snapshot_at(moment)].tolist()
            parts = [
                ("" if i == first else "+−"[values[i] < 0] + gap) + formats[i](values[i]) + terms[i]
                for i in range(first, len(terms))
            ]
            return opening + joint.join(parts) + closing

        return text

    return [live_text(4, " ", " "), live_text(3, "", " "), live_text(3, " ", "\n    ")], meaning
