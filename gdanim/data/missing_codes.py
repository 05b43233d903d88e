"""Numbers that stand for a missing cell, such as -999."""

import re
from collections.abc import Sequence

import numpy as np

from gdanim.arrays import Floats, Mask

_TYPICAL = re.compile(
    r"-?9{2,6}(\.9+)?|-9|-(6{3,4}|7{3,4}|8{3,4})|-999\.25|-3276[78]"
    r"|-?(1e\+(20|30|3[5-8])|9\.96921e\+36|9\.9e\+37|3\.402823e\+38)"  # fill values of grids and instruments
).fullmatch
_SINGLE_PRECISION = 1e-7  # a frame may hold -999.99 as -999.98999
_PRICE_SPREAD = 10  # times the next highest price
_TOP_OF_SCALE = 10  # of a questionnaire's answers
MANY = 30  # rows, which leave little doubt about their range


def holds_code(values: Floats, codes: Sequence[float]) -> Mask:
    found = np.zeros(len(values), dtype=bool)
    for code in codes:
        slack = _SINGLE_PRECISION * abs(code) if code % 1 else 0
        found |= (values >= code - slack) & (values <= code + slack)
    return found


def ends_of(values: Floats) -> tuple[float, float]:
    return float(np.fmin.reduce(values, initial=np.nan)), float(np.fmax.reduce(values, initial=np.nan))


def likely_codes(values: Floats) -> list[float]:
    """The typical codes that lie far from a column's other values."""
    uses: dict[float, int] = {}
    while typical := [float(f"{end:.7g}") for end in ends_of(values) if _is_typical(end, uses)]:
        is_code = holds_code(values, typical[:1])
        uses[typical[0]] = int(np.count_nonzero(is_code))
        values = values[~is_code]
    if not uses:
        return []
    low, high = ends_of(values)
    count = int(np.count_nonzero(~np.isnan(values)))
    are_prices = 2 * np.count_nonzero(values % 10 >= 9) > count  # 999 follows 199 and 249
    far = [code for code in uses if low < high and _is_far(code, uses[code], low, high, count)]
    return [code for code in far if not (are_prices and 0 < code < _PRICE_SPREAD * high)]


def _is_typical(value: float, seen: dict[float, int]) -> bool:
    text = f"{value:.7g}"
    return (
        bool(_TYPICAL(text)) and float(text) not in seen and holds_code(np.array([value]), [float(text)])[0]
    )


def _is_far(code: float, uses: int, low: float, high: float, count: int) -> bool:
    """Whether a code is far from the `count` values that run from `low` to `high`."""
    if uses == 1 and (code == -9 or (0 < code < 100 and high > _TOP_OF_SCALE)):
        return False  # a lone -9 is more often a temperature, and a lone 99 a score or a price
    if code < 0 <= low:
        return True  # nothing else in the column is negative
    gap, nearest = (low - code, low) if code < 0 else (code - high, high)
    ranges = 3.0 if code > 0 else 1.0  # sizes and counts have a long upper tail
    if count >= MANY:
        ranges /= 2
    return gap > ranges * (high - low) and abs(code) > 2 * abs(nearest)
