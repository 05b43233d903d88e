import runpy
from pathlib import Path

import numpy as np
import pytest

from gdanim.data import bundled
from gdanim.data.loading import load_dataset
from gdanim.settings import ReadSettings

READ = ReadSettings()
GENERATED = ["moons", "circles", "xor", "spiral"]


def test_iris_is_scikit_learns():
    theirs = pytest.importorskip("sklearn.datasets").load_iris()
    header, *rows = (line.split(",") for line in bundled.path_of("iris").read_text("utf-8").splitlines())
    assert header == ["sepal_length", "sepal_width", "petal_length", "petal_width", "species"]
    assert [list(map(float, row[:4])) for row in rows] == theirs.data.tolist()
    assert [row[4] for row in rows] == theirs.target_names[theirs.target].tolist()
    ours = load_dataset("iris", [], None, READ, positive="setosa")
    assert np.array_equal(ours.x, theirs.data[:, 2:])


def test_anscombe3_has_the_published_line_and_keeps_its_outlier():
    data = load_dataset("anscombe3", [], None, READ)
    assert len(data.y) == 11 and data.y.max() == 12.74
    assert np.polyfit(data.x[:, 0], data.y, 1) == pytest.approx([0.499727, 3.002455], abs=1e-6)


def test_the_generated_sets_are_what_their_script_writes():
    script = runpy.run_path(str(Path(__file__).parents[2] / "tools" / "make_sets.py"))
    written = {shape.__name__: script["text_of"](shape) for shape in script["SHAPES"]}
    assert written == {name: bundled.path_of(name).read_text("utf-8") for name in GENERATED}


@pytest.mark.parametrize("name", GENERATED)
def test_a_generated_set_is_two_features_and_two_classes_with_no_option(name):
    data = load_dataset(name, [], None, READ)
    assert data.x.shape == (200, 2) and data.y.sum() == 100 and data.target.labels == ("0", "1")
    assert data.notes == ("x is 'x1', 'x2'; y is 'class'. Set --x and --y to use others.",)


def test_xor_is_the_exclusive_or_of_the_signs_with_a_gap():
    data = load_dataset("xor", [], None, READ)
    assert np.array_equal(data.y, (data.x[:, 0] > 0) ^ (data.x[:, 1] > 0))
    assert np.abs(data.x).min() >= 0.08


@pytest.mark.parametrize("name", ["iris", "moons"])
def test_a_file_of_the_same_name_wins(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_text("1,2\n3,5\n4,9\n")
    data = load_dataset(name, [], None, READ)
    assert data.y.tolist() == [2, 5, 9] and not data.target.bundled_set


def test_the_features_chosen_for_penguins_species_tell_all_three_apart():
    data = load_dataset("penguins", [], "species", READ)
    analysis = pytest.importorskip("sklearn.discriminant_analysis").LinearDiscriminantAnalysis()
    assert data.x.shape[1] == 2 and analysis.fit(data.x, data.y).score(data.x, data.y) > 0.95


@pytest.mark.parametrize("name", bundled.BUNDLED)
def test_a_bundled_set_has_no_summary_rows_for_the_search_to_find(name):
    *x, y = bundled.USUAL_COLUMNS[name]
    by_name, as_file = (load_dataset(data, x, y, READ) for data in (name, bundled.path_of(name)))
    assert np.array_equal(by_name.x, as_file.x) and np.array_equal(by_name.y, as_file.y)
