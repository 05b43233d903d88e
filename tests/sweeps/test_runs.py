"""The values of a sweep, its runs, and its table."""

import numpy as np
import pytest
from support import cli_json, refusal, regression_data, run_cli, with_ones

import gdanim
from gdanim.sweeps.outcomes import outcomes_of
from gdanim.sweeps.scale import NUMERIC, scales_from

X, Y = regression_data()


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("lr=0.01:1:3", (0.01, 0.1, 1)),
        ("lr=1:0.01:3", (0.01, 0.1, 1)),
        ("lr=0.1:0.5:5", (0.1, 0.2, 0.3, 0.4, 0.5)),
        ("l2=0:100:3", (0, 50, 100)),
        (" --LR = 0.5, 0.1,0.5 ", (0.1, 0.5)),
        ("degree=1:15", tuple(range(1, 16))),
        ("degree=1:10:4", (1, 4, 7, 10)),
        ("batch-size=1:64:7", (1, 2, 4, 8, 16, 32, 64)),
        ({"batch_size": np.array([8.0, 2.0])}, (2, 8)),
    ],
)
def test_values(text, values):
    (scale,) = scales_from(text)
    assert scale.values == values
    assert all(isinstance(value, int) for value in scale.values) == (scale.name in ("degree", "batch_size"))


@pytest.mark.parametrize("seed", range(30))
def test_a_range_keeps_its_ends_its_count_and_its_spacing(seed):
    random = np.random.default_rng(seed)
    low, count = 10 ** random.uniform(-8, 2), int(random.integers(2, 400))
    high = low * (1 + 10 ** random.uniform(-4, 5))
    (scale,) = scales_from(f"lr={low}:{high}:{count}")
    assert (scale.values[0], scale.values[-1], len(scale.values)) == (low, high, count)
    gaps = np.diff(np.log(scale.values) if high > 10 * low else scale.values)
    assert gaps == pytest.approx(gaps.mean(), rel=0.45)
    assert [scale.place_of(value) for value in scale.values] == pytest.approx(range(count))


RANGES = {
    "degree": ("1:4", {}),
    "hidden": ("1:3", {}),
    "l1": ("0.01:1:3", {}),
    "l2": ("0:1:3", {"degree": 3}),
    "validation": ("0.1:0.5:3", {}),
    "lr": ("0.01:3:6", {}),
    "steps": ("0:9:3", {}),
    "epochs": ("1:3", {"batch_size": 7}),
    "tol": ("1e-6:1e-2:3", {}),
    "batch_size": ("1:60:4", {}),
    "seed": ("1,5", {"validation": 0.2}),
    "momentum": ("0:0.9:3", {}),
    "beta1": ("0:0.9:3", {"optimizer": "adam"}),
    "beta2": ("0.5:0.99:3", {"optimizer": "adam", "steps": 300}),
    "eps": ("1e-8:1:3", {"optimizer": "rmsprop", "steps": 30}),
    "weight_decay": ("0:1:3", {"optimizer": "adamw", "steps": 30}),
}


def test_every_numeric_option_is_tried_below():
    assert {*RANGES, "noise"} == set(NUMERIC)


@pytest.mark.parametrize("name", RANGES)
def test_each_swept_run_equals_the_same_run_made_alone_and_can_be_drawn(name):
    values, options = RANGES[name]
    sweep = gdanim.race(X, Y, sweep=f"{name}={values}", **options)
    for value, run in zip(sweep.scales[0].values, sweep, strict=True):
        alone = gdanim.fit(X, Y, **options, **{name: value})
        assert np.array_equal(run.theta, alone.theta) and np.array_equal(run.cost, alone.cost)
        assert (run.status, run.reason) == (alone.status, alone.reason)
    first, *_, last = gdanim.animate(sweep, size="480x270", frames=len(sweep), hold=0).frames()
    assert (first != last).any()


def test_two_sweeps_run_every_pair_with_the_first_changing_slowest():
    sweep = gdanim.race(landscape="ravine", sweep=["lr=0.1,0.3", "noise=0,0.1,0.2"], steps=9)
    pairs = [(lr, noise) for lr in (0.1, 0.3) for noise in (0, 0.1, 0.2)]
    for (lr, noise), run in zip(pairs, sweep, strict=True):
        assert np.array_equal(run.theta, gdanim.landscape("ravine", lr=lr, noise=noise, steps=9).theta)


def test_the_best_rate_and_the_limit_are_theorys():
    bends = np.linalg.eigvalsh(with_ones(X / 4).T @ with_ones(X / 4) / len(Y))
    limit = 2 / bends[-1]
    sweep = gdanim.race(X / 4, Y, scale="none", sweep=f"lr={0.3 * limit}:{1.1 * limit}:81")
    outcomes = outcomes_of(sweep)
    assert outcomes.kind == "steps" and sweep.stable_limit == pytest.approx(limit)
    assert sweep[outcomes.best].lr == pytest.approx(2 / bends.sum(), rel=0.02)
    assert sweep.diverges.tolist() == [run.lr > limit for run in sweep]


