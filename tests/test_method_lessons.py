"""What the lessons on Newton's method and line searches give, and what their captions claim."""

import numpy as np
import pytest
from lessons import alternates, digits, runs, stops
from scipy import optimize

from gdanim.jobs.lessons import load_lesson


def cosines_of_turns(run):
    moves = np.diff(run.theta[:12], axis=0)  # later ones may have no length
    moves /= np.linalg.norm(moves, axis=1, keepdims=True)
    return (moves[1:] * moves[:-1]).sum(axis=1)


def test_newton():
    full, half = runs("newton")
    assert [full.theta[10, 0], half.theta[10, 0]] == digits(26.834133, 7.269860)
    c, x = 0.15 * np.pi, full.theta[:, 0]
    slopes, bends = np.cos(c * x) - c * x * np.sin(c * x), -2 * c * np.sin(c * x) - c * c * x * np.cos(c * x)
    assert stops("newton")[:3] == [0, 1, 2] and 0 < bends[1] < bends[0] / 5 and x[2] - x[1] > 19
    assert bends[2] < 0 and full.cost[3] > full.cost[2]
    assert abs(slopes[-1]) < 1e-9 and bends[-1] < 0 and full.rests_on == "peak"
    assert half.converged and (np.diff(half.cost) < 0).all() and (half.theta > 7).all()


def test_line_search():
    backtracking, exact = runs("line-search")
    assert backtracking.theta[1] == digits(-1.349418, -0.647742)
    assert exact.theta[1] == digits(-1.190593, 0.101224)
    assert [backtracking.cost[-1], exact.cost[-1]] == digits(2.559267, 2.559267)
    assert backtracking.converged and exact.converged
    trials = next(backtracking.each_step()).trials
    reaches = np.linalg.norm([*trials, backtracking.theta[1]] - backtracking.theta[0], axis=1)
    assert reaches[1:] / reaches[:-1] == pytest.approx(0.7)
    assert load_lesson("line-search").picture["beat"][0]["point"] == digits(*trials[-2], places=3)
    assert np.abs(cosines_of_turns(exact)).max() < 1e-6


def test_conjugate_gradient():
    descent, conjugate = runs("conjugate-gradient")
    assert conjugate.theta[1] == digits(0.08, -0.613333) and conjugate.theta[2] == digits(2, -2)
    assert descent.theta[1] == digits(0.08, -0.613333) and descent.theta[2] == digits(1.004444, -2)
    assert (conjugate.status, conjugate.steps, descent.status) == ("converged", 2, "stopped")
    assert np.abs(cosines_of_turns(descent)).max() < 1e-6 and alternates(np.diff(descent.theta[:, 1]))
    assert cosines_of_turns(conjugate)[0] > 0.3


def test_newton_race():
    race = newton, lbfgs, descent = runs("newton-race")
    assert newton.theta[2] == digits(-0.932981, 0.811211)
    assert (newton.steps, descent.steps) == (21, 13_756) and stops("newton-race")[1:3] == [21, lbfgs.steps]
    for run in race:
        slopes = np.linalg.norm(optimize.rosen_der(run.theta.T), axis=0)
        assert run.converged and np.argmax(slopes < 1e-6) == run.steps
