"""Any table, saved in any way, reads back equal or is refused by name; long files read as short ones."""

import bz2
import csv
import gzip
import io
import lzma
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from gdanim.data.readers import blocks, text
from gdanim.errors import InputError

NAMES = ["size", "Größe", "price ($)", "rate %", "temp °C", "año", "a,b", "x;y", "net weight"]
TOWNS = ["Rio", "São Paulo", "Washington, D.C.", 'the "old" town', "a;b", "Route 66", "N'Djamena"]


@st.composite
def tables(draw):
    """Columns of decimals, None where missing. The first two rows are complete and differ."""
    rows, columns = draw(st.integers(2, 12)), []
    for _ in range(draw(st.integers(2, 4))):
        places, size = draw(st.integers(0, 4)), draw(st.sampled_from([10**2, 10**5, 10**9]))
        numbers = st.integers(-size, size).map(lambda n, places=places: Decimal(n).scaleb(-places))
        start = draw(st.lists(numbers, min_size=2, max_size=2, unique=True))
        columns.append(
            start + draw(st.lists(numbers | numbers | st.none(), min_size=rows - 2, max_size=rows - 2))
        )
    return columns


CODE = Decimal("-9999.9")


@st.composite
def with_subtotals(draw, columns):
    """Two more groups of rows, each with its subtotal, and perhaps a grand total; then the data alone."""
    random = np.random.default_rng(draw(st.integers(0, 999)))
    is_nested = draw(st.booleans())
    shown, data = [], []
    for column in columns:
        groups = [
            [Decimal(int(n)).scaleb(-2) for n in random.integers(10**3, 10**6, size)] for size in (3, 4)
        ]
        groups.append([*column, *(Decimal(int(n)).scaleb(-2) for n in random.integers(10**3, 10**6, 2))])
        totals = [sum(filter(None, group)) for group in groups]
        rows = [value for group, total in zip(groups, totals, strict=True) for value in (*group, total)]
        shown.append(rows + [sum(totals)] * is_nested)
        data.append([value for group in groups for value in group])
    return shown, data


@st.composite
def saved(draw, columns):
    """The file's bytes, the options that describe it, and how to ask for its columns."""
    delimiter, mark = draw(st.sampled_from(",;\t| ")), draw(st.sampled_from(".,"))
    gap = draw(st.sampled_from(["NA", "?", "null", "#N/A", "***", CODE] + [""] * (delimiter != " ")))
    texts = []
    for column in columns:
        form = draw(st.sampled_from(["{:f}", "{:,f}", "{:f}%", "{:,f}€", "{:E}"]))
        marks = str.maketrans(".,", ",.") if mark == "," else {}
        missing = f"{gap:f}".translate(marks) if gap == CODE else gap
        texts.append([missing if value is None else form.format(value).translate(marks) for value in column])
    # Between commas, a point is a decimal point unless something says otherwise.
    needs_mark = delimiter == mark == "," and any("." in cell for column in texts for cell in column)
    read = {"decimal": mark} if needs_mark else {}
    read |= {"missing": (float(CODE),)} if gap == CODE else {}
    keys = list(range(1, len(columns) + 1))
    if draw(st.booleans()):
        texts.append([draw(st.sampled_from(TOWNS)) for _ in columns[0]])
    rows = [list(row) for row in zip(*texts, strict=True)]
    if draw(st.booleans()):
        names = draw(st.permutations(NAMES))[: len(texts)]
        keys = [name.upper().replace("SS", "ß") for name in names[: len(columns)]]
        rows.insert(0, names)
        if delimiter != " " and draw(st.booleans()):
            rows = [[str(at - 1) if at else "", *row] for at, row in enumerate(rows)]
        rows[:0] = draw(st.sampled_from([[], [["Results"], []], [["# a comment"]]]))
    if draw(st.booleans()):
        rows.insert(draw(st.integers(0, len(rows))), [])
    if draw(st.booleans()):
        rows.append(["Source: our own survey"])
    stream = io.StringIO()
    quoting = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    ending = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    csv.writer(stream, delimiter=delimiter, quoting=quoting, lineterminator=ending).writerows(rows)
    encoding = draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    packed = draw(st.sampled_from([bytes, bytes, gzip.compress, bz2.compress, lzma.compress]))
    return packed(stream.getvalue().encode(encoding)), mark, read, keys


@settings(max_examples=300)
@given(st.data())
def test_round_trip(load, data):
    shown = columns = data.draw(tables())
    assume(all(CODE not in column for column in columns))
    if data.draw(st.booleans()):
        shown, columns = data.draw(with_subtotals(columns))
    content, mark, read, keys = data.draw(saved(shown))
    expected = [[float(value) for value in row] for row in zip(*columns, strict=True) if None not in row]
    found = None
    while found is None:
        try:
            found = load(content, keys[:-1], keys[-1], classes=False, **read)
            said = " ".join(found.notes)
        except InputError as error:
            said = str(error)
            assume("opens with 0 and 1" not in said and "empty the cells" not in said)
        if "--decimal" in said and "decimal" not in read:
            read["decimal"], found = mark, None
        elif "--missing none" in said and "missing" not in read:
            read["missing"] = ()
        else:
            assert found, said
    assert np.column_stack([found.x, found.y]).tolist() == expected


