"""What the eye sees: the nearest surface behind each pixel, and whether a hill hides a given point."""

import math

import numpy as np
from numpy.typing import NDArray

from gdanim.arrays import Floats, Indices
from gdanim.scene.relief.camera import Camera
from gdanim.scene.relief.heights import ROUNDING, Heights, Singles

PIECES = 224  # straight ones, in a cut through the surface from its front edge to its back
NOTHING = np.iinfo(np.int32).max  # in place of a piece's number
RAY_STEPS = 160
CLEARANCE = 0.006  # of the full height. A path has thickness, so a lower bump does not hide it


def is_hidden(
    heights: Heights, camera: Camera, floor: Floats, height: Floats, steps: int = RAY_STEPS
) -> NDArray[np.bool_]:
    """Whether the line from each point to the eye passes under the surface."""
    climb = math.tan(math.radians(camera.elevation)) / camera.rise
    # No further than across the floor, nor than where the line is above everything; finest near the point.
    reach = min(math.sqrt(2), 1 / max(climb, ROUNDING))
    distances = (reach * np.linspace(0, 1, steps + 1)[1:] ** 1.5).astype(np.float32)
    first, second = (
        np.nan_to_num(start).astype(np.float32)[:, None] - away * distances
        for start, away in zip(floor.T.clip(-1, 1), camera.turn[1].tolist(), strict=True)
    )
    ground, defined = heights.read(first, second, heights.grid, heights.defined)
    is_there = (np.maximum(np.abs(first), np.abs(second)) <= 0.5) & (defined >= 0)
    line = height[:, None] + climb * distances + CLEARANCE
    return np.asarray((is_there & (np.minimum(ground, 1) > line)).any(axis=1))


class Cuts:
    """Upright cuts through the surface, each seen edge on as one column of the picture.

    The camera's page is in pixels. Each cut is a chain of pieces, numbered from the eye.
    """

    def __init__(self, heights: Heights, camera: Camera, columns: Floats) -> None:
        offsets = (columns - camera.centre[0]) / camera.zoom[0]
        near, far = _ends_of_cuts(offsets, camera.turn)
        self._is_on_floor = near < far
        front, depth, right = (each.astype(np.float32)[:, None] for each in (near, far - near, offsets))
        away = front + depth * np.linspace(0, 1, PIECES + 1, dtype=np.float32)
        self._floor = [right * across + away * back for across, back in camera.turn.T.tolist()]
        grids = [heights.grid] if heights.is_whole else [heights.grid, heights.defined]
        height, *defined = heights.read(self._floor[0], self._floor[1], *grids)
        self._height = height
        self._up = camera.centre[1] + away * camera.up_per_depth + height * camera.up_per_height
        # The surface is there where all of these are above zero.
        self._margins = [height + ROUNDING, 1 + ROUNDING - height, defined[0]] if defined else []

    def nearest(self, first_rows: Floats, spacing: float, count: int) -> NDArray[np.int32]:
        """The piece seen at `count` evenly spaced places up each column, or `NOTHING`."""
        ends = (self._up - first_rows.astype(np.float32)[:, None]) / spacing
        start, stop = self._what_remains(ends)
        low, high = (
            np.ceil(pick(start, stop)).clip(0, count).astype(np.int32) for pick in (np.minimum, np.maximum)
        )
        lengths = ((high - low) * self._is_on_floor[:, None]).ravel()
        # Each piece covers a stretch of its column. All the stretches are laid end to end.
        first_places = (low + count * np.arange(len(low))[:, None]).ravel()
        places = np.repeat(first_places - (lengths.cumsum() - lengths), lengths)
        places += np.arange(len(places))
        pieces = np.repeat(np.tile(np.arange(PIECES, dtype=np.int32), len(low)), lengths)
        seen = np.full(len(low) * count, NOTHING, np.int32)
        np.minimum.at(seen, places, pieces)
        return seen.reshape(-1, count)

    def _what_remains(self, ends: Singles) -> tuple[Singles, Singles]:
        """Where each piece starts and stops, without any part that is undefined or out of range."""
        start, stop = ends[:, :-1], ends[:, 1:]
        if not self._margins:
            return start, stop
        first, last = np.zeros_like(start), np.ones_like(start)
        for margin in self._margins:
            before, after = margin[:, :-1], margin[:, 1:]
            crossing = before / np.where(before == after, 1, before - after)
            first = np.where(before < 0, np.maximum(first, np.where(after < 0, 1, crossing)), first)
            last = np.where(after < 0, np.minimum(last, crossing), last)
        last = np.maximum(first, last)
        return start + first * (stop - start), start + last * (stop - start)

    def point_under(self, cuts: Indices, pieces: NDArray[np.int32], rows: Floats) -> list[Singles]:
        """The two floor coordinates and the height of the point at which each piece crosses its row."""
        index = cuts * (PIECES + 1) + pieces
        start, stop = self._up.take(index), self._up.ravel()[1:].take(index)
        share = ((rows.astype(np.float32) - start) / np.where(start == stop, 1, stop - start)).clip(0, 1)
        along = pieces.astype(np.float32) + share
        floor = [
            each[:, 0].take(cuts) + along * ((each[:, -1] - each[:, 0]) / PIECES).take(cuts)
            for each in self._floor
        ]
        near, far = self._height.take(index), self._height.ravel()[1:].take(index)
        return [*floor, near + share * (far - near)]


def _ends_of_cuts(right: Floats, turn: Floats) -> tuple[Floats, Floats]:
    """The depths at which each cut enters and leaves the floor. One that misses it leaves first."""
    across, back = turn[0][:, None], turn[1][:, None]
    back = np.where(np.abs(back) < 1e-9, 1e-9, back)  # a cut along an edge
    one, other = (-0.5 - right * across) / back, (0.5 - right * across) / back
    return np.minimum(one, other).max(axis=0).clip(-1, 1), np.maximum(one, other).min(axis=0).clip(-1, 1)
