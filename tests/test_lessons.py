"""What each lesson gives, against values worked out independently."""

import numpy as np
import pytest
from lessons import alternates, digits, lengths, runs, scene_of, stops
from scene.looking import said_in
from support import cli_json, redraw, run_cli

import gdanim
from gdanim.errors import InputError
from gdanim.jobs import running
from gdanim.jobs.lessons import adapted, lesson_names, load_lesson
from gdanim.registries import OPTIMIZERS


def test_what_is_cost():
    (run,) = runs("what-is-cost")
    x, y = run.dataset.x[:, 0], run.dataset.y
    assert len(y) == 12 and run.cost[0] == pytest.approx(np.mean((4.2 + 0.1 * x - y) ** 2))
    assert run.cost[-1] == pytest.approx(np.mean((np.polyval(np.polyfit(x, y, 1), x) - y) ** 2), abs=1e-4)


def test_house_prices():
    (run,) = runs("house-prices")
    assert run.steps == 57_848 and run.cost[[0, -1]] == digits(0.782293, 0.257732)
    assert run.theta[0] == digits(0.771321, 0.020752) and run.theta[-1] == digits(0.002370, 0.693263)
    assert run.problem.optimum[1] == digits(0.695360)
    assert (np.diff(run.cost) < 0).all() and round(run.coefficients[0]) == 9


def test_synthetic_line():
    (run,) = runs("synthetic-line")
    assert run.theta[0] == digits(0.013002, 1.453534) and run.theta[20] == digits(1.546449, 2.963958)
    assert run.theta[40] == digits(2.262707, 3.563736) and run.problem.optimum == digits(4.215096, 2.770113)
    assert (np.diff(lengths(run)) < 0).all()


def test_two_points():
    (run,) = runs("two-points")
    assert run.theta[10_000] == digits(100.011568, 199.992851)
    assert lengths(run)[stops("two-points")[3]] < lengths(run)[0] / 100
    assert np.linalg.norm(run.theta[2000] - (100, 200)) > 4


def test_one_step():
    (run,) = runs("one-step")
    assert run.problem.gradient(run.theta[0]) == digits(-400, -650) and run.theta[1] == digits(40, 65)
    assert stops("one-step")[:3] == [0, 0, 1] and (np.diff(lengths(run)) < 0).all()


@pytest.mark.parametrize("name", ["two-points", "one-step", "divergence"])
def test_a_lesson_whose_cost_is_halved_says_so_first(name):
    assert runs(name)[0].cost[0] == pytest.approx((300**2 + 500**2) / 2 / 2)
    assert "J is half" in load_lesson(name).picture["beat"][0]["say"]


def test_divergence():
    (run,) = runs("divergence")
    assert run.theta[10] == digits(-29956.67, -48453.65, places=2)
    assert run.status == "diverged" and run.stable_lr_limit == digits(0.583592)
    assert alternates(run.theta[:, 1] - 200) and (np.diff(lengths(run)) > 0).all()
    assert run.cost[1:] / run.cost[:-1] == pytest.approx(3, abs=0.05)


def test_the_normal_equation_through_two_points():
    run = gdanim.fit([0.001, 2.196], [4.314825, 10.877373], scale="none")
    assert run.problem.optimum == digits(4.311835, 2.989771)


def test_three_rates():
    assert [run.status == "diverged" for run in runs("three-rates")] == [False, False, True]
    assert runs("three-rates")[0].stable_lr_limit == digits(0.484255)
    slow, right, fast = runs("three-rates")
    lowest = slow.problem.cost_at(slow.optimum)
    assert right.cost[stops("three-rates")[1]] < 1.5 * lowest and slow.cost[-1] > 2.5 * lowest
    assert alternates(fast.residuals[:].mean(axis=1))


def test_batch_sizes():
    full, mini, single = runs("batch-sizes")
    assert [run.steps for run in (full, mini, single)] == [stops("batch-sizes")[3], 250, 5000]
    assert (np.diff(full.cost) < 0).all() and (np.diff(single.cost[: stops("batch-sizes")[2] + 1]) > 0).any()
    assert all(run.theta[-1] == pytest.approx([4.215096, 2.770113], abs=0.02) for run in (mini, single))
    assert (mini.plan.rate_at(7), single.plan.rate_at(7)) == pytest.approx((200 / 1007, 5 / 57))
    assert [single.plan.rate_at(step) for step in (0, 4999)] == digits(0.1, 0.001, places=4)
    for run in runs("batch-sizes"):
        assert run.theta[-1] == pytest.approx([4.215096, 2.770113], rel=0.04)


