"""What a beat does to the picture."""

import numpy as np
import pytest
from scene.looking import assert_every_frame_is_legible, assert_fast_equals_fresh, said_in, words_in
from scene.test_scene import SCENES, SHAPES, example
from support import redraw, regression_data

import gdanim
from gdanim import Frame
from gdanim.export.painter import Painter

X, Y = regression_data()
RUN = gdanim.fit(X, Y, lr=0.3, steps=10)
STORY = [
    {"at": 0, "show": "points", "say": "The data."},
    {"at": 0, "show": ["line", "errors"], "point": "errors", "say": r"A guess, with \(J = {cost}\)."},
    {"at": 4, "hide": "errors", "point": "cost", "say": "A caption that goes on for a good while, " * 3},
    {"at": "end", "point": "optimum"},
]


def count_of(colour, picture):
    return int((picture[..., :3] == tuple(bytes.fromhex(colour[1:]))).all(axis=2).sum())


@pytest.mark.parametrize("size", SHAPES)
def test_captions_have_a_band_of_their_own_and_nothing_shifts(size):
    scene = gdanim.animate(RUN, beat=STORY, size=size, frames=8, fps=8).scene()
    places = [axes.bbox.bounds for axes in scene.figure.axes]
    assert_every_frame_is_legible(scene, 0.034)
    scene.update(4)
    caption = [box for text, box in words_in(scene) if "while" in text.get_text()]
    others = [box for text, box in words_in(scene) if text not in scene.regions[1].artists]
    assert max(box.y1 for box in caption) < min(box.y0 for box in others)
    assert [axes.bbox.bounds for axes in scene.figure.axes] == places


def test_every_kind_of_frame_is_painted_as_a_full_redraw_would_be_in_any_order():
    animation = gdanim.animate(RUN, beat=STORY, size="640x360", frames=6, fps=6)
    frames = list(animation.scene().timeline)
    assert any(frame.fade for frame in frames)
    assert_fast_equals_fresh(
        animation.scene, [frames[place] for place in np.random.default_rng(0).permutation(len(frames))]
    )


def test_a_change_eases_in():
    scene = gdanim.animate(RUN, beat=STORY, size="640x360").scene()
    painter, stop = Painter(scene), scene.timeline.stops[1]
    ink = [
        255 - painter.paint(scene.timeline[place])[:300, :, :3].mean()
        for place in range(stop.first - 1, stop.held + 1)
    ]
    growth = np.diff(ink)
    assert len(growth) > 5 and (growth > 0).all() and growth[0] < growth[len(growth) // 2] > growth[-1]


@pytest.mark.parametrize("name", sorted(SCENES.keys() - {"long words", "everything"}))
def test_a_hidden_run_leaves_none_of_its_colour_on_the_plots_and_comes_back(name):
    runs, options = example(name)
    scene = gdanim.animate(runs, **options | {"theme": "light", "trail": False}).scene()
    moment, colour = float(scene.moments[len(scene.moments) // 2]), scene.colours[2]
    whole = redraw(scene, moment)
    hidden = redraw(scene, Frame(iteration=moment, hidden=frozenset({"run 1", "params", "update"})))
    plots = [axes.bbox for axes in scene.figure.axes]
    windows = [np.s_[720 - int(box.y1) : 720 - int(box.y0), int(box.x0) : int(box.x1)] for box in plots]
    assert sum(count_of(colour, whole[window]) for window in windows) > 20
    assert sum(count_of(colour, hidden[window]) for window in windows) == 0
    np.testing.assert_array_equal(redraw(scene, moment), whole)


def test_a_hidden_part_takes_its_label_along_and_a_hidden_run_its_row():
    scene = gdanim.animate(gdanim.race(X, Y, lr=[0.1, 0.3], steps=9)).scene()
    shown = set(said_in(scene, 5))
    gone = shown - set(said_in(scene, Frame(iteration=5, hidden=frozenset({"optimum", "run 1"}))))
    assert {"best fit", "lowest possible", "α = 0.1", "● α = 0.1"} <= gone and "■ α = 0.3" not in gone


@pytest.mark.parametrize(
    ("beat", "panel", "place"),
    [
        ({"point": [1, 4]}, 0, (1, 4)),
        ({"point": "cost"}, 1, (3, RUN.cost[3])),
        ({"point": [2.5, 0.25]}, 1, (2.5, 0.25)),  # which the first panel does not hold
    ],
)
def test_the_arrow_points_at_the_thing(beat, panel, place):
    scene = gdanim.animate(RUN, panels="fit,cost,contour", beat={"at": 3} | beat).scene()
    scene.update(3)
    (arrow,) = scene.figure.patches or [each for each in scene.figure.artists if hasattr(each, "get_xy")]
    outline = arrow.get_transform().transform(arrow.get_xy())
    tip, tail, target = (
        outline[0],
        outline[3:5].mean(axis=0),
        scene.figure.axes[panel].transData.transform(place),
    )
    to_target, along = target - tip, tip - tail
    assert np.hypot(*to_target) < 25 and to_target @ along / np.hypot(*to_target) / np.hypot(*along) > 0.999
    scene.update(3.5)
    assert not arrow.get_visible()


@pytest.mark.parametrize(
    ("point", "place"), [("line", RUN.theta[3]), ("optimum", (0, np.corrcoef(X[:, 0], Y)[0, 1]))]
)
def test_on_a_contour_brackets_go_round_the_thing(point, place):
    scene = gdanim.animate(
        RUN, panels="fit,contour", beat={"at": 3, "point": point, "panel": "contour"}
    ).scene()
    scene.update(3)
    (brackets,) = [
        each for each in scene.figure.artists if each.get_visible() and hasattr(each, "get_xydata")
    ]
    outline = brackets.get_transform().transform(brackets.get_xydata())
    offsets = outline - scene.figure.axes[1].transData.transform(place)
    low, high = np.nanmin(offsets, axis=0), np.nanmax(offsets, axis=0)
    assert -low == pytest.approx(high) and 10 < high[0] < 30
