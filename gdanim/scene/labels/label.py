"""What a panel says about a label that it wants."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from gdanim.arrays import Floats
from gdanim.scene.artists.readout import SizedText

Side = tuple[int, int]  # where the label lies, seen from its anchor: −1, 0 or 1 across, and then up
RIGHT, LEFT, ABOVE, BELOW = (1, 0), (-1, 0), (0, 1), (0, -1)
DIAGONALS = ((1, 1), (-1, 1), (1, -1), (-1, -1))
ALL_SIDES = (RIGHT, LEFT, DIAGONALS[0], ABOVE, BELOW, *DIAGONALS[1:])
CORNERS = np.array([(0.0, 1.0), (1.0, 1.0), (0.0, 0.0), (1.0, 0.0)])  # for a note; those at the top first


@dataclass(frozen=True, eq=False)
class Label:
    """Of its anchors, sides and gaps, the earlier ones are preferred."""

    text: SizedText  # it is not shown while this is empty
    colour: str
    # Rows of x and y, in the panel's units. A function of the moment is for a label that follows something.
    anchors: Floats | Callable[[float], Floats]
    sides: Sequence[Side] = ALL_SIDES
    gaps: Sequence[float] = (10.0,)  # between the anchor and the text, in points
    is_essential: bool = False  # if not, it is left out where it would be in the way
    is_note: bool = False  # if so, the anchors are shares of the plot, and it lies at them as a corner does
    breaks_lines: bool = False  # those that move; for at most one label on a plot
