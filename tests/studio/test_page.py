"""The studio as a user meets it, in a real browser."""

import csv
import io
import re
import shlex
import socket
from contextlib import closing
from urllib.parse import urlsplit

import numpy as np
import psutil
import pytest
from PIL import Image
from playwright.sync_api import expect
from support import run_cli

SHORT = "frames=6&size=480x270"
ENDLESS = "10000000"  # steps


def place_of(tab, colour, within=(0, 0, 1, 1)):
    """The page's coordinates of the pixels of one colour, found from the picture alone."""
    box = tab["#canvas"].bounding_box()
    pixels = np.asarray(Image.open(io.BytesIO(tab["#canvas"].screenshot())).convert("RGB"), dtype=int)
    down, across = np.nonzero(np.abs(pixels - colour).max(axis=2) < 14)
    left, top, right, bottom = np.array(within) * np.tile(pixels.shape[1::-1], 2)
    inside = (left <= across) & (across < right) & (top <= down) & (down < bottom)
    return box["x"] + across[inside], box["y"] + down[inside]


def test_a_dropped_csv_becomes_the_gif_that_the_shown_command_writes(tab, shell, tmp_path):
    name = "it's $HOME & more.csv"
    rows = (f"{n};{40 + 7 * n},5;{n * n % 7};{90 + 20 * n + n * n % 11}" for n in range(1, 25))
    content = "\n".join(["id;<b>area</b> m²;age;price `x`", *rows]).encode()
    tab.drop(name, content)
    expect(tab[".question h2"]).to_have_text("Which column should be predicted?")
    tab.page.get_by_role("button", name="price `x`").click()
    expect(tab["#features label"]).to_have_text(
        [re.compile("<b>area</b> m²1.00"), re.compile("age"), "idan index"]
    )
    tab.add(SHORT)
    tab["#set-lr-slider"].press("ArrowRight")
    tab["#set-optimizer"].select_option("momentum")
    tab.settle()
    tab["#scrub"].fill("0")
    expect(tab["#step"]).to_have_text("step 0")
    tab["#caption"].fill('It\'s "here"; $(true)')
    tab.page.keyboard.press("Enter")
    tab.settle()
    assert "--optimizer momentum" in tab.command and "--lr" in tab.command and "0: It" in tab.command

    saved, gif = tab.download("#export")
    (tmp_path / name).write_bytes(content)
    shell(tab.command, tmp_path)
    assert gif.startswith(b"GIF89a") and gif == (tmp_path / saved).read_bytes()
    assert tab["b"].count() == 0


def test_points_are_dragged_added_and_removed_and_the_command_names_their_file(tab, tmp_path, monkeypatch):
    tab["#paste"].click()
    tab["#cells"].fill("a\tb\n0\t0\n2\t8\n5\t3\n8\t6\n10\t10\n")
    tab.page.get_by_text("Use these cells").click()
    expect(tab["#table"]).to_have_text("Download pasted.txt")
    assert tab.download("#table") == ("pasted.txt", b"a\tb\n0\t0\n2\t8\n5\t3\n8\t6\n10\t10\n")
    tab.add(f"panels=fit&optimum=false&xlim=-1,11&ylim=-1,13&{SHORT}")
    blue = (140, 181, 217)
    high = [np.median(each) for each in place_of(tab, blue, (0.2, 0.3, 0.4, 0.5))]  # the point (2, 8)
    low = [np.median(each) for each in place_of(tab, blue, (0.45, 0.55, 0.65, 0.8))]  # and (5, 3)
    mouse = tab.page.mouse
    mouse.move(*high)
    mouse.down()
    mouse.move(high[0], low[1], steps=5)
    mouse.up()
    tab.settle()
    mouse.click(low[0], high[1])
    tab.settle()
    tab["#erase"].click()
    mouse.click(*low)
    tab.settle()

    name, table = tab.download("#table")
    heading, *rows = csv.reader(table.decode().splitlines())
    assert (name, heading) == ("pasted-edited.csv", ["a", "b"])
    assert np.array(rows, float) == pytest.approx(
        np.array([(0, 0), (2, 3), (8, 6), (10, 10), (5, 8)]), abs=0.1
    )
    saved, gif = tab.download("#export")
    (tmp_path / name).write_bytes(table)
    monkeypatch.chdir(tmp_path)
    run_cli(*shlex.split(tab.command)[1:])
    assert gif == (tmp_path / saved).read_bytes()

    for _ in range(3):  # the whole drag is one change
        before = tab.page.url
        tab["#undo"].click()
        expect(tab.page).not_to_have_url(before)
    expect(tab["#table"]).to_have_text("Download pasted.txt")

    tab["#canvas"].focus()
    for key in ("n", "n", "Delete"):
        tab.page.keyboard.press(key)
    assert "point=1%3A" in tab.page.url


