"""Softmax regression, against scikit-learn and a linear program."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from support import cli_json, refusal, run_cli

import gdanim
from gdanim.models import newton

NAMES = np.array([f"kind {letter}" for letter in "abcdefghijklmnopqrstu"])


def blobs(seed, classes=3, features=2, rows=90, spread=1.5):
    random = np.random.default_rng(seed)
    codes = np.arange(rows) % classes
    return random.normal(0, spread, (classes, features))[codes] + random.normal(size=(rows, features)), codes


def theirs(x, y, l2=0.0, l1=0.0):
    strength = len(y) * (l1 + l2)
    return LogisticRegression(
        C=1 / strength if strength else 1e14,
        l1_ratio=l1 / (l1 + l2) if strength else 0,
        solver="saga" if l1 else "newton-cg",
        tol=1e-12,
        max_iter=100_000,
    ).fit(x, y)


@pytest.mark.parametrize(
    ("file", "x", "y", "l2"),
    [
        ("penguins.csv", ["bill_length_mm", "flipper_length_mm"], "species", 0.0),
        ("penguins.csv", ["bill_depth_mm", "body_mass_g"], "island", 0.05),
        ("gapminder.tsv", ["lifeExp", "gdpPercap"], "continent", 0.0),
        ("Auto.csv", ["mpg", "weight", "year"], "origin", 0.01),
    ],
)
def test_optima_on_public_files_are_scikit_learns(public_data, file, x, y, l2):
    frame = pd.read_csv(public_data / file, sep=None, engine="python")[[*x, y]].dropna()
    scaled = ((frame[x] - frame[x].mean()) / frame[x].std()).to_numpy()
    model = theirs(scaled, frame[y], l2)
    words = [word for name in x for word in ("--x", name)]
    report = cli_json(
        "fit", public_data / file, *words, "--y", y, "--model", "softmax", "--l2", l2, "--steps", 0
    )
    optimum = report["runs"][0]["optimum"]
    assert report["classes"] == [str(label) for label in model.classes_] and optimum["unique"]
    np.testing.assert_allclose(optimum["coefficients"], model.coef_ / frame[x].std().to_numpy(), rtol=1e-4)
    cost = log_loss(frame[y], model.predict_proba(scaled)) + l2 / 2 * (model.coef_**2).sum()
    assert optimum["cost"] == pytest.approx(cost, rel=1e-9)
    assert optimum["accuracy"] == model.score(scaled, frame[y])


@pytest.mark.parametrize("seed", range(8))
def test_the_default_run_arrives_at_scikit_learns_answer(seed):
    x, codes = blobs(seed, classes=2 + seed % 4, features=1 + seed % 3, spread=0.8)
    penalty = [{}, {"l2": 0.05}, {"l1": 0.02, "l2": 0.01}][seed % 3] if seed % 4 else {}
    run = gdanim.fit(x, NAMES[codes], model="softmax", scale="none", **penalty)
    assert run.converged
    chances = run.table.predict(run.theta[-1], x)
    np.testing.assert_allclose(chances, theirs(x, codes, **penalty).predict_proba(x), atol=2e-5)


def kind_of_separation(x, codes):
    """Whether some direction lowers no row's lead over any other class, and raises all of them, or some."""
    classes, terms = codes.max() + 1, np.column_stack([np.ones(len(x)), x])
    leads = np.array(
        [
            np.outer(np.eye(classes)[own] - np.eye(classes)[other], row).ravel()
            for row, own in zip(terms, codes, strict=True)
            for other in range(classes)
            if other != own
        ]
    )
    if linprog(np.zeros(leads.shape[1]), -leads, -np.ones(len(leads)), bounds=(None, None)).success:
        return "separable"
    best = linprog(-leads.sum(axis=0), -leads, np.zeros(len(leads)), bounds=(-1, 1))
    return "quasi-separable" if best.fun < -1e-7 else None


def test_an_optimum_is_found_exactly_when_a_linear_program_finds_no_separation():
    found = []
    for seed in range(60):
        x, codes = blobs(seed, classes=3 + seed % 3, features=1 + seed % 2, rows=30, spread=1 + seed % 7 * 2)
        found.append(kind_of_separation(x, codes))
        assert gdanim.fit(x, NAMES[codes], steps=0).table.absence == found[-1], seed
    assert all(found.count(kind) > 5 for kind in (None, "separable", "quasi-separable"))


def test_iris_has_no_optimum_because_setosa_stands_apart():
    run = gdanim.fit(data="iris")
    assert (run.status, run.reason, run.optimum) == ("stopped", "quasi-separable", None)
    assert "parted from others" in run.notes[0] and "softmax" in run.notes[1]


