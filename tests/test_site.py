import html
import json
import os
import re
import shlex
import shutil
import subprocess
import zipfile
from pathlib import Path
from urllib.parse import unquote

import pytest
from export.browsing import PHONE, browser, visit  # noqa: F401 (fixtures)
from export.decoding import AWKWARD, elements
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from playwright.sync_api import expect
from support import cli_json, run_cli

import gdanim
from gdanim.cli.commands import landscape
from gdanim.jobs.command_line import command_for
from gdanim.jobs.job import Job
from gdanim.jobs.site.index import Figure, index_page
from gdanim.settings import OPTIONS

SMALL = 'size = [320, 180]\nframes = 3\nsteps = 4\nhold = 0\npanels = ["cost"]\n'
HOUSES = 'data = "my houses.csv"\noutput = "week1/Houses #1.GIF"'
BOWL = 'landscape = "bowl"\noutput = "bowl.png"'


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A recipe's folder, which is not the current one."""
    monkeypatch.chdir(tmp_path)
    folder = tmp_path / "course"
    folder.mkdir()
    (folder / "my houses.csv").write_text("rooms,price,owner\n1,300,Private\n2,500,Private\n3,640,Private\n")
    return folder


@pytest.fixture(scope="module")
def bowl_built_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bowl")
    (folder / "course").mkdir()
    built(recipe(folder / "course", BOWL), folder / "site")
    return folder


@pytest.fixture
def bowl(course, bowl_built_once):
    """The course with a recipe of one figure, and its site."""
    shutil.copytree(bowl_built_once, course.parent, dirs_exist_ok=True)
    return course / "course.toml"


def recipe(folder, *animations, shared=SMALL):
    text = shared + "".join(f"[[animation]]\n{each}\n" for each in animations)
    (folder / "course.toml").write_text(text, "utf-8")
    return folder / "course.toml"


def built(path, site="site"):
    return gdanim.build(path, site=site, jobs=1)


def state_of(folder="site"):
    return {path.name: (path.read_bytes(), path.stat().st_mtime_ns) for path in Path(folder).iterdir()}


def commands_in(site="site"):
    return [
        html.unescape(re.sub("</?span>", "", each))
        for each in re.findall("(?s)<code>(.*?)</code>", Path(site, "index.html").read_text())
    ]


def downloads_in(site="site"):
    found = elements(Path(site, "index.html").read_text())
    return [unquote(attributes["href"]) for _, attributes in found if "download" in attributes]


@pytest.mark.slow
def test_each_command_gives_the_files_beside_it(course, monkeypatch):
    (course / "look.toml").write_text('theme = "dark"')
    path = recipe(
        course,
        f"{HOUSES}\nx = 1\ny = 'price'\nlr = [0.1, 0.5]\ntitle = '''{AWKWARD} it's'''\nno-intercept = true",
        """landscape = "-cos(x) + y^2"
        init = [-1, 2]
        style = "look.toml"
        symbols = { alpha = "eta", J = "L" }
        words = { cost = "the loss" }
        panels = ["contour", "cost"]
        caption = { 1 = "It's here." }
        beat = [{ at = 2, say = 'A "b" \\(x_1\\)', point = [0, 0], pause = 0.1 }]
        run = [{ lr = 0.1, label = "Ann's run" }, "optimizer=adam"]
        at = [0, 3]
        max-size = "200KB"
        output = ["a/s.png", "b/s.png", "s.html", "index.html"]""",
        'data = "line"\nsweep = "lr=0.1:1:3"\noutput = ["frames/", "s.mp4"]\nhistory = "private.csv"',
    )
    assert [result.status for result in built(path)] == ["built"] * 4
    site = Path("site").resolve()
    assert downloads_in() == [
        *("houses-1.gif", "s-at-0.png", "s-at-3.png", "s-2-at-0.png", "s-2-at-3.png"),
        *("s.html", "index-2.html", "frames.zip", "s.mp4"),
    ]
    again = Path("again").resolve()
    again.mkdir()
    for name in ("my houses.csv", "look.toml"):
        shutil.copy(course / name, again)
    monkeypatch.chdir(again)
    for command in commands_in(site):
        assert not command.startswith("gdanim build")
        run_cli(*shlex.split(command)[1:])
    for name in set(downloads_in(site)) - {"frames.zip"}:
        assert Path(name).read_bytes() == (site / name).read_bytes(), name
    with zipfile.ZipFile(site / "frames.zip") as frames:
        assert {name: frames.read(name) for name in frames.namelist()} == {
            path.name: path.read_bytes() for path in Path("frames").iterdir()
        }
    assert not [name for name in os.listdir(site) if name.endswith((".csv", ".toml"))]


