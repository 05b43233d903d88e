"""A user's own panels and `draw=` hooks."""

import os
from dataclasses import dataclass
from functools import cache

import numpy as np
import pytest
from export.decoding import pixels_of
from matplotlib.colors import to_hex
from pypdf import PdfReader
from scene.looking import assert_fast_equals_fresh, assert_legible, assert_same, words_in
from support import redraw, regression_data

import gdanim
from gdanim.export.painter import Painter
from gdanim.scene.regions import Region

X, Y = regression_data()
RUN = gdanim.fit(X, Y, lr=0.3, steps=10)
RACE = gdanim.race(X, Y, lr=[0.1, 0.5], steps=10)
SIZE = {"size": (800, 450)}
SHORT = {"frames": 11}
OUT_OF_ORDER = [10, 0, 6.5, 2]
FORMATS = ["a.gif", "a.mp4", "a.webm", "a.html", "a.png", "a.svg", "a.pdf", "frames/"]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class CostSoFar(gdanim.Panel):
    scale = 1.0

    def build(self, axes, runs):
        axes.set(xlabel="step", ylabel="cost")
        self.lines = [axes.plot([], [])[0] for _ in runs]

    def update(self, frame):
        for line, run in zip(self.lines, self.runs, strict=True):
            steps = np.arange(frame.step + 1)
            line.set_data(steps * self.scale, run.cost[steps] * self.scale)


@dataclass
class Scaled(CostSoFar):
    factor: float
    scale = property(lambda self: self.factor)


class Afresh(gdanim.Panel):
    def update(self, frame):
        self.axes.bar(["intercept", "slope"], self.runs[0].theta[frame.step], label="θ")
        self.axes.legend()


class Cleared(gdanim.Panel):
    def update(self, frame):
        self.axes.clear()
        self.axes.scatter(X[:, 0], self.runs[0].residuals[frame.step] * 1e5)
        self.axes.set_title(f"step {frame.step}")


class Scrolling(CostSoFar):
    def update(self, frame):
        super().update(frame)
        self.axes.set_xlim(frame.iteration - 3, frame.iteration + 0.5)


class Picture(gdanim.Panel):
    def build(self, axes, runs):
        self.image = axes.imshow(np.zeros((2, 3)), vmin=0, vmax=10)
        axes.figure.colorbar(self.image, ax=axes)

    def update(self, frame):
        self.image.set_data(np.arange(6).reshape(2, 3) * frame.iteration / 5)


class TwoScales(CostSoFar):
    def build(self, axes, runs):
        super().build(axes, runs)
        axes.twinx().plot(runs[0].theta[:, 1] * 1e4)


class Crowded(gdanim.Panel):
    def build(self, axes, runs):
        axes.bar([f"a long name {number}" for number in range(20)], range(20))


class OnlyWords(gdanim.Panel):
    def update(self, frame):
        self.axes.set_axis_off()
        self.axes.text(0.5, 0.5, f"step {frame.step}")


PANELS = [
    OnlyWords,
    CostSoFar,
    Scaled(1.234e-7),
    Scaled(7e8),
    Afresh,
    Cleared,
    Scrolling,
    Picture,
    TwoScales,
    Crowded,
]


@pytest.mark.parametrize("panel", PANELS)
@pytest.mark.slow
def test_a_panel_is_legible_and_no_frame_depends_on_another(panel):
    animation = gdanim.animate(RUN, panels=["contour", panel], **SIZE, **SHORT)
    assert_fast_equals_fresh(animation.scene, OUT_OF_ORDER)
    for size in ("1280x720", "720x1280"):
        assert_legible(gdanim.animate(RUN, panels=[panel, "cost"], size=size, **SHORT).scene(), 7)


def test_a_panel_gets_a_title_the_theme_its_runs_colours_and_limits_that_hold_the_clip():
    scene = gdanim.animate(RACE, panels=[CostSoFar], theme="dark").scene()
    assert redraw(scene, 0)[..., :3].mean() < 60
    assert "Cost so far" in [text.get_text() for text, _ in words_in(scene)]
    (axes,) = scene.figure.axes
    assert [to_hex(line.get_color()) for line in axes.lines] == scene.colours[2:]
    (left, right), (low, high) = axes.get_xlim(), axes.get_ylim()
    assert -1 < left < 0 and 10 < right < 11 and low < RACE[1].cost[-1] < RACE[0].cost[0] < high < 1


