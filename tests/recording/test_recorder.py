import sys

import numpy as np
import pandas as pd
import pytest
from recording.pictures import drawn_classes
from sklearn.linear_model import SGDClassifier, SGDRegressor
from support import class_data, redraw, regression_data, with_ones

import gdanim
from gdanim.recording import recorder as recorder_module
from gdanim.scene.panels.boundary import BoundaryPanel

X, Y = regression_data()


def homework(x, y, steps=50, lr=0.02):
    """Updates θ in place, with the column shapes and the column of ones that courses use."""
    recorder, theta = gdanim.Recorder(x, y), np.zeros((2, 1))
    for _ in range(steps + 1):
        error = x @ theta - y
        recorder.record(cost=(error**2).mean() / 2, predict=lambda points: points @ theta, theta=theta)
        theta[:] -= lr * x.T @ error / len(y)
    return recorder.history()


def test_a_numpy_loop_gives_gdanims_own_numbers_and_picture():
    theirs = homework(with_ones(X), Y[:, None])
    ours = gdanim.fit(X, Y, scale="none", init="zeros", lr=0.02, steps=50)
    np.testing.assert_allclose(theirs.cost, ours.cost)
    np.testing.assert_allclose(theirs.theta, ours.theta)
    pictures = [redraw(gdanim.animate(run, subtitle="").scene(), 7) for run in (theirs, ours)]
    assert np.abs(pictures[0].astype(int) - pictures[1]).max() <= 2
    assert len(gdanim.animate([theirs, ours], panels="fit,cost,contour").scene().panels) == 3


@pytest.mark.parametrize("order", [1, -1])
def test_without_predictions_the_cost_tells_the_intercept_from_the_slope(order):
    ours = gdanim.fit(X, Y, scale="none", steps=300)
    linear, other = gdanim.Recorder(X, Y), gdanim.Recorder(X, Y)
    for step, (theta, cost) in enumerate(zip(ours.theta, ours.cost, strict=True)):
        linear.record(np.sqrt(2 * cost), theta=theta[::order])
        other.record(1 / (1 + step), theta=[np.sin(step), np.cos(step)])
    assert linear.history().intercept == ours.intercept and other.history().problem is None


def test_predictions_are_sampled_at_once_and_without_theta():
    recorder, weight = gdanim.Recorder(X[:, 0], Y), np.zeros(1)
    for _ in range(3):
        recorder.record(1.0, predict=lambda x: weight * np.sin(x))
        weight[0] += 1
    record = recorder.history()
    for call in range(3):
        np.testing.assert_allclose(record.probe_at(call), call * np.sin(record.probes.points[:, 0]))
    assert record.theta is None and gdanim.animate(record).scene().run_numbers()[0].names == ["J"]


def test_scikit_learn_with_a_frame_and_its_bias_last():
    frame, model = pd.DataFrame({"rooms": X[:, 0]}), SGDRegressor(random_state=0)
    recorder = gdanim.Recorder(frame, pd.Series(Y, name="price"))
    for _ in range(5):
        model.partial_fit(frame, Y)
        recorder.record(1 - model.score(frame, Y), model.predict, theta=(model.coef_, model.intercept_))
    record = recorder.history()
    assert (record.intercept, *record.coefficients) == (*model.intercept_, *model.coef_)
    assert "price from rooms" in gdanim.animate(record).scene().title


@pytest.mark.parametrize("method", ["predict", "predict_proba", "decision_function"])
@pytest.mark.parametrize("names", [["a", "b"], [-1, 1], ["a", "b", "c"], [3, 5, 9]])
def test_regions_follow_a_classifier_however_it_answers(method, names):
    x, _ = class_data()
    y = np.array(names)[np.digitize(x[:, 0] + x[:, 1], [0, 4][: len(names) - 1])]
    model, recorder = SGDClassifier("log_loss", alpha=0.1, random_state=0).fit(x, y), gdanim.Recorder(x, y)
    recorder.record(1.0, getattr(model, method))
    record = recorder.history()
    drawn = np.array(names)[drawn_classes(record, x)]
    assert np.mean(drawn == model.predict(x)) > (0.96 if method == "predict" else 0.99)
    assert isinstance(gdanim.animate(record).scene().panels[0], BoundaryPanel)


