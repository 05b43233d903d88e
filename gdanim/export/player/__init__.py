"""A self-contained web page: the clip as a video, with controls that work by iteration or by a swept value.

The video is only ever shown. Every picture in it is matplotlib's, and every number is written in Python.
"""

import io
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from gdanim.export import video
from gdanim.export.clip import Clip
from gdanim.export.painter import Painter, Sink, without_alpha
from gdanim.export.player.encoding import first_quality, light_enough, options_for
from gdanim.export.player.page import page_for
from gdanim.export.player.stops import skipped_frames
from gdanim.story.timeline import Timeline

SIZE = (1920, 1080)  # a projector's
POSTER_SHRINK, POSTER_QUALITY = 2, 70  # it stands in only until the video has loaded


@contextmanager
def player_writer(clip: Clip, painter: Painter, draft: Path) -> Iterator[Sink]:
    options = options_for(clip, first_quality(clip))
    with tempfile.TemporaryDirectory() as folder:
        mp4 = Path(folder, "clip.mp4")
        with video.writer(clip, painter, mp4, options, len(skipped_frames(clip))) as add:
            yield add
        page = page_for(clip, light_enough(mp4, clip).read_bytes(), _poster(clip, painter))
    draft.write_bytes(page.encode("ascii", "xmlcharrefreplace"))


def _poster(clip: Clip, painter: Painter) -> bytes:
    from PIL import Image

    picture = Image.fromarray(without_alpha(painter.paint(clip.timeline[0]))).reduce(POSTER_SHRINK)
    picture.save(file := io.BytesIO(), "WEBP", quality=POSTER_QUALITY)
    return file.getvalue()


PLAYER = replace(
    video.MP4,
    medium="page",
    stream=player_writer,
    retime=Timeline.landing_on_steps,
    extra_frames=skipped_frames,
    size=SIZE,
)
