"""A model's equation, with its numbers as they are at each moment."""

from gdanim.descent.problem import Problem
from gdanim.descent.record import Record
from gdanim.notation import subscript, superscript
from gdanim.scene.digits import magnitude, signed
from gdanim.scene.readout import Wording

MOST_TERMS = 4


def equation_wordings(run: Record) -> list[Wording]:
    """In the data's units. Empty if the model has no short equation."""
    problem = run.problem
    if not isinstance(problem, Problem) or run.theta is None or problem.size > MOST_TERMS:
        return []
    features, model = problem.dataset.features, problem.settings
    symbols = [f"x{subscript(j + 1)}" for j in range(len(features))] if len(features) > 1 else ["x"]
    symbols = [
        " days" if each.is_date and model.degree == 1 else " " + s
        for s, each in zip(symbols, features, strict=True)
    ]
    terms = [
        "",
        *(s + (superscript(k) if k > 1 else "") for s in symbols for k in range(1, model.degree + 1)),
    ]
    plain = problem.plain(run.theta)
    runaway = run.status == "diverged"
    typical = abs(plain[:2]).max(axis=0) if runaway else plain[-1]
    first = 0 if model.intercept else 1
    opening, closing = ("p = σ(", ")") if problem.logistic else ("ŷ = ", "")

    def wording(digits: int, gap: str, joint: str) -> Wording:
        formats = [
            (signed if i == first else magnitude)(plain[:, i], digits, typical[i], runaway)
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

    return [wording(4, " ", " "), wording(3, "", " "), wording(3, " ", "\n    ")]
