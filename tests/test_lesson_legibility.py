"""Every frame of every lesson can be read from the back row, in every shape and language."""

import pytest
from lessons import runs
from scene.looking import assert_every_frame_is_legible
from scene.test_scene import SHAPES

import gdanim
from gdanim.jobs.lessons import lesson_names, load_lesson
from gdanim.words.languages import LANGUAGES


@pytest.mark.covering
@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("size", SHAPES)
@pytest.mark.parametrize("name", lesson_names())
@pytest.mark.slow
def test_no_text_overlaps_leaves_the_frame_or_is_small(name, size, language):
    picture = load_lesson(name).picture | {"size": size, "language": language}
    scene = gdanim.animate(runs(name), **picture).scene()
    assert len(scene.panels) <= 3
    assert_every_frame_is_legible(scene, 0.034)
