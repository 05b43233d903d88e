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


def new_secret() -> str:
    return secrets.token_hex(24)


@dataclass
class Studio:
    """What all tabs share."""

    folder: Path  # of everything that it writes
    uploads: Uploads
    workers: Workers
    token: str = field(default_factory=new_secret)
    ticket: str = field(default_factory=new_secret)  # can be exchanged for the token, once
    downloads: dict[str, Path] = field(default_factory=dict)
    tabs: set["Tab"] = field(default_factory=set)


class Tab:
    def __init__(self, studio: Studio, send: Callable[[bytes], Awaitable[None]]) -> None:
        self._studio, self._send = studio, send
        self._worker: Worker | None = None
        self._relay: asyncio.Task[None] | None = None
        self._export: asyncio.Task[None] | None = None
        self._newest: Message = {}  # the last state that was asked for
        self._working_on: object = None  # the id of the state that the worker has begun
        self._is_closed = False
        self._hiring = asyncio.Lock()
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
            self._watch_for_stale_work()
        await self._pass_on(request)

    def close(self) -> None:
        self._is_closed = True
        if self._worker:  # its relay may not have begun
            self._studio.workers.end(self._worker)
        for task in filter(None, (self._watch, self._relay, self._export)):
            task.cancel()
        self._forget_download()

    def _trusted(self, asked: Message) -> Message:
        """Only the server puts a path into a request."""
        request = {name: asked[name] for name in PASSED_ON if name in asked}
        keys = request.get("state", {}).get("file")
        return request | {"file": self._studio.uploads.find(keys[-1]) if keys else None}

    async def _pass_on(self, request: Message) -> None:
        async with self._hiring:
            if self._worker is None:
                worker = await self._studio.workers.take()
                if self._is_closed:
                    return self._studio.workers.end(worker)
                self._worker, self._relay = worker, asyncio.create_task(self._relay_from(worker))
            self._worker.send(request)

    async def _relay_from(self, worker: Worker) -> None:
        try:
            async for message in worker.messages():
                header = header_of(message)
                if header["kind"] in ("began", "shown", "refused"):
                    self._note_work(header["id"] if header["kind"] == "began" else None)
                await self._send(message)
            self._worker = None
            self._note_work(None)
            await self._send(packed({"kind": "refused", "id": self._newest.get("id"), "message": LOST}))
        finally:
            self._studio.workers.end(worker)

    def _note_work(self, working_on: object) -> None:
        if self._watch:
            self._watch.cancel()
        self._working_on, self._watch = working_on, None
        self._watch_for_stale_work()

    def _watch_for_stale_work(self) -> None:
        if self._working_on not in (None, self._newest.get("id")) and not self._watch:
            self._watch = asyncio.create_task(self._replace_if_stuck())

    async def _replace_if_stuck(self) -> None:
        """Training stops when it is told to, but reading a long file or solving for an optimum cannot."""
        await asyncio.sleep(PATIENCE)
        assert self._relay is not None
        self._relay.cancel()
        self._worker = self._watch = self._working_on = None
        await self._pass_on(self._newest)

    async def _run_export(self, request: Message) -> None:
        key = secrets.token_hex(8)
        folder = self._studio.folder / key
        worker = await self._studio.workers.take()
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
            self._studio.workers.end(worker)
            await worker.ended()
            if key not in self._studio.downloads:
                shutil.rmtree(folder, ignore_errors=True)

    def _forget_download(self) -> None:
        """A tab keeps only its last export."""
        if path := self._studio.downloads.pop(self._download, None):
            shutil.rmtree(path.parent, ignore_errors=True)
