"""A course's style file, from the command line, Python and recipes."""

import re
import tomllib
from pathlib import Path

import pytest
from matplotlib import font_manager
from PIL import Image
from support import refusal, run_cli

import gdanim

STYLE = """
theme = "dark"
colors = ["navy", "#e69f00"]
accent = "red"
logo = 'art\\crest.png'
size = "640x360"
frames = 3
symbols = "theta0=b theta1=w alpha=eta"

[words]
cost = "loss"
"""


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("course/look/art").mkdir(parents=True)
    Image.new("RGB", (40, 20), "red").save("course/look/art/crest.png")
    Path("course/look/style.toml").write_text(STYLE, encoding="utf-8-sig")
    return Path("course/look/style.toml")


def settings_with(**options):
    return gdanim.animate(gdanim.fit(data="line", steps=3), **options).settings


def test_a_style_gives_its_options_and_finds_its_files(course):
    settings = settings_with(style=course)
    assert (settings.theme, settings.colours, settings.size) == ("dark", ("navy", "#e69f00"), (640, 360))
    assert Path(settings.logo).samefile("course/look/art/crest.png")


def test_what_is_typed_wins_and_symbols_and_words_add_up(course):
    settings = settings_with(
        style=course, theme="light", duration=2, colours="red", symbols="J=L", words="step=epoch"
    )
    assert (settings.theme, settings.frame_count, settings.accent) == ("light", 50, None)
    assert settings.symbols == {"theta0": "b", "theta1": "w", "alpha": "η", "J": "L"}
    assert settings.words == {"cost": "loss", "step": "epoch"}
    assert settings_with(style=course, symbols="theta=β").wording.notation.parameters(0, 2) == ["β₀", "β₁"]
    assert settings_with(style=course, logo="").logo is None and settings_with(style="").theme == "light"
    assert settings_with(style=course, preset="slides").size == (1920, 1080)


def test_a_style_given_on_saving_replaces_the_first(course):
    Path("other.toml").write_text('size = "480x270"')
    gdanim.animate(gdanim.fit(data="line", steps=3), style=course).save("a.png", style="other.toml")
    assert Image.open("a.png").size == (480, 270)


def test_a_report_takes_the_symbols_and_stays_english(course):
    course.write_text('language = "de"\n' + STYLE, encoding="utf-8")
    assert "η = 0.5 (standardised" in run_cli("fit", "--style", course, "--lr", 0.5).stdout


def test_a_saved_recipe_gives_the_same_picture_from_any_folder(course):
    typed = ["--style", course, "--symbols", "J=L", "--language", "fr", "--words", "step=tour"]
    run_cli("lesson", "ridge-lasso", *typed, "-o", "course/a.png", "--save-recipe", "course/r.toml")
    assert tomllib.loads(Path("course/r.toml").read_text("utf-8"))["style"] == "look/style.toml"
    first = Path("course/a.png").read_bytes()
    Path("course/a.png").unlink()
    run_cli("build", "course/r.toml")
    assert Path("course/a.png").read_bytes() == first


def test_a_recipe_wins_over_its_style_and_is_rebuilt_when_any_of_its_files_changes(course):
    font = Path("course/look/own.ttf")
    font.write_bytes(Path(font_manager.findfont("DejaVu Serif")).read_bytes())
    course.write_text('font = "own.ttf"\n' + STYLE, encoding="utf-8")
    Path("course/r.toml").write_text('style = "look/style.toml"\nsize = "480x270"\noutput = "a.png"\n')

    def status():
        return gdanim.build("course/r.toml")[0].status

    assert [status(), status()] == ["built", "unchanged"]
    assert Image.open("course/a.png").size == (480, 270)
    for path in (course, font, Path("course/look/art/crest.png")):
        path.write_bytes(path.read_bytes() + b"\n")
        assert [status(), status()] == ["built", "unchanged"]


def test_no_output_replaces_a_styles_files(course):
    assert "input" in refusal("render", "--style", course, "-o", "course/look/art/crest.png")
    assert "input" in refusal("render", "--style", course, "--save-recipe", course)
    Path("course/r.toml").write_text('style = "look/style.toml"\noutput = "look/art/crest.png"\n')
    assert "input" in refusal("build", "course/r.toml")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('them = "dark"', "Did you mean 'theme'"),
        ("lr = 0.1", "not a picture option"),
        ('style = "bad.toml"', "another style"),
        ('language = "klingon"', "must be one of en"),
        ('colors = "red"\ncolours = "blue"', "the same option"),
        ("logo = 3", "name of a file"),
        ("view = [120, 0]", "from 0 to 90"),
        ('[words]\niteraton = "round"', "Did you mean 'iteration'"),
        ("[words]\ncost = 3", "takes text"),
        ('[words]\ncost = "loss"\ntheme = "dark"', "move it above [words]"),
        ('[words]\nbest fit = "OLS"', "several words in quotes"),
        ('[symbols]\nθ0 = "b"', "not plain ASCII in quotes"),
        ('[symbols]\nalpha = "\\eta"', "between single quotes"),
        ('title = "\\(x\\)"', "between single quotes"),
    ],
)
def test_a_mistake_names_the_file_and_the_cure(text, complaint, course):
    Path("bad.toml").write_text(text + "\n", encoding="utf-8")
    error = refusal("render", "--style", "bad.toml")
    assert "bad.toml" in error and complaint in error


def test_a_missing_style_stops_a_recipe_before_anything_is_rendered(course):
    Path("r.toml").write_text('[[animation]]\ndata = "line"\n[[animation]]\nstyle = "gone.toml"\n')
    assert "animation 2: Cannot read" in refusal("build", "r.toml") and not list(Path().glob("*.gif"))


@pytest.mark.parametrize("line", ['colours = ["navy", "nvay"]', r"xlabel = '\(\frac{1\)'"])
def test_a_bad_colour_or_bad_maths_stops_a_recipe_before_anything_is_rendered(line, course):
    Path("r.toml").write_text(f'[[animation]]\ndata = "line"\n[[animation]]\n{line}\n')
    assert "animation 2: --" in refusal("build", "r.toml") and not list(Path().glob("*.gif"))


def test_the_documented_style_works(course):
    page = (Path(__file__).parents[1] / "docs" / "your-course.md").read_text("utf-8")
    course.write_text(re.search(r"(?s)```toml\n(.*?)```", page)[1], encoding="utf-8")
    assert "η = " in run_cli("render", "--style", course, "-o", "a.png").stdout
