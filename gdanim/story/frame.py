"""One picture of an animation, described and not yet drawn."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from gdanim.beats import Target


class View(NamedTuple):
    """A panel's limits, in its own units, and a surface's angles. None keeps the panel's own."""

    xlim: tuple[float, float] | None = None
    ylim: tuple[float, float] | None = None
    angles: tuple[float, float] | None = None  # elevation and azimuth, in degrees


class Pointer(NamedTuple):
    target: Target  # a part's name, or x and y
    panel: str | None = None  # None stands for the first that has the target


class Fade(NamedTuple):
    """The picture is mixed with an earlier one, which it takes the place of."""

    before: "Frame"
    share: float  # of the new one


@dataclass(frozen=True, slots=True, kw_only=True)
class Frame:
    """What one picture shows and says, and when. Panels and `draw=` hooks are given one to draw."""

    time: float = 0.0  # seconds from the start of the clip
    duration: float = 0.0  # seconds on screen, which is longer for a pause
    iteration: float = 0.0  # fractional while the picture glides from one step to the next
    view: Mapping[str, View] = field(default_factory=dict, hash=False)  # by panel name
    hidden: frozenset[str] = frozenset()  # the names of panels and parts that are not shown
    caption: str = ""
    pointer: Pointer | None = None
    beat: int | None = None  # the place of the beat that it belongs to
    arrival: float = 1.0  # how much of that beat's zoom or turn has been made
    fade: Fade | None = None

    @property
    def step(self) -> int:
        """The last whole iteration that has been reached."""
        return int(self.iteration)

    @property
    def untimed(self) -> "Frame":
        """Equal for frames that show the same."""
        return replace(self, time=0.0, duration=0.0)
