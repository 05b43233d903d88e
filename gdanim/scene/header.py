"""The lines above a panel: its name, what it shows, its key and its readout."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from gdanim.scene.key import Key
from gdanim.scene.panels.base import Panel
from gdanim.scene.stage import Stage
from gdanim.scene.text import DESCENT, LEADING, Box, Words

TITLE_SIZE, DETAIL_SIZE, READOUT_SIZE = 16.0, 14.0, 17.0
GAP = 12.0
LEAST_PLOT = 105.0  # the key and the detail give way before a panel's body gets shorter than this


class _Part(NamedTuple):
    width: float
    height: float
    size: float
    draw: Callable[[float, float], None]  # at a left and a top
    optional: bool = False
    flush_right: bool = False


def _words(stage: Stage, words: Words, colour: str, optional: bool = False) -> _Part:
    width = max(stage.type.width(line, words.size, words.bold) for line in words.lines)
    return _Part(width, words.height, words.size, partial(stage.type.place, words, colour=colour), optional)


class Header:
    """Parts share a line where they fit. In a roomy panel the readout has a line of its own."""

    def __init__(self, stage: Stage, panel: Panel, cell: Box) -> None:
        theme, width = stage.theme, cell.width
        title = stage.type.fit(panel.title, stage.size(TITLE_SIZE), width, bold=True)
        parts = [_words(stage, title, panel.title_colour or theme.ink)] if title.lines else []
        if panel.detail:
            parts.append(
                _words(stage, stage.type.fit(panel.detail, stage.size(DETAIL_SIZE), width), theme.muted, True)
            )
        if panel.key:
            size = stage.size(DETAIL_SIZE - 1)
            key = Key(stage, panel.key, size, width)
            if not panel.is_one_of_several or sum(part.width + GAP for part in parts) + key.width <= width:
                parts.append(_Part(key.width, key.height, size, key.draw, optional=True, flush_right=True))
        if panel.wordings:
            reading = stage.reading(panel.wordings, stage.size(READOUT_SIZE), width)
            colour = (
                panel.runners[0].colour if len(panel.runners) == 1 and panel.readout_in_colour else theme.ink
            )
            draw = partial(stage.readout, reading, colour=colour)
            parts.append(_Part(width if stage.roomy else reading.width, reading.height, reading.size, draw))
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
