"""Scene to pixels: what is still is drawn once, and each frame reports only what changed."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdanim.arrays import mixed
from gdanim.export import two_cores
from gdanim.story.frame import Fade, Frame

if TYPE_CHECKING:
    from gdanim.scene.regions import Region
    from gdanim.scene.scene import Scene

# A colour is one number whose bytes in memory are red, green, blue and alpha.
PACKED = np.dtype("<u4")
Colours = NDArray[np.uint32]
CLEAR = 0x00FFFFFF  # as matplotlib starts a picture


class Change(NamedTuple):
    """How a frame differs from the one before it; the first differs from blank paper."""

    where: NDArray[np.intp]  # rising positions, counted along the rows
    colours: Colours


Sink = Callable[[Change], None]
NO_CHANGE = Change(np.empty(0, np.intp), np.empty(0, PACKED))


def pack(rgba: NDArray[np.uint8]) -> Colours:
    return rgba.view(PACKED).reshape(-1)


def pack_codes(codes: Iterable[str]) -> Colours:
    """From colours written as #rrggbb."""
    opaque = b"".join(bytes.fromhex(code[1:7]) + b"\xff" for code in codes)
    return pack(np.frombuffer(opaque, np.uint8))


def unpack(colours: Colours) -> NDArray[np.uint8]:
    """The same memory, with red, green, blue and alpha along a new last axis."""
    return colours.view(np.uint8).reshape(*colours.shape, 4)


def without_alpha(rgba: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """A new array. Channel by channel is several times as fast as copying a slice."""
    return np.stack([rgba[..., channel] for channel in range(3)], axis=-1)


class Painter:
    """Paints one scene. It keeps the background, and redraws only the regions whose look changes."""

    def __init__(self, scene: "Scene") -> None:
        from gdanim.export.renderer import RememberingRenderer

        self._scene = scene
        self.size = scene.figure.canvas.get_width_height(physical=True)
        self._renderer = RememberingRenderer(*self.size, scene.figure.dpi)
        self._rgba = self._renderer.rgba
        self._background = np.empty_like(self._rgba)
        self._looks: dict[object, object] = {}  # of the regions in the background, by their boxes
        self._page_look: object = None
        self._fade: tuple[Any, ...] | None = None  # the last one's ends, and how they differ
        self.paper = int(pack_codes([scene.theme.paper])[0])

    def paint(self, frame: Frame | float) -> NDArray[np.uint8]:
        """The frame as height × width × RGBA, in a buffer that the next call overwrites."""
        if isinstance(frame, Frame) and frame.fade:
            return self._paint_fading(frame.fade, replace(frame.untimed, fade=None))
        with self._scene.styled():
            self._scene.update(frame)
            self._refresh_background()
            np.copyto(self._rgba, self._background)
            for artist in self._scene.moving:
                artist.draw(self._renderer)
        return self._rgba

    def _paint_fading(self, fade: Fade, after: Frame) -> NDArray[np.uint8]:
        """Both ends of a fade are painted once, and only the pixels in which they differ are mixed."""
        if self._fade is None or self._fade[0] != (fade.before, after):
            old, new = (pack(self.paint(end)).copy() for end in (fade.before, after))
            where = np.flatnonzero(old != new)
            self._fade = (fade.before, after), where, unpack(old[where]), unpack(new[where]), new
        _, where, old_colours, new_colours, new = self._fade
        pixels = pack(self._rgba)
        pixels[:] = new
        pixels[where] = pack(mixed(old_colours, new_colours, fade.share))
        return self._rgba

    def _refresh_background(self) -> None:
        regions = self._scene.regions
        looks: dict[object, object] = {region.box: region.look for region in regions}
        page_look = self._scene.page_look
        if looks == self._looks and page_look == self._page_look:
            return
        with self._scene.only_still():
            if looks.keys() == self._looks.keys() and not (page_look or self._page_look):
                for region in regions:
                    if looks[region.box] != self._looks[region.box]:
                        self._redraw(region)
            else:
                pack(self._rgba)[:] = CLEAR
                self._scene.figure.draw(self._renderer)
                np.copyto(self._background, self._rgba)
        self._looks, self._page_look = looks, page_look

    def _redraw(self, region: "Region") -> None:
        area = region.pixels(self._scene.figure.dpi, self.size[1])
        self._rgba.view(PACKED)[area] = self.paper
        region.draw(self._renderer)
        self._background[area] = self._rgba[area]

    def blank(self) -> Colours:
        return np.full(self.size[0] * self.size[1], self.paper, PACKED)

    def _pictures(self, frames: list[Frame]) -> Iterator[NDArray[np.uint8]]:
        if not self._scene.has_users_code and two_cores.is_worth_it(self.paint, frames):
            return two_cores.painted_by_turns(self.paint, frames)
        return map(self.paint, frames)

    def changes(self, frames: Iterable[Frame]) -> Iterator[Change]:
        """A user's code may count its frames or read their times, so it sees them all, in one process."""
        if self._scene.has_users_code:
            stretches = [[frame] for frame in frames]
        else:
            stretches = [list(alike) for _, alike in groupby(frames, lambda frame: frame.untimed)]
        previous = self.blank()
        differs = np.empty(len(previous), bool)
        pictures = self._pictures([alike[0] for alike in stretches])
        for picture, alike in zip(pictures, stretches, strict=True):
            pixels = pack(picture)
            where = np.flatnonzero(np.not_equal(pixels, previous, out=differs))
            previous[where] = colours = pixels[where]
            yield Change(where, colours)
            yield from [NO_CHANGE] * (len(alike) - 1)
