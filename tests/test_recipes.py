import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image
from support import cli_json, refusal, run_cli

import gdanim

FROZEN = Path(__file__).with_name("frozen")
SMALL = 'size = "320x180"\nframes = 3\n'
TABLE = "rooms,price\n1,300\n2,500\n3,640\n"


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A recipe's folder, which is not the current one."""
    monkeypatch.chdir(tmp_path)
    folder = tmp_path / "course"
    folder.mkdir()
    (folder / "houses.csv").write_text(TABLE)
    return folder


def recipe(folder, *animations, shared=SMALL):
    (folder / "course.toml").write_text(shared + "".join(f"[[animation]]\n{each}\n" for each in animations))
    return folder / "course.toml"


def statuses(path, **options):
    return [result.status for result in gdanim.build(path, **options)]


def test_only_what_changed_is_rebuilt(course, monkeypatch):
    first, second = 'data = "houses.csv"\noutput = "figures/a.gif"', 'landscape = "bowl"'
    path = recipe(course, first, second)
    assert statuses(path) == ["built", "built"] and statuses(path) == ["unchanged", "unchanged"]
    assert os.listdir() == ["course"] and (course / "course-2.gif").exists()
    (course / "houses.csv").write_text(TABLE.replace("640", "641"))
    assert statuses(path) == ["built", "unchanged"]
    assert statuses(recipe(course, first, second + "\nlr = 0.2")) == ["unchanged", "built"]
    (course / "figures/a.gif").unlink()
    assert statuses(path) == ["built", "unchanged"]
    monkeypatch.setattr("gdanim.jobs.ledger.__version__", "99")
    assert statuses(path) == statuses(path, force=True) == ["built", "built"]


def test_failures_are_listed_at_the_end_and_stop_nothing(course):
    path = recipe(course, 'data = "lost.csv"', 'data = "line"', 'data = "line"\nx = "depth"')
    result = run_cli("build", path, status=2)
    assert "1 built, 0 unchanged, 2 failed" in result.stdout and (course / "course-2.gif").exists()
    lost, unknown = result.stderr.splitlines()[-2:]
    assert "course-1.gif" in lost and "lost.csv" in lost and "course-3.gif" in unknown and "depth" in unknown
    report = json.loads(run_cli("build", path, "--json", status=2).stdout)
    assert [each["status"] for each in report["animations"]] == ["failed", "unchanged", "failed"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('output = "../out.gif"', "outside"),
        ('output = "../frames/"', "outside"),
        ("output = '{outside}/out.gif'", "outside"),
        ('output = "~/out.gif"', "outside"),
        ('output = "link/out.gif"', "outside"),
        ('history = "../h.csv"', "outside"),
        ('history = "houses.csv"', "input"),
        ('output = "alias.gif"', "input"),
        ('history = "notes.txt"', ".csv"),
        ('output = "first.gif"', "already written by animation 1"),
        ('output = "First.GIF"', "Windows and macOS"),
        ("output = '..\\out.gif'", "outside"),
        ("output = 'C:\\talks\\out.gif'", "outside"),
        ('output = "s.png"\nat = [0, 1]', "s-at-1.png is outside"),
        ('output = "first.png"\nat = [0, 1]', "first-at-1.png is already written"),
    ],
)
def test_a_recipe_writes_only_in_its_folder_and_never_over_its_data(course, monkeypatch, line, message):
    monkeypatch.setenv("HOME", str(course.parent))
    (course / "link").symlink_to(course.parent)
    (course / "alias.gif").symlink_to(course / "houses.csv")
    (course / "s-at-1.png").symlink_to(course.parent / "still.png")
    path = recipe(
        course,
        'data = "houses.csv"\noutput = ["first.gif", "first-at-1.png"]',
        'data = "line"\n' + line.format(outside=course.parent),
    )
    with pytest.raises(gdanim.InputError, match=f"animation 2: .*{message}"):
        gdanim.build(path)
    assert not (course / "first.gif").exists()
    assert os.listdir(course.parent) == ["course"] and (course / "houses.csv").read_text() == TABLE


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("stepz = 4", "Did you mean 'steps'"),
        ("[[animation]]\noutpt = 'a.gif'", "Did you mean 'output'"),
        ("[[animations]]\nlr = 1", "Did you mean 'animation'"),
        ("[[run]]\nlearning_rate = 1", "Unknown option"),
        ("version = 2", "Upgrade"),
        ("lr = 0,1", "line 1"),
        ("output = 3", "cannot be 3"),
        ("", "no animation"),
        ('version = "2"', "Upgrade"),
        ('version = "one"', "write version = 1"),
        ("data = “line”", "straight quotes"),
        ("data = 'line'\r\nsize = 960x540\r\n", "size = 960x540\nPut text in quotes"),
        ("accent = #ff0000", "Put text in quotes"),
        ("lr = 0,5", "decimal point"),
        ("lr = .5", "digit before"),
        ("trail = True", "lower case"),
        ("start = [−1, 2]", "hyphen"),
        ("lr\xa0= 1", "invisible"),
        ("data: line", "name = value"),
        ('data = "C:\\Users\\me.csv"', "Write / between folders"),
        ('data = "tables\\new.csv"', "Write / between folders"),  # valid TOML, with a line break in it
        ("start = 'zeros'\ninit = 'random'", "start and init are the same option"),
        ("[[run]]\nlr = 1\nLR = 2", "same option"),
        ("```toml\nlr = 1\n```", "backticks"),
        ("[[run]]\nlr = 1\noutput = 'a.gif'", "Move it above"),
        ("lr = []", "empty list"),
        ("x = true", "cannot be True"),
    ],
)
def test_mistakes_in_a_recipe_are_named(course, text, message):
    (course / "course.toml").write_bytes(text.encode())
    assert message in run_cli("build", course / "course.toml", status=2).stderr
    assert "Cannot read" in refusal("build", course / "none.toml")


