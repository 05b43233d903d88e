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


@pytest.mark.parametrize("options", [{"optimizer": "newton"}, {"steps": 1_000_000}])
def test_a_wide_model_is_refused_before_it_is_built(monkeypatch, options):
    monkeypatch.setattr("gdanim.api.objectives_for", lambda *_: pytest.fail("It was built."))
    x = np.random.default_rng(0).normal(size=(100, 30))
    with pytest.raises(gdanim.InputError, match=r"limit|at most|up to"):
        gdanim.fit(x, x.sum(axis=1), degree=66, **options)
