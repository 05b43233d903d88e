"""A frame's view and hidden panels, and a scene that is given new runs."""

import numpy as np
import pytest
from scene.looking import assert_fast_equals_fresh, assert_legible, assert_same
from support import class_data, redraw, regression_data

import gdanim
from gdanim import Frame
from gdanim.export.painter import Painter
from gdanim.scene.regions import Region
from gdanim.story.frame import View

X, Y = regression_data()
RUN = gdanim.fit(X, Y, lr=0.3, steps=10)
SIZE = {"size": (800, 450)}


@pytest.fixture
def redrawn(monkeypatch):
    regions, draw = [], Region.draw
    monkeypatch.setattr(
        Region, "draw", lambda region, renderer: (regions.append(region), draw(region, renderer))
    )
    return regions


@pytest.mark.parametrize(
    ("run", "name", "view"),
    [
        (RUN, "fit", View((-30, 30), (3.001, 3.002))),
        (RUN, "cost", View(ylim=(0.05, 0.2))),
        (RUN, "contour", View((-0.1, 0.3), (0.7, 1))),
        (RUN, "surface", View((100, 200))),
        (RUN, "params", View(xlim=(2, 4))),
        (gdanim.fit(*class_data(), steps=9), "fit", View((0, 1), (0, 1))),
        (gdanim.landscape("x^2", 3, steps=9), "fit", View((-9, 9), (-5, 80))),
    ],
)
def test_a_view_takes_effect_for_its_frame_alone(run, name, view):
    animation = gdanim.animate(run, panels=[name, "update"], frames=11, **SIZE)
    close = Frame(iteration=3, view={name: view})
    assert_fast_equals_fresh(animation.scene, [0, close, 3])
    scene = animation.scene()
    assert (redraw(scene, 3) != redraw(scene, close)).any(axis=2).sum() > 1000
    axes = scene.figure.axes[0]
    assert view == View(view.xlim and axes.get_xlim(), view.ylim and axes.get_ylim())
    if axes.axison:
        assert_legible(scene, close)


def test_a_view_has_true_ticks_and_a_line_across_all_of_it():
    scene = gdanim.animate(RUN).scene()
    redraw(scene, Frame(iteration=10, view={"fit": View((-300, 500), (0.011, 0.016))}))
    axes = scene.figure.axes[0]
    for axis in (axes.xaxis, axes.yaxis):
        written = [float(label.get_text().replace("−", "-")) for label in axis.get_ticklabels()]
        low, high = axis.get_view_interval()
        assert len(written) > 2 and low <= min(written) and max(written) <= high
        assert written == pytest.approx(axis.get_ticklocs())
    x, y = next(line for line in axes.lines if line in scene.moving).get_data()
    assert (x[0], x[-1]) == (-300, 500) and y == pytest.approx(RUN.predict(x))


def test_only_the_panel_that_changes_is_redrawn_and_only_when_it_does(redrawn):
    scene = gdanim.animate(RUN, **SIZE).scene()
    painter = Painter(scene)
    for iteration in range(6):
        painter.paint(Frame(iteration=iteration, view={"cost": View((0, 3))} if iteration > 2 else {}))
    assert redrawn == [scene.regions[2]]


def test_a_hidden_panel_leaves_bare_paper_and_comes_back():
    animation = gdanim.animate(RUN, **SIZE)
    without_cost = Frame(iteration=4, hidden=frozenset({"cost"}))
    assert_fast_equals_fresh(animation.scene, [without_cost, 4, without_cost])
    scene = animation.scene()
    whole, hidden = (redraw(scene, frame) for frame in (4, without_cost))
    rows, columns = scene.regions[2].pixels(450 / 7.2, 450)
    assert (hidden[rows, columns] == 255).all() and (whole[rows, columns] < 255).any()
    assert (hidden[:, : columns.start] == whole[:, : columns.start]).all()


@pytest.mark.parametrize("panels", ["fit,cost", "contour,surface,params,update"])
@pytest.mark.slow
def test_a_scene_with_new_runs_paints_as_a_fresh_one(panels):
    options = {"panels": panels, "trail": True, "frames": 30}
    scene = gdanim.animate(RUN, **options).scene()
    figure, first_axes, painter = scene.figure, scene.figure.axes[0], Painter(scene)
    painter.paint(Frame(iteration=2, view={"fit": View((0, 1))}, hidden=frozenset({"cost", "params"})))
    for runs in (
        [gdanim.fit(X, Y, lr=0.31, steps=10)],
        [gdanim.fit(X, Y + np.sin(X[:, 0]), lr=0.31, steps=10)],
        [gdanim.fit(X, Y, lr=0.01, steps=900)],
        gdanim.race(X, Y, lr=[0.1, 2.5], steps=30),
        [RUN],
    ):
        scene.set_runs(runs)
        fresh = gdanim.animate(runs, **options).scene()
        assert scene.alt_text == fresh.alt_text and scene.moments.tolist() == fresh.moments.tolist()
        assert_same(painter.paint(5), redraw(fresh, 5))
    assert scene.figure is figure and figure.axes[0] is first_axes


def test_a_new_rate_leaves_the_datas_background_alone(redrawn):
    scene = gdanim.animate(RUN).scene()
    painter = Painter(scene)
    painter.paint(0)
    scene.set_runs([gdanim.fit(X, Y, lr=0.4, steps=10)])
    painter.paint(0)
    assert scene.regions[0] in redrawn and scene.regions[1] not in redrawn


def test_a_contour_is_drawn_again_only_when_its_ground_changes(redrawn):
    def on(name, rate):
        return gdanim.landscape(name, (-1, 1), lr=rate, steps=40)

    options = {"panels": "contour", "xlim": (-2, 2), "ylim": (-2, 2)}
    scene = gdanim.animate(on("rosenbrock", 1e-4), **options).scene()
    painter = Painter(scene)
    painter.paint(0)
    for run, is_new in ((on("rosenbrock", 2e-4), False), (on("himmelblau", 2e-4), True)):
        scene.set_runs([run])
        assert_same(painter.paint(5), redraw(gdanim.animate(run, **options).scene(), 5))
        assert (scene.regions[1] in redrawn) == is_new


@pytest.mark.parametrize("rate", [1e-12, 3e-11])
def test_a_long_tick_never_meets_the_axis_label(rate):
    run = gdanim.landscape("abs(x)", 1, lr=rate, steps=300)
    assert_legible(gdanim.animate(run, text_scale=2, size=(720, 720), language="fr").scene(), 300)


def test_long_ticks_keep_apart_in_the_corner():
    scene = gdanim.animate(RUN, panels="fit").scene()
    for below in np.linspace(5.02, 5.4, 8).tolist():
        limits = (-below * 1e-12, 9e-12)
        assert_legible(scene, Frame(view={"fit": View(limits, limits)}))
