"""The iteration axis and the readouts that follow it."""

from collections.abc import Sequence

import numpy as np

from gdanim.arrays import Floats
from gdanim.descent.race import steady
from gdanim.descent.record import Record
from gdanim.scene.artists.digits import NumberFormat, blanked, counter, finite, opening_size, signed
from gdanim.scene.artists.readout import LiveText
from gdanim.scene.layout.ticks import Axis, padded
from gdanim.words.catalogue import Words

MARGIN = 0.035  # of the iteration axis, at each end
# A long run whose cost has all but settled this early gets a logarithmic axis.
LONG_RUN, EARLY_SHARE, UNSETTLED_SHARE = 200, 0.05, 0.1


def iteration_text(last: int, words: Words, key: str = "readout.iteration") -> LiveText:
    show = counter(last)
    return lambda moment: words.say(key, count=show(min(moment, last)))


def cost_text(run: Record, words: Words) -> LiveText:
    known = finite(run.cost)
    show = signed(known, typical=np.abs(known[[0, -1]]).min(), vanishing=True)
    gap = blanked(show(known[0]))

    def text(moment: float) -> str:
        cost = run.cost[run.row_at(moment)]
        return words.say("readout.cost", cost=gap if np.isnan(cost) else show(cost))

    return text


def theta_format(run: Record, values: Floats, digits: int = 4) -> NumberFormat:
    typical = opening_size(values) if run.runs_away else np.abs(values[[0, -1]]).max()
    return signed(values, digits, typical, vanishing=run.runs_away)


def _settled_by(run: Record) -> int:
    """The iteration by which most of the cost's change is over."""
    first, last = finite(run.cost)[[0, -1]]
    return int(run.iterations[np.argmax(np.abs(run.cost - last) <= UNSETTLED_SHARE * abs(first - last))])


def iteration_axis(runs: Sequence[Record], words: Words) -> Axis:
    """Logarithmic when a run's fall would be squeezed against the left edge."""
    last = max(1, *(run.steps for run in runs))
    if last >= LONG_RUN and min(_settled_by(run) for run in steady(runs)) < EARLY_SHARE * last:
        low, high = np.sinh(padded(0, np.arcsinh(last), MARGIN))
        return Axis(low, high, words.say("axis.log_iteration"), "log count")
    return Axis(*padded(0, last, MARGIN), words.say("axis.iteration"), "count")
