"""Slow frames are painted by turns: one by this process, and the next by a copy of it on another core.

Threads would not help, since Python runs one at a time. The pixels are the same either way.
"""

import mmap
import os
import socket
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gdanim.story.frame import Frame

Picture = NDArray[np.uint8]
Paint = Callable[[Frame], Picture]

FEWEST_FRAMES = 30  # that repay the making of a copy
SLOW = 0.0035  # seconds for a frame. With quicker ones, the encoder already keeps the other core busy
TRIALS = 3  # frames that are timed, since the first ones draw the background and the letters
THREADS = Path("/proc/self/task")  # where Linux lists them


def is_worth_it(paint: Paint, frames: Sequence[Frame]) -> bool:
    """Only Linux can copy a process safely, and only one that has no other thread."""
    is_alone = THREADS.is_dir() and len(list(THREADS.iterdir())) == 1
    if len(frames) < FEWEST_FRAMES or not is_alone or os.cpu_count() == 1:
        return False
    return all(_seconds_for(paint, frame) > SLOW for frame in frames[len(frames) // 2 :][:TRIALS])


def _seconds_for(paint: Paint, frame: Frame) -> float:
    start = time.process_time()
    paint(frame)
    return time.process_time() - start


def painted_by_turns(paint: Paint, frames: Sequence[Frame]) -> Iterator[Picture]:
    """Each picture is overwritten by a later one. If the copy fails, this process paints its frames too."""
    first = paint(frames[0])
    shared = np.frombuffer(mmap.mmap(-1, first.size), np.uint8).reshape(first.shape)

    def paint_the_odd_frames(line: socket.socket) -> None:
        warnings.simplefilter("error")  # so that warnings are left to the first process
        for frame in frames[1::2]:
            picture = paint(frame)
            if not _hears(line):
                return
            shared[:] = picture
            _tell(line)

    with _copy_doing(paint_the_odd_frames) as line:
        _tell(line)  # that the shared picture is free; the copy tells when it is filled
        yield first
        for place, frame in enumerate(frames[1:], start=1):
            if place % 2 and _hears(line):
                yield shared
                _tell(line)
            else:
                yield paint(frame)


@contextmanager
def _copy_doing(work: Callable[[socket.socket], None]) -> Iterator[socket.socket]:
    """Each process gets one end of a line between them. The copy does not outlive the block."""
    ours, theirs = socket.socketpair()
    copy = None
    with theirs, suppress(OSError):  # without a copy, the line is dead from the start
        copy = os.fork()
        if copy == 0:
            try:
                ours.close()
                work(theirs)
            finally:
                os._exit(0)  # at once, since the files and their cleaning up are not the copy's
    try:
        yield ours
    finally:
        ours.close()  # which the copy hears when it has finished its frame
        if copy:
            with suppress(ChildProcessError):
                os.waitpid(copy, 0)


def _tell(line: socket.socket) -> None:
    with suppress(OSError):
        line.send(b".")


def _hears(line: socket.socket) -> bool:
    """Waits to be told. False once the other end has gone."""
    with suppress(OSError):
        return bool(line.recv(1))
    return False
