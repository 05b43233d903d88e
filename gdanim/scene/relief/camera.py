"""Where a point above the floor lands on the page. With no perspective, one scale serves all depths."""

import math
from dataclasses import dataclass, replace

import numpy as np

from gdanim.arrays import Floats
from gdanim.scene.layout.box import Box

MOST_STRETCH = 0.75  # by which a side view may be widened or heightened to fill its cell
CORNERS = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])  # anticlockwise


@dataclass(frozen=True)
class Camera:
    elevation: float  # degrees above the floor
    azimuth: float  # degrees anticlockwise from the first axis to the eye, as in matplotlib
    rise: float  # the full height, in sides of the floor
    zoom: tuple[float, float] = (1.0, 1.0)  # the page's units for a side of the floor, across and up
    centre: tuple[float, float] = (0.0, 0.0)  # where the floor's centre is on the page

    @property
    def turn(self) -> Floats:
        """Two rows: the directions on the floor that lead to the right, and away from the eye."""
        sine, cosine = math.sin(math.radians(self.azimuth)), math.cos(math.radians(self.azimuth))
        return np.array([[-sine, cosine], [-cosine, -sine]])

    @property
    def up_per_depth(self) -> float:
        return self.zoom[1] * math.sin(math.radians(self.elevation))

    @property
    def up_per_height(self) -> float:
        return self.zoom[1] * self.rise * math.cos(math.radians(self.elevation))

    def project(self, floor: Floats, height: Floats | float) -> Floats:
        right, away = np.moveaxis(floor @ self.turn.T, -1, 0)
        up = away * self.up_per_depth + height * self.up_per_height
        return np.asarray(np.stack(np.broadcast_arrays(right * self.zoom[0], up), axis=-1) + self.centre)

    def moved(self, scale: Floats, shift: Floats) -> "Camera":
        """The same view, on a page whose every place is multiplied by `scale` and then shifted."""
        (across, up), (x, y) = (self.zoom * scale).tolist(), (self.centre * scale + shift).tolist()
        return replace(self, zoom=(across, up), centre=(x, y))

    def fitted(self, floor: Floats, heights: Floats, box: Box) -> "Camera":
        """The same view, with these points filling the box. From straight above, a square stays square."""
        plain = Camera(self.elevation, self.azimuth, self.rise)
        places = plain.project(floor, heights)
        low, high = places.min(axis=0), places.max(axis=0)
        scale = np.array([box.width, box.height]).clip(1) / (high - low)
        stretch = 1 + MOST_STRETCH * math.cos(math.radians(self.elevation))
        scale = np.minimum(scale, scale.min() * stretch)
        middle = np.array([box.left + box.right, box.bottom + box.top]) / 2
        return plain.moved(scale, middle - scale * (low + high) / 2)
