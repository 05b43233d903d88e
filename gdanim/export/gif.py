"""GIF: we match changed pixels to the palette; FFmpeg crops, masks and compresses each frame."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from gdanim.export import ffmpeg
from gdanim.export.clip import Clip
from gdanim.export.formats import Format
from gdanim.export.painter import PACKED, Change, Painter, Sink
from gdanim.export.palette import FEWER_COLOURS, Palette
from gdanim.story.timeline import Timeline

# Delays are whole centiseconds. Browsers stretch one under the shortest to ten.
SHORTEST_DELAY, LONGEST_DELAY = 2, 0xFFFF
PALETTE_SAMPLES = 6  # frames whose colours the palette is chosen for
BEAT_SAMPLES = 8


def _timing(timeline: Timeline) -> list[str]:
    """FFmpeg's options. It rounds each frame's start, so errors do not add up."""
    filters = ["settb=AVTB"]
    for index in np.flatnonzero(timeline.pauses[:-1]):  # a pause delays all later frames
        filters.append(f"setpts='PTS+gt(N,{index})*{timeline.pauses[index]:f}/TB'")
    last_delay = round(100 * timeline.seconds) - round(100 * timeline[-1].time)
    last_delay = min(max(last_delay, SHORTEST_DELAY), LONGEST_DELAY)
    return ["-vf", ",".join(filters), "-enc_time_base", "1/100", "-final_delay", str(last_delay)]


def _palette_samples(timeline: Timeline) -> list[int]:
    """Frames from all through the clip, with those that stay on screen and some that fade in."""
    stops = timeline.stops[:: -(-len(timeline.stops) // BEAT_SAMPLES) or 1]
    in_beats = [place for stop in stops for place in ((stop.first + stop.held) // 2, stop.held)]
    return sorted({*timeline.evenly_picked(PALETTE_SAMPLES), *in_beats})


@contextmanager
def gif_writer(clip: Clip, painter: Painter, draft: Path) -> Iterator[Sink]:
    timeline = clip.timeline
    options = [*_timing(timeline), "-loop", "-1" if clip.settings.once else "0", "-f", "gif"]
    with ffmpeg.encoding(draft, "pal8", painter.size, timeline.fps, options) as send:
        paper = np.array([painter.paper], PACKED)
        sampled = [timeline[index] for index in _palette_samples(timeline)]
        samples = [change.colours for change in painter.changes(sampled)]
        palette = Palette(
            np.concatenate([paper, *samples]), clip.scene.colours, clip.quality, math.prod(painter.size)
        )
        # A raw frame is an entry for each pixel, then the palette as blue, green, red, alpha.
        entries = np.full(painter.size[0] * painter.size[1], palette.entries(paper)[0])
        frame = np.concatenate([entries, palette.rgba[:, [2, 1, 0, 3]].ravel()])

        def add(change: Change) -> None:
            frame[change.where] = palette.entries(change.colours)
            send(frame)

        yield add


GIF = Format(
    "image", gif_writer, max_fps=100 // SHORTEST_DELAY, qualities=(255, 64, 32), lower_quality=FEWER_COLOURS
)
