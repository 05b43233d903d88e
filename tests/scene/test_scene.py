"""What every frame must be: whole, legible, steady, and the same by every route."""

import os
import shutil
import subprocess
import sys
import warnings
from functools import cache

import matplotlib.animation
import numpy as np
import pytest
from matplotlib.font_manager import fontManager
from matplotlib.text import Text
from PIL import Image
from scene.looking import assert_every_frame_is_legible, assert_same, still_words_in, words_in
from support import class_data, redraw, regression_data

import gdanim
from gdanim.export.painter import Painter
from gdanim.scene import fonts

X, Y = regression_data()
ALL = "fit,cost,contour,surface,params,update"
LONG = (
    "A very long label that goes on about house prices and rooms for much longer than anyone would like " * 2
)
DAYS = np.datetime64("2023-11-20") + np.arange(60) * 9

SCENES = {
    "default": lambda: (gdanim.fit(data="penguins"), {}),
    "everything": lambda: (gdanim.fit(X, Y), {"panels": ALL, "residuals": True, "trail": True}),
    "race": lambda: (
        gdanim.race(X, Y, optimizer=["gd", "momentum", "adam"], steps=50),
        {"panels": "fit,cost,surface"},
    ),
    "split": lambda: (
        gdanim.race(X, Y, run=["scale=none", "l2=1"], steps=50),
        {"panels": "contour,params,update"},
    ),
    "diverging": lambda: (gdanim.fit(X, Y, lr=9, steps=200), {"panels": "fit,cost,contour,update"}),
    "noisy curve": lambda: (gdanim.fit(X, Y, degree=3, batch_size=8, validation=0.3), {"theme": "dark"}),
    "boundary": lambda: (
        gdanim.fit(*class_data(), degree=2, batch_size=16),
        {"trail": True, "theme": "print"},
    ),
    "sigmoid": lambda: (gdanim.fit(*class_data(features=1)), {"panels": "fit,surface", "residuals": True}),
    "many features": lambda: (gdanim.fit(*regression_data(features=5)), {"panels": "fit,contour,params"}),
    "tangent": lambda: (gdanim.race(landscape="x^2", start=10, lr=[0.2, 1.1], steps=10), {}),
    "landscape": lambda: (gdanim.landscape("rosenbrock", steps=300), {"panels": "surface,contour"}),
    "dates": lambda: (gdanim.fit(DAYS, Y * 1e9), {"text_scale": 1.3}),
    "long words": lambda: (
        gdanim.fit(X + 1.7e12, Y * 1e-7),
        {"title": LONG, "xlabel": LONG[:90], "ylabel": LONG[:70]},
    ),
    "no steps": lambda: (gdanim.fit(X, Y, steps=0), {"panels": "fit,cost,contour,update"}),
}
SHAPES = ["1280x720", "960x720", "720x720", "720x1280"]


@cache
def example(name):
    return SCENES[name]()


def scene_of(name, **more):
    runs, options = example(name)
    return gdanim.animate(runs, **options | more).scene()


@pytest.mark.covering
@pytest.mark.filterwarnings("ignore::gdanim.GdanimWarning")
@pytest.mark.parametrize("size", SHAPES)
@pytest.mark.parametrize("name", SCENES)
def test_nothing_is_clipped_overlaps_or_moves(name, size):
    scene = scene_of(name, size=size, frames=30)
    views = [(axes.get_xlim(), axes.get_ylim()) for axes in scene.figure.axes]
    is_crowded = name == "long words" or (len(scene.panels) > 3 and size == "720x1280")
    assert_every_frame_is_legible(scene, 0 if is_crowded else 0.034 if len(scene.panels) <= 3 else 0.024)
    assert "{}x{}".format(*scene.figure.canvas.get_width_height()) == size
    assert [(axes.get_xlim(), axes.get_ylim()) for axes in scene.figure.axes] == views
    for text, box in still_words_in(scene):
        for axes in scene.figure.axes:
            assert not (axes.axison and box.padded(-2).overlaps(axes.bbox)), text.get_text()


@pytest.mark.parametrize("name", SCENES)
def test_the_fast_path_equals_a_full_redraw(name):
    fast, slow = scene_of(name), scene_of(name)
    with fast.styled():
        painter = Painter(fast)
        for moment in fast.moments[[-1, 0, 70, 20]]:  # out of order, since an update has no memory
            assert_same(painter.paint(moment), redraw(slow, moment))


def test_a_readout_looks_like_ordinary_text():
    scene = scene_of("default")
    readout = next(each for each in scene.readouts if "ŷ" in each.get_text())
    ours = redraw(scene, 5)
    box, height = readout.get_window_extent(), len(ours)
    readout.set_visible(False)
    look = {"fontproperties": readout.get_fontproperties(), "color": scene.colours[2]}
    scene.figure.add_artist(Text(box.x0, box.y0 + 9, readout.get_text(), **look)).set_transform(None)
    window = np.s_[height - int(box.y1) : height - int(box.y0), int(box.x0) : int(box.x1) + 20, :3]
    inks = [(255 - frame[window].astype(int)).sum(axis=(1, 2)) for frame in (ours, redraw(scene, 5))]
    assert inks[0].sum() == pytest.approx(inks[1].sum(), rel=0.05) and np.corrcoef(*inks)[0, 1] > 0.9