@pytest.mark.skipif(not shutil.which("sh"), reason="it needs a POSIX shell")
@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.text("a '\"$`\\!;&|<>*?()~#\n-é", max_size=12))
def test_a_shell_reads_the_users_text_back(title):
    command = command_for(Job(options={"title": title}), ["a.gif"])
    script = f"gdanim() {{ printf '%s\\0' \"$@\"; }}\n{command}"
    words = subprocess.run(["sh", "-c", script], capture_output=True, check=True).stdout.decode().split("\0")
    assert words[:-1] == ["render", "--title", title, "-o", "a.gif"]


@pytest.mark.usefixtures("in_one_process")
def test_neither_typed_in_data_nor_an_absolute_path_is_published(course, tmp_path):
    outside = shutil.copy(course / "my houses.csv", tmp_path / "outside.csv")
    path = recipe(
        course,
        "data = { a = [1, 2, 3], b = [987654, 987655, 987659] }",
        f"data = '{outside}'\ny = 'price'",
        f"data = '{course / 'my houses.csv'}'\ny = 'price'\noutput = '{course / 'c.gif'}'",
        "lr = [0.1, 0.1]",
    )
    built(path, tmp_path / "deep" / "site")
    first, second, third, fourth = commands_in("deep/site")
    assert first == second == fourth == "gdanim build course.toml"
    assert third.startswith("gdanim render 'my houses.csv' ") and third.endswith("-o c.gif")
    for content, _ in state_of("deep/site").values():
        assert not re.search(rf"987654|987659|Private|{re.escape(tmp_path.name)}".encode(), content)


@pytest.mark.usefixtures("in_one_process")
def test_only_what_changed_is_written_and_what_left_is_removed(course):
    path = recipe(course, HOUSES + "\ny = 'price'", BOWL)
    gdanim.build(path)
    assert [result.status for result in built(path)] == ["unchanged", "unchanged", "built"]
    Path("site/notes.txt").write_text("mine")
    before, kept = state_of(), state_of(course / ".course.toml.gdanim-site")
    assert cli_json("build", path, "--site", "site")["site"]["status"] == "unchanged"
    assert state_of() == before and state_of(course / ".course.toml.gdanim-site") == kept
    Path("site/bowl.html").unlink()
    assert "Wrote site" in run_cli("build", path, "--site", "site").stdout and Path("site/bowl.html").exists()
    Path("site/bowl.png").write_text("mine now")
    built(recipe(course, HOUSES + "\ny = 'price'"))
    after = state_of()
    assert before.keys() - after.keys() == {"bowl.html"} and after["bowl.png"][0] == b"mine now"
    assert all(after[name] == before[name] for name in ("houses-1.gif", "houses-1.html", "notes.txt"))
    assert len(os.listdir(course / ".course.toml.gdanim-site")) == 1


@pytest.mark.usefixtures("in_one_process")
def test_a_failure_leaves_the_old_site_whole(course, bowl, monkeypatch):
    before = state_of()
    *_, site = built(recipe(course, BOWL + "\nlr = 0.01", 'data = "lost.csv"'))
    assert site.status == "failed" and "course-2.gif" in site.error and state_of() == before

    def replace(draft, target, real=Path.replace):
        if Path(target).name == "index.html" and not failures:
            failures.append(target)
            raise OSError(28, "No space left on device")
        return real(draft, target)

    failures = []
    monkeypatch.setattr(Path, "replace", replace)
    *_, site = built(recipe(course, BOWL + "\nlr = 0.01"))
    assert "No space left" in site.error and state_of() == before


@pytest.mark.usefixtures("in_one_process")
def test_the_users_own_files_are_never_replaced(course):
    path = recipe(course, BOWL)
    Path("site").mkdir()
    Path("site/index.html").write_text("mine")
    assert "is not gdanim's" in run_cli("build", path, "--site", "site", status=1).stderr
    assert not (course / "bowl.png").exists()
    Path("site/index.html").rename("site/bowl.png")
    before = state_of()
    assert "bowl.png is not gdanim's" in built(path)[-1].error and state_of() == before
    assert "is a file" in run_cli("build", path, "--site", "site/bowl.png/a", status=1).stderr
    built(path, "other")
    assert (
        "site of course.toml"
        in run_cli("build", shutil.copy(path, course / "b.toml"), "--site", "other", status=1).stderr
    )


