"""Driving an ordinary Firefox through Marionette, its own protocol. Playwright needs a build of its own."""

import json
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
PATIENCE = 30  # seconds
# A port of the system's choosing, and no requests of Firefox's own: Marionette turns off the rest.
PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True, "media.gmp-manager.updateEnabled": False}
KEYS = {
    "Enter": "\ue007",
    "PageUp": "\ue00e",
    "PageDown": "\ue00f",
    "End": "\ue010",
    "Home": "\ue011",
    "ArrowLeft": "\ue012",
    "ArrowUp": "\ue013",
    "ArrowRight": "\ue014",
    "ArrowDown": "\ue015",
}


def until(is_true):
    deadline = time.monotonic() + PATIENCE
    while not is_true():
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.05)


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._read()  # its greeting
        self.call("NewSession")

    def _read(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))

    def call(self, command, **parameters):
        packet = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%b" % (len(packet), packet))
        self._stream.flush()
        _, _, error, result = self._read()
        assert not error, error
        return result

    def open(self, path, width=1366, height=768):
        self.call("SetWindowRect", width=width, height=height)
        self.call("Navigate", url=Path(path).resolve().as_uri())

    def value(self, expression):
        return self.call("ExecuteScript", script=f"return {expression}", args=[])["value"]

    def wait_for(self, expression):
        until(lambda: self.value(expression))

    def text(self, selector):
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return " ".join(self.value(f"{found}.map(each => each.textContent)"))

    def press(self, *keys):
        strokes = [
            {"type": kind, "value": KEYS.get(key, key)} for key in keys for kind in ("keyDown", "keyUp")
        ]
        self.call("PerformActions", actions=[{"type": "key", "id": "keys", "actions": strokes}])

    def point(self, selector, *shares, by="mouse"):
        """Click an element's middle, or press and drag through places in it, given as (across, down)."""
        box = self.value(f"document.querySelector({json.dumps(selector)}).getBoundingClientRect().toJSON()")
        first, *rest = (
            {
                "type": "pointerMove",
                "x": round(box["x"] + x * box["width"]),
                "y": round(box["y"] + y * box["height"]),
            }
            for x, y in shares or [(0.5, 0.5)]
        )
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        pointer = {"type": "pointer", "id": by, "parameters": {"pointerType": by}}
        self.call("PerformActions", actions=[pointer | {"actions": [first, down, *rest, up]}])


@contextmanager
def started(profile):
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("\n".join(lines))
    command = [FIREFOX, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port = profile / "MarionetteActivePort"
            until(lambda: port.exists() and port.read_text())
            with socket.create_connection(("127.0.0.1", int(port.read_text())), PATIENCE) as connection:
                yield Firefox(connection.makefile("rwb"))
        finally:
            process.terminate()
