"""One panel leads, the plots fill the frame, and their geometry is true."""

import numpy as np
import pytest
from PIL import Image
from scene.looking import assert_legible, said_in, words_in
from scene.reading import numbers_in
from scene.test_scene import SHAPES
from support import class_data, redraw, regression_data

import gdanim

TWO_POINTS = {"x": [1, 2], "y": [300, 500], "scale": "none", "init": "zeros"}
RUN = gdanim.fit(data="penguins")


def areas(scene):
    return [axes.bbox.size.prod() / scene.figure.bbox.size.prod() for axes in scene.figure.axes]


def arrows(scene, panel=0):
    lines = scene.figure.axes[panel].lines
    return [line.get_xydata()[0] for line in lines if line.get_visible() and line.get_markersize() > 30]


@pytest.mark.parametrize(
    ("run", "panels"),
    [
        (RUN, "fit,cost"),
        (RUN, "contour"),
        (gdanim.fit(*class_data()), "fit,cost"),
        (gdanim.landscape("beale", steps=50), "contour,cost"),
    ],
)
def test_plots_cover_most_of_a_wide_frame(run, panels):
    assert sum(areas(gdanim.animate(run, panels=panels).scene())) >= 0.55


@pytest.mark.covering
@pytest.mark.parametrize("size", SHAPES)
@pytest.mark.parametrize("panels", ["fit,cost", "cost,fit", "contour,fit,cost"])
def test_the_first_panel_is_the_largest(panels, size):
    first, *others = areas(gdanim.animate(RUN, panels=panels, size=size).scene())
    assert first > 1.15 * max(others)


def test_the_header_is_one_line_of_title_rate_and_counter():
    scene = gdanim.animate(RUN).scene()
    scene.update(3.5)
    top = scene.figure.axes[0].bbox.y1
    above = {text.get_text(): box for text, box in words_in(scene) if box.y0 > top}
    assert set(above) == {"A line learns body mass from flipper length", "α = 0.1", "step 3 → 4"}
    assert max(box.y0 for box in above.values()) < min(box.y1 for box in above.values())


@pytest.mark.parametrize("panels", ["fit", "fit,cost", "contour"])
@pytest.mark.parametrize("scale", ["xy", "x", "none"])
def test_it_says_standardised_when_that_applies(panels, scale):
    scene = gdanim.animate(gdanim.fit(data="penguins", scale=scale, steps=5), panels=panels).scene()
    assert ("standardised" in " ".join(said_in(scene))) == (scale != "none")


@pytest.mark.covering
@pytest.mark.parametrize("size", SHAPES)
@pytest.mark.parametrize("limits", [{}, {"xlim": (-1, 1), "ylim": (-0.2, 1.1)}, {"ylim": (-1, 1)}])
def test_a_round_bowl_is_round(limits, size):
    run = gdanim.fit(data="penguins", init="zeros", lr=0.3, steps=8)
    scene = gdanim.animate(run, panels="contour,update", size=size, **limits).scene()
    across, up = np.diff(scene.figure.axes[0].transData.transform([(0, 0), (1, 1)]), axis=0)[0]
    assert across / up == pytest.approx(1, rel=0.02)
    assert "unequal scales" not in said_in(scene)


def test_scales_that_must_differ_say_so():
    run = gdanim.fit(data="penguins", scale="none", init="zeros", steps=50)
    assert "unequal scales" in said_in(gdanim.animate(run, panels="contour").scene())


@pytest.mark.parametrize("panels", ["fit", "contour", "params"])
def test_a_run_that_leaves_the_view_leaves_an_arrow_at_the_edge(panels):
    scene = gdanim.animate(gdanim.fit(**TWO_POINTS, lr=0.8, steps=41), panels=panels).scene()
    assert arrows(scene) == []
    scene.update(41)
    (axes,) = scene.figure.axes
    shares = axes.transLimits.transform(axes.transScale.transform(arrows(scene)))
    assert len(shares) and np.allclose(np.abs(shares - 0.5).max(axis=1), 0.5)


def test_the_arrow_is_where_the_cost_crossed_the_top():
    runs = gdanim.race(**TWO_POINTS, lr=[0.1, 0.8], steps=20)
    scene = gdanim.animate(runs, panels="cost", cost_lim=(0, 4e5)).scene()
    scene.update(20)
    assert scene.figure.axes[0].get_ylim() == (0, 4e5)
    np.testing.assert_allclose(arrows(scene), [(np.interp(4e5, runs[1].cost, range(21)), 4e5)])


def test_the_lowest_possible_cost_is_marked_where_least_squares_has_it():
    x, y = regression_data()
    least = np.polyfit(x[:, 0], y, 1, full=True)[1][0] / (2 * len(y))
    run = gdanim.fit(x, y, scale="none", steps=20)
    scene = gdanim.animate(run, panels="cost").scene()
    assert "lowest possible" in said_in(scene)
    assert scene.figure.axes[0].lines[0].get_ydata() == pytest.approx([least, least])
    assert "lowest possible" not in said_in(gdanim.animate(run, optimum=False).scene())


