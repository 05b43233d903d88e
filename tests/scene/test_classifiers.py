"""The fit of softmax, networks and the losses other than squared error."""

import re

import numpy as np
import pytest
from matplotlib.collections import PathCollection, PolyCollection
from matplotlib.colors import to_hex
from matplotlib.path import Path
from scene.looking import assert_every_frame_is_legible, assert_fast_equals_fresh, said_in

import gdanim
from gdanim.errors import InputError
from gdanim.words.digits import percent_right

PETALS = ["petal_length", "petal_width"]
FEATURES = [PETALS[:1], PETALS, ["sepal_width", *PETALS]]
HINGE = {"data": "iris", "positive": "virginica", "cost": "hinge", "l2": 0.05}


def at(moment, runs, **options):
    scene = gdanim.animate(runs, **{"panels": "fit", "frames": 6} | options).scene()
    scene.update(moment)
    return scene


def percentages(scene):
    return [float(found) for text in said_in(scene) for found in re.findall(r"(\d+\.\d)%", text)]


def lines(scene, is_wanted):
    return [line for line in scene.figure.axes[0].lines if line.get_visible() and is_wanted(line)]


def points_of(line):
    points = line.get_xydata()
    return points[np.isfinite(points).all(axis=1)]


def share_right(run, moment, rows=slice(None)):
    outputs = run.table.predict(run.theta_at(moment), run.dataset.x)
    given = outputs.argmax(axis=1) if outputs.ndim == 2 else outputs > (0 if run.scores else 0.5)
    return pytest.approx(100 * np.mean((given == run.dataset.y)[rows]), abs=0.051)


