"""Error squares, the parts of a step and a penalty's shapes, against geometry worked out here."""

from itertools import product

import numpy as np
import pytest
from matplotlib.collections import PolyCollection
from matplotlib.patches import Polygon
from scene.looking import assert_every_frame_is_legible, assert_fast_equals_fresh, said_in
from support import class_data, regression_data

import gdanim
from gdanim.story.frame import Frame, View

X, Y = regression_data()
RAVINE = {"start": (-5, -2), "lr": 0.3, "steps": 6}
OPTIMIZERS = ["gd", "momentum", "nesterov", "adagrad", "rmsprop", "adam", "adamw"]


def scene_of(runs, **options):
    return gdanim.animate(runs, frames=12, **options).scene()


def ravine(**options):
    return gdanim.landscape("0.1*x^2 + 2*y^2", **RAVINE | options)


def squares_in(scene):
    (shapes,) = [each for each in scene.panels[0].axes.collections if type(each) is PolyCollection]
    return np.array([path.vertices[:4] for path in shapes.get_paths()])


def arrows_in(scene, moment, panel=0):
    """Each one's tail and tip."""
    scene.update(moment)
    shapes = [each for each in scene.panels[panel].axes.patches if type(each) is Polygon]
    outlines = [each.get_xy() for each in shapes if each.get_visible()]
    return np.array([[(outline[0] + outline[6]) / 2, outline[3]] for outline in outlines])


@pytest.mark.parametrize("size", ["1280x720", "500x900"])
@pytest.mark.parametrize("features", [1, 3])
def test_each_square_is_square_on_the_page_with_its_error_for_a_side(features, size):
    x, y = regression_data(features=features)
    run = gdanim.fit(x[:15], y[:15], steps=9)
    scene = scene_of(run, squares=True, size=size)
    for view, step in product([{}, {"fit": View((0, 3), None)}], (0, 9, 2)):
        scene.update(Frame(iteration=step, view=view))
        corners = squares_in(scene)
        assert corners[:, 0, 1] == pytest.approx(y[:15])
        assert corners[:, 1, 1] == pytest.approx(run.predictions[step])
        on_page = scene.panels[0].axes.transData.transform(corners.reshape(-1, 2)).reshape(-1, 4, 2)
        width, height = np.ptp(on_page, axis=1).T
        assert width == pytest.approx(height)
    assert not any("squares for" in text for text in said_in(scene))


def test_many_rows_get_a_sample_of_squares_and_it_says_so():
    scene = scene_of(gdanim.fit(data="penguins", steps=5), squares=True)
    assert f"squares for {len(squares_in(scene))} of 342 rows" in said_in(scene)


def recorded():
    recorder = gdanim.Recorder(X, Y)
    for step in range(3):
        recorder.record(np.mean((step * X.ravel() - Y) ** 2), theta=[0, step])
    return recorder.history()


@pytest.mark.parametrize(
    ("runs", "options"),
    [
        (lambda: gdanim.fit(*class_data(features=1), steps=3), {"squares": True}),
        (lambda: gdanim.fit(*class_data(), steps=3), {"squares": True}),
        (ravine, {"squares": True}),
        (lambda: gdanim.fit(X, Y, steps=3), {"squares": True, "panels": "contour,cost"}),
        (ravine, {"anatomy": True, "panels": "surface"}),
        (lambda: [ravine(), ravine(lr=0.1)], {"anatomy": True, "split": "cost"}),
        (recorded, {"anatomy": True}),
    ],
)
def test_an_option_that_cannot_apply_is_refused(runs, options):
    with pytest.raises(gdanim.InputError, match=f"--{next(iter(options))} needs"):
        scene_of(runs(), **options)


@pytest.mark.parametrize("more", [{}, {"l1": 0.2, "l2": 0.1}, {"batch_size": 7, "schedule": "inverse:9"}])
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_the_parts_add_up_to_the_step_in_any_order_of_asking(optimizer, more):
    run = gdanim.fit(X, Y, optimizer=optimizer, lr=0.003, steps=600, **more)
    for number in (599, 0, 257, 256, 3):
        moves = run.anatomy.of_step(number).moves
        assert sum(moves.values()) == pytest.approx(run.theta[number + 1] - run.theta[number], abs=1e-13)
        assert "rest" not in moves and ("l1" in more or "l1" not in moves)


def test_momentum_is_half_the_last_step_and_then_a_push():
    run = ravine(optimizer="momentum", momentum=0.5)
    scene = scene_of(run, anatomy=True, symbols="beta=γ alpha=η J=L")
    before, here, after = run.theta[1:4]
    carried = here + 0.5 * (here - before)
    assert after == pytest.approx(carried - 0.3 * here * (0.2, 4))
    for moment in (2, 2.4, 2.99):
        assert arrows_in(scene, moment) == pytest.approx(
            np.array([(here, after), (here, carried), (carried, after)])
        )
        assert {"γ × last step", "−η∇L", "this step"} <= set(said_in(scene)) and "−∇L" not in said_in(scene)


def test_nesterov_pushes_and_then_looks_ahead_by_a_share_of_the_move_between_pushes():
    run = ravine(optimizer="nesterov", momentum=0.5, lr=0.1)
    scene = scene_of(run, anatomy=True)
    pushed = run.theta * (1 - 0.1 * np.array([0.2, 4]))
    _, push, ahead = arrows_in(scene, 1)
    assert push == pytest.approx(np.array([run.theta[1], pushed[1]]))
    assert ahead[1] - ahead[0] == pytest.approx(0.5 * (pushed[1] - pushed[0]))
    assert "look-ahead" in said_in(scene)


