"""Absolute, Huber and hinge losses, against SciPy and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import least_squares, linprog
from scipy.special import huber
from sklearn.svm import SVC
from support import refusal, with_ones

import gdanim

TABLES = [
    ("Advertising.csv", ["TV", "Radio", "Newspaper"], "Sales"),
    ("penguins.csv", ["flipper_length_mm"], "body_mass_g"),
    ("Auto.csv", ["weight", "year"], "mpg"),
    ("gapminder.tsv", ["gdpPercap"], "lifeExp"),
]


def columns_of(path, x, y):
    frame = pd.read_csv(path, sep=None, engine="python")[[*x, y]].dropna()
    return frame[x].to_numpy(float), frame[y].to_numpy()


def by_linear_program(design, centres, sides, l1=0.0):
    """The least mean of max(side · error) over `sides`, plus L1 on all but the intercept."""
    rows, size = design.shape
    picks = np.eye(size)[1:]
    limits = [np.c_[side[:, None] * design, -np.eye(rows), np.zeros((rows, size - 1))] for side in sides]
    limits += [np.c_[sign * picks, np.zeros((size - 1, rows)), -np.eye(size - 1)] for sign in (1, -1)]
    bounds = np.concatenate([*(side * centres for side in sides), np.zeros(2 * size - 2)])
    costs = np.r_[np.zeros(size), np.full(rows, 1 / rows), np.full(size - 1, l1)]
    best = linprog(costs, np.vstack(limits), bounds, bounds=(None, None))
    return best.fun, best.x[:size]


def least_absolute(x, y, l1=0.0):
    return by_linear_program(with_ones(x), y, [np.ones(len(y)), -np.ones(len(y))], l1)


def least_hinge(x, y, l1=0.0):
    return by_linear_program(with_ones(x), 2.0 * y - 1, [1 - 2.0 * y, np.zeros(len(y))], l1)


@pytest.mark.parametrize(("file", "x", "y"), TABLES)
def test_absolute_error_on_public_files(public_data, file, x, y):
    x, y = columns_of(public_data / file, x, y)
    table = gdanim.fit(x, y, cost="mae", scale="none", lr=1, steps=0).table
    cost, theta = least_absolute(x, y)
    assert table.cost_at(table.optimum) == pytest.approx(cost, rel=1e-10)
    assert table.optimum_near(theta) == pytest.approx(theta, rel=1e-6)


@pytest.mark.parametrize("delta", [0.3, 2, 1000])
@pytest.mark.parametrize(("file", "x", "y"), TABLES)
def test_huber_on_public_files(public_data, file, x, y, delta):
    x, y = columns_of(public_data / file, x, y)
    design = with_ones((x - x.mean(axis=0)) / x.std(axis=0, ddof=1))
    table = gdanim.fit(x, y, cost=f"huber:{delta}", scale="x", lr=1, steps=0).table
    exact = {"xtol": 1e-15, "ftol": 1e-15, "gtol": 1e-15}
    start = least_absolute(design[:, 1:], y)[1]
    best = least_squares(lambda theta: design @ theta - y, start, loss="huber", f_scale=delta, **exact).x
    assert table.cost_at(best) == pytest.approx(huber(delta, design @ best - y).mean())
    assert table.cost_at(table.optimum) <= table.cost_at(best) * (1 + 1e-12)
    assert table.optimum_near(best) == pytest.approx(best, rel=1e-5, abs=1e-6)


@pytest.mark.parametrize("l2", [0.001, 0.1])
def test_hinge_on_public_files_is_scikit_learns_support_vector_machine(public_data, l2):
    exams = np.loadtxt(public_data / "ex2data1.txt", delimiter=",")
    for x, y in [
        (exams[:, :2], exams[:, 2]),
        columns_of(public_data / "penguins.csv", ["bill_depth_mm", "body_mass_g"], "sex"),
        columns_of(public_data / "geyser.csv", ["duration", "waiting"], "kind"),
    ]:
        scaled = (x - x.mean(axis=0)) / x.std(axis=0, ddof=1)
        machine = SVC(kernel="linear", C=1 / (l2 * len(y)), tol=1e-10).fit(scaled, y)
        best = np.r_[machine.intercept_, machine.coef_[0]]
        table = gdanim.fit(x, y, cost="hinge", l2=l2, lr=1, steps=0).table
        assert table.optimum_near(best) == pytest.approx(best, abs=2e-5)


@pytest.mark.parametrize("seed", range(80))
def test_random_problems_with_ties_far_points_and_l1_have_the_linear_programs_cost(seed):
    random = np.random.default_rng(seed)
    rows, features = random.integers(6, 40), random.integers(1, 4)
    x = random.normal(size=(rows, features)) * 10.0 ** random.integers(-1, 3, features)
    y = x @ (random.normal(size=features) / x.std(axis=0)) + random.standard_t(1.5, rows)
    if seed % 3 == 0:  # whole numbers tie, and leave a level floor
        x, y = np.round(x / x.std(axis=0)), np.round(y)
    l1 = 0.05 * (seed % 4 == 1)
    if seed % 2:
        y = (np.argsort(np.argsort(y)) >= rows / 2).astype(float)
    l1 += 0.05 * (seed % 8 == 2)
    options = {"cost": "hinge"} if seed % 2 else {"cost": "mae", "model": "linear"}
    table = gdanim.fit(x, y, scale="none", l1=l1, lr=1, steps=0, **options).table
    cost, theta = (least_hinge if seed % 2 else least_absolute)(x, y, l1)
    assert table.cost_at(table.optimum) == pytest.approx(cost, rel=1e-8, abs=1e-10)
    assert table.miss(theta[None])[0] < 1e-4
    if table.has_one_optimum:
        assert table.optimum == pytest.approx(theta, rel=1e-5, abs=1e-7)
        assert not l1 or np.array_equal(table.optimum[1:] == 0, np.abs(theta[1:]) < 1e-10)


def test_a_level_floor_is_known_as_one():
    """Each x has two rows, and any line between them costs the same."""
    run = gdanim.fit([0, 0, 1, 1], [0, 2, 10, 14], cost="mae", scale="none", lr=1, steps=0)
    table = run.table
    assert not table.has_one_optimum and any("level floor" in note for note in run.notes)
    assert table.optimum_near(np.array([0.5, 12.0])) == pytest.approx([0.5, 12])
    assert table.cost_at(table.optimum_near(np.array([9.0, 0.0]))) == pytest.approx(1.5)
    assert table.miss(np.array([[0.5, 12], [2.1, 10]])).round(1).tolist() == [0, 0.1]


def test_separable_classes_have_the_widest_margin_as_their_optimum():
    run = gdanim.fit([0, 1, 5, 9], [0, 0, 1, 1], cost="hinge", scale="none", lr=1, steps=0)
    assert run.table.optimum == pytest.approx([-1.5, 0.5], abs=1e-4) and not run.table.has_one_optimum


@pytest.mark.parametrize(
    ("cost", "said"),
    [
        ("huber:0", "DELTA above 0"),
        ("huber:x", "finite number"),
        ("mae:2", "takes no number"),
        ("hubber", "huber"),
    ],
)
def test_a_cost_that_is_badly_written_is_refused(cost, said):
    assert said in refusal("fit", "--cost", cost)


def test_hinge_needs_classes():
    assert "classes" in refusal("fit", "boston", "--cost", "hinge")