def clusters(classes, features=2):
    random = np.random.RandomState(1)
    codes = np.repeat(np.arange(classes), 15)
    x = np.column_stack([codes % 5, codes // 5, codes % 3]) + 0.15 * random.randn(len(codes), 3)
    return x[:, :features], [f"kind {chr(97 + code)}" for code in codes]


@pytest.mark.parametrize("x", FEATURES)
@pytest.mark.parametrize("options", [{}, {"hidden": 3}, {"positive": "virginica"}, HINGE])
def test_the_accuracy_is_that_of_the_drawn_frame(x, options):
    run = gdanim.fit(x, "species", **{"data": "iris", "steps": 30, "lr": 0.1, "validation": 0.3} | options)
    held = np.isin(np.arange(150), run.table.held_out)
    scene = at(0, run)
    for moment in (0, 2.5, 30):
        scene.update(moment)
        assert percentages(scene) == [share_right(run, moment, ~held), share_right(run, moment, held)]


@pytest.mark.parametrize("x", FEATURES)
def test_each_run_of_a_race_has_its_accuracy(x):
    runs = gdanim.race(x, "species", data="iris", lr=[0.01, 1], steps=9)
    assert percentages(at(9, runs)) == [share_right(run, 9) for run in runs]


def test_only_a_faultless_model_has_a_hundred_percent():
    assert [percent_right(right, 10_000) for right in (10_000, 9_999, 9_530)] == [100, 99.9, 95.3]


@pytest.mark.parametrize("features", [1, 2, 3])
def test_a_recorded_classifier_has_one_too_and_says_when_it_is_read_off_the_picture(features):
    x, y = clusters(4, features)
    model = pytest.importorskip("sklearn.linear_model").LogisticRegression(C=0.05).fit(x + 0.3, y)
    recorder = gdanim.Recorder(x, y)
    recorder.record(1.0, model.predict_proba)
    scene = at(0, recorder.history())
    assert percentages(scene) == [pytest.approx(100 * model.score(x, y), abs=0.1)]
    assert any("≈" in text for text in said_in(scene)) == (features < 3)


def test_each_shade_covers_the_probabilities_that_it_stands_for():
    run = gdanim.fit(data="iris", l2=0.01, steps=200)
    (shading,) = (each for each in at(200, run).moving if isinstance(each, PathCollection))
    points = np.random.RandomState(0).uniform((1, 0.1), (6.9, 2.5), (600, 2))
    chances = run.predict(points)
    inside = [
        sum((Path(ring).contains_points(points) for ring in path.to_polygons()), np.zeros(600)) % 2
        for path in shading.get_paths()
    ]
    topmost = len(inside) - 1 - np.argmax(inside[::-1], axis=0)
    expected = 6 * chances.argmax(axis=1) + np.digitize(chances.max(axis=1), [0.6, 0.7, 0.8, 0.9, 0.95])
    assert np.mean(topmost == expected) > 0.99


@pytest.mark.parametrize("features", [1, 2, 3])
def test_twenty_classes_are_all_named_in_colours_of_their_own(features):
    x, y = clusters(20, features)
    scene = at(300, gdanim.fit(x, y, steps=300, lr=2), panels="fit,cost")
    assert {text[-6:] for text in said_in(scene)} >= set(y)
    dots = lines(scene, lambda line: line.get_ls() == "None" and len(line.get_xdata()))
    assert len({to_hex(line.get_color()) for line in dots}) == 20
    assert_every_frame_is_legible(scene, 0.034)


def test_one_feature_has_a_curve_of_probability_for_each_class():
    run = gdanim.fit("petal_length", "species", data="iris", steps=40)
    curves = lines(at(40, run), lambda line: line.get_ls() == "-")
    drawn = np.column_stack([line.get_ydata() for line in curves])
    assert drawn == pytest.approx(run.predict(curves[0].get_xdata())) and drawn.shape[1] == 3


def test_with_more_features_a_wrong_row_is_a_cross_in_the_colour_of_the_guess():
    run = gdanim.fit(FEATURES[2], "species", data="iris", steps=20)
    scene, given = at(20, run), run.predictions[20].argmax(axis=1)
    for code, line in enumerate(lines(scene, lambda line: line.get_marker() == "X")):
        rows = np.flatnonzero((given == code) & (run.dataset.y != code))
        assert line.get_color() == scene.theme.classes[code]
        assert line.get_ydata() == pytest.approx(run.predictions[20][rows, run.dataset.y[rows].astype(int)])
    assert (given != run.dataset.y).any() and code == 2


@pytest.mark.parametrize("x", FEATURES)
def test_a_hinge_rings_the_rows_within_its_margins_and_claims_no_probability(x):
    run = gdanim.fit(x, "species", **HINGE, steps=400)
    scene = at(400, run)
    scores = run.intercept + run.dataset.x @ run.coefficients
    (rings,) = lines(scene, lambda line: line.get_fillstyle() == "none" and line.get_marker() == "o")
    assert 0 < len(rings.get_xdata()) == np.sum((2 * run.dataset.y - 1) * scores <= 1.01) < 100
    said = " | ".join(said_in(scene))
    assert all(part in said for part in ("margin +1", "margin −1", "score = "))
    assert "σ" not in said and "P(" not in said


def test_the_margins_are_where_the_score_is_one():
    run = gdanim.fit(**HINGE, steps=100)
    margins = lines(at(100, run, optimum=False), lambda line: line.is_dashed())
    for line, score in zip(margins, (1, -1), strict=True):
        assert len(points_of(line)) > 20
        assert run.intercept + points_of(line) @ run.coefficients == pytest.approx(score)


def test_each_loss_has_its_own_optimum_in_its_own_colour():
    runs = gdanim.race(data="anscombe3", scale="none", cost=["mse", "mae", "huber"], steps=5)
    scene = at(5, runs)
    dashed = lines(scene, lambda line: line.is_dashed())
    assert [line.get_color() for line in dashed] == list(scene.theme.runs[:3])
    fits = np.array([np.polyfit(*line.get_data(), 1) for line in dashed])
    assert fits == pytest.approx(
        np.array([(0.499727, 3.002455), (0.345, 4.01), (0.393009, 3.696126)]), abs=1e-5
    )
    assert "MAE optimum" in said_in(at(0, runs[1])) and "best fit" not in said_in(scene)


@pytest.mark.parametrize("cost", ["mae", "huber:2"])
def test_squares_are_only_for_a_squared_loss(cost):
    runs = gdanim.race(data="anscombe3", cost=["mse", cost], steps=3)
    with pytest.raises(InputError, match="--residuals"):
        at(0, runs[1], squares=True)
    for options in ({}, {"split": "fit"}):
        assert (
            sum(isinstance(each, PolyCollection) for each in at(0, runs, squares=True, **options).moving) == 1
        )


def test_a_conic_has_its_equation_and_a_network_has_none():
    conic, network = gdanim.race(data="circles", run=["degree=2 cross_terms=true", "hidden=3"], steps=30)
    (text,) = (each for each in said_in(at(30, conic)) if "σ" in each)
    numbers = re.findall(r"-?\d+\.\d+", text.replace("− ", "-").replace("−", "-"))
    assert list(map(float, numbers)) == pytest.approx([conic.intercept, *conic.coefficients], abs=0.01)
    assert "x₁x₂" in text and not any("σ" in each for each in said_in(at(30, network)))


@pytest.mark.covering
@pytest.mark.parametrize("x", FEATURES)
@pytest.mark.parametrize("options", [{"batch_size": 16}, HINGE, {"lr": 1e300}])
def test_the_fast_path_is_the_full_redraw(x, options):
    run = gdanim.fit(x, "species", **{"data": "iris", "steps": 8} | options)
    picture = {"size": "640x360", "trail": True, "residuals": True}
    assert_fast_equals_fresh(lambda: gdanim.animate(run, **picture).scene(), [run.steps, 0.5])


@pytest.mark.parametrize("x", FEATURES)
def test_softmax_on_two_classes_races_logistic_regression(x):
    runs = gdanim.race(x, "species", data="iris", positive="virginica", model=["logistic", "softmax"], l2=0.1)
    assert percentages(at(runs[0].steps, runs)) == [share_right(run, runs[0].steps) for run in runs]
