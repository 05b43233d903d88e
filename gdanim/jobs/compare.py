"""The same model fitted by scikit-learn, for comparison."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np

from gdanim.errors import InputError
from gdanim.models.assembly import objective_for
from gdanim.models.losses.log_loss import LOG_LOSS
from gdanim.models.table import TableObjective

EXACT = {"tol": 1e-10, "max_iter": 10_000}  # for the estimators that iterate
NO_PENALTY = 1e12  # as C, which scikit-learn divides its penalty by


def scikit_learn_fits(table: TableObjective, seed: int) -> dict[str, dict[str, Any]]:
    """Its exact and its stochastic estimator, on the training rows, with the same penalty."""
    model = table.settings
    if not (table.has_coefficients and (table.loss.is_quadratic or table.loss == LOG_LOSS)):
        raise InputError("--compare is for least squares and logistic regression.")
    if not (model.l1 or model.l2):  # then scaling changes no optimum, and its SGD needs it
        table = objective_for(table.dataset, replace(table.asked, scale="xy"), seed)
    terms, target = table.inputs[:, model.intercept :], table.training.y
    fits = {}
    for estimator in _estimators(table, seed):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the table shows how far it got
            try:
                estimator.set_params(fit_intercept=model.intercept).fit(terms, target)
            except ValueError:  # how its SGD reports an overflow
                raise InputError(
                    "--compare: scikit-learn overflows on these features. Use --scale xy."
                ) from None
        plain = table.coefficients.of(
            np.append(np.ravel(estimator.intercept_)[: model.intercept], estimator.coef_)
        )
        fits[type(estimator).__name__] = {
            "intercept": plain[0],
            "coefficients": plain[1:],
            table.score_name: float(estimator.score(terms, target)),
        }
    return fits


def _estimators(table: TableObjective, seed: int) -> list[Any]:
    try:
        from sklearn import linear_model
    except ImportError:
        raise InputError("--compare needs scikit-learn: pip install scikit-learn") from None
    model = table.settings
    # Its squared error is always halved, so against our mse a penalty weighs half as much.
    strength = (model.l1 + model.l2) / (1 if table.classifies else table.loss.largest_bend or 1)
    l1_share = model.l1 / (model.l1 + model.l2) if strength else 0.0
    sgd: dict[str, Any] = {"random_state": seed}
    if strength:
        sgd |= {"penalty": "elasticnet", "alpha": strength, "l1_ratio": l1_share}
    if table.classifies:
        exact = linear_model.LogisticRegression(
            C=1 / (table.rows * strength) if strength else NO_PENALTY,
            l1_ratio=l1_share,
            solver="saga" if l1_share else "lbfgs",
            random_state=seed,
            **EXACT,
        )
        return [exact, linear_model.SGDClassifier("log_loss", **sgd)]
    if l1_share:
        exact = linear_model.ElasticNet(strength, l1_ratio=l1_share, **EXACT)
    else:
        exact = linear_model.Ridge(table.rows * strength) if strength else linear_model.LinearRegression()
    return [exact, linear_model.SGDRegressor(**sgd)]
