"""GIF: a frame holds only the pixels that change, and is compressed while the next is drawn."""

import math
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from gdanim.arrays import Indices
from gdanim.export import gif_blocks
from gdanim.export.clip import Clip
from gdanim.export.formats import Format
from gdanim.export.gif_blocks import TRANSPARENT
from gdanim.export.painter import PACKED, Change, Painter, Sink
from gdanim.export.palette import FEWER_COLOURS, Palette
from gdanim.story.timeline import Timeline

# Delays are whole centiseconds. Browsers stretch one under the shortest to ten.
SHORTEST_DELAY, LONGEST_DELAY = 2, 0xFFFF
PALETTE_SAMPLES = 6  # frames whose colours the palette is chosen for
BEAT_SAMPLES = 8
MOST_WAITING = 6  # frames, to be compressed
_CLEAR = np.full((1, 1), TRANSPARENT, np.uint8)


def _delays(timeline: Timeline) -> list[int]:
    """Each frame's start is rounded, so that errors do not add up."""
    starts = np.floor(100 * np.array([*(frame.time for frame in timeline), timeline.seconds]) + 0.5)
    delays: list[int] = np.diff(starts).clip(SHORTEST_DELAY).astype(int).tolist()
    return delays


def _palette_samples(timeline: Timeline) -> list[int]:
    """Frames from all through the clip, with those that stay on screen and some that fade in."""
    stops = timeline.stops[:: -(-len(timeline.stops) // BEAT_SAMPLES) or 1]
    in_beats = [place for stop in stops for place in ((stop.first + stop.held) // 2, stop.held)]
    return sorted({*timeline.evenly_picked(PALETTE_SAMPLES), *in_beats})


def _palette_for(clip: Clip, painter: Painter) -> Palette:
    sampled = [clip.timeline[index] for index in _palette_samples(clip.timeline)]
    samples = [change.colours for change in painter.changes(sampled)]
    seen = np.concatenate([np.array([painter.paper], PACKED), *samples])
    return Palette(seen, clip.scene.colours, clip.quality, math.prod(painter.size))


def _patch(where: Indices, entries: NDArray[np.uint8], width: int) -> tuple[NDArray[np.uint8], int, int]:
    """The least rectangle that holds those pixels and is clear elsewhere, with its left and top."""
    if not len(where):
        return _CLEAR, 0, 0
    rows = where // width  # several times as fast as divmod
    columns = where - rows * width
    left, top = int(columns.min()), int(rows[0])
    patch = np.full((rows[-1] - top + 1, columns.max() - left + 1), TRANSPARENT, np.uint8)
    patch.reshape(-1)[(rows - top) * patch.shape[1] + columns - left] = entries
    return patch, left, top


def _write(file: BinaryIO, entries: NDArray[np.uint8], left: int, top: int, delay: int) -> None:
    """A frame, and after it clear ones for as much of its delay as one frame cannot hold."""
    count = math.ceil(delay / LONGEST_DELAY)
    first, *rest = np.diff(np.arange(count + 1) * delay // count).tolist()
    gif_blocks.write_frame(file, entries, left, top, first)
    for wait in rest:
        gif_blocks.write_frame(file, _CLEAR, 0, 0, wait)


@contextmanager
def gif_writer(clip: Clip, painter: Painter, draft: Path) -> Iterator[Sink]:
    palette, delays = _palette_for(clip, painter), iter(_delays(clip.timeline))
    width, height = painter.size
    shown = np.full(width * height, palette.entries(np.array([painter.paper], PACKED))[0])
    waiting: deque[Future[None]] = deque()
    with draft.open("w+b") as file, ThreadPoolExecutor(1) as compressor:
        file.write(gif_blocks.opening(painter.size, palette.rgba[:, :3], loops=not clip.settings.once))

        def add(change: Change) -> None:
            entries = palette.entries(change.colours)
            differs = entries != shown[change.where]
            shown[change.where] = entries
            if waiting:
                patch = _patch(change.where[differs], entries[differs], width)
            else:  # the first frame is whole
                patch = shown.reshape(height, width).copy(), 0, 0
            waiting.append(compressor.submit(_write, file, *patch, next(delays)))
            if len(waiting) > MOST_WAITING:
                waiting.popleft().result()

        yield add
        for each in waiting:
            each.result()  # which raises any failure to write
        file.write(gif_blocks.END)


GIF = Format(
    "image", gif_writer, max_fps=100 // SHORTEST_DELAY, qualities=(255, 64, 32), lower_quality=FEWER_COLOURS
)
