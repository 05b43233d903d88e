"""Recorder.save and gdanim.load."""

import io
import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from recording.pictures import assert_same_pictures
from support import class_data, cli_json, refusal, regression_data, with_ones

import gdanim
from gdanim.data import limits

FROZEN = Path(__file__).parents[1] / "frozen"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def costs():
    recorder, random = gdanim.Recorder(label=r"\(\mu\) = 0.9"), np.random.default_rng(0)
    for step in range(0, 400, 2):
        recorder.record(np.nan if step == 50 else random.gamma(9) / (9 + step), step=step)
        if step % 100 == 0:
            recorder.record(validation_cost=1 / (2 + step), step=step + 1)
    return recorder


def line():
    x, y = regression_data()
    ours, recorder = gdanim.fit(x, y, scale="none", steps=30), gdanim.Recorder(with_ones(x), y)
    for theta, cost in zip(ours.theta, ours.cost, strict=True):
        recorder.record(cost, lambda points, theta=theta: points @ theta, theta)
    return recorder


def classes(features=2, count=3):
    x, _ = class_data(features=features, rows=200)
    codes = np.digitize(x[:, 0], [0, 2][: count - 1])
    recorder = gdanim.Recorder(x.astype("f4"), np.array(["ant", "bee", "cat"])[codes], every=5)
    for step in range(21):

        def logits(points, step=step):
            return -0.05 * step * (points[:, :1] - [-1, 1, 3][:count]) ** 2

        scores = logits(x)
        recorder.record(np.mean(np.logaddexp.reduce(scores, axis=1) - scores[range(200), codes]), logits)
    return recorder


def path(landscape="f(a, b) = a^2 + 3 * b^2"):
    recorder = gdanim.Recorder(landscape=landscape)
    for step in range(12):
        recorder.record(theta=[2 * 0.4**step, (-0.3) ** step])
    return recorder


def images():
    return classes(features=64)


def two_classes():
    return classes(features=1, count=2)


@pytest.mark.parametrize("make", [costs, line, classes, two_classes, images, path])
def test_a_loaded_run_draws_the_same_pixels(make):
    recorder = make()
    recorder.save("run.npz")
    assert repr(gdanim.load("run.npz")) == repr(recorder.history())
    assert_same_pictures(recorder.history(), gdanim.load("run.npz"))
    with np.load("run.npz", allow_pickle=False) as arrays:
        assert {arrays[name].dtype.kind for name in arrays} <= set("fiu")
    (run,) = cli_json("render", "--replay", "run.npz", "--frames", 2, "--history", "h.csv")["runs"]
    assert run["final_cost"] == recorder.history().cost[-1]
    np.testing.assert_allclose(
        gdanim.replay("h.csv", *((regression_data()) if make is line else ()))[0].cost,
        recorder.history().cost,
    )


def test_a_recipe_replays_it_and_notices_a_change():
    Path("r.toml").write_text('version = 1\nreplay = "run.npz"\noutput = "a.png"\nsmooth = 10\n')
    costs().save("run.npz")
    assert [gdanim.build("r.toml")[0].status for _ in range(2)] == ["built", "unchanged"]
    path().save("run.npz")
    assert gdanim.build("r.toml")[0].status == "built"


def test_version_1_still_opens():
    run = gdanim.load(FROZEN / "run-1.npz")
    assert (run.label, run.dataset.target.labels, run.scores) == ("frozen", ("no", "yes"), None)
    assert (run.snapshots.tolist(), run.validation_iterations.tolist()) == ([0, 4, 8], [3, 7])
    np.testing.assert_allclose(run.probe_at(8), 1 / (1 + np.exp(-0.8 * run.probes.points[:, 0])))
    valley = gdanim.load(FROZEN / "run-1-path.npz")
    assert (valley.cost.tolist(), valley.status) == (pytest.approx([24.2, 1, 0]), "converged")


def test_outputs_stay_with_their_rows_when_numpy_draws_another_sample(monkeypatch):
    x = np.random.default_rng(1).normal(size=(700, 3))
    recorder = gdanim.Recorder(x, x.sum(axis=1))
    recorder.record(0.0, lambda points: points.sum(axis=1))
    recorder.save("run.npz")
    monkeypatch.setattr(np.random, "default_rng", np.random.RandomState)
    run = gdanim.load("run.npz")
    np.testing.assert_allclose(run.probe_at(0), run.dataset.y[run.probes.rows])


@pytest.mark.parametrize("name", ["run-1-grid.npz", "run-1-rows.npz"])
def test_version_1s_outputs_still_belong_to_their_points(name):
    run = gdanim.load(FROZEN / name)
    first, second, *_ = run.probes.points.T
    np.testing.assert_allclose(run.probe_at(0), first - 2 * second, atol=1e-9)


