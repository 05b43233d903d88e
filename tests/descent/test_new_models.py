"""Default rates, stops and verdicts for costs with corners, for softmax and for networks."""

import numpy as np
import pytest
from scipy.optimize import linprog
from support import run_cli, with_ones

import gdanim
from gdanim.descent import divergence, settling
from gdanim.models import piecewise_objective
from gdanim.models.table import TableObjective

KINDS = [
    {"data": "penguins", "cost": "mae"},
    {"data": "penguins", "cost": "mae", "batch_size": 16},
    {"data": "boston", "cost": "huber:0.5"},
    {"data": "moons", "cost": "hinge", "l2": 0.01, "optimizer": "momentum"},
    {"data": "iris", "l2": 0.01},
    {"data": "iris", "hidden": "4,3", "validation": 0.2},
    {"data": "moons", "hidden": 4, "cost": "hinge", "optimizer": "adam"},
    {"data": "penguins", "hidden": 3, "batch_size": 50, "l1": 0.001},
]


@pytest.mark.parametrize("options", KINDS)
def test_resuming_is_exact_and_the_costs_are_those_of_the_thetas(options):
    whole, resumed = gdanim.fit(**options, steps=130), gdanim.fit(**options, steps=47).resume(83)
    assert np.array_equal(whole.theta, resumed.theta) and np.array_equal(whole.cost, resumed.cost)
    assert whole.cost == pytest.approx(whole.problem.terrain(whole.theta), rel=1e-12)
    assert whole.cost[-1] < whole.cost[0]


@pytest.mark.parametrize("seed", range(12))
def test_absolute_error_converges_by_default_at_any_scale(seed):
    random = np.random.default_rng(seed)
    x = random.normal(size=(int(random.integers(15, 120)) | 1, 1 + seed % 2))
    y = (x.sum(axis=1) + random.standard_t(2, len(x)) + 5) * 10.0 ** random.integers(-4, 6)
    run = gdanim.fit(
        x, y, cost="mae", scale=["xy", "x"][seed % 3 == 0], optimizer=["gd", "adam"][seed % 4 == 1]
    )
    # The dual program: the line's coefficients are its constraints' prices.
    best = -linprog(
        -y / y.std(), A_eq=with_ones(x).T, b_eq=np.zeros(run.problem.size), bounds=(-1, 1)
    ).eqlin.marginals
    assert run.converged and [run.intercept, *run.coefficients] == pytest.approx(best * y.std(), rel=2e-3)


def test_the_default_schedule_can_be_typed():
    run = gdanim.fit(data="penguins", cost="mae")
    every = int(np.argmax(run.lengths < run.lr))
    typed = gdanim.fit(data="penguins", cost="mae", lr=run.lr, schedule=f"step:{every},0.5")
    assert np.array_equal(run.theta, typed.theta) and run.reason == "optimum"


def test_a_typed_rate_is_kept_and_is_told_why_it_cannot_settle():
    run = gdanim.fit(data="anscombe3", cost="mae", lr=0.1)
    assert set(run.lengths) == {0.1} and (run.status, run.reason) == ("stopped", "stalled")
    assert "corners" in run.notes[0] and "Leave out --lr" in run.notes[0]


@pytest.mark.parametrize(
    "options",
    [
        {"data": "moons"},
        {"data": "xor", "l2": 0.01},
        {"data": "penguins", "x": ["bill_depth_mm", "body_mass_g"], "y": "sex", "l2": 0.01},
    ],
)
def test_hinge_converges_by_default(options):
    run = gdanim.fit(**options, cost="hinge")
    assert run.converged and run.theta[-1] == pytest.approx(run.optimum, abs=1e-4)


def test_hinge_stops_at_a_boundary_that_costs_nothing():
    run = gdanim.fit(data="iris", positive="setosa", cost="hinge")
    assert run.converged and run.cost[-1] == 0 and "many boundaries cost nothing" in run.notes[0]


@pytest.mark.parametrize("seed", [10, 1, 2])
@pytest.mark.parametrize(
    ("data", "hidden"),
    [("moons", "8,8"), ("circles", 4), ("xor", 6), ("spiral", "16,16"), ("spiral", "8,8,8")],
)
def test_a_network_that_is_big_enough_separates_each_set_with_no_tuning(data, hidden, seed):
    run = gdanim.fit(data=data, hidden=hidden, seed=seed)
    assert (run.status, run.reason) == ("stopped", "separable") and "right class" in run.notes[0]
    assert np.array_equal(run.predict(run.dataset.x) > 0.5, run.dataset.y)


def test_a_line_on_xor_converges_and_is_said_to_have_learnt_nothing():
    run = gdanim.fit(data="xor")
    assert run.converged and "54% of the rows" in run.notes[0] and "--hidden" in run.notes[0]
    assert not any("commonest" in note for note in gdanim.fit(data="moons").notes)


def test_a_network_fits_a_curve_and_stops_when_it_has_levelled_off():
    x = np.linspace(-3, 3, 80)
    run = gdanim.fit(x, 100 + 20 * np.sin(x), hidden=6)
    assert (run.status, run.reason) == ("stopped", "level") and run.steps < 5000
    assert np.abs(run.residuals[-1]).mean() < 0.5


