"""What the contour and the surface have in common: a plane of θ with paths on it."""

from functools import partial
from typing import Any

from gdanim.descent.landscape import Landscape
from gdanim.scene.key import Entry
from gdanim.scene.panels.base import Panel
from gdanim.scene.panels.clock import theta_format
from gdanim.scene.panels.plane import Plane

FEW_STEPS = 60  # up to this many, each step is marked on the path


class TerrainPanel(Panel):
    def describe(self) -> None:
        self.plane = Plane(self.peers, self.settings)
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
            name = "minimum" if isinstance(self.plane.problem, Landscape) else "optimum"
            self.key.append(Entry(name, self.star | {"markersize": 12}))
        run = self.run
        if not self.is_race and not self.plane.is_slice and run.theta is not None:
            shows = [theta_format(run, column) for column in run.theta.T]
            names = self.plane.names

            def position(moment: float, joint: str) -> str:
                values = run.real_theta_at(moment)
                return joint.join(f"{n} = {show(v)}" for n, show, v in zip(names, shows, values, strict=True))

            self.wordings = [partial(position, joint="    "), partial(position, joint="\n")]

    @property
    def path_width(self) -> float:
        return 2.4 if len(self.runners) < 5 and self.stage.roomy else 1.8
