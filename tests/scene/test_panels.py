"""Each panel's artists hold the run's real numbers."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scene.looking import said_in
from scene.reading import numbers_in
from support import class_data, redraw, regression_data

import gdanim
from gdanim.words.digits import decimals_for, with_decimals

X, Y = regression_data()
TWO_POINTS = {"x": [1, 2], "y": [300, 500], "scale": "none", "init": "zeros"}


def at(moment, runs, **options):
    scene = gdanim.animate(runs, **options).scene()
    scene.update(moment)
    return scene


def strokes(scene, panel=0):
    lines = scene.figure.axes[panel].lines
    return [np.array(line.get_data(), float) for line in lines if line in scene.moving and line.get_visible()]


def numbers(scene, start):
    """Those of the one text that starts so."""
    (text,) = [each for each in said_in(scene) if each.startswith(start)]
    return numbers_in(text)


def test_the_line_its_equation_the_cost_and_the_counter_agree_also_between_steps():
    run = gdanim.fit(**TWO_POINTS, lr=0.1, steps=5)
    scene = at(1, run)
    (x, y), (curve, dot) = strokes(scene)[0], strokes(scene, 1)
    np.testing.assert_allclose(y, 40 + 65 * x)
    np.testing.assert_allclose(curve[:, :2], [[0, 1], [85000, (195**2 + 330**2) / 4]])
    np.testing.assert_allclose(dot, curve[:, -1:])
    assert [numbers(scene, start) for start in ("ŷ", "J", "step ")] == [[40, 65], [36731], [1]]
    scene.update(0.5)
    np.testing.assert_allclose(strokes(scene)[0][1], 20 + 32.5 * x)
    cost = (247.5**2 + 415**2) / 4  # of that line, and not halfway between the two costs
    np.testing.assert_allclose(strokes(scene, 1)[1].ravel(), [0.5, cost])
    assert [numbers(scene, start) for start in ("ŷ", "J")] == [
        [20, pytest.approx(32.5, abs=0.5)],
        [round(cost)],
    ]
    assert "step 0 → 1" in said_in(scene)


def test_the_fit_is_in_the_datas_units_with_its_residuals_trail_and_batch():
    run = gdanim.fit(X, Y, batch_size=5, steps=8, degree=2)
    bars, *trail, rings, (x, y) = strokes(at(3, run, residuals=True, trail=True))
    np.testing.assert_allclose(y, gdanim.fit(X, Y, batch_size=5, steps=3, degree=2).predict(x))
    np.testing.assert_allclose(bars[1].reshape(-1, 3)[:, :2].T, [Y, run.predictions[3]], atol=0.01)
    rows = run.plan.batches.at(3)
    np.testing.assert_array_equal(rings, [X[rows, 0], Y[rows]])
    assert len(trail) == 3


def test_several_features_show_predicted_against_actual():
    x, y = regression_data(features=3)
    run = gdanim.fit(x, y, steps=20)
    np.testing.assert_allclose(strokes(at(10, run))[0], [y, run.predictions[10]])


def test_the_boundary_is_where_the_chance_is_a_half():
    run = gdanim.fit(*class_data())
    points = strokes(at(run.steps, run))[-1].T
    points = points[np.isfinite(points).all(axis=1)]
    assert len(points) > 30
    np.testing.assert_allclose(run.predict(points), 0.5, atol=1e-9)


def test_the_tangent_touches_with_the_right_slope():
    _, (x, y), _ = strokes(at(1, gdanim.landscape("x^2", 10, lr=0.2, steps=3)))
    np.testing.assert_allclose(y, 36 + 12 * (x - 6), atol=1e-5)


def test_the_contour_shows_the_path_the_gradient_and_the_optimum():
    run = gdanim.fit(**TWO_POINTS, lr=0.1, steps=5)
    scene = at(1, run, panels="contour")
    path, _, _, arrow, dot = strokes(scene)
    np.testing.assert_allclose(path[:, :2].T, [[0, 0], [40, 65]])
    np.testing.assert_allclose(dot.ravel(), [40, 65])
    across, up = arrow[:, 1] - arrow[:, 0]
    assert across > 0 and up / across == pytest.approx(427.5 / 262.5)
    np.testing.assert_allclose(
        next(each for each in scene.figure.axes[0].lines if each.get_marker() == "*").get_xydata(),
        [[100, 200]],
    )


def test_more_parameters_get_a_labelled_plane_through_the_start_and_the_optimum():
    run = gdanim.fit(*regression_data(features=4))
    scene = at(0, run, panels="contour")
    (panel,) = scene.panels
    assert "a slice through 5 parameters" in said_in(scene)
    np.testing.assert_allclose(panel.plane.cost(panel.plane.project(run.theta[[0, -1]])), run.cost[[0, -1]])


def test_each_parameter_has_a_line_with_its_name():
    run = gdanim.fit(**TWO_POINTS, lr=0.1, steps=5)
    scene = at(5, run, panels="params")
    first, _, second, _ = strokes(scene)
    np.testing.assert_allclose([first[1, :6], second[1, :6]], run.theta.T)
    assert {"θ₀", "θ₁"} <= set(said_in(scene))


def test_the_cost_axis_is_logarithmic_when_it_spans_decades():
    def scale(run, **options):
        return at(0, run, panels="cost", **options).figure.axes[0].get_yscale()

    wide, narrow = gdanim.fit(**TWO_POINTS, lr=0.1, steps=500), gdanim.fit(X, Y)
    assert [scale(wide), scale(wide, log_cost=False)] == ["log", "linear"]
    assert [scale(narrow), scale(narrow, log_cost=True)] == ["linear", "log"]


def test_a_diverging_run_does_not_spoil_the_axes_of_the_others():
    good, bad = gdanim.race(**TWO_POINTS, lr=[0.1, 0.8], steps=40)
    alone, race = (at(0, runs, panels="fit,cost,params", log_cost=False) for runs in (good, [good, bad]))
    for one, other in zip(alone.figure.axes, race.figure.axes, strict=True):
        assert np.ptp(other.get_ylim()) < 1.5 * np.ptp(one.get_ylim())


def test_the_lowest_validation_cost_is_marked_once_it_is_reached():
    run = gdanim.fit("LSTAT", "MEDV", data="boston", degree=5, validation=0.9, init="zeros", steps=60)
    best = run.validation_cost.argmin()
    star = [[best], [run.validation_cost[best]]]
    assert 0 < best < 60 and star in [stroke.tolist() for stroke in strokes(at(60, run), 1)]
    assert star not in [stroke.tolist() for stroke in strokes(at(0, run), 1)]


def test_a_spike_in_a_long_record_is_drawn():
    recorder = gdanim.Recorder(X, Y)
    for call in range(20_000):
        recorder.record(9.0 if call == 12_345 else 1.0)
    curve, _ = strokes(at(19_999, recorder.history()))
    assert curve.shape[1] < 1000 and [12_345, 9] in curve.T.tolist()


def test_dense_points_show_their_density_and_a_lone_outlier():
    random = np.random.default_rng(0)
    x, y = np.append(random.normal(size=100_000), 9), np.append(random.normal(size=100_000), -9)
    scene = at(0, gdanim.fit(x, y, steps=1, init=[3, 0]), optimum=False)
    frame = redraw(scene, 0)

    def darkness(point):
        column, row = scene.figure.axes[0].transData.transform(point).astype(int)
        return 255 - frame[-row - 3 : -row + 2, column - 2 : column + 3, 0].min()

    assert darkness((0.1, 0.1)) > darkness((2.2, -1.2)) > darkness((9, -9)) > 30 > darkness((8, -8))


def test_dense_rows_of_a_class_show_beside_a_curve_that_lies_along_them():
    x = np.random.default_rng(0).normal(size=10_000)
    scene = at(1, gdanim.fit(x, x > 0, steps=1, init=[0, 50]), optimum=False)
    frame = redraw(scene, 1)
    column, row = scene.figure.axes[0].transData.transform((0.8, 1)).astype(int)
    for red, _, blue in frame[[-row - 7, -row + 6], column, :3].astype(int):
        assert blue > red + 20  # the rows are blue, the curve is orange and the paper white


@given(st.floats(-1e120, 1e120).filter(lambda value: not 0 < abs(value) < 1e-120))
def test_a_number_is_short_has_no_gaps_and_keeps_its_value(value):
    text = with_decimals(value, decimals_for(value))
    assert numbers_in(text) == [pytest.approx(value, rel=0.0051, abs=0)]
    assert len(text) <= 12 and " " not in text and "e" not in text and text != "-0"


def test_no_arrow_points_out_of_the_lassos_crease():
    run = gdanim.fit(*regression_data(features=2), no_intercept=True, scale="none", l1=500, steps=80)
    assert 0 in run.theta[-1] and strokes(at(80, run, panels="contour"))[-2].size == 0


def test_a_steady_fall_stays_in_view():
    run = gdanim.landscape("x + y", (0, 0), steps=20)
    contour, cost = at(0, run).figure.axes
    assert contour.get_xlim()[0] < run.theta[-1, 0] and cost.get_ylim()[0] < run.cost[-1]


def test_the_label_keeps_the_latest_validation_cost():
    recorder = gdanim.Recorder(X, Y)
    for call in range(9):
        recorder.record(10 - call, validation_cost=call if call in (2, 5) else None)
    assert numbers(at(8, recorder.history()), "validation") == [5]


def test_ticks_far_from_zero_count_from_an_origin_that_the_label_names():
    axes = at(0, gdanim.fit(1.7e12 + 50 * np.arange(60), Y)).figure.axes[0]
    assert axes.get_xlabel() == "x − 1700000000000"
    assert [float(label.get_text()) for label in axes.get_xticklabels()] == list(axes.get_xticks() - 1.7e12)
