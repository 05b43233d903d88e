"""An arrow whose tip is exactly where it leads, however short it is."""

import numpy as np
from matplotlib.patches import Polygon

from gdanim.arrays import Floats
from gdanim.scene.layout.chart import Chart
from gdanim.scene.stage import Stage

HEAD_LENGTH, HEAD_FLARE = 15.0, 4.6  # points: along the arrow, and beyond the shaft on each side
LONGEST_HEAD = 0.6  # of a short arrow
LONGEST = 1e6  # points; the renderer loses precision on longer lines


class Arrow:
    def __init__(self, stage: Stage, chart: Chart, colour: str, width: float) -> None:
        self._chart, self._width = chart, width
        self._shape = Polygon(np.zeros((1, 2)), facecolor=colour, edgecolor=stage.theme.paper, linewidth=0.7)
        chart.axes.add_artist(stage.moves(self._shape))

    def hide(self) -> None:
        self._shape.set_visible(False)

    def show(self, tail: Floats, tip: Floats) -> None:
        """Both are in the panel's units."""
        per_point = self._chart.per_point
        on_page = complex(*(tip - tail) / per_point)
        if not (0 < abs(on_page) < np.inf and np.abs((tail - self._chart.view) / per_point).max() < LONGEST):
            self.hide()
            return
        length = min(abs(on_page), LONGEST)
        size = min(1.0, LONGEST_HEAD * length / HEAD_LENGTH)
        neck, shaft = length - size * HEAD_LENGTH, 0.5j * size * self._width
        half = np.array([shaft, neck + shaft, neck + shaft + 1j * size * HEAD_FLARE])
        outline = np.concatenate([half, [length], half[::-1].conj()]) * on_page / abs(on_page)
        self._shape.set_xy(tail + np.column_stack([outline.real, outline.imag]) * per_point)
        self._shape.set_visible(True)
