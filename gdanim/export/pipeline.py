"""From options and paths to finished files. No file is replaced until all of them are whole."""

import shutil
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gdanim.errors import OutputError
from gdanim.export import budget, ffmpeg, film, png, video
from gdanim.export.clip import Clip
from gdanim.export.player.encoding import SWEEP_SIZE
from gdanim.export.presets import excesses, most_frames, picture_settings
from gdanim.export.snippets import Subject
from gdanim.export.subtitles import SUBTITLES, write_subtitles
from gdanim.export.targets import Target, check_room, plan
from gdanim.export.writing import Job, Tally, write
from gdanim.files import PathLike, Staging, printable_repr, reporting
from gdanim.registries import FOLDER
from gdanim.settings import PictureSettings
from gdanim.story.timeline import Timeline

if TYPE_CHECKING:
    from gdanim.scene.scene import SaidBeat, Scene

SceneMaker = Callable[[PictureSettings], "Scene"]
DECIMALS = 3  # of a time in seconds, as subtitles give it


@printable_repr
@dataclass(frozen=True)
class Output:
    """A written file, or a folder of frames."""

    path: Path
    frames: int  # of motion; the hold is not counted
    bytes: int
    notes: tuple[str, ...] = ()  # what the user should know, in sentences
    snippet: str | None = None  # text to paste into a document
    seconds: float | None = None  # how long it plays, pauses included; a still has none
    beats: tuple["SaidBeat", ...] = field(default=(), repr=False)  # with their times in this file


def export(
    make_scene: SceneMaker,
    options: Mapping[str, Any],
    paths: Sequence[PathLike],
    *,
    embed: str | None = None,
    progress: Callable[[int, int], None] | None = None,
    staging: Staging | None = None,
    film_part: Path | None = None,
    is_sweep: bool = False,
) -> list[Output]:
    """Write the scene to each path. `options` are the canonical picture options that the user gave.

    With the `staging` of a larger job, the files appear only when that job ends. A `film_part`
    is written from the same drawing, and is not among the outputs.
    """
    targets = plan(paths, options, embed)
    if is_sweep and not options.keys() & {"size", "preset"}:
        targets = [_sized_for_sliders(target) for target in targets]
    check_room(targets)
    if any(target.format.stream and target.format.medium != "image" for target in targets):
        ffmpeg.look_for_it_early()
    scenes = _Scenes(make_scene)
    try:
        with Staging() if staging is None else nullcontext(staging) as drafts:
            return _write_targets(targets, scenes.scene_for, options, drafts, Tally(progress), film_part)
    except OutputError:
        # Any OSError while writing is taken for the disk's. One from a user's panel or hook is theirs to see.
        if not scenes.failures:
            raise
    raise scenes.failures[0]


def _sized_for_sliders(target: Target) -> Target:
    if target.format.medium != "page":
        return target
    return replace(target, settings=replace(target.settings, size=SWEEP_SIZE))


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
    film_part: Path | None,
) -> list[Output]:
    pictures = [target for target in targets if target.format is not SUBTITLES]
    jobs = [
        Job(_clip(make_scene, target, options), target.format, _draft(staging, target), target.path)
        for target in pictures
    ]
    write([*jobs, *([_part(film_part, make_scene, options, staging)] if film_part else [])], tally)

    outputs: dict[Path, Output] = {}
    played: dict[Path, Clip] = {}
    for target, job in zip(pictures, jobs, strict=True):
        clip, notes = _fitted(target, job, make_scene, options, tally)
        if poster := target.poster:
            ending = replace(clip, timeline=Timeline([clip.timeline[-1]], clip.timeline.fps), quality=0)
            write([Job(ending, png.POSTER, staging.file(poster), poster)], tally)
            notes.append(f"The snippet uses the poster {poster}; keep it beside {target.path.name}.")
        subject = Subject(target.path, target.suffix, clip, poster, target.at, target.subtitles)
        snippet = target.embed.write(subject) if target.embed else None
        played[target.path] = clip = replace(clip, timeline=target.format.as_played(clip.timeline))
        outputs[target.path] = _output(target, clip, len(subject.clip.timeline), job.bytes, notes, snippet)
    # Subtitles come last, since a size limit may have moved their clip's frames.
    for target in targets:
        if target.format is SUBTITLES:
            clip = played[target.follows] if target.follows else _clip(make_scene, target, options)
            with staging.writing(target.path) as draft:
                write_subtitles(clip, draft)
                outputs[target.path] = _output(target, clip, 0, draft.stat().st_size, [], None)
    return [outputs[target.path] for target in targets]


