"""Newton's parabola, a search's trial points and these methods' sums, against geometry worked out here."""

import numpy as np
import pytest
from scene.looking import assert_every_frame_is_legible, assert_fast_equals_fresh, said_in
from scipy import optimize
from support import class_data, regression_data

import gdanim
from gdanim.scene.panels.sums import Sums
from gdanim.story.frame import Frame

POWERS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
NEWTON = {"optimizer": "newton"}
METHODS = [
    NEWTON,
    NEWTON | {"line_search": "backtracking"},
    {"optimizer": "cg"},
    {"optimizer": "lbfgs"},
    {"line_search": "exact"},
    {"line_search": "backtracking"},
    {"noise": 0.5},
]
each_method = pytest.mark.parametrize("method", METHODS, ids=lambda method: str(list(method.values())))


def scene_of(run, **options):
    return gdanim.animate(run, **{"frames": 12, "panels": "contour"} | options).scene()


def drawn(scene, moment, part, **look):
    """The points of the one line of that part with that look, and the line."""
    scene.update(moment)
    (line,) = [
        line
        for line in scene.panels[0].axes.lines
        if part in scene.panels[0].stage.parts.get(line, ())
        and all(getattr(line, f"get_{name}")() == value for name, value in look.items())
    ]
    points = np.reshape(line.get_xydata(), (-1, 2))
    return points[~np.isnan(points).any(axis=1)], line


def test_the_parabola_is_taylors_and_its_vertex_is_the_next_point():
    run = gdanim.landscape("(exp(x) + exp(-x))/2", 2, steps=3, **NEWTON)
    scene = scene_of(run)
    for step in (1, 0):
        at = run.theta[step, 0]
        points, line = drawn(scene, step, "parabola", linewidth=2.6)
        x, y = points.T
        assert y == pytest.approx(np.cosh(at) + np.sinh(at) * (x - at) + np.cosh(at) * (x - at) ** 2 / 2)
        assert drawn(scene, step, "parabola", marker="D")[0][0, 0] == pytest.approx(run.theta[step + 1, 0])
        assert line.get_linestyle() == "-" and "fitted parabola" in said_in(scene)


@pytest.mark.parametrize(
    ("function", "start", "hessian", "name"),
    [
        ("rosenbrock", (-1.2, 1), optimize.rosen_hess([-1.2, 1]), "fitted bowl"),
        ("rosenbrock", (0.5, 1), optimize.rosen_hess([0.5, 1]), "fitted saddle: no bottom"),
        ("x*y", (1, 2), [[0, 1], [1, 0]], "fitted saddle: no bottom"),
        ("himmelblau", (0, 0), [[-42, 0], [0, -26]], "fitted dome: no bottom"),
    ],
)
def test_the_outline_is_the_models_contour_through_theta_and_only_a_bowl_is_solid(
    function, start, hessian, name
):
    run = gdanim.landscape(function, start, steps=2, **NEWTON)
    scene = scene_of(run)
    points, line = drawn(scene, 0, "parabola", linewidth=2.6)
    offsets = points - start
    linear, square = (
        offsets @ run.problem.gradient(run.theta[0]),
        (offsets @ hessian * offsets).sum(axis=1) / 2,
    )
    assert len(points) > 300 and square == pytest.approx(-linear, rel=1e-6, abs=1e-6)
    assert drawn(scene, 0, "parabola", marker="D")[0][0] == pytest.approx(run.theta[1])
    assert name in said_in(scene) and (line.get_linestyle() == "-") == (name == "fitted bowl")


def test_a_singular_hessian_is_named_and_not_drawn():
    scene = scene_of(gdanim.landscape("(x - y)^2", (1, 0), **NEWTON))
    assert not len(drawn(scene, 0, "parabola", linewidth=2.6)[0]) and "singular Hessian" in said_in(scene)


def test_crosses_are_the_rejected_trials_and_the_ring_is_the_next_point():
    run = gdanim.landscape("x^2 + 5*y^2", (2, 1), line_search="backtracking", steps=3)
    scene = scene_of(run, xlim=(-10, 10), ylim=(-10, 3))
    assert drawn(scene, 0, "trials", marker="x")[0] == pytest.approx(np.array([(-2, -9), (0, -4), (1, -1.5)]))
    assert drawn(scene, 0, "trials", marker="o")[0] == pytest.approx(np.array([(1.5, -0.25)]))
    assert {"rejected", "accepted\nα = 0.125"} <= set(said_in(scene))
    assert not any(text.startswith("α") for text in said_in(scene))  # there is no rate to give