@pytest.mark.parametrize("optimizer", ["adagrad", "rmsprop", "adam"])
def test_a_rescaled_step_stands_beside_the_raw_direction(optimizer):
    run = ravine(optimizer=optimizer)
    (raw, step) = np.diff(arrows_in(scene_of(run, anatomy=True), 0), axis=1)[:, 0]
    assert step == pytest.approx(run.theta[1] - run.theta[0]) and step[0] == pytest.approx(step[1])
    assert raw[1] / raw[0] == pytest.approx(8) and np.hypot(*raw) == pytest.approx(np.hypot(*step))


def test_adamw_decays_towards_zero():
    moves = ravine(optimizer="adamw", weight_decay=0.2).anatomy.of_step(0).moves
    assert moves["decay"] == pytest.approx(-0.3 * 0.2 * np.array([-5, -2]))


def test_a_users_parts_keep_their_names_and_what_they_leave_out_is_drawn():
    class Sideways(gdanim.Optimizer):
        def step(self, theta, gradient, lr, state, objective):
            return gdanim.Step(theta - lr * gradient + (1, 0), lr, parts={"{down}": gradient})

    scene = scene_of(ravine(optimizer=Sideways), anatomy=True)
    assert arrows_in(scene, 0)[:, 1] == pytest.approx(np.array([(-3.7, 0.4), (-4.7, 0.4), (-3.7, 0.4)]))
    assert {"{down}", "the rest"} <= set(said_in(scene))


def test_a_race_gets_a_contour_for_each_run_and_one_variable_gets_level_arrows():
    scene = scene_of([ravine(), ravine(lr=0.1)], anatomy=True)
    assert [arrows_in(scene, 0, panel)[0, 1, 1] for panel in (0, 1)] == pytest.approx([0.4, -1.2])
    scene = scene_of(gdanim.landscape("x^2", start=10, lr=0.2, steps=3), anatomy=True)
    assert arrows_in(scene, 1.5) == pytest.approx(np.array([[(6, 36), (3.6, 36)]]))


def test_steps_too_short_to_see_say_so():
    scene = scene_of(ravine(lr=1e-4, steps=5000), anatomy=True)
    assert "step too short to see" in said_in(scene, 100) and "−α∇J" not in said_in(scene)


def lines_in(scene):
    return [np.asarray(line.get_xydata()) for line in scene.panels[0].axes.lines]


@pytest.mark.parametrize(("l1", "l2"), [(2, 0), (0.3, 0), (0, 2), (0.4, 1)])
def test_the_penalty_touches_the_error_at_the_optimum_and_nowhere_crosses_it(l1, l2):
    x = np.array([(1, 1), (1, -1), (1, 0.5)])
    run = gdanim.fit(x, x @ (2, 0.5), intercept=False, scale="none", cost="mse", l1=l1, l2=l2, steps=50)
    scene = scene_of(run, panels="contour")

    def penalty(thetas):
        return l1 * np.abs(thetas).sum(axis=-1) + l2 / 2 * (thetas**2).sum(axis=-1)

    def error(thetas):
        return (((thetas - (2, 0.5)) @ x.T) ** 2).mean(axis=-1)

    shape, *others, ring, best_fit = lines_in(scene)[: 5 if l1 and l2 else 3]
    assert penalty(shape) == pytest.approx(penalty(run.optimum))
    assert error(run.optimum) - 1e-9 <= error(shape).min() < 1.02 * error(run.optimum)
    assert error(ring[~np.isnan(ring[:, 0])]) == pytest.approx(error(run.optimum), abs=1e-3)
    assert best_fit[0] == pytest.approx([2, 0.5]) and scene.panels[0].axes.viewLim.contains(2, 0.5)
    for line, power in zip(others, (1, 2), strict=False):
        assert np.linalg.norm(line, power, axis=1) == pytest.approx(np.linalg.norm(run.optimum, power))
    assert {"no penalty", "L1 diamond" if l1 else "L2 circle"} <= set(said_in(scene, 0))


def test_a_free_intercept_makes_a_band_and_a_slice_or_no_optimum_has_no_shape():
    run = gdanim.fit(X, Y, l2=1, steps=5)
    assert np.abs(lines_in(scene_of(run, panels="contour"))[0][:, 1]) == pytest.approx(abs(run.optimum[1]))
    assert "no penalty" not in said_in(scene_of(run, panels="contour", optimum=False), 0)
    many = gdanim.fit(*regression_data(features=2), l2=1, steps=5)
    assert "no penalty" not in said_in(scene_of(many, panels="contour"), 0)


@pytest.mark.parametrize("options", [{"l1": 50}, {"lr": 9}, {"optimizer": "adamw", "l1": 0.1, "l2": 0.1}])
def test_all_together_they_stay_legible_and_the_fast_path_is_exact(options):
    run = gdanim.fit(X, Y, steps=400, **options)

    def make():
        return scene_of(run, anatomy=True, squares=True)

    assert_every_frame_is_legible(make(), 0.034)
    assert_fast_equals_fresh(make, [Frame(iteration=1.5), Frame(iteration=run.steps)])


def test_arrows_near_the_edge_all_keep_their_labels():
    scene = gdanim.animate(gdanim.landscape("ravine", optimizer="momentum"), anatomy=True).scene()
    assert {"this step", "β × last step"} <= set(said_in(scene, Frame(iteration=3)))
