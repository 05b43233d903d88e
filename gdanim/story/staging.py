"""Putting a script's cues among the frames of motion."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from gdanim.arrays import eased
from gdanim.story.frame import Fade, Frame
from gdanim.story.script import Cue, Script

CAPTION_FADE, REVEAL_FADE = 0.2, 0.4  # seconds, for words alone and for a change in the picture
CAMERA_MOVE = 0.8  # seconds, before the rest of its beat


def with_cues(moments: Sequence[float], script: Script, fps: float) -> list[Frame]:
    """The motion stops on each cue's iteration exactly. A cue lasts a whole number of ticks."""
    frames: list[Frame] = []
    waiting, hidden = list(enumerate(script.cues)), script.hidden_at_first
    stops = {float(cue.at) for cue in script.cues}
    for moment in sorted([*stops, *(each for each in moments if each not in stops)]):
        still = Frame(iteration=moment, hidden=hidden)
        if moment not in stops:
            frames.append(still)
        while waiting and waiting[0][1].at == moment:
            place, cue = waiting.pop(0)
            frames += _frames_of(cue, place, still, fps, is_opening=not frames)
            still, hidden = replace(still, hidden=cue.hidden), cue.hidden_after
        if still.hidden != hidden:  # what waited for the runs to start
            frames += _fading(still, replace(still, hidden=hidden), round(REVEAL_FADE * fps))
    return frames


def _frames_of(cue: Cue, place: int, before: Frame, fps: float, is_opening: bool) -> list[Frame]:
    """Those that ease it in, then one that is held. The clip's first frame is whole, as it is its cover."""
    shown = replace(before, hidden=cue.hidden, caption=cue.say, pointer=cue.pointer, beat=place)
    ticks = max(1, round(cue.seconds * fps))
    changes_picture = cue.hidden != before.hidden or cue.pointer is not None
    fade_seconds = 0 if is_opening else REVEAL_FADE if changes_picture else CAPTION_FADE * bool(cue.say)
    fading = list(_fading(before, shown, min(round(fade_seconds * fps), ticks // 2)))
    steps = round(CAMERA_MOVE * fps) if cue.moves_camera and not is_opening else 0
    moving = [replace(before, beat=place, arrival=eased(step / steps)) for step in range(1, steps)]
    return [*moving, *fading, replace(shown, duration=(ticks - len(fading)) / fps)]


def _fading(before: Frame, after: Frame, count: int) -> Iterator[Frame]:
    for place in range(1, count + 1):
        yield replace(after, fade=Fade(before, eased(place / (count + 1))))
