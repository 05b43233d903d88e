"""The same model fitted by scikit-learn, for comparison."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np

from gdanim.descent.history import History
from gdanim.descent.problem import Problem
from gdanim.errors import InputError


def scikit_learn_fits(run: History) -> dict[str, dict[str, Any]]:
    """Its exact and its stochastic estimator, on the standardised training rows, without our penalties."""
    try:
        from sklearn import linear_model
    except ImportError:
        raise InputError("--compare needs scikit-learn: pip install scikit-learn") from None
    assert isinstance(run.problem, Problem)
    seed, intercept = run.plan.settings.seed, run.problem.settings.intercept
    problem = Problem(run.problem.dataset, replace(run.problem.settings, scale="xy"), seed)
    if problem.logistic:  # by default it has a penalty of its own, which the huge C removes
        estimators = [
            linear_model.LogisticRegression(C=1e12, tol=1e-8, max_iter=1000),
            linear_model.SGDClassifier("log_loss", random_state=seed),
        ]
    else:
        estimators = [linear_model.LinearRegression(), linear_model.SGDRegressor(random_state=seed)]
    terms, target = problem.objective.design[:, intercept:], problem.objective.y
    fits = {}
    for estimator in estimators:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the table shows how far it got
            estimator.set_params(fit_intercept=intercept).fit(terms, target)
        plain = problem.plain(np.append(np.ravel(estimator.intercept_)[:intercept], estimator.coef_))
        fits[type(estimator).__name__] = {
            "intercept": plain[0],
            "coefficients": plain[1:],
            "accuracy" if problem.logistic else "r2": float(estimator.score(terms, target)),
        }
    return fits
