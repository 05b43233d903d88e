"""The lines of an explanation, and fitting them into the time that a viewer will give it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any

from gdanim.beats import Beat
from gdanim.story.captions import reading_time
from gdanim.words.catalogue import Message, Words, message

# With the hold and up to six seconds of motion, these make a clip of 20 to 40 seconds.
LEAST_SECONDS, MOST_SECONDS = 19.5, 32.3
ONE_LINE = reading_time("x" * 78)  # a caption that is read in this time fits across a 16:9 frame


class Need(IntEnum):
    """When time is short, the lowest goes first."""

    USEFUL = 0
    WANTED = 1
    TELLING = 2  # what sets this method, loss or model apart
    ESSENTIAL = 3


@dataclass(frozen=True)
class Line:
    at: int
    wordings: Sequence[Message]  # the fullest first; the first that fits on a line is said
    need: Need = Need.ESSENTIAL
    show: tuple[str, ...] = ()
    hide: tuple[str, ...] = ()
    point: str | None = None
    panel: str | None = None


def said(key: str, /, **fields: Any) -> Message:
    return message(f"explain.{key}", **fields)


def as_beats(lines: Sequence[Line], words: Words) -> list[Beat]:
    lines = sorted(lines, key=lambda line: line.at)
    beats, needs = [_beat_for(line, words) for line in lines], [line.need for line in lines]
    while _seconds_of(beats) > MOST_SECONDS and min(needs) < Need.ESSENTIAL:
        place = needs.index(min(needs))
        del needs[place]
        _drop(beats, place)
    seconds = _seconds_of(beats)
    pace = min(max(seconds, LEAST_SECONDS), MOST_SECONDS) / seconds
    return [replace(beat, pause=pace * reading_time(beat.say)) for beat in beats]


def _beat_for(line: Line, words: Words) -> Beat:
    texts = [words.say(wording) for wording in line.wordings]
    text = next((each for each in texts if reading_time(each) <= ONE_LINE), texts[-1])
    return Beat(at=line.at, say=text, show=line.show, hide=line.hide, point=line.point, panel=line.panel)


def _seconds_of(beats: Sequence[Beat]) -> float:
    return sum(reading_time(beat.say) for beat in beats)


def _drop(beats: list[Beat], place: int) -> None:
    """A neighbour shows and hides what it would have: the one before, if that is at the same step."""
    dropped = beats.pop(place)
    was_last = place == len(beats)
    shares_a_step = place > 0 and beats[place - 1].at == dropped.at
    heir = place - 1 if was_last or shares_a_step else place
    first, second = (beats[heir], dropped) if heir < place else (dropped, beats[heir])
    show = [part for part in first.show if part not in second.hide]
    hide = [part for part in first.hide if part not in second.show]
    beats[heir] = replace(beats[heir], show=(*show, *second.show), hide=(*hide, *second.hide))
