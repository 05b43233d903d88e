"""Colours and line styles, and the matplotlib settings that everything is drawn under."""

import logging
import os
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import matplotlib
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
    relief: tuple[str, str]  # the lowest and the highest cost on a contour
    surface: tuple[str, ...]  # a surface's colours, from the lowest cost to the highest


# The hues follow Okabe and Ito's colour-blind-safe set, darkened or lightened to read as text.
THEMES = {
    "light": Theme(
        paper="#ffffff",
        ink="#1b2430",
        muted="#566170",
        rule="#aab2bd",
        grid="#eceff3",
        points="#5b93c2",
        runs=("#d55e00", "#0b63a5", "#00875f", "#b0528a", "#1b2430", "#b58500", "#6f5bd0"),
        classes=("#3f87c0", "#e69f00", "#009e73", "#cc79a7", "#566170", "#8a5a2b"),
        relief=("#fbfdff", "#9fbfdc"),
        surface=("#6f9fdc", "#7cc3e0", "#9fdcd0", "#d3ebb9", "#f8e9ae"),
    ),
    "dark": Theme(
        paper="#12161d",
        ink="#eef1f5",
        muted="#a6b0be",
        rule="#566170",
        grid="#222933",
        points="#5b9bd0",
        runs=("#ff9442", "#6cc3f5", "#35d0a0", "#ee9bcb", "#eef1f5", "#f0e442", "#b3a4ff"),
        classes=("#56b4e9", "#f0c23c", "#35d0a0", "#ee9bcb", "#a6b0be", "#c8925c"),
        relief=("#141a23", "#3d5b7c"),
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
        classes=("#333333", "#a0a0a0", "#686868"),
        relief=("#ffffff", "#bdbdbd"),
        surface=("#b4b4b4", "#f0f0f0"),
    ),
}
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "p")
DASHES: tuple[Any, ...] = ("-", (0, (3, 1.4)), (0, (1, 1.2)), (0, (4, 1.2, 1, 1.2)), (0, (6, 1.6)))


def colour_named(accent: str) -> str:
    colour = next((form for form in (accent, "#" + accent) if is_color_like(form)), None)
    if colour is None or colour.lower() == "none":
        raise InputError(f"--accent takes a colour such as crimson or '#0072b2', not {accent!r}.")
    return colour


def theme_named(name: str, accent: str | None = None) -> Theme:
    theme = THEMES[name]
    if accent is None:
        return theme
    colour = colour_named(accent)
    # The accent takes the place of the run colour most like it, so that runs stay apart.
    twin = min(
        theme.runs,
        key=lambda run: sum((a - b) ** 2 for a, b in zip(to_rgb(run), to_rgb(colour), strict=True)),
    )
    return replace(theme, runs=(to_hex(colour), *(run for run in theme.runs if run != twin)))


def blend(colour: str, other: str, share: float) -> str:
    """`colour` moved `share` of the way to `other`."""
    red, green, blue = (a + (b - a) * share for a, b in zip(to_rgb(colour), to_rgb(other), strict=True))
    return to_hex((red, green, blue))


@cache
def _rc_params(theme: Theme, families: tuple[str, ...]) -> dict[str, Any]:
    """matplotlib's defaults under our theme, validated once because every frame applies them."""
    session = ("backend", "backend_fallback", "interactive", "toolbar")
    defaults: dict[Any, Any] = {
        key: matplotlib.rcParamsDefault[key] for key in matplotlib.rcParamsDefault if key not in session
    }
    ours: dict[Any, Any] = {
        "font.family": list(families),
        "text.color": theme.ink,
        "text.parse_math": False,  # users' dollars stay dollars; our own labels are plain Unicode
        "figure.facecolor": theme.paper,
        "axes.facecolor": "none",
        "axes.edgecolor": theme.rule,
        "axes.labelcolor": theme.ink,
        "axes.prop_cycle": f"cycler(color={list(theme.runs)})",
        "axes.axisbelow": True,
        "axes.titley": 1.0,  # placing titles automatically measures every tick label
        "axes.spines.top": False,
        "axes.spines.right": False,
        "grid.linewidth": 1.0,
        "grid.color": theme.grid,
        "xtick.color": theme.rule,
        "ytick.color": theme.rule,
        "xtick.labelcolor": theme.muted,
        "ytick.labelcolor": theme.muted,
        "lines.solid_capstyle": "round",
        "svg.hashsalt": "gdanim",  # the same command gives the same bytes
    }
    return defaults | dict(matplotlib.RcParams(ours))


# matplotlib has one set of settings for all threads, so they take turns at drawing.
_DRAWING = threading.RLock()
if hasattr(os, "register_at_fork"):  # a child must not inherit a turn that it can never end
    os.register_at_fork(
        before=_DRAWING.acquire, after_in_parent=_DRAWING.release, after_in_child=_DRAWING.release
    )


@contextmanager
def _applied(ours: dict[Any, Any]) -> Iterator[None]:
    """As `matplotlib.rc_context`, but quick, and it puts back only what it changed.

    Despite their names, `_get` and `_set` are part of matplotlib's stable API.
    """
    current = matplotlib.rcParams
    theirs = {key: current._get(key) for key, value in ours.items() if current._get(key) is not value}
    try:
        for key in theirs:
            current._set(key, ours[key])
        yield
    finally:
        for key, value in theirs.items():
            current._set(key, value)


def for_users_code(theme: Theme) -> AbstractContextManager[None]:
    """Within `styled`: defaults that suit the frame, and $maths$ as matplotlib users know it."""
    return _applied(
        {
            "text.parse_math": True,
            "font.size": 13.5,
            "lines.linewidth": 2.4,
            "lines.color": theme.ink,
            "legend.facecolor": theme.paper,
            "legend.edgecolor": theme.rule,
        }
    )


@contextmanager
def styled(theme: Theme, families: Sequence[str] = ("DejaVu Sans",)) -> Iterator[None]:
    """Draw under matplotlib's defaults and our theme, whatever the user's matplotlibrc says.

    Other threads wait to draw meanwhile, so hold it for one picture at a time.
    """
    with _DRAWING, _applied(_rc_params(theme, tuple(families))), warnings.catch_warnings():
        # Choosing the fonts has already said so, once.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        fonts = logging.getLogger("matplotlib.font_manager")
        quiet = logging.Filter("nothing")  # it reports each font that has no bold, at each size
        fonts.addFilter(quiet)
        try:
            yield
        finally:
            fonts.removeFilter(quiet)
