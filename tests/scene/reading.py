"""A frame's text, read back as a student would read it."""

import re

import numpy as np

RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?"
TERM = re.compile(rf"\+?({NUMBER})(?:\(?([a-z][₁₂₃₄]?)([-+][\d.]+(?=\)))?\)?([²³⁴]?))?")


def plain(text):
    """With numbers as Python writes them."""
    text = re.sub("×10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)", lambda power: "e" + power[1].translate(RAISED), text)
    return re.sub(r"−\s*", "-", text)


def numbers_in(text):
    return [float(number) for number in re.findall(NUMBER, plain(text))]


def score_in(text, **variables):
    """The right side of "ŷ = …", or what σ is taken of, at these values. x₁ is given as x1."""
    side = re.sub(r"\s", "", plain(text.split("=")[1]))
    side = side[2:-1] if side.startswith("σ(") else side
    terms = list(TERM.finditer(side))
    assert "".join(term[0] for term in terms) == side, text
    score = 0
    for coefficient, name, shift, power in (term.groups() for term in terms):
        value = variables[name.translate(str.maketrans("₁₂₃₄", "1234"))] if name else 1.0
        factor = (np.asarray(value) + float(shift or 0)) ** int((power or "1").translate(RAISED))
        score = score + float(coefficient) * factor
    return score
