"""A formula's own chain rule, against autograd."""

import autograd
import numpy as np
import pytest

from gdanim.landscapes.expressions import FUNCTIONS, OPERATORS
from gdanim.landscapes.formula import parse
from gdanim.landscapes.named import from_text


def random_formula(random, depth):
    if not depth:
        return random.choice(["x", "y", "x", "y", "2", "0.7"])
    a, b = random_formula(random, depth - 1), random_formula(random, random.integers(depth))
    if random.random() < 0.4:
        return f"{random.choice([*FUNCTIONS, '-'])}({a})"
    return f"({a}){random.choice(list(OPERATORS))}({b})"


def test_random_formulas_have_autograds_slopes():
    random, compared = np.random.default_rng(0), 0
    for _ in range(400):
        text, point = "x*y + " + random_formula(random, 3), random.uniform(0.2, 2, 2)
        try:
            parsed = parse(text)
            ours = parsed.slopes(point.tolist())
        except (ValueError, ArithmeticError):  # a part that is not a real number
            continue
        with np.errstate(all="ignore"):
            value, theirs = autograd.value_and_grad(lambda at, parsed=parsed: parsed.function(*at))(point)
        if np.isfinite([value, *ours, *theirs]).all():
            assert ours == pytest.approx(theirs, rel=1e-10, abs=1e-12), text
            compared += 1
    assert compared > 300


@pytest.mark.parametrize(
    ("text", "point", "slope"),
    [
        ("sqrt(x^2 + y^2)", (0, 0), (0, 0)),
        ("abs(x) + y", (0, 1), (0, 1)),
        ("x^0 + y^2", (0, 3), (0, 6)),
        ("x^y", (0, 2), (0, 0)),
        ("x^3", (-2,), (12,)),
        ("tanh(x) + y", (800, 1), (0, 1)),
        ("log(x)", (-2,), (-0.5,)),
        ("x", (5,), (1,)),
        ("x - x + 3*y", (1, 1), (0, 3)),
        ("f(a, b) = b^1", (1, 2), (0, 1)),
        ("x*x*x + x/x", (2,), (12,)),
    ],
)
def test_kinks_and_zeros(text, point, slope):
    assert from_text(text).gradient(np.array(point, float)).tolist() == list(slope)
