import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import linear_model
from support import class_data, regression_data, with_ones

import gdanim
from gdanim.words.labels import labels

seeds = st.integers(0, 10**6)


def plain(run):
    return np.append(run.intercept, run.coefficients)


@given(
    seeds,
    st.integers(1, 4),
    st.integers(-6, 6),
    st.sampled_from(["x", "xy"]),
    st.sampled_from(["mse", "half-mse"]),
)
def test_defaults_land_on_least_squares_in_any_units(seed, features, power, scale, cost):
    x, y = regression_data(seed, features=features)
    run = gdanim.fit(x * 10.0**power, y, scale=scale, cost=cost)
    exact = np.linalg.lstsq(with_ones(x), y)[0] / [1, *[10.0**power] * features]
    assert run.converged and np.all(np.diff(run.cost) <= 1e-12 * run.cost[1:])
    np.testing.assert_allclose(plain(run), exact, rtol=1e-4)


@given(seeds, st.booleans())
def test_each_row_is_that_of_a_plain_loop(seed, intercept):
    x, y = regression_data(seed, features=2)
    design = with_ones(x) if intercept else x
    run = gdanim.fit(x, y, scale="none", intercept=intercept, lr=0.004, steps=40, seed=seed)
    theta = np.random.RandomState(seed).rand(design.shape[1])
    path = []
    for _ in range(41):
        path.append(theta)
        error = design @ theta - y
        theta = theta - 0.004 * design.T @ error / len(y)
    predictions = path @ design.T
    np.testing.assert_allclose(run.theta, path, atol=1e-12)
    np.testing.assert_allclose([run.residuals[k] for k in range(41)], y - predictions, atol=1e-10)
    np.testing.assert_allclose([run.predictions[k] for k in range(41)], predictions, atol=1e-10)
    assert run.cost == pytest.approx(np.mean((predictions - y) ** 2, axis=1) / 2)


@given(
    seeds, st.booleans(), st.integers(1, 3), st.sampled_from([0, 0.3]), st.sampled_from(["mse", "half-mse"])
)
def test_gradients_match_finite_differences(seed, logistic, degree, l2, cost):
    data = class_data(seed) if logistic else regression_data(seed, features=2)
    run = gdanim.fit(*data, degree=degree, l2=l2, cost=cost, steps=0, seed=seed)
    objective, theta = run.problem, run.theta[0]
    nudges = 1e-6 * np.eye(len(theta))
    slopes = (objective.cost(theta + nudges) - objective.cost(theta - nudges)) / 2e-6
    np.testing.assert_allclose(objective.gradient(theta), slopes, atol=1e-7)
    np.testing.assert_allclose(objective.gradient(theta, np.arange(len(data[1]))), slopes, atol=1e-7)


def test_a_huge_offset_fits_and_predicts():
    random = np.random.default_rng(1)
    since = random.uniform(0, 3000, 200).round()
    y = 5 + 0.01 * since + random.normal(0, 1, 200)
    run, line = gdanim.fit(1.7e12 + since, y), np.polyfit(since, y, 1)
    assert run.converged and run.coefficients[0] == pytest.approx(line[0], rel=1e-5)
    assert run.predict(1.7e12 + 1000)[0] == pytest.approx(np.polyval(line, 1000), rel=1e-5)


def test_a_column_shaped_y_is_the_same_y():
    x, y = regression_data()
    np.testing.assert_array_equal(gdanim.fit(x, y[:, None]).theta, gdanim.fit(list(x[:, 0]), list(y)).theta)


@pytest.mark.parametrize(
    ("degree", "shift", "basis"), [(2, 1990, "orthogonal"), (10, 0, "orthogonal"), (3, 2, "powers")]
)
def test_polynomials_converge_to_plain_coefficients(degree, shift, basis):
    random = np.random.default_rng(2)
    x = random.uniform(-3, 3, 150)
    y = np.sin(x) + 0.3 * x**2 + random.normal(0, 0.2, 150)
    run, exact = (
        gdanim.fit(x + shift, y, degree=degree, basis=basis),
        np.polynomial.Polynomial.fit(x + shift, y, degree),
    )
    assert run.converged and run.steps < 2000
    np.testing.assert_allclose(plain(run), exact.convert().coef, rtol=1e-4)
    np.testing.assert_allclose(run.predict([shift + 0.5]), exact(shift + 0.5), rtol=1e-4)


