import json
import re
from pathlib import Path

import pytest
from export.browsing import (
    IS_WHOLE,
    LAPTOP,
    PHONE,
    PROJECTOR,
    drawn,
    figure_of,
    is_paused,
    numbers_in,
    picture_in,
)
from export.decoding import AWKWARD, nearest
from playwright.sync_api import expect

import gdanim

SIX = ["gd", "momentum", "nesterov", "adagrad", "rmsprop", "adam"]
BEATS = [{"at": 0, "say": "First."}, {"at": 0, "say": AWKWARD}, {"at": 6, "say": "Later."}]


@pytest.fixture(scope="module")
def lesson():
    """Its clip glides through the first steps, and skips most of the later ones."""
    run = gdanim.fit(data="penguins", steps=40, lr=0.05, label=AWKWARD)
    return gdanim.animate(run, size=(640, 360), frames=20, fps=10, thin="log", title=AWKWARD)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("players")


@pytest.fixture(scope="module")
def player(lesson, folder):
    return lesson.save(folder / "a.html")[0].path


@pytest.fixture(scope="module")
def race(folder):
    runs = gdanim.race(landscape="beale", optimizer=SIX, steps=5)
    return gdanim.animate(runs, every=1).save(folder / "race.html", embed="html")[0]


@pytest.fixture(scope="module")
def told(folder):
    animation = gdanim.animate(gdanim.fit(data="line", steps=9), size=(480, 270), every=1, fps=10, beat=BEATS)
    return animation.save(folder / "told.html")[0].path


def at_start(page):
    page.keyboard.press("Home")
    return page


def expect_at(within, iteration):
    expect(within.locator("figcaption")).to_contain_text(f"Iteration {iteration:,} of")


def type_iteration(page, text):
    page.get_by_role("spinbutton").click()
    page.keyboard.press("Control+a")
    page.keyboard.type(text)
    page.keyboard.press("Enter")


def is_whole(within):
    """Whether all the text and controls are in sight, with no scrolling."""
    return within.locator("figure").evaluate(IS_WHOLE)


def test_the_page_plays_pauses_changes_speed_and_loops(visit, player):
    page = visit(player)
    expect(page.locator("figcaption")).not_to_contain_text("Iteration 0 ")
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    assert is_paused(page)
    page.get_by_label("Speed").select_option("2")
    page.get_by_role("button", name="Play").click()
    page.wait_for_function("document.querySelector('[type=number]').value === '40'")
    page.wait_for_function("document.querySelector('[type=number]').value < 10")
    assert page.locator("video").evaluate("video => video.playbackRate") == 2


def test_it_starts_paused_for_those_who_ask_for_less_motion(visit, player):
    assert is_paused(visit(player, reduced_motion="reduce"))


def test_picture_and_numbers_agree_after_each_way_of_moving(visit, lesson, player):
    run, scene = lesson.runs[0], lesson.scene()
    assert not {39, 38, 30} & {frame.step for frame in scene.timeline}
    exact = drawn(scene, range(41))
    page = at_start(visit(player))

    def check(iteration):
        expect_at(page, iteration)
        numbers = numbers_in(" ".join(page.locator(".gd-value").all_inner_texts()))
        assert numbers == pytest.approx([*run.theta[iteration], run.cost[iteration]], abs=1e-3)
        assert nearest(picture_in(page), exact) == iteration

    def press(*pairs):
        for key, iteration in pairs:
            page.keyboard.press(key)
            check(iteration)

    press(("ArrowLeft", 0), ("ArrowRight", 1), ("End", 40), ("ArrowLeft", 39), ("PageUp", 38), ("Home", 0))
    page.get_by_role("slider").fill("7")
    check(7)
    page.get_by_role("slider").press("ArrowRight")
    check(8)
    page.get_by_role("button", name="Step back").click()
    press(("PageDown", 8), ("ArrowRight", 9))
    type_iteration(page, "30")
    check(30)
    press(("ArrowRight", 31), ("PageDown", 32), ("ArrowUp", 33), ("Home", 0))
    page.get_by_label("Speed").focus()
    press(("ArrowRight", 1))
    page.get_by_role("button", name="Step forward").click()
    page.keyboard.press("Space")
    assert not is_paused(page)


def test_the_users_text_stays_text(visit, player):
    page = visit(player)
    assert page.title() == AWKWARD and AWKWARD in page.locator("figcaption").inner_text()
    assert page.locator("b").count() == 0


