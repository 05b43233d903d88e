"""Gaps in a recorded cost, and which recordings diverge."""

import numpy as np
import pytest
from recording.pictures import drawn_line, last_frame
from support import redraw, regression_data, with_ones

import gdanim

X, Y = regression_data(rows=100)
X = (X - X.mean()) / X.std()
DESIGN = with_ones(X)


def history_of(costs, y=Y, **always):
    recorder = gdanim.Recorder(X, y)
    for cost in costs:
        recorder.record(cost, **always)
    return recorder.history()


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("places", [[6], [0], [0, 1, 2, 3], [299], [50, 51, 52, 200]])
def test_a_bad_cost_is_a_gap(bad, places):
    costs = 1 / (1 + np.arange(300.0))
    costs[places] = bad
    record = history_of(costs)
    assert (record.status, record.steps) == ("stopped", 299) and "not finite" in repr(record)
    across, heights = drawn_line(record)[:, :300]
    assert across[np.isnan(heights)].tolist() == places
    np.testing.assert_allclose(np.delete(heights, places), np.delete(costs, places))


@pytest.mark.parametrize("log_cost", [False, True])
def test_every_panel_survives_gaps_and_no_cost_is_printed_in_one(log_cost):
    ours, recorder = gdanim.fit(X, Y, scale="none", steps=30, lr=0.1), gdanim.Recorder(X, Y)
    for call, (theta, cost) in enumerate(zip(ours.theta, ours.cost, strict=True)):
        recorder.record(
            np.nan if call in (0, 7, 30) else cost, theta=theta, validation_cost=np.inf if call else 3
        )
    record = recorder.history()
    assert record.intercept == ours.intercept
    scene = last_frame(record, panels="cost,fit,contour,surface,params", log_cost=log_cost)
    assert np.isfinite(scene.moments).all() and "nan" not in scene.alt_text
    readings = []
    for moment in (0, 6, 6.5, 7, 30):
        redraw(scene, moment)
        readings.append(" | ".join(readout.get_text() for readout in scene.readouts))
    assert ["training" in each for each in readings] == [False, True, True, False, False]  # θ gives it at 6.5
    assert "nan" not in "".join(readings)


def test_a_gap_in_a_long_record_is_drawn_narrow_and_hides_no_spike():
    costs = np.ones(20_000)
    costs[[12_345, 12_350]] = np.nan, 9
    across, heights = drawn_line(history_of(costs))
    (gap,) = np.flatnonzero(np.isnan(heights))
    assert across[gap - 1 : gap + 2].tolist() == [12_344, 12_345, 12_346] and np.nanmax(heights) == 9


def test_costs_that_stay_lost_are_divergence_unless_the_model_is_sound():
    costs = [5, 4, 3, np.nan, np.nan, np.nan]
    lost = history_of(costs)
    assert (lost.status, lost.steps) == ("diverged", 2) and "not a finite number after step 2" in lost.notes[
        0
    ]
    sound = history_of(costs, theta=[1, 2, 3])
    assert (sound.status, sound.steps) == ("stopped", 5)
    with pytest.raises(gdanim.InputError, match="nothing to draw"):
        history_of([np.nan, np.inf])


def test_a_model_that_is_undefined_at_some_probes_is_still_drawn():
    across, heights = drawn_line(history_of([3, 2, 1], predict=np.log))
    np.testing.assert_allclose(heights[across > 0], np.log(across[across > 0]))


def sgd(seed, lr, steps, batch=1, kind=float, start=(0, 0), momentum=0):
    """The batch costs of a numpy loop."""
    random, theta, speed = np.random.default_rng(seed), np.array(start, kind), 0
    with np.errstate(all="ignore"):
        for rows in random.integers(100, size=(steps, batch)) if batch else [np.arange(100)] * steps:
            error = DESIGN[rows].astype(kind) @ theta - Y[rows].astype(kind)
            yield np.mean(error**2)
            speed = momentum * speed + error @ DESIGN[rows].astype(kind) / len(rows)
            theta -= lr * speed


@pytest.mark.parametrize(("steps", "batch"), [(12, 1), (30, 1), (200, 1), (30, 4)])
def test_healthy_sgd_never_diverges(steps, batch):
    best = np.linalg.lstsq(DESIGN, Y)[0]
    for seed in range(300):
        start = best * (seed % 2)  # from the optimum, the cost is all noise
        assert history_of(sgd(seed, 0.05, steps, batch, start=start)).status == "stopped", seed


def test_a_slow_pass_over_sorted_rows_is_not_divergence():
    y = np.linspace(0.01, 50, 100)
    assert history_of(0.9 * y**2, y).status == "stopped"


@pytest.mark.parametrize(
    "options",
    [
        {"lr": 2.3, "steps": 6, "batch": 0},
        {"lr": 2.05, "steps": 40, "batch": 0},
        {"lr": 5, "steps": 900, "batch": 0},
        {"lr": 5, "steps": 100, "batch": 0, "kind": np.float32},
        {"lr": 5, "steps": 33, "batch": 0, "kind": np.float32},
        {"lr": 4, "steps": 30, "batch": 0, "momentum": 0.9},
        {"lr": 3, "steps": 60},
        {"lr": 3, "steps": 30, "batch": 8},
    ],
)
def test_real_divergence_is_still_named(options):
    for seed in range(20):
        record = history_of(sgd(seed, **options))
        assert record.status == "diverged" and np.isfinite(record.cost).all(), seed


def test_climbing_log_loss_by_a_wrong_sign_is_divergence():
    y, theta, costs = 1.0 * (Y.mean() < Y), np.zeros(2), []
    for _ in range(60):
        scores = DESIGN @ theta
        costs.append(np.mean(np.logaddexp(0, scores) - y * scores))
        theta += 0.3 * (1 / (1 + np.exp(-scores)) - y) @ DESIGN / len(y)
    assert history_of(costs, y).status == "diverged"
