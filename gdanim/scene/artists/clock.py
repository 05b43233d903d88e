"""The iteration axis and the readouts that follow it."""

from collections.abc import Sequence

import numpy as np

from gdanim.dataset import Floats
from gdanim.descent.race import steady
from gdanim.descent.record import Record
from gdanim.scene.artists.digits import NumberFormat, blanked, counter, finite, opening_size, signed
from gdanim.scene.artists.readout import LiveText
from gdanim.scene.layout.ticks import Axis, padded


def iteration_text(last: int, prefix: str = "iteration ") -> LiveText:
    show = counter(last)
    return lambda moment: prefix + show(min(moment, last))


def cost_text(run: Record) -> LiveText:
    known = finite(run.cost)
    show = signed(known, typical=np.abs(known[[0, -1]]).min(), vanishing=True)
    gap = blanked(show(known[0]))

    def text(moment: float) -> str:
        cost = run.cost[run.row_at(moment)]
        return "J = " + (gap if np.isnan(cost) else show(cost))

    return text


def theta_format(run: Record, values: Floats, digits: int = 4) -> NumberFormat:
    typical = opening_size(values) if run.runs_away else np.abs(values[[0, -1]]).max()
    return signed(values, digits, typical, vanishing=run.runs_away)


def _settled_by(run: Record) -> int:
    """The iteration by which nine tenths of the cost's change is over."""
    first, last = finite(run.cost)[[0, -1]]
    return int(run.iterations[np.argmax(np.abs(run.cost - last) <= 0.1 * abs(first - last))])


def iteration_axis(runs: Sequence[Record]) -> Axis:
    """Logarithmic when a run's fall would be squeezed against the left edge."""
    last = max(1, *(run.steps for run in runs))
    if last >= 200 and min(_settled_by(run) for run in steady(runs)) < 0.05 * last:
        low, high = np.sinh(padded(0, np.arcsinh(last), 0.035))
        return Axis(low, high, "iteration (log scale)", "log count")
    return Axis(*padded(0, last, 0.035), "iteration", "count")