def test_feature_scaling():
    raw, scaled = runs("feature-scaling")
    assert raw.converged and scaled.converged and raw.steps > 100 * scaled.steps
    assert stops("feature-scaling")[2] == scaled.steps and raw.stable_lr_limit < scaled.stable_lr_limit / 30
    assert raw.coefficients == pytest.approx(scaled.coefficients, rel=1e-4)
    assert scaled.theta[1] == pytest.approx(0.9 * scaled.optimum, rel=0.01)


def test_logistic_boundary():
    (run,) = runs("logistic-boundary")
    assert [run.intercept, *run.coefficients] == pytest.approx([-56.779365, 2.025662, 0.005276154], rel=1e-5)
    steps = [0, stops("logistic-boundary")[2], run.steps]
    assert ((run.predictions[steps] > 0.5) == run.dataset.y).mean(axis=1) == digits(0.5, 0.9, 0.9, places=1)


def test_ridge_lasso():
    lasso, ridge = runs("ridge-lasso")
    assert lasso.theta[-1, 1] == 0 and lasso.theta[-1, 0] == digits(13 / 12)
    assert ridge.theta[-1] == digits(*np.linalg.solve([[4, 1 / 3], [1 / 3, 3.5]], [25 / 6, 17 / 12]))
    assert not lasso.theta[stops("ridge-lasso")[2] :, 1].any() and ridge.theta[-1, 1] == digits(
        0.31, places=2
    )


def test_early_stopping():
    (run,) = runs("early-stopping")
    held, (_, early, best, _, _) = run.validation_cost, stops("early-stopping")
    assert best == held.argmin() and (np.diff(held[: early + 1]) < 0).all()
    assert min(held[0], held[-1]) > 1.5 * held[run.best_iteration] and (np.diff(run.cost) < 0).all()


def test_one_dimension():
    assert [run.theta[10, 0] for run in runs("one-dimension")] == digits(3.486784, 0.060466, 61.917364)
    fast = runs("one-dimension")[2]
    assert alternates(fast.theta[:, 0]) and (np.diff(fast.cost) > 0).all()


def test_momentum_step():
    (run,) = runs("momentum-step")
    pushes, carries = -0.3 * run.theta[1:-1] * (0.2, 4), 0.5 * np.diff(run.theta, axis=0)[:-1]
    assert run.theta[1] == digits(-4.7, 0.4) and run.theta[2:] == pytest.approx(
        run.theta[1:-1] + carries + pushes
    )
    along, across = (pushes * carries).T
    assert (along > 0).all() and across[stops("momentum-step")[3] - 1] < 0
    assert (np.diff(run.theta[1:, 0]) > pushes[:, 0]).all()


def test_momentum():
    assert [run.status == "diverged" for run in runs("momentum")] == [False, True, False]
    slow, thrown, damped = runs("momentum")
    assert alternates(slow.theta[:, 1]) and (np.diff(slow.cost) < 0).all()
    assert damped.cost[stops("momentum")[3]] < slow.cost[stops("momentum")[3]]
    assert (np.diff(thrown.cost) > 0).all() and damped.theta[-1] == pytest.approx([0, 0], abs=0.01)


def test_optimizer_race():
    for run in runs("optimizer-race"):
        assert run.theta[-1] == pytest.approx([3, 0.5], abs=0.15)
    race, (_, overshot, leading, _) = runs("optimizer-race"), stops("optimizer-race")
    assert race[1].theta[overshot, 1] < -1
    winners = [min(race, key=lambda run: run.cost[step]).optimizer for step in (leading, -1)]
    assert winners == ["momentum", "adam"]
    assert gdanim.landscape("beale", optimizer="adam", lr=0.01, steps=400).cost[-1] > race[1].cost[-1]


def test_saddle():
    gd, momentum, adam = (np.argmax(run.theta[:, 1] > 0.5) for run in runs("saddle"))
    assert 0 < adam < momentum < gd
    _, turned, overtaken, stalled, _ = stops("saddle")
    assert adam <= turned < momentum
    gd, momentum, adam = runs("saddle")
    assert momentum.cost[overtaken] < adam.cost[overtaken] and momentum.theta[:overtaken, 0].max() > 1
    assert lengths(gd)[stalled] < lengths(gd)[0] / 30 and gd.cost[-1] < -2


def test_local_minima():
    ends = {tuple(run.theta[-1].round(2)) for run in runs("local-minima")}
    assert ends == {(3, 2), (-2.81, 3.13), (-3.78, -3.28), (3.58, -1.85)}
    assert len(runs("local-minima")) == 16
    for run in runs("local-minima"):
        assert (np.sign(run.theta[-1]) == np.sign(run.theta[0])).all() and run.cost[-1] < 1e-4


def test_every_lesson_is_listed():
    listed = [line.split(None, 1) for line in run_cli("lesson").stdout.splitlines()]
    assert listed == [[name, load_lesson(name).about] for name in lesson_names()]