@pytest.mark.parametrize("kind", [np.asarray, pd.DataFrame, lambda x: x.astype(int)])
def test_a_pickled_recorder_carries_on(kind):
    x = np.arange(6.0).reshape(-1, 1)
    recorder = gdanim.Recorder(kind(x), 3 * x)
    recorder.record(2.0, np.square)
    recorder = pickle.loads(pickle.dumps(recorder))
    recorder.record(1.0, np.negative)
    run = recorder.history()
    points = run.probes.points[:, 0]
    np.testing.assert_allclose(run.sampled, [points**2, -points])


@pytest.mark.parametrize(("gap", "kind"), [(None, object), (np.nan, object), (pd.NA, "string")])
def test_a_missing_class_is_not_a_class(gap, kind):
    with pytest.raises(gdanim.InputError, match="missing values"):
        gdanim.Recorder([1, 2, 3, 4], pd.Series(["a", "b", gap, "a"], dtype=kind))


def test_a_function_is_asked_for_again():
    def bowl(a, b):
        return a**2 + 3 * b**2

    with pytest.warns(gdanim.GdanimWarning, match="cannot hold a Python function"):
        path(bowl).save("run.npz")
    assert "landscape=function" in refusal("render", "--replay", "run.npz")
    assert_same_pictures(path(bowl).history(), gdanim.load("run.npz", landscape=bowl))


def test_a_save_that_fails_leaves_the_old_file(monkeypatch):
    costs().save("run.npz")
    before = Path("run.npz").read_bytes()

    def fill_the_disk(file, **arrays):
        file.write(b"PK")
        raise OSError(28, "No space left on device")

    with pytest.raises(gdanim.InputError, match=r"must end in \.npz"):
        line().save("run.pkl")
    monkeypatch.setattr(np, "savez", fill_the_disk)
    with pytest.raises(gdanim.OutputError, match="No space"):
        line().save("run.npz")
    assert [each.read_bytes() for each in Path().iterdir()] == [before]


def resaved(about=(), **changes):
    classes().save("run.npz")
    with np.load("run.npz") as file:
        arrays = dict(file)
    facts = json.loads(arrays["gdanim"].tobytes()) | dict(about)
    facts["arrays"] += list(changes)
    arrays |= {"gdanim": np.frombuffer(json.dumps(facts).encode(), np.uint8)} | changes
    np.savez_compressed("run.npz", **{name: values for name, values in arrays.items() if values is not None})


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"gdanim": None}, "not a run that gdanim saved"),
        ({"about": {"version": 2}}, "version 2.*Upgrade"),
        ({"about": {"label": 5}}, "damaged"),
        ({"about": {"x": ["one"]}}, "damaged: 'x' has the wrong shape"),
        ({"cost": np.array([{}] * 21)}, "damaged: 'cost' does not hold"),
        ({"cost": np.ones(3)}, "damaged: 'cost' has the wrong shape"),
        ({"steps": np.zeros(21, int)}, "damaged: 'steps' does not rise"),
        ({"y": np.arange(200)}, "damaged"),
        ({"check_y": None}, "damaged: its arrays are not"),
        ({"outputs": np.ones((5, 7, 3))}, "damaged: 'outputs'"),
        (
            {"about": {"landscape": "__import__('os').getcwd()"}, "theta": np.ones((5, 2))},
            "Formula, character",
        ),
    ],
)
def test_a_file_that_is_not_right_is_refused(changes, message):
    resaved(**changes)
    with pytest.raises(gdanim.InputError, match=message):
        gdanim.load("run.npz")


def test_sizes_are_checked_before_anything_is_read(monkeypatch):
    resaved(cost=None)
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": "<f8", "fortran_order": False, "shape": (10**12,)})
    with zipfile.ZipFile("run.npz", "a") as archive:
        archive.writestr("cost.npy", header.getvalue())
    assert "not of the size" in refusal("render", "--replay", "run.npz")
    resaved(x=np.zeros((10**6, 2)))
    monkeypatch.setattr(limits, "ANY_UNPACKING", 1_000)
    monkeypatch.setattr(limits, "MAX_UNPACKING", 5)
    assert "bytes when unpacked" in refusal("render", "--replay", "run.npz")
    monkeypatch.setattr(limits, "MAX_BYTES", 1_000)
    with pytest.raises(gdanim.InputError, match="sample of the rows"):
        classes().save("big.npz")


def test_a_file_that_is_cut_or_has_a_byte_changed_is_refused_or_is_whole():
    recorder, random = line(), np.random.default_rng(0)
    recorder.save("run.npz")
    whole = Path("run.npz").read_bytes()
    places = [
        *random.integers(0, len(whole), 100),
        *range(0, 200, 3),
        *range(len(whole) - 700, len(whole), 3),
    ]
    for at in places:
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 1 << at % 8]) + whole[at + 1 :]):
            Path("run.npz").write_bytes(damaged)
            try:
                run = gdanim.load("run.npz")
            except gdanim.InputError:
                continue
            assert repr(run) == repr(recorder.history()), at


def test_options_that_it_has_no_use_for_are_refused():
    costs().save("run.npz")
    assert "leave out the data" in refusal("render", "penguins", "--replay", "run.npz")
    assert "no file" in refusal("render", "--replay", "other.npz")
