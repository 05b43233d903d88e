"""The angle from which a surface and the paths on it are seen best."""

import math
from collections.abc import Sequence

import numpy as np

from gdanim.arrays import Floats, grid_points
from gdanim.scene.relief.camera import Camera
from gdanim.scene.relief.heights import Heights, is_in_range
from gdanim.scene.relief.hiding import is_hidden

ELEVATIONS = (30, 38, 46, 54, 64)
AZIMUTHS = (-62, -118, -28, -152, 28, 152, 62, 118)  # each shows two edges. Of equals, the first is taken
MOST_POINTS = 90  # of each kind
GROUND_SIDE, PATH_CELLS = 9, 100  # along a side of the floor
ROUGH_STEPS = 40
HEAD_ON_POWER = 16  # of the cosine, so that only a path within about 20° of the line of sight counts
# What a view gains with all of the paths in sight, all of the landmarks and all of the ground.
PATHS, LANDMARKS, GROUND = 3.0, 3.0, 1.5
SPREAD = 0.5  # with paths that are a side of the floor across on the page
TOWARDS = 0.5  # with runs that come a side of the floor towards the eye
END_ON = 0.8  # what it loses if the paths lead straight to the eye, where level ground looks like a drop
UPRIGHT = 0.17  # with the second axis leading away, as it leads up on a contour
STEEPNESS = 3.0  # what it loses by looking straight down, where no height shows
LEAST_RISE, MOST_RISE = 0.24, 0.58  # the full height, in sides of the floor
TYPICAL_SLOPE = 1.1


def rise_for(heights: Heights) -> float:
    """A rugged surface is drawn lower, so that the eye can see between its hills."""
    return max(TYPICAL_SLOPE / max(heights.typical_slope, TYPICAL_SLOPE / MOST_RISE), LEAST_RISE)


def best_view(heights: Heights, paths: Sequence[Floats], landmarks: Floats) -> Camera:
    """All are places on the floor. `landmarks` are the starts, the ends and the minima."""
    steps = np.linspace(-0.45, 0.45, GROUND_SIDE)
    ground = grid_points([steps, steps])
    # Each part of a path counts once, however long a run lingers there.
    trodden = np.unique((np.vstack(paths).clip(-1, 1) * PATH_CELLS).round(), axis=0) / PATH_CELLS
    groups = [_on_surface(heights, each) for each in (trodden, landmarks, ground)]
    floor = np.vstack(groups)
    height = heights.at(floor)
    worth = np.concatenate(
        [
            np.full(len(group), weight / max(len(group), 1))
            for group, weight in zip(groups, (PATHS, LANDMARKS, GROUND), strict=True)
        ]
    )
    on_paths = len(groups[0])
    ways = [way[-1] - way[0] for path in paths if len(way := _on_surface(heights, path))]
    travel = np.mean(ways, axis=0) if ways else np.zeros(2)
    strides = np.vstack([np.diff(_on_surface(heights, _without_lingering(path)), axis=0) for path in paths])
    lengths = np.hypot(*strides.T)
    strides, lengths = strides[lengths > 0], lengths[lengths > 0]

    def merit(camera: Camera) -> float:
        in_sight = worth @ ~is_hidden(heights, camera, floor, height, ROUGH_STEPS)
        places = camera.project(floor[:on_paths], height[:on_paths])
        spread = np.hypot(*np.ptp(places, axis=0)) if on_paths else 0.0
        upright = -math.sin(math.radians(camera.azimuth))
        gains = in_sight + SPREAD * spread - TOWARDS * (travel @ camera.turn[1]) + UPRIGHT * upright
        end_on = lengths @ ((strides @ camera.turn[1]) / lengths) ** HEAD_ON_POWER / (lengths.sum() or 1)
        return float(gains - END_ON * end_on - STEEPNESS * camera.elevation / 90)

    rise = rise_for(heights)
    return max(
        (Camera(elevation, azimuth, rise) for elevation in ELEVATIONS for azimuth in AZIMUTHS), key=merit
    )


def _without_lingering(path: Floats) -> Floats:
    cells = (path.clip(-1, 1) * PATH_CELLS).round()
    return path[np.append(True, np.diff(cells, axis=0).any(axis=1))]


def _on_surface(heights: Heights, floor: Floats) -> Floats:
    floor = floor[is_in_range(heights.at(floor))]
    return floor[:: len(floor) // MOST_POINTS + 1]
