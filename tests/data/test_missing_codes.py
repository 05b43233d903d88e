"""Numbers such as -999, which may stand for a missing cell or be a value."""

import re
import shlex

import numpy as np
import pandas as pd
import pytest
from support import cli_json, refusal

import gdanim
from gdanim.errors import InputError


def table(y):
    return "x,y\n" + "".join(f"{x * x},{value}\n" for x, value in enumerate(y))


@pytest.mark.parametrize(
    "code", ["-999.99", "-99.99", "-999", "-9999", "9999", "-99", "999.9", "-999.25", "1e+20", "9.96921e+36"]
)
def test_a_code_far_from_the_rest_is_asked_about(tmp_path, code):
    path = tmp_path / "ppm.csv"
    path.write_text(f"date,ppm\n2000-01-01,370\n2000-01-02,{code}\n2000-01-03,371\n2000-01-04,371.5\n")
    assert re.search(
        f"line 3, column 'ppm'.*--missing {re.escape(code)};.*--missing none", refusal("fit", path)
    )
    dropped, kept = (cli_json("fit", path, "--missing", word) for word in (code, "none"))
    assert dropped["runs"][0]["coefficients"] == pytest.approx([0.5], rel=1e-5)
    assert (dropped["rows_dropped"], kept["rows_used"]) == (1, 4)


@pytest.mark.parametrize(
    ("y", "options"),
    [
        ([-999, -999, -999, 12, -3, -999], "--missing -999;"),
        ([12, -999, 9999, -3, -9999, 7], "--missing -9999 --missing -999 --missing 9999;"),
        ([52_000, 18_000, -999, 240_000, 0], "--missing -999;"),
        ([1, 5, 99, 3, 99, 4], "--missing 99;"),
        ([800, 999, 1200, -9999, 1010], "--missing -9999;"),
        ([2, 3, 99, 5, 4], "--missing 99;"),
        ([2, -9, 3, -9, 5, 4], "--missing -9;"),
        ([12, -8888, 15, 14], "--missing -8888;"),
        ([19, 29, 9999, 39], "--missing 9999;"),
        ([0, 1, 1, -99, 0], "--missing -99;"),
    ],
)
def test_every_code_in_a_column_is_named(load, y, options):
    with pytest.raises(InputError, match=options):
        load(table(y))
    codes = tuple(map(float, re.findall(r"-?\d+", options)))
    assert load(table(y), missing=codes).y.tolist() == [value for value in y if value not in codes]


@pytest.mark.parametrize(
    "y",
    [
        [850, 999, 1200, 430],
        [399, 499, 599, 999],
        [640, 655, 999, 610],
        [1013.2, 1013.6, 999, 1013.4],
        [-120, -99, 40, 75],
        [-80, -99, -60, -71],
        [10, 20, 99, 15],
        [3, 5, 4, 1000],
        [3, 5, 4, 9_999_999],
        [5, 999],
        [199, 249, 299, 349, 999],
        [2, 3, -9, 5, 4],
    ],
)
def test_real_values_are_left_alone(load, y):
    assert load(table(y)).y.tolist() == y


def test_only_used_columns_matter_and_a_code_does_not_sway_the_choice(load):
    content = "good,weak,y\n1,5,10\n2,1,21\n-999,6,30\n4,4,39\n5.5,7,52\n"
    assert len(load(content, "weak", "y").y) == 5
    with pytest.raises(InputError, match=r"column 'good'.*--missing -999"):
        load(content, y="y")
    assert load(content, y="y", missing=(-999,)).features[0].name == "good"


def test_a_second_code_is_not_hidden_by_the_first(load):
    content = "x,y\n1,10\n-99,21\n3,9999\n4,39\n7,52\n"
    with pytest.raises(InputError, match="--missing -99 --missing 9999;"):
        load(content, missing=(-99,))
    assert load(content, missing=(-99, 9999)).y.tolist() == [10, 39, 52]


def test_a_code_may_stand_among_dates_labels_and_decimal_commas(load):
    content = (
        "day;sex;y\n2024-01-01;f;1,5\n-999;m;2\n2024-01-03;-999;3\n2024-01-04;m;-999,00\n2024-01-09;m;4\n"
    )
    assert load(content, ["day", "sex"], "y", missing=(-999,)).y.tolist() == [1.5, 4]


def test_a_frame_is_checked_and_left_as_it_was():
    frame = pd.DataFrame({"x": [1.0, 2, 4, 8], "y": np.float32([370, -999.99, 371, 373])})
    frame["z"] = frame.y.astype(float)
    with pytest.raises(InputError, match=r"position 1.*--missing -999.99;"):
        gdanim.fit("x", "y", data=frame)
    assert gdanim.fit("x", "z", data=frame, missing=-999.99).dataset.y.tolist() == [370, 371, 373]
    assert not frame.isna().any(axis=None)


@pytest.mark.parametrize(("missing", "rows"), [([-999, 9999], 3), ("none", 5)])
def test_the_command_that_explore_prints_carries_the_codes(tmp_path, missing, rows):
    (tmp_path / "t.csv").write_text(table([12, -999, 9999, -3, 7]))
    command = gdanim.explore(tmp_path / "t.csv", missing=missing).command
    assert cli_json("fit", *shlex.split(command)[2:])["rows_used"] == rows


@pytest.mark.parametrize("stars", ["***", "*", "*******", "---"])
def test_stars_are_a_missing_cell(load, stars):
    data = load(f"Year,DJF\n1880,{stars}\n1881,-.16\n1882,.08\n1883,.20\n", "Year", "DJF")
    assert (np.polyfit(data.x[:, 0], data.y, 1)[0], data.rows_dropped) == (pytest.approx(0.18), 1)


@pytest.mark.parametrize("kind", [list, np.array, pd.Series])
def test_codes_that_are_named_are_dropped_from_arrays(kind):
    x, y = kind([1.0, 2, 9_999_999, 4, 7]), kind([3.0, -999, 5, 9, 15])
    data = gdanim.fit(x, y, missing=[-999, 9_999_999]).dataset
    assert (data.x[:, 0].tolist(), data.y.tolist(), data.rows_dropped) == ([1, 4, 7], [3, 9, 15], 2)
    assert (y[1], len(gdanim.fit(x, y).dataset.y)) == (-999, 5)
    with pytest.raises(InputError, match="NaN or missing at position 1"):
        gdanim.fit(kind([1, np.nan, 3, 4, 7]), y, missing=-999)


def test_arrays_of_text_follow_the_reading_options():
    days, y = ["01/02/1970", "-999", "03/02/1970", "04/02/1970"], ["1.250", "2.000", "-999", "3.500"]
    data = gdanim.fit(days, y, day_first=True, decimal=",", missing=-999).dataset
    assert (data.x[:, 0].tolist(), data.y.tolist()) == ([31, 34], [1250, 3500])


@pytest.mark.parametrize(
    "option", [{"skip_rows": 1}, {"sheet": "a"}, {"delimiter": ";"}, {"encoding": "gbk"}]
)
def test_options_for_files_are_refused_for_data_in_memory(option):
    x, y = [1, 2, 4], [3, 5, 8]
    for arguments in ({"x": x, "y": y}, {"data": {"x": x, "y": y}}):
        with pytest.raises(InputError, match=f"{next(iter(option))}= is for files"):
            gdanim.fit(**arguments, **option)
