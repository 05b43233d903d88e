"""The cost over two parameters, in three dimensions.

The view never turns, so the surface is projected once, onto plain axes, and only the paths move.
"""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgb

from gdanim.arrays import Floats
from gdanim.descent.record import Record
from gdanim.scene.artists.trace import FAR, Trace, spread_rows
from gdanim.scene.layout.text import LEADING, Box
from gdanim.scene.layout.ticks import Axis, ticks_for
from gdanim.scene.panels.base import Panel
from gdanim.scene.panels.terrain import TerrainPanel
from gdanim.scene.theme import blend
from gdanim.story.frame import Frame

SIDE = 33
STEEP_WALLS = 9  # if the highest cost is this many times the typical one, height is to a log scale
KNEE = 8  # that scale is linear below the typical cost over this
FLOOR_SHARE, VALLEY_FLOOR_SHARE = 0.56, 0.76  # of the picture's height; a valley is seen from higher up
# Degrees by which the front corner is turned: with even edges, with the left or right one lower, in a valley.
EVEN_TURN, LEFT_TURN, RIGHT_TURN, VALLEY_TURN = 36, 24, 66, 20
EVEN_EDGES = 0.2  # of the height
SHADES = 16  # few, to leave a GIF colours to spare
PIECES_PER_UNIT, MOST_PER_STEP, MOST_PIECES = 30, 24, 900  # that a path is cut into, to lie on the surface
_CORNERS = np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])


