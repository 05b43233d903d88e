"""Workers as the server sees them.

Each tab and each export has a process, because matplotlib's settings are process-wide, and because only a
process can be stopped wherever it is.
"""

import asyncio
import json
import os
import signal
import sys
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path

from gdanim.studio.messages import LENGTH, Message

SPARE_DELAY = 1.5  # seconds before the next spare loads, in which its forerunner has the cores to itself
# Bytes that may wait unread. Past this asyncio stops reading, and then it never sees that a worker has ended.
BACKLOG = 2**30


class Worker:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self._process = process

    @property
    def is_running(self) -> bool:
        return self._process.returncode is None

    def send(self, request: Message) -> None:
        assert self._process.stdin is not None
        if self.is_running:
            self._process.stdin.write(json.dumps(request).encode() + b"\n")

    async def messages(self) -> AsyncIterator[bytes]:
        """Until it ends."""
        stream = self._process.stdout
        assert stream is not None
        with suppress(asyncio.IncompleteReadError):
            while True:
                (length,) = LENGTH.unpack(await stream.readexactly(LENGTH.size))
                yield await stream.readexactly(length)

    def kill(self) -> None:
        """With any FFmpeg that it started. On Windows that ends by itself, as its input closes."""
        if self.is_running:
            with suppress(ProcessLookupError, PermissionError):
                if sys.platform == "win32":
                    self._process.kill()
                else:
                    os.killpg(self._process.pid, signal.SIGKILL)

    async def ended(self) -> None:
        await self._process.wait()


class Workers:
    """One is kept loaded, so that a reload, a new tab or an export does not wait for matplotlib."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._all: set[Worker] = set()
        self._spare: Worker | None = None
        self._lock = asyncio.Lock()
        self._refill = asyncio.create_task(self._load_spare(0))

    async def take(self) -> Worker:
        async with self._lock:
            worker, self._spare = self._spare or await self._start(), None
            self._refill.cancel()
            self._refill = asyncio.create_task(self._load_spare(SPARE_DELAY))
            return worker

    def end(self, worker: Worker) -> None:
        worker.kill()
        self._all = {each for each in self._all if each.is_running}

    async def close(self) -> None:
        await self._lock.acquire()  # and none starts after this
        self._refill.cancel()
        for worker in list(self._all):
            worker.kill()
            await worker.ended()

    async def _load_spare(self, delay: float) -> None:
        await asyncio.sleep(delay)
        async with self._lock:
            self._spare = await self._start()

    async def _start(self) -> Worker:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "gdanim.studio.worker"),  # -P: no upload is taken for a module
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            limit=BACKLOG,
            env=os.environ | {"TMPDIR": os.fspath(self._folder)},  # so that what it leaves goes with ours
            start_new_session=True,  # Ctrl-C is the server's to handle
        )
        self._all.add(worker := Worker(process))
        return worker
