"""Choosing fonts that can draw the user's words."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import font_source_sans_pro
from matplotlib import font_manager
from matplotlib.font_manager import FontEntry
from matplotlib.ft2font import FT2Font

from gdanim import words
from gdanim.errors import GdanimWarning, InputError, did_you_mean
from gdanim.files import resolved
from gdanim.settings import FONT_SUFFIXES

SOURCE_SANS = {  # by weight
    400: Path(font_source_sans_pro.font_directory, "SourceSansPro-Regular.ttf"),
    600: Path(font_source_sans_pro.font_directory, "SourceSansPro-Semibold.ttf"),
}
CHINESE = Path(words.__file__).with_name("chinese") / "NotoSansSC-subset.otf"
SYMBOLS = "DejaVu Sans"  # comes with matplotlib, and has what Source Sans lacks, such as ∇


@dataclass(frozen=True)
class Typeface:
    """Families to take each character from, in turn."""

    families: tuple[str, ...] = ()
    files: tuple[FontEntry, ...] = ()  # of the families that matplotlib does not know

    def __add__(self, other: "Typeface") -> "Typeface":
        return Typeface(self.families + other.families, self.files + other.files)

    @contextmanager
    def known_to_matplotlib(self) -> Iterator[None]:
        """For the block alone, so that the user's own plots see the fonts that they always did."""
        manager = font_manager.fontManager
        known = manager.ttflist
        manager.ttflist = [*self.files, *known]
        try:
            yield
        finally:
            manager.ttflist = known


def _in_files(plain: Path, bold: Path | None = None) -> Typeface:
    """matplotlib remembers its look-ups by name, so the family gets a name that no other file has."""
    name = f"gdanim {plain}"
    entry = FontEntry(fname=str(plain), name=name, size="scalable")
    return Typeface((name,), (entry, replace(entry, fname=str(bold or plain), weight="bold")))


@cache
def usual_typeface() -> Typeface:
    return _in_files(*SOURCE_SANS.values()) + Typeface((SYMBOLS,))


def _installed() -> Iterator[tuple[str, str, Typeface]]:
    """Each font's name and file. First those that matplotlib knows, then any installed since it looked."""
    known = font_manager.fontManager.ttflist
    for font in sorted(known, key=_plain_first):
        if not font.name.startswith("Last Resort") and Path(font.fname).exists():
            yield font.name, font.fname, Typeface((font.name,))
    for path in sorted(set(font_manager.findSystemFonts()) - {font.fname for font in known}):
        with suppress(OSError, RuntimeError):
            yield FT2Font(path).family_name, path, _in_files(Path(path))


def _plain_first(font: FontEntry) -> tuple[object, ...]:
    return font.style != "normal", font.weight != 400, "Sans" not in font.name, font.name


def _chosen(font: str) -> Typeface:
    if font.lower().endswith(FONT_SUFFIXES):
        try:
            path = resolved(font)
            FT2Font(str(path))
        except (OSError, RuntimeError):
            raise InputError(f"--font: {font} is not a font file that can be read.") from None
        return _in_files(path)
    wanted = font.strip().lower()
    if wanted == "source sans pro":
        return Typeface()
    for name, _, typeface in _installed():
        if name.lower() == wanted:
            return typeface
    names = font_manager.get_font_names()
    raise InputError(f"--font: no font named {font!r} is installed.{did_you_mean(font, names)}")


def _lacking(path: str, characters: set[str]) -> set[str]:
    font = font_manager.get_font(path)
    return {character for character in characters if not font.get_char_index(ord(character))}


def typeface_for(texts: Iterable[str], font: str | None = None, language: str = "en") -> Typeface:
    """The user's font, the usual ones, and others for whatever those lack."""
    typeface = (_chosen(font) if font else Typeface()) + usual_typeface()
    missing = set(filter(str.isprintable, set("".join(texts))))
    with typeface.known_to_matplotlib():
        for family in typeface.families:
            missing = _lacking(font_manager.findfont(font_manager.FontProperties(family=[family])), missing)
    covers = _covering(missing, prefers_ours=language == "zh") if missing else {}
    # The font that covers most comes first, so that a word is not set in several.
    while covers:
        best = max(covers, key=lambda each: len(covers[each] & missing))
        if not covers[best] & missing:
            break
        typeface += best
        missing -= covers[best]
    if missing:
        warnings.warn(
            f"No installed font can draw {''.join(sorted(missing))[:12]}. Install the Noto font for that "
            "script (for Japanese and Korean on Debian or Ubuntu, fonts-noto-cjk), or name a "
            "font file with --font.",
            GdanimWarning,
            stacklevel=2,
        )
    return typeface


def _covering(characters: set[str], prefers_ours: bool) -> dict[Typeface, set[str]]:
    """What each font has of them, best first. Ours has Chinese shapes, which are wrong for Japanese."""
    ours = {_in_files(CHINESE): characters - _lacking(str(CHINESE), characters)}
    if prefers_ours and characters in ours.values():
        return ours
    theirs: dict[Typeface, set[str]] = {}
    for _, path, typeface in _installed():
        if typeface not in theirs:
            theirs[typeface] = characters - _lacking(path, characters)
    return theirs | ours
