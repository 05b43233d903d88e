"""Each frame of a sweep shows its own run, whole, on axes that hold still."""

from functools import cache

import numpy as np
import pytest
from lessons import runs as lesson_runs
from matplotlib.path import Path
from matplotlib.transforms import Bbox
from PIL import Image
from scene.looking import assert_every_frame_is_legible, assert_fast_equals_fresh, said_in
from scene.test_scene import SHAPES
from support import cli_json, redraw, run_cli

import gdanim
from gdanim.jobs import running
from gdanim.jobs.lessons import adapted, load_lesson
from gdanim.sweeps.outcomes import outcomes_of

LINE = {"data": "line", "scale": "none", "cost": "mse"}
CASES = {
    "rate": (LINE | {"steps": 12, "sweep": "lr=0.01:0.6:14"}, {"panels": "fit,cost,sweep"}),
    "paths": (LINE | {"steps": 12, "sweep": "lr=0.01:0.6:14"}, {"panels": "contour,sweep"}),
    "steps needed": ({"data": "penguins", "sweep": "lr=0.05:3:12"}, {"explain": True}),
    "lasso": ({"data": "boston", "x": ["RM", "LSTAT", "AGE"], "y": "MEDV", "sweep": "l1=0.01:1:9"}, {}),
    "degree": ({"data": "line", "validation": 0.4, "sweep": "degree=1:7"}, {"explain": True}),
    "classes": ({"data": "iris", "steps": 20, "validation": 0.2, "sweep": "lr=0.1,1,10"}, {}),
    "network": ({"data": "xor", "hidden": 3, "steps": 50, "sweep": "seed=1:4"}, {"panels": "fit,network"}),
    "parabola": ({"landscape": "x^2", "start": 10, "steps": 6, "sweep": "lr=0.1:1.1:11"}, {}),
    "map": ({"landscape": "ravine", "sweep": ["lr=0.1:1:6", "momentum=0:0.8:5"]}, {"explain": True}),
    "all diverge": (LINE | {"steps": 9, "sweep": "lr=1,2,3"}, {"explain": True}),
}


@cache
def swept(name):
    return gdanim.race(**CASES[name][0])


def scene_of(name, **picture):
    return gdanim.animate(swept(name), **CASES[name][1] | picture).scene()


def lines_on(scene, panel):
    return [line.get_xydata() for line in scene._placed[panel].axes.lines if line.get_visible()]


def is_drawn(points, lines):
    return any(line.shape == points.shape and np.allclose(line, points) for line in lines)


@pytest.mark.covering
@pytest.mark.parametrize("size", SHAPES)
@pytest.mark.parametrize("name", CASES)
def test_no_text_overlaps_or_is_small_and_the_axes_hold_still(name, size):
    scene = scene_of(name, size=size)
    limits = [(*axes.viewLim.bounds, *axes.bbox.bounds) for axes in scene.figure.axes]
    assert_every_frame_is_legible(scene, 0.034)
    assert limits == [(*axes.viewLim.bounds, *axes.bbox.bounds) for axes in scene.figure.axes]


@pytest.mark.parametrize("name", CASES)
def test_the_fast_path_equals_a_full_redraw(name):
    assert_fast_equals_fresh(lambda: scene_of(name, size="640x360"), [len(swept(name)) - 1, 0, 1])


def test_a_frame_has_its_runs_value_fit_cost_curve_path_and_outcome():
    scene, paths = scene_of("rate"), scene_of("paths")
    for index, run in enumerate(swept("rate")[:-1]):
        assert f"α = {run.lr:g}" in said_in(scene, index)
        ends = np.array(scene._placed["fit"].axes.get_xlim())
        assert is_drawn(
            np.column_stack([ends, run.intercept + run.coefficients[0] * ends]), lines_on(scene, "fit")
        )
        assert len(scene._placed["fit"].axes.collections[-1].get_segments()) == run.steps
        curve = np.column_stack([run.iterations, run.cost])
        assert is_drawn(np.vstack([curve, curve[-1]]), lines_on(scene, "cost"))
        assert is_drawn(np.array([[index, run.cost[-1]]]), lines_on(scene, "sweep"))
        paths.update(index)
        assert is_drawn(np.vstack([run.theta, run.theta[-1]]), lines_on(paths, "contour"))
    assert {"diverges", "stable limit 0.484"} <= {" ".join(text.split()) for text in said_in(scene, 13)}


def test_the_ticks_and_the_limit_lie_where_their_values_do():
    axes, values = scene_of("rate")._placed["sweep"].axes, swept("rate").scales[0].values

    def value_at(place):
        return np.exp(np.interp(place, range(len(values)), np.log(values)))

    assert value_at(axes.get_xticks()) == pytest.approx(
        [float(each.get_text()) for each in axes.get_xticklabels()]
    )
    (limit,) = (line for line in axes.lines if line.is_dashed())
    assert value_at(limit.get_xdata()[0]) == pytest.approx(0.484255, rel=1e-5)


