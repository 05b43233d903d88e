"""Reading a table from a sheet of an xlsx, xls or ods workbook."""

from collections.abc import Collection, Sequence
from typing import IO, Any

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from gdanim.data import limits
from gdanim.data.readers.layout import Layout, Row, sample_of, usual_width
from gdanim.data.table import Cells, Codes, Table, cells_of_objects, listed, quoted, with_witnesses
from gdanim.errors import Doubt, InputError, did_you_mean
from gdanim.settings import ReadSettings


def read_workbook(stream: IO[bytes], source: str, read: ReadSettings, asked: Collection[str]) -> Table:
    try:
        with CalamineWorkbook.from_filelike(stream) as book:
            sheet, rows = _chosen_sheet(book, source, read, asked)
            names = book.sheet_names
    except BaseException as error:
        # A panic in the Rust reader is no Exception, and has no class to import.
        if not isinstance(error, CalamineError | OSError) and type(error).__name__ != "PanicException":
            raise
        raise InputError(f"{source} is damaged, protected by a password, or not a workbook.") from None
    layout = Layout(source, rows, "", asked, limits.MAX_COLUMNS)
    notes: list[str] = []
    if read.sheet is None and len(names) > 1:
        note = f"Read the sheet {quoted(sheet)}; --sheet picks another of {listed(names, 8)}."
        notes.append(Doubt.about("sheet", {name: [name] for name in names}, note))

    def fetch(places: Sequence[int]) -> tuple[dict[int, Cells], Codes]:
        body = layout.body(rows, is_last=True)
        notes.extend(layout.notes())
        places = with_witnesses(layout.with_labels(places), len(body), layout.width)
        columns = {place: cells_of_objects([cells[place] for _, cells in body]) for place in places}
        return columns, np.array([line for line, _ in body], np.int32)

    return Table(source, layout.names, fetch, layout.conventions(rows, read), notes, "row")


def _rows(book: CalamineWorkbook, name: str, source: str, skip: int) -> list[Row]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    limits.check_sheet(source, sheet.height, sheet.width)
    first = sheet.start[0] + 1 if sheet.start else 1
    rows: list[Any] = sheet.to_python(preserve_errors=True)  # or #DIV/0! would pass for an empty cell
    return [(line, cells) for line, cells in enumerate(rows, first) if line > skip]


def _chosen_sheet(
    book: CalamineWorkbook, source: str, read: ReadSettings, asked: Collection[str]
) -> tuple[str, list[Row]]:
    """The sheet asked for; else the first with numbers under the columns asked for; else with any numbers."""
    if read.sheet is not None:
        name = _sheet_named(read.sheet, book.sheet_names, source)
        return name, _rows(book, name, source, read.skip_rows)
    wanted = {name.strip().casefold() for name in asked if not name.strip().isdecimal()}
    best: tuple[tuple[bool, ...], str, list[Row]] = ((), "", [])
    for sheet in book.sheets_metadata:
        rows = _rows(book, sheet.name, source, read.skip_rows)
        sample = sample_of(rows)
        words = {str(cell).strip().casefold() for _, cells in sample for cell in cells}
        is_table = usual_width(sample) > 1 and len(sample) > 1
        merit = (bool(sample), is_table, wanted <= words, sheet.visible == SheetVisibleEnum.Visible)
        if merit > best[0]:
            best = merit, sheet.name, rows
        if all(merit):
            break
    return best[1:]


def _sheet_named(typed: str, names: list[str], source: str) -> str:
    key = typed.strip().casefold()
    for name in names:
        if name.strip().casefold() == key:
            return name
    if key.isdecimal() and 1 <= int(key) <= len(names):
        return names[int(key) - 1]
    raise InputError(f"{source} has no sheet {typed!r}.{did_you_mean(typed, names)} It has {listed(names)}.")
