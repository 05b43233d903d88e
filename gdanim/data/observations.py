"""A table's columns as observations: without summary rows, and with missing codes and serial dates read."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from gdanim.data.columns import Column, interpret
from gdanim.data.dates import date_numbering, iso_date
from gdanim.data.missing_codes import holds_code, likely_codes
from gdanim.data.numerals import numeral
from gdanim.data.summaries.labels import labels_of
from gdanim.data.summaries.search import SHORT, find_summaries
from gdanim.data.summaries.statistics import SUM
from gdanim.data.table import Cells, Codes, Table, left_out, quoted
from gdanim.errors import Doubt, InputError

# The columns that are searched for summaries. More would add time, and no certainty.
MOST_WITNESSES, MOST_IN_A_LONG_TABLE = 30, 4


def read_observations(
    table: Table, places: Sequence[int], codes: Sequence[float] | None, *, is_bundled: bool = False
) -> dict[int, Column]:
    """The columns at `places`. `codes` stand for missing cells; None if the user has not said.

    The bundled sets are known to have no summary rows, so they are spared the search.
    """
    cells, lines = table.fetch(places)
    columns = {place: without_codes(table, place, cells[place], lines, codes) for place in cells}
    if not is_bundled and (summaries := _summary_rows(table, places, columns, cells, lines)):
        kept = np.ones(len(lines), dtype=bool)
        kept[summaries] = False
        lines = lines[kept]
        columns.clear()
        columns = {
            place: without_codes(table, place, cells.pop(place).at(kept), lines, codes) for place in places
        }
    return {
        place: _with_numbered_dates(_checked_for_codes(table, columns[place], lines, codes))
        for place in places
    }


def without_codes(
    table: Table, place: int, cells: Cells, lines: Codes, codes: Sequence[float] | None
) -> Column:
    """The column that the cells hold, with each of `codes` as a missing value."""
    if not codes:
        return interpret(table, place, cells, lines)
    # Emptied beforehand, since a code may stand among dates or labels. 9.999 must wait for its decimal mark.
    numerals = map(numeral, cells.words)
    is_code = [bool(number and not number.is_open and set(number[:2]) & set(codes)) for number in numerals]
    words = ["" if found else word for word, found in zip(cells.words, is_code, strict=True)]
    numbers = np.where(holds_code(cells.numbers, () if cells.is_date else codes), np.nan, cells.numbers)
    column = interpret(table, place, cells._replace(numbers=numbers, words=words), lines)
    if column.kind != "number":
        return column
    found = holds_code(column.values, codes)
    column.values[found] = np.nan
    return column._replace(missing=column.missing + int(np.count_nonzero(found)))


def _summary_rows(
    table: Table,
    places: Sequence[int],
    columns: Mapping[int, Column],
    cells: Mapping[int, Cells],
    lines: Codes,
) -> list[int]:
    numbers = [c.values for c in columns.values() if c.kind != "text" and c.missing < len(lines)]
    if len(lines) < 3 or not numbers:
        return []
    if len(numbers) > 2:  # a column that counts the rows counts the summaries too
        numbers = [v for v in numbers if v[1] - v[0] != 1 or (np.diff(v) != 1).any()] or numbers
    half = (MOST_WITNESSES if len(lines) <= SHORT else MOST_IN_A_LONG_TABLE) // 2
    labels = labels_of(((columns[place], cells[place]) for place in cells), len(lines))
    used = [columns[place].values for place in places if columns[place].kind == "number"]
    found = find_summaries(numbers[:half] + numbers[half:][-half:], labels, used)

    def text_of(row: int) -> str:
        return (table.conventions.delimiter or " ").join(cells[place].text(row) for place in sorted(cells))

    if found.doubts:
        row = min(found.doubts)
        raise InputError(f"{table.where(lines[row])} ({quoted(text_of(row))}) {found.doubts[row]}")
    by_reason = defaultdict(list)
    for row, statistic in sorted(found.rows.items()):
        by_reason["as a total" if statistic == SUM else "as a statistic"].append(row)
    for reason, rows in by_reason.items():
        first = f"{table.line_word} {lines[rows[0]]}"
        table.notes.append(left_out(first, text_of(rows[0]), len(rows), f"{reason} of other rows"))
    return list(found.rows)


def _checked_for_codes(table: Table, column: Column, lines: Codes, given: Sequence[float] | None) -> Column:
    """The column, with a problem if it holds what looks like a code. `--missing none` says it does not."""
    if column.kind != "number" or column.problem or given == () or not (codes := likely_codes(column.values)):
        return column
    found = holds_code(column.values, codes)
    row = int(found.argmax())
    typed = [f"{code:.15g}" for code in (*(given or ()), *codes)]
    options = " ".join(f"--missing {code}" for code in typed)
    otherwise = "empty the cells that hold codes, and give" if given else "give"
    answers = {"It stands for a missing cell": typed} | ({} if given else {"It is a real value": ["none"]})
    problem = Doubt.about(
        "missing",
        answers,
        f"{table.where(lines[row], column.name)}: {column.values[row]:.7g} is far from the other values, and "
        f"looks like a code for a missing one. If it is, give {options}; if not, {otherwise} --missing none.",
    )
    return column._replace(values=np.where(found, np.nan, column.values), problem=problem)


def _with_numbered_dates(column: Column) -> Column:
    numbering = column.kind == "number" and date_numbering(column.name, column.values)
    if not numbering:
        return column
    days = numbering.days(column.values)
    row = int(np.isnan(days).argmin())
    note = (
        f"{quoted(column.name)} is read as dates: {column.values[row]:.15g} is {iso_date(days[row])}. "
        "To keep the numbers, change its heading."
    )
    writing = column.writing._replace(numbering=numbering.name)
    return column._replace(kind="date", values=days, notes=(*column.notes, note), writing=writing)
