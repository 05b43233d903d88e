"""Stopping, verdicts, schedules, batches and resuming."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import class_data, regression_data, with_ones

import gdanim
from gdanim.registries import OPTIMIZERS
from gdanim.words.labels import labels

X, Y = regression_data()
TWO_POINTS = {"x": [1, 2], "y": [300, 500], "scale": "none", "init": "zeros"}


def test_the_default_rate_comes_from_the_curvature():
    x, y = regression_data(features=3)
    smallest, *_, largest = np.linalg.eigvalsh(with_ones(x).T @ with_ones(x) / len(y))
    run = gdanim.fit(x, y, scale="none", steps=1)
    assert run.lr == pytest.approx(min(1 / largest, 0.1 / smallest), rel=5e-3)
    assert run.stable_lr_limit == pytest.approx(2 / largest)
    assert gdanim.fit(X, Y).lr == pytest.approx(0.1, rel=0.02)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("data", [regression_data(features=2), class_data()], ids=["linear", "logistic"])
def test_each_optimizers_default_rate_gets_there(optimizer, data):
    run = gdanim.fit(*data, optimizer=optimizer)
    np.testing.assert_allclose(run.coefficients, gdanim.fit(*data).coefficients, rtol=0.03)
    assert run.steps < 50_000


@given(st.floats(0.59, 1e300), st.sampled_from([None, 1, 10, 5000]))
def test_a_rate_above_the_limit_diverges_without_overflowing(lr, steps):
    run = gdanim.fit(**TWO_POINTS, lr=lr, steps=steps)
    assert run.status == "diverged" and np.isfinite(run.cost).all() and np.isfinite(run.theta).all()
    assert run.notes[0].endswith("is above this data's limit of 0.584.")


@pytest.mark.parametrize(("optimizer", "limit"), [("gd", 2), ("momentum", 3.8), ("nesterov", 3.8 / 2.8)])
def test_the_verdict_in_ten_steps_is_the_verdict_in_the_end(optimizer, limit):
    for share, status in ((0.97, "converged"), (1.03, "diverged")):
        short, long = (gdanim.fit(X, Y, optimizer=optimizer, lr=share * limit, steps=n) for n in (10, 3000))
        assert long.status == status and (long.cost[-1] > 1e6) == (status == "diverged")
        assert short.status == status.replace("converged", "stopped")


def test_tol_stops_on_the_first_small_fall_and_may_be_far_off():
    whole, run = gdanim.fit(X, Y, lr=0.001, steps=5000), gdanim.fit(X, Y, lr=0.001, tol=1e-4)
    assert run.steps == 1 + np.argmax(-np.diff(whole.cost) < 1e-4)
    assert (run.status, run.reason) == ("stopped", "tol")
    assert gdanim.fit(X, Y, tol=1e-14).status == "converged"
    assert gdanim.fit(**TWO_POINTS, lr=0.8, tol=1e-3, steps=10).reason == "steps"  # a rise does not count


def test_a_run_that_bounces_for_ever_is_ended():
    run = gdanim.fit(X, Y, optimizer="rmsprop", lr=0.5, beta2=0.1)
    assert (run.status, run.reason) == ("stopped", "stalled") and run.steps < 20_000


@given(st.integers(0, 1000), st.sampled_from([1, 4, 16]), st.integers(3, 200))
def test_noise_is_neither_convergence_nor_divergence(seed, batch_size, steps):
    run = gdanim.fit(X, Y, batch_size=batch_size, lr=0.15, steps=steps, seed=seed)
    assert run.status == "stopped"


def test_noisy_runs_still_diverge_and_tol_waits_for_whole_epochs():
    assert gdanim.fit(X, Y, batch_size=8, lr=3, steps=10).status == "diverged"
    run = gdanim.fit(X, Y, batch_size=1, lr=0.002, tol=1e-4, epochs=200)
    assert run.reason == "tol" and run.steps % 60 == 0 and run.cost[-1] < 1.02 * gdanim.fit(X, Y).cost[-1]


def test_mini_batches_visit_each_row_once_an_epoch_and_cost_is_on_all_rows():
    run = gdanim.fit(X, Y, scale="none", batch_size=25, epochs=2, lr=0.01)
    batches = [run.plan.batches.at(step) for step in range(run.steps)]
    first, second = np.concatenate(batches[:3]), np.concatenate(batches[3:])
    assert sorted(first) == sorted(second) == list(range(60)) and list(first) != list(second)
    theta, design = np.random.RandomState(10).rand(2), with_ones(X)
    for rows in batches:
        theta = theta - 0.01 * design[rows].T @ (design[rows] @ theta - Y[rows]) / len(rows)
    np.testing.assert_allclose(run.theta[-1], theta)
    assert run.cost[-1] == pytest.approx(np.mean((design @ theta - Y) ** 2) / 2)


@pytest.mark.parametrize(
    ("options", "rates"),
    [
        ({"lr": 1, "schedule": "step:2,0.5"}, [1, 1, 0.5, 0.5]),
        ({"lr": 1, "schedule": "exponential:0.5"}, [1, 0.5, 0.25, 0.125]),
        ({"lr": 1, "schedule": "inverse:2"}, [1, 2 / 3, 0.5, 0.4]),
        ({"lr": 1, "schedule": "cosine"}, [1, 0.8535534, 0.5, 0.1464466]),
        ({"schedule": [4, 3, 2, 1].__getitem__}, [4, 3, 2, 1]),
    ],
)
def test_schedules(options, rates):
    run = gdanim.landscape("x", 0, steps=4, **options)  # the gradient is 1, so each step is the rate
    np.testing.assert_allclose(-np.diff(run.theta[:, 0]), rates, rtol=1e-6)


@given(
    st.sampled_from(
        [name for name in OPTIMIZERS if name not in ("newton", "cg", "lbfgs")]
    ),  # they take no batches
    st.sampled_from([None, 7]),
    st.sampled_from([None, "cosine:50", "step:9,0.5"]),
    st.integers(0, 40),
    st.integers(0, 40),
)
def test_resume_is_exactly_an_unbroken_run(optimizer, batch_size, schedule, before, after):
    options = {"optimizer": optimizer, "batch_size": batch_size, "schedule": schedule, "validation": 0.2}
    first = gdanim.fit(X, Y, steps=before, **options)
    whole = gdanim.fit(X, Y, steps=before + after, **options)
    for resumed in (first.resume(steps=after), first.resume(steps=after)):
        for name in ("theta", "cost", "validation_cost"):
            np.testing.assert_array_equal(getattr(resumed, name), getattr(whole, name))
    assert first.steps == before


def test_a_run_survives_pickling():
    run = gdanim.fit(X, Y, schedule="inverse:5", batch_size=8, steps=9)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(run)).resume(3).theta, run.resume(3).theta)


def test_resume_after_an_early_stop_has_that_steps_state():
    stopped = gdanim.fit(X, Y, optimizer="adam", tol=1e-4)
    whole = gdanim.fit(X, Y, optimizer="adam", steps=stopped.steps + 5)
    np.testing.assert_array_equal(stopped.resume(5).theta, whole.theta)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"lr": [0.1, 0.5]}, ["α = 0.1", "α = 0.5"]),
        ({"optimizer": ["gd", "adam"]}, ["gd", "adam"]),
        ({"start": [[0, 1], "zeros"], "lr": 0.1}, ["from (0, 1)", "from zeros"]),
        ({"run": ["batch-size=8", ""]}, ["batch of 8", "full batch"]),
        ({"run": ["l1=0.1", {"l2": 2}]}, ["L1 = 0.1", "L2 = 2"]),
        ({"run": ["scale=none", "label='my run'"]}, ["unscaled", "my run"]),
        ({"run": ["momentum=0.5", "momentum=0.8"]}, ["β = 0.5", "β = 0.8"]),
    ],
)
def test_labels_name_only_what_differs(options, expected):
    assert labels(gdanim.race(X, Y, steps=3, **options)) == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"lr": 0}, "above 0"),
        ({"lr": -1}, "above 0"),
        ({"lr": "0,01"}, "write 0.01"),
        ({"lr": float("nan")}, "finite"),
        ({"lr": [0.1, 0.2]}, "gdanim.race"),
        ({"steps": 2.5}, "whole number"),
        ({"steps": 5, "epochs": 5}, "not both"),
        ({"init": [1, 2, 3]}, "needs 2 numbers"),
        ({"optimiser": "adam"}, "Did you mean 'optimizer'"),
        ({"optimizer": "adan"}, "Did you mean 'adam'"),
        ({"schedule": "step:10"}, "EVERY,FACTOR"),
        ({"schedule": lambda step: -1}, "0 or more"),
        ({"validation": 0.99}, "fewer than two"),
        ({"degree": 60}, "distinct values"),
        ({"epochs": 10**6, "batch_size": 1}, "limit"),
        ({"optimizer": "adam", "weight_decay": 1}, "would do nothing"),
        ({"schedule": lambda step: None}, "0 or more"),
        ({"fps": 10}, "does not apply"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(gdanim.GdanimError, match=message):
        gdanim.fit(X, Y, **options)


def test_momentum_that_passes_right_through_a_minimum_carries_on():
    run = gdanim.landscape("x^2", 1, optimizer="momentum", lr=0.5)
    assert run.theta[1, 0] == 0 and run.theta[2, 0] == -0.9
    assert run.converged and run.steps > 100


def test_landing_on_the_optimum_at_speed_is_not_convergence():
    x, y = [-1, 0, 1], [-2, 0, 2]  # the slope's curvature is 2/3, so the first step lands exactly
    options = {"scale": "none", "no_intercept": True, "init": [0], "lr": 1.5, "steps": 1}
    plain, heavy = gdanim.race(x, y, optimizer=["gd", "momentum"], **options)
    assert plain.theta[-1] == pytest.approx([2]) and heavy.theta[-1] == pytest.approx([2])
    assert (plain.status, heavy.status) == ("converged", "stopped")


def test_the_default_rate_allows_for_the_steepest_row_of_a_batch():
    steepest = (with_ones(X) ** 2).sum(axis=1).max()
    run = gdanim.fit(X, Y, scale="none", batch_size=2, steps=1)
    assert run.lr == pytest.approx(2 / steepest / 5, rel=5e-3)