def test_clicks_pins_errors_and_the_address(tab):
    tab.go("landscape=bowl&init=-2,1&panels=contour&steps=5")
    expect(tab["#section-model"]).to_be_hidden()
    expect(tab["#set-momentum"]).to_be_hidden()
    expect(tab["#section-descent .limit:visible"]).to_have_count(0)
    tab["#forward"].click()
    expect(tab["#step"]).to_have_text("step 1")

    tab["#pin"].click()
    box = tab["#canvas"].bounding_box()
    tab.page.mouse.click(box["x"] + 0.7 * box["width"], box["y"] + 0.75 * box["height"])
    expect(tab["#text"]).to_contain_text("--run init=-2,1 --run init=")
    x, y = map(float, re.findall(r"init=(\S+)", tab.command)[1].split(","))
    assert x > 0.5 and y < -0.5

    tab["#scrub"].fill("3")
    expect(tab["#canvas"]).to_have_attribute("data-frame", "3")
    picture, command = tab.picture, tab.command
    tab.type("lr", "0,5")
    expect(tab["#set-lr-error"]).to_have_text("--lr takes a decimal point: write 0.5, not 0,5.")
    expect(tab["#export"]).to_be_disabled()
    assert tab.picture == picture
    tab.page.go_back()
    expect(tab["#set-lr-error"]).to_be_empty()
    assert tab.command == command

    tab.go("data=line&scale=none&cost=mse")
    expect(tab["#section-descent .limit:visible"]).to_have_text("stable below 0.484")
    tab.page.get_by_label("Show Steps when presenting").first.click()
    tab["#present"].click()
    expect(tab["input[type=range]:visible"]).to_have_count(3)  # the rate, the steps and the clip's own
    expect(tab["select:visible, pre:visible"]).to_have_count(0)
    tab.page.keyboard.press("Escape")
    expect(tab["#text"]).to_be_visible()

    tab.drop("codes.csv", b"a,b\n1,2\n2,3\n3,-999\n4,5\n5,7\n")
    tab.page.get_by_role("button", name="It stands for a missing cell").click()
    expect(tab["#text"]).to_contain_text("--missing -999")
    expect(tab[".question"]).to_have_count(0)

    tab.go("file=0:lost.csv&steps=3&y=b")
    expect(tab["#source-error"]).to_contain_text("no longer has 'lost.csv'")
    tab.drop("lost.csv", b"a,b,c\n1,2,u\n2,3,v\n4,4,w\n")
    expect(tab["#text"]).to_have_text("gdanim render lost.csv --y b --steps 3 -o lost.gif")
    tab["#features input[value=c]"].click()
    expect(tab["#columns-error"]).to_contain_text("Text can be x only if it has two values")
    tab["#features input[value=c]"].click()
    expect(tab["#text"]).to_contain_text("--x a --y b")


def busiest_worker(server):
    """Once any spare has finished loading."""
    while True:
        busy = [worker for worker in server.process.children() if worker.cpu_percent(0.2) > 0]
        if len(busy) == 1:
            return busy[0]


def test_the_newest_request_wins_and_another_tab_is_not_disturbed(server, tab, visit, eventually):
    slow, other = tab, visit(server, "data=line&theme=dark")
    slow.go("landscape=rosenbrock")
    slow.type("steps", ENDLESS, waits=False)
    expect(slow["#training"]).to_be_visible()
    other.type("lr", "0.3")
    assert shlex.split(other.command)[2:] == ["line", "--lr", "0.3", "--theme", "dark", "-o", "line.gif"]
    expect(slow["#training"]).to_be_visible()
    for steps in ("9999999", "8", "7"):
        slow.type("steps", steps, waits=False)
    slow.settle()
    assert slow.command == "gdanim landscape rosenbrock --steps 7 -o rosenbrock.gif"
    expect(slow["#training"]).to_be_hidden()

    # A worker that cannot hear the request to stop, as when it is reading a long file, is replaced.
    slow.type("steps", ENDLESS, waits=False)
    expect(slow["#training"]).to_be_visible()
    stuck = busiest_worker(server)
    stuck.suspend()
    slow.type("steps", "6")
    assert "--steps 6" in slow.command
    eventually(lambda: not stuck.is_running())


def encoders(server):
    def is_ffmpeg(process):
        try:
            return "ffmpeg" in process.name() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return list(filter(is_ffmpeg, server.process.children(recursive=True)))


