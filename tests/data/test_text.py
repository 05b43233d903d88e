"""One small table, saved in the ways that people save tables."""

import io
import sys

import numpy as np
import pandas as pd
import pytest

from gdanim.data import limits
from gdanim.data.histories import read_numbers
from gdanim.data.loading import load_dataset
from gdanim.errors import InputError
from gdanim.settings import ReadSettings

X, Y = [1.5, -2.25, 30.0], [1200.0, 34.5, 5.0]
BODY = "1.5,1200\n-2.25,34.5\n30,5\n"
CLEAN = "size,price\n" + BODY
ACCENTED = "size,price,lugar\n1.5,1200,São João\n-2.25,34.5,Åre\n30,5,Köln\n"

NAMED = {
    "clean": CLEAN,
    "no final line end": CLEAN.rstrip(),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", " | "),
    "spaces after commas": CLEAN.replace(",", ", "),
    "aligned": "  size   price\n   1.5  1200\n -2.25    34.5\n    30     5",
    "spaces in cells": "the town   size  price\nLa Paz   1.5  1200\nRio  -2.25  34.5\nSan Luis  30  5",
    "aligned, decimal commas": "size price\n1,5 1200\n-2,25 34,5\n30 5\n",
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "doubled CR": CLEAN.replace("\n", "\r\r\n"),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": ACCENTED.encode("utf-16"),
    "UTF-16, big-endian": ("\ufeff" + ACCENTED).encode("utf-16-be"),
    "cp1252": ACCENTED.encode("cp1252"),
    "title": "House prices\n\n" + CLEAN,
    "title with a comma": "House prices, by size\n" + CLEAN,
    "padded title": "3,2,,\nsize,price,a,b\n" + BODY.replace("\n", ",1,2\n"),
    "facts above": "Source,Census\nYear,2020\n\n" + CLEAN,
    "comments": "# made by hand, twice\nsize,price\n1.5,1200\n# 9,9\n-2.25,34.5\n30,5\n",
    "long preamble": "# depth = 12 m\n" * 400 + CLEAN.replace(",", ";"),
    "labels like comments": "order,size,price\n#1001,1.5,1200\n#1002,-2.25,34.5\n#1003,30,5\n",
    "names that are numbers": "size,price,1,2,3\n" + BODY.replace("\n", ",7,8,9\n"),
    "header in a comment": "# size price\n" + BODY.replace(",", " "),
    "units row": "size,price\nm²,EUR\n" + BODY,
    "empty rows": "\n,\nsize,price\n\n1.5,1200\n,\n-2.25,34.5\n  \n30,5\n,\n\n",
    "header again": "size,price\n1.5,1200\nsize,price\n-2.25,34.5\n30,5\n",
    "unnamed index": ",size,price\n0,1.5,1200\n1,-2.25,34.5\n2,30,5\n",
    "R's write.table": '"size" "price"\n"1" 1.5 1200\n"2" -2.25 34.5\n"3" 30 5\n',
    "delimiter after each row": "size,price\n" + BODY.replace("\n", ",\n"),
    "delimiter after the header": "size,price,\n" + BODY,
    "last cells left off": "size,price,remark\n1.5,1200\n-2.25,34.5,sold\n30,5\n",
    "decimal commas": "size;price\n1,5;1200\n-2,25;34,5\n30;5\n",
    "quoted decimal commas": 'size,price\n"1,5",1200\n"-2,25","34,5"\n30,5\n',
    "thousands": 'size,price\n1.5,"1,200"\n-2.25,34.5\n30,5\n',
    "thousands with points": "size;price\n1,5;1.200\n-2,25;34,5\n30;5\n",
    "thousands with spaces": "size;price\n1,5;1\u202f200,00\n-2,25;34,50\n30;5,00\n",
    "Swiss thousands": "size;price\n1.5;1'200\n-2.25;34.5\n30;5\n",
    "currency and percent": 'size,price\n1.5%,"$1,200 "\n-2.25%,$34.50\n30 %,$5\n',
    "euros": "size;price\n1,5;1.200,00 €\n-2,25;34,50 €\n30;5,00 €\n".encode("cp1252"),
    "accounting": CLEAN.replace("-2.25", "($2.25)"),
    "typographic minus": CLEAN.replace("-", "−"),
    "scientific": "size,price\n1.500e0,1.2E+03\n-225e-2,.345e2\n3.D1,+5.\n",
    "line break in a cell": 'size,price,note\n1.5,1200,"one,\ntwo"\n-2.25,34.5,a\n30,5,5" nail\n',
    "odd names": " SIZE , Price\n" + BODY,
    "closing note": CLEAN + "\nSource: the census, 2020\n",
    "padded closing note": CLEAN + "Prices are in euros,\n",
    "total": "town,size,price\na,1.5,1200\nb,-2.25,34.5\nc,30,5\nTotal,29.25,1239.5\n* provisional\n",
    "total under the numbers": CLEAN + "Total:,1239.5\n",
    "total in another language under the numbers": CLEAN + "Yhteensä,1239.5\n",
    "tabs and spaces": "size price\n1.5\t1200\n-2.25\t34.5\n30 5\n",
    "tabs for some of the spaces": "n size price\na\t1.5 1200\nb\t-2.25 34.5\nc\t30 5\n",
    "some percent signs": CLEAN.replace("1.5", "1.5%"),
}


