"""--history and then --replay give back the same run and the same picture."""

import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from support import cli_json, refusal, run_cli

import gdanim
from gdanim.descent.plan import Plan
from gdanim.descent.stopping import Stopper
from gdanim.models.table import TableObjective

FROZEN = Path(__file__).parents[1] / "frozen"
PICTURE = ["--size", "640x360", "--frames", 12, "--at", 2, "-o", "a.png"]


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


def edit(old, new):
    text = Path("h.csv").read_text("utf-8")
    assert old in text
    Path("h.csv").write_text(text.replace(old, new), "utf-8")


def test_a_path_that_a_last_digit_would_change_opens_whole():
    """As if another machine had saved it. At this rate x⁴ − 2x² is chaotic, so a new run ends elsewhere."""
    run_cli(
        "landscape",
        "x^4 - 2*x^2",
        "--start",
        0.3,
        "--lr",
        0.37,
        "--steps",
        300,
        *PICTURE,
        "--history",
        "h.csv",
    )
    edit('""lr"": 0.37', '""lr"": 0.3700000000000001')
    saved = pd.read_csv("h.csv")["x"]
    again = gdanim.landscape("x^4 - 2*x^2", 0.3, lr=0.3700000000000001, steps=300)
    assert np.abs(again.theta[:, 0] - saved).max() > 0.1
    (run,) = gdanim.replay("h.csv")
    np.testing.assert_allclose(run.theta[:, 0], saved, rtol=1e-12)
    assert (run.optimizer, run.lr) == ("gd", pytest.approx(0.37))


def test_a_long_sweeps_history_opens():
    run_cli("render", "line", "--sweep", "lr=0.01:1:101", "--steps", 1, "-o", "a.png", "--history", "h.csv")
    assert [run.lr for run in gdanim.replay("h.csv")][::100] == [0.01, 1]


@pytest.mark.parametrize(
    "command",
    [
        "fit line --optimizer momentum",
        "fit anscombe3 --cost mae",
        "fit xor --hidden 4",
        "fit line --tol 1e-3",
    ],
)
def test_it_opens_whole_in_a_release_with_other_defaults(command, monkeypatch):
    (before,) = cli_json(*command.split(), "--history", "h.csv")["runs"]
    rates, start = Plan._rates, TableObjective.start
    monkeypatch.setattr(Plan, "_rates", lambda plan: rates(plan) if plan.settings.lr else (0.0123, None))
    monkeypatch.setattr(TableObjective, "start", lambda table, init, seed: start(table, init, seed + 1))
    monkeypatch.setattr(Stopper, "check", lambda stopper, stretch: (1, "stalled"))
    (run,) = gdanim.replay("h.csv")
    found = {"lr": run.lr, "optimizer": run.optimizer, "status": run.status, "reason": run.reason}
    assert found == {name: before[name] for name in found}
    np.testing.assert_allclose(run.cost, pd.read_csv("h.csv")["cost"])


def test_a_large_networks_history_opens():
    run_cli("fit", "xor", "--hidden", "64,64,32", "--steps", 2, "--history", "h.csv")
    (run,) = gdanim.replay("h.csv")
    assert run.theta.shape == (3, 3 * 64 + 65 * 64 + 65 * 32 + 33) and run.optimizer == "gd"


def test_the_defaults_of_a_saved_model_still_mean_the_same():
    """Its θ has no meaning without the basis, the activation and the scaling that it was saved with."""
    runs, table = (
        gdanim.replay(FROZEN / "history-2-classes.csv"),
        pd.read_csv(FROZEN / "history-2-classes.csv"),
    )
    np.testing.assert_allclose(np.concatenate([run.cost for run in runs]), table["cost"])
    assert [(run.optimizer, run.steps) for run in runs] == [("adam", 2), ("momentum", 2)]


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
