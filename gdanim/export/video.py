"""MP4 and WebM, in the colour space and pixel layout that every player takes."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gdanim.export import ffmpeg
from gdanim.export.clip import Clip
from gdanim.export.formats import Format
from gdanim.export.painter import Change, Painter, Sink
from gdanim.export.retiming import in_whole_ticks
from gdanim.export.yuv import Yuv420

Send = Callable[[NDArray[np.uint8]], None]  # takes one raw picture

# As a filter, because FFmpeg ignores some of these as output options.
BT709 = "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv"
# A fixed quantiser and frame pattern need no look-ahead, which would take half of the time. The still
# picture is paid for once, in a fine keyframe. A fixed thread count gives the same bytes on any machine.
X264_TUNING = "scenecut=0:b-adapt=0:weightp=0:weightb=0:me=dia:trellis=1:no-deblock=1:ipratio=2:threads=2"
VP9_TUNING = (
    "-deadline realtime -cpu-used 6 -tune-content screen -static-thresh 1 -lag-in-frames 0 -threads 2"
)
KEYFRAME_GAP = 500  # keyframes are large, and short clips need only one
# What H.264 level 5.1 allows, in macroblocks. Windows' own decoder promises no more.
MACROBLOCK_SIDE, MOST_PER_FRAME, MOST_PER_SECOND = 16, 36_864, 983_040


def is_beyond_level_5_1(clip: Clip) -> bool:
    macroblocks = math.prod(math.ceil(side / MACROBLOCK_SIDE) for side in clip.settings.size)
    return macroblocks > MOST_PER_FRAME or macroblocks * clip.timeline.fps > MOST_PER_SECOND


def mp4_options(quality: int, keyframe_gap: int = KEYFRAME_GAP) -> list[str]:
    options = f"-c:v libx264 -preset veryfast -qp {quality} -g {keyframe_gap} -x264-params {X264_TUNING}"
    return f"{options} -movflags +faststart -f mp4".split()


def mp4_writer(clip: Clip, painter: Painter, draft: Path) -> AbstractContextManager[Sink]:
    return writer(clip, painter, draft, mp4_options(clip.quality))


def webm_writer(clip: Clip, painter: Painter, draft: Path) -> AbstractContextManager[Sink]:
    options = f"-c:v libvpx-vp9 -crf {clip.quality} -b:v 0 -g {KEYFRAME_GAP} {VP9_TUNING}"
    return writer(clip, painter, draft, f"{options} -f webm".split())


def encoding(
    draft: Path, size: tuple[int, int], fps: float, ticks: Sequence[int], options: Sequence[str]
) -> AbstractContextManager[Send]:
    """Each picture is sent once, and shown for its number of `ticks`.

    A pause is repeated frames, since slide programs and upload sites expect a steady rate. FFmpeg makes
    the repeats, which cost it no copying.
    """
    # Spare pictures at the end mark where the last one stops, and are cut off again.
    filters = [f"setsar=1,{BT709}", "tpad=stop_mode=clone:stop=2"]
    filters += [f"setpts='PTS+gt(N,{place})*{count - 1}'" for place, count in enumerate(ticks) if count > 1]
    filters += [f"fps={ffmpeg.rate(fps)}", f"trim=end_frame={sum(ticks)}"]
    return ffmpeg.encoding(draft, size, fps, ["-vf", ",".join(filters), *options])


@contextmanager
def writer(
    clip: Clip, painter: Painter, draft: Path, options: Sequence[str], extra_frames: int = 0
) -> Iterator[Sink]:
    """The extra frames come first, and take a tick each."""
    ticks = [1] * extra_frames + clip.timeline.ticks.tolist()
    picture = Yuv420(painter.size, painter.paper)
    with encoding(draft, picture.size, clip.timeline.fps, ticks, options) as send:

        def add(change: Change) -> None:
            picture.apply(change)
            send(picture.frame)

        yield add


_COARSER = "quality (quantiser up to {})"
MP4 = Format(
    "video", mp4_writer, as_played=in_whole_ticks, qualities=(28, 31, 34, 37, 40), lower_quality=_COARSER
)
WEBM = Format(
    "video", webm_writer, as_played=in_whole_ticks, qualities=(36, 42, 48, 54), lower_quality=_COARSER
)
