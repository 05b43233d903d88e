"""The whole picture. Export, FuncAnimation, the notebook and stills all move it with `update`."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.inset import InsetIndicator

from gdanim.arrays import Floats
from gdanim.descent.race import is_swarm
from gdanim.descent.record import Record
from gdanim.errors import GdanimWarning
from gdanim.scene import descriptions
from gdanim.scene.assignments import Assignment, assign_runs, free_name
from gdanim.scene.drawn import drawn_on_figure
from gdanim.scene.fonts import families_for
from gdanim.scene.kept import Kept
from gdanim.scene.layout import grid
from gdanim.scene.layout.text import Box
from gdanim.scene.layout.title_bar import draw_run_legend, draw_title_bar, is_wide
from gdanim.scene.panels.builtin import BuiltinPanel
from gdanim.scene.placed_panel import PlacedBuiltin, PlacedPanel
from gdanim.scene.placed_user_panel import PlacedUserPanel, own_copy
from gdanim.scene.regions import Region, fingerprints, style_of_patch
from gdanim.scene.run_styles import style_runs
from gdanim.scene.stage import Stage
from gdanim.scene.theme import styled, theme_named
from gdanim.scene.user_drawing import AxesByName, Hook, UserDrawing
from gdanim.settings import PictureSettings
from gdanim.story.frame import Frame
from gdanim.story.timeline import timeline_for
from gdanim.words.catalogue import WORDS, Words

SHRINK = 0.9  # of the text, on each try at fitting the panels in
WIDE_GAP, NARROW_GAP = 14.0, 7.0  # points between the title bar and the panels
MANY_PANELS = 4  # this many get the narrow gap


class Scene:
    """`new_figure` is pyplot's `figure`, for a scene that will be shown in a window."""

    def __init__(
        self,
        runs: Sequence[Record],
        settings: PictureSettings,
        draw: Hook | None = None,
        new_figure: Callable[..., Any] | None = None,
        words: Words = WORDS,
    ) -> None:
        self.words = words
        self._settings, self._draw = settings, draw
        self.theme = theme_named(settings.theme, settings.accent)
        self.failure: Exception | None = None  # the last error that `update` raised
        self._read(runs)
        with styled(self.theme):
            families = families_for(self._users_texts(), settings.font)
        with styled(self.theme, families), np.errstate(all="ignore"):
            new_stage = partial(Stage, settings, self.theme, words, families)
            zoom = settings.text_scale
            while not grid.has_room(self._lay_out(new_stage(zoom)), grid.CRAMPED):
                zoom *= SHRINK
            if zoom < 1:
                count = len(self._assignments)
                message = (
                    f"Text is small, to fit {count} panels. Use fewer panels or runs, or a wider --size."
                )
                warnings.warn(message, GdanimWarning, stacklevel=2)
            if new_figure:
                self._lay_out(new_stage(zoom, new_figure))
            self.figure = self._stage.figure
            self.styled = self.figure.styled
            self._plain_page = style_of_patch(self.figure.patch)
            self._build()

    def set_runs(self, runs: Sequence[Record]) -> None:
        """Show other runs on the same figure, in the same fonts and size of text.

        The axes and all measurements are reused, and a painter redraws only the regions that now differ.
        """
        self._read(runs)
        with self.styled(), np.errstate(all="ignore"):
            with Kept.of(self._draw).through_clearing(self.figure):
                self._stage.clear()
            self._lay_out(self._stage)
            self._build()

    @property
    def moments(self) -> Floats:
        """Each frame's iteration."""
        return self.timeline.moments

    @property
    def page_look(self) -> object:
        """None, unless a user's code has changed the page so that regions cannot be redrawn one at a time."""
        panels = [placed for placed in self._placed.values() if placed.is_open]
        if not panels:
            return None
        page = style_of_patch(self.figure.patch)
        return page if page != self._plain_page or any(placed.may_stray for placed in panels) else None

    def update(self, moment: Frame | float) -> None:
        """Show a frame, or an iteration."""
        frame = moment if isinstance(moment, Frame) else self.timeline.frame_at(moment)
        try:
            with np.errstate(all="ignore"):  # a user's own record may hold anything
                self._show(frame)
        except Exception as error:
            self.failure = error
            raise

    @contextmanager
    def only_still(self) -> Iterator[None]:
        """Hide what moves, so that the background can be drawn."""
        shown = [artist for artist in self.moving if artist.get_visible()]
        indicators = [artist for artist in shown if isinstance(artist, InsetIndicator)]
        try:
            for artist in shown:
                artist.set_visible(False)
            for indicator in indicators:  # matplotlib draws these even when they are hidden
                vars(indicator)["draw"] = lambda renderer: None
            yield
        finally:
            for indicator in indicators:
                vars(indicator).pop("draw", None)
            for artist in shown:
                artist.set_visible(True)

    def caption(self, moment: float) -> list[str]:
        """A line of numbers for each run."""
        return [descriptions.caption_for(styled_run, moment, self.words) for styled_run in self._styled_runs]

    def _read(self, runs: Sequence[Record]) -> None:
        """All that follows from the runs without drawing."""
        settings, words = self._settings, self.words
        styled_runs = style_runs(runs, self.theme, words)
        self._assignments = assign_runs(styled_runs, settings)
        self.timeline = timeline_for(runs, settings)
        self._runs, self._styled_runs = runs, styled_runs
        self.title = descriptions.title_for(runs, words) if settings.title is None else settings.title
        self._subtitle = (
            descriptions.subtitle_for(styled_runs, words) if settings.subtitle is None else settings.subtitle
        )
        self.alt_text = descriptions.alt_text_for(self.title, styled_runs, words)
        run_colours = (styled_run.colour for styled_run in styled_runs)
        self.colours = list(dict.fromkeys([self.theme.paper, self.theme.ink, *run_colours]))

    def _users_texts(self) -> list[str]:
        """Everything in the frame that may need a font of its own."""
        texts = [self.title, self._subtitle, self._settings.xlabel or "", self._settings.ylabel or ""]
        texts += [styled_run.label for styled_run in self._styled_runs]
        texts += [str(assignment.source.title) for assignment in self._assignments]
        for dataset in {run.dataset for run in self._runs if run.dataset}:
            for variable in (*dataset.features, dataset.target):
                texts += [variable.name, *variable.labels]
        return texts

    def _lay_out(self, stage: Stage) -> Box:
        """Draw the title bar, and share the rest of the page among the panels. Returns the first cell."""
        self._stage, assignments = stage, self._assignments
        stage.timeline = self.timeline
        has_clock = any(assignment.name == "cost" for assignment in assignments)
        has_race = any(len(assignment.styled_runs) > 1 for assignment in assignments)
        with stage.collecting() as artists:
            box = draw_title_bar(
                stage, grid.within_margins(stage.page), self.title, self._subtitle, not has_clock
            )
            if has_race and not is_swarm(self._runs):
                box = draw_run_legend(stage, box, self._styled_runs)
        look = fingerprints(artist for artist in artists if artist not in stage.moving)
        self._title_bar = Region(stage.page._replace(bottom=box.top), artists, look)
        gap = WIDE_GAP if len(assignments) < MANY_PANELS and is_wide(box) else NARROW_GAP
        self._cells = grid.cells(box.below(gap), len(assignments), assignments[-1].is_split)
        return self._cells[0][0]

    def _build(self) -> None:
        stage = self._stage
        stage.roomy = grid.has_room(self._cells[0][0], grid.ROOMY)
        stage.reuses_axes = self._draw is None  # a hook may have done anything to them
        self._placed: dict[str, PlacedPanel] = {}
        waiting = iter(self._assignments)
        for cells in self._cells:
            row = [self._place(next(waiting), cell) for cell in cells]
            tallest = max(placed.header.height for placed in row)  # so that a row's axes line up
            for placed in row:
                placed.build(tallest)
        self.panels = [placed.panel for placed in self._placed.values()]
        self.regions = [self._title_bar, *(placed.region for placed in self._placed.values())]
        self.readouts = stage.readouts
        users = {artist for placed in self._placed.values() for artist in placed.users_artists}
        self._still = (
            {artist for region in self.regions for artist in region.artists} - users - {*self.readouts}
        )
        self._hook = self._draw and self._drawing_for(self._draw)
        self.update(self.timeline[0])

    def _place(self, assignment: Assignment, cell: Box) -> PlacedPanel:
        stage, source = self._stage, assignment.source
        name = free_name(assignment.name, self._placed)
        if isinstance(source, type) and issubclass(source, BuiltinPanel):
            panel = source(stage, assignment.styled_runs, assignment.peers)
            self._placed[name] = PlacedBuiltin(stage, assignment, panel, name, cell)
        else:
            self._placed[name] = PlacedUserPanel(stage, assignment, own_copy(source), name, cell)
        self._placed[name].is_open |= self._draw is not None
        return self._placed[name]

    def _drawing_for(self, hook: Hook) -> UserDrawing:
        axes = {name: placed.axes for name, placed in self._placed.items()}
        colours = [self.theme.ink, *self.theme.runs[1:]]  # so that a plain line is not taken for the run's
        return UserDrawing(
            self._stage, lambda frame: hook(AxesByName(axes), frame), axes, colours, Kept.of(hook)
        )

    def _show(self, frame: Frame) -> None:
        panels = self._placed.values()
        for placed in panels:
            placed.begin(frame)
        if self._hook:
            with self.styled():
                self._hook(frame)
        for placed in panels:
            placed.finish(frame)
        for readout in self.readouts:
            readout.show(frame.iteration)
        on_axes = [artist for placed in panels for artist in placed.moving]
        on_figure = [artist for artist in drawn_on_figure(self.figure) if artist not in self._still]
        self.moving = [*on_axes, *sorted(on_figure, key=Artist.get_zorder)]  # in the order of drawing