@pytest.mark.parametrize("as_instance", [False, True])
def test_split_panels_are_each_their_own(as_instance):
    class Listing(gdanim.Panel):
        def __init__(self):
            self.costs = []

        def build(self, axes, runs):
            self.costs += [run.cost[-1] for run in runs]

    panel = Listing() if as_instance else Listing
    scene = gdanim.animate(RACE, panels=["cost", panel], split=[Listing]).scene()
    assert [each.costs for each in scene.panels[1:]] == [[run.cost[-1]] for run in RACE]
    assert {"α = 0.1", "α = 0.5"} <= {text.get_text() for text, _ in words_in(scene)}


def test_panels_and_hooks_work_in_every_format():
    def label(axes, frame):
        axes["Scaled"].text(1, 0.3, f"mine {frame.step}")

    animation = gdanim.animate(RUN, panels=["fit", Scaled(2)], draw=label, frames=3, trail=False, **SIZE)
    assert all(output.bytes > 3000 for output in animation.save(*FORMATS))
    assert_same(pixels_of("a.png"), redraw(animation.scene(), 10)[..., :3])
    texts = [page.extract_text() for page in PdfReader("a.pdf").pages]
    assert [text.count("mine") for text in texts] == [1, 1, 1] and "mine 10" in texts[-1]


def heights(frame):
    return [Y.mean() + frame.iteration / 5] * 2


def plain(axes, frame):
    """What all the hooks below come to, each in its own way."""
    axes["fit"].plot([-90, 90], heights(frame), color="red")
    axes["fit"].set_ylabel("mine")
    axes["cost"].text(1, 0.3, f"{frame.step // 5}")


def made_once():
    made = {}

    def hook(axes, frame):
        if not made:
            (made["line"],) = axes["fit"].plot([], [], color="red")
            made["text"] = axes["cost"].text(1, 0.3, "")
            axes["fit"].set_ylabel("mine")
        made["line"].set_data([-90, 90], heights(frame))
        made["text"].set_text(f"{frame.step // 5}")

    return hook


def made_at_the_start():
    made = {}

    def hook(axes, frame):
        if frame.iteration == 0:
            (made["line"],) = axes["fit"].plot([], [], color="red")
        made["line"].set_data([-90, 90], heights(frame))
        axes["fit"].set_ylabel("mine")
        axes["cost"].text(1, 0.3, f"{frame.step // 5}")

    return hook


def half_and_half():
    made = []

    def hook(axes, frame):
        axes["fit"].plot([-90, 0], heights(frame), color="red", alpha=0)
        if not made:
            made.extend(axes["fit"].plot([], [], color="red"))
        made[0].set_data([-90, 90], heights(frame))
        axes["fit"].set_ylabel("mine")
        axes["cost"].text(1, 0.3, f"{frame.step // 5}")

    return hook


def tidy():
    made = []

    def hook(axes, frame):
        while made:
            made.pop().remove()
        made.extend(axes["fit"].plot([-90, 90], heights(frame), color="red"))
        made.append(axes["cost"].text(1, 0.3, f"{frame.step // 5}"))
        axes["fit"].set_ylabel("mine")

    return hook


@cache
def drawn_plainly(size, moment):
    return redraw(gdanim.animate(RUN, draw=plain, size=size, **SHORT).scene(), moment)


@pytest.mark.parametrize("new_hook", [lambda: plain, made_once, made_at_the_start, half_and_half, tidy])
def test_a_hook_may_be_written_in_any_style_and_used_again(new_hook):
    hook = new_hook()
    for size in ((800, 450), (600, 600)):
        painter = Painter(gdanim.animate(RUN, draw=hook, size=size, **SHORT).scene())
        for moment in (*OUT_OF_ORDER, 3):
            assert_same(painter.paint(moment), drawn_plainly(size, moment))


def test_panels_and_hooks_follow_a_scene_to_new_runs():
    scene = gdanim.animate(RUN, panels=["fit", "cost", CostSoFar], draw=made_once()).scene()
    painter = Painter(scene)
    painter.paint(3)
    scene.set_runs(RACE)
    fresh = gdanim.animate(RACE, panels=["fit", "cost", CostSoFar], draw=plain).scene()
    assert_same(painter.paint(6), redraw(fresh, 6))


