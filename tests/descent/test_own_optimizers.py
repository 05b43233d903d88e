"""Optimizers from outside: a plain function, or a subclass of gdanim.Optimizer."""

from dataclasses import dataclass

import numpy as np
import pytest
from support import class_data, regression_data, with_ones

import gdanim
from gdanim.words.labels import labels

X, Y = regression_data(features=2)


def sign_descent(theta, gradient, lr, state):
    return theta - lr * np.sign(gradient), state


def heavy_ball_in_place(theta, gradient, lr, state):
    state = state or {"velocity": np.zeros_like(theta)}
    state["velocity"] *= 0.9
    state["velocity"] += gradient
    theta -= lr * state["velocity"]
    gradient[:] = 0
    return theta, state


@dataclass(frozen=True)
class Newton(gdanim.Optimizer):
    def step(self, theta, gradient, lr, state, objective):
        return gdanim.Step(theta - lr * np.linalg.solve(objective.hessian(theta), gradient), lr)

    def default_rate(self, objective, start, batch_size):
        return 1.0


@dataclass(frozen=True)
class Backtracking(gdanim.Optimizer):
    shrink: float = 0.5

    def step(self, theta, gradient, lr, state, objective):
        trials = [theta - lr * gradient]
        while objective.cost_at(trials[-1]) > objective.cost_at(theta) - lr * gradient @ gradient / 2:
            lr *= self.shrink
            trials.append(theta - lr * gradient)
        return gdanim.Step(trials[-1], lr, trials=trials[:-1])


def subclass(step, **members):
    return type("Mine", (gdanim.Optimizer,), {"step": step, **members})


def barzilai_borwein(theta, gradient, lr, state):
    if state is not None:
        moved, changed = theta - state[0], gradient - state[1]
        lr = moved @ changed / (changed @ changed)
    return theta - lr * gradient, (theta, gradient)


def test_a_function_takes_the_steps_that_it_says():
    run = gdanim.landscape("ravine", optimizer=sign_descent, lr=0.1, steps=15)
    np.testing.assert_allclose(run.theta, np.add([-5, -2], 0.1 * np.arange(16)[:, None]), atol=1e-12)
    assert (run.label, run.optimizer, run.status) == ("sign_descent, α = 0.1", "sign_descent", "stopped")


@pytest.mark.parametrize("options", [{}, {"batch_size": 8}, {"schedule": "inverse:5"}, {"l2": 0.3}])
def test_a_function_that_works_in_place_matches_the_built_in_and_resumes_exactly(options):
    ours, theirs = gdanim.race(
        X, Y, optimizer=["momentum", heavy_ball_in_place], lr=0.05, steps=40, **options
    )
    np.testing.assert_allclose(theirs.theta, ours.theta, rtol=1e-12)
    part = gdanim.fit(X, Y, optimizer=heavy_ball_in_place, lr=0.05, steps=9, **options)
    for _ in range(2):
        np.testing.assert_array_equal(part.resume(31).theta, theirs.theta)
    assert labels([ours, theirs]) == ["momentum", "heavy_ball_in_place"]


@pytest.mark.parametrize("data", [(X, Y), class_data()])
def test_a_function_gets_a_default_rate_a_stop_and_true_verdicts(data):
    assert (
        gdanim.fit(*data, optimizer=lambda theta, g, lr, state: (theta - lr * g, state)).reason == "optimum"
    )
    bouncing = gdanim.fit(*data, optimizer=sign_descent, lr=0.3)
    assert (bouncing.status, bouncing.reason) == ("stopped", "stalled") and "too large" in bouncing.notes[0]
    uphill = gdanim.fit(*data, optimizer=lambda theta, g, lr, state: (theta * 1.5, state), steps=5)
    assert uphill.status == "diverged" and uphill.stable_lr_limit is None


@pytest.mark.parametrize(
    ("optimizer", "options", "message"),
    [
        (lambda theta, gradient: theta, {}, "function of .theta, gradient, lr, state"),
        (lambda theta, gradient, lr, state: theta, {}, r"must return \(theta, state\)"),
        (lambda theta, gradient, lr, state: (theta[:1], state), {}, "a theta of 2 numbers"),
        (lambda theta, gradient, lr, state: None, {}, "not None"),
        (subclass(lambda self, theta, g, lr, state, objective: theta), {}, "must return gdanim.Step"),
        (subclass(lambda self, theta, g, lr, state: theta), {}, "needs a method step"),
        (type("Empty", (gdanim.Optimizer,), {}), {}, "needs a method step"),
        (subclass(Newton.step, __init__=lambda self, size: None), {}, "needs arguments"),
        (sign_descent, {"beta2": 0.9}, "would do nothing"),
    ],
)
def test_a_function_that_is_misused_gets_a_clear_error(optimizer, options, message):
    with pytest.raises(gdanim.InputError, match=message):
        gdanim.landscape("bowl", optimizer=optimizer, steps=3, **options)


@pytest.mark.parametrize("steps", [None, 1, 5])
def test_newton_reaches_the_optimum_in_one_step_and_is_said_to(steps):
    run = gdanim.fit(X, Y, scale="none", optimizer=Newton, steps=steps)
    np.testing.assert_allclose(run.theta[1], np.linalg.lstsq(with_ones(X), Y)[0], rtol=1e-9)
    assert run.converged and run.steps <= (steps or 2) and run.notes == []


