"""A frame never contradicts itself: its equation is its line, and its printed cost is its dot."""

import re

import numpy as np
import pytest
from numpy.polynomial import Polynomial
from scene.reading import numbers_in, score_in

import gdanim

pytestmark = pytest.mark.filterwarnings("ignore::gdanim.GdanimWarning")
ROWS, FRAMES, ONE_PERCENT = 40, 14, 0.01
RATES = (None, None, 0.02, 0.5, 0.95, 2.3, 9.0)  # the last two diverge on squared error


def somewhere(random, values):
    """The values in some unit, and counted from somewhere near or far."""
    unit = 10 ** random.uniform(-7, 8) if random.random() < 0.5 else 10 ** random.uniform(-1, 3)
    return unit * (values + random.choice([0, 0, 3, -8, 70, 2000, -1e6]))


def random_run(random, features=1, classes=False):
    z = random.uniform(-1, 1, (ROWS, features))
    degree = int(random.integers(1, 4)) if features == 1 else 1
    signal = sum(Polynomial(random.normal(size=degree + 1))(column) for column in z.T)
    noisy = signal + random.normal(size=ROWS) * np.ptp(signal) * random.choice([0.01, 0.1, 0.5])
    y = (noisy > np.median(noisy)).astype(int) if classes else somewhere(random, noisy)
    x = np.column_stack([somewhere(random, column) for column in z.T])
    if features == 1 and random.random() < 0.2:
        x = np.datetime64("2001-02-03") + (z[:, 0] * 10 ** random.uniform(1.5, 4)).astype(int)
    options = {"lr": RATES[random.integers(len(RATES))], "init": str(random.choice(["zeros", "random"]))}
    options["scale"] = str(random.choice(["xy", "xy", "x", "none"] if degree == 1 else ["xy", "x"]))
    if options["scale"] == "none":
        options["lr"] = None
    steps = int(random.choice([4, 30, 400]))
    return gdanim.fit(x, y, degree=degree, steps=steps, **options), degree, options["scale"]


def frames_of(run, random):
    """The scene at some of its own frames, and at some moments in between."""
    scene = gdanim.animate(run, panels="fit,cost", optimum=False).scene()
    others = random.uniform(0, min(run.steps, 4), 3)
    for moment in [0, *random.choice(scene.moments, FRAMES), *others, run.steps]:
        scene.update(moment)
        yield scene, moment


def texts_in(scene):
    return [readout.get_text() for readout in scene.readouts if readout.get_visible()]


def equation_in(scene):
    (text,) = (text for text in texts_in(scene) if re.match("[ŷp] = ", text))
    return text


def moving_lines(scene, panel):
    lines = [line for line in scene.figure.axes[panel].lines if line in scene.moving and line.get_visible()]
    return [(line, np.array(line.get_data(), float)) for line in lines]


def drawn_line(scene):
    return [points for line, points in moving_lines(scene, 0) if line.get_linestyle() != "None"][-1]


def printed_score(scene, run, x):
    if not run.dataset.features[0].is_date:
        return score_in(equation_in(scene), x=x)
    (date,) = re.findall(r"t = days since (\d{4}-\d\d-\d\d)", " ".join(all_words(scene)))
    return score_in(equation_in(scene), t=x - np.datetime64(date).astype(int))


def all_words(scene):
    texts = [*scene.figure.texts, *scene.figure.artists, scene.figure.axes[0].xaxis.label]
    return [text.get_text().replace("\n", " ") for text in texts if hasattr(text, "get_text")]


def sigmoid(score):
    return 0.5 + 0.5 * np.tanh(score / 2)


def assert_same_curve(scene, drawn, printed_at):
    """Up and down by 1% of the axis; only a line that crosses the picture upright may be off sideways."""
    (left, right), (bottom, top) = scene.figure.axes[0].get_xlim(), scene.figure.axes[0].get_ylim()
    x = np.linspace(left, right, 200) if drawn.shape[1] == 2 else drawn[0]
    y = np.interp(x, *drawn)
    allowed = ONE_PERCENT * (top - bottom)
    if (farthest := np.abs(y - (top + bottom) / 2).max()) > 900 * (top - bottom):
        allowed = ONE_PERCENT / 5 * farthest
    assert np.abs(printed_at(x) - y).max() <= allowed, equation_in(scene)