def test_a_race_gives_each_runs_colour_state_and_units_and_says_that_it_is_thinned(visit):
    runs = gdanim.race(data="boston", lr=[0.01, 0.5, 3])
    animation = gdanim.animate(runs, size=(480, 270), frames=10)
    page = visit(animation.save("a.html")[0].path)
    rows, caption = page.locator(".gd-run"), page.locator("figcaption")
    expect(caption).to_contain_text(re.compile(rf"holds \d+ of the {runs[0].steps:,} iterations"))
    for _ in range(2):
        type_iteration(page, "517")
        expect_at(page, 520)
        expect(caption).to_contain_text("This is the nearest")
    assert page.locator(".gd-state").all_inner_texts() == ["", "converged at step 21", "diverged at step 11"]
    expect(caption).to_contain_text("θ, J: standardised")
    for row, colour in zip(rows.all(), animation.scene().theme.runs, strict=False):
        red_green_blue = ", ".join(map(str, bytes.fromhex(colour[1:])))
        expect(row.locator(".gd-value").first).to_have_css("color", f"rgb({red_green_blue})")
    type_iteration(page, "10")
    assert not "".join(page.locator(".gd-state").all_inner_texts())


@pytest.mark.parametrize("viewport", [PHONE, {"width": 844, "height": 390}, LAPTOP, PROJECTOR])
def test_it_fills_the_screen_and_nothing_is_cut_off(visit, race, told, viewport):
    for path in (race.path, told):
        page = visit(path, viewport=viewport)
        page.keyboard.press("End")
        picture = page.locator(".gd-picture").bounding_box()
        assert picture["width"] == viewport["width"] or picture["height"] > 0.7 * viewport["height"]
        assert is_whole(page)
        controls = page.locator("button, input, select")
        boxes = controls.evaluate_all("all => all.map(control => control.getBoundingClientRect().toJSON())")
        assert min(min(box["width"], box["height"]) for box in boxes) >= 44


def test_a_projector_gets_a_sharp_picture_large_numbers_and_the_full_screen(visit, race):
    page = visit(race.path, viewport=PROJECTOR)
    assert picture_in(page).shape == (1080, 1920, 3)
    assert page.locator(".gd-value").first.evaluate("e => parseFloat(getComputedStyle(e).fontSize)") >= 28
    page.get_by_role("button", name="Full screen").click()
    page.wait_for_function("document.fullscreenElement?.matches('figure')")
    page.keyboard.press("f")
    page.wait_for_function("!document.fullscreenElement")


def test_it_obeys_a_finger(visit, player):
    page = visit(player, viewport=PHONE, is_mobile=True, has_touch=True, reduced_motion="reduce")
    page.get_by_role("button", name="Step forward").tap()
    expect_at(page, 1)
    page.get_by_role("slider").tap()
    expect_at(page, 20)
    page.locator("video").tap()
    assert not is_paused(page)


def test_back_finds_it_as_it_was_left(visit, player):
    page = visit(player)
    page.get_by_label("Speed").select_option("4")
    type_iteration(page, "30")
    Path("other.html").write_text("<!doctype html><p>Elsewhere")
    page.goto(Path("other.html").resolve().as_uri())
    page.evaluate("setTimeout(() => history.back(), 50)")  # once this call has returned
    expect_at(page, 30)
    expect(page.get_by_label("Speed")).to_have_value("4")
    expect(page.get_by_role("slider")).to_have_value("30")
    assert page.locator("video").evaluate("video => video.playbackRate") == 4


def test_two_players_in_one_post_keep_apart(visit, player, told):
    Path("post.html").write_text(
        f"<!doctype html><h1>Post</h1>{figure_of(player)}<p>and</p>{figure_of(told)}"
    )
    page = visit("post.html", viewport={"width": 1000, "height": 1400})
    first, second = page.locator("figure").all()
    first.press("Home")
    second.press("End")
    page.locator("h1").click()
    page.keyboard.press("ArrowRight")
    expect_at(first, 0)
    expect_at(second, 9)
    assert [each.bounding_box()["width"] for each in (first, second)] == [640, 480]
    posters = page.locator("video").evaluate_all(
        """all => Promise.all(all.map(async ({ poster }) => {
            const image = Object.assign(new Image(), { src: poster });
            await image.decode();
            return image.naturalWidth;
        }))"""
    )
    assert posters == [320, 240]
    assert "\n\n" not in figure_of(player) and "{{" not in figure_of(told).partition("<div")[0]


