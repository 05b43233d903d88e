"""Dates that only their whole column explains."""

from datetime import date, timedelta

import numpy as np
import pytest

from gdanim.errors import InputError


def table(cells, heading="when"):
    return f"{heading},v\n" + "".join(f"{cell},{7 + at * at}\n" for at, cell in enumerate(cells))


def dates_of(data):
    assert data.features[0].is_date
    return [date(1970, 1, 1) + timedelta(days) for days in data.x[:, 0]]


@pytest.mark.parametrize(
    "years",
    [
        [1960, 1965, 1970, 1975, 1980],
        [1980, 1962, 1971],
        [1998, 1999, 2000, 2001],
        [1950, 1955],
        [2020, 2022, 2021],
        [2025, 2030, 2035],
        list(range(1928, 2025, 4)),
        list(range(2024, 1930, -1)),
    ],
)
@pytest.mark.parametrize("form", ["%d-%b-%y", "%m/%d/%y"])
def test_two_digit_years_make_one_run(load, years, form):
    days = [date(year, 1, 15) for year in years]
    assert dates_of(load(table(day.strftime(form) for day in days))) == days


@pytest.mark.parametrize("years", [range(1900, 2021, 10), [1950, 2010, 1935, 1990, 1970]])
def test_two_digit_years_that_could_be_in_either_century_are_refused(load, years):
    with pytest.raises(InputError, match=r"either century.*four digits"):
        load(table(f"15-Jan-{year % 100:02}" for year in years))


@pytest.mark.parametrize(
    "cells",
    ["2005-06 2006-07 2007-08", "2011/12 2012/13 2013/14", "1998-99 1999-00 2000-01", "2005–2006 2006–2007"],
)
def test_fiscal_years_are_years(load, cells):
    data = load(table(cells.split()), "when", "v")
    assert data.x[:, 0].tolist() == [int(cell[:4]) for cell in cells.split()] and not data.features[0].is_date


def test_months_are_not_fiscal_years(load):
    assert dates_of(load(table(["2005-05", "2005-06", "2006-07"])))[1] == date(2005, 6, 1)


@pytest.mark.parametrize("form", ["{0.month}/{0.day}/{0.year}", "{0:%d/%m/%Y}"])
@pytest.mark.parametrize("months", [range(13), range(0, 18, 3), [*range(7), *range(8, 30)]])
def test_only_one_order_gives_evenly_spaced_dates(load, form, months):
    days = [date(1948 + month // 12, month % 12 + 1, 1) for month in months]
    assert dates_of(load(table(map(form.format, days)))) == days


def test_dates_that_are_even_either_way_are_refused(load):
    with pytest.raises(InputError, match="--day-first or --month-first"):
        load(table(f"{month}/1/1948" for month in range(1, 13)))


@pytest.mark.parametrize("heading", ["Date", "order_date", "SaleDate", "Datum", "date (UTC)"])
@pytest.mark.parametrize(
    "cells",
    [[45322, 45323, 45352], [20240131, 20240201, 20240301], [1706659200000, 1706745600000, 1709251200000]],
)
def test_numbers_under_a_heading_that_says_date_are_dates(load, heading, cells):
    data = load(table(cells, heading))
    assert dates_of(data) == [date(2024, 1, 31), date(2024, 2, 1), date(2024, 3, 1)]
    assert f"{cells[0]} is 2024-01-31" in data.notes[-1]


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        *((name, [45322, 45323, 45352]) for name in ("salary", "updates", "candidate", "Sales to date")),
        ("transaction date", [2012.9167, 2013.5, 2013.25]),
        ("date", [1, 2, 5]),
        ("date", [20240131, 20240132, 20240140]),
    ],
)
def test_other_numbers_stay_numbers(load, heading, cells):
    data = load(table(cells, heading))
    assert data.x[:, 0].tolist() == cells and not data.features[0].is_date


def test_months_as_six_digits_are_evenly_spaced(load):
    assert np.diff(load(table([200111, 200112, 200201], "Date"), 1, 2).x[:, 0]).tolist() == [30, 31]
    assert load(table([200111, 200112, 200113], "Date"), 1, 2).x[-1, 0] == 200113
