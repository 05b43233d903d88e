"""Every word and symbol in a picture comes from the scene's `Words`."""

import re
from typing import get_args

import pytest
from lessons import runs as lesson_runs
from scene.looking import said_in
from scene.test_scene import SCENES, example
from support import numbers_in, run_cli

import gdanim
from gdanim.descent.verdict import Cause
from gdanim.jobs.lessons import load_lesson
from gdanim.words.catalogue import catalogue
from gdanim.words.languages import LANGUAGES


def all_said(name, **more):
    runs, options = example(name)
    scene = gdanim.animate(runs, frames=6, **options | more).scene()
    return " ".join(
        [*said_in(scene, 1), *said_in(scene, scene.moments[-1]), scene.alt_text, *numbers_in(scene, 1)]
    )


@pytest.mark.parametrize("name", SCENES)
def test_another_notation_leaves_none_of_ours(name):
    said = all_said(name, symbols="theta0=b theta1=w alpha=η J=L y_hat=h")
    assert not re.findall(r"[θαŷ]|\bJ\b", said) and "L = " in said


@pytest.mark.parametrize("name", sorted(SCENES.keys() - {"long words"}))
def test_chinese_leaves_no_english(name):
    assert set(re.findall("[A-Za-z]{3,}", all_said(name, language="zh"))) <= {"Adam", "Rosenbrock"}


@pytest.mark.parametrize("name", sorted(SCENES.keys() - {"long words"}))
def test_german_leaves_no_decimal_point(name):
    assert not re.findall(r"\d\.\d+", all_said(name, language="de"))


def test_the_title_has_words_for_every_cause_of_trouble():
    assert {f"title.trouble.{cause}" for cause in get_args(Cause)} <= catalogue().keys()


@pytest.mark.parametrize(
    ("options", "picture", "expected"),
    [
        ({"lr": 0.8}, {}, ["α = 0.8 diverges: this data's limit is 0.584"]),
        ({"lr": 0.8}, {"title": "Mine"}, ["Mine", "α = 0.8", "diverges", "stable for α < 0.584"]),
        ({"lr": [0.1, 0.8]}, {}, ["stable for α < 0.584", "diverges"]),
        ({"lr": [0.1, 0.8]}, {"panels": "fit", "split": "fit"}, ["α = 0.1", "α = 0.8: diverges"]),
    ],
)
def test_a_frame_says_that_a_run_diverges_and_why(options, picture, expected):
    runs = gdanim.race([1, 2], [300, 500], scale="none", steps=30, **options)
    assert set(expected) <= set(said_in(gdanim.animate(runs, **picture).scene(), 30))


def test_a_courses_words_replace_ours_everywhere():
    said = all_said("default", words={"cost": "loss", "step": "update", "best fit": "OLS"})
    assert not re.findall("cost|step|best fit", said)
    assert all(word in said for word in ("loss J", "update ", " updates", "OLS"))


@pytest.mark.parametrize("code", LANGUAGES)
def test_early_stopping_names_its_lowest_point_in_every_language(code):
    job = load_lesson("early-stopping")
    (run,) = lesson_runs("early-stopping")
    scene = gdanim.animate(run, **job.picture | {"language": code}).scene()
    assert scene.words.say("mark.lowest_at", step=run.best_iteration) in said_in(scene, run.steps)


@pytest.mark.parametrize(
    ("code", "title"),
    [
        ("es", "Una recta predice «precio» según «área»"),
        ("pt", "Uma reta prevê “precio” usando “área”"),
        ("fr", "Une droite prédit « precio » selon « área »"),
        ("zh", "用直线根据área预测precio"),
    ],
)
def test_a_title_needs_no_article_before_a_column(code, title):
    run = gdanim.fit("área", "precio", data={"área": [1, 2, 4], "precio": [2, 3, 7]}, steps=3)
    assert gdanim.animate(run, language=code).scene().title.replace("\xa0", " ") == title


