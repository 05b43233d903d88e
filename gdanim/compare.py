"""The same model fitted by scikit-learn, for comparison."""

import warnings
from typing import Any

import numpy as np

from gdanim.descent.history import History
from gdanim.descent.problem import Problem
from gdanim.errors import InputError

EXACT = {"tol": 1e-10, "max_iter": 10_000}  # for the estimators that iterate
NO_PENALTY = 1e12  # as C, which scikit-learn divides its penalty by


def scikit_learn_fits(run: History) -> dict[str, dict[str, Any]]:
    """Its exact and its stochastic estimator, on the training rows, with the same penalty."""
    assert isinstance(run.problem, Problem)
    problem, model = run.problem, run.problem.settings
    if not (model.l1 or model.l2):  # then scaling changes no optimum, and its SGD needs it
        problem = problem.with_settings(scale="xy")
    terms, target = problem.objective.design[:, model.intercept :], problem.objective.y
    fits = {}
    for estimator in _estimators(problem, run.plan.settings.seed):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the table shows how far it got
            try:
                estimator.set_params(fit_intercept=model.intercept).fit(terms, target)
            except ValueError:  # how its SGD reports an overflow
                raise InputError(
                    "--compare: scikit-learn overflows on these features. Use --scale xy."
                ) from None
        plain = problem.plain(np.append(np.ravel(estimator.intercept_)[: model.intercept], estimator.coef_))
        fits[type(estimator).__name__] = {
            "intercept": plain[0],
            "coefficients": plain[1:],
            "accuracy" if problem.logistic else "r2": float(estimator.score(terms, target)),
        }
    return fits


def _estimators(problem: Problem, seed: int) -> list[Any]:
    try:
        from sklearn import linear_model
    except ImportError:
        raise InputError("--compare needs scikit-learn: pip install scikit-learn") from None
    model = problem.settings
    # Its squared error is always halved, so against our mse a penalty weighs half as much.
    strength = (model.l1 + model.l2) / (2 if model.cost == "mse" and not problem.logistic else 1)
    l1_share = model.l1 / (model.l1 + model.l2) if strength else 0.0
    sgd: dict[str, Any] = {"random_state": seed}
    if strength:
        sgd |= {"penalty": "elasticnet", "alpha": strength, "l1_ratio": l1_share}
    if problem.logistic:
        exact = linear_model.LogisticRegression(
            C=1 / (problem.rows * strength) if strength else NO_PENALTY,
            l1_ratio=l1_share,
            solver="saga" if l1_share else "lbfgs",
            random_state=seed,
            **EXACT,
        )
        return [exact, linear_model.SGDClassifier("log_loss", **sgd)]
    if l1_share:
        exact = linear_model.ElasticNet(strength, l1_ratio=l1_share, **EXACT)
    else:
        exact = linear_model.Ridge(problem.rows * strength) if strength else linear_model.LinearRegression()
    return [exact, linear_model.SGDRegressor(**sgd)]
