"""Logistic verdicts and exact optima, against linear programming, SciPy's optimizer and scikit-learn."""

import numpy as np
import pytest
from scipy.optimize import linprog, minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from support import cli_json

import gdanim

KINDS = ("skewed", "imbalanced", "nearly separable", "on a grid", "one-sided group", "far point")
OVERLAPPING = [0, 0, 1, 0, 1, 1]


def hard_problem(kind, seed):
    random = np.random.default_rng([KINDS.index(kind), seed])
    rows, features = random.choice([15, 40, 200]), random.integers(1, 4)
    x = plain = random.normal(size=(rows, features))
    sharpness, bias, degree = 2, 0, 1
    if kind == "skewed":
        x, degree = np.exp(1.5 * plain), int(random.integers(1, 4))
    elif kind == "imbalanced":
        bias = -4
    elif kind == "nearly separable":
        sharpness = 15
    elif kind == "on a grid":
        plain = random.integers(-2, 3, size=(rows, features))
        x, sharpness, degree = 100 + 0.1 * plain, 5, int(random.integers(1, 3))
    y = (sharpness * plain @ random.normal(size=features) + bias + random.logistic(size=rows) > 0) * 1
    if y.min() == y.max():
        y[0] = 1 - y[0]
    if kind == "one-sided group":
        x[:, 0] = (y == 1) & (np.cumsum(y) % 2 == 1)
    elif kind == "far point":
        x[0, 0] = 10.0 ** random.integers(3, 9)
    return x, y, degree


def terms_of(x, degree):
    centred = x - np.median(x, axis=0)
    centred /= [np.median(np.abs(column[column != 0])) for column in centred.T]
    return np.column_stack([np.ones(len(x)), *(centred**power for power in range(1, degree + 1))])


def absence_by_linear_programming(terms, y):
    """Counts the most rows that one boundary can have strictly right, with none wrong."""
    margins = terms * (2 * y - 1)[:, None]
    margins /= np.abs(margins).max(axis=1, keepdims=True)
    rows, size = margins.shape
    bounds = [(None, None)] * size + [(0, 1)] * rows
    gains = np.append(np.zeros(size), -np.ones(rows))
    best = linprog(gains, np.hstack([-margins, np.eye(rows)]), np.zeros(rows), bounds=bounds)
    right = round(-best.fun)
    return "separable" if right == rows else "quasi-separable" if right else None


def lowest_cost_by_scipy(terms, y):
    def cost(theta):
        return np.logaddexp(0, (1 - 2 * y) * (terms @ theta)).mean()

    def gradient(theta):
        return (expit(terms @ theta) - y) @ terms / len(y)

    def hessian(theta):
        return terms.T * expit(terms @ theta) * expit(-terms @ theta) @ terms / len(y)

    options = {"gtol": 1e-11, "maxiter": 2000}
    found = minimize(
        cost, np.zeros(terms.shape[1]), method="trust-exact", jac=gradient, hess=hessian, options=options
    )
    return found.fun, expit(terms @ found.x)


@pytest.mark.parametrize("kind", KINDS)
def test_verdicts_and_exact_optima_agree_with_scipy(kind):
    seen = []
    for seed in range(30):
        x, y, degree = hard_problem(kind, seed)
        terms, problem = terms_of(x, degree), gdanim.fit(x, y, degree=degree, steps=0).problem
        assert problem.absence == absence_by_linear_programming(terms, y), seed
        seen.append(problem.absence)
        if problem.optimum is not None:
            cost, chances = lowest_cost_by_scipy(terms, y)
            assert problem.cost(problem.optimum[None])[0] == pytest.approx(cost, abs=1e-7), seed
            np.testing.assert_allclose(problem.predict(problem.optimum, x), chances, atol=1e-4)
    tied = kind in ("on a grid", "one-sided group")
    assert seen.count("quasi-separable" if tied else None) >= 5


