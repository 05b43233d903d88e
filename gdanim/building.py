"""Rendering a whole recipe, on every core, skipping what has not changed."""

import hashlib
import json
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import gdanim
from gdanim import settings
from gdanim.errors import GdanimError, InputError
from gdanim.files import PathLike, expanded, replacing, reporting, resolved, same_file
from gdanim.recipes import Job, inputs_of, listed, load_recipe, outputs_of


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
    """Render every animation in a recipe. One that fails does not stop the others: see each `status`."""
    path = expanded(recipe)
    all_jobs = load_recipe(path)
    folder = path.absolute().parent.resolve()
    _name_outputs(all_jobs, path.stem)
    ledger = _Ledger(folder / f".{path.name}.gdanim-build.json")
    protected = [path, *(folder / expanded(source) for job in all_jobs for source in inputs_of(job))]
    claimed: set[Path] = set()
    results: dict[int, Built] = {}
    waiting = {}
    for index, job in enumerate(all_jobs):
        try:
            _confine(job, folder, protected, claimed)
            if not force and ledger.is_current(job):
                results[index] = Built(_name_of(job), "unchanged")
            else:
                waiting[index] = job
        except GdanimError as error:
            results[index] = Built(_name_of(job), "failed", str(error), error.exit_code)
    if waiting:
        results |= _render_all(waiting, folder, ledger, jobs, progress or (lambda done, total: None))
    return [results[index] for index in range(len(all_jobs))]


def _name_of(job: Job) -> str:
    return ", ".join(outputs_of(job))


def _name_outputs(jobs: list[Job], stem: str) -> None:
    for number, job in enumerate(jobs, start=1):
        if not listed(job.get("output")):
            from gdanim.export import default_suffix

            suffix = default_suffix(settings.picture_options_in(job), job.get("embed"))
            job["output"] = (stem if len(jobs) == 1 else f"{stem}-{number}") + suffix


def _confine(job: Job, folder: Path, protected: list[Path], claimed: set[Path]) -> None:
    """A recipe may come from anyone: it writes only inside its folder, and never over what it reads."""
    if job.get("data") == "-":
        raise InputError("A recipe cannot read standard input. Name a file, or type the data in.")
    for output in outputs_of(job):
        target = resolved(folder / expanded(output))
        if not target.is_relative_to(folder):
            raise InputError(f"{output} is outside the recipe's folder, where a recipe may not write.")
        if any(same_file(target, source) for source in protected):
            raise InputError(f"{output} is an input of this recipe. Write to another name.")
        if target in claimed:
            raise InputError(f"{output} is also written by an earlier animation.")
        claimed.add(target)


class _Ledger:
    """What each output was last made from, and the state that it was left in."""

    def __init__(self, path: Path) -> None:
        self._path, self._folder = path, path.parent
        self._digests: dict[str, str | None] = {}
        self._entries: dict[str, Any] = {}
        with suppress(OSError, ValueError, TypeError):  # without it, everything is rebuilt
            self._entries = dict(json.loads(path.read_bytes()))

    def _digest(self, source: str) -> str | None:
        if source not in self._digests:
            path = self._folder / expanded(source)
            self._digests[source] = None  # a bundled set, which changes only with gdanim
            with suppress(OSError):
                if path.is_file():
                    with path.open("rb") as file:
                        self._digests[source] = hashlib.file_digest(file, "sha256").hexdigest()
        return self._digests[source]

    def _entry(self, job: Job) -> list[Any] | None:
        made_from = [
            gdanim.__version__,
            sorted(job.items()),
            [self._digest(source) for source in inputs_of(job)],
        ]
        fingerprint = hashlib.sha256(json.dumps(made_from, default=str).encode()).hexdigest()
        try:
            states = [(self._folder / output).stat() for output in outputs_of(job)]
        except OSError:
            return None
        return [fingerprint, *([state.st_size, state.st_mtime_ns] for state in states)]

    def is_current(self, job: Job) -> bool:
        entry = self._entry(job)
        return entry is not None and entry == self._entries.get(_name_of(job))

    def note(self, job: Job) -> None:
        self._entries[_name_of(job)] = self._entry(job)

    def save(self) -> None:
        if self._path.is_symlink():  # writing would follow it out of the folder
            self._path.unlink()
        with replacing(self._path) as draft:
            draft.write_text(json.dumps(self._entries))


def _start_worker(folder: Path) -> None:
    os.chdir(folder)
    # Ctrl-C is the parent's to handle; it ends workers by SIGTERM, and they clean up on the way out.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(1))


def _render_one(job: Job) -> Built:
    from gdanim.job import render

    try:
        for output in outputs_of(job):
            with reporting(output):
                Path(output).parent.mkdir(parents=True, exist_ok=True)
        outcome = render(job)
    except GdanimError as error:
        return Built(_name_of(job), "failed", str(error), error.exit_code)
    except SystemExit:  # the pool would report it and go on to the next job
        os._exit(1)
    return Built(_name_of(job), "built", notes=outcome.notes, outputs=outcome.outputs)


def _render_all(
    waiting: dict[int, Job],
    folder: Path,
    ledger: _Ledger,
    workers: int | None,
    progress: Callable[[int, int], None],
) -> dict[int, Built]:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor, as_completed

    results = {}
    others = set(multiprocessing.active_children())
    workers = min(workers or os.cpu_count() or 1, len(waiting))
    with ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(folder,)) as pool:
        try:
            futures = {pool.submit(_render_one, job): index for index, job in waiting.items()}
            progress(0, len(waiting))
            for future in as_completed(futures):
                index = futures[future]
                if error := future.exception():
                    results[index] = Built(
                        _name_of(waiting[index]), "failed", f"{type(error).__name__}: {error}", 1
                    )
                else:
                    results[index] = future.result()
                if results[index].status == "built":
                    ledger.note(waiting[index])
                    ledger.save()
                progress(len(results), len(waiting))
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise
    return results
