"""The web server: on loopback only, behind a token, and deaf to other sites."""

import asyncio
import errno
import json
import logging
import secrets
import signal
import socket
import tempfile
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

import font_source_sans_pro
from tornado import httpserver, netutil, web, websocket

from gdanim.errors import GdanimError, OutputError
from gdanim.studio.processes import Workers
from gdanim.studio.tab import Studio, Tab, new_secret
from gdanim.studio.uploads import MAX_UPLOAD, TOO_LARGE, Uploads

LOOPBACK = "127.0.0.1"
PORTS_TRIED = 20  # in a row, after which the system picks one
MAX_TABS = 12  # each has a process of about 100 MB
MAX_REQUEST = 1_000_000  # bytes, other than an upload
TOO_MANY_TABS, BAD_REQUEST = 4000, 1003  # codes with which a socket is closed
PAGE = Path(__file__).with_name("page")
# The system's own table cannot be trusted: on Windows it may call a script plain text.
TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".ttf": "font/ttf"}
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
REFUSED = "Open the whole address that gdanim studio printed. It is new each time the studio starts."


class Guarded(web.RequestHandler):
    """The token is in the query or leads the path. A cookie would also go to every other local port."""

    @property
    def studio(self) -> Studio:
        return self.settings["studio"]

    def set_default_headers(self) -> None:
        for name, value in HEADERS.items():
            self.set_header(name, value)

    @property
    def secret(self) -> str:
        return self.studio.token

    def prepare(self) -> None:
        host = self.request.headers.get("Host")
        first_in_path = self.request.path.removeprefix("/").partition("/")[0]
        token = self.get_query_argument("token", None) or first_in_path
        if not (
            host in self.settings["hosts"]
            and self.request.headers.get("Origin", f"http://{host}") == f"http://{host}"
            and secrets.compare_digest(token.encode(), self.secret.encode())
        ):
            raise web.HTTPError(403)

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish({403: REFUSED, 413: TOO_LARGE}.get(status_code, self._reason))


class Missing(Guarded):
    def prepare(self) -> None:
        super().prepare()
        raise web.HTTPError(404)


class Page(Guarded):
    def get(self) -> None:
        self.write((PAGE / "index.html").read_text("utf-8").replace("{token}", self.studio.token))


class Entrance(Guarded):
    """Where the browser is sent. Other users can read its command line, so that holds no lasting secret."""

    @property
    def secret(self) -> str:
        return self.studio.ticket

    def get(self) -> None:
        self.studio.ticket = new_secret()
        self.redirect(f"/?token={self.studio.token}")  # a browser keeps what follows the #


class Asset(Guarded):
    def get(self, name: str) -> None:
        if name not in self.settings["assets"]:
            raise web.HTTPError(404)
        path = self.settings["assets"][name]
        self.set_header("Content-Type", TYPES[path.suffix])
        self.write(path.read_bytes())


@web.stream_request_body
class Upload(Guarded):
    """Streamed, so that the guards and the limit come before the body is read."""

    def prepare(self) -> None:
        super().prepare()
        length = self.request.headers.get("Content-Length", "0")
        if length.isdecimal() and int(length) > MAX_UPLOAD:
            raise web.HTTPError(413)
        self.request.connection.set_max_body_size(MAX_UPLOAD)  # type: ignore[union-attr]
        self._content = bytearray()

    def data_received(self, chunk: bytes) -> None:
        self._content += chunk

    def put(self) -> None:
        try:
            name = self.get_query_argument("name", strip=False)
            self.write({"key": self.studio.uploads.add(name, self._content)})
        except GdanimError as error:
            self.set_status(507)
            self.set_header("Content-Type", "text/plain; charset=utf-8")
            self.write(str(error))


class Download(Guarded):
    async def get(self, key: str) -> None:
        if key not in self.studio.downloads:
            raise web.HTTPError(404)
        path = self.studio.downloads[key]
        self.set_header("Content-Type", "application/octet-stream")
        self.set_header("Content-Length", path.stat().st_size)
        self.set_header("Content-Disposition", f"attachment; filename*=UTF-8''{quote(path.name)}")
        with path.open("rb") as file:
            while chunk := file.read(2**20):
                self.write(chunk)
                await self.flush()