def test_picture_options_override_a_lessons_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (output,) = cli_json("lesson", "house-prices", "--frames", 5, "--size", "320x180", "--panels", "cost")[
        "outputs"
    ]
    assert (output["path"], output["frames"]) == ("house-prices.gif", 5)


@pytest.mark.parametrize("name", lesson_names())
@pytest.mark.slow
def test_every_lesson_moves_and_says_a_few_single_lines_in_under_half_a_minute(name):
    scene = scene_of(name)
    said = [beat.say for beat in scene.beats()]
    assert 3 <= len(said) <= 5 and 15 <= scene.timeline.seconds <= 30
    for stop, say in zip(scene.timeline.stops, said, strict=True):
        assert say in said_in(scene, scene.timeline[stop.held]) and "{" not in say
    assert (redraw(scene, 0) != redraw(scene, scene.moments[-1])).any(axis=2).sum() > 2000


def test_captions_follow_the_language_the_symbols_and_a_courses_words():
    said = [beat.say for beat in scene_of("what-is-cost", language="de", symbols="J=L").beats()]
    assert said[3] == "Die Kosten L sind die mittlere Fläche der Quadrate: 3,154."
    said = [beat.say for beat in scene_of("what-is-cost", words="cost=loss").beats()]
    assert said[3] == "The loss J is the squares' average area: 3.154."


@pytest.mark.parametrize(
    "typed",
    [{"beats": False}, {"panels": "cost"}, {"panels": "contour"}, {"split": "contour"}, {"optimum": False},
     {"squares": False}, {"anatomy": True}, {"xlim": "0,1"}, {"explain": True},
     {"beat": 'at = 3, say = "Mine."'}],
)  # fmt: skip
def test_an_option_that_could_falsify_the_captions_drops_them(typed):
    said = [beat.say for beat in scene_of("what-is-cost", **typed).beats()]
    assert "Twelve points. Which line fits them best?" not in said
    assert bool(said) == bool(typed.keys() & {"explain", "beat"})


def test_training_options_and_a_style_drop_them_too_and_looks_do_not(tmp_path):
    lesson, style = load_lesson("house-prices"), tmp_path / "course.toml"
    style.write_text('panels = ["cost"]')
    for typed in ({"lr": 0.1}, {"x": "LSTAT"}, {"missing": "50"}, {"style": str(style)}):
        assert "beat" not in adapted(lesson, typed).picture
    for typed in ({"theme": "dark"}, {"optimum": True}, {"explain": False}, {"squares": True}):
        assert "beat" in adapted(lesson, typed).picture


@pytest.mark.parametrize(
    "name", ["momentum-step", "momentum-sweep", "line-search", "newton-race", "batch-sizes"]
)
def test_a_lessons_way_of_descending_gives_way_to_any_optimizer(name):
    for optimizer in OPTIMIZERS:
        # A sweep of momenta is tried at one rate, to be brief.
        typed = {"optimizer": optimizer, "steps": 1} | ({"lr": 0.1} if "sweep" in name else {})
        assert {run.optimizer for run in running.fit(adapted(load_lesson(name), typed)).runs} == {optimizer}


def test_a_pace_that_was_chosen_for_a_search_or_a_schedule_goes_with_it():
    job = adapted(load_lesson("newton-race"), {"optimizer": "adam"})
    assert job.run == ({"optimizer": "adam"},) and job.training == {"init": [-1.2, 1]}
    job = adapted(load_lesson("batch-sizes"), {"line_search": "exact"})
    (run,) = running.fit(job).runs
    assert run.converged and run.steps < 50


def test_in_the_users_race_each_run_keeps_what_suits_it():
    job = adapted(load_lesson("newton-race"), {"optimizer": ["gd", "adam"], "steps": 1})
    assert [bool(run.plan.search) for run in running.fit(job).runs] == [True, False]
    job = adapted(load_lesson("momentum-step"), {"optimizer": ["gd", "adam"]})
    assert [run.optimizer for run in running.fit(job).runs] == ["gd", "adam"]


@pytest.mark.parametrize(
    ("name", "typed", "words"),
    [
        ("line-search", {"optimizer": "adam", "line_search": "exact"}, "leads downhill"),
        ("ridge-lasso", {"optimizer": "newton"}, "L1 has a corner"),
    ],
)
def test_neither_the_users_own_settings_nor_a_lessons_cost_give_way(name, typed, words):
    with pytest.raises(InputError, match=words):
        running.fit(adapted(load_lesson(name), typed))


def test_a_caption_joins_a_lessons_own():
    before, after = (
        [beat.say for beat in scene_of("one-step", **typed).beats()]
        for typed in ({}, {"caption": "1: Mine."})
    )
    after.remove("Mine.")
    assert after == before and len(before) > 2
