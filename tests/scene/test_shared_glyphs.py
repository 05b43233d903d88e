"""Scenes share their drawn letters, and must not change each other's."""

import matplotlib
import numpy as np

import gdanim
from gdanim.scene.artists.glyphs import glyphs_for


def test_a_hook_that_changes_how_text_is_drawn_leaves_later_scenes_alone():
    run = gdanim.fit(data="penguins", steps=3)

    def first_frame(**options):
        return next(iter(gdanim.animate(run, size=(400, 226), frames=2, **options).frames())).copy()

    def hook(axes, frame):
        matplotlib.rcParams["text.hinting"] = "no_hinting"

    glyphs_for.cache_clear()
    plain = first_frame()
    glyphs_for.cache_clear()
    with matplotlib.rc_context():
        first_frame(draw=hook)
    np.testing.assert_array_equal(first_frame(), plain)