@pytest.mark.parametrize(
    "words",
    [
        ["render", "course/houses.csv", "--lr", 0.1, "--lr", 0.5, "--title", 'a "b" \\ é', "--no-intercept"],
        [
            "render",
            "--run",
            "optimizer=adam start=1,2",
            "--run",
            "batch-size=9",
            "--steps",
            20,
            "--split",
            "none",
        ],
        ["render", "-", "--x", "day", "--y", "wet", "--delimiter", ";"],
        ["landscape", "x^2", "--start", 1, "--start", -2, "--xlim", "-3,3"],
        ["landscape", "x^2", "--start", 1],
        ["lesson", "ridge-lasso"],
    ],
    ids=lambda words: " ".join(map(str, words[:2])),
)
@pytest.mark.usefixtures("in_one_process")
def test_a_saved_recipe_gives_the_same_bytes(course, words):
    piped = "day;wet\n2024-01-01;no\n2024-01-02;yes\n2024-01-05;no\n2024-01-09;yes\n"
    run_cli(
        *words,
        "--size",
        "480x270",
        "--frames",
        3,
        "-o",
        "a.gif",
        "--save-recipe",
        "course/r.toml",
        stdin=piped,
    )
    moved = course.rename(course.with_name("moved"))
    run_cli("build", moved / "r.toml")
    assert (moved / "a.gif").read_bytes() == Path("a.gif").read_bytes()


@pytest.mark.usefixtures("in_one_process")
def test_the_ledger_is_never_written_through_a_link(course):
    (course / ".course.toml.gdanim-build.json").symlink_to(course.parent / "ledger")
    path = recipe(course, 'data = "line"')
    assert statuses(path) + statuses(path) == ["built", "unchanged"]
    assert os.listdir(course.parent) == ["course"]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("lr = -1", "--lr must be above 0"),
        ('lr = [0.1, "fast"]', "--lr must be a finite number"),
        ('lr = [0.1, 0.2]\noptimizer = ["gd", "adam"]', "several races"),
        ('run = ["lr=0.1", "degree=0"]', "--degree must be at least 1"),
        ("beta1 = 0.5", "would do nothing"),
        ("steps = 3\nepochs = 3", "not both"),
        ('schedule = "step:10"', "step:EVERY,FACTOR"),
        ('decimal = ";"', "--decimal must be"),
        ('theme = "drak"', "Did you mean 'dark'"),
        ('accent = "reddish"', "--accent takes a colour"),
        ('output = "b.gfi"', "Did you mean '.gif'"),
        ('embed = "latex"\noutput = "b.gif"', "--embed latex needs"),
        ("at = [0, 1]", "Add an output that ends in .png"),
        ('landscape = "x^^2"\nstart = 1', ""),
        ('landscape = "x^2"', "--start"),
        ('landscape = "bowl"\ndegree = 2', "does not apply"),
        ('landscape = "bowl"\ndata = "line"', "not both"),
        ('replay = "h.csv"\nlr = 1', "does not apply"),
        ('replay = "-"', "standard input"),
    ],
)
def test_a_mistake_in_any_animation_stops_the_build_before_it_starts(course, lines, message):
    path = recipe(course, 'data = "line"\noutput = "figures/a.gif"', lines)
    error = run_cli("build", path, status=2).stderr
    assert "animation 2: " in error and message in error and error.endswith("Nothing was rendered.\n")
    assert sorted(os.listdir(course)) == ["course.toml", "houses.csv"]


def test_all_mistakes_are_listed_together_and_a_shared_one_once(course):
    path = recipe(course, "", "", "lr = 0.1\nhold = -1", "", shared="lr = -1\n")
    shared, own, _ = run_cli("build", path, status=2).stderr.splitlines()
    assert "animation 1 and 2 more: --lr" in shared and "animation 3: --hold" in own


