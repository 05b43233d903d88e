"""Records and picture options, ready to be saved or shown."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from gdanim import export, settings
from gdanim.descent.record import Record
from gdanim.errors import InputError
from gdanim.export.painter import Painter, without_alpha
from gdanim.files import PathLike, Staging, printable_repr
from gdanim.keywords import PictureOptions
from gdanim.registries import can_call
from gdanim.settings import PICTURE_OPTIONS, PictureSettings
from gdanim.signatures import spelled_out
from gdanim.story.frame import Frame
from gdanim.style import with_style
from gdanim.sweeps.sweep import Sweep, as_sweep

if TYPE_CHECKING:
    import numpy as np
    from matplotlib.animation import FuncAnimation
    from numpy.typing import NDArray

    from gdanim.scene.scene import Scene
    from gdanim.scene.user_drawing import Hook


@spelled_out
def animate(
    runs: Record | Iterable[Record], *, draw: "Hook | None" = None, **options: Unpack[PictureOptions]
) -> "Animation":
    """An animation of one run, or of several on one clock. Options are the command line's, as keywords.

    `draw(axes_by_panel_name, frame)` is called for every frame, to add lines or labels to the panels.
    """
    listed = as_sweep(runs) or (list(runs) if isinstance(runs, Iterable) else [runs])
    if not listed or not all(isinstance(run, Record) for run in listed):
        raise InputError(
            "animate takes what gdanim.fit, gdanim.landscape or Recorder.history returns, or a list."
        )
    if not isinstance(listed, Sweep):
        settings.check_run_count(len(listed))
    if draw is not None and not can_call(draw, "axes", "frame"):
        raise InputError("draw= takes a function of two arguments, such as def mark(axes, frame).")
    return Animation(listed, settings.canonical(options, PICTURE_OPTIONS), draw)


def _is_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def _has_window() -> bool:
    """Asking makes pyplot set up its backend, which must not happen under our temporary settings."""
    from matplotlib import pyplot
    from matplotlib.backends.registry import backend_registry

    with suppress(ImportError):
        canvas = backend_registry.load_backend_module(pyplot.get_backend()).FigureCanvas
        return canvas.required_interactive_framework is not None
    return False


def check_window() -> None:
    if not _has_window():
        raise InputError(
            "matplotlib cannot open a window here (no screen, or no Tk or Qt). Save a file instead."
        )


@printable_repr
class Animation:
    """Nothing is drawn until it is saved or shown. As a notebook cell's last value, it plays."""

    def __init__(self, runs: Sequence[Record], options: dict[str, Any], draw: "Hook | None" = None) -> None:
        self.runs, self._given, self._draw = runs, options, draw
        self._options = with_style(options)
        self.settings = export.picture_settings(self._options)
        self._sweep = runs if isinstance(runs, Sweep) else None
        if self._sweep is None:
            self.settings.check_has_no_sweep()
        self._bundle: dict[str, Any] | None = None

    def scene(
        self, picture: PictureSettings | None = None, new_figure: Callable[..., Any] | None = None
    ) -> "Scene":
        """A new scene: its `figure`, the `moments` that the frames show, and `update(moment)`."""
        from gdanim.scene.scene import Scene  # loads matplotlib, while FFmpeg starts

        kind = import_module("gdanim.scene.sweeping.scene").SweepScene if self._sweep else Scene
        return kind(self.runs, picture or self.settings, self._draw, new_figure)

    def frames(self) -> "Iterator[NDArray[np.uint8]]":
        """Each picture as height × width × RGB, drawn when it is asked for.

        They come at `settings.fps`, so the hold is repeats of the last one.
        """
        scene = self.scene()
        painter = Painter(scene)
        for frame, count in zip(scene.timeline, scene.timeline.ticks.tolist(), strict=True):
            rgba = painter.paint(frame)
            for _ in range(count):
                yield without_alpha(rgba)

    @spelled_out
    def save(
        self,
        *paths: PathLike | list[PathLike],
        embed: str | None = None,
        progress: Callable[[int, int], None] | None = None,
        stem: str | None = None,
        **options: Unpack[PictureOptions],
    ) -> list[export.Output]:
        """Write each path in the format of its extension. With none, `stem` or the data names a new file."""
        given = settings.override(self._given, settings.canonical(options, PICTURE_OPTIONS))
        named = [path for each in paths for path in (each if isinstance(each, list | tuple) else [each])]
        if not all(isinstance(path, str | os.PathLike) for path in named):
            raise InputError('save takes file names, such as "fit.gif".')
        with Staging() as staging:
            return Animation(self.runs, given, self._draw).stage(
                staging, named, embed=embed, progress=progress, stem=stem
            )

    def stage(
        self,
        staging: Staging,
        paths: Sequence[PathLike],
        *,
        embed: str | None = None,
        progress: Callable[[int, int], None] | None = None,
        stem: str | None = None,
        film_part: Path | None = None,
    ) -> list[export.Output]:
        """`save`, as part of a larger job: the files appear when `staging` ends."""
        stem = stem or _stem_of(self.runs[0])
        if not (paths or film_part):
            usual = ".html" if self._sweep and len(self._sweep.scales) > 1 else ".gif"
            paths = [staging.free_name(stem, export.default_suffix(self._options, embed, usual))]
        return export.export(
            self.scene,
            self._options,
            paths,
            embed=embed,
            progress=progress,
            staging=staging,
            film_part=film_part,
            is_sweep=self._sweep is not None,
        )

    def to_funcanimation(self) -> "FuncAnimation":
        """A matplotlib FuncAnimation of the same scene, with the hold as repeats of the last frame."""
        return self._funcanimation(self.scene())

    def _funcanimation(self, scene: "Scene") -> "FuncAnimation":
        from matplotlib.animation import FuncAnimation

        def update(frame: Frame) -> list[Any]:
            scene.update(frame)
            return scene.moving

        frames, interval = list(scene.timeline.steady()), 1000 / scene.timeline.fps
        return FuncAnimation(scene.figure, update, frames, interval=interval, repeat=not self.settings.once)

    def show(self) -> None:
        """Play in a window, until it is closed. A notebook that draws inline plays it below the cell."""
        if _is_notebook() and not _has_window():
            import_module("IPython.display").display(self)
            return
        check_window()
        from matplotlib import pyplot

        scene = self.scene(new_figure=pyplot.figure)
        try:
            playing = self._funcanimation(scene)  # it stops if nothing refers to it
            pyplot.show(block=True)
            del playing
        finally:
            pyplot.close(scene.figure)

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> dict[str, Any]:
        if self._bundle is None:
            self._bundle = export.notebook_bundle(self.scene, self._options)
        return self._bundle

    def __repr__(self) -> str:
        subject = repr(self._sweep)[1:-1] if self._sweep else ", ".join(run.label for run in self.runs)
        return f"<Animation of {subject}>"


def _stem_of(run: Record) -> str:
    """What to call a file that the user did not name."""
    if run.dataset:
        return run.dataset.name
    return run.problem.stem if run.problem else "descent"
