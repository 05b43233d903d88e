"""Finding a job's mistakes from its options alone: no table is read, and nothing is trained or written."""

import os
from collections.abc import Iterable
from pathlib import Path

from gdanim import export, settings
from gdanim.descent.method import method_for
from gdanim.descent.race_settings import RunSpec, landscape_race, table_race
from gdanim.descent.schedules import WITHOUT_FORMULA, schedule_from
from gdanim.errors import InputError
from gdanim.jobs.job import Job
from gdanim.settings import DescentSettings, PictureSettings
from gdanim.sweeps.scale import scales_from
from gdanim.sweeps.sweep import runs_for


def check_suffix(flag: str, path: object, suffix: str) -> None:
    if path is not None and not str(path).lower().endswith(suffix):
        raise InputError(f"{flag} writes a {suffix} file, so its name must end in {suffix}, unlike {path}.")


def check_job(job: Job, folder: Path) -> None:
    """Raise what the job would raise whatever its files hold. Its outputs start from `folder`."""
    check_sources(job)
    if job.replay is not None:
        for name, value in settings.canonical(job.training, settings.REPLAY_OPTIONS).items():
            settings.parse_option(name, value)
    elif job.landscape is not None:
        _check_landscape(job.landscape, job)
    else:
        for _, descent in table_race(job.training, _runs_of(job))[1]:
            _check_descent(descent)
    check_suffix("--history", job.history, ".csv")
    # Joined as text, which keeps the slash that ends a folder's name.
    paths = [os.path.join(folder, os.path.expanduser(path)) for path in job.output]
    export.plan(paths, job.picture, job.embed)
    picture = export.picture_settings(job.picture)
    if not job.sweep:
        picture.check_has_no_sweep()
    _check_look(picture)


def _runs_of(job: Job) -> Iterable[RunSpec]:
    return runs_for(scales_from(job.sweep), job.training, job.run) if job.sweep else job.run


def _check_look(picture: PictureSettings) -> None:
    """Each check loads matplotlib, so it is made only where there is something to check."""
    if picture.accent or picture.colours:
        from gdanim.scene.theme import theme_named

        theme_named(picture.theme, picture.accent, picture.colours)
    texts = [(getattr(picture, name) or "", settings.flag_of(name)) for name in settings.TYPED_TEXTS]
    texts += [(beat.say, f"The beat at {beat.at}: its caption") for beat in picture.written_beats]
    for text, source in texts:
        if "\\" in text:
            from gdanim.scene.layout.maths import typed

            typed(text, source)


def check_sources(job: Job) -> None:
    given = job.as_table()
    for key, others in (("landscape", ("data", "x", "y")), ("replay", ("run", "sweep"))):
        for other in others:
            if key in given and other in given:
                raise InputError(f"Give either {other} or {key}, not both.")


def _check_landscape(text: str, job: Job) -> None:
    from gdanim.landscapes.named import from_text  # tables need not wait for it to load

    landscape = from_text(text)
    for descent in landscape_race(job.training, _runs_of(job)):
        _check_descent(descent)
        landscape.start(descent.init, descent.seed)


def _check_descent(descent: DescentSettings) -> None:
    method_for(descent)
    if isinstance(descent.schedule, str) and descent.schedule not in WITHOUT_FORMULA:
        length = descent.epochs if descent.steps is None else descent.steps
        schedule_from(descent.schedule, lr=1.0, planned_steps=length)  # only its form is in question
