import numpy as np
import pytest

import gdanim

ENDLESS = [range(1, 10**9), range(1, 10**30), np.ones(1_000_001)]


@pytest.mark.parametrize("values", ENDLESS, ids=["range", "huge range", "array"])
@pytest.mark.parametrize("name", ["lr", "hidden", "init", "x", "sweep"])
def test_a_list_too_long_to_read_is_refused(name, values):
    options = {name: {"lr": values} if name == "sweep" else values}
    with pytest.raises(gdanim.InputError, match="at most 1,000,000 values"):
        gdanim.race(data="penguins", **options)
