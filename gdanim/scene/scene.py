"""The whole picture. Export, FuncAnimation, the notebook and stills all move it with `update`."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.backend_bases import RendererBase

from gdanim.descent.race import is_swarm
from gdanim.descent.record import Record
from gdanim.errors import GdanimWarning
from gdanim.scene import describe, layout
from gdanim.scene.fonts import families_for
from gdanim.scene.header import Header
from gdanim.scene.heading import draw_heading, draw_legend
from gdanim.scene.panels import Role, cast_panels
from gdanim.scene.runners import Runner, runners_for
from gdanim.scene.stage import Stage
from gdanim.scene.stroke import Stroke
from gdanim.scene.text import Box
from gdanim.scene.theme import styled, theme_named
from gdanim.settings import PictureSettings
from gdanim.timeline import moments_for


class Scene:
    """`new_figure` is pyplot's `figure`, for a scene that will be shown in a window."""

    def __init__(
        self, runs: Sequence[Record], settings: PictureSettings, new_figure: Callable[..., Any] | None = None
    ) -> None:
        theme = theme_named(settings.theme, settings.accent)
        self._runners = runners_for(runs, theme)
        self._runs = runs
        self.moments = moments_for(runs, settings)
        self.title = describe.title_for(runs) if settings.title is None else settings.title
        self.alt_text = describe.alt_text_for(self.title, self._runners)
        self.colours = list(
            dict.fromkeys([theme.paper, theme.ink, *(runner.colour for runner in self._runners)])
        )
        subtitle = describe.subtitle_for(self._runners) if settings.subtitle is None else settings.subtitle
        cast = cast_panels(self._runners, settings)
        with styled(theme):
            families = families_for(
                [self.title, subtitle, *_words_of(self._runners, settings)], settings.font
            )
        with styled(theme, families), np.errstate(all="ignore"):
            zoom = settings.text_scale
            while True:
                stage = Stage(settings, theme, families, self.moments, zoom)
                cells = self._lay_out(stage, subtitle, cast)
                if layout.has_room(cells[0][0], layout.CRAMPED):
                    break
                zoom *= 0.9
            if zoom < 1:
                message = (
                    f"Text is small, to fit {len(cast)} panels. Use fewer panels or runs, or a wider --size."
                )
                warnings.warn(message, GdanimWarning, stacklevel=2)
            if new_figure:
                stage = Stage(settings, theme, families, self.moments, zoom, new_figure)
                cells = self._lay_out(stage, subtitle, cast)
            stage.roomy = layout.has_room(cells[0][0], layout.ROOMY)
            self.panels = [role.panel(stage) for role in cast]
            waiting = iter(self.panels)
            for row in cells:
                panels = [next(waiting) for _ in row]
                headers = [Header(stage, panel, cell) for panel, cell in zip(panels, row, strict=True)]
                tallest = max(header.height for header in headers)  # so that a row's axes line up
                for panel, header, cell in zip(panels, headers, row, strict=True):
                    header.draw(cell)
                    panel.build(cell.below(tallest))
        self.figure, self.moving, self.readouts = stage.figure, stage.moving, stage.readouts
        self.styled = stage.figure.styled
        with self.styled():
            self.update(0)

    def _lay_out(self, stage: Stage, subtitle: str, cast: Sequence[Role]) -> list[list[Box]]:
        frame = stage.frame
        side = min(24.0, 0.03 * frame.width)
        box = Box(side, 12, frame.right - side, frame.top - 15)
        has_clock = any(role.name == "cost" for role in cast)
        box = draw_heading(stage, box, self.title, subtitle, with_clock=not has_clock)
        if any(len(role.runners) > 1 for role in cast) and not is_swarm(self._runs):
            box = draw_legend(stage, box, self._runners)
        return layout.grid(
            box.below(14 if len(cast) < 4 and box.width > 400 else 7), len(cast), cast[-1].alone
        )

    def update(self, moment: float) -> None:
        with np.errstate(all="ignore"):  # a user's own record may hold anything
            for panel in self.panels:
                panel.update(moment)
            for readout in self.readouts:
                readout.show(moment)

    def draw_moving(self, renderer: RendererBase) -> None:
        """Draw what moves, over a background that already holds the rest."""
        for artist in self.moving:
            artist.stamp(renderer) if isinstance(artist, Stroke) else artist.draw(renderer)

    def caption(self, moment: float) -> list[str]:
        return [describe.caption_for(runner, moment) for runner in self._runners]


def _words_of(runners: Sequence[Runner], settings: PictureSettings) -> list[str]:
    """Everything else in the frame that the user wrote."""
    words = [settings.xlabel or "", settings.ylabel or "", *(runner.label for runner in runners)]
    for dataset in {runner.run.dataset for runner in runners if runner.run.dataset}:
        words += [word for each in (*dataset.features, dataset.target) for word in (each.name, *each.labels)]
    return words