def test_cancel_a_taken_port_and_ctrl_c(start, visit, eventually, tmp_path):
    (tmp_path / "mine.csv").write_text("a,b\n1,2\n2,3\n3,5\n")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        server = start("mine.csv", "--port", str(taken.getsockname()[1]))
        assert server.port != taken.getsockname()[1]
    tab = visit(server)
    assert tab.command == "gdanim render mine.csv -o mine.gif"
    tab.drop("other.csv", b"a,b\n1,2\n2,3\n3,7\n")
    tab.add("frames=5000&format=.mp4")

    tab["#export"].click()
    expect(tab["#exporting progress"]).to_have_attribute("value", re.compile(r"0\.\d+"))
    (encoder,) = encoders(server)
    assert list(server.temporary.rglob("written/*"))
    tab["#cancel"].click()
    expect(tab["#exported"]).to_have_text("Cancelled.")
    eventually(lambda: not list(server.temporary.rglob("written")))

    tab["#export"].click()
    eventually(lambda: encoders(server))
    processes = [encoder, *server.process.children(recursive=True)]
    assert server.interrupt() == 0
    expect(tab["#stopped"]).to_contain_text("The studio has stopped.")
    eventually(lambda: all(not p.is_running() or p.status() == psutil.STATUS_ZOMBIE for p in processes))
    assert list(server.temporary.iterdir()) == []
    assert sorted(path.name for path in tmp_path.iterdir()) == ["errors.txt", "mine.csv", "temporary"]
    assert len(server.errors.read_text().splitlines()) == 1


def paste(tab, cells):
    before = tab.page.url
    tab["#paste"].click()
    tab["#cells"].fill(cells)
    tab.page.get_by_text("Use these cells").click()
    expect(tab.page).not_to_have_url(before)
    tab.settle()


def add_a_point(tab):
    tab["#canvas"].press("a")
    expect(tab["#text"]).to_contain_text("-edited.csv")
    assert "--xlim" in tab.command


def test_other_cells_start_afresh(tab):
    paste(tab, "a\tb\n1\t2\n2\t3\n3\t5\n")
    tab.add("y=b&lr=0.1")
    paste(tab, "area\tprice\n100\t20\n200\t30\n300\t50\n")
    assert tab.command == "gdanim render pasted.txt -o pasted.gif"


def test_edits_and_their_fixed_axes_go_when_the_rows_change(tab):
    tab.drop("rows.csv", b"a,b\n1,2\n2,3\n3,5\n")
    add_a_point(tab)
    tab.drop("rows.csv", b"a,b\n100,2\n200,3\n300,5\n400,6\n")
    expect(tab["#text"]).not_to_contain_text("-edited.csv")
    assert tab.command == "gdanim render rows.csv -o rows.gif"
    add_a_point(tab)
    tab["#section-data summary"].click()
    tab.type("missing", "200", waits=False)
    tab["#set-missing"].blur()
    expect(tab["#text"]).to_contain_text("--missing")
    assert tab.command == "gdanim render rows.csv --missing 200 -o rows.gif"


def test_a_new_point_has_the_class_that_was_chosen(tab):
    tab.drop("kinds.csv", b"a,kind\n1,u\n2,v\n3,w\n4,u\n5,v\n6,w\n")
    tab.add("x=a&y=kind&steps=2&point=0:&point=3:&frames=6")
    tab["#new-class select"].select_option(label="w")
    tab["#canvas"].press("a")
    tab.settle()
    assert tab.download("#table")[1].endswith(b",w\r\n")


def test_it_opens_playing_in_the_systems_theme_and_a_reload_loses_nothing(server, visit):
    tab = visit(server, color_scheme="dark", reduced_motion="no-preference")
    expect(tab["#canvas"]).not_to_have_attribute("data-frame", "0")
    tab.page.emulate_media(reduced_motion="reduce")
    tab["#play"].click()
    assert "--theme dark" in tab.command
    tab["#set-theme"].select_option("")
    tab["#pin"].click()
    tab.type("lr", "0.5")
    tab.page.reload()
    tab.settle()
    assert tab.command == "gdanim render penguins --run optimizer=gd --run lr=0.5 -o penguins.gif"


def test_a_formula_may_change_its_number_of_variables(tab):
    tab.go("landscape=bowl&init=-2,1&pin=init=1,1 lr=0.1&frames=6")
    for formula, start in [("x^2", "3"), ("x^2+y^2", "3,2"), ("x-log(x)", "3")]:
        tab["#formula"].fill(formula)
        tab.page.keyboard.press("Enter")
        tab.settle()
        assert shlex.split(tab.command)[2:5] == [formula, "--init", start]
    tab["#reset"].click()
    tab.settle()
    expect(tab["#source-error"]).to_be_empty()


