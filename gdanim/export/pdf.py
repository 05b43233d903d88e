"""PDF, a vector page for each frame. As with pixels, what is still is drawn only when it changes."""

# mypy: allow-untyped-calls

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from matplotlib.backends import backend_mixed, backend_pdf

from gdanim.export.clip import Clip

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

        def record_background() -> bytes:
            file.recording = []
            with rendering() as renderer, scene.only_still():
                figure.draw(renderer)
            commands, file.recording = file.recording, None
            # q and Q save and restore the graphics state, so that what moves starts from the defaults.
            return b"".join([b"q\n", *commands, b"Q\n"])

        with scene.styled():
            file = _RecordingFile(stream, metadata)
        background, recorded_looks = b"", None
        for frame in clip.timeline:
            with scene.styled():
                file.newPage(width, height)
                scene.update(frame)
                looks = [scene.page_look, *(region.look for region in scene.regions)]
                if looks != recorded_looks:
                    background, recorded_looks = record_background(), looks
                file.write(background)
                with rendering() as renderer:
                    for artist in scene.moving:
                        artist.draw(renderer)
            tick()
        with scene.styled():
            file.finalize()
            file.close()
