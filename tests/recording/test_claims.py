"""A recording is called least-squares, logistic or logits only on the evidence of its cost."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from recording.pictures import claims_nothing, drawn_classes, drawn_line, last_frame, words
from sklearn.linear_model import Lasso, LogisticRegression, Perceptron, Ridge, SGDClassifier
from sklearn.metrics import hinge_loss, log_loss
from support import class_data, redraw, regression_data, with_ones

import gdanim

X, Y = regression_data(rows=200)
X = X - X.mean()


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


# Each gives the cost of some rows' scores, and its slope for each of them.
LOSSES = {
    "mse": lambda z, y: (np.mean((z - y) ** 2), 2 * (z - y)),
    "half": lambda z, y: (np.mean((z - y) ** 2) / 2, z - y),
    "sum": lambda z, y: (np.sum((z - y) ** 2), z - y),
    "rmse": lambda z, y: (np.sqrt(np.mean((z - y) ** 2)), z - y),
    "percent": lambda z, y: (100 * np.mean((z - y) ** 2) / y.var(), z - y),
    "absolute": lambda z, y: (np.mean(np.abs(z - y)), np.sign(z - y)),
    "log cosh": lambda z, y: (np.mean(np.log(np.cosh(z - y))), np.tanh(z - y)),
    "log": lambda z, y: (-np.mean(np.log(np.where(y == 1, sigmoid(z), sigmoid(-z)))), sigmoid(z) - y),
    "hinge": lambda z, y: (np.mean(np.maximum(0, 1 - z * (2 * y - 1))), (1 - 2 * y) * (z * (2 * y - 1) < 1)),
}


def loop(x, y, loss, *, steps=80, lr=0.05, batch=None, late=False, give="theta predict", link=None, seed=0):
    """`late` records the cost from before a step with the model from after it."""
    recorder, design, random = gdanim.Recorder(x, y), with_ones(x), np.random.default_rng(seed)
    theta = np.zeros(design.shape[1])

    def predict(points):
        return (link or np.asarray)(with_ones(points) @ theta)

    for _ in range(steps):
        rows = random.choice(len(y), batch or len(y), replace=False)
        cost, slopes = LOSSES[loss](design[rows] @ theta, y[rows])
        step = lr * slopes @ design[rows] / len(rows)
        theta -= step * late
        recorder.record(cost, predict if "predict" in give else None, theta if "theta" in give else None)
        theta -= step * (not late)
    return recorder.history()


@pytest.mark.parametrize("give", ["theta", "theta predict"])
@pytest.mark.parametrize("late", [False, True])
@pytest.mark.parametrize("loss", ["mse", "half", "sum", "rmse", "percent"])
def test_squared_error_in_any_convention_has_the_least_squares_optimum(loss, late, give):
    record = loop(X, Y, loss, late=late, give=give)
    np.testing.assert_allclose(record.optimum, np.polyfit(X[:, 0], Y, 1)[::-1])
    assert record.own_cost == (late or loss not in ("mse", "half"))


@pytest.mark.parametrize("batch", [None, 1, 16])
@pytest.mark.parametrize("loss", ["absolute", "log cosh"])
def test_another_loss_gets_its_line_and_no_optimum(loss, batch):
    record = loop(X, Y, loss, batch=batch, steps=300)
    assert claims_nothing(record)
    x, y = drawn_line(record)
    np.testing.assert_allclose(y, record.theta[-1] @ [np.ones_like(x), x])
    with pytest.raises(gdanim.InputError, match="contour panel needs"):
        last_frame(record, panels="contour")


@given(st.integers(0, 1000), st.sampled_from([1, 16, 64]), st.booleans())
def test_batch_costs_tell_squared_error_from_absolute(seed, batch, late):
    options = {"batch": batch, "late": late, "seed": seed, "steps": 250, "lr": 0.02, "give": "theta"}
    assert loop(X, Y, "mse", **options).problem is not None
    assert loop(X, Y, "absolute", **options).problem is None


def test_a_few_noisy_costs_are_no_evidence():
    assert loop(X, Y, "mse", batch=4, steps=8).problem is None


def test_an_epochs_mean_cost_is_evidence():
    recorder, theta, random = gdanim.Recorder(X, Y), np.zeros(2), np.random.default_rng(0)
    for _ in range(40):
        costs = []
        for rows in random.permutation(200).reshape(10, 20):
            cost, slopes = LOSSES["mse"](with_ones(X[rows]) @ theta, Y[rows])
            theta -= 0.01 * slopes @ with_ones(X[rows]) / 20
            costs.append(cost)
        recorder.record(np.mean(costs), theta=theta)
    np.testing.assert_allclose(recorder.history().optimum, np.polyfit(X[:, 0], Y, 1)[::-1])


@pytest.mark.parametrize(
    ("penalty", "exact"),
    [
        (lambda theta: 0.3 * theta[1] ** 2, Ridge(0.3 * 200)),
        (lambda theta: 0.3 * abs(theta[1]), Lasso(0.15, tol=1e-12)),
        (lambda theta: 0.3 * theta @ theta, None),
        (lambda theta: 0.3 * theta[1] ** 4, None),
    ],
)
def test_a_penalty_in_the_cost_moves_the_optimum_or_withholds_it(penalty, exact):
    recorder = gdanim.Recorder(X, Y)
    for theta in loop(X, Y, "mse").theta:
        recorder.record(np.mean((with_ones(X) @ theta - Y) ** 2) + penalty(theta), theta=theta)
    record = recorder.history()
    if exact is None:
        assert record.problem is None
    else:
        np.testing.assert_allclose(record.optimum, [exact.fit(X, Y).intercept_, *exact.coef_], rtol=1e-6)


def test_a_theta_that_does_not_give_the_predictions_is_not_a_line():
    record = loop(X, Y, "mse", link=np.tanh)
    assert claims_nothing(record) and drawn_line(record)[1].max() <= 1


def test_the_column_of_ones_may_come_last():
    design = with_ones(X)[:, ::-1]
    recorder, ours = gdanim.Recorder(design, Y), gdanim.fit(X, Y, scale="none", steps=9)
    for theta, cost in zip(ours.theta, ours.cost, strict=True):
        recorder.record(cost, theta=theta[::-1])
    np.testing.assert_array_equal(recorder.history().theta, ours.theta)


@pytest.mark.parametrize("give", ["predict", "theta", "theta predict"])
@pytest.mark.parametrize("levels", [(0, 1), (-1, 1)])
def test_a_line_fitted_to_labels_is_drawn_as_the_line(levels, give):
    x, _ = class_data(features=1)
    y = np.where(x[:, 0] > 1, levels[1], levels[0])
    record = loop(x, y, "mse", steps=400, give=give)
    across, heights = drawn_line(record)
    np.testing.assert_allclose(heights, np.polyval(np.polyfit(x[:, 0], y, 1), across), atol=1e-6)
    axes = last_frame(record).figure.axes[0]
    assert set(axes.lines[0].get_ydata()) == set(levels) and heights.max() > 1
    said = words(record)
    assert "σ" not in said and "P(" not in said
    assert ("best fit" in said) == ("theta" in give)
    if give == "predict":
        assert axes.get_ylim()[0] < heights.min() and heights.max() < axes.get_ylim()[1]


@pytest.mark.parametrize("give", ["predict", "theta predict"])
@pytest.mark.parametrize("levels", [(0, 1), (-1, 1)])
def test_a_plane_fitted_to_labels_divides_them_half_way(levels, give):
    x, codes = class_data()
    y = np.array(levels)[codes]
    record = loop(x, y, "mse", steps=400, give=give)
    fitted = with_ones(x) @ np.linalg.lstsq(with_ones(x), y)[0]
    assert (drawn_classes(record, x) == (fitted > np.mean(levels))).all()


@pytest.mark.covering
@pytest.mark.parametrize("batch", [None, 1, 32])
@pytest.mark.parametrize("link", [None, sigmoid, lambda z: z > 0, lambda z: sigmoid(np.outer(z, [-1, 1]))])
def test_log_loss_is_logistic_however_predict_answers(link, batch):
    x, y = class_data()
    record, exact = loop(x, y, "log", link=link, batch=batch, steps=300), LogisticRegression(C=1e12, tol=1e-9)
    np.testing.assert_allclose(record.optimum, np.append(exact.fit(x, y).intercept_, exact.coef_), rtol=1e-4)
    assert "p = σ(" in words(record)


@pytest.mark.parametrize("rows", [120, 6000])
def test_logits_become_probabilities_and_margins_stay_as_they_are(rows):
    x, y = class_data(features=1, rows=rows)
    for loss, shown in (("log", sigmoid), ("hinge", np.asarray)):
        intercept, slope = loop(x, y, loss, lr=0.3, give="theta").theta[-1]
        record = loop(x, y, loss, lr=0.3, give="predict")
        across, heights = drawn_line(record)
        np.testing.assert_allclose(heights, shown(intercept + slope * across))
        assert claims_nothing(record) == (loss == "hinge")


@pytest.mark.covering
@pytest.mark.parametrize("method", ["predict", "decision_function"])
@pytest.mark.parametrize("cost", ["hinge", "error rate"])
@pytest.mark.parametrize("kind", [SGDClassifier, Perceptron])
def test_a_margin_classifier_keeps_its_own_boundary(kind, cost, method):
    x, y = class_data()
    model, recorder = kind(random_state=0), gdanim.Recorder(x, y)
    for _ in range(20):
        model.partial_fit(x, y, classes=[0, 1])
        value = hinge_loss(y, model.decision_function(x)) if cost == "hinge" else 1 - model.score(x, y)
        recorder.record(value, getattr(model, method), theta=(model.coef_, model.intercept_))
    record = recorder.history()
    assert claims_nothing(record)
    assert np.mean(drawn_classes(record, x) == model.predict(x)) >= (0.97 if method == "predict" else 1)


@pytest.mark.parametrize("epsilon", [0, 1e-15, 1e-7, 1e-5])
def test_log_loss_that_saturates_on_unscaled_data_is_still_logistic(epsilon):
    x, y = class_data()
    x, theta = 15 * x + 50, np.zeros(3)
    recorder = gdanim.Recorder(x, y)
    with np.errstate(all="ignore"):
        for _ in range(100):
            p = sigmoid(with_ones(x) @ theta)
            recorder.record(
                -np.mean(y * np.log(p + epsilon) + (1 - y) * np.log(1 - p + epsilon)), theta=theta
            )
            theta -= 0.01 * (p - y) @ with_ones(x) / len(y)
    record = recorder.history()
    assert record.problem.classifies and (record.steps, record.status) == (99, "stopped")


def test_scikit_learns_logistic_regression_is_recognised():
    x, y = class_data()
    model, recorder = SGDClassifier("log_loss", learning_rate="constant", eta0=0.01), gdanim.Recorder(x, y)
    for _ in range(5):
        model.partial_fit(x, y, classes=[0, 1])
        theta = (model.coef_, model.intercept_)
        recorder.record(log_loss(y, model.predict_proba(x)), model.predict_proba, theta)
    np.testing.assert_allclose(recorder.history().predict(x), model.predict_proba(x)[:, 1])


def test_a_perceptrons_signs_start_at_zero():
    x, codes = class_data()
    y, theta, recorder = 2 * codes - 1, np.zeros(3), gdanim.Recorder(x, 2 * codes - 1)

    def predict(points):
        return np.sign(with_ones(points) @ theta)

    for row in range(41):
        theta += (row > 0) * y[row] * with_ones(x)[row] * (y[row] * with_ones(x)[row] @ theta <= 0)
        recorder.record(np.mean(predict(x) != y), predict)
    record = recorder.history()
    assert claims_nothing(record) and record.scores.threshold == 0
    assert np.mean(drawn_classes(record, x) == (with_ones(x) @ theta > 0)) > 0.96


@pytest.mark.parametrize("features", [1, 2, 3])
def test_scores_and_probabilities_race_without_sharing_an_axis(features):
    x, y = class_data(features=features)
    runs = [loop(x, y, loss, give="predict") for loss in ("log", "hinge")]
    scene = last_frame(runs, panels="fit", residuals=True, trail=True)
    assert len(scene.panels) == (1 if features == 2 else 2)
    assert (redraw(scene, 0) != redraw(scene, 79)).any()


@pytest.mark.parametrize("names", [np.arange(26), np.array(list("abcdefghijklmnopqrstuvwxyz"))])
@pytest.mark.parametrize(
    "answer", [lambda x, names: np.ones((len(x), 26)), lambda x, names: names[:1].repeat(len(x))]
)
def test_too_many_classes_names_the_limit(names, answer):
    recorder = gdanim.Recorder(X, names[np.arange(200) % 26])
    with pytest.raises(gdanim.InputError, match="26 classes; the limit is 20"):
        recorder.record(1.0, lambda x: answer(x, names))


def test_whole_numbers_are_probed_between_unless_they_are_indices():
    x, table = np.arange(8), np.arange(8.0) ** 2
    line, lookup = gdanim.Recorder(x, table), gdanim.Recorder(x, table)
    line.record(1.0, lambda x: 3 * x)
    lookup.record(1.0, lambda x: table[x])
    across, heights = drawn_line(line.history())
    np.testing.assert_allclose(heights, 3 * across)
    assert set(drawn_line(lookup.history())[1]) == set(table)
