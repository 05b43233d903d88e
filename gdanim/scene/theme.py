"""Colours and line styles."""

import colorsys
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from matplotlib.colors import is_color_like, to_hex, to_rgb

from gdanim.errors import InputError


@dataclass(frozen=True)
class Theme:
    paper: str
    ink: str
    muted: str  # secondary text
    rule: str  # axis lines
    grid: str
    points: str
    runs: tuple[str, ...]
    classes: tuple[str, ...]
    classifiers: tuple[str, ...]  # the runs' colours again, with those like the first classes' last
    relief: tuple[str, str]  # the lowest and the highest cost on a contour
    surface: tuple[str, ...]  # a surface's colours, from the lowest cost to the highest

    @property
    def is_grey(self) -> bool:
        return all(len(set(to_rgb(colour))) == 1 for colour in self.runs[1:])


# The hues follow Okabe and Ito's colour-blind-safe set, darkened or lightened to read as text.
THEMES = {
    "light": Theme(
        paper="#ffffff",
        ink="#17202e",
        muted="#566170",
        rule="#bfc5ce",
        grid="#eceff3",
        points="#6fa3cf",
        runs=("#d5550a", "#0b63b0", "#00875f", "#ab4590", "#3a4354", "#a07400", "#6f5bd0"),
        classifiers=("#d5550a", "#3a4354", "#ab4590", "#6f5bd0", "#00875f", "#a07400", "#0b63b0"),
        classes=("#3f87c0", "#e69f00", "#009e73", "#cc79a7", "#566170", "#8a5a2b"),
        relief=("#fdfeff", "#bfcee3"),
        surface=("#7fabe8", "#86cdea", "#a4e4d6", "#dbf2bb", "#ffe9a6"),
    ),
    "dark": Theme(
        paper="#12161d",
        ink="#eef1f5",
        muted="#a6b0be",
        rule="#566170",
        grid="#222933",
        points="#5b9bd0",
        runs=("#ff9442", "#6cc3f5", "#35d0a0", "#ee9bcb", "#eef1f5", "#f0e442", "#b3a4ff"),
        classifiers=("#ff9442", "#eef1f5", "#ee9bcb", "#b3a4ff", "#35d0a0", "#f0e442", "#6cc3f5"),
        classes=("#56b4e9", "#f0c23c", "#35d0a0", "#ee9bcb", "#a6b0be", "#c8925c"),
        relief=("#131922", "#33475f"),
        surface=("#22367a", "#225f9e", "#2b8aa3", "#56b0a4", "#b5dcb4"),
    ),
    "print": Theme(
        paper="#ffffff",
        ink="#000000",
        muted="#444444",
        rule="#888888",
        grid="#ececec",
        points="#909090",
        runs=("#000000", "#555555", "#222222", "#707070"),
        classifiers=("#000000", "#555555", "#222222", "#707070"),
        classes=("#333333", "#a0a0a0", "#686868"),
        relief=("#ffffff", "#d2d2d2"),
        surface=("#c4c4c4", "#f4f4f4"),
    ),
}
# matplotlib's markers, each with a character of the same shape for use in text.
MARKERS = {"o": "●", "s": "■", "^": "▲", "D": "◆", "v": "▼", "P": "✚", "X": "✖", "p": "⬟"}
GUIDE_DASHES = (0, (4, 3))  # for a line that a run is compared with
DASHES: tuple[Any, ...] = ("-", (0, (3, 1.4)), (0, (1, 1.2)), (0, (4, 1.2, 1, 1.2)), (0, (6, 1.6)))

FAINT = 1.9  # a contrast with the paper; a chosen colour with less cannot be read
LEGIBLE = 3.0  # the contrast that WCAG asks of graphics and large text
SHADES = 100  # that are tried, from a faint colour to black or white


def marker_at(place: int) -> str:
    return list(MARKERS)[place % len(MARKERS)]


def colour_named(name: str, flag: str = "--accent") -> str:
    colour = next((form for form in (name, "#" + name) if is_color_like(form)), None)
    if colour is None or colour.lower() == "none":
        raise InputError(f"{flag} takes a colour such as crimson or '#0072b2', not {name!r}.")
    return to_hex(colour)


def theme_named(name: str, accent: str | None = None, colours: Sequence[str] | None = None) -> Theme:
    """With the user's colours for the first runs."""
    theme = THEMES[name]
    chosen = [colour_named(each, "--colours") for each in colours or ()]
    if accent is not None:
        chosen[:1] = [colour_named(accent)]
    chosen = [_legible(colour, theme.paper) for colour in chosen]
    # Each takes the place of the run colour most like it, so that runs stay apart.
    others = list(theme.runs)
    for colour in chosen[: len(others)]:
        others.remove(min(others, key=partial(_difference, colour)))
    for_classifiers = sorted(others, key=theme.classifiers.index)
    return replace(theme, runs=(*chosen, *others), classifiers=(*chosen, *for_classifiers))


def _luminance(colour: str) -> float:
    """As WCAG defines it."""
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in to_rgb(colour))
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _contrast(one: str, other: str) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _legible(colour: str, paper: str) -> str:
    """The colour itself or, if it is lost on the paper, the nearest shade of its hue that is not."""
    if _contrast(colour, paper) >= FAINT:
        return colour
    hue, lightness, saturation = colorsys.rgb_to_hls(*to_rgb(colour))
    farthest = 1.0 if _luminance(paper) < 0.5 else 0.0
    levels = (lightness + (farthest - lightness) * step / SHADES for step in range(SHADES))
    shades = (to_hex(colorsys.hls_to_rgb(hue, level, saturation)) for level in levels)
    return next(shade for shade in shades if _contrast(shade, paper) >= LEGIBLE)


def _difference(one: str, other: str) -> float:
    return math.dist(to_rgb(one), to_rgb(other))


def blend(colour: str, other: str, share: float) -> str:
    """`colour` moved `share` of the way to `other`."""
    red, green, blue = (a + (b - a) * share for a, b in zip(to_rgb(colour), to_rgb(other), strict=True))
    return to_hex((red, green, blue))
