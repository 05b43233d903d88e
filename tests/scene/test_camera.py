"""Beats that zoom and turn, a camera that follows, and one that orbits."""

import numpy as np
import pytest
from scene.looking import assert_clear, assert_fast_equals_fresh, assert_legible, words_in
from support import class_data, redraw, refusal, regression_data

import gdanim
from gdanim.errors import InputError
from gdanim.export.painter import Painter
from gdanim.story import camera

X, Y = regression_data()
RUN = gdanim.fit(X, Y, lr=0.3, steps=12)
BOWL = gdanim.landscape("(x-1.234)^2 + 3*(y+0.5678)^2", (4, 2), lr=0.1, steps=200)
SMALL = {"size": (640, 360), "frames": 24}


def scene_of(runs, *beats, **options):
    return gdanim.animate(runs, beat=list(beats), **SMALL | options).scene()


def limits_in(scene, frame, panel=0):
    scene.update(frame)
    axes = scene.panels[panel].axes
    return np.array([axes.get_xlim(), axes.get_ylim()]).T


def held(scene, beat=0):
    return scene.timeline[scene.timeline.stops[beat].held]


def assert_one_scale(axes):
    across, up = axes.viewLim.size / axes.bbox.size
    assert across == pytest.approx(up, rel=0.005)


# Beats.


@pytest.mark.parametrize("panel", ["fit", "cost", "contour", "params"])
def test_a_zoom_stays_until_one_goes_back(panel):
    scene = scene_of(RUN, {"at": 2, "zoom": 5}, {"at": 9, "zoom": 1}, panels=panel)
    whole, close = limits_in(scene, 0), limits_in(scene, held(scene))
    assert np.ptp(whole, axis=0) == pytest.approx(5 * np.ptp(close, axis=0))
    assert (limits_in(scene, 6) == close).all()
    assert limits_in(scene, scene.timeline[-1]) == pytest.approx(whole)
    assert_legible(scene, held(scene))


def test_a_zoom_is_about_what_it_points_at_or_else_the_dot():
    beats = {"at": 1, "zoom": 500}, {"at": 1, "zoom": 500, "point": "optimum"}
    scene = scene_of(RUN, *beats, panels="contour")
    for beat, place in enumerate((RUN.theta[1], RUN.optimum)):
        assert limits_in(scene, held(scene, beat)).mean(axis=0) == pytest.approx(place, abs=1e-9)
    boxes = set()
    for frame in scene.timeline.frames[::4]:
        scene.update(frame)
        assert_one_scale(scene.panels[0].axes)
        boxes.add(scene.panels[0].axes.bbox.bounds)
    assert len(boxes) == 1


def test_a_log_axis_zooms_by_its_decades():
    scene = scene_of(BOWL, {"at": 30, "zoom": 4}, panels="cost", log_cost=True)
    whole, close = (np.log(limits_in(scene, frame)[:, 1]) for frame in (0, held(scene)))
    assert np.ptp(whole) == pytest.approx(4 * np.ptp(close))
    assert close.mean() == pytest.approx(np.log(BOWL.cost[30]))


def test_limits_are_kept_and_a_contour_widens_them_to_one_scale():
    scene = scene_of(RUN, {"at": 3, "zoom": [1, 2, 3, 5]})
    assert limits_in(scene, held(scene)).T.ravel() == pytest.approx([1, 2, 3, 5])
    scene = scene_of(BOWL, {"at": 3, "zoom": [1, 2, 3, 5]}, panels="contour")
    low, high = limits_in(scene, held(scene))
    assert (low[1], high[1], (low[0] + high[0]) / 2) == pytest.approx((3, 5, 1.5))
    assert_one_scale(scene.panels[0].axes)


def test_each_copy_of_a_split_panel_zooms_on_its_own_run():
    runs = gdanim.race(X, Y, lr=[0.05, 0.3], steps=8)
    scene = scene_of(runs, {"at": 4, "zoom": 100}, panels="contour", split="contour")
    for place, run in enumerate(runs):
        assert limits_in(scene, held(scene), place).mean(axis=0) == pytest.approx(run.theta[4])


def test_the_move_is_part_of_its_beat_and_comes_before_its_words():
    scene = scene_of(RUN, {"at": 4, "zoom": 8, "say": "Close", "pause": 2})
    (stop,) = scene.timeline.stops
    frames = scene.timeline.frames[stop.first : stop.held + 1]
    widths = np.array([np.ptp(frame.view["fit"].xlim) for frame in frames])
    is_silent = np.array([not frame.caption for frame in frames])
    assert is_silent.sum() > 5 and (np.diff(widths[is_silent]) < 0).all()
    assert (widths[~is_silent] == widths[-1]).all()
    assert stop.end - frames[is_silent.sum()].time == pytest.approx(2)


