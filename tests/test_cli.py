import csv
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import cli_json, refusal, run_cli

import gdanim

SMALL = ("--size", "320x180", "--frames", 4)


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("houses.csv").write_text("rooms,price\n1,300\n2,500\n3,640\nNA,5\n")


def test_render_with_no_arguments_never_replaces_a_file():
    Path("penguins.gif").write_text("mine")
    result = run_cli("render")
    assert Path("penguins.gif").read_text() == "mine" and "penguins-2.gif" in result.stdout
    with Image.open("penguins-2.gif") as image:
        assert (image.size, image.n_frames) == ((1280, 720), 150)


def test_json_is_one_object_with_the_fixed_names():
    report = cli_json("render", "boston", "-o", "a.gif", "-o", "-b.MP4", *SMALL)
    assert {"x": ["RM"], "y": "MEDV", "rows_used": 506, "rows_dropped": 0}.items() <= report.items()
    (run,) = report["runs"]
    words = {"label": "α = 0.1", "optimizer": "gd", "lr": 0.1, "status": "converged", "reason": "optimum"}
    assert words.items() <= run.items()
    np.testing.assert_allclose(
        [run["stable_lr_limit"], run["final_theta"][1], run["initial_cost"], run["final_cost"], run["r2"]],
        [2, 0.69536, 0.78229, 0.25773, 0.48353],
        atol=1e-5,
    )
    for fit in (run, run["optimum"]):
        np.testing.assert_allclose([fit["intercept"], *fit["coefficients"]], [-34.6706, 9.10211], rtol=1e-5)
    assert [(each["path"], each["frames"], each["bytes"]) for each in report["outputs"]] == [
        (name, 4, os.path.getsize(name)) for name in ("a.gif", "-b.MP4")
    ]


def test_the_report_names_what_was_chosen_and_what_a_rate_applies_to():
    result = run_cli("fit", "houses.csv", "--lr", 0.5, "--predict", 4)
    for words in ("exact", "R²", "standardised", "stable below", "Prediction at 4: 8"):
        assert words in result.stdout
    assert "Dropped 1" in result.stderr and "--scale none" in result.stderr
    assert cli_json("fit", "houses.csv", "--predict", 4)["predictions"][0]["y"] == [
        pytest.approx(820, rel=1e-5)
    ]


def test_a_point_to_predict_at_is_read_as_the_table_was():
    Path("german.csv").write_text("flaeche;preis\n800;300,5\n1.200;420,5\n2.000;560,5\n")
    report = cli_json("fit", "german.csv", "--decimal", ",", "--predict", "1.200", "--predict", "1200,0")
    assert [each["y"] for each in report["predictions"]] == [[pytest.approx(399.07, abs=0.01)]] * 2


def test_a_diverged_run_is_a_finished_job_that_says_why():
    words = ("render", "-", "--scale", "none", "--lr", 0.8, "--steps", 5000, *SMALL)
    assert "α = 0.8 is above this data's limit of 0.584" in run_cli(*words, stdin="1,300\n2,500\n").stderr
    (run,) = cli_json(*words, stdin="1,300\n2,500\n")["runs"]
    assert (run["status"], run["reason"]) == ("diverged", "overflow")


@pytest.mark.parametrize(
    ("table", "names"),
    [
        (["boston"], ["LinearRegression", "SGDRegressor"]),
        (["penguins", "--y", "sex", "--x", 6], ["LogisticRegression", "SGDClassifier"]),
        (["boston", "--l2", 0.5, "--degree", 3], ["Ridge", "SGDRegressor"]),
        (
            ["line", "--l1", 0.2, "--l2", 0.1, "--cost", "mse", "--scale", "none"],
            ["ElasticNet", "SGDRegressor"],
        ),
        (["penguins", "--y", "sex", "--x", 6, "--l1", 0.05], ["LogisticRegression", "SGDClassifier"]),
    ],
)
def test_compare_adds_scikit_learn(table, names):
    report = cli_json("fit", *table, "--compare")
    assert list(report["compare"]) == names and names[1] in run_cli("fit", *table, "--compare").stdout
    assert report["compare"][names[0]]["coefficients"] == pytest.approx(
        report["runs"][0]["coefficients"], rel=1e-4
    )


def test_races_and_landscapes():
    runs = cli_json("fit", "houses.csv", "--steps", 9, "--run", "lr=0.1", "--run", "optimizer=adam epochs=4")[
        "runs"
    ]
    assert [(run["optimizer"], run["steps"]) for run in runs] == [("gd", 9), ("adam", 4)]
    report = cli_json("landscape", "-cos(x)", "--start", -1, "--start", 7, *SMALL)
    assert [run["final_theta"][0] for run in report["runs"]] == pytest.approx([0, 2 * np.pi], abs=1e-4)
    assert report["x"] is None and report["outputs"][0]["path"] == "landscape.gif"


