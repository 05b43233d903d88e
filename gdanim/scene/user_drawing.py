"""Calling a user's drawing code for each frame, so that no frame is left with an earlier one's marks.

Such code may draw afresh on every call, or make an artist once and then update it, or both. Calling it
twice for one frame tells them apart: whatever it does again is fresh, and lasts for that frame alone.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure

from gdanim.errors import InputError, did_you_mean
from gdanim.scene.layout.axes_state import AxesState, read_state, write_state
from gdanim.scene.stage import Stage
from gdanim.scene.theme import for_users_code
from gdanim.story.frame import Frame

Hook = Callable[[Mapping[str, Axes], Frame], object]


class AxesByName(dict[str, Axes]):
    def __missing__(self, name: object) -> Axes:
        names = ", ".join(map(repr, self))
        raise InputError(f"There is no panel {name!r} here, only {names}.{did_you_mean(str(name), self)}")


def drawn_on(axes: Axes) -> list[Artist]:
    """What plotting has added, as opposed to the spines, ticks and titles."""
    groups = (axes.lines, axes.patches, axes.collections, axes.texts, axes.images, axes.artists, axes.tables)
    legend = axes.get_legend()
    return [
        *(artist for group in groups for artist in group),
        *axes.child_axes,
        *([legend] if legend else []),
    ]


def drawn_on_figure(figure: Figure) -> list[Artist]:
    return [artist for artist in figure.get_children() if artist is not figure.patch]


@dataclass
class Kept:
    """What the code did only once, by panel name."""

    artists: list[tuple[str, Artist]] = field(default_factory=list)
    states: dict[str, AxesState] = field(default_factory=dict)

    @staticmethod
    def of(hook: Hook) -> "Kept":
        """A hook outlives a scene and goes on updating what it made there, so this is stored on the hook."""
        owner = getattr(hook, "__self__", hook)
        attributes = getattr(owner, "__dict__", None)
        return attributes.setdefault("_gdanim_kept", Kept()) if isinstance(attributes, dict) else Kept()


class _Effects(NamedTuple):
    """What one call did."""

    artists: list[Artist]
    changes: dict[tuple[str, str], Any]  # by panel name and setting

    @property
    def pattern(self) -> Hashable:
        return frozenset(Counter(map(_kind, self.artists)).items()), frozenset(self.changes)


class UserDrawing:
    def __init__(
        self,
        stage: Stage,
        draw: Callable[[Frame], object],
        axes: Mapping[str, Axes],
        colours: Sequence[str],
        kept: Kept,
    ) -> None:
        self._stage, self._draw, self._axes, self._colours = stage, draw, axes, colours
        self._kept = kept
        self._is_first_call = True
        self._fresh_patterns = {_Effects([], {}).pattern}
        self._shown: list[Artist] = []  # for the last frame alone
        self._latest: dict[Hashable, list[Artist]] = {}  # the fresh artists of each pattern
        self._updated_later: set[Artist] = set()
        self._parents: dict[Artist, Any] = {}

    def __call__(self, frame: Frame) -> None:
        self.erase()
        with for_users_code(self._stage.theme):
            before = {name: read_state(axes) for name, axes in self._axes.items()}
            effects = self._call(frame, before)
            if effects.pattern not in self._fresh_patterns:
                effects = self._sort_out(effects, frame, before)
        if self._is_first_call:
            self._is_first_call = False
            self._borrow_from_earlier_scenes()
        self._remember(effects)

    def erase(self) -> None:
        """Take away what was drawn for the last frame alone."""
        self._remove(self._shown)
        self._shown = []

    def _everything(self) -> list[Artist]:
        on_axes = (artist for axes in self._axes.values() for artist in drawn_on(axes))
        return [*on_axes, *drawn_on_figure(self._stage.figure)]

    def _call(self, frame: Frame, before: Mapping[str, AxesState]) -> _Effects:
        states = {name: state | self._kept.states.get(name, {}) for name, state in before.items()}
        for name, axes in self._axes.items():
            write_state(axes, states[name])
            axes.set_prop_cycle(color=self._colours)  # or a fresh line would change colour every frame
        earlier = set(self._everything())
        self._draw(frame)
        changes = {
            (name, setting): value
            for name, axes in self._axes.items()
            for setting, value in read_state(axes).items()
            if value != states[name][setting]
        }
        return _Effects([artist for artist in self._everything() if artist not in earlier], changes)

    def _sort_out(self, first: _Effects, frame: Frame, before: Mapping[str, AxesState]) -> _Effects:
        """Keep what a second call does not do again. Then draw the frame cleanly."""
        again = self._call(frame, before)
        self._fresh_patterns.add(again.pattern)
        present = set(self._everything())
        once = [artist for artist in first.artists if artist in present]
        repeated = []
        for artist in again.artists:
            if twin := _twin_of(artist, once):
                once.remove(twin)
                repeated.append(twin)
        self._remove([*repeated, *again.artists])
        made = [(name, artist) for name, axes in self._axes.items() for artist in once if artist.axes is axes]
        if made and self._is_first_call:  # the code has started over, in a new scene
            self._kept.artists.clear()
        self._kept.artists += made
        for name, setting in first.changes.keys() - again.changes.keys():
            self._kept.states.setdefault(name, {})[setting] = first.changes[name, setting]
        return self._call(frame, before)

    def _remember(self, effects: _Effects) -> None:
        """Code that makes an artist whenever the iteration is 0, and updates it otherwise, gets it back."""
        pattern = effects.pattern
        for artist in self._latest.pop(pattern, ()):
            self._updated_later.discard(artist)
            del self._parents[artist]
        self._shown = list(effects.artists)
        for artist, parent in self._parents.items():
            if parent and (artist.stale or artist in self._updated_later):
                self._updated_later.add(artist)
                self._shown.append(parent.add_artist(artist))
        self._latest[pattern] = effects.artists
        self._parents |= {
            artist: artist.axes if artist.axes is not artist else None for artist in effects.artists
        }

    def _remove(self, artists: Sequence[Artist]) -> None:
        if not artists:
            return
        present = set(self._everything())
        for artist in artists:
            if artist in present:
                type(artist).remove(artist)
                vars(artist)["remove"] = lambda: None  # code that tidies up after itself finds it done
            artist.stale = False
        for axes in self._axes.values():  # bars and error bars would linger in legends
            axes.containers[:] = [
                group for group in axes.containers if any(part.axes for part in group.get_children())
            ]

    def _borrow_from_earlier_scenes(self) -> None:
        for name, artist in self._kept.artists:
            if name in self._axes and artist.axes is not self._axes[name]:
                self._axes[name].add_artist(_Borrowed(artist))


def _kind(artist: Artist) -> object:
    return type(artist), None if isinstance(artist, Axes) else artist.axes


def _twin_of(artist: Artist, candidates: Sequence[Artist]) -> Artist | None:
    """The one of its kind that lies in the same place; failing that, the last of its kind."""
    alike = [other for other in reversed(candidates) if _kind(other) == _kind(artist)]
    if len(alike) < 2:
        return next(iter(alike), None)
    place = artist.get_window_extent().bounds
    return next((other for other in alike if other.get_window_extent().bounds == place), alike[0])


class _Borrowed(Artist):
    """Draws an artist that belongs to another figure, whose axes take the shape of ours meanwhile."""

    def __init__(self, artist: Artist) -> None:
        super().__init__()
        self._artist = artist
        self.set_zorder(artist.get_zorder())

    def draw(self, renderer: RendererBase) -> None:
        theirs = self._artist.axes
        if not self.get_visible() or theirs is None:
            return
        own_shape = _shape_of(theirs)
        try:
            _reshape(theirs, *_shape_of(self.axes))
            self._artist.draw(renderer)
        finally:
            _reshape(theirs, *own_shape)


def _shape_of(axes: Any) -> tuple[Any, ...]:
    state = read_state(axes)
    view = {name: state[name] for name in ("xscale", "yscale", "xlim", "ylim")}
    return axes.figure.dpi, axes.figure.get_size_inches(), axes.get_position(), view


def _reshape(axes: Any, dpi: float, inches: Any, position: Any, view: AxesState) -> None:
    axes.figure.set(dpi=dpi, size_inches=inches)
    axes.set_position(position)
    write_state(axes, view)
