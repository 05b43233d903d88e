import math
import os
import shutil
import signal
import subprocess
import sys
import time
import tracemalloc
from pathlib import Path

import psutil
import pytest
from export.decoding import SMALL, gif_delays, video_facts

import gdanim
from gdanim.export import check_targets, export

ALL = ["a.gif", "a.mp4", "a.webm", "a.html", "a.png", "a.svg", "a.pdf", "frames/"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


def render(*arguments, **popen):
    command = [sys.executable, "-m", "gdanim", "render", "--size", "480x270", *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **popen)


def contents(folder="."):
    return {str(file.relative_to(folder)): file.read_bytes() for file in Path(folder).rglob("*.*")}


@pytest.fixture(scope="module")
def saved_before(short_run, tmp_path_factory):
    """A folder with a file of each format."""
    folder = tmp_path_factory.mktemp("before")
    gdanim.animate(short_run, **SMALL).save(*(f"{folder}/{name}" for name in ALL), frames=2)
    return folder


def encoders():
    return [child for child in psutil.Process().children() if "ffmpeg" in child.name()]


def test_the_same_command_gives_the_same_bytes_alone_or_with_other_outputs(short_run):
    os.mkdir("together")
    process = render("penguins", "--steps", "20", "--frames", "10", *(f"-otogether/{name}" for name in ALL))
    os.mkdir("alone")
    for name in ALL:
        gdanim.animate(short_run, **SMALL).save(f"alone/{name}")
    assert process.communicate() and process.returncode == 0
    assert len(contents("alone")) == 17 and contents("alone") == contents("together")


def test_outputs_share_one_scene_and_one_pass(small):
    scenes, ticks = [], []

    def make_scene(settings):
        scenes.append(small.scene(settings))
        return scenes[-1]

    paths = ["a.gif", "a.MP4", "a.webm", "frames/"]
    outputs = export(
        make_scene, SMALL | {"preset": "github"}, paths, progress=lambda *tick: ticks.append(tick)
    )
    assert len(scenes) == 1 and ticks == [(done, 10) for done in range(1, 11)]
    assert [output.bytes for output in outputs[:3]] == [os.path.getsize(path) for path in paths[:3]]


@posix_only
def test_any_file_name_works(small):
    names = ["-a.mp4", "run:1.mp4", "é t é.mp4", "100%d.mp4", "pipe:1.mp4"]
    small.save(*names)
    assert sorted(os.listdir()) == sorted(names)
    assert all(video_facts(Path(name).resolve())["size"] == (480, 270) for name in names)


@pytest.mark.parametrize(
    ("paths", "embed", "error", "words"),
    [
        (["a.gfi"], None, gdanim.InputError, "Did you mean '.gif'"),
        (["a"], None, gdanim.InputError, "Cannot tell the format"),
        ([""], None, gdanim.InputError, "not a file name"),
        (["a.gif", "./a.gif"], None, gdanim.InputError, "twice"),
        (["a.gif"], "latex", gdanim.InputError, r"needs an output that is one of \.pdf"),
        (["a.pdf"], "markdown", gdanim.InputError, r"needs an output that is one of \.gif"),
        (["a.gif"], "htlm", gdanim.InputError, "Did you mean 'html'"),
        (["a.gif", "absent/a.mp4"], None, gdanim.OutputError, "does not exist"),
        (["frames/", "absent/frames/"], None, gdanim.OutputError, "Cannot write absent"),
        (["folder.gif"], None, gdanim.OutputError, "is a folder"),
    ],
)
def test_a_bad_target_is_refused_before_any_work(paths, embed, error, words):
    os.mkdir("folder.gif")
    with pytest.raises(error, match=words):
        check_targets(paths, {}, embed)
    with pytest.raises(error, match=words):
        export(lambda settings: pytest.fail("a scene was made"), {}, paths, embed=embed)
    assert os.listdir() == ["folder.gif"]


def test_checking_targets_loads_no_drawing_library():
    script = "import sys, gdanim.export as e; e.check_targets(['a.pdf', 'b/'], {}); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"matplotlib", "PIL"} & set(loaded.split())


@pytest.mark.parametrize("at", [1, 15, math.inf], ids=["first pass", "later pass", "last frame"])
def test_an_interrupted_save_leaves_every_old_file_and_nothing_else(small, saved_before, at):
    shutil.copytree(saved_before, ".", dirs_exist_ok=True)
    before = contents()

    def interrupt(done, total):
        if done == min(at, total):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        small.save(*ALL, "new/", progress=interrupt)
    assert contents() == before and not os.path.exists("new") and not encoders()


@pytest.mark.covering
@pytest.mark.parametrize("name", ["a.webm", "a.mp4", "a.html"])
@pytest.mark.parametrize(("ending", "at"), [("kill", 3), ("terminate", 30), ("kill", 40)])
def test_losing_ffmpeg_is_an_error_that_leaves_the_old_file(small, name, ending, at):
    Path(name).write_bytes(b"old")

    def end_encoder(done, total):
        if done == at:
            getattr(encoders()[0], ending)()

    with pytest.raises(gdanim.OutputError, match=f"Cannot write {name}: FFmpeg"):
        small.save(name, frames=40, progress=end_encoder)
    assert contents() == {name: b"old"} and not encoders()


def test_an_error_names_the_output_that_failed(small):
    def kill_webm_encoder(done, total):
        if done == 2:
            next(encoder for encoder in encoders() if "webm" in encoder.cmdline()).kill()

    with pytest.raises(gdanim.OutputError, match=r"Cannot write a\.webm"):
        small.save("a.webm", "b.mp4", "c.gif", frames=40, progress=kill_webm_encoder)
    assert not os.listdir() and not encoders()


def test_a_missing_ffmpeg_is_a_plain_error(small, monkeypatch):
    monkeypatch.setenv("IMAGEIO_FFMPEG_EXE", "absent-program")
    with pytest.raises(gdanim.OutputError, match=r"FFmpeg.*absent-program"):
        small.save("a.mp4")
    assert not os.listdir()


@posix_only
@pytest.mark.parametrize("name", ALL)
def test_running_out_of_room_leaves_the_old_file(small, saved_before, name):
    import resource

    shutil.copytree(saved_before, ".", dirs_exist_ok=True)
    before, limits = contents(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (8000, limits[1]))
    try:
        with pytest.raises(gdanim.OutputError, match=f"Cannot write {Path(name)}: .*(too large|size limit)"):
            small.save(name)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert contents() == before


@posix_only
@pytest.mark.parametrize(("number", "send"), [(signal.SIGINT, "killpg"), (signal.SIGTERM, "kill")])
def test_a_signal_leaves_no_partial_file_or_process(number, send):
    Path("a.gif").write_bytes(b"old")
    process = render("--frames", "10000", "-o", "a.gif", "-o", "b.mp4", start_new_session=True)
    while process.poll() is None and not any(draft.stat().st_size for draft in drafts_in_use(process)):
        time.sleep(0.01)
    children = psutil.Process(process.pid).children()
    getattr(os, send)(process.pid, number)
    assert "Traceback" not in process.communicate()[1] and process.returncode != 0
    assert contents() == {"a.gif": b"old"}
    assert children and not any(child.is_running() for child in children)


def drafts_in_use(process):
    """Empty until FFmpeg runs, since the early check of the target makes and removes a draft too."""
    return Path().glob(".*.part") if psutil.Process(process.pid).children() else []


def test_two_renders_to_one_path_leave_one_whole_file():
    processes = [render("--frames", frames, "-o", "a.gif") for frames in ("60", "61")]
    assert [process.communicate() and process.returncode for process in processes] == [0, 0]
    assert os.listdir() == ["a.gif"] and len(gif_delays("a.gif")) in (60, 61)


def test_memory_does_not_grow_with_frames(small):
    held = {}

    def measure(done, total):
        held[done] = tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        small.save("a.gif", "a.mp4", frames=120, progress=measure)
    finally:
        tracemalloc.stop()
    assert held[120] - held[20] < 480 * 270 * 4  # less than one frame, for a hundred more
