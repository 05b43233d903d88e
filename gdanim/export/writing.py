"""Clips to draft files. Those that show the same frames share one pass of drawing."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from gdanim.export.clip import Clip
from gdanim.export.formats import Format
from gdanim.export.painter import Painter
from gdanim.files import reporting
from gdanim.story.frame import Frame


@dataclass(frozen=True)
class Job:
    clip: Clip
    format: Format
    draft: Path
    path: Path  # the name that errors give

    @cached_property
    def frames(self) -> list[Frame]:
        return [*self.format.extra_frames(self.clip), *self.clip.timeline]

    @property
    def bytes(self) -> int:
        files = self.draft.iterdir() if self.draft.is_dir() else [self.draft]
        return sum(file.stat().st_size for file in files)


@dataclass
class Tally:
    """Frames drawn so far. The total grows when a size limit calls for another trial."""

    report: Callable[[int, int], None] | None = None
    done: int = 0
    total: int = 0

    def tick(self) -> None:
        self.done += 1
        if self.report:
            self.report(self.done, self.total)


def write(jobs: Sequence[Job], tally: Tally) -> None:
    passes: dict[object, list[Job]] = defaultdict(list)
    for job in jobs:
        pictures = (job.clip.scene, *(replace(frame, duration=0.0) for frame in job.frames))
        passes[job.draft if job.format.draw else pictures].append(job)
    tally.total += sum(len(group[0].frames) for group in passes.values())
    painter_of = cache(Painter)  # a scene's background is drawn once, however many stills show it
    for group in passes.values():
        first = group[0]
        if first.format.draw:
            with reporting(first.path):
                first.format.draw(first.clip, first.draft, tally.tick)
        else:
            _stream(group, painter_of(first.clip.scene), tally)


def _stream(jobs: Sequence[Job], painter: Painter, tally: Tally) -> None:
    with ExitStack() as writers:
        sinks = []
        for job in jobs:
            assert job.format.stream
            writers.enter_context(reporting(job.path))
            sinks.append(writers.enter_context(job.format.stream(job.clip, painter, job.draft)))
        for change in painter.changes(jobs[0].frames):
            for job, add in zip(jobs, sinks, strict=True):
                with reporting(job.path):
                    add(change)
            tally.tick()
