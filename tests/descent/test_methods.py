"""Newton's method, conjugate gradient, L-BFGS, line searches and noise, against independent answers."""

import math
import pickle
import re
import shlex

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from support import class_data, regression_data, with_ones

import gdanim
from gdanim.landscapes.named import SURFACES, from_text
from gdanim.words.labels import labels

X, Y = regression_data(features=3)
NEWTON, DAMPED = {"optimizer": "newton"}, {"optimizer": "newton", "line_search": "backtracking"}
SEARCHING = [
    DAMPED,
    {"optimizer": "newton", "line_search": "exact"},
    {"optimizer": "cg"},
    {"optimizer": "cg", "line_search": "backtracking"},
    {"optimizer": "lbfgs"},
    {"optimizer": "lbfgs", "line_search": "backtracking"},
    {"line_search": "exact"},
    {"line_search": "backtracking:0.3,0.7"},
]
METHODS = [NEWTON, *SEARCHING]
each_method = pytest.mark.parametrize("method", METHODS, ids=lambda method: " ".join(method.values()))
seeds = st.integers(0, 10_000)


def random_table(seed, features):
    random = np.random.default_rng(seed)
    x = random.normal(size=(30, features)) @ (
        np.eye(features) + 0.3 * random.normal(size=(features, features))
    )
    return x, x @ random.normal(size=features) + random.normal(size=30)


# Hessians.


@pytest.mark.parametrize("name", SURFACES)
@given(x=st.floats(-2, 2), y=st.floats(-2, 2))
def test_a_surfaces_hessian_is_the_slope_of_its_gradient(name, x, y):
    surface, point = from_text(name), np.array([x, y])
    changes = [(surface.gradient(point + h) - surface.gradient(point - h)) / 2e-6 for h in 1e-6 * np.eye(2)]
    np.testing.assert_allclose(surface.hessian(point), changes, rtol=1e-6, atol=1e-4)


def test_hessians_are_exact_where_autograd_can_follow_and_close_where_it_cannot():
    point, exact = np.array([-1.2, 1.0]), optimize.rosen_hess([-1.2, 1.0])

    def traced(x, y):
        return (1 - x) ** 2 + 100 * (y - x**2) ** 2

    def untraced(x, y):
        return math.pow(1 - x, 2) + 100 * math.pow(y - x * x, 2)

    def hessian(function, **options):
        return gdanim.landscape(function, point, steps=0, **options).problem.hessian(point)

    np.testing.assert_allclose(hessian("rosenbrock"), exact, rtol=1e-14)
    np.testing.assert_allclose(hessian(traced), exact, rtol=1e-14)
    np.testing.assert_allclose(hessian(untraced), exact, rtol=1e-5)
    np.testing.assert_allclose(hessian(untraced, gradient=optimize.rosen_der), exact, rtol=1e-6)
    assert not from_text("3*x - y").hessian(point).any()


# Each rule.


@given(seeds, st.integers(1, 6), st.sampled_from(["xy", "none"]))
def test_newton_solves_least_squares_in_one_step(seed, features, scale):
    x, y = random_table(seed, features)
    x = x * 10.0 ** np.arange(features)
    run = gdanim.fit(x, y, scale=scale, **NEWTON)
    assert (run.status, run.steps) == ("converged", 1)
    np.testing.assert_allclose(run.predict(x), with_ones(x) @ np.linalg.lstsq(with_ones(x), y)[0], atol=1e-7)


def test_newtons_path_is_the_textbooks():
    theta = np.array([-1.2, 1.0])
    for reached in gdanim.landscape("rosenbrock", theta, **NEWTON).theta[1:]:
        theta = theta - np.linalg.solve(optimize.rosen_hess(theta), optimize.rosen_der(theta))
        np.testing.assert_allclose(reached, theta, rtol=1e-9)


@given(seeds, st.integers(1, 5))
def test_conjugate_gradient_takes_a_step_for_each_parameter_in_conjugate_directions(seed, features):
    x, y = random_table(seed, features)
    run = gdanim.fit(x, y, scale="none", optimizer="cg")
    assert run.converged and run.steps <= features + 2
    moves = np.diff(run.theta[:3], axis=0) @ with_ones(x).T
    assert abs(moves[0] @ moves[1]) < 1e-6 * np.prod(np.linalg.norm(moves, axis=1))


