"""The surface panel, against closed forms, matplotlib's own view, and rays cast by brute force."""

import base64
import io
import math
import re

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image
from scene.looking import assert_every_frame_is_legible, assert_fast_equals_fresh, said_in
from support import redraw

import gdanim
from gdanim.errors import InputError
from gdanim.scene.layout.box import Box
from gdanim.scene.relief.camera import Camera
from gdanim.scene.relief.heights import SIDE, Heights, refined
from gdanim.scene.relief.hiding import NOTHING, Cuts, is_hidden
from gdanim.scene.relief.picture import Finish, paint
from gdanim.scene.relief.track import draped
from gdanim.scene.theme import THEMES

SIX = ["gd", "momentum", "nesterov", "adagrad", "rmsprop", "adam"]
VIEWS = [(30, -60), (8, 200), (55, 17), (0, 45), (90, -90), (20, 0), (75, 180)]
FLOOR = np.meshgrid(*[np.linspace(-0.5, 0.5, SIDE)] * 2)


def hills(first, second):
    return 0.5 + 0.3 * np.sin(9 * first + 1) * np.cos(7 * second) + 0.3 * first


def scene_of(runs, **options):
    scene = gdanim.animate(runs, **{"panels": "surface"} | options).scene()
    scene.update(scene.timeline[-1])
    return scene, scene.panels[0]


def valley(seed=0):
    """A table whose cost is a long, narrow valley."""
    random = np.random.default_rng(seed)
    x = random.uniform(5, 22, 60)
    return x, 1.2 * x - 4 + random.normal(0, 3, 60)


def number(text):
    text = re.sub("^10(?=[⁻⁰¹²³⁴-⁹])", "1e", text).translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789"))
    return float(text.replace("k", "e3"))


def cost_ticks(panel):
    """Each number beside the height scale, and how far up the page it is."""
    bar = panel.rulers.bar
    boxes = [(text, box) for text, box, *_ in panel.rulers.labels if abs(box.right + 5 - bar.left) < 1e-6]
    return np.array([(number(text), (box.bottom + box.top) / 2) for text, box in boxes]).T


def ground_under(panel, point):
    low, high = np.transpose(panel.plane.ranges)
    return panel.camera.project((np.array(point) - low) / (high - low) - 0.5, 0.0)


def dot_of(track):
    return track.head.dot.get_xydata()[0]


# The camera and what it sees.


@pytest.mark.parametrize(("elevation", "azimuth"), VIEWS)
def test_the_angles_mean_what_they_do_in_matplotlib(elevation, azimuth):
    axes = Figure().add_subplot(projection="3d", proj_type="ortho", xlim=(0, 1), ylim=(0, 1), zlim=(0, 1))
    axes.set_box_aspect((1, 1, 0.5))
    axes.view_init(elevation, azimuth)
    points = np.random.default_rng(0).uniform(-0.5, 0.5, (20, 3))
    theirs = points @ axes.get_proj()[:2, :3].T
    ours = Camera(elevation, azimuth, rise=0.5).project(points[:, :2], points[:, 2])
    np.testing.assert_allclose(ours / np.linalg.norm(ours), theirs / np.linalg.norm(theirs), atol=1e-9)


@pytest.mark.parametrize(("elevation", "azimuth"), VIEWS)
def test_a_point_is_hidden_if_a_ray_to_the_eye_meets_a_hill(elevation, azimuth):
    floor = np.random.default_rng(elevation).uniform(-0.5, 0.5, (400, 2))
    up, around = np.radians([elevation, azimuth])
    to_eye = np.array([np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up) / 0.5])
    x, y, z = np.c_[floor, hills(*floor.T)].T[..., None] + to_eye[:, None, None] * np.linspace(0, 1.5, 3000)
    depth = np.where(np.maximum(abs(x), abs(y)) <= 0.5, hills(x, y) - z, -1).max(axis=1)
    found = is_hidden(Heights(hills(*FLOOR)), Camera(elevation, azimuth, 0.5), floor, hills(*floor.T))
    assert found[depth > 0.02].all() and not found[depth < 1e-3].any()
    assert found.any() == (elevation < 50)


