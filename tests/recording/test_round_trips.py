"""--history and then --replay give back the same run and the same picture."""

import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from support import cli_json, refusal, run_cli

import gdanim

FROZEN = Path(__file__).parents[1] / "frozen"
PICTURE = ["--size", "640x360", "--at", 2, "-o", "a.png"]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "command",
    [
        "render penguins --y sex --optimizer newton",
        "render boston --optimizer cg --validation 0.2",
        "render line --optimizer gd --optimizer lbfgs",
        "render line --line-search exact --init 2,-1",
        "render line --batch-size 10 --epochs 2 --schedule cosine",
        "render line --lr 3",
        "render anscombe3 --run cost=mae --run cost=huber:0.3 --run cost=mse --steps 40",
        "render moons --cost hinge --l2 0.1 --steps 40",
        "render circles --degree 2 --cross-terms --steps 40",
        "render iris --l2 0.01 --steps 40",
        "render xor --hidden 3,2 --activation relu --steps 40 --seed 3",
        "render line --hidden 3 --optimizer adam --steps 40",
        "landscape rosenbrock --optimizer newton --line-search backtracking:0.1,0.7",
        "landscape ravine --noise 0.5 --steps 30 --seed 4",
        "landscape saddle --optimizer momentum",
        "landscape 'f(w, cost) = w^4 + 2 * cost^2' --start 1,2 --optimizer lbfgs --label mine",
        "landscape 'x^4 - x' --start 2 --start -1 --optimizer newton",
    ],
)
def test_the_same_run_and_picture(command):
    before = cli_json(*shlex.split(command), *PICTURE, "--history", "h.csv")
    pixels = np.array(Image.open("a.png"))
    after = cli_json("render", "--replay", "h.csv", *PICTURE, "--history", "again.csv")
    assert (after["runs"], after["x"]) == (before["runs"], before["x"])
    np.testing.assert_array_equal(np.array(Image.open("a.png")), pixels)
    assert Path("again.csv").read_bytes() == Path("h.csv").read_bytes()


@pytest.mark.parametrize("command", ["render line", "render moons --hidden 3", "landscape bowl"])
def test_the_files_own_numbers_count_where_its_options_lead_elsewhere(command):
    run_cli(*command.split(), "--steps", 9, "--lr", 0.1, *PICTURE, "--history", "h.csv")
    table = pd.read_csv("h.csv")
    table[:6].to_csv("cut.csv", index=False)
    Path("h.csv").write_text(Path("h.csv").read_text("utf-8").replace('""lr"": 0.1', '""lr"": 0.2'), "utf-8")
    for name, rows in (("h.csv", 10), ("cut.csv", 6)):
        (run,) = gdanim.replay(name)
        np.testing.assert_allclose(run.cost, table["cost"][:rows])
        assert run.lr is None


def test_a_network_is_not_drawn_on_other_rows_or_as_another_model():
    run_cli("fit", "moons", "--hidden", 3, "--steps", 50, "--history", "h.csv")
    assert "other data" in refusal("render", "circles", "--replay", "h.csv")
    assert "only the model" in refusal("render", "moons", "--replay", "h.csv", "--activation", "relu")


def test_a_version_1_landscape_opens_once_it_is_named():
    about = '"{""version"": 1, ""label"": ""old"", ""status"": ""stopped""}"'
    Path("h.csv").write_text(f"run,iteration,cost,x,y,gdanim\n1,0,5,2,1,{about}\n1,1,1.25,1,0.5,\n")
    assert "gdanim landscape" in refusal("render", "--replay", "h.csv")
    (run,) = gdanim.replay("h.csv", landscape="bowl")
    assert (run.label, run.cost.tolist(), run.notes) == ("old", [5, 1.25], [])
    assert "not this landscape's" in gdanim.replay("h.csv", landscape="ravine")[0].notes[0]


def test_version_2_still_opens():
    line, network = gdanim.replay(FROZEN / "history-2.csv")
    assert (line.optimizer, line.table.settings.cost, network.table.settings.hidden) == (
        "lbfgs",
        "huber:0.5",
        (2,),
    )
    table = pd.read_csv(FROZEN / "history-2.csv")
    np.testing.assert_allclose([*line.cost, *network.cost], table["cost"])
    (path,) = gdanim.replay(FROZEN / "history-2-path.csv")
    assert (path.optimizer, path.status) == ("newton", "converged")
    np.testing.assert_allclose(path.theta[:2], [[2, 1], [0, 0]], atol=1e-12)
