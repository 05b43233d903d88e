"""A line or two of words above a plot, where they hide no data."""

from collections.abc import Sequence
from typing import NamedTuple

from gdanim.scene.artists.readout import LiveText, SizedText
from gdanim.scene.layout.box import Box
from gdanim.scene.layout.text import LEADING
from gdanim.scene.stage import Stage

SIZE = 20.0
GAP = 15.0  # points, between two entries
TALLEST = 0.3  # of the panel


class Entry(NamedTuple):
    text: LiveText | str
    colour: str
    parts: Sequence[str]  # that hide it
    is_key: bool = False  # whether it only explains a mark, and so is in quiet type


class Strip:
    """Each group of entries stays on one line if it can. What there is no room for is left out."""

    def __init__(self, stage: Stage, box: Box, *paragraphs: Sequence[Sequence[Entry]]) -> None:
        """Each paragraph is a list of groups, and starts a line."""
        self._stage, self._box = stage, box
        self._lines = [line for groups in paragraphs for line in self._wrapped(groups)]
        del self._lines[int(TALLEST * box.height / (SIZE * LEADING)) :]
        self.height = len(self._lines) * SIZE * LEADING

    def _wrapped(self, groups: Sequence[Sequence[Entry]]) -> list[list[tuple[Entry, SizedText]]]:
        lines: list[list[tuple[Entry, SizedText]]] = []
        for group in filter(None, groups):
            sized = [(entry, self._sized(entry)) for entry in group]
            for together in [sized] if _width(sized) <= self._box.width else [[each] for each in sized]:
                if lines and _width([*lines[-1], *together]) <= self._box.width:
                    lines[-1] += together
                elif _width(together) <= self._box.width:
                    lines.append(together)
        return lines

    def shows(self, entry: Entry) -> bool:
        return any(each == entry for line in self._lines for each, _ in line)

    def _sized(self, entry: Entry) -> SizedText:
        size = self._stage.typesetter.smallest if entry.is_key else SIZE
        return self._stage.sized(entry.text, size, bold=not entry.is_key)

    def draw(self, plot: Box) -> None:
        """From the plot's left edge, or as near to it as they fit."""
        start = min([plot.left, *(self._box.right - _width(line) for line in self._lines)])
        for number, line in enumerate(self._lines):
            left, top = start, self._box.top - number * SIZE * LEADING
            for entry, sized in line:
                with self._stage.part(*entry.parts):
                    self._stage.pin(sized, left, top - (SIZE - sized.size), entry.colour)
                left += sized.width + GAP


def _width(line: Sequence[tuple[Entry, SizedText]]) -> float:
    return sum(sized.width + GAP for _, sized in line) - GAP
