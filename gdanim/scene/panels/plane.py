"""The two dimensions of θ that the contour and the surface show, and the part of them in view."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.race import steady
from gdanim.descent.record import Record
from gdanim.scene.artists.trace import spread_rows
from gdanim.scene.layout.ticks import padded
from gdanim.settings import PictureSettings
from gdanim.words.catalogue import Words

RESOLUTION = 50  # two points can be told apart in a view up to this many times as wide as their distance
FIRST_STEPS = 4  # a diverging run is followed over this many times its first step, however slowly it grows
SAME_MINIMUM = 0.02  # of the way that a run has come
FALL = 3  # a run that falls off a landscape is followed for this many reaches
ROOM = 0.4  # around the goal, as a share of the way to it
FLAT = 1e-9  # a direction whose steepness is under this share of the other's


def rows_in_view(run: Record) -> int:
    """How many of a run's θ the axes should make room for: all, unless it leaves for good."""
    theta, problem = run.theta, run.problem
    assert theta is not None
    if len(theta) < 2 or run.converged:
        return len(theta)
    if problem and problem.window and run.ends_below_zero:
        from_centre = np.abs(theta - np.mean(problem.window, axis=1)).max(axis=1)
        outside = from_centre > max(problem.reach(theta[0]), from_centre[0])
    elif not run.runs_away:
        return len(theta)
    elif problem and run.cost[-1] < run.cost[0]:
        outside = np.abs(theta - theta[0]).max(axis=1) > FALL * problem.reach(theta[0])
    else:
        extent = (np.maximum.accumulate(theta) - np.minimum.accumulate(theta)).max(axis=1)
        outside = ~(extent <= _widest_view(run, extent))
    return max(1, int(outside.argmax())) if outside[-1] else len(theta)


def _widest_view(run: Record, extent: Floats) -> float:
    """In which the first steps of a diverging run can still be told apart, and its start from its goal."""
    assert run.theta is not None
    closest = min(np.abs(one - other).max() for one, other in combinations(run.theta[:3], 2))
    lowest = run.snapshot_at(run.iterations[np.nanargmin(run.cost)])  # it may descend before it swings out
    widest = max(RESOLUTION * closest, FIRST_STEPS * extent[max(lowest, 1)])
    return float(min(widest, RESOLUTION * run.problem.reach(run.theta[0])) if run.problem else widest)


def paths_in_view(runs: Sequence[Record]) -> list[Floats]:
    """The θ that set the axes: steady runs' paths, and where every run starts."""
    paths = [run.theta[:1] for run in runs if run.theta is not None]
    for run in steady(runs):
        if run.theta is not None:
            paths.append(run.theta[spread_rows(rows_in_view(run))])
    return paths


def optima_of(runs: Sequence[Record]) -> Floats:
    problem = runs[0].problem
    assert problem is not None
    if problem.table:
        optimum = steady(runs)[0].optimum
        found = [] if optimum is None else [optimum]
    else:
        found = [np.array(point) for point in problem.minima]
        found = found or _places_of_arrival(runs)
    return np.array(found, dtype=float).reshape(-1, problem.size)


def _places_of_arrival(runs: Sequence[Record]) -> list[Floats]:
    """Each once, however many runs end there."""
    places: list[Floats] = []
    for run in runs:
        end = run.theta_at(run.steps)
        near = SAME_MINIMUM * np.abs(end - run.theta_at(0)).max()
        if run.converged and all(np.abs(end - place).max() > near for place in places):
            places.append(end)
    return places