def test_the_powers_basis_is_standardised_powers():
    x, y = regression_data()
    z = (x - x.mean()) / x.std(ddof=1)
    ours = gdanim.fit(x, y, degree=4, basis="powers", lr=0.1, steps=20)
    np.testing.assert_allclose(
        ours.theta, gdanim.fit(z ** [1, 2, 3, 4], y, lr=0.1, steps=20).theta, atol=1e-12
    )


@pytest.mark.parametrize("scale", ["xy", "x", "none"])
def test_no_intercept_goes_through_the_origin(scale):
    x, y = regression_data(5)
    run = gdanim.fit(x, y, degree=2, no_intercept=True, scale=scale)
    np.testing.assert_allclose(plain(run), [0, *np.linalg.lstsq(x ** [1, 2], y)[0]], rtol=1e-4)


def standardised(x):
    return (x - x.mean(axis=0)) / x.std(axis=0, ddof=1)


@given(seeds, st.sampled_from([(0, 0.5), (0.4, 0), (1.5, 0), (0.3, 0.2)]))
def test_penalised_regression_matches_scikit_learn(seed, penalty):
    (x, y), (l1, l2) = regression_data(seed, features=4), penalty
    theirs = linear_model.Ridge(l2 * len(y))
    if l1:
        theirs = linear_model.ElasticNet(l1 + l2, l1_ratio=l1 / (l1 + l2), tol=1e-14, max_iter=10**5)
    theirs.fit(standardised(x), y)
    run = gdanim.fit(x, y, scale="x", l1=l1, l2=l2)
    assert run.converged
    np.testing.assert_allclose(run.theta[-1], [theirs.intercept_, *theirs.coef_], atol=1e-5)
    np.testing.assert_array_equal(run.theta[-1, 1:] == 0, theirs.coef_ == 0)


@pytest.mark.parametrize("optimizer", ["momentum", "nesterov", "adagrad", "adam"])
def test_every_optimizer_finds_the_same_lasso(optimizer):
    x, y = regression_data(3, features=4)
    theirs = linear_model.Lasso(1.5, tol=1e-14).fit(standardised(x), y)
    run = gdanim.fit(x, y, scale="x", l1=1.5, optimizer=optimizer)
    np.testing.assert_allclose(run.theta[-1, 1:], theirs.coef_, atol=1e-4)
    assert 0 in theirs.coef_ and 0 in run.theta[-1]


@pytest.mark.parametrize(("l1", "l2"), [(0, 1e-9), (0, 0.1), (0.05, 0.01)])
def test_logistic_regression_matches_scikit_learn(l1, l2):
    x, y = class_data(features=3)
    options = {"C": 1 / (len(y) * (l1 + l2)), "l1_ratio": l1 / (l1 + l2), "tol": 1e-12, "max_iter": 10**5}
    theirs = linear_model.LogisticRegression(solver="saga", random_state=0, **options).fit(standardised(x), y)
    run = gdanim.fit(x, y, l1=l1, l2=l2)
    np.testing.assert_allclose(run.theta[-1], [*theirs.intercept_, *theirs.coef_[0]], atol=1e-4)
    np.testing.assert_allclose(run.predict(x), theirs.predict_proba(standardised(x))[:, 1], atol=1e-4)


def test_log_loss_stays_finite_at_any_rate():
    run = gdanim.fit(*class_data(), lr=1e6, steps=50)
    assert np.isfinite(run.cost).all() and run.status == "stopped"


def wiggles(run, x):
    """How often the fitted curve changes direction, and how much it bends for its height."""
    curve = run.predict(np.linspace(x.min(), x.max(), 400))
    turns = np.count_nonzero(np.diff(np.sign(np.diff(curve))))
    return turns, np.abs(np.diff(curve, 2)).sum() / np.ptp(curve)


