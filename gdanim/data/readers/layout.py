"""Finding the header and the data among a file's rows, for text and workbooks alike."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from itertools import pairwise, zip_longest
from typing import Any

from gdanim.data import limits
from gdanim.data.dates import fiscal_year, moment
from gdanim.data.numerals import is_missing, numeral, proven_mark
from gdanim.data.table import Conventions, and_more, left_out
from gdanim.errors import InputError
from gdanim.settings import ReadSettings

Row = tuple[int, list[Any]]  # a line number and its cells: text, or a workbook's values
SAMPLE_ROWS, SAMPLE_CELLS = 300, 9_000
MOST_HEADER_ROWS = 4
VALUE, TEXT, GAP = "value", "text", "gap"

# Words that a comment has and a list of names has not.
_PROSE = re.compile(
    r"(?i)(?<!\S)(the|by|of|from|for|with|in|on|at|to|and|is|are|was|this|my|our|data|results|[a-z]{4,}ed"
    r"|von|der|und|mit|de|du|la|le|par|por|con|di)(?!\S)|[a-z]{4}[.!:]$"
)
_NUMBER_OR_COLOUR = re.compile(r"(?i)#(\d.*|[0-9a-f]{3}|[0-9a-f]{6}|[0-9a-f]{8})").fullmatch
_NOTE = r"(?i)[*†©]|(data )?(sources?|notes?|quelle|fuente)\b|(generated|exported|updated|copyright)\b"
_ORDINAL_OR_MONTH = re.compile(r"\d+\.|(0[1-9]|1[0-2])\.(19|20)\d\d").fullmatch  # no proof of a decimal point
_UNIT = r"[(\[].*[)\]]|[^\w]*|°.|[kcmµ]?(m|g|s|l|W|Pa|Hz)[23²³]?(/\w+)?|units?|lbs?|in|ft|h|years|USD|EUR"


@lru_cache(maxsize=4096)
def kind_of(cell: Any) -> str:
    word = str(cell).strip()
    if is_missing(word):
        return GAP
    return VALUE if numeral(word) or moment(word) or fiscal_year(word) else TEXT


def _words(cells: Sequence[Any]) -> list[str]:
    """A row's cells as text, without the empty ones at its end."""
    words = [f"{cell:.15g}" if isinstance(cell, float) else str(cell).strip() for cell in cells]
    while words and not words[-1]:
        words.pop()
    return words


def _filled_rightward(names: list[str]) -> list[str]:
    filled = names[:1]
    for name in names[1:]:
        filled.append(name or filled[-1])
    return filled


def _is_comment(cells: Sequence[Any]) -> bool:
    word = str(cells[0]).strip()
    # #DIV/0! and ##### are a spreadsheet's failed cells.
    is_marked = word.startswith(("#", "//", "% ")) and kind_of(word) == TEXT
    return is_marked and not (len(cells) > 1 and re.fullmatch(r"#[A-Z/0]+[!?]|#{3,}", word))


def _with_values(rows: Sequence[Row]) -> list[list[Any]]:
    """The rows that hold a number or date. Comments count if there is nothing else: #1001 is a label."""
    valued = [cells for _, cells in rows if VALUE in map(kind_of, map(str, cells))]
    plain = [cells for cells in valued if not _is_comment(cells)]
    return plain if len(plain) > 1 else [cells for cells in valued if " " not in str(cells[0])] or plain


def usual_width(rows: Sequence[Row]) -> int:
    """The commonest number of cells in the rows that hold a number or date; 0 if none does."""
    widths = Counter(map(len, _with_values(rows)))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def sample_of(rows: Sequence[Row]) -> list[Row]:
    """The first rows that are not empty; fewer of them when they are wide."""
    sample, count, size = [], 0, 0
    for row in rows:
        if any(str(cell).strip() for cell in row[1]):
            sample.append(row)
            if not str(row[1][0]).startswith("# "):  # a long preamble must not use up the sample
                count, size = count + 1, size + len(row[1])
            if count >= SAMPLE_ROWS or (size > SAMPLE_CELLS and count >= 20):
                break
    return sample