def test_lbfgs_directions_are_scipys_for_the_same_pairs():
    run = gdanim.landscape("rosenbrock", (-1.2, 1), optimizer="lbfgs", steps=25)
    gradients = np.array([optimize.rosen_der(theta) for theta in run.theta])
    moves, changes = np.diff(run.theta, axis=0), np.diff(gradients, axis=0)
    for step in range(1, 25):
        s, y = moves[:step][-10:], changes[:step][-10:]
        scale = s[-1] @ y[-1] / (y[-1] @ y[-1])  # SciPy's product starts from the identity
        direction = scale * optimize.LbfgsInvHessProduct(s, y * scale).matvec(gradients[step])
        np.testing.assert_allclose(moves[step], -run.lengths[step] * direction, rtol=1e-7, atol=1e-12)
    slopes_before, slopes_after = (gradients[:-1] * moves).sum(axis=1), (gradients[1:] * moves).sum(axis=1)
    assert (np.diff(run.cost) <= 1e-4 * slopes_before).all() and (slopes_after >= 0.9 * slopes_before).all()


@given(st.floats(-2, 2), st.floats(-1, 3), st.floats(0.01, 0.49), st.floats(0.1, 0.9), st.floats(0.1, 5))
def test_backtracking_takes_the_first_length_that_passes_armijos_test(x, y, share, shrink, first):
    start = np.array([x, y])
    run = gdanim.landscape(
        "rosenbrock", start, line_search=f"backtracking:{share},{shrink}", lr=first, steps=1
    )
    slope, length, rejected = optimize.rosen_der(start), first, []
    if np.abs(slope).max() < 1e-3:
        return
    while optimize.rosen(start - length * slope) > optimize.rosen(start) - share * length * slope @ slope:
        rejected.append(start - length * slope)
        length *= shrink
    (step,) = run.each_step()
    assert run.lengths[0] == pytest.approx(length)
    np.testing.assert_allclose(np.reshape(step.trials, (-1, 2)), np.reshape(rejected, (-1, 2)), atol=1e-9)


@given(st.floats(-3, 3), st.floats(0.1, 2), st.sampled_from([1e-9, 1, 1e9]))
def test_an_exact_search_finds_the_lowest_point_on_the_line_from_any_first_trial(x, y, first):
    run = gdanim.landscape(
        "exp(x+3*y) + exp(x-3*y) + exp(-x)", (x, y), line_search="exact", lr=first, steps=1
    )
    start, end = run.theta
    way = -run.problem.gradient(start) / np.linalg.norm(run.problem.gradient(start))
    far = optimize.minimize_scalar(
        lambda t: run.problem.cost_at(start + t * way), bounds=(0, 12), options={"xatol": 1e-10}
    ).x
    np.testing.assert_allclose(end, start + far * way, atol=1e-4)


@given(seeds, st.sampled_from(SEARCHING), st.sampled_from(["himmelblau", "beale", "rastrigin", "rosenbrock"]))
def test_a_search_never_raises_the_cost(seed, method, surface):
    run = gdanim.landscape(surface, "random", seed=seed, steps=12, **method)
    assert (np.diff(run.cost) <= 1e-12 * run.cost[0]).all() and run.status != "diverged"


# Defaults need no tuning.


@each_method
def test_tables_converge_to_the_optimum(method):
    np.testing.assert_allclose(
        gdanim.fit(X, Y, **method).coefficients, np.linalg.lstsq(with_ones(X), Y)[0][1:], rtol=1e-4
    )
    x, y = class_data()
    run = gdanim.fit(x, y, **method)
    assert run.converged
    np.testing.assert_allclose(
        run.coefficients, LogisticRegression(C=np.inf, tol=1e-10).fit(x, y).coef_[0], rtol=2e-3
    )
    softmax = gdanim.fit(data="iris", l2=0.01, **method)
    assert softmax.converged and softmax.cost[-1] == pytest.approx(0.278595, abs=1e-6)
    assert gdanim.fit(data="penguins", cost="huber", **method).converged


def test_pure_newton_starts_from_zeros_where_random_weights_would_throw_it_off():
    x, y = load_breast_cancer(return_X_y=True)
    run, thrown = (gdanim.fit(x, y, l2=0.01, init=init, **NEWTON) for init in (None, "random"))
    assert run.converged and run.steps < 12 and not run.theta[0].any()
    assert thrown.status == "diverged" and thrown.verdict.cause == "overshoots"
    assert gdanim.fit(X, Y, **NEWTON).theta[0].all()
    race = gdanim.race(*class_data(), optimizer=["gd", "newton"], steps=1)
    assert labels(race) == ["gd", "newton"] and not any(run.theta[0].any() for run in race)


@each_method
@pytest.mark.parametrize(
    ("function", "start", "minimum"),
    [
        ("x^4", 1.3, 0),
        ("(x-2)^2 + 1e9", 30, 2),
        ("exp(x^2)", 5, 0),
        ("(x - 1e6)^2", 0, 1e6),
        (lambda x: math.cosh(x - 1), 3, 1),
    ],
)
def test_awkward_minima_are_reached(method, function, start, minimum):
    run = gdanim.landscape(function, start, **method)
    if (function, method.get("optimizer")) in (("x^4", None), ("x^4", "cg")) and not run.converged:
        assert "backtracking" in method["line_search"] and "Still short" in run.notes[-1]  # no step exceeds 1
        return
    assert run.converged and run.theta[-1, 0] == pytest.approx(minimum, abs=2e-3)


