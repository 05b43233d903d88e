"""A sweep marks a best run only where there is one, and never shows a run under another's value."""

import numpy as np
import pytest
from support import regression_data

import gdanim
from gdanim.errors import InputError
from gdanim.sweeps.outcomes import outcomes_of

X, Y = regression_data()


def rates():
    return gdanim.race(X, Y, steps=3, sweep="lr=0.1,0.5,1")


@pytest.mark.parametrize(
    "change",
    [list.reverse, list.pop, lambda runs: runs.append(runs[0]), lambda runs: runs.insert(0, runs.pop())],
)
def test_a_changed_sweep_is_a_race(change):
    runs = rates()
    change(runs)
    animation = gdanim.animate(runs)
    assert animation.scene().sweep is None
    assert animation.runs == runs


def test_a_later_change_does_not_reach_the_animation():
    runs = rates()
    animation = gdanim.animate(runs)
    runs.reverse()
    assert [run.lr for run in animation.runs] == [0.1, 0.5, 1]
    assert animation.scene().sweep.numbers(0)[0].startswith("α = 0.1:")


def test_the_scene_of_a_sweep_refuses_other_runs_and_keeps_its_own():
    scene = gdanim.animate(rates()).scene()
    with pytest.raises(InputError, match="only another sweep"):
        scene.set_runs(rates()[:2])
    assert scene.sweep.sliders[0].texts == ["0.1", "0.5", "1"]


def test_runs_that_reach_one_optimum_are_judged_by_their_steps():
    runs = gdanim.race(data="line", validation=0.3, sweep="lr=0.1,1,1.9,2.5")
    assert np.ptp([run.validation_cost[-1] for run in runs[:3]]) < 1e-5
    assert (outcomes_of(runs).kind, outcomes_of(runs).best) == ("steps", 1)
    assert outcomes_of(runs, "validation").best is None
    assert outcomes_of(runs, "cost").best is None


def test_runs_that_stop_early_still_have_a_best_validation_cost():
    runs = gdanim.race(data="line", validation=0.3, steps=3, sweep="lr=0.01,0.1,0.9")
    kind, _, best = outcomes_of(runs)
    assert (kind, best) == ("validation", np.argmin([run.validation_cost[-1] for run in runs]))


def test_the_loosest_tolerance_is_not_the_best():
    kind, steps, best = outcomes_of(gdanim.race(data="line", sweep="tol=1e-12:1e-7:4"))
    assert (kind, best) == ("steps", None)
    assert (np.diff(steps) < 0).all()


@pytest.mark.parametrize("kind", ["cost", "validation"])
def test_costs_of_different_rows_have_no_best(kind):
    assert outcomes_of(gdanim.race(data="line", validation=0.3, sweep="seed=1:4"), kind).best is None


def test_the_one_run_that_parts_the_classes_is_the_best():
    runs = gdanim.race(data="xor", hidden=4, sweep="lr=0.448,3")
    assert [run.reason for run in runs] == ["steps", "separable"]
    assert runs[0].cost[-1] < runs[1].cost[-1]
    assert outcomes_of(runs).best == 1


@pytest.mark.parametrize("formula", ["log(x)", "sqrt(x)"])
def test_a_run_that_leaves_the_domain_is_not_the_best(formula):
    runs = gdanim.race(landscape=formula, start=1, steps=100, sweep="lr=0.0001,0.001,0.1")
    assert [run.reason for run in runs] == ["steps", "steps", "domain"]
    assert outcomes_of(runs).best == 1


@pytest.mark.parametrize("seed", range(4))
def test_a_sweep_that_ends_on_the_stable_limit_marks_it_and_says_that_its_last_run_fails(seed):
    """On standardised data with one feature the limit is 2, give or take its last digit."""
    scene = gdanim.animate(gdanim.race(*regression_data(seed), sweep="lr=0.5:2:4")).scene()
    scene.update(3)
    texts = [readout.get_text().replace("\n", " ") for readout in scene.readouts]
    assert "does not arrive" in texts
    assert any("limit" in text for text in texts)
