"""Every word and symbol in a picture comes from the scene's `Words`."""

import re
from typing import get_args

import pytest
from scene.looking import words_in
from scene.test_scene import SCENES, example
from support import redraw

import gdanim
from gdanim.descent.verdict import Cause
from gdanim.scene.scene import Scene
from gdanim.words import catalogue
from gdanim.words.catalogue import Words
from gdanim.words.notation import Notation


def all_said(name, words):
    runs, options = example(name)
    animation = gdanim.animate(runs, **options)
    scene = Scene(animation.runs, animation.settings, words=words)
    redraw(scene, 1)
    return " ".join([*(text.get_text() for text, _ in words_in(scene)), scene.alt_text, *scene.caption(1)])


@pytest.mark.parametrize("name", SCENES)
def test_another_notation_leaves_none_of_ours(name):
    said = all_said(name, Words(Notation(theta="w", alpha="η", J="L", y_hat="h")))
    assert not re.findall(r"[θαŷ]|\bJ\b", said) and "L = " in said


@pytest.mark.parametrize("name", sorted(SCENES.keys() - {"default", "long words", "dates"}))
def test_another_catalogue_leaves_no_english(name, monkeypatch):
    def in_capitals(template):
        return re.sub(
            r"\{[^#}]*#?|[a-z]", lambda part: part[0] if "{" in part[0] else part[0].upper(), template
        )

    shouted = {key: in_capitals(template) for key, template in catalogue.catalogue().items()}
    monkeypatch.setattr(catalogue, "catalogue", lambda language: shouted)
    assert not re.findall("[a-z]{2,}", all_said(name, Words()))


def test_the_subtitle_has_words_for_every_cause_of_trouble():
    assert {f"subtitle.trouble.{cause}" for cause in get_args(Cause)} <= catalogue.catalogue().keys()


@pytest.mark.parametrize(
    ("options", "ending"),
    [
        ({"lr": [0.1, 0.8]}, "rows · Diverges: α = 0.8 is above this data's limit of 0.584"),
        (
            {"lr": [0.1, 0.8], "label": ["a", "b"]},
            "Diverges (b): α = 0.8 is above this data's limit of 0.584",
        ),
        ({"lr": 0.8}, "unscaled · 2 rows · Diverges: α = 0.8 is above this data's limit of 0.584"),
    ],
)
def test_the_subtitle_names_the_run_and_its_rate_once(options, ending):
    runs = gdanim.race([1, 2], [300, 500], scale="none", steps=30, **options)
    subtitle = gdanim.animate(runs, size="1600x720").scene().figure.texts[1].get_text()
    assert subtitle.endswith(ending) and subtitle.count("α") == 1
