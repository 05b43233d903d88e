import re
from pathlib import Path
from string import Formatter

import pytest
from matplotlib.ft2font import FT2Font
from support import refusal, run_cli

import gdanim
from gdanim import settings
from gdanim.jobs.lessons import lesson_names, load_lesson
from gdanim.words.catalogue import Words, in_symbols
from gdanim.words.languages import LANGUAGES, picture_entries

OTHERS = sorted(LANGUAGES.keys() - {"en"})


def fields_of(template):
    """With their formats, apart from the nouns that they count."""
    parts = Formatter().parse(template)
    return {(name, re.sub("#[^/]+/[^/]+", "#", spec)) for _, name, spec, _ in parts if name is not None}


def lesson_texts():
    for name in lesson_names():
        table = load_lesson(name).as_table()
        for options in (table, *table.get("run", ()), *table["beat"]):
            yield from (options[key] for key in (*settings.TYPED_TEXTS, "label", "say") if options.get(key))


@pytest.mark.parametrize("code", OTHERS)
def test_each_language_has_the_keys_and_fields_of_english(code):
    ours = {key: fields_of(entry) for key, entry in picture_entries("en").items()}
    entries = picture_entries(code)
    assert {key: fields_of(entries[key]) for key in entries if not key.startswith("lesson.")} == ours


@pytest.mark.parametrize("code", OTHERS)
def test_each_language_has_every_lessons_words_with_their_symbols(code):
    entries = picture_entries(code)
    assert {key for key in entries if key.startswith("lesson.")} == {f"lesson.{t}" for t in lesson_texts()}
    for text in lesson_texts():
        ours, theirs = (
            re.findall(r"[θαβ₀-₉]|(?<![A-Za-z])J(?![a-z])|\{\w+\}", each)
            for each in (text, entries[f"lesson.{text}"])
        )
        assert sorted(theirs) == sorted(ours), text


def test_the_chinese_font_has_the_catalogue_and_the_common_characters():
    font = FT2Font(str(Path(gdanim.__file__).parent / "words" / "chinese" / "NotoSansSC-subset.otf"))
    has = set(map(chr, font.get_charmap()))
    needed = {each for entry in picture_entries("zh").values() for each in entry if each >= "\u2e80"}
    assert len(needed) > 100 and needed | set("啊座房价面积，。（）") <= has
    assert sum("\u4e00" <= each <= "\u9fff" for each in has) >= 3755


@pytest.mark.parametrize(
    ("typed", "code"),
    [("DE", "de"), ("Deutsch", "de"), ("de_AT.UTF-8", "de"), ("Español", "es"), ("francais", "fr"),
     ("pt-BR", "pt"), ("zh_CN", "zh"), ("中文", "zh"), (" English ", "en")],
)  # fmt: skip
def test_a_language_goes_by_many_names(typed, code):
    assert settings.parse_option("language", typed) == code


def test_an_unknown_language_is_refused_with_the_list():
    assert re.search(r"zh \(Chinese\).*Did you mean 'german'", refusal("render", "--language", "germn"))


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("en", "−1,234.50 | 0.001 | 3.14 | 2,000 b | 0.5, −2 | 1.5, -a"),
        ("zh", "−1,234.50 | 0.001 | 3.14 | 2,000 b | 0.5, −2 | 1.5, -a"),
        *(
            (code, "−1 234,50 | 0,001 | 3,14 | 2 000 b | 0,5; −2 | 1.5, -a")
            for code in ("de", "es", "fr", "pt")
        ),
    ],
)
def test_every_number_has_the_languages_marks_and_a_users_text_keeps_its_own(code, said):
    template = "{a:,.2f} | {b:exact} | {c:3digits} | {d:#a/b} | {e} | {f}"
    numbers = in_symbols(template, a=-1234.5, b=1e-3, c=3.14159, d=2000, e=[0.5, -2], f="1.5, -a")
    assert Words(language=code).say(numbers).replace("\u202f", " ") == said


def test_only_a_bundled_sets_classes_are_translated():
    words = Words(language="de")
    ours = gdanim.fit("body_mass_g", "species", data="penguins", positive="gentoo", steps=1).dataset.target
    theirs = gdanim.fit([1, 2, 3, 4], ["male", "female"] * 2, steps=1).dataset.target
    assert [words.class_name(ours, label) for label in ours.labels] == ["nicht Eselspinguin", "Eselspinguin"]
    assert [words.class_name(theirs, label) for label in theirs.labels] == ["female", "male"]


def test_the_player_speaks_the_language_and_the_report_does_not(tmp_path):
    options = ["--language", "de", "--symbols", "theta0=b theta1=w J=L", "--size", "480x270", "--frames", 3]
    report = run_cli("lesson", "ridge-lasso", *options, "-o", tmp_path / "a.html").stdout
    page = re.sub(
        '(?s)<script>.*?</script>|<style>.*?</style>|base64,[^"]*',
        "",
        (tmp_path / "a.html").read_text("ascii"),
    )
    assert '<html lang="de">' in page and ">Abspielen<" in page and ">0,25" in page
    assert not re.findall(r"Step back|Speed|Scrub|\"Play\"|&#952;|\\u03b8|takes", page)
    assert " after 200 steps, L " in report
