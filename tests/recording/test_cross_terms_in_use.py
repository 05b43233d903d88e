import pytest
from support import cli_json

import gdanim
from gdanim.errors import InputError


def test_a_run_with_cross_terms_is_replayed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = cli_json("fit", "circles", "--degree", 2, "--cross-terms", "--steps", 5, "--history", "h.csv")
    after = cli_json("render", "circles", "--replay", "h.csv", "--frames", 2)
    assert after["runs"][0]["coefficients"] == pytest.approx(before["runs"][0]["coefficients"])


def test_cross_terms_that_no_run_uses_are_refused():
    with pytest.raises(InputError, match=r"would do nothing.*--degree 2"):
        gdanim.fit(data="circles", cross_terms=True)
    with pytest.raises(InputError, match=r"would do nothing.*repeat --x"):
        gdanim.fit(data="line", degree=2, cross_terms=True)
    runs = gdanim.race(data="circles", degree=[1, 2], cross_terms=True, steps=1)
    assert [len(run.coefficients) for run in runs] == [2, 5]
