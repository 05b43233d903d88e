"""The whole picture. Export, FuncAnimation, the notebook and stills all move it with `update`."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.inset import InsetIndicator

from gdanim.arrays import Floats
from gdanim.descent.race import is_swarm
from gdanim.descent.record import Record
from gdanim.errors import GdanimWarning, InputError
from gdanim.scene import descriptions
from gdanim.scene.aiming import aimed
from gdanim.scene.assignments import Assignment, assign_runs, free_name
from gdanim.scene.drawn import drawn_on_figure
from gdanim.scene.fonts import typeface_for, usual_typeface
from gdanim.scene.kept import Kept
from gdanim.scene.layout import grid
from gdanim.scene.layout.box import Box
from gdanim.scene.layout.caption_band import CaptionBand
from gdanim.scene.layout.header import draw_header
from gdanim.scene.layout.maths import in_plain_text, typed
from gdanim.scene.layout.standings import Standings
from gdanim.scene.mechanism import check_drawn
from gdanim.scene.panels.builtin import BuiltinPanel
from gdanim.scene.placed_panel import PlacedBuiltin, PlacedPanel
from gdanim.scene.placed_user_panel import PlacedUserPanel, own_copy
from gdanim.scene.pointing import Pointing
from gdanim.scene.regions import Region, fingerprints, style_of_patch
from gdanim.scene.run_numbers import RunNumbers
from gdanim.scene.run_styles import style_runs
from gdanim.scene.stage import Stage
from gdanim.scene.styling import styled
from gdanim.scene.theme import theme_named
from gdanim.scene.user_drawing import AxesByName, Hook, UserDrawing
from gdanim.settings import PictureSettings
from gdanim.story.cast import Cast
from gdanim.story.costs import shown_costs
from gdanim.story.frame import Frame
from gdanim.story.script import script_for
from gdanim.story.timeline import Timeline, timeline_for
from gdanim.words.numbers import counted

if TYPE_CHECKING:
    from gdanim.scene.sweeping.scene import SweepScene

SHOW_THE_COST = ("cost", "sweep")  # panels
HEADER_GAP = 7.0  # points
MANY_PANELS = 4  # this many get smaller text
FOR_MANY_PANELS = 0.72  # times the usual size, which is 2.5% of the frame's height
LEAST_ROOM = 30.0  # points; if a plot is any smaller, all text shrinks
SHRINK = 0.9  # on each try at fitting the panels in


class SaidBeat(NamedTuple):
    at: float
    say: str  # in plain text
    start: float  # seconds
    end: float


class Scene:
    """`new_figure` is pyplot's `figure`, for a scene that will be shown in a window."""

    def __init__(
        self,
        runs: Sequence[Record],
        settings: PictureSettings,
        draw: Hook | None = None,
        new_figure: Callable[..., Any] | None = None,
    ) -> None:
        self.words = words = descriptions.words_for(runs, settings)
        self._settings, self._draw = settings, draw
        self.theme = theme_named(settings.theme, settings.accent, settings.colours)
        self.failure: Exception | None = None  # the last error that `update` raised
        with styled(self.theme, usual_typeface()):
            self._read(runs)
            typeface = typeface_for(self._all_texts(), settings.font, words.language)
        with styled(self.theme, typeface), np.errstate(all="ignore"):
            new_stage = partial(Stage, settings, self.theme, words, typeface)
            count = len(self._assignments)
            usual = FOR_MANY_PANELS if count >= MANY_PANELS else 1.0
            zoom = usual * settings.text_scale
            while self._lay_out(new_stage(zoom)).room < LEAST_ROOM:
                zoom *= SHRINK
            if zoom < usual:
                cure = "Use fewer panels or runs, or a wider --size."
                message = f"Text is small, to fit {counted(count, 'panel')}. {cure}"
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
        If they are refused, the scene goes back to the runs that it had.
        """
        before = self._runs
        try:
            self._rebuild(runs)
        except InputError:
            self._rebuild(before)
            raise

    def _rebuild(self, runs: Sequence[Record]) -> None:
        with self.styled(), np.errstate(all="ignore"):
            self._read(runs)
            with Kept.of(self._draw).through_clearing(self.figure):
                self._stage.clear()
            self._lay_out(self._stage)
            self._build()

    @property
    def moments(self) -> Floats:
        """Each frame's iteration."""
        return self.timeline.moments

    @property
    def panel_names(self) -> list[str]:
        """That of each of `panels`, as --panels gives it."""
        return [assignment.name for assignment in self._assignments]

    @property
    def sweep(self) -> "SweepScene | None":
        """The same scene, if it is of a sweep."""
        return None

    def moment_at(self, at: float) -> int:
        """The iteration that --at stands for."""
        first, last = self.timeline[0].step, self.timeline[-1].step
        if not first <= at <= last:
            raise InputError(f"--at must be an iteration from {first:,} to {last:,}, not {at:,}.")
        return int(at)

    @property
    def caption_share(self) -> float:
        """How much of the picture's height, at the bottom, is kept for captions."""
        return self._band.box.top / self._stage.page.height if self._band else 0.0

    @property
    def has_users_code(self) -> bool:
        """Whether a `draw=` hook or a panel of the user's own is called for each frame."""
        return any(placed.is_open for placed in self._placed.values())

    @property
    def page_look(self) -> object:
        """None, unless a user's code has changed the page so that regions cannot be redrawn one at a time."""
        if not self.has_users_code:
            return None
        page, panels = style_of_patch(self.figure.patch), self._placed.values()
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

    def beats(self, timeline: Timeline | None = None) -> list[SaidBeat]:
        """As they fall in the scene's timeline, or in one that a format has made from it."""
        timeline = timeline or self.timeline
        return [
            SaidBeat(
                timeline[stop.held].step, in_plain_text(timeline[stop.held].caption), stop.start, stop.end
            )
            for stop in timeline.stops
        ]

    def run_numbers(self) -> list[RunNumbers]:
        """Each run's, as text."""
        return [RunNumbers(each, self._costs[each.run], self.words) for each in self._styled_runs]

    def _read(self, runs: Sequence[Record]) -> None:
        """All that follows from the runs without drawing."""
        settings, words = self._settings, self.words
        styled_runs = style_runs(runs, self.theme, words)
        self._assignments = assign_runs(styled_runs, settings)
        self._runs, self._styled_runs = runs, styled_runs
        names = {assignment.name for assignment in self._assignments}
        # Only the cost panel can show what a smoothed cost is the mean of.
        self._costs = shown_costs(runs, settings.log_cost, settings.smooth if "cost" in names else 1)
        self.script = script_for(self._cast(), typed)
        self.timeline = timeline_for(runs, settings, self.script)
        self._describe()

    def _describe(self) -> None:
        styled_runs, words = self._styled_runs, self.words
        has_cost_axis = any(assignment.name in SHOW_THE_COST for assignment in self._assignments)
        self._header = descriptions.header_for(styled_runs, self._settings, has_cost_axis)
        self.title = in_plain_text(self._header.title)
        self.alt_text = in_plain_text(descriptions.alt_text_for(self.title, styled_runs, words))
        run_colours = (styled_run.colour for styled_run in styled_runs)
        self.colours = list(dict.fromkeys([self.theme.paper, self.theme.ink, *run_colours]))

    def _cast(self) -> Cast:
        names: list[str] = []
        for assignment in self._assignments:
            names.append(free_name(assignment.name, names))
        return Cast(
            runs=[each.run for each in self._styled_runs],
            labels=[each.label for each in self._styled_runs],
            aliases=[(each.name, each.short_label) for each in self._styled_runs],
            costs=self._costs,
            panels=names,
            leaders=sum(each.leads for each in self._assignments),
            settings=self._settings,
            words=self.words,
        )

    def _all_texts(self) -> list[str]:
        """Everything in the frame that may need a font of its own."""
        header, settings = self._header, self._settings
        texts = [header.title, header.subtitle, settings.xlabel or "", settings.ylabel or ""]
        texts += [*(cue.say for cue in self.script.cues), *header.settings, *self.words.own_texts]
        texts += [styled_run.label for styled_run in self._styled_runs]
        texts += [str(assignment.source.title) for assignment in self._assignments]
        for dataset in {run.dataset for run in self._runs if run.dataset}:
            for variable in (*dataset.features, dataset.target):
                texts += [variable.name, *variable.labels]
        return texts

    def _lay_out(self, stage: Stage) -> grid.Arrangement:
        """Draw the header and any table, and share the rest of the page among the panels."""
        self._stage, assignments = stage, self._assignments
        stage.cast(self.timeline, self.script, self._costs)
        stage.settings = replace(self._settings, **dict.fromkeys(self.script.extras, True))  # type: ignore[arg-type]
        box = self._draw_header(stage)
        self._band = None
        if captions := [cue.say for cue in self.script.cues if cue.say]:
            with stage.collecting() as artists:
                self._band = CaptionBand(stage, box, captions)
            self._word_regions.append(self._region_of(self._band.box, artists))
            box = box._replace(bottom=box.bottom + self._band.box.top)
        has_race = any(len(each.styled_runs) > 1 for each in assignments) and not is_swarm(self._runs)
        self._table = table = Standings(stage, self._styled_runs) if has_race else None
        leaders = _group([each for each in assignments if each.leads])
        others = _group([each for each in assignments if not each.leads])
        arrangement = grid.arrange(
            box.below(HEADER_GAP), leaders, others, table.size if table else grid.TableSize()
        )
        if table:
            with stage.collecting() as artists:
                table.draw(arrangement.table)
            self._word_regions.append(self._region_of(arrangement.table, artists))
        has_diagram = [each.name for each in assignments if not each.leads] == ["network", "cost"]
        cells = grid.taller_first(arrangement.others) if has_diagram else arrangement.others
        self._cells = [*arrangement.leaders, *cells]
        self._gives_cost = table is not None or any(each.name in SHOW_THE_COST for each in assignments)
        return arrangement

    def _draw_header(self, stage: Stage) -> Box:
        """Returns the room that is left."""
        with stage.collecting() as artists:
            box = draw_header(stage, grid.within_margins(stage.page), self._header)
        self._word_regions = [self._region_of(stage.page._replace(bottom=box.top), artists)]
        return box

    def _region_of(self, box: Box, artists: list[Artist]) -> Region:
        return Region(box, artists, fingerprints(each for each in artists if each not in self._stage.moving))

    def _build(self) -> None:
        stage = self._stage
        stage.reuses_axes = self._draw is None  # a hook may have done anything to them
        self._placed: dict[str, PlacedPanel] = {}
        panels = [self._place(*pair) for pair in zip(self._assignments, self._cells, strict=True)]
        for placed in panels:
            in_row = [each for each in panels if each.region.box.top == placed.region.box.top]
            if placed.assignment.is_split or isinstance(placed, PlacedUserPanel):
                placed.build(max(each.heading().height for each in in_row))  # so that a row's axes line up
            else:
                placed.build(0.0)
        self.panels = [placed.panel for placed in self._placed.values()]
        self.regions = [*self._word_regions, *(placed.region for placed in self._placed.values())]
        self.readouts = stage.readouts
        users = {artist for placed in self._placed.values() for artist in placed.users_artists}
        self._still = (
            {artist for region in self.regions for artist in region.artists} - users - {*self.readouts}
        )
        check_drawn(self._settings, {name for placed in panels for name in placed.part_names})
        cast = self._cast()
        self._pointing = Pointing(stage, self._placed, self.script, cast)
        self.timeline = aimed(self.timeline, self.script, cast, self._placed)
        self._hook = self._draw and self._drawing_for(self._draw)
        self.update(self.timeline[0])

    def _place(self, assignment: Assignment, cell: grid.Cell) -> PlacedPanel:
        stage, source = self._stage, assignment.source
        name = free_name(assignment.name, self._placed)
        if isinstance(source, type) and issubclass(source, BuiltinPanel):
            panel = source(stage, assignment, cell, gives_cost=assignment.leads and not self._gives_cost)
            self._placed[name] = PlacedBuiltin(stage, assignment, panel, name, cell.box)
        else:
            self._placed[name] = PlacedUserPanel(stage, assignment, own_copy(source), name, cell.box)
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
        if self._table:
            self._table.leave_out(frame.hidden)
        self._stage.show_words(frame.iteration)
        self._pointing.show(frame)
        if self._band:
            self._band.show(frame.caption)
        self.figure.fade = frame.fade and (
            frame.fade.share,
            partial(self._show, frame.fade.before),
            partial(self._show, frame),
        )
        on_axes = [artist for placed in panels for artist in placed.moving]
        on_figure = [artist for artist in drawn_on_figure(self.figure) if artist not in self._still]
        self.moving = [*on_axes, *sorted(on_figure, key=Artist.get_zorder)]  # in the order of drawing


def _group(assignments: Sequence[Assignment]) -> grid.Group:
    are_copies = len({(each.name, each.is_split) for each in assignments}) == 1 and len(assignments) > 1
    are_ours = all(
        isinstance(each.source, type) and issubclass(each.source, BuiltinPanel) for each in assignments
    )
    share_axes = all(len(each.peers) == len(assignments) for each in assignments)
    return grid.Group(len(assignments), are_copies and are_ours and share_axes)
