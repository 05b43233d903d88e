import colorsys

import numpy as np
import pytest
from matplotlib.colors import to_hex, to_rgb

from gdanim.scene.theme import THEMES, theme_named


def contrast(*colours):
    """With a plain gamma of 2.2, which is near WCAG's curve."""
    light = [np.array(to_rgb(each)) ** 2.2 @ (0.2126, 0.7152, 0.0722) + 0.05 for each in colours]
    return max(light) / min(light)


@pytest.mark.parametrize("name", THEMES)
def test_only_a_colour_that_is_lost_on_the_paper_changes(name):
    paper = THEMES[name].paper
    for colour in ["#ffffff", "#000000", *map(to_hex, np.random.default_rng(0).random((200, 3)))]:
        used = theme_named(name, accent=colour).runs[0]
        if contrast(colour, paper) > 2:
            assert used == colour
        elif contrast(colour, paper) < 1.8:
            assert 2.8 < contrast(used, paper) < 3.4


def test_navy_on_dark_paper_stays_blue():
    navy, orange = theme_named("dark", colours=["#003c71", "#e87722"]).runs[:2]
    before, after = (colorsys.rgb_to_hls(*to_rgb(each)) for each in ("#003c71", navy))
    assert after[0] == pytest.approx(before[0], abs=0.01) and after[1] > before[1] and orange == "#e87722"
