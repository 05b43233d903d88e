"""The frames of a clip, in order. All timing is decided here, and every writer follows it."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats, Indices
from gdanim.descent.record import Record
from gdanim.errors import InputError
from gdanim.settings import MAX_FRAMES, PictureSettings
from gdanim.story.frame import Frame
from gdanim.story.pacing import moments_for
from gdanim.story.script import Script
from gdanim.story.staging import with_cues

TIME_DECIMALS = 9  # any smaller difference between two times is rounding


class Stop(NamedTuple):
    """A beat's place in the clip."""

    first: int  # its first frame
    held: int  # its last, which is whole and stays on screen
    start: float  # seconds
    end: float


class Timeline:
    """Each frame lasts one tick of 1/fps seconds. One that lasts longer is a pause, such as the hold."""

    def __init__(self, frames: Iterable[Frame], fps: float) -> None:
        """Each frame starts when the one before it ends, whatever its own `time` says."""
        self.fps = fps
        frames = list(frames)
        durations = np.array([frame.duration for frame in frames])
        self.pauses: Floats = (durations - 1 / fps).round(TIME_DECIMALS).clip(0)  # seconds beyond the tick
        ends = np.arange(1, len(frames) + 1) / fps + self.pauses.cumsum()
        starts = [0.0, *ends[:-1].tolist()]
        self.frames = tuple(
            replace(frame, time=start, duration=1 / fps + pause)
            for frame, start, pause in zip(frames, starts, self.pauses.tolist(), strict=True)
        )
        self.seconds = float(ends[-1])

    def __len__(self) -> int:
        return len(self.frames)

    def __iter__(self) -> Iterator[Frame]:
        return iter(self.frames)

    def __getitem__(self, index: int) -> Frame:
        return self.frames[index]

    @cached_property
    def moments(self) -> Floats:
        """Each frame's iteration."""
        return np.array([frame.iteration for frame in self], float)

    @property
    def motion_seconds(self) -> float:
        """The length without the pauses."""
        return len(self) / self.fps

    @property
    def ticks(self) -> Indices:
        """How often each frame is shown at a steady rate. Rounding errors do not add up."""
        extra_so_far = np.round(self.pauses.cumsum() * self.fps).astype(np.intp)
        return 1 + np.diff(extra_so_far, prepend=0)

    @cached_property
    def stops(self) -> list[Stop]:
        """One for each beat, in order."""
        stops = []
        for beat, places in groupby(range(len(self)), key=lambda place: self[place].beat):
            if beat is not None:
                own = list(places)
                first, held = own[0], own[-1]
                stops.append(Stop(first, held, self[first].time, self[held].time + self[held].duration))
        return stops

    def steady(self) -> Iterator[Frame]:
        """A frame for every tick: one that pauses comes several times."""
        for frame, count in zip(self, self.ticks.tolist(), strict=True):
            yield from [frame] * count

    def frame_at(self, moment: float) -> Frame:
        """A frame for any iteration, with the view and the words that apply by then."""
        reached = bisect_right(self.frames, moment, key=lambda frame: frame.iteration)
        place = max(reached - 1, 0)
        at_beats = [stop.held for stop in self.stops if self[stop.held].iteration == moment]
        if at_beats:
            return self[at_beats[-1]]
        # A caption is true of its own iteration alone.
        return replace(self[place], iteration=float(moment), caption="", pointer=None, beat=None, fade=None)

    def pausing(self, index: int, seconds: float) -> "Timeline":
        """The same, with one frame left on screen for that much longer."""
        frames = list(self)
        frames[index] = replace(frames[index], duration=frames[index].duration + seconds)
        return Timeline(frames, self.fps)

    def evenly_picked(self, count: int) -> list[int]:
        """The places of at most `count` frames, with the first and the last."""
        places = np.linspace(0, len(self) - 1, min(count, len(self)))
        return places.round().astype(int).tolist()

    def thinned(self, fps: float) -> "Timeline":
        """At a lower rate, and as long. Each beat and each pause ends when it did, on the same frame."""
        kept: list[Frame] = []
        elapsed = 0.0
        for first, last in self._stretches():
            ending, count = self[last], last - first + 1
            end = ending.time + ending.duration
            seconds = min(count / self.fps, end - elapsed)
            is_held = ending.beat is not None or self.pauses[last] > 0 or last == len(self) - 1
            opens_the_clip = first == 0 and ending.beat is None
            needed = min(int(is_held) + int(opens_the_clip), count)
            fitting = max(int(round(seconds * fps, TIME_DECIMALS)), needed)
            # Counted from the end, so that a lone frame is the one that is held.
            places = np.linspace(last, first, fitting)[::-1].round().astype(int)
            kept += [replace(self[place], duration=1 / fps) for place in places]
            elapsed += fitting / fps
            spare = max(end - elapsed, 0.0)
            kept[-1] = replace(kept[-1], duration=kept[-1].duration + spare)
            elapsed += spare
        return Timeline(kept, fps)

    def _stretches(self) -> Iterator[tuple[int, int]]:
        """The first and last place of each. One ends at a pause, and where a beat begins or ends."""
        first = 0
        for place, frame in enumerate(self):
            if place == len(self) - 1 or self.pauses[place] or frame.beat != self[place + 1].beat:
                yield first, place
                first = place + 1

    def landing_on_steps(self) -> "Timeline":
        """For a player that stops on iterations: the first frame of each shows it exactly, not mid-glide."""
        frames, step_before = [], -1
        for frame in self:
            frames.append(replace(frame, iteration=float(frame.step)) if frame.step > step_before else frame)
            step_before = frame.step
        return Timeline(frames, self.fps)

    def tick_by_tick(self) -> "Timeline":
        """With each pause as repeated frames."""
        return Timeline((replace(frame, duration=0.0) for frame in self.steady()), self.fps)

    def as_pages(self) -> "Timeline":
        """For slides, whose pages have no duration: a pause is repeated pages, and the last one stays."""
        return self.pausing(-1, -self.pauses[-1]).tick_by_tick()


def timeline_for(runs: Sequence[Record], settings: PictureSettings, script: Script) -> Timeline:
    frames = with_cues(moments_for(runs, settings).tolist(), script, settings.fps)
    return held_at_the_end(frames, settings, script)


def held_at_the_end(frames: list[Frame], settings: PictureSettings, script: Script) -> Timeline:
    frames[-1] = replace(frames[-1], duration=max(frames[-1].duration, 1 / settings.fps) + settings.hold)
    timeline = Timeline(frames, settings.fps)
    if script.cues and timeline.ticks.sum() > MAX_FRAMES:
        raise InputError(
            f"With its beats the clip has {timeline.ticks.sum():,} frames; the limit is {MAX_FRAMES:,}."
        )
    return timeline