def test_the_lowest_possible_cost_is_not_marked_where_a_rival_can_go_lower():
    def is_marked(*runs):
        return "lowest possible" in said_in(gdanim.animate(list(runs), panels="cost").scene())

    def own_loop(last):
        recorder = gdanim.Recorder()
        for cost in (1.0, last):
            recorder.record(cost)
        return recorder.history()

    line, network = gdanim.race(data="line", run=["degree=1", "hidden=3"], steps=5)
    least = line.problem.cost_at(line.optimum)
    assert not is_marked(line, network) and not is_marked(line, own_loop(least / 2))
    assert is_marked(line, own_loop(least))


def test_mini_batches_get_an_axis_of_epochs():
    runs = gdanim.race(*regression_data(rows=60), batch_size=[10, 20], epochs=4)
    scene = gdanim.animate(runs, panels="cost").scene()
    scene.update(24)
    (axes,) = scene.figure.axes
    dots = [line.get_xdata()[0] for line in axes.lines if line.get_marker() in "os" and line.get_visible()]
    assert axes.get_xlabel() == "epoch" and dots == [4, 4]


def test_a_cost_that_is_only_rounding_is_zero():
    run = gdanim.fit([1, 2, 3], [2, 4, 6], lr=1, steps=200)
    assert run.cost[-1] < 1e-25 and "J = 0" in said_in(gdanim.animate(run).scene(), 200)


def test_runs_take_the_users_colours_in_turn():
    runs = gdanim.race(**TWO_POINTS, lr=[0.1, 0.2, 0.3], steps=5)
    colours = gdanim.animate(runs, colours="navy,#aa0000").scene().colours[2:]
    assert colours[:2] == ["#000080", "#aa0000"] and len(set(colours)) == 3
    with pytest.raises(gdanim.InputError, match=r"--colours takes a colour .* not 'blurple'"):
        gdanim.animate(runs, colours="navy,blurple").scene()


@pytest.mark.parametrize("size", SHAPES)
def test_a_logo_keeps_its_shape_and_is_clear_of_the_words(size, tmp_path):
    Image.new("RGB", (300, 100), "#00ff00").save(tmp_path / "logo.png")
    scene = gdanim.animate(RUN, logo=tmp_path / "logo.png", size=size).scene()
    assert_legible(scene, 3.5)
    frame = redraw(scene, 3.5)
    rows, columns = np.nonzero((frame == (0, 255, 0, 255)).all(axis=2))
    assert np.ptp(columns) / np.ptp(rows) == pytest.approx(3, rel=0.08)
    assert len(rows) == (np.ptp(rows) + 1) * (np.ptp(columns) + 1) and rows.max() < 0.1 * len(frame)


@pytest.mark.parametrize(("name", "message"), [("none.png", "no file"), ("text.png", "not a picture")])
def test_a_logo_that_cannot_be_read_is_refused(name, message, tmp_path):
    (tmp_path / "text.png").write_text("hello")
    with pytest.raises(gdanim.InputError, match=message):
        gdanim.animate(RUN, logo=tmp_path / name).scene()


def test_a_diverging_run_is_never_drawn_at_a_fit_that_it_did_not_have():
    run = gdanim.fit(**TWO_POINTS, lr=0.8, steps=6)
    scene = gdanim.animate(run, panels="fit,cost,contour").scene()
    for moment in scene.moments:
        (printed,) = (numbers_in(text)[0] for text in said_in(scene, moment) if text.startswith("J = "))
        assert printed == pytest.approx(run.cost[int(moment)], rel=0.005)
    scene.update(1.5)  # the path goes ahead of the dot
    path = next(line for line in scene.figure.axes[2].lines if line in scene.moving)
    np.testing.assert_allclose(path.get_xydata()[-1], run.theta[1:3].mean(axis=0))


def test_a_minimum_that_several_runs_reach_is_named_once():
    runs = gdanim.race(landscape="x^2+y^2", start=(30, 20), lr=[0.3, 0.45], steps=60)
    assert said_in(gdanim.animate(runs).scene()).count("minimum") == 1


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize("options", [{"optimizer": ["gd", "adam", "momentum"]}, {"lr": 1e-5, "l1": 0.1}])
def test_a_crowded_portrait_breaks_no_word_and_keeps_its_sums_inside(options, language):
    runs = gdanim.race(data="penguins", steps=20, **options)
    scene = gdanim.animate(runs, panels="fit,cost,update", size="720x1280", language=language).scene()
    assert_legible(scene, 3.5)
    assert "stand" not in scene.figure.axes[1].get_ylabel().replace("standardis", "")


def test_the_arrow_of_a_run_that_swings_away_is_on_the_side_where_the_run_is():
    run = gdanim.landscape("x^2 + 0.1*y^2", (1, 1), lr=1.3, steps=40)
    scene = gdanim.animate(run, panels="contour").scene()
    for step in (30, 31, 39, 40):
        scene.update(step)
        ((x, _),) = arrows(scene)
        assert np.sign(x) == (-1) ** step
