"""Measuring, fitting and placing words. Lengths are in points, from the frame's bottom left corner."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties

from gdanim.scene.layout.maths import MathsText, advance_of, pieces_of, reach_of
from gdanim.scene.layout.ruler import MEASURED, ruler_for
from gdanim.words.markup import MATHS, OPEN

LEADING = 1.2  # a line's height, in font sizes
DESCENT = 0.27  # of which this much is below the baseline
COMFORTABLE = 0.8  # text shrinks this far before it wraps

_IDEOGRAPH = "\u2e80-\u9fff\uff00-\uffef"
# What stays together on a line: a word with its maths, a part of a column's name, or one ideograph.
_UNBROKEN = re.compile(
    f"[{_IDEOGRAPH}][，。：；、）]? *|(?:{MATHS}|[^ _{_IDEOGRAPH}])+(?: = [^ ]+| :| ;)?[ _]*|[ _]+"
)


class TextBlock(NamedTuple):
    """Text that has been broken into lines and given a size."""

    lines: tuple[str, ...]
    size: float
    bold: bool = False
    overhang: tuple[float, float] = (0.0, 0.0)  # of tall maths, above the first line and below the last

    @property
    def height(self) -> float:
        return len(self.lines) * self.size * LEADING + sum(self.overhang)

    @property
    def depth(self) -> float:
        """Below the last baseline."""
        return DESCENT * self.size + self.overhang[1]


class Typesetter:
    def __init__(self, figure: Figure, families: Sequence[str], smallest: float) -> None:
        self._figure, self._families, self.smallest = figure, list(families), smallest
        self._ruler = ruler_for(figure.dpi)
        self.font = cache(self._font)
        self.width = lru_cache(MEASURED)(self._width)

    def _font(self, size: float, bold: bool = False) -> FontProperties:
        return FontProperties(family=self._families, size=size, weight="bold" if bold else "normal")

    def _width(self, text: str, size: float, bold: bool = False) -> float:
        font = self.font(size, bold)
        if OPEN in text:
            pixels = sum(advance_of(piece, font, self._ruler) for piece in pieces_of(text))
        else:
            pixels = self._ruler.get_text_width_height_descent(text, font, ismath=False)[0]
        return pixels * 72 / self._ruler.dpi + 1 if text else 0.0

    def width_of(self, words: TextBlock) -> float:
        return max((self.width(line, words.size, words.bold) for line in words.lines), default=0.0)

    def fit(self, text: str, size: float, width: float, *, lines: int = 2, bold: bool = False) -> TextBlock:
        """Shrink a little, then wrap, then shrink as far as it takes. Nothing is ever cut off."""
        paragraphs = [on_one_line(part) for part in text.splitlines()]
        if not any(paragraphs):
            return TextBlock((), size)
        if len(paragraphs) > lines:
            paragraphs = [" ".join(paragraphs)]
        comfortable = max(self.smallest, COMFORTABLE * size)
        while size > comfortable and any(self.width(part, size, bold) > width for part in paragraphs):
            size = max(comfortable, size - 1)
        allowed = lines * size
        while True:
            broken = tuple(line for part in paragraphs for line in self._wrap(part, size, width, bold))
            words = TextBlock(broken, size, bold)
            if (len(broken) * size <= allowed and self.width_of(words) <= width) or size < 2:
                return self._with_overhang(
                    self._balanced(words, paragraphs[0]) if len(paragraphs) == 1 else words
                )
            size = max(self.smallest, size * 0.9) if size > self.smallest else size * 0.9

    def _with_overhang(self, words: TextBlock) -> TextBlock:
        font = self.font(words.size, words.bold)
        above, below = reach_of(words.lines[0], font)[0], reach_of(words.lines[-1], font)[1]
        line_above, line_below = (LEADING - DESCENT) * words.size, DESCENT * words.size
        return words._replace(overhang=(max(0.0, above - line_above), max(0.0, below - line_below)))

    def _balanced(self, words: TextBlock, text: str) -> TextBlock:
        """The same number of lines, but more alike in length, so that no word is left on its own."""
        if len(words.lines) == 1:
            return words
        widest_word = max(
            self.width(word.rstrip(), words.size, words.bold) for word in _UNBROKEN.findall(text)
        )
        while (narrower := self.width_of(words) - 1) > widest_word:
            lines = self._wrap(text, words.size, narrower, words.bold)
            if len(lines) > len(words.lines) or self.width_of(words._replace(lines=tuple(lines))) > narrower:
                break
            words = words._replace(lines=tuple(lines))
        return words

    def fit_one_of(
        self, texts: Sequence[str], size: float, width: float, *, lines: int = 2, bold: bool = False
    ) -> TextBlock:
        """The first text that is legible on one line; failing that, on several; failing that, the last."""
        for most_lines in (1, lines):
            for text in texts:
                words = self.fit(text, size, width, lines=most_lines, bold=bold)
                if words.size >= self.smallest and self._keeps_words_whole(text, words, width):
                    return words
        return words

    def _keeps_words_whole(self, text: str, words: TextBlock, width: float) -> bool:
        parts = _UNBROKEN.findall(text) if len(words.lines) > 1 else []
        return all(self.width(part.rstrip(), words.size, words.bold) <= width for part in parts)

    def _wrap(self, text: str, size: float, width: float, bold: bool) -> list[str]:
        def fits(line: str) -> bool:
            return self.width(line.rstrip(), size, bold) <= width

        if fits(text):
            return [text] if text else []
        lines = [""]
        for word in _UNBROKEN.findall(text):
            for part in [word] if fits(word) else re.findall(f"{MATHS}|.", word):
                if lines[-1] and not fits(lines[-1] + part):
                    lines.append("")
                lines[-1] += part
        return [line.strip() for line in lines]

    def place(self, words: TextBlock, left: float, top: float, colour: str) -> None:
        for index, line in enumerate(words.lines, start=1):
            baseline = top - words.overhang[0] - (index * LEADING - DESCENT) * words.size
            font, inches = self.font(words.size, words.bold), self._figure.dpi_scale_trans
            look: dict[str, Any] = {"color": colour, "fontproperties": font, "transform": inches}
            if OPEN in line:
                self._figure.add_artist(MathsText(left / 72, baseline / 72, line, **look))
            else:
                self._figure.text(left / 72, baseline / 72, line, **look)


def on_one_line(text: str) -> str:
    return " ".join(part for part in re.split(r"[\x00-\x20\x7f\u2028\u2029]", text) if part)
