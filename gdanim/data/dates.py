"""What a cell's text, or a column's numbers, mean as dates."""

import re
from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats
from gdanim.data.dataset import FIRST_YEAR

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    name[:length]: number for number, name in enumerate(_MONTHS.split(), 1) for length in (3, 4, 9)
}
_EPOCH = date(1970, 1, 1).toordinal()
DAY = 86_400  # seconds
_LOCAL_EPOCH, _UTC_EPOCH = datetime(1970, 1, 1), datetime(1970, 1, 1, tzinfo=UTC)
_LATEST_YEAR = 2049  # that a column's two-digit years may run to
_FISCAL_YEAR = re.compile(r"([12]\d{3})[-–/](\d\d|\d{4})", re.ASCII)
# "Date", "order_date" and "SaleDate", but not "update" or "sales to date".
_DATE_HEADING = re.compile(
    r"(?i:(?<![^\W_])(?<!to[ _-])(dates?|datetime|fecha|дата)(?![^\W\d_])|datum|日期|日付|날짜)"
    r"|[a-z](?<!To)Date(?![a-z])"
)


class Moment(NamedTuple):
    """Days since 1970-01-01 under each order of day and month; None where it is no date in that order."""

    day_first: float | None
    month_first: float | None
    short_year: int | None = None  # the year as written, if that was in two digits

    @property
    def is_open(self) -> bool:
        """Whether it is one date or another, as 03/04/2024 is."""
        return None not in self[:2] and self.day_first != self.month_first

    def under(self, day_first: bool) -> float | None:
        return self.day_first if day_first else self.month_first


@cache
def _patterns() -> list[re.Pattern[str]]:
    name, day, year = (
        r"(?P<month>[a-z]{3,9})\.?",
        r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?",
        r"(?P<year>\d{4}|\d\d)",
    )
    clock = r"(?P<hour>\d\d?):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))? ?(?P<half>[ap]m)?"
    zone = r"z|utc|gmt|(?P<zone>[-+]\d\d):?(?P<zone_minutes>\d\d)?"
    time = rf"(?:(?:t|,? +){clock} ?(?:{zone})?)?"
    weekday = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    forms = [
        r"(?P<year>\d{4})(?P<gap>[-/.])(?P<month>\d\d?)(?P=gap)(?P<day>\d\d?)",
        rf"(?P<either>\d\d?)(?P<gap>[-/.]) ?(?P<other>\d\d?)(?P=gap) ?{year}",
        rf"{day}[- /]?{name},?[- /]?{year}",
        rf"{name} {day},? {year}",
        r"(?P<year>\d{4})[-/](?P<month>\d\d)",
        rf"{name}[- ](?P<year>\d{{4}})",
    ]
    return [re.compile(weekday + form + time, re.ASCII) for form in forms]


def _days(year: int, month: str, day: str, seconds: float) -> float | None:
    try:
        whole = date(year, _MONTH_NUMBERS.get(month) or int(month), int(day)).toordinal() - _EPOCH
    except ValueError:
        return None
    return (whole * DAY + seconds) / DAY


def _seconds(parts: dict[str, str]) -> float:
    hour = int(parts["hour"] or 0)
    if parts["half"]:
        hour = hour % 12 + (12 if parts["half"] == "pm" else 0)
    zone = parts["zone"] or "+0"
    minutes = int(parts["minute"] or 0) - int(zone[0] + (parts["zone_minutes"] or "0"))
    return (hour - int(zone)) * 3600 + minutes * 60 + float(parts["second"] or 0)


def moment(word: str, first_year: int = FIRST_YEAR) -> Moment | None:
    """Read a stripped cell: 2024-03-31, 31/3/24 14:05, 31 Mar 2024, March 31, 2024, 2024-03."""
    if not 6 <= len(word) <= 60 or not any(map(str.isdigit, word)):
        return None
    if (days := iso_days(word)) is not None:
        return Moment(days, days)
    match = next(filter(None, (pattern.fullmatch(word.lower()) for pattern in _patterns())), None)
    if not match or int(match["hour"] or 0) > 24:
        return None
    parts = match.groupdict("")
    year, seconds = int(parts["year"]), _seconds(parts)
    short_year = year if len(parts["year"]) == 2 else None
    if short_year is not None:
        year = first_year + (year - first_year) % 100
    if "either" in parts:
        either, other = parts["either"], parts["other"]
        result = Moment(_days(year, other, either, seconds), _days(year, either, other, seconds))
    else:
        days = _days(year, parts["month"], parts.get("day", "1"), seconds)
        result = Moment(days, days)
    return None if result[:2] == (None, None) else result._replace(short_year=short_year)


