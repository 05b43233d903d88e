import math

import autograd.numpy
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gdanim
from gdanim.landscapes.formula import parse
from gdanim.landscapes.named import SURFACES, from_text


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-x^2", -9),
        ("2^-x * 8", 1),
        ("x^y^2", 81),
        ("x**2 / y / 3", 1.5),
        ("x - y - 1", 0),
        ("X − 1e-1*Y + .5", 3.3),
        ("sin(pi/y) + cos(0) + exp(log(x)) + sqrt(abs(-y*2)) + tanh(0)", 7),
    ],
)
def test_formulas_mean_what_they_do_on_paper(text, value):
    formula = parse(text)
    assert formula.function(*np.array([3.0, 2.0])[: len(formula.variables)]) == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        ("x + y + z", 9, "unknown name 'z'.* are x and y"),
        ("theta0 + theta1 + thta0", 19, "Did you mean 'theta0'"),
        ("f(w) = w + b", 12, "unknown name 'b'.* is w"),
        ("1+sinx", 3, r"Did you mean sin\(x\)"),
        ("w^2 + Logw", 7, r"Did you mean log\(w\)"),
        ("1 + xy", 5, r"Did you mean x\*y"),
        ("w + b + wb", 9, r"Did you mean w\*b"),
        ("cos(πx)", 5, r"Did you mean π\*x"),
        ("e^x", 1, r"exp\(x\)"),
        ("tan(w)", 1, "Did you mean 'tanh'"),
        ("w²", 2, r"Write \^2"),
        ("2θ", 2, "operator is missing"),
        ("w" * 21 + "+1", 1, "at most 20"),
        ("x.real", 2, "unexpected '.'"),
        ("__import__('os')", 1, "unknown name"),
        ("x + 9^9^9^9", 8, "too large"),
        ("x + 1/0", 6, "too large"),
        ("2x", 2, "operator is missing"),
        ("sin x", 5, "expected '\\('"),
        ("(x + 1", 7, "missing"),
        ("0,5*x", 2, "with a point"),
        ("(" * 400 + "x" + ")" * 400, 41, "nested"),
        ("-" * 900 + "x", 41, "nested"),
        ("x+" * 499 + "x", 402, "operations"),
        ("x+" * 10**6, 1001, "longer"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_formula_points_at_the_place(text, column, message):
    with pytest.raises(gdanim.InputError, match=f"character {column}: .*{message}"):
        parse(text)


def combined(parts):
    """Pairs of a formula's text and the same function in numpy."""

    def unary(name, inner):
        return f"{name}({inner[0]})", lambda x, y: UNARY[name](inner[1](x, y))

    def binary(left, symbol, right):
        return f"({left[0]}){symbol}({right[0]})", lambda x, y: BINARY[symbol](left[1](x, y), right[1](x, y))

    return st.builds(unary, st.sampled_from(list(UNARY)), parts) | st.builds(
        binary, parts, st.sampled_from(list(BINARY)), parts
    )


UNARY = {"sin": np.sin, "cos": np.cos, "tanh": np.tanh, "abs": np.abs, "-": np.negative}
BINARY = {"+": np.add, " - ": np.subtract, "*": np.multiply}
ATOMS = [("x", lambda x, y: x), ("y", lambda x, y: y), ("2.5", lambda x, y: 2.5), ("pi", lambda x, y: np.pi)]
FORMULAS = st.recursive(st.sampled_from(ATOMS), combined, max_leaves=8)


@given(FORMULAS)
def test_any_well_formed_formula_runs_and_means_what_numpy_says(formula):
    text, function = formula
    run = gdanim.landscape(f"x*y + {text}", (0.7, 1.3), lr=0.01, steps=3)
    x, y = run.theta.T
    assert run.steps == 3
    np.testing.assert_allclose(run.cost, x * y + function(x, y), rtol=1e-12, atol=1e-12)


@given(FORMULAS, st.sampled_from([*"(),=;'@z", "//", "1 1"]), st.floats(0, 1))
def test_any_formula_with_a_stray_piece_is_refused(formula, stray, share):
    text = f"x*y + {formula[0]}"
    place = round(share * len(text))
    with pytest.raises(gdanim.InputError, match=r"Formula, character \d+"):
        gdanim.landscape(f"{text[:place]} {stray} {text[place:]}", (0.7, 1.3), steps=3)


@pytest.mark.parametrize(
    "text", [*SURFACES, "sin(x)*cos(y) + exp(x/3)*log(y) + sqrt(x*y) + abs(x - 3)^tanh(y)"]
)
@given(st.floats(0.2, 2), st.floats(0.2, 2))
def test_gradients_match_finite_differences(text, x, y):
    ground, point, nudges = from_text(text), np.array([x, y]), 1e-6 * np.eye(2)
    slopes = (ground.cost(point + nudges) - ground.cost(point - nudges)) / 2e-6
    np.testing.assert_allclose(ground.gradient(point), slopes, rtol=1e-6, atol=1e-6)


@pytest.mark.parametrize("name", SURFACES)
def test_named_minima_are_minima(name):
    landscape = from_text(name)
    assert len(SURFACES[name].minima) == {"saddle": 0, "himmelblau": 4}.get(name, 1)
    for minimum in SURFACES[name].minima:
        assert landscape.cost(np.array([minimum], float))[0] == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("name", SURFACES)
def test_default_rates_descend(name):
    # The bound is set by Rastrigin's nearest minimum, which is at a sixth of the start's height.
    first_order = ["gd", "momentum", "nesterov", "adagrad", "rmsprop", "adam", "adamw"]
    for run in gdanim.race(landscape=name, optimizer=first_order, steps=150):
        assert run.cost[-20:].max() < 0.25 * run.cost[0], run.label
    plain = gdanim.landscape(name, steps=150)
    assert (np.diff(plain.cost) <= 1e-12).all()


def test_a_python_function_in_any_form():
    expected = gdanim.landscape("x^2 + sin(y)", (1, 2), lr=0.1, steps=20).theta
    for function, gradient, tolerance in [
        (lambda x, y: x**2 + autograd.numpy.sin(y), None, 1e-14),
        (lambda p: p[0] ** 2 + autograd.numpy.sin(p[1]), None, 1e-14),
        (lambda x, y: x**2 + math.sin(y), lambda x, y: (2 * x, math.cos(y)), 1e-14),
        (lambda x, y: x**2 + math.sin(y), None, 1e-9),
    ]:
        run = gdanim.landscape(function, (1, 2), gradient=gradient, lr=0.1, steps=20)
        np.testing.assert_allclose(run.theta, expected, rtol=0, atol=tolerance)


@pytest.mark.parametrize("function", ["log(x)", "sqrt(x)", math.log])
def test_leaving_the_domain_ends_the_run(function):
    run = gdanim.landscape(function, 1, lr=0.3)
    assert (run.status, run.reason) == ("stopped", "domain") and "domain" in run.notes[0]
    assert run.theta[-1, 0] > 0 and np.isfinite(run.cost).all()
    with pytest.raises(gdanim.InputError, match="--start"):
        gdanim.landscape(function, -1)


@pytest.mark.parametrize(
    ("text", "options", "status"),
    [
        ("bowl", {}, "converged"),
        ("himmelblau", {}, "converged"),
        ("x^2", {"start": 10, "lr": 0.5}, "converged"),
        ("x + 1/x", {"start": 1.5}, "converged"),
        ("x^2 + 1/x", {"start": 2}, "converged"),
        ("(x - 1000)^2", {"start": 0}, "converged"),
        ("saddle", {"optimizer": "adam"}, "diverged"),
        ("bowl", {"optimizer": "adamw", "weight_decay": 3, "lr": 1, "steps": 50}, "diverged"),
        ("x^4 - 3*x^2 + x", {"start": 2}, "converged"),
        ("saddle", {"start": (1, 0)}, "stopped"),
        ("saddle", {}, "diverged"),
        ("x^2", {"start": 10, "lr": 1.001, "steps": 10}, "diverged"),
        ("x^2", {"start": 10, "lr": 1, "steps": 10}, "stopped"),
        ("sin(x)", {"start": -1.5, "lr": 9, "steps": 10}, "stopped"),
        ("exp(x^2)", {"start": 2, "lr": 1}, "diverged"),
        ("rosenbrock", {"steps": 200}, "stopped"),
    ],
)
def test_verdicts(text, options, status):
    assert gdanim.landscape(text, **options).status == status


@pytest.mark.parametrize(
    ("text", "start", "reason", "place"),
    [
        ("tanh(x)", 25, "stationary", "plateau"),
        ("tanh(x)", -25, "stationary", "plateau"),
        ("tanh(x)", 8, "steps", "plateau"),
        ("-exp(-x^2)", 30, "stationary", "plateau"),
        ("1 - exp(-x^2 - y^2)", (20, -20), "stationary", "plateau"),
        ("x^2 + 1e-7*y^2", (5, 5), "valley", "long valley"),
        ("(x + 2*y)^2 + 1e-8*(2*x - y)^2", (5, 3), "valley", "long valley"),
        ("saddle", (1, 0), "stationary", "saddle"),
        ("cos(x)", 0, "stationary", "peak"),
    ],
)
def test_flat_ground_is_named_for_what_it_is(text, start, reason, place):
    run = gdanim.landscape(text, start)
    assert (run.status, run.reason) == ("stopped", reason)
    (note,) = run.notes
    assert [word for word in ("plateau", "long valley", "saddle", "peak") if word in note] == [place]
    assert place in gdanim.landscape(text, start, steps=200).notes[0]


@pytest.mark.parametrize(
    ("text", "start"),
    [("(x - 2*y)^2 + 3", (5, 1)), ("(x^2 + y^2 - 1)^2", (2, 1)), ("abs(x) + abs(x - 2)", 5), ("x^8 + 1", 0)],
)
def test_a_minimum_may_be_a_trough_or_have_a_flat_bottom(text, start):
    run = gdanim.landscape(text, start)
    assert run.converged and run.notes == []


def test_a_floor_may_be_level_for_ever_beside_a_wall():
    assert gdanim.landscape(lambda x: max(x, 0) ** 2, 2).converged
    assert gdanim.landscape(lambda x: max(x, 0) ** 2, 2, lr=0.5).converged


def test_a_tiny_rate_is_no_plateau_and_the_cure_for_a_valley_works():
    assert "plateau" not in gdanim.landscape("x^2", 10, lr=1e-20).notes[0]
    assert gdanim.landscape("x^2 + 1e-7*y^2", (5, 5)).notes[0].endswith("Try --optimizer adam.")
    assert gdanim.landscape("x^2 + 1e-7*y^2", (5, 5), optimizer="adam").converged


@pytest.mark.parametrize("optimizer", ["gd", "momentum", "adam"])
@pytest.mark.parametrize(
    ("text", "start", "minimum"),
    [
        ("(x-1e6)^2", 0, [1e6]),
        ("(x - 1e12)^2", 1, [1e12]),
        ("x^2 - 2e7*x", 0, [1e7]),
        ("(x + 3e8)^2 + 2*(y - 5e7)^2", (0, 0), [-3e8, 5e7]),
    ],
)
def test_the_default_rate_arrives_from_afar(text, start, minimum, optimizer):
    run = gdanim.landscape(text, start, optimizer=optimizer)
    assert run.converged and run.theta[-1] == pytest.approx(minimum, rel=1e-5)


@pytest.mark.parametrize("later", [math.exp, lambda x: np.array([x], dtype=float)[0] * 0 + math.exp(x)])
def test_a_branch_that_autograd_cannot_trace_may_come_late(later):
    run = gdanim.landscape(lambda x: x**2 if x > 1 else later(x) - x, 4, lr=0.2)
    assert run.converged and run.theta[-1, 0] == pytest.approx(0, abs=1e-4)
    assert run.theta[1, 0] == 4 - 0.2 * 8 and "central differences" in run.problem.notes[0]


def test_a_kink_is_not_the_edge_of_the_domain():
    run = gdanim.landscape("sqrt(x^2 + y^2)", (3, 0), lr=1, steps=5)
    assert (run.status, run.steps) == ("converged", 5)


def test_a_function_may_use_pytorch():
    torch = pytest.importorskip("torch")
    weights = torch.tensor([1.0, 3.0], requires_grad=True)
    expected = gdanim.landscape("x^2 + 3*y^2", (1, 2), lr=0.1, steps=20).theta
    for function, gradient, tolerance in [
        (lambda x, y: torch.tensor(x**2 + 3 * y**2), None, 1e-9),
        (lambda p: weights @ torch.tensor(p).float() ** 2, None, 1e-4),
        (lambda x, y: torch.square(x) + 3 * torch.square(y), None, 1e-9),
        (lambda p: weights.double() @ p**2, lambda p: (2 * weights[0] * p[0], 2 * weights[1] * p[1]), 1e-6),
    ]:
        run = gdanim.landscape(function, (1, 2), gradient=gradient, lr=0.1, steps=20)
        np.testing.assert_allclose(run.theta, expected, rtol=0, atol=tolerance)


@pytest.mark.parametrize(
    ("function", "message"),
    [(lambda x: None, "return numbers"), (lambda x: [x, x], "one number per point, not 2")],
)
def test_a_function_must_return_a_number(function, message):
    with pytest.raises(gdanim.InputError, match=message):
        gdanim.landscape(function, 1)
