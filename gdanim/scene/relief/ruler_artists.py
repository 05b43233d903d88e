"""What draws a surface's floor and rulers. The same artists serve for every angle."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection

from gdanim.scene.artists.readout import Readout
from gdanim.scene.layout.text import Box
from gdanim.scene.relief.camera import CORNERS, Camera
from gdanim.scene.relief.lighting import tones_of
from gdanim.scene.relief.rulers import MOST_LABELS, Rulers
from gdanim.scene.stage import Stage
from gdanim.scene.theme import blend

BAR_TONES = 48
FADE_STEPS = 8


class RulerArtists:
    def __init__(self, stage: Stage, axes: Axes) -> None:
        self._stage, self._axes, theme = stage, axes, stage.theme
        tones = tones_of(theme.surface)(np.linspace(0, 1, BAR_TONES))
        self._floor = PolyCollection([], facecolors=theme.grid, edgecolors="none", alpha=0.5)
        self._grid = LineCollection([], colors=theme.rule, linewidths=0.8, alpha=0.4, snap=False)
        self._lines = LineCollection([], colors=theme.rule, linewidths=1.0, snap=False)
        self._bar = PolyCollection([], facecolors=tones, edgecolors="none")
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
            # Each tone reaches to the top, under the next, so that no seam shows.
            steps = np.linspace(bottom, top, BAR_TONES, endpoint=False)
            slices = [[(left, y), (right, y), (right, top), (left, top)] for y in steps]
            self._bar.set_verts(slices)
            self._rim.set_verts(slices[:1])
        return self._write(rulers)

    def _write(self, rulers: Rulers) -> list[Box]:
        stage, theme, boxes = self._stage, self._stage.theme, []
        plot = stage.box_of(self._axes.bbox).grown(0.5)
        for word in self._words:
            word.set_text("")
        for word, label in zip(self._words, rulers.labels, strict=False):
            half = np.array([label.box.width, label.box.height]) / 2
            # In a close view the words move apart, and keep their size.
            middle = self._axes.transData.transform(label.box[:2] + half) * 72 / stage.figure.dpi
            box = Box(*(middle - half), *(middle + half))
            if box.within(plot) == box and (opacity := round(label.opacity * FADE_STEPS) / FADE_STEPS):
                word.set_color(blend(theme.paper, theme.ink if label.is_name else theme.muted, opacity))
                word.write(label.text, box.left, box.top)
                boxes.append(box)
        return boxes