def assert_cost_is_shown(scene, cost, first_cost):
    """As the label's number, to its last digit, and as the height of the dot."""
    (text,) = (text for text in texts_in(scene) if text.startswith("J = "))
    figures, _, _ = text.partition("×")
    printed, power = numbers_in(text)[0], numbers_in(text)[0] / (numbers_in(figures)[0] or 1) or 1
    last_digit = 10.0 ** -len(figures.partition(".")[2]) * power
    noise = 1e-5 * cost + 1e-9 * first_cost
    assert abs(printed - cost) <= last_digit / 2 + noise, text
    axes = scene.figure.axes[1]
    if axes.get_ylim()[0] < cost < axes.get_ylim()[1]:
        (dot,) = (
            points
            for line, points in moving_lines(scene, 1)
            if points.shape == (2, 1) and line.get_linestyle() == "None"
        )
        assert dot[1, 0] == pytest.approx(cost, abs=noise)


@pytest.mark.parametrize("seed", range(40))
def test_a_fitted_curve_its_equation_and_its_cost_agree(seed):
    random = np.random.default_rng(seed)
    run, degree, scale = random_run(random)
    x, y = run.dataset.x[:, 0], run.dataset.y
    for scene, _ in frames_of(run, random):
        drawn = drawn_line(scene)
        assert_same_curve(scene, drawn, lambda x, scene=scene: printed_score(scene, run, x))
        errors = (Polynomial.fit(*drawn, degree)(x) - y) / (y.std(ddof=1) if scale == "xy" else 1)
        assert_cost_is_shown(scene, np.mean(errors**2) / 2, run.cost[0])


@pytest.mark.parametrize("seed", range(100, 115))
def test_so_do_a_probability_curves(seed):
    random = np.random.default_rng(seed)
    run, degree, _ = random_run(random, classes=True)
    x, y = run.dataset.x[:, 0], run.dataset.y
    for scene, _ in frames_of(run, random):
        drawn = drawn_line(scene)
        assert_same_curve(scene, drawn, lambda x, scene=scene: sigmoid(printed_score(scene, run, x)))
        across, chance = drawn[:, (drawn[1] > 1e-6) & (drawn[1] < 1 - 1e-6)]
        if len(across) > 20:  # or the curve is too steep to tell its score from
            scores = Polynomial.fit(across, np.log(chance / (1 - chance)), degree)(x)
            assert_cost_is_shown(scene, np.mean(np.logaddexp(0, scores) - y * scores), run.cost[0])


@pytest.mark.parametrize("seed", range(200, 215))
def test_a_drawn_boundary_is_where_the_printed_score_is_zero(seed):
    random = np.random.default_rng(seed)
    run, _, _ = random_run(random, features=2, classes=True)
    for scene, _ in frames_of(run, random):
        axes, text, drawn = scene.figure.axes[0], equation_in(scene), drawn_line(scene)
        x1, x2 = drawn[:, np.isfinite(drawn).all(axis=0)]
        score = score_in(text, x1=x1, x2=x2)
        across = score_in(text, x1=x1 + np.ptp(axes.get_xlim()), x2=x2) - score
        up = score_in(text, x1=x1, x2=x2 + np.ptp(axes.get_ylim())) - score
        assert (np.abs(score) <= ONE_PERCENT * np.hypot(across, up)).all(), text


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("ex1data1.txt", {"scale": "none", "init": "zeros", "lr": 0.01, "steps": 1500}),
        ("Auto.csv", {"x": "weight", "y": "cylinders", "degree": 3}),
    ],
)
def test_every_frame_of_a_published_table(name, options, public_data):
    assert_every_frame_agrees(gdanim.fit(data=public_data / name, **options))


def test_every_frame_of_small_changes_in_a_large_number():
    hours = np.arange(24)
    assert_every_frame_agrees(gdanim.fit(hours, (1013.4 + 0.03 * hours + 0.05 * np.sin(hours)).round(1)))


def assert_every_frame_agrees(run):
    scene = gdanim.animate(run, optimum=False).scene()
    for moment in scene.moments:
        scene.update(moment)
        assert_same_curve(scene, drawn_line(scene), lambda x: printed_score(scene, run, x))
