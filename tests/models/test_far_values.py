"""Absolute error passes over a far outlier or offset, and so must its optimum and its verdict."""

import numpy as np
import pytest
from sklearn.linear_model import QuantileRegressor

import gdanim


def table(seed):
    random = np.random.RandomState(seed)
    x = random.randn(31, 2)
    y = x @ [2, 0.1] + 0.3 * random.randn(31)
    y[0] = 100  # any higher value gives the same fit
    return x, y


def slopes_by_scikit_learn(x, y, l1=0.0):
    return QuantileRegressor(alpha=l1 / 2).fit(x, y).coef_  # its loss is half of the absolute error


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("outlier", "offset", "unit"), [(1e9, 0, 1), (100, 1e9, 1), (100, 0, 1e9)])
def test_the_optimum_under_l1(seed, outlier, offset, unit):
    x, y = table(seed)
    expected = slopes_by_scikit_learn(x, y, l1=0.05)
    y[0] = outlier
    run = gdanim.fit(x * unit, (y + offset) * unit, cost="mae", l1=0.05 * unit, scale="none", lr=1, steps=0)
    assert run.table.optimum[1:] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("scale", ["x", "none", "xy"])
def test_a_run_converges_only_on_the_right_slopes(scale):
    x, y = table(0)
    expected = slopes_by_scikit_learn(x, y)
    y[0] = 999_999_999
    run = gdanim.fit(x, y, cost="mae", scale=scale)
    is_right = np.allclose(run.table.coefficients_at(run.theta[-1])[1:], expected, atol=1e-3)
    assert is_right if scale != "xy" else run.converged == is_right