def iso_days(word: str) -> float | None:
    if not word[4:5] == word[7:8] == "-":
        return None
    try:
        when = datetime.fromisoformat(word)
    except ValueError:
        return None
    return (when - (_UTC_EPOCH if when.tzinfo else _LOCAL_EPOCH)).total_seconds() / DAY


def iso_date(days: float) -> str:
    return date.fromordinal(_EPOCH + int(days // 1)).isoformat()


def fiscal_year(word: str) -> int | None:
    """The year in which 2005-06 or 2005/2006 begins."""
    match = _FISCAL_YEAR.fullmatch(word)
    return int(match[1]) if match and str(int(match[1]) + 1).endswith(match[2]) else None


def first_year_of(short_years: Sequence[int]) -> int | None:
    """The year in which a column's two-digit years begin; None if they do not show it.

    On a dial of a hundred years they begin after a gap that stands out, or else where their order says.
    """
    dial = sorted(set(short_years))
    gaps = sorted((b - a, b % 100) for a, b in pairwise([*dial, dial[0] + 100]))
    steps = [b - a for a, b in pairwise(short_years)]
    if len(gaps) == 1 or gaps[-1][0] >= 2 * gaps[-2][0]:
        first = gaps[-1][1]
    else:
        rising, falling = sum(step % 100 for step in steps), sum(-step % 100 for step in steps)
        if min(rising, falling) >= 100:
            return None
        first = short_years[0] if rising <= falling else short_years[-1]
    span = max((year - first) % 100 for year in dial)
    return _LATEST_YEAR - (_LATEST_YEAR - first - span) % 100 - span


def unevenness(days: Sequence[float]) -> float:
    """The longest gap between different days, over the shortest."""
    gaps = [b - a for a, b in pairwise(sorted({day // 1 for day in days}))]
    return max(gaps) / min(gaps) if len(gaps) > 2 else 1  # three dates may be even by chance


class Numbering(NamedTuple):
    """A way of writing dates as numbers."""

    name: str
    low: float
    high: float
    days: Callable[[Floats], Floats]

    def fits(self, numbers: Floats) -> bool:
        filled = numbers[~np.isnan(numbers)]
        is_within = len(filled) > 0 and self.low <= filled.min() and filled.max() <= self.high
        return bool(is_within and not np.isnan(self.days(filled)).any())


def _days_of_digits(numbers: Floats) -> Floats:
    distinct, places = np.unique(numbers, return_inverse=True)
    words = [f"{number:.15g}" for number in distinct.tolist()]
    return np.array([iso_days(f"{word[:4]}-{word[4:6]}-{word[6:]}") for word in words], dtype=float)[places]


NUMBERINGS = {
    numbering.name: numbering
    for numbering in (
        # From 1927, lest years and small counts be taken for dates, to 2100. Day 25,569 is 1970-01-01.
        Numbering("spreadsheet", 10_000, 73_050, lambda serials: serials - 25_569),
        Numbering("YYYYMMDD", 1700_01_01, 2200_01_01, _days_of_digits),
        Numbering("YYYYMM", 1700_01, 2200_01, lambda months: _days_of_digits(100 * months + 1)),
        Numbering("milliseconds", 1e11, 4.1e12, lambda times: times / (1000 * DAY)),  # as in pandas' JSON
    )
}


def date_numbering(heading: str, numbers: Floats) -> Numbering | None:
    """How a column's numbers stand for dates, if its heading says that they do."""
    if not _DATE_HEADING.search(heading):
        return None
    return next((numbering for numbering in NUMBERINGS.values() if numbering.fits(numbers)), None)
