"""Which columns are used, how classes are coded, and data that is already in Python."""

import subprocess
import sys
from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest

import gdanim
from gdanim.data.loading import dataset_from_arrays, load_dataset
from gdanim.errors import InputError
from gdanim.settings import ReadSettings

READ = ReadSettings()


def names(data):
    return [feature.name for feature in data.features], data.target.name


@pytest.mark.parametrize("index", ["", "id", "Unnamed: 0", "PassengerId", "n"])
def test_x_is_the_most_correlated_column_but_never_an_index(load, index):
    data = load(f"{index},weak,strong,y\n1,5,9,10\n2,1,7,20\n3,6,6,30\n4,4,1,40\n", y="y")
    assert names(data) == (["strong"], "y")
    assert "'strong', the column most correlated" in data.notes[0]


def test_a_nearly_empty_column_is_not_chosen_for_its_perfect_fit(load):
    assert names(load("few,all,y\n1,5,1\n3,7,2\n,6,3\n,9,4\n,12,5\n", y="y"))[0] == ["all"]


def test_two_numeric_columns_or_no_header_need_no_choice(load):
    assert names(load("id,day,town,sales\n7,1,a,5\n8,2,b,3\n9,3,c,9\n")) == (["day"], "sales")
    assert names(load("1,1,4,9,2\n2,1,6,3,5\n3,1,5,4,9\n")) == (["column 3", "column 4"], "column 5")
    assert names(load("a,b\n1,2\n3,5\n", x="b")) == (["b"], "a")


@pytest.mark.parametrize(
    ("x", "y", "words"),
    [
        ([], None, "with --y. Its columns are 'a', 'b', 'c'"),
        (["a"], "A", "both x and y"),
        (["a", 1], "b", "given twice"),
        ([4], "b", "Numbers run from 1 to 3"),
        (["0"], "b", "Numbers run from 1 to 3"),
        (["a,b"], "c", "Repeat --x"),
        ([[1, 2]], "c", "column names or numbers"),
    ],
)
def test_a_bad_choice_of_columns(load, x, y, words):
    with pytest.raises(InputError, match=words):
        load("a,b,c\n1,2,3\n4,6,5\n9,7,8\n", x, y)


@pytest.mark.parametrize(
    ("cells", "options", "labels", "coded"),
    [
        ("male Female MALE", {}, ("Female", "male"), [1, 0, 1]),
        ("TRUE wrong wrong", {}, ("wrong", "TRUE"), [1, 0, 0]),
        ("None Some None", {}, ("None", "Some"), [0, 1, 0]),
        ("0 1 1", {}, ("0", "1"), [0, 1, 1]),
        ("0 1 1", {"classes": False}, (), [0, 1, 1]),
        ("1 2 2", {}, (), [1, 2, 2]),
        ("1 2 2", {"classes": True}, ("1", "2"), [0, 1, 1]),
        ("1 2 3", {"positive": "2.0"}, ("not 2", "2"), [0, 1, 0]),
        ("a b c", {"positive": "A"}, ("not a", "a"), [1, 0, 0]),
    ],
)
def test_classes_are_coded(load, cells, options, labels, coded):
    content = "x,y\n" + "".join(f"{x},{cell}\n" for x, cell in zip((5, 3, 8), cells.split(), strict=True))
    data = load(content, "x", "y", **options)
    assert (data.target.labels, data.y.tolist()) == (labels, coded)
    assert any("coded 1" in note for note in data.notes) == (labels not in [(), ("0", "1")])


@pytest.mark.parametrize(
    ("y", "labels"),
    [
        ([-1, -1, 1, -1, 1, 1], ("-1", "1")),
        ([1, 1, 2, 1, 2, 2], ("1", "2")),
        ([4, 2, 2, 2], ("2", "4")),
        ([10, 20] * 5, ("10", "20")),
        ([300, 500], ()),
        ([1, 2], ()),
        ([300, 300, 500, 500], ()),
        ([0] * 11 + [350], ()),
        ([1, 2, 3, 1, 2], ()),
    ],
)
def test_two_numbers_are_classes_when_they_repeat_as_classes_do(y, labels):
    x = np.arange(len(y)) ** 2
    for data in (dataset_from_arrays(x, y), load_dataset({"x": x, "y": y}, ["x"], "y", READ)):
        assert data.target.labels == labels
        assert data.y.tolist() == ([value == max(y) for value in y] if labels else y)
        assert any("coded 1" in note and "--model linear" in note for note in data.notes) == bool(labels)
    assert dataset_from_arrays(x, y, classes=False).y.tolist() == y


def test_plus_and_minus_one_give_the_logistic_fit():
    run = gdanim.fit([1, 2, 3, 4, 5, 6], [-1, -1, 1, -1, 1, 1])
    assert [run.intercept, *run.coefficients] == pytest.approx([-4.2491, 1.21403], abs=1e-4)


def test_a_heading_that_is_a_number_wins_over_the_count(load):
    frame = pd.DataFrame([[5, 1, 20], [3, 2, 40], [9, 4, 70]])
    for x, y in [(1, 2), ("1", "2"), ("column 2", "column 3")]:
        data = load_dataset(frame, [x], y, READ)
        assert (data.x[:, 0].tolist(), data.y.tolist()) == ([1, 2, 4], [20, 40, 70])
    assert names(load_dataset(frame, [], None, READ)) == (["0", "1"], "2")
    with pytest.raises(InputError, match="no column '3'"):
        load_dataset(frame, [1], 3, READ)
    assert load_dataset(frame.to_numpy(), [1], 2, READ).y.tolist() == [1, 2, 4]
    assert load_dataset(frame.set_axis([3, 1, 2], axis=1), [1], 2, READ).y.tolist() == [20, 40, 70]


