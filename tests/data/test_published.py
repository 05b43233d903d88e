"""A published file that is damaged. The sound ones are fitted in tests/descent/test_published.py."""

import pytest

from gdanim.data import load_dataset
from gdanim.errors import InputError
from gdanim.settings import ReadSettings


@pytest.mark.parametrize(("x", "y"), [(["Rm"], "Medv"), ([6], 12), ([], None)])
def test_columns_that_have_run_together_are_refused_with_the_line(public_data, x, y):
    with pytest.raises(InputError, match=r"line \d+ has \d+ cells.*run together"):
        load_dataset(public_data / "housing_fused.data", x, y, ReadSettings())