@pytest.mark.parametrize(("elevation", "azimuth"), [(30, -60), (8, 200), (55, 17), (20, 0)])
@pytest.mark.parametrize("stretch", [1, 2])  # the second is cut off above and below
def test_each_pixel_shows_the_first_surface_that_its_ray_meets(elevation, azimuth, stretch):
    def height(first, second):
        return (hills(first, second) - 0.5) * stretch + 0.5

    camera = Camera(elevation, azimuth, 0.5, zoom=(40, 40), centre=(30, 25))
    cuts = Cuts(Heights(height(*FLOOR)), camera, np.arange(60) + 0.5)
    seen = cuts.nearest(np.full(60, 0.5), 1.0, 70)
    column, row = np.indices(seen.shape)
    found = np.stack(cuts.point_under(column, seen * (seen != NOTHING), row + 0.5)[:2], axis=-1)

    up, around = np.radians([elevation, azimuth])
    to_eye = np.array([np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up)])
    right = np.array([-np.sin(around), np.cos(around), 0])
    origins = (column[..., None] - 29.5) / 40 * right + (row[..., None] - 24.5) / 40 * np.cross(to_eye, right)
    x, y, z = np.moveaxis(origins[:, :, None] + np.linspace(1.2, -1.2, 700)[:, None] * to_eye, -1, 0)
    is_within = (np.maximum(abs(x), abs(y)) <= 0.5) & (z >= 0) & (z <= 0.5)
    meets = np.diff(z > 0.5 * height(x, y), axis=-1) & is_within[..., 1:]
    first = meets.argmax(axis=-1)
    expected = np.stack([x[column, row, first], y[column, row, first]], axis=-1)

    is_hit = meets.any(axis=-1)
    agrees = np.where(
        is_hit, (seen != NOTHING) & (abs(found - expected).max(axis=-1) < 0.01), seen == NOTHING
    )
    assert is_hit.sum() > 400 and (~agrees).sum() < 0.015 * is_hit.sum()  # a few graze an edge


def test_an_outline_is_smooth_and_has_its_true_area():
    camera = Camera(40, -63, 0.5, zoom=(150, 150), centre=(110, 60))
    opacity = paint(Heights(np.full((SIDE, SIDE), 0.3)), camera, (220, 170), Finish(THEMES["light"], 1))[
        ..., 3
    ]
    assert opacity.sum() / 255 == pytest.approx(150**2 * math.sin(math.radians(40)), rel=2e-3)
    assert len(np.unique(opacity)) == 5


def test_a_slope_that_faces_the_lamp_on_the_left_is_brighter():
    camera = Camera(90, -90, 0.5, zoom=(100, 100), centre=(50, 50))
    roof = paint(Heights(1 - 2 * abs(FLOOR[0])), camera, (100, 100), Finish(THEMES["print"], 1))[..., :3]
    assert roof[:, :45].mean() > roof[:, 55:].mean() + 20 and not np.ptp(roof, axis=2).any()


def test_a_square_stays_square_from_above():
    corners = np.array([[-0.5, -0.5], [0.5, 0.5]])
    camera = Camera(90, -90, 0.5).fitted(corners, np.zeros(2), Box(0, 0, 800, 200))
    np.testing.assert_allclose(camera.project(corners, 0.0), [[300, 0], [500, 200]], atol=1e-9)


