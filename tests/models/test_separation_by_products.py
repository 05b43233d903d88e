import gdanim
from gdanim.words.labels import labels


def test_classes_that_only_a_product_separates_but_for_ties():
    x = [(a, b) for a in (-2, -1, 1, 2) for b in (-2, -1, 1, 2)]
    y = [int(a * b > 0) for a, b in x]
    on_axes = [(0, 0), (0, 1), (0, -1), (1, 0), (-1, 0)]
    x, y = x + on_axes * 2, y + [0] * 5 + [1] * 5
    runs = gdanim.race(x, y, degree=2, cross_terms=[False, True], steps=2)
    assert [run.table.absence for run in runs] == [None, "quasi-separable"]
    assert labels(runs) == ["degree 2", "degree 2 with cross terms"]
