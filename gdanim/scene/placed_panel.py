"""A panel in its cell: made, built, and then taken through each frame."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.spines import Spine
from matplotlib.text import Text

from gdanim.arrays import Floats
from gdanim.beats import Target
from gdanim.errors import InputError
from gdanim.scene.assignments import Assignment
from gdanim.scene.descriptions import headings_for
from gdanim.scene.drawn import drawn_on
from gdanim.scene.labels.plot_labels import PlotLabels
from gdanim.scene.layout.box import Box
from gdanim.scene.layout.chart import Chart
from gdanim.scene.layout.lens import Lens
from gdanim.scene.layout.text import TextBlock
from gdanim.scene.panels.base import Panel
from gdanim.scene.panels.builtin import BuiltinPanel
from gdanim.scene.regions import Region, fingerprints, style_of_patch
from gdanim.scene.stage import Stage
from gdanim.story.camera import WHOLE
from gdanim.story.cast import LINE
from gdanim.story.frame import Frame, View

HEADING_SIZE = 20.0
UNMOVED = ("outward", 0.0)  # a spine's position


class PlacedPanel(ABC):
    """For each frame, the scene calls `begin`, then any `draw=` hook, then `finish`."""

    chart: Chart | None = None  # None for axes that show no ticks
    is_open = False  # whether a user's code draws on it
    # For the camera. Windows and angles are given for each frame, before any beat changes them.
    own_windows: Floats
    own_angles: Floats | None = None
    moves_by_itself = can_zoom = has_one_scale = False

    def __init__(self, stage: Stage, assignment: Assignment, panel: Panel, name: str, cell: Box) -> None:
        self.stage, self.assignment, self.panel, self.name = stage, assignment, panel, name
        styled_runs = assignment.styled_runs
        panel.theme = stage.theme
        panel.runs = [each.run for each in styled_runs]
        panel.run_colours = [each.colour for each in styled_runs]
        panel.run_labels = [each.label for each in styled_runs]
        self.region = Region(cell, [])
        self.moving: list[Artist] = []  # on its axes, in the order of drawing
        self.users_artists: list[Artist] = []  # beside its axes, such as a colour bar
        self._view: View | None = None
        self._is_hidden = False
        self._parts: dict[Artist, frozenset[str]] = {}
        self._hidden_still: frozenset[Artist] = frozenset()
        self._hidden_moving: list[Artist] = []
        self._edits = 0  # that a user's code has made to our still artists

    @abstractmethod
    def build_in(self, box: Box) -> list[Artist]:
        """Make the axes, and build the panel. Returns what gdanim itself drew on the axes."""

    @abstractmethod
    def update(self, frame: Frame) -> None: ...

    @abstractmethod
    def view_changed(self, frame: Frame) -> None: ...

    @property
    def axes(self) -> Axes:
        return self.panel.axes

    def heading(self) -> TextBlock:
        """The words above it. A split panel names its run."""
        if not self.assignment.is_split:
            return TextBlock((), HEADING_SIZE)
        (shown,) = self.assignment.styled_runs
        return self.fit_heading(headings_for(shown, self.stage.words))

    def top_of_axes(self) -> float:
        return self._room.top

    def fit_heading(self, texts: Sequence[str]) -> TextBlock:
        return self.stage.typesetter.fit_one_of(texts, HEADING_SIZE, self.region.box.width, bold=True)

    def draw_heading(self, height: float) -> None:
        """Over the plot's left edge, if there is room."""
        stage, cell, heading = self.stage, self.region.box, self.heading()
        colour = self.assignment.styled_runs[0].colour if self.assignment.is_split else stage.theme.ink
        left = min(
            self.chart.box.left if self.chart else cell.left, cell.right - stage.typesetter.width_of(heading)
        )
        stage.typesetter.place(heading, left, self.top_of_axes() + height, colour)

    def build(self, heading_height: float) -> None:
        self.own_windows = np.tile(WHOLE, (len(self.stage.timeline), 1, 1))
        with self.stage.collecting() as added:
            self._room = self.region.box.below(heading_height)
            ours = self.build_in(self._room)
            self.draw_heading(heading_height)
        self.region.artists = list(dict.fromkeys([self.axes, *added]))
        self._ours = set(ours)
        self._our_moving = [artist for artist in self.stage.moving if artist in self._ours]
        self._parts = self._parts_of([*ours, *added])
        self._as_built = self._fingerprints()
        self.lens = Lens(self.axes)
        self.can_zoom |= self.chart is not None
        self._take_stock()

    def _parts_of(self, artists: list[Artist]) -> dict[Artist, frozenset[str]]:
        """What moves and is of no other part is of the line, and of the run if there is only one."""
        known, styled_runs = self.stage.parts, self.assignment.styled_runs
        usual = frozenset(styled_runs[0].parts if len(styled_runs) == 1 else [LINE])
        return {artist: known[artist] or usual for artist in artists if artist in known}

    @property
    def part_names(self) -> set[str]:
        return {name for names in self._parts.values() for name in names}

    def _hide_parts(self, frame: Frame) -> None:
        """Still artists change with the background. Moving ones may show themselves in any update."""
        hidden = [artist for artist, names in self._parts.items() if not names.isdisjoint(frame.hidden)]
        moving = set(self.stage.moving) if hidden else set()
        still = frozenset(artist for artist in hidden if artist not in moving)
        for artist in still ^ self._hidden_still:
            artist.set_visible(artist not in still)
        self._may_have_changed |= still != self._hidden_still
        self._hidden_still, self._to_hide = still, [artist for artist in hidden if artist in moving]

    def begin(self, frame: Frame) -> None:
        for artist in self._hidden_moving:
            artist.set_visible(not (self._is_hidden and artist in self.region.artists))
        names = (self.name, self.assignment.name)  # the second stands for all copies of a split panel
        view = next((frame.view[name] for name in names if name in frame.view), None)
        is_hidden = not frame.hidden.isdisjoint(names)
        self._may_have_changed = self.is_open or (view, is_hidden) != (self._view, self._is_hidden)
        if is_hidden != self._is_hidden:
            for artist in self.region.artists:
                artist.set_visible(not is_hidden)
        self._view, self._is_hidden = view, is_hidden
        self._hide_parts(frame)
        if self._may_have_changed:
            with self.stage.figure.styled():
                self._set_view(View(*view or ()))
        self.update(frame)

    def _set_view(self, view: View) -> None:
        if self.chart:
            self.chart.reset()
        for name, limits in (("xlim", view.xlim), ("ylim", view.ylim)):
            if limits or not self.chart:
                self.axes.set(**{name: limits or self.lens.own_limits[name]})

    @contextmanager
    def looking(self, view: View) -> Iterator[None]:
        """For asking where things are in a view, before any frame is shown."""
        self._set_view(view)
        yield
        self._look_as_built()

    def _look_as_built(self) -> None:
        self._set_view(View())
        if self.chart:
            self.chart.fit()

    def make_room_for(self, views: Sequence[View]) -> None:
        if self.chart:
            self.chart.make_room_for(views)
            self._follow_changes(self.stage.timeline[0])

    @property
    def shape_of_one_scale(self) -> Floats | None:
        """The plot's width and height, if a view must have their ratio."""
        return (
            np.array([self.chart.box.width, self.chart.box.height])
            if self.chart and self.has_one_scale
            else None
        )

    def finish(self, frame: Frame) -> None:
        if self._may_have_changed:
            self._follow_changes(frame)
        self._hidden_moving = [artist for artist in self._to_hide if artist.get_visible()]
        for artist in self._hidden_moving:
            artist.set_visible(False)

    def place_of(self, target: Target, moment: float) -> Floats | None:
        """In the axes' units. None if it has no such thing."""
        return None if isinstance(target, str) else np.array(target)

    def words_on_plot(self) -> list[Box]:
        return []

    def _follow_changes(self, frame: Frame) -> None:
        if not self._ours.issubset(drawn_on(self.axes)):
            raise InputError(
                f"draw= cleared the {self.name} panel or removed a part of it. Add to it, or hide a part "
                "with set_visible(False); what you draw is erased for you."
            )
        with self.stage.figure.styled():
            if self.chart:
                before = self.chart.view.tolist(), self.chart.box
                self.chart.fit()
                if (self.chart.view.tolist(), self.chart.box) != before:
                    self.view_changed(frame)
            self._take_stock()

    def _fingerprints(self) -> tuple[object, ...]:
        moving = set(self.stage.moving)
        beside_axes = [artist for artist in self.region.artists if artist is not self.axes]
        return fingerprints(each for each in (*beside_axes, *drawn_on(self.axes)) if each not in moving)

    def _take_stock(self) -> None:
        """Split what the axes draw in two: the background, and all from the first artist that may move."""
        axes, our_moving = self.axes, set(self._our_moving)
        order = _drawing_order(axes)

        def is_still(artist: Artist) -> bool:
            return isinstance(artist, Axis | Spine) or (artist in self._ours and artist not in our_moving)

        count = next((place for place, artist in enumerate(order) if not is_still(artist)), len(order))
        self.moving = [] if self._is_hidden else order[count:]
        frame = (
            (self.chart.look, self.chart.box)
            if self.chart
            else (axes.get_xlim(), axes.get_ylim(), self._view)
        )
        self.region.look = (
            self._as_built,
            frame,
            self._is_hidden,
            self._hidden_still,
            self._restyling(order[:count]),
        )

    def _restyling(self, still: list[Artist]) -> object:
        """What a user's code may have done to the background, beyond limits and labels."""
        if not self.is_open:
            return None
        for artist in still:
            if artist in self._ours and artist.stale:
                artist.stale = False
                self._edits += 1
        axes = self.axes
        ticks = [_style_of(axis) for axis in (axes.xaxis, axes.yaxis)]
        spines = [
            (style_of_patch(each), each.get_position(), each.get_bounds()) for each in axes.spines.values()
        ]
        return self._edits, len(still), ticks, spines, style_of_patch(axes.patch), axes.get_visible()

    @property
    def may_stray(self) -> bool:
        """Whether a user's code has moved a spine, which with its ticks may then lie outside the cell."""
        return self.is_open and any(each.get_position() != UNMOVED for each in self.axes.spines.values())


