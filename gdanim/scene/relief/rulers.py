"""The floor's two axes and the height scale: their lines and words, and the room that they leave."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats
from gdanim.scene.layout.box import Box
from gdanim.scene.layout.text import LEADING
from gdanim.scene.layout.ticks import Axis, Ticks
from gdanim.scene.relief.camera import CORNERS, Camera
from gdanim.scene.relief.scale import HeightScale

GAP = 5.0  # points between a label and what it names
BAR_WIDTH = 7.0
MOST_TICKS = 5
SHORTEST_POST = 2.4  # lines. A shorter height scale stands apart, as a key to the colours
KEY_SHARE = 0.55  # of the cell's height
EDGE_ON = 2.0  # lines. An edge that is shorter on the page has no labels
FLOOR_TICKS_FROM = (14, 10)  # the cell's width and height, in font sizes
REMARK_SHARE = 0.2  # of the cell's width: the most that is given to "log scale"
FULL_NAME_SHARE, NAME_SHARE = 0.3, 0.45  # to an axis's name in full, and to its shortest
CORNER_SHARE = 0.03  # of an edge. A number any nearer to a corner could be the other axis's
MOST_SLIDE = 0.3  # of an edge, by which its name may be off centre
MOST_LABELS = 32
FADING = 0.25  # the sine of the angle from a side view, within which a turning edge's words fade


class Lettering(NamedTuple):
    text: str
    box: Box
    is_name: bool = False  # or else a tick's
    opacity: float = 1.0


@dataclass(frozen=True)
class Rulers:
    """Laid out for one camera."""

    labels: list[Lettering]  # the most needed first
    bar: Box  # the height scale, from the lowest cost to the highest
    ticks: list[Floats]  # each the two ends of a line
    grid: list[Floats]


@dataclass(frozen=True)
class Draughtsman:
    """Lays out the rulers of one surface in one cell."""

    cell: Box
    axes: Sequence[Axis]  # the floor's
    scale: HeightScale
    cost_name: str
    remarks: Sequence[str]  # each under that name, if there is room
    size: float  # of the text
    width_of: Callable[[str], float]
    ticks_for: Callable[[Axis, int], Ticks]
    # On a surface that turns, the height scale stands apart and each axis keeps its ticks.
    key: Box | None = None
    most_ticks: Sequence[int] | None = None

    def for_turning(self) -> "Draughtsman":
        """With short names, as they come to stand on every side."""
        key = self._key(self.cell.left)
        words = [*self._cost_names(key), *(label for _, label in self._height_marks(key))]
        key = self._key(2 * self.cell.left + 1 - min(label.box.left for label in words))
        axes = [replace(axis, label=(axis.label, *axis.shorter)[-1], shorter=()) for axis in self.axes]
        return replace(self, key=key, axes=axes)

    def with_ticks_for(self, cameras: Sequence[Camera]) -> "Draughtsman":
        """As many on each axis as stand apart from most angles. From the rest, some are left out."""
        counts = [
            [self._most_ticks(axis, *_edges_along(which, camera)[::2]) for camera in cameras]
            for which, axis in enumerate(self.axes)
        ]
        return replace(self, most_ticks=[sorted(each)[len(each) // 4] for each in counts])

    @property
    def free_box(self) -> Box:
        """For the surface and all that turns with it."""
        return self.cell._replace(left=self.key.right + GAP) if self.key else self.cell

    def overflow(self, camera: Camera) -> Floats:
        """How far the rulers reach beyond their room, at its left, bottom, right and top."""
        rulers = self._rulers(camera, 1.0)
        boxes = [rulers.bar, *(label.box for label in rulers.labels)]
        if self.key:
            boxes = [box for box in boxes if box.right > self.key.right] or [self.free_box]
        return np.asarray(((np.array(self.free_box) - _around(boxes)) * [1, 1, -1, -1]).clip(0))

    def rulers(self, camera: Camera, stillness: float = 1.0) -> Rulers:
        """Words fade before they change to the opposite edge, but are no fainter than `stillness`."""
        rulers = self._rulers(camera, stillness)
        return replace(rulers, labels=self._that_fit(rulers.labels))

    def _that_fit(self, labels: list[Lettering]) -> list[Lettering]:
        kept: list[Lettering] = []
        for label in labels:
            is_inside = label.box.within(self.cell) == label.box
            if is_inside and not any(label.box.meets(other.box) for other in kept):
                kept.append(label)
        return kept

    def _first_to_fit(self, texts: Sequence[str], share: float) -> str:
        return next((text for text in texts if self.width_of(text) < share * self.cell.width), "")

    def _label(self, text: str, point: Floats, outwards: Floats, is_name: bool = False) -> Lettering:
        """Beside a point, wholly beyond the line through it that is square to `outwards`."""
        half = np.array([self.width_of(text), LEADING * self.size]) / 2
        centre = point + outwards * (GAP + np.abs(outwards) @ half)
        return Lettering(text, Box(*(centre - half), *(centre + half)), is_name)

    def _rulers(self, camera: Camera, stillness: float) -> Rulers:
        names: list[Lettering] = []
        numbers: list[Lettering] = []
        ticks, grid = [], []
        for which, axis in enumerate(self.axes):
            near, far, outwards = _edges_along(which, camera)
            if np.hypot(*(near[1] - near[0])) < EDGE_ON * LEADING * self.size:
                continue
            most = self.most_ticks[which] if self.most_ticks else self._most_ticks(axis, near, outwards)
            marks = self._floor_marks(axis, most, near, outwards)
            opacity = min(max(abs(camera.turn[1, 1 - which]) / FADING, stillness), 1.0)
            for share, label in marks:
                foot = _along(near, share)
                numbers.append(label._replace(opacity=opacity))
                ticks.append(np.array([foot, foot + outwards * GAP * 0.8]))
                grid.append(np.array([foot, _along(far, share)]))
            roomy_name = self._first_to_fit([axis.label], FULL_NAME_SHARE)
            if name := roomy_name or self._first_to_fit([*axis.shorter, axis.label], NAME_SHARE):
                label = self._floor_name(name, near, outwards, [label for _, label in marks])
                names.append(label._replace(opacity=opacity))
        bar = self.key or self._bar(camera, names + numbers)
        heights = self._height_marks(bar)
        ticks += [np.array([[bar.left - GAP * 0.6, y], [bar.left, y]]) for y, _ in heights]
        labels = [*self._cost_names(bar), *names, *(label for _, label in heights), *numbers]
        return Rulers(labels, bar, ticks, grid)

    def _most_ticks(self, axis: Axis, edge: Floats, outwards: Floats) -> int:
        """As many as stand well apart."""
        least_width, least_height = (sizes * self.size for sizes in FLOOR_TICKS_FROM)
        if self.cell.width < least_width or self.cell.height < least_height:
            return 0
        for most in range(MOST_TICKS - 1, 1, -1):
            marks = self._floor_marks(axis, most, edge, outwards)
            if _are_apart([label.box.grown(GAP / 2) for _, label in marks]):
                return most
        return 0

    def _floor_marks(
        self, axis: Axis, most: int, edge: Floats, outwards: Floats
    ) -> list[tuple[float, Lettering]]:
        """Each with how far along the edge it is."""
        shares = [(axis.share(value), text) for value, text in self.ticks_for(axis, most)] if most else []
        return [
            (share, self._label(text, _along(edge, share), outwards))
            for share, text in shares
            if CORNER_SHARE < share < 1 - CORNER_SHARE
        ]

    def _floor_name(self, name: str, edge: Floats, outwards: Floats, numbers: list[Lettering]) -> Lettering:
        """At the middle of the edge, beyond its numbers."""
        beyond = max((np.abs(outwards) @ (each.box.width, each.box.height) for each in numbers), default=0)
        point = _along(edge, 0.5) + outwards * beyond
        box = self._label(name, point, outwards).box
        excess = max(self.cell.left - box.left, 0) - max(box.right - self.cell.right, 0)
        across = edge[1, 0] - edge[0, 0]
        if abs(across) > self.size and not self.key:  # it slides along, sooner than take room
            point += (edge[1] - edge[0]) * np.clip(
                (excess + np.sign(excess)) / across, -MOST_SLIDE, MOST_SLIDE
            )
        while True:
            label = self._label(name, point, outwards, is_name=True)
            if not any(label.box.meets(number.box) for number in numbers):
                return label
            point = point + outwards * GAP

    def _bar(self, camera: Camera, floor_labels: list[Lettering]) -> Box:
        """It stands on the floor's leftmost corner, where its heights are the surface's."""
        x, y = min(camera.project(CORNERS, 0.0).round(6).tolist())
        if camera.up_per_height >= SHORTEST_POST * LEADING * self.size:
            return Box(x - BAR_WIDTH, y, x, y + camera.up_per_height)
        return self._key(min([x, *(label.box.left for label in floor_labels)]) - 2 * GAP)

    def _key(self, right: float) -> Box:
        bottom = self.cell.bottom + (1 - KEY_SHARE) / 2 * (self.cell.height - self.size)
        return Box(right - BAR_WIDTH, bottom, right, bottom + KEY_SHARE * self.cell.height)

    def _height_marks(self, bar: Box) -> list[tuple[float, Lettering]]:
        marks: list[tuple[float, Lettering]] = []
        for ticks in self._cost_ticks():
            ups = bar.bottom + bar.height * self.scale.height(np.array([value for value, _ in ticks]))
            marks = [
                (up, self._label(text, np.array([bar.left, up]), np.array([-1.0, 0.0])))
                for up, (_, text) in zip(ups.tolist(), ticks, strict=True)
            ]
            if len(marks) > 1 and _are_apart([label.box for _, label in marks]):
                break
        return marks

    def _cost_ticks(self) -> Iterator[Ticks]:
        """Sets of round costs, the fullest first."""
        low, high, offset = self.scale.low, self.scale.high, self.scale.offset
        for most in range(MOST_TICKS, 1, -1):
            if offset is None or low < 0:
                ticks = self.ticks_for(Axis(low, high), most)
            else:  # below the offset, powers of ten would crowd together
                ticks = self.ticks_for(Axis(max(low, offset / 3), high, kind="log"), most)
                if low == 0:
                    yield [(0.0, "0"), *ticks]
                    ticks = [(0.0, "0"), *ticks[1:]]
            yield ticks
        yield ticks[:: max(len(ticks) - 1, 1)]

    def _cost_names(self, bar: Box) -> list[Lettering]:
        """Above the bar, and to its left, where the surface never is."""
        lines = [self.cost_name, *(each for each in self.remarks if self._first_to_fit([each], REMARK_SHARE))]
        line = LEADING * self.size
        top = bar.top + (len(lines) + 0.55) * line
        return [
            Lettering(
                text,
                Box(
                    bar.right - self.width_of(text),
                    top - (row + 1) * line + 0.01,
                    bar.right,
                    top - row * line,
                ),
                is_name=row == 0,
            )
            for row, text in enumerate(lines)
        ]


def _edges_along(which: int, camera: Camera) -> tuple[Floats, Floats, Floats]:
    """On the page: the near and the far edge along one axis, and the way out from the near one."""
    right, away = camera.turn[:, 1 - which]
    side = -np.sign(away) if abs(away) > 1e-9 else np.sign(right)  # of two alike, the one on the right
    ends = np.array([[-0.5, side / 2], [0.5, side / 2]])[:, :: 1 - 2 * which]
    near, far = camera.project(ends, 0.0), camera.project(-ends[::-1], 0.0)
    across, up = near[1] - near[0]
    outwards = np.array([up, -across]) / (np.hypot(across, up) or 1.0)
    points_in = outwards[1] > 0 if abs(outwards[1]) > 1e-9 else outwards[0] < 0
    return near, far, -outwards if points_in else outwards


def _along(edge: Floats, share: float) -> Floats:
    return np.asarray(edge[0] + share * (edge[1] - edge[0]))


def _around(boxes: Sequence[Box]) -> Floats:
    return np.concatenate([np.min(boxes, axis=0)[:2], np.max(boxes, axis=0)[2:]])


def _are_apart(boxes: Sequence[Box]) -> bool:
    return not any(one.meets(other) for one, other in combinations(boxes, 2))
