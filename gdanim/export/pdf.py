"""PDF, a vector page for each frame. As with pixels, what is still is drawn only once."""

# mypy: allow-untyped-calls

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from matplotlib.backends import backend_mixed, backend_pdf

from gdanim.export.clip import Clip
from gdanim.export.painter import hidden

POINTS_PER_INCH = 72


class _RecordingFile(backend_pdf.PdfFile):
    """Can keep a page's drawing commands. The fonts and images that they name belong to the whole file."""

    recording: list[bytes] | None = None

    def write(self, data: bytes) -> None:
        if self.recording is None:
            super().write(data)
        else:
            self.recording.append(data)


def draw_pages(clip: Clip, draft: Path, tick: Callable[[], None], metadata: dict[str, Any]) -> None:
    scene, figure = clip.scene, clip.scene.figure
    dpi, (width, height) = figure.dpi, figure.get_size_inches()
    with draft.open("wb") as stream:

        @contextmanager
        def rendering() -> Iterator[Any]:
            vector = backend_pdf.RendererPdf(file, dpi, height, width)
            figure.dpi = POINTS_PER_INCH
            try:
                yield backend_mixed.MixedModeRenderer(figure, width, height, dpi, vector)
            finally:
                figure.dpi = dpi
            vector.finalize()

        with scene.styled():
            file = _RecordingFile(stream, metadata)
            file.newPage(width, height)
            file.recording = []
            with rendering() as renderer, hidden(scene.moving):
                figure.draw(renderer)
        # q and Q save and restore the graphics state, so that what moves starts from the defaults.
        background, file.recording = b"".join([b"q\n", *file.recording, b"Q\n"]), None
        for page, moment in enumerate(clip.moments):
            with scene.styled():
                if page:
                    file.newPage(width, height)
                scene.update(float(moment))
                file.write(background)
                with rendering() as renderer:
                    for artist in scene.moving:
                        artist.draw(renderer)
            tick()
        with scene.styled():
            file.finalize()
            file.close()
