"""Rendering several jobs at once, each in a process of its own."""

import os
import signal
import sys
from collections.abc import Generator
from pathlib import Path
from typing import TYPE_CHECKING

from gdanim.errors import GdanimError
from gdanim.files import expanded, reporting
from gdanim.jobs.built import Built, name_of
from gdanim.jobs.job import Job, listed

if TYPE_CHECKING:
    from ctypes import c_bool

MOST_WORKERS = 61  # on Windows, a pool can wait for no more processes
LOST_WORKER = (
    "A process that renders ended abruptly. If memory ran out, give fewer --jobs. "
    'In a script, call gdanim.build under if __name__ == "__main__":'
)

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
        for output in [*job.outputs, *listed(job.film_part)]:
            with reporting(output):
                expanded(output).parent.mkdir(parents=True, exist_ok=True)
        outcome = render(job, progress=_stop_if_asked)
    except GdanimError as error:
        return Built(name_of(job), "failed", str(error), error.exit_code), []
    except SystemExit:  # the pool would report it and go on to the next job
        os._exit(1)
    built = Built(name_of(job), "built", notes=outcome.notes, outputs=outcome.outputs, beats=outcome.beats)
    return built, [path.as_posix() for path in outcome.written]


def render_all(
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
                yield index, Built(name_of(waiting[index]), "failed", cause, 1), []
            else:
                yield index, *future.result()
    finally:
        stopping.value = True
        pool.shutdown(cancel_futures=True)