def test_a_coarse_grid_is_refined_to_the_exact_valley():
    def cost(u, v):
        return 1e4 * (u - 0.7 * v) ** 2 + v

    coarse = cost(*np.meshgrid(*[np.linspace(-0.5, 0.5, 13)] * 2))
    np.testing.assert_allclose(refined(coarse), cost(*FLOOR), atol=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_a_draped_path_keeps_to_its_steps_in_short_pieces(seed):
    corners = np.random.default_rng(seed).normal(0, 0.6, (12, 2))
    times, floor = draped(np.arange(12.0), corners, 10_000)
    is_on = abs(floor).max(axis=1) <= 0.5
    on_steps = np.column_stack([np.interp(times, np.arange(12), each) for each in corners.T])
    np.testing.assert_allclose(floor, on_steps, atol=1e-9)
    assert (np.diff(times) >= 0).all()
    assert np.hypot(*np.diff(floor, axis=0).T)[is_on[:-1] | is_on[1:]].max() < 0.005


# The scales.


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize(
    ("options", "warp"), [({"log_cost": False}, np.positive), ({"log_cost": True}, np.log)]
)
def test_the_dot_is_as_high_as_the_scale_says_of_its_cost(options, warp, seed):
    run = gdanim.fit(*valley(seed), scale="none", init="zeros", lr=0.002, steps=40)
    scene, panel = scene_of(run, view=(25, -50), **options)
    costs, ups = cost_ticks(panel)
    line = np.polyfit(warp(costs), ups - panel.rulers.bar.bottom, 1)
    np.testing.assert_allclose(np.polyval(line, warp(costs)), ups - panel.rulers.bar.bottom, atol=1e-6)
    assert ("log scale" in said_in(scene)) == options["log_cost"]
    for step in (0, 1, 2, 40):
        scene.update(step)
        above = dot_of(panel.tracks[0]) - ground_under(panel, run.theta[step])
        assert above == pytest.approx([0, np.polyval(line, warp(run.cost[step]))], abs=0.2)


def test_steep_walls_get_a_log_scale_unless_it_is_refused():
    run = gdanim.landscape("rosenbrock", steps=5)
    assert "log scale" in said_in(scene_of(run)[0])
    assert "J (log scale)" in said_in(scene_of(run, size=(720, 1280))[0])
    assert "log scale" not in said_in(scene_of(run, no_log_cost=True)[0])
    assert "log scale" not in said_in(scene_of(gdanim.landscape("bowl", steps=5))[0])


def test_a_log_scale_is_refused_for_costs_below_zero():
    with pytest.raises(InputError, match="above zero"):
        scene_of(gdanim.landscape("saddle", (0.1, 1), steps=5), log_cost=True)
    with pytest.raises(InputError, match="must start above zero"):
        scene_of(gdanim.landscape("bowl", steps=5), log_cost=True, cost_lim=(0, 4))


@pytest.mark.parametrize(("elevation", "azimuth"), VIEWS)
def test_the_floors_ticks_stand_at_their_values(elevation, azimuth):
    _, panel = scene_of(gdanim.landscape("beale", steps=3), view=(elevation, azimuth))
    (left, right), (front, back) = panel.plane.ranges
    labels = [each for each in panel.rulers.labels if not each.is_name and each.text != "log scale"]
    labels = labels[len(cost_ticks(panel)[0]) :]
    assert len(labels) >= 4
    for text, box, *_ in labels:
        value = number(text)
        feet = [(value, front), (value, back), (left, value), (right, value)]
        places = [ground_under(panel, foot) for foot in feet]
        assert any(box.grown(14).meets(Box(*place, *place)) for place in places)


def test_cost_lim_cuts_the_surface_off():
    _, panel = scene_of(gdanim.landscape("bowl", (0.5, 0), steps=3), cost_lim=(0, 4), view=(90, -90))
    assert cost_ticks(panel)[0][[0, -1]].tolist() == [0, 4]
    opacity = paint(
        panel.heights, Camera(90, -90, 0.5, (120, 120), (60, 60)), (120, 120), Finish(THEMES["light"], 1)
    )
    per_pixel = np.prod(np.ptp(panel.plane.ranges, axis=1)) / 120**2
    assert opacity[..., 3].sum() / 255 * per_pixel == pytest.approx(math.pi * 4, rel=0.01)


@pytest.mark.parametrize(
    ("function", "there", "missing"),
    [
        ("log(x) + y^2", (1, 1), (-1, 0)),
        ("sqrt(3 - x^2 - y^2)", (0, 0), (1.8, 1.8)),
        ("1/x + y^2", (-1, 1), (0.003, 0)),
        ("1/(x^2 + y^2)", (1, 1), (0.02, 0)),
        (lambda x, y: math.sqrt(x) + y * y, (1, 1), (-1, 0)),
        ("0*x + 0*y + 3", (0, 0), (3, 0)),
    ],
)
def test_there_is_no_surface_where_the_cost_is_undefined_or_a_pole(function, there, missing):
    scene, panel = scene_of(gdanim.landscape(function, (1, 1), lr=0.01, steps=3), xlim=(-2, 2), ylim=(-2, 2))
    present, absent = panel.heights.at(np.array([there, missing]) / 4)
    assert 0 <= present <= 1 and not 0 <= absent <= 1
    assert panel.scale.high - panel.scale.low < 30 and len(cost_ticks(panel)[0]) > 1
    assert len(np.unique(redraw(scene, 0).view(np.uint32))) > 100


# The runs.


def test_a_run_behind_a_hill_is_a_ghost_with_a_hollow_dot():
    run = gdanim.landscape("bowl", (-2.4, 0), lr=0.1, steps=30)
    scene, panel = scene_of(run, view=(2, 90), accent="#ff0000", optimum=False)

    def red_pixels(scene):
        pixels = redraw(scene, 30)
        return ((pixels[..., 0] > 250) & (pixels[..., 1:3] < 5).all(axis=2)).sum()

    track = panel.tracks[0]
    assert np.isnan(track.sighting.in_sight).all() and track.head.dot.get_visible()
    assert track.head.dot.get_markerfacecolor() != track.head.dot.get_markeredgecolor() == "#ff0000"
    assert "minimum" not in said_in(scene_of(run, view=(2, 90))[0])
    assert red_pixels(scene_of(run, view=(60, 90), accent="#ff0000")[0]) > red_pixels(scene) + 400


@pytest.mark.parametrize(
    "name", ["bowl", "ravine", "saddle", "rosenbrock", "beale", "himmelblau", "rastrigin"]
)
def test_the_default_view_shows_most_of_the_path_and_its_start(name):
    _, panel = scene_of(gdanim.landscape(name, optimizer="momentum", steps=300))
    sighting = panel.tracks[0].sighting
    assert not sighting.is_hidden[0] and sighting.is_hidden[~np.isnan(sighting.places[:, 0])].mean() < 0.1


@pytest.mark.parametrize("start", [(-1.8, 0.001), (1.5, -0.01)])
def test_every_run_that_falls_off_the_saddle_leaves_an_arrow_where_it_left(start):
    runs = gdanim.race(landscape="saddle", start=start, optimizer=SIX)
    _, panel = scene_of(runs)
    edge = panel.plane.ranges[1][start[1] > 0]
    for styled_run, track in zip(panel.styled_runs, panel.tracks, strict=True):
        x, y = styled_run.run.theta.T
        outside = np.argmax(abs(y) > abs(edge))
        at = np.interp(abs(edge), abs(y[outside - 1 : outside + 1]), x[outside - 1 : outside + 1])
        height = panel.scale.height(np.array(at**2 - edge**2)) * panel.camera.up_per_height
        assert track.head.arrow.get_visible() and not track.head.dot.get_visible()
        assert track.head.arrow.get_xydata()[0] == pytest.approx(
            ground_under(panel, (at, edge)) + np.array([0, height]), abs=4
        )


def test_runs_that_stay_keep_their_dots_to_the_end():
    _, panel = scene_of(gdanim.race(landscape="beale", optimizer=SIX, steps=50))
    assert all(track.head.dot.get_visible() and np.isfinite(dot_of(track)).all() for track in panel.tracks)


def test_the_dot_is_exact_in_a_long_noisy_run():
    run = gdanim.fit(*valley(), batch_size=1, lr=0.2, steps=5000)
    scene, panel = scene_of(run)
    for frame in list(scene.timeline)[::7]:
        scene.update(frame)
        expected = ground_under(panel, run.theta_at(frame.iteration))[0]
        assert dot_of(panel.tracks[0])[0] == pytest.approx(expected, abs=1e-6)


# The whole picture.


@pytest.mark.parametrize("seed", range(12))
def test_words_keep_apart_and_in_the_cell_from_any_angle(seed):
    random = np.random.default_rng(seed)
    view = (
        random.choice([0, 90, *random.uniform(0, 90, 3)]),
        random.choice([0, *random.uniform(-180, 180, 3)]),
    )
    size = [(1280, 720), (720, 720), (720, 1280)][seed % 3]
    runs = (
        gdanim.fit(*valley(), scale="none", steps=30)
        if seed % 2
        else gdanim.landscape("himmelblau", steps=30)
    )
    panels = "surface,contour,cost" if seed % 4 > 1 else "surface"
    scene, panel = scene_of(runs, view=view, size=size, panels=panels, duration=2)
    assert_every_frame_is_legible(scene, 0.034 if panels == "surface" else 0)
    assert all(label.box.within(panel.box) == label.box for label in panel.rulers.labels)
    assert "J" in said_in(scene) and len(cost_ticks(panel)[0]) > 1


def test_frames_in_any_order_match_a_fresh_drawing():
    runs = gdanim.race(landscape="saddle", optimizer=["gd", "adam"], lr=0.1, steps=60)
    animation = gdanim.animate(runs, panels="surface", view=(12, -100), size=(640, 360))
    assert_fast_equals_fresh(animation.scene, [60, 0, 20.5])


def test_an_svg_holds_the_surface_the_right_way_up(tmp_path):
    animation = gdanim.animate(gdanim.landscape("bowl", steps=3), panels="surface", view=(5, -90))
    animation.save(tmp_path / "a.svg")
    tag = re.search(r"<image.*?/>", (tmp_path / "a.svg").read_text(), re.DOTALL)[0]
    opacity = np.array(Image.open(io.BytesIO(base64.b64decode(re.search('base64,([^"]*)', tag)[1]))))[..., 3]
    is_flipped = float(re.search(r"matrix\((.*?)\)", tag)[1].split()[3]) < 0
    left_edge, middle = (np.flatnonzero(opacity[:, at]).mean() for at in (5, opacity.shape[1] // 2))
    assert (left_edge > middle) == is_flipped  # a bowl's rim is above its bottom


def test_a_level_valley_runs_across_the_page_and_has_a_line_round_its_lowest_point():
    run = gdanim.fit(*valley(), scale="none", steps=6000)
    scene, panel = scene_of(run, log_cost=False)
    across, up = np.abs(panel.place_of(run.theta_at(run.steps)) - panel.place_of(run.theta_at(50)))
    assert across > 0.3 * up
    with_lines = redraw(scene, 0)
    scene, panel = scene_of(run, log_cost=False)
    panel.heights.has_plain = False
    assert (redraw(scene, 0) != with_lines).any(axis=2).sum() > 300


def test_a_label_gives_way_to_a_rulers_words():
    scene, panel = scene_of(gdanim.landscape("bowl", steps=5))
    assert "start" in said_in(scene, 5)
    panel.labels.avoid_text(panel.box)
    assert "start" not in said_in(scene, 5)
