"""The network panel, against weights and forward passes that are worked out here."""

from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from scene.looking import assert_clear, assert_fast_equals_fresh, said_in, words_in
from scene.test_scene import SHAPES
from support import redraw

import gdanim
from gdanim.errors import InputError
from gdanim.scene.panels.network import NetworkPanel
from gdanim.scene.theme import theme_named
from gdanim.words.languages import LANGUAGES

pytestmark = pytest.mark.filterwarnings("ignore:No installed font")  # the fonts have tests of their own

LONG = "distance to the nearest railway station on foot"
# Features, classes (0 for a number), hidden layers, and whether its names are long.
NETWORKS = {
    "one feature": (1, 0, [5], False),
    "two features": (2, 2, [4, 3], False),
    "three classes": (2, 3, [4], False),
    "many features": (30, 0, [8], False),
    "20 classes": (2, 20, [8], False),
    "long names": (4, 4, [4], True),
    "deepest": (2, 2, [40] * 6, False),
    "widest": (40, 20, [64, 64], True),
}


@cache
def trained(name, activation="tanh"):
    features, classes, hidden, is_long = NETWORKS[name]
    x = np.random.default_rng(0).normal(3, 2, (80, features))
    y = np.sin(x[:, 0]) + x[:, -1] / 2
    if classes:
        codes = y.argsort().argsort() * classes // len(y)
        y = np.array([f"{LONG} {code}" if is_long else f"c{code}" for code in codes])
    columns = {f"{LONG} {j}" if is_long else f"f{j}": x[:, j] for j in range(features)}
    options = {"hidden": hidden, "activation": activation, "optimizer": "adam", "lr": 0.05, "steps": 40}
    return gdanim.fit(list(columns), "target", data={**columns, "target": y}, **options)


def scene_of(run, **picture):
    return gdanim.animate(run, **{"panels": ["network"], "frames": 6} | picture).scene()


def panel_of(scene):
    return next(panel for panel in scene.panels if isinstance(panel, NetworkPanel))


def layers_of(name, theta):
    """Each layer's weights and biases, in the order that the manual gives."""
    features, classes, hidden, _ = NETWORKS[name]
    for inputs, units in pairwise([features, *hidden, classes if classes > 2 else 1]):
        weights, biases, theta = np.split(theta, [units * inputs, units * (inputs + 1)])
        yield weights.reshape(units, inputs), biases


def responses(name, step, shares, activation="tanh"):
    """For each layer after the inputs, (units, points). `shares` are of the way across each tile."""
    run = trained(name, activation)
    x = run.dataset.x
    points = x.min(axis=0) + np.ptp(x, axis=0) * (1.1 * shares - 0.05)
    signal, layers = (points - x.mean(axis=0)) / x.std(axis=0, ddof=1), []
    for weights, biases in layers_of(name, run.theta[step]):
        sums = signal @ weights.T + biases
        signal = np.tanh(sums) if activation == "tanh" else np.maximum(sums, 0)
        layers.append(signal.T)
    return [*layers[:-1], sums.T]


def edges_of(panel):
    """By layer, unit and input, as told from the tiles at each edge's ends: its width and its colour."""
    edges, wiring = panel._edges, panel._wiring
    tiles = [(layer, unit) for layer, centres in enumerate(wiring.centres) for unit in range(len(centres))]
    centres, found = np.vstack(wiring.centres), {}
    for curve, *look in zip(edges.get_segments(), edges.get_linewidth(), edges.get_edgecolor(), strict=True):
        (below, source), (layer, unit) = (
            tiles[np.linalg.norm(centres - end, axis=1).argmin()] for end in curve[[0, -1]]
        )
        assert layer == below + 1
        found[below, unit, source] = look
    return found


