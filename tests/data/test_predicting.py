"""A point typed after --predict is read as the table's cells were."""

import pytest

from gdanim.data.predicting import typed_point
from gdanim.errors import InputError

GERMAN = "flaeche;preis\n800;300,5\n1.200;420,5\n2.000;560,5\n"
PLAIN = "x,y\n1.5,2\n3,5\n8,6\n"
TWO = "a;b;y\n1,5;7;2\n3;2;5\n8;4;6\n"
APRIL_3 = 19816  # days from 1970 to that day in 2024


def dated(*cells, heading="when"):
    return f"{heading},y\n" + "".join(f"{cell},{at + 7}\n" for at, cell in enumerate(cells))


def point(load, content, text, **read):
    width = len(content.replace(";", ",").split("\n")[0].split(","))
    return typed_point(load(content, range(1, width), width, **read), text)


@pytest.mark.parametrize(
    ("content", "text", "values"),
    [
        (GERMAN, "1.200", [1200]),
        (GERMAN, "1,5", [1.5]),
        (GERMAN, "1.5", [1.5]),
        (GERMAN, "1.234,5", [1234.5]),
        (PLAIN, "1.200", [1.2]),
        (PLAIN, "1,200", [1200]),
        (PLAIN, " -1e3 ", [-1000]),
        ("x,y\n1,2\n3,5\n", "2.125", [2.125]),
        ("x,y\n$5,2\n$7,5\n", "$1,200", [1200]),
        ("x,y\n5%,2\n7%,5\n", "6%", [6]),
        (TWO, "1,5;2", [1.5, 2]),
        (TWO, "1,5, 2,5", [1.5, 2.5]),
        (TWO, "1,5", [1, 5]),
        ("a,b,y\nno,1,2\nyes,3,5\nno,8,6\n", "Yes,2.5", [1, 2.5]),
        (dated("13/04/2024", "14/04/2024"), "03/04/2024", [APRIL_3]),
        (dated("04/13/2024", "04/14/2024"), "04/03/2024", [APRIL_3]),
        (dated("04/13/2024", "04/14/2024"), "2024-04-03", [APRIL_3]),
        (dated("2024-04-13", "2024-04-14"), "April 3, 2024", [APRIL_3]),
        (dated("1-Jan-60", "1-Jan-65"), "1-Jan-68", [-731]),
        (dated(45000, 45010, heading="date"), "45385", [APRIL_3]),
        (dated(45000, 45010, heading="date"), "2024-04-03", [APRIL_3]),
        (dated("2005-06", "2006-07"), "2009-10", [2009]),
    ],
)
def test_a_typed_value_means_what_it_would_in_the_column(load, content, text, values):
    assert point(load, content, text)[1] == values


def test_the_values_are_also_given_as_typed(load):
    assert point(load, TWO, "1.200 ; 2,5", decimal=",") == (["1.200", "2,5"], [1200, 2.5])


@pytest.mark.parametrize(
    ("content", "text", "words"),
    [
        ("x;y\n1;2\n3;5\n", "1.200", "could be 1.2 or 1200.*--decimal"),
        (PLAIN, "1,5", "one finite number.*Repeat --predict"),
        (PLAIN, "nan", "one finite number"),
        (PLAIN, "1e999", "one finite number"),
        (PLAIN, "5%", "not in %"),
        ("x,y\n$5,2\n$7,5\n", "6 €", "not in €"),
        (TWO, "1,5,2", "one value for each of: a, b.*semicolons"),
        (dated("2024-04-13", "2024-04-14"), "03/04/2024", "--day-first or --month-first"),
        (dated("13/04/2024", "14/04/2024"), "04/13/2024", "takes dates"),
        (dated("2024-04-13", "2024-04-14"), "45385", "takes dates"),
    ],
)
def test_a_doubtful_value_is_refused(load, content, text, words):
    with pytest.raises(InputError, match=words):
        point(load, content, text)