def test_a_penalty_shows_the_weights_path():
    scene, thetas = scene_of("lasso"), np.array([run.theta[-1] for run in swept("lasso")])
    for weight in thetas.T[1:]:
        assert is_drawn(np.column_stack([range(9), weight]), lines_on(scene, "params"))
    assert not thetas[-1, 1:].any()


def test_another_degree_is_another_curve_through_the_same_held_out_rows():
    scene = scene_of("degree")
    for index, run in enumerate(swept("degree")):
        assert "▲ held out" in said_in(scene, index)
        curve = max(lines_on(scene, "fit"), key=len)
        assert curve[:, 1] == pytest.approx(run.predict(curve[:, 0]))


def test_the_maps_cells_lie_in_its_box_with_the_best_strongest():
    scene, sweep = scene_of("map", explain=False), swept("map")
    pixels, (left, top, right, bottom) = redraw(scene, 0), scene.sweep.map_box
    steps, redness = outcomes_of(sweep).values, []
    for across, up in np.ndindex(6, 5):  # near a corner, clear of marks and labels
        x, y = left + (across + 0.15) / 6 * (right - left), bottom + (up + 0.15) / 5 * (top - bottom)
        redness.append(pixels[int(y * 720), int(x * 1280), 0])
    redness = np.array(redness)
    assert (redness[np.isnan(steps)] == 255).all() and np.isnan(steps).any()
    assert np.corrcoef(redness[~np.isnan(steps)], np.log(steps[~np.isnan(steps)]))[0, 1] > 0.95


def test_an_explanation_quotes_the_runs_own_numbers():
    sweep, beats = swept("steps needed"), scene_of("steps needed").beats()
    best = min((run for run in sweep if run.converged), key=lambda run: run.steps)
    assert [(beat.at, beat.say) for beat in beats[1:]] == [
        (0.05, f"At α = 0.05, it needs {sweep[0].steps} steps."),
        (best.lr, f"Of these runs, α = {best.lr:g} is the quickest: {best.steps} steps."),
        (
            next(run.lr for run in sweep if run.lr > 2),
            "Above α = 2, the steps overshoot and the run diverges.",
        ),
    ]


def test_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    small = ("--size", "480x270")
    (output,) = cli_json("render", "--sweep", "lr=0.1,0.5,1", *small)["outputs"]
    with Image.open(output["path"]) as clip:
        assert (clip.n_frames, output["seconds"]) == (3, 7)
    run_cli("render", "--sweep", "lr=0.1,0.5,1", *small, "-o", "a.png", "--at", 0.5, "--at", 1)
    assert sorted(path.name for path in tmp_path.glob("*.png")) == ["a-at-0.5.png", "a-at-1.png"]
    two = ("landscape", "bowl", "--sweep", "lr=0.1,0.2,0.3", "--sweep", "momentum=0,0.5", *small)
    assert cli_json(*two)["outputs"][0]["path"] == "bowl.html"
    assert "only the best momentum for each lr" in run_cli(*two, "-o", "b.gif").stderr


# The lessons.


@cache
def lesson(name):
    runs = lesson_runs(name)
    stops = gdanim.animate(runs, **load_lesson(name).picture).scene().timeline
    return runs, [runs[stops[stop.held].step] for stop in stops.stops]


def test_rate_sweep():
    sweep, (slow, creeping, best, wild) = lesson("rate-sweep")
    assert sweep.stable_limit == pytest.approx(0.484255, abs=1e-6) and {run.steps for run in sweep} == {20}
    assert slow.cost[-1] > 20 * best.cost[-1] and best is min(sweep, key=lambda run: run.cost[-1])
    strides = np.linalg.norm(np.diff(creeping.theta, axis=0), axis=1)
    assert creeping.cost[6] < 1.2 * best.cost[-1] and strides[-1] < strides[0] / 50
    for run in (best, wild):
        swings = np.diff(run.theta, axis=0)[:6]
        assert ((swings[1:] * swings[:-1]).sum(axis=1) < 0).all()
    assert wild.lr > 0.484255 and (np.diff(np.linalg.norm(np.diff(wild.theta, axis=0), axis=1)) > 0).all()


