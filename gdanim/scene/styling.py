"""The matplotlib settings that everything is drawn under."""

import logging
import os
import threading
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import Any

import matplotlib

from gdanim.scene.fonts import Typeface
from gdanim.scene.layout.latex import MATHS_FONT
from gdanim.scene.theme import Theme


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
        "mathtext.fontset": MATHS_FONT,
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
        "lines.solid_joinstyle": "round",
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
            "font.size": 18.0,
            "lines.linewidth": 3.0,
            "lines.color": theme.ink,
            "legend.facecolor": theme.paper,
            "legend.edgecolor": theme.rule,
        }
    )


@contextmanager
def styled(theme: Theme, typeface: Typeface) -> Iterator[None]:
    """Draw under matplotlib's defaults and our theme, whatever the user's matplotlibrc says.

    Other threads wait to draw meanwhile, so hold it for one picture at a time.
    """
    settings = _rc_params(theme, typeface.families)
    with _DRAWING, _applied(settings), typeface.known_to_matplotlib(), warnings.catch_warnings():
        # Choosing the fonts has already said so, once.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        fonts = logging.getLogger("matplotlib.font_manager")
        quiet = logging.Filter("nothing")  # it reports each font that has no bold, at each size
        fonts.addFilter(quiet)
        try:
            yield
        finally:
            fonts.removeFilter(quiet)
