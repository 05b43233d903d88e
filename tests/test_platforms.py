"""What differs on Windows and macOS, simulated: encodings, arguments, processes, names and threads."""

import os
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import matplotlib
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import refusal

import gdanim
from gdanim.files import Claims
from gdanim.files.streams import printable

ROOT = Path(__file__).parents[1]
SMALL = ["--size", "320x180", "--frames", "3"]
RECIPE = 'size = "320x180"\nframes = 3\n[[animation]]\ndata = "line"\n[[animation]]\nlandscape = "bowl"\n'


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def python(*words, **environment):
    command = [sys.executable, *words]
    result = subprocess.run(command, capture_output=True, env=os.environ | environment, timeout=120)
    assert result.returncode == 0, result.stderr.decode(errors="replace")
    return result


def at_startup(code):
    """The environment in which every Python process, workers included, first runs `code`."""
    os.mkdir("startup")
    Path("startup/sitecustomize.py").write_text(code, encoding="utf-8")
    return {"PYTHONPATH": os.pathsep.join([os.path.abspath("startup"), str(ROOT)])}


SPAWN = "import multiprocessing; multiprocessing.set_start_method('spawn')"


@pytest.mark.parametrize("encoding", ["cp1252", "cp932", "ascii"])
def test_redirected_output_is_utf8(encoding):
    words = ["render", *SMALL, "-o", "α ü.gif", "--title", "α → 家", "--embed", "html"]
    result = python("-m", "gdanim", *words, PYTHONIOENCODING=encoding)
    assert 'alt="α → 家' in result.stdout.decode() and "Wrote α ü.gif" in result.stderr.decode()


PRINTS = """
import sys, gdanim
table = {"α größe": [1, 2, 3, 5], "цена": [3, 5, 6, 9]}
runs = gdanim.race(data=table, lr=[0.1, 5], degree=2)
recorder = gdanim.Recorder([1, 2, 3], [3, 5, 6])
animation = gdanim.animate(runs, frames=2, size="320x180", title="θ")
outputs = animation.save("θ.gif", embed="html")
print(runs[0], runs, gdanim.landscape("bowl"), recorder, animation, outputs, gdanim.explore(table))
print(gdanim.build("r.toml"))
assert (sys.stdout.encoding, sys.stdout.errors) == ("cp1252", "strict")
"""


def test_a_script_can_print_what_gdanim_returns_and_keeps_its_own_streams():
    Path("r.toml").write_text('frames = 2\nsize = "320x180"\noutput = "β.gif"', encoding="utf-8")
    printed = python("-c", PRINTS, PYTHONIOENCODING="cp1252").stdout.decode("cp1252")
    assert " -> " in printed and "alpha größe" in printed and "\\u0446" in printed and "beta.gif" in printed


@given(st.text(), st.sampled_from(["ascii", "cp1252", "cp437", "cp932", "gbk", "utf-8"]))
def test_printable_text_always_encodes_and_is_changed_only_if_it_must_be(text, encoding):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "stdout", type("Stream", (), {"encoding": encoding}))
        result = printable(text)
    result.encode(encoding)
    is_encodable = all(character.encode(encoding, "ignore") for character in text)
    assert (result == text) == is_encodable


@pytest.mark.slow
def test_no_text_file_is_opened_in_the_systems_own_encoding():
    table = "größe,цена\n1,3\n2,5\n3,6\n"
    Path("t.csv").write_text(table, encoding="utf-8")
    strict = at_startup(
        "import warnings; warnings.filterwarnings('error', category=EncodingWarning, module='gdanim')"
    )
    strict["PYTHONWARNDEFAULTENCODING"] = "1"
    outputs = ["-o", "a.html", "-o", "a.svg", "--history", "h.csv", "--save-recipe", "r.toml"]
    python("-m", "gdanim", "render", "t.csv", *SMALL, *outputs, **strict)
    python("-m", "gdanim", "render", "t.csv", "--replay", "h.csv", *SMALL, **strict)
    python("-m", "gdanim", "build", "r.toml", **strict)
    assert "größe" in Path("h.csv").read_text(encoding="utf-8")


AS_ON_WINDOWS = """
import os, types, click.core
click.core.os = types.SimpleNamespace(**vars(os) | {"name": "nt"})
"""


def test_arguments_arrive_as_typed_on_windows():
    Path("xylophony").touch()  # which the pattern x*y matches
    words = ["landscape", "x*y", "--start", "1,2", "--steps", "3", "--title", "~ $PRICE", *SMALL]
    environment = at_startup(AS_ON_WINDOWS) | {"PRICE": "5"}
    python("-m", "gdanim", *words, "--save-recipe", "r.toml", **environment)
    recipe = Path("r.toml").read_text(encoding="utf-8")
    assert '"x*y"' in recipe and '"~ $PRICE"' in recipe


def test_a_tilde_means_home_though_no_shell_expands_it(monkeypatch, tmp_path):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    os.mkdir("home")
    font = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSerif.ttf")
    Path("home/f.ttf").write_bytes(font.read_bytes())
    Path("home/t.csv").write_text("x,y\n1,3\n2,5\n3,6\n", encoding="utf-8")
    outputs = ["-o", "~/frames/", "--history", "~/h.csv", "--save-recipe", "~/r.toml"]
    python("-m", "gdanim", "render", "~/t.csv", "--font", "~/f.ttf", *SMALL, *outputs)
    assert [built.status for built in gdanim.build("~/r.toml")] == ["built"] and os.listdir() == ["home"]


