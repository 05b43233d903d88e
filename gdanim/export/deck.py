"""A deck: the clip cut at its beats, with a slide for each piece."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from gdanim.export import png, video
from gdanim.export.clip import Clip
from gdanim.export.painter import Change, Painter, Sink
from gdanim.export.text import lines_of, one_line
from gdanim.export.yuv import Yuv420
from gdanim.story.timeline import Timeline

TAIL = 0.2  # seconds of a slide's last picture, so that a player which stops early still ends on it
LONGEST_TITLE = 80  # characters


def _endings(timeline: Timeline) -> list[int]:
    """The place of each slide's last frame: the beats, and the end of any motion after them."""
    return sorted({*(stop.held for stop in timeline.stops), len(timeline) - 1})


def _pieces(timeline: Timeline) -> list[Timeline]:
    """Each slide's frames, from where the one before it stopped. The speaker does the pausing."""
    pieces = []
    for first, last in pairwise([0, *_endings(timeline)]):
        frames = [replace(frame, duration=0.0) for frame in timeline.frames[first : last + 1]]
        pieces.append(Timeline(frames, timeline.fps).pausing(-1, round(TAIL * timeline.fps) / timeline.fps))
    return pieces


def _end_to_end(timeline: Timeline) -> Timeline:
    return Timeline((frame for piece in _pieces(timeline) for frame in piece), timeline.fps)


def _words_at(clip: Clip, place: int, said: str) -> tuple[str, str, str]:
    """A slide's title, alt text and notes."""
    scene, step = clip.scene, clip.timeline[place].step
    words = scene.words
    name, counter = scene.title or words.say("title.plain"), words.say("counter.at", step=step)
    title = one_line(said) or one_line(words.say("heading.with_remark", label=name, remark=counter))
    if len(title) > LONGEST_TITLE:
        title = title[: LONGEST_TITLE - 1].rstrip() + "…"
    alt = one_line(f"{said} {words.say('alt.still', step=step)} {scene.alt_text}")
    return title, alt, "\n".join(lines_of(said))


@contextmanager
def deck_writer(clip: Clip, painter: Painter, draft: Path) -> Iterator[Sink]:
    from gdanim.export.powerpoint import Slide, write_deck  # loads python-pptx

    timeline = clip.timeline
    said = {
        stop.held: beat.say for stop, beat in zip(timeline.stops, clip.scene.beats(timeline), strict=True)
    }
    endings, pieces = _endings(timeline), _pieces(timeline)
    picture, pixels = Yuv420(painter.size, painter.paper), painter.blank()
    places = iter(range(len(timeline)))
    slides: list[Slide] = []
    with tempfile.TemporaryDirectory() as folder, ExitStack() as encoder:
        send: video.Send | None = None

        def add(change: Change) -> None:
            nonlocal send
            place, movie = next(places), Path(folder, f"clip-{len(slides) + 1}.mp4")
            if send is None:
                ticks, options = pieces[len(slides)].ticks.tolist(), video.mp4_options(clip.quality)
                send = encoder.enter_context(
                    video.encoding(movie, picture.size, timeline.fps, ticks, options)
                )
                if slides:
                    send(picture.frame)
            picture.apply(change)
            pixels.put(*change)
            send(picture.frame)
            if place == endings[len(slides)]:
                poster = movie.with_suffix(".png")
                png.save(pixels, painter.size, poster, png.POSTER_MARK)
                encoder.close()
                send = None
                words = _words_at(clip, place, said.get(place, ""))
                slides.append(Slide(movie, poster, pieces[len(slides)].seconds, *words))

        yield add
        write_deck(slides, clip, draft)


DECK = replace(video.MP4, medium="deck", stream=deck_writer, as_played=_end_to_end)
