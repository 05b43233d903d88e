"""One job, top to bottom: train, save, report. The command line, recipes and lessons all come here."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from gdanim import api, export
from gdanim.animation import animate, check_window
from gdanim.data import bundled
from gdanim.data.predicting import typed_point
from gdanim.descent.loop import Progress
from gdanim.descent.race import notation_for
from gdanim.descent.race_settings import table_race
from gdanim.descent.record import Record
from gdanim.errors import GdanimWarning, InputError
from gdanim.files import Claims, PathLike, Staging, check_writable
from gdanim.jobs import summary
from gdanim.jobs.checking import check_sources, check_suffix
from gdanim.jobs.job import Job, listed
from gdanim.jobs.saving import recipe_text
from gdanim.jobs.sweep_report import SweepReport
from gdanim.sweeps.sweep import Sweep
from gdanim.words.catalogue import ReportWords, Words, in_symbols, message


@dataclass
class Outcome:
    runs: Sequence[Record]
    words: Words
    notes: list[str]
    outputs: list[dict[str, Any]] = field(default_factory=list)  # path, frames, bytes, snippet and seconds
    beats: list[dict[str, Any]] = field(default_factory=list)  # at, say, start and end
    extras: dict[str, Any] = field(default_factory=dict)
    written: list[Path] = field(default_factory=list)  # the outputs, and any poster, history or recipe
    sweep: SweepReport | None = None

    def summary(self) -> dict[str, Any]:
        return (
            (self.sweep.summary() if self.sweep else summary.summary(self.runs))
            | {"outputs": self.outputs, "beats": self.beats, "notes": self.notes}
            | summary.jsonable(self.extras)
        )

    def table(self) -> str:
        compared = self.extras.get("compare")
        lines = [
            self.sweep.text(with_table=not self.outputs)
            if self.sweep
            else summary.text(self.runs, compared, self.words)
        ]
        for prediction in self.extras.get("predictions", ()):
            values = [self._in_words(value) for value in prediction["y"]]
            lines.append(self.words.say("report.prediction", point=prediction["x"], values=values))
        return "\n".join(lines)

    def _in_words(self, prediction: Any) -> Any:
        """Softmax gives a probability for each class."""
        if not np.ndim(prediction):
            return prediction
        assert self.runs[0].dataset is not None
        pairs = zip(self.runs[0].dataset.target.labels, prediction, strict=True)
        chances = [message("report.chance", label=label, chance=chance) for label, chance in pairs]
        return in_symbols("({chances})" if len(self.runs) > 1 else "{chances}", chances=chances)


def _train(job: Job, progress: Progress | None) -> Sequence[Record]:
    check_sources(job)
    x = job.x or None
    if job.replay is not None:
        return api.replay(job.replay, x, job.y, data=job.data, landscape=job.landscape, **job.training)
    several: dict[str, Any] = {"run": job.run, "sweep": job.sweep, "progress": progress}
    if job.landscape is not None:
        return api.race(landscape=job.landscape, **several, **job.training)
    return api.race(
        x, job.y, data=bundled.DEFAULT if job.data is None else job.data, **several, **job.training
    )


def trained(job: Job, progress: Progress | None) -> Outcome:
    picture = export.picture_settings(job.picture)
    if not job.sweep:
        picture.check_has_no_sweep()
    runs = _train(job, progress)
    words = ReportWords(notation_for(runs, picture.wording.notation))
    if not isinstance(runs, Sweep):
        return Outcome(runs, words, summary.notes(runs, words))
    report = SweepReport(runs, picture.outcome, words)
    return Outcome(runs, words, report.notes(), sweep=report)


def _check_files(job: Job, recipe_path: PathLike | None = None) -> None:
    claims = Claims()
    for source in job.sources:
        claims.protect(source, "this job's input")
    for path in [*job.outputs, *listed(recipe_path)]:
        claims.claim(path)
    for flag, path, suffix in (
        ("--history", job.history, ".csv"),
        ("--save-recipe", recipe_path, ".toml"),
    ):
        if path is not None:
            check_suffix(flag, path, suffix)
            check_writable(path)


def _stage_history(staging: Staging, job: Job, outcome: Outcome) -> None:
    if job.history is not None:
        from gdanim.recording.history_file import write_history

        with staging.writing(job.history) as draft:
            write_history(outcome.runs, draft)
        outcome.notes.append(f"Wrote {job.history}.")


def fit(
    job: Job,
    *,
    compare: bool = False,
    predict: tuple[str, ...] = (),
    progress: Progress | None = None,
) -> Outcome:
    """Train and report."""
    _check_files(job)
    if compare and job.sweep:
        raise InputError("Give either --compare or --sweep, not both.")
    outcome = trained(job, progress)
    runs = outcome.runs
    if compare and runs[0].table:
        from gdanim.jobs.compare import scikit_learn_fits

        _, [(_, first), *_] = table_race(job.training, job.run)
        outcome.extras["compare"] = scikit_learn_fits(runs[0].table, first.seed)
    if predict:
        assert runs[0].dataset is not None
        points = [typed_point(runs[0].dataset, text) for text in predict]
        outcome.extras["predictions"] = [
            {"x": typed, "y": [run.predict([point])[0] for run in runs]} for typed, point in points
        ]
    with Staging() as staging:
        _stage_history(staging, job, outcome)
    return outcome


def render(
    job: Job,
    *,
    progress: Progress | None = None,
    show: bool = False,
    recipe_path: PathLike | None = None,
    stem: str | None = None,
) -> Outcome:
    """Train, animate and report. With no output and no window, `stem` or the data names a file."""
    picture = job.picture
    paths, embed = list(job.output), job.embed
    saves = bool(paths) or not show
    export.picture_settings(picture)
    part = Path(job.film_part) if job.film_part else None
    if paths or (saves and not part):
        export.check_targets(paths, picture, embed)
    _check_files(job, recipe_path)
    if show:
        check_window()
    outcome = trained(job, progress)
    runs = outcome.runs
    animation = animate(runs, **picture)
    with noting_warnings(outcome):
        with Staging() as staging:
            _stage_history(staging, job, outcome)
            if saves:
                outputs = animation.stage(
                    staging, paths, embed=embed, progress=progress, stem=stem, film_part=part
                )
                outcome.notes += [note for output in outputs for note in output.notes]
                outcome.outputs = [_described(output) for output in outputs]
                outcome.beats = _beats_of(outputs)
            if recipe_path is not None:
                named = paths or [output["path"] for output in outcome.outputs]
                text = recipe_text(replace(job, output=tuple(named)), recipe_path, runs[0].dataset)
                with staging.writing(recipe_path) as draft:
                    draft.write_bytes(text.encode(errors="replace"))
                outcome.notes.append(f"Wrote {recipe_path}.")
        outcome.written = staging.paths
        if not saves:
            outcome.beats = [beat._asdict() for beat in animation.scene().beats()]
        if show:
            animation.show()
    return outcome


@contextmanager
def noting_warnings(outcome: Outcome) -> Iterator[None]:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", GdanimWarning)
        yield
    ours = [str(warning.message) for warning in caught if warning.category is GdanimWarning]
    outcome.notes += dict.fromkeys(ours)


def _beats_of(outputs: list[export.Output]) -> list[dict[str, Any]]:
    """With the times of the subtitles or else of the first clip, since a size limit can move a video's."""
    for suffixes in ((".vtt",), (".gif", ".mp4", ".webm", ".html")):
        outputs = [output for output in outputs if output.path.suffix.lower() in suffixes] or outputs
    return [beat._asdict() for output in outputs[:1] for beat in output.beats]


def _described(output: export.Output) -> dict[str, Any]:
    facts = {key: value for key, value in asdict(output).items() if key not in ("notes", "beats")}
    return facts | {"path": str(output.path)}
