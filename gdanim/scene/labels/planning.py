"""Choosing each label's place for the whole clip at once, so that it seldom has to jump.

Every choice has a price in every frame: for the ink and the labels that it covers, and for not being the
first choice. A jump has a price too. The cheapest way through the frames is found as in Viterbi's algorithm.
"""

import numpy as np

from gdanim.arrays import Floats, Indices, Mask
from gdanim.scene.labels.ink import PERIODS, Ink, MovingInk
from gdanim.scene.labels.label import Label
from gdanim.scene.layout.box import Box

LEFT_OUT = -1  # in place of a choice
INSET = 4.0  # points, between a label and the plot's edge
CLEARANCE = 3.0  # points, between a label and anything else
BESIDE_A_NOTE = 22.0  # more points; nearer, "best fit" and an equation would read as one phrase
DOT_RADIUS = 7.0  # points
AWAY = 25.0  # points; a dot that is nearer to a named point is seen as being at it

# Prices for one frame.
LEAVING_OUT, LEAVING_UNNAMED = 1.5, 2.8  # the second for a run, whose name matters more
COVERING_LABEL, COVERING_DOT = 20.0, 3.5
DOUBTFUL, MISNAMING = 3.0, 12.0
LAST_CHOICE = 0.2  # of anchors, of sides and of gaps; the first is free
PUSHED_IN = 0.012  # for each point that the plot's edge moves it
IMPOSSIBLE = 1e3
END_SHARE = 0.2  # of the clip, that the first and the last frame each count for, since they stay in view
JUMP = 0.04  # for each frame of the clip


class Choices:
    """Every pairing of a label's anchors, sides and gaps."""

    def __init__(self, label: Label, anchors: int) -> None:
        counts = (anchors, len(label.sides), len(label.gaps))
        self.anchor, side, gap = places = np.indices(counts).reshape(3, -1)
        self.prices = LAST_CHOICE * (places.T / counts).sum(axis=1)
        self._sides = np.array(label.sides, float)[side]
        self._offsets = (
            self._sides / np.hypot(*self._sides.T).clip(1)[:, None] * np.array(label.gaps)[gap, None]
        )
        self._is_note = label.is_note

    def corners(
        self, anchors: Floats, sizes: Floats, plot: Box, chosen: slice = slice(None)
    ) -> tuple[Floats, Floats]:
        """The bottom left corner for each choice, inside the plot, and how far it was pushed to be so.

        `anchors` is (…, anchors, 2) and `sizes` is (…, 1, 2), in points.
        """
        low, high = np.array(plot.grown(-INSET)).reshape(2, 2)
        anchors = anchors[..., self.anchor[chosen], :]
        if self._is_note:
            margin = np.array([INSET, 0])
            return low + margin + anchors * (high - low - 2 * margin - sizes), np.zeros(anchors.shape[:-1])
        is_in_view = ((anchors >= low - 2 * INSET) & (anchors <= high + 2 * INSET)).all(
            axis=-1, keepdims=True
        )
        wanted = (
            np.where(is_in_view, anchors, np.nan)
            + self._offsets[chosen]
            + (self._sides[chosen] - 1) / 2 * sizes
        )
        corners = np.maximum(np.minimum(wanted, high - sizes), low)
        return corners, np.abs(corners - wanted).sum(axis=-1)


