"""Text that changes or moves from frame to frame."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgb
from matplotlib.font_manager import FontProperties
from matplotlib.patheffects import PathEffectRenderer, Stroke
from matplotlib.text import Text
from matplotlib.transforms import Bbox
from numpy.typing import NDArray

from gdanim.scene.artists.glyphs import HALO, Glyphs
from gdanim.scene.layout.maths import advance_of, for_matplotlib, pieces_of
from gdanim.scene.layout.text import DESCENT, LEADING

LiveText = Callable[[float], str]  # the text at a moment
GlyphSource = Callable[[float], Glyphs]  # by dpi


class SizedText(NamedTuple):
    """A live text that has been given a size."""

    live_text: LiveText
    size: float
    width: float  # the most that it takes in any frame
    lines: int
    bold: bool = False

    @property
    def height(self) -> float:
        return self.lines * self.size * LEADING


class Readout(Text):
    """As matplotlib's text, but quick to draw, and with clear paper around it if it has a `halo`."""

    def __init__(self, colour: str, font: FontProperties, glyphs: GlyphSource, halo: str | None) -> None:
        super().__init__(color=colour, fontproperties=font, parse_math=False)
        self._glyphs, self._halo = glyphs, halo
        self._size = font.get_size_in_points()
        self._images: tuple[object, list[NDArray[np.uint8]]] = (None, [])  # the last drawn, and of what

    def write(self, text: str, left: float, top: float) -> None:
        """The place is in points on the page."""
        self.set_text(text)
        self.set_position((left / 72, top / 72))

    def width_of(self, text: str) -> float:
        """In points."""
        assert self.figure is not None
        return self._glyphs(self.figure.dpi).width(text)

    def get_window_extent(self, renderer: Any = None, dpi: float | None = None) -> Bbox:
        text, (left, top) = self.get_text(), self.get_position()
        width, height = self.width_of(text), (text.count("\n") + 1) * self._size * LEADING
        return Bbox.from_bounds(left, top - height / 72, width / 72, height / 72).transformed(
            self.get_transform()
        )

    def draw(self, renderer: RendererBase) -> None:
        self.stale = False
        if not (self.get_visible() and self.get_text()):
            return
        left, top = self.get_position()
        lines = self.get_text().split("\n")
        corners = [
            (left, top - (number * LEADING - DESCENT) * self._size / 72)
            for number in range(1, len(lines) + 1)
        ]
        starts = self.get_transform().transform_affine(np.array(corners)).tolist()
        context = renderer.new_gc()
        if isinstance(renderer, RendererAgg):
            glyphs = self._glyphs(renderer.dpi)
            for (x, y), image in zip(starts, self._images_of(lines, glyphs), strict=True):
                renderer.draw_image(context, round(x) - glyphs.margin, round(y) - glyphs.descent, image)
        else:
            for (x, y), line in zip(starts, lines, strict=True):
                self._draw_as_text(renderer, context, x, y, line)
        context.restore()

    def _images_of(self, lines: list[str], glyphs: Glyphs) -> list[NDArray[np.uint8]]:
        content = (lines, glyphs, self.get_color())
        if content != self._images[0]:
            shades = _shades(to_rgb(self.get_color()), self._halo)
            images = []
            for line in lines:
                ink, halo = glyphs.coverage(line)
                pixels = shades.take(ink) | (halo if self._halo else ink).astype("<u4") << 24
                images.append(pixels.view(np.uint8).reshape(*ink.shape, 4))
            self._images = (content, images)
        return self._images[1]

    def _draw_as_text(self, renderer: RendererBase, context: Any, x: float, y: float, line: str) -> None:
        """For SVG and PDF, which have no pixels."""
        font = self.get_fontproperties()
        y = renderer.get_canvas_width_height()[1] - y if renderer.flipy() else y
        context.set_foreground(self.get_color())
        pens = [renderer]
        if self._halo:
            outline = Stroke(linewidth=2 * HALO * self._size, foreground=self._halo, joinstyle="round")
            pens.insert(0, PathEffectRenderer([outline], renderer))
        for pen in pens:
            start = x
            for piece in pieces_of(line):
                text, is_maths = for_matplotlib(piece)
                pen.draw_text(context, start, y, text, font, 0, is_maths)
                start += advance_of(piece, font, renderer)


@cache
def _shades(ink: tuple[float, float, float], paper: str | None) -> NDArray[np.uint32]:
    """The packed colour for each of the 256 amounts of ink."""
    colours = np.zeros((256, 4), np.uint8)
    colours[:, :3] = np.round(255 * np.linspace(to_rgb(paper) if paper else ink, ink, 256))
    return colours.view("<u4").ravel()
