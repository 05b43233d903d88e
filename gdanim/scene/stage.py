"""The figure, and what every panel needs in order to put things on it."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, TypeVar

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from gdanim.dataset import Floats
from gdanim.descent.history import History
from gdanim.scene.readout import Glyphs, Reading, Readout, Wording
from gdanim.scene.runners import Runner
from gdanim.scene.stroke import Stroke
from gdanim.scene.text import Box, Typesetter
from gdanim.scene.theme import Theme, styled
from gdanim.settings import PictureSettings

# A frame is this tall in points at any resolution, so that 12.5 pt is just over 2.4% of its height.
FRAME_HEIGHT = 518.4
SMALLEST_TEXT = 12.5

Moving = TypeVar("Moving", bound=Artist)


class StyledFigure(Figure):
    """Draws under our settings whoever asks: a window, a notebook or the user's own savefig."""

    styled: Callable[[], AbstractContextManager[None]]

    def draw(self, renderer: RendererBase) -> None:
        with self.styled():
            super().draw(renderer)


class Stage:
    def __init__(
        self,
        settings: PictureSettings,
        theme: Theme,
        families: list[str],
        moments: Floats,
        zoom: float,
        new_figure: Callable[..., Any] | None = None,
    ) -> None:
        self.settings, self.theme, self.moments = settings, theme, moments
        self.last = int(moments[-1])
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
        self.frame = Box(0, 0, width * 72 / dpi, height * 72 / dpi)
        self.type = Typesetter(self.figure, families, SMALLEST_TEXT)
        self._glyphs = cache(lambda size, dpi: Glyphs(self.type.font(size), dpi))
        self._dpi = dpi
        self.moving: list[Artist] = []
        self.readouts: list[Readout] = []
        self.roomy = True  # the layout clears this when panels are small

    def size(self, roomy_size: float) -> float:
        return roomy_size if self.roomy else SMALLEST_TEXT

    def axes(self, box: Box) -> Axes:
        width, height = self.frame.width, self.frame.height
        axes: Axes = self.figure.add_axes(
            (box.left / width, box.bottom / height, box.width / width, box.height / height)
        )
        return axes

    def moves(self, artist: Moving) -> Moving:
        """Moving artists lie above all still ones, so that export can draw the still ones once."""
        artist.set_zorder(10 + len(self.moving))
        self.moving.append(artist)
        return artist

    def line(self, axes: Axes, **style: Any) -> Line2D:
        line = Stroke([], [], **style)
        if isinstance(pattern := style.get("linestyle"), tuple):
            line.dashes = pattern[1]
        axes.add_line(line)
        return self.moves(line)

    def path(self, axes: Axes, runner: Runner, width: float, in_race: bool, **style: Any) -> Line2D:
        """A run's way through θ. Dashes would be lost in a tangle, and a runaway must not drown the rest."""
        run = runner.run
        if isinstance(run, History) and run.plan.batches:
            style |= {"linestyle": "-", "linewidth": 1.2}
        if in_race and run.status == "diverged":
            style |= {"linestyle": "-", "linewidth": 1.0, "alpha": 0.6}
        return self.stroke(axes, runner, width, **style)

    def stroke(self, axes: Axes, runner: Runner, width: float, **style: Any) -> Line2D:
        return self.line(
            axes, **{"color": runner.colour, "linewidth": width, "linestyle": runner.dashes} | style
        )

    def dot(self, axes: Axes, runner: Runner) -> Line2D:
        look = {
            "markersize": 12 if self.roomy else 9,
            "markeredgecolor": self.theme.paper,
            "markeredgewidth": 1.4,
        }
        return self.line(axes, color=runner.colour, marker=runner.marker, linestyle="", **look)

    def reading(self, wordings: Sequence[Wording], size: float, width: float) -> Reading:
        """The first wording that fits at a legible size; failing that, the last, as small as it takes."""
        for wording in wordings:
            lines = wording(0).split("\n")
            fitted = size
            while (needed := max(self._glyphs(fitted, self._dpi).width(line) for line in lines)) > width:
                if fitted < 2 or (fitted <= self.type.smallest and wording is not wordings[-1]):
                    break
                smaller = min(fitted * width / needed, fitted - 0.25)
                fitted = max(smaller, self.type.smallest) if fitted > self.type.smallest else smaller
            else:
                break
        return Reading(wording, fitted, needed, len(lines))

    def readout(self, reading: Reading, left: float, top: float, colour: str) -> None:
        readout = Readout(reading, left, top, colour, self.type.font(reading.size), self._glyphs)
        readout.set_transform(self.figure.dpi_scale_trans)
        self.figure.add_artist(readout)
        self.readouts.append(self.moves(readout))
