"""A job replaces all of its outputs, or none."""

import builtins
import os
import shutil
import stat
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import refusal, run_cli

import gdanim
from gdanim.files import Staging, staging
from gdanim.jobs import running
from gdanim.jobs.job import Job

SMALL = ["--size", "320x180", "--frames", 3]
EVERYTHING = [
    *("--history", "h.csv", "--save-recipe", "r.toml", "--embed", "html", "--at", 0, "--at", 1),
    *("-o", "a.mp4", "-o", "s.png", "-o", "frames/"),
]
WRITTEN = ["h.csv", "r.toml", "a.mp4", "a-mp4-poster.png", "s-at-1.png", "frames/frame-001.png"]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def contents(folder="."):
    """Hidden files and empty folders too."""
    return {
        path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes()
        for path in Path(folder).rglob("*")
    }


@pytest.fixture(scope="module")
def rendered_once(tmp_path_factory):
    with chdir(folder := tmp_path_factory.mktemp("old")):
        run_cli("render", "line", "--size", "320x180", "--frames", 5, *EVERYTHING)
    return folder


@pytest.fixture
def old(rendered_once):
    shutil.copytree(rendered_once, ".", dirs_exist_ok=True)
    return contents()


def deny(monkeypatch, owner, function, name, applies=lambda *arguments: True):
    """As Windows does while another program has the file open."""
    real, target = getattr(owner, function), os.path.realpath(name)

    def denying(*arguments, **keywords):
        paths = [os.path.realpath(each) for each in arguments if isinstance(each, str | os.PathLike)]
        if target in paths and applies(*arguments):
            raise PermissionError(13, "Access is denied")
        return real(*arguments, **keywords)

    monkeypatch.setattr(owner, function, denying)


@pytest.mark.parametrize(
    ("words", "status"), [(["--max-size", "1KB"], 1), (["--font", "No Such Font"], 2), (["--at", 10**6], 2)]
)
def test_a_failed_render_keeps_the_history_the_recipe_and_the_rest(old, words, status):
    refusal("render", "penguins", *SMALL, *EVERYTHING, "-o", "new/", "-o", "new.gif", *words, status=status)
    assert contents() == old


def test_ctrl_c_keeps_the_history_and_frees_the_default_name():
    Path("h.csv").write_text("mine")

    def interrupt(done, total):
        if any(Path().glob(".*.part")):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        running.render(Job(history="h.csv", options={"frames": 3, "size": "320x180"}), progress=interrupt)
    assert contents() == {"h.csv": b"mine"}


def test_a_missing_window_is_found_before_anything_is_written(monkeypatch):
    monkeypatch.setattr("matplotlib.pyplot.get_backend", lambda: "agg")
    assert "cannot open a window" in refusal("render", *SMALL, "--show", "-o", "a.gif", "--history", "h.csv")
    assert not os.listdir()


@pytest.mark.parametrize("name", WRITTEN)
def test_a_file_that_another_program_holds_is_refused_before_training(old, monkeypatch, name):
    deny(monkeypatch, builtins, "open", name, lambda path, mode="r", *rest: mode not in ("r", "rb"))
    monkeypatch.setattr(gdanim.api, "race", lambda **options: pytest.fail("it trained"))
    error = refusal("render", *SMALL, *EVERYTHING, status=1)
    assert Path(name).name in error and "close it" in error and contents() == old


@pytest.mark.parametrize("name", [*WRITTEN, "frames/frame-004.png"])
def test_a_file_that_is_opened_during_the_render_puts_the_others_back(old, monkeypatch, name):
    dates = {name: os.stat(name).st_mtime_ns for name in WRITTEN}
    deny(monkeypatch, os, "replace", name)
    deny(monkeypatch, os, "unlink", name)
    error = refusal("render", *SMALL, *EVERYTHING, "-o", "another/", "-o", "new.gif", status=1)
    assert Path(name).name in error and "close it" in error
    assert contents() == old and dates == {name: os.stat(name).st_mtime_ns for name in WRITTEN}


@given(st.lists(st.booleans(), min_size=1, max_size=6), st.integers(0, 6), st.booleans())
def test_an_interruption_around_any_replacement_leaves_all_old_or_all_new(existing, at, is_before):
    real, calls = os.replace, []

    def replace(source, target):
        calls.append(target)
        if len(calls) != at + 1 or not is_before:
            real(source, target)
        if len(calls) == at + 1:
            raise KeyboardInterrupt

    with tempfile.TemporaryDirectory() as folder:
        names = [str(number) for number in range(len(existing))]
        expected = {name: b"old" for name, exists in zip(names, existing, strict=True) if exists}
        for name in expected:
            Path(folder, name).write_bytes(b"old")
        try:
            with mock.patch("os.replace", replace), Staging() as outputs:
                for name in names:
                    outputs.file(Path(folder, name)).write_bytes(b"new")
            expected = dict.fromkeys(names, b"new")
        except KeyboardInterrupt:
            assert at < len(names)
        assert contents(folder) == expected