def test_momentum_sweep():
    sweep, (_, saved, best, last) = lesson("momentum-sweep")

    def steps_to_a_millionth(**options):
        run = gdanim.landscape(load_lesson("momentum-sweep").landscape, (1, 1), steps=800, **options)
        return np.argmax(np.linalg.norm(run.theta, axis=1) < 1e-6)

    assert steps_to_a_millionth(lr=3.305785, momentum=0.669421) == 95
    assert steps_to_a_millionth(lr=2 / 1.01) == 709
    assert best is sweep[outcomes_of(sweep).best] and (best.lr, best.plan.optimizer.momentum) == (3.2, 0.65)
    assert saved.converged and sweep[sweep.index(saved) // 20 * 20].status == "diverged"
    assert last.lr == 4 and sweep.diverges[-20:].all() and 2 * (1 + 0.669421) - 3.305785 < 0.04


def test_regularisation():
    sweep, (wiggly, best, flat) = lesson("regularisation")
    x = np.linspace(0, 1, 200)
    turns = [np.count_nonzero(np.diff(np.sign(np.diff(run.predict(x))))) for run in (wiggly, best)]
    assert turns[0] > 7 and turns[1] <= 3 and np.ptp(flat.predict(x[20:])) < 0.4
    assert best is min(sweep, key=lambda run: run.validation_cost[-1])
    assert min(wiggly.validation_cost[-1], flat.validation_cost[-1]) > 3 * best.validation_cost[-1]
    assert all(run.converged for run in sweep)


@pytest.mark.parametrize(
    ("name", "typed", "count"),
    [
        ("rate-sweep", {"lr": 0.1}, 1),
        ("three-rates", {"sweep": ["lr=0.1,0.2"]}, 2),
        ("momentum-sweep", {"lr": 1}, 20),
    ],
)
def test_a_typed_value_replaces_a_lessons_sweep_and_the_reverse(name, typed, count):
    job = adapted(load_lesson(name), typed)
    runs = running.fit(job).runs
    assert len(runs) == count and not gdanim.animate(runs, **job.picture).scene().beats()


def test_the_arrow_points_at_the_runs_that_diverge():
    low = gdanim.race(landscape="ravine", lr=0.6, steps=40, sweep="momentum=0:0.9:10")
    assert low.diverges[0] and not low.diverges[-1]
    assert "← diverges" in said_in(gdanim.animate(low).scene(), 5)
    assert "diverges →" in said_in(scene_of("parabola"), 2)


def test_an_explanation_tells_too_simple_a_model_from_too_rich_a_one():
    x = np.linspace(0, 1, 40)
    y = np.sin(6 * x) + np.random.default_rng(1).normal(0, 0.25, 40)
    sweep = gdanim.race(x, y, validation=0.5, sweep="degree=1:14")
    _, first, _, last = (beat.say for beat in gdanim.animate(sweep, explain=True).scene().beats())
    best = min(sweep, key=lambda run: run.validation_cost[-1])
    assert "underfits" in first and sweep[0].cost[-1] > best.cost[-1]
    assert "overfits" in last and sweep[-1].cost[-1] < best.cost[-1]


@pytest.mark.parametrize(
    ("options", "start"),
    [
        ({"sweep": "validation=0.1,0.3"}, "A line"),
        ({"sweep": "validation=0.1,0.3", "degree": 2}, "A curve"),
        ({"sweep": "degree=1,2"}, "A model"),
        ({"sweep": "validation=0.1,0.3", "hidden": 2}, "A network"),
    ],
)
def test_the_title_names_what_all_the_runs_are(options, start):
    assert gdanim.animate(gdanim.race(data="line", steps=3, **options)).scene().title.startswith(start)


@pytest.mark.parametrize(
    "options",
    [
        {"data": "penguins", "validation": 0.3, "sweep": "l2=0.001:10:20"},
        {"data": "penguins", "validation": 0.3, "sweep": "l1=0.001:1:20"},
        {"data": "line", "validation": 0.5, "sweep": "degree=1:12"},
        {"data": "line", "degree": 9, "validation": 0.5, "optimizer": "newton", "sweep": "l2=1e-5:1"},
        {"data": "penguins", "steps": 20, "sweep": "lr=0.01:2"},
    ],
)
def test_no_line_runs_through_the_name_of_the_best_or_of_the_training_curve(options):
    sweep = gdanim.race(**options)
    scene = gdanim.animate(sweep).scene()
    for index in range(len(sweep)):
        said = " ".join(said_in(scene, index))
        assert "best:" in said and ("training" in said) == ("validation" in options)
    panel = scene._placed["sweep"].panel
    to_points = 72 / scene.figure.dpi
    lines = [Path(line.get_transform().transform(line.get_xydata()) * to_points) for line in panel.axes.lines]
    for placed in panel.labels._placed:
        if placed.readout.get_text().startswith(("best", "training", "— training")):
            box = Bbox.from_extents(*placed.last[1])
            assert not any(line.intersects_bbox(box, filled=False) for line in lines)
