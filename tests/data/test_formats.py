"""Compressed tables, JSON, ARFF, stacked headers, legacy encodings, and files that are no tables."""

import bz2
import gzip
import io
import json
import lzma
import tarfile
import zipfile

import numpy as np
import pandas as pd
import pytest

import gdanim
from gdanim.data import limits
from gdanim.data.loading import load_dataset
from gdanim.errors import InputError
from gdanim.settings import ReadSettings

FRAME = pd.DataFrame({"a": [1, 2, 3, 7], "b": [2, 4.125, 6, None], "town": ["Rio", "Köln", "a, b", "it's"]})
CSV = FRAME.to_csv(index=False).encode()
RECORDS = FRAME.to_json(orient="records", force_ascii=False)
ARFF = """% made by hand, 2024
@RELATION 'the towns'

@attribute a real
@ATTRIBUTE 'b'\tNUMERIC % in metres
@attribute town{Rio,Köln,'a, b','it\\'s'}
@data
1,2,Rio
%9,9,Rio
2, 4.125, "Köln" % a remark
3,6,'a, b'
7,?,'it\\'s'
"""


def zipped(members):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def workbook():
    FRAME.to_excel(stream := io.BytesIO(), index=False)
    return stream.getvalue()


PACKERS = {
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "xz": lzma.compress,
    "zip": lambda b: zipped({"t": b}),
}
FORMS = {
    **{name: pack(CSV) for name, pack in PACKERS.items()},
    "zip from macOS": zipped({"d/": "", "d/t.csv": CSV, "__MACOSX/d/._t.csv": "\0", "d/README.txt": "Hello"}),
    "zipped workbook": zipped({"t.xlsx": workbook()}),
    "records": RECORDS,
    "indented records in UTF-16": json.dumps(json.loads(RECORDS), indent=2).encode("utf-16"),
    "uneven records": '[{"b": 2, "a": 1}, {"a": "2", "b": 4.125, "c": []}, {"a": 3, "b": 6}, {"a": 7}]',
    "records in an object": f'{{"status": "ok", "tags": [], "data": {RECORDS}}}',
    "JSON Lines": FRAME.to_json(orient="records", lines=True),
    "gzipped JSON": gzip.compress(RECORDS.encode("utf-8-sig")),
    **{f"pandas' {orient}": FRAME.to_json(orient=orient) for orient in ("columns", "split", "table")},
    "lists": '{"a": [1, 2, 3, 7], "b": [2, 4.125, 6, null]}',
    "ARFF": ARFF,
    "ARFF from Windows": ARFF.replace("\n", "\r\n").encode("cp1252"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_format_gives_the_plain_table(load, form):
    data = load(FORMS[form], "a", "b")
    assert (data.x[:, 0].tolist(), data.y.tolist(), data.rows_dropped) == ([1, 2, 3], [2, 4.125, 6], 1)


def test_long_json_and_arff(load):
    values = np.random.default_rng(0).normal(size=(9000, 2)).tolist()
    records = json.dumps([{"a": a, "b": b, "note": "x" * 99} for a, b in values])
    assert len(records) > limits.MAX_LINE
    for content in (records, ARFF.split("1,2,Rio")[0] + "".join(f"{a},{b},'a, b'\n" for a, b in values)):
        data = load(content, "a", "b")
        assert np.column_stack([data.x, data.y]).tolist() == values


def test_outputs_are_named_after_the_table_and_not_its_packing(tmp_path):
    (tmp_path / "houses.csv.gz").write_bytes(FORMS["gzip"])
    assert load_dataset(tmp_path / "houses.csv.gz", ["a"], "b", ReadSettings()).name == "houses"


@pytest.mark.parametrize("pack", PACKERS.values(), ids=PACKERS)
@pytest.mark.parametrize(
    ("limit", "unit"),
    [("MAX_BYTES", "bytes when unpacked"), ("ANY_UNPACKING", "bytes when unpacked"), ("MAX_ROWS", "rows")],
)
def test_limits_hold_once_unpacked(load, monkeypatch, pack, limit, unit):
    monkeypatch.setattr(limits, limit, 10_000)
    with pytest.raises(InputError, match=f"more than [0-9,]+ {unit}"):
        load(pack(b"a,b\n" + b"1,2\n3,5\n" * 200_000))


def tarred():
    with tarfile.open(fileobj=(stream := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("t.csv"))
    return stream.getvalue()


@pytest.mark.parametrize(
    ("content", "words"),
    [
        *((pack(CSV)[:-12], "damaged") for pack in PACKERS.values()),
        (zipped({"train.csv": CSV, "test.csv": CSV}), "zip archive of 'train.csv', 'test.csv'"),
        (gzip.compress(FORMS["gzip"]), "unpacked first"),
        (tarred(), "a tar archive"),
        ("\n\n\n\n<!DOCTYPE html>\n<html>", "a web page"),
        ("\ufeff<HTML><body>1,2\n3,4", "a web page"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n", "Git LFS pointer"),
        (b"MATLAB 5.0 MAT-file, Platform: GLNXA64" + bytes(200), r"\.mat file"),
        (b"\x93NUMPY\x01\x00v\x00{'descr'", r"\.npy file"),
        (RECORDS[:-9], "line 1 is not valid JSON"),
        (RECORDS[:-1], "line 1 is not valid JSON"),
        ('{"a": 1, "b": 2}\n{"a": 3, b}\n', "line 2 is not valid JSON"),
        ('[{"a": 1, "b": 2}, {"a": 3, "b": "x"}, {"a": 4, "b": 5}]', "record 2, column 'b'"),
        ('[{"a": 1, "b": 2}, 5]', "item 2 is not a record"),
        ("[" * 100_000, "too deeply nested"),
        ('[{"a": 1, "b": 2}, {"a": 3, "b": Infinity}, {"a": 4, "b": 5}]', "record 2.*not a finite number"),
        ("[]", "no columns"),
        (ARFF.replace("3,6,", "3,x,"), "line 11, column 'b'"),
        (ARFF.replace("1,2,Rio", "{0 1, 1 2}"), "sparse"),
        (ARFF.replace("@data", ""), "no @data"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_not_a_table_is_called_what_it_is(load, content, words):
    with pytest.raises(InputError, match=words):
        load(content, "a", "b")


PRICES = "2024-01-02,10,9\n2024-01-03,12,11\n2024-01-04,14,12\n"


@pytest.mark.parametrize(
    ("header", "x", "y"),
    [
        ("Price,Close,Open\nTicker,ABC,ABC\nDate,,\n", "Date", "Close"),
        ("Price,Close,Open\nTicker,ABC,ABC\nDate,,\n", 1, 2),
        ("Price,Close,Close\nTicker,ABC,XYZ\nDate,,\n", "Date", "ABC"),
        ("Price,Close,Close\nTicker,ABC,XYZ\nDate,,\n", 1, 2),
        (",Close,Open\n,mean,mean\nDate,,\n", "Date", "Close"),
        ("Date,Prices,\n,Close,Open\n", "Date", "Close"),
        ("Shares\n,ABC,XYZ\nDate,Close,Close\n", "Date", "ABC Close"),
    ],
)
def test_stacked_headers(load, header, x, y):
    data = load(header + PRICES, x, y)
    assert (np.diff(data.x[:, 0]).tolist(), data.y.tolist(), data.rows_dropped) == ([1, 1], [10, 12, 14], 0)
    assert data.features[0].name == "Date" and {"Close", "ABC"} & set(data.target.name.split())


def test_tabs_mixed_with_spaces(load):
    content = 'rank state score dist\n1\t"Aa"\t.96 2\n2\t"Bb Cc"\t.94 3\n3\t"Dd"\t.90 5\n'
    data = load(content, "dist", "score")
    assert np.polyfit(data.x[:, 0], data.y, 1)[0] == pytest.approx(-0.02)


BODY = "\n10;21\n20;39\n35;62\n"


@pytest.mark.parametrize(
    ("names", "encoding"), [("Площадь;Цена", "cp1251"), ("面积;价格", "gbk"), ("면적;가격", "cp949")]
)
def test_a_legacy_encoding_is_named_when_it_matters(load, tmp_path, names, encoding):
    content, (x, y) = (names + BODY).encode(encoding), names.split(";")
    (tmp_path / "t.csv").write_bytes(content)
    for notes in (load(content).notes, gdanim.explore(tmp_path / "t.csv").notes):
        assert "cp1252" in notes[-1] and "--encoding" in notes[-1]
    with pytest.raises(InputError, match=r"no column.*cp1252.*--encoding"):
        load(content, x, y)
    data = load(content, x, y, encoding=encoding)
    assert (data.target.name, data.notes) == (y, ())


def test_a_legacy_encoding_is_not_mentioned_when_nothing_shown_depends_on_it(load):
    content = "x;y;é;ok\n1;2;3;да\n2;5;4;нет\n4;6;1;да\n".replace("é", "я").encode("cp1251")
    assert load(content, "x", "y").notes == ()
    assert "--encoding" in load(content, "x", "ok").notes[-1]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("names", ["año;población", "size;price €", "t °C;µg/m³", "é;£", "Größe;“Å”"])
def test_the_usual_encodings_need_no_option(load, names, encoding):
    data = load((names + BODY).encode(encoding), 1, 2)
    assert [data.features[0].name, data.target.name] == names.split(";")
    assert bool(data.notes) == (encoding == "cp1252")


@pytest.mark.parametrize(
    "document",
    [
        [["x", "y"], [1, 2], [2, 5], [4, 9]],
        {"0": {"x": 1, "y": 2}, "1": {"x": 2, "y": 5}, "2": {"x": 4, "y": 9}},
    ],
)
def test_json_with_a_row_of_names_or_numbered_records(load, document):
    data = load(json.dumps(document))
    assert (data.target.name, data.x[:, 0].tolist(), data.y.tolist()) == ("y", [1, 2, 4], [2, 5, 9])


def test_json_columns_of_different_lengths_cannot_be_paired(load):
    with pytest.raises(InputError, match="different lengths"):
        load('{"x": [1, 2, 4, 5], "y": [2, 9, 11]}')
