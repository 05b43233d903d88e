"""The parabola that Newton's method fits to the cost: a curve over one variable, or contours over two."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.anatomy import Anatomy
from gdanim.descent.optimizers.newton import solve
from gdanim.scene.layout.chart import Chart
from gdanim.scene.panels.builtin import BuiltinPanel
from gdanim.scene.panels.workings import NOWHERE, Workings
from gdanim.story.cast import PARABOLA

CURVE_POINTS = 241
AROUND = np.linspace(0, 2 * np.pi, 721)
INNER_RINGS = (2 / 3, 1 / 3)  # of the size of the one through θ
OUTWARDS = np.geomspace(1e-3, 1e3, 361)  # along a hyperbola, from one asymptote to the other
SMALLEST = 14.0  # points; contours that reach no farther are hidden by the dot
AVOIDED_POINTS = 32  # of the outline, that labels keep off
DASHES = (0, (3, 2))  # for one with no bottom
HAS_BOTTOM = ("curve", "bowl")


class Fitted(NamedTuple):
    """J(θ + s) ≈ J(θ) + g·s + ½·s·Hs"""

    kind: str  # as the catalogue's [parabola] has it
    theta: Floats
    hessian: Floats
    gradient: Floats
    centre: Floats  # where it is level; θ if no one point is


def fitted_parabola(panel: BuiltinPanel, chart: Chart) -> "FittedParabola | None":
    """If the panel has one run, by Newton's method. A slice through more parameters would not hold θ."""
    anatomy = panel.run.anatomy
    if (
        panel.is_race
        or not (anatomy and anatomy.plan.optimizer.uses_hessian)
        or anatomy.plan.objective.size > 2
    ):
        return None
    with panel.part(PARABOLA, *panel.styled_runs[0].parts):
        return FittedParabola(panel, chart, anatomy)