def test_a_surface_turns_the_short_way_and_stays():
    scene = scene_of(BOWL, {"at": 5, "view": [70, -170]}, panels="cost,surface", view=(30, 170))
    angles = np.array([frame.view["surface"].angles for frame in scene.timeline])
    assert angles[[0, -1]].tolist() == [[30, 170], [70, 190]] and (np.diff(angles, axis=0) >= 0).all()


@pytest.mark.parametrize(
    ("beat", "options", "message"),
    [
        ({"view": [30, 30]}, {}, "no panel can turn"),
        ({"view": [30, 30], "panel": "cost"}, {"panels": "surface,cost"}, "the cost panel cannot turn"),
        ({"zoom": 3}, {"panels": "update"}, "no panel can zoom"),
        ({"zoom": 0.5}, {"panels": "surface"}, "no panel can zoom out"),
        ({"zoom": [0, 1, 0, 1]}, {"panels": "surface"}, "flat plots"),
        ({"zoom": [0, 5, -1, 1]}, {"panels": "cost", "log_cost": True}, "above zero"),
    ],
)
def test_a_move_that_no_panel_can_make_is_refused(beat, options, message):
    with pytest.raises(InputError, match=message):
        scene_of(RUN, {"at": 2} | beat, **options)


@pytest.mark.parametrize(("mode", "cure"), [("follow", "contour"), ("orbit", "surface")])
def test_a_camera_that_no_panel_suits_is_refused(mode, cure, tmp_path):
    assert cure in refusal("render", "line", "--camera", mode, "--panels", "fit", "-o", tmp_path / "a.gif")
    assert not list(tmp_path.iterdir())


# Following.


@pytest.mark.parametrize("seed", range(20))
def test_windows_hold_what_they_need_and_turn_at_most_once(seed):
    random = np.random.default_rng(seed)
    runs_away = bool(seed % 2)
    growth = np.where(np.arange(90) > 40, 0.2, -0.1) if runs_away else np.full(90, -0.1)
    dots = random.normal(size=(90, 2)) * np.exp(growth.cumsum())[:, None]
    needs = np.stack([dots.clip(None, 0), dots.clip(0)], axis=1) + 0.3
    windows = camera.following(needs, np.full(2, 1e-9), 25, runs_away=runs_away, keeps_shape=True)
    assert (windows[:, 0] < needs[:, 0]).all() and (needs[:, 1] < windows[:, 1]).all()
    width, height = np.ptp(windows, axis=1).T
    assert width == pytest.approx(height)
    rates = np.diff(np.log(width))
    assert np.count_nonzero(np.diff(np.sign(rates[np.abs(rates) > 1e-9]))) <= runs_away
    assert np.abs(np.diff(rates)).max() < 0.1


@pytest.mark.parametrize(
    ("runs", "growth"),
    [
        ([BOWL], (0, 1e-3)),
        (gdanim.race(landscape="bowl", optimizer=["gd", "momentum"], steps=150), (0, 0.1)),
        ([gdanim.fit(X, Y, batch_size=4, lr=0.1, steps=200)], (0, 0.9)),
        ([gdanim.fit(X, Y, lr=2.3)], (30, np.inf)),
        ([gdanim.landscape("(x-2)^2", 5, lr=0.2)], (0, 1e-2)),
        ([gdanim.landscape("x^2", 1, lr=1.1)], (30, np.inf)),
    ],
)
def test_the_dot_its_next_step_and_the_goal_stay_in_view(runs, growth):
    scene = scene_of(runs, camera="follow", frames=40)
    widths, boxes = [], set()
    for frame in scene.timeline:
        low, high = limits_in(scene, frame)
        widths.append(high[0] - low[0])
        boxes.add(scene.panels[0].axes.bbox.bounds)
        for run in runs:
            goal = [] if run.optimum is None else [run.optimum]
            for theta in (run.theta_at(frame.iteration), run.theta_at(frame.step + 1), *goal):
                place = np.append(theta, run.problem.cost(theta[None]))[:2]
                assert ((low < place) & (place < high)).all()
    assert growth[0] < widths[-1] / widths[0] < growth[1] and len(boxes) == 1
    for frame in scene.timeline.frames[::8]:
        assert_legible(scene, frame)


def test_it_stops_before_rounding_shows():
    run = gdanim.landscape("1e6 + x^2 + y^2", (1, 1), lr=0.3, steps=200, tol=1e-300)
    scene = scene_of(run, camera="follow")
    height = np.ptp(limits_in(scene, scene.timeline[-1]), axis=0).min()
    assert 1e3 * np.spacing(1e6) < (height / 2) ** 2 < 1e-2


