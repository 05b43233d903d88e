"""A new loss or model needs only its own file: everything else works from the contracts."""

from dataclasses import dataclass

import numpy as np
import pytest
from scipy.optimize import curve_fit, minimize
from support import class_data, regression_data, with_ones

import gdanim
from gdanim.jobs import summary
from gdanim.models.losses.loss import Loss

X, Y = regression_data()


@dataclass(frozen=True)
class LogCoshWithoutCurvature(Loss):
    def values(self, scores, y):
        return np.logaddexp(scores - y, y - scores) - np.log(2)

    def slopes(self, scores, y):
        return np.tanh(scores - y)


@dataclass(frozen=True)
class LogCosh(LogCoshWithoutCurvature):
    largest_bend = 1.0

    def bends(self, scores, y):
        return 1 - np.tanh(scores - y) ** 2


class Saturation:
    """score = θ₀·tanh(θ₁·x)"""

    class_loss, size, first_number, penalised = None, 2, 0, np.ones(2)

    def __init__(self, x, features, settings, scores):
        pass

    def start(self, seed):
        return np.array([1.0, 1.0])

    def inputs(self, x):
        return x[:, 0]

    def predict(self, thetas, inputs):
        return thetas[..., :1] * np.tanh(thetas[..., 1:] * inputs)

    def backward(self, theta, inputs, slopes_at):
        slopes = slopes_at(self.predict(theta, inputs))
        curve = np.tanh(theta[1] * inputs)
        return np.array([slopes @ curve, slopes @ (theta[0] * inputs * (1 - curve**2))])


def saturating_data():
    x = np.linspace(-3, 3, 40)
    return x, 2 * np.tanh(0.7 * x) + np.random.default_rng(0).normal(0, 0.1, 40)


@pytest.mark.parametrize("loss", [LogCosh(), LogCoshWithoutCurvature()])
def test_a_new_loss_converges_to_its_own_optimum(loss):
    best = minimize(lambda theta: np.log(np.cosh(with_ones(X) @ theta - Y)).mean(), [0, 0], tol=1e-12).x
    run = gdanim.fit(X, Y, cost=loss, scale="x")
    assert run.converged and [run.intercept, *run.coefficients] == pytest.approx(best, rel=1e-4)
    assert (run.optimum is not None) == isinstance(loss, LogCosh)
    assert ("exact" in summary.text([run])) == isinstance(loss, LogCosh)


def test_a_new_model_is_trained_reported_and_asked_for_predictions():
    x, y = saturating_data()
    best, _ = curve_fit(lambda x, height, rate: height * np.tanh(rate * x), x, y)
    run = gdanim.fit(x, y, model=Saturation, scale="none")
    assert run.converged and run.theta[-1] == pytest.approx(best, rel=1e-4)
    assert run.predict([1.0]) == pytest.approx(best[0] * np.tanh(best[1]), rel=1e-4)
    assert summary.summary([run])["runs"][0]["model"] == "Saturation" and "R²" in summary.text([run])
    with pytest.raises(gdanim.InputError, match="no coefficients"):
        run.coefficients  # noqa: B018


@pytest.mark.parametrize(
    "make",
    [
        lambda: gdanim.fit(X, Y, degree=3, l2=0.2, cost="mse", steps=0),
        lambda: gdanim.fit(*class_data(), l2=0.1, steps=0),
        lambda: gdanim.fit(X, Y, cost=LogCosh(), steps=0),
        lambda: gdanim.fit(*saturating_data(), model=Saturation, steps=0),
        lambda: gdanim.landscape("beale", steps=0),
    ],
)
def test_every_hessian_matches_second_differences_of_the_cost(make):
    run = make()
    theta, cost, nudges = run.theta[0], run.problem.cost, 1e-4 * np.eye(len(run.theta[0]))
    corners = [
        [cost(np.array([theta + a + b, theta + a - b, theta - a + b, theta - a - b])) for a in nudges]
        for b in nudges
    ]
    np.testing.assert_allclose(run.problem.hessian(theta), np.dot(corners, [1, -1, -1, 1]) / 4e-8, atol=1e-5)


def test_a_loss_for_numbers_is_not_silently_dropped_for_classes():
    x, y = [1, 2, 3, 4, 5, 6], [0, 0, 1, 0, 1, 1]
    with pytest.raises(gdanim.InputError, match="--model linear"):
        gdanim.fit(x, y, cost=LogCosh())
    assert gdanim.fit(x, y, cost=LogCosh(), model="linear").converged
