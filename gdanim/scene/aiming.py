"""Giving each frame its views: those of `--camera`, and of the beats that zoom or turn a panel."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from gdanim.arrays import Floats
from gdanim.errors import InputError
from gdanim.scene.placed_panel import PlacedPanel
from gdanim.story import camera
from gdanim.story.cast import LINE, Cast, run_part
from gdanim.story.frame import Frame, View
from gdanim.story.script import Cue, Script
from gdanim.story.timeline import Timeline

NEEDED_BY = {
    "follow": "a contour panel, or the curve of a function of one variable. Add --panels contour,cost",
    "orbit": "the surface panel. Add surface to --panels",
}
SIZINGS = 2  # a plot that gives up room needs wider views to keep its scales equal, and these may want more


class Shots:
    """One panel's window and angles in each frame. A beat changes them from its first frame on."""

    def __init__(self, placed: PlacedPanel, timeline: Timeline) -> None:
        self.placed, self._timeline = placed, timeline
        self._own = placed.own_windows
        self._windows = self._own.copy()
        self._angles = None if placed.own_angles is None else placed.own_angles.copy()
        self._zoomed_by: Cue | None = None
        self.moves = placed.moves_by_itself

    def view_at(self, place: int) -> View:
        return self.placed.lens.view_of(self._windows[place])._replace(angles=self._angles_at(place))

    def _angles_at(self, place: int) -> tuple[float, float] | None:
        return None if self._angles is None else tuple(self._angles[place].tolist())

    def _arrivals(self, number: int) -> tuple[int, list[float]]:
        """A beat's first frame, and how much of its move is made in each of those that it takes."""
        stop = self._timeline.stops[number]
        frames = self._timeline.frames[stop.first : stop.held]
        return stop.first, [frame.arrival for frame in frames if frame.arrival < 1]

    def turn(self, cue: Cue, number: int, cast: Cast) -> bool:
        """Returns whether it can. An orbit goes on from the new angle."""
        if self._angles is None:
            return False
        first, arrivals = self._arrivals(number)
        turn = camera.shortest_turn(self._angles[first], np.array(cue.beat.view))
        shares = np.ones(len(self._angles) - first)
        shares[: len(arrivals)] = arrivals
        self._angles[first:] += np.outer(shares, turn)
        self.moves = True
        if self._zoomed_by and cue.beat.zoom is None:  # what it was close to is now elsewhere on the page
            self.zoom(self._zoomed_by, number, cast)
        return True

    def zoom(self, cue: Cue, number: int, cast: Cast) -> bool:
        """Returns whether it can."""
        first, arrivals = self._arrivals(number)
        arrived = first + len(arrivals)
        goes_back = cue.beat.zoom == 1
        wanted = self._own[arrived] if goes_back else self._window_for(cue, arrived, cast)
        if wanted is None or not self.placed.can_zoom:
            return False
        before = self._windows[first].copy()
        self._windows[first:] = self._own[first:] if goes_back else wanted
        for place, share in enumerate(arrivals, first):
            self._windows[place] = camera.part_way(before, wanted, share)
        self._zoomed_by = None if goes_back else cue
        self.moves |= not goes_back
        return True

    def _window_for(self, cue: Cue, place: int, cast: Cast) -> Floats | None:
        zoom, placed, own = cue.beat.zoom, self.placed, self._own[place]
        assert zoom is not None
        if isinstance(zoom, tuple):  # a surface's limits are not those of the page
            return placed.lens.window_of(View(zoom[:2], zoom[2:])) if placed.chart else None  # type: ignore[arg-type]
        if zoom < 1 and not placed.chart:  # there is nothing around a surface
            return None
        target = cue.beat.point
        if target is None or target in cast.panels:
            named = cast.run_named(cue.beat.run) if cue.beat.run else None
            is_race = len(placed.assignment.styled_runs) > 1
            target = LINE if named is None and not is_race else run_part(named or 0)
        with placed.looking(placed.lens.view_of(own)._replace(angles=self._angles_at(place))):
            found = placed.place_of(target, cue.at)
        if found is None or not np.isfinite(shares := placed.lens.shares_of(found)).all():
            return None
        return camera.zoomed(own, zoom, shares)

    def views(self) -> list[View]:
        """The panel makes room for all of them, so that its plot stays where it is."""
        windows, lens = self._windows, self.placed.lens
        for _ in range(SIZINGS):
            self.placed.make_room_for([self.view_at(place) for place in range(len(windows))])
            if (shape := self.placed.shape_of_one_scale) is None:
                break
            self._windows = np.array([camera.widened(window, shape / lens.spans) for window in windows])
        return [self.view_at(place) for place in range(len(windows))]


def aimed(timeline: Timeline, script: Script, cast: Cast, panels: Mapping[str, PlacedPanel]) -> Timeline:
    """Refuses a camera or a beat that no panel can take."""
    mode = cast.settings.camera
    if mode != "fixed" and not any(placed.moves_by_itself for placed in panels.values()):
        raise InputError(f"--camera {mode} needs {NEEDED_BY[mode]}.")
    if mode == "fixed" and not any(cue.moves_camera for cue in script.cues):
        return timeline
    all_shots = [Shots(placed, timeline) for placed in panels.values()]
    for number, cue in enumerate(script.cues):
        _take(cue, number, cast, all_shots)
    # A split panel's name stands for all its copies, so each of them needs a view of its own.
    moving = {shots.placed.assignment.name for shots in all_shots if shots.moves}
    views = {each.placed.name: each.views() for each in all_shots if each.placed.assignment.name in moving}
    frames = [
        _with_view(frame, {name: each[place] for name, each in views.items()})
        for place, frame in enumerate(timeline)
    ]
    return Timeline(frames, timeline.fps)


def _take(cue: Cue, number: int, cast: Cast, all_shots: Sequence[Shots]) -> None:
    """The first panel that can does as the beat asks, with its copies. A zoom of 1 is for them all."""
    beat = cue.beat
    name = beat.panel or (beat.point if beat.point in cast.panels and beat.view is None else None)
    groups: dict[str, list[Shots]] = {}
    for shots in all_shots:
        names = (shots.placed.name, shots.placed.assignment.name)
        if name in names or (name is None and (beat.zoom == 1 or cue.hidden.isdisjoint(names))):
            groups.setdefault(shots.placed.assignment.name, []).append(shots)
    able = list(groups.values())
    failure = None
    if beat.view is not None:
        turned = [group for group in able if sum(each.turn(cue, number, cast) for each in group)]
        able = able if beat.zoom == 1 else turned
        failure = None if turned else "turn. A view is for the surface panel"
    if beat.zoom is not None and not failure:
        zoomed = (sum(each.zoom(cue, number, cast) for each in group) for group in able)
        failure = None if (sum(zoomed) if beat.zoom == 1 else any(zoomed)) else f"zoom {_aim_of(cue)}"
    if failure and cue.is_users:
        where = f"the {name} panel cannot" if name else "no panel can"
        raise InputError(f"The beat at {cue.at}: {where} {failure}.")


def _aim_of(cue: Cue) -> str:
    if isinstance(cue.beat.zoom, tuple):
        return "to those limits. They are for flat plots, and must be above zero on a log scale"
    way = "out from " if cue.beat.zoom and cue.beat.zoom < 1 else "in on "
    return way + ("the run" if cue.beat.point is None else repr(cue.beat.point))


def _with_view(frame: Frame, view: Mapping[str, View]) -> Frame:
    fade = frame.fade and frame.fade._replace(before=replace(frame.fade.before, view=view))
    return replace(frame, view=view, fade=fade)