def _style_of(axis: Axis) -> object:
    texts = [axis.label, *(tick.label1 for tick in axis.majorTicks)]
    fonts = {
        (repr(text.get_color()), hash(text.get_fontproperties()), text.get_rotation(), text.get_visible())
        for text in texts
    }
    return axis.get_visible(), repr(axis.get_tick_params()), axis.get_label_position(), fonts


def _drawing_order(axes: Axes) -> list[Artist]:
    """As `Axes.draw` has it, without the texts that are empty."""
    skipped: list[Artist] = [axes.patch]
    if not (axes.axison and axes.get_frame_on()):
        skipped += axes.spines.values()
    if not axes.axison:
        skipped += [axes.xaxis, axes.yaxis]
    drawn = [
        artist
        for artist in axes.get_children()
        if artist not in skipped and not (type(artist) is Text and not artist.get_text())
    ]
    return sorted(drawn, key=Artist.get_zorder)


class PlacedBuiltin(PlacedPanel):
    panel: BuiltinPanel

    def top_of_axes(self) -> float:
        """A panel may have given up room, to keep a shape."""
        return self.panel.box.top + self.panel.headroom

    def place_of(self, target: Target, moment: float) -> Floats | None:
        if not isinstance(target, str):
            return self.panel.place_of(np.array(target))
        place_at = self.panel.places.get(target)
        return self.panel.on_axes(place_at(moment)) if place_at else None

    def words_on_plot(self) -> list[Box]:
        return [*self.panel.labels.boxes, *self.panel.uncovered]

    def build_in(self, box: Box) -> list[Artist]:
        panel = self.panel
        panel.box, panel.axes = box, self.stage.axes(box, reused_for=(self.name, type(panel)))
        panel.labels = PlotLabels(self.stage, panel.axes, panel.on_axes)
        panel.take_room()
        panel.build(panel.axes, panel.runs)
        panel.note_early_end()
        self.own_angles, self.has_one_scale = panel.angles, panel.has_one_scale
        self.moves_by_itself = panel.windows is not None or panel.orbits
        self.can_zoom = panel.angles is not None and not panel.orbits
        self.chart = panel.chart
        if panel.windows is not None:
            self.own_windows = panel.windows
        self._plan_labels()
        self.stage.each_frame(panel.labels.show)
        return drawn_on(panel.axes)

    def _plan_labels(self) -> None:
        """Under a camera that moves, each moment is planned in the view that it will have."""
        panel = self.panel
        if not self.moves_by_itself:
            panel.labels.plan()
            return
        self.lens = lens = Lens(self.axes)

        def look_at(moment: float) -> None:
            place = int(self.stage.timeline.moments.searchsorted(moment))
            if self.chart:
                self.chart.glance_at(lens.view_of(self.own_windows[place]))
            elif panel.angles is not None:
                panel.turn_to(tuple(panel.angles[place]), roughly=True)

        if self.chart:  # now, so that the labels and the heading are placed by the plot that is left
            self.chart.make_room_for([lens.view_of(window) for window in self.own_windows])
            self.chart.fit()
        panel.labels.plan(look_at)
        self._look_as_built()

    def _set_view(self, view: View) -> None:
        super()._set_view(view)
        self.panel.turn_to(view.angles)

    def make_room_for(self, views: Sequence[View]) -> None:
        super().make_room_for(views)
        self.panel.will_show(views)

    def update(self, frame: Frame) -> None:
        self.panel.update(frame)

    def view_changed(self, frame: Frame) -> None:
        assert self.chart
        before = set(drawn_on(self.axes))
        self.panel.view_changed(self.chart)
        self._ours ^= before.symmetric_difference(drawn_on(self.axes))  # it may replace still artists
        self.panel.update(frame)
