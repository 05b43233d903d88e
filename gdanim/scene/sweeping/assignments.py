"""Which panels a sweep has. Those that show a run's course give way to ones that show all of it at once."""

from dataclasses import replace

import numpy as np

from gdanim.descent.race import steady
from gdanim.descent.record import Record
from gdanim.errors import InputError
from gdanim.registries import PANELS
from gdanim.scene.assignments import Assignment, assign_runs
from gdanim.scene.panels.base import Panel
from gdanim.scene.panels.boundary import BoundaryPanel
from gdanim.scene.panels.contour import ContourPanel
from gdanim.scene.panels.cost import CostPanel
from gdanim.scene.panels.curve import CurvePanel
from gdanim.scene.panels.params import ParamsPanel
from gdanim.scene.panels.tangent import TangentPanel
from gdanim.scene.run_styles import StyledRun
from gdanim.scene.sweeping.costs import SweptCost
from gdanim.scene.sweeping.fits import SweptBoundary, SweptCurve
from gdanim.scene.sweeping.paths import SweptContour, SweptTangent
from gdanim.scene.sweeping.weights import SweptWeights
from gdanim.settings import PictureSettings
from gdanim.sweeps.reel import Reel

WHOLE_RUN: dict[object, type[Panel]] = {
    CurvePanel: SweptCurve,
    BoundaryPanel: SweptBoundary,
    ContourPanel: SweptContour,
    TangentPanel: SweptTangent,
    CostPanel: SweptCost,
    ParamsPanel: SweptWeights,
}
CALM_SHARE = 0.8
OF_THETA = ("contour", "params", "network")


def assign_sweep(reel: Reel, styled_run: StyledRun, settings: PictureSettings) -> list[Assignment]:
    panels = settings.panels or _default_panels(reel)
    _check(reel, panels, settings)
    assignments = assign_runs([styled_run], replace(settings, panels=panels))
    swept = []
    for each in assignments:
        source = WHOLE_RUN.get(each.source, each.source) if isinstance(each.source, type) else each.source
        swept.append(each._replace(source=source, peers=_peers_for(source, reel)))
    return swept


def _peers_for(source: object, reel: Reel) -> list[Record]:
    """The runs that set a panel's axes."""
    sweep = reel.sweep
    if source not in (SweptContour, SweptTangent):
        return [reel] if sweep.changes_model else [reel, sweep[0]]
    # The few that swing widest may leave the view, or the others would be lost in it.
    extents = {run: np.ptp(np.asarray(run.theta), axis=0).max() for run in steady(sweep)}
    best = None if reel.outcomes.best is None else sweep[reel.outcomes.best]
    widest = max(np.quantile(list(extents.values()), CALM_SHARE), extents[best] if best else 0)
    calm = [run for run in extents if extents[run] <= widest]
    return [replace(calm[0], problem=reel.problem), *calm]


def _default_panels(reel: Reel) -> tuple[str, ...]:
    sweep = reel.sweep
    main = "fit" if PANELS["fit"].class_for(reel) else "contour"
    if len(sweep.scales) > 1:
        return (main, "sweep")
    if sweep.changes_penalty and reel.theta is not None:
        return (main, "sweep", "params")
    shows_the_way = reel.dataset is None or reel.probes.kind == "curve"
    return (main, "sweep") if sweep.changes_model or shows_the_way else (main, "cost", "sweep")


def _check(reel: Reel, panels: tuple[object, ...], settings: PictureSettings) -> None:
    follows_a_step = {
        "the surface panel": "surface" in panels,
        "the update panel": "update" in panels,
        "--anatomy": settings.anatomy,
        f"--camera {settings.camera}": settings.camera != "fixed",
        "--split": bool(settings.split),
        "--every": bool(settings.every),
    }
    for name, is_asked in follows_a_step.items():
        if is_asked:
            raise InputError(f"Each frame of a sweep is a whole run, so it cannot have {name}.")
    if reel.theta is None and (names := [name for name in panels if name in OF_THETA]):
        raise InputError(f"θ means something else in each run of this sweep, so it has no {names[0]} panel.")
    if "params" in panels and len(reel.sweep.scales) > 1:
        raise InputError("The params panel draws each weight against one swept setting, and there are two.")
