"""Published files, byte for byte, against answers computed elsewhere."""

import json

import numpy as np
import pytest

from gdanim.data import load_dataset
from gdanim.errors import InputError
from gdanim.settings import ReadSettings


def test_every_linear_case_gives_the_known_coefficients(public_data):
    cases = json.loads((public_data / "expected.json").read_text(encoding="utf-8"))["fits"]
    assert len(cases) > 20
    for case in cases:
        read = ReadSettings(skip_rows=case.get("skip_rows", 0))
        data = load_dataset(public_data / case["file"], case["x"], case["y"], read)
        assert (len(data.y), data.rows_dropped) == (case["rows_used"], case["rows_dropped"]), case
        if case["model"] == "logistic":
            assert set(data.y) == {0, 1} and len(data.target.labels) == 2
        elif "degree" not in case:
            slopes = np.linalg.lstsq(data.x - data.x.mean(axis=0), data.y - data.y.mean())[0]
            assert slopes == pytest.approx(case["coefficients"], rel=1e-6), case
            assert data.y.mean() - data.x.mean(axis=0) @ slopes == pytest.approx(case["intercept"], rel=1e-6)


@pytest.mark.parametrize(("x", "y"), [(["Rm"], "Medv"), ([6], 12), ([], None)])
def test_columns_that_have_run_together_are_refused_with_the_line(public_data, x, y):
    with pytest.raises(InputError, match=r"line \d+ has \d+ cells.*run together"):
        load_dataset(public_data / "housing_fused.data", x, y, ReadSettings())
