"""Costs alone, step=, every=, a validation cost on its own, and smoothing."""

import numpy as np
import pytest
from recording.pictures import last_frame, words
from support import class_data, regression_data

import gdanim
from gdanim.recording import recorder as recorder_module
from gdanim.story.smoothing import running_mean

X, Y = regression_data()


def costs_alone(costs, **options):
    recorder = gdanim.Recorder(**options)
    for cost in costs:
        recorder.record(cost)
    return recorder.history()


def noisy_costs(count=600, seed=0):
    return (0.3 + 2 * np.exp(-np.arange(count) / 90)) * np.random.default_rng(seed).gamma(9, 1 / 9, count)


def test_costs_alone_are_drawn_and_judged():
    run = costs_alone([4.0, 2, np.float32(1)])
    assert (run.cost.tolist(), run.status, run.dataset, run.theta) == ([4, 2, 1], "stopped", None, None)
    assert "J = 1.00" in words(run) and len(last_frame(run).panels) == 1
    assert costs_alone(2.0 ** np.arange(20)).status == "diverged"
    assert costs_alone(noisy_costs()).status == "stopped"


def test_theta_without_data_is_drawn_beside_the_cost():
    recorder = gdanim.Recorder()
    for step in range(5):
        recorder.record(1 / (1 + step), theta=[step, -step])
    assert "θ₁" in words(recorder.history())


def test_each_kind_of_cost_keeps_its_own_steps():
    recorder = gdanim.Recorder()
    for step in (10, 20, 30):
        recorder.record(100 / step, step=step)
    for step, cost in ((15, 9.0), (25, 6.0), (35, 7.0)):  # late, as from another process
        recorder.record(validation_cost=cost, step=step)
    run = recorder.history()
    assert (run.iterations.tolist(), run.validation_iterations.tolist()) == ([10, 20, 30], [15, 25, 35])
    assert (run.steps, run.best_iteration) == (35, 25) and "not finite" not in repr(run)
    said = words(run)
    assert all(each in said for each in ("step 35", "training 3.33", "validation 7.00"))
    scene = gdanim.animate(run).scene()
    assert not any("validation" in each.get_text() for each in scene.readouts)  # there is none yet


def test_a_validation_cost_with_no_step_joins_the_latest():
    recorder = gdanim.Recorder()
    recorder.record(validation_cost=9.0)
    for step in range(6):
        recorder.record(6.0 - step)
        if step % 3 == 2:
            recorder.record(validation_cost=8.0 - step)
    run = recorder.history()
    assert run.iterations.tolist() == list(range(6))
    np.testing.assert_array_equal(run.validation_cost, [9, np.nan, 6, np.nan, np.nan, 3])


@pytest.mark.parametrize("data", [(X, Y), class_data(), class_data(rows=900, features=5)])
@pytest.mark.parametrize(
    ("steps", "kept"), [(range(201), [0, 50, 100, 150, 200]), (range(7, 170, 7), [7, 56, 105, 154])]
)
def test_predict_runs_only_when_its_answer_is_kept(data, steps, kept):
    recorder, asked = gdanim.Recorder(*data, every=50), []
    for step in steps:
        recorder.record(1.0, lambda x, step=step: asked.append(step) or x[:, 0] + step, step=step)
    run = recorder.history()
    assert asked[1:] == run.snapshots.tolist() == kept and len(run.cost) == len(steps)
    np.testing.assert_allclose(run.probe_at(kept[-1]), run.probes.points[:, 0] + kept[-1])


def test_a_full_recorder_asks_less_often(monkeypatch):
    monkeypatch.setattr(recorder_module, "SNAPSHOT_BYTES", 100_000)
    recorder, asked = gdanim.Recorder(X, Y, every=2), []
    for step in range(4_000):
        recorder.record(1.0, lambda x, step=step: asked.append(step) or x * step)
    assert len(asked) < 200 and recorder.history().sampled.nbytes < 110_000


