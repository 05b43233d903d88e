"""Where an axis has ticks, and what they say."""

import math
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Literal

import numpy as np
from matplotlib.dates import AutoDateLocator, date2num
from matplotlib.ticker import MaxNLocator

from gdanim.words.catalogue import WORDS, Words
from gdanim.words.numbers import superscript

Ticks = list[tuple[float, str]]
_UNITS = ((1e12, "trillions"), (1e9, "billions"), (1e6, "millions"), (1e3, "thousands"))


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    label: str = ""
    kind: Literal["number", "count", "date", "log", "log count"] = "number"
    named: tuple[tuple[float, str], ...] | None = None  # ticks to use instead of numbers
    origin: float = 0.0  # what the ticks count from
    slant: float = 0.0  # of the tick labels, in degrees
    is_reversed: bool = False
    shorter: tuple[str, ...] = ()  # labels to fall back on, where there is little room
    least_tick: float = -math.inf  # for a quantity that cannot go lower, on an axis that does
    closes_on: float | None = None  # a value that a moving view keeps in sight
    # The limits to take if a user's code makes the axis logarithmic.
    log_limits: tuple[float, float] | None = field(default=None, compare=False)

    def with_origin(self, words: Words) -> "Axis":
        """Numbers that share many leading digits are counted from a round one, which the label names."""
        span = self.high - self.low
        if self.kind != "number" or self.named or max(abs(self.low), abs(self.high)) < 1e4 * span:
            return self
        unit = 10.0 ** math.ceil(math.log10(span))
        origin = round((self.low if self.closes_on is None else self.closes_on) / unit) * unit
        less = words.number(f" {'−+'[origin < 0]} {abs(origin):.15g}")
        shorter = tuple(each + less for each in self.shorter)
        return replace(self, origin=origin, label=self.label + less, shorter=shorter)

    def labels(self, words: Words) -> list[str]:
        """The fullest first. However short it must be, that of a logarithmic axis says so."""
        if self.kind not in ("log", "log count"):
            return [self.label, *self.shorter]
        return [self.label, *(words.say("axis.logged", name=name) for name in self.shorter)]

    @property
    def middle(self) -> float:
        if self.kind == "log count":
            return float(np.sinh(np.arcsinh([self.low, self.high]).mean()))
        return math.sqrt(self.low * self.high) if self.kind == "log" else (self.low + self.high) / 2

    def share(self, value: float) -> float:
        """Roughly how far along the axis a value lies."""
        warp = {"log": np.log, "log count": np.arcsinh}.get(self.kind, np.positive)
        share = float((warp(value) - warp(self.low)) / (warp(self.high) - warp(self.low)))
        return 1 - share if self.is_reversed else share


def padded(low: float, high: float, share: float = 0.05) -> tuple[float, float]:
    span = high - low if high - low > 1e-13 * abs(high) else abs(high) or 1.0
    return float(low - share * span), float(high + share * span)


def padded_on_log(low: float, high: float) -> tuple[float, float]:
    start, end = padded(math.log10(low), math.log10(high))
    return 10**start, 10**end


def ticks_for(axis: Axis, most: int, words: Words = WORDS) -> Ticks:
    """About `most` ticks or fewer."""
    if axis.named is not None:
        return [(value, text) for value, text in axis.named if axis.low <= value <= axis.high]
    if axis.origin:
        shifted = Axis(axis.low - axis.origin, axis.high - axis.origin)
        return [(value + axis.origin, text) for value, text in ticks_for(shifted, most, words)]
    if axis.kind == "date" and axis.low > -719_000 and axis.high < 2_932_000:  # the years 1 to 9999
        return _dates(axis, most, words)
    if axis.kind == "log count":
        ticks = [
            (0, "0"),
            *_powers(1 if most > 4 and axis.high < 1e5 else 10, axis.high, min(most, 5), False),
        ]
    elif axis.kind == "log" and axis.high > 8 * axis.low:
        ticks = _powers(axis.low, axis.high, most)
    else:
        ticks = _numbers(axis, most, words)
    low = max(axis.low, axis.least_tick)
    return [(value, words.number(text)) for value, text in ticks if low <= value <= axis.high]


def _numbers(axis: Axis, most: int, words: Words) -> Ticks:
    locator = MaxNLocator(
        most + (most > 3), steps=[1, 2, 5, 10], integer=axis.kind == "count", min_n_ticks=min(2, most)
    )
    values = np.asarray(locator.tick_values(axis.low, axis.high))
    step, largest = values[1] - values[0], max(abs(axis.low), abs(axis.high))
    values = np.where(np.abs(values) < step / 100, 0.0, values)
    if largest >= 1e15 or largest < 1e-4:
        return [(value, f"{value:.10g}") for value in values]
    unit, name = next(
        (pair for pair in _UNITS if largest >= max(pair[0], 2e4) and step >= pair[0] / 10), (1.0, "")
    )
    suffix = words.say(f"ticks.{name}") if name else ""
    decimals = max(0, -math.floor(math.log10(step / unit) + 1e-6))
    return [(value, f"{value / unit:.{decimals}f}{suffix}" if value else "0") for value in values]


def _powers(low: float, high: float, most: int, halves: bool = True) -> Ticks:
    first, last = math.ceil(math.log10(low)), math.floor(math.log10(high))
    if halves and last - first < 1 + (most > 4):
        values = [digit * 10.0**power for power in range(first - 1, last + 1) for digit in (1, 3)]
        return [(value, f"{value:g}") for value in values if low <= value <= high]
    stride = -(-(last - first + 1) // max(most, 2))
    powers = [power for power in range(first, last + 1) if power % stride == 0]
    plain = first >= -3 and last <= 4
    return [(10.0**power, f"{10.0**power:g}" if plain else f"10{superscript(power)}") for power in powers]


def _dates(axis: Axis, most: int, words: Words) -> Ticks:
    epoch = datetime(1970, 1, 1)
    locator = AutoDateLocator(tz="UTC", minticks=2, maxticks=max(most, 5))
    ends = [epoch + timedelta(days=end) for end in (axis.low, axis.high)]
    from_epoch = -date2num(epoch)  # the user may have moved matplotlib's
    values = [value + from_epoch for value in locator.tick_values(*ends)]
    values = [value for value in values if axis.low <= value <= axis.high]
    values = values[:: -(-len(values) // most) or 1]
    times = [epoch + timedelta(seconds=round(value * 86400)) for value in values]
    form = _date_form(times)
    return [(value, _date(time, form, words)) for value, time in zip(values, times, strict=True)]


def _date_form(times: list[datetime]) -> str:
    """The coarsest that tells them apart."""
    if any(time.second for time in times):
        return "second"
    if any(time.hour or time.minute for time in times):
        return "minute"
    if any(time.day > 1 for time in times):
        return "day"
    return "month" if any(time.month > 1 for time in times) else "year"


def _date(time: datetime, form: str, words: Words) -> str:
    month = words.say("ticks.months").split()[time.month - 1]
    parts = {"year": str(time.year), "month": month, "day": str(time.day), "date": time.date().isoformat()}
    clock = time.time().isoformat("seconds" if form == "second" else "minutes")
    return words.say(f"ticks.{form}", clock=clock, **parts)
