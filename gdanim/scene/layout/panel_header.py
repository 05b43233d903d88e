"""The lines above a panel: its name, what it shows, its legend and its readout."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from gdanim.scene.artists.readout import LiveText
from gdanim.scene.layout.legend import Legend, LegendEntry
from gdanim.scene.layout.text import DESCENT, LEADING, Box, TextBlock
from gdanim.scene.stage import Stage

TITLE_SIZE, DETAIL_SIZE, READOUT_SIZE = 16.0, 14.0, 17.0
GAP = 12.0
LEAST_PLOT = 105.0  # the legend and the detail give way before a panel's body gets shorter than this


@dataclass(frozen=True)
class HeaderContent:
    title: str
    title_colour: str | None = None
    detail: str = ""
    legend: Sequence[LegendEntry] = ()
    readout_texts: Sequence[LiveText] = ()
    readout_colour: str | None = None
    is_split: bool = False  # split panels are alike, so none spends a line on its legend


class _Part(NamedTuple):
    width: float
    height: float
    size: float
    draw: Callable[[float, float], None]  # at a left and a top
    optional: bool = False
    flush_right: bool = False


def _words(stage: Stage, words: TextBlock, colour: str, optional: bool = False) -> _Part:
    width = max(stage.typesetter.width(line, words.size, words.bold) for line in words.lines)
    return _Part(
        width, words.height, words.size, partial(stage.typesetter.place, words, colour=colour), optional
    )


class PanelHeader:
    """Parts share a line where they fit. In a roomy panel the readout has a line of its own."""

    def __init__(self, stage: Stage, content: HeaderContent, cell: Box) -> None:
        theme, width = stage.theme, cell.width
        title = stage.typesetter.fit(content.title, stage.size(TITLE_SIZE), width, bold=True)
        parts = [_words(stage, title, content.title_colour or theme.ink)] if title.lines else []
        if content.detail:
            parts.append(
                _words(
                    stage,
                    stage.typesetter.fit(content.detail, stage.size(DETAIL_SIZE), width),
                    theme.muted,
                    True,
                )
            )
        if content.legend:
            size = stage.size(DETAIL_SIZE - 1)
            legend = Legend(stage, content.legend, size, width)
            if not content.is_split or sum(part.width + GAP for part in parts) + legend.width <= width:
                parts.append(
                    _Part(legend.width, legend.height, size, legend.draw, optional=True, flush_right=True)
                )
        if content.readout_texts:
            sized = stage.fit_text(content.readout_texts, stage.size(READOUT_SIZE), width)
            draw = partial(stage.readout, sized, colour=content.readout_colour or theme.ink)
            parts.append(_Part(width if stage.roomy else sized.width, sized.height, sized.size, draw))
        self._spacing = 4.0 if stage.roomy else 0.0
        while True:
            self._rows = _flow(parts, width)
            self.height = sum(max(part.height for part in row) + self._spacing for row in self._rows)
            optional = [part for part in parts if part.optional]
            if cell.height - self.height >= LEAST_PLOT or not optional or len(self._rows) == 1:
                break
            parts.remove(optional[-1])

    def draw(self, cell: Box) -> None:
        top = cell.top
        for row in self._rows:
            left, largest = cell.left, max(part.size for part in row)
            for part in row:
                x = cell.right - part.width if part.flush_right and part is row[-1] and len(row) > 1 else left
                part.draw(x, top - (largest - part.size) * (LEADING - DESCENT))  # on one baseline
                left += part.width + GAP
            top -= max(part.height for part in row) + self._spacing


def _flow(parts: list[_Part], width: float) -> list[list[_Part]]:
    rows: list[list[_Part]] = []
    for part in parts:
        if not rows or sum(other.width + GAP for other in rows[-1]) + part.width > width:
            rows.append([])
        rows[-1].append(part)
    return rows