def test_keys_work_from_a_slider_and_a_clicker_goes_from_caption_to_caption(tab):
    tab.go("data=line&steps=20&caption=4: One&caption=11: Two")
    tab["#scrub"].press("ArrowRight")
    expect(tab["#step"]).to_have_text("step 1")
    tab["#present"].click()
    for key, step in [("PageDown", 4), ("PageDown", 11), ("PageUp", 4), ("PageUp", 0)]:
        tab["#starred-lr-slider"].press(key)
        expect(tab["#step"]).to_have_text(f"step {step}")
    assert "lr=" not in tab.page.url
    tab["#starred-lr"].press("PageDown")  # the box in which a number is typed
    expect(tab["#step"]).to_have_text("step 4")
    tab["#starred-lr-slider"].press("Space")
    expect(tab["#play"]).to_have_attribute("aria-label", "Pause")
    tab["#starred-lr"].press("Escape")
    expect(tab["#text"]).to_be_visible()


def test_one_column_is_swapped_for_another(tab):
    tab.go("data=penguins&frames=6")
    tab["#features input[value=flipper_length_mm]"].click()
    expect(tab["#columns-error"]).to_have_text("Tick a column to predict from.")
    tab["#features input[value=bill_length_mm]"].click()
    expect(tab["#text"]).to_contain_text("penguins --x bill_length_mm --y")
    expect(tab["#features input:checked"]).to_have_count(1)


def test_columns_that_are_chosen_faster_than_the_picture_comes_all_count(tab):
    tab.go("data=penguins&steps=2&frames=6")
    tab.page.evaluate("""() => {
        const target = document.querySelector("#target");
        target.value = "bill_depth_mm";
        target.dispatchEvent(new Event("change"));
        for (const key of ["bill_length_mm", "year"]) document.querySelector(`input[value=${key}]`).click();
    }""")
    tab.settle()
    assert "--x flipper_length_mm --x bill_length_mm --x year --y bill_depth_mm" in tab.command


def test_a_wide_tables_question_takes_one_line_and_offers_every_column(tab):
    rows = [[f"measurement {column}" for column in range(45)]]
    rows += [[str(row * row * (column + 3) % 53) for column in range(45)] for row in range(9)]
    tab.drop("wide.csv", "\n".join(map(",".join, rows)).encode())
    assert tab[".question"].bounding_box()["height"] < 2 * tab["#open"].bounding_box()["height"]
    expect(tab["#play"]).to_have_attribute("aria-label", "Play")  # the system asks for less motion
    tab[".question select"].select_option(label="measurement 44")
    tab[".question button"].click()
    expect(tab["#text"]).to_contain_text("--y 'measurement 44'")


def test_export_is_on_a_tablets_first_screen(tab):
    tab.go("data=penguins&steps=2&frames=6")
    for width, height in [(768, 1024), (820, 1180), (1024, 768)]:
        tab.page.set_viewport_size({"width": width, "height": height})
        tab.page.evaluate("scrollTo(0, 0)")
        for part in ("#export", "#canvas", "#set-lr-slider"):
            box = tab[part].bounding_box()
            assert box["y"] + box["height"] <= height and box["x"] + box["width"] <= width, (part, width)


def test_the_sidebar_says_nothing_that_the_picture_belies(tab):
    tab.go("data=line&lr=0.05&pin=lr=0.05&optimizer=adam&frames=6")
    expect(tab["#pins span"]).to_have_text("Pinned: plain")
    expect(tab["#features .strength"]).to_have_count(1)
    tab.go("data=line&point=200:0,90&frames=6")
    expect(tab["#features .strength"]).to_have_count(0)
    tab.go("lesson=three-rates&frames=6")
    expect(tab["#set-lr-slider"]).to_have_class("varies")


def test_the_browser_is_started_with_a_ticket_that_works_once(start, browser, eventually, tmp_path):
    program, opened = tmp_path / "browser", tmp_path / "opened"
    program.write_text(f'#!/bin/sh\necho "$1" > {tmp_path}/draft && mv {tmp_path}/draft {opened}\n')
    program.chmod(0o755)
    server = start("iris", browser=program)
    eventually(opened.exists)
    address = opened.read_text().strip()
    path = urlsplit(address).path
    assert server.token not in address
    assert server.ask("GET", path.replace("enter", "page/main.js")).status == 403
    assert server.ask("GET", path, {"Host": "elsewhere.test"}).status == 403
    with closing(browser.new_page()) as page:
        page.goto(address)
        assert page.url == server.address and page.url.endswith("#data=iris")
    assert server.ask("GET", path).status == 403
