"""The rate that rises for a classifier that would be slow at one rate."""

import re

import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from support import cli_json, refusal, run_cli, with_ones

import gdanim
from gdanim.descent import plan
from gdanim.models import table
from gdanim.words.labels import labels


def sharp_classes(seed=0, rows=300, features=2, sharpness=12):
    """Standardised, so that θ is the coefficients. Only a few rows are on the wrong side."""
    random = np.random.RandomState(seed)
    x = random.randn(rows, features)
    x = (x - x.mean(axis=0)) / x.std(axis=0)
    return x, (sharpness * x.sum(axis=1) + random.logistic(size=rows) > 0).astype(float)


X, Y = sharp_classes()


@pytest.fixture(scope="module")
def run():
    return gdanim.fit(X, Y, scale="none")


@pytest.fixture
def short_seconds(monkeypatch):
    """Small tables then behave as large ones do."""
    monkeypatch.setattr(table, "WORK_IN_A_SECOND", 1)
    monkeypatch.setattr(table, "MOST_ROW_VISITS", 1)


def test_it_reaches_scikit_learns_optimum_where_one_rate_is_still_far_off(run):
    best = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12).fit(X, Y)
    np.testing.assert_allclose(run.theta[-1], [*best.intercept_, *best.coef_[0]], rtol=1e-5)
    assert (run.status, run.reason) == ("converged", "optimum")
    constant = gdanim.fit(X, Y, scale="none", schedule="constant", steps=run.steps)
    assert constant.lr == run.lr and (constant.lengths == run.lr).all()
    assert constant.theta[-1, 1] < 0.9 * best.coef_[0, 0]


def test_each_step_is_plain_descent_at_its_recorded_rate(run):
    design = with_ones(X)
    gradients = (expit(run.theta[:-1] @ design.T) - Y) @ design / len(Y)
    np.testing.assert_allclose(np.diff(run.theta, axis=0), -run.lengths[:, None] * gradients, atol=1e-11)


def test_the_rate_is_always_stable_and_ends_at_three_quarters_of_the_limit(run):
    design, chances = with_ones(X), expit(run.theta[:-1] @ with_ones(X).T)
    hessians = np.einsum("sr,ri,rj->sij", chances * (1 - chances), design, design) / len(Y)
    shares = run.lengths * np.linalg.eigvalsh(hessians)[:, -1] / 2
    assert shares.max() < 1
    assert shares[-1] == pytest.approx(0.75, abs=0.04)
    assert (run.lengths[:16] == run.lr).all() and run.lengths[16] > run.lr
    assert np.diff(run.cost).max() < 1e-15


def test_a_resumed_run_is_the_unbroken_one():
    whole, start = gdanim.fit(X, Y, steps=400), gdanim.fit(X, Y, steps=37)
    assert whole.lengths[-1] > 5 * whole.lr
    for _ in range(2):  # the second time, the rates are known already
        np.testing.assert_array_equal(start.resume(11).resume(352).theta, whole.theta)
    np.testing.assert_array_equal([step.theta for step in whole.each_step()], whole.theta[1:])


def test_it_can_be_typed(run):
    typed = gdanim.fit(X, Y, scale="none", lr=run.lr, schedule=" Rising")
    np.testing.assert_array_equal(typed.theta, run.theta)


@pytest.mark.parametrize("is_still_the_default", [True, False])
def test_a_saved_history_has_its_rates_again(run, tmp_path, monkeypatch, is_still_the_default):
    data, history = tmp_path / "data.csv", tmp_path / "run.csv"
    np.savetxt(data, np.column_stack([X, Y]), delimiter=",", header="a,b,y", comments="")
    report = run_cli("fit", data, "--x", "a", "--x", "b", "--y", "y", "--scale", "none", "--history", history)
    assert f"α = {run.lr:g} (rising rate" in report.stdout
    if not is_still_the_default:
        monkeypatch.setattr(plan, "is_slow_at_one_rate", lambda *_: False)
    (again,) = gdanim.replay(history, data=data)
    np.testing.assert_array_equal(again.lengths, run.lengths)


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (sharp_classes(sharpness=1), {}),
        ((X, Y), {"lr": 2}),
        ((X, Y), {"optimizer": "adam"}),
        ((X, Y), {"optimizer": "momentum", "momentum": 0.99}),
        ((X, Y), {"batch_size": 30}),
        ((X, Y), {"hidden": 3}),
    ],
)
def test_other_runs_keep_their_rate(data, options):
    run = gdanim.fit(*data, steps=100, **options)
    assert (run.lengths == run.lr).all()