class Tensor:
    """Like a framework's, it refuses to become an array while it is part of a graph."""

    def __init__(self, values, attached=True):
        self.values, self.attached, self.shape = np.asarray(values), attached, np.shape(values)

    def __array__(self, dtype=None, copy=None):
        assert not self.attached
        return self.values

    def detach(self):
        return Tensor(self.values, attached=False)

    def cpu(self):
        return self

    double = cpu

    def is_floating_point(self):
        return True

    def new_tensor(self, values):
        return Tensor(values)


def test_tensors_in_and_out():
    recorder = gdanim.Recorder(Tensor(X), Tensor(Y[:, None]))
    recorder.record(
        Tensor(2.0), lambda x: Tensor(x.values**2), theta=iter([Tensor([[1.0, 2.0]]), Tensor([3.0])])
    )
    record = recorder.history()
    assert record.cost.tolist() == [2] and record.theta.tolist() == [[1, 2, 3]]
    np.testing.assert_allclose(record.probe_at(0), record.probes.points[:, 0] ** 2)


def test_a_long_run_keeps_every_cost_its_early_steps_and_its_end(monkeypatch):
    monkeypatch.setattr(recorder_module, "SNAPSHOT_BYTES", 500_000)
    # Once other tests have loaded PyTorch, guarding its state makes each call ten times slower.
    monkeypatch.delitem(sys.modules, "torch", raising=False)
    recorder = gdanim.Recorder(X, Y)
    for call in range(30_002):
        recorder.record(1 / (1 + call), lambda x, call=call: x * call, theta=[call, 0, 0])
    record = recorder.history()
    assert len(record.cost) == 30_002 and record.sampled.nbytes <= 510_000
    assert record.snapshots[:16].tolist() == list(range(16)) and record.snapshots[-1] == 30_001
    assert record.theta[:, 0].tolist() == record.snapshots.tolist()


def test_a_loop_that_overflows_or_validates_now_and_then_still_renders():
    with np.errstate(all="ignore"):
        record = homework(with_ones(X), Y[:, None], steps=800, lr=5)
    assert record.status == "diverged" and np.isfinite(record.cost).all()
    recorder = gdanim.Recorder(X, Y)
    for call in range(20):
        recorder.record(20 - call, validation_cost=abs(call - 10) + 1 if call % 5 == 0 else None)
    assert recorder.history().best_iteration == 10
    for each in (record, recorder.history()):
        scene = gdanim.animate(each).scene()
        assert (redraw(scene, 0) != redraw(scene, each.steps)).any()


def test_mistakes_are_named():
    recorder = gdanim.Recorder(X, Y)
    for mistake, message in [
        (recorder.history, "Nothing is recorded"),
        (lambda: recorder.record(Y), "one number"),
        (lambda: recorder.record(1, predict=Y), "function of x"),
        (lambda: recorder.record(1, predict=lambda x: Y), "a row for each"),
        (lambda: gdanim.Recorder(X, Y[1:]), "same two or more rows"),
    ]:
        with pytest.raises(gdanim.InputError, match=message):
            mistake()


@pytest.mark.parametrize("decimals", [2, 4])
def test_a_rounded_cost_is_still_that_cost(decimals):
    ours, recorder = gdanim.fit(X, Y, scale="none", steps=200), gdanim.Recorder(X, Y)
    for theta, cost in zip(ours.theta, ours.cost, strict=True):
        recorder.record(round(float(cost), decimals), theta=theta)
    assert recorder.history().intercept == ours.intercept


@pytest.mark.parametrize("seed", range(10))
def test_logits_under_a_weighted_loss_still_decide_at_zero(seed):
    (x, y), weights = class_data(seed), np.zeros(3)
    recorder, emphasis = gdanim.Recorder(x, y), np.where(y == 1, 3.0, 1.0)
    for _ in range(300):
        logits = with_ones(x) @ weights
        cost = np.mean(emphasis * np.logaddexp(0, logits * (1 - 2 * y)))
        recorder.record(cost, predict=lambda points: with_ones(points) @ weights)
        weights[:] -= 0.1 * (emphasis * (1 / (1 + np.exp(-logits)) - y)) @ with_ones(x) / len(y)
    assert recorder.history().scores.threshold == 0


def test_hard_labels_are_not_probabilities():
    (x, y), model = class_data(), SGDClassifier(random_state=0)
    recorder = gdanim.Recorder(x, y)
    for _ in range(20):
        model.partial_fit(x, y, classes=[0, 1])
        recorder.record(np.maximum(0, 1 - (2 * y - 1) * model.decision_function(x)).mean(), model.predict)
    assert recorder.history().scores is not None
