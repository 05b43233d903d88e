"""The `sweep` panel: the outcome against one swept setting, or over two."""

from gdanim.descent.record import Record
from gdanim.scene.panels.base import Panel
from gdanim.scene.sweeping.outcome_map import OutcomeMap
from gdanim.scene.sweeping.summary import Summary
from gdanim.sweeps.reel import Reel


class SweepPanel(Panel):
    needs = "a sweep, such as --sweep lr=0.01:2"

    @classmethod
    def class_for(cls, run: Record) -> type[Panel] | None:
        if not isinstance(run, Reel):
            return None
        return Summary if len(run.sweep.scales) == 1 else OutcomeMap