def test_an_old_file_that_cannot_be_put_back_is_kept_and_named(monkeypatch):
    Path("a").write_bytes(b"old")
    deny(monkeypatch, os, "replace", "b")
    deny(monkeypatch, os, "replace", "a", lambda source, target: Path(source).read_bytes() == b"old")
    with pytest.raises(gdanim.OutputError, match="could not be put back") as caught, Staging() as outputs:
        for name in "ab":
            outputs.file(name).write_bytes(b"new")
    assert Path(str(caught.value).partition("kept as ")[2][:-1]).read_bytes() == b"old"


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
def test_a_replaced_file_keeps_its_links_and_its_mode():
    Path("real.csv").touch(0o640)
    Path("h.csv").symlink_to("real.csv")
    run_cli("fit", "--history", "h.csv")
    assert Path("h.csv").is_symlink() and Path("real.csv").read_bytes().startswith(b"run,iteration")
    assert stat.S_IMODE(os.stat("real.csv").st_mode) == 0o640


def test_two_renders_into_one_folder_leave_one_whole_set(monkeypatch):
    run = gdanim.fit(data="line")
    light = gdanim.animate(run, size="320x180", frames=4)
    dark = gdanim.animate(run, size="320x180", frames=6, theme="dark")
    dark.save("alone/")
    real, others = os.replace, []

    def replace(source, target):
        """Halfway through the first render's replacements, give the second every chance to overtake."""
        real(source, target)
        if Path(target).name == "frame-001.png" and not others:
            others.append(threading.Thread(target=dark.save, args=["frames/"]))
            others[0].start()
            others[0].join(1.5)

    monkeypatch.setattr(os, "replace", replace)
    light.save("frames/")
    others[0].join()
    assert contents("frames") == contents("alone")


def test_many_writers_never_mix_their_sets():
    def write(number):
        with Staging() as outputs:
            draft = outputs.folder("set/", lambda folder, names: [p.name for p in folder.glob("[0-9]*")])
            draft.mkdir()
            for index in range(20 + number):
                (draft / str(index)).write_bytes(bytes([number]))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, range(8)))
    (winner,) = set(contents("set").values())
    assert len(os.listdir("set")) == 20 + winner[0] and os.listdir() == ["set"]


def test_a_lock_left_by_a_killed_render_is_taken_over(monkeypatch):
    monkeypatch.setattr(staging, "ABANDONED_AFTER", 0.05)
    os.mkdir("frames")
    Path("frames", staging.LOCK).touch()
    run_cli("render", *SMALL, "-o", "frames/")
    assert sorted(os.listdir("frames")) == ["frame-000.png", "frame-001.png", "frame-002.png"]


def test_emptied_frames_are_replaced_or_removed():
    animation = gdanim.animate(gdanim.fit(data="line"), size="320x180")
    animation.save("frames/", frames=3)
    for frame in Path("frames").iterdir():
        frame.write_bytes(b"")
    animation.save("frames/", frames=2)
    assert [frame.stat().st_size > 0 for frame in Path("frames").iterdir()] == [True, True]


def test_a_file_that_is_no_picture_is_kept_unless_it_is_a_damaged_frame():
    os.mkdir("frames")
    Path("frames/frame-001.png").write_text("mine")
    assert "did not make it" in refusal("render", *SMALL, "-o", "frames/", status=1)
    Path("frames/frame-001.png").rename("frames/frame-900.png")
    for _ in range(2):
        run_cli("render", *SMALL, "-o", "frames/")
    assert Path("frames/frame-900.png").read_text() == "mine"


def test_a_still_cannot_take_the_name_of_a_frame():
    os.mkdir("frames")
    assert "one of the frames" in refusal("render", "-o", "frames/", "-o", "frames/frame-000.png")


def test_a_replay_is_given_no_data_that_the_user_did_not_name():
    Path("theta.csv").write_text("intercept,slope\n0,0\n4,3\n")
    assert "Name the data" in refusal("render", "--replay", "theta.csv")
    (run,) = running.fit(Job(data="line", replay="theta.csv")).runs
    assert run.dataset.name == "line"