def test_a_hook_neither_piles_up_nor_rescales_nor_redraws_the_background(monkeypatch):
    bare, scene = (gdanim.animate(RUN, draw=draw).scene() for draw in (None, plain))
    painter = Painter(scene)
    monkeypatch.setattr(Region, "draw", lambda *_: pytest.fail("a background was redrawn"))
    for moment in range(8):
        red = (painter.paint(moment) == (255, 0, 0, 255)).all(axis=2)
    assert 0 < red.any(axis=1).sum() < 5
    ours, theirs = bare.figure.axes[0], scene.figure.axes[0]
    assert len(theirs.lines) == len(ours.lines) + 1 and theirs.get_xlim() == ours.get_xlim()
    assert theirs.get_ylabel() == "mine"


def zoom_late(axes, frame):
    if frame.iteration > 5:
        low, high = axes["fit"].get_xlim()
        axes["fit"].set_xlim(low, (low + high) / 2)
        axes["cost"].set(yscale="log", xlabel="late", title="Nearly there")


def decorate(axes, frame):
    axes["fit"].axvspan(0, frame.iteration, color="yellow")
    axes["fit"].plot([0, 3], [0, frame.iteration], label="mine")
    axes["fit"].legend()
    axes["fit"].lines[0].set_color("green" if frame.step > 5 else "grey")
    for label in axes["fit"].get_yticklabels():
        label.set_color("green" if frame.step > 5 else "grey")
    axes["cost"].grid(frame.step > 5)
    axes["cost"].set_xticks([0, frame.iteration + 1])
    axes["cost"].figure.text(0.01, 0.01, f"{frame.step}")


@pytest.mark.parametrize("hook", [zoom_late, decorate])
def test_what_a_hook_changes_holds_for_its_frame_alone(hook):
    animation = gdanim.animate(RUN, draw=hook, **SIZE)
    assert_fast_equals_fresh(animation.scene, OUT_OF_ORDER)
    scene = animation.scene()
    assert (redraw(scene, 10) != redraw(gdanim.animate(RUN, **SIZE).scene(), 10)).sum() > 10_000
    assert_legible(scene, 10)


def test_hooks_and_panels_are_given_the_whole_frame():
    seen = []

    class Listener(gdanim.Panel):
        def update(self, frame):
            seen.append(frame.caption)

    def hook(axes, frame):
        seen.append((list(axes), frame.caption))

    scene = gdanim.animate(RACE, panels=["fit", Listener], split="fit", draw=hook).scene()
    scene.update(gdanim.Frame(caption="Look"))
    assert seen[-2:] == ["Look", (["fit", "fit 2", "Listener"], "Look")]


@pytest.mark.covering
@pytest.mark.parametrize("is_in_hook", [True, False])
@pytest.mark.parametrize("error", [ZeroDivisionError, FileNotFoundError])
@pytest.mark.parametrize("name", ["a.gif", "a.mp4", "a.svg", "a.pdf", "frames/"])
def test_a_mistake_shows_its_own_traceback_and_leaves_no_file(name, error, is_in_hook):
    class Faulty(gdanim.Panel):
        def update(self, frame):
            faulty(None, frame)

    def faulty(axes, frame):
        if frame.step > 5:
            raise error("mine")

    options = {"draw": faulty} if is_in_hook else {"panels": [Faulty]}
    with pytest.raises(error, match="mine") as caught:
        gdanim.animate(RUN, frames=4, size=(480, 270), **options).save(name)
    assert caught.traceback[-1].name == "faulty" and os.listdir() == []


class WrongBuild(gdanim.Panel):
    def build(self, axes): ...


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"panels": [dict]}, "subclass of gdanim.Panel"),
        ({"panels": [plain]}, "pass a function as draw="),
        ({"panels": [gdanim.Panel]}, "draws nothing"),
        ({"panels": [Scaled]}, "pass an instance"),
        ({"panels": [WrongBuild]}, r"build\(self, axes, runs\)"),
        ({"draw": "fit"}, "two arguments"),
        ({"draw": lambda axes: None}, "two arguments"),
        ({"draw": lambda axes, frame: axes["contour"]}, "only 'fit', 'cost'"),
        ({"draw": lambda axes, frame: axes["fit"].clear()}, "cleared the fit panel"),
    ],
)
def test_misuse_is_explained(options, message):
    with pytest.raises(gdanim.InputError, match=message):
        gdanim.animate(RUN, **options).scene()