def test_funcanimation_and_export_draw_the_same_pixels(tmp_path):
    animation = gdanim.animate(example("default")[0], frames=4, hold=0, size="640x360")
    animation.save(f"{tmp_path}/frames/")
    movie = animation.to_funcanimation()
    assert isinstance(movie, matplotlib.animation.FuncAnimation)
    movie.save(tmp_path / "movie.apng", writer="pillow")
    with Image.open(tmp_path / "movie.apng") as theirs:
        assert theirs.n_frames == 4
        for index, path in enumerate(sorted((tmp_path / "frames").glob("*.png"))):
            theirs.seek(index)
            with Image.open(path) as ours:
                assert np.abs(np.array(ours.convert("RGB"), int) - np.array(theirs.convert("RGB"))).max() <= 2


SHOW = """
import numpy as np, gdanim
from matplotlib import pyplot
animation = gdanim.animate(gdanim.fit(data="line"), frames=3, once=True, size="640x360")
def look(block):
    canvas = pyplot.gcf().canvas
    canvas.manager.show()
    canvas.start_event_loop(1.5)
    canvas.draw()
    figure = canvas.figure
    np.savez("window", pixels=canvas.buffer_rgba(), dpi=figure.dpi, inches=figure.get_size_inches())
pyplot.show = look
animation.show()
assert not pyplot.get_fignums()
"""


@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="needs xvfb-run for a virtual screen")
@pytest.mark.slow
def test_a_window_plays_the_same_scene(tmp_path):
    pytest.importorskip("tkinter")
    environment = os.environ | {"MPLBACKEND": "TkAgg"}
    command = ["xvfb-run", "-a", "-s", "-screen 0 1280x1024x24 -dpi 96", sys.executable, "-c", SHOW]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True, timeout=120)
    scene = gdanim.animate(gdanim.fit(data="line"), frames=3, size="640x360").scene()
    with np.load(tmp_path / "window.npz") as window:  # the screen has a say in the window's size
        scene.figure.set(dpi=float(window["dpi"]), size_inches=window["inches"])
        assert np.abs(window["pixels"].astype(int) - redraw(scene, scene.moments[-1])).max() <= 2


def test_the_users_matplotlib_settings_change_nothing_and_are_kept():
    expected = redraw(scene_of("boundary"), 9)
    theirs = {"font.family": "serif", "text.usetex": True, "axes.grid": True, "figure.autolayout": True}
    with matplotlib.rc_context(theirs | {"lines.markersize": 30, "path.snap": False, "xtick.top": True}):
        before, known_fonts = dict(matplotlib.rcParams), list(fontManager.ttflist)
        np.testing.assert_array_equal(redraw(scene_of("boundary"), 9), expected)
        assert dict(matplotlib.rcParams) == before and fontManager.ttflist == known_fonts


@pytest.mark.parametrize("label", ["cost $ per $", r"a $^ b $ \frac", "Ελληνικά и кириллица"])
def test_labels_are_drawn_as_typed(label):
    scene = gdanim.animate(gdanim.fit("x", label, data={"x": X[:, 0], label: Y}), xlabel=label).scene()
    redraw(scene, 0)
    drawn = [text for text, _ in words_in(scene) if label in text.get_text()]
    assert len(drawn) == 3 and not any(text.get_parse_math() for text in drawn)


def test_a_missing_script_gets_one_message(monkeypatch):
    monkeypatch.setattr(fonts, "_installed", lambda: iter(()))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        redraw(scene_of("default", xlabel="경사"), 0)
    assert len(caught) == 1 and "fonts-noto-cjk" in str(caught[0].message)


def test_a_character_that_the_usual_font_lacks_comes_from_another():
    assert len(fonts.typeface_for(["⌖"]).families) == 3  # matplotlib's STIX fonts have it


def test_themes_accent_and_font():
    grey = redraw(scene_of("race", theme="print"), 9)
    assert (grey[..., 0] == grey[..., 1]).all() and (grey[..., 1] == grey[..., 2]).all()
    assert redraw(scene_of("default", theme="dark"), 9)[..., :3].mean() < 60
    assert (redraw(scene_of("default", accent="#12ab34"), 9) == (0x12, 0xAB, 0x34, 255)).all(
        axis=2
    ).sum() > 1000
    for font, name in (("dejavu serif", "DejaVu Serif"), (None, "Source Sans Pro")):
        scene = scene_of("default", font=font)
        with scene.styled():
            assert scene.figure.texts[0].get_fontname() == name


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("default", {"accent": "blurple"}, "colour"),
        ("default", {"font": "DejaVu Sanz"}, "Did you mean 'DejaVu Sans'"),
        ("default", {"panels": "contours"}, "Did you mean 'contour'"),
        ("landscape", {"panels": "fit"}, "function of x alone"),
        ("tangent", {"panels": "surface"}, "two or more parameters"),
        ("split", {"split": "none"}, "cannot share"),
    ],
)
def test_impossible_pictures_are_refused(name, options, message):
    with pytest.raises(gdanim.InputError, match=message):
        scene_of(name, **options)
