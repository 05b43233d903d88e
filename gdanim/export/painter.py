"""Scene to pixels: what is still is drawn once, and each frame reports only what changed."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from matplotlib.artist import Artist

    from gdanim.scene.scene import Scene

# A colour is one number whose bytes in memory are red, green, blue and alpha.
PACKED = np.dtype("<u4")
Colours = NDArray[np.uint32]


class Change(NamedTuple):
    """How a frame differs from the one before it; the first differs from blank paper."""

    where: NDArray[np.intp]  # rising positions, counted along the rows
    colours: Colours


Sink = Callable[[Change], None]


def pack(rgba: NDArray[np.uint8]) -> Colours:
    return rgba.view(PACKED).reshape(-1)


def unpack(colours: Colours) -> NDArray[np.uint8]:
    """The same memory, with red, green, blue and alpha along a new last axis."""
    return colours.view(np.uint8).reshape(*colours.shape, 4)


@contextmanager
def hidden(artists: Iterable["Artist"]) -> Iterator[None]:
    shown = [artist for artist in artists if artist.get_visible()]
    try:
        for artist in shown:
            artist.set_visible(False)
        yield
    finally:
        for artist in shown:
            artist.set_visible(True)


class Painter:
    """Paints one scene."""

    def __init__(self, scene: "Scene") -> None:
        self._scene = scene
        canvas: Any = scene.figure.canvas
        with scene.styled(), hidden(scene.moving):
            canvas.draw()
        self._renderer = canvas.get_renderer()
        self._rgba = np.asarray(self._renderer.buffer_rgba())
        self._background = self._rgba.copy()
        self.size = (self._rgba.shape[1], self._rgba.shape[0])
        self.paper = int(pack(self._background)[0])

    def paint(self, moment: float) -> NDArray[np.uint8]:
        """The frame as height × width × RGBA, in a buffer that the next call overwrites."""
        np.copyto(self._rgba, self._background)
        with self._scene.styled():
            self._scene.update(moment)
            self._scene.draw_moving(self._renderer)
        return self._rgba

    def blank(self) -> Colours:
        return np.full(self.size[0] * self.size[1], self.paper, PACKED)

    def changes(self, moments: Iterable[float]) -> Iterator[Change]:
        previous = self.blank()
        differs = np.empty(len(previous), bool)
        for moment in moments:
            pixels = pack(self.paint(float(moment)))
            where = np.flatnonzero(np.not_equal(pixels, previous, out=differs))
            previous[where] = colours = pixels[where]
            yield Change(where, colours)