@pytest.mark.parametrize("kind", ["skewed", "imbalanced", "nearly separable"])
@pytest.mark.parametrize("l2", [0, 0.01])
def test_converged_means_scikit_learns_coefficients_and_stopped_means_not(kind, l2):
    converged = 0
    for seed in range(8):
        x, y, _ = hard_problem(kind, seed)
        run = gdanim.fit(x, y, l2=l2, steps=4000)
        if run.optimum is None:
            assert not l2 and run.status == "stopped"
            continue
        scaled = (x - x.mean(axis=0)) / x.std(axis=0, ddof=1)
        theirs = LogisticRegression(C=1 / (len(y) * l2) if l2 else 1e16, solver="newton-cholesky", tol=1e-12)
        theirs.fit(scaled, y)
        exact = np.append(theirs.intercept_, theirs.coef_)
        np.testing.assert_allclose(run.optimum, exact, rtol=1e-5, atol=1e-7)
        assert (
            np.allclose(run.theta[-1], exact, rtol=0, atol=2e-3 if run.converged else 1e-7) == run.converged
        )
        converged += run.converged
    assert converged


@pytest.mark.parametrize("far", [9999999, 1e4, 1e11])
def test_a_far_point_on_its_own_side_changes_no_coefficient(far):
    run = gdanim.fit([1, 2, 3, 4, 5, 6, far], [*OVERLAPPING, 1], steps=1)
    np.testing.assert_allclose(run.problem.coefficients.of(run.optimum), [-4.2491, 1.21403], rtol=1e-4)
    assert "separable" not in repr(run)


@pytest.mark.parametrize("far", [1e15, 1e18, 1e40])
def test_an_optimum_that_rounding_hides_is_not_found_and_not_denied(far):
    run = gdanim.fit([1, 2, 3, 4, 5, 6, far], [*OVERLAPPING, 1])
    assert (run.optimum, run.status, run.reason) == (None, "stopped", "steps")
    assert "not found" in run.notes[0] and "separable" not in repr(run)


def test_oceania_overlaps_the_other_continents(public_data):
    words = ("--x", "pop", "--y", "continent", "--positive", "Oceania", "--degree", 3, "--steps", 100)
    report = cli_json("fit", public_data / "gapminder.tsv", *words)
    (run,) = report["runs"]
    assert run["optimum"]["cost"] < run["final_cost"] and "separable" not in str(report)


@pytest.mark.parametrize(
    ("x", "y", "degree", "reason"),
    [
        ([1, 2, 3, 4, 5, 6], [0, 0, 0, 1, 1, 1], 1, "separable"),
        ([1, 2, 3, 3 + 1e-7, 5, 6], [0, 0, 0, 1, 1, 1], 1, "separable"),
        ([1, 2, 3, 3, 5, 6], [0, 0, 0, 1, 1, 1], 1, "quasi-separable"),
        ([1, 2, 2, 3, 4, 4, 5], [0, 0, 1, 1, 1, 0, 0], 2, "quasi-separable"),
        ([[0.1, 0.9], [0.3, 0.7], [0.6, 0.4], [0, 0], [1, 1]], [0, 1, 0, 0, 1], 1, "quasi-separable"),
    ],
)
def test_separation_and_quasi_separation_have_their_own_words(x, y, degree, reason):
    run = gdanim.fit(x, y, degree=degree)
    assert (run.status, run.reason) == ("stopped", reason) and f"classes are {reason}" in run.notes[0]
    assert gdanim.fit(x, y, degree=degree, l2=0.1).converged


@pytest.mark.parametrize("seed", range(4))
def test_no_verdict_on_mixed_small_tables_is_false_and_few_are_withheld(seed):
    random, withheld = np.random.default_rng(seed), 0
    for _ in range(40):
        rows = random.integers(12, 80)
        x = np.column_stack(
            [random.permutation(rows) % 2, random.permutation(rows) % 3 == 0, random.lognormal(0, 2, rows)]
        )
        y = (
            (x - x.mean(axis=0)) / x.std(axis=0) @ random.normal(0, 2, 3) + random.logistic(size=rows) > 0
        ) * 1
        absence = gdanim.fit(x, y, steps=0).problem.absence
        assert absence in ("not found", absence_by_linear_programming(terms_of(x, 1), y))
        withheld += absence == "not found"
    assert withheld <= 1
