"""A timeline as one format or another can show it, with its beats left where they were."""

from dataclasses import replace
from itertools import groupby

import numpy as np

from gdanim.story.frame import Frame
from gdanim.story.timeline import TIME_DECIMALS, Timeline


def thinned(timeline: Timeline, count: int, fps: float) -> Timeline:
    """About `count` frames at a new rate. A beat starts when it did, and keeps the frame that it holds."""
    if not timeline.stops:
        return timeline.thinned(count, fps)
    kept: list[Frame] = []
    elapsed = 0.0
    for beat, group in groupby(timeline, key=lambda frame: frame.beat):
        stretch = list(group)
        end = stretch[-1].time + stretch[-1].duration
        seconds = min(len(stretch) / timeline.fps, end - elapsed)
        is_needed = beat is not None or not kept or stretch[-1] is timeline[-1]
        fitting = max(int(round(seconds * fps, TIME_DECIMALS)), int(is_needed))
        # Counted from the end, so that a lone frame is the one that is held.
        places = np.linspace(len(stretch) - 1, 0, fitting)[::-1].round().astype(int)
        kept += [replace(stretch[place], duration=1 / fps) for place in places]
        elapsed += fitting / fps
        spare = max(end - elapsed, 0.0)
        kept[-1] = replace(kept[-1], duration=kept[-1].duration + spare)
        elapsed += spare
    return Timeline(kept, fps)


def in_whole_ticks(timeline: Timeline) -> Timeline:
    """As a video at a steady rate plays it."""
    counted = zip(timeline, timeline.ticks.tolist(), strict=True)
    return Timeline((replace(frame, duration=ticks / timeline.fps) for frame, ticks in counted), timeline.fps)


def as_files(timeline: Timeline) -> Timeline:
    """A picture for every tick. A last beat keeps its pause, or a loop would leave no time to read it."""
    if timeline[-1].beat is None:
        return timeline.as_pages()
    return Timeline((replace(frame, duration=0.0) for frame in timeline.steady()), timeline.fps)


def a_page_per_beat(timeline: Timeline) -> Timeline:
    """The motion's pages, and for each beat one that lasts as long as all of it. Pages do not fade."""
    if not timeline.stops:
        return timeline.as_pages()
    held = {stop.held: stop.end - stop.start for stop in timeline.stops}
    pages = []
    for place, frame in enumerate(timeline):
        if place in held:
            pages.append(replace(frame, duration=held[place]))
        elif frame.beat is None and frame.fade is None:
            pages.append(frame)
    return Timeline(pages, timeline.fps)
