"""Totals, means and spreads are told from data by their arithmetic."""

import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gdanim.data.histories import read_numbers
from gdanim.data.loading import load_dataset
from gdanim.errors import InputError
from gdanim.settings import ReadSettings

READ = ReadSettings()


def table(rows, header="name,x,y"):
    """Rows are set apart by |, and those that start with ! are summaries. Gives the text and the data's y."""
    rows = rows.split("|")
    place = header.split(",").index("y")
    data = [float(row.split(",")[place]) for row in rows if row[0] != "!"]
    return "\n".join([header, *(row.lstrip("!") for row in rows)]) + "\n", data


def regions(east, west, grand):
    groups = f"East,1,12|East,2,11|East,3,10|!{east},6,33|West,1,12|West,2,11|West,3,10|!{west},6,33"
    return table(f"{groups}|!{grand},12,66")


TOWNS = "Oslo,13,207|Bergen,27,455|Moss,41,731|Tromsø,58,902"
SUMMARISED = {
    "subtotals": regions("East Total", "West Total", "Grand Total"),
    "subtotals, named first": regions("Subtotal East", "Subtotal West", "Total"),
    "subtotals with colons": regions("Total:", "Total:", "Total:"),
    "subtotals in Finnish": regions("Välisumma", "Välisumma", "Yhteensä"),
    "subtotals with no label": regions("", "", ""),
    "subtotals labelled as data": regions("East", "West", "West"),
    "label in column 2": table(
        "E,a,1,12|E,b,2,11|E,c,3,10|!,Total,6,33|W,a,2,9|W,b,5,7|!,Total,7,16", "r,n,x,y"
    ),
    "label last": table("1,2,a|2,5,b|4,6,c|!7,13,Total", "x,y,name"),
    "no text at all": table("10,30|20,45|30,75|!60,150", "x,y"),
    "Korean": table("a,10,30|b,20,45|c,30,75|!합계,60,150"),
    "Greek, small numbers": table("a,1,2|b,2,4|c,4,5|!Σύνολο,7,11"),
    "two rows": table("a,1,2|b,2,4|!Total,3,6"),
    "mean, SD and SE": table("a,10,2|b,20,4|c,30,7|!Mean,20,4.3|!SD,10,2.5|!SE,5.8,1.5"),
    "the same in Russian": table("a,10,2|b,20,4|c,30,7|!Среднее,20,4.3|!СКО,10,2.5|!Ошибка,5.8,1.5"),
    "a mean alone": table(TOWNS + "|!Snitt,34.75,573.75"),
    "a rounded mean": table(TOWNS + "|!Snitt,34.8,573.8"),
    "a median alone": table(TOWNS + "|!Median,34,593"),
    "extremes first": table(TOWNS + "|!Minst,13,207|!Størst,58,902|!Antall,4,4|!Snitt,34.75,573.75"),
    "extremes last": table(TOWNS + "|!I alt,139,2295|!Minst,13,207|!Størst,58,902"),
    "a total on top": table("!Norge,139,2295|" + TOWNS),
    "a total of rounded rows": table("a,12.3,40.1|b,25.6,77.4|c,31.8,90.9|d,9.4,33.3|!Σ,79.2,241.6"),
    "a small total of rounded rows": table("Pat,29,16|Olga,20,28|Kim,5,20|Olga,22,25|!Yhteensä,77,89"),
    "a total with a weighted mean": table(
        "Lodz,171,2.7|Krakow,189,7.5|Ełk,87,5.9|Opole,64,3.1|!Razem,511,5.1"
    ),
    "a subtotal of the last few rows": table(
        "|".join(f"a,{at * 7 % 11 + 1},{at * 5 % 13 + 1}" for at in range(90))
        + "|b,3,8|b,9,2|b,4,7|!Subtotal,16,17|c,4,7"
    ),
    "a total with a rate": table("a,1320,4.5|b,2718,3.1|c,4101,5.2|d,977,6.6|!Kaikki,9116,4.6"),
    "a total with an empty cell": table(TOWNS + "|!I alt,,2295"),
    "a total over a gap": (table(TOWNS + "|Bodø,NA,100|!I alt,139,2395")[0], [207, 455, 731, 902]),
    "a total with an index": table("0,a,10,30|1,b,20,45|2,c,30,75|!3,합계,60,150", "n,name,x,y"),
    "many equal subtotals": table("|".join(["East,1,12|East,2,11|East,3,10|!Välisumma,6,33"] * 9)),
    "a German pivot table": table(
        "N,1,12|N,2,11|!N Ergebnis,3,23|W,5,7|!W Ergebnis,5,7|S,4,9|S,6,2|!S Ergebnis,10,11|!Gesamt,18,41"
    ),
    "a Chinese one": table("东,1,2|东,2,4|!东 小计,3,6|西,3,6|西,4,8|!西 小计,7,14|!总计,10,20"),
    "weak subtotals under a total": table("a,1,12|b,2,11|!c,3,23|d,4,9|e,6,7|!f,10,16|!g,13,39"),
    "one subtotal": table("A,1,2|B,2,5|!Subtotal,3,7|C,4,6|D,5,20"),
    "one subtotal, late": table("A,1,2|B,2,5|C,4,6|D,5,20|!Subtotal,9,26|E,7,1"),
    "a group with none": table(
        "A,11,52|B,23,75|!Σ,34,127|C,41,61|D,57,20|E,13,39|!Σ,111,120|F,7,1|!ΣΣ,152,248"
    ),
    "a group of one": table("11,52|23,75|9,14|!43,141|41,61|!41,61|57,20|13,39|8,3|!78,62|!162,264", "x,y"),
    "subtotals on top": table("!N,43,141|a,11,52|b,23,75|c,9,14|!S,78,62|d,57,20|e,13,39|f,8,3|!Σ,121,203"),
    "means of groups": table("A,1,2|A,2,5|A,4,6|!Ø,2.33,4.33|B,5,9|B,7,8|B,8,14|!Ø,6.67,10.33|!Ø,4.5,7.33"),
}
ALL_DATA = {
    "ratings": table("Good,9,90|Good,8,85|Poor,1,30|Poor,2,35|Average,5,80|Average,6,85"),
    "a rating that is the mean": table("Good,9,90|Good,8,80|Poor,1,30|Poor,2,41|Average,5,60|Average,6,70"),
    "a film": table("Alien,1,2|Brazil,2,4|Total Recall,3,6"),
    "an operation": table("Hip,9,90|Hand,8,85|Foot,1,30|Total knee,6,85"),
    "a total that is not the sum": table("a,1,2|b,2,4|Total,3,5.5"),
    "a blockbuster": table(TOWNS + "|Total Recall,912,20431"),
    "the largest company": table("Shell,1,2|BP,2,4|Eni,3,6|Total,4,8"),
    "a kind of eclipse": table("Partial,3,11|Total,9,94|Partial,2,17|Total,8,71|Annular,5,23|Total,7,88"),
    "a rating that is last": table(TOWNS + "|Average,30,500"),
    "a person who ties with the best": table("Ann,170,67|Bo,175,69|Cyril,169,72|Max,175,72|Dora,172,61"),
    "a company": table("Shell,9,90|BP,8,85|Eni,1,30|Total,6,85"),
    "a name": table("Ada,1,2|Ben,2,5|Eva,4,6|Max,6,20"),
    "an exact line whose x adds up": table("a,24,72|b,53,159|c,77,231"),
    "1, 2, 3": table("1,2|2,4|3,6", "x,y"),
    "1, 2, 3, 6": table("1,2|2,4|3,6|6,12", "x,y"),
    "hundreds": table("a,100,1500|b,200,3000|c,300,4500"),
    "a third row that adds up": table("a,10,30|b,20,45|c,30,75"),
    "the middle of a run": table("10,105|20,205|40,405|50,505|30,305", "x,y"),
    "Fibonacci": table("89,233|144,377|233,610|377,987|610,1597|987,2584", "x,y"),
    "doubling": table("1,3|1,3|2,6|4,12|8,24|16,48|32,96", "x,y"),
    "cumulative": table("1,1|2,3|3,6|4,10", "x,y"),
    "a running total": table("120,120|135,255|255,510|98,608", "x,y"),
    "a repeated last row": table("1.25,20.5|2.75,31.25|4.5,48.75|4.5,48.75", "x,y"),
    "a centre point": table("150,2.2,61|200,2.2,73|150,4.6,66|200,4.6,85|175,3.4,77", "x,z,y"),
    "a design with a doubled level": table(
        "|".join(f"{x},{8 + at % 5}" for at, x in enumerate(([110.25] * 4 + [220.5] * 4) * 12)), "x,y"
    ),
    "the origin": table("0,0|100.2,50.1|100.4,50.4|100.5,50.3", "x,y"),
}