@pytest.mark.usefixtures("in_one_process")
def test_a_manifest_cannot_name_files_elsewhere(course, bowl):
    manifest = json.loads(Path("site/.gdanim-site.json").read_text())
    manifest["files"]["../course/bowl.png"] = manifest["files"]["bowl.png"]
    Path("site/.gdanim-site.json").write_text(json.dumps(manifest))
    built(recipe(course, 'data = "line"'))
    assert (course / "bowl.png").exists() and not Path("site/bowl.png").exists()


@pytest.mark.usefixtures("in_one_process")
def test_a_site_in_the_recipes_folder_leaves_the_outputs_to_the_recipe(course, bowl):
    built(bowl, course)
    assert built(recipe(course, 'data = "line"'), course)[-1].status == "built"
    assert (course / "bowl.png").exists() and not (course / "bowl.html").exists()


@pytest.mark.usefixtures("in_one_process")
def test_the_index_works_from_a_file_with_a_film_and_the_users_text(course, visit):  # noqa: F811
    about = f"about = '''{AWKWARD}'''\nfilm = 'week.mp4'\nlanguage = 'de'\n"
    path = recipe(course, f"title = '''{AWKWARD}'''", BOWL, 'data = "line"', shared=SMALL + about)
    assert [result.name for result in built(path)][-2:] == ["week.mp4", "site"]
    assert [result.status for result in built(path)] == ["unchanged"] * 5
    assert downloads_in() == ["week.mp4", "course-1.html", "bowl.png", "course-3.html"]
    page = visit(shutil.move("site", "moved") + "/index.html", viewport=PHONE)
    expect(page.locator("h2").first).to_contain_text(AWKWARD)
    assert page.locator("h2 span").first.bounding_box()["width"] <= 1  # the picture shows the title
    expect(page.locator("main > p")).to_have_text(AWKWARD)
    assert page.locator("b, script").count() == 0 and "Herunterladen" in page.inner_text("main")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    page.locator("nav a").last.click()
    last = page.frame_locator("iframe").last
    last.locator("figure").press("End")
    expect(last.locator("figcaption")).to_contain_text("Iteration 4 von 4")


@pytest.mark.parametrize(
    ("count", "language", "shown"),
    [
        (2_059_000, "en", "2.1 MB"),
        (2_059_000, "de", "2,1 MB"),
        (66_270, "en", "66 KB"),
        (999_999, "en", "1 MB"),
    ],
)
def test_a_downloads_size_has_two_digits_and_the_languages_decimal_mark(bowl, count, language, shown):
    player = Path("site/bowl.html")
    player.write_text(player.read_text().replace('<html lang="en"', f'<html lang="{language}"'))
    Path("clip.gif").write_bytes(bytes(count))
    figure = Figure("bowl.html", ["clip.gif"], "", "")
    page = index_page("course", [figure], None, {"bowl.html": player, "clip.gif": Path("clip.gif")})
    assert f"<small>{shown}</small>" in page


@pytest.mark.usefixtures("in_one_process")
def test_a_zip_of_frames_has_neither_the_users_pictures_nor_the_name_of_the_recipes_folder(course):
    Image.new("RGB", (4, 4)).save(course / "frame-0900.png")
    (course / "frame-0901.png").mkdir()
    built(recipe(course, 'data = "line"\noutput = "./"'))
    assert downloads_in() == ["figure.zip"]
    with zipfile.ZipFile("site/figure.zip") as frames:
        assert frames.namelist() == ["frame-000.png", "frame-001.png", "frame-002.png"]


@pytest.mark.usefixtures("in_one_process")
def test_a_recipe_of_the_same_name_does_not_take_over_the_site(course, bowl, tmp_path):
    before = state_of()
    (other := tmp_path / "week2").mkdir()
    refusal = run_cli("build", recipe(other, 'data = "line"'), "--site", "site", status=1).stderr
    assert "site of course.toml from another folder" in refusal and state_of() == before
    (moved := tmp_path / "moved").mkdir()
    course.rename(moved / "course")
    assert (
        built(moved / "course/course.toml", Path("site").rename(moved / "public"))[-1].status == "unchanged"
    )


@pytest.mark.usefixtures("in_one_process")
def test_a_copy_that_has_become_the_recipes_output_is_no_longer_the_sites_to_remove(course):
    for output in ("week1/bowl.png", "bowl.png", "other.png"):
        built(recipe(course, f'landscape = "bowl"\noutput = "{output}"'), course)
    assert (course / "bowl.png").exists()


def test_a_landscapes_command_has_no_flag_that_the_command_lacks():
    lacking = OPTIONS.keys() - {each.name for each in landscape.params}
    assert {"epochs", "decimal"} <= lacking
    for name in lacking:
        value = "," if name == "decimal" else 2
        assert command_for(Job(landscape="bowl", replay="a.csv", options={name: value}), ["a.gif"]) is None
