"""Calling a user's drawing code for each frame, so that no frame is left with an earlier one's marks.

Such code may draw afresh on every call, or make an artist once and then update it, or both. Calling it
twice for one frame tells them apart: whatever it does again is fresh, and lasts for that frame alone.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colorizer import ColorizingArtist

from gdanim.errors import InputError, did_you_mean
from gdanim.scene.drawn import data_limits, drawn_on_figure, inside
from gdanim.scene.kept import Kept
from gdanim.scene.layout.axes_state import AxesState, read_state, write_state
from gdanim.scene.stage import Stage
from gdanim.scene.styling import for_users_code
from gdanim.story.frame import Frame

Hook = Callable[[Mapping[str, Axes], Frame], object]


class AxesByName(dict[str, Axes]):
    def __missing__(self, name: object) -> Axes:
        names = ", ".join(map(repr, self))
        raise InputError(f"There is no panel {name!r} here, only {names}.{did_you_mean(str(name), self)}")


class _Effects(NamedTuple):
    """What one call did."""

    artists: list[Artist]  # new axes stand for all that is on them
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
            self._kept.lend(self._stage.figure, self._axes)
        self._remember(effects)
        self._kept.marks = [artist for artist in inside(self._kept.artists) if artist in self._shown]
        for axes in self._own_axes():
            if any(mark.axes is axes for mark in self._kept.marks):  # forget how far erased marks reached
                data_limits(axes)
                axes.autoscale_view()

    def erase(self) -> None:
        """Take away what was drawn for the last frame alone."""
        self._remove([*self._shown, *self._kept.marks])
        self._shown = []

    def _everything(self) -> list[Artist]:
        outermost = [*drawn_on_figure(self._stage.figure), *self._kept.artists]
        return list(dict.fromkeys([*outermost, *inside(outermost)]))

    def _own_axes(self) -> list[Axes]:
        """The insets and second y axes that the code has made once."""
        kept = self._kept.artists
        return [artist for artist in (*kept, *inside(kept)) if isinstance(artist, Axes)]

    def _call(self, frame: Frame, before: Mapping[str, AxesState]) -> _Effects:
        states = {name: state | self._kept.states.get(name, {}) for name, state in before.items()}
        for name, axes in self._axes.items():
            write_state(axes, states[name])
        for axes in (*self._axes.values(), *self._own_axes()):
            axes.set_prop_cycle(color=self._colours)  # or a fresh line would change colour every frame
        earlier = set(self._everything())
        self._draw(frame)
        changes = {
            (name, setting): value
            for name, axes in self._axes.items()
            for setting, value in read_state(axes).items()
            if value != states[name][setting]
        }
        new = [artist for artist in self._everything() if artist not in earlier]
        on_new_axes = set(inside(new))
        return _Effects([artist for artist in new if artist not in on_new_axes], changes)

    def _sort_out(self, first: _Effects, frame: Frame, before: Mapping[str, AxesState]) -> _Effects:
        """Keep what a second call does not do again. Then draw the frame cleanly."""
        made = [*first.artists, *inside(first.artists)]
        again = self._call(frame, before)
        if any(artist.get_label() == "<colorbar>" for artist in again.artists):  # it takes its panel's room
            raise InputError(
                "A colour bar that is made in every frame needs a place of its own. Pass "
                "cax=axes.inset_axes([0.8, 0.1, 0.03, 0.8]) to colorbar, or make it once, in a panel's build."
            )
        self._fresh_patterns.add(again.pattern)
        present = set(self._everything())
        once = [artist for artist in made if artist in present]
        repeated = []
        for artist in again.artists:
            if twin := _twin_of(artist, once):
                once.remove(twin)
                repeated.append(twin)
        self._remove([*repeated, *again.artists])
        self._kept.add(once, self._stage.figure, self._axes, self._is_first_call)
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
                _follow_colour_scale(artist, True)
                self._shown.append(parent.add_artist(artist))
        self._latest[pattern] = effects.artists
        self._parents |= {
            artist: artist.axes if artist.axes is not artist else None for artist in effects.artists
        }

    def _remove(self, artists: Sequence[Artist]) -> None:
        if not artists:
            return
        present = set(self._everything())
        # A colour bar must go before what it explains.
        for artist in sorted(dict.fromkeys(artists), key=lambda each: not isinstance(each, Axes)):
            if artist in present:
                _follow_colour_scale(artist, artist in self._updated_later)
                type(artist).remove(artist)
                vars(artist)["remove"] = lambda: None  # code that tidies up after itself finds it done
            artist.stale = False
        for axes in (*self._axes.values(), *self._own_axes()):  # bars and error bars would linger in legends
            axes.containers[:] = [
                group for group in axes.containers if any(part.axes for part in group.get_children())
            ]


def _follow_colour_scale(artist: Artist, follows: bool) -> None:
    """A shared `Normalize` makes its erased artists stale, as if the code had updated them."""
    if isinstance(artist, ColorizingArtist):
        callbacks = artist.colorizer.callbacks
        connection = callbacks.connect("changed", artist.changed)  # the present one, if there is one
        if not follows:
            callbacks.disconnect(connection)


def _kind(artist: Artist) -> object:
    return type(artist), None if isinstance(artist, Axes) else artist.axes


def _twin_of(artist: Artist, candidates: Sequence[Artist]) -> Artist | None:
    """The one of its kind that lies in the same place; failing that, the last of its kind."""
    alike = [other for other in reversed(candidates) if _kind(other) == _kind(artist)]
    if len(alike) < 2:
        return next(iter(alike), None)
    place = artist.get_window_extent().bounds
    return next((other for other in alike if other.get_window_extent().bounds == place), alike[0])