@pytest.mark.parametrize("case", SUMMARISED)
def test_summaries_are_left_out_and_reported(load, case):
    text, y = SUMMARISED[case]
    data = load(text, "x", "y")
    assert data.y.tolist() == y and "of other rows" in data.notes[0]
    assert load_dataset(pd.read_csv(io.StringIO(text)), ["x"], "y", READ).y.tolist() == y


@pytest.mark.parametrize("case", ALL_DATA)
def test_coincidences_and_labels_alone_drop_nothing(load, case):
    text, y = ALL_DATA[case]
    data = load(text, "x", "y")
    assert (data.y.tolist(), data.notes) == (y, ())


def test_the_slopes_of_tables_with_summaries(load):
    cases = [
        (SUMMARISED, "subtotals"),
        (SUMMARISED, "mean, SD and SE"),
        (SUMMARISED, "Korean"),
        (ALL_DATA, "ratings"),
    ]
    fits = [load(tables[case][0], "x", "y") for tables, case in cases]
    slopes = [np.polyfit(data.x[:, 0], data.y, 1)[0] for data in fits]
    assert slopes == pytest.approx([-1, 0.25, 2.25, 8.0164], abs=1e-4)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("a,130,207|b,270,455|c,410,731|Total,830,1420", "nearly the sum"),
        (TOWNS + "|Total,143,2370", "nearly the sum"),
        ("E,1,12|E,2,11|E,4,10|E Total,7,33|W,1,12|W,2,11|W,3,10|W Total,9,50", "does not add up"),
        ("a,1,2|b,2,4|Total,9,5", "far larger"),
        (TOWNS + "|Total,97,1609", "far larger"),
        (TOWNS + "|Oslo Total,30,-9120", "far larger"),
        *[
            (f"{TOWNS}|{label},912,20431", "far larger")
            for label in ("TOTAL:", "Grand Total", "Total général", "Gesamtergebnis", "Итого", "合计")
        ],
    ],
)
def test_a_doubtful_total_is_refused_with_cures_that_work(load, rows, cause):
    *lines, doubtful = table(rows)[0].splitlines()
    _, x, y = doubtful.split(",")
    with pytest.raises(InputError, match=f"line {len(lines) + 1} .*{cause}.*delete it.*label it.*move it"):
        load("\n".join([*lines, doubtful]), "x", "y")
    assert float(y) not in load("\n".join(lines), "x", "y").y
    lines.insert(2, f"Rana,{x},{y}")
    assert float(y) in load("\n".join(lines), "x", "y").y


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        ("Total,912,20431|" + TOWNS, 2),
        ("a,12,310|b,25,480|Subtotal,370,7900|c,31,655|d,47,820|Subtotal,780,14750", 4),
        (TOWNS + "|Mean,34.75,573.75|SD,19.3,306|Skew,0.18,-0.27", 8),
        (TOWNS + "|Mean,40.1,611.5|SD,17.2,288", 6),
        (TOWNS + "|count,4,4|mean,34.75,573.75|std,19.9,315.8|min,13,207|max,58,902", 8),
    ],
)
def test_summaries_of_rows_that_are_not_shown_are_refused(load, rows, line):
    with pytest.raises(InputError, match=f"line {line} .*delete it"):
        load(table(rows)[0], "x", "y")


