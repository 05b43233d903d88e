"""Writes gdanim/words/chinese/NotoSansSC-subset.otf, so that Chinese needs no installed font.

    apt-get download fonts-noto-cjk && dpkg -x fonts-noto-cjk_*.deb noto
    python tools/make_chinese_font.py noto/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc

Run it after adding a rare character to the Chinese catalogue; a test fails until you do. The font's
licence, OFL.txt, allows a subset to be bundled if it keeps its copyright notice and that licence.
"""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTCollection

from gdanim.words.languages import picture_entries

TARGET = Path(__file__).parents[1] / "gdanim" / "words" / "chinese" / "NotoSansSC-subset.otf"
SOURCE_FAMILY = "Noto Sans CJK SC"
# A name of its own keeps the subset from being taken for the whole font, where that is installed.
FAMILY, POSTSCRIPT_NAME = "gdanim Sans SC", "gdanimSansSC-Regular"
NAMES = {1: FAMILY, 3: POSTSCRIPT_NAME, 4: FAMILY, 6: POSTSCRIPT_NAME}  # by OpenType's name ID
PUNCTUATION = [*range(0x3000, 0x3020), *range(0xFF01, 0xFF5F), *range(0xFFE0, 0xFFE6), *map(ord, "·—‘’“”…")]


def common_characters():
    """The 3,755 of GB2312's first level, which fill its rows 16 to 55."""
    cells = (bytes([0xA0 + row, 0xA0 + place]) for row in range(16, 56) for place in range(1, 95))
    return {cell.decode("gb2312") for cell in cells if cell <= b"\xd7\xf9"}


def main(source):
    fonts = TTCollection(source, recalcTimestamp=False).fonts
    font = next(font for font in fonts if font["name"].getDebugName(1) == SOURCE_FAMILY)
    characters = common_characters() | set("".join(picture_entries("zh").values()))
    subsetter = subset.Subsetter(subset.Options(layout_features=[], hinting=False, name_IDs=["*"]))
    subsetter.populate(unicodes=[*map(ord, characters), *PUNCTUATION, *range(0x20, 0x7F)])
    subsetter.subset(font)
    for record in font["name"].names:
        record.string = NAMES.get(record.nameID, record.string)
    outlines = font["CFF "].cff
    outlines.fontNames = [POSTSCRIPT_NAME]
    outlines.topDictIndex[0].FamilyName = outlines.topDictIndex[0].FullName = FAMILY
    font.save(TARGET)


if __name__ == "__main__":
    main(sys.argv[1])
