"""The update panel's sums are the run's, add up as printed, and stay inside their cell."""

import re

import numpy as np
import pytest
from scene.reading import numbers_in
from support import regression_data, with_ones

import gdanim

pytestmark = pytest.mark.filterwarnings("ignore::gdanim.GdanimWarning")
X, Y = regression_data()
TWO_POINTS = {"x": [1, 2], "y": [300, 500], "scale": "none", "init": "zeros", "lr": 0.1, "steps": 5}


def scene_of(runs, **options):
    return gdanim.animate(runs, **{"panels": "update"} | options).scene()


def texts_of(scene, moment):
    """The panel's words, with their boxes in points."""
    scene.update(moment)
    renderer, region = (
        scene.figure.canvas.get_renderer(),
        next(each for each in scene.regions if scene.panels[-1].axes in each.artists),
    )
    texts = [each for each in region.artists if hasattr(each, "get_text") and each.get_text()]
    with scene.styled():
        return [(each, scene.panels[-1].stage.box_of(each.get_window_extent(renderer))) for each in texts]


def words_of(scene, moment):
    return [text.get_text() for text, _ in texts_of(scene, moment)]


def sums_of(scene, moment):
    cells = [text.get_text() for text, _ in texts_of(scene, moment) if text in scene.readouts]
    joined = " ".join(cell for cell in cells if "→" not in cell)
    return [each.strip() for each in re.findall(r"\S+ (?:← .*? = |= )\S+", joined)]


def test_the_sums_are_those_of_a_hand_calculation():
    scene = scene_of(gdanim.fit(**TWO_POINTS))
    assert sums_of(scene, 1.5) == [
        "θ₀ ← 40.00 − 0.1 × (−262.5) = 66.25",
        "θ₁ ← 65.00 − 0.1 × (−427.5) = 107.75",
    ]
    assert "θ ← θ − α × ∇J" in " ".join(words_of(scene, 1.5))
    assert "standardised" not in words_of(scene, 0)


@pytest.mark.parametrize(
    ("moment", "named", "before"),
    [
        (0, "next step: 0 → 1", 0),
        (1, "next step: 1 → 2", 40),
        (1.5, "step 1 → 2", 40),
        (5, "last step: 4 → 5", 94.735),
    ],
)
def test_it_says_which_step_it_shows(moment, named, before):
    scene = scene_of(gdanim.fit(**TWO_POINTS))
    assert named in words_of(scene, moment)
    assert numbers_in(sums_of(scene, moment)[0])[0] == pytest.approx(before, abs=0.01)


def test_noise_is_zero_and_a_standardised_run_says_so():
    scene = scene_of(gdanim.fit(X, Y, init="zeros", lr=0.3, steps=8))
    for step in range(8):
        assert re.fullmatch(r"θ₀ ← 0\.0+ − 0\.3 × 0\.0+ = 0\.0+", sums_of(scene, step)[0])
    assert "standardised" in words_of(scene, 0)


def last_digit_of(number):
    figures, _, power = number.strip("()").partition("×10")
    return numbers_in(f"1×10{power or '⁰'}")[0] * 10.0 ** -len(figures.partition(".")[2])


@pytest.mark.parametrize("seed", range(30))
def test_a_printed_sum_is_right_to_its_last_digit_or_so(seed):
    random = np.random.default_rng(seed)
    x, y = X * 10 ** random.uniform(-4, 5), Y * 10 ** random.uniform(-6, 9)
    options = [
        {"scale": "none"},
        {"scale": "x", "lr": 2.7},
        {"optimizer": "adam"},
        {"optimizer": "momentum", "scale": "x"},
        {"lr": 0.37, "schedule": "exponential:0.9"},
        {"batch_size": 4, "scale": "x"},
    ][seed % 6]
    run = gdanim.fit(x, y, steps=60, **options)
    scene = scene_of(run)
    for step in range(0, run.steps, 3):
        sums = sums_of(scene, step + 0.5)
        assert len(sums) == 2
        for text, exact in zip(sums, run.theta[step + 1], strict=True):
            cells = text.split()
            before, rate, direction, after = (numbers_in(cells[place])[0] for place in (2, 4, 6, 8))
            last_digit = last_digit_of(cells[8] if after else cells[2]) if after or before else np.inf
            assert abs(before - rate * direction - after) <= 2.5 * last_digit, text
            assert abs(after - exact) <= 0.51 * last_digit, text


