"""Pages with sliders, in Chromium."""

import base64
import json
import re
from pathlib import Path

import numpy as np
import pytest
from export.browsing import IS_WHOLE, LAPTOP, PHONE, PROJECTOR, drawn, figure_of, numbers_in, picture_in
from export.decoding import nearest, video_frames
from playwright.sync_api import expect

import gdanim
from gdanim.export.player import encoding

RATES, MOMENTA = (0.02, 0.05, 0.1, 0.2), (0.0, 0.4, 0.8)
SHARED = {"data": "line", "steps": 6, "optimizer": "momentum"}
SWEEPS = ["lr=0.02,0.05,0.1,0.2", "momentum=0,0.4,0.8"]


def made(folder, sweeps, **picture):
    animation = gdanim.animate(gdanim.race(sweep=sweeps, **SHARED), size=(800, 450), **picture)
    scene = animation.scene()
    return animation.save(folder / "a.html")[0].path, drawn(scene, scene.sweep.every_run)


@pytest.fixture(scope="module")
def one(tmp_path_factory):
    return made(tmp_path_factory.mktemp("one"), SWEEPS[:1], caption=["0.1: Here."])


@pytest.fixture(scope="module")
def two(tmp_path_factory):
    return made(tmp_path_factory.mktemp("two"), SWEEPS, caption=["0.1: Here."])


def check(page, pictures, column, row=None):
    """The numbers are those of the same run made alone."""
    own = {"lr": RATES[column]} | ({} if row is None else {"momentum": MOMENTA[row]})
    for slider, place, value in zip(
        page.get_by_role("slider").all(), (column, row), own.values(), strict=False
    ):
        expect(slider).to_have_value(str(place))
        expect(slider).to_have_attribute("aria-valuetext", f"{value:g}")
    cost = numbers_in(page.locator(".gd-value").inner_text())[-1]
    assert cost == pytest.approx(gdanim.fit(**SHARED, **own).cost[-1], rel=1e-3)
    assert nearest(picture_in(page), pictures) == (column if row is None else column * len(MOMENTA) + row)


def place_in(page, across, up):
    box = page.locator(".gd-map").bounding_box()
    return box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]


def test_one_slider_by_keys_and_mouse(visit, one):
    path, pictures = one
    page = visit(path)
    check(page, pictures, 0)
    for key, column in [("ArrowRight", 1), ("End", 3), ("ArrowRight", 3), ("PageUp", 2), ("Home", 0)]:
        page.keyboard.press(key)
        check(page, pictures, column)
    page.keyboard.press("PageDown")
    expect(page.locator(".gd-say")).to_have_text("Here.")
    check(page, pictures, 2)
    page.get_by_role("slider", name="α").press("ArrowLeft")
    check(page, pictures, 1)
    page.mouse.click(*place_in(page, 0.9, 0.5))  # on the picture's own scale
    check(page, pictures, 3)


def test_two_sliders_by_keys(visit, two):
    path, pictures = two
    page = visit(path)
    for key, place in [("ArrowUp", (0, 1)), ("ArrowRight", (1, 1)), ("ArrowUp", (1, 2)), ("ArrowUp", (1, 2))]:
        page.keyboard.press(key)
        check(page, pictures, *place)
    page.get_by_role("slider", name="β").press("ArrowLeft")
    check(page, pictures, 1, 1)
    page.get_by_role("slider", name="α").fill("3")
    check(page, pictures, 3, 1)


@pytest.mark.parametrize("viewport", [PHONE, LAPTOP, PROJECTOR])
def test_each_cell_of_the_map_can_be_tapped_and_dragged_to(visit, two, viewport):
    path, pictures = two
    page = visit(path, viewport=viewport, has_touch=True)
    assert page.evaluate(IS_WHOLE)
    for column, row in np.ndindex(4, 3):
        page.touchscreen.tap(*place_in(page, (column + 0.5) / 4, (row + 0.5) / 3))
        check(page, pictures, column, row)
    page.mouse.move(*place_in(page, 0.1, 0.9))
    page.mouse.down()
    check(page, pictures, 0, 2)
    page.mouse.move(*place_in(page, 0.6, -0.2), steps=20)  # past its edge
    page.mouse.up()
    page.mouse.move(*place_in(page, 0.1, 0.9))
    check(page, pictures, 2, 0)


def test_the_map_takes_the_pointer_where_the_picture_draws_it(visit, two):
    path, pictures = two
    page = visit(path)
    video, cells = (page.locator(each).bounding_box() for each in ("video", ".gd-map"))
    left, top, width, height = (
        round(length * 800 / video["width"])
        for length in (cells["x"] - video["x"], cells["y"] - video["y"], cells["width"], cells["height"])
    )
    # From the first cell to the last, the cursor leaves the bottom left and reaches the top right.
    moved = np.abs(pictures[0] - pictures[-1]).any(axis=2)[top : top + height, left : left + width]
    assert moved[-5:, : width // 4].any() and moved[:5, -width // 4 :].any()
    assert not moved[: height // 2, : width // 2].any()


def test_two_sweeps_in_one_post_keep_apart(visit, one, two):
    Path("post.html").write_text(f"<!doctype html><h1>Post</h1>{figure_of(one[0])}{figure_of(two[0])}")
    page = visit("post.html")
    page.locator("figure").last.press("ArrowUp")
    page.locator("figure").first.press("End")
    assert page.locator(".gd-setting").all_inner_texts() == ["0.2", "0.02", "0.4"]


def test_a_size_limit_never_drops_a_value():
    animation = gdanim.animate(gdanim.race(data="line", steps=5, sweep="lr=0.01:1:40"), size=(960, 540))
    (output,) = animation.save("a.html", max_size=int(0.4 * animation.save("a.html")[0].bytes))
    stops = json.loads(re.search('json">(.*?)</script>', Path("a.html").read_text())[1])["stops"]
    assert "pixels" in output.notes[0] and len(stops) == output.frames == 40


def test_a_video_that_is_too_large_is_made_coarser_with_the_same_frames(monkeypatch, tmp_path, two):
    def video_of(path):
        return base64.b64decode(re.search('video/mp4;base64,(.*?)"', path.read_text())[1])

    limit = int(0.8 * len(video_of(two[0])))
    monkeypatch.setattr(encoding, "MOST_BYTES", limit)
    path, pictures = made(tmp_path, SWEEPS, caption=["0.1: Here."])
    assert Path("a.mp4").write_bytes(video_of(path)) <= limit
    assert [nearest(frame, pictures) for frame in video_frames("a.mp4")] == list(range(12))
