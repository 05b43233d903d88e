"""A run that ends short says so, and says why; a cure that it names works."""

import re

import numpy as np
import pytest
from support import class_data, cli_json, regression_data

import gdanim
from gdanim.models import least_squares, table

CRIME = {"x": "CRIM", "y": "CHAS", "data": "boston", "degree": 4}
PENGUINS = {"x": ["flipper_length_mm", "year"], "y": "body_mass_g", "data": "penguins", "scale": "none"}
HOUSES = {"x": [1, 2, 3], "y": [300, 500, 640]}


@pytest.fixture
def low_cap(monkeypatch):
    """A run that cannot arrive goes on to its cap. Causes and cures are judged against it, whatever it is."""
    for module in (table, least_squares):
        monkeypatch.setattr(module, "STEP_CAP", 30_000)


def cured(options):
    cure = gdanim.fit(**options).notes[0].partition(" Try ")[2]
    changes = {name.replace("-", "_"): value for name, value in re.findall(r"--(\S+) (\S*[^\s.,])", cure)}
    assert changes
    dropped = {"schedule"} if "without" in cure else set()
    return gdanim.fit(**{name: options[name] for name in options.keys() - dropped} | changes)


def two_alike(gap):
    x, y = regression_data(features=2)
    return {"x": np.column_stack([x[:, 0], x[:, 0] + gap * x[:, 1]]), "y": y}


def test_a_run_that_cannot_arrive_is_cut_short(low_cap):
    run = gdanim.fit(**CRIME, schedule="constant")
    assert run.status == "stopped" and run.steps == 3_000 and "short of the optimum" in run.notes[0]


@pytest.mark.parametrize(
    "options",
    [
        CRIME,
        {"x": "body_mass_g", "y": "sex", "data": "penguins", "scale": "none", "lr": 1e-7},
        {"x": "RM", "y": "MEDV", "data": "boston", "schedule": "exponential:0.5"},
        {"x": "LSTAT", "y": "MEDV", "data": "boston", "degree": 10, "basis": "powers"},
        two_alike(2e-2),
    ],
    ids=["crime", "unscaled", "schedule", "powers", "alike"],
)
def test_the_cure_converges(options, low_cap):
    assert cured(options).converged


@pytest.mark.parametrize("length", [{}, {"epochs": 20}, {"batch_size": None, "steps": 500}])
def test_a_run_that_stops_far_short_says_so_and_why(length):
    options = PENGUINS | {"batch_size": 32} | length
    note = gdanim.fit(**options).notes[0]
    assert re.search(r"far short .* R² is 0\.0\d, and could be 0\.77.* not standardised", note)
    run = cured(options)
    assert run.problem.score(run.theta[-1]) > 0.75 and not any("short" in note for note in run.notes)


def test_the_command_line_gives_the_same_note():
    words = ("--x", "flipper_length_mm", "--x", "year", "--scale", "none", "--batch-size", 32)
    assert gdanim.fit(**PENGUINS, batch_size=32).notes[0] in cli_json("fit", "penguins", *words)["notes"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"lr": 1e-5, "steps": 50}, "The rate does not suit this cost. Try --lr 0.1."),
        ({"lr": 0.5, "batch_size": 1}, "too large to settle"),
        ({"optimizer": "adamw", "weight_decay": 3}, "decay"),
        ({"lr": 0.001, "tol": 1e-4}, "--tol ended it"),
    ],
)
def test_each_cause_has_its_own_words(options, cause):
    assert cause in gdanim.fit(data="boston", **options).notes[0]


@pytest.mark.parametrize("options", [{}, {"steps": 2}, {"steps": 0}, {"batch_size": 16}])
def test_a_run_that_does_as_it_was_asked_gets_no_advice(options):
    assert gdanim.fit(data="boston", **options).notes == []


@pytest.mark.parametrize(
    "options", [{"lr": 0.1, "init": "zeros"}, {"init": [1, 2]}, {"schedule": lambda _: 0.1}]
)
def test_python_is_told_what_a_rate_applies_to(options):
    run = gdanim.fit(**HOUSES, steps=1, **options)
    assert "standardised" in run.notes[0] and run.notes[0] in repr(run)
    by_hand = gdanim.fit(**HOUSES, lr=0.1, steps=1, init="zeros", scale="none")
    assert by_hand.intercept == pytest.approx(48) and by_hand.notes == []