def test_trials_out_of_view_are_said_to_be_there():
    scene = scene_of(gdanim.landscape("ravine", line_search="backtracking", steps=3), ylim=(-3, 5))
    scene.update(0)
    assert "rejected further out" in said_in(scene) and "rejected" not in said_in(scene)


def test_on_a_curve_trials_lie_on_it():
    scene = scene_of(
        gdanim.landscape("x^2", 1, line_search="backtracking", lr=1.2, steps=2), xlim=(-2, 2), ylim=(0, 3)
    )
    assert drawn(scene, 0, "trials", marker="x")[0] == pytest.approx(np.array([(-1.4, 1.96)]))


def test_a_beat_can_hide_them():
    scene = scene_of(gdanim.landscape("rosenbrock", steps=3, **METHODS[1]))
    hidden = Frame(iteration=0, hidden=frozenset({"parabola", "trials"}))
    assert not drawn(scene, hidden, "parabola", marker="D")[1].get_visible()
    assert not any("accepted" in text or "fitted" in text for text in said_in(scene))


@pytest.mark.covering
@each_method
@pytest.mark.parametrize("look", [{}, {"anatomy": True}, {"camera": "follow"}, {"panels": "contour,update"}])
def test_every_frame_is_legible_and_the_fast_path_is_true(method, look):
    run = gdanim.landscape("beale", steps=5, **method)
    scene = scene_of(run, **look)
    assert_every_frame_is_legible(scene, 0.034)
    assert_fast_equals_fresh(lambda: scene_of(run, **look), [scene.timeline[place] for place in (7, 1)])


@each_method
@pytest.mark.parametrize("problem", ["rosenbrock", "exp(x^2)", "linear", "logistic"])
def test_the_update_panels_sums_add_up(method, problem):
    if problem in ("linear", "logistic"):
        data = regression_data(features=2) if problem == "linear" else class_data()
        run = gdanim.fit(*data, scale="none", steps=12, **method | {"noise": 0})
    else:
        run = gdanim.landscape(problem, 5 if problem == "exp(x^2)" else None, steps=40, **method)
    sums = Sums(run, 0, 4)
    for step in range(run.steps):
        before, rate, direction, _ = (text.replace("×10", "e").translate(POWERS) for text in sums.at(step))
        digits, _, power = before.partition("e")
        last_digit = 10.0 ** (int(power or 0) - len(digits.partition(".")[2]))
        change = float(rate) * float(direction) if rate else 0.0
        assert float(before) - change == pytest.approx(run.theta[step + 1, 0], abs=2 * last_digit)
        assert not rate or float(rate) == pytest.approx(run.lengths[step], rel=1e-3)


@pytest.mark.parametrize(
    ("function", "method", "texts"),
    [
        ("rosenbrock", METHODS[1], {"H⁻¹∇J", "Newton's method on Rosenbrock's valley"}),
        ("himmelblau", METHODS[1], {"|H|⁻¹∇J"}),
        ("bowl", {"noise": 1}, {"∇J includes the noise"}),
    ],
)
def test_the_rule_is_the_one_that_was_followed(function, method, texts):
    scene = scene_of(gdanim.landscape(function, steps=4, **method), panels="update")
    scene.update(0)
    assert texts <= set(said_in(scene))


def test_noise_is_an_arrow_of_its_own():
    run = gdanim.landscape("bowl", noise=2, lr=0.1, steps=3)
    step = run.anatomy.of_step(1)
    assert list(step.moves) == ["push", "noise"] and step.moves["push"] == pytest.approx(-0.2 * run.theta[1])
    assert step.joints[-1] == pytest.approx(run.theta[2])


@pytest.mark.parametrize(
    ("function", "start", "options", "title"),
    [
        ("x + y^2", (1, 1), NEWTON, "The Hessian is singular, so there is no step 1"),
        ("sqrt(1 + x^2)", 2, NEWTON, "Newton's steps overshoot, and the cost grows"),
        ("log(x)", 1, NEWTON, "Newton's steps climb without end"),
        ("saddle", None, {"optimizer": "cg"}, "The search at step 2 finds no bottom"),
        ("rosenbrock", None, {"noise": 1e4, "lr": 0.001}, "α = 0.001 is too large for this much noise"),
    ],
)
def test_a_run_that_goes_wrong_is_drawn_and_says_so(function, start, options, title):
    scene = scene_of(gdanim.landscape(function, start, **options), panels="contour,cost,update")
    assert_every_frame_is_legible(scene, 0.034)
    assert title in " ".join(said_in(scene))
