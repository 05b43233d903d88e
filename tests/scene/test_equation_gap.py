"""A line of the equation's own colour must not run through it."""

import io
import re

import numpy as np
import pytest
from scene.looking import assert_fast_equals_fresh
from support import class_data, redraw

import gdanim

X = np.linspace(-1, 1, 40)
Y = np.sin(3 * X)
RUNS = {
    "cubic": lambda: gdanim.fit(X, Y, degree=3, start=[0, -9, 0, 30], steps=20),
    "steep line": lambda: gdanim.fit(X, Y, start=[0, -1.2], steps=20),
    "boundary": lambda: gdanim.fit(*class_data(), start=[1.7, 1, 0], steps=20),
}


def scene_of(name, **options):
    return gdanim.animate(RUNS[name](), size="640x360", panels="fit", **options).scene()


def pictures(scene, moment):
    """The equation's rows and columns; the frame; the frame with whole lines; and the frame with none."""
    shown = redraw(scene, moment)
    (equation,) = (each for each in scene.readouts if " x" in each.get_text())
    left, bottom, right, top = equation.get_window_extent().extents.round().astype(int)
    lines = [line for line in scene.figure.axes[0].lines if line.get_color() == equation.get_color()]
    others = []
    for change in ({"clip_path": None}, {"visible": False}):
        for line in lines:
            line.set(**change)
        scene.figure.canvas.draw()
        others.append(np.array(scene.figure.canvas.buffer_rgba()))
    return np.s_[len(shown) - top : len(shown) - bottom, left:right], shown, *others


@pytest.mark.parametrize(
    ("name", "moment", "options"),
    [
        ("cubic", 0, {}),
        ("cubic", 0, {"residuals": True}),
        ("cubic", 20, {"trail": True}),
        ("steep line", 0, {}),
        ("boundary", 0, {}),
    ],
)
def test_lines_break_around_the_equation_and_nowhere_else(name, moment, options):
    box, shown, unbroken, bare = pictures(scene_of(name, **options), moment)
    assert (unbroken[box] != bare[box]).any(), "the line should pass this way"
    np.testing.assert_array_equal(shown[box], bare[box])
    rows, columns = np.nonzero((np.abs(shown.astype(int) - unbroken) > 2).any(axis=2))
    for places, span in zip((rows, columns), box, strict=True):
        assert span.start - 5 <= places.min() and places.max() < span.stop + 5


def test_a_gap_is_for_its_own_frame_alone():
    assert_fast_equals_fresh(lambda: scene_of("cubic"), [0, 20, 1, 0])


def test_a_broken_line_stays_within_the_plot_in_svg():
    """There, a clip path takes the place of the plot's own rectangle."""
    scene = scene_of("cubic")
    scene.update(0)
    scene.figure.savefig(svg := io.StringIO(), format="svg")
    (outline,) = re.findall(r'<clipPath[^>]*>\s*<path d="([^"]*)"', svg.getvalue())
    corners = np.array(re.findall(r"[-\d.]+", outline), float).reshape(-1, 2)
    plot = scene.figure.axes[0].bbox
    np.testing.assert_allclose(np.ptp(corners, axis=0), plot.size * 72 / scene.figure.dpi, atol=0.01)