@pytest.mark.parametrize("form", NAMED)
def test_every_form_gives_the_clean_table(load, form):
    data = load(NAMED[form], "size", "price")
    assert (data.x[:, 0].tolist(), data.y.tolist(), data.rows_dropped) == (X, Y, 0)


@pytest.mark.parametrize(
    "content",
    [
        BODY,
        BODY.replace(",", " "),
        BODY.replace(",", ";").replace(".", ","),
        "Prices\n" + BODY,
        "Prices,\n" + BODY,
        "% from Octave\n" + BODY,
        ",0,1\n0,1.5,1200\n1,-2.25,34.5\n2,30,5\n",
        "town,2019,2020\na,1.5,1200\nb,-2.25,34.5\nc,30,5\n",
        "Source,Census\n" + CLEAN,
    ],
)
def test_with_no_columns_named_no_row_is_lost_or_gained(load, content):
    data = load(content)
    assert (data.x.tolist(), data.y.tolist()) == ([[value] for value in X], Y)


@pytest.mark.parametrize(
    ("form", "words"),
    [
        ("title", "line 1 ('House prices') above"),
        ("comments", "line 4 ('# 9,9') as a comment"),
        ("units row", "line 2 ('m²,EUR') as units"),
        ("closing note", "line 6 ('Source: the census,2020') as a closing note"),
        ("total", "line 5 ('Total,29.25,1239.5') as a total"),
        ("last cells left off", "Too few cells in line 2 and 1 more"),
    ],
)
def test_what_is_left_out_is_reported(load, form, words):
    assert words in " ".join(load(NAMED[form], "size", "price").notes)


@pytest.mark.parametrize("name", ["#", "# of rooms", "% fat"])
def test_a_name_may_start_as_a_comment_does(load, name):
    assert load(f"{name},y\n1,2\n3,5\n", 1, 2).features[0].name == name


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("x,y\n1,200,5\n2,500,7.5\n3,100,9\n", "one name short"),
        ("2019,2020\n1,2\n3,5\n", "taken as the columns' names"),
        ('x,y\n"1,200",2\n3,5\n', "1,200 is read as having a thousands separator"),
    ],
)
def test_a_doubtful_reading_is_pointed_out(load, content, words):
    assert words in " ".join(load(content).notes)


@pytest.mark.parametrize("gap", ["", "NA", "N/A", "?", "null", "#N/A", "NaN", "-"])
def test_a_missing_cell_drops_its_row_only_when_its_column_is_used(load, gap):
    content = f"a,b,c\n{gap},1,2\n2,3,5\n4,4,9\n"
    assert load(content, "b", "c").y.tolist() == [2, 5, 9]
    data = load(content, "a", "c")
    assert (data.y.tolist(), data.rows_dropped) == ([5, 9], 1)
    assert "Dropped 1 of 3 rows for a missing value in 'a'." in data.notes


