"""GIF: we match changed pixels to the palette; FFmpeg crops, masks and compresses each frame."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from gdanim.export import ffmpeg
from gdanim.export.clip import Clip, spread
from gdanim.export.painter import PACKED, Change, Painter, Sink
from gdanim.export.palette import Palette

MAX_FPS = 50  # browsers stretch a delay under 2 cs to 10 cs
PALETTE_SAMPLES = 6


@contextmanager
def gif_writer(clip: Clip, painter: Painter, draft: Path) -> Iterator[Sink]:
    # Delays are whole centiseconds. FFmpeg rounds each frame's start, so errors do not add up.
    last_start = round(100 * (len(clip.moments) - 1) / clip.fps)
    last_delay = max(2, round(100 * (clip.seconds + clip.settings.hold)) - last_start)
    options = ["-loop", "-1" if clip.settings.once else "0", "-final_delay", str(min(last_delay, 0xFFFF))]
    with ffmpeg.encoding(draft, "pal8", painter.size, clip.fps, [*options, "-f", "gif"]) as send:
        paper = np.array([painter.paper], PACKED)
        samples = [change.colours for change in painter.changes(spread(clip.moments, PALETTE_SAMPLES))]
        palette = Palette(np.concatenate([paper, *samples]), clip.scene.colours, clip.quality)
        # A raw frame is an entry for each pixel, then the palette as blue, green, red, alpha.
        entries = np.full(painter.size[0] * painter.size[1], palette.entries(paper)[0])
        frame = np.concatenate([entries, palette.rgba[:, [2, 1, 0, 3]].ravel()])

        def add(change: Change) -> None:
            frame[change.where] = palette.entries(change.colours)
            send(frame)

        yield add
