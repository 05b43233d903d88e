from pathlib import Path

import pytest
from export import marionette
from export.browsing import AT_REST, IS_WHOLE, PICTURE, drawn, numbers_in, pixels_in
from export.decoding import nearest
from export.marionette import until

import gdanim

pytestmark = pytest.mark.skipif(not marionette.FIREFOX, reason="these need firefox-esr or firefox on PATH")


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    with marionette.started(tmp_path_factory.mktemp("profile")) as started:
        yield started


def wait_for_picture(firefox, exact, index):
    until(lambda: firefox.value(AT_REST) and nearest(pixels_in(firefox.value(PICTURE)), exact) == index)


def test_picture_and_numbers_agree_by_mouse_touch_and_keys(firefox):
    run = gdanim.fit(data="penguins", steps=20, lr=0.1)
    animation = gdanim.animate(run, size=(640, 360), frames=8, fps=4, thin="log")
    exact = drawn(animation.scene(), range(21))
    firefox.open(animation.save("a.html")[0].path)
    firefox.wait_for("document.querySelector('[type=number]').value > 0")

    def check(iteration):
        until(lambda: firefox.text(".gd-heading") == f"Iteration {iteration} of 20")
        expected = [*run.theta[iteration], run.cost[iteration]]
        assert numbers_in(firefox.text(".gd-value")) == pytest.approx(expected, abs=1e-3)
        wait_for_picture(firefox, exact, iteration)

    for key, iteration in [("End", 20), ("ArrowLeft", 19), ("PageUp", 18), ("Home", 0), ("PageDown", 1)]:
        firefox.press(key)
        check(iteration)
    firefox.point("[type=range]", (0.1, 0.5), (0.9, 0.5), (0.5, 0.5))
    check(10)
    firefox.point("[data-does=forward]", by="touch")
    check(11)
    firefox.point("[type=number]")
    firefox.press("1", "5", "Enter", "ArrowRight")
    check(16)
    firefox.value("document.querySelector('select').focus()")
    firefox.press("ArrowDown", "ArrowDown")
    Path("other.html").write_text("<!doctype html><p>Elsewhere")
    firefox.open("other.html")
    firefox.call("Back")
    check(16)
    assert firefox.value("document.querySelector('select').value") == "4"
    assert firefox.value("document.querySelector('video').playbackRate") == 4


def test_a_clicker_plays_to_the_next_beat_in_full_screen(firefox):
    run = gdanim.fit(data="line", steps=9)
    firefox.open(gdanim.animate(run, size=(480, 270), every=1, caption={6: "Later."}).save("a.html")[0].path)
    firefox.point("[data-does=full_screen]")
    firefox.wait_for("!!document.fullscreenElement")
    firefox.press("Home", "PageDown")
    firefox.wait_for("!document.querySelector('.gd-playing')")
    assert firefox.text(".gd-say") == "Later."
    firefox.press("f")
    firefox.wait_for("!document.fullscreenElement")


def test_a_race_is_whole_at_every_size(firefox):
    runs = gdanim.race(data="line", lr=[0.01, 0.03, 0.1, 0.3, 1, 3], steps=3)
    gdanim.animate(runs, size=(640, 360), every=1).save("a.html")
    for width, height in [
        (360, 640),
        (844, 390),
        (1366, 768),
        (1920, 1080),
    ]:  # no window is as narrow as a phone
        Path("sized.html").write_text(
            f'<!doctype html><iframe src="a.html" width={width} height={height}></iframe>'
        )
        firefox.open("sized.html")
        firefox.call("SwitchToFrame", id=0)
        firefox.wait_for(AT_REST)
        assert firefox.value(IS_WHOLE)
        picture = firefox.value("document.querySelector('.gd-picture').getBoundingClientRect().toJSON()")
        assert picture["width"] == width or picture["height"] > 0.7 * height


def test_two_sliders_and_their_map_by_mouse_touch_and_keys(firefox):
    runs = gdanim.race(
        data="line", steps=6, optimizer="momentum", sweep=["lr=0.02:0.2:4", "momentum=0:0.8:3"]
    )
    animation = gdanim.animate(runs, size=(800, 450))
    scene = animation.scene()
    exact = drawn(scene, scene.sweep.every_run)
    firefox.open(animation.save("a.html")[0].path)

    def check(index):
        wait_for_picture(firefox, exact, index)
        assert numbers_in(firefox.text(".gd-value"))[-1] == pytest.approx(runs[index].cost[-1], rel=1e-3)

    firefox.point(".gd-map", (0.1, 0.1), (0.4, 0.9), (0.9, 0.5))
    check(3 * 3 + 1)
    firefox.point(".gd-map", (0.9, 0.9), (0.4, 0.1), by="touch")
    check(1 * 3 + 2)
    firefox.press("ArrowDown", "ArrowRight")
    check(2 * 3 + 1)
    firefox.point("[type=range]", (0.6, 0.5), (0.01, 0.5))
    check(1)
