"""From options and paths to finished files. No file is replaced until all of them are whole."""

import shutil
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gdanim.errors import InputError, OutputError
from gdanim.export import budget, ffmpeg, png, video
from gdanim.export.clip import Clip
from gdanim.export.presets import excesses
from gdanim.export.snippets import Subject
from gdanim.export.targets import Target, check_room, plan
from gdanim.export.writing import Job, Tally, write
from gdanim.files import PathLike, Staging, printable_repr, reporting
from gdanim.registries import FOLDER
from gdanim.settings import PictureSettings
from gdanim.story.timeline import Timeline

if TYPE_CHECKING:
    from gdanim.scene.scene import Scene

SceneMaker = Callable[[PictureSettings], "Scene"]


@printable_repr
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
    staging: Staging | None = None,
) -> list[Output]:
    """Write the scene to each path. `options` are the canonical picture options that the user gave.

    With the `staging` of a larger job, the files appear only when that job ends.
    """
    if staging is None:
        with Staging() as own:
            return export(make_scene, options, paths, embed=embed, progress=progress, staging=own)
    targets = plan(paths, options, embed)
    check_room(targets)
    if any(target.format.stream and not target.is_still for target in targets):
        ffmpeg.look_for_it_early()
    scenes = _Scenes(make_scene)
    try:
        return _write_targets(targets, scenes.scene_for, options, staging, Tally(progress))
    except OutputError:
        # Any OSError while writing is taken for the disk's. One from a user's panel or hook is theirs to see.
        if not scenes.failures:
            raise
    raise scenes.failures[0]


class _Scenes:
    """A scene is made once for each of the settings. Those may hold a user's panels, which need not hash."""

    def __init__(self, make_scene: SceneMaker) -> None:
        self._make_scene = make_scene
        self._settings: list[PictureSettings] = []
        self._scenes: list[Scene] = []

    def scene_for(self, settings: PictureSettings) -> "Scene":
        if settings not in self._settings:
            self._scenes.append(self._make_scene(settings))
            self._settings.append(settings)
        return self._scenes[self._settings.index(settings)]

    @property
    def failures(self) -> list[Exception]:
        return [scene.failure for scene in self._scenes if scene.failure]


def _write_targets(
    targets: Sequence[Target],
    make_scene: SceneMaker,
    options: Mapping[str, Any],
    staging: Staging,
    tally: Tally,
) -> list[Output]:
    jobs = [
        Job(_clip(make_scene, target), target.format, _draft(staging, target), target.path)
        for target in targets
    ]
    write(jobs, tally)

    outputs = []
    for target, job in zip(targets, jobs, strict=True):
        clip, notes = job.clip, []
        if clip.timeline.fps < target.settings.fps:
            fps = clip.timeline.fps
            notes.append(
                f"{target.path} runs at {fps:g} fps, the most that browsers play, and lasts as long."
            )
        if (limit := target.settings.max_size) and job.bytes > limit:
            clip, note = _shrink(job, limit, make_scene, options, tally)
            notes.append(note)
        notes += _cautions(target, clip, job.bytes, options)
        if poster := target.poster:
            ending = replace(clip, timeline=Timeline([clip.timeline[-1]], clip.timeline.fps), quality=0)
            write([Job(ending, png.POSTER, staging.file(poster), poster)], tally)
            notes.append(f"The snippet uses the poster {poster}; keep it beside {target.path.name}.")
        subject = Subject(target.path, target.suffix, clip, poster, target.at)
        snippet = target.embed.write(subject) if target.embed else None
        outputs.append(Output(target.path, len(clip.timeline), job.bytes, tuple(notes), snippet))
    return outputs


def _draft(staging: Staging, target: Target) -> Path:
    if target.suffix == FOLDER:
        return staging.folder(target.path, png.earlier_frames)
    return staging.file(target.path)


def _clip(make_scene: SceneMaker, target: Target) -> Clip:
    settings = replace(target.settings, max_size=None)  # so that outputs with different limits share a scene
    scene = make_scene(settings)
    return Clip(scene, settings, _timeline_of(target, scene.timeline), target.format.qualities[0])


def _timeline_of(target: Target, timeline: Timeline) -> Timeline:
    """The scene's timeline, as the target's format can show it."""
    if target.is_still:
        first, last = timeline[0].step, timeline[-1].step
        at = last if target.at is None else target.at
        if not first <= at <= last:
            raise InputError(f"--at must be an iteration from {first:,} to {last:,}, not {at:,}.")
        return Timeline([timeline.frame_at(at)], timeline.fps)
    max_fps = target.format.max_fps
    if max_fps < timeline.fps:
        timeline = timeline.thinned(max(2, round(timeline.motion_seconds * max_fps)), max_fps)
    return target.format.retime(timeline)


def _cautions(target: Target, clip: Clip, size_in_bytes: int, options: Mapping[str, Any]) -> list[str]:
    """Where the user's own choices took the file past what its destination accepts."""
    notes = [
        f"{target.path} {excess.found}, as asked; the limit for {target.settings.preset} is {excess.limit}."
        for excess in excesses(options, target.suffix, clip, size_in_bytes)
    ]
    if target.suffix in (".mp4", ".html") and video.is_beyond_level_5_1(clip):
        notes.append(
            f"{target.path} is beyond H.264 level 5.1, the most that Windows is sure to play. "
            "A --size of 3840x2160 at --fps 30 is within it."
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
            timeline = job.clip.timeline
            timeline = timeline.thinned(rung.frames, rung.frames / timeline.motion_seconds)
            clip = Clip(make_scene(settings), settings, timeline, rung.quality)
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
        # Copied, since on Windows a file moved from a temporary folder stays private to its owner.
        if job.draft.is_dir():
            shutil.rmtree(job.draft)
            shutil.copytree(trials[best].draft, job.draft)
        else:
            shutil.copyfile(trials[best].draft, job.draft)
    losses = budget.given_up(rungs[0], best, job.format)
    return trials[best].clip, f"To fit in {budget.in_units(limit)}, {job.path} gave up {losses}."
