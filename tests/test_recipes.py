import json
import os
import shutil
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
    monkeypatch.setattr(gdanim, "__version__", "99")
    assert statuses(path) == statuses(path, force=True) == ["built", "built"]


def test_failures_are_listed_at_the_end_and_stop_nothing(course):
    path = recipe(course, 'data = "lost.csv"', 'data = "line"', 'data = "line"\nlr = -1')
    result = run_cli("build", path, status=2)
    assert "1 built, 0 unchanged, 2 failed" in result.stdout and (course / "course-2.gif").exists()
    lost, negative = result.stderr.splitlines()[-2:]
    assert "course-1.gif" in lost and "lost.csv" in lost and "course-3.gif" in negative and "--lr" in negative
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
        ('output = "first.gif"', "earlier"),
    ],
)
def test_a_recipe_writes_only_in_its_folder_and_never_over_its_data(course, monkeypatch, line, message):
    monkeypatch.setenv("HOME", str(course.parent))
    (course / "link").symlink_to(course.parent)
    (course / "alias.gif").symlink_to(course / "houses.csv")
    (course / ".course.toml.gdanim-build.json").symlink_to(course.parent / "ledger")
    path = recipe(
        course,
        'data = "houses.csv"\noutput = "first.gif"',
        'data = "line"\n' + line.format(outside=course.parent),
    )
    good, bad = gdanim.build(path)
    assert good.status == "built" and message in bad.error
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
    ],
)
def test_mistakes_in_a_recipe_are_named(course, text, message):
    (course / "course.toml").write_text(text)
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


def test_a_version_1_recipe_still_builds(course):
    shutil.copytree(FROZEN, course, dirs_exist_ok=True)
    assert statuses(course / "recipe-1.toml") == ["built"] * 3
    with Image.open(course / "race.gif") as image:
        assert (image.size, image.n_frames) == ((480, 270), 6)
    slow, fast = cli_json("render", "line", "--replay", course / "race.csv", "--frames", 2)["runs"]
    assert slow["final_theta"] == pytest.approx([1.546449, 2.963958], abs=1e-6) and fast["steps"] == 10
