"""Writes gdanim/keywords.py from the settings, so that editors know the API's keywords.

Run it after changing an option; a test fails until you do.
"""

import subprocess
import sys
from pathlib import Path

from gdanim import settings

TARGET = Path(__file__).parents[1] / "gdanim" / "keywords.py"
OPENING = '''"""The API's typed keywords. tools/make_keywords.py writes this file from settings.py."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, TypedDict

from numpy.typing import ArrayLike

from gdanim.descent.optimizers.from_function import Rule
from gdanim.descent.optimizers.optimizer import Optimizer
from gdanim.files import PathLike
from gdanim.models.losses.loss import Loss
from gdanim.models.model import Model
from gdanim.scene.panels.base import Panel
'''
# Each TypedDict: its options, those that a list makes a race of, and names that the function has itself.
KEYWORDS = {
    "FitOptions": (settings.TABLE_OPTIONS, [], []),
    "LandscapeOptions": (settings.LANDSCAPE_OPTIONS, [], ["start"]),
    "RaceOptions": (settings.TABLE_OPTIONS, settings.RACE_SHORTHANDS, []),
    "ReplayOptions": (settings.REPLAY_OPTIONS, [], []),
    "ExploreOptions": (settings.EXPLORE_OPTIONS, [], []),
    "PictureOptions": (settings.PICTURE_OPTIONS, [], []),
}


def type_of(name):
    """What may be passed: the option's own word on that, or its choices, or the type that it is kept as."""
    option = settings.OPTIONS[name]
    if option.metadata["accepts"]:
        return option.metadata["accepts"]
    if choices := getattr(option.metadata["parse"], "choices", None):
        return f"Literal{list(choices)}"
    kind = option.type.__name__ if isinstance(option.type, type) else str(option.type)
    return kind.removesuffix(" | None")


def typed_dict(title, names, raced, taken):
    lines = [f"class {title}(TypedDict, total=False):"]
    for name in names:
        kind = type_of(name)
        kind += f" | Sequence[{kind}]" if name in raced else ""
        others = [other for other, main in (settings.SYNONYMS | settings.OPPOSITES).items() if main == name]
        lines += [f"    {spelling}: {kind} | None" for spelling in (name, *others) if spelling not in taken]
    return "\n".join(lines)


def source():
    text = "\n\n".join([OPENING, *(typed_dict(title, *parts) for title, parts in KEYWORDS.items())])
    return text + "\n"


if __name__ == "__main__":
    TARGET.write_text(source(), encoding="utf-8")
    subprocess.run([sys.executable, "-m", "ruff", "format", "--quiet", TARGET], check=True)
