"""What is said of a run that has no optimum to be compared with."""

import pytest

import gdanim


def test_a_network_with_a_tiny_rate_is_slow_and_not_level():
    run = gdanim.fit(data="moons", hidden=4, lr=1e-5, seed=3)
    assert (run.reason, run.steps) == ("steps", 5000)
    assert "still falling" in run.notes[0]


def test_softmax_with_a_tiny_rate_goes_on_to_its_cap():
    assert gdanim.fit(data="iris", lr=1e-5).steps == 10_000


@pytest.mark.parametrize("hidden", [[4, 4], [2, 2, 2]])
def test_a_network_that_converges_to_one_prediction_says_why(hidden):
    run = gdanim.fit(data="moons", hidden=hidden, init="zeros", l2=0.01)
    assert run.converged
    assert run.table.score(run.theta[-1]) == 0.5
    assert run.notes[0].startswith("From zeros")
