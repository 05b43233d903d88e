"""The strip under the header: the setting's value, and a knob on its scale."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

from matplotlib.lines import Line2D

from gdanim.scene.layout.box import Box
from gdanim.scene.layout.text import LEADING, TextBlock
from gdanim.scene.stage import Stage
from gdanim.scene.sweeping.scale_axis import ticks_of
from gdanim.sweeps.scale import Scale

HEIGHT, VALUE_SIZE = 46.0, 26.0
TRACK_DEPTH, TICK_LENGTH = 13.0, 7.0  # below the top of the strip, and below the track
GAP, WIDEST_VALUE = 24.0, 0.42  # the second as a share of the strip
KNOB_SIZE = 17.0
MOST_TICKS = 8


class Dial:
    def __init__(
        self, stage: Stage, box: Box, scale: Scale, text_at: Callable[[float], str], colour: str
    ) -> None:
        """Draws what is still. The knob must be added after that."""
        self._stage, self._colour, self._last = stage, colour, len(scale.values) - 1
        size = stage.typesetter.smallest
        value = stage.fit_text([text_at], VALUE_SIZE, WIDEST_VALUE * box.width, bold=True)
        value = value or stage.sized(text_at, size, bold=True)
        stage.pin(value, box.left, box.top - (HEIGHT - value.height) / 3, colour)
        ticks = ticks_of(scale, stage.words, MOST_TICKS)
        overhang = max(KNOB_SIZE, *(stage.width_of(text, size) for _, text in ticks)) / 2
        self._left, self._right = box.left + value.width + GAP + overhang / 2, box.right - overhang
        self._height = box.top - TRACK_DEPTH
        self._line([self._left, self._right], [self._height] * 2, color=stage.theme.rule, linewidth=4)
        for place, text in self._uncrowded(ticks, size):
            x, top = self._x_of(place), self._height - TICK_LENGTH
            self._line([x, x], [self._height, top], color=stage.theme.rule, linewidth=1.5)
            left = x - stage.width_of(text, size) / 2
            stage.typesetter.place(TextBlock((text,), size), left, top - 1, stage.theme.muted)

    def _uncrowded(self, ticks: tuple[tuple[float, str], ...], size: float) -> tuple[tuple[float, str], ...]:
        def are_clear(one: tuple[float, str], other: tuple[float, str]) -> bool:
            widths = self._stage.width_of(one[1], size) + self._stage.width_of(other[1], size)
            return self._x_of(other[0]) - self._x_of(one[0]) > widths / 2 + size * LEADING / 2

        choices = (ticks[::stride] for stride in range(1, len(ticks) + 1))
        return next(each for each in choices if all(are_clear(*pair) for pair in pairwise(each)))

    @property
    def box(self) -> Box:
        """An equal cell for each value, around the knob's place for it."""
        half_cell = (self._right - self._left) / self._last / 2
        return Box(
            left=self._left - half_cell,
            right=self._right + half_cell,
            bottom=self._height - KNOB_SIZE,
            top=self._height + KNOB_SIZE,
        )

    def _x_of(self, place: float) -> float:
        return self._left + (self._right - self._left) * place / self._last

    def _line(self, x: list[float], y: list[float], **look: Any) -> Line2D:
        """From points on the page."""
        figure = self._stage.figure
        line = Line2D(
            [each / 72 for each in x], [each / 72 for each in y], transform=figure.dpi_scale_trans, **look
        )
        figure.add_artist(line)
        return line

    def add_knob(self) -> None:
        look = {
            "marker": "o",
            "markersize": KNOB_SIZE,
            "markeredgecolor": self._stage.theme.paper,
            "markeredgewidth": 2,
        }
        knob = self._stage.moves(self._line([self._left], [self._height], color=self._colour, **look))
        self._stage.each_frame(lambda moment: knob.set_xdata([self._x_of(int(moment)) / 72]))
