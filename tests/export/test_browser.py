import io
import re
import shutil
from pathlib import Path

import pytest
from export.decoding import AWKWARD, nearest, pixels_of
from playwright.sync_api import expect, sync_playwright

import gdanim

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="the browser tests need chromium on PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser):
    """Opens a file; afterwards, checks that nothing went wrong and nothing was fetched from elsewhere."""
    problems, pages = [], []

    def open_page(path, **options):
        page = browser.new_page(offline=True, **options)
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


@pytest.fixture(scope="module")
def lesson():
    run = gdanim.fit(data="penguins", steps=12, label=AWKWARD)
    return gdanim.animate(run, size=(640, 360), frames=67, fps=40, title=AWKWARD)


@pytest.fixture(scope="module")
def player(lesson, tmp_path_factory):
    return lesson.save(tmp_path_factory.mktemp("player") / "a.html")[0].path


def is_paused(page):
    return page.locator("video").evaluate("video => video.paused")


def test_the_page_plays_pauses_and_changes_speed(visit, player):
    page = visit(player)
    expect(page.locator("figcaption")).not_to_contain_text("Iteration 0 ")
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    assert is_paused(page)
    page.get_by_label("Speed").select_option("4")
    page.get_by_role("button", name="Play").click()
    expect(page.locator("figcaption")).to_contain_text("Iteration 12 of 12")
    assert page.locator("video").evaluate("video => video.playbackRate") == 4


def test_picture_and_numbers_agree_after_each_way_of_moving(visit, lesson, player):
    run, scene, exact = lesson.runs[0], lesson.scene(), []
    for iteration in range(13):
        scene.update(iteration)
        scene.figure.savefig(file := io.BytesIO())
        exact.append(pixels_of(file))
    page = visit(player, reduced_motion="reduce")
    assert is_paused(page)

    def check(iteration):
        text = page.locator("figcaption").inner_text()
        assert text.startswith(f"Iteration {iteration} of 12")
        numbers = [float(number.replace("−", "-")) for number in re.findall(r"−?\d+\.\d+", text)]
        assert numbers[-3:] == pytest.approx([*run.theta[iteration], run.cost[iteration]], abs=1e-3)
        page.wait_for_function("() => (v => !v.seeking && v.readyState > 1)(document.querySelector('video'))")
        assert nearest(pixels_of(io.BytesIO(page.locator("video").screenshot())), exact) == iteration

    check(0)
    for key, iteration in [("ArrowLeft", 0), ("ArrowRight", 1), ("End", 12), ("ArrowLeft", 11), ("Home", 0)]:
        page.keyboard.press(key)
        check(iteration)
    page.get_by_role("slider").fill("7")
    check(7)
    page.get_by_role("slider").press("ArrowRight")
    check(8)
    page.get_by_label("Step back").click()
    check(7)
    page.get_by_role("spinbutton").fill("3")
    page.get_by_role("spinbutton").press("Enter")
    check(3)
    page.get_by_role("slider").press("Space")
    assert not is_paused(page)


def test_the_users_text_stays_text(visit, player):
    page = visit(player)
    assert page.title() == AWKWARD and AWKWARD in page.locator("figcaption").inner_text()
    assert page.locator("b").count() == 0


def test_it_fits_a_phone(visit, player):
    phone = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}
    page = visit(player, reduced_motion="reduce", **phone)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    for control in page.locator("button, input, select").all():
        box = control.bounding_box()
        assert min(box["width"], box["height"]) >= 44 and box["y"] + box["height"] <= 640
    page.get_by_label("Step forward").tap()
    expect(page.locator("figcaption")).to_contain_text("Iteration 1 of")


def test_two_players_in_one_post_keep_apart(visit, player):
    figure = re.search("(?s)<figure.*</figure>", player.read_text())[0]
    Path("post.html").write_text(f"<!doctype html><h1>Post</h1>{figure}<p>and</p>{figure}")
    page = visit("post.html", reduced_motion="reduce")
    page.keyboard.press("ArrowRight")
    page.locator("figure").last.press("End")
    expect(page.locator("figcaption")).to_contain_text(["Iteration 0 of", "Iteration 12 of"])


def test_the_snippets_files_decode_at_the_right_size_and_length(visit, small):
    outputs = small.save("a #1.mp4", "a.webm", "a.gif", "a.html", embed="html")
    Path("post.html").write_text("<!doctype html>" + "".join(output.snippet for output in outputs))
    page = visit("post.html")
    page.wait_for_function("[...document.querySelectorAll('video')].every(video => video.currentTime > 0)")
    videos = page.locator("video").evaluate_all(
        "all => all.map(v => [v.videoWidth, v.videoHeight, v.duration])"
    )
    assert videos == [[480, 270, pytest.approx(1.4)]] * 2
    assert page.locator("img").evaluate("image => [image.naturalWidth, image.naturalHeight]") == [480, 270]
    gif_microseconds = page.evaluate(
        """async bytes => {
            const decoder = new ImageDecoder({ data: new Uint8Array(bytes), type: "image/gif" });
            await decoder.tracks.ready;
            const { image } = await decoder.decode({ frameIndex: decoder.tracks[0].frameCount - 1 });
            return image.timestamp + image.duration;
        }""",
        list(Path("a.gif").read_bytes()),
    )
    assert gif_microseconds == 1_400_000
    expect(page.frame_locator("iframe").locator("figcaption")).to_contain_text("Iteration")


def test_the_arrows_stop_on_each_beat_and_show_its_words_as_text(visit):
    beats = [{"at": 0, "say": "First."}, {"at": 0, "say": AWKWARD}, {"at": 2, "say": "Later."}]
    gdanim.animate(gdanim.fit(data="line", steps=3), size=(480, 270), every=1, beat=beats).save("a.html")
    page = visit("a.html", reduced_motion="reduce")
    for words in ("First.", AWKWARD, "Iteration 1", "Later.", "Iteration 3"):
        expect(page.locator("figcaption")).to_contain_text(words)
        page.keyboard.press("ArrowRight")