@pytest.mark.parametrize("method", SEARCHING)
def test_a_search_stays_inside_the_domain(method):
    run = gdanim.landscape("x - log(x)", 3, lr=50, **method)
    assert run.converged and run.theta[-1, 0] == pytest.approx(1, abs=1e-4)


# Verdicts.


@pytest.mark.parametrize(
    ("function", "start", "options", "status", "said"),
    [
        ("saddle", None, NEWTON, "stopped", ["indefinite", "this is a saddle"]),
        ("x*y", (1, 2), NEWTON, "stopped", ["indefinite", "this is a saddle"]),
        ("himmelblau", None, NEWTON, "stopped", ["step 1 sets off uphill", "this is a peak"]),
        ("cos(x)", 0.3, NEWTON | {"steps": 8}, "stopped", ["uphill", "this is a peak"]),
        ("x + y^2", (1, 1), NEWTON, "stopped", ["singular at step 1"]),
        ("x^3 + x", 0, NEWTON, "stopped", ["singular at step 1"]),
        ("(x - y)^2", (1, 0), NEWTON, "converged", ["singular"]),
        ("sqrt(1 + x^2)", 2, NEWTON, "diverged", ["overshoot", "Try --line-search backtracking"]),
        ("sqrt(1 + x^2)", 2, NEWTON | {"steps": 2}, "diverged", ["overshoot"]),
        ("log(x)", 1, NEWTON, "diverged", ["climb"]),
        ("x - log(x)", 3, NEWTON, "stopped", ["domain", "Try --line-search backtracking"]),
        ("x^4/4 - x^2 + 2*x", 0, NEWTON, "stopped", ["Still short", "Try --line-search backtracking"]),
        ("bowl", None, NEWTON | {"lr": 2.5}, "diverged", ["too large", "Try --lr 1"]),
        ("himmelblau", None, DAMPED, "converged", ["taken as positive"]),
        ("saddle", None, {"line_search": "exact"}, "stopped", ["falls without bound"]),
        ("saddle", None, {"line_search": "backtracking"}, "diverged", ["falls without bound"]),
        ("x + y^2", (1, 1), DAMPED, "stopped", ["Still falling"]),
        ("saddle", (1, 0), {"optimizer": "lbfgs"}, "stopped", ["this is a saddle"]),
        ("rosenbrock", None, {"line_search": "exact", "tol": 1e-2}, "stopped", ["--tol"]),
        ("bowl", None, {"noise": 0.5}, "stopped", ["Noise keeps"]),
        ("bowl", None, {"noise": 1e6}, "stopped", ["Noise keeps"]),
        ("bowl", None, {"noise": 1e-9}, "converged", []),
        ("bowl", None, {"noise": 0.1, "lr": 1.01}, "diverged", ["too large"]),
    ],
)
def test_verdicts(function, start, options, status, said):
    run = gdanim.landscape(function, start, **options)
    assert run.status == status
    assert [words for words in said if words not in " ".join(run.notes)] == []


@pytest.mark.parametrize("steps", [None, 1, 5])
def test_arriving_in_one_step_is_converging(steps):
    for run in (gdanim.landscape("ravine", steps=steps, **NEWTON), gdanim.fit(X, Y, steps=steps, **NEWTON)):
        assert (run.status, run.steps, run.notes) == ("converged", steps or 1, [])


def test_newton_fits_collinear_features_and_says_that_its_hessian_is_singular():
    run = gdanim.fit(np.column_stack([X, 2 * X[:, 0]]), Y, scale="none", steps=3, **NEWTON)
    assert (run.status, run.steps) == ("converged", 3) and "singular" in run.notes[0]
    assert run.cost[1] == pytest.approx(gdanim.fit(X, Y, scale="none", **NEWTON).cost[-1])


@pytest.mark.parametrize(
    "options",
    [
        {"data": "penguins", "scale": "none", "line_search": "backtracking"},
        {"data": "anscombe3", "scale": "none", "cost": "huber", **NEWTON},
        {
            "data": "penguins",
            "x": ["bill_depth_mm", "body_mass_g"],
            "y": "sex",
            "cost": "hinge",
            "optimizer": "cg",
        },
    ],
)
def test_the_cure_that_is_named_works_and_is_not_a_rate(options):
    run = gdanim.fit(**options)
    (cure,) = re.findall(r"Try (--.*?)\.(?: |$)", " ".join(run.notes))
    words = shlex.split(cure)
    assert not run.converged and "--lr" not in " ".join(run.notes)
    changes = {flag[2:].replace("-", "_"): value for flag, value in zip(words[::2], words[1::2], strict=True)}
    assert gdanim.fit(**options | changes).converged


