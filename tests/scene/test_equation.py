"""The equation's text, read back, is the model."""

import re

import numpy as np
import pytest
from scene.reading import numbers_in, score_in
from support import class_data, regression_data

import gdanim
from gdanim.scene.panels.equation import written_equation
from gdanim.scene.panels.rounding import rounding_for
from gdanim.words.catalogue import Words

WORDS = Words()
X, Y = regression_data()
STEPS = np.arange(60.0)


def written(run, height=None):
    return written_equation(run, WORDS, [], None if run.classifies else height or np.ptp(run.dataset.y))


def last_text(run, **options):
    return written(run, **options).texts[0](run.steps)


def test_the_penguins_end_as_in_the_textbook():
    run = gdanim.fit("flipper_length_mm", "body_mass_g", data="penguins")
    assert last_text(run, height=4000) == "ŷ = −5781 + 49.7 x"


def test_between_steps_it_is_the_gliding_line():
    run = gdanim.fit([1, 2], [300, 500], scale="none", init="zeros", lr=0.1, steps=5)
    text = written(run).texts[0]
    assert [numbers_in(text(moment)) for moment in (0, 0.5, 1)] == [[0, 0], [20, 32.5], [40, 65]]


@pytest.mark.parametrize("degree", [1, 2, 3])
@pytest.mark.parametrize("first", [0, 1990, -7003, 1.7e12])
def test_terms_that_would_cancel_count_from_an_origin_that_is_written_out(first, degree):
    x = first + STEPS / 2
    run = gdanim.fit(x, 1013 + np.sin(STEPS / 20), degree=degree)
    text = last_text(run)
    assert ("(x" in text) == bool(first) and written(run).meaning == ""
    np.testing.assert_allclose(score_in(text, x=x), run.predict(x), atol=0.005)


def test_dates_count_days():
    dates = np.datetime64("2024-03-05") + STEPS.astype(int)
    run = gdanim.fit(dates, 5 + 2 * STEPS)
    assert (last_text(run), written(run).meaning) == ("ŷ = 5.00 + 2.00 t", "t = days since 2024-03-05")


def test_noise_is_a_zero_without_a_sign_and_decimals_stay():
    run = gdanim.fit([-2, -1, 1, 2], [-6, -3, 3, 6], init=[-1, 0])
    texts = [written(run).texts[0](moment) for moment in np.linspace(0, run.steps, 200)]
    assert texts[-1] == "ŷ = 0.00 + 3.00 x"
    assert all(re.fullmatch(r"ŷ = (?!−0\.00)−?\d\.\d\d \+ \d\.\d\d x", text) for text in texts)


def test_extreme_numbers_stay_short():
    assert last_text(gdanim.fit(STEPS * 1e9, 5 + STEPS * 1.2)) == "ŷ = 5.00 + 1.200×10⁻⁹ x"
    assert last_text(gdanim.fit(STEPS, (5 + STEPS) * 1e15)) == "ŷ = 5.00×10¹⁵ + 1.000×10¹⁵ x"
    runaway = gdanim.fit(X, Y, lr=30, steps=500)
    assert max(len(written(runaway).texts[0](step)) for step in range(runaway.steps + 1)) < 36


def test_a_column_of_ones_is_the_intercept():
    x = np.column_stack([np.ones(5), np.arange(5)])
    run = gdanim.fit(x, 7 + 2 * x[:, 1], scale="none", no_intercept=True)
    assert last_text(run) == "ŷ = 7.00 + 2.00 x"


def test_narrower_forms_say_the_same():
    run = gdanim.fit(X, Y, degree=3)
    texts = [text(2.5) for text in written(run).texts]
    assert [text.count("\n") for text in texts] == [0, 1, 3]
    assert len({text.replace("\n", " ") for text in texts}) == 1
    assert written(gdanim.fit(X, Y, degree=4, steps=1)) is None


def test_a_boundary_just_after_a_start_of_zeros_gets_the_digits_that_place_it():
    run = gdanim.fit(*class_data(), init="zeros", steps=5)
    exact = run.table.coefficients.of(run.theta_at(1e-3))
    printed = numbers_in(written(run).texts[0](1e-3))
    np.testing.assert_allclose(printed, exact, atol=0.02 * np.abs(exact).max())


@pytest.mark.parametrize("seed", range(20))
def test_a_rounded_number_is_within_its_error(seed):
    random = np.random.default_rng(seed)
    usual = random.normal() * 10 ** random.uniform(-15, 15)
    error = abs(usual) * 10 ** random.uniform(-8, 4)
    rounding = rounding_for(usual, 5 * abs(usual), error)
    for value in usual * random.uniform(-5, 5, 20):
        assert numbers_in(WORDS.number(rounding.text(value))) == pytest.approx([value], abs=error)
