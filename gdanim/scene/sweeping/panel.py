"""What the panels of a sweep have in common."""

from typing import cast

from gdanim.descent.history import History
from gdanim.scene.panels.builtin import BuiltinPanel
from gdanim.sweeps.reel import Reel

MOST_AVOIDED = 12  # runs, whose lines labels keep off


class SweptPanel(BuiltinPanel):
    """Its one run is the reel."""

    @property
    def reel(self) -> Reel:
        return cast(Reel, self.run)

    @property
    def colour(self) -> str:
        return self.styled_runs[0].colour

    def run_at(self, moment: float) -> History:
        return self.reel.sweep[int(moment)]

    @property
    def some_runs(self) -> list[History]:
        """From all through the sweep."""
        return self.reel.sweep[:: -(-len(self.reel.sweep) // MOST_AVOIDED)]
