"""A function of x, or of x and y, to descend on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gdanim.dataset import Floats, Indices
from gdanim.errors import InputError

DOUBLINGS = 50  # of the distance, in a search downhill; 2⁵⁰ is about as far as a float can count in ones


@dataclass(frozen=True, eq=False)
class Landscape:
    """The function and its gradient take one argument per variable. Outside the domain both are NaN."""

    name: str  # as the title shows it
    function: Callable[..., Any]  # takes arrays
    slope: Callable[[Floats], Any]
    size: int
    identity: object  # equal for two landscapes of the same function
    default_start: tuple[float, ...] | None = None
    window: tuple[tuple[float, float], ...] | None = None  # the range of each variable that shows it well
    minima: tuple[tuple[float, ...], ...] = ()
    stem: str = "landscape"  # default outputs are named after it
    notes: Sequence[str] = ()  # may grow while the function is used
    l1 = None

    @property
    def objective(self) -> "Landscape":
        return self

    @property
    def names(self) -> list[str]:
        return ["x", "y"][: self.size]

    def is_same(self, other: object) -> bool:
        return isinstance(other, Landscape) and self.identity == other.identity

    def start(self, init: str | Sequence[float] | None, seed: int) -> Floats:
        if init == "zeros":
            return np.zeros(self.size)
        if init == "random":
            low, high = np.array(self.window or [(0, 1)] * self.size, dtype=float).T
            return np.asarray(low + (high - low) * np.random.RandomState(seed).rand(self.size))
        init = self.default_start if init is None else init
        if init is None or len(init) != self.size:
            raise InputError(f"Give the start as --start {','.join(self.names).upper()}.")
        return np.array(init, dtype=float)

    def cost(self, thetas: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return np.asarray(self.function(*thetas.T), dtype=float) + np.zeros(len(thetas))

    terrain = cost

    def gradient(self, theta: Floats, rows: Indices | None = None) -> Floats:
        if not np.isfinite(theta).all():
            return np.full(self.size, np.nan)
        with np.errstate(all="ignore"):
            return np.asarray(self.slope(theta), dtype=float).reshape(self.size)

    def reach(self, start: Floats) -> float:
        """A guess at how far there is to go."""
        if self.window:
            return max(high - low for low, high in self.window) / 2
        return max(float(np.abs(start).max()), float(np.abs(self.foot_of_slope(start) - start).max()), 1.0)

    def foot_of_slope(self, start: Floats) -> Floats:
        """Roughly where a straight walk downhill ends. The start itself if it is close by, or never comes."""
        slope = self.gradient(start)
        if not (np.isfinite(slope).all() and slope.any()):
            return start
        stride = -slope / np.abs(slope).max() * max(np.abs(start).max(), 1.0)
        foot, lowest = start, self.cost(start[None])[0]
        for doubling in range(1, DOUBLINGS):
            point = start + stride * 2**doubling
            cost = self.cost(point[None])[0]
            if cost > lowest:
                return foot
            if not np.isfinite(cost):
                break
            foot, lowest = point, cost
        return start

    def _basin(self, start: Floats) -> Floats:
        """The start, and the points of a nearby grid that it reaches without climbing above itself."""
        reach, count = self.reach(start), 41 if self.size == 2 else 401
        ranges = self.window or [(centre - 1.5 * reach, centre + 1.5 * reach) for centre in start]
        grid = np.stack(np.meshgrid(*(np.linspace(low, high, count) for low, high in ranges)), axis=-1)
        points = grid.reshape(-1, self.size)
        low_ground = (self.cost(points) <= self.cost(start[None])).reshape(-1, count)
        reached = np.zeros_like(low_ground)
        reached.flat[np.abs(points - start).sum(axis=1).argmin()] = True
        for _ in range(2 * count):
            framed = np.pad(reached, 1)
            rows = framed[:-2] | framed[1:-1] | framed[2:]
            reached = (rows[:, :-2] | rows[:, 1:-1] | rows[:, 2:]) & low_ground
        return np.vstack([start, points[reached.ravel()]])

    def curvature_below(self, start: Floats) -> tuple[float, float]:
        """The largest curvature in the start's basin, and the least at its foot."""
        points = self._basin(start)
        h = self.reach(start) / 50  # wide enough for a kink to count as a tight curve

        def second_difference(a: Floats, b: Floats) -> Floats:
            return np.sum(
                [s * t * self.cost(points + s * a + t * b) for s in (1, -1) for t in (1, -1)], axis=0
            )

        steps = np.eye(self.size) * h / 2
        with np.errstate(all="ignore"):
            hessians = np.array([[second_difference(a, b) for b in steps] for a in steps]).T / h**2
        known = np.isfinite(hessians).all(axis=(1, 2))
        if not known.any():
            return 0.0, 0.0
        bends = np.linalg.eigvalsh(hessians[known])
        # Only upward bends make a step overshoot; a downward one at the start sets the pace of a fall.
        largest = max(float(bends.max()), float(np.abs(bends[0]).max()))
        return largest, min(largest, float(np.abs(bends[self.cost(points[known]).argmin()]).min()))
