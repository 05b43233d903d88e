"""Text that changes every frame."""

import math
import re
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgb
from matplotlib.font_manager import FontProperties
from matplotlib.transforms import Bbox
from numpy.typing import NDArray

from gdanim.scene.artists.digits import BLANK, SIGN_BLANK
from gdanim.scene.layout.text import DESCENT, LEADING

LiveText = Callable[[float], str]  # the text at a moment; always of one width

_DIGITS, _SIGNS = "0123456789" + BLANK, "+−" + SIGN_BLANK
_PIECES = re.compile(f"[{_DIGITS}{_SIGNS}]|[^{_DIGITS}{_SIGNS}]+")


class Glyphs:
    """Each digit, sign and run of other characters, drawn once by matplotlib and kept.

    Setting a label afresh costs more than the rest of a frame. Every digit gets a cell of the same
    whole number of pixels, so nothing jitters, in any font.
    """

    def __init__(self, font: FontProperties, dpi: float) -> None:
        self._font, self._dpi = font, dpi
        size = font.get_size_in_points() * dpi / 72
        self.height, self.descent = math.ceil(size * LEADING), round(size * DESCENT)
        self._ruler = RendererAgg(1, 1, dpi)
        self.advance = cache(self._advance)
        self.coverage = cache(self._coverage)

    def _measure(self, text: str) -> float:
        return self._ruler.get_text_width_height_descent(text, self._font, ismath=False)[0]

    def _advance(self, piece: str) -> int:
        for family, model in (([*_DIGITS, "e"], "0"), (list(_SIGNS), "+")):
            if piece in family and piece != model:
                return self.advance(model)
        # Between bars, because a measure leaves out the space around the ink.
        return max(1, round(self._measure(f"|{piece}|") - self._measure("||")))

    def _coverage(self, piece: str) -> NDArray[np.uint8]:
        renderer = RendererAgg(self.advance(piece), self.height, self._dpi)
        if piece not in (BLANK, SIGN_BLANK):
            renderer.draw_text(renderer.new_gc(), 0, self.height - self.descent, piece, self._font, 0)
        return np.asarray(renderer.buffer_rgba())[::-1, :, 3].copy()  # draw_image takes the bottom row first

    def width(self, line: str) -> float:
        """In points."""
        return sum(self.advance(piece) for piece in _PIECES.findall(line)) * 72 / self._dpi


GlyphSource = Callable[[float, float], Glyphs]  # by font size and dpi


class SizedText(NamedTuple):
    """A live text that has been given a size."""

    live_text: LiveText
    size: float
    width: float
    lines: int

    @property
    def height(self) -> float:
        return self.lines * self.size * LEADING


class Readout(Artist):
    def __init__(
        self,
        sized: SizedText,
        left: float,
        top: float,
        colour: str,
        font: FontProperties,
        glyphs: GlyphSource,
    ) -> None:
        super().__init__()
        self._sized, self._left, self._top = sized, left, top
        self._colour, self._font, self._glyphs = colour, font, glyphs
        self._ink = np.uint32(
            np.array([*np.round(np.multiply(to_rgb(colour), 255)), 0], np.uint8).view("<u4")[0]
        )
        self._text = ""

    def show(self, moment: float) -> None:
        self._text = self._sized.live_text(moment)
        self.stale = True

    def get_text(self) -> str:
        return self._text

    def get_fontsize(self) -> float:
        return self._sized.size

    def get_window_extent(self, renderer: Any = None) -> Bbox:
        assert self.figure is not None
        scale, glyphs = self.figure.dpi / 72, self._glyphs(self._sized.size, self.figure.dpi)
        width = max(glyphs.width(line) for line in self._text.split("\n"))
        bottom = self._top - self._sized.height
        return Bbox.from_bounds(self._left * scale, bottom * scale, width * scale, self._sized.height * scale)

    def draw(self, renderer: RendererBase) -> None:
        if not self.get_visible():
            return
        size, context = self._sized.size, renderer.new_gc()
        for index, line in enumerate(self._text.split("\n"), start=1):
            x, y = self.get_transform().transform_affine(
                np.array([[self._left, self._top - (index * LEADING - DESCENT) * size]]) / 72
            )[0]
            if not line:
                continue
            if isinstance(renderer, RendererAgg):
                glyphs = self._glyphs(size, renderer.dpi)
                coverage = np.concatenate([glyphs.coverage(piece) for piece in _PIECES.findall(line)], axis=1)
                pixels = (coverage.astype("<u4") << 24 | self._ink).view(np.uint8).reshape(*coverage.shape, 4)
                renderer.draw_image(context, round(x), round(y) - glyphs.descent, pixels)
            else:
                context.set_foreground(self._colour)
                y = renderer.get_canvas_width_height()[1] - y if renderer.flipy() else y
                renderer.draw_text(context, x, y, line.replace(SIGN_BLANK, BLANK + "\u2009"), self._font, 0)
        context.restore()
        self.stale = False
