import numpy as np
import pytest

import gdanim


def test_classes_are_ranked_by_the_correlation_ratio(tmp_path):
    iris = pytest.importorskip("sklearn.datasets").load_iris()
    f, _ = pytest.importorskip("sklearn.feature_selection").f_classif(iris.data, iris.target)
    found = gdanim.explore("iris", output=tmp_path / "iris.svg")
    names = ["sepal_length", "sepal_width", "petal_length", "petal_width"]
    assert [found.correlations[name] for name in names] == pytest.approx(np.sqrt(2 * f / (2 * f + 147)))
    assert found.best == "petal_length" and "correlation ratio" in repr(found) and "3 classes" in repr(found)
    drawn = (tmp_path / "iris.svg").read_text("utf-8")
    assert "0.63" in drawn and "correlation ratio" in drawn


def test_the_spelling_of_the_classes_changes_nothing():
    columns = {"near": [1, 2, 11, 12, 21, 22, None], "far": [1, 9, 4, 12, 7, 15, 3]}
    found = [gdanim.explore(columns | {"y": list(names)}, y="y") for names in ("aabbcca", "aaccbba")]
    assert found[0].correlations == pytest.approx(found[1].correlations)
    assert found[0].correlations["near"] == pytest.approx((400 / 401.5) ** 0.5)
    assert [each.best for each in found] == ["near", "near"]


@pytest.mark.parametrize("name", ["anscombe3", "moons", "circles", "xor", "spiral"])
def test_the_other_sets_need_no_option(name):
    found = gdanim.explore(name)
    assert found.y in ("y", "class") and found.command.startswith(f"gdanim render {name} --x x")