def outcome(load, *arguments):
    try:
        data = load(*arguments)
    except InputError as error:
        return str(error)
    return data.x.tolist(), data.y.tolist(), data.rows_dropped, data.features, sorted(data.notes)


@pytest.fixture
def in_blocks(monkeypatch):
    """Returns a function that makes even a small file take the path of a long one."""

    def switch():
        for name, size in [("LONG_FROM", 0), ("HEAD", 100), ("BLOCK", 400), ("TAIL", 60)]:
            monkeypatch.setattr(text, name, size)

    return switch


def long_table(delimiter, mark):
    random = np.random.RandomState(3)
    rows = [["a", "b", "kind", "c"]]
    for at in range(200):
        a, c = f"{random.normal(0, 50):.2f}", f"{random.rand():.17g}"
        rows.append([a.replace(".", mark), str(at * at), "pq"[at % 2], c.replace(".", mark)])
    return [delimiter.join(row) for row in rows]


ODD_LINES = [
    "",
    ",,,",
    "NA,,p,?",
    "1,2,NA,3",
    "1,2.5,p,3",
    "1,0x10,p,3",
    "1e2,+7,P,-.5",
    "inf,2,p,3",
    "NAN,2,p,3",
    "1e999,2,p,3",
    "oops,2,p,3",
    "$5,2,p,3",
    '"1",2,"p",3',
    '1, "2",p,3',
    '1,2,"p\nq",3',
    '1,2,"p,3',
    "# 1,2,p,3",
    "a,b,kind,c",
    "1,2",
    "1,2,p,3,4",
    "Total,2,,3",
    "1_0,2,p,3",
    "٣,2,p,3",
    "***,-,p,3",
    "1,1.000,p,3",
    '"","","",""',
]


@pytest.mark.parametrize(("delimiter", "mark"), [(",", "."), (";", ","), ("   ", ".")])
@pytest.mark.parametrize("odd", ODD_LINES)
def test_a_long_file_reads_as_a_short_one(load, in_blocks, delimiter, mark, odd):
    lines, odd = long_table(delimiter, mark), odd.replace(",", delimiter).replace(".", mark)
    files = ["\n".join([*lines[:at], odd, *lines[at:]]) + "\n" for at in (160, len(lines))]
    expected = [outcome(load, content, ["a", "b", "kind"], "c") for content in files]
    in_blocks()
    assert [outcome(load, content, ["a", "b", "kind"], "c") for content in files] == expected


@pytest.mark.parametrize(("delimiter", "mark"), [(",", "."), (";", ","), ("   ", ".")])
@pytest.mark.parametrize("odd", ["", "NA,?,p,NA"])
def test_regular_blocks_are_converted_by_numpy(load, in_blocks, monkeypatch, delimiter, mark, odd):
    parse, results = blocks.BlockParser.parse, []
    monkeypatch.setattr(
        blocks.BlockParser, "parse", lambda *args: results.append(parse(*args)) or results[-1]
    )
    in_blocks()
    lines = long_table(delimiter, mark)
    lines[100::10] = [odd.replace(",", delimiter)] * 11
    load("\n".join(lines), ["a", "b"], "c")
    assert len(results) > 10 and not any(
        cells.words for parsed in results for cells in parsed.columns.values()
    )


@pytest.mark.parametrize(
    "odd", ["NA", "2024-02-30", "2024-01-05T10:00+02:00", "13/01/2024", "45000", "2024-01-05T10"]
)
def test_a_long_column_of_dates_reads_as_a_short_one(load, in_blocks, odd):
    times = np.datetime64("1969-12-01T00:00:00") + np.arange(200) * 54_321
    lines = [f"{time},{at % 7}" for at, time in enumerate(times)]
    lines[100] = f"{odd},1"
    expected = outcome(load, "\n".join(lines))
    in_blocks()
    assert outcome(load, "\n".join(lines)) == expected


def test_a_mark_that_first_shows_far_down_decides_the_whole_column(load, in_blocks):
    in_blocks()
    lines = [f"{at};{at % 7}" for at in range(300)]
    lines[100], lines[250] = "1.234;1", "2,5;1"
    assert load("\n".join(lines), 1, 2).x[[99, 100, 250], 0].tolist() == [99, 1234, 2.5]


def test_a_file_long_enough_to_be_read_in_blocks(load):
    values = np.random.RandomState(0).randn(60_000, 2)
    lines = [f"{a!r},{b!r},Zoë" for a, b in values.tolist()]
    content = "\r\n".join(["x,y,é", *lines, "Source: noise"]).encode("cp1252")
    assert len(content) > text.LONG_FROM
    data = load(content, "x", "y")
    assert np.array_equal(np.column_stack([data.x, data.y]), values)