def test_french_never_counts_in_pas():
    assert not [entry for entry in catalogue("fr").values() if re.search(r"\bpas\W*\{|#pas", entry)]


@pytest.mark.parametrize("panel", ["fit", "contour"])
@pytest.mark.parametrize(
    ("penalty", "name"), [({}, "best fit"), ({"l1": 0.3}, "optimum"), ({"l2": 1}, "optimum")]
)
def test_a_penalised_optimum_is_not_called_the_best_fit(panel, penalty, name):
    run = gdanim.fit([1, 2, 3, 5], [2, 3, 7, 8], steps=2, lr=0.05, **penalty)
    assert {"best fit", "optimum"} & set(said_in(gdanim.animate(run, panels=panel).scene(), 0)) == {name}


@pytest.mark.parametrize(
    ("scale", "values"),
    [
        ("xy", "(0, 0.5) standardised"),
        ("x", "(0, 0.5) x standardised"),
        ("none", "(4×10⁻⁷, 0.5) in the data's units"),
    ],
)
def test_a_caption_says_when_it_is_standardised_and_then_drops_noise(scale, values):
    run = gdanim.fit([1, 2, 4], [2, 3, 7], init=(4e-7, 0.5), scale=scale, steps=2)
    assert f"θ = {values}" in numbers_in(gdanim.animate(run).scene(), 0)


@pytest.mark.parametrize(("symbols", "start"), [("y_hat=a", "a = σ("), ("y=t", "p = σ(")])
def test_a_classifiers_prediction_takes_the_courses_symbol(symbols, start):
    run = gdanim.fit([1, 2, 3, 4], ["a", "b", "a", "b"], steps=3)
    assert any(text.startswith(start) for text in said_in(gdanim.animate(run, symbols=symbols).scene(), 3))


@pytest.mark.parametrize("function", ["w^2", "x^2", lambda x: x**2])
def test_a_function_without_a_name_goes_by_the_costs_symbol(function):
    scene = gdanim.animate(gdanim.landscape(function, 2, steps=3), symbols="J=L").scene()
    said = " ".join(said_in(scene, 1))
    assert re.findall(r"(\w)\([wx]\)", said) == ["L", "L"]  # the title and the axis


@pytest.mark.parametrize("symbols", [None, "J=E"])
def test_a_typed_head_names_the_function_everywhere(symbols):
    run = gdanim.landscape("L(w, b) = w^2 + 2*b^2", (2, 1), steps=3)
    scene = gdanim.animate(run, symbols=symbols, panels="contour,cost,update").scene()
    said = " ".join([*said_in(scene, 1), *numbers_in(scene, 1)])
    assert "∇L" in said and not re.findall(r"\b[JEf]\b", said)


def test_a_typed_head_names_the_function_in_the_report(tmp_path):
    result = run_cli("landscape", "L(w) = w^2", "--start", 2, "--steps", 3, "-o", tmp_path / "a.png")
    assert ", L 4 → " in result.output


@pytest.mark.parametrize(
    ("formula", "expected"), [("u^2 + v^2", "m/√s"), ("s^2 + t^2", "v/√r"), ("alpha^2 + b^2", "η = 0.1")]
)
def test_our_letters_make_way_for_a_formulas(formula, expected):
    run = gdanim.landscape(formula, (2, 1), optimizer="adam", lr=0.1, steps=3)
    assert expected in said_in(gdanim.animate(run, panels="contour,update").scene(), 1)


def test_a_picture_gives_a_schedule_without_the_options_syntax():
    runs = gdanim.race(
        [1, 2, 4], [2, 3, 7], run=[{"schedule": "cosine:50"}, {"schedule": "step:9,0.5"}], steps=3
    )
    labels = [each.label for each in gdanim.animate(runs, language="de").scene().run_numbers()]
    assert labels == ["Lernrate: Kosinus (50)", "Lernrate: stufenweise (9; 0,5)"]
