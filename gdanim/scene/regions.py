"""The parts of the picture whose backgrounds can be redrawn one at a time."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import PathCollection
from matplotlib.image import AxesImage, BboxImage
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle
from matplotlib.text import Text

from gdanim.scene.layout.box import Box

BLEED = 3.0  # points that ink may stray outside a region; under half of the narrowest gutter


@dataclass(eq=False)
class Region:
    """The header, a race's table or one panel."""

    box: Box
    artists: list[Artist]  # those of the figure's own children that lie in it
    look: object = None  # equal for as long as the still artists draw the same pixels

    def pixels(self, dpi: float, height: int) -> tuple[slice, slice]:
        """Its rows and columns, in a picture that is `height` pixels tall."""
        left, bottom, right, top = (edge * dpi / 72 for edge in self.box.grown(BLEED))
        rows = slice(max(0, height - math.ceil(top)), height - math.floor(bottom))
        return rows, slice(max(0, math.floor(left)), math.ceil(right))

    def draw(self, renderer: RendererBase) -> None:
        for artist in sorted(self.artists, key=Artist.get_zorder):
            artist.draw(renderer)


def fingerprints(artists: Iterable[Artist]) -> tuple[object, ...]:
    """Equal for two sets of gdanim's own still artists if they draw the same."""
    return tuple(map(_fingerprint, artists))


def style_of_patch(patch: Patch) -> object:
    line = patch.get_edgecolor(), patch.get_linewidth(), repr(patch.get_linestyle()), patch.get_capstyle()
    return patch.get_visible(), patch.get_facecolor(), patch.get_hatch(), line


def _fingerprint(artist: Artist) -> object:
    if isinstance(artist, Text):
        return artist.get_text(), artist.get_position(), artist.get_fontsize(), artist.get_color()
    if isinstance(artist, Line2D):
        line = (artist.get_color(), artist.get_alpha(), artist.get_linewidth(), artist.get_linestyle())
        marker = (artist.get_marker(), artist.get_markersize(), artist.get_fillstyle())
        return np.asarray(artist.get_xydata()).tobytes(), line, marker
    if isinstance(artist, PathCollection):  # a contour's bands, or its lines
        shapes = [part for path in artist.get_paths() for part in (path.vertices, path.codes)]
        parts = (*shapes, artist.get_offsets(), artist.get_facecolor(), artist.get_edgecolor())
        return [np.asarray(part).tobytes() for part in parts]
    if isinstance(artist, AxesImage):
        return np.asarray(artist.get_array()).tobytes(), artist.get_extent()
    if isinstance(artist, Rectangle):
        return artist.get_bbox().bounds, style_of_patch(artist)
    if isinstance(artist, BboxImage):
        return np.asarray(artist.get_array()).tobytes(), artist.get_window_extent().bounds
    return artist  # equal to no other
