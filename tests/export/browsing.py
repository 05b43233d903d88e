"""Chromium, on pages that are opened from files."""

import base64
import io
import re
from pathlib import Path

import numpy as np
import pytest
from chromium import launched
from export.decoding import pixels_of
from support import redraw

PHONE, LAPTOP, PROJECTOR = ({"width": w, "height": h} for w, h in ((360, 640), (1366, 768), (1920, 1080)))

# Expressions for any browser.
AT_REST = "(video => !video.seeking && video.readyState > 1)(document.querySelector('video'))"
PICTURE = """(video => {
    const size = { width: video.videoWidth, height: video.videoHeight };
    const canvas = Object.assign(document.createElement("canvas"), size);
    canvas.getContext("2d").drawImage(video, 0, 0);
    return canvas.toDataURL();
})(document.querySelector("video"))"""
IS_WHOLE = """(() => {
    const text = document.querySelector("figcaption");
    const inside = ({ left, top, right, bottom }) =>
        Math.min(left, top) >= -1 && right <= innerWidth + 1 && bottom <= innerHeight + 1;
    const parts = document.querySelectorAll(".gd-picture, .gd-live, button, input, select");
    return text.scrollHeight <= text.clientHeight + 1 && text.scrollWidth <= text.clientWidth + 1
        && [...parts].every(part => inside(part.getBoundingClientRect()));
})()"""


@pytest.fixture(scope="module")
def browser():
    with launched() as chromium:
        # One window stays open, since a new tab takes half the time of a new window.
        chromium.new_context(offline=True).new_page()
        yield chromium


@pytest.fixture
def visit(browser):
    """Opens a file; afterwards, checks that nothing went wrong and nothing was fetched from elsewhere."""
    problems, pages = [], []

    def open_page(path, viewport=None, reduced_motion=None, **device):
        page = browser.new_page(offline=True, **device) if device else browser.contexts[0].new_page()
        page.emulate_media(reduced_motion=reduced_motion)
        if viewport:
            page.set_viewport_size(viewport)
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", problems.append)
        page.on("request", lambda r: r.url.startswith(("file:", "data:")) or problems.append(r.url))
        page.goto(Path(path).resolve().as_uri())
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not problems


def is_paused(within):
    return within.locator("video").evaluate("video => video.paused")


def picture_in(page):
    """Once the video has come to rest."""
    page.wait_for_function(AT_REST)
    return pixels_in(page.evaluate(PICTURE))


def pixels_in(data_url):
    return pixels_of(io.BytesIO(base64.b64decode(data_url.partition(",")[2])))


def drawn(scene, moments):
    """In full, by matplotlib."""
    return [redraw(scene, moment)[..., :3].astype(np.int16) for moment in moments]


def numbers_in(text):
    return [float(number.replace("−", "-")) for number in re.findall(r"−?\d+(?:\.\d+)?", text)]


def figure_of(path):
    return re.search("(?s)<figure.*</figure>", Path(path).read_text())[0]