@pytest.mark.parametrize("ending", ["Total,,20431,7", "Total,30,500,20431"])
def test_a_wrong_total_is_no_error_where_it_cannot_rule_the_fit(load, ending):
    rows = [f"{town},{at % 3}" for at, town in enumerate(TOWNS.split("|"))]
    assert load("\n".join(["name,x,y,z", *rows, ending]), "x", "y").y.max() == 902


@pytest.mark.parametrize("rows", [11_000, 90_000])
def test_a_wrong_total_is_refused_in_a_large_table_too(load, rows):
    values = np.random.default_rng(3).integers(100, 900, (rows, 2))
    text = "name,x,y\n" + "".join(f"shop {x % 13},{x},{y}\n" for x, y in values)
    assert np.array_equal(load(text, "x", "y").y, values[:, 1])
    with pytest.raises(InputError, match=f"line {rows + 2} .*far larger"):
        load(text + "Total,912345678,987654321\n", "x", "y")


def test_subtotals_that_stop_adding_up_are_refused():
    groups = np.random.default_rng(2).integers(100, 900, (9, 80, 2))
    rows = np.concatenate([groups, groups.sum(axis=1, keepdims=True)], axis=1)
    rows[3, -1] += 5000
    with pytest.raises(InputError, match=r"position 243 .*the last subtotal that adds up"):
        load_dataset(rows.reshape(-1, 2), [1], 2, READ)


