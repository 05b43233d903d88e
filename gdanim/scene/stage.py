"""The figure, and what every panel needs in order to put things on it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import Any, TypeVar

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox

from gdanim.scene.artists.readout import Glyphs, LiveText, Readout, SizedText
from gdanim.scene.drawn import drawn_on
from gdanim.scene.layout.text import Box, Typesetter
from gdanim.scene.run_styles import StyledRun
from gdanim.scene.theme import Theme, styled
from gdanim.settings import PictureSettings
from gdanim.story.timeline import Timeline
from gdanim.words.catalogue import Words

# A frame is this tall in points at any resolution, so that 12.5 pt is just over 2.4% of its height.
FRAME_HEIGHT = 518.4
SMALLEST_TEXT = 12.5
ABOVE_ALL_STILL = 10  # a z-order

Moving = TypeVar("Moving", bound=Artist)


class StyledFigure(Figure):
    """Draws under our settings whoever asks: a window, a notebook or the user's own savefig."""

    styled: Callable[[], AbstractContextManager[None]]

    def draw(self, renderer: RendererBase) -> None:
        with self.styled():
            super().draw(renderer)


class Stage:
    timeline: Timeline  # set by the scene, with each new set of runs

    def __init__(
        self,
        settings: PictureSettings,
        theme: Theme,
        words: Words,
        families: list[str],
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
        self.figure.styled = lambda: styled(theme, families)
        self.page = Box(0, 0, width * 72 / dpi, height * 72 / dpi)
        self.typesetter = Typesetter(self.figure, families, SMALLEST_TEXT)
        self._glyphs = cache(lambda size, dpi: Glyphs(self.typesetter.font(size), dpi))
        self._dpi = dpi
        self.moving: list[Artist] = []
        self.readouts: list[Readout] = []
        self.roomy = True  # the layout clears this when panels are small
        self.reuses_axes = True
        self._spare_axes: dict[object, Axes] = {}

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
        self.moving, self.readouts, self.roomy = [], [], True

    @contextmanager
    def collecting(self) -> Iterator[list[Artist]]:
        """Yields a list, which afterwards holds what the block added to the figure."""
        before = set(self.figure.get_children())
        added: list[Artist] = []
        yield added
        added += [artist for artist in self.figure.get_children() if artist not in before]

    def size(self, roomy_size: float) -> float:
        return roomy_size if self.roomy else SMALLEST_TEXT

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
        return artist

    def line(self, axes: Axes, **style: Any) -> Line2D:
        line = Line2D([], [], **style)
        axes.add_line(line)
        return self.moves(line)

    def path(self, axes: Axes, styled_run: StyledRun, width: float, in_race: bool, **style: Any) -> Line2D:
        """A run's way through θ. Dashes would be lost in a tangle, and a runaway must not drown the rest."""
        run = styled_run.run
        if run.takes_batches:
            style |= {"linestyle": "-", "linewidth": 1.2}
        if in_race and run.status == "diverged":
            style |= {"linestyle": "-", "linewidth": 1.0, "alpha": 0.6}
        return self.run_line(axes, styled_run, width, **style)

    def run_line(self, axes: Axes, styled_run: StyledRun, width: float, **style: Any) -> Line2D:
        return self.line(
            axes, **{"color": styled_run.colour, "linewidth": width, "linestyle": styled_run.dashes} | style
        )

    def dot(self, axes: Axes, styled_run: StyledRun) -> Line2D:
        look = {
            "markersize": 12 if self.roomy else 9,
            "markeredgecolor": self.theme.paper,
            "markeredgewidth": 1.4,
        }
        return self.line(axes, color=styled_run.colour, marker=styled_run.marker, linestyle="", **look)

    def fit_text(self, live_texts: Sequence[LiveText], size: float, width: float) -> SizedText:
        """The first text that fits at a legible size; failing that, the last, as small as it takes."""
        for live_text in live_texts:
            lines = live_text(0).split("\n")
            fitted = size
            while (needed := max(self._glyphs(fitted, self._dpi).width(line) for line in lines)) > width:
                if fitted < 2 or (fitted <= self.typesetter.smallest and live_text is not live_texts[-1]):
                    break
                smaller = min(fitted * width / needed, fitted - 0.25)
                fitted = (
                    max(smaller, self.typesetter.smallest) if fitted > self.typesetter.smallest else smaller
                )
            else:
                break
        return SizedText(live_text, fitted, needed, len(lines))

    def readout(self, sized: SizedText, left: float, top: float, colour: str) -> None:
        readout = Readout(sized, left, top, colour, self.typesetter.font(sized.size), self._glyphs)
        readout.set_transform(self.figure.dpi_scale_trans)
        self.figure.add_artist(readout)
        self.readouts.append(self.moves(readout))
