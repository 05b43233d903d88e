"""Small square heat maps, which change in every frame."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba_array
from numpy.typing import NDArray
from PIL import Image

from gdanim.arrays import Floats


class Tiles(Artist):
    """Each is drawn at the page's own pixels in a few flat shades, which is quick and keeps a GIF small."""

    def __init__(self, corners: Floats, side: float, shades: Sequence[Sequence[str]]) -> None:
        """`corners` are the lower left ones. Each tile has its `shades`, for values from −1 to 1."""
        super().__init__()
        self._corners, self._side = corners, side
        self._shades = [np.round(255 * to_rgba_array(each)).astype(np.uint8) for each in shades]
        self.values: Floats = np.zeros((len(corners), 1, 1))  # for each tile, rows from the bottom up

    def draw(self, renderer: RendererBase) -> None:
        self.stale = False
        if not self.get_visible():
            return
        zoom = renderer.get_image_magnification()
        lows, highs = (
            np.round(zoom * self.get_transform().transform(self._corners + reach))
            for reach in (0, self._side)
        )
        context = renderer.new_gc()
        for low, high, values, shades in zip(lows, highs, self.values, self._shades, strict=True):
            width, height = np.maximum(high - low, 1).astype(int).tolist()
            left, bottom = (low / zoom).tolist()
            renderer.draw_image(context, left, bottom, _picture(values, shades, (width, height)))
        context.restore()


def _picture(values: Floats, shades: NDArray[np.uint8], size: tuple[int, int]) -> NDArray[np.uint8]:
    levels = Image.fromarray(((values + 1) / 2 * len(shades)).astype(np.float32))
    enlarged = np.asarray(levels.resize(size, Image.Resampling.BILINEAR))
    return shades.take(enlarged.astype(np.intp), axis=0, mode="clip")
