"""How large a surface is drawn in its cell, from each angle that it is seen from."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gdanim.arrays import Floats
from gdanim.scene.layout.box import Box
from gdanim.scene.relief.camera import CORNERS, Camera
from gdanim.scene.relief.heights import Heights
from gdanim.scene.relief.rulers import Draughtsman

FITTING_ROUNDS = 5
INSET = 6.0  # points kept clear inside the cell, for the marks on the surface's edge
COMPASS = range(0, 360, 15)  # the azimuths that are tried, for a surface that will turn


class Framing:
    """The surface, its floor and its rulers just fill the cell, and its size changes smoothly with the angle.

    `cameras` are those that it will stop at. One that orbits gets the room of a whole turn, to keep one size.
    """

    def __init__(
        self, draughtsman: Draughtsman, heights: Heights, cameras: Sequence[Camera], orbits: bool
    ) -> None:
        self.draughtsman, self._orbits, self._rise = draughtsman, orbits, cameras[0].rise
        if orbits:
            cameras = [replace(camera, azimuth=azimuth) for camera in cameras for azimuth in COMPASS]
        self.turns = turns = len(cameras) > 1
        self._floor, self._heights = _outermost(heights, cameras, turns)
        self._room = draughtsman.cell.grown(-INSET)
        if turns:
            self.draughtsman = draughtsman.for_turning()
            self._room = self._room.within(self.draughtsman.free_box)
        self._make_room(cameras)
        if turns:
            self.draughtsman = self.draughtsman.with_ticks_for([self._fitted(each) for each in cameras])

    def camera(self, elevation: float, azimuth: float) -> Camera:
        return self._fitted(Camera(elevation, azimuth, self._rise))

    def _fitted(self, camera: Camera) -> Camera:
        seen_by = replace(camera, azimuth=0.0) if self._orbits else camera
        return replace(seen_by.fitted(*self._reach(), self._room), azimuth=camera.azimuth)

    def _reach(self) -> tuple[Floats, Floats]:
        """In an orbit, each point comes to lie in every direction from the centre."""
        if not self._orbits:
            return self._floor, self._heights
        radii, directions = np.hypot(*self._floor.T), np.vstack([np.eye(2), -np.eye(2)])
        return np.vstack([np.outer(radii, each) for each in directions]), np.tile(self._heights, 4)

    def _make_room(self, cameras: Sequence[Camera]) -> None:
        inwards = np.array([1, 1, -1, -1])
        for _ in range(FITTING_ROUNDS):
            room = np.array(self._room)
            for camera in map(self._fitted, cameras):
                excess = self.draughtsman.overflow(camera)
                drawn = (replace(camera, azimuth=0.0) if self._orbits else camera).project(*self._reach())
                wanted = np.concatenate([drawn.min(axis=0), drawn.max(axis=0)]) + (excess + 1) * inwards
                room = np.where((excess > 0) & ((wanted - room) * inwards > 0), wanted, room)
            if Box(*room) == self._room:
                return
            self._room = Box(*room)


def _outermost(heights: Heights, cameras: Sequence[Camera], turns: bool) -> tuple[Floats, Floats]:
    """The floor's corners, and those of the surface's points that reach furthest on the page."""
    floor, height = heights.outline()
    if turns:
        elevations = {camera.elevation for camera in cameras}
        cameras = [Camera(each, azimuth, cameras[0].rise) for each in elevations for azimuth in COMPASS]
    picked = set()
    for camera in cameras if len(floor) else ():
        up = floor @ (camera.turn[1] * camera.up_per_depth) + height * camera.up_per_height
        picked.add(int(up.argmax()))  # on the other three sides, the floor reaches further
    rows = sorted(picked)
    return np.vstack([floor[rows], CORNERS]), np.append(height[rows], np.zeros(len(CORNERS)))
