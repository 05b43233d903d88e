"""A user's own panel in its cell. It knows only matplotlib, so limits, margins and ticks are seen to here."""

import copy
import re

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from gdanim.errors import InputError
from gdanim.registries import can_call
from gdanim.scene.assignments import PanelSource
from gdanim.scene.drawn import data_limits, inside
from gdanim.scene.kept import Kept
from gdanim.scene.layout.axes_state import read_state, write_state
from gdanim.scene.layout.box import Box
from gdanim.scene.layout.chart import Chart
from gdanim.scene.layout.margins import TICK_SIZE
from gdanim.scene.layout.maths import typed
from gdanim.scene.layout.text import TextBlock
from gdanim.scene.panels.base import Panel
from gdanim.scene.placed_panel import PlacedPanel
from gdanim.scene.styling import for_users_code
from gdanim.scene.user_drawing import UserDrawing
from gdanim.story.frame import Frame

TRIAL_FRAMES = 12  # limits that the panel leaves open are made to hold this many frames, spread over the clip


def own_copy(source: PanelSource) -> Panel:
    """A panel for one cell. Its lists and dicts are its own too, since `build` may fill them."""
    kind = source if isinstance(source, type) else type(source)
    if kind.build is Panel.build and kind.update is Panel.update:
        raise InputError(
            f"{kind.__name__} draws nothing. Give it build(self, axes, runs) and update(self, frame)."
        )
    if isinstance(source, type):
        if not can_call(source):
            raise InputError(f"{kind.__name__} takes arguments, so pass an instance of it in panels=.")
        panel = source()
    else:
        panel = copy.copy(source)
        filled = {name: value for name, value in vars(panel).items() if isinstance(value, list | dict | set)}
        vars(panel).update({name: copy.copy(value) for name, value in filled.items()})
    if not can_call(panel.build, "axes", "runs"):
        raise InputError(f"{kind.__name__}.build must be declared as build(self, axes, runs).")
    if not can_call(panel.update, "frame"):
        raise InputError(f"{kind.__name__}.update must be declared as update(self, frame).")
    return panel


class PlacedUserPanel(PlacedPanel):
    is_open = True

    def heading(self) -> TextBlock:
        if self.assignment.is_split:
            return super().heading()
        name_in_words = re.sub("(?<=[a-z])(?=[A-Z])", " ", self.assignment.name).capitalize()
        return self.fit_heading([typed(str(self.panel.title or name_in_words), "A panel's title")])

    def build_in(self, box: Box) -> list[Artist]:
        stage, panel = self.stage, self.panel
        colours = [*panel.run_colours, *(each for each in stage.theme.runs if each not in panel.run_colours)]
        with stage.collecting() as added, for_users_code(stage.theme):
            panel.axes = axes = stage.axes(box)
            axes.set_prop_cycle(color=colours)
            axes.grid(True)
            panel.build(axes, panel.runs)
            if axes.images:  # a grid would lie on top of them
                axes.grid(False)
        self.users_artists = [artist for artist in added if artist is not axes]
        others = [artist for artist in self.users_artists if isinstance(artist, Axes)]
        insets = [artist for artist in inside([axes, *others]) if isinstance(artist, Axes)]
        all_axes = [axes, *others, *insets]
        by_name = {str(place): each for place, each in enumerate(all_axes)}
        self._drawing = UserDrawing(stage, panel.update, by_name, colours, Kept())
        self._settle_limits(all_axes)
        twins = [other for other in others if axes.get_shared_x_axes().joined(axes, other)]
        self._fit_chart(twins, [other for other in others if other not in twins])
        return []

    def _settle_limits(self, all_axes: list[Axes]) -> None:
        """Limits that `build` left open would otherwise follow whichever frames were drawn before."""
        as_built = [read_state(axes) for axes in all_axes]
        reached: list[list[Bbox]] = [[] for _ in all_axes]
        timeline = self.stage.timeline
        for index in timeline.evenly_picked(TRIAL_FRAMES):
            self._drawing(timeline[index])
            for axes, state, boxes in zip(all_axes, as_built, reached, strict=True):
                boxes.append(data_limits(axes))
                write_state(axes, {name: value for name, value in state.items() if not name.endswith("lim")})
        self._drawing.erase()
        for axes, state, boxes in zip(all_axes, as_built, reached, strict=True):
            corners = np.concatenate([box.get_points() for box in boxes])
            if np.isfinite(corners).any():  # with no data, as in a panel of text, they stay at 0 and 1
                axes.relim()
                axes.update_datalim(corners)
                axes.autoscale_view()
            chosen = [f"{axis}lim" for axis in "xy" if not state[f"autoscale{axis}_on"]]
            write_state(axes, {name: state[name] for name in chosen})
            axes.set_autoscale_on(False)

    def _fit_chart(self, twins: list[Axes], bars: list[Axes]) -> None:
        """In the room that a colour bar has left, less what the ticks of a second y axis take."""
        stage = self.stage
        room = stage.box_of(self.axes.get_position(original=True).transformed(stage.figure.transFigure))
        for bar in bars:  # matplotlib leaves room for smaller ticks than ours
            overhang = max(0.0, stage.box_of(bar.get_tightbbox()).right - self.region.box.right)
            place = stage.box_of(bar.get_position(original=True).transformed(stage.figure.transFigure))
            inset = min(TICK_SIZE / 2, place.height / 4)
            stage.move_axes(
                bar,
                Box(place.left - overhang, place.bottom + inset, place.right - overhang, place.top - inset),
            )
            room = room._replace(right=room.right - overhang)
        for twin in twins:
            twin.tick_params(length=0)
            room = room._replace(right=room.right - self.stage.box_of(twin.yaxis.get_tightbbox()).width)
        self.chart = Chart(self.stage, self.axes, room)

    def update(self, frame: Frame) -> None:
        with self.stage.figure.styled():
            self._drawing(frame)

    def view_changed(self, frame: Frame) -> None:
        """Its artists are drawn anew for every frame in any case."""
