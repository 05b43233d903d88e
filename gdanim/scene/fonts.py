"""Choosing fonts that can draw the user's words."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from gdanim.errors import GdanimWarning, InputError, did_you_mean
from gdanim.files import resolved
from gdanim.settings import FONT_SUFFIXES

BUNDLED = "DejaVu Sans"


def _installed() -> Iterator[font_manager.FontEntry]:
    """The fonts that matplotlib knows, plain ones first; then those installed since it made its list."""
    known = font_manager.fontManager.ttflist
    yield from sorted(
        known,
        key=lambda font: (font.style != "normal", font.weight != 400, "Sans" not in font.name, font.name),
    )
    count = len(known)
    for path in sorted(set(font_manager.findSystemFonts()) - {font.fname for font in known}):
        with suppress(OSError, RuntimeError):
            font_manager.fontManager.addfont(path)
    yield from known[count:]


def _family(font: str) -> str:
    if font.lower().endswith(FONT_SUFFIXES):
        try:
            path = str(resolved(font))
            font_manager.fontManager.addfont(path)
            return FT2Font(path).family_name
        except (OSError, RuntimeError):
            raise InputError(f"--font: {font} is not a font file that can be read.") from None
    for entry in _installed():
        if entry.name.lower() == font.strip().lower():
            return entry.name
    names = font_manager.get_font_names()
    raise InputError(f"--font: no font named {font!r} is installed.{did_you_mean(font, names)}")


def _lacking(path: str, characters: set[str]) -> set[str]:
    font = font_manager.get_font(path)
    return {character for character in characters if not font.get_char_index(ord(character))}


def families_for(texts: Iterable[str], font: str | None = None) -> list[str]:
    """The user's font, the bundled one, and installed ones for whatever those two lack."""
    families = [_family(font), BUNDLED] if font else [BUNDLED]
    missing = {character for text in texts for character in text if character.isprintable()}
    for family in families:
        missing = _lacking(font_manager.findfont(font_manager.FontProperties(family=[family])), missing)
    covers: dict[str, set[str]] = {}
    for entry in _installed() if missing else ():
        if (
            entry.name not in covers
            and not entry.name.startswith("Last Resort")
            and Path(entry.fname).exists()
        ):
            covers[entry.name] = missing - _lacking(entry.fname, missing)
    # The font that covers most comes first, so that a word is not set in several.
    while covers and (
        covered := missing & covers[best := max(covers, key=lambda n: len(covers[n] & missing))]
    ):
        families.append(best)
        missing -= covered
    if missing:
        warnings.warn(
            f"No installed font can draw {''.join(sorted(missing))[:12]}. Install the Noto font for that "
            "script (for Chinese, Japanese and Korean on Debian or Ubuntu, fonts-noto-cjk), or name a "
            "font file with --font.",
            GdanimWarning,
            stacklevel=2,
        )
    return families