def test_text_as_x_must_have_two_values(load):
    content = "two,three,one,y\nno,a,k,1\nyes,b,k,2\nNA,c,k,4\nno,c,k,3\n"
    data = load(content, "two", "y")
    assert (data.features[0].labels, data.x[:, 0].tolist()) == (("no", "yes"), [0, 1, 0])
    assert load(content, "y", "three").target.labels == ("a", "b", "c")
    for x, y, options, words in [
        ("three", "y", {}, "line 2, column 'three': 'a' is not a number"),
        ("y", "two", {"positive": "yess"}, "Did you mean 'yes'"),
        ("one", "y", {}, "constant"),
    ]:
        with pytest.raises(InputError, match=words):
            load(content, x, y, **options)


def test_bundled_sets(tmp_path, monkeypatch):
    penguins, boston, line = (load_dataset(name, [], None, READ) for name in ("penguins", "boston", "line"))
    assert names(penguins) == (["flipper_length_mm"], "body_mass_g") and len(penguins.y) == 342
    assert np.corrcoef(boston.x[:, 0], boston.y)[0, 1] == pytest.approx(0.695360, abs=1e-6)
    random = np.random.RandomState(42)
    x = 2 * random.rand(100)
    assert np.array_equal(line.x[:, 0], x) and np.array_equal(line.y, 4 + 3 * x + random.randn(100))
    with pytest.raises(InputError, match="no column 'B'"):
        load_dataset("boston", ["B"], None, READ)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "penguins").write_text("1,2\n3,5\n")
    assert [len(load_dataset(data, [], None, READ).y) for data in ("penguins", None)] == [2, 342]


def test_a_bundled_set_imports_no_reader_library():
    script = (
        "import sys; from gdanim.data.loading import load_dataset; from gdanim.settings import ReadSettings;"
        "load_dataset(None, [], None, ReadSettings()); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    heavy = {"pandas", "python_calamine", "charset_normalizer", "matplotlib"}
    assert not heavy & set(loaded.stdout.split())


COLUMNS = {
    "day": [date(1970, 1, 2), date(1970, 1, 5), None, date(1970, 1, 9)],
    "count": [1, None, 3, 4],
    "wet": [True, False, None, False],
    "text": ["1,200.5", "7", None, "2"],
    "price": [Decimal("1.125"), Decimal("2.250"), Decimal("3.000"), Decimal("4.000")],
}


@pytest.mark.parametrize(
    "make",
    [
        dict,
        pd.DataFrame,
        pl.DataFrame,
        pl.LazyFrame,
        lambda columns: pd.DataFrame(columns).convert_dtypes(),
        lambda columns: pd.DataFrame(columns).astype({"day": "datetime64[ns]"}).set_index("day"),
    ],
)
def test_frames_and_dicts(make):
    data = load_dataset(make(COLUMNS), ["day", "count", "wet", "text"], "price", READ)
    assert (data.x.tolist(), data.y.tolist()) == ([[1, 1, 1, 1200.5], [8, 4, 0, 2]], [1.125, 4])
    assert data.features[0].is_date and data.rows_dropped == 2


def test_arrays_of_any_shape_are_copied():
    x, y = np.array([1.0, 2, 4]), np.array([3.0, 5, 6])
    for pair in [(x, y), (x[:, None], y[:, None]), (list(x), y[:, None].tolist()), (pd.Series(x), iter(y))]:
        data = dataset_from_arrays(*pair)
        assert (data.x.tolist(), data.y.tolist(), names(data)) == ([[1], [2], [4]], [3, 5, 6], (["x"], "y"))
        assert not (np.shares_memory(data.x, x) or np.shares_memory(data.y, y))
    assert names(dataset_from_arrays(np.c_[x, y], y))[0] == ["x1", "x2"]
    assert names(dataset_from_arrays(pl.DataFrame({"a": x}), pd.Series(y, name="b"))) == (["a"], "b")
    data = dataset_from_arrays(np.array(["1970-01-03", "1970-02-01"], "datetime64[D]"), ["no", "yes"])
    assert (data.x.tolist(), data.target.labels) == ([[2], [31]], ("no", "yes"))


@pytest.mark.parametrize(
    ("x", "words"),
    [
        ([1, np.nan, 3], "NaN or missing at position 1"),
        (np.ma.masked_equal([1, 9, 3], 9), "NaN or missing at position 1"),
        ([1, 2, np.inf], "position 2.*not a finite number"),
        ([1, 2], "'x' has 2 values and 'y' has 3"),
        ([], "lengths differ"),
        ([0.1, 0.1, 0.1], "constant"),
        ([0.3, 0.1 + 0.2, 0.3], "constant"),
        ([[0, 1, 7], [0, 2, 7], [0, 5, 7]], "^'x1' is constant .*Also constant: 'x3'.$"),
        ([[1, 2], [3], [4, 5]], "one length"),
        (np.zeros((3, 2, 2)), "shape"),
        (5, "must be a column"),
        ([1, 2j, 3], "not a number"),
        ([1, 10**400, 3], "too large"),
    ],
)
def test_bad_arrays(x, words):
    with pytest.raises(InputError, match=words):
        dataset_from_arrays(x, [1, 2, 4])


def test_one_row_is_too_few():
    with pytest.raises(InputError, match="two rows"):
        dataset_from_arrays([1], [2])


def test_constant_columns_are_named_together_also_when_the_first_is_text():
    frame = pd.DataFrame({"town": ["Leeds"] * 3, "k": 5, "a": [1, 2, 4], "y": [1, 3, 4]})
    with pytest.raises(InputError, match=r"'town' is constant \('Leeds' in .*Also constant: 'k'"):
        gdanim.fit(data=frame, x=["town", "k", "a"], y="y")
