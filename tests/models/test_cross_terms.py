import numpy as np
import pytest

import gdanim
from gdanim.data.dataset import Variable
from gdanim.errors import InputError
from gdanim.models.basis import Basis
from gdanim.models.terms import count_terms
from gdanim.settings import ModelSettings

preprocessing = pytest.importorskip("sklearn.preprocessing")
linear_model = pytest.importorskip("sklearn.linear_model")


def table(features, rows=90):
    """Features that are correlated, and neither centred nor of one size."""
    random = np.random.RandomState(features)
    x = (random.randn(rows, features) + random.randn(rows, 1) + 1) * np.arange(1, features + 1)
    return x, np.sin(x[:, 0]) * x[:, 1] + random.randn(rows)


def products(x, degree):
    return preprocessing.PolynomialFeatures(degree, include_bias=False).fit_transform(x)


def basis_of(x, **settings):
    features = tuple(Variable(f"x{j}") for j in range(x.shape[1]))
    return Basis(x, features, ModelSettings(cross_terms=True, **settings).with_defaults())


@pytest.mark.parametrize(("features", "degree"), [(2, 2), (2, 5), (3, 3), (5, 2)])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(
    "options",
    [{"scale": "none"}, *({"scale": s, "basis": b} for s in ("x", "xy") for b in ("orthogonal", "powers"))],
)
def test_the_optimum_is_scikit_learns(features, degree, intercept, options):
    x, y = table(features)
    run = gdanim.fit(x, y, degree=degree, cross_terms=True, intercept=intercept, steps=1, **options)
    theirs = linear_model.LinearRegression(fit_intercept=intercept, tol=1e-14).fit(products(x, degree), y)
    ours = run.table.coefficients.of(run.optimum)
    assert ours == pytest.approx([theirs.intercept_, *theirs.coef_], rel=1e-6, abs=1e-9)
    elsewhere = x[:9] * 1.1 - 0.3
    assert run.table.predict(run.optimum, elsewhere) == pytest.approx(
        theirs.predict(products(elsewhere, degree))
    )
    assert count_terms(features, run.table.settings) == len(theirs.coef_)


def test_scaled_terms_are_standardised_products_or_orthogonal():
    x, _ = table(3)
    pure = products((x - x.mean(axis=0)) / x.std(axis=0, ddof=1), 3)
    standardised = (pure - pure.mean(axis=0)) / pure.std(axis=0, ddof=1)
    assert basis_of(x, degree=3, basis="powers").design(x)[:, 1:] == pytest.approx(standardised)
    design = basis_of(x, degree=3).design(x)
    assert design.T @ design == pytest.approx(np.diag([90] + [89] * 19), abs=1e-8)


def test_names():
    x, y = table(2)
    run = gdanim.fit(["a", "b"], "y", data={"a": x[:, 0], "b": x[:, 1], "y": y}, degree=3, cross_terms=True)
    assert run.converged
    assert run.table.coefficients.names == ["a", "b", "a²", "a·b", "b²", "a³", "a²·b", "a·b²", "b³"]


@pytest.mark.parametrize("offset", [0, 2000])
def test_the_written_equation_is_the_model(offset):
    x, y = table(2)
    x[:, 0] += offset
    run = gdanim.fit(x, y, degree=2, cross_terms=True, steps=3)
    equation = run.table.coefficients.equation({j: (x[:, j].min(), x[:, j].max()) for j in (0, 1)})
    assert bool(equation.origins[0]) == bool(offset)
    u, v = (x[:, j] - equation.origins[j] for j in (0, 1))
    by_hand = equation.coefficients(run.theta[-1]) @ [np.ones(len(u)), u, v, u * u, u * v, v * v]
    assert by_hand == pytest.approx(run.predict(x))


@pytest.mark.parametrize(("features", "degree", "count"), [(10, 5, "3,002"), (900, 300, "over 1,000,")])
def test_too_many_terms_are_refused_before_any_is_built(features, degree, count):
    with pytest.raises(InputError, match=f"has {count}.*every product up to --degree"):
        basis_of(table(features)[0], degree=degree)


def test_a_term_that_adds_nothing_is_named():
    angle = np.linspace(0, 6, 40)
    on_a_circle = np.column_stack([np.cos(angle), np.sin(angle)])
    with pytest.raises(InputError, match=r"'x1²' is a mix of earlier ones.*--basis powers"):
        basis_of(on_a_circle, degree=2)
    assert basis_of(on_a_circle, degree=2, basis="powers").size == 6


def test_the_microchips_of_ngs_course(public_data):
    options = {"degree": 6, "cross_terms": True, "scale": "none", "l2": 1 / 118, "init": "zeros"}
    run = gdanim.fit(data=public_data / "ex2data2.txt", **options)
    assert run.converged and len(run.coefficients) == 27
    assert [run.cost[0], run.table.cost_at(run.optimum)] == pytest.approx([0.693147, 0.529003], abs=1e-6)
    assert run.table.score(run.theta[-1]) == 98 / 118
