"""PNG: a still, a poster, or a folder of numbered frames."""

import os
import shutil
from collections import deque
from collections.abc import Collection, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from gdanim.errors import OutputError
from gdanim.export.clip import Clip
from gdanim.export.formats import Format
from gdanim.export.painter import Change, Colours, Painter, Sink, unpack, without_alpha
from gdanim.export.palette import FEWER_COLOURS, Palette
from gdanim.export.retiming import as_files
from gdanim.files import (
    FRAME_NAME,
    FRAME_PREFIX,
    check_folder_writable,
    check_writable,
    reporting,
    taking_turns,
)

# Files that we name ourselves say so inside, which tells them from a user's files of the same name.
STILL_MARK, POSTER_MARK, FRAME_MARK = "gdanim", "gdanim poster", "gdanim frame"
WORKERS = 2
QUICK, THOROUGH = 3, 6  # levels of compression: for hundreds of frames, and for one picture


def mark_of(path: Path) -> str | None:
    """What a picture says made it; empty if nothing does. None for a file that is not a picture."""
    from PIL import Image

    if path.is_symlink() or not path.is_file():
        return ""
    try:
        with Image.open(path) as image:
            return str(image.info.get("Software", ""))
    except (PermissionError, Image.DecompressionBombError):
        return ""
    except (OSError, SyntaxError, ValueError):
        return None


def save(
    pixels: Colours, size: tuple[int, int], path: Path, mark: str, palette: Palette | None = None
) -> None:
    import imageio.v3 as imageio
    from PIL import Image, PngImagePlugin

    text = PngImagePlugin.PngInfo()
    text.add_text("Software", mark)
    options: dict[str, Any] = {"pnginfo": text, "compress_level": QUICK if mark == FRAME_MARK else THOROUGH}
    with path.open("wb") as file:
        if palette:  # imageio has no way to pass one on
            image = Image.frombytes("P", size, palette.entries(pixels).tobytes())
            image.putpalette(palette.rgba[:, :3].tobytes())
            image.save(file, "PNG", **options)
        else:
            rgba = unpack(pixels).reshape(size[1], size[0], 4)
            imageio.imwrite(file, without_alpha(rgba), plugin="pillow", extension=".png", **options)


@contextmanager
def still_writer(clip: Clip, painter: Painter, draft: Path, mark: str = STILL_MARK) -> Iterator[Sink]:
    """The clip's last frame. A quality of 0 keeps every colour."""
    pixels = painter.blank()
    yield lambda change: pixels.put(*change)
    palette = Palette(pixels, clip.scene.colours, clip.quality, len(pixels)) if clip.quality else None
    save(pixels, painter.size, draft, mark, palette)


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
    names = iter(frame_names(len(clip.timeline)))
    saving: deque[Future[None]] = deque()
    distinct: list[Path] = []
    repeats: dict[Path, Path] = {}  # the frames of a pause, each with the file that it copies
    with ThreadPoolExecutor(WORKERS) as pool:

        def add(change: Change) -> None:
            path = draft / next(names)
            if distinct and not len(change.where):
                repeats[path] = distinct[-1]
                return
            distinct.append(path)
            pixels.put(*change)
            saving.append(pool.submit(save, pixels.copy(), painter.size, path, FRAME_MARK))
            if len(saving) > WORKERS:
                saving.popleft().result()

        yield add
        for task in saving:
            task.result()
    for path, original in repeats.items():
        shutil.copyfile(original, path)


def earlier_frames(folder: Path, names: Collection[str]) -> list[str]:
    """The frames of ours that `names` supersede. It is an error if one of the names is a user's file."""
    marks = {name: mark_of(folder / name) for name in os.listdir(folder) if FRAME_NAME.fullmatch(name)}
    ours = [name for name, mark in marks.items() if mark == FRAME_MARK]
    ours += [name for name in marks if marks[name] is None and not (folder / name).stat().st_size]  # emptied
    for name, mark in sorted(marks.items()):
        is_damaged_frame = (
            mark is None and FRAME_MARK in marks.values()
        )  # it has lost its mark, but lies among ours
        if name.lower() in names and name not in ours and not is_damaged_frame:
            raise OutputError(
                f"Cannot write {folder / name}: gdanim did not make it. Move it, or choose another folder."
            )
    return ours


def check_folder(folder: Path, count: int) -> None:
    """Refuse a folder before any work is spent on it."""
    check_folder_writable(folder)
    if folder.is_dir():
        with reporting(folder), taking_turns(folder):
            for name in earlier_frames(folder, set(frame_names(count))):
                check_writable(folder / name)


STILL = Format("image", still_writer, qualities=(0, 255, 64, 32), lower_quality=FEWER_COLOURS)
POSTER = Format("image", partial(still_writer, mark=POSTER_MARK))
FRAMES = Format("slides", frames_writer, retime=as_files)