class SurfacePanel(TerrainPanel):
    title_key = "panel.surface"
    needs = f"two or more parameters, and {TerrainPanel.needs}"

    @classmethod
    def class_for(cls, run: Record) -> type[Panel] | None:
        return cls if run.problem and run.problem.size > 1 else None

    def prepare(self) -> None:
        super().prepare()
        self._u, self._v, self._cost = self.plane.grid(self.plane.ranges, SIDE)
        known = self._cost[~np.isnan(self._cost)] if not np.isnan(self._cost).all() else np.zeros(1)
        self._lowest, self._rise = known.min(), np.ptp(known) or 1.0
        typical = np.median(known) - self._lowest
        # Walls that dwarf the valley are drawn to a log scale.
        self._knee = typical / KNEE if 0 < typical < self._rise / STEEP_WALLS else None
        self._floor_share = VALLEY_FLOOR_SHARE if self._knee else FLOOR_SHARE
        self.detail = ", ".join(
            filter(None, [self.detail, self.say("detail.log_height") if self._knee else ""])
        )

    def _height(self, cost: Floats) -> Floats:
        above = cost - self._lowest
        if self._knee is None:
            return np.asarray(above / self._rise)
        return np.asarray(np.log1p(np.maximum(above, 0) / self._knee) / np.log1p(self._rise / self._knee))

    def _floor(self, points: Floats) -> Floats:
        """(u, v) to the view's (right, away), each from −1 to 1."""
        low, high = np.transpose(self.plane.ranges)
        return np.asarray(((points - low) / (high - low) * 2 - 1) @ self._turn)

    def _project(self, floor: Floats, height: Floats | float) -> Floats:
        up = (floor[..., 1] + 1) / 2 * self._floor_share + height * (1 - self._floor_share)
        return np.stack([(floor[..., 0] + 1) / 2, up], axis=-1) * self._size + self._corner

    def _on_surface(self, points: Floats) -> Floats:
        low, high = np.transpose(self.plane.ranges)
        inside = ((low <= points) & (points <= high)).all(axis=1)
        return self._project(
            self._floor(points), np.where(inside, self._height(self.plane.cost(points)), np.nan)
        )

    def build(self, axes: Axes, runs: Sequence[Record]) -> None:
        stage, box = self.stage, self.box
        axes.set_axis_off()
        axes.set(xlim=(box.left, box.right), ylim=(box.bottom, box.top))
        heights = self._height(self._cost)
        self._choose_angle(heights)
        self._with_ticks = box.width > 230 and box.height > 170
        line = stage.typesetter.smallest * LEADING
        side, below = (1.7 * line, 0.9 * line) if self._with_ticks else (line, 0.5 * line)
        width, height = box.width - 2 * side, box.height - below - 4
        self._size = np.array([min(width, 1.9 * height), min(height, 1.3 * width)])
        self._corner = np.array([box.left + side, box.bottom + below]) + ((width, height) - self._size) / 2
        self._draw_floor(axes, box)
        self._draw_surface(axes, heights)
        for text in axes.texts:  # or a closer view would spill them over other panels
            text.set_clip_on(True)
        axes.plot(*self._on_surface(self.optima).T, **self.star, zorder=3)
        paths = [
            (*self._path(styled_run.run), stage.path(axes, styled_run, self.path_width, self.is_race))
            for styled_run in self.styled_runs
        ]
        self._ends = [times[-1] for times, _, _ in paths]
        self._traces = [
            Trace(*path, stage.dot(axes, r)) for path, r in zip(paths, self.styled_runs, strict=True)
        ]

    def _choose_angle(self, heights: Floats) -> None:
        """Look from a low corner, into the valley, with the runs coming towards the eye."""
        half = SIDE // 2
        quarters = [
            heights[:half, :half],
            heights[:half, -half:],
            heights[-half:, -half:],
            heights[-half:, :half],
        ]
        lead = self.peers[0]
        way = np.sign(
            np.diff(self.plane.project(np.array([lead.theta_at(0), lead.theta_at(lead.steps)])), axis=0)
        )
        self._front = int(np.argmin([np.nan_to_num(q).mean() for q in quarters] - 0.01 * _CORNERS @ way[0]))
        # Of that corner's two edges, the lower faces the eye more squarely, so that no wall hides the floor.
        edges = [
            np.nan_to_num(edge).mean() for edge in (heights[0], heights[:, -1], heights[-1], heights[:, 0])
        ]
        lean = edges[self._front] - edges[self._front - 1]
        turn = np.radians(EVEN_TURN if abs(lean) < EVEN_EDGES else LEFT_TURN if lean < 0 else RIGHT_TURN)
        if self._knee:  # seen from high above, it reads best the same way up as its contours
            self._front, turn = 0, np.radians(VALLEY_TURN)
        angle = turn - self._front * np.pi / 2
        self._turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        self._turn /= np.cos(turn) + np.sin(turn)

    def _draw_surface(self, axes: Axes, heights: Floats) -> None:
        def quads(grid: Floats) -> Floats:
            corners = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=2)
            return corners.reshape(-1, 4, *grid.shape[2:])

        floor, height = quads(self._floor(np.stack([self._u, self._v], axis=-1))), quads(heights)
        order = np.argsort(-floor[..., 1].mean(axis=1), kind="stable")  # far ones first
        order = order[~np.isnan(height[order]).any(axis=1)]
        floor, height = floor[order], height[order]
        # Lit from the left: slopes that face away are shaded.
        tilt = (
            ((floor[..., 0] - floor[..., 0].mean(axis=1, keepdims=True)) * height).sum(axis=1) * SIDE**2 / 3
        )
        share = (0.12 + 0.8 * height.mean(axis=1) - 0.22 * np.tanh(tilt)).clip(0, 1)
        low, high = (
            np.array(to_rgb(self.theme.relief[0])),
            to_rgb(blend(self.theme.relief[1], self.theme.points, 0.4)),
        )
        faces = low + np.outer((share * SHADES).round() / SHADES, high - low)
        edges = faces + 0.16 * (to_rgb(self.theme.ink) - faces)
        mesh = PolyCollection(
            list(self._project(floor, height)), facecolors=faces, edgecolors=edges, linewidths=0.5, zorder=2
        )
        axes.add_collection(mesh, autolim=False)

    def _draw_floor(self, axes: Axes, box: Box) -> None:
        theme, size = self.theme, self.stage.typesetter.smallest
        corners = np.roll(_CORNERS, -self._front, axis=0)  # front, right, back, left
        front, right, back, left = self._project(corners @ self._turn, 0.0)
        post = self._project(corners[3] @ self._turn, 1.0)
        axes.plot(
            *np.transpose([left, back, right, front, left, post]), color=theme.rule, linewidth=1, zorder=1
        )
        axes.text(post[0] - 4, post[1], self.notation.J, size=size, ha="right", va="top")
        names = [self.say("axis.along"), self.say("axis.across")] if self.plane.is_slice else self.plane.names
        for end, sign, align in ((1, 1, "left"), (3, -1, "right")):
            which = int(corners[0, 0] == corners[end, 0])  # the parameter that changes along this edge
            low, high = self.plane.ranges[which]
            far = right if end == 1 else left
            name = names[which]
            marks = (
                ticks_for(Axis(low, high), 4 if abs(far[1] - front[1]) > 55 else 3)
                if self._with_ticks
                else []
            )
            shares = [
                ((value - low) / (high - low) - (corners[0, which] + 1) / 2) * corners[end, which]
                for value, _ in marks
            ]
            widest = 0.0
            for share, (_, text) in zip(shares, marks, strict=True):
                x, y = front + share * (far - front) + (3 * sign, -2)
                width = self.stage.typesetter.width(text, size)
                if 0.08 < share < 0.95 and box.left < x + sign * width < box.right:
                    axes.text(x, y, text, size=size, color=theme.muted, ha=align, va="top")
                    widest = max(widest, width)
            x, y = (
                front
                + 0.55 * (far - front)
                + (sign * (4 + 0.7 * widest), -(2 + size * LEADING * bool(widest)))
            )
            width = self.stage.typesetter.width(name, size)
            x = min(x, box.right - width) if sign > 0 else max(x, box.left + width)
            axes.text(x, max(y, box.bottom + size * LEADING), name, size=size, ha=align, va="top")

    def _path(self, run: Record) -> tuple[Floats, Floats]:
        """Long steps are cut short, so that the line lies on the surface rather than cutting through it."""
        assert run.theta is not None
        rows = spread_rows(len(run.theta))
        times, points = run.snapshots[rows].astype(float), self.plane.project(run.theta[rows])
        if run.runs_away:  # far outside, a swing across the view is lost in rounding
            near = np.append(np.abs(self._floor(points)).max(axis=1) < 2 * FAR, False).argmin() + 1
            times, points = times[:near], points[:near]
        lengths = np.linalg.norm(np.diff(self._floor(points), axis=0), axis=1)
        pieces = np.nan_to_num(lengths * PIECES_PER_UNIT).clip(1, MOST_PER_STEP)
        pieces = np.maximum(pieces * min(1, MOST_PIECES / max(pieces.sum(), 1)), 1).astype(int)
        knots = np.append(0, pieces.cumsum())
        fine = np.column_stack(
            [np.interp(np.arange(knots[-1] + 1), knots, each) for each in (times, *points.T)]
        )
        return fine[:, 0], self._on_surface(fine[:, 1:])

    def update(self, frame: Frame) -> None:
        moment = frame.iteration
        heads = self._on_surface(
            self.plane.project(np.array([r.run.theta_at(moment) for r in self.styled_runs]))
        )
        for styled_run, trace, head, end in zip(
            self.styled_runs, self._traces, heads, self._ends, strict=True
        ):
            trace.update(moment, head * np.nan if styled_run.run.runs_away and moment > end else head)
