"""A film. Each animation is encoded once, behind its title card, as a part; joining them only copies."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gdanim.arrays import eased, mixed
from gdanim.export import ffmpeg, video
from gdanim.export.clip import Clip
from gdanim.export.painter import Change, Painter, Sink
from gdanim.export.text import one_line
from gdanim.export.yuv import Yuv420
from gdanim.story.captions import reading_time
from gdanim.story.staging import REVEAL_FADE


class Chapter(NamedTuple):
    title: str
    start: float  # seconds
    end: float
    frames: int


def _title_of(clip: Clip) -> str:
    return one_line(clip.scene.title) or clip.scene.words.say("title.plain")


def _card_ticks(clip: Clip) -> tuple[int, int]:
    """For how many the card stands, and then for how many it fades into the clip."""
    seconds = reading_time(_title_of(clip) + (clip.settings.subtitle or ""))
    return max(1, round(seconds * clip.timeline.fps)), round(REVEAL_FADE * clip.timeline.fps)


@contextmanager
def part_writer(clip: Clip, painter: Painter, draft: Path) -> Iterator[Sink]:
    from gdanim.export.title_card import draw_card  # loads matplotlib

    card, picture = (Yuv420(painter.size, painter.paper) for _ in range(2))
    colours = draw_card(clip, _title_of(clip))
    card.apply(Change(np.arange(len(colours)), colours))
    standing, fading = _card_ticks(clip)
    shares = (eased(place / (fading + 1)) for place in range(fading + 1))  # the first frame uses them up
    ticks = [standing, *[1] * fading, *clip.timeline.ticks.tolist()]
    with video.encoding(draft, card.size, clip.timeline.fps, ticks, video.mp4_options(clip.quality)) as send:

        def add(change: Change) -> None:
            picture.apply(change)
            for share in shares:
                send(mixed(card.frame, picture.frame, share))
            send(picture.frame)

        yield add


PART = replace(video.MP4, stream=part_writer)


def label_path(part: Path) -> Path:
    """The file beside a part that gives its title and length, for the builds that do not draw it."""
    return part.with_suffix(".json")


def label_for(clip: Clip) -> str:
    frames = sum(_card_ticks(clip)) + int(clip.timeline.ticks.sum())
    return json.dumps({"title": _title_of(clip), "frames": frames, "seconds": frames / clip.timeline.fps})


def _chapters_of(parts: Sequence[Path]) -> list[Chapter]:
    chapters, start = [], 0.0
    for part in parts:
        label = json.loads(label_path(part).read_bytes())
        chapters.append(Chapter(label["title"], start, start + label["seconds"], label["frames"]))
        start = chapters[-1].end
    return chapters


def _as_metadata(chapter: Chapter) -> str:
    """In FFmpeg's metadata format. Titles go as arguments, since that format misreads a final backslash."""
    start, end = round(1000 * chapter.start), round(1000 * chapter.end)
    return f"[CHAPTER]\nTIMEBASE=1/1000\nSTART={start}\nEND={end}\n"


def join(parts: Sequence[Path], draft: Path) -> list[Chapter]:
    """The parts lie in one folder, under plain names, and have one size and frame rate."""
    chapters, folder = _chapters_of(parts), parts[0].parent
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        # FFmpeg runs in the parts' folder, so that nothing in the user's own path needs quoting.
        playlist, metadata = (Path(Path(scratch).name, name) for name in ("playlist", "chapters"))
        entries = (
            f"file ../{part.name}\nduration {chapter.end - chapter.start:f}\n"
            for part, chapter in zip(parts, chapters, strict=True)
        )
        (folder / playlist).write_bytes("".join(entries).encode())
        (folder / metadata).write_bytes("".join([";FFMETADATA1\n", *map(_as_metadata, chapters)]).encode())
        inputs = ["-f", "concat", "-safe", "0", "-i", playlist.as_posix()]
        inputs += ["-f", "ffmetadata", "-i", metadata.as_posix()]
        options = ["-map", "0:v", "-map_chapters", "1", "-c", "copy", "-movflags", "+faststart", "-f", "mp4"]
        for place, chapter in enumerate(chapters):
            options += [f"-metadata:c:{place}", f"title={chapter.title}"]
        ffmpeg.run([*inputs, *options], draft, folder)
    return chapters
