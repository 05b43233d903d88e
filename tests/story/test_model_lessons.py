"""What the lessons on outliers and XOR give, and what their captions claim."""

import numpy as np
import pytest
from lessons import digits, runs, stops
from sklearn.linear_model import LogisticRegression

from gdanim.jobs.lessons import load_lesson


def test_outliers_ends_on_the_three_fits_in_the_datas_units():
    squared, huber, absolute = runs("outliers")
    assert all(run.converged for run in runs("outliers"))
    assert squared.theta[-1] == digits(3.002455, 0.499727) and huber.theta[-1] == digits(3.696126, 0.393009)
    assert absolute.theta[-1] == digits(4.01, 0.345, places=3) and absolute.optimum == digits(4.01, 0.345)


def test_outliers_captions():
    squared, huber, absolute = runs("outliers")
    x, y = squared.dataset.x[:, 0], squared.dataset.y
    is_outlier = (np.column_stack([x, y]) == load_lesson("outliers").picture["beat"][0]["point"]).all(axis=1)
    line = np.polyfit(x[~is_outlier], y[~is_outlier], 1)
    above = y - np.polyval(line, x)
    assert (~is_outlier).sum() == 10 and np.abs(above[~is_outlier]).max() < 0.01 and above[is_outlier] > 4
    assert all(run.theta[0, 1] == 0 for run in runs("outliers"))

    squares = (y - np.polyval(squared.theta[-1, ::-1], x)) ** 2
    assert squares[is_outlier] > 3 * squares[~is_outlier].sum() and squared.theta[-1, 1] > 1.4 * line[0]
    assert np.abs(y - np.polyval(absolute.theta[-1, ::-1], x))[~is_outlier].max() < 0.011

    sizes = np.abs(y - np.polyval(huber.theta[-1, ::-1], x))
    assert huber.cost[-1] == pytest.approx(np.where(sizes < 1, sizes**2 / 2, sizes - 0.5).mean())
    assert absolute.theta[-1, 1] < huber.theta[-1, 1] < squared.theta[-1, 1]


def test_xor_network_only_the_network_separates_the_classes():
    straight, network = runs("xor-network")
    x, y = straight.dataset.x, straight.dataset.y
    assert ((x.prod(axis=1) < 0) == y).all()

    scaled = (x - x.mean(axis=0)) / x.std(axis=0, ddof=1)
    best, settled = LogisticRegression(C=1e9).fit(scaled, y), straight.theta[stops("xor-network")[2]]
    assert settled == pytest.approx([*best.intercept_, *best.coef_[0]], abs=0.002)
    assert y.mean() == 0.5 and 0.5 < best.score(scaled, y) < 0.55

    weights, biases, last_weights, last_bias = np.split(network.theta[-1], [8, 12, 16])
    sums = scaled @ weights.reshape(4, 2).T + biases
    assert ((sums > 0).any(axis=0) & (sums < 0).any(axis=0)).all()  # each unit's line passes among the rows
    assert ((np.tanh(sums) @ last_weights + last_bias > 0) == y).all()
