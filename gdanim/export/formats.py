"""What a format is, and which one a path asks for. `gdanim/registries.py` names them."""

import math
import os
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from gdanim.errors import InputError, did_you_mean
from gdanim.export.clip import Clip
from gdanim.export.painter import Painter, Sink
from gdanim.files import PathLike
from gdanim.registries import FOLDER, FORMATS
from gdanim.story.frame import Frame
from gdanim.story.timeline import Timeline

# How a document takes the file in, which decides its snippets.
Medium = Literal["image", "video", "page", "slides", "deck", "subtitles"]


@dataclass(frozen=True)
class Format:
    """A format has one writer: `stream` is fed painted frames, and `draw` drives the scene itself."""

    medium: Medium
    stream: Callable[[Clip, Painter, Path], AbstractContextManager[Sink]] | None = None
    draw: Callable[[Clip, Path, Callable[[], None]], None] | None = None
    retime: Callable[[Timeline], Timeline] = lambda timeline: timeline  # for a format with needs of its own
    as_played: Callable[[Timeline], Timeline] = lambda timeline: timeline  # the file's own times
    # Frames that are stored ahead of the clip's own, and are not played.
    extra_frames: Callable[[Clip], Sequence[Frame]] = lambda clip: ()
    size: tuple[int, int] | None = None  # unless the user or a preset gives one
    max_fps: float = math.inf
    qualities: tuple[int, ...] = (0,)  # the default, then what --max-size may fall back on
    lower_quality: str = ""  # how to tell the user of one of those, which stands in {}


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