GUARDED = """
import gdanim
if __name__ == "__main__":
    assert [built.status for built in gdanim.build("r.toml")] == ["built", "built"]
"""


@pytest.mark.parametrize("words", [["-m", "gdanim", "build", "r.toml"], ["script.py"]], ids=" ".join)
@pytest.mark.slow
def test_a_build_works_with_spawned_workers(words):
    Path("r.toml").write_text(RECIPE, encoding="utf-8")
    Path("script.py").write_text(GUARDED, encoding="utf-8")
    python(*words, **at_startup(SPAWN))
    spawned = Path("r-2.gif").read_bytes()
    gdanim.animate(gdanim.landscape("bowl"), size="320x180", frames=3).save("here.gif")
    assert Path("r-1.gif").exists() and spawned == Path("here.gif").read_bytes()


def test_a_script_without_the_main_guard_is_told_to_add_it():
    Path("r.toml").write_text(RECIPE, encoding="utf-8")
    Path("script.py").write_text("import gdanim; print(gdanim.build('r.toml')[0].error)", encoding="utf-8")
    assert b'under if __name__ == "__main__":' in python("script.py", **at_startup(SPAWN)).stdout


INTERRUPTED = """
import glob, multiprocessing.process, pytest, time, gdanim
def interrupt(done, total):
    while done and not glob.glob(".*.part"):
        time.sleep(0.01)
    if done:
        raise KeyboardInterrupt
if __name__ == "__main__":
    multiprocessing.process.BaseProcess.terminate = multiprocessing.process.BaseProcess.kill  # as on Windows
    with pytest.raises(KeyboardInterrupt):
        gdanim.build("r.toml", jobs=1, progress=interrupt)
"""


@pytest.mark.slow
def test_an_interrupted_build_stops_its_workers_cleanly_and_remembers_what_it_finished():
    endless = "[[animation]]\nframes = 10000\n"
    Path("r.toml").write_text(f'size = "320x180"\n[[animation]]\nframes = 2\n{endless * 2}', encoding="utf-8")
    Path("script.py").write_text(INTERRUPTED, encoding="utf-8")
    python("script.py", **at_startup(SPAWN))
    assert set(os.listdir()) == {"r.toml", "script.py", "startup", "r-1.gif", ".r.toml.gdanim-build.json"}


@pytest.mark.parametrize(
    "words",
    [
        ["-o", "fit.gif", "-o", "Fit.GIF"],
        ["-o", "caf\u00e9.gif", "-o", "cafe\u0301.gif"],
        ["houses.csv", "--history", "Houses.csv"],
    ],
)
def test_names_that_are_one_file_on_windows_or_macos_are_refused(words):
    Path("houses.csv").write_text("x,y\n1,3\n2,5\n3,6\n", encoding="utf-8")
    assert "Write to another name" in refusal("render", *SMALL, *words) and os.listdir() == ["houses.csv"]


def test_a_drive_that_numbers_no_files_does_not_make_them_all_one(monkeypatch):
    monkeypatch.setattr(Path, "stat", lambda path, **keywords: os.stat_result((0,) * 10))
    claims = Claims()
    claims.protect("houses.csv", "an input")
    assert "houses.csv" in claims and "fit.gif" not in claims


def test_threads_write_the_serial_bytes_and_leave_the_users_settings():
    run, names = gdanim.fit(data="line"), ["a.gif", "a.pdf", "a.svg"]
    in_step, seen = threading.Barrier(2, timeout=60), []

    def wait_for_the_other(done, total):
        in_step.wait()
        seen.append(matplotlib.rcParams["text.color"])  # neither thread is drawing now
        in_step.wait()

    def save(theme, folder, progress=None):
        os.makedirs(f"{folder}/{theme}")
        paths = [Path(folder, theme, name) for name in names]
        gdanim.animate(run, theme=theme, size="320x180", frames=6).save(paths, progress=progress)
        return [path.read_bytes() for path in paths]

    themes = ["light", "dark"]
    serial = [save(theme, "serial") for theme in themes]
    with matplotlib.rc_context({"text.color": "teal", "lines.linewidth": 9, "pdf.compression": 0}):
        before = matplotlib.rcParams.copy()
        with ThreadPoolExecutor(2) as pool:
            assert list(pool.map(lambda theme: save(theme, "threads", wait_for_the_other), themes)) == serial
        assert dict.items(matplotlib.rcParams) == dict.items(before) and set(seen) == {"teal"}


def test_a_setting_that_the_user_changes_during_a_save_stays_changed():
    def restyle(done, total):
        matplotlib.rcParams["text.color"] = "teal"

    animation = gdanim.animate(gdanim.fit(data="line"), size="320x180", frames=3)
    with matplotlib.rc_context():
        animation.save("a.gif", progress=restyle)
        assert matplotlib.rcParams["text.color"] == "teal"


def test_the_documented_commands_suit_windows_powershell_and_ci_runs_the_readmes():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        assert not re.search(r" (&&|\|\|) ", page.read_text(encoding="utf-8")), page.name
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    commands = re.search(r"(?m)(^    .*\n)*    \.venv/bin/pytest\n", readme)[0].replace("    ", "")
    assert "pip install" in commands and commands in (ROOT / ".ci/run").read_text(encoding="utf-8")
