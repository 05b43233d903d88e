"""Rows and marks that look like one thing and are another."""

import numpy as np
import pytest

import gdanim


@pytest.fixture
def read(tmp_path):
    def dataset(text, x="x", y="y"):
        (tmp_path / "t.csv").write_text(text, encoding="utf-8")
        return gdanim.fit(x, y, data=tmp_path / "t.csv", steps=0).dataset

    return dataset


@pytest.mark.parametrize(
    "text",
    [
        "nr;x;y\n1.;50;120.000\n2.;70;185.000\n3.;90;250.000\n",
        "month;x;y\n01.2024;50;120.000\n02.2024;70;185.000\n03.2024;90;250.000\n",
        'x,y,ids\n1,1.250,"1,2"\n2,2.375,"3,4"\n3,3.125,"5"\n',
        "x;y;version\n1;1,250;1.0\n2;2,375;1.1\n3;3,125;2.0\n",
        "x,y\n80,950 €\n120,1.250 €\n150,1.600 €\n60,700 €\n",
        "x,y\n80,R$ 195.000\n120,R$ 250.500\n150,R$ 310.000\n",
        "x\ty\n80\t950\n120\t1.251\n150\t1.637\n",
    ],
)
def test_a_decimal_mark_in_doubt_is_asked_for(read, text):
    with pytest.raises(gdanim.InputError, match="--decimal"):
        read(text)


def test_euros_with_thousands_are_read_once_the_mark_is_given(load):
    data = load("area,price\n80,950 €\n120,1.250 €\n150,1.600 €\n60,700 €\n", decimal=",")
    assert np.polyfit(data.x[:, 0], data.y, 1)[0] == pytest.approx(9.5897, abs=1e-4)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("$3.459 $3.529 $3.199", [3.459, 3.529, 3.199]),
        ("1 1.250 2.125", [1, 1.25, 2.125]),
        ("950 961.125 940.375", [950, 961.125, 940.375]),
        ("0.950€ 1.250€ 1.600€", [0.95, 1.25, 1.6]),
    ],
)
def test_three_decimals_are_usually_just_that(read, cells, values):
    text = "x,y\n" + "".join(f"{x},{cell}\n" for x, cell in zip((5, 1, 8), cells.split(), strict=True))
    assert read(text).y.tolist() == values


def test_a_fraction_among_percentages_is_refused(read):
    with pytest.raises(gdanim.InputError, match=r"line 3.*could be 0.7% or 70%"):
        read("x,y\n50%,2\n0.7,5\n20%,3\n")


def test_a_short_row_is_used_only_if_its_absent_cell_must_be_the_last(read):
    text = "x,y,z\n1,20,300\n2,310\n3,24,320\n4,27,330\n"
    with pytest.raises(gdanim.InputError, match=r"line 3 has 2 cells, not 3.*delimiter"):
        read(text)
    assert read(text.replace("2,310", "2,,310")).y.tolist() == [20, 24, 27]
    assert read(text, y="z").y.tolist() == [300, 320, 330]
    assert read("x,y,z\n1,20,300\n2,22\n3,24\n4,27,330\n5,31,340\n").y.tolist() == [20, 22, 24, 27, 31]


@pytest.mark.parametrize(
    ("label", "is_data"),
    [("# c", False), ("#c", False), ("// c", False), ("#1", True), ("#ff0000", True), ("% fat", True)],
)
def test_a_row_that_is_commented_out_is_told_from_a_label(read, label, is_data):
    assert read(f"name,x,y\na,1,2\nb,2,4\n{label},3,700\nd,4,8\n").y.tolist() == [2, 4, *[700] * is_data, 8]


def test_labels_may_all_start_as_comments_do(read):
    assert read("tag,x,y\n#cats,1,2\n#dogs,2,5\n#owls,4,6\nbees,5,9\n").y.tolist() == [2, 5, 6, 9]


@pytest.mark.parametrize(
    ("comment", "name"),
    [
        ("measured by hand", "column 2"),
        ("von Hand gemessen", "column 2"),
        ("raw sensor data", "column 2"),
        ("trial mass speed", "mass"),
        ("t x y", "x"),
    ],
)
def test_a_comment_heads_the_columns_unless_it_is_prose(read, comment, name):
    data = read(f"# {comment}\n1 10 2.0\n2 20 4.1\n3 30 5.9\n", 2, 3)
    assert (data.features[0].name, data.y.tolist()) == (name, [2, 4.1, 5.9])


def test_a_comment_that_holds_the_names_asked_for_heads_the_columns(read):
    assert read("# from to cost\n1 10 2.0\n2 20 4.1\n3 30 5.9\n", "to", "cost").x[:, 0].tolist() == [
        10,
        20,
        30,
    ]


def test_row_names_with_gaps_and_decimal_commas_that_look_like_them(read):
    assert read('"x" "y"\n"12" 1 2\n"15" 2 5\n"31" 4 6\n').x.ravel().tolist() == [1, 2, 4]
    with pytest.raises(gdanim.InputError, match="3 cells"):
        read("x,y\n1,52,5\n2,61,0\n3,70,5\n4,74,5\n")
