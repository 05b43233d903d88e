"""From options and paths to finished files. No file is replaced until all of them are whole."""

import shutil
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from gdanim.errors import InputError, OutputError
from gdanim.export import budget, ffmpeg, png
from gdanim.export.clip import Clip, spread
from gdanim.export.formats import FOLDER, Format
from gdanim.export.presets import frame_limit
from gdanim.export.snippets import Subject
from gdanim.export.targets import Target, plan, poster_path
from gdanim.export.writing import Job, Tally, write
from gdanim.files import PathLike, replacing, reporting
from gdanim.settings import PictureSettings

if TYPE_CHECKING:
    from gdanim.scene.scene import Scene

SceneMaker = Callable[[PictureSettings], "Scene"]
POSTER = Format("image", partial(png.still_writer, mark=png.POSTER), still=True)


@dataclass(frozen=True)
class Output:
    """A written file, or a folder of frames."""

    path: Path
    frames: int  # of motion; the hold is not counted
    bytes: int
    notes: tuple[str, ...] = ()  # what the user should know, in sentences
    snippet: str | None = None  # text to paste into a document


def export(
    make_scene: SceneMaker,
    options: Mapping[str, Any],
    paths: Sequence[PathLike],
    *,
    embed: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> list[Output]:
    """Write the scene to each path. `options` are the canonical picture options that the user gave."""
    targets = plan(paths, options, embed)
    if any(target.format.stream and not target.format.still for target in targets):
        ffmpeg.look_for_it_early()
    make_scene, tally = cache(make_scene), Tally(progress)
    with ExitStack() as drafts:
        jobs = []
        for target in targets:
            clip = _clip(make_scene, target)
            stage = png.replacing_frames if target.suffix == FOLDER else replacing
            jobs.append(Job(clip, target.format, drafts.enter_context(stage(target.path)), target.path))
        write(jobs, tally)

        outputs = []
        for target, job in zip(targets, jobs, strict=True):
            clip, notes = job.clip, _cautions(target, job.clip, options)
            if (limit := target.settings.max_size) and job.bytes > limit:
                clip, note = _shrink(job, limit, make_scene, options, tally)
                notes.append(note)
            poster = None
            if target.embed and target.format.medium in target.embed.poster_for:
                poster = poster_path(target.path, [other.path for other in targets])
                ending = replace(clip, moments=clip.moments[-1:], quality=0)
                write([Job(ending, POSTER, drafts.enter_context(replacing(poster)), poster)], tally)
                notes.append(f"The snippet uses the poster {poster}; keep it beside {target.path.name}.")
            subject = Subject(target.path, target.suffix, clip, poster)
            snippet = target.embed.write(subject) if target.embed else None
            outputs.append(Output(target.path, len(clip.moments), job.bytes, tuple(notes), snippet))
    return outputs


def _clip(make_scene: SceneMaker, target: Target) -> Clip:
    settings = replace(target.settings, max_size=None)  # so that outputs with different limits share a scene
    scene = make_scene(settings)
    clip = Clip(scene, settings, np.asarray(scene.moments, float), settings.fps, target.format.qualities[0])
    if target.format.still:
        first, last = int(clip.moments[0]), int(clip.moments[-1])
        at = settings.at[-1] if settings.at else last
        if not first <= at <= last:
            raise InputError(f"--at must be an iteration from {first:,} to {last:,}, not {at:,}.")
        return replace(clip, moments=np.array([at], float))
    if target.format.pausable:
        steps = np.floor(clip.moments)
        return replace(clip, moments=np.where(np.diff(steps, prepend=-1) > 0, steps, clip.moments))
    if (max_fps := target.format.max_fps) < clip.fps:
        return replace(clip, moments=spread(clip.moments, max(2, round(clip.seconds * max_fps))), fps=max_fps)
    return clip


def _cautions(target: Target, clip: Clip, options: Mapping[str, Any]) -> list[str]:
    notes = []
    if clip.fps < target.settings.fps:
        notes.append(
            f"{target.path} runs at {clip.fps:g} fps, the most that browsers play, and lasts as long."
        )
    if (limit := frame_limit(options, target.suffix)) and len(clip.moments) > limit:
        notes.append(
            f"{target.path} has {len(clip.moments):,} frames, as asked; "
            f"the limit for {target.settings.preset} is {limit:,}."
        )
    return notes


def _shrink(
    job: Job, limit: int, make_scene: SceneMaker, options: Mapping[str, Any], tally: Tally
) -> tuple[Clip, str]:
    """Replace the job's draft with the best version that fits; return it, and a note of what it lost."""
    # A preset's limit yields to the size and frames that the user chose; their own --max-size does not.
    chosen = set() if "max_size" in options else options.keys()
    rungs = budget.ladder(
        job.clip,
        job.format,
        keep_frames=bool(chosen & {"frames", "every", "fps"}),
        keep_size="size" in chosen,
    )
    trials: dict[budget.Rung, Job] = {rungs[0]: job}
    with reporting(job.path), tempfile.TemporaryDirectory() as folder:

        def trial(rung: budget.Rung) -> int:
            settings = replace(job.clip.settings, size=rung.size)
            moments = spread(job.clip.moments, rung.frames)
            clip = Clip(make_scene(settings), settings, moments, rung.frames / job.clip.seconds, rung.quality)
            trials[rung] = replace(job, clip=clip, draft=Path(folder, str(len(trials))))
            write([trials[rung]], tally)
            return trials[rung].bytes

        best = budget.search(rungs, job.bytes, limit, trial)
        if best is None:
            smallest = budget.in_units(min(tried.bytes for tried in trials.values()))
            raise OutputError(
                f"Cannot fit {job.path} in {budget.in_units(limit)}: its smallest readable form is "
                f"{smallest}. Nothing was written; give a larger --max-size."
            )
        if job.draft.is_dir():
            shutil.rmtree(job.draft)
        shutil.move(trials[best].draft, job.draft)
    losses = budget.given_up(rungs[0], best, job.format)
    return trials[best].clip, f"To fit in {budget.in_units(limit)}, {job.path} gave up {losses}."
