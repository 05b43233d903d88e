"""Newton's method: step to where the parabola that fits the cost here is level."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.optimizers.optimizer import Optimizer, Step
from gdanim.models.objective import Objective
from gdanim.words.catalogue import Message, in_symbols, message

FLAT = 1e-14  # a curvature under this share of the largest is zero but for rounding
SLOPING = 1e-7  # along a flat direction, a slope over this share of the gradient's terms is no rounding
FAINT = 1e-10  # of the largest curvature; dividing by less would give a step of no use
STEP_CAP = 100  # at rate 1, it arrives well within these or not at all

# A bowl has a lowest point, a trough a level floor, and a ramp a floor that slopes. The rest are indefinite.
Shape = Literal["bowl", "trough", "ramp", "indefinite"]


class Solution(NamedTuple):
    shape: Shape
    direction: Floats | None  # d with Hd = g, if there is one


def solve(hessian: Floats, gradient: Floats, theta: Floats) -> Solution:
    """Where H is singular, d leaves the flat directions alone."""
    # Dividing by these keeps a parameter's unit from passing for flatness.
    units = np.sqrt(np.abs(np.diag(hessian)))
    units[units == 0] = 1.0
    bends, axes = np.linalg.eigh(hessian / units / units[:, None])
    slopes = (gradient / units) @ axes
    is_flat = np.abs(bends) <= FLAT * len(bends) * np.abs(bends).max()
    terms = np.linalg.norm(slopes) + np.linalg.norm(np.abs(hessian) @ np.abs(theta) / units)
    if np.linalg.norm(slopes[is_flat]) > SLOPING * terms:
        return Solution("ramp", None)
    direction = axes[:, ~is_flat] @ (slopes[~is_flat] / bends[~is_flat]) / units
    if (bends[~is_flat] < 0).any():
        return Solution("indefinite", direction)
    return Solution("trough" if is_flat.any() else "bowl", direction)


class Log(NamedTuple):
    """What it has met, which changes no step."""

    steps: int
    first_at: Mapping[str, int]  # the first step at which each thing happened

    def after(self, event: str | None) -> "Log":
        steps = self.steps + 1
        return Log(steps, {event: steps, **self.first_at} if event else self.first_at)


@dataclass(frozen=True)
class Newton(Optimizer):
    """θ ← θ − α·H⁻¹g, where H is the Hessian. It heads for a peak or a saddle as readily as for a minimum."""

    direction = in_symbols("H⁻¹∇{J}")
    rescales = True
    uses_hessian = True

    def step(
        self, theta: Floats, gradient: Floats, lr: float, state: Log | None, objective: Objective
    ) -> Step:
        log = state or Log(0, {})
        if not gradient.any():
            return Step(theta, lr, log.after(None), parts={"newton": gradient})
        hessian = objective.hessian(theta) if np.isfinite(gradient).all() else None
        if hessian is None or not np.isfinite(hessian).all():
            return Step.blocked_by("no_hessian", theta)
        direction, event = self._direction(hessian, gradient, theta)
        if direction is None:
            return Step.blocked_by("singular", theta)
        return Step(theta - lr * direction, lr, log.after(event), parts={"newton": direction})

    def _direction(
        self, hessian: Floats, gradient: Floats, theta: Floats
    ) -> tuple[Floats | None, str | None]:
        """With what is worth telling about it."""
        shape, direction = solve(hessian, gradient, theta)
        if shape == "indefinite" and direction is not None:
            return direction, "uphill" if gradient @ direction < 0 else "indefinite"
        return direction, "trough" if shape == "trough" else None

    def default_rate(self, objective: Objective, start: Floats, batch_size: int | None) -> float:
        return 1.0

    def stable_limit(self, curvature: float) -> float:
        return 2.0

    def step_cap(self, lr: float) -> float:
        return STEP_CAP / min(lr, abs(2 - lr) or 1, 1)  # near a minimum, a step leaves |1 − α| of the way

    def for_searching(self) -> Optimizer:
        return DownhillNewton()

    def remarks(self, state: Log | None) -> list[Message]:
        first_at = dict(state.first_at) if state else {}
        if "uphill" in first_at:  # which says the same, and more
            first_at.pop("indefinite", None)
        return [message(f"newton.{event}", step=step) for event, step in first_at.items()]


@dataclass(frozen=True)
class DownhillNewton(Newton):
    """A search needs a way down. Where the parabola has no bottom, each curvature is taken as upward: |H|."""

    def _direction(
        self, hessian: Floats, gradient: Floats, theta: Floats
    ) -> tuple[Floats | None, str | None]:
        shape, direction = solve(hessian, gradient, theta)
        if shape in ("bowl", "trough"):
            return direction, "trough" if shape == "trough" else None
        bends, axes = np.linalg.eigh(hessian)
        largest = np.abs(bends).max()
        bends = np.where(np.abs(bends) > FAINT * largest, np.abs(bends), largest or 1.0)
        direction = axes @ (gradient @ axes / bends)
        return direction, "turned" if shape == "indefinite" else "ramp"

    def direction_until(self, state: Log | None) -> Message:
        met = state.first_at if state else {}
        if "ramp" in met:
            return in_symbols("d")
        return in_symbols("|H|⁻¹∇{J}") if "turned" in met else self.direction

    def step_cap(self, lr: float) -> float:
        return STEP_CAP * 3 / min(lr, 1)  # its steps may be shortened