def _fitted(
    target: Target, job: Job, make_scene: SceneMaker, options: Mapping[str, Any], tally: Tally
) -> tuple[Clip, list[str]]:
    """The clip that the draft holds once it is within its size limit, and what the user should know of it."""
    clip, notes = job.clip, []
    if target.format.max_fps < target.settings.fps:
        fps = clip.timeline.fps
        notes.append(f"{target.path} runs at {fps:g} fps, the most that browsers play, and lasts as long.")
    if (limit := target.settings.max_size) and job.bytes > limit:
        clip, note = _shrink(job, limit, make_scene, options, tally)
        notes.append(note)
    return clip, notes + _cautions(target, clip, job.bytes, options)


def _output(
    target: Target, played: Clip, frames: int, size_in_bytes: int, notes: list[str], snippet: str | None
) -> Output:
    seconds = None if target.is_still else round(played.timeline.seconds, DECIMALS)
    has_clock = target.plays_through or target.format is SUBTITLES
    beats = tuple(
        beat._replace(start=round(beat.start, DECIMALS), end=round(beat.end, DECIMALS))
        for beat in (played.scene.beats(played.timeline) if has_clock else played.scene.beats())
    )
    return Output(target.path, frames, size_in_bytes, tuple(notes), snippet, seconds, beats)


def _part(path: Path, make_scene: SceneMaker, options: Mapping[str, Any], staging: Staging) -> Job:
    settings = replace(picture_settings(options, path), at=None)
    clip = _clip(make_scene, Target(path, path.suffix, settings, None), options)
    with staging.writing(film.label_path(path)) as draft:
        draft.write_text(film.label_for(clip), "utf-8")
    return Job(clip, film.PART, staging.file(path), path)


def _draft(staging: Staging, target: Target) -> Path:
    if target.suffix == FOLDER:
        return staging.folder(target.path, png.earlier_frames)
    return staging.file(target.path)


def _clip(make_scene: SceneMaker, target: Target, options: Mapping[str, Any]) -> Clip:
    settings = replace(target.settings, max_size=None)  # so that outputs with different limits share a scene
    scene = make_scene(settings)
    timeline = _timeline_of(target, scene, most_frames(options, target.suffix))
    return Clip(scene, settings, timeline, target.format.qualities[0])


def _timeline_of(target: Target, scene: "Scene", frame_limit: float) -> Timeline:
    """The scene's timeline, as the target's format can show it."""
    timeline = scene.timeline
    if scene.sweep and target.suffix == ".html":
        return scene.sweep.every_run
    if target.is_still:
        at = timeline[-1].step if target.at is None else scene.moment_at(target.at)
        return Timeline([timeline.frame_at(at)], timeline.fps)
    max_fps = target.format.max_fps
    if max_fps < timeline.fps:
        timeline = timeline.thinned(max_fps)
    if len(timeline) > frame_limit:  # beats add frames to those that the settings count
        count = int(frame_limit) - len(timeline.stops) - 2  # each beat and each end may keep one more
        timeline = timeline.thinned(count / timeline.motion_seconds)
    return target.format.retime(timeline)


def _cautions(target: Target, clip: Clip, size_in_bytes: int, options: Mapping[str, Any]) -> list[str]:
    """Where the user's own choices took the file past what its destination accepts."""
    notes = [
        f"{target.path} {excess.found}, as asked; the limit for {target.settings.preset} is {excess.limit}."
        for excess in excesses(options, target.suffix, clip, size_in_bytes)
    ]
    if clip.scene.sweep and len(sliders := clip.scene.sweep.sliders) > 1 and target.suffix != ".html":
        first, second = (slider.name for slider in sliders)
        notes.append(
            f"{target.path} shows only the best {second} for each {first}. A page (.html) has them all."
        )
    if target.suffix in (".mp4", ".html", ".pptx") and video.is_beyond_level_5_1(clip):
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
    is_player = job.format.medium == "page"
    has_sliders = is_player and job.clip.scene.sweep is not None  # a frame for each value
    rungs = budget.ladder(
        job.clip,
        job.format,
        keep_frames=has_sliders or bool(chosen & {"frames", "every", "fps"}),
        keep_size="size" in chosen,
    )
    trials: dict[budget.Rung, Job] = {rungs[0]: job}
    with reporting(job.path), tempfile.TemporaryDirectory() as folder:

        def trial(rung: budget.Rung) -> int:
            settings = replace(job.clip.settings, size=rung.size)
            timeline = job.clip.timeline
            if rung.frames < len(timeline):
                timeline = timeline.thinned(rung.frames / timeline.motion_seconds)
                if is_player:  # the frames that showed a step exactly may be among those that went
                    timeline = timeline.landing_on_steps()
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
    kept = replace(best, frames=len(trials[best].clip.timeline))
    losses = budget.given_up(rungs[0], kept, job.format)
    return trials[best].clip, f"To fit in {budget.in_units(limit)}, {job.path} gave up {losses}."
