"""A user's code that draws on insets, second axes and the figure, or restyles what is still."""

import numpy as np
import pytest
from matplotlib.colors import Normalize
from pypdf import PdfReader
from scene.looking import assert_fast_equals_fresh, assert_same
from support import redraw, regression_data

import gdanim
from gdanim.export.painter import Painter

RUN = gdanim.fit(*regression_data(), lr=0.3, steps=10)
MOMENTS = [10, 2, 7]
CORNER = [0.5, 0.5, 0.4, 0.4]


def scene_of(draw=None, panel="cost", size=(640, 360)):
    return gdanim.animate(RUN, panels=[panel], draw=draw, size=size, frames=3).scene()


def panel_of(**methods):
    return type("Mine", (gdanim.Panel,), methods)


def test_tick_labels_may_be_numbers():
    bars = panel_of(build=lambda self, axes, runs: axes.bar([0, 1], [3, 4], tick_label=[1, 2]))
    boxes = panel_of(update=lambda self, frame: self.axes.boxplot([[1, 2, 3], [2, 3, 5]]))
    ticked = scene_of(lambda axes, frame: axes["cost"].set_xticks([0, 5], [1, 2]))
    for scene in (scene_of(panel=bars), scene_of(panel=boxes), ticked):
        assert [label.get_text() for label in scene.figure.axes[0].get_xticklabels()] == ["1", "2"]


class Inset(gdanim.Panel):
    def build(self, axes, runs):
        self.inset = axes.inset_axes(CORNER)

    def update(self, frame):
        self.inset.plot([0, 1], [0, frame.step + 1])


def once(make, update):
    made = []

    def hook(axes, frame):
        if not made:
            made.append(make(axes["cost"]))
        update(made[0], frame.step, axes["cost"])

    return hook


def plot(axes, step, _):
    axes.plot([0, 8], [0, step + 1])


def tilt(line, step, _):
    line.set_ydata([0, step / 10])


def count(text, step, _):
    text.set_text(f"step {step}")


MADE_ONCE = {
    "marks on an inset": (lambda axes: axes.inset_axes(CORNER), plot),
    "marks on a twin": (lambda axes: axes.twinx(), plot),
    "line on an inset": (lambda axes: axes.inset_axes(CORNER).plot([0, 8], [0, 1])[0], tilt),
    "line on a twin": (lambda axes: axes.twinx().plot([0, 8], [0, 1])[0], tilt),
    "text on the figure": (lambda axes: axes.figure.text(0.5, 0.5, ""), count),
    "text under a heading": (
        lambda axes: axes.figure.text(0.5, 0.5, ""),
        lambda text, step, axes: (count(text, step, axes), axes.figure.suptitle(f"{step}")),
    ),
}


def test_marks_on_a_panels_inset_do_not_pile_up():
    assert_fast_equals_fresh(lambda: scene_of(panel=Inset), MOMENTS)
    assert len(scene_of(panel=Inset).panels[0].inset.lines) == 1


@pytest.mark.parametrize("kind", MADE_ONCE)
def test_what_a_hook_makes_once_is_right_in_every_frame_of_every_scene(kind):
    hook = once(*MADE_ONCE[kind])
    for size in ((640, 360), (500, 500)):
        scene = scene_of(hook, size=size)
        painter = Painter(scene)
        for moment in MOMENTS[:2]:
            fresh = redraw(scene_of(once(*MADE_ONCE[kind]), size=size), moment)
            assert_same(painter.paint(moment), fresh)
        assert_same(redraw(scene, moment), fresh)


@pytest.mark.parametrize("kind", MADE_ONCE)
def test_what_a_hook_makes_once_follows_a_scene_to_new_runs(kind):
    longer = gdanim.fit(*regression_data(), lr=0.1, steps=30)
    scene = scene_of(once(*MADE_ONCE[kind]))
    scene.set_runs([longer])
    fresh = gdanim.animate(longer, panels=["cost"], draw=once(*MADE_ONCE[kind]), size=(640, 360), frames=3)
    assert_same(Painter(scene).paint(7), redraw(fresh.scene(), 7))


