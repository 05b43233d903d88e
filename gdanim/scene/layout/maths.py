r"""Maths between \( and \), in text that the user typed.

Only `typed` turns those brackets into marks, and only the marks are typeset. Text from a data file
never passes through it, so it stays text, whatever it holds.
"""

import re
from typing import Any

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties
from matplotlib.mathtext import MathTextParser
from matplotlib.text import Text
from matplotlib.transforms import Bbox, IdentityTransform

from gdanim.errors import InputError
from gdanim.scene.layout.latex import characters_drawn, read_out, respelled
from gdanim.words.markup import CLOSE, MATHS, OPEN

LINE_PITCH = 1.2  # in font sizes
MISSING = "¤"  # what mathtext draws for a character that its fonts lack


def typed(text: str, option: str) -> str:
    """The text with its maths checked and marked. `option` is the flag that it came from."""

    def marked(match: re.Match[str]) -> str:
        if re.search(r"[\x00-\x1f]", match[1]):
            raise InputError(
                rf"{option} has a control character in its maths, as when the \t of \theta becomes a tab. "
                'Use a raw string, r"...", in Python, and single quotes in TOML.'
            )
        formula = respelled(" ".join(match[1].split()))
        _check(formula, option)
        return OPEN + formula + CLOSE

    text = re.sub(r"\\\((.*?)\\\)", marked, unmarked(text), flags=re.DOTALL)
    if stray := re.search(r"\\[()]", re.sub(MATHS, "", text)):
        raise InputError(rf"{option} has a {stray[0]} without its partner. Put maths between \( and \).")
    return text


def unmarked(text: str) -> str:
    """For text from a file, which could hold the marks by chance."""
    return text.replace(OPEN, "").replace(CLOSE, "")


def _check(formula: str, option: str) -> None:
    try:
        if not formula:
            reason = "it is empty"
        elif re.search(r"(?<!\\)\$", formula):
            reason = r"write a dollar as \$"
        elif characters_drawn(formula).count(MISSING) > formula.count(MISSING):
            reason = rf"the maths font lacks {_lacking_in(formula)}. Put such text outside \( and \)"
        else:
            return
    except RecursionError:
        reason = "it is nested too deeply"
    except ValueError as error:
        reason = _reason_for(error)
    raise InputError(rf"{option}: \({formula:.60}\) cannot be typeset: {reason}.")


def _lacking_in(formula: str) -> str:
    unusual = dict.fromkeys(character for character in formula if not character.isascii())
    lacking = "".join(each for each in unusual if MISSING in characters_drawn(rf"\text{{{each}}}"))
    return lacking[:12] or "one of its characters in that style"


def _reason_for(error: ValueError) -> str:
    complaint = re.search(r"Exception: (.*?)(, found|\s+\(at char)", str(error))
    if complaint is None or "end of text" in complaint[1]:
        return "check its braces, and that each ^ and _ has something after it"
    return complaint[1][0].lower() + complaint[1][1:]


def in_plain_text(text: str) -> str:
    """For alt text and file titles, which cannot be typeset."""
    return re.sub(MATHS, lambda maths: read_out(maths[0][1:-1]), text)


def pieces_of(line: str) -> list[str]:
    """Plain text and maths, in turn."""
    return [piece for piece in re.split(f"({MATHS})", line) if piece]


def for_matplotlib(piece: str) -> tuple[str, bool]:
    """A piece as a renderer takes it, and whether it is maths."""
    return (f"${piece[1:-1]}$", True) if piece.startswith(OPEN) else (piece, False)


def advance_of(piece: str, font: FontProperties, ruler: RendererBase) -> float:
    """How far a piece moves the pen, in the ruler's pixels."""

    def measure(text: str, is_maths: bool = False) -> float:
        return ruler.get_text_width_height_descent(text, font, ismath=is_maths)[0]

    if piece.startswith(OPEN):
        return measure(*for_matplotlib(piece))
    return measure(f"|{piece}|") - measure("||")  # between bars, since a measure leaves out outer space


def reach_of(line: str, font: FontProperties) -> tuple[float, float]:
    """How far its maths goes above the baseline and below it, in points."""
    parsed = [
        MathTextParser("path").parse(for_matplotlib(each)[0], 72, font) for each in re.findall(MATHS, line)
    ]
    above = max((each.height - each.depth for each in parsed), default=0.0)
    return float(above), float(max((each.depth for each in parsed), default=0.0))


class MathsText(Text):
    """Sets each piece by itself: mathtext has one font for plain words, and so could not draw Chinese.

    It is aligned on its last baseline, by its left edge or its centre.
    """

    def _pieces(self) -> list[Text]:
        figure, font = self.get_figure(root=True), self.get_fontproperties()
        assert figure is not None
        ruler = RendererAgg(1, 1, figure.dpi)
        turn = np.exp(1j * np.radians(self.get_rotation()))
        origin = complex(*self.get_transform().transform(self.get_position()))
        pitch = LINE_PITCH * font.get_size_in_points() * figure.dpi / 72
        texts = []
        for lines_up, line in enumerate(reversed(self.get_text().split("\n"))):
            pieces = pieces_of(line)
            starts = np.cumsum([0.0, *(advance_of(piece, font, ruler) for piece in pieces)])
            if self.get_horizontalalignment() == "center":
                starts -= starts[-1] / 2
            for piece, start in zip(pieces, starts, strict=False):
                place = origin + complex(start, lines_up * pitch) * turn
                content, is_maths = for_matplotlib(piece)
                text = Text(place.real, place.imag, content, color=self.get_color(), fontproperties=font)
                text.set(rotation=self.get_rotation(), rotation_mode="anchor", parse_math=is_maths)
                text.set(transform=IdentityTransform(), figure=figure)
                texts.append(text)
        return texts

    def draw(self, renderer: RendererBase) -> None:
        if OPEN not in self.get_text():
            super().draw(renderer)
        elif self.get_visible():
            for text in self._pieces():
                text.draw(renderer)

    def get_window_extent(self, renderer: Any = None, dpi: float | None = None) -> Bbox:
        if OPEN not in self.get_text():
            return super().get_window_extent(renderer, dpi)
        return Bbox.union([text.get_window_extent(renderer) for text in self._pieces()])