@pytest.mark.covering
@pytest.mark.parametrize("size", ["1280x720", "720x1280"])
@pytest.mark.parametrize("step", [0, 40])
@pytest.mark.parametrize("name", ["one feature", "two features", "three classes"])
def test_an_edge_is_as_wide_as_its_weight_and_has_the_colour_of_its_sign(name, step, size):
    scene = scene_of(trained(name), size=size)
    scene.update(step)
    edges, layers = edges_of(panel_of(scene)), [w for w, _ in layers_of(name, trained(name).theta[step])]
    assert len(edges) == sum(weights.size for weights in layers)
    weights = np.array([layers[layer][unit, source] for layer, unit, source in edges])
    widths, colours = (np.array(each) for each in zip(*edges.values(), strict=True))
    by_size = widths[np.argsort(np.abs(weights))]
    assert (np.diff(by_size) >= 0).all() and by_size[-1] > 2 * by_size[0] > 0
    negative, positive = map(to_rgb, scene.theme.classes[:2])
    assert colours[:, :3] == pytest.approx(np.where(weights[:, None] > 0, positive, negative))


def test_a_weight_that_l1_takes_to_zero_has_no_edge():
    run = gdanim.fit(["x1", "x2"], "class", data="xor", hidden=[4], l1=0.02, steps=300)
    scene = scene_of(run)
    scene.update(run.steps)
    zeros = np.count_nonzero(np.append(run.theta[-1, :8], run.theta[-1, 12:16]) == 0)
    assert 0 < zeros == sum(width == 0 for width, _ in edges_of(panel_of(scene)).values())


INSIDE = np.array(
    [(across, up) for up in np.linspace(0.12, 0.88, 9) for across in np.linspace(0.12, 0.88, 9)]
)


def tile_pixels(scene, pixels):
    """For each layer after the inputs, (units, points, RGB)."""
    panel = panel_of(scene)
    layers = []
    for centres in panel._wiring.centres[1:]:
        places = (centres[:, None] + panel._wiring.side * (INSIDE - 0.5)).reshape(-1, 2)
        across, up = panel.axes.transData.transform(places).astype(int).T
        layers.append(pixels[len(pixels) - 1 - up, across, :3].reshape(len(centres), -1, 3) / 255)
    return layers


def decoded(colours, theme, positive):
    """From −1 to 1: how far a pixel is from the paper, towards one colour or the other."""
    paper = np.array(to_rgb(theme.paper))
    values = np.linspace(-1, 1, 101)
    ends = np.where(values[:, None] < 0, to_rgb(theme.classes[0]), to_rgb(positive))
    scale = paper + 0.75 * np.abs(values[:, None]) * (ends - paper)
    return values[np.linalg.norm(colours[..., None, :] - scale, axis=-1).argmin(axis=-1)]


@pytest.mark.parametrize(("step", "theme", "size"), [(0, "light", "1280x720"), (40, "dark", "720x1280")])
@pytest.mark.parametrize("name", ["two features", "three classes"])
def test_a_tile_shows_its_units_output_over_the_two_features(name, step, theme, size):
    scene = scene_of(trained(name), theme=theme, size=size)
    *hidden, last = tile_pixels(scene, redraw(scene, step))
    *truths, scores = responses(name, step, INSIDE)
    colours = scene.theme.classes
    for tiles, truth in zip(hidden, truths, strict=True):
        assert np.abs(decoded(tiles, scene.theme, colours[1]) - truth).max() < 0.25
    chances = np.exp(scores) / np.exp(scores).sum(axis=0) if len(scores) > 1 else np.tanh(scores / 2)
    for code, (tile, truth) in enumerate(zip(last, chances, strict=True)):
        shown = decoded(tile, scene.theme, colours[code if len(scores) > 1 else 1])
        if len(scores) > 1 and not code:  # its colour is also that of a negative value
            shown = np.abs(shown)
        assert np.abs(shown - truth).max() < 0.3


