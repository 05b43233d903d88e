"""Measuring, fitting and placing words. Lengths are in points, from the frame's bottom left corner."""

import re
from functools import cache
from typing import Any, NamedTuple

from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties

LEADING = 1.3  # a line's height, in font sizes
DESCENT = 0.3  # of which this much is below the baseline


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def below(self, height: float) -> "Box":
        """What remains under a strip across the top."""
        return self._replace(top=self.top - height)

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.bottom - margin, self.right + margin, self.top + margin)

    def within(self, other: "Box") -> "Box":
        """The part that both cover."""
        left, bottom = max(self.left, other.left), max(self.bottom, other.bottom)
        return Box(left, bottom, min(self.right, other.right), min(self.top, other.top))


class TextBlock(NamedTuple):
    """Text that has been broken into lines and given a size."""

    lines: tuple[str, ...]
    size: float
    bold: bool = False

    @property
    def height(self) -> float:
        return len(self.lines) * self.size * LEADING


class Typesetter:
    def __init__(self, figure: Figure, families: list[str], smallest: float) -> None:
        self._figure, self._families, self.smallest = figure, families, smallest
        self._ruler = RendererAgg(1, 1, figure.dpi)
        self.font = cache(self._font)
        self.width = cache(self._width)

    def _font(self, size: float, bold: bool = False) -> FontProperties:
        return FontProperties(family=self._families, size=size, weight="bold" if bold else "normal")

    def _width(self, text: str, size: float, bold: bool = False) -> float:
        pixels = self._ruler.get_text_width_height_descent(text, self.font(size, bold), ismath=False)[0]
        return pixels * 72 / self._ruler.dpi + 1 if text else 0.0

    def fit(self, text: str, size: float, width: float, *, lines: int = 2, bold: bool = False) -> TextBlock:
        """Shrink a little, then wrap, then shrink as far as it takes. Nothing is ever cut off."""
        paragraphs = [" ".join(re.sub(r"[\x00-\x1f\x7f]", " ", part).split()) for part in text.splitlines()]
        if not any(paragraphs):
            return TextBlock((), size)
        if len(paragraphs) > lines:
            paragraphs = [" ".join(paragraphs)]
        comfortable = max(self.smallest, 0.8 * size)
        while size > comfortable and any(self.width(part, size, bold) > width for part in paragraphs):
            size = max(comfortable, size - 1)
        allowed = lines * size
        while True:
            broken = tuple(line for part in paragraphs for line in self._wrap(part, size, width, bold))
            if len(broken) * size <= allowed or size < 2:
                return TextBlock(broken, size, bold)
            size = max(self.smallest, size * 0.9) if size > self.smallest else size * 0.9

    def _wrap(self, text: str, size: float, width: float, bold: bool) -> list[str]:
        lines = []
        while (needed := self.width(text, size, bold)) > width and len(text) > 1:
            end = max(1, int(len(text) * width / needed))
            while end > 1 and self.width(text[:end], size, bold) > width:
                end -= 1
            # Break between settings if possible, else after a word or a part of a column's name.
            marks = (
                text.rfind(" · ", end // 3, end + 2) + 1,
                text.rfind(" ", 0, end + 1),
                text.rfind("_", 0, end) + 1,
            )
            end = next((mark for mark in marks if mark > 0), end)
            lines.append(text[:end].rstrip())
            text = text[end:].lstrip(" ·")
        return [*lines, text] if text else lines

    def place(self, words: TextBlock, left: float, top: float, colour: str, **style: Any) -> None:
        for index, line in enumerate(words.lines, start=1):
            baseline = top - (index * LEADING - DESCENT) * words.size
            self._figure.text(
                left / 72,
                baseline / 72,
                line,
                transform=self._figure.dpi_scale_trans,
                fontproperties=self.font(words.size, words.bold),
                color=colour,
                **style,
            )
