"""What the lessons on softmax and curved boundaries give, and what their captions claim."""

import numpy as np
import pytest
from lessons import runs

from gdanim.jobs.lessons import load_lesson


def test_softmax():
    (run,) = runs("softmax")
    assert run.converged and run.table.cost_at(run.optimum) == pytest.approx(0.278595, abs=1e-6)
    given, actual = run.predictions[-1].argmax(axis=1), run.dataset.y
    assert len(actual) == 150 and np.sum(given == actual) == 143
    wrong = given != actual
    assert {*given[wrong], *actual[wrong]} == {1, 2}
    assert (np.abs(run.dataset.x[wrong] - (4.9, 1.65)) < (0.75, 0.3)).all()  # near where the beat points
    assert all(set(run.predictions[step].argmax(axis=1)) == {0, 1, 2} for step in (0, 30))


def test_curved_boundary():
    lesson = load_lesson("curved-boundary")
    line, curve = runs("curved-boundary")
    assert curve.table.coefficients.names == [*line.table.coefficients.names, "x1²", "x1·x2", "x2²"]
    assert line.table.absence is None and line.table.cost_at(line.optimum) > 0.69
    right = [np.mean((run.predictions[-1] > 0.5) == run.dataset.y) for run in (line, curve)]
    assert right == [pytest.approx(0.5, abs=0.03), 1]
    step, angles = lesson.picture["beat"][2]["at"], np.linspace(0, 2 * np.pi, 60)
    around = 1.15 * np.column_stack([np.cos(angles), np.sin(angles)])
    assert (curve.table.predict(curve.theta[step], around) < 0.5).all()
    assert (curve.predictions[step][curve.dataset.y == 1] > 0.5).all()