def test_a_relu_tile_is_blank_where_its_unit_is_off():
    scene = scene_of(trained("two features", "relu"))
    tiles, truth = tile_pixels(scene, redraw(scene, 40))[0], responses("two features", 40, INSIDE, "relu")[0]
    shown = decoded(tiles, scene.theme, scene.theme.classes[1])
    assert (truth == 0).any() and np.abs(shown[truth == 0]).max() < 0.05
    assert all(
        np.corrcoef(*pair)[0, 1] > 0.9 for pair in zip(shown, truth, strict=True) if pair[1].max() > 0.5
    )


def test_in_print_a_darker_tile_is_a_higher_output_and_a_darker_edge_a_positive_weight():
    scene = scene_of(trained("two features"), theme="print")
    pixels = redraw(scene, 40)
    assert np.ptp(pixels[..., :3], axis=2).max() <= 2
    tiles, truth = tile_pixels(scene, pixels)[0][..., 0], responses("two features", 40, INSIDE)[0]
    assert np.corrcoef(tiles.ravel(), truth.ravel())[0, 1] < -0.97
    weights = [weights for weights, _ in layers_of("two features", trained("two features").theta[40])]
    greys = {True: [], False: []}
    for (layer, unit, source), (_, (grey, _, _, opacity)) in edges_of(panel_of(scene)).items():
        greys[weights[layer][unit, source] > 0].append(1 - opacity * (1 - grey))
    assert max(greys[True]) + 0.1 < min(greys[False])


def test_with_one_feature_a_tile_holds_its_units_curve():
    scene = scene_of(trained("one feature"))
    scene.update(40)
    panel = panel_of(scene)
    centres = np.vstack(panel._wiring.centres)
    curves = (np.array(panel._curves.get_segments()) - centres[:, None]) / panel._wiring.side
    assert np.abs(curves).max() <= 0.501
    hidden, output = responses("one feature", 40, curves[0, :, :1] + 0.5)
    assert curves[1:-1, :, 1] == pytest.approx(0.42 * hidden, abs=0.01)
    assert np.corrcoef(curves[-1, :, 1], output[0])[0, 1] > 0.99


def test_of_many_features_the_tiles_are_over_the_two_that_matter_and_say_so():
    x = np.random.default_rng(1).normal(size=(200, 5))
    data = {**dict(zip("abcde", x.T, strict=True)), "y": x[:, 1] - x[:, 3]}
    run = gdanim.fit(list("abcde"), "y", data=data, hidden=[3], steps=300)
    assert "tiles: → b, ↑ d" in said_in(scene_of(run))


def test_long_names_leave_both_arrows_in_the_note():
    said = said_in(scene_of(trained("long names"), panels=None))
    assert any("→ dist" in text and "↑ dist" in text for text in said)


def test_units_that_have_no_room_are_counted():
    scene = scene_of(trained("deepest"))
    shown = sum(map(len, panel_of(scene)._wiring.centres))
    assert shown < 243 and f"{shown} of 243 units" in said_in(scene)


@pytest.mark.parametrize("name", ["one feature", "two features", "20 classes"])
def test_the_fast_path_draws_what_a_full_redraw_does(name):
    def make():
        beats = [{"at": 3, "point": "network"}, {"at": 9, "hide": "line"}, {"at": 20, "show": "line"}]
        return scene_of(trained(name), panels=["fit", "network", "cost"], size="800x450", beat=beats)

    timeline = make().timeline
    held = [timeline[stop.held] for stop in timeline.stops]
    assert_fast_equals_fresh(make, [timeline[0], *held, timeline[-1]])


def test_an_svg_and_a_pdf_hold_each_tile(tmp_path):
    animation = gdanim.animate(trained("two features"), panels=["network"], frames=2)
    for ending in ("svg", "pdf"):
        animation.save(tmp_path / f"still.{ending}")
    assert (tmp_path / "still.svg").read_text().count("<image") == 10
    assert (tmp_path / "still.pdf").read_bytes().count(b"/Subtype /Image") >= 10


