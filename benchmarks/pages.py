"""Pages with sliders: how long they take to build, their size, and how soon the picture follows a drag."""

import shutil
from pathlib import Path
from statistics import median

from measure import GDANIM, side_by_side
from playwright.sync_api import Page, sync_playwright
from targets import row

RAVINE = ["landscape", "ravine", "--optimizer", "momentum"]
PAGES = {
    "one.html": ["render", "--sweep", "lr=0.01:1.9:100"],
    "two.html": [*RAVINE, "--sweep", "lr=0.01:1:20", "--sweep", "momentum=0:0.95:20"],
}
MOST_BYTES, LONGEST_LAG = 5e6, 100  # the second in milliseconds
MOVES, MOVE_EVERY = 80, 16  # pointer events in a drag, and the milliseconds between them
# Notes when each frame is asked for, by a slider or the map, and when each reaches the screen.
WATCH = """() => {
    const video = document.querySelector("video");
    const { fps } = JSON.parse(document.querySelector("[type='application/json']").textContent);
    const sliders = [...document.querySelectorAll("[type=range]")];
    const wanted = () => sliders.reduce((index, each) => index * (+each.max + 1) + each.valueAsNumber, 0);
    Object.assign(window, { asked: [], shown: [] });
    let before = wanted();
    for (const kind of ["input", "pointerdown", "pointermove"]) {
        addEventListener(kind, (event) => {
            if (wanted() !== before) asked.push([event.timeStamp, (before = wanted())]);
        });
    }
    video.requestVideoFrameCallback(function note(now, frame) {
        shown.push([frame.expectedDisplayTime, Math.round(frame.mediaTime * fps)]);
        video.requestVideoFrameCallback(note);
    });
}"""


def _lags(page: Page, selector: str) -> list[float]:
    """For each value that a drag there and back passes, the time until it or a later one is on screen."""
    page.wait_for_timeout(1000)
    page.evaluate(WATCH)
    box = page.locator(selector).first.bounding_box()
    shares = [0.02 + 0.96 * (1 - abs(1 - 2 * move / MOVES)) for move in range(MOVES + 1)]
    places = [(box["x"] + each * box["width"], box["y"] + (1 - each) * box["height"]) for each in shares]
    page.mouse.move(*places[0])
    page.mouse.down()
    for place in places:
        page.mouse.move(*place)
        page.wait_for_timeout(MOVE_EVERY)
    page.mouse.up()
    page.wait_for_timeout(1000)
    asked, shown = page.evaluate("[asked, shown]")

    def lag(place: int) -> float:
        answers = (
            seen
            for seen, frame in shown
            if any(frame == wanted and when < seen for when, wanted in asked[place:])
        )
        return next(answers) - asked[place][0]

    return [lag(place) for place in range(len(asked))]


def pages(folder: Path, seed: int) -> None:
    commands = [[*GDANIM, *words, "-o", name] for name, words in PAGES.items()]
    default, _, two = side_by_side([[*GDANIM, "render", "-o", "default.gif"], *commands], folder, rounds=3)
    detail = f"{two.seconds:.2f} s against {default.seconds:.2f} s"
    row("A 20 × 20 page against the default clip", two.seconds / default.seconds, "≤ 12", detail)
    size = (folder / "two.html").stat().st_size
    row("Its size against 5 MB", size / MOST_BYTES, "≤ 1", f"{size / 1e6:.2f} MB")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        return
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        for name, what, selector in (
            ("one.html", "a slider of 100 values", "[type=range]"),
            ("two.html", "the first of two sliders", "[type=range]"),
            ("two.html", "the map", ".gd-map"),
        ):
            page = browser.new_page(viewport={"width": 1920, "height": 1080})
            page.goto((folder / name).as_uri())
            lags = _lags(page, selector)
            detail = f"at most {max(lags):.0f} ms, median {median(lags):.0f} ms, over {len(lags)} values"
            row(f"Dragging {what}: the picture's lag against 100 ms", max(lags) / LONGEST_LAG, "≤ 1", detail)
            page.close()
