import io
from datetime import date

import openpyxl
import pytest
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

from gdanim.data import limits
from gdanim.errors import InputError

ROWS = [
    ["Sales by size"],
    [],
    ["", "size", "price"],
    ["a", 1.5, 1200],
    ["b", 2.125, "NA"],
    [],
    ["c", "3.5", 7],
    ["Total", 7.125, 1207],
]


def saved(book):
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def xlsx(sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book)


def xls(sheets):
    book = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for line, row in enumerate(rows):
            for place, cell in enumerate(row):
                sheet.write(line, place, cell)
    return saved(book)


def ods(sheets, repeats=1):
    book = OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        book.spreadsheet.addElement(sheet := Table(name=name))
        for row in rows:
            sheet.addElement(line := TableRow(numberrowsrepeated=repeats))
            for value in row or [""]:
                kind = (
                    {"valuetype": "string"}
                    if isinstance(value, str)
                    else {"valuetype": "float", "value": value}
                )
                line.addElement(cell := TableCell(numbercolumnsrepeated=min(repeats, 1000), **kind))
                cell.addElement(P(text=str(value)))
    return saved(book)


@pytest.mark.parametrize("write", [xlsx, xls, ods])
def test_the_table_is_found_among_sheets_and_titles(load, write):
    content = write({"Empty": [], "About": [["Read me"]], "Data": ROWS, "More": [["u", "v"], [1, 2], [3, 5]]})
    data = load(content)
    assert (data.x.tolist(), data.y.tolist(), data.rows_dropped) == ([[1.5], [3.5]], [1200, 7], 1)
    assert "sheet 'Data'" in data.notes[0] and "row 8 ('Total 7.125 1207') as a total" in " ".join(data.notes)
    for other in (load(content, sheet="more"), load(content, sheet="4"), load(content, "u", "v")):
        assert other.y.tolist() == [2, 5]
    with pytest.raises(InputError, match=r"no sheet 'Date'. Did you mean 'Data'"):
        load(content, sheet="Date")


def test_dates_booleans_and_errors_keep_their_meaning(load):
    rows = [["day", "rain", "mm"], [date(1970, 1, 11), True, 1], [date(1970, 2, 1), False, "#N/A"]]
    data = load(xlsx({"a": rows}), "day", "rain")
    assert (data.x.tolist(), data.y.tolist(), data.features[0].is_date) == ([[10], [31]], [1, 0], True)
    rows += [[date(1970, 3, 1), True, "#DIV/0!"], [date(1970, 4, 1), True, 2]]
    with pytest.raises(InputError, match="row 4, column 'mm': '#DIV/0!' is not a number"):
        load(xlsx({"a": rows}), "day", "mm")


@pytest.mark.parametrize("write", [xlsx, xls, ods])
def test_a_damaged_or_empty_workbook_is_refused(load, write):
    content = write({"Data": ROWS})
    with pytest.raises(InputError, match="damaged"):
        load(content[: len(content) // 4])
    with pytest.raises(InputError, match="is empty"):
        load(write({"Data": []}))


def test_a_small_workbook_that_unpacks_to_a_huge_one_is_refused(load, monkeypatch):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["CC1000000"] = 1
    for content in (saved(book), ods({"a": [[1]]}, repeats=90_000)):
        with pytest.raises(InputError, match="cells, up to"):
            load(content)
    content = xlsx({"a": [[1, 2]] * 2000})
    monkeypatch.setattr(limits, "MAX_WHOLE_BYTES", 2 * len(content))
    with pytest.raises(InputError, match="bytes when unpacked"):
        load(content)


def test_formatting_far_from_the_table_does_not_count(load):
    book = openpyxl.Workbook()
    book.active.append([1, 2])
    book.active.append([3, 5])
    book.active["XFD1000000"].number_format = "0.00"
    assert load(saved(book)).y.tolist() == [2, 5]