def colour_bar(axes, step, has_place):
    dots = axes.scatter([2, 4], [0.2, 0.3], c=[0, step + 1])
    axes.figure.colorbar(dots, cax=axes.inset_axes([0.8, 0.1, 0.03, 0.8]) if has_place else None)


@pytest.mark.parametrize("in_hook", [False, True])
def test_a_colour_bar_in_every_frame_needs_the_place_that_the_error_names(in_hook):
    def scene(has_place):
        if in_hook:
            return scene_of(lambda axes, frame: colour_bar(axes["cost"], frame.step, has_place))
        return scene_of(panel=panel_of(update=lambda self, at: colour_bar(self.axes, at.step, has_place)))

    with pytest.raises(gdanim.InputError, match=r"cax=axes\.inset_axes"):
        scene(False)
    assert_fast_equals_fresh(lambda: scene(True), MOMENTS)


RESTYLINGS = {
    "page": lambda axes, step: axes.figure.set_facecolor("pink" if step > 5 else "white"),
    "page and limits": lambda axes, step: (axes.figure.set_facecolor("pink"), axes.set_xlim(0, step + 1)),
    "spine's place": lambda axes, step: axes.spines["bottom"].set_position(("outward", 6 * step)),
    "spine's dashes": lambda axes, step: axes.spines["bottom"].set_linestyle(":" if step > 5 else "-"),
    "spine's ends": lambda axes, step: axes.spines["bottom"].set_bounds(0, step),
    "italics": lambda axes, step: axes.xaxis.label.set_style("italic" if step > 5 else "normal"),
}


@pytest.mark.parametrize("kind", RESTYLINGS)
def test_restyling_during_the_clip_is_shown(kind):
    def hook(axes, frame):
        RESTYLINGS[kind](axes["cost"], frame.step)

    assert_fast_equals_fresh(lambda: scene_of(hook), MOMENTS)


def test_erased_scatters_stay_erased_when_their_shared_norm_changes():
    norm = Normalize()

    def hook(axes, frame):
        norm.vmin, norm.vmax = 0, frame.step + 1
        for step in range(frame.step + 1):
            axes["cost"].scatter([step], [0.3], c=[step], norm=norm)

    scene = scene_of(hook)
    for moment in MOMENTS:
        scene.update(moment)
        assert len(scene.figure.axes[0].collections) == moment + 1


def test_a_hooks_log_scale_frames_the_costs_and_keeps_a_limit_that_it_chose():
    low, high = scene_of(lambda axes, frame: axes["cost"].set_yscale("log")).figure.axes[0].get_ylim()
    shares = np.log(RUN.cost / low) / np.log(high / low)
    assert 0.03 < shares.min() < 0.1 and 0.9 < shares.max() < 0.97
    chosen = scene_of(lambda axes, frame: (axes["cost"].set_ylim(top=7), axes["cost"].set_yscale("log")))
    assert chosen.figure.axes[0].get_ylim() == (low, 7)


def test_the_box_that_an_inset_shows_leaves_no_ghost():
    def hook(axes, frame):
        inset = axes["cost"].inset_axes(CORNER, xlim=(0, frame.step + 1), ylim=(0.1, 0.3))
        axes["cost"].indicate_inset_zoom(inset)

    painter = Painter(scene_of(hook))
    painter.paint(10)
    assert_same(painter.paint(2), Painter(scene_of(hook)).paint(2))


def test_a_pdf_page_has_the_colour_of_its_own_frame(tmp_path):
    def hook(axes, frame):
        axes["cost"].figure.set_facecolor("red" if frame.step == RUN.steps else "white")

    gdanim.animate(RUN, draw=hook, frames=3).save(tmp_path / "a.pdf")
    pages = [page.get_contents().get_data() for page in PdfReader(tmp_path / "a.pdf").pages]
    assert [b"1 0 0 rg" in page for page in pages] == [False, False, True]