def test_a_penalty_is_judged_without_itself_and_has_no_best_without_held_out_rows():
    sweep = gdanim.race(X, Y, scale="x", sweep="l2=0.01:10:5")
    kind, values, best = outcomes_of(sweep)
    assert (kind, best) == ("cost", None)
    assert values == pytest.approx([np.mean(run.residuals[-1] ** 2) / 2 for run in sweep])


def test_the_table_and_the_json_have_a_row_for_each_value():
    words = ("fit", "line", "--validation", 0.5, "--sweep", "degree=1:4")
    report, lines = cli_json(*words), run_cli(*words).stdout.splitlines()
    assert [run["swept"] for run in report["runs"]] == [{"degree": each} for each in (1, 2, 3, 4)]
    held = [run["validation"]["final_cost"] for run in report["runs"]]
    assert [run["outcome"] for run in report["runs"]] == held and report["sweep"]["best"] == np.argmin(held)
    assert lines[2].split() == ["degree", "status", "steps", "J", "validation", "J", "R²"]
    assert [float(line.split()[4]) for line in lines[3:7]] == pytest.approx(held, rel=1e-5)
    assert lines[-1] == f"The lowest validation cost is at degree = {np.argmin(held) + 1}."


def test_a_recipe_keeps_a_sweep(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    small = ("--size", "320x180", "--caption", "0.3: Here α is {value}.")
    report = cli_json("render", "--sweep", "lr=0.1:0.5:5", *small, "-o", "a.gif", "--save-recipe", "a.toml")
    assert [(beat["at"], beat["say"]) for beat in report["beats"]] == [(0.3, "Here α is 0.3.")]
    before = (tmp_path / "a.gif").read_bytes()
    run_cli("build", "a.toml", "--force")
    assert (tmp_path / "a.gif").read_bytes() == before


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--sweep", "lr"], "lr=0.01:2"),
        (["--sweep", "rate=1:2"], "takes one of"),
        (["--sweep", "optimizer=gd,adam"], "repeat it"),
        (["--sweep", "lr=0:1"], "above 0"),
        (["--sweep", "lr=1:1"], "two different values"),
        (["--sweep", "lr=a:b"], "finite number"),
        (["--sweep", "lr=1:2:3:4"], "is written as"),
        (["--sweep", "lr=0.1:1:1"], "at least 2"),
        (["--sweep", "lr=0.1:1:0.1"], "how many values"),
        (["--sweep", "lr=0.01-2"], "with a colon"),
        (["--sweep", "delta=1,2"], "repeat --cost"),
        (["--hidden", "8", "8", "8"], "--hidden 8,8"),
        (["--replay", "a.csv", "--replay", "b.csv"], "takes one file"),
        (["--sweep", "degree=1.5,2"], "whole number"),
        (["--sweep", "momentum=0:1"], "below 1"),
        (["--sweep", "lr=0.1:1:1000000000"], "limit is 1,000"),
        (["--sweep", "lr=0.1:1:40", "--sweep", "l2=0:1:40"], "1,600 runs"),
        (["--sweep", "lr=1,2", "--sweep", "lr=3,4"], "twice"),
        (["--sweep", "lr=1,2", "--sweep", "l1=1,2", "--sweep", "l2=1,2"], "limit is 2"),
        (["--sweep", "lr=1,2", "--lr", "1"], "not both"),
        (["--sweep", "steps=1,2", "--epochs", "1"], "not both"),
        (["--sweep", "lr=1,2", "--l2", "1", "--l2", "2"], "one run at a time"),
        (["--sweep", "beta1=0,0.5"], "would do nothing"),
        (["--sweep", "lr=1e-9:1e-7"], "--optimizer newton"),
        (["--sweep", "lr=0.1:1", "--steps", "9000000"], "fewer --steps"),
        (["--sweep", "lr=0.1,1", "--outcome", "validation"], "needs --validation"),
        (["--sweep", "lr=0.1,1", "--panels", "surface"], "whole run"),
        (["--sweep", "degree=1,2", "--panels", "contour"], "means something else"),
        (["--sweep", "lr=0.1,1", "--caption", "8: text"], "swept from 0.1 to 1"),
        (["--sweep", "l2=0.1,1", "--caption", "1: {limit}"], "no value for {limit}"),
        (["--outcome", "steps"], "it is for --sweep"),
        (["--panels", "sweep"], "needs a sweep"),
        (["--caption", "0.5: text"], "whole number"),
    ],
)
def test_what_cannot_be_done_is_refused_with_the_reason(words, said, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert said in refusal("render", *words)
    assert not list(tmp_path.iterdir())


def test_newton_takes_one_step_however_narrow_the_valley():
    x = np.linspace(0, 1, 18)
    y = np.sin(6 * x) + np.cos(40 * x) / 3
    sweep = gdanim.race(x, y, degree=12, optimizer="newton", sweep="l2=1e-10:1:11")
    assert [(run.steps, run.status) for run in sweep] == [(1, "converged")] * 11


def test_a_log_given_as_data_is_told_of_replay():
    assert "--replay" in run_cli("fit", "-", stdin="epoch,acc,loss\n0,1,9\n1,4,5\n2,6,2\n", status=2).stderr
