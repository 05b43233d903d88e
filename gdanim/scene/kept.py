"""What a user's code made only once. A hook goes on updating it, so later scenes must borrow it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure

from gdanim.scene.drawn import drawn_on, drawn_on_figure
from gdanim.scene.layout.axes_state import AxesState, read_state, write_state


class _Made(NamedTuple):
    artist: Artist
    panel: str | None  # None if it lies on the figure, as a second y axis does
    axes: Mapping[str, Axes]  # those of the scene that it was made in
    is_heading: bool


@dataclass
class Kept:
    made: list[_Made] = field(default_factory=list)
    states: dict[str, AxesState] = field(default_factory=dict)  # by panel name
    marks: list[Artist] = field(default_factory=list)  # on axes that are kept, for the last frame alone

    @staticmethod
    def of(hook: object) -> "Kept":
        """A hook outlives a scene, so this is stored on the hook."""
        owner = getattr(hook, "__self__", hook)
        attributes = getattr(owner, "__dict__", None)
        return attributes.setdefault("_gdanim_kept", Kept()) if isinstance(attributes, dict) else Kept()

    @property
    def artists(self) -> list[Artist]:
        return [each.artist for each in self.made]

    def add(self, artists: Sequence[Artist], figure: Figure, axes: Mapping[str, Axes], is_new: bool) -> None:
        """What is made on the first call of a new scene shows that the code has started over."""
        panels: dict[Artist, str | None] = dict.fromkeys(drawn_on_figure(figure))
        panels |= {artist: name for name, each in axes.items() for artist in drawn_on(each)}
        artists = [artist for artist in artists if artist in panels]
        if artists and is_new:
            goes_on = all(map(_is_heading, artists))
            self.made = [each for each in self.made if goes_on and not each.is_heading]
        self.made += [_Made(artist, panels[artist], axes, _is_heading(artist)) for artist in artists]

    @contextmanager
    def through_clearing(self, figure: Figure) -> Iterator[None]:
        """Clearing a figure cuts the ties that a borrowed artist needs, so they are made again."""
        on_figure = [artist for artist in self.artists if artist in drawn_on_figure(figure)]
        groupers = [*Axes._shared_axes.values(), Axes._twinned_axes]  # type: ignore[attr-defined]
        all_axes = [artist for artist in on_figure if isinstance(artist, Axes)]
        ties = [(grouper, grouper.get_siblings(axes)) for grouper in groupers for axes in all_axes]
        yield
        for artist in on_figure:
            if artist.figure is None:
                artist.set_figure(figure)
        for grouper, siblings in ties:
            grouper.join(*siblings)

    def lend(self, figure: Figure, axes: Mapping[str, Axes]) -> None:
        for artist, panel, theirs, _ in self.made:
            if theirs is axes:
                continue
            if panel is None:
                figure.add_artist(
                    _Borrowed(artist, {theirs[name]: axes[name] for name in theirs.keys() & axes})
                )
            elif panel in axes:
                axes[panel].add_artist(_Borrowed(artist, {theirs[panel]: axes[panel]}))


def _is_heading(artist: Artist) -> bool:
    """matplotlib makes these once for each figure, however often they are set."""
    return any(
        getattr(artist.figure, name, None) is artist for name in ("_suptitle", "_supxlabel", "_supylabel")
    )


class _Borrowed(Artist):
    """Draws an artist that belongs to another figure, whose axes take the shape of ours meanwhile."""

    def __init__(self, artist: Artist, ours: Mapping[Axes, Axes]) -> None:
        super().__init__()
        self._artist, self._ours = artist, ours
        self.set_zorder(artist.get_zorder())
        if isinstance(artist, Axes):  # a figure draws its own axes last among equals
            self.set_zorder(math.nextafter(self.get_zorder(), math.inf))

    def draw(self, renderer: RendererBase) -> None:
        if not self.get_visible() or self._artist.figure is None:
            return
        own_shapes = {theirs: _shape_of(theirs) for theirs in self._ours}
        try:
            for theirs, ours in self._ours.items():
                _reshape(theirs, *_shape_of(ours))
            self._artist.draw(renderer)
        finally:
            for theirs, shape in own_shapes.items():
                _reshape(theirs, *shape)


def _shape_of(axes: Any) -> tuple[Any, ...]:
    state = read_state(axes)
    view = {name: state[name] for name in ("xscale", "yscale", "xlim", "ylim")}
    return axes.figure.dpi, axes.figure.get_size_inches(), axes.get_position(), view


def _reshape(axes: Any, dpi: float, inches: Any, position: Any, view: AxesState) -> None:
    axes.figure.set(dpi=dpi, size_inches=inches)
    axes.set_position(position)
    write_state(axes, view)