def test_the_forecast_is_plain_descent_exactly_and_momentum_roughly():
    data = regression_data(features=3)
    run = gdanim.fit(*data, scale="none", lr=0.002, steps=300)
    np.testing.assert_allclose(run.plan.forecast(300), run.theta[-1])
    for optimizer in ("momentum", "nesterov"):
        run = gdanim.fit(*data, scale="none", lr=0.0002, steps=2000, optimizer=optimizer)
        np.testing.assert_allclose(run.plan.forecast(2000), run.theta[-1], rtol=0.01)


def test_a_slow_run_that_can_arrive_is_left_to(low_cap):
    x, y = class_data(rows=30)
    run = gdanim.fit(x, y, lr=0.02)
    assert run.converged and run.steps > 3_300


@pytest.mark.parametrize(
    ("options", "cure"),
    [
        (PENGUINS | {"steps": 10}, "not standardised. Try --scale xy --steps 100."),
        ({"data": "boston", "lr": 1e-4, "batch_size": 100, "epochs": 1}, "Try --epochs 10 --lr 0.1."),
        ({"data": "boston", "scale": "x", "optimizer": "adam", "lr": 1e-4, "steps": 1000}, "Try --lr 1."),
        ({"data": "boston", "optimizer": "adagrad", "lr": 1e-3, "steps": 1000}, "Try --lr 0.2."),
    ],
)
def test_a_short_run_gets_a_cure_that_can_be_typed(options, cure):
    assert gdanim.fit(**options).notes[0].endswith(cure)
    run = cured(options)
    assert run.problem.score(run.theta[-1]) > run.problem.score(run.optimum) - 0.02


def test_the_cure_for_a_far_point_reaches_the_same_optimum(low_cap):
    options = {"data": {"x": [1, 2, 3, 4, 5, 6, 9999999], "y": [0, 0, 1, 0, 1, 1, 1]}, "x": "x", "y": "y"}
    run = cured(options)
    assert run.converged and [run.intercept, *run.coefficients] == pytest.approx([-4.2491, 1.21403], rel=1e-4)


def test_a_run_that_bounces_until_its_cap_is_not_blamed_on_flat_ground(monkeypatch):
    monkeypatch.setattr(least_squares, "STEP_CAP", 8_000)
    run = gdanim.fit(*regression_data(), optimizer="adam", beta2=0.745)
    assert run.reason == "steps" and "too large to settle" in run.notes[0]


@pytest.mark.parametrize("options", [{}, {"steps": 3_000}, {"batch_size": 10}])
def test_decay_is_named_however_the_run_ends(options, monkeypatch):
    monkeypatch.setattr(least_squares, "STEP_CAP", 3_000)
    run = gdanim.fit(*regression_data(), optimizer="adamw", weight_decay=5, **options)
    assert run.reason == "steps" and "AdamW's decay" in run.notes[0]


def test_decay_is_not_blamed_when_it_pulls_towards_the_optimum():
    run = gdanim.fit(*regression_data(), optimizer="adamw", init=(90, 90), lr=1e-5, steps=50)
    assert "The rate does not suit" in run.notes[0]


def test_decay_is_named_where_no_optimum_is_known():
    run = gdanim.landscape("(x - 5)^2", start=0, optimizer="adamw", weight_decay=1, lr=0.001)
    assert run.reason == "steps" and "AdamW's decay" in run.notes[0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"optimizer": "adam", "beta2": 0.745}, "to settle"),
        ({"optimizer": "adamw", "weight_decay": 3}, "decay"),
    ],
)
def test_trifling_records_do_not_keep_a_trapped_run_going(options, cause, low_cap):
    run = gdanim.fit(*regression_data(), **options)
    assert run.cost.argmin() > run.steps / 2
    assert run.reason == "stalled" and cause in run.notes[0]


def test_a_slow_run_that_is_not_trapped_goes_on(low_cap):
    assert gdanim.fit(*regression_data(), optimizer="adam", lr=1e-7).steps == 30_000
