"""A race or a sweep does no more work, and holds no more memory, than it needs."""

import numpy as np
import pytest

import gdanim
from gdanim.errors import InputError


def test_a_race_is_refused_before_any_run_is_trained():
    reports = []
    with pytest.raises(InputError, match="--batch-size"):
        gdanim.race(
            data="line",
            run=["steps=50", "optimizer=newton batch-size=4"],
            progress=lambda *n: reports.append(n),
        )
    assert reports == []


@pytest.mark.parametrize(
    "options", [{"data": "iris"}, {"data": "moons", "hidden": 3}, {"data": "line", "cost": "mae"}]
)
def test_penalties_share_their_rows_and_each_run_is_as_it_is_alone(options):
    runs = gdanim.race(sweep="l2=0,0.1,1", validation=0.2, steps=20, **options)
    for run, l2 in zip(runs, (0, 0.1, 1), strict=True):
        assert np.shares_memory(run.table.inputs, runs[0].table.inputs)
        assert np.array_equal(run.theta, gdanim.fit(l2=l2, validation=0.2, steps=20, **options).theta)


def test_a_penalty_that_changes_the_basis_does_not_share_it():
    runs = gdanim.race(data="line", degree=3, steps=5, sweep="l2=0,0.1")
    assert np.array_equal(runs[1].theta, gdanim.fit(data="line", degree=3, steps=5, l2=0.1).theta)
