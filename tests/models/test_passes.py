"""The quick ways to a cost and its gradient give what the plain formulas give."""

import tracemalloc

import numpy as np
import pytest
from scipy.special import expit, log_expit, log_softmax, softmax

import gdanim
from gdanim.models import passes
from gdanim.models.activations import tanh
from gdanim.models.algebra import solve_if_sound
from gdanim.models.losses.cross_entropy import CROSS_ENTROPY
from gdanim.models.losses.hinge import HINGE
from gdanim.models.losses.log_loss import LOG_LOSS, LogLoss, sigmoid

RANDOM = np.random.default_rng(5)
X = RANDOM.normal(size=(1_300, 2))
NUMBERS = X @ [1, -1] + RANDOM.normal(size=len(X))
TWO, FOUR = (NUMBERS > 0).astype(float), np.digitize(NUMBERS, [-1, 0, 1])
MODELS = [
    (TWO, {}),
    (TWO, {"cost": "hinge"}),
    (NUMBERS, {"cost": "huber"}),
    (FOUR, {"model": "softmax"}),
    (TWO, {"hidden": "3,1"}),
    (FOUR, {"model": "softmax", "hidden": 3}),
]


@pytest.mark.parametrize("spread", [1e-3, 1, 30, 1e4])
def test_log_loss_and_hinge_at_any_size_of_score(spread):
    scores, signs = spread * NUMBERS[::-1], 2 * TWO - 1
    total, slopes = LOG_LOSS.total_and_slopes(scores, TWO)
    assert total == pytest.approx(-log_expit(signs * scores).sum(), rel=1e-13)
    np.testing.assert_allclose(slopes, expit(scores) - TWO, atol=1e-15)
    total, slopes = HINGE.total_and_slopes(scores, TWO)
    assert total == pytest.approx(np.clip(1 - signs * scores, 0, None).sum(), rel=1e-13)
    assert slopes.tolist() == np.where(signs * scores < 1, -signs, 0).tolist()


@pytest.mark.parametrize("margin", [5, 20, 60, 600])
def test_a_tiny_log_loss_keeps_its_digits(margin):
    scores = (2 * TWO - 1) * (margin + np.abs(NUMBERS))
    expected = -log_expit(np.abs(scores)).sum()
    assert LOG_LOSS.totals(scores, TWO) == pytest.approx(expected, rel=1e-12, abs=0)


@pytest.mark.parametrize("spread", [0, 1, 1e4])
@pytest.mark.parametrize("order", ["C", "F"])
def test_cross_entropy_of_twenty_classes(spread, order):
    random = np.random.default_rng(0)
    scores, y = np.array(spread * random.normal(size=(20, 700)), order=order), random.integers(20, size=700)
    total, slopes = CROSS_ENTROPY.total_and_slopes(scores, y.astype(float))
    assert total == pytest.approx(-log_softmax(scores, axis=0)[y, range(700)].sum(), rel=1e-13)
    np.testing.assert_allclose(slopes, softmax(scores, axis=0) - np.eye(20)[:, y], atol=1e-15)


@pytest.mark.filterwarnings("error")
def test_activations_near_and_far():
    totals = np.array([-np.inf, -1e5, -40, -1, -1e-9, 0, 1e-9, 1, 40, 1e5, np.inf])
    np.testing.assert_allclose(tanh(totals.copy()), np.tanh(totals), rtol=0, atol=5e-16)
    np.testing.assert_allclose(sigmoid(totals), expit(totals), rtol=1e-15)


@pytest.mark.parametrize(("y", "options"), MODELS)
def test_blocks_of_rows_give_the_run_of_one_plain_pass(y, options, monkeypatch):
    monkeypatch.setattr(passes, "FEW_NUMBERS", np.inf)
    plain = gdanim.fit(X, y, lr=0.3, steps=20, **options)
    monkeypatch.undo()
    monkeypatch.setattr(passes, "ROWS_AT_ONCE", 500)
    run = gdanim.fit(X, y, lr=0.3, steps=20, **options)
    np.testing.assert_allclose(run.theta, plain.theta, atol=1e-12)
    np.testing.assert_allclose(run.cost, plain.cost, rtol=1e-12)
    # To the last bit, or a resumed run would differ from an unbroken one.
    assert run.cost.tolist() == [run.table.without_penalty().cost_at(theta) for theta in run.theta]


def test_a_step_on_many_rows_needs_no_second_pass_for_its_cost(monkeypatch):
    passed, totals = [], LogLoss.totals
    run = gdanim.fit(X, TWO, lr=0.3, steps=0)
    monkeypatch.setattr(LogLoss, "totals", lambda *given: passed.append(len(given[1])) or totals(*given))
    run.resume(64)
    assert 0 < sum(passed) <= 8


def test_the_costs_of_a_long_record_keep_no_copy_of_it(monkeypatch):
    monkeypatch.setattr(passes, "MOST_KEPT", 10_000)
    table = gdanim.fit(X[:20], TWO[:20], hidden="40,40", steps=0, lr=0.1).table
    thetas = RANDOM.normal(size=(300, table.size))
    tracemalloc.start()
    table.cost(thetas)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < thetas.nbytes / 2


def test_a_direct_solution_gives_up_on_a_nearly_singular_matrix_but_not_on_odd_units():
    units = np.array([1e-9, 1e9])
    matrix = np.array([[2.0, 1], [1, 2]]) * np.outer(units, units)
    assert solve_if_sound(matrix, 3 * units) * units == pytest.approx([1, 1])
    for corner in (1 + 1e-13, 1, 0):
        assert solve_if_sound(np.array([[1, 1], [1, corner]]), np.ones(2)) is None


@pytest.mark.parametrize("options", [{}, {"tol": 1e-3}, {"steps": 7}])
def test_a_rehearsed_run_is_the_one_that_its_schedule_gives(options):
    run = gdanim.fit(X[:50], NUMBERS[:50], cost="mae", **options)
    schedule = f"step:{run.plan.patience},0.5"
    typed = gdanim.fit(X[:50], NUMBERS[:50], cost="mae", lr=run.lr, schedule=schedule, **options)
    assert run.theta.tolist() == typed.theta.tolist() and run.reason == typed.reason
