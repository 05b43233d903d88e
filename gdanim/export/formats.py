"""The table of formats. Adding one is a writer and an entry here."""

import math
import os
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from gdanim.errors import InputError, did_you_mean
from gdanim.export import gif, player, png, vector, video
from gdanim.export.clip import Clip
from gdanim.export.painter import Painter, Sink
from gdanim.files import PathLike

# How a document takes the file in, which decides its snippets.
Medium = Literal["image", "video", "page", "slides"]


@dataclass(frozen=True)
class Format:
    """A format has one writer: `stream` is fed painted frames, and `draw` drives the scene itself."""

    medium: Medium
    stream: Callable[[Clip, Painter, Path], AbstractContextManager[Sink]] | None = None
    draw: Callable[[Clip, Path, Callable[[], None]], None] | None = None
    pausable: bool = False  # it stops on iterations, so each must have a frame that is not mid-glide
    max_fps: float = math.inf
    qualities: tuple[int, ...] = (0,)  # the default, then what --max-size may fall back on
    lower_quality: str = ""  # how to tell the user of one of those


FOLDER = "/"
_COLOURS, _QUANTISER = "colours (down to {})", "quality (quantiser up to {})"
_H264 = (28, 31, 34, 37, 40)
FORMATS = {
    ".gif": Format(
        "image", gif.gif_writer, max_fps=gif.MAX_FPS, qualities=(255, 64, 32), lower_quality=_COLOURS
    ),
    ".mp4": Format("video", video.mp4_writer, qualities=_H264, lower_quality=_QUANTISER),
    ".webm": Format("video", video.webm_writer, qualities=(36, 42, 48, 54), lower_quality=_QUANTISER),
    ".html": Format("page", player.player_writer, pausable=True, qualities=_H264, lower_quality=_QUANTISER),
    ".png": Format("image", png.still_writer, qualities=(0, 255, 64, 32), lower_quality=_COLOURS),
    ".svg": Format("image", draw=vector.draw_svg),
    ".pdf": Format("slides", draw=vector.draw_pdf),
    FOLDER: Format("slides", png.frames_writer),
}


def suffix_of(path: PathLike) -> str:
    """The key in FORMATS for a path as the user gave it."""
    typed = os.fspath(path)
    if not typed or "\0" in typed:
        raise InputError(f"{typed!r} is not a file name. Give one such as fit.gif.")
    if typed.endswith(("/", os.sep)):
        return FOLDER
    suffix = Path(typed).suffix.lower()
    if suffix in FORMATS:
        return suffix
    if os.path.isdir(os.path.expanduser(typed)):
        return FOLDER
    known = [name for name in FORMATS if name != FOLDER]
    raise InputError(
        f"Cannot tell the format of {typed}: end it in {', '.join(known)}, or in / for a folder of PNGs."
        + did_you_mean(suffix, known)
    )