def test_a_level_line_keeps_its_cost_and_only_fades():
    scene = scene_of(gdanim.landscape("x^2 + y^2", (3, 1), lr=0.03, steps=100), camera="follow", frames=150)
    before = None
    for frame in scene.timeline.frames[::2]:
        low, high = limits_in(scene, frame)
        lines = scene.panels[0].axes.collections[-1]
        radii = [np.hypot(*path.vertices.T) for path in lines.get_paths()]
        assert all(np.ptp(each) < 0.004 * (high - low).min() for each in radii)
        now = np.array([each.mean() for each in radii]), lines.get_edgecolor()[:, 3]
        for radius, opacity in zip(*now, strict=True) if before else ():
            if radius > before[0].max():  # it has come in from a corner
                continue
            is_same = np.abs(before[0] - radius) < 0.003 * (high - low).min()
            assert abs(before[1][is_same].sum() - opacity) < 0.3
        before = now


@pytest.mark.parametrize("formula", ["(y - 0.47*x)^2 + 0.001*x^2", "(x + 0.8*y)^2 + 0.0003*y^2"])
def test_a_narrow_valley_has_no_islands(formula):
    scene = scene_of(gdanim.landscape(formula, (3, 1), lr=0.1, steps=9), xlim=(-4, 4), ylim=(-4, 4))
    lines = scene.panels[0].axes.collections[-1]
    drawn = [path for path, edge in zip(lines.get_paths(), lines.get_edgecolor(), strict=True) if edge[3]]
    assert len(drawn) >= 8
    for path in drawn:  # its one minimum is at the origin, so any ring must go around that
        starts = np.flatnonzero(path.codes == path.MOVETO)
        for piece in np.split(path.vertices, starts[1:]):
            assert (piece[0] != piece[-1]).any() or (piece.min(axis=0) * piece.max(axis=0) < 0).all()


# Orbiting.


def test_an_orbit_is_steady_but_still_in_a_beat_and_keeps_its_size():
    scene = scene_of(BOWL, {"at": 6, "say": "Here", "point": "start"}, camera="orbit", size=(960, 540))
    azimuths = np.array([frame.view["surface"].angles[1] for frame in scene.timeline])
    (stop,) = scene.timeline.stops
    assert np.ptp(azimuths[stop.first : stop.held + 1]) == 0
    turns = np.diff(np.unique(azimuths))
    assert turns == pytest.approx(360 / len(turns))
    panel, framings = scene.panels[0], set()
    for frame in scene.timeline:
        scene.update(frame)
        framings.add((panel.camera.zoom, panel.camera.centre, panel.rulers.bar))
        assert_clear(scene, words_in(scene))
    assert len(framings) == 1


def test_each_angle_of_an_orbit_hides_what_a_fixed_view_from_there_does():
    run = gdanim.landscape("himmelblau", steps=40)
    scene, counts = scene_of(run, camera="orbit", view=(12, 0)), []
    for frame in scene.timeline.frames[::6]:
        scene.update(frame)
        fixed = scene_of(run, panels="surface", view=frame.view["surface"].angles)
        ours, theirs = (each.panels[0].tracks[0].sighting.is_hidden.mean() for each in (scene, fixed))
        assert ours == pytest.approx(theirs, abs=0.05)
        counts.append(ours)
    assert np.ptp(counts) > 0.2


# All of them.

MOVING = {
    "follow": lambda: scene_of(
        BOWL, {"at": 9, "zoom": 3, "say": "a"}, {"at": 20, "zoom": 1}, camera="follow"
    ),
    "curve": lambda: scene_of(gdanim.landscape("x^2", 1, lr=1.1), camera="follow"),
    "orbit": lambda: scene_of(BOWL, {"at": 9, "view": [60, 0], "point": "optimum"}, camera="orbit"),
    "surface": lambda: scene_of(BOWL, {"at": 2, "zoom": 3}, {"at": 9, "view": [60, 0]}, panels="surface"),
    "classes": lambda: scene_of(gdanim.fit(*class_data(), steps=9), {"at": 3, "zoom": 3, "point": [1, 1]}),
}


@pytest.mark.parametrize("name", MOVING)
def test_frames_come_in_any_order_and_equal_a_full_redraw(name):
    timeline = MOVING[name]().timeline
    places = np.array([0.9, 0.2, 0.55, 0]) * len(timeline)
    assert_fast_equals_fresh(MOVING[name], [timeline[int(place)] for place in places])


@pytest.mark.parametrize("mode", ["follow", "orbit"])
def test_a_pdf_and_a_funcanimation_move_too(mode, tmp_path):
    animation = gdanim.animate(BOWL, camera=mode, size=(640, 360), frames=4, hold=0)
    animation.save(tmp_path / "a.pdf")
    assert b"/Count 4" in (tmp_path / "a.pdf").read_bytes()
    playing, scene = animation.to_funcanimation(), animation.scene()
    frame = list(playing.new_frame_seq())[2]
    playing._func(frame)
    playing._fig.canvas.draw()
    pixels = np.asarray(playing._fig.canvas.buffer_rgba()).astype(int)
    assert np.abs(pixels - Painter(scene).paint(scene.timeline[2])).max() <= 2
    assert (pixels != redraw(scene, scene.timeline[0])).any(axis=2).mean() > 0.05