class Socket(Guarded, websocket.WebSocketHandler):
    _tab: Tab | None = None

    def open(self, *args: str, **kwargs: str) -> None:
        if len(self.studio.tabs) >= MAX_TABS:
            self.close(TOO_MANY_TABS, f"The studio is open in {MAX_TABS} other tabs. Close one, and reload.")
            return
        self.set_nodelay(True)
        self._tab = Tab(self.studio, self._send)
        self.studio.tabs.add(self._tab)

    async def on_message(self, message: str | bytes) -> None:
        try:
            if self._tab:
                await self._tab.take(json.loads(message))
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
            self.close(BAD_REQUEST, "That is not a request of the studio's page.")

    def on_close(self) -> None:
        if self._tab:
            self._tab.close()
            self.studio.tabs.discard(self._tab)

    async def _send(self, message: bytes) -> None:
        with suppress(websocket.WebSocketClosedError):
            await self.write_message(message, binary=True)


def _listening(first_port: int) -> list[socket.socket]:
    for port in range(first_port, min(first_port + PORTS_TRIED, 2**16)):
        try:
            return netutil.bind_sockets(port, LOOPBACK)
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise OutputError(f"Cannot listen on {LOOPBACK}: {error.strerror}.") from None
    return netutil.bind_sockets(0, LOOPBACK)


def _application(studio: Studio, port: int) -> web.Application:
    fonts = Path(font_source_sans_pro.font_directory)
    assets = [*PAGE.iterdir(), fonts / "SourceSansPro-Regular.ttf", fonts / "SourceSansPro-Semibold.ttf"]
    names = (LOOPBACK, "localhost")
    return web.Application(
        [
            ("/", Page),
            ("/[^/]+/enter", Entrance),
            ("/[^/]+/page/([^/]+)", Asset),
            ("/[^/]+/upload", Upload),
            ("/[^/]+/download/([^/]+)", Download),
            ("/[^/]+/socket", Socket),
        ],
        default_handler_class=Missing,
        websocket_max_message_size=MAX_REQUEST,
        log_function=lambda handler: None,  # a log would hold the token
        studio=studio,
        hosts={f"{name}:{port}" for name in names} | set(names if port == 80 else ()),
        assets={path.name: path for path in assets if path.suffix in TYPES},
    )


def _on_interrupt(leave: Callable[[], object]) -> None:
    """For Ctrl-C, and the signals that the command line treats alike.

    Only the first counts. A terminal that closes sends two, and the second would cut the cleaning up short.
    """
    numbers = [each for each in signal.Signals if signal.getsignal(each) is signal.default_int_handler]

    def handle(*_: object) -> None:
        for number in numbers:
            signal.signal(number, signal.SIG_IGN)
        leave()

    for number in numbers:
        signal.signal(number, handle)


def _report_unless_cancelled(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """Tornado raises in a callback when a message is given up half sent."""
    if not isinstance(context.get("exception"), asyncio.CancelledError):
        loop.default_exception_handler(context)


def serve(data: str | None, port: int, announce: Callable[[str], None], *, opens_browser: bool) -> None:
    """Until Ctrl-C, after which no process or file is left."""
    logging.getLogger("tornado.general").setLevel(logging.ERROR)
    with (
        tempfile.TemporaryDirectory(prefix="gdanim-studio-", ignore_cleanup_errors=True) as scratch,
        asyncio.Runner() as runner,
    ):
        uploads = Uploads(Path(scratch))
        opening = urlencode(uploads.opening_on(data))
        sockets = _listening(port)
        port = sockets[0].getsockname()[1]

        async def start() -> Studio:
            studio = Studio(Path(scratch), uploads, Workers(Path(scratch)))
            server = httpserver.HTTPServer(_application(studio, port), max_body_size=MAX_REQUEST)
            server.add_sockets(sockets)
            return studio

        async def stop() -> None:
            for tab in studio.tabs:
                tab.close()
            await studio.workers.close()

        leaving, loop = asyncio.Event(), runner.get_loop()
        loop.set_exception_handler(_report_unless_cancelled)
        _on_interrupt(lambda: loop.is_closed() or loop.call_soon_threadsafe(leaving.set))
        studio = runner.run(start())
        try:
            origin, settings = f"http://{LOOPBACK}:{port}", "#" * bool(opening) + opening
            announce(f"{origin}/?token={studio.token}{settings}")
            if opens_browser:  # opening some browsers does not return
                entrance = f"{origin}/{studio.ticket}/enter{settings}"
                threading.Thread(target=webbrowser.open, args=[entrance], daemon=True).start()
            runner.run(leaving.wait())
        finally:
            runner.run(stop())
