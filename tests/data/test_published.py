"""Published files, whose known fits are in tests/descent/test_published.py."""

from itertools import combinations

import pytest

from gdanim.data.loading import load_dataset
from gdanim.errors import InputError
from gdanim.exploring.survey import survey
from gdanim.settings import ReadSettings


@pytest.mark.parametrize(("x", "y"), [(["Rm"], "Medv"), ([6], 12), ([], None)])
def test_columns_that_have_run_together_are_refused_with_the_line(public_data, x, y):
    with pytest.raises(InputError, match=r"line \d+ has \d+ cells.*run together"):
        load_dataset(public_data / "housing_fused.data", x, y, ReadSettings())


@pytest.mark.parametrize(
    ("name", "y"),
    [("ENB2012_data.xlsx", "Y1"), ("Auto.csv", "mpg"), ("housing.data", 14), ("sao_paulo_traffic.csv", 18)],
)
def test_no_pair_of_columns_seems_to_hold_a_summary_or_a_code(public_data, name, y):
    found = survey(public_data / name, [], y, ReadSettings(), None)
    columns = [profile.values for profile in (found.target, *found.others) if profile.values is not None]
    assert len(columns) > 7
    for a, b in combinations(columns, 2):
        data = load_dataset({"a": a, "b": b}, ["a"], "b", ReadSettings(), classes=False)
        assert len(data.y) + data.rows_dropped == found.rows
