"""The places where a player can stand, and the frames that it needs for them.

A clip skips iterations where little happens. Their frames are stored ahead of its own in the video, so
that a reader can step to them while the clip still plays at its own pace.
"""

from itertools import count
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Indices
from gdanim.export.clip import Clip
from gdanim.story.frame import Frame

MOST_ITERATIONS = 1000  # steps of a run that is given whole
FIRST_STEPS, MOST_ROUND_ONES = 20, 100  # that a longer run gets besides those of its clip


class Stop(NamedTuple):
    """An iteration, a beat or a swept value. Its places in the video are counted in ticks."""

    shown: Frame
    start: int  # from when it is the current one, as the clip plays
    tick: int  # where it is whole
    is_beat: bool = False
    say: str = ""


def recorded_iterations(clip: Clip) -> Indices:
    return np.unique(np.concatenate([each.run.iterations for each in clip.scene.run_numbers()]))


def _round_stride(iterations: int) -> int:
    strides = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return next(stride for stride in strides if iterations <= stride * MOST_ROUND_ONES)


def skipped_frames(clip: Clip) -> list[Frame]:
    """Of a long run, only the first, the round and the last ones. None if fewer frames were asked for."""
    timeline = clip.timeline
    if clip.scene.sweep or clip.settings.every or len(timeline) < len(clip.scene.timeline):
        return []
    wanted = recorded_iterations(clip)
    if len(wanted) - 1 > MOST_ITERATIONS:
        ends = [each.run.steps for each in clip.scene.run_numbers()]
        round_ones = wanted[:: _round_stride(len(wanted) - 1)]
        wanted = np.unique([*wanted[: FIRST_STEPS + 1], *round_ones, *ends])
    skipped = np.setdiff1d(wanted, [frame.step for frame in timeline])
    return [timeline.frame_at(step) for step in skipped.tolist()]


def stops_of_sweep(clip: Clip) -> list[Stop]:
    """Its timeline has a frame for each value, and any beat's words with it."""
    from gdanim.scene.layout.maths import in_plain_text  # loads matplotlib

    return [
        Stop(frame, tick, tick, bool(frame.caption), in_plain_text(frame.caption))
        for tick, frame in enumerate(clip.timeline)
    ]


def stops_of(clip: Clip) -> list[Stop]:
    """In the order in which the arrows visit them."""
    timeline, skipped = clip.timeline, skipped_frames(clip)
    ticks = (len(skipped) + timeline.ticks.cumsum() - timeline.ticks).tolist()
    stops = [
        Stop(timeline[stop.held], ticks[stop.first], ticks[stop.held], True, beat.say)
        for stop, beat in zip(timeline.stops, clip.scene.beats(timeline), strict=True)
    ]
    at_beats = {stop.shown.step for stop in stops}
    steps, firsts = np.unique([frame.step for frame in timeline], return_index=True)
    stops += [
        Stop(timeline[place], ticks[place], ticks[place])
        for place in firsts.tolist()
        if timeline[place].step not in at_beats
    ]
    for tick, frame in enumerate(skipped):
        next_played = firsts[np.searchsorted(steps, frame.step)]
        stops.append(Stop(frame, ticks[next_played], tick))
    return sorted(stops, key=lambda stop: (stop.shown.step, stop.start))
