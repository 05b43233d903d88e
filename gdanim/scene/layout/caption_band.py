"""The band along the bottom of the frame, which captions have to themselves."""

from collections.abc import Sequence

from matplotlib.patches import Rectangle

from gdanim.scene.layout.box import Box
from gdanim.scene.layout.text import LEADING, TextBlock
from gdanim.scene.stage import Stage
from gdanim.scene.theme import blend

SIZE, PADDING = 23.0, 9.0
TALLEST = 0.3  # of the frame
TINT = 0.06  # of the ink, in the band's colour


class CaptionBand:
    """It is as tall as the longest caption needs, and all of them are set in one size."""

    def __init__(self, stage: Stage, room: Box, captions: Sequence[str]) -> None:
        self._stage = stage
        size = min(self._fitted(caption, SIZE, room.width).size for caption in captions)
        self._blocks = {caption: self._fitted(caption, size, room.width) for caption in captions}
        lines = max(len(block.lines) for block in self._blocks.values())
        self._pitch = size * LEADING + max(sum(block.overhang) for block in self._blocks.values()) / 2
        self.box = stage.page._replace(top=lines * self._pitch + 2 * PADDING)
        theme, inches = stage.theme, stage.figure.dpi_scale_trans
        band = Rectangle(
            (-1, -1), self.box.width / 72 + 2, self.box.top / 72 + 1, transform=inches, linewidth=0
        )
        band.set_facecolor(blend(theme.paper, theme.ink, TINT))
        stage.figure.add_artist(band)
        self._readouts = [stage.readout(size, theme.ink) for _ in range(lines)]

    def _fitted(self, caption: str, size: float, width: float) -> TextBlock:
        typesetter = self._stage.typesetter
        most_lines = int(TALLEST * self._stage.page.height / (SIZE * LEADING))
        return typesetter.fit(caption, size, 0.97 * width, lines=max(most_lines, 1))

    def show(self, caption: str) -> None:
        lines = self._blocks[caption].lines if caption in self._blocks else ()
        top = (self.box.top + len(lines) * self._pitch) / 2
        for place, readout in enumerate(self._readouts):
            line = lines[place] if place < len(lines) else ""
            readout.write(line, (self.box.width - readout.width_of(line)) / 2, top - place * self._pitch)
