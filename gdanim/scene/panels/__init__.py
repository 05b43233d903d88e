"""The panels by name, and which runs go in which."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from gdanim.descent.history import History
from gdanim.descent.landscape import Landscape
from gdanim.descent.record import Record
from gdanim.errors import InputError
from gdanim.scene.panels.base import Panel
from gdanim.scene.panels.boundary import BoundaryPanel
from gdanim.scene.panels.contour import ContourPanel
from gdanim.scene.panels.cost import CostPanel
from gdanim.scene.panels.curve import CurvePanel
from gdanim.scene.panels.params import ParamsPanel
from gdanim.scene.panels.parity import ParityPanel
from gdanim.scene.panels.surface import SurfacePanel
from gdanim.scene.panels.tangent import TangentPanel
from gdanim.scene.panels.update import UpdatePanel
from gdanim.scene.runners import Runner
from gdanim.scene.stage import Stage
from gdanim.settings import PictureSettings

MAX_PANELS = 36
_KNOWN_COST = (
    "a cost that gdanim can compute for any θ; in your own loop, record θ with its squared error or log loss "
    "on all rows"
)


def _fit(run: Record) -> type[Panel] | None:
    if isinstance(run.problem, Landscape):
        return TangentPanel if run.problem.size == 1 else None
    if not run.has_predictions:
        return None
    panels: dict[str, type[Panel]] = {"curve": CurvePanel, "grid": BoundaryPanel, "rows": ParityPanel}
    return panels[run.probes.kind]


def _contour(run: Record) -> type[Panel] | None:
    return None if run.problem is None else ContourPanel if run.problem.size > 1 else TangentPanel


def _same_problem(one: Record, other: Record) -> bool:
    return one.problem is not None and one.problem.is_same(other.problem)


def _same_picture(one: Record, other: Record) -> bool:
    if one.dataset is None or other.dataset is None:
        return _same_problem(one, other)
    if not one.dataset.has_rows_of(other.dataset) or one.classifies != other.classifies:
        return False
    return one.probes.kind == "grid" or _output_scale(one) == _output_scale(other)


def _output_scale(run: Record) -> tuple[object, ...]:
    """Boundaries can always be compared, but a probability and a score cannot share an axis."""
    return (run.probe_at(0).ndim, *run.scores.levels, run.scores.threshold) if run.scores else ()


class Kind(NamedTuple):
    panel_for: Callable[[Record], type[Panel] | None]  # None if the run has nothing to show there
    needs: str
    can_share: Callable[[Record, Record], bool] = lambda one, other: True


KINDS = {
    "fit": Kind(
        _fit, "a function of x alone, or a model's predictions (predict= in your own loop)", _same_picture
    ),
    "cost": Kind(lambda run: CostPanel, "a cost"),
    "contour": Kind(_contour, _KNOWN_COST, _same_problem),
    "surface": Kind(
        lambda run: SurfacePanel if run.problem and run.problem.size > 1 else None,
        f"two or more parameters, and {_KNOWN_COST}",
        _same_problem,
    ),
    "params": Kind(lambda run: None if run.theta is None else ParamsPanel, "a recorded θ"),
    "update": Kind(
        lambda run: UpdatePanel if isinstance(run, History) else None, "a run that gdanim trained"
    ),
}


class Role(NamedTuple):
    """One panel's place in the scene, before it is built."""

    name: str
    kind: type[Panel]
    runners: Sequence[Runner]
    alone: bool  # whether it shows one run out of several
    peers: Sequence[Runner]  # the runs that set its axes, so that split panels can be compared

    def panel(self, stage: Stage) -> Panel:
        if not self.alone:
            return self.kind(stage, self.runners, self.peers)
        runner = replace(self.runners[0], dashes="-")
        panel = self.kind(stage, [runner], self.peers)
        panel.title, panel.title_colour, panel.is_one_of_several = runner.label, runner.colour, True
        panel.detail = "" if panel.detail in runner.label else panel.detail
        return panel


def _default_panels(runners: Sequence[Runner]) -> tuple[str, ...]:
    able = (
        name for name in ("fit", "contour", "params") if any(KINDS[name].panel_for(r.run) for r in runners)
    )
    return (*list(able)[:1], "cost")


def cast_panels(runners: Sequence[Runner], settings: PictureSettings) -> list[Role]:
    split = settings.split or ()
    names = settings.panels or _default_panels(runners)
    roles = []
    for name in dict.fromkeys((*names, *split)):
        kind = KINDS[name]
        able = [(runner, panel) for runner in runners if (panel := kind.panel_for(runner.run))]
        if not able:
            raise InputError(f"The {name} panel needs {kind.needs}.")
        shown = [runner for runner, _ in able]
        if name not in split and all(kind.can_share(shown[0].run, runner.run) for runner in shown):
            roles.append(Role(name, able[0][1], shown, False, shown))
            continue
        if settings.split == ():
            raise InputError(f"These runs differ in data or cost, so they cannot share a {name} panel.")
        for runner, panel in able:
            peers = [other for other in shown if kind.can_share(runner.run, other.run)]
            roles.append(Role(name, panel, [runner], len(runners) > 1, peers))
    if len(roles) > MAX_PANELS:
        raise InputError(
            f"That is {len(roles)} panels; the limit is {MAX_PANELS}. Use fewer runs or --panels."
        )
    return roles