@pytest.mark.parametrize("line", [2, 3, 5])
@pytest.mark.parametrize("cell", ["abc", "12 kg", "1.2.3", "#DIV/0!", "inf", "1_000", "0x10", "<5", "--1"])
def test_a_bad_cell_is_named_with_its_line_and_column(load, cell, line):
    lines = ["a,b,c", "1,2,3", "2,3,5", "4,4,9", "5,7,1"]
    lines[line - 1] = cell + lines[line - 1][1:]
    assert len(load("\n".join(lines), "b", "c").y) == 4
    with pytest.raises(InputError, match=f"line {line}, column 'a': '{cell}' is not a number"):
        load("\n".join(lines), "a", "c")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "is empty"),
        ("\n \n", "is empty"),
        ("a,b\n", "no rows"),
        ("a,b\n1,2\n", "one row"),
        ("a\n1\n2\n", "one column"),
        ("a,b\n1,NA\n2,3\nNA,4\n", "two rows are needed, and the data has 1"),
        ("a,b\n1,\n2,\n", "'b' has no values"),
        ("a,b\n0.1,1\n0.1,2\n0.1,4\n", "'a' is constant"),
        ("a,b\n1e999,1\n2,2\n3,4\n", "line 2.*not a finite number"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "line 3 has 3 cells, not 2"),
        ("a,b\n1,2\n3,4\n6,7,8\n", "line 4 has 3 cells, not 2"),
        ("a,b\n1,5,2,5\n3,5,4,5\n6,1,7,2\n", "line 2 has 4 cells, but line 1 has 2 names"),
        ("a b c\n1 2 3\n4 56\n7 8 9\n", "line 3 has 2 cells, not 3"),
        ("a b c\n1 2 3\n4 5 6\n7 89\n", "line 4 has 2 cells, not 3"),
        ('a,b,c\n1,2,x\n2,3,"y\n4,5,z\n6,7,w\n', "line 3: a quote is not closed"),
        ('a,b\n1.5,2\n"2,5",3\n4.5,5\n', "line 3.*'2,5' is not a number with the decimal mark"),
        ("a,b\n$1,2\n€2,3\n$4,5\n", "line 3.*'€2' is not in \\$"),
        ("a,A ,a,b\n1,2,3,4\n2,3,5,7\n", "'a' matches columns 1 and 3"),
        ("aa,b\n1,2\n3,5\n", "no column 'a'. Did you mean 'aa'"),
        (b"\x89PNG\r\n\x1a\n\0\0", "an image"),
        (bytes(range(256)) * 4, "not a table"),
        ("<!DOCTYPE html>\n<html>", "a web page"),
    ],
)
def test_what_cannot_be_read_is_refused_by_its_cause(load, content, words):
    with pytest.raises(InputError, match=words):
        load(content, 1 if content == "a\n1\n2\n" else "a", None if content == "a\n1\n2\n" else "b")


@pytest.mark.parametrize(
    ("content", "point", "comma"),
    [("a;b\n25.461;1\n7;2\n", 25.461, 25461), ("a\tb\n1,234\t1\n7\t2\n", 1234, 1.234)],
)
def test_an_open_number_needs_decimal(load, content, point, comma):
    with pytest.raises(InputError, match=r"line 2, column 'a'.*could be.*--decimal"):
        load(content)
    assert (load(content, decimal=".").x[0, 0], load(content, decimal=",").x[0, 0]) == (point, comma)


@pytest.mark.parametrize(
    ("content", "first"),
    [
        ("a,b\n25.461,1\n7,2\n", 25.461),
        ('a,b\n"1,234",1\n7,2\n', 1234),
        ("a;b\n25.461;1\n0.125;2\n", 25.461),
        ("a;b\n25.461;1\n1.000.000;2\n", 25461),
        ("a;b;c\n25.461;1;0,5\n7;2;1\n", 25461),
        ("a;b;c\n25.461;1;0.5\n7;2;1\n", 25.461),
        ("a,b,c\n25.461,1,10.200.100.100\n7,2,10.200.100.101\n", 25.461),
        ('a,b\n"12,34,567",1\n7,2\n', 1234567),
    ],
)
def test_the_column_or_the_file_settles_a_number(load, content, first):
    assert load(content, "a", "b").x[0, 0] == first


MARCH_4, APRIL_3 = 19786, 19816  # days from 1970 to those dates in 2024


@pytest.mark.parametrize(
    ("first", "second", "days"),
    [
        ("2024-04-03", "2024-04-13", APRIL_3),
        ("03/04/2024", "13/04/2024", APRIL_3),
        ("3/4/24", "4/13/24", MARCH_4),
        ("03.04.2024", "05.04.2024", APRIL_3),
        ("3 Apr 2024", "13-Apr-24", APRIL_3),
        ('"April 3, 2024"', '"Sat, Apr 13th 2024"', APRIL_3),
        ("2024-04-03T08:00:00+02:00", "2024/4/13", APRIL_3 + 0.25),
        ("4/3/2024 6:00 PM", "4/13/2024 12:00 AM", APRIL_3 + 0.75),
        ("2024-04", "May 2024", APRIL_3 - 2),
    ],
)
def test_dates_become_days(load, first, second, days):
    data = load(f"when,sales\n{first},1\n{second},3\n")
    assert data.features[0].is_date and data.x[0, 0] == days


def test_open_dates_need_an_order(load):
    content = "when,sales\n03/04/2024,1\n05/04/2024,3\n"
    with pytest.raises(InputError, match=r"line 2.*'03/04/2024'.*--day-first or --month-first"):
        load(content)
    assert (load(content, day_first=True).x[0, 0], load(content, day_first=False).x[0, 0]) == (
        APRIL_3,
        MARCH_4,
    )
    with pytest.raises(InputError, match=r"line 5.*'04/13/2024' is not a date with the day first"):
        load(content + "13/04/2024,4\n04/13/2024,5\n")


