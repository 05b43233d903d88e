"""What the drawings of a step's workings share: which step they show, and when."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from gdanim.arrays import Floats, Mask
from gdanim.descent.anatomy import Anatomy, Dissected
from gdanim.scene.layout.chart import Chart
from gdanim.scene.panels.builtin import BuiltinPanel

FEW_STEPS = 30  # up to this many, the workings of every step are drawn
LINGERING_FRAMES = 4  # in a longer run, those of a step with fewer frames would only flicker
NOWHERE = np.full((1, 2), np.nan)
ANCHORS = 8  # places that a label may choose from


class Workings(ABC):
    """Those of the step under way, or else of the coming one. When the run has ended, of its last."""

    def __init__(self, panel: BuiltinPanel, chart: Chart, anatomy: Anatomy) -> None:
        self._panel, self._chart, self._plan = panel, chart, anatomy.plan
        self._step = lru_cache(256)(anatomy.of_step)
        timeline = panel.stage.timeline
        steps, frames = np.unique(timeline.moments.astype(int), return_counts=True)
        self._lingering = {
            *steps[frames >= LINGERING_FRAMES].tolist(),
            *(timeline[stop.held].step for stop in timeline.stops),
        }
        self._shows_all = panel.run.steps <= FEW_STEPS or panel.settings.anatomy

    def _number_at(self, moment: float) -> int | None:
        """None while nothing is shown."""
        number = max(min(int(moment), self._panel.run.steps - 1), 0)
        return number if self._shows_all or number in self._lingering else None

    def _step_at(self, moment: float) -> Dissected | None:
        number = self._number_at(moment)
        return None if number is None else self._step(number)

    def _is_in_view(self, points: Floats) -> Mask:
        low, high = np.sort(self._chart.view, axis=0)
        return np.asarray(((low <= points) & (points <= high)).all(axis=1))

    def _keep_labels_off(self, points_at: Callable[[float], Floats], count: int) -> None:
        @lru_cache(256)
        def spread(number: int | None, view: bytes) -> Floats:
            return self._anchors_among(NOWHERE if number is None else points_at(number), count)

        def one_of_them(place: int, moment: float) -> Floats:
            return np.asarray(spread(self._number_at(moment), self._chart.view.tobytes())[place])

        for place in range(count):
            self._panel.labels.avoid_mark(partial(one_of_them, place))

    def _anchors_among(self, points: Floats, count: int = ANCHORS) -> Floats:
        """Always as many, spread over those that are in view."""
        seen = points[self._is_in_view(points)]
        if not len(seen):
            return NOWHERE.repeat(count, axis=0)
        return seen[((np.arange(count) + 0.5) / count * len(seen)).astype(int)]

    def _apart(self, points: Floats, other: Floats) -> Floats:
        """On the page, in points."""
        return np.asarray(np.hypot(*((points - other) / self._chart.per_point).T))

    @abstractmethod
    def update(self, moment: float) -> None: ...
