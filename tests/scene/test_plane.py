"""What the axes make room for, and what they are called."""

import numpy as np
import pytest
from support import regression_data

import gdanim
from gdanim.scene.panels.function_view import function_view
from gdanim.scene.panels.plane import Plane, rows_in_view
from gdanim.settings import PictureSettings
from gdanim.words.catalogue import Words

pytestmark = pytest.mark.filterwarnings("ignore::gdanim.GdanimWarning")
TWO_POINTS = {"x": [1, 2], "y": [300, 500], "scale": "none", "init": "zeros"}


def plane_of(*runs):
    return Plane(runs, PictureSettings(), Words())


def view_of(formula, *starts, settings=None, **options):
    runs = [gdanim.landscape(formula, start, **options) for start in starts]
    return function_view(runs, settings or PictureSettings())


def test_a_slice_is_named_for_its_plane_and_not_for_a_path_that_goes_elsewhere(public_data):
    run = gdanim.fit(data=public_data / "ex1data2.txt", scale="none", lr=1e-7, init="zeros", steps=100)
    plane = plane_of(run)
    assert plane.names == ["start → optimum", "sideways"]
    start, optimum = plane.project(np.array([run.theta[0], run.optimum]))
    np.testing.assert_allclose(optimum - start, [np.linalg.norm(run.optimum), 0], atol=1e-6)


def test_a_slice_for_several_starts_claims_nothing():
    x, y = regression_data(features=3)
    runs = [gdanim.fit(x, y, init=start, steps=5) for start in ([0, 0, 0, 0], [3, -2, 1, 0])]
    assert plane_of(*runs).names == ["direction 1", "direction 2"]


@pytest.mark.parametrize(
    ("formula", "start", "options"),
    [
        ("(x-1000)^2", 0, {}),
        ("(x-1e6)^2", 0, {}),
        ("(x-1000)^2-5e6", 0, {}),
        ("(x-1000)^2-5e6", 0, {"optimizer": "momentum", "lr": 1e-4, "steps": 15}),
        ("(x-50)^2+(y+70)^2-1e5", (0, 0), {"optimizer": "adam"}),
        ("x^4-200*x^2", 0.01, {}),
    ],
)
def test_a_run_that_arrives_is_in_view_to_its_end(formula, start, options):
    run = gdanim.landscape(formula, start, **options)
    assert rows_in_view(run) == run.steps + 1


@pytest.mark.parametrize(("formula", "start"), [("-x^2", 0.1), ("x^3", -1), ("saddle", None)])
def test_a_run_that_falls_for_ever_is_cut_off(formula, start):
    run = gdanim.landscape(formula, start)
    assert 3 < rows_in_view(run) <= run.steps and np.abs(run.theta[: rows_in_view(run)]).max() < 5


@pytest.mark.parametrize(("lr", "least"), [(0.6, 11), (0.8, 7), (1.5, 3)])
def test_a_diverging_run_keeps_as_many_steps_as_can_be_told_apart(lr, least):
    run = gdanim.fit(**TWO_POINTS, lr=lr, steps=10)
    low, high = np.transpose(plane_of(run).ranges)
    assert ((low < run.theta[:least]) & (run.theta[:least] < high)).all()
    assert np.abs(run.theta[1] - run.theta[0]).max() > (high - low).max() / 75


def test_a_first_step_far_out_does_not_shrink_the_bowl_to_a_point():
    run = gdanim.fit(**TWO_POINTS, lr=1000, steps=5)
    assert np.ptp(plane_of(run).ranges, axis=1).max() < 5 * np.abs(run.optimum).max()


@pytest.mark.parametrize("starts", [(-2, 2), (2,)])
def test_both_wells_are_deep_enough_to_see(starts):
    (left, right), (bottom, top) = view_of("x^4-3*x^2+x", *starts, lr=0.03)
    hill, shallow_well, deep_well = 0.084, -1.070, -3.514
    assert left < -2 and right > 2 and bottom < deep_well and top > 6
    assert hill - shallow_well > 0.09 * (top - bottom)


@pytest.mark.parametrize(
    ("formula", "start", "options", "floor"),
    [
        ("(x-1000)^2", 0, {}, (1000, 0)),
        ("(x-1e6)^2", 1e6 + 1, {"lr": 0.1, "steps": 5}, (1e6, 0)),
        ("x^2-7", 3, {"lr": 0.001, "steps": 20}, (0, -7)),
        ("abs(x)", 2.3, {"lr": 0.5, "steps": 2}, (0, 0)),
        ("1/x+x", 4, {"lr": 0.5}, (1, 2)),
        ("exp(x)-2*x", 3, {}, (np.log(2), 2 - 2 * np.log(2))),
    ],
)
def test_the_way_from_the_start_to_the_valley_fills_the_view(formula, start, options, floor):
    run = gdanim.landscape(formula, start, **options)
    view = function_view([run], PictureSettings())
    for (low, high), ends, share in zip(
        view, zip((start, run.cost[0]), floor, strict=True), (0.15, 0.7), strict=True
    ):
        assert low < min(ends) and max(ends) < high and np.ptp(ends) > share * (high - low)


@pytest.mark.parametrize(("formula", "start"), [("-1/x^2", 2), ("1/x", -2), ("exp(x)", 2), ("log(x)", 3)])
def test_a_pole_or_a_wall_does_not_flatten_the_path(formula, start):
    run = gdanim.landscape(formula, start, lr=0.1, steps=10)
    _, (bottom, top) = function_view([run], PictureSettings())
    assert bottom < run.cost.min() and run.cost.max() < top and np.ptp(run.cost) > 0.4 * (top - bottom)


def test_a_run_that_never_moves_has_a_view_and_limits_replace_it():
    (left, right), (bottom, top) = view_of("x^2", 0)
    assert left < 0 < right and bottom < 0 < 0.5 < top
    (left, right), (bottom, top) = view_of("x^2", 1, settings=PictureSettings(xlim=(5, 6)))
    assert (left, right) == (5, 6) and 20 < bottom < 25 and 30 < top < 40
    assert view_of("x^2", 1, settings=PictureSettings(ylim=(5, 6)))[1] == (5, 6)
