"""The figure, and what every panel needs in order to put things on it."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cache, lru_cache, partial
from typing import Any, TypeVar

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox

from gdanim.arrays import Floats, mixed
from gdanim.descent.record import Record
from gdanim.scene.artists.clock import counter_text
from gdanim.scene.artists.glyphs import glyphs_for, one_of_each_width
from gdanim.scene.artists.lines import Head, OutlinedLine
from gdanim.scene.artists.moving_line import MovingLine
from gdanim.scene.artists.readout import LiveText, Readout, SizedText
from gdanim.scene.drawn import drawn_on
from gdanim.scene.fonts import Typeface
from gdanim.scene.layout.box import Box
from gdanim.scene.layout.text import Typesetter
from gdanim.scene.run_styles import StyledRun
from gdanim.scene.styling import styled
from gdanim.scene.theme import Theme
from gdanim.settings import PictureSettings
from gdanim.story.costs import ShownCost
from gdanim.story.script import Script
from gdanim.story.timeline import Timeline
from gdanim.words.catalogue import Words
from gdanim.words.markup import MATHS

# A frame is this tall in points at any resolution, so that 18 pt is just over 3.4% of its height.
FRAME_HEIGHT = 518.4
SMALLEST_TEXT = 18.0
SAMPLED_FRAMES = 150  # at which text is measured and labels are planned
DOT_SIZE, ARROW_SIZE = 13.0, 46.0
ABOVE_ALL_STILL = 10  # a z-order

Moving = TypeVar("Moving", bound=Artist)


class StyledFigure(Figure):
    """Draws under our settings whoever asks: a window, a notebook or the user's own savefig."""

    styled: Callable[[], AbstractContextManager[None]]

    # For a frame that fades in: its share, and functions that show the frame before it and itself.
    fade: tuple[float, Callable[[], None], Callable[[], None]] | None = None

    def draw(self, renderer: RendererBase) -> None:
        if isinstance(renderer, RendererAgg):
            # Text is placed from the top. matplotlib 3.10 counts a part of a pixel there that has no row.
            renderer.height = int(renderer.height)
        with self.styled():
            if self.fade is None or not isinstance(renderer, RendererAgg):
                super().draw(renderer)
                return
            share, show_before, show_itself = self.fade
            pixels = np.asarray(renderer.buffer_rgba())
            show_before()
            super().draw(renderer)
            before = pixels.copy()
            show_itself()
            super().draw(renderer)
            pixels[:] = mixed(before, pixels, share)