@pytest.mark.usefixtures("short_seconds")
@pytest.mark.parametrize("seed", range(6))
def test_a_run_that_gives_up_does_so_sooner_and_no_higher(seed):
    random = np.random.RandomState(seed)
    classes, features = (2, 3, 7)[seed % 3], random.randint(2, 5)
    x = random.randn(400, features) + 6 * random.randn(400, 1)  # alike, which makes a narrow valley
    scores = (x - x.mean(axis=1, keepdims=True)) @ random.randn(features, classes)
    y = (4 * scores + random.gumbel(size=scores.shape)).argmax(axis=1).astype(str)
    options = {"model": "softmax" if classes > 2 else "logistic", "l2": 1e-5}
    rising, constant = (gdanim.fit(x, y, schedule=each, **options) for each in (None, "constant"))
    assert constant.steps == 2000 and rising.reason == "steps"
    assert rising.steps < 0.7 * constant.steps
    assert rising.lengths.sum() >= constant.lengths.sum() * (1 - 1e-12)
    assert rising.cost[-1] <= constant.cost[-1] * (1 + 1e-5)
    assert np.diff(rising.cost).max() < 1e-15


def test_the_cure_for_a_rising_run_works():
    x = X + 30 * np.random.RandomState(1).randn(len(X), 1) * [1, -1]
    run = gdanim.fit(x, Y, steps=40)
    assert run.lengths[-1] > run.lr
    cure = dict(re.findall(r"--(\S+) (\S*[^\s.,])", run.notes[0].partition(" Try ")[2]))
    assert cure.keys() == {"optimizer", "momentum", "steps"}
    assert gdanim.fit(x, Y, **cure).cost[-1] < 1.2 * run.table.cost_at(run.optimum)


def test_a_short_run_gets_no_advice_if_a_thousand_steps_would_do():
    assert not any("short" in note for note in gdanim.fit(X, Y, steps=20).notes)
    longer = gdanim.fit(X, Y, steps=1000)
    assert longer.cost[-1] < 1.01 * longer.table.cost_at(longer.optimum)


def test_a_run_that_is_thrown_onto_flat_ground_is_not_thrown_further():
    rising, constant = (gdanim.fit(X, Y, lr=3000, steps=600, schedule=each) for each in ("rising", None))
    assert rising.cost[-100:].mean() < 3 * constant.cost[-100:].mean()


@pytest.mark.parametrize(
    ("options", "schedules"),
    [
        ({"l2": [0, 0.1]}, ["rising", "rising"]),
        ({"sweep": {"l2": [1e-7, 0.1]}}, ["rising", "rising"]),
        ({"l2": [0.01, 0.1]}, [None, None]),
        ({"optimizer": ["gd", "momentum"]}, [None, None]),
        ({"batch_size": [300, 30]}, [None, None]),
        ({"run": [{}, "optimizer=momentum", "optimizer=adam schedule=cosine"]}, [None, None, "cosine"]),
        ({"run": [{}, {"lr": 1}]}, [None, None]),
        ({"run": [{}, {"schedule": "constant"}]}, ["rising", None]),
    ],
)
def test_runs_that_are_compared_rise_together_unless_their_labels_say(options, schedules):
    runs = gdanim.race(X, Y, steps=40, **options)
    assert [run.schedule for run in runs] == schedules
    assert (runs[0].lengths[-1] > runs[0].lr) == (schedules[0] == "rising")
    if schedules == ["rising", None]:
        assert labels(runs) == ["rising rate", "schedule constant"]


def test_the_report_and_json_say_so_once_it_has_risen():
    assert "rising" not in run_cli("fit", "iris", "--l2", "1e-5", "--steps", 16).stdout
    assert "rising" in run_cli("fit", "iris", "--l2", "1e-5", "--steps", 17).stdout
    assert cli_json("fit", "iris", "--l2", "1e-5", "--steps", 17)["runs"][0]["schedule"] == "rising"


def test_on_separable_classes_the_rate_stays_finite():
    run = gdanim.fit(X + np.sign(X), (X[:, 0] > 0).astype(float), schedule="rising", steps=3000)
    assert run.lengths.max() == pytest.approx(10_000 * run.lr, rel=0.05)
    assert 0 <= run.cost[-1] < 1e-4


@pytest.mark.parametrize(
    "words",
    [
        ["fit", "line"],
        ["fit", "moons", "--cost", "hinge"],
        ["fit", "moons", "--hidden", "3"],
        ["fit", "moons", "--optimizer", "momentum"],
        ["fit", "moons", "--batch-size", "8"],
        ["landscape", "ravine"],
    ],
)
def test_it_is_refused_where_it_does_not_apply(words):
    assert "--schedule rising is for logistic" in refusal(*words, "--schedule", "rising")


def test_it_takes_no_numbers():
    assert "rising, with nothing after it" in refusal("fit", "moons", "--schedule", "rising:3")


@pytest.mark.usefixtures("short_seconds")
@pytest.mark.parametrize(("penalty", "names_lbfgs"), [({}, True), ({"l1": 1e-7}, False)])
def test_a_run_that_is_cut_for_time_says_so_and_its_advice_helps(penalty, names_lbfgs):
    x = X + 30 * np.random.RandomState(1).randn(len(X), 1) * [1, -1]
    run = gdanim.fit(x, Y, **penalty)
    assert "default limit" in run.notes[0] and ("lbfgs" in run.notes[0]) == names_lbfgs
    assert gdanim.fit(x, Y, steps=2 * run.steps, **penalty).cost[-1] < run.cost[-1]
    if names_lbfgs:
        assert gdanim.fit(x, Y, optimizer="lbfgs").status == "converged"