class Plane:
    """θ = origin + u·directions[0] + v·directions[1]. With two parameters, u and v are the parameters."""

    def __init__(self, runs: Sequence[Record], settings: PictureSettings, words: Words) -> None:
        problem = runs[0].problem
        assert problem is not None
        self.problem = problem
        path, optima = np.vstack(paths_in_view(runs)), optima_of(runs)
        self.is_slice = problem.size > 2
        self.origin, self.directions = np.zeros(2), np.eye(2)
        self.names = problem.parameter_names(words.notation)
        if self.is_slice:
            self.origin = optima[0] if len(optima) else path[-1]
            self.directions = _through(path - self.origin)
            self.names = _slice_names(runs, optima, words)
        self.optima = self.project(optima)
        self.ranges = self._ranges(np.vstack([self.project(path), self.optima]), runs)
        # --xlim and --ylim belong to the fit, when there is one.
        owns_limits = not problem.table or "fit" not in (settings.panels or ("fit",))
        limits = (settings.xlim, settings.ylim) if owns_limits else (None, None)
        self.is_fixed = any(limits)
        self.ranges = [given or found for given, found in zip(limits, self.ranges, strict=True)]

    def project(self, thetas: Floats) -> Floats:
        return (thetas - self.origin) @ self.directions.T

    def cost(self, points: Floats) -> Floats:
        cost = self.problem.terrain(self.origin + points @ self.directions)
        return np.where(np.isfinite(cost), cost, np.nan)

    def slope(self, point: Floats, nudges: Floats) -> Floats:
        """Along u and v, over a nudge in each."""
        theta = self.origin + point @ self.directions
        return self.problem.terrain_slope(theta, nudges[:, None] * self.directions)

    def grid(self, ranges: Sequence[tuple[float, float]], side: int) -> tuple[Floats, Floats, Floats]:
        u, v = np.meshgrid(*(np.linspace(low, high, side) for low, high in ranges))
        return u, v, self.cost(np.column_stack([u.ravel(), v.ravel()])).reshape(u.shape)

    def _ranges(self, points: Floats, runs: Sequence[Record]) -> list[tuple[float, float]]:
        problem = self.problem
        if problem.window:
            # A named surface keeps its view, unless runs start or settle outside it, or swing out and back.
            low, high = np.transpose(problem.window)
            kept = [run.theta_at(0) for run in runs]
            for run in steady(runs):
                end = run.theta_at(run.steps)
                if run.theta is not None and (
                    run.status == "converged" or ((low < end) & (end < high)).all()
                ):
                    swing = run.theta.clip(2 * low - high, 2 * high - low)
                    kept += [end, swing.min(axis=0), swing.max(axis=0)]
            wanted = [padded(min(values), max(values)) for values in np.transpose(kept)]
            return [(min(a, c), max(b, d)) for (a, b), (c, d) in zip(problem.window, wanted, strict=True)]
        low, high = points.min(axis=0), points.max(axis=0)
        steepness = problem.steepness(self.directions)
        steepness = np.where(steepness > FLAT * steepness.max(), steepness, steepness.max() or 1)
        # Room on every side of the goal, in proportion to how gently the cost rises there.
        goal = (
            self.optima[0]
            if len(self.optima)
            else points[np.nan_to_num(self.cost(points), nan=np.inf).argmin()]
        )
        room = ROOM * (((high - low) * steepness).max() or steepness.max()) / steepness
        low, high = np.minimum(low, goal - room), np.maximum(high, goal + room)
        return [padded(a, b, 0.1) for a, b in zip(low, high, strict=True)]


def _slice_names(runs: Sequence[Record], optima: Floats, words: Words) -> list[str]:
    """They say how the plane was chosen, and nothing of the paths, which may go any way across it."""
    start, *others = (run.theta_at(0) for run in runs)
    if len(optima) and (start != optima[0]).any() and all(np.array_equal(start, each) for each in others):
        return [words.say("plane.to_optimum"), words.say("plane.sideways")]
    if not others and not len(optima) and runs[0].steps and not runs[0].runs_away:
        return [words.say("plane.to_end"), words.say("plane.sideways")]
    return [words.say("plane.direction", number=number) for number in (1, 2)]


def _through(offsets: Floats) -> Floats:
    """Orthonormal rows: from the start to the origin, then the way the path strays most from that line."""
    along = -offsets[0] if offsets[0].any() else np.eye(offsets.shape[1])[0]
    along = along / np.linalg.norm(along)
    across = np.linalg.svd(offsets - np.outer(offsets @ along, along), full_matrices=False)[2][0]
    basis = np.linalg.qr(np.column_stack([along, across]))[0].T
    return np.asarray(basis * np.where(basis @ (along + across) < 0, -1, 1)[:, None])