class Stage:
    # These are set by `cast`, with each new set of runs.
    timeline: Timeline
    script: Script
    sampled_moments: Floats
    costs: dict[Record, ShownCost]
    counter: LiveText

    def __init__(
        self,
        settings: PictureSettings,
        theme: Theme,
        words: Words,
        typeface: Typeface,
        zoom: float,
        new_figure: Callable[..., Any] | None = None,
    ) -> None:
        self.settings, self.theme, self.words = settings, theme, words
        width, height = settings.size
        dpi = 72 * height / FRAME_HEIGHT * zoom
        # The sliver keeps rounding from costing a pixel.
        shape = {"figsize": ((width + 1e-6) / dpi, (height + 1e-6) / dpi), "dpi": dpi}
        if new_figure is None:
            self.figure = StyledFigure(**shape)  # type: ignore[arg-type]
            FigureCanvasAgg(self.figure)
        else:
            self.figure = new_figure(FigureClass=StyledFigure, **shape)
        self.figure.styled = lambda: styled(theme, typeface)
        self.page = Box(0, 0, width * 72 / dpi, height * 72 / dpi)
        self.typesetter = Typesetter(self.figure, typeface.families, SMALLEST_TEXT)
        self._glyphs = cache(
            lambda size, bold, dpi: glyphs_for(self.typesetter.font(size, bold), dpi, theme, typeface)
        )
        self._dpi = dpi
        self.moving: list[Artist] = []
        self.readouts: list[Readout] = []
        self._for_each_frame: list[Callable[[float], None]] = []
        self.parts: dict[Artist, frozenset[str]] = {}  # to which an artist belongs, for a frame to hide
        self.current_parts: frozenset[str] = frozenset()
        self.reuses_axes = True
        self._spare_axes: dict[object, Axes] = {}

    def cast(self, timeline: Timeline, script: Script, costs: dict[Record, ShownCost]) -> None:
        self.timeline, self.script, self.costs = timeline, script, costs
        self.counter = lru_cache(256)(counter_text(list(costs), self.words))
        moments = np.unique(timeline.moments)
        picked = np.linspace(0, len(moments) - 1, min(len(moments), SAMPLED_FRAMES)).round().astype(int)
        self.sampled_moments = np.union1d(
            moments[picked], [timeline[stop.held].iteration for stop in timeline.stops]
        )

    def sample_at(self, moment: float) -> int:
        """The place of the last sampled moment up to this one."""
        return max(int(self.sampled_moments.searchsorted(moment, side="right")) - 1, 0)

    @property
    def last(self) -> int:
        """The last iteration."""
        return self.timeline[-1].step

    def clear(self) -> None:
        """Take everything off the figure."""
        for artist in self.figure.get_children():
            if isinstance(artist, Axes):
                self.figure.delaxes(artist)
            elif artist is not self.figure.patch:
                artist.remove()
        self.moving, self.readouts, self._for_each_frame, self.parts = [], [], [], {}

    @contextmanager
    def collecting(self) -> Iterator[list[Artist]]:
        """Yields a list, which afterwards holds what the block added to the figure."""
        before = set(self.figure.get_children())
        added: list[Artist] = []
        yield added
        added += [artist for artist in self.figure.get_children() if artist not in before]

    @contextmanager
    def part(self, *names: str) -> Iterator[None]:
        """Moving artists and labels that are made in the block belong to these parts too."""
        outer = self.current_parts
        self.current_parts = outer.union(names)
        yield
        self.current_parts = outer

    def axes(self, box: Box, reused_for: object = None) -> Axes:
        """Empty axes. Making them is slow, so those last made for the same purpose are used again."""
        if axes := self._spare_axes.get(reused_for):
            for artist in drawn_on(axes):
                artist.remove()
            axes.set_visible(True)
            self.figure.add_axes(axes)
            self.move_axes(axes, box)
            return axes
        made: Axes = self.figure.add_axes(self._shares_of(box))
        if reused_for and self.reuses_axes:
            self._spare_axes[reused_for] = made
        return made

    def move_axes(self, axes: Axes, box: Box) -> None:
        axes.set_position(self._shares_of(box))
        axes.apply_aspect()

    def _shares_of(self, box: Box) -> tuple[float, float, float, float]:
        width, height = self.page.width, self.page.height
        return box.left / width, box.bottom / height, box.width / width, box.height / height

    def box_of(self, pixels: Bbox | None) -> Box:
        return Box(*(edge * 72 / self.figure.dpi for edge in pixels.extents)) if pixels else Box(0, 0, 0, 0)

    def moves(self, artist: Moving) -> Moving:
        """Moving artists lie above all still ones, so that export can draw the still ones once."""
        artist.set_zorder(ABOVE_ALL_STILL + len(self.moving))
        self.moving.append(artist)
        self.parts[artist] = self.current_parts
        return artist

    def line(self, axes: Axes, of: StyledRun | None = None, **style: Any) -> Line2D:
        """One that is `of` a run has its colour, and is hidden with it."""
        if of:
            style.setdefault("color", of.colour)
        line = MovingLine([], [], **style)
        axes.add_line(line)
        with self.part(*of.parts if of else ()):
            return self.moves(line)

    def run_line(self, axes: Axes, styled_run: StyledRun, width: float, **style: Any) -> Line2D:
        """In the run's colour, with an outline."""
        look = {"color": styled_run.colour, "linewidth": width, "linestyle": styled_run.dashes}
        line = OutlinedLine([], [], **look | style)
        line.outline = self.theme.paper
        axes.add_line(line)
        with self.part(*styled_run.parts):
            return self.moves(line)

    def path(self, axes: Axes, styled_run: StyledRun, width: float, in_race: bool) -> Line2D:
        """A run's way through θ. A tangle is drawn thin, and a runaway must not drown the rest."""
        run = styled_run.run
        if in_race and run.status == "diverged" and not run.ends_below_zero:
            return self.line(axes, styled_run, linewidth=1.6, alpha=0.7)
        if run.takes_batches or (run.anatomy and run.anatomy.plan.noise):
            return self.line(axes, styled_run, linewidth=1.5)
        return self.run_line(axes, styled_run, width)

    def head(self, axes: Axes, styled_run: StyledRun, size: float = DOT_SIZE) -> Head:
        look: dict[str, Any] = {"of": styled_run, "linestyle": "", "markeredgecolor": self.theme.paper}
        dot = self.line(axes, marker=styled_run.marker, markersize=size, markeredgewidth=1.4, **look)
        return Head(dot, self.line(axes, markersize=ARROW_SIZE, markeredgewidth=1.0, **look))

    # Text that changes.

    def width_of(self, text: str, size: float, *, bold: bool = False) -> float:
        return self._glyphs(size, bold, self._dpi).width(text)

    def shortened(self, text: str, size: float, width: float, *, bold: bool = False) -> str:
        """Cut in the middle if it is too wide, since long names often differ only at the end."""
        parts = re.findall(f"{MATHS}|.", text)
        kept = len(parts)
        while kept > 1 and (needed := self.width_of(text, size, bold=bold)) > width:
            kept = min(kept - 1, int(kept * width / needed) + 1)
            tail = kept // 3
            text = "".join([*parts[: kept - tail], "…", *parts[len(parts) - tail :]])
        return text

    def sized(self, text: LiveText | str, size: float, *, bold: bool = False) -> SizedText:
        """With the most room that it takes in any frame."""
        live_text = (lambda moment: text) if isinstance(text, str) else lru_cache(256)(text)
        texts = one_of_each_width(map(live_text, self.sampled_moments.tolist()))
        width = max(self.width_of(each, size, bold=bold) for each in texts)
        return SizedText(live_text, size, width, 1 + max(each.count("\n") for each in texts), bold)

    def fit_text(
        self, texts: Sequence[LiveText | str], size: float, width: float, *, bold: bool = False
    ) -> SizedText | None:
        """The first text that fits at a legible size."""
        for text in texts:
            sized = self.sized(text, size, bold=bold)
            while sized.width > width and sized.size > SMALLEST_TEXT:
                smaller = max(min(int(sized.size * width / sized.width), sized.size - 1), SMALLEST_TEXT)
                sized = self.sized(sized.live_text, smaller, bold=bold)
            if sized.width <= width:
                return sized
        return None

    def lettering(self, size: float, colour: str, *, bold: bool = False, halo: bool = False) -> Readout:
        """Empty text that is quick to draw, and is not yet on the figure."""
        font, glyphs = self.typesetter.font(size, bold), partial(self._glyphs, size, bold)
        readout = Readout(colour, font, glyphs, self.theme.paper if halo else None)
        readout.set_transform(self.figure.dpi_scale_trans)
        return readout

    def readout(self, size: float, colour: str, *, bold: bool = False, halo: bool = False) -> Readout:
        """An empty one, for its owner to write in every frame."""
        readout = self.lettering(size, colour, bold=bold, halo=halo)
        self.figure.add_artist(readout)
        self.readouts.append(self.moves(readout))
        return readout

    def pin(self, sized: SizedText, left: float, top: float, colour: str, right: float = np.inf) -> None:
        """Show a text in one place, in every frame. It moves left rather than pass `right`."""
        readout = self.readout(sized.size, colour, bold=sized.bold)

        def show(moment: float) -> None:
            text = sized.live_text(moment)
            readout.write(text, min(left, right - readout.width_of(text)), top)

        self.each_frame(show)

    def each_frame(self, show: Callable[[float], None]) -> None:
        """Have a function called with the moment of every frame, once the panels have moved."""
        self._for_each_frame.append(show)

    def show_words(self, moment: float) -> None:
        for show in self._for_each_frame:
            show(moment)
