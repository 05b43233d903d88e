"""Legends: samples of lines and markers with their names, flowed into rows."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from matplotlib.lines import Line2D

from gdanim.scene.artists.readout import LiveText
from gdanim.scene.layout.text import LEADING
from gdanim.scene.stage import Stage

SAMPLE_GAP, ENTRY_GAP = 5.0, 16.0


class LegendEntry(NamedTuple):
    text: str
    style: Mapping[str, Any]  # of a Line2D
    value: LiveText | None = None


class Legend:
    def __init__(self, stage: Stage, entries: Sequence[LegendEntry], size: float, width: float) -> None:
        self._stage = stage
        self._placed = []
        x = top = self.width = self.height = 0.0
        for entry in entries:
            sample = 32.0 if entry.style.get("linestyle") else 10.0
            sized = stage.fit_text([entry.value], size, width / 2) if entry.value else None
            fixed = sample + SAMPLE_GAP + (sized.width + 2 * SAMPLE_GAP if sized else 0)
            words = stage.typesetter.fit(entry.text, size, width - fixed)
            text_width = max((stage.typesetter.width(line, words.size) for line in words.lines), default=0)
            if x and x + fixed + text_width > width:
                x, top = 0.0, self.height
            self._placed.append((entry, x, top, sample, words, text_width, sized))
            self.width = max(self.width, x + fixed + text_width)
            self.height = max(self.height, top + max(words.height, size * LEADING))
            x += fixed + text_width + ENTRY_GAP

    def draw(self, left: float, top: float) -> None:
        stage = self._stage
        for entry, x, down, sample, words, text_width, sized in self._placed:
            x, y = left + x, top - down
            inches = [(x + share * sample) / 72 for share in (0.05, 0.5, 0.95)]
            height = [(y - 0.68 * words.size) / 72] * 3
            line = Line2D(
                inches, height, transform=stage.figure.dpi_scale_trans, **{"markevery": [1], **entry.style}
            )
            stage.figure.add_artist(line)
            x += sample + SAMPLE_GAP
            stage.typesetter.place(words, x, y, stage.theme.ink if sized else stage.theme.muted)
            if sized:
                stage.readout(sized, x + text_width + 2 * SAMPLE_GAP, y, entry.style["color"])