def test_plain_descents_direction_is_the_gradient():
    run = gdanim.fit(X, Y, scale="none", init=[1, 2], steps=5)
    gradient = with_ones(X).T @ (with_ones(X) @ [1, 2] - Y) / len(Y)
    printed = [numbers_in(text.split()[6])[0] for text in sums_of(scene_of(run), 0)]
    np.testing.assert_allclose(printed, gradient, rtol=2e-3)


def test_digits_keep_their_places():
    scene = scene_of(gdanim.fit(X, Y, optimizer="momentum", steps=60))

    def points(moment):
        texts = [(text, box) for text, box in texts_of(scene, moment) if "." in text.get_text()]
        return [box.left + text.width_of(text.get_text().partition(".")[0]) for text, box in texts]

    first = points(0)
    for moment in range(1, 60):
        assert points(moment) == pytest.approx(first, abs=1)


def test_a_races_rows_are_named_and_a_finished_run_takes_no_step():
    runs = gdanim.race(X, Y, run=["lr=0.1 steps=3", "lr=0.5 steps=9"])
    scene = scene_of(runs)
    assert all(any(rate in text for text in words_of(scene, 0)) for rate in ("α = 0.1", "α = 0.5"))
    assert ["←" in text for text in sums_of(scene, 5)] == [False, False, True, True]
    assert numbers_in(sums_of(scene, 5)[1]) == pytest.approx([runs[0].theta[-1, 1]], abs=1e-3)


def test_it_follows_the_courses_symbols_and_decimal_mark():
    scene = scene_of(gdanim.fit(**TWO_POINTS), symbols="theta0=b,theta1=w,alpha=η", language="de")
    assert sums_of(scene, 1.5)[1] == "w ← 65,00 − 0,1 × (−427,5) = 107,75"
    assert "(b, w) ← (b, w) − η × ∇J" in " ".join(words_of(scene, 1.5))


RUNS = {
    "many": lambda: gdanim.fit(*regression_data(features=30), steps=20),
    "diverging": lambda: gdanim.fit(X, Y, lr=9, steps=200),
    "lasso": lambda: gdanim.fit(X, Y, l1=0.1, optimizer="adamw", steps=20),
    "race": lambda: gdanim.race(X, Y, optimizer=["gd", "adam", "nesterov", "rmsprop"], steps=20),
    "none": lambda: gdanim.fit(X, Y, steps=0),
}


@pytest.mark.covering
@pytest.mark.parametrize("size", ["1280x720", "720x720", "720x1280"])
@pytest.mark.parametrize("panels", ["update", "fit,update", "fit,cost,params,update"])
@pytest.mark.parametrize("name", RUNS)
def test_rows_are_dropped_before_anything_shrinks_overlaps_or_leaves_the_cell(name, panels, size):
    scene = scene_of(RUNS[name](), panels=panels, size=size)
    cell = scene.panels[-1].box.grown(2)
    total = sum(run.theta.shape[1] for run in scene.panels[-1].runs)
    for moment in scene.moments[[0, 40, -1]]:
        texts = texts_of(scene, moment)
        assert all(text.get_fontsize() >= 18 and box.within(cell) == box for text, box in texts)
        for index, (text, box) in enumerate(texts):
            assert not any(box.grown(-1).meets(other) for _, other in texts[:index]), text.get_text()
        dropped = re.findall(r"and (\d+) more", " ".join(words_of(scene, moment)))
        assert len(sums_of(scene, moment)) + sum(map(int, dropped)) == total


def test_small_steps_after_a_long_first_one_still_show():
    run = gdanim.fit(X + 30, Y, scale="none", init="zeros", steps=20_000)
    scene = scene_of(run)
    for step in (3, 100, 5000):
        before, _, direction, after = (numbers_in(cell)[0] for cell in sums_of(scene, step)[0].split()[2::2])
        assert before != after and direction
