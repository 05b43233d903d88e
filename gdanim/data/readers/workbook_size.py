"""Refusing, before it is unpacked, an xlsx or ods file that would fill the memory."""

import re
import zipfile
import zlib
from typing import IO
from xml.parsers import expat

from gdanim.data import limits
from gdanim.errors import InputError

# A cell with a style and no value closes itself, or is closed at once.
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>(?!\s*</)')


def check_workbook_size(stream: IO[bytes], source: str) -> None:
    try:
        with zipfile.ZipFile(stream) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            limits.check(source, unpacked, limits.MAX_WHOLE_BYTES, "bytes when unpacked")
            for name in archive.namelist():
                if name == "content.xml":
                    _OdsExtent(source).measure(archive.open(name))
                elif re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                    _check_xlsx_sheet(archive.open(name), source)
    except (zipfile.BadZipFile, zlib.error, expat.ExpatError, EOFError, RuntimeError, UnicodeError):
        raise InputError(f"{source} is a damaged workbook. Save or download it again.") from None
    stream.seek(0)


def _check_xlsx_sheet(sheet: IO[bytes], source: str) -> None:
    height = width = 0
    while chunk := sheet.read(1 << 22):
        if cells := _FILLED_CELL.findall(chunk):
            letters = max({column for column, _ in cells}, key=lambda column: (len(column), column))
            width = max(width, sum((code - 64) * 26**power for power, code in enumerate(reversed(letters))))
            height = max(height, int(cells[-1][1]))
            limits.check_sheet(source, height, width)


class _OdsExtent:
    """Follows a sheet's far corner. In ods a few bytes can repeat a row or a cell a million times."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.row = self.column = self.width = 0

    def measure(self, content: IO[bytes]) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._enter
        parser.ParseFile(content)

    def _enter(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.row = self.width = 0
        elif tag == "table:table-row":
            self.row += _repeats(attributes, "rows")
            self.column = 0
        elif tag.endswith("table-cell"):
            self.column += _repeats(attributes, "columns")
            if "office:value-type" in attributes:
                self.width = max(self.width, self.column)
                limits.check_sheet(self.source, self.row, self.width)


def _repeats(attributes: dict[str, str], what: str) -> int:
    count = attributes.get(f"table:number-{what}-repeated", "")
    return int(count[:18]) if count.isdecimal() else 1