def assert_tidy(scene):
    """Words, and tiles, keep off each other and stay in the panel."""
    scene.update(scene.moments[-1])
    words, panel = words_in(scene), panel_of(scene)
    assert_clear(scene, words)
    centres, half = np.vstack(panel._wiring.centres), panel._wiring.side / 2
    assert (centres - half >= (panel.box.left, panel.box.bottom)).all()
    assert (centres + half <= (panel.box.right, panel.box.top)).all()
    gaps = np.abs(centres[:, None] - centres).max(axis=2)[np.triu_indices(len(centres), 1)]
    assert gaps.min() > 2 * half >= 12
    lows, highs = (panel.axes.transData.transform(centres + reach) for reach in (-half, half))
    for text, box in words:
        assert not ((lows + 1 < box.max) & (box.min + 1 < highs)).all(axis=1).any(), text.get_text()
        assert text.get_text().strip("…")


@pytest.mark.covering
@pytest.mark.parametrize("size", SHAPES)
@pytest.mark.parametrize("name", NETWORKS)
def test_nothing_is_clipped_or_overlaps_in_any_shape(name, size):
    turn = list(NETWORKS).index(name) + SHAPES.index(size)  # so that each meets several languages and themes
    look = {"language": list(LANGUAGES)[turn % len(LANGUAGES)], "theme": ("light", "print")[turn % 2]}
    assert_tidy(scene_of(trained(name), size=size, **look))
    assert_tidy(scene_of(trained(name), size=size, panels=None, caption="0: Look.", **look))


@pytest.mark.parametrize("language", LANGUAGES)
def test_its_notes_fit_in_each_language(language):
    assert_tidy(scene_of(trained("widest"), panels=None, language=language))


def test_a_beat_reveals_it_and_points_at_its_output():
    beats = [{"at": 0, "show": "points"}, {"at": 5, "show": "network", "point": "network"}]
    scene = scene_of(trained("two features"), panels=["fit", "network"], beat=beats)
    before, after = (scene.timeline[stop.held] for stop in scene.timeline.stops)
    panel = panel_of(scene)
    paper = to_rgb(theme_named("light", None, None).paper)
    assert all(np.allclose(tiles, paper, atol=0.01) for tiles in tile_pixels(scene, redraw(scene, before)))
    assert "target" not in said_in(scene)
    with_arrow = redraw(scene, after)
    rows, columns = np.nonzero((with_arrow != redraw(scene, replace(after, pointer=None))).any(axis=2))
    output = panel.axes.transData.transform(panel._wiring.centres[-1][0])
    gaps = np.abs(np.column_stack([columns, len(with_arrow) - rows]) - output).max(axis=1)
    half = panel._wiring.side / 2 * scene.figure.dpi / 72
    assert 0.8 * half < gaps.min() < half + 25  # it is at the tile, and does not cover it


def test_a_beat_cannot_zoom_it_or_point_at_what_it_lacks():
    run = trained("two features")
    with pytest.raises(InputError, match="zoom"):
        scene_of(run, beat=[{"at": 0, "zoom": 2, "panel": "network"}])
    with pytest.raises(InputError, match="the network panel has no 'optimum'"):
        scene_of(run, beat=[{"at": 0, "point": "optimum", "panel": "network"}])
    with pytest.raises(InputError, match="network panel has no"):
        scene_of(run, beat=[{"at": 0, "point": [300, 200], "panel": "network"}])


def test_a_hook_draws_on_it_and_moves_nothing():
    def draw(axes, frame):
        axes["network"].plot([0.3], [0.02], "s", color="#ff00ff", ms=12, transform=axes["network"].transAxes)
        axes["network"].text(0.5, 0.02, f"step {frame.step}", transform=axes["network"].transAxes)

    def make():
        return scene_of(trained("two features"), draw=draw)

    hooked, plain = redraw(make(), 40), redraw(scene_of(trained("two features")), 40)
    assert (hooked[..., :3] == (255, 0, 255)).all(axis=2).sum() > 50
    assert (hooked == plain)[: int(0.85 * len(plain))].all()
    assert_fast_equals_fresh(make, [make().timeline[place] for place in (0, 3, -1)])
