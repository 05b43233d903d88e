"""The pictures' typefaces, cut down to the letters that a page uses, so that its text matches them."""

import base64
import io
import string
from functools import lru_cache
from pathlib import Path

FAMILY, CHINESE_FAMILY = "gdanim sans", "gdanim chinese"  # as the style sheets call them
UNUSED_TABLES = ["GPOS", "GSUB", "GDEF", "BASE", "DSIG", "SVG "]


@lru_cache(16)
def _face(family: str, weight: int, path: Path, letters: frozenset[str]) -> str:
    from fontTools import subset
    from fontTools.ttLib import TTFont

    subsetter = subset.Subsetter(subset.Options(hinting=False, drop_tables=[]))
    subsetter.populate(unicodes=map(ord, letters))
    with TTFont(path, recalcTimestamp=False) as font:
        for table in set(UNUSED_TABLES) & set(font.keys()):
            del font[table]  # or the subsetter would read it first, which is most of the work
        subsetter.subset(font)
        font.flavor = "woff"
        font.save(file := io.BytesIO())
    address = f"data:font/woff;base64,{base64.b64encode(file.getvalue()).decode()}"
    return f'@font-face {{ font-family: "{family}"; font-weight: {weight}; src: url({address}) }}'


def font_faces(text: str, language: str) -> str:
    """As CSS. The browser finds any letter that they lack in a font of its own."""
    from gdanim.scene.fonts import CHINESE, SOURCE_SANS  # loads matplotlib

    letters = frozenset(text + string.printable)
    faces = [_face(FAMILY, weight, path, letters) for weight, path in SOURCE_SANS.items()]
    if language == "zh":
        faces.append(_face(CHINESE_FAMILY, 400, CHINESE, letters))
    return "\n".join(faces)
