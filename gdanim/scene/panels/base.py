"""What every panel is, gdanim's own and a user's."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from gdanim.descent.record import Record
from gdanim.story.frame import Frame

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from gdanim.scene.theme import Theme


class Panel:
    """One plot of an animation. Subclass it, and pass the class or an instance in `panels=[...]`.

    `build` is called once, and `update` for every frame. Each picture works on its own copy of an instance.
    """

    title = ""  # by default, the name in words
    name = ""  # how `draw=` hooks and frames refer to it; by default, the class's name
    needs = "something that these runs lack"  # ends the sentence "The … panel needs"

    # These are set before `build` is called.
    axes: "Axes"
    runs: Sequence[Record]
    run_colours: Sequence[str]
    run_labels: Sequence[str]
    theme: "Theme"

    def build(self, axes: "Axes", runs: Sequence[Record]) -> None:
        """Set the labels and limits, draw what stays, and make the artists that `update` moves."""

    def update(self, frame: Frame) -> None:
        """Show `frame.iteration`. Frames come in any order, so this must not depend on earlier calls."""

    @classmethod
    def class_for(cls, run: Record) -> "type[Panel] | None":
        """The class that draws a run here, or None if the run has nothing to show."""
        return cls

    @classmethod
    def can_share(cls, one: Record, other: Record) -> bool:
        """Whether two runs belong on the same axes. If not, each gets a copy of the panel."""
        return True
