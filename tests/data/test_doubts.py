"""Rows and marks that look like one thing and are another."""

import pytest

import gdanim

ROWS = "name,x,y\nA,1,2\nB,2,5\nC,4,6\nD,5,20\n"


@pytest.fixture
def read(tmp_path):
    def dataset(text, x="x", y="y"):
        (tmp_path / "t.csv").write_text(text)
        return gdanim.fit(x, y, data=tmp_path / "t.csv", steps=0).dataset

    return dataset


@pytest.mark.parametrize(
    "text",
    [
        ROWS + "Total,12,33\nMean,3,8.25\nMedian,3,5.5\nStd dev,1.8,8\n",
        ROWS + "Class average,3,8.25\n",
        ROWS + "US total,12.1,33.2\n",
        ROWS.replace("A,", "Total,12,33\nA,"),
        ROWS.replace("C,", "Subtotal,3,7\nC,"),
    ],
)
def test_summary_rows_are_left_out_and_reported(read, text):
    dataset = read(text)
    assert dataset.y.tolist() == [2, 5, 6, 20] and "as a total" in dataset.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,Good\n2,Average\n4,Good\n6,Average\n",
        "y,x\npartial,1\ntotal,2\npartial,4\ntotal,6\n",
        "x,y,rating\n1,2,Good\n2,5,Poor\n4,6,Good\n6,20,Average\n",
        "name,x,y\nAda,1,2\nBen,2,5\nEva,4,6\nMax,6,20\n",
    ],
)
def test_rows_that_only_sound_like_summaries_are_kept(read, text):
    assert read(text).x.ravel().tolist() == [1, 2, 4, 6]


@pytest.mark.parametrize(
    "text",
    [
        "nr;x;y\n1.;50;120.000\n2.;70;185.000\n3.;90;250.000\n",
        "month;x;y\n01.2024;50;120.000\n02.2024;70;185.000\n03.2024;90;250.000\n",
        'x,y,ids\n1,1.250,"1,2"\n2,2.375,"3,4"\n3,3.125,"5"\n',
    ],
)
def test_a_doubtful_neighbour_does_not_settle_the_decimal_mark(read, text):
    with pytest.raises(gdanim.InputError, match="--decimal"):
        read(text)


def test_a_mark_that_goes_against_the_dialect_is_reported(read):
    assert "--decimal" in read("x;y;version\n1;1,250;1.0\n2;2,375;1.1\n3;3,125;2.0\n").notes[0]


def test_row_names_with_gaps_and_decimal_commas_that_look_like_them(read):
    assert read('"x" "y"\n"12" 1 2\n"15" 2 5\n"31" 4 6\n').x.ravel().tolist() == [1, 2, 4]
    with pytest.raises(gdanim.InputError, match="3 cells"):
        read("x,y\n1,52,5\n2,61,0\n3,70,5\n4,74,5\n")