CLEAN = 'version = 1\n[[animation]]\ndata = "tables/houses.csv"\nlr = [0.1, 0.5]\noutput = "out/a.gif"\n'


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("= 1", '= "1"').replace("[0.1, 0.5]", '["0.1", "0.5"]'),
        CLEAN.replace("version = 1", "Version = 1.0").replace("animation", "Animation").replace("lr", "LR"),
        CLEAN.replace("/", "\\").replace('"', "'"),
        CLEAN.replace("/", "\\\\"),
    ],
    ids=["Notepad", "old Mac", "numbers as text", "capitals", "backslashes", "escaped backslashes"],
)
@pytest.mark.usefixtures("in_one_process")
def test_a_recipe_as_people_save_it_gives_the_same_bytes(course, text):
    (course / "tables").mkdir()
    (course / "houses.csv").rename(course / "tables/houses.csv")
    (course / "course.toml").write_bytes((text + SMALL).encode())
    assert statuses(course / "course.toml") == ["built"]
    expected = gdanim.race(data=course / "tables/houses.csv", lr=[0.1, 0.5])
    gdanim.animate(expected, size="320x180", frames=3).save("expected.gif")
    assert (course / "out/a.gif").read_bytes() == Path("expected.gif").read_bytes()


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_recipe_in_another_encoding_is_refused_with_the_cure(course, encoding):
    (course / "course.toml").write_text('title = "Größe"', encoding=encoding)
    assert "Save it as UTF-8" in refusal("build", course / "course.toml")


@pytest.mark.parametrize(
    ("name", "harm"),
    [
        ("frames/frame-001.png", lambda path: path.write_bytes(b"damaged")),
        ("frames/frame-000.png", lambda path: path.write_bytes(path.read_bytes()[:500])),
        ("frames/frame-002.png", Path.unlink),
        ("a-mp4-poster.png", Path.unlink),
        ("s-at-1.png", lambda path: path.write_bytes(b"")),
    ],
)
@pytest.mark.usefixtures("in_one_process")
def test_any_damaged_file_is_rebuilt(course, name, harm):
    outputs = 'output = ["frames/", "a.mp4", "s.png"]\nembed = "html"\nat = [0, 1, 5]'
    path = recipe(course, f'data = "line"\n{outputs}')
    assert statuses(path) == ["built"]
    whole = (course / name).read_bytes()
    (course / "frames/notes.txt").write_text("mine")
    assert statuses(path) == ["unchanged"]
    harm(course / name)
    assert statuses(path) == ["built"] and (course / name).read_bytes() == whole


def test_an_unchanged_rebuild_loads_no_numpy(course):
    path = recipe(course, 'data = "houses.csv"\noutput = ["a.png", "frames/"]\nat = [0, 1]')
    gdanim.build(path)
    code = "import sys, gdanim; print(gdanim.build(sys.argv[1])[0].status, 'numpy' in sys.modules)"
    printed = subprocess.run([sys.executable, "-c", code, path], capture_output=True, check=True).stdout
    assert printed.split() == [b"unchanged", b"False"]


def test_checking_paths_takes_work_in_proportion_to_the_animations(course, monkeypatch):
    def lookups_for(count):
        animations = [f'data = "{n}.csv"\noutput = "{n}.gif"' for n in range(count)]
        path, lookups, realpath = recipe(course, *animations, "lr = -1"), [], os.path.realpath
        with monkeypatch.context() as patch, pytest.raises(gdanim.InputError):
            patch.setattr(os.path, "realpath", lambda path: lookups.append(path) or realpath(path))
            gdanim.build(path)
        return len(lookups)

    assert 0 < lookups_for(200) <= 4 * lookups_for(50)


def test_a_saved_recipe_names_the_same_stills_and_new_folder(course):
    words = ["--at", 5, "--at", 0, "-o", "s.png", "-o", "frames/", "--size", "320x180", "--frames", 2]
    run_cli("render", "line", *words, "--save-recipe", "course/r.toml")
    (built,) = gdanim.build(course / "r.toml")
    assert [output["path"] for output in built.outputs] == ["s-at-5.png", "s-at-0.png", "frames"]
    for name in ("s-at-0.png", "s-at-5.png", "frames/frame-001.png"):
        assert (course / name).read_bytes() == Path(name).read_bytes()


def test_a_version_1_recipe_still_builds(course):
    shutil.copytree(FROZEN, course, dirs_exist_ok=True)
    assert statuses(course / "recipe-1.toml") == ["built"] * 3
    with Image.open(course / "race.gif") as image:
        assert (image.size, image.n_frames) == ((480, 270), 6)
    slow, fast = cli_json("render", "line", "--replay", course / "race.csv", "--frames", 2)["runs"]
    assert slow["final_theta"] == pytest.approx([1.546449, 2.963958], abs=1e-6) and fast["steps"] == 10