@pytest.mark.parametrize("width", [360, 700, 1200])
def test_a_frame_has_room_for_six_runs(visit, race, width):
    post = race.path.with_name(f"post-{width}.html")
    post.write_text(f'<!doctype html><body style="margin: 0">{race.snippet}')
    frame = visit(post, viewport={"width": width, "height": 1000}).frame_locator("iframe")
    expect(frame.locator(".gd-run")).to_have_count(6)
    assert is_whole(frame) and frame.locator("video").bounding_box()["width"] > 0.85 * width


def test_a_player_waits_while_it_is_scrolled_out_of_sight(visit, player):
    Path("post.html").write_text(f'<!doctype html><p style="height: 3000px">Text</p>{figure_of(player)}')
    page = visit("post.html")
    page.wait_for_function("document.querySelector('video').paused")
    page.locator("figure").scroll_into_view_if_needed()
    page.wait_for_function("!document.querySelector('video').paused")


def test_in_a_deck_it_plays_with_its_slide_and_passes_the_keys_on(visit, small):
    """The deck is a stand-in that sends and takes reveal.js's messages."""
    (output,) = small.save("a.html", embed="revealjs")
    script = """
        heard = [];
        onkeydown = event => heard.push(event.key);
        onmessage = event => heard.push(event.data);
        tell = word => frames[0].postMessage(word, "*");"""
    style = "iframe { width: 700px; height: 500px }"
    deck = f'<div class="reveal">{output.snippet}</div>'
    Path("deck.html").write_text(f"<!doctype html><style>{style}</style>{deck}<script>{script}</script>")
    page = visit("deck.html")
    frame = page.frame_locator("iframe")
    page.wait_for_timeout(300)
    assert is_paused(frame)
    for word, is_stopped in (("slide:start", False), ("slide:stop", True)):
        page.evaluate("word => tell(word)", word)
        expect(frame.locator("video")).to_have_js_property("paused", is_stopped)
    frame.get_by_role("button", name="Step forward").click()
    page.keyboard.press("PageDown")
    frame.locator("figure").press("ArrowRight")
    page.wait_for_function("heard.length === 2")
    key, message = page.evaluate("heard")
    assert key == "PageDown" and json.loads(message) == {"method": "triggerKey", "args": [39]}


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


def test_the_arrows_stop_on_each_beat_and_show_its_words_as_text(visit, told):
    page = at_start(visit(told))
    for words in (
        "First.",
        AWKWARD,
        *(f"Iteration {step} " for step in range(1, 6)),
        "Later.",
        "Iteration 7",
    ):
        expect(page.locator("figcaption")).to_contain_text(words)
        page.keyboard.press("ArrowRight")


def test_a_clicker_plays_from_beat_to_beat_and_waits(visit, told):
    page = at_start(visit(told))
    caption = page.locator(".gd-say")
    page.keyboard.press("PageDown")
    expect(caption).to_have_text(AWKWARD)
    page.keyboard.press("PageDown")
    page.wait_for_function("[2, 3, 4, 5].includes(document.querySelector('[type=number]').valueAsNumber)")
    expect(caption).to_have_text("Later.")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    page.keyboard.press("PageUp")
    expect(caption).to_have_text(AWKWARD)
    for _ in range(2):  # the second comes while it is on its way
        page.keyboard.press("PageDown")
    expect_at(page, 9)
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_a_player_keeps_its_keys_and_submits_nothing_in_a_posts_own_markup(visit, player):
    """Many themes have a class called reveal, and some course sites put the whole page in a form."""
    post = f'<form action="left.html"><div class="reveal">{figure_of(player)}</div></form>'
    Path("post.html").write_text("<!doctype html>" + post)
    page = visit("post.html", reduced_motion="reduce")
    page.evaluate("window.sent = 0; document.forms[0].onsubmit = () => (window.sent++, false); null")
    type_iteration(page, "3")
    expect_at(page, 3)
    page.get_by_role("slider").press("Enter")
    page.keyboard.press("PageDown")
    expect_at(page, 4)
    assert page.evaluate("window.sent") == 0


def test_a_post_that_reads_from_right_to_left_does_not_turn_the_numbers_or_the_slider_round(visit, player):
    pictures = []
    for direction in ("ltr", "rtl"):
        Path("post.html").write_text(f'<!doctype html><html dir="{direction}">{figure_of(player)}')
        page = visit("post.html", reduced_motion="reduce")
        page.evaluate("document.fonts.ready.then(() => null)")
        pictures.append([page.locator(part).screenshot() for part in ("figcaption", ".gd-controls")])
    assert pictures[0] == pictures[1]
