"""Softmax on a table so large that a separation of its classes could not be proved."""

import numpy as np
import pytest

import gdanim
from gdanim.models import newton, softmax_problem


@pytest.fixture
def newton_steps(monkeypatch):
    """Every table counts as large. The list grows by one at each step."""
    monkeypatch.setattr(softmax_problem, "MOST_CONTEST_NUMBERS", 0)
    steps, take = [], newton._downhill_part
    monkeypatch.setattr(newton, "_downhill_part", lambda *given: steps.append(1) or take(*given))
    return steps


def test_the_search_for_an_optimum_ends_once_the_cost_is_level(newton_steps):
    run = gdanim.fit(data="iris", steps=1)  # setosa stands apart, so there is none
    assert run.problem.optimum is None
    assert len(newton_steps) < 40


def test_an_optimum_is_still_found(newton_steps):
    random = np.random.default_rng(0)
    x = random.normal(size=(300, 2))
    y = (x @ random.normal(size=(2, 4)) + random.gumbel(size=(300, 4))).argmax(axis=1)
    problem = gdanim.fit(x, y, model="softmax", steps=1).problem
    assert np.abs(problem.gradient(problem.optimum)).max() < 1e-10