class FittedParabola(Workings):
    def __init__(self, panel: BuiltinPanel, chart: Chart, anatomy: Anatomy) -> None:
        super().__init__(panel, chart, anatomy)
        self._fitted = lru_cache(256)(self._fit)
        taken = max(len(panel.peers), 2)  # the runs have the first colours, and the cost is near the second
        stage, colour = panel.stage, (*panel.theme.runs[taken:], panel.theme.ink)[0]
        self._guides = stage.line(chart.axes, color=colour, linewidth=1.3, alpha=0.7)
        self._outline = stage.line(chart.axes, color=colour, linewidth=2.6)
        self._centre = stage.line(chart.axes, color=colour, marker="D", markersize=8, linestyle="")
        panel.mark(self._name, self._anchors, colour=colour, gaps=(7.0,), is_essential=True)
        self._keep_labels_off(lambda moment: self._lines_at(moment)[0], AVOIDED_POINTS)
        panel.pointable(
            PARABOLA, lambda moment: self._centre_of(self._fitted(self._number_at(moment) or 0))[0]
        )

    def _fit(self, number: int) -> Fitted:
        step = self._step(number)
        hessian = np.nan_to_num(self._plan.objective.hessian(step.start), posinf=0, neginf=0)
        shape, direction = solve(hessian, step.gradient, step.start)
        if direction is None or shape == "trough":
            return Fitted("singular", step.start, hessian, step.gradient, step.start)
        if len(hessian) == 1:
            kind = "curve" if shape == "bowl" else "cap"
        else:
            kind = "bowl" if shape == "bowl" else "saddle" if np.linalg.det(hessian) < 0 else "dome"
        return Fitted(kind, step.start, hessian, step.gradient, step.start - direction)

    def _fitted_at(self, moment: float) -> Fitted | None:
        number = self._number_at(moment)
        return None if number is None else self._fitted(number)

    def _name(self, moment: float) -> str:
        fitted = self._fitted_at(moment)
        return self._panel.say(f"parabola.{fitted.kind}") if fitted else ""

    def _anchors(self, moment: float) -> Floats:
        fitted = self._fitted_at(moment)
        is_singular = fitted is not None and fitted.kind == "singular"
        return self._anchors_among(
            self._centre_of(fitted) if fitted and is_singular else self._lines_at(moment)[0]
        )

    def _heights(self, fitted: Fitted, x: Floats) -> Floats:
        offsets = x - fitted.theta[0]
        rises = fitted.gradient[0] * offsets + fitted.hessian[0, 0] * offsets**2 / 2
        return np.asarray(self._plan.objective.terrain(fitted.theta[None])[0] + rises)

    def _centre_of(self, fitted: Fitted) -> Floats:
        centre = fitted.centre
        return (centre if len(centre) == 2 else np.append(centre, self._heights(fitted, centre)))[None]

    def _lines_at(self, moment: float) -> tuple[Floats, Floats]:
        """The outline and its fainter guides, as rows of x and y with NaN between the strokes."""
        fitted = self._fitted_at(moment)
        if fitted is None or fitted.kind == "singular":
            return NOWHERE, NOWHERE
        with np.errstate(all="ignore"):
            if len(fitted.theta) == 1:
                return self._curve(fitted)
            outline, guides = _contours(fitted)
            is_seen = np.fmax.reduce(self._apart(outline, fitted.centre)) > SMALLEST
        return (outline, guides) if is_seen else (NOWHERE, NOWHERE)

    def _curve(self, fitted: Fitted) -> tuple[Floats, Floats]:
        """With a plumb line from its turning point to the cost. Only the part in view is worked out."""
        (left, bottom), (right, top) = np.sort(self._chart.view, axis=0)
        ((centre, level),) = self._centre_of(fitted)
        half_width = np.sqrt(2 * max(top - level, level - bottom) / abs(fitted.hessian[0, 0]))
        x = np.linspace(max(centre - half_width, left), min(centre + half_width, right), CURVE_POINTS)
        on_cost = self._plan.objective.terrain(fitted.centre[None])[0]
        plumb = np.array([(centre, level), (centre, on_cost)]).clip((-np.inf, bottom), (np.inf, top))
        return np.column_stack([x, self._heights(fitted, x)]), plumb

    def update(self, moment: float) -> None:
        fitted, (outline, guides) = self._fitted_at(moment), self._lines_at(moment)
        self._outline.set_data(outline.T)
        self._guides.set_data(guides.T)
        self._centre.set_data((self._centre_of(fitted) if fitted and len(outline) > 1 else NOWHERE).T)
        for line in (self._outline, self._guides):
            line.set_linestyle("-" if fitted and fitted.kind in HAS_BOTTOM else DASHES)


def _contours(fitted: Fitted) -> tuple[Floats, Floats]:
    """The contour through θ. Its guides are smaller ellipses, or a hyperbola's asymptotes."""
    bends, axes = np.linalg.eigh(fitted.hessian)
    # In these coordinates the parabola is ±u² ± v².
    to_plane = axes.T / np.sqrt(np.abs(bends))[:, None]
    u, v = (fitted.theta - fitted.centre) @ axes * np.sqrt(np.abs(bends))
    radius = np.hypot(u, v)
    if fitted.kind == "saddle":  # (u + v)(u − v) is the same all along
        sums = radius * OUTWARDS
        differences = (u * u - v * v) / sums
        branch = np.column_stack([sums + differences, sums - differences]) / 2
        outline = [branch, -branch]
        guides = [sums[-1] * np.array([way, -way]) for way in np.array([(1, 1), (1, -1)])]
    else:
        outline = [radius * np.column_stack([np.cos(AROUND), np.sin(AROUND)])]
        guides = [share * outline[0] for share in INNER_RINGS]
    return fitted.centre + _joined(outline) @ to_plane, fitted.centre + _joined(guides) @ to_plane


def _joined(strokes: list[Floats]) -> Floats:
    return np.vstack([part for stroke in strokes for part in (stroke, NOWHERE)])