def test_a_network_has_converged_only_in_a_minimum():
    run = gdanim.fit(data="xor", hidden=4, l2=0.01, optimizer="lbfgs")
    assert run.converged and np.linalg.eigvalsh(run.problem.hessian(run.theta[-1])).min() > 0
    assert not gdanim.fit(data="xor", hidden=4, optimizer="adam", steps=3000).converged


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"data": "xor", "init": "zeros"}, "From zeros"),
        ({"data": "penguins", "scale": "none"}, "--scale xy"),
        ({"data": "xor", "l2": 1}, "smaller penalty"),
        ({"data": "penguins", "lr": 5}, "Diverged"),
        ({"data": "spiral", "hidden": 2}, "still falling"),
    ],
)
def test_a_network_that_fails_says_why(options, said):
    run = gdanim.fit(**{"hidden": 4} | options)
    assert not run.converged and said in run.notes[0]


def test_a_long_table_is_taken_in_blocks_with_the_same_result():
    random = np.random.default_rng(0)
    x = random.normal(size=(9000, 2))
    problem = gdanim.fit(x, x.prod(axis=1), hidden="16,16", steps=0).problem
    theta = problem.start(None, 0)
    assert problem.gradient(theta) == pytest.approx(problem.gradient(theta, np.arange(9000)))
    errors = problem.model.predict(theta, problem.inputs) - problem.training.y
    assert problem.cost_at(theta) == problem.cost_at(theta) == pytest.approx(np.mean(errors**2) / 2)


def test_a_rate_right_on_its_limit_is_not_followed_for_a_million_steps():
    run = gdanim.fit(data="penguins", lr=2)
    assert (run.status, run.steps) == ("stopped", 2000) and run.theta[-1, 0] == pytest.approx(
        -run.theta[-2, 0]
    )


@pytest.fixture
def steps_taken(monkeypatch):
    """Each gradient of a table that is taken, in a run or out of sight."""
    taken, gradient = [], TableObjective.gradient
    monkeypatch.setattr(TableObjective, "gradient", lambda *given: taken.append(1) or gradient(*given))
    return taken


def test_rehearsals_on_a_large_table_add_little_to_its_run(monkeypatch, steps_taken):
    monkeypatch.setattr(piecewise_objective, "MOST_ROW_VISITS", 10_000 * 101)
    monkeypatch.setattr(settling, "LARGE_TABLE", 700)
    random = np.random.default_rng(0)
    x = random.normal(size=(101, 6)) + 20 * random.normal(size=(101, 1))  # too narrow a crease to arrive
    run = gdanim.fit(x, x[:, 0] - x[:, 1] + random.normal(size=101), cost="mae")
    assert run.steps == 10_000 and len(steps_taken) < 1.2 * run.steps


def test_a_network_that_ends_on_a_small_bounce_is_not_run_on_unseen(monkeypatch):
    monkeypatch.setattr(divergence, "take_steps", None)
    x = ["bill_length_mm", "bill_depth_mm"]
    runs = [gdanim.fit(x, "sex", data="penguins", hidden=8, lr=lr) for lr in (2.4, 2.5, 2.7, 2.8, 3, 3.1)]
    bounced = [run for run in runs if run.cost[-2] < run.cost[-1] < run.cost[0]]
    assert bounced and all(run.status == "stopped" for run in bounced)


def test_a_network_that_overfits_is_told_to_stop_sooner_and_its_held_out_accuracy():
    words = "fit penguins --y sex --x bill_length_mm --x bill_depth_mm --hidden 16,16 --validation 0.3"
    options = {"y": "sex", "x": ["bill_length_mm", "bill_depth_mm"], "hidden": "16,16", "validation": 0.3}
    run, printed = gdanim.fit(data="penguins", **options), run_cli(*words.split()).output
    assert "Give more" not in printed and f"--steps {run.validation_cost.argmin()}," in printed
    x, y = run.dataset.x[run.held_out], run.dataset.y[run.held_out]
    assert f"held-out accuracy ends at {np.mean((run.predict(x) > 0.5) == y):.1%}" in printed


@pytest.mark.parametrize(
    ("values", "options", "is_noted"),
    [
        ([1, 2, 3] * 9, {}, True),
        (list(range(10)) * 5, {}, True),
        ([1, 2, 3] * 9, {"model": "linear"}, False),
        ([1, 2, 3] * 9, {"cost": "mae"}, False),
        ([1, 2, 3, 4, 5, 6], {}, False),
        ([1, 2.5, 3] * 9, {}, False),
        ([10, 20, 30] * 9, {}, False),
    ],
)
def test_a_line_through_what_look_like_class_numbers_names_softmax(values, options, is_noted):
    run = gdanim.fit(np.arange(len(values)), values, **options)
    assert any("--model softmax" in note for note in run.notes) == is_noted


def test_a_lucky_mini_batch_is_not_taken_for_overfitting(tmp_path):
    run = gdanim.fit(data="line", hidden=4, validation=0.2, batch_size=4, seed=0)
    assert run.validation_cost[-1] > 1.05 * run.validation_cost.min()
    assert not run.overfits and not any("overfits" in note for note in run.notes)
    log = np.column_stack([run.iterations, run.cost, run.validation_cost])
    np.savetxt(tmp_path / "log.csv", log, delimiter=",", header="step,loss,val_loss", comments="")
    assert not gdanim.replay(tmp_path / "log.csv")[0].overfits


@pytest.mark.parametrize("options", [{}, {"batch_size": 32, "epochs": 400}])
def test_a_network_that_learns_its_rows_by_heart_is_not_reassured(options):
    x = ["bill_length_mm", "bill_depth_mm"]
    run = gdanim.fit(x, "sex", data="penguins", hidden="16,16", validation=0.3, optimizer="adam", **options)
    assert run.validation_cost[-1] > 1.4 * run.validation_cost.min()
    assert run.overfits and not any("surer" in note for note in run.notes)
