"""A recipe's film, and its beats."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from export.decoding import chapters_in, cues_in, ffmpeg, nearest, video_facts, video_frames
from PIL import Image
from support import refusal, run_cli

import gdanim

SHARED = 'film = "week1.mp4"\nsize = "320x180"\nframes = 3\nfps = 10\n'
LINE, BOWL = 'data = "line"\ntitle = "A line"', 'landscape = "bowl"\ntitle = "A bowl"'
RAVINE = 'landscape = "ravine"\ntitle = "A ravine"'


@pytest.fixture(autouse=True)
def in_an_awkward_folder(tmp_path, monkeypatch):
    (tmp_path / "it's a: 100%".replace(":", "" if os.name == "nt" else ":")).mkdir()
    monkeypatch.chdir(next(tmp_path.iterdir()))


def recipe(*animations, shared=SHARED):
    text = shared + "".join(f"[[animation]]\n{each}\n" for each in animations)
    Path("course.toml").write_text(text, "utf-8")
    return "course.toml"


def statuses(path, **options):
    return [result.status for result in gdanim.build(path, jobs=1, **options)]


def visible():
    return sorted(name for name in os.listdir() if not name.startswith("."))


def titles():
    return [title for _, _, title in chapters_in("week1.mp4")]


@pytest.mark.parametrize("fps", [10, 29.97])
@pytest.mark.usefixtures("in_one_process")
def test_each_chapter_is_a_card_and_then_its_animation(fps):
    tricky = "a < b & 5% --> c; d = #1 α \\"
    first = 'data = "line"\ntitle = "A line"\ncaption = "end: Done."\noutput = "a.mp4"'
    second = f"landscape = 'bowl'\ntheme = 'dark'\ntitle = '{tricky}'\noutput = 'b.mp4'"
    path = recipe(first, second, shared=SHARED.replace("fps = 10", f"fps = {fps}"))
    result = json.loads(run_cli("build", path, "--json").stdout)
    (output,) = result["film"]["outputs"]
    chapters, pictures = chapters_in("week1.mp4"), video_frames("week1.mp4").astype(int)
    assert len(result["animations"]) == 2 and titles() == ["A line", tricky]
    assert chapters == [(each["start"], each["end"], each["title"]) for each in output["chapters"]]
    assert len(pictures) == output["frames"] == round(output["seconds"] * fps)
    assert video_facts("week1.mp4")["seconds"] == pytest.approx(output["seconds"], abs=0.011)
    assert video_facts("week1.mp4")["fps"] == fps
    assert ffmpeg("-v", "warning", "-i", "week1.mp4", "-f", "null", "-").stderr == b""
    for (start, end, _), name in zip(chapters, ("a.mp4", "b.mp4"), strict=True):
        own, chapter = video_frames(name).astype(int), pictures[round(start * fps) : round(end * fps)]
        assert np.abs(chapter[-len(own) :] - own).mean(axis=(1, 2, 3)).max() < 2
        card, paper = chapter[0], own[0][0, 0]
        assert nearest(chapter[round(1.9 * fps)], [card, own[0]]) == 0
        is_inked = np.abs(card - paper).max(axis=2) > 60
        assert is_inked[60:120].sum() > 100 and not is_inked[:40].any() and not is_inked[140:].any()


@pytest.mark.usefixtures("in_one_process")
def test_a_card_has_the_logo():
    Image.new("RGB", (40, 40), "#00c000").save("logo.png")
    statuses(recipe(LINE, shared=SHARED + 'logo = "logo.png"\n'))
    corner = video_frames("week1.mp4")[0][:30, -30:].astype(int)
    assert (np.abs(corner - [0, 192, 0]).max(axis=2) < 40).sum() > 30


@pytest.mark.usefixtures("in_one_process")
def test_only_what_changed_is_redone():
    assert statuses(recipe(LINE, BOWL)) == ["built"] * 3 and visible() == ["course.toml", "week1.mp4"]
    whole = Path("week1.mp4").read_bytes()
    assert statuses("course.toml") == ["unchanged"] * 3
    assert statuses(recipe(BOWL, RAVINE, LINE)) == ["unchanged", "built", "unchanged", "built"]
    assert titles() == ["A bowl", "A ravine", "A line"]
    assert statuses(recipe(LINE, BOWL)) == ["unchanged", "unchanged", "built"]
    assert Path("week1.mp4").read_bytes() == whole
    assert statuses(recipe(LINE, BOWL + "\nlr = 0.2")) == ["unchanged", "built", "built"]
    assert len(list(Path(".course.toml.gdanim-film").iterdir())) == 4
    Path("week1.mp4").unlink()
    assert statuses("course.toml") == ["unchanged", "unchanged", "built"]
    next(Path(".course.toml.gdanim-film").glob("*.mp4")).write_bytes(b"damaged")
    assert sorted(statuses("course.toml")) == ["built", "built", "unchanged"]
    assert statuses("course.toml", force=True) == ["built"] * 3


def test_an_animation_may_come_twice_and_the_film_may_have_a_folder():
    path = recipe(LINE, BOWL, LINE, shared=SHARED.replace("week1", "out/week1"))
    assert [result.status for result in gdanim.build(path, jobs=2)] == ["built"] * 4
    assert [title for _, _, title in chapters_in("out/week1.mp4")] == ["A line", "A bowl", "A line"]
    assert statuses(path) == ["unchanged"] * 4


def test_a_failure_or_an_interruption_leaves_the_old_film(monkeypatch):
    statuses(recipe(LINE, BOWL))
    old = Path("week1.mp4").read_bytes()
    ended = run_cli("build", recipe(LINE, RAVINE, 'data = "missing.csv"'), status=2)
    assert "week1.mp4, chapter 3: " in ended.stderr and "week1.mp4: It was not written" in ended.stderr
    assert Path("week1.mp4").read_bytes() == old

    def interrupted(options, draft, folder):
        draft.write_bytes(b"half")
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("gdanim.export.ffmpeg.run", interrupted)
        statuses(recipe(LINE, RAVINE))
    assert Path("week1.mp4").read_bytes() == old and not list(Path().glob("*.part"))
    assert statuses("course.toml") == ["unchanged", "unchanged", "built"] and titles()[1] == "A ravine"


@pytest.mark.usefixtures("in_one_process")
def test_a_film_over_the_recipes_size_limit_is_not_written():
    *_, film = gdanim.build(recipe(LINE, BOWL, shared=SHARED + 'max-size = "5KB"\n'))
    assert film.status == "failed" and "5 KB" in film.error and visible() == ["course.toml"]
    assert statuses(recipe(LINE, BOWL, shared=SHARED + 'max-size = "5MB"\n'))[-1] == "built"


@pytest.mark.parametrize(
    "animations, shared, cause",
    [
        ((LINE, BOWL + '\nsize = "640x360"'), SHARED, "animation 2 is 640x360 at 10 fps"),
        ((LINE, BOWL + "\nfps = 12"), SHARED, "animation 2 is 320x180 at 12 fps"),
        ((LINE,), 'film = "a.gif"\n', "film names one MP4 file"),
        ((LINE,), "film = true\n", "film names one MP4 file"),
        ((LINE,), 'film = "../a.mp4"\n', "outside the recipe's folder"),
        ((LINE + '\noutput = "Week1.mp4"',), SHARED, "is the recipe's film"),
        ((LINE + '\nfilm = "a.mp4"',), "", "Move it above the first"),
        ((LINE, BOWL + "\n[[beat]]\nat = 0"), "", "Write [[animation.beat]]"),
        ((LINE + "\n[[animation.beat]]\nat = 1\n[[beat]]\nat = 0",), "", "Write [[animation.beat]]"),
        ((LINE, BOWL + "\ncaption = '1: \\(\\nope\\)'"), "", "animation 2: The beat at 1: its caption"),
        ((LINE, BOWL + "\n[[animation.beat]]\nat = 'end'\nsay = 'a \\(x'"), "", "without its partner"),
        ((LINE, BOWL + "\noutput = 'a.vtt'"), "", "animation 2: A .vtt file holds captions"),
    ],
)
def test_a_mistake_is_refused_before_any_work(animations, shared, cause):
    assert cause in refusal("build", recipe(*animations, shared=shared))
    assert os.listdir() == ["course.toml"]


def test_parts_are_not_kept_through_a_link_out_of_the_folder(tmp_path):
    Path(".course.toml.gdanim-film").symlink_to(tmp_path)
    assert "outside the recipe's folder" in refusal("build", recipe(LINE))


@pytest.mark.usefixtures("in_one_process")
def test_a_lone_animation_takes_a_top_level_beat_and_all_share_a_caption():
    (lone,) = gdanim.build(recipe(LINE + "\noutput = 'a.vtt'\n[[beat]]\nat = 1\nsay = 'One.'", shared=""))
    assert [beat["say"] for beat in lone.beats] == ["One."]
    both = gdanim.build(
        recipe(LINE + "\noutput = 'a.vtt'", BOWL + "\noutput = 'b.vtt'", shared="caption = '1: Hi'\n")
    )
    assert [beat["say"] for each in both for beat in each.beats] == ["Hi", "Hi"]


def test_a_version_1_recipe_with_beats_and_a_film_still_builds():
    shutil.copy(Path(__file__).with_name("frozen") / "recipe-1-film.toml", ".")
    assert statuses("recipe-1-film.toml") == ["built"] * 3 and titles() == ["A line", "A bowl"]
    assert [text for _, _, text in cues_in("line.vtt")] == [
        "Here are the points.",
        "After 6 steps, J is small.",
    ]