def test_twenty_classes_are_taken_and_more_are_refused():
    x, codes = blobs(0, classes=20, rows=400)
    run = gdanim.fit(x, NAMES[codes], l2=0.1)
    assert run.converged and run.table.predict(run.theta[-1], x).shape == (400, 20)
    with pytest.raises(gdanim.InputError, match=r"21 classes.*limit is 20"):
        gdanim.fit(x, NAMES[np.arange(400) % 21])


def test_labels_are_coded_alphabetically_whatever_their_case_and_order():
    run = gdanim.fit(
        [1, 2, 3, 4, 5, 6, 7], ["pear", "Fig", "apple", "fig ", "Pear", "apple", "pear"], steps=0
    )
    assert [label.lower() for label in run.dataset.target.labels] == ["apple", "fig", "pear"]
    assert run.dataset.y.tolist() == [2, 1, 0, 1, 2, 0, 2]


def test_numbers_are_classes_only_when_asked_and_names_never():
    x, codes = blobs(0)
    assert not gdanim.fit(x, codes, steps=0).classifies
    assert gdanim.fit(x, 5 * codes, model="softmax", steps=0).dataset.target.labels == ("0", "5", "10")
    with pytest.raises(gdanim.InputError, match="classes that repeat"):
        gdanim.fit([1, 2, 3, 4], ["Ann", "Bo", "Cy", "Di"])


def test_the_two_columns_that_part_the_classes_are_chosen():
    random, codes = np.random.default_rng(0), np.arange(300) % 3
    noise = random.normal(size=(5, 300))
    first = 4 * (codes == 0) + noise[0]
    data = {
        "idle": noise[1],
        "first": first,
        "twin": first + 0.1 * noise[2],
        "second": 2 * (codes == 1) + noise[3],
    }
    data |= {"copy": 2 * first, "sparse": np.where(np.arange(300) < 9, codes, np.nan), "kind": NAMES[codes]}
    names = [feature.name for feature in gdanim.fit(y="kind", data=data, steps=0).dataset.features]
    assert len(names) == 2 and "second" in names and set(names) & {"first", "twin", "copy"}


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--model", "logistic"], "Leave out --model"),
        (["--model", "linear"], "--positive"),
        (["--cost", "hinge"], "Leave out --cost"),
        (["--cost", "mae"], "is for numbers"),
        (["--positive", "setosa", "--model", "softmax", "--cost", "hinge"], "one score for each row"),
        (["--validation", "0.98"], "Hold out fewer"),
    ],
)
def test_what_makes_no_sense_is_refused_with_the_reason(words, said):
    assert said in refusal("fit", "iris", *words)


def test_the_report_has_a_row_for_each_class_and_term():
    lines = run_cli("fit", "iris", "--l2", 0.01).stdout.splitlines()
    assert [line.split()[:2] for line in lines[-4:-1]] == [
        ["virginica:", term] for term in ("intercept", "petal_length", "petal_width")
    ]
    assert lines[-1].split() == ["accuracy", "0.953333", "0.953333"]


@pytest.mark.parametrize("seed", range(4))
def test_no_proof_of_separation_is_tried_while_closing_in_on_an_optimum(seed, monkeypatch):
    """On a large table, one try takes ten times as long as finding the optimum."""
    monkeypatch.setattr(newton, "_separates_but_for", lambda *_: pytest.fail("a proof was tried"))
    x, codes = blobs(seed, classes=12, rows=1200, spread=1.7)
    assert gdanim.fit(x, NAMES[codes], steps=0).problem.optimum is not None


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("far", [1e5, 1e7])
def test_one_far_row_does_not_make_overlapping_classes_separable(seed, far):
    random = np.random.RandomState(seed)
    x = random.randn(300, 2)
    names = NAMES[(x @ random.randn(2, 3) + random.gumbel(size=(300, 3))).argmax(axis=1)]
    assert gdanim.fit(x[1:], names[1:], steps=0).optimum is not None  # another row cannot take that away
    x[0] = far, 0
    assert gdanim.fit(x, names, steps=0).optimum is not None


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("kind", ["twice another", "one-hot"])
def test_a_class_that_stands_apart_is_proved_to_though_columns_are_collinear(seed, kind):
    random = np.random.RandomState(seed)
    codes, x = np.arange(90) % 4, random.randn(90, 2)
    x[codes == seed % 4, 0] += 12
    more = 2 * x[:, :1] if kind == "twice another" else np.eye(3)[random.randint(3, size=90)]
    assert gdanim.fit(np.hstack([x, more]), NAMES[codes], steps=0).problem.absence == "quasi-separable"
