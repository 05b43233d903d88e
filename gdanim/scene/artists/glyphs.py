"""Pictures of digits and words, drawn once by matplotlib and kept.

Setting a label afresh costs more than the rest of a frame.
"""

import math
import re
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from functools import lru_cache, partial

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties
from numpy.typing import NDArray

from gdanim.scene.fonts import Typeface
from gdanim.scene.layout.maths import advance_of, for_matplotlib, reach_of
from gdanim.scene.layout.ruler import ruler_for
from gdanim.scene.layout.text import DESCENT, LEADING
from gdanim.scene.styling import styled
from gdanim.scene.theme import Theme
from gdanim.words.markup import MATHS, OPEN

HALO = 0.13  # the width of the clear paper around a letter, in font sizes
OVERHANG = 0.3  # how far ink and halo may reach beyond a piece's box, in font sizes
KEPT_FONTS, KEPT_PIECES, KEPT_LINES = 64, 256, 1024  # the last two for each font
_PIECES = re.compile(f"{MATHS}|[0-9]|[^0-9{OPEN}]+")
_AS_ZEROS = str.maketrans("123456789", "0" * 9)
_AROUND = np.exp(2j * np.pi * np.arange(12) / 12)

Coverage = NDArray[np.uint8]  # for ink and then for its halo: rows from the bottom up, and columns


class Glyphs:
    """For one font at one resolution. Every digit gets the same width, so nothing jitters, in any font."""

    def __init__(
        self, font: FontProperties, dpi: float, styled: Callable[[], AbstractContextManager[None]]
    ) -> None:
        """Within `styled`, matplotlib knows the font."""
        self._font, self._dpi, self._styled = font, dpi, styled
        self._size = font.get_size_in_points() * dpi / 72
        self.margin = math.ceil(OVERHANG * self._size)  # pixels, on every side of a coverage
        self.descent = round(DESCENT * self._size) + self.margin
        self._height = math.ceil(LEADING * self._size) + 2 * self.margin
        self._ruler = ruler_for(dpi)
        self._advance = lru_cache(KEPT_LINES)(self._measure)
        self._piece = lru_cache(KEPT_PIECES)(self._draw)
        self.starts = lru_cache(KEPT_LINES)(self._starts)

    def _fitting(self, piece: str) -> FontProperties:
        """The font, made smaller for maths that is too tall for a line."""
        size = self._font.get_size_in_points()
        above, below = reach_of(piece, self._font)
        excess = max(above / (LEADING - DESCENT + OVERHANG / 2), below / (DESCENT + OVERHANG / 2)) / size
        font = self._font.copy()
        font.set_size(size / max(excess, 1))
        return font

    def _measure(self, piece: str) -> int:
        if piece in "123456789" and len(piece) == 1:
            return self._advance("0")
        with self._styled():
            return max(1, round(advance_of(piece, self._fitting(piece), self._ruler)))

    def _draw(self, piece: str) -> Coverage:
        renderer = RendererAgg(self._advance(piece) + 2 * self.margin, self._height, self._dpi)
        text, is_maths = for_matplotlib(piece)
        baseline = self._height - self.descent
        with self._styled():  # whatever a user's hook has changed, since other scenes share the result
            font = self._fitting(piece)
            renderer.draw_text(renderer.new_gc(), self.margin, baseline, text, font, 0, is_maths)
        ink = np.asarray(renderer.buffer_rgba())[::-1, :, 3]
        return np.array([ink, _spread(ink, HALO * self._size)])

    def _starts(self, line: str) -> tuple[list[tuple[str, int]], int]:
        """Each piece with the pixel at which it starts, and the line's width."""
        placed, pen = [], 0
        for piece in _PIECES.findall(line):
            placed.append((piece, pen))
            pen += self._advance(piece)
        return placed, pen

    def width(self, text: str) -> float:
        """Of the longest line, in points."""
        return max(self.starts(line)[1] for line in text.split("\n")) * 72 / self._dpi

    def coverage(self, line: str) -> Coverage:
        placed, width = self.starts(line)
        whole = np.zeros((2, self._height, width + 2 * self.margin), np.uint8)
        for piece, start in placed:
            part = self._piece(piece)
            window = whole[..., start : start + part.shape[2]]
            np.maximum(window, part, out=window)
        return whole


@lru_cache(KEPT_FONTS)
def glyphs_for(font: FontProperties, dpi: float, theme: Theme, typeface: Typeface) -> Glyphs:
    """Shared by all scenes, since they have their digits and most words in common."""
    return Glyphs(font, dpi, partial(styled, theme, typeface))


def one_of_each_width(texts: Iterable[str]) -> set[str]:
    """Texts that differ only in their digits are as wide as each other."""
    return {text if OPEN in text else text.translate(_AS_ZEROS) for text in texts}


def _spread(ink: Coverage, radius: float) -> Coverage:
    reach = math.ceil(radius)
    framed, (height, width) = np.pad(ink, reach), ink.shape
    halo = ink.copy()
    for shift in np.unique(np.round(np.outer((0.5, 1), radius * _AROUND))):
        row, column = reach + int(shift.imag), reach + int(shift.real)
        np.maximum(halo, framed[row : row + height, column : column + width], out=halo)
    return halo