@pytest.mark.parametrize(
    ("flag", "values"),
    [
        ("--l2", [0, 0.1]),
        ("--l1", [0.01, 0.2]),
        ("--degree", [1, 2, 3]),
        ("--batch-size", [8, 64]),
        ("--momentum", [0.5, 0.8]),
        ("--scale", ["none", "xy"]),
        ("--seed", [1, 2]),
        ("--schedule", ["inverse:5", "step:3,0.5"]),
        ("--validation", [0.1, 0.5]),
        ("--cost", ["mse", "half-mse"]),
    ],
)
def test_any_repeated_option_is_a_race_of_the_runs_made_alone(flag, values):
    base = ("fit", "line", "--steps", 7)
    raced = cli_json(*base, *(word for value in values for word in (flag, value)))["runs"]
    alone = [cli_json(*base, flag, value)["runs"][0] for value in values]
    assert [run["final_theta"] for run in raced] == [run["final_theta"] for run in alone]
    assert len({run["label"] for run in raced}) == len(values) and "#" not in raced[0]["label"]


def test_a_race_of_penalties_says_when_its_bases_differ():
    race = ("fit", "line", "--degree", 3, "--l2", 0, "--l2", 1)
    assert "powers basis" in run_cli(*race).stderr
    assert "powers basis" not in run_cli(*race, "--basis", "powers").stderr


def test_switches_race_and_labels_name_the_runs_in_turn():
    runs = cli_json("fit", "line", "--intercept", "--no-intercept", "--label", "free", "--label", "tied")[
        "runs"
    ]
    assert [(run["label"], run["intercept"] == 0) for run in runs] == [("free", False), ("tied", True)]
    assert [len(run.theta[0]) for run in gdanim.race(data="line", no_intercept=[True, False])] == [1, 2]


@pytest.mark.parametrize(
    ("words", "key", "values"),
    [
        (["three-rates", "--lr", 0.5], "lr", [0.5]),
        (["three-rates", "--lr", 0.01, "--lr", 0.3], "lr", [0.01, 0.3]),
        (["three-rates", "--steps", 3], "steps", [3, 3, 3]),
        (["three-rates", "--degree", 2, "--steps", 3], "lr", [0.02, 0.1, 0.5]),
        (["three-rates", "--optimizer", "gd", "--optimizer", "adam"], "optimizer", ["gd", "adam"]),
        (["optimizer-race", "--lr", 0.001, "--steps", 5], "lr", [0.001] * 6),
        (["batch-sizes", "--steps", 4], "steps", [4, 4, 4]),
        (["ridge-lasso", "--l2", 5], "label", ["L1 = 2", "L2 = 5"]),
        (["momentum", "--optimizer", "adam"], "optimizer", ["gd", "gd", "adam"]),
        (["momentum", "--run", "optimizer=adam"], "optimizer", ["adam"]),
    ],
)
def test_a_lesson_takes_any_option_and_drops_the_title_that_it_outdates(words, key, values):
    report = cli_json("lesson", *words, "-o", "a.png", "--size", "320x180", "--save-recipe", "a.toml")
    assert [run[key] for run in report["runs"]] == values
    assert "title" not in Path("a.toml").read_text(encoding="utf-8")


def test_a_lesson_keeps_its_title_under_picture_options():
    run_cli(
        "lesson",
        "three-rates",
        "--theme",
        "dark",
        "-o",
        "a.png",
        "--size",
        "320x180",
        "--save-recipe",
        "a.toml",
    )
    assert "Too slow" in Path("a.toml").read_text(encoding="utf-8")


