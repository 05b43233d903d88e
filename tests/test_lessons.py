"""What each lesson gives, against values worked out independently."""

from functools import cache

import numpy as np
import pytest
from support import cli_json, redraw, run_cli

import gdanim
from gdanim.jobs import running
from gdanim.jobs.lessons import lesson_names, load_lesson


@cache
def runs(name):
    return running.fit(load_lesson(name)).runs


def digits(*values, places=6):
    return pytest.approx(values[0] if len(values) == 1 else list(values), abs=0.51 * 10.0**-places)


def test_house_prices():
    (run,) = runs("house-prices")
    assert run.steps == 57_848 and run.cost[[0, -1]] == digits(0.782293, 0.257732)
    assert run.theta[0] == digits(0.771321, 0.020752) and run.theta[-1] == digits(0.002370, 0.693263)
    assert run.problem.optimum[1] == digits(0.695360)


def test_synthetic_line():
    (run,) = runs("synthetic-line")
    assert run.theta[0] == digits(0.013002, 1.453534) and run.theta[20] == digits(1.546449, 2.963958)
    assert run.theta[40] == digits(2.262707, 3.563736) and run.problem.optimum == digits(4.215096, 2.770113)


def test_two_points_one_step_and_divergence():
    assert runs("two-points")[0].theta[10_000] == digits(100.011568, 199.992851)
    assert runs("one-step")[0].theta[1] == digits(40, 65)
    (run,) = runs("divergence")
    assert run.theta[10] == digits(-29956.67, -48453.65, places=2)
    assert run.status == "diverged" and run.stable_lr_limit == digits(0.583592)


def test_the_normal_equation_through_two_points():
    run = gdanim.fit([0.001, 2.196], [4.314825, 10.877373], scale="none")
    assert run.problem.optimum == digits(4.311835, 2.989771)


def test_three_rates():
    assert [run.status == "diverged" for run in runs("three-rates")] == [False, False, True]
    assert runs("three-rates")[0].stable_lr_limit == digits(0.484255)


def test_batch_sizes():
    _, mini, single = runs("batch-sizes")
    assert (mini.plan.rate_at(7), single.plan.rate_at(7)) == pytest.approx((200 / 1007, 5 / 57))
    for run in runs("batch-sizes"):
        assert run.theta[-1] == pytest.approx([4.215096, 2.770113], rel=0.04)


def test_feature_scaling():
    raw, scaled = runs("feature-scaling")
    assert raw.converged and scaled.converged and raw.steps > 100 * scaled.steps


def test_logistic_boundary():
    (run,) = runs("logistic-boundary")
    assert [run.intercept, *run.coefficients] == pytest.approx([-56.779365, 2.025662, 0.005276154], rel=1e-5)


def test_ridge_lasso():
    lasso, ridge = runs("ridge-lasso")
    assert lasso.theta[-1, 1] == 0 and lasso.theta[-1, 0] == digits(13 / 12)
    assert ridge.theta[-1] == digits(*np.linalg.solve([[4, 1 / 3], [1 / 3, 3.5]], [25 / 6, 17 / 12]))


def test_early_stopping():
    (run,) = runs("early-stopping")
    held = run.validation_cost
    assert min(held[0], held[-1]) > 1.5 * held[run.best_iteration] and (np.diff(run.cost) < 0).all()


def test_one_dimension():
    assert [run.theta[10, 0] for run in runs("one-dimension")] == digits(3.486784, 0.060466, 61.917364)


def test_momentum():
    assert [run.status == "diverged" for run in runs("momentum")] == [False, True, False]


def test_optimizer_race():
    for run in runs("optimizer-race"):
        assert run.theta[-1] == pytest.approx([3, 0.5], abs=0.15)


def test_saddle():
    gd, momentum, adam = (np.argmax(run.theta[:, 1] > 0.5) for run in runs("saddle"))
    assert 0 < adam < momentum < gd


def test_local_minima():
    ends = {tuple(run.theta[-1].round(2)) for run in runs("local-minima")}
    assert ends == {(3, 2), (-2.81, 3.13), (-3.78, -3.28), (3.58, -1.85)}


@pytest.mark.parametrize("name", lesson_names())
def test_every_lesson_is_listed_and_moves(name):
    lesson = load_lesson(name)
    assert any(line.split(None, 1) == [name, lesson.about] for line in run_cli("lesson").stdout.splitlines())
    scene = gdanim.animate(runs(name), **lesson.picture).scene()
    assert (redraw(scene, 0) != redraw(scene, scene.moments[-1])).any(axis=2).sum() > 2000


def test_picture_options_override_a_lessons_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (output,) = cli_json("lesson", "house-prices", "--frames", 5, "--size", "320x180", "--panels", "cost")[
        "outputs"
    ]
    assert (output["path"], output["frames"]) == ("house-prices.gif", 5)
