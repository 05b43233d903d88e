import numpy as np
import pytest
from recording.pictures import words
from sklearn.linear_model import LogisticRegression
from support import class_data

import gdanim

X, TWO = class_data()
THREE = np.array(["a", "b", "c"])[np.digitize(X[:, 0] + np.random.default_rng(1).normal(size=len(X)), [0, 2])]


def test_softmax_gives_its_coefficients_as_scikit_learn_does():
    run = gdanim.fit(X, THREE, scale="none", l2=0.1)
    theirs = LogisticRegression(C=1 / (0.1 * len(X)), tol=1e-10).fit(X, THREE)
    np.testing.assert_allclose(run.coefficients, theirs.coef_, atol=1e-4)
    np.testing.assert_allclose(run.intercept - run.intercept.mean(), theirs.intercept_, atol=1e-4)
    np.testing.assert_allclose(run.predict(X[:4]), theirs.predict_proba(X[:4]), atol=1e-4)
    assert f"accuracy {theirs.score(X, THREE):.4g}" in repr(run)


@pytest.mark.parametrize("hidden", [(), (3,)])
def test_predictions_of_many_classes_index_like_an_array(hidden):
    run = gdanim.fit(X, THREE, hidden=hidden, steps=5)
    whole = np.array(run.predictions)
    assert whole.shape == run.predictions.shape == (6, len(X), 3)
    np.testing.assert_allclose(whole[-1], run.predict(X))
    for key in (2, (2, 7), (2, 7, 1), (slice(1, 4), 7), (slice(None), slice(3), 2)):
        np.testing.assert_allclose(run.predictions[key], whole[key])
    np.testing.assert_allclose(run.residuals[3], (THREE[:, None] == ["a", "b", "c"]) - whole[3])


def test_the_params_panel_names_the_class_of_each_theta():
    shown = words(gdanim.fit(X, THREE, l2=0.1), panels="params")
    assert "θ₁ a" in shown and "θ₇ c" in shown and "move most" not in shown


def test_a_hinge_gives_scores_whose_sign_is_the_class():
    run = gdanim.fit(X, TWO, cost="hinge", steps=20)
    scores = run.intercept + X @ run.coefficients
    assert run.scores.threshold == 0 and run.scores.levels.tolist() == [-1, 1]
    np.testing.assert_allclose(run.residuals[-1], 2 * TWO - 1 - scores)
