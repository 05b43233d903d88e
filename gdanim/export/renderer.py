"""matplotlib's renderer, with a memory for words.

When a region is drawn again, most of its words are where they were, and setting them is most of the work.
"""

import math
from functools import lru_cache, partial
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text

from gdanim.scene.artists.glyphs import OVERHANG

REMEMBERED = 128  # texts, which is more than a frame has


class RememberingRenderer(RendererAgg):
    """The same text, drawn over the same pixels, gives the same pixels. So those are copied."""

    def __init__(self, width: int, height: int, dpi: float) -> None:
        super().__init__(width, height, dpi)  # type: ignore[no-untyped-call]
        self.rgba = np.asarray(self.buffer_rgba())  # type: ignore[no-untyped-call]
        self._memory_of = lru_cache(REMEMBERED)(lambda *look: {})

    def draw_text(
        self,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Text | None = None,
    ) -> None:
        draw = partial(super().draw_text, gc, x, y, s, prop, angle, ismath, mtext)
        if ismath or mtext is None or gc.get_clip_rectangle() or gc.get_clip_path()[0]:
            draw()
            return
        pen = gc.get_rgb(), gc.get_alpha(), gc.get_antialiased()
        memory = self._memory_of(x, y, s, hash(prop), angle, pen)
        if memory and np.array_equal(memory["area"], memory["before"]):
            memory["area"][:] = memory["after"]
            return
        area = self.rgba[self._around(mtext)]
        before = area.copy()
        draw()
        memory.update(area=area, before=before, after=area.copy())

    def _around(self, text: Text) -> tuple[slice, slice]:
        """The rows and columns that its ink may reach."""
        margin = OVERHANG * text.get_fontproperties().get_size_in_points() * self.dpi / 72
        left, bottom, right, top = text.get_window_extent(self).padded(margin).extents
        rows, columns = (self.height - top, self.height - bottom), (left, right)
        return _covering(*rows), _covering(*columns)


def _covering(start: float, end: float) -> slice:
    return slice(max(0, math.floor(start)), max(0, math.ceil(end)))
