"""One job, top to bottom: train, save, report. The command line, recipes and lessons all come here."""

import warnings
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from gdanim import api, report
from gdanim.data import bundled
from gdanim.descent.history import History, Progress
from gdanim.descent.problem import Problem
from gdanim.descent.record import Record
from gdanim.errors import GdanimWarning, InputError
from gdanim.files import PathLike, check_writable, is_standard_input, same_file
from gdanim.recipes import inputs_of, listed, outputs_of, save_recipe
from gdanim.settings import PICTURE_OPTIONS, picture_options_in


@dataclass
class Outcome:
    runs: list[Record]
    notes: list[str]
    outputs: list[dict[str, Any]] = field(default_factory=list)  # path, frames, bytes and snippet
    extras: dict[str, Any] = field(default_factory=dict)

    def summary(self) -> dict[str, Any]:
        return (
            report.summary(self.runs)
            | {"outputs": self.outputs, "notes": self.notes}
            | report.jsonable(self.extras)
        )

    def table(self) -> str:
        lines = [report.table(self.runs, self.extras.get("compare"))]
        for prediction in self.extras.get("predictions", ()):
            values = ", ".join(f"{value:.7g}" for value in prediction["y"])
            lines.append(f"Prediction at {', '.join(prediction['x'])}: {values}")
        return "\n".join(lines)


def _train(job: Mapping[str, Any], progress: Progress | None) -> list[Record]:
    others = (*PICTURE_OPTIONS, "output", "embed", "history", "about", "replay")
    options = {name: value for name, value in job.items() if name not in others}
    if "landscape" not in job:
        options.setdefault("data", bundled.DEFAULT)
    if "replay" in job:
        return api.replay(job["replay"], **options)
    return list(api.race(progress=progress, **options))


def _check_files(job: Mapping[str, Any], recipe_path: PathLike | None) -> None:
    extra = [path for path in (job.get("history"), recipe_path) if path is not None]
    for path in extra:
        check_writable(path)
    written = [*outputs_of(job), *([recipe_path] if recipe_path else [])]
    for index, path in enumerate(written):
        if any(
            is_standard_input(path) if source == "-" else same_file(path, source) for source in inputs_of(job)
        ):
            raise InputError(f"{path} is this job's input. Write to another name.")
        if any(same_file(path, other) for other in written[:index]):
            raise InputError(f"{path} is named twice as an output.")
    for flag, path, suffix in (
        ("--history", job.get("history"), ".csv"),
        ("--save-recipe", recipe_path, ".toml"),
    ):
        if path is not None and not str(path).lower().endswith(suffix):
            raise InputError(
                f"{flag} writes a {suffix} file, so its name must end in {suffix}, unlike {path}."
            )


def fit(
    job: Mapping[str, Any],
    *,
    compare: bool = False,
    predict: tuple[str, ...] = (),
    progress: Progress | None = None,
    recipe_path: PathLike | None = None,
) -> Outcome:
    """Train and report. `job` is a recipe's table, with canonical names."""
    _check_files(job, recipe_path)
    runs = _train(job, progress)
    outcome = Outcome(runs, report.notes(runs))
    if compare and isinstance(runs[0], History):
        from gdanim.compare import scikit_learn_fits

        outcome.extras["compare"] = scikit_learn_fits(runs[0])
        if isinstance(problem := runs[0].problem, Problem) and (problem.settings.l1 or problem.settings.l2):
            outcome.notes.append("scikit-learn's columns are fitted without your penalty.")
    if predict:
        points = [[value.strip() for value in point.split(",")] for point in predict]
        outcome.extras["predictions"] = [{"x": x, "y": [run.predict([x])[0] for run in runs]} for x in points]
    if "history" in job:
        from gdanim.history_file import write_history

        write_history(runs, job["history"])
        outcome.notes.append(f"Wrote {job['history']}.")
    return outcome


def render(
    job: Mapping[str, Any],
    *,
    progress: Progress | None = None,
    show: bool = False,
    recipe_path: PathLike | None = None,
    stem: str | None = None,
) -> Outcome:
    """Train, animate and report. With no output and no window, `stem` or the data names a file."""
    from gdanim import export
    from gdanim.animation import animate

    picture = picture_options_in(job)
    paths, embed = listed(job.get("output")), job.get("embed")
    export.picture_settings(picture)
    if paths or not show:
        export.check_targets(paths, picture, embed)
    outcome = fit(job, progress=progress, recipe_path=recipe_path)
    animation = animate(outcome.runs, **picture)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", GdanimWarning)
        outputs = (
            animation.save(*paths, embed=embed, progress=progress, stem=stem) if paths or not show else []
        )
        if show:
            animation.show()
    outcome.notes += dict.fromkeys(
        str(warning.message) for warning in caught if warning.category is GdanimWarning
    )
    for output in outputs:
        outcome.notes += output.notes
        outcome.outputs.append(
            {key: value for key, value in asdict(output).items() if key != "notes"}
            | {"path": str(output.path)}
        )
    if recipe_path is not None:
        written = paths or [output["path"] for output in outcome.outputs]
        save_recipe({**job, "output": written}, Path(recipe_path), outcome.runs[0].dataset)
        outcome.notes.append(f"Wrote {recipe_path}.")
    return outcome
