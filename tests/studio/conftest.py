import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
from chromium import launched
from playwright.sync_api import expect

import gdanim

PATIENCE = 60_000  # ms
DESK = {"width": 1440, "height": 900}
MAY_BE_IGNORED = (signal.SIGINT, signal.SIGHUP)  # by tests that run in the background
ENVIRONMENT = os.environ | {"PYTHONPATH": str(Path(gdanim.__file__).parents[1])}


@pytest.fixture
def eventually():
    def wait_until(is_so):
        deadline = time.monotonic() + PATIENCE / 1000
        while not is_so():
            assert time.monotonic() < deadline
            time.sleep(0.01)

    return wait_until


class Server:
    """`gdanim studio` on loopback, with a folder of its own for temporary files."""

    def __init__(self, folder, *words, browser=None):
        words += () if browser else ("--no-browser",)
        self.folder, self.temporary = folder, folder / "temporary"
        self.temporary.mkdir()
        self.errors = folder / "errors.txt"
        with self.errors.open("w") as errors:
            self.process = psutil.Popen(
                [sys.executable, "-m", "gdanim", "studio", "--port", "0", *words],
                cwd=folder,
                env=ENVIRONMENT | {"TMPDIR": str(self.temporary), "BROWSER": str(browser or "")},
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
                preexec_fn=lambda: [signal.signal(each, signal.SIG_DFL) for each in MAY_BE_IGNORED],
            )
        self.address = self.process.stdout.readline().strip()
        assert self.address, self.errors.read_text()
        parts = urlsplit(self.address)
        self.port, self.token = parts.port, parts.query.removeprefix("token=")

    def ask(self, method, path, headers=None, body=None):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=30)) as connection:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            response.text = response.read().decode()
            return response

    def interrupt(self):
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGINT)
        self.process.stdout.close()
        try:
            return self.process.wait(30)
        except psutil.TimeoutExpired:
            self.process.kill()
            raise


class Tab:
    def __init__(self, page):
        self.page, self.problems = page, []

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def settle(self):
        # By itself, `expect` would look only once a second in the end, and so wait for too long.
        self["#work"].evaluate(
            """(work, patience) => new Promise(done => {
                const look = () => work.ariaBusy === "false" && done();
                new MutationObserver(look).observe(work, {attributeFilter: ["aria-busy"]});
                setTimeout(done, patience);
                look();
            })""",
            PATIENCE,
        )
        expect(self["#work"]).to_have_attribute("aria-busy", "false")

    def go(self, settings):
        self.page.evaluate(
            """hash => new Promise(done => {
                addEventListener("hashchange", done, {once: true});
                const before = location.href;
                location.hash = hash;
                if (location.href === before) done();
            })""",
            settings,
        )
        self.settle()

    def add(self, settings):
        self.go(self.page.url.partition("#")[2] + "&" + settings)

    def type(self, name, value, waits=True):
        self[f"#set-{name}"].fill(value)
        self.page.keyboard.press("Enter")
        if waits:
            self.settle()

    def drop(self, name, content):
        files = self.page.evaluate_handle(
            """([name, bytes]) => {
                const files = new DataTransfer();
                files.items.add(new File([new Uint8Array(bytes)], name));
                return files;
            }""",
            [name, list(content)],
        )
        self["body"].dispatch_event("drop", {"dataTransfer": files})
        expect(self["#source option:checked"]).to_have_text(name)
        self.settle()

    def download(self, button):
        with self.page.expect_download() as waiting:
            self[button].click()
        return waiting.value.suggested_filename, Path(waiting.value.path()).read_bytes()

    @property
    def command(self):
        return self["#text"].text_content()

    @property
    def picture(self):
        return self["#canvas"].evaluate("canvas => canvas.toDataURL()")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    started = Server(tmp_path_factory.mktemp("studio"))
    yield started
    assert started.interrupt() == 0
    assert "Traceback" not in started.errors.read_text()


@pytest.fixture
def start(tmp_path):
    """For a test that needs a server of its own."""
    started = []
    yield lambda *words, **more: started.append(Server(tmp_path, *words, **more)) or started[-1]
    for each in started:
        each.interrupt()


@pytest.fixture
def shell():
    """Runs a command as the page shows it."""

    def run(command, folder):
        script = f'gdanim() {{ "$0" -m gdanim "$@"; }}\n{command}'
        subprocess.run(["sh", "-c", script, sys.executable], cwd=folder, env=ENVIRONMENT, check=True)

    return run


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE)
    with launched() as chromium:
        yield chromium


@contextmanager
def opened(browser, server, settings="", **options):
    """A tab that is paused. Afterwards, nothing went wrong or was fetched from elsewhere."""
    with closing(browser.new_page(**{"viewport": DESK, "reduced_motion": "reduce"} | options)) as page:
        tab, origin = Tab(page), f"http://127.0.0.1:{server.port}/"
        note = tab.problems.append
        page.set_default_timeout(PATIENCE)
        page.on("console", lambda message: message.type == "error" and note(message.text))
        page.on("pageerror", lambda error: note(error))
        page.on("request", lambda request: request.url.startswith(origin) or note(request.url))
        page.goto(server.address + "#" * bool(settings) + settings)
        tab.settle()
        yield tab
    assert tab.problems == []


@pytest.fixture
def visit(browser):
    """Opens a tab for one test alone."""
    with ExitStack() as tabs:
        yield lambda *where, **options: tabs.enter_context(opened(browser, *where, **options))


@pytest.fixture(scope="module")
def shared_tab(browser, server):
    with opened(browser, server, "data=line&steps=1") as tab:
        yield tab


@pytest.fixture
def tab(shared_tab):
    """Tests take turns with one, since each new tab starts a process and loads matplotlib."""
    yield shared_tab
    shared_tab.page.set_viewport_size(DESK)
    shared_tab.settle()  # or a picture that is on its way would bring its own place in the clip
    shared_tab["#scrub"].fill("0")  # which also pauses
    shared_tab.page.evaluate("""() => {
        for (const fold of document.querySelectorAll("details")) fold.open = false;
        document.querySelector("#erase").ariaPressed = "false";
    }""")
    problems, shared_tab.problems[:] = shared_tab.problems[:], []
    assert problems == []
