"""An outside optimizer's path on a landscape."""

import numpy as np
import pytest
from recording.pictures import last_frame, words
from scipy.optimize import minimize, rosen, rosen_der
from support import cli_json

import gdanim

START = (-1.2, 1.0)


def path_of(points, landscape):
    recorder = gdanim.Recorder(landscape=landscape)
    for point in points:
        recorder.record(theta=point)
    return recorder.history()


def scipys_points(method, **options):
    points = [START]
    jac = None if method in ("Nelder-Mead", "Powell") else rosen_der
    minimize(
        rosen, START, method=method, jac=jac, callback=lambda x: points.append(x.copy()), options=options
    )
    return np.array(points)


@pytest.mark.parametrize("landscape", ["rosenbrock", "(1-a)^2 + 100*(b-a^2)^2", rosen])
@pytest.mark.parametrize("method", ["BFGS", "CG", "L-BFGS-B", "Nelder-Mead", "Powell"])
def test_scipy_converges_only_when_it_gets_there(method, landscape):
    points = scipys_points(method)
    run = path_of(points, landscape)
    np.testing.assert_allclose(run.cost, rosen(points.T), atol=1e-12)
    assert run.status == "converged"
    for count in np.linspace(1, len(points), 6).astype(int):
        if np.abs(points[count - 1] - 1).max() > 0.02:
            assert path_of(points[:count], landscape).status == "stopped"


@pytest.mark.parametrize("landscape", ["rosenbrock", rosen])
def test_it_shares_the_map_and_the_table_with_our_own(landscape):
    theirs = path_of(scipys_points("BFGS"), landscape)
    race = [gdanim.landscape(landscape, START, steps=40), theirs]
    scene = last_frame(race, size=(640, 360), caption={"end": "Done."})
    assert len(scene.panels) == 2 and scene.beats()[0].at == 40
    shown = [each.get_text() for each in scene.readouts]
    assert shown.index(next(t for t in shown if "your loop" in t)) < shown.index(
        next(t for t in shown if "gdanim" in t)
    )


def test_a_path_alone_is_not_called_gradient_descent():
    assert "A path down" in words(path_of(scipys_points("Nelder-Mead"), "rosenbrock"))


@pytest.mark.parametrize(
    ("landscape", "points", "status", "cause", "ground"),
    [
        ("saddle", [(1, 0), (0.1, 0), (0, 0)], "stopped", None, "saddle"),
        ("saddle", [(1, 2.0**k) for k in range(-5, 9)], "diverged", "falls", None),
        ("bowl", [((-2.0) ** k, 0) for k in range(12)], "diverged", "grows", None),
        ("bowl", [(1, 1), (0.5, 0.5), *[(np.nan, np.inf)] * 3], "diverged", "not_finite", None),
        ("bowl", [(1e5, 0), (5, 0)], "stopped", None, None),
        ("bowl", [(2, 1), (0, 0)], "converged", None, "minimum"),
        ("himmelblau", [(0, 0), (-2.805118, 3.131312)], "converged", None, "minimum"),
        ("x - log(x)", [3, -1, 1.5, 1], "converged", None, "minimum"),
        ("exp(x)", [0, -10, -20, -40], "stopped", None, "plateau"),
    ],
)
def test_the_verdict_is_true(landscape, points, status, cause, ground):
    run = path_of(points, landscape)
    assert (run.status, run.verdict.cause, run.rests_on) == (status, cause, ground)
    assert words(run)


def test_a_point_is_copied_and_every_one_is_kept():
    recorder, point = gdanim.Recorder(landscape="bowl"), np.zeros(2)
    for step in range(2_000):
        point += 1e-3
        recorder.record(theta=point, step=3 * step)
    run = recorder.history()
    np.testing.assert_allclose(run.theta[:, 0], np.arange(1, 2_001) * 1e-3)
    assert run.steps == 5_997


@pytest.mark.parametrize(("lag", "factor"), [(0, 1), (1, 1), (0, 2)])
def test_a_cost_of_another_function_is_pointed_out(lag, factor):
    recorder = gdanim.Recorder(landscape="bowl")
    for step in range(5):
        recorder.record(factor * (5.0 - step + lag) ** 2, theta=(5 - step, 0))
    assert recorder.history().cost[-1] == 1 and bool(recorder.history().notes) == (factor != 1)


def test_mistakes_are_named():
    recorder = gdanim.Recorder(landscape="bowl")
    for mistake, message in [
        (recorder.history, r"record\(theta=point\)"),
        (lambda: recorder.record(np.ones(2)), r"record\(theta=point\)"),
        (lambda: recorder.record(theta=[1, 2, 3]), "has 2 numbers, not 3"),
        (lambda: recorder.record(theta={"x": [1, 2], "message": "done"}), "theta= takes numbers"),
        (lambda: gdanim.Recorder(landscape="rosenbrok"), "Did you mean"),
        (lambda: gdanim.Recorder([1, 2], [3, 4], landscape="bowl"), "no data"),
    ]:
        with pytest.raises(gdanim.InputError, match=message):
            mistake()


@pytest.mark.parametrize(
    "text",
    ["2,1\n1,0.5\n0,0\n", "k,y,x,f\n0,1,2,5\n1,0.5,1,1.25\n2,0,0,0\n", "p,q,cost\n2,1,5\n1,0.5,1\n0,0,0\n"],
)
def test_a_file_of_points_from_another_language(tmp_path, monkeypatch, text):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "path.csv").write_text(text)
    (run,) = cli_json("landscape", "x^2 + 2*y^2", "--replay", "path.csv", "--frames", 2)["runs"]
    assert (run["initial_cost"], run["steps"], run["status"]) == (6, 2, "converged")
