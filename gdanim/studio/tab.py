"""One open page: its requests go to its own worker, and the answers come back."""

import asyncio
import os
import secrets
import shutil
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path

from gdanim.studio.messages import Message, header_of, packed
from gdanim.studio.processes import Worker, Workers
from gdanim.studio.uploads import Uploads

PATIENCE = 3.0  # seconds that a new state waits for an older one to stop, before its worker is replaced
LOST = "The process that draws ended abruptly, perhaps for lack of memory. Use fewer rows, steps or pixels."
PASSED_ON = ("ask", "id", "state", "share", "step", "is_sharp", "index", "plot", "point", "only_data")


@dataclass
class Studio:
    """What all tabs share."""

    token: str
    folder: Path  # of everything that it writes
    uploads: Uploads
    workers: Workers
    downloads: dict[str, Path] = field(default_factory=dict)
    tabs: set["Tab"] = field(default_factory=set)


class Tab:
    def __init__(self, studio: Studio, send: Callable[[bytes], Awaitable[None]]) -> None:
        self._studio, self._send = studio, send
        self._worker: Worker | None = None
        self._relay: asyncio.Task[None] | None = None
        self._export: asyncio.Task[None] | None = None
        self._newest: Message = {}  # the last state that was asked for
        self._is_busy = False
        self._watch: asyncio.Task[None] | None = None
        self._download = ""

    async def take(self, asked: Message) -> None:
        request = self._trusted(asked)
        if request["ask"] in ("export", "cancel"):
            if self._export:
                self._export.cancel()
            if request["ask"] == "export":
                self._export = asyncio.create_task(self._run_export(request))
            return
        if request["ask"] == "show":
            self._newest = request
            if self._is_busy and not self._watch:
                self._watch = asyncio.create_task(self._replace_if_stuck())
        await self._pass_on(request)

    def close(self) -> None:
        for task in filter(None, (self._watch, self._relay, self._export)):
            task.cancel()
        self._forget_download()

    def _trusted(self, asked: Message) -> Message:
        """Only the server puts a path into a request."""
        request = {name: asked[name] for name in PASSED_ON if name in asked}
        keys = request.get("state", {}).get("file")
        return request | {"file": self._studio.uploads.find(keys[-1]) if keys else None}

    async def _pass_on(self, request: Message) -> None:
        if self._worker is None:
            self._worker = await self._studio.workers.take()
            self._relay = asyncio.create_task(self._relay_from(self._worker))
        self._worker.send(request)

    async def _relay_from(self, worker: Worker) -> None:
        try:
            async for message in worker.messages():
                kind = header_of(message)["kind"]
                if kind in ("began", "shown", "refused"):
                    self._is_busy = kind == "began"
                    self._stop_watching()
                await self._send(message)
            self._worker, self._is_busy = None, False
            await self._send(packed({"kind": "refused", "id": self._newest.get("id"), "message": LOST}))
        finally:
            await self._studio.workers.end(worker)

    def _stop_watching(self) -> None:
        if self._watch:
            self._watch.cancel()
        self._watch = None

    async def _replace_if_stuck(self) -> None:
        """Training stops when it is told to, but reading a long file or solving for an optimum cannot."""
        await asyncio.sleep(PATIENCE)
        assert self._relay is not None
        self._relay.cancel()
        self._worker, self._watch, self._is_busy = None, None, False
        await self._pass_on(self._newest)

    async def _run_export(self, request: Message) -> None:
        key = secrets.token_hex(8)
        folder = self._studio.folder / key
        worker = await asyncio.shield(self._studio.workers.take())
        answer: Message = {"kind": "unexported", "message": LOST}
        try:
            folder.mkdir()
            worker.send(request | {"into": os.fspath(folder)})
            async for message in worker.messages():
                header = header_of(message)
                if header["kind"] != "exporting":
                    answer = header
                    break
                await self._send(message)
            if answer["kind"] == "exported":
                self._forget_download()
                self._download, self._studio.downloads[key] = key, folder / answer["name"]
            await self._send(packed(answer | {"id": request.get("id"), "key": key}))
        finally:
            await self._studio.workers.end(worker)
            if key not in self._studio.downloads:
                shutil.rmtree(folder, ignore_errors=True)

    def _forget_download(self) -> None:
        """A tab keeps only its last export."""
        if path := self._studio.downloads.pop(self._download, None):
            shutil.rmtree(path.parent, ignore_errors=True)