class Planner:
    """Plans one label after another. Each keeps clear of those before it."""

    def __init__(self, plot: Box, ink: Ink | MovingInk, dots: Floats, marks: int = 0) -> None:
        """`dots` is (frames, dots, 2): the things that move. No label could name the first `marks`."""
        self._plot, self._ink, self._dots, self._marks = plot, ink, dots, marks
        self._taken: list[tuple[Floats, Floats]] = []  # each label's corners in each frame

    def plan(self, label: Label, choices: Choices, anchors: Floats, sizes: Floats) -> Indices:
        """The choice for each frame. `sizes` is NaN in those where the label has no text."""
        frames = len(sizes)
        is_fixed = not callable(label.anchors) and (label.is_note or len(anchors) == 1)
        size = np.nanmax(sizes, axis=0, initial=0)
        low, pushed = choices.corners(anchors, size, self._plot)
        prices = np.broadcast_to(choices.prices + PUSHED_IN * pushed, (frames, len(choices.prices)))
        prices = prices + self._covered(low - CLEARANCE, low + size + CLEARANCE)
        follows = callable(label.anchors)  # a place that only the camera moves is no run's
        if follows:
            prices = prices + DOUBTFUL * self._is_doubtful(anchors[:, choices.anchor], low, low + size)
        elif anchors.shape[1] == 1 and not label.is_note:
            prices = prices + MISNAMING * self._is_taken_for_a_dot(anchors, low + size / 2)
        prices = np.nan_to_num(prices, nan=IMPOSSIBLE)
        leaving_out = IMPOSSIBLE if label.is_essential else LEAVING_UNNAMED if follows else LEAVING_OUT
        prices = np.column_stack([prices, np.full(frames, leaving_out)])
        prices[np.isnan(sizes[:, 0])] = 0
        prices[[0, -1]] *= max(1, END_SHARE * frames)
        chosen = (
            np.full(frames, prices.sum(axis=0).argmin()) if is_fixed else cheapest_way(prices, JUMP * frames)
        )
        chosen[chosen == len(choices.prices)] = LEFT_OUT
        taken = np.broadcast_to(low, (frames, *low.shape[1:]))[np.arange(frames), chosen]
        taken = np.where((chosen == LEFT_OUT)[:, None] | np.isnan(sizes), np.nan, taken)
        apart = np.array([BESIDE_A_NOTE * label.is_note, 0])
        self._taken.append((taken - apart, taken + size + apart))
        return chosen

    def _is_doubtful(self, own: Floats, low: Floats, high: Floats) -> Mask:
        """Whether two dots lie about as near to a label as its own does, so that it could name either."""

        def distance(points: Floats) -> Floats:
            across, up = (
                np.maximum(
                    np.maximum(low[..., axis] - points[..., axis], points[..., axis] - high[..., axis]), 0
                )
                for axis in range(2)
            )
            return np.asarray(np.sqrt(across**2 + up**2))

        dots = self._dots.transpose(1, 0, 2)[self._marks :]
        if len(dots) < 2:
            return np.array(False)
        reach = distance(own) + CLEARANCE
        near = sum(distance(dot[:, None]) <= reach for dot in dots)
        return np.asarray(near > 1)

    def _is_taken_for_a_dot(self, point: Floats, middles: Floats) -> Mask:
        """Whether a dot, away from the fixed point that a label names, is nearer to the label's middle."""
        reach = np.linalg.norm(middles - point, axis=-1)
        is_taken = np.array(False)
        for dot in self._dots.transpose(1, 0, 2)[self._marks :, :, None]:
            is_away = np.linalg.norm(dot - point, axis=-1) > AWAY
            is_taken = is_taken | (is_away & (np.linalg.norm(middles - dot, axis=-1) < reach))
        return is_taken

    def _covered(self, low: Floats, high: Floats) -> Floats:
        frames = len(self._dots)
        prices = self._ink.prices(low, high, np.arange(frames)[:, None] * PERIODS // frames)
        dots = [(dot - DOT_RADIUS / 2, dot + DOT_RADIUS / 2) for dot in self._dots.transpose(1, 0, 2)]
        # x and y are taken apart, since numpy is slow along a last axis of two.
        left, bottom, right, top = (each[..., axis].copy() for each in (low, high) for axis in range(2))
        for others, price in ((self._taken, COVERING_LABEL), (dots, COVERING_DOT)):
            for other_low, other_high in others:
                is_across = (left < other_high[:, :1]) & (other_low[:, :1] < right)
                is_level = (bottom < other_high[:, 1:]) & (other_low[:, 1:] < top)
                prices = prices + price * (is_across & is_level)
        return prices


def cheapest_way(prices: Floats, jump: float) -> Indices:
    """A column for each row, with the least sum of prices when each change of column adds `jump`."""
    totals = prices.copy()
    for row in range(1, len(prices)):
        totals[row] += np.minimum(totals[row - 1], totals[row - 1].min() + jump)
    way = totals.argmin(axis=1)
    for row in reversed(range(len(prices) - 1)):
        if totals[row, way[row + 1]] <= totals[row, way[row]] + jump:
            way[row] = way[row + 1]
    return way
