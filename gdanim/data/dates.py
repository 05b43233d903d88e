"""What a cell's text means as a date."""

import re
from datetime import UTC, date, datetime
from functools import cache
from typing import NamedTuple

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    name[:length]: number for number, name in enumerate(_MONTHS.split(), 1) for length in (3, 4, 9)
}
_EPOCH = date(1970, 1, 1).toordinal()
_DAY = 86_400


class Moment(NamedTuple):
    """Days since 1970-01-01 under each order of day and month; None where it is no date in that order."""

    day_first: float | None
    month_first: float | None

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
    return (whole * _DAY + seconds) / _DAY


def _seconds(parts: dict[str, str]) -> float:
    hour = int(parts["hour"] or 0)
    if parts["half"]:
        hour = hour % 12 + (12 if parts["half"] == "pm" else 0)
    zone = parts["zone"] or "+0"
    minutes = int(parts["minute"] or 0) - int(zone[0] + (parts["zone_minutes"] or "0"))
    return (hour - int(zone)) * 3600 + minutes * 60 + float(parts["second"] or 0)


def moment(word: str) -> Moment | None:
    """Read a stripped cell: 2024-03-31, 31/3/24 14:05, 31 Mar 2024, March 31, 2024, 2024-03."""
    if not 6 <= len(word) <= 60 or not any(map(str.isdigit, word)):
        return None
    if word[4] == word[7:8] == "-" and (days := _iso_days(word)) is not None:
        return Moment(days, days)
    match = next(filter(None, (pattern.fullmatch(word.lower()) for pattern in _patterns())), None)
    if not match or int(match["hour"] or 0) > 24:
        return None
    parts = match.groupdict("")
    year, seconds = int(parts["year"]), _seconds(parts)
    if len(parts["year"]) == 2:
        year += 1900 if year >= 69 else 2000  # as strptime does
    if "either" in parts:
        either, other = parts["either"], parts["other"]
        result = Moment(_days(year, other, either, seconds), _days(year, either, other, seconds))
    else:
        days = _days(year, parts["month"], parts.get("day", "1"), seconds)
        result = Moment(days, days)
    return None if result == (None, None) else result


def _iso_days(word: str) -> float | None:
    try:
        when = datetime.fromisoformat(word)
    except ValueError:
        return None
    return (when if when.tzinfo else when.replace(tzinfo=UTC)).timestamp() / _DAY


def iso_date(days: float) -> str:
    return date.fromordinal(_EPOCH + int(days // 1)).isoformat()