def test_newton_works_on_classes_and_on_a_landscape():
    run = gdanim.fit(*class_data(), optimizer=Newton(), init="zeros")
    assert run.converged and run.steps < 10
    valley = gdanim.landscape("rosenbrock", (-1.2, 1), optimizer=Newton())
    assert valley.converged and valley.steps < 10 and valley.theta[-1] == pytest.approx([1, 1])


def test_a_step_reports_its_length_and_its_trials():
    run = gdanim.landscape("x^2", 1, optimizer=Backtracking(), lr=3, steps=2)
    np.testing.assert_array_equal(run.lengths, [0.375, 0.375])
    assert np.ravel(next(run.each_step()).trials).tolist() == [-5, -2, -0.5]
    raced = gdanim.race(landscape="bowl", optimizer=[Backtracking(), Backtracking(0.8)], lr=3, steps=2)
    assert labels(raced) == ["shrink = 0.5", "shrink = 0.8"]


@pytest.mark.parametrize("optimizer", ["momentum", "nesterov", "adagrad", "rmsprop", "adam", "adamw"])
def test_each_steps_parts_add_up_to_it(optimizer):
    run = gdanim.fit(X, Y, optimizer=optimizer, batch_size=16, schedule="inverse:4", steps=12)
    moves = [-step.length * sum(step.parts.values()) for step in run.each_step()]
    np.testing.assert_allclose(moves, np.diff(run.theta, axis=0), atol=1e-14)
    np.testing.assert_allclose(run.lengths, run.lr / (1 + np.arange(12) / 4))


def test_a_subclass_that_works_in_place_spoils_nothing():
    def step(self, theta, gradient, lr, state, objective):
        theta, state = heavy_ball_in_place(theta, gradient, lr, state)
        return gdanim.Step(theta, lr, state)

    ours, theirs = gdanim.race(X, Y, optimizer=["momentum", subclass(step)], lr=0.05, steps=40)
    np.testing.assert_allclose(theirs.theta, ours.theta, rtol=1e-12)


def test_a_rule_that_divides_0_by_0_on_arriving_has_converged():
    for run in (
        gdanim.fit(X, Y, optimizer=barzilai_borwein, steps=200),
        gdanim.landscape("ravine", optimizer=barzilai_borwein, steps=200),
    ):
        assert run.steps < 200 and (run.status, run.reason, run.notes) == ("converged", "no-step", [])


def test_a_rule_that_gives_nan_on_the_way_is_blamed_and_not_the_rate():
    def rule(theta, gradient, lr, state):
        return (theta * np.nan if state == 3 else theta - lr * gradient), (state or 0) + 1

    for run in (gdanim.fit(X, Y, optimizer=rule), gdanim.landscape("ravine", optimizer=rule)):
        assert (run.status, run.reason, run.steps) == ("stopped", "no-step", 3)
        assert run.notes == ["The optimizer gives NaN at step 4, so the run ends before it."]
        assert "gives NaN at step 4" in " ".join(
            t.get_text() for t in gdanim.animate(run).scene().figure.texts
        )


@pytest.mark.parametrize("data", [(X, Y), class_data()])
@pytest.mark.parametrize("options", [{}, {"steps": 30}, {"steps": 30, "l1": 0.01, "batch_size": 16}])
def test_a_wrong_sign_is_blamed_and_not_the_rate(data, options):
    run = gdanim.fit(*data, optimizer=lambda theta, g, lr, state: (theta + lr * g, state), **options)
    assert "goes uphill" in run.notes[0] and "too large" not in run.notes[0]


@pytest.mark.parametrize("name", ["ravine", "rosenbrock"])
def test_a_rule_with_a_state_can_arrive_in_one_long_step(name):
    def step(self, theta, gradient, lr, state, objective):
        return gdanim.Step(Newton().step(theta, gradient, lr, None, objective).theta, lr, state="counted")

    assert gdanim.landscape(name, optimizer=subclass(step), lr=1).converged


def test_an_error_is_raised_only_by_a_step_that_is_needed():
    options = {"optimizer": Newton, "lr": 1}
    run = gdanim.landscape("sqrt(1 + x^2)", 1.2, steps=1, **options)  # its steps are x ← −x³
    assert run.theta[1, 0] == pytest.approx(-(1.2**3))
    with pytest.raises(np.linalg.LinAlgError):
        gdanim.landscape("x + y^2", (1, 1), steps=1, **options)


@pytest.mark.parametrize("l1", [0.02, 0.5, 2])
@pytest.mark.parametrize(("optimizer", "lr"), [(heavy_ball_in_place, 0.05), (Newton, 0.5)])
def test_any_rule_reaches_the_lassos_optimum_with_its_exact_zeros(optimizer, lr, l1):
    lasso = pytest.importorskip("sklearn.linear_model").Lasso(l1, tol=1e-12)
    lasso.fit((X - X.mean(axis=0)) / X.std(axis=0, ddof=1), (Y - Y.mean()) / Y.std(ddof=1))
    run = gdanim.fit(X, Y, optimizer=optimizer, lr=lr, l1=l1)
    assert run.converged
    np.testing.assert_allclose(run.theta[-1, 1:], lasso.coef_, rtol=1e-3)


def test_only_plain_descent_reports_a_stable_limit():
    assert gdanim.fit(X, Y, steps=0).stable_lr_limit > 0
    assert gdanim.fit(X, Y, steps=0, optimizer="momentum").stable_lr_limit is None
