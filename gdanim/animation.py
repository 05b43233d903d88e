"""Records and picture options, ready to be saved or shown."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, Any

from gdanim import export, settings
from gdanim.descent.record import Record
from gdanim.errors import InputError
from gdanim.files import PathLike, Staging, printable_repr
from gdanim.settings import MAX_RUNS, PICTURE_OPTIONS, PictureSettings

if TYPE_CHECKING:
    from matplotlib.animation import FuncAnimation

    from gdanim.scene.scene import Scene


def animate(runs: Record | Iterable[Record], **options: Any) -> "Animation":
    """An animation of one run, or of several on one clock. Options are the command line's, as keywords."""
    listed = list(runs) if isinstance(runs, Iterable) else [runs]
    if not listed or not all(isinstance(run, Record) for run in listed):
        raise InputError(
            "animate takes what gdanim.fit, gdanim.landscape or Recorder.history returns, or a list."
        )
    if len(listed) > MAX_RUNS:
        raise InputError(f"That is {len(listed):,} runs; the limit is {MAX_RUNS}.")
    return Animation(listed, settings.canonical(options, PICTURE_OPTIONS))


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

    def __init__(self, runs: list[Record], options: dict[str, Any]) -> None:
        self.runs, self._options = runs, options
        self.settings = export.picture_settings(options)
        self._bundle: dict[str, Any] | None = None

    def scene(
        self, picture: PictureSettings | None = None, new_figure: Callable[..., Any] | None = None
    ) -> "Scene":
        """A new scene: its `figure`, the `moments` that the frames show, and `update(moment)`."""
        from gdanim.scene.scene import Scene  # loads matplotlib, while FFmpeg starts

        return Scene(self.runs, picture or self.settings, new_figure)

    def save(
        self,
        *paths: PathLike | list[PathLike],
        embed: str | None = None,
        progress: Callable[[int, int], None] | None = None,
        stem: str | None = None,
        **options: Any,
    ) -> list[export.Output]:
        """Write each path in the format of its extension. With none, `stem` or the data names a new file."""
        options = settings.override(self._options, settings.canonical(options, PICTURE_OPTIONS))
        named = [path for each in paths for path in (each if isinstance(each, list | tuple) else [each])]
        if not all(isinstance(path, str | os.PathLike) for path in named):
            raise InputError('save takes file names, such as "fit.gif".')
        with Staging() as staging:
            return Animation(self.runs, options).stage(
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
    ) -> list[export.Output]:
        """`save`, as part of a larger job: the files appear when `staging` ends."""
        first = self.runs[0]
        stem = stem or (first.dataset.name if first.dataset else getattr(first.problem, "stem", "descent"))
        paths = paths or [staging.free_name(stem, export.default_suffix(self._options, embed))]
        return export.export(
            self.scene, self._options, paths, embed=embed, progress=progress, staging=staging
        )

    def to_funcanimation(self) -> "FuncAnimation":
        """A matplotlib FuncAnimation of the same scene, with the hold as repeats of the last frame."""
        return self._funcanimation(self.scene())

    def _funcanimation(self, scene: "Scene") -> "FuncAnimation":
        from matplotlib.animation import FuncAnimation

        def update(moment: float) -> list[Any]:
            with scene.styled():
                scene.update(moment)
            return scene.moving

        picture = self.settings
        frames = [*scene.moments, *[scene.moments[-1]] * round(picture.hold * picture.fps)]
        return FuncAnimation(
            scene.figure, update, frames, interval=1000 / picture.fps, repeat=not picture.once
        )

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
        return f"<Animation of {', '.join(run.label for run in self.runs)}>"
