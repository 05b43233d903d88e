"""Numbers that stand for a missing cell, such as -999."""

import re
from collections.abc import Sequence

import numpy as np

from gdanim.data.table import Mask
from gdanim.dataset import Floats

_TYPICAL = re.compile(r"-?9{2,6}(\.9+)?|-999\.25|-32768").fullmatch
_SINGLE_PRECISION = 1e-7  # a frame may hold -999.99 as -999.98999
MANY = 30  # rows, which leave little doubt about their range


def holds_code(values: Floats, codes: Sequence[float]) -> Mask:
    found = np.zeros(len(values), dtype=bool)
    for code in codes:
        slack = _SINGLE_PRECISION * abs(code) if code % 1 else 0
        found |= (values >= code - slack) & (values <= code + slack)
    return found


def _ends(values: Floats) -> tuple[float, float]:
    return float(np.fmin.reduce(values, initial=np.nan)), float(np.fmax.reduce(values, initial=np.nan))


def likely_codes(values: Floats) -> list[float]:
    """The typical codes that lie far from a column's other values."""
    uses: dict[float, int] = {}
    while typical := [float(f"{end:.7g}") for end in _ends(values) if _is_typical(end, uses)]:
        is_code = holds_code(values, typical[:1])
        uses[typical[0]] = int(np.count_nonzero(is_code))
        values = values[~is_code]
    if not uses:
        return []
    low, high = _ends(values)
    count = int(np.count_nonzero(~np.isnan(values)))
    return [code for code in uses if low < high and _is_far(code, uses[code], low, high, count)]


def _is_typical(value: float, seen: dict[float, int]) -> bool:
    text = f"{value:.7g}"
    return (
        bool(_TYPICAL(text)) and float(text) not in seen and holds_code(np.array([value]), [float(text)])[0]
    )


def _is_far(code: float, uses: int, low: float, high: float, count: int) -> bool:
    """Whether a code is far from the `count` values that run from `low` to `high`."""
    if code < 0 <= low:
        return True  # nothing else in the column is negative
    if 0 < code < 100 and uses == 1:
        return False  # a lone 99 is more often a score or a price
    gap, nearest = (low - code, low) if code < 0 else (code - high, high)
    ranges = 3.0 if code > 0 else 1.0  # sizes and counts have a long upper tail
    if count >= MANY:
        ranges /= 2
    return gap > ranges * (high - low) and abs(code) > 2 * abs(nearest)