def test_a_workbook_is_read_alike(load):
    text, y = SUMMARISED["subtotals in Finnish"]
    pd.read_csv(io.StringIO(text)).to_excel(book := io.BytesIO(), index=False)
    assert load(book.getvalue(), "x", "y").y.tolist() == y


def test_a_label_in_a_column_of_classes_is_no_third_class(load):
    data = load("x,z,y\n13,207,no\n27,455,yes\n41,731,no\n58,902,yes\n139,2295,Total\n", "x", "y")
    assert (data.target.labels, data.y.tolist()) == (("no", "yes"), [0, 1, 0, 1])


def test_what_pandas_appends_is_left_out():
    frame = pd.DataFrame({"x": [1, 2, 3, 5], "y": [2, 4, 6, 10]}, index=["Ada", "Ben", "Chloe", "Dmitri"])
    for extra in (frame.describe(), frame.sum().to_frame("Total").T, frame.mean().to_frame("mean").T):
        assert load_dataset(pd.concat([frame, extra]), ["x"], "y", READ).y.tolist() == [2, 4, 6, 10]


def test_a_history_keeps_every_row_and_number(tmp_path):
    rows = [[45013, 207], [45027, 455], [45041, -999], [45058, 902], [180139, 565]]
    for kept in (rows, rows[:-1]):
        (tmp_path / "theta.csv").write_text("date,b\n" + "".join(f"{a},{b}\n" for a, b in kept))
        assert read_numbers(tmp_path / "theta.csv", ReadSettings()).values.tolist() == kept


@given(
    st.integers(0, 10**6),
    st.lists(st.lists(st.integers(2, 80), min_size=1, max_size=4), min_size=2, max_size=3),
)
def test_nested_subtotals_with_no_labels(seed, shape):
    random = np.random.default_rng(seed)
    rows, data = [], []
    for sizes in shape:
        groups = [random.integers(100, 10_000, (size, 2)) for size in sizes]
        for group in groups:
            rows += [*group, group.sum(axis=0)]
        rows.append(np.vstack(groups).sum(axis=0))
        data += groups
    rows.append(np.vstack(data).sum(axis=0))
    found = load_dataset(np.array(rows), [1], 2, ReadSettings(missing=()))
    assert np.array_equal(np.column_stack([found.x, found.y]), np.vstack(data))


@pytest.mark.parametrize("layout", ["total", "total on top", "statistics", "subtotals", "mean"])
def test_a_long_file(load, layout):
    values = np.random.default_rng(1).normal(50, 10, (40_000, 2)).round(2)
    spread = [values.min(axis=0), np.median(values, axis=0), values.std(axis=0, ddof=1), values.mean(axis=0)]
    rows = {
        "total": [*values, values.sum(axis=0)],
        "total on top": [values.sum(axis=0), *values],
        "statistics": [*values, *spread],
        "subtotals": [
            row for group in np.split(values, [7, 500, 35_000]) for row in (*group, group.sum(axis=0))
        ],
        "mean": [*values, values.mean(axis=0)],
    }[layout]
    data = load("name,x,y\n" + "".join(f"r,{x:.3f},{y:.3f}\n" for x, y in rows), "x", "y", decimal=".")
    assert np.array_equal(np.column_stack([data.x, data.y]), values)


def test_random_small_whole_numbers_are_data():
    random = np.random.default_rng(0)
    altered = 0
    for _ in range(1000):
        values = random.integers(1, random.choice([6, 10, 21]), (random.integers(3, 13), 2))
        try:
            altered += len(load_dataset(values, [1], 2, READ, classes=False).y) != len(values)
        except InputError as error:
            altered += "constant" not in str(error)
    assert altered <= 1
