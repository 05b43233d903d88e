"""MP4 and WebM, in the colour space and pixel layout that every player takes."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from gdanim.export import ffmpeg
from gdanim.export.clip import Clip
from gdanim.export.painter import Change, Painter, Sink
from gdanim.export.yuv import Yuv420

# As a filter, because FFmpeg ignores some of these as output options.
BT709 = "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv"


def mp4_writer(
    clip: Clip, painter: Painter, draft: Path, keyframe_gap: int = 1000
) -> AbstractContextManager[Sink]:
    options = f"-c:v libx264 -preset veryfast -crf {clip.quality} -g {keyframe_gap} -threads 2"
    return _video_writer(clip, painter, draft, f"{options} -movflags +faststart -f mp4".split())


def webm_writer(clip: Clip, painter: Painter, draft: Path) -> AbstractContextManager[Sink]:
    options = f"-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -crf {clip.quality} -b:v 0 -g 1000 -threads 2"
    return _video_writer(clip, painter, draft, f"{options} -f webm".split())


@contextmanager
def _video_writer(clip: Clip, painter: Painter, draft: Path, options: Sequence[str]) -> Iterator[Sink]:
    picture = Yuv420(painter.size, painter.paper)
    # FFmpeg repeats the last frame: slide programs and upload sites expect a steady frame rate.
    hold = f"tpad=stop_mode=clone:stop={round(clip.settings.hold * clip.fps)}"
    filters = ["-vf", f"setsar=1,{BT709},{hold}"]
    with ffmpeg.encoding(draft, "yuv420p", picture.size, clip.fps, [*filters, *options]) as send:

        def add(change: Change) -> None:
            picture.apply(change)
            send(picture.frame)

        yield add
