"""All the labels of one plot."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes

from gdanim.arrays import Floats, Indices
from gdanim.scene.artists.readout import Readout
from gdanim.scene.labels.gap import Gap
from gdanim.scene.labels.ink import PERIODS, Ink, MovingInk
from gdanim.scene.labels.label import Label
from gdanim.scene.labels.planning import INSET, LEFT_OUT, Choices, Planner
from gdanim.scene.layout.box import Box
from gdanim.scene.stage import Stage

# The price of covering a cell that has a data point in it, or a piece of a line.
POINT, LINE = 0.04, 0.035
SMALL_POINT = 3.0  # the radius above which a point counts for more
WORDS = 1e3 * LINE  # or the words of a ruler
MOVING_MAPS = 40  # of the ink under a view that moves
_RIM = np.array([(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)])


@dataclass(eq=False)
class _Placed:
    label: Label
    readout: Readout
    choices: Choices
    chosen: Indices  # for each of the stage's sampled moments
    gap: Gap | None
    last: tuple[object, Box | None] = (None, None)  # all that its last box depended on, and that box


class PlotLabels:
    """A panel adds labels, and says what they should keep off. Then they are planned, once."""

    def __init__(self, stage: Stage, axes: Axes, on_axes: Callable[[Floats], Floats]) -> None:
        """`on_axes` takes points from the panel's units to those of the axes."""
        self._stage, self._axes, self._on_axes = stage, axes, on_axes
        self._texts: list[Box] = []
        self._changes = 0  # of the view, that the axes do not show
        self._wanted: dict[Label, frozenset[str]] = {}  # with the parts that it belongs to
        self._points: list[tuple[Floats, float, float]] = []  # with their radius and price
        self._lines: list[tuple[Floats, float, Indices]] = []  # with their price, and each point's sample
        self._dots: list[Callable[[float], Floats]] = []
        self._marks: list[Callable[[float], Floats]] = []
        self._placed: list[_Placed] = []

    def add(self, label: Label) -> None:
        self._wanted[label] = self._stage.current_parts

    def avoid_points(self, points: Floats, radius: float = 0.0, weight: float = 1.0) -> None:
        """Rows of x and y, in the panel's units. The radius of their markers is in points."""
        self._points.append((points, radius, weight * POINT))

    def avoid_line(self, points: Floats, weight: float = 1.0) -> None:
        self._lines.append((points, weight * LINE, np.zeros(len(points), int)))

    def avoid_path(self, times: Floats, points: Floats, weight: float = 1.0) -> None:
        """A line that grows, reaching each point at its time."""
        moments = self._stage.sampled_moments
        self._lines.append((points, weight * LINE, moments.searchsorted(times).clip(0, len(moments) - 1)))

    def avoid_text(self, box: Box) -> None:
        """Other words, in points on the page. No label ever touches them."""
        self._texts.append(box)

    def turned(self) -> None:
        """A surface's points now lie elsewhere on the axes, and its words must be given again."""
        self._texts, self._changes = [], self._changes + 1

    def avoid_dot(self, place_at: Callable[[float], Floats]) -> None:
        """One that moves."""
        self._dots.append(place_at)

    def avoid_mark(self, place_at: Callable[[float], Floats]) -> None:
        """A moving point that no label could be taken to name, as one along a curve."""
        self._marks.append(place_at)

    def plan(self, look_at: Callable[[float], None] | None = None) -> None:
        """`look_at` is for a view that moves: it sets the axes as they will be at a moment."""
        stage, moments = self._stage, self._stage.sampled_moments.tolist()
        plot = stage.box_of(self._axes.bbox)
        wanted = [each for each in self._wanted if _fits(each, plot)]
        if not wanted:
            return
        ink, dots, places = self._survey(wanted, plot, look_at)
        planner = Planner(plot, ink, dots, len(self._marks))
        # What must be said comes first, and then what stays put, since the others can step around it.
        for label in sorted(wanted, key=lambda each: (not each.is_essential, callable(each.anchors))):
            text = label.text
            anchors = places[label]
            choices = Choices(label, anchors.shape[1])
            sizes = np.array(
                [(text.width, text.height) if text.live_text(at) else (np.nan,) * 2 for at in moments]
            )
            with stage.part(*self._wanted[label]):
                readout = stage.readout(text.size, label.colour, bold=text.bold, halo=True)
            chosen = planner.plan(label, choices, anchors, sizes)
            gap = Gap(self._axes) if label.breaks_lines else None
            self._placed.append(_Placed(label, readout, choices, chosen, gap))
        # If two do meet, a number that follows its dot gives way to nothing.
        self._placed.sort(key=lambda each: not (each.label.is_essential and callable(each.label.anchors)))

    def _survey(
        self, labels: list[Label], plot: Box, look_at: Callable[[float], None] | None
    ) -> tuple[Ink | MovingInk, Floats, dict[Label, Floats]]:
        """The ink, and where the dots and each label's anchors are on the page at the sampled moments."""
        moments = self._stage.sampled_moments.tolist()
        if look_at is None:
            anchors = {label: self._anchors(label, moments) for label in labels}
            return self._ink_on(plot), self._dots_at(moments), anchors
        stretches = np.array_split(np.arange(len(moments)), min(MOVING_MAPS, len(moments)))
        mapped = {stretch[len(stretch) // 2] for stretch in stretches}
        maps, dots, rows = [], [], []
        for sample, moment in enumerate(moments):
            look_at(moment)
            dots.append(self._dots_at([moment]))
            rows.append([self._anchors(label, [moment]) for label in labels])
            if sample in mapped:
                maps.append(self._ink_on(plot, sample))
        anchors = dict(zip(labels, map(np.concatenate, zip(*rows, strict=True)), strict=True))
        return MovingInk(maps), np.concatenate(dots), anchors

    def _dots_at(self, moments: list[float]) -> Floats:
        dots = np.array([[place_at(moment) for place_at in self._marks + self._dots] for moment in moments])
        return self._on_page(dots.reshape(len(moments), -1, 2))

    def _ink_on(self, plot: Box, sample: int | None = None) -> Ink:
        """Through the whole clip, or at one of the sampled moments."""
        ink = Ink(plot) if sample is None else Ink(plot, periods=1)
        for points, radius, price in self._points:
            rim = self._on_page(points)[:, None] + radius * _RIM
            ink.add_points(rim.reshape(-1, 2), price * max(1, radius / SMALL_POINT))
        for points, price, samples in self._lines:
            if sample is None:
                periods = samples * PERIODS // len(self._stage.sampled_moments)
                ink.add_line(self._on_page(points), price, periods)
            else:
                ink.add_line(self._on_page(points[samples <= sample]), price)
        for box in self._texts:
            ink.add_box(box, WORDS)
        return ink

    def _anchors(self, label: Label, moments: list[float]) -> Floats:
        """As (moments, anchors, 2). Those that stay put are given once."""
        if callable(label.anchors):
            return self._on_page(np.array([np.atleast_2d(label.anchors(moment)) for moment in moments]))
        anchors = np.atleast_2d(label.anchors)[None]
        return anchors if label.is_note else self._on_page(anchors)

    def _on_page(self, points: Floats) -> Floats:
        pixels = self._axes.transData.transform(self._on_axes(points.reshape(-1, 2)))
        return pixels.reshape(points.shape) * 72 / self._stage.figure.dpi

    def show(self, moment: float) -> None:
        """The plan is for some moments in one view. At any other, a label gives way to those before it."""
        if not self._placed:
            return
        plot, sample = self._stage.box_of(self._axes.bbox), self._stage.sample_at(moment)
        view = (
            plot,
            self._changes,
            self._axes.viewLim.bounds,
            self._axes.get_xscale(),
            self._axes.get_yscale(),
        )
        taken = list(self._texts)
        for placed in self._placed:
            text, choice = placed.label.text.live_text(moment), int(placed.chosen[sample])
            width = placed.readout.width_of(text)
            causes = (view, choice, width, callable(placed.label.anchors) and moment)
            if causes != placed.last[0]:
                placed.last = (causes, self._box_for(placed, text, moment, choice, plot))
            box = placed.last[1]
            if box is None or not placed.readout.get_visible() or any(box.meets(other) for other in taken):
                placed.readout.set_text("")
                box = None
            else:
                taken.append(box)
                placed.readout.write(text, box.left, box.top)
            if placed.gap:  # as wide as the text is now, and up to the plot's edge
                cleared = box and Box(box.left, box.bottom, box.left + width, box.top).grown(INSET)
                placed.gap.leave(cleared, plot, view)

    @property
    def boxes(self) -> list[Box]:
        """Of those in the last frame."""
        shown = [each.last[1] for each in self._placed if each.last[1] and each.readout.get_text()]
        return [*shown, *self._texts]

    def _box_for(self, placed: _Placed, text: str, moment: float, choice: int, plot: Box) -> Box | None:
        if choice == LEFT_OUT or not text:
            return None
        label = placed.label
        width, height = placed.readout.width_of(text), label.text.height
        if label.is_note:  # its left edge stays put as its numbers change
            width = max(width, label.text.width)
        anchors = self._anchors(label, [moment])[0]
        corners, _ = placed.choices.corners(
            anchors, np.array([width, height]), plot, slice(choice, choice + 1)
        )
        left, bottom = corners[0].tolist()
        if np.isnan(left + bottom) or width > plot.width:
            return None
        return Box(left, bottom, left + width, bottom + height)


def _fits(label: Label, plot: Box) -> bool:
    return label.text.width < plot.width - 8 and label.text.height < plot.height - 8
