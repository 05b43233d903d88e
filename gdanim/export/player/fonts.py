"""The pictures' typeface, cut down to the letters that a page uses, so that its text matches them."""

import base64
import io
import string
from functools import lru_cache

FAMILY = "gdanim sans"  # as the style sheets call it
FILES = {400: "SourceSansPro", 600: "SourceSansProSemibold"}  # by weight
UNUSED_TABLES = ["GPOS", "GSUB", "GDEF", "BASE", "DSIG", "SVG "]


@lru_cache(16)
def _woff(name: str, letters: frozenset[str]) -> str:
    from font_source_sans_pro import font_files_ttf
    from fontTools import subset
    from fontTools.ttLib import TTFont

    subsetter = subset.Subsetter(subset.Options(hinting=False, drop_tables=UNUSED_TABLES))
    subsetter.populate(text="".join(letters))
    with TTFont(font_files_ttf[name], recalcTimestamp=False) as font:
        subsetter.subset(font)
        font.flavor = "woff"
        font.save(file := io.BytesIO())
    return base64.b64encode(file.getvalue()).decode()


def font_faces(text: str) -> str:
    """As CSS. The browser finds any letter that the typeface lacks in a font of its own."""
    letters = frozenset(text + string.printable)
    return "\n".join(
        f'@font-face {{ font-family: "{FAMILY}"; font-weight: {weight}; '
        f"src: url(data:font/woff;base64,{_woff(name, letters)}) }}"
        for weight, name in FILES.items()
    )