def test_history_has_a_row_per_run_and_iteration_and_no_formulas():
    Path("odd.csv").write_text("=1+1,y\n1,300\n2,500\n3,640\n")
    run_cli(
        "fit", "odd.csv", "--run", "lr=0.1 label==cmd", "--run", "lr=0.2", "--steps", 5, "--history", "h.csv"
    )
    with open("h.csv", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    assert not any(cell.startswith("=") for row in (header, *rows) for cell in row)
    run = gdanim.fit([1, 2, 3], [300, 500, 640], lr=0.2, steps=5)
    last = [2, 5, run.cost[-1], *run.theta[-1], run.intercept, *run.coefficients]
    assert len(rows) == 12 and [float(cell) for cell in rows[-1][:-1]] == pytest.approx(last, rel=1e-14)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["fit", "houses.csv", "--y", "prise"], "Did you mean 'price'"),
        (["fit", "--lr", "0,01"], "write 0.01"),
        (["fit", "--lr", "0"], "above 0"),
        (["fit", "--lr", 1, "--lr", 2, "--optimizer", "gd", "--optimizer", "adam"], "--run"),
        (["fit", "--degree", 1, "--degree", 3, "--l2", 0, "--l2", 1], "--run"),
        (["fit", "--steps", 1, "--steps", 3, "--epochs", 2], "not both"),
        (["fit", "--lr", 1, "--label", "a", "--label", "b"], "2 --label for 1 run"),
        (["fit", "--y", "species", "--positive", "Adelie", "--positive", "Gentoo"], "takes one label"),
        (["fit", "--optimizer", "sgd"], "--batch-size 1"),
        (["landscape", "bowl", "--optimizer", "SGD"], "--optimizer gd"),
        (["lesson", "saddle", "--degree", 2], "does not apply"),
        (["render", "--save-recipe", "houses.csv"], ".toml"),
        (["fit", "--run", "lr 0.1"], "NAME=VALUE"),
        (["fit", "--run", "learning=0.1"], "Unknown option"),
        (["fit", "--predict", "1,2"], "takes one finite number"),
        (["fit", "--x", 3, "--x", 4, "--predict", "1"], "one value for each"),
        (["explore", "-o", "a.png", "-o", "A.png"], "named twice"),
        (["fit", "--lrr", 1], "No such option"),
        (["fit", "houses.csv", "--history", "./houses.csv"], "input"),
        (["render", "houses.csv", "--save-recipe", "houses.csv"], "input"),
        (["render", "--size", "big"], "WIDTHxHEIGHT"),
        (["render", "--frames", 10, "--duration", 3], "not both"),
        (["landscape", "x^2"], "--start"),
        (["landscape", "rosenbrok"], "Did you mean 'rosenbrock'"),
        (["lesson", "three-rate"], "Did you mean 'three-rates'"),
    ],
)
def test_bad_input_gets_a_short_error_and_writes_nothing(words, message):
    assert message in refusal(*words)
    assert os.listdir() == ["houses.csv"] and Path("houses.csv").read_text().startswith("rooms,price")


def test_an_unwritable_target_is_refused_before_the_data_is_read():
    assert "does not exist" in refusal("render", "missing.csv", "-o", "nowhere/a.gif", status=1)
    assert "does not exist" in refusal("fit", "missing.csv", "--history", "nowhere/h.csv", status=1)


def python(code, *words, **keywords):
    return subprocess.run(
        [sys.executable, "-c", code, *words], capture_output=True, text=True, timeout=60, **keywords
    )


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with setrlimit")
@pytest.mark.parametrize(
    "option", ["--frames=1000000000", "--size=100000x100000", "--steps=1000000000000", "--degree=100000"]
)
def test_limits_are_refused_under_a_memory_cap(option):
    code = (
        "import resource as r; r.setrlimit(r.RLIMIT_AS, (2**31, 2**31)); from gdanim.cli import main; main()"
    )
    result = python(code, "render", option)
    assert result.returncode == 2 and "at most" in result.stderr


@pytest.mark.parametrize(
    ("words", "unwanted"),
    [
        (["--help"], "numpy"),
        (["fit"], "matplotlib"),
        (["fit", "iris"], "gdanim.story.explaining"),
        (["lesson"], "numpy"),
    ],
)
def test_light_commands_stay_light(words, unwanted):
    code = "import sys; from gdanim.cli import cli; cli(standalone_mode=False); print(sorted(sys.modules))"
    result = python(code, *words)
    assert "'click'" in result.stdout and f"'{unwanted}'" not in result.stdout


def test_piped_input_is_not_overwritten():
    with open("houses.csv") as table:
        result = python(
            "from gdanim.cli import main; main()", "fit", "-", "--history", "houses.csv", stdin=table
        )
    assert result.returncode == 2 and Path("houses.csv").read_text().startswith("rooms,price")


def test_a_legacy_console_and_a_missing_screen_are_no_crash():
    code = "from gdanim.cli import main; main()"
    assert (
        python(code, "fit", env=os.environ | {"PYTHONIOENCODING": "cp1252"}, encoding="cp1252").returncode
        == 0
    )
    result = python(code, "render", "--show", env=os.environ | {"MPLBACKEND": "agg"})
    assert result.returncode == 2 and "cannot open a window" in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_long_work_shows_a_bar_on_a_terminal_only():
    code = "from gdanim.cli import main, terminal; terminal.PATIENCE = 0; main()"
    assert "%" not in python(code, "render", *map(str, SMALL)).stderr
    ours, theirs = os.openpty()
    subprocess.run(
        [sys.executable, "-c", code, "render", *map(str, SMALL)], stderr=theirs, check=True, timeout=60
    )
    assert b"100%" in os.read(ours, 65536)


def test_embed_picks_its_own_format():
    assert 'src="penguins.mp4"' in run_cli("render", "--embed", "html", *SMALL).stdout


def test_a_default_name_is_held_while_it_is_rendered_and_freed_on_failure():
    animation, inner = gdanim.animate(gdanim.fit(data="line"), frames=2, size="320x180"), []
    (outer,) = animation.save(progress=lambda done, total: inner or inner.extend(animation.save()))
    assert (outer.path.name, inner[0].path.name) == ("line.gif", "line-2.gif")
    refusal("render", "line", "--max-size", 10, *SMALL, status=1)
    assert sorted(os.listdir()) == ["houses.csv", "line-2.gif", "line.gif"]