# Noise.


def test_noise_is_normal_with_the_size_asked_for_and_follows_the_seed():
    def noise(seed):
        run = gdanim.landscape("x + y", (0, 0), lr=1, noise=0.3, steps=1500, seed=seed)
        return -np.diff(run.theta, axis=0) - 1

    first = noise(1)
    assert np.abs(first.mean(axis=0)).max() < 0.03 and first.std(axis=0) == pytest.approx(0.3, rel=0.06)
    assert (
        abs(np.corrcoef(*first.T)[0, 1]) < 0.1 and abs(np.corrcoef(first[1:, 0], first[:-1, 0])[0, 1]) < 0.1
    )
    assert np.array_equal(first, noise(1)) and not np.allclose(first, noise(2))


@given(seeds, st.floats(0.1, 30), st.integers(2, 60), st.sampled_from(["gd", "momentum", "adam", "newton"]))
def test_noise_in_a_bowl_is_neither_convergence_nor_divergence(seed, size, steps, optimizer):
    assert (
        gdanim.landscape("bowl", noise=size, seed=seed, steps=steps, optimizer=optimizer).status == "stopped"
    )


# Resuming, labels and refusals.


@given(
    st.sampled_from(
        [*METHODS, {"noise": 2}, {"noise": 1, "optimizer": "adam"}, NEWTON | {"schedule": "inverse:3"}]
    ),
    st.integers(0, 12),
    st.integers(0, 12),
)
def test_resume_is_exactly_an_unbroken_run(method, before, after):
    first, whole = (
        gdanim.landscape("rosenbrock", steps=steps, **method) for steps in (before, before + after)
    )
    for name in ("theta", "cost", "lengths"):
        np.testing.assert_array_equal(getattr(first.resume(after), name), getattr(whole, name))


@each_method
def test_a_run_survives_pickling(method):
    run = gdanim.fit(*class_data(), steps=2, **method)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(run)).resume(2).theta, run.resume(2).theta)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (NEWTON, ["newton, α = 1"]),
        ({"optimizer": "lbfgs"}, ["lbfgs"]),
        (DAMPED, ["newton, backtracking"]),
        ({"noise": [0, 0.5]}, ["noise 0", "noise 0.5"]),
        ({"optimizer": ["gd", "cg", "newton"]}, ["gd", "cg", "newton"]),
        ({"line_search": ["none", "exact"]}, ["no search", "exact search"]),
        ({"line_search": "backtracking", "lr": [1, 2]}, ["first trial α = 1", "first trial α = 2"]),
    ],
)
def test_labels_show_no_rate_that_is_not_used(options, expected):
    assert labels(gdanim.race(landscape="ravine", steps=2, **options)) == expected


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (
            {"line_search": "exact", "batch_size": 8},
            "all the rows. Leave out --batch-size, or use --line-search none",
        ),
        ({"optimizer": "lbfgs", "batch_size": 8}, "lbfgs uses a line search"),
        (NEWTON | {"batch_size": 8}, "Newton's method needs the same cost"),
        ({"line_search": "exact", "schedule": "inverse:5"}, "schedule cannot set it"),
        ({"optimizer": "cg", "noise": 1}, "true slope"),
        ({"noise": 1}, "is for landscapes.*--batch-size"),
        ({"noise": 1, "tol": 0.1}, "Use --steps"),
        (NEWTON | {"l1": 0.1}, "L1 has a corner"),
        ({"optimizer": "lbfgs", "l1": 0.1}, "L1 has a corner"),
        (NEWTON | {"cost": "mae"}, "straight between its corners"),
        (NEWTON | {"hidden": (64, 64)}, "limit is 500 parameters.*lbfgs"),
        ({"optimizer": "adam", "line_search": "exact"}, "line-search=none"),
        ({"optimizer": "cg", "line_search": "none"}, "cannot work without"),
        ({"line_search": "backtracking:0.5"}, "C,SHRINK"),
        ({"line_search": "backtracking:0.1,1"}, "at most 0.99"),
        ({"line_search": "backtracking:1,0.5"}, "between 0 and 1"),
        ({"line_search": "backtracking:a,b"}, "--line-search"),
        ({"line_search": "exact:1"}, "Write --line-search"),
    ],
)
def test_what_makes_no_sense_is_refused(options, said):
    with pytest.raises(gdanim.GdanimError, match=said):
        gdanim.fit(X, Y, **options)


def test_a_batch_of_all_the_rows_is_no_obstacle():
    assert gdanim.fit(X, Y, optimizer="lbfgs", batch_size=10_000, schedule="constant").converged
