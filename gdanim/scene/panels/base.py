"""What the scene asks of a panel."""

from collections.abc import Sequence

from gdanim.scene.key import Entry
from gdanim.scene.readout import Wording
from gdanim.scene.runners import Runner
from gdanim.scene.stage import Stage
from gdanim.scene.text import Box


class Panel:
    """Says what its header holds, builds its artists once, then moves them given only a moment."""

    title = ""
    title_colour: str | None = None
    detail = ""
    readout_in_colour = True
    is_one_of_several = False  # split panels are alike, so none spends a line on its key

    def __init__(self, stage: Stage, runners: Sequence[Runner], peers: Sequence[Runner]) -> None:
        self.stage, self.theme, self.settings = stage, stage.theme, stage.settings
        # Those that run away are drawn first, so that they hide nothing.
        self.runners = sorted(runners, key=lambda runner: not runner.run.runs_away)
        self.peers = [runner.run for runner in peers]  # the runs that set the axes
        self.run = runners[0].run
        self.is_race = len(runners) > 1
        self.key: list[Entry] = []
        self.wordings: list[Wording] = []  # the readout, fullest first; the first that fits is used
        self.describe()

    def describe(self) -> None:
        """Set the title, detail, key and wordings."""

    def build(self, box: Box) -> None:
        raise NotImplementedError

    def update(self, moment: float) -> None:
        """Must not depend on earlier calls."""
