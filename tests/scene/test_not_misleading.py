"""Axes, names and marks that a reader could take for something else."""

from functools import cache

import contourpy
import numpy as np
import pytest
from lessons import runs, scene_of
from matplotlib.colors import rgb_to_hsv, to_hex, to_rgb
from matplotlib.markers import CARETDOWN, CARETUP
from scene.looking import assert_legible, said_in, words_in

import gdanim
from gdanim.scene.panels.class_regions import Regions
from gdanim.scene.theme import THEMES
from gdanim.words.digits import in_powers_of_ten

PETALS = ["petal_length", "petal_width"]
SEPALS = ["sepal_length", "sepal_width"]
TALL = (720, 1280)


def ended(shown, **options):
    scene = gdanim.animate(shown, **{"frames": 6} | options).scene()
    scene.update(scene.timeline[-1])
    return scene


def iris(features=PETALS, **options):
    return gdanim.fit(features, "species", data="iris", **{"steps": 300} | options)


def xor_race(**options):
    return gdanim.race(data="xor", lr=1, steps=300, run=[{}, {"hidden": [4]}], **options)


def centre_of(scene, text):
    (box,) = [box for each, box in words_in(scene) if each.get_text() == text]
    return box.get_points().mean(axis=0)


@cache
def long_run():
    return iris(hidden=3, steps=2000)


@pytest.mark.covering
@pytest.mark.parametrize("language", ["en", "fr", "de"])
@pytest.mark.parametrize("size", [TALL, (520, 1280), (1280, 720)])
def test_a_log_axis_always_says_so(size, language):
    scene = ended(long_run(), panels="fit,network,cost,params", log_cost=True, size=size, language=language)
    axes = [axis for each in scene.figure.axes for axis in (each.xaxis, each.yaxis)]
    labels = [axis.get_label_text() for axis in axes if axis.get_scale() != "linear"]
    assert len(labels) == 3 and all("log" in label for label in labels), labels


@pytest.mark.parametrize("size", [(1280, 720), TALL])
@pytest.mark.parametrize("data", [{"data": "xor"}, {"x": ["RM", "LSTAT"], "y": "MEDV", "data": "boston"}])
def test_a_low_cost_plot_has_two_ticks(data, size):
    scene = ended(gdanim.fit(**data, hidden=6, steps=400), panels="fit,network,cost", size=size)
    assert len(scene.figure.axes[2].get_yticks()) >= 2
    assert_legible(scene, 400)


@pytest.mark.parametrize("theme", ["light", "print"])
def test_classes_that_mix_get_a_key_above_the_plot(theme):
    scene = ended(iris(SEPALS, l2=1), theme=theme)
    for name in ("● setosa", "■ versicolor", "▲ virginica"):
        assert centre_of(scene, name)[1] > scene.figure.axes[0].bbox.y1
    assert sum("setosa" in text for text in said_in(scene)) == 1


@pytest.mark.parametrize("size", [(1280, 720), TALL])
def test_classes_that_lie_apart_are_named_in_full_in_their_own_regions(size):
    run = iris()
    scene = ended(run, size=size)
    to_data = scene.figure.axes[0].transData.inverted()
    places = np.array([to_data.transform(centre_of(scene, name)) for name in run.dataset.target.labels])
    assert run.table.predict(run.theta[-1], places).argmax(axis=1).tolist() == [0, 1, 2]


def test_a_name_for_which_the_key_has_no_room_keeps_its_marker():
    random = np.random.RandomState(0)
    names = [f"a long name {letter}" for letter in "uvwxyz"]
    scene = ended(gdanim.fit(random.randn(120, 2), names * 20, steps=5), size=TALL)
    assert {text[0] for text in said_in(scene) if text[2:].startswith("a lo")} == set("●■▲◆▼✚")


def test_thousands_of_rows_still_show_their_colours():
    x = np.random.RandomState(0).randn(2000, 2)
    scene = ended(gdanim.fit(x, x[:, 0] > x[:, 1], steps=5))
    rows = [line for line in scene.figure.axes[0].lines if line.get_linestyle() == "None"]
    assert len(rows) == 2 and all(line.get_markersize() > 5 and line.get_alpha() == 1 for line in rows)


def test_split_panels_with_a_key_stay_level():
    one, other = ended(xor_race(), panels="fit,network", split="fit").figure.axes[:2]
    assert one.bbox.y1 == pytest.approx(other.bbox.y1)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_racing_classifiers_look_unlike_the_classes(theme):
    scene = ended(gdanim.race(PETALS, "species", data="iris", steps=5, lr=[0.1, 0.3, 1]), theme=theme)
    classes = rgb_to_hsv([to_rgb(colour) for colour in THEMES[theme].classes[:3]])
    for run in scene.run_numbers():
        hue, saturation, _ = rgb_to_hsv(to_rgb(run.colour))
        assert saturation < 0.35 or np.abs(classes[:, 0] - hue).min() > 0.04
        assert run.marker not in "●■▲"


def test_a_users_colours_still_come_first():
    scene = ended(xor_race(), colours=["navy", "teal"])
    assert [run.colour for run in scene.run_numbers()] == [to_hex("navy"), to_hex("teal")]


def test_an_optimum_is_not_called_the_best_fit_beside_another_model():
    said = said_in(ended(xor_race()))
    assert "best for this model" in said and "best fit" not in said
    assert "best fit" in said_in(ended(gdanim.race(data="xor", lr=[0.1, 1], steps=5)))


