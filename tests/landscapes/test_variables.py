"""Formulas in the course's own letters."""

import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import refusal, run_cli

import gdanim
from gdanim.words.catalogue import Words
from gdanim.words.notation import Notation


@pytest.mark.parametrize(
    ("formula", "names", "cost", "title"),
    [
        ("w^2 + 2*b^2", ["b", "w"], 25 + 18, "J(b, w) = w² + 2·b²"),
        ("L(w, b) = w^2 + 2*b^2", ["w", "b"], 9 + 50, "L(w, b) = w² + 2·b²"),
        ("f(y, x) = x - y", ["y", "x"], 2, "f(y, x) = x − y"),
        ("f(w, b) = w^2", ["w", "b"], 9, "f(w, b) = w²"),
        ("theta1^2 - theta_0 + θ₀*θ0", ["θ₀", "θ₁"], 25 - 3 + 9, "J(θ₀, θ₁) = θ₁² − θ₀ + θ₀·θ₀"),
        ("x10 - x2", ["x₂", "x₁₀"], 2, "J(x₂, x₁₀) = x₁₀ − x₂"),
        ("β / alpha * 3", ["α", "β"], 5, "J(α, β) = β / α · 3"),
        ("weight - bias", ["bias", "weight"], 2, "J(bias, weight) = weight − bias"),
        ("y^2", ["x", "y"], 25, "J(x, y) = y²"),
        ("Y^2 + X - x", ["x", "y"], 25, "J(x, y) = y² + x − x"),
        ("phi^2", ["φ"], 9, "J(φ) = φ²"),
        ("f(e) = e^2", ["e"], 9, "f(e) = e²"),
    ],
)
def test_the_start_the_axes_and_the_title_agree_on_the_order(formula, names, cost, title):
    run = gdanim.landscape(formula, (3, 5)[: len(names)], steps=0)
    assert run.cost[0] == pytest.approx(cost)
    assert run.problem.parameter_names(Notation()) == names
    assert Words().say(run.problem.subject) == title


@given(st.lists(st.sampled_from(["a", "b", "u", "w", "w1", "w2", "z"]), min_size=2, max_size=2, unique=True))
def test_other_letters_descend_as_x_and_y_do(names):
    formula = "3*{1}^2 + sin({0})*{1} + {0}^2"
    ours, usual = (
        gdanim.landscape(formula.format(*pair), (1, 2), lr=0.1, steps=4) for pair in (sorted(names), "xy")
    )
    np.testing.assert_array_equal(ours.theta, usual.theta)


@pytest.mark.parametrize(
    ("formula", "names", "headings"),
    [("theta1^2 + 2*theta0^2", "theta0 theta1", "theta0 theta1"), ("w^2 + 2*run^2", "run w", "theta_run w")],
)
def test_the_report_and_the_history_use_the_names_as_typed(formula, names, headings, tmp_path):
    options = ["--start", "1,2", "--lr", 0.1, "--steps", 1, "--history", tmp_path / "h.csv"]
    report = run_cli("landscape", formula, *options, "-o", tmp_path / "a.png").stdout
    assert "at {} = 0.6, {} = 1.6".format(*names.split()) in report
    last = list(csv.DictReader((tmp_path / "h.csv").read_text("utf-8").splitlines()))[-1]
    assert [float(last[name]) for name in ("run", *headings.split())] == pytest.approx([1, 0.6, 1.6])


def test_a_slip_gets_its_cure():
    assert "--start b,w." in refusal("landscape", "w^2 + b^2")
    assert "Did you mean sin(x)?" in refusal("landscape", "sinx", "--start", 1)
    assert "name of its own" in refusal("landscape", "f(w, w) = w^2")


def test_only_x_and_y_follow_the_symbols_and_numbers_follow_the_language():
    words = Words(Notation(x="u", y="v"), "de")
    usual, own = (gdanim.landscape(text, (1, 2), steps=0).problem for text in ("0.5*x + exp(y)", ".5*x + w"))
    assert words.say(usual.subject) == "J(u, v) = 0,5·u + exp(v)"
    assert words.say(own.subject) == "J(w, x) = ,5·x + w"
    assert [each.parameter_names(words.notation) for each in (usual, own)] == [["u", "v"], ["w", "x"]]
