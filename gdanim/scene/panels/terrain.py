"""What the contour and the surface have in common: a plane of θ with paths on it."""

from functools import partial
from typing import Any

from gdanim.descent.record import Record
from gdanim.scene.artists.clock import theta_format
from gdanim.scene.layout.legend import LegendEntry
from gdanim.scene.panels.builtin import BuiltinPanel
from gdanim.scene.panels.plane import Plane

FEW_STEPS = 60  # up to this many, each step is marked on the path


class TerrainPanel(BuiltinPanel):
    needs = (
        "a cost that gdanim can compute for any θ; in your own loop, record θ with its squared error or log "
        "loss on all rows"
    )

    @classmethod
    def can_share(cls, one: Record, other: Record) -> bool:
        return one.problem is not None and one.problem.is_same(other.problem)

    def prepare(self) -> None:
        self.plane = Plane(self.peers, self.settings, self.stage.words)
        self.detail = self.plane.description
        self.star: dict[str, Any] = {
            "marker": "*",
            "markersize": 15,
            "linestyle": "",
            "color": self.theme.ink,
        }
        self.star["markeredgewidth"] = 0
        self.optima = self.plane.optima[: None if self.settings.optimum else 0]
        if len(self.optima):
            name = self.say("legend.optimum" if self.plane.problem.table else "legend.minimum")
            self.legend.append(LegendEntry(name, self.star | {"markersize": 12}))
        run = self.run
        if not self.is_race and not self.plane.is_slice and run.theta is not None:
            shows = [theta_format(run, column) for column in run.theta.T]
            names = self.plane.names

            def position(moment: float, joint: str) -> str:
                values = run.real_theta_at(moment)
                return joint.join(f"{n} = {show(v)}" for n, show, v in zip(names, shows, values, strict=True))

            self.readout_texts = [partial(position, joint="    "), partial(position, joint="\n")]

    @property
    def path_width(self) -> float:
        return 2.4 if len(self.styled_runs) < 5 and self.stage.roomy else 1.8
