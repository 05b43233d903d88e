import json
import shlex
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image
from pypdf import PdfReader

import gdanim
from gdanim.cli import cli
from gdanim.data.bundled import path_of
from gdanim.data.dataset import Variable
from gdanim.exploring.picture import Sheet, density
from gdanim.scene.fonts import usual_typeface
from gdanim.scene.styling import styled
from gdanim.scene.theme import THEMES


def test_boston_has_the_published_correlations():
    result = CliRunner().invoke(cli, ["explore", "boston", "--y", "medv", "--json"])
    correlations = json.loads(result.stdout)["correlations"]
    assert list(correlations)[:2] == ["LSTAT", "RM"]
    assert (round(correlations["LSTAT"], 4), round(correlations["RM"], 4)) == (-0.7377, 0.6954)


def test_correlations_and_missing_counts_agree_with_pandas():
    frame = pd.read_csv(path_of("penguins"))
    found = gdanim.explore(frame, y="body_mass_g")
    assert found.missing == frame.isna().sum().to_dict()
    frame["sex"] = frame["sex"].map({"male": 1, "female": 0})
    expected = frame.corr(numeric_only=True)["body_mass_g"].drop("body_mass_g")
    assert found.correlations == pytest.approx(expected.to_dict())
    assert list(gdanim.explore(frame, y="year", x="sex").correlations) == ["sex"]


def test_columns_that_cannot_be_fitted_are_listed_with_the_reason():
    columns = {"id": [1, 2, 3], "same": [5, 5, 5], "typo": [1, "2o", 3], "gaps": [None] * 3, "a": [1, 5, 4]}
    found = gdanim.explore(columns | {"y": [1, 2, 3]}, y="y")
    assert (list(found.correlations), found.best) == (["a"], "a")
    assert all(word in str(found) for word in ("an index", "constant", "unreadable", "empty"))
    assert "'2o' is not a number" in found.notes[0]


def test_the_printed_command_runs_whatever_the_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "-my data.csv").write_text("it's $(x);b;b;y %\n1.000;3;1;2\n2.000;1;5;4\n4.000;2;2;8\n")
    found = gdanim.explore("-my data.csv", y=4, decimal=",")
    assert set(found.correlations) == {"it's $(x)", "b (column 2)", "b (column 3)"}
    words = shlex.split(found.command)
    assert words[:2] == ["gdanim", "render"]
    report = json.loads(CliRunner().invoke(cli, ["fit", *words[2:], "--json"]).stdout)
    assert report["runs"][0]["coefficients"] == pytest.approx([0.002], rel=1e-3)


def test_each_format_is_written_with_the_names_as_typed_and_the_same_bytes(tmp_path):
    paths = [tmp_path / name for name in ("a.PNG", "a.svg", "a.pdf")]
    found = gdanim.explore({"cost $ per $": [1, 2, 4], "y": [2, 3, 9]}, output=paths)
    assert Image.open(paths[0]).width > 1000 and b"<svg" in paths[1].read_bytes()
    assert "cost $ per $" in PdfReader(paths[2]).pages[0].extract_text()
    assert f"r = {np.corrcoef([1, 2, 4], [2, 3, 9])[0, 1]:.2f}" in PdfReader(paths[2]).pages[0].extract_text()
    first = [path.read_bytes() for path in paths]
    found.save(*paths)
    assert [path.read_bytes() for path in paths] == first


def test_with_many_columns_the_strongest_are_drawn_and_it_says_so(tmp_path):
    random = np.random.RandomState(0)
    y, noise = random.randn(2, 30)
    columns = {f"c{at:02}": y + at * noise / 10 for at in range(20)}
    found = gdanim.explore(columns | {"y": y}, y="y", output=tmp_path / "a.pdf", plot="heatmap")
    text = PdfReader(tmp_path / "a.pdf").pages[0].extract_text()
    assert "c12" in text and "c13" not in text
    assert found.notes[-1] in text and "13 columns" in found.notes[-1] and len(found.correlations) == 20


@pytest.mark.parametrize("count", [2, 14])
def test_no_text_overlaps_or_leaves_the_page(count):
    random = np.random.RandomState(count)
    columns = [(Variable("W" * (1 + at * 3)), random.randn(40) * 10.0 ** (at - 6)) for at in range(count)]
    with styled(THEMES["light"], usual_typeface()):
        figure = Sheet(columns, -np.ones((count, count)), THEMES["light"], usual_typeface().families).compose(
            "Title " * 30, "", "both"
        )
        renderer = FigureCanvasAgg(figure).get_renderer()
        boxes = {text: text.get_window_extent(renderer) for text in figure.axes[0].texts}
    assert all(figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for box in boxes.values())
    # The upright box of a slanted name covers its neighbours' although the letters do not.
    square = [box.extents.tolist() for text, box in boxes.items() if text.get_rotation() % 90 == 0]
    assert not any(
        a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3] for a, b in combinations(square, 2)
    )


def test_the_density_is_the_sum_of_a_gaussian_for_each_value():
    shares = np.random.RandomState(1).beta(2, 5, 200)
    at, heights = density(shares)
    exact = np.exp(-0.5 * ((at[:, None] - shares) / (shares.std() * 200**-0.2)) ** 2).sum(axis=1)
    assert heights == pytest.approx(exact / exact.max(), abs=0.01)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"output": "a.gif"}, gdanim.InputError, r"\.png, \.svg or \.pdf"),
        ({"output": "no/such/folder.png"}, gdanim.OutputError, "does not exist"),
        ({"plot": "pie"}, gdanim.InputError, "--plot must be one of"),
        ({"lr": 1}, gdanim.InputError, "does not apply"),
    ],
)
def test_bad_options(options, error, words):
    with pytest.raises(error, match=words):
        gdanim.explore("penguins", **options)
