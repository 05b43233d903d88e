"""Where a scene can be touched: the plots on which a click sets the start, or edits a point."""

import math

import numpy as np

from gdanim.scene.panels.base import Panel
from gdanim.scene.panels.boundary import BoundaryPanel
from gdanim.scene.panels.contour import ContourPanel
from gdanim.scene.panels.curve import CurvePanel
from gdanim.scene.panels.tangent import TangentPanel
from gdanim.scene.scene import Scene
from gdanim.studio.edits import can_edit
from gdanim.studio.messages import Message

START_DIGITS = 4
FINEST_SHARE = 1e-3  # of an axis, which is about a pixel


def _use_of(panel: Panel) -> str | None:
    if isinstance(panel, ContourPanel | TangentPanel):
        return "start"
    if isinstance(panel, CurvePanel | BoundaryPanel):
        is_whole = len(panel.dataset.features) == len(panel.run.probes.columns)
        return "points" if is_whole and can_edit(panel.dataset) else None
    return None


def _axis(limits: tuple[float, float]) -> Message:
    decimals = max(0, -math.floor(math.log10(FINEST_SHARE * abs(limits[1] - limits[0]))))
    return {"low": float(limits[0]), "high": float(limits[1]), "decimals": decimals}


def plots_in(scene: Scene) -> list[Message]:
    """As of the last frame painted. A box is in shares of the picture, from its top left corner."""
    plots = []
    for index, panel in enumerate(scene.panels):
        if (use := _use_of(panel)) and panel.axes.get_visible():
            box = panel.axes.get_position()
            plots.append(
                {
                    "index": index,
                    "use": use,
                    "box": {"left": box.x0, "top": 1 - box.y1, "width": box.width, "height": box.height},
                    "x": _axis(panel.axes.get_xlim()),
                    "y": _axis(panel.axes.get_ylim()),
                }
            )
    return plots


def points_in(scene: Scene, rows: list[int] | None) -> Message | None:
    """Each row's number, its place on the plot, and its class."""
    panel = next((each for each in scene.panels if _use_of(each) == "points"), None)
    if panel is None:
        return None
    run = panel.runs[-1]
    assert run.dataset is not None
    x, y = run.dataset.x, run.dataset.y
    has_two_features, classes = x.shape[1] == 2, run.dataset.target.labels
    heights = x[:, 1] if has_two_features else run.scores.levels[y.astype(int)] if run.scores else y
    numbers = range(len(y)) if rows is None else rows
    return {
        "rows": list(zip(numbers, x[:, 0].tolist(), heights.tolist(), y.tolist(), strict=True)),
        "classes": classes,
        "moves_up": has_two_features or not classes,
    }


def start_at(scene: Scene, index: int, point: list[float]) -> str | None:
    """The --start that a point on a plot stands for, unless the plot has gone since it was clicked."""
    if index >= len(scene.panels) or _use_of(scene.panels[index]) != "start":
        return None
    panel, theta = scene.panels[index], np.array(point[:1], dtype=float)
    if isinstance(panel, ContourPanel):
        theta = panel.plane.origin + np.array(point, dtype=float) @ panel.plane.directions
        if panel.plane.is_slice:
            return ",".join(f"{value:.{START_DIGITS}g}" for value in theta)
    return ",".join(f"{value:.15g}" for value in theta)
