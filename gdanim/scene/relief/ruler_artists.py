"""What draws a surface's floor and rulers. The same artists serve for every angle."""

from functools import cache
from itertools import pairwise, zip_longest

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection

from gdanim.scene.artists.readout import Readout
from gdanim.scene.layout.box import Box
from gdanim.scene.relief.camera import CORNERS, Camera
from gdanim.scene.relief.lighting import tones_of
from gdanim.scene.relief.rulers import MOST_LABELS, Rulers
from gdanim.scene.stage import Stage
from gdanim.scene.theme import blend

BAR_TONES = 48
FADE_STEPS = 8
_faded = cache(blend)


class RulerArtists:
    def __init__(self, stage: Stage, axes: Axes) -> None:
        self._stage, self._axes, theme = stage, axes, stage.theme
        tones = tones_of(theme.surface)(np.linspace(0, 1, BAR_TONES))
        self._floor = PolyCollection([], facecolors=blend(theme.paper, theme.grid, 0.5), edgecolors="none")
        self._grid = LineCollection([], colors=theme.rule, linewidths=0.8, alpha=0.4, snap=False)
        self._lines = LineCollection([], colors=theme.rule, linewidths=1.0, snap=False)
        self._bar = PolyCollection([], facecolors=tones, edgecolors="none", antialiaseds=False)
        self._rim = PolyCollection([], facecolors="none", edgecolors=theme.rule, linewidths=0.8)
        for collection in (self._floor, self._grid, self._lines, self._bar, self._rim):
            collection.set_zorder(1)
            axes.add_collection(collection, autolim=False)
        self._words: list[Readout] = [
            stage.lettering(stage.typesetter.smallest, theme.ink) for _ in range(MOST_LABELS)
        ]
        for word in self._words:
            axes.add_artist(word)
        self._bar_box: Box | None = None

    def show(self, rulers: Rulers, camera: Camera) -> list[Box]:
        """Returns the boxes of the words on the page."""
        floor = camera.project(CORNERS, 0.0)
        self._floor.set_verts([floor])
        self._grid.set_segments(rulers.grid)
        self._lines.set_segments([floor[[0, 1, 2, 3, 0]], *rulers.ticks])
        if rulers.bar != self._bar_box:
            self._bar_box = left, bottom, right, top = rulers.bar
            self._bar.set_verts(
                [_strip(left, right, *ends) for ends in pairwise(np.linspace(bottom, top, BAR_TONES + 1))]
            )
            self._rim.set_verts([_strip(left, right, bottom, top)])
        return self._write(rulers)

    def on_page(self, box: Box) -> Box:
        """In a close view the words move apart, and keep their size."""
        transform, half = self._axes.transData, np.array([box.width, box.height]) / 2
        middle = transform.transform_affine(box[:2] + half) * 72 / self._stage.figure.dpi
        return Box(*(middle - half).tolist(), *(middle + half).tolist())

    def _write(self, rulers: Rulers) -> list[Box]:
        theme, boxes = self._stage.theme, []
        plot = self._stage.box_of(self._axes.bbox).grown(0.5)
        for word, label in zip_longest(self._words, rulers.labels):
            opacity = round(label.opacity * FADE_STEPS) / FADE_STEPS if label else 0
            if opacity and (box := self.on_page(label.box)).within(plot) == box:
                word.set_color(_faded(theme.paper, theme.ink if label.is_name else theme.muted, opacity))
                word.write(label.text, box.left, box.top)
                boxes.append(box)
            else:
                word.set_text("")
        return boxes


def _strip(left: float, right: float, bottom: float, top: float) -> list[tuple[float, float]]:
    return [(left, bottom), (right, bottom), (right, top), (left, top)]
