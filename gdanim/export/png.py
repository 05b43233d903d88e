"""PNG: a still, a poster, or a folder of numbered frames."""

import os
import re
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from gdanim.errors import OutputError
from gdanim.export.clip import Clip
from gdanim.export.painter import Change, Colours, Painter, Sink, unpack
from gdanim.export.palette import Palette
from gdanim.files import reporting

# Files that we name ourselves say so inside, which tells them from a user's files of the same name.
STILL, POSTER, FRAME = "gdanim", "gdanim poster", "gdanim frame"
FRAME_PREFIX = "frame-"
WORKERS = 2


def is_marked(path: Path, mark: str) -> bool:
    from PIL.PngImagePlugin import PngImageFile

    if path.is_symlink() or not path.is_file():
        return False
    with suppress(OSError, SyntaxError, ValueError), PngImageFile(path) as image:
        return image.info.get("Software") == mark
    return False


def _save(pixels: Colours, size: tuple[int, int], path: Path, mark: str, palette: Palette | None) -> None:
    from PIL import Image, PngImagePlugin

    if palette:
        image = Image.frombytes("P", size, palette.entries(pixels).tobytes())
        image.putpalette(palette.rgba[:, :3].tobytes())
    else:
        image = Image.frombytes("RGB", size, unpack(pixels).tobytes(), "raw", "RGBX")
    text = PngImagePlugin.PngInfo()
    text.add_text("Software", mark)
    image.save(path, "PNG", pnginfo=text, compress_level=3 if mark == FRAME else 6)


@contextmanager
def still_writer(clip: Clip, painter: Painter, draft: Path, mark: str = STILL) -> Iterator[Sink]:
    """The clip's last frame. A quality of 0 keeps every colour."""
    pixels = painter.blank()
    yield lambda change: pixels.put(*change)
    palette = Palette(pixels, clip.scene.colours, clip.quality) if clip.quality else None
    _save(pixels, painter.size, draft, mark, palette)


def frame_numbers(count: int) -> list[str]:
    """From 0, without gaps and all of one width, as LaTeX's animate package needs."""
    width = max(3, len(str(count - 1)))
    return [f"{number:0{width}}" for number in range(count)]


def frame_names(count: int) -> list[str]:
    return [f"{FRAME_PREFIX}{number}.png" for number in frame_numbers(count)]


@contextmanager
def frames_writer(clip: Clip, painter: Painter, draft: Path) -> Iterator[Sink]:
    draft.mkdir()
    pixels = painter.blank()
    names = iter(frame_names(len(clip.moments)))
    saving: deque[Future[None]] = deque()
    with ThreadPoolExecutor(WORKERS) as pool:

        def add(change: Change) -> None:
            pixels.put(*change)
            saving.append(pool.submit(_save, pixels.copy(), painter.size, draft / next(names), FRAME, None))
            if len(saving) > WORKERS:
                saving.popleft().result()

        yield add
        for task in saving:
            task.result()


def check_frames_free(folder: Path, names: Iterable[str]) -> None:
    for name in names:
        if os.path.lexists(folder / name) and not is_marked(folder / name, FRAME):
            raise OutputError(f"Cannot write {folder / name}: gdanim did not make it. Choose another folder.")


@contextmanager
def _workroom(folder: Path) -> Iterator[Path]:
    """A hidden folder inside `folder`, which is made if need be and not left behind empty."""
    with reporting(folder):
        is_new = not folder.is_dir()
        folder.mkdir(exist_ok=True)
        try:
            with tempfile.TemporaryDirectory(".part", ".gdanim-", folder) as room:
                yield Path(room)
        finally:
            if is_new:
                with suppress(OSError):
                    folder.rmdir()


def check_folder(folder: Path, count: int) -> None:
    with _workroom(folder):
        check_frames_free(folder, frame_names(count))


@contextmanager
def replacing_frames(folder: Path) -> Iterator[Path]:
    """Yield the path for a draft folder, whose frames replace our earlier ones if the block ends well."""
    with _workroom(folder) as room:
        draft = room / "frames"
        yield draft
        names = set(os.listdir(draft))
        check_frames_free(folder, sorted(names))
        for name in names:
            (draft / name).replace(folder / name)
        for name in set(os.listdir(folder)) - names:
            if re.fullmatch(rf"{FRAME_PREFIX}\d+\.png", name) and is_marked(folder / name, FRAME):
                (folder / name).unlink(missing_ok=True)