@pytest.mark.parametrize(("seed", "degree", "penalty"), [(0, 12, "l2"), (1, 11, "l2"), (2, 12, "l1")])
def test_a_penalty_smooths_a_polynomial(seed, degree, penalty):
    random = np.random.default_rng(seed)
    x = np.linspace(0, 1, 15) + random.uniform(-0.02, 0.02, 15)
    y = np.sin(2 * np.pi * x) + random.normal(0, 0.3, 15)
    runs = gdanim.race(x, y, degree=degree, **{penalty: [0, 0.03, 0.2]})
    (turns, bending), *penalised = (wiggles(run, x) for run in runs)
    assert all(run.converged for run in runs) and turns > 3
    assert all(its_turns <= 3 and its_bending < bending / 2 for its_turns, its_bending in penalised)
    assert "basis" not in " ".join(labels(runs))


def test_ridge_on_a_polynomial_is_the_textbooks_and_the_orthogonal_basis_only_shrinks():
    x, y = regression_data(4)
    terms = standardised(standardised(x) ** np.arange(1, 7))
    theirs = linear_model.Ridge(0.1 * len(y)).fit(terms, y)
    np.testing.assert_allclose(
        gdanim.fit(x, y, degree=6, l2=0.1).predict(x), theirs.predict(terms), atol=1e-4
    )
    free, shrunk = gdanim.race(x, y, degree=6, basis="orthogonal", l2=[0, 1])
    np.testing.assert_allclose(shrunk.theta[-1, 1:], free.theta[-1, 1:] * 59 / 119, atol=1e-5)


def test_powers_that_rounding_merges_get_no_exact_answer():
    years = np.arange(1990.0, 2020)
    run = gdanim.fit(years, np.sin(years / 3), degree=7, scale="none", steps=1)
    assert run.optimum is None and "not found" in run.notes[0] and "collinear" not in " ".join(run.notes)


@pytest.mark.parametrize("l1", [0, 0.05])
def test_collinear_features_converge_in_cost(l1):
    x, y = regression_data(features=2)
    wide = np.column_stack([x, x[:, 0] + 2 * x[:, 1]])
    run = gdanim.fit(wide, y, l1=l1)
    theirs = linear_model.Lasso(l1, tol=1e-13, max_iter=10**6) if l1 else linear_model.LinearRegression()
    fitted = theirs.fit(standardised(wide), standardised(y)).predict(standardised(wide))
    best = np.mean((fitted - standardised(y)) ** 2) / 2 + l1 * np.abs(theirs.coef_).sum()
    assert run.converged and run.cost[-1] == pytest.approx(best, rel=1e-4)


def test_held_out_rows_teach_nothing():
    x, y = regression_data()
    run = gdanim.fit(x, y, validation=0.25, steps=30)
    held = run.problem.held_out
    alone = gdanim.fit(np.delete(x, held, axis=0), np.delete(y, held), steps=30)
    assert len(held) == 15
    np.testing.assert_array_equal(run.theta, alone.theta)
    errors = (alone.predict(x[held]) - y[held]) / np.delete(y, held).std(ddof=1)
    assert run.validation_cost[-1] == pytest.approx(np.mean(errors**2) / 2)


def test_predict_takes_names_dates_and_labels():
    table = {
        "day": ["2024-01-01", "2024-01-02", "2024-01-05", "2024-01-09"],
        "open": ["no", "yes", "no", "yes"],
    }
    run = gdanim.fit(["day", "open"], "y", data=table | {"y": [0, 12, 8, 26]})
    assert run.predict({"open": ["Yes"], "day": ["2024-01-11"]})[0] == pytest.approx(30, rel=1e-4)
    with pytest.raises(gdanim.InputError, match="no or yes"):
        run.predict([["2024-01-11", "maybe"]])


def test_terrain_drawn_from_a_sample_is_right_at_the_optimum_and_lowest_there():
    table = gdanim.fit(*class_data(rows=5000), steps=0).problem
    around = table.optimum + 0.01 * np.vstack([np.eye(3), -np.eye(3)])
    (lowest,) = table.terrain(table.optimum[None])
    assert table.is_sketched and lowest == pytest.approx(table.cost(table.optimum[None])[0], rel=1e-12)
    assert (table.terrain(around) > lowest).all()
