"""One picture of an animation, described and not yet drawn."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


class View(NamedTuple):
    """A panel's limits, in its own units. None keeps the panel's own."""

    xlim: tuple[float, float] | None = None
    ylim: tuple[float, float] | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Frame:
    """What one picture shows and says, and when. Panels and `draw=` hooks are given one to draw."""

    time: float = 0.0  # seconds from the start of the clip
    duration: float = 0.0  # seconds on screen, which is longer for a pause
    iteration: float = 0.0  # fractional while the picture glides from one step to the next
    view: Mapping[str, View] = field(default_factory=dict, hash=False)  # by panel name
    hidden: frozenset[str] = frozenset()  # the names of panels that are not shown
    caption: str = ""

    @property
    def step(self) -> int:
        """The last whole iteration that has been reached."""
        return int(self.iteration)
