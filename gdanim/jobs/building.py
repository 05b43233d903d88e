"""Rendering a whole recipe, on every core, skipping what has not changed."""

import os
import signal
import sys
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING, Any, Literal

from gdanim.errors import GdanimError, InputError
from gdanim.files import Claims, PathLike, expanded, printable_repr, reporting, resolved
from gdanim.jobs.job import Job, listed
from gdanim.jobs.ledger import Ledger
from gdanim.jobs.recipes import load_recipe

if TYPE_CHECKING:
    from ctypes import c_bool

MOST_WORKERS = 61  # on Windows, a pool can wait for no more processes
MOST_MISTAKES_LISTED = 10
LOST_WORKER = (
    "A process that renders ended abruptly. If memory ran out, give fewer --jobs. "
    'In a script, call gdanim.build under if __name__ == "__main__":'
)


@printable_repr
@dataclass
class Built:
    """What became of one animation of a recipe."""

    name: str  # its outputs, as the recipe names them
    status: Literal["built", "unchanged", "failed"]
    error: str | None = None
    exit_code: int = 0
    notes: list[str] = field(default_factory=list)
    outputs: list[dict[str, Any]] = field(default_factory=list)


def build(
    recipe: PathLike,
    *,
    force: bool = False,
    jobs: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> list[Built]:
    """Render every animation in a recipe.

    A mistake in the recipe itself raises InputError before anything is rendered. After that, an
    animation that fails does not stop the others: see each `status`.
    """
    path = expanded(recipe)
    all_jobs = load_recipe(path)
    folder = resolved(path.parent)
    ledger = Ledger(folder / path.name)
    waiting = _checked(all_jobs, path, ledger, force)
    results = [Built(_name_of(job), "unchanged") for job in all_jobs]
    if not waiting:
        return results
    progress = progress or (lambda done, total: None)
    progress(0, len(waiting))
    try:
        with closing(_render_all({index: all_jobs[index] for index in waiting}, folder, jobs)) as finished:
            for done, (index, result, written) in enumerate(finished, start=1):
                results[index] = result
                if result.status == "built":
                    ledger.note(result.name, waiting[index], written)
                progress(done, len(waiting))
    finally:
        ledger.save()
    return results


def _name_of(job: Job) -> str:
    return ", ".join([*job.output, *listed(job.history)])


def _checked(jobs: list[Job], recipe: Path, ledger: Ledger, force: bool) -> dict[int, str]:
    """Check the whole recipe, and return the fingerprint of each job that needs rendering, by index.

    A job that names no output is given one, in place.
    """
    folder = resolved(recipe.parent)
    claims = Claims(folder)
    sources = {recipe.name}
    for job in jobs:
        with suppress(InputError):  # a faulty style, which is listed below
            sources.update(job.sources)
    for source in sources:
        claims.protect(source, "an input of this recipe")
    waiting: dict[int, str] = {}
    mistakes: dict[str, list[int]] = {}
    for index, job in enumerate(jobs):
        number = index + 1
        try:
            jobs[index] = job = _with_an_output(
                job, recipe.stem if len(jobs) == 1 else f"{recipe.stem}-{number}"
            )
            _confine(job, folder, claims, role=f"already written by animation {number}")
            fingerprint = ledger.fingerprint(job)
            # A job that is current passed this check when it was built, and the check loads numpy.
            if force or not ledger.is_current(_name_of(job), fingerprint):
                from gdanim.jobs.checking import check_job

                check_job(job, folder)
                waiting[index] = fingerprint
        except InputError as error:
            mistakes.setdefault(str(error), []).append(number)
    if mistakes:
        raise InputError(_listing(mistakes, recipe))
    return waiting


def _listing(mistakes: dict[str, list[int]], recipe: Path) -> str:
    """A line for each mistake. One among the shared options shows in many animations, and is said once."""
    lines = [
        f"{recipe}: animation {first}{f' and {len(others):,} more' if others else ''}: {message}"
        for message, (first, *others) in mistakes.items()
    ]
    if len(lines) > MOST_MISTAKES_LISTED:
        lines[MOST_MISTAKES_LISTED:] = [f"{len(lines) - MOST_MISTAKES_LISTED:,} more are not listed."]
    return "\n".join([*lines, "Nothing was rendered."])


def _with_an_output(job: Job, stem: str) -> Job:
    if job.output:
        return job
    from gdanim.export import default_suffix

    return replace(job, output=(stem + default_suffix(job.picture, job.embed),))


def _confine(job: Job, folder: Path, claims: Claims, role: str) -> None:
    """A recipe may come from anyone: it writes only inside its folder, and never over what it reads."""
    if "-" in job.inputs.values():
        raise InputError("A recipe cannot read standard input. Name a file, or type the data in.")
    for output in job.outputs:
        # Away from Windows, C:/talks would pass for a folder named "C:".
        is_foreign = PureWindowsPath(output).is_absolute() and not Path(output).is_absolute()
        if is_foreign or not resolved(folder / expanded(output)).is_relative_to(folder):
            raise InputError(f"{output} is outside the recipe's folder, where a recipe may not write.")
        claims.claim(output, role)


_stopping: "c_bool"  # in a worker: shared with the parent, which sets it to call the work off


def _start_worker(folder: Path, stopping: "c_bool") -> None:
    global _stopping
    _stopping = stopping
    os.chdir(folder)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(1))  # so that drafts are cleaned up


def _stop_if_asked(done: int = 0, total: int = 0) -> None:
    """Windows can only kill a process outright, which would leave its drafts behind. So workers ask."""
    if _stopping.value:
        raise GdanimError("Interrupted.")


def _render_one(job: Job) -> tuple[Built, list[str]]:
    """The result, and everything that was written."""
    from gdanim.jobs.running import render

    try:
        _stop_if_asked()
        for output in job.outputs:
            with reporting(output):
                expanded(output).parent.mkdir(parents=True, exist_ok=True)
        outcome = render(job, progress=_stop_if_asked)
    except GdanimError as error:
        return Built(_name_of(job), "failed", str(error), error.exit_code), []
    except SystemExit:  # the pool would report it and go on to the next job
        os._exit(1)
    built = Built(_name_of(job), "built", notes=outcome.notes, outputs=outcome.outputs)
    return built, [path.as_posix() for path in outcome.written]


def _render_all(
    waiting: dict[int, Job], folder: Path, workers: int | None
) -> Generator[tuple[int, Built, list[str]], None, None]:
    """Yield each job's index, result and written paths as it ends. Closing this stops the rest."""
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed
    from ctypes import c_bool

    stopping = multiprocessing.RawValue(c_bool)
    workers = min(workers or os.cpu_count() or 1, len(waiting), MOST_WORKERS)
    pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(folder, stopping))
    try:
        futures = {pool.submit(_render_one, job): index for index, job in waiting.items()}
        for future in as_completed(futures):
            index = futures[future]
            if error := future.exception():
                cause = (
                    LOST_WORKER if isinstance(error, BrokenExecutor) else f"{type(error).__name__}: {error}"
                )
                yield index, Built(_name_of(waiting[index]), "failed", cause, 1), []
            else:
                yield index, *future.result()
    finally:
        stopping.value = True
        pool.shutdown(cancel_futures=True)