def test_options_settle_what_the_file_does_not(load):
    assert load("9,9\n8,8\n" + CLEAN, skip_rows=2).y.tolist() == Y
    assert load(CLEAN.replace(",", ":"), delimiter=":").y.tolist() == Y
    assert (
        load(("größe,цена\n" + BODY).replace("öß", "").encode("cp1251"), encoding="cp1251").target.name
        == "цена"
    )
    for read, words in [
        ({"skip_rows": 9}, "leaves nothing"),
        ({"encoding": "klingon"}, "--encoding 'klingon' is not known"),
        ({"encoding": "ascii"}, "not in the encoding ascii"),
        ({"delimiter": "ab"}, "--delimiter takes one character"),
        ({"sheet": "1"}, "--sheet is for workbooks"),
    ]:
        with pytest.raises(InputError, match=words):
            load(ACCENTED, **read)


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode("utf-16"))))
    assert load_dataset("-", [], None, ReadSettings()).y.tolist() == Y


def test_a_folder_and_a_mistyped_name_are_refused(tmp_path):
    (tmp_path / "houses.csv").write_text(CLEAN)
    with pytest.raises(InputError, match="is a folder"):
        load_dataset(tmp_path, [], None, ReadSettings())
    with pytest.raises(InputError, match=r"Did you mean 'houses.csv'"):
        load_dataset(tmp_path / "house.csv", [], None, ReadSettings())


@pytest.mark.parametrize(
    ("limit", "unit"),
    [("MAX_BYTES", "bytes"), ("MAX_ROWS", "rows"), ("MAX_COLUMNS", "columns"), ("MAX_LINE", "characters")],
)
def test_limits(load, monkeypatch, limit, unit):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(InputError, match=f"more than 2 {unit}"):
        load("title\n" + ACCENTED, skip_rows=1)


@pytest.mark.parametrize(
    ("content", "names"),
    [
        (" 0.00000000e+00 1.00000000e+00\n 0.00000000e+00 2.50000000e+00\n", None),
        (
            "# Created by Octave 9\n# name: t\n# type: matrix\n# rows: 2\n# columns: 2\n 0 1\n 0 2.5\n\n\n",
            None,
        ),
        ("0,1\n0,2.5\n", None),
        ('"","V1","V2"\n"1",0,1\n"2",0,2.5\n', ["V1", "V2"]),
    ],
)
def test_saved_histories_are_read_as_numbers(tmp_path, content, names):
    (tmp_path / "theta.txt").write_text(content)
    found, values, *_ = read_numbers(tmp_path / "theta.txt", ReadSettings())
    assert (found, values.tolist()) == (names, [[0, 1], [0, 2.5]])


def test_a_history_may_be_one_row_or_one_column(tmp_path):
    path = tmp_path / "theta.txt"
    for content, values in [("1.5,2\n", [[1.5, 2]]), ("1.5\n2\n", [[1.5], [2]])]:
        path.write_text(content)
        assert read_numbers(path, ReadSettings()).values.tolist() == values


@pytest.mark.parametrize(("amount", "zero"), [("${}", " $-   "), ("$ {}", "$ -"), ("{} €", " -   € ")])
def test_the_dash_of_the_accounting_format_is_zero(load, amount, zero):
    assert load(f"x,y\n1,{amount.format(12)}\n2,{zero}\n4,{amount.format(7)}\n").y.tolist() == [12, 0, 7]


@pytest.mark.parametrize(("delimiter", "mark"), [(",", "."), (";", ","), ("\t", ".")])
def test_empty_cells_anywhere_in_a_long_file(load, delimiter, mark):
    random = np.random.default_rng(4)
    frame = pd.DataFrame(random.normal(50, 9, (80_000, 3)).round(2), columns=["x", "z", "y"])
    frame.insert(1, "kind", random.choice(["é", "ü"], len(frame)))
    frame.insert(3, "count", pd.array(random.integers(1, 99, len(frame))))
    frame = frame.mask(random.random(frame.shape) < 0.2)
    data = load(frame.to_csv(index=False, sep=delimiter, decimal=mark), ["x", "kind", "count"], "y")
    expected = frame.dropna(subset=["x", "kind", "count", "y"]).assign(kind=lambda rows: rows.kind == "ü")
    assert np.array_equal(np.c_[data.x, data.y], expected[["x", "kind", "count", "y"]].to_numpy(float))
    assert data.rows_dropped == len(frame.dropna(how="all")) - len(expected)