def _merit(names: list[str], row: Row, data_line: int, asked: set[str]) -> tuple[int, ...]:
    """Ranks the rows that could be the header."""
    named = len(asked & {name.casefold() for name in names})
    is_units = all(re.fullmatch(_UNIT, name) for name in names)
    return named, not _is_comment(row[1]), row[0] <= data_line, not is_units, len(set(names[1:]) - {""})


class Layout:
    """A table's shape, learnt from its first rows. `asked` are column names that the user has typed."""

    def __init__(
        self, source: str, rows: Sequence[Row], delimiter: str, asked: Collection[str], widest: int
    ) -> None:
        self.source, self.delimiter = source, delimiter
        self.line_word = "line" if delimiter else "row"
        self._is_spaced = delimiter.startswith(" ")
        self._left_out: dict[str, list[Row]] = {}
        self._short_lines: dict[int, list[int]] = {}  # by their number of cells
        self._remarks: list[str] = []
        self._asked = {name.strip().casefold() for name in asked if kind_of(name) == TEXT}
        sample = sample_of(rows)
        if not sample:
            raise InputError(f"{source} is empty.")
        self.width = usual_width(sample) or max(len(cells) for _, cells in sample)
        limits.check(source, self.width, widest, "columns")
        self.numeric = self._numeric_places(sample)
        valued = [cells for _, cells in sample if len(cells) == self.width and self._kinds(cells)[VALUE]]
        self._labels_have_marks = 2 * sum(map(_is_comment, valued)) > len(valued)
        self.header: list[str] = []
        self._stacked: list[list[str]] = []  # the header's rows, from the top
        self.start = self._find_start(sample)
        self.width = max(self.width, len(self.header))
        limits.check(source, self.width, widest, "columns")
        self.names = [" ".join(name.split()) for name in self._stacked_names()]
        # Where rows often lack their last cell, or that is a remark, a short row is no sign of a lost one.
        gaps = [line for line, cells in sample if line >= self.start and len(_words(cells)) < self.width]
        self._ends_are_optional = self.width - 1 not in self.numeric or len(gaps) > 1

    def _numeric_places(self, sample: Sequence[Row]) -> list[int]:
        full = [cells for cells in _with_values(sample) if len(cells) == self.width][-40:]
        tallies = [Counter(map(kind_of, map(str, column))) for column in zip(*full, strict=True)]
        return [place for place, tally in enumerate(tallies) if tally[VALUE] >= max(1, tally[TEXT])]

    def _kinds(self, cells: Sequence[Any]) -> Counter[str]:
        """What a row holds in the columns of numbers."""
        return Counter(kind_of(str(cells[place])) for place in self.numeric if place < len(cells))

    def _is_data(self, cells: Sequence[Any]) -> bool:
        return not self._is_aside(cells) and 2 * self._kinds(cells)[VALUE] > len(self.numeric)

    def _find_start(self, sample: Sequence[Row]) -> int:
        """Set the header, and return the first line of data."""
        if not self.numeric:
            self.header = _words(sample[0][1])
            return sample[0][0] + 1
        # One row of numbers may stand above the header: some publishers put the table's size there.
        data = [at for at, (_, cells) in enumerate(sample) if self._is_data(cells)]
        top = sample[: data[1]] if len(data) > 1 else sample[: data[0] + 1] if data else sample[:1]
        below = sample[len(top) :]
        headers = {at: names for at, row in enumerate(top) if (names := self._as_header(row[1], below))}
        if headers:
            data_line = sample[data[0] if data else -1][0]
            at = max(headers, key=lambda at: (*_merit(headers[at], top[at], data_line, self._asked), at))
            if self._names_the_index(sample[at + 1 : at + 2]) and at - 1 in headers:
                at -= 1  # the first of several levels names the quantity
            self.header = headers[at]
            self._remark_on_header(top[at])
            first = at + 1
            while first < len(sample) - 1 and self._continues_header(sample[first][1], first - at):
                first += 1
            above = [row for row in top[max(at - 2, 0) : at] if self._groups_columns(row, top[at][0])]
            self._stacked = [*(_words(row[1]) for row in above), self.header]
            self._stacked += [_words(cells) for _, cells in sample[at + 1 : first]]
            self._left_out["as units or more of the header"] = list(sample[at + 1 : first])
        else:
            at = first = next((at for at, row in enumerate(top) if self._may_open_data(row[1])), len(top))
            if 0 < at < len(sample):
                self._check_is_title(sample[at - 1], sample[at])
        self._left_out["above the table"] = list(sample[:at])
        return sample[first - 1][0] + 1 if first else 0

    def _continues_header(self, cells: Sequence[Any], depth: int) -> bool:
        """Whether a row under the header holds units, a second level of names, or the name of the index."""
        kinds, words = self._kinds(cells), _words(cells)
        if kinds[VALUE] or _is_comment(cells) or depth > MOST_HEADER_ROWS:
            return False
        if len(words) == 1 and (depth > 1 or not self.header[0] or words[0].casefold() in self._asked):
            return kind_of(words[0]) == TEXT and (kinds[TEXT] > 0 or depth > 1)
        return kinds[TEXT] > 1 or (kinds[TEXT] > 0 and all(re.fullmatch(_UNIT, word) for word in words))

    def _names_the_index(self, rows: Sequence[Row]) -> bool:
        """Whether the row is the last of a header that pandas wrote with several levels."""
        return any(
            len(cells) == self.width and len(_words(cells)) == 1 and self._kinds(cells)[TEXT]
            for _, cells in rows
        )

    def _groups_columns(self, row: Row, header_line: int) -> bool:
        """Whether a row just above the header is an upper level of names, and not a title."""
        is_close = header_line - row[0] <= 2 and not (self._is_spaced or _is_comment(row[1]))
        return is_close and len(row[1]) == self.width and any(_words(row[1])[1:])

    def _stacked_names(self) -> list[str]:
        """One name for each column, from a header of any number of rows."""
        header, *levels = (
            [*words[: self.width], *[""] * (self.width - len(words))]
            for words in (self.header, *self._stacked)
        )
        if len(levels) < 2:
            return header
        wanted = self._asked - {name.casefold() for name in header}
        names = []
        for place, name in enumerate(header):
            others = [level[place] for level in levels if level[place]]
            asked = [other for other in others if other.casefold() in wanted]
            names.append((asked or [name or "".join(others[-1:])])[-1])
        if self._stacked[-1] is not self.header and len(self._stacked[-1]) == 1 and names[0] == header[0]:
            names[0] = levels[-1][0]  # pandas puts the name of the index on a row of its own
        # Repeated names are told apart by all their levels. A merged cell is written once, at its left.
        uses = Counter(names)
        merged = [_filled_rightward(level) for level in levels[:-1]]
        in_full = [" ".join(filter(None, parts)) for parts in zip(*merged, levels[-1], strict=True)]
        return [full if name and uses[name] > 1 else name for name, full in zip(names, in_full, strict=True)]

    def _remark_on_header(self, row: Row) -> None:
        where = f"{self.line_word} {row[0]}"
        if len(self.header) > len(row[1]):
            self._remarks.append(
                f"The header in {where} is one name short, so column 1 is taken as row names."
            )
        elif not self._kinds(self.header)[TEXT] and not self._asked:
            self._remarks.append(f"The numbers in {where} are taken as the columns' names.")

    def _as_header(self, cells: Sequence[Any], below: Sequence[Row]) -> list[str] | None:
        names = _words(cells)
        is_name = not self._is_spaced and re.fullmatch(r"#|# of .*|%.*", names[0])
        if _is_comment(cells) and not (is_name or names[0].casefold() in self._asked):
            names[0] = names[0].lstrip("#/% ")  # numpy.savetxt writes its header as a comment
            names = names if names[0] else names[1:]
            if len(names) != self.width or names[0].endswith(":"):  # Octave writes "# rows: 2"
                return None
            is_prose = self._is_spaced and _PROSE.search(" ".join(names))
            if is_prose and self._asked.isdisjoint(name.casefold() for name in names):
                return None
        elif len(cells) == self.width - 1 == len(names) and self._has_row_names(below):
            names.insert(0, "")
        if self._is_spaced and len(names) != self.width:
            return None
        kinds = self._kinds(names)
        filled = max((len(_words(row[1])) for row in below[:20]), default=self.width)
        reaches_end = len(names) >= filled or (len(cells) >= self.width and kinds[TEXT] > 1)
        is_asked_for = not self._asked.isdisjoint(name.casefold() for name in names)
        if reaches_end and (kinds[TEXT] > kinds[VALUE] or is_asked_for):
            return names
        return names if reaches_end and self._are_numbered_names(names, below) else None

    def _has_row_names(self, below: Sequence[Row]) -> bool:
        """Whether rows open with a name or count that the header passes over, as R and pandas print them."""
        rows = [cells for _, cells in below[:20] if len(cells) == self.width]
        firsts = [str(cells[0]).strip() for cells in rows]
        if self.width < 3 or not any(str(cells[-1]).strip() for cells in rows):
            return False
        if all(first.isdecimal() and len(first) < 10 for first in firsts):
            steps = [int(b) - int(a) for a, b in pairwise(firsts)]
            if self._is_spaced:  # rows may have been filtered or sorted
                return len(set(firsts)) == len(firsts)
            # 1,52,5 under two names may as well be 1 and 52,5.
            splits_decimals = self.delimiter == "," and all(
                str(c).strip().isdecimal() for r in rows for c in r[-2:]
            )
            return int(firsts[0]) < 10 and all(step == 1 for step in steps) and not splits_decimals
        return self._is_spaced and 0 not in self.numeric

    def _are_numbered_names(self, names: list[str], below: Sequence[Row]) -> bool:
        """Whether a row's numbers are years, or pandas' 0, 1, 2, above columns of something else."""
        places = [place for place in self.numeric if place < len(names) and kind_of(names[place]) == VALUE]
        numbers = [names[place] for place in places]
        under = [[_words([cells[p]]) for _, cells in below[:20] if p < len(cells)] for p in places]
        columns = [[word for words in column for word in words] for column in under]
        if not numbers or not all(columns):
            return False
        if numbers == [str(count) for count in range(len(numbers))]:
            has_index = not names[0] and self._has_row_names(below)
            stands_out = len(numbers) > 1 and not any(w.isdecimal() for c in columns for w in c)
            if stands_out and names == ["0", "1"]:  # pandas' names for two columns, or the point (0, 1)
                raise InputError(
                    f"{self.source} opens with 0 and 1, which could be the columns' names or a row. "
                    "If they are names, delete them or give --skip-rows 1; if a row, write 0.0 and 1.0."
                )
            return has_index or stands_out
        is_year = re.compile(r"(19|20)\d\d").fullmatch
        return (
            all(map(is_year, numbers))
            and all(0 < abs(int(b) - int(a)) <= 10 for a, b in pairwise(numbers))
            and all(
                sum(len(w) == 4 and w.isdecimal() for w in column) < len(column) / 2 for column in columns
            )
            and (len(numbers) > 1 or self._kinds(names)[TEXT] > 0)
        )

    def _may_open_data(self, cells: Sequence[Any]) -> bool:
        """Whether a row at the top of a table without a header is data, however damaged, and not a title."""
        kinds = Counter(kind_of(word) for word in _words(cells))
        if self._is_aside(cells) or not kinds[VALUE]:
            return not kinds[TEXT]
        if len(cells) == self.width:
            return 2 * len(_words(cells)) >= self.width
        return kinds[VALUE] > kinds[TEXT] and 2 * len(cells) > self.width

    def _check_is_title(self, above: Row, first: Row) -> None:
        names = _words(above[1])
        if len(names) > 1 and not (self._is_spaced or _is_comment(names) or VALUE in map(kind_of, names)):
            raise InputError(
                f"{self.source}, {self.line_word} {first[0]} has {len(_words(first[1]))} cells, but "
                f"{self.line_word} {above[0]} has {len(names)} names. If that is a title, give --skip-rows "
                f"{above[0]}; if not, name every column, and quote any cell that holds the delimiter."
            )

    def body(self, rows: Sequence[Row], is_last: bool) -> list[Row]:
        """The rows of data among `rows`, each as wide as the table."""
        kept = []
        first_name = self.header[0] if self.header else None
        for row in rows:
            line, cells = row
            if line < self.start or not cells:
                continue
            first = str(cells[0]).strip()
            if not first and not _words(cells):
                continue
            if first[:1] in "#/%" and self._is_aside(cells):
                self._left_out.setdefault("as a comment", []).append(row)
            elif first == first_name and _words(cells) == self.header and not self._is_data(cells):
                self._left_out.setdefault("as a repeat of the header", []).append(row)
            else:
                kept.append(row)
        closing: list[Row] = []
        while is_last and kept and self._is_closing_note(kept[-1][1]):
            closing.append(kept.pop())
        self._left_out["as a closing note"] = closing[::-1]
        return [row if len(row[1]) == self.width else self._fitted(row) for row in kept]

    def _is_aside(self, cells: Sequence[Any]) -> bool:
        """Whether a row is a comment, and not data whose label starts as one does."""
        if not _is_comment(cells):
            return False
        if 0 in self.numeric or len(cells) != self.width or not self._kinds(cells)[VALUE]:
            return True
        label = str(cells[0]).strip()
        return not (self._labels_have_marks or label[0] == "%" or _NUMBER_OR_COLOUR(label))

    def _is_closing_note(self, cells: Sequence[Any]) -> bool:
        words = [word for word in _words(cells) if word]
        label = words[0]
        if kind_of(label) != TEXT or not self.numeric:
            return False
        kinds = self._kinds(cells)
        if len(cells) == self.width and not kinds[TEXT]:
            is_note = len(words) == 1 and (len(label.split()) > 2 or ":" in label)
        elif len(cells) == self.width:
            is_note = not kinds[VALUE] and (len(words) == 1 or " " in label or self._is_spaced)
            is_note |= re.match(_NOTE, label) is not None
        else:
            is_note = not self._is_data(cells) or (self._is_spaced and 0 in self.numeric)
        return is_note

    def _fitted(self, row: Row) -> Row:
        line, cells = row
        if self._is_spaced or len(_words(cells)) > self.width:
            cure = "Quote any cell that holds the delimiter."
            if self._is_spaced:
                cure = (
                    "Columns may have run together. Write NA for a blank, and quote text that has spaces. "
                    "If notes stand above the table, give --skip-rows."
                )
            cells_found = "1 cell" if len(cells) == 1 else f"{len(cells)} cells"
            raise InputError(f"{self.source}, line {line} has {cells_found}, not {self.width}. {cure}")
        if len(cells) < (len(self.header) or self.width):
            self._short_lines.setdefault(len(cells), []).append(line)
        return line, [*cells[: self.width], *[""] * (self.width - len(cells))]

    def with_labels(self, places: Sequence[int]) -> list[int]:
        """With the first column of text, where a table of any size says Total."""
        texts = [place for place in range(self.width) if place not in self.numeric]
        return list(dict.fromkeys([*places, *texts[:1]]))

    def check_used(self, places: Sequence[int]) -> None:
        """A short row that lacks a used column is dropped. Any other may have lost a cell before its end."""
        for count, lines in self._short_lines.items():
            if count > max(places) and not self._ends_are_optional:
                raise InputError(
                    f"{self.source}, line {lines[0]} has {count} cells, not {self.width}, and it is not "
                    "known which is absent. Put a delimiter in the line for each empty cell."
                )

    def notes(self) -> list[str]:
        """What has been left out or filled in so far."""
        notes = list(self._remarks)
        for reason, rows in self._left_out.items():
            if rows:
                line, cells = rows[0]
                text = (self.delimiter or " ").join(_words(cells))
                notes.append(left_out(f"{self.line_word} {line}", text, len(rows), reason))
        if lines := sorted(line for lines in self._short_lines.values() for line in lines):
            more = and_more(len(lines) - 1)
            notes.append(f"Too few cells in line {lines[0]}{more}: the last columns count as missing there.")
        return notes

    def conventions(self, rows: Sequence[Row], read: ReadSettings) -> Conventions:
        @cache
        def mark_elsewhere() -> str | None:
            data = (cells for line, cells in rows if line >= self.start)
            columns = list(zip_longest(*data, fillvalue=""))
            marks = set()
            for column in (columns[place] for place in self.numeric if place < len(columns)):
                words = {cell.strip() for cell in column if isinstance(cell, str)}
                mark = proven_mark(numeral(word) for word in words if not _ORDINAL_OR_MONTH(word))
                # Between commas, only a quoted decimal comma outweighs the dialect; 10.200.100.100 does not.
                if mark == "." or self.delimiter != "," or any("," in word for word in words):
                    marks.add(mark)
            marks.discard(None)
            return marks.pop() if len(marks) == 1 else None

        return Conventions(read.decimal, read.day_first, self.delimiter, mark_elsewhere)
