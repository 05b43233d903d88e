"""The studio in Chromium, on the page that it opens with: how soon it answers, and what it holds on to."""

import io
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles

import psutil
from measure import GDANIM, memory_of, timed
from PIL import Image
from playwright.sync_api import sync_playwright
from targets import row

import gdanim
from gdanim.export.painter import Painter

MOVES, ROUNDS, CHANGES, WARM_UP = 60, 3, 2_000, 200
MOST_MILLISECONDS, FRAME_RATE = 100, 25
# Moves the rate's slider to each place in turn. A time ends at the first repaint with the new picture in it.
MOVE = """async places => {
    const [slider, canvas] = ["set-lr-slider", "canvas"].map(id => document.getElementById(id));
    const timings = [];
    for (const place of places) {
        const drawn = new Promise(done => new MutationObserver((_, observer) => {
            observer.disconnect();
            requestAnimationFrame(done);
        }).observe(canvas, {attributeFilter: ["data-request"]}));
        const start = performance.now();
        slider.value = place;
        slider.dispatchEvent(new Event("input"));
        await drawn;
        timings.push([performance.now() - start, Number(document.getElementById("set-lr").value)]);
    }
    return timings;
}"""
# Plays five seconds from the start, which is all motion, and counts the frames that are drawn.
PLAY = """async () => {
    const [scrub, canvas, play] = ["scrub", "canvas", "play"].map(id => document.getElementById(id));
    const wait = milliseconds => new Promise(done => setTimeout(done, milliseconds));
    scrub.value = 0;
    scrub.dispatchEvent(new Event("input"));
    await wait(200);
    const frames = new Set();
    new MutationObserver(() => frames.add(canvas.dataset.frame)).observe(canvas, {attributes: true});
    play.click();
    await wait(5000);
    play.click();
    await wait(200);
    return frames.size / 5;
}"""


@contextmanager
def _opened(browser, folder: Path):
    """Yields the page, the server, and the seconds from its launch to the first picture."""
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    start = time.perf_counter()
    command = [*GDANIM, "studio", "--no-browser", "--port", "0"]
    server = psutil.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    try:
        page.goto(server.stdout.readline().strip())
        page.wait_for_selector("#canvas[data-frame]")
        yield page, server, time.perf_counter() - start
    finally:
        page.close()
        server.send_signal(signal.SIGTERM)
        server.wait()


def _places(count: int) -> list[int]:
    """To and fro, over rates from 0.01 to past the stable limit."""
    return [24 + 2 * abs(move % 56 - 28) for move in range(count)]


def _redrawn(lr: float) -> float:
    """Milliseconds to refit, make the figure again and encode it, with no server or browser between."""
    start = time.perf_counter()
    scene = gdanim.animate(gdanim.fit(data="penguins", lr=lr)).scene()
    pixels = Painter(scene).paint(scene.timeline[len(scene.timeline) // 2])
    Image.fromarray(pixels).convert("RGB").save(io.BytesIO(), "JPEG", quality=92, subsampling=0)
    return 1000 * (time.perf_counter() - start)


def _megabytes(page, server: psutil.Process) -> float:
    """Of the server and its workers, and of the page's script."""
    tools = page.context.new_cdp_session(page)
    tools.send("HeapProfiler.collectGarbage")
    return (memory_of(server) + tools.send("Runtime.getHeapUsage")["usedSize"]) / 1e6


def _first_picture(browser, folder: Path) -> None:
    studios, renders = [], []
    for _ in range(ROUNDS):
        with _opened(browser, folder) as (_, _, seconds):
            studios.append(seconds)
        renders.append(timed([*GDANIM, "render", "-o", "out.gif"], folder))
    ours, theirs = median(studios), median(renders)
    row(
        "Studio: first picture, against `gdanim render`",
        ours / theirs,
        "≤ 3",
        f"{ours:.2f} s against {theirs:.2f} s",
    )


def _answering(page) -> None:
    rate = page.evaluate(PLAY)
    row(
        f"Studio: playback, against {FRAME_RATE} frames a second",
        rate / FRAME_RATE,
        "≥ 0.98",
        f"{rate:.1f} a second",
    )
    _redrawn(0.1)  # loads matplotlib
    timings, redraws = [], []
    for place in _places(MOVES):  # in turns, so that a busy spell slows both alike
        ((milliseconds, lr),) = page.evaluate(MOVE, [place])
        timings.append(milliseconds)
        redraws.append(_redrawn(lr))
    ours, theirs = median(timings), median(redraws)
    spread = f"median {ours:.0f} ms; nine in ten under {quantiles(timings, n=10)[-1]:.0f} ms"
    row(f"Studio: slider to screen, against {MOST_MILLISECONDS} ms", ours / MOST_MILLISECONDS, "≤ 1", spread)
    row(
        "Studio: slider to screen, against refitting and redrawing",
        theirs / ours,
        "≥ 3",
        f"{ours:.0f} ms against {theirs:.0f} ms",
    )


def _memory(page, server: psutil.Process) -> None:
    places = _places(CHANGES)
    page.evaluate(MOVE, places[:WARM_UP])
    before = _megabytes(page, server)
    page.evaluate(MOVE, places[WARM_UP:])
    after = _megabytes(page, server)
    work = f"Studio: memory after {CHANGES:,} changes, against {WARM_UP}"
    row(work, after / before, "≤ 1.05", f"{after:.0f} MB against {before:.0f} MB")


def studio(folder: Path, seed: int) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        _first_picture(browser, folder)
        with _opened(browser, folder) as (page, server, _):
            time.sleep(4)  # while the spare worker loads
            _answering(page)
            _memory(page, server)
