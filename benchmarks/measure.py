"""Whole-process time and peak memory, child processes included."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

GDANIM = [sys.executable, "-m", "gdanim"]
TIME_LIMIT = 300


class Measured(NamedTuple):
    seconds: float
    megabytes: float = float("nan")
    printed: str = ""


def memory_of(process: psutil.Process) -> int:
    """In bytes, with its children. Linux divides each shared page among its users, so that it counts once."""
    total = 0
    with suppress(psutil.Error):
        for each in (process, *process.children(recursive=True)):
            total += each.memory_full_info().pss if psutil.LINUX else each.memory_info().rss
    return total


def watched(command: list, folder: Path | None = None, interval: float = 0.02) -> Measured:
    """One run, with its memory sampled. Sampling takes time, so quick commands are timed by `timed`."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen([str(word) for word in command], cwd=folder, stdout=out, stderr=errors)
        while process.poll() is None:
            peak = max(peak, memory_of(process))
            if time.perf_counter() - start > TIME_LIMIT:
                process.kill()
            time.sleep(interval)
        seconds = time.perf_counter() - start
        out.seek(0)
        errors.seek(0)
        if process.returncode:
            raise SystemExit(f"{command} failed:\n{errors.read()}")
        return Measured(seconds, peak / 1e6, out.read())


def timed(command: list, folder: Path | None = None) -> float:
    start = time.perf_counter()
    subprocess.run(
        [str(word) for word in command], cwd=folder, capture_output=True, check=True, timeout=TIME_LIMIT
    )
    return time.perf_counter() - start


def side_by_side(commands: list[list], folder: Path | None = None, rounds: int = 5) -> list[Measured]:
    """Each command's memory from a first run, and its median time over rounds in which they take turns."""
    first = [watched(command, folder) for command in commands]
    times = zip(*([timed(command, folder) for command in commands] for _ in range(rounds)), strict=True)
    return [run._replace(seconds=median(seconds)) for run, seconds in zip(first, times, strict=True)]
