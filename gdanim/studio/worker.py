"""The process behind one tab or one export. Requests come as lines of JSON, and it ends when they do."""

import gc
import json
import os
import signal
import sys
import tempfile
import threading
import time
import traceback
from pathlib import Path

from gdanim.data.bundled import BUNDLED, DEFAULT
from gdanim.descent.loop import Progress
from gdanim.errors import NO_MEMORY, GdanimError
from gdanim.jobs.lessons import lesson_names, load_lesson
from gdanim.landscapes.named import SURFACES
from gdanim.studio.controls import all_controls
from gdanim.studio.exporting import exported
from gdanim.studio.messages import LENGTH, Message, packed
from gdanim.studio.preview import Preview
from gdanim.studio.uploads import MAX_UPLOAD, TOO_LARGE

# Seconds of training that are not cut short, or a slider in steady motion would never get a picture.
GRACE = 0.15
REPORT_EVERY = 0.1  # seconds
COLLECT_AFTER = 20_000  # new objects; a scene makes thousands, and collecting at the usual 700 is felt
IN_TURN = ("catalogue", "export", "start", "show", "frame")


class Superseded(Exception):
    """A newer state is waiting."""


class Inbox:
    """It keeps only the newest request of each kind."""

    def __init__(self) -> None:
        self._waiting: dict[str, Message] = {}
        self._changed = threading.Condition()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self) -> None:
        for line in sys.stdin.buffer:
            request = json.loads(line)
            if request["ask"] in IN_TURN:
                with self._changed:
                    self._waiting[request["ask"]] = request
                    self._changed.notify()
        os._exit(0)  # the server has gone

    def has(self, ask: str) -> bool:
        return ask in self._waiting

    def next(self) -> Message:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting)
            return self._waiting.pop(min(self._waiting, key=IN_TURN.index))


def _catalogue() -> Message:
    return {
        "kind": "catalogue",
        "controls": all_controls(),
        "sources": {
            "lesson": {name: load_lesson(name).about for name in lesson_names()},
            "data": BUNDLED,
            "landscape": {name: surface.formula for name, surface in SURFACES.items()},
        },
        "usual_data": DEFAULT,
        "max_upload": MAX_UPLOAD,
        "too_large": TOO_LARGE,
    }


class Worker:
    def __init__(self) -> None:
        self._pipe = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # so that nothing printed can spoil a message
        self._inbox = Inbox()
        self._scratch = Path(tempfile.mkdtemp())
        self._preview = Preview(self._scratch)

    def run(self) -> None:
        while True:
            request = self._inbox.next()
            try:
                self._send(self._answer(request))
            except Superseded:
                pass
            except Exception as error:
                kind = "unexported" if request["ask"] == "export" else "refused"
                self._send(packed({"kind": kind, "id": request.get("id"), "message": self._explained(error)}))

    def _explained(self, error: Exception) -> str:
        if isinstance(error, GdanimError):
            return str(error)
        self._preview = Preview(self._scratch)  # its scene may be half built
        if isinstance(error, MemoryError):
            return NO_MEMORY
        traceback.print_exception(error)
        return f"gdanim failed with {type(error).__name__}, which is a bug. The terminal has the details."

    def _answer(self, request: Message) -> bytes:
        match request["ask"]:
            case "catalogue":
                return packed(_catalogue())
            case "export":
                return packed(exported(request, self._scratch, self._reporting("exporting", request)))
            case "start":
                return self._preview.start(request)
            case "show":
                self._send(packed({"kind": "began", "id": request["id"]}))
                return self._preview.show(request, self._reporting("training", request))
        return self._preview.frame(request)

    def _reporting(self, kind: str, request: Message) -> Progress:
        began = reported = time.monotonic()

        def progress(done: int, total: int) -> None:
            nonlocal reported
            now = time.monotonic()
            if now - began > GRACE and self._inbox.has("show"):
                raise Superseded
            if now - reported > REPORT_EVERY:
                reported = now
                self._send(packed({"kind": kind, "id": request.get("id"), "share": done / max(total, 1)}))

        return progress

    def _send(self, message: bytes) -> None:
        self._pipe.write(LENGTH.pack(len(message)) + message)
        self._pipe.flush()


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle
    gc.freeze()
    gc.set_threshold(COLLECT_AFTER)
    Worker().run()
