"""What is drawn from memory, against what stock matplotlib draws."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke

from gdanim.export.renderer import RememberingRenderer
from gdanim.scene.artists.moving_line import MovingLine

STYLES = [
    {"color": "red"},
    {"linewidth": 5},
    {"linestyle": "--"},
    {"alpha": 0.4},
    {"marker": "o", "markersize": 9},
    {"fillstyle": "left"},
    {"markevery": 2},
    {"markevery": None},
    {"drawstyle": "steps"},
    {"drawstyle": "default"},
    {"path_effects": [withStroke(linewidth=9)]},
    {"path_effects": []},
    {"visible": False},
    {"visible": True},
]


def pixels_of(figure, renderer):
    figure.draw(renderer)
    return np.array(renderer.buffer_rgba())


def small_figure():
    return FigureCanvasAgg(Figure(figsize=(2, 1.5), dpi=100)).figure


@pytest.mark.parametrize("scale", ["linear", "log"])
def test_a_moving_line_draws_as_a_stock_one_through_any_change(scale):
    def pictures(kind):
        random, figure = np.random.default_rng(1), small_figure()
        renderer = figure.canvas.get_renderer()
        axes = figure.add_axes((0.1, 0.1, 0.8, 0.8), yscale=scale, xlim=(0, 1), ylim=(0.1, 1))
        axes.set_axis_off()
        line = axes.add_line(kind([], []))
        for style in STYLES:
            line.set(**style)
            for count in (0, 6, 1, 9):
                points = random.uniform(-0.1, 1.2, (2, count))
                points[:, 4:5] = np.nan
                line.set_data(points)
                yield pixels_of(figure, renderer)
            axes.set_position(random.uniform(0.2, 0.5, 4))
            axes.set_xlim(0, random.uniform(0.5, 2))
            yield pixels_of(figure, renderer)

    for ours, stock in zip(pictures(MovingLine), pictures(Line2D), strict=True):
        assert np.array_equal(ours, stock)


def test_remembered_words_are_those_that_would_be_drawn():
    random, figure = np.random.default_rng(2), small_figure()
    ours, stock = RememberingRenderer(200, 150, 100), RendererAgg(200, 150, 100)
    texts = [figure.text(0.3, 0.4, "Åjf"), figure.text(-0.05, 0.9, "over the edge", size=15)]
    changes = [
        {name: value}
        for name, values in {
            "text": ("Åjf", "two\nlines"),
            "color": ("red", "black"),
            "alpha": (0.5, None),
            "rotation": (0, 90),
            "fontsize": (10, 24),
            "x": (0.3, 0.302),
        }.items()
        for value in values
    ]
    for _ in range(80):
        texts[0].set(**random.choice(changes))
        figure.set_facecolor(random.choice(["white", "grey"], p=[0.8, 0.2]))
        assert np.array_equal(pixels_of(figure, ours), pixels_of(figure, stock))
