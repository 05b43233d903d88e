"""A timeline as one format or another can show it, with its beats left where they were."""

from dataclasses import replace

from gdanim.story.timeline import Timeline


def in_whole_ticks(timeline: Timeline) -> Timeline:
    """As a video at a steady rate plays it."""
    counted = zip(timeline, timeline.ticks.tolist(), strict=True)
    return Timeline((replace(frame, duration=ticks / timeline.fps) for frame, ticks in counted), timeline.fps)


def as_files(timeline: Timeline) -> Timeline:
    """A picture for every tick. A last beat keeps its pause, or a loop would leave no time to read it."""
    return timeline.as_pages() if timeline[-1].beat is None else timeline.tick_by_tick()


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
