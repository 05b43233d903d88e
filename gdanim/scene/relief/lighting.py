"""The colour of each point of the surface: its height's, lit from the upper left, under level lines."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, to_rgb
from numpy.typing import NDArray

from gdanim.arrays import Indices
from gdanim.scene.relief.camera import Camera
from gdanim.scene.relief.heights import LEVELS, Heights, Singles

TONES, SHADES, STRENGTHS = 192, 128, 8  # steps of height, of light and of a level line, in the colour table
LAMP = (-0.5, -0.4, 0.77)  # the way to it: right, away and up. It turns with the eye
SHADOW = (0.44, 0.54, 0.64)  # what is left of red, green and blue in it. A grey one would turn yellow to mud
SHEEN, SHEEN_FROM = 0.14, 0.86  # the most white in a slope that faces the lamp, and the light where it starts
UNDERSIDE = 0.25  # its share of the light
LOW_LINES = 2
LINE_STRENGTH = 0.24
CROWDED = 5.0  # line widths. Level lines that are closer fade away, or they would shimmer
# A fine, regular grain, too faint to see, breaks up the blotches that a GIF's few colours would make.
LIGHT_GRAIN, TONE_GRAIN = 0.1, 0.05
_BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]], np.float32) / 15 - 0.5


@cache
def colour_table(colours: tuple[str, ...], ink: str) -> NDArray[np.uint32]:
    """Opaque RGBA pixels, by line strength, shade and tone."""
    tones = tones_of(colours)(np.linspace(0, 1, TONES))[:, :3].astype(np.float32)
    light = np.linspace(0, 1, SHADES, dtype=np.float32)[:, None, None]
    shadow = np.array(
        SHADOW if np.ptp(tones, axis=1).any() else np.mean(SHADOW), np.float32
    )  # greys stay grey
    lit = tones * (shadow + (1 - shadow) * light)
    lit += (1 - lit) * SHEEN * ((light - SHEEN_FROM) / (1 - SHEEN_FROM)).clip(0) ** 2
    strength = np.linspace(0, LINE_STRENGTH, STRENGTHS, dtype=np.float32)[:, None, None, None]
    table = np.full((STRENGTHS, SHADES, TONES, 4), 255, np.uint8)
    table[..., :3] = 255 * (lit + strength * (np.array(to_rgb(ink), np.float32) - lit)) + 0.5
    return table.view(np.uint32).ravel()


def tones_of(colours: Sequence[str]) -> LinearSegmentedColormap:
    return LinearSegmentedColormap.from_list("surface", colours)


def grain_at(columns: Indices, rows: Indices) -> Indices:
    """Each pixel's place in the grain's pattern."""
    return (columns & 3) * 4 + (rows & 3)


def shade(
    heights: Heights, camera: Camera, points: Sequence[Singles], grain: Indices | None, line_width: float
) -> NDArray[np.int32]:
    """An entry of the colour table for each point of the surface. The camera's page is in pixels."""
    first, second, height = points
    slopes = heights.slopes_at(first, second, max(camera.zoom)) * complex(*camera.turn[:, 0])
    to_right, to_back = slopes.real.copy(), slopes.imag.copy()
    climb = camera.up_per_depth + to_back * camera.up_per_height  # up the page, for a step away from the eye
    is_topside = climb > 0
    light = _light(to_right * camera.rise, to_back * camera.rise)
    light = np.where(is_topside, light, UNDERSIDE * (1 - light / 2))
    # How fast the height changes from pixel to pixel gives level lines of one width everywhere.
    change = np.sqrt(to_back**2 + (to_right * (camera.up_per_depth / camera.zoom[0])) ** 2)
    pixels_per_level = climb / (LEVELS * change + 1e-6)
    level = height * LEVELS
    if heights.has_plain:
        level, pixels_per_level = _finer_near_floor(level, pixels_per_level)
    line = _level_line(level, pixels_per_level, line_width) * is_topside
    if grain is not None:
        light = (light + (LIGHT_GRAIN * _BAYER).take(grain)).clip(0, 1)
        height += (TONE_GRAIN * _BAYER[::-1]).take(grain)
    entry = np.rint(line * (STRENGTHS - 1)) * SHADES + np.rint(light * (SHADES - 1))
    return np.asarray(entry * TONES + np.rint(height.clip(0, 1) * (TONES - 1)), np.int32)


def _light(to_right: Singles, to_back: Singles) -> Singles:
    """From 0 to 1. It wraps round past the edge of the shadow, so that shaded slopes keep their shape."""
    right, back, up = (each / math.hypot(*LAMP) for each in LAMP)
    facing = (up - to_right * right - to_back * back) / np.sqrt(1 + to_right**2 + to_back**2)
    return np.asarray(((facing + 0.4) / 1.4).clip(0, 1))


def _finer_near_floor(level: Singles, pixels_per_level: Singles) -> tuple[Singles, Singles]:
    """Under the first line come a few more, each a quarter as high, which ring a bowl's lowest point."""
    is_low, low = level < 0.5, level.clip(0.5 / 4 ** (LOW_LINES + 0.5), 0.5)
    finer = 0.5 + np.log(2 * low) / math.log(4)
    return np.where(is_low, finer, level), pixels_per_level * np.where(is_low, low * math.log(4), 1)


def _level_line(level: Singles, pixels_per_level: Singles, width: float) -> Singles:
    """How much of each pixel a line covers. None lies at 0, ½ or 1, where plains tend to be."""
    distance = np.abs(level - np.floor(level) - 0.5) * pixels_per_level
    cover = (width / 2 + 0.5 - distance).clip(0, min(width, 1))
    return np.asarray(cover * (pixels_per_level / (CROWDED * width) - 0.3).clip(0, 1))