def test_a_tall_frame_gives_a_network_room_and_still_gives_the_cost():
    run = iris(hidden=5)
    scene = ended(run, size=TALL)
    said = said_in(scene)
    assert scene.panel_names == ["fit", "network"] and scene.figure.axes[0].get_position().height > 0.25
    assert not any("units" in text for text in said) and any(text.startswith("J = ") for text in said)
    assert "cost" in ended(run).panel_names
    assert "cost" in ended(run, size=TALL, beat=[{"at": 1, "say": "Look", "point": "cost"}]).panel_names


def test_the_minimums_name_is_not_nearer_to_an_accepted_trial():
    scene = scene_of("line-search")
    scene.update(scene.timeline[0])
    for axes, run in zip(scene.figure.axes, runs("line-search"), strict=True):
        star, ring = axes.transData.transform([run.theta[-1], run.theta[1]])
        for text, box in words_in(scene):
            middle = box.get_points().mean(axis=0)
            if text.get_text() == "minimum" and axes.bbox.contains(*middle):
                assert np.hypot(*(middle - star)) < np.hypot(*(middle - ring))


def test_a_step_in_parts_is_drawn_without_its_rejected_trials():
    run = gdanim.landscape("ravine", optimizer="cg")
    assert "rejected" in said_in(ended(run, panels="contour"), 1.5)
    said = said_in(ended(run, panels="contour", anatomy=True), 1.5)
    assert "from the last direction" in said and not any("rejected" in text for text in said)


def test_a_power_of_zero_is_not_written():
    assert [in_powers_of_ten(value, 2) for value in (2.3, 0.23, 9.99)] == ["2.3", "2.3×10⁻¹", "1.0×10¹"]


@pytest.mark.parametrize("seed", range(5))
def test_regions_traced_in_parts_are_those_of_the_whole_grid(seed):
    random = np.random.RandomState(seed)
    grid = [np.linspace(-3, 3, 40), np.linspace(-2, 2, 30)]
    points = np.column_stack([each.ravel() for each in np.meshgrid(*grid)])
    scores = -3 * np.linalg.norm(points[:, None] - 2 * random.randn(12, 2), axis=2) ** 2
    chances = np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))
    regions = Regions(chances, None, grid)
    for code in range(12):
        lead = scores[:, code] - np.delete(scores, code, axis=1).max(axis=1)
        shapes, _ = contourpy.contour_generator(*grid, lead.reshape(30, 40)).filled(0, np.inf)
        expected = np.vstack([np.zeros((0, 2)), *shapes])
        found = regions.layers(code, [1.0])[0].vertices
        assert set(map(tuple, found.round(6))) == set(map(tuple, expected.round(6)))


BILL_AND_MASS = ["bill_length_mm", "bill_depth_mm", "body_mass_g"]


def box_of(scene, start):
    (box,) = [box for text, box in words_in(scene) if text.get_text().startswith(start)]
    return box


@pytest.mark.parametrize("size", [(1280, 720), TALL])
@pytest.mark.parametrize("y", ["sex", "flipper_length_mm"])
def test_no_prediction_passes_under_the_equation(y, size):
    scene = ended(gdanim.fit(BILL_AND_MASS, y, data="penguins"), size=size)
    (equation,) = [box for text, box in words_in(scene) if " x₃" in text.get_text()]
    assert equation.y0 >= scene.figure.axes[0].bbox.y1 - 1
    assert_legible(scene, scene.moments[-1])


def test_each_prediction_that_is_out_of_view_is_marked_at_its_edge():
    run = gdanim.fit(BILL_AND_MASS, "flipper_length_mm", data="penguins")
    lines = ended(run, ylim=(185, 215)).figure.axes[0].lines
    predicted = run.predict(run.dataset.x)
    for marker, edge, is_out in ((CARETDOWN, 185, predicted < 185), (CARETUP, 215, predicted > 215)):
        (line,) = [each for each in lines if each.get_marker() == marker]
        assert is_out.any() and set(line.get_ydata()) == {edge}
        assert sorted(line.get_xdata()) == sorted(run.dataset.y[is_out])


def test_the_best_fits_name_is_not_read_with_the_moving_equation(public_data):
    scene = ended(gdanim.fit(data=public_data / "geyser.csv", y="kind"), frames=150)
    name, equation = box_of(scene, "best fit"), box_of(scene, "p = ")
    assert not name.overlaps(equation.expanded(1 + 60 / equation.width, 1))


def test_of_several_optima_none_is_called_the_best_fit():
    said = said_in(ended(gdanim.race(data="boston", degree=3, basis="powers", l2=[0, 1])))
    assert "dashed: each one's optimum" in said and not {"best fit", "optimum"} & set(said)


def test_a_networks_inputs_that_begin_alike_are_named_in_full():
    run = gdanim.fit(BILL_AND_MASS[:2], "sex", data="penguins", hidden="16,16", steps=5, validation=0.3)
    said = said_in(ended(run, explain=True))
    assert {"length", "depth"} <= set(said)


def test_no_runs_marks_at_the_edge_hide_anothers():
    runs = gdanim.race(BILL_AND_MASS, "flipper_length_mm", data="penguins", lr=[0.1, 0.2, 0.3], steps=50)
    lines = ended(runs, ylim=(185, 215)).figure.axes[0].lines
    assert len({line.get_ydata()[0] for line in lines if line.get_marker() == CARETUP}) == 3


@pytest.mark.parametrize("squares", [False, True])
def test_a_race_of_batches_says_that_its_cost_is_drawn_by_epoch(squares):
    runs = gdanim.race(data="line", batch_size=[2, 10], epochs=3)
    beats = ended(runs, explain=True, squares=squares).beats()
    assert any("by epoch" in beat.say for beat in beats)
