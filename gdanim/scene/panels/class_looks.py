"""Each class's colour, and its name as a label."""

import colorsys
from itertools import cycle

from matplotlib.colors import to_hex, to_rgb

from gdanim.data.dataset import Variable
from gdanim.scene.artists.readout import SizedText
from gdanim.scene.layout.box import Box
from gdanim.scene.layout.maths import unmarked
from gdanim.scene.layout.text import on_one_line
from gdanim.scene.panels.builtin import NAME_SIZE
from gdanim.scene.stage import Stage
from gdanim.scene.theme import MARKERS, Theme, blend, marker_at

FEW_CLASSES = 6  # for more, colours alone are not safe to tell apart, and words must be small
FIRST_HUE, SATURATION = 0.58, 0.68
# Hues go once round the wheel, and these are taken in turn, so that neighbours on it differ in lightness.
LIGHTNESSES = {"light": (0.46, 0.3, 0.58), "dark": (0.62, 0.8, 0.5)}
WIDEST_OF_FEW, WIDEST_OF_MANY = 0.55, 0.2  # of the plot, for a name
TOWARDS_INK = 0.25  # so that a colour reads as text


def class_colours(theme: Theme, count: int) -> list[str]:
    if count <= len(theme.classes) or theme.is_grey:
        return [theme.classes[code % len(theme.classes)] for code in range(count)]
    lightnesses = LIGHTNESSES["light" if sum(to_rgb(theme.paper)) > sum(to_rgb(theme.ink)) else "dark"]
    hues = [(FIRST_HUE + code / count) % 1 for code in range(count)]
    return [to_hex(colorsys.hls_to_rgb(*each, SATURATION)) for each in zip(hues, cycle(lightnesses))]


def as_text(colour: str, theme: Theme) -> str:
    return blend(colour, theme.ink, TOWARDS_INK)


def plain_name(stage: Stage, target: Variable, code: int) -> str:
    return on_one_line(unmarked(stage.words.class_name(target, target.labels[code])))


def class_label(
    stage: Stage, target: Variable, code: int, plot: Box, *, is_marked: bool = False
) -> SizedText:
    """With its marker, if that is asked for or colour is not enough."""
    name, is_one_of_many = plain_name(stage, target, code), len(target.labels) > FEW_CLASSES
    if not (is_one_of_many or any(map(str.isalpha, name))):  # a bare 0 or 1 would say little
        name = f"{stage.words.notation.y} = {name}"
    size = stage.typesetter.smallest if is_one_of_many else NAME_SIZE
    width = plot.width * (WIDEST_OF_MANY if is_one_of_many else WIDEST_OF_FEW)
    name, marker = stage.shortened(name, size, width, bold=True), MARKERS[marker_at(code)]
    if is_one_of_many:
        name = marker + name
    elif is_marked:
        name = f"{marker} {name}"
    elif stage.theme.is_grey:
        name = f"{name} ({marker})"
    return stage.sized(name, size, bold=True)