@pytest.mark.parametrize("keep", [False, True])
def test_a_model_from_before_the_end_says_so(keep):
    ours, recorder = gdanim.fit(X, Y, scale="none", steps=59), gdanim.Recorder(X, Y, every=10)
    for step, (theta, cost) in enumerate(zip(ours.theta, ours.cost, strict=True)):
        recorder.record(cost, theta=theta, step=100 + 2 * step, keep=keep and step == 59)
    run = recorder.history()
    assert run.coefficients == ours.theta[59 if keep else 55, 1]
    assert ("model of step 210" in words(run)) == bool(run.notes) == (not keep)
    assert run.cost_at(103) == pytest.approx(ours.cost[1:3].mean())  # on the curve, though θ was not kept


def test_a_model_may_come_with_the_validation_cost_alone():
    recorder = gdanim.Recorder(*class_data())
    for step in range(30):
        recorder.record(1 / (1 + step))
        if step % 10 == 9:
            recorder.record(validation_cost=0.5, predict=lambda x: (x[:, 0] > 1).astype(int))
    assert recorder.history().snapshots.tolist() == [9, 19, 29]


def test_mistakes_are_named_and_lose_nothing():
    recorder = gdanim.Recorder()
    recorder.record(1.0, step=5)
    for mistake, message in [
        (recorder.record, "cost= or a validation_cost="),
        (lambda: recorder.record(1, step=5), "must rise.*start of training"),
        (lambda: recorder.record(1, validation_cost=[1, 2]), "one number"),
        (lambda: recorder.record(1, step=6.5), "whole number"),
        (lambda: recorder.record(1, step=-1), "whole number"),
        (lambda: recorder.record(1, predict=abs), "needs the data"),
        (lambda: gdanim.Recorder(X), "both x and y"),
        (lambda: gdanim.Recorder(every=0), "whole number from 1"),
    ]:
        with pytest.raises(gdanim.InputError, match=message):
            mistake()
    assert recorder.history().iterations.tolist() == [5]


@pytest.mark.parametrize("seed", range(20))
def test_the_mean_is_over_the_last_steps(seed):
    random = np.random.default_rng(seed)
    steps, window = random.integers(1, 5, 200).cumsum(), int(random.integers(2, 900 if seed % 2 else 40))
    values = random.lognormal(size=200) * np.geomspace(1e20, 1e-20, 200)
    values[random.integers(1, 200, 5)] = np.nan
    plain = [np.nanmean(np.append(values[(steps > s - window) & (steps < s)], v)) if v == v else v
             for s, v in zip(steps, values, strict=True)]  # fmt: skip
    np.testing.assert_allclose(running_mean(steps, values, window), plain, rtol=1e-12)


@pytest.mark.parametrize(("smooth", "window"), [(None, 20), (7, 7), (1, 1)])
def test_the_printed_cost_is_the_dot_on_the_mean_with_the_raw_cost_behind(smooth, window):
    costs = noisy_costs()
    scene = last_frame(costs_alone(costs), smooth=smooth)
    lines = [each.get_ydata() for each in scene.moving if hasattr(each, "get_ydata") and each.get_visible()]
    (dot,), shown = (each for each in lines if len(each) == 1), [each.get_text() for each in scene.readouts]
    assert dot[0] == pytest.approx(costs[-window:].mean()) and f"J = {dot[0]:.3f}" in shown
    assert any(np.array_equal(line[: len(costs)], costs) for line in lines)
    assert (f"smoothed: mean of {window} steps" in shown) == (window > 1)


def test_only_a_noisy_recorded_cost_is_smoothed_unasked():
    steps = np.arange(600)
    for run in (
        costs_alone(np.exp(-steps / 90)),
        costs_alone(np.exp(-steps / 90) * (2 + np.sin(steps / 5))),
        costs_alone(1 + np.exp(-steps / 20) + 1e-7 * noisy_costs()),
        costs_alone(noisy_costs(30)),
        gdanim.fit(X, Y, batch_size=1, lr=0.3, steps=300),
    ):
        assert "smoothed" not in words(run)
    assert "smoothed" in words([costs_alone(noisy_costs(seed=seed)) for seed in (1, 2)])
