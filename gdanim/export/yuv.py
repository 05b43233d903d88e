"""A frame in the form that video encoders take, kept up to date from the pixels that change."""

import numpy as np
from numpy.typing import NDArray

from gdanim.export.painter import PACKED, Change, Colours, unpack

# ITU-R BT.709, from 0-255 RGB to studio range, in 16-bit fixed point.
_LUMA = np.array([0.2126, 0.7152, 0.0722])
_ROWS = [219 * _LUMA, 112 * ([0, 0, 1] - _LUMA) / (1 - _LUMA[2]), 112 * ([1, 0, 0] - _LUMA) / (1 - _LUMA[0])]
TO_Y, TO_U, TO_V = (np.array(_ROWS) / 255 * 2**16).round().astype(int).tolist()


class Yuv420:
    """Planes of brightness and of half-size colour. An odd side gains one pixel of paper."""

    def __init__(self, size: tuple[int, int], paper: int) -> None:
        self._source_width = size[0]
        self.size = width, height = size[0] + size[0] % 2, size[1] + size[1] % 2
        area = width * height
        self.frame = np.empty(area * 3 // 2, np.uint8)
        self._y, self._u, self._v = np.split(self.frame, [area, area * 5 // 4])
        self._pixels = np.full(area, paper, PACKED)
        self._convert(np.array([0]), self._pixels[:1])
        for plane in (self._y, self._u, self._v):
            plane[:] = plane[0]

    def apply(self, change: Change) -> None:
        where = change.where
        if self._source_width % 2:
            where = where + where // self._source_width
        self._pixels[where] = change.colours
        self._convert(where, change.colours)

    def _convert(self, where: NDArray[np.intp], colours: Colours) -> None:
        width = self.size[0]
        red, green, blue = (unpack(colours)[:, channel].astype(np.int32) for channel in range(3))
        self._y[where] = (TO_Y[0] * red + TO_Y[1] * green + TO_Y[2] * blue + (33 << 15)) >> 16

        # Each 2×2 block shares one colour. Pixels are taken in pairs, and channels summed two at a time.
        pair = where >> 1
        pair = pair[np.diff(pair, prepend=-1) > 0]
        row = pair // (width // 2)
        upper = pair - (row & 1) * (width // 2)
        pairs = self._pixels.view("<u8")
        above, below = pairs.take(upper), pairs.take(upper + width // 2)
        mask = 0x00FF00FF00FF00FF
        red_blue = (above & mask) + (below & mask)
        green_alpha = (above >> 8 & mask) + (below >> 8 & mask)
        sums = (red_blue + (red_blue >> 32)).view("<u2")
        red, blue = sums[0::4].astype(np.int32), sums[1::4].astype(np.int32)
        green = (green_alpha + (green_alpha >> 32)).view("<u2")[0::4].astype(np.int32)
        block = upper - (row >> 1) * (width // 2)
        for plane, weights in ((self._u, TO_U), (self._v, TO_V)):
            plane[block] = (weights[0] * red + weights[1] * green + weights[2] * blue + (257 << 17)) >> 18
