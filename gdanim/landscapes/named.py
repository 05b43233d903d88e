"""A landscape from text: a named surface or a formula."""

import math
import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats
from gdanim.errors import InputError, did_you_mean
from gdanim.landscapes import formula
from gdanim.landscapes.expressions import FUNCTIONS
from gdanim.landscapes.functions import on_point_of
from gdanim.landscapes.gradients import Slope, guarded
from gdanim.landscapes.landscape import Landscape
from gdanim.landscapes.variables import USUAL
from gdanim.words.catalogue import Message, in_symbols, named
from gdanim.words.numbers import superscript

LONGEST_FORMULA_WORD = 3  # such as "pi" or "xy"; any longer word was meant as a surface's name


class Surface(NamedTuple):
    title: str
    formula: str
    start: tuple[float, float]
    window: tuple[tuple[float, float], tuple[float, float]]
    minima: tuple[tuple[float, float], ...]


SURFACES = {
    "bowl": Surface("a bowl", "x^2 + y^2", (-2.4, 1.8), ((-3, 3), (-3, 3)), ((0, 0),)),
    "ravine": Surface("a ravine", "0.1*x^2 + 2*y^2", (-5, -2), ((-6, 2), (-3, 3)), ((0, 0),)),
    "saddle": Surface("a saddle", "x^2 - y^2", (-1.8, 0.001), ((-2, 2), (-2, 2)), ()),
    "rosenbrock": Surface(
        "Rosenbrock's valley", "(1 - x)^2 + 100*(y - x^2)^2", (-1.5, 1.5), ((-2, 2), (-1, 3)), ((1, 1),)
    ),
    "beale": Surface(
        "Beale's function",
        "(1.5 - x + x*y)^2 + (2.25 - x + x*y^2)^2 + (2.625 - x + x*y^3)^2",
        (1, 1.5),
        ((-1, 4), (-1.5, 2)),
        ((3, 0.5),),
    ),
    "himmelblau": Surface(
        "Himmelblau's function",
        "(x^2 + y - 11)^2 + (x + y^2 - 7)^2",
        (0, 0),
        ((-5, 5), (-5, 5)),
        ((3, 2), (-2.805118, 3.131312), (-3.779310, -3.283186), (3.584428, -1.848126)),
    ),
    "rastrigin": Surface(
        "Rastrigin's function",
        "20 + x^2 + y^2 - 10*cos(2*pi*x) - 10*cos(2*pi*y)",
        (2.4, -1.6),
        ((-3.2, 3.2), (-3.2, 3.2)),
        ((0, 0),),
    ),
}


def _typeset(text: str) -> str:
    text = re.sub(r"\s*(?:\^|\*\*)\s*([0-9]+)(?![0-9.eE^*]|\s+\^)", lambda m: superscript(int(m[1])), text)
    return " ".join(text.replace("**", "^").replace("*", "·").replace("-", "−").split())


def _title_of(parsed: formula.Formula, is_usual: bool) -> Message:
    """x and y follow the course's notation. Other names are the user's own choice already."""
    written = {symbol: f"{{{symbol}}}" if is_usual else symbol for symbol in parsed.variables}
    body = formula.with_variables(_typeset(parsed.body), written)
    head = f"{parsed.name or '{J}'}({', '.join(written.values())})"  # the grammar lets no brace in
    return in_symbols(head + " = {body:numbers}", body=in_symbols(body))


def from_text(text: str) -> Landscape:
    name = text.strip().lower()
    if surface := SURFACES.get(name):
        return replace(
            from_text(surface.formula),
            name=named("surface", surface.title),
            default_start=surface.start,
            window=surface.window,
            minima=surface.minima,
            stem=name,
            typed=name,
        )
    is_word = name.isalpha() and len(name) > LONGEST_FORMULA_WORD
    if is_word and name[:-1] not in FUNCTIONS:  # the parser has a better answer to sinx
        raise InputError(
            f"No surface is named {text[:40]!r}; there are "
            f"{', '.join(SURFACES)}.{did_you_mean(name, SURFACES)}"
        )
    parsed = formula.parse(text)
    size = len(parsed.variables)
    at_point = on_point_of(parsed.function, size)
    derived = Slope(at_point, at_point)
    careful, quick = guarded(derived), parsed.slopes

    def slope(theta: Floats) -> Floats:
        try:
            slopes = quick(theta.tolist())
        except (ArithmeticError, ValueError):
            return careful(theta)
        # At a kink or a pole the chain rule gives 0 × ∞, and the general way is more careful.
        return np.array(slopes) if math.isfinite(slopes[0] + slopes[-1]) else careful(theta)

    is_usual = tuple(parsed.variables) == USUAL[:size]
    return Landscape(
        _title_of(parsed, is_usual),
        parsed.function,
        slope,
        derived,
        size,
        identity="".join(text.split()),
        variables=() if is_usual else tuple(parsed.variables.values()),
        typed=text,
        head=parsed.name,
    )
