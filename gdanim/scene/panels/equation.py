"""A model's equation, with its numbers as they are at each moment."""

import numpy as np

from gdanim.descent.record import Record
from gdanim.models.coefficients import Equation
from gdanim.scene.artists.digits import magnitude, opening_size, signed
from gdanim.scene.artists.readout import LiveText
from gdanim.words.catalogue import Words
from gdanim.words.numbers import subscript, superscript

# Digits, the gap after a sign, and what joins the terms: from the most spacious form to the narrowest.
FORMS = ((4, " ", " "), (3, "", " "), (3, " ", "\n    "))


def equation_texts(run: Record, words: Words) -> tuple[list[LiveText], str]:
    """The equation's forms in the data's units, and what their symbol means. Nothing if none is short."""
    if run.table is None or run.theta is None:
        return [], ""
    equation = run.table.equation(run.theta, typical=run.theta[0 if run.runs_away else -1])
    if equation is None:
        return [], ""
    symbols, meaning = _symbols(run, equation, words)
    terms = [
        "",
        *(
            f" {symbols[feature]}{superscript(power) if power > 1 else ''}"
            for feature, power in equation.terms
        ),
    ]
    coefficients, first = equation.coefficients, 0 if equation.has_intercept else 1
    typical = [opening_size(column) for column in coefficients.T] if run.runs_away else coefficients[-1]
    key = "readout.probability" if run.table.classifies else "readout.prediction"

    def in_form(digits: int, gap: str, joint: str) -> LiveText:
        formats = [
            (signed if i == first else magnitude)(coefficients[:, i], digits, typical[i], run.runs_away)
            for i in range(len(terms))
        ]

        def text(moment: float) -> str:
            values = coefficients[run.snapshot_at(moment)].tolist()
            parts = []
            for i in range(first, len(terms)):
                operator = "" if i == first else _sign(values[i] < 0) + gap
                parts.append(operator + formats[i](values[i]) + terms[i])
            return words.say(key, score=joint.join(parts))

        return text

    return [in_form(*form) for form in FORMS], meaning


def _symbols(run: Record, equation: Equation, words: Words) -> tuple[list[str], str]:
    """One for each feature, and its meaning if it is counted from an origin."""
    assert run.dataset is not None
    features, origin = run.dataset.features, equation.origin
    if len(features) > 1:
        return [f"x{subscript(number)}" for number in range(1, len(features) + 1)], ""
    if origin is None:
        return ["x"], ""
    if features[0].is_date:
        return ["t"], words.say("detail.days_since", date=str(np.datetime64(int(origin), "D")))
    return ["u"], words.say("detail.counted_from", sign=_sign(origin >= 0), origin=abs(origin))


def _sign(is_minus: bool) -> str:
    return "−" if is_minus else "+"
