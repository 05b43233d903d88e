"""Running the FFmpeg that imageio brings, with raw frames on its standard input."""

import os
import re
import shutil
import signal
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

PIPE_BYTES = 1 << 20  # the most that Linux grants by default; other systems ignore it
QUIETLY = ("-loglevel", "error", "-xerror", "-nostdin", "-y")


def executable() -> str:
    import imageio_ffmpeg

    try:
        return str(imageio_ffmpeg.get_ffmpeg_exe())
    except RuntimeError as error:
        raise OSError(str(error).rstrip(".")) from None


def look_for_it_early() -> None:
    """imageio test-runs FFmpeg once and remembers it; that can pass while matplotlib loads."""
    import imageio_ffmpeg

    def look() -> None:
        with suppress(RuntimeError):  # reported when FFmpeg is needed
            imageio_ffmpeg.get_ffmpeg_exe()

    threading.Thread(target=look).start()


def rate(fps: float) -> str:
    return str(Fraction(fps).limit_denominator(1001))


def _into(draft: Path) -> list[str]:
    return ["-fflags", "+bitexact", f"file:{draft}"]


def run(options: Sequence[str], draft: Path, folder: Path) -> None:
    """For a job whose inputs are files in `folder`. Failure is an OSError."""
    program = os.path.abspath(shutil.which(executable()) or executable())
    ended = subprocess.run([program, *QUIETLY, *options, *_into(draft)], cwd=folder, capture_output=True)
    if ended.returncode:
        raise OSError(_explain(ended.returncode, ended.stderr.decode(errors="replace")))


@contextmanager
def encoding(
    draft: Path, size: tuple[int, int], fps: float, options: Sequence[str]
) -> Iterator[Callable[[NDArray[np.uint8]], None]]:
    """Yield a function that takes one raw frame. Failure is an OSError; no process outlives the block."""
    command = [
        executable(),
        *QUIETLY,
        *("-f", "rawvideo", "-pixel_format", "yuv420p", "-video_size", f"{size[0]}x{size[1]}"),
        *("-framerate", rate(fps), "-i", "pipe:0"),
        *options,
        *_into(draft),
    ]
    with tempfile.TemporaryFile() as log:
        try:
            process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=log, stderr=log, pipesize=PIPE_BYTES
            )
        except OSError as error:
            raise OSError(f"FFmpeg ({command[0]}) would not start: {error.strerror}") from None
        pipe = process.stdin
        assert pipe is not None

        def failure() -> OSError:
            status = process.wait()
            log.seek(0)
            return OSError(_explain(status, log.read().decode(errors="replace")))

        def send(frame: NDArray[np.uint8]) -> None:
            try:
                pipe.write(frame.data)
            except OSError:
                raise failure() from None

        try:
            yield send
            process.communicate()
            if process.returncode:
                raise failure()
        finally:
            process.kill()
            process.wait()
            with suppress(OSError):
                pipe.close()


def _explain(status: int, log: str) -> str:
    if status < 0:
        return f"FFmpeg was stopped ({signal.strsignal(-status)})"
    # A line reads "[component] what it was doing: the cause".
    cause = re.split("] |: ", log.strip().partition("\n")[0])[-1].rstrip(". \r")
    return f"FFmpeg failed ({cause or f'exit status {status}'})"
