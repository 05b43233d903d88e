"""Whatever is past a limit is refused by counting, before anything slow or large is made."""

import numpy as np
import pytest

import gdanim
from gdanim.descent import history, lengths
from gdanim.models import linear, sizes
from gdanim.models.assembly import size_for
from gdanim.recording import recorder
from gdanim.settings import DescentSettings, ModelSettings

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(20_000, 30))
NUMBERS, CLASSES = X[:, 0], np.array(list("abcdefghijklmnopqrst"))[np.arange(len(X)) % 20]


def too_late(*_):
    raise AssertionError("The work had begun.")


@pytest.mark.parametrize(
    ("y", "options", "words"),
    [
        (NUMBERS, {"degree": 60, "hidden": 6}, "10,813 weights; the limit is 10,000"),
        (CLASSES, {"degree": 4}, "2,420 weights; the limit is 2,000"),
        (NUMBERS, {"degree": [66, 67]}, "2,010 terms"),
        (NUMBERS, {"sweep": "degree=1:4", "cross_terms": True}, "5,455 terms"),
        (NUMBERS, {"sweep": "degree=1:60:60", "cost": "huber"}, "60 versions of the table"),
        (NUMBERS, {"sweep": "degree=1:60:60", "batch_size": 8}, "60 versions of the table"),
        (NUMBERS, {"sweep": "seed=1:782:782", "validation": 0.2}, "500,480,000 numbers"),
    ],
)
def test_a_model_is_refused_before_any_is_built(y, options, words, monkeypatch):
    monkeypatch.setattr(linear, "Basis", too_late)
    with pytest.raises(gdanim.InputError, match=words):
        gdanim.race(X, y, **options)


def test_runs_that_share_their_terms_count_as_one_table(monkeypatch):
    monkeypatch.setattr(sizes, "MAX_DESIGN", 1_000)
    assert len(gdanim.race(X[:100, :3], NUMBERS[:100], sweep="l2=0.1:1:5", steps=0)) == 5
    with pytest.raises(gdanim.InputError, match="5 versions"):
        gdanim.race(X[:100, :3], NUMBERS[:100], sweep="validation=0.1:0.5:5", steps=0)


def test_least_squares_is_not_refused_for_terms_that_it_never_keeps(monkeypatch):
    monkeypatch.setattr(sizes, "MAX_DESIGN", 1_000)
    runs = gdanim.race(X[:100, :3], NUMBERS[:100], degree=[1, 2, 3], steps=5)
    assert [run.steps for run in runs] == [5, 5, 5]
    assert not any("inputs" in vars(run.table) for run in runs)


def test_newton_and_a_long_run_can_be_refused_before_the_model_is_built(monkeypatch):
    dataset = gdanim.fit(X[:100], NUMBERS[:100], steps=0).dataset
    monkeypatch.setattr(linear, "Basis", too_late)
    model = ModelSettings(degree=17)  # 511 parameters
    lengths.check_before_building(dataset, [(model, DescentSettings(steps=195_694))])
    for descent, words in (({"optimizer": "newton"}, "511 × 511"), ({"steps": 195_695}, "is 195,694")):
        with pytest.raises(gdanim.InputError, match=words):
            lengths.check_before_building(dataset, [(model, DescentSettings(**descent))])


@pytest.mark.parametrize(
    ("y", "options"),
    [
        (NUMBERS, {"degree": 3, "intercept": False}),
        (NUMBERS, {"degree": 2, "cross_terms": True, "hidden": "4,3"}),
        (CLASSES, {"degree": 2}),
        (CLASSES, {"hidden": 5}),
    ],
)
def test_the_count_is_the_size_of_theta(y, options):
    run = gdanim.fit(X[:100, :3], y[:100], steps=0, lr=0.1, **options)
    assert size_for(run.dataset, run.table.asked) == run.theta.shape[1]


@pytest.mark.parametrize(
    "options",
    [
        {"data": "penguins", "seed": range(30), "steps": 8_333_334},
        {"data": "moons", "seed": range(20), "epochs": 50_000, "batch_size": 1},
        {"landscape": "bowl", "seed": range(100), "steps": 10**7},
    ],
)
def test_a_race_has_a_limit_on_what_it_records(options, monkeypatch):
    monkeypatch.setattr(history, "train", too_late)
    with pytest.raises(gdanim.InputError, match="over 500,000,000 numbers"):
        gdanim.race(**options)


def test_a_race_has_room_for_several_runs_of_the_greatest_length(monkeypatch):
    monkeypatch.setattr(history, "train", too_late)
    with pytest.raises(AssertionError, match="had begun"):
        gdanim.race(X[:100, :9], NUMBERS[:100], seed=range(5), steps=10**7)


def test_a_race_of_no_set_length_is_stopped_when_it_passes_the_limit(monkeypatch):
    monkeypatch.setattr(lengths, "MAX_RACE_RECORD", 400)
    assert all(run.converged for run in gdanim.race(data="penguins", lr=[0.5, 0.6, 0.7]))
    with pytest.raises(gdanim.InputError, match="over 400 numbers"):
        gdanim.race(data="penguins", lr=[0.1, 0.11, 0.12])


def test_a_recorder_keeps_only_as_many_large_thetas_as_fit(monkeypatch):
    monkeypatch.setattr(recorder, "MAX_RECORD", 400)
    recording = gdanim.Recorder()
    for step in range(50):
        recording.record(1.0, theta=np.full(100, step))
    assert recording.history().theta[:, 0].tolist() == [0, 1, 2, 49]


def test_a_recorder_refuses_too_large_a_theta_or_table():
    gdanim.Recorder().record(1.0, theta=np.zeros(2_000_001))
    for count in (50_000_001, 10**15):
        with pytest.raises(gdanim.InputError, match="at most 50,000,000 numbers"):
            gdanim.Recorder().record(1.0, theta=np.broadcast_to(0.0, count))
    images = np.broadcast_to(np.uint8(0), (10**6, 3, 10**4, 10**4))
    with pytest.raises(gdanim.InputError, match="the limit is 500,000,000"):
        gdanim.Recorder(images, np.arange(10**6) % 2)
