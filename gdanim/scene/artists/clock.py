"""The counter, and the axis of steps or epochs."""

from collections.abc import Sequence

import numpy as np

from gdanim.descent.race import is_drawn_by_epoch, steady
from gdanim.descent.record import Record
from gdanim.scene.artists.readout import LiveText
from gdanim.scene.layout.ticks import Axis, padded
from gdanim.story.smoothing import trend_of
from gdanim.words.catalogue import Words
from gdanim.words.digits import finite

MARGIN = 0.03  # of the axis, at each end
# A long run whose cost has all but settled this early gets a logarithmic axis.
LONG_RUN, EARLY_SHARE, UNSETTLED_SHARE = 100, 0.05, 0.1


def counter_text(runs: Sequence[Record], words: Words) -> LiveText:
    """Between two iterations that were recorded, it names both."""
    longest = max(runs, key=lambda run: (run.steps, len(run.iterations)))

    marks = np.union1d(longest.iterations, [longest.steps])  # a validation cost may come after the last row
    # Outside these the model stands still, while its cost goes on.
    first_model, last_model = longest.snapshots[[0, -1]].tolist()

    def text(moment: float) -> str:
        row = max(int(marks.searchsorted(int(moment), side="right")) - 1, 0)
        step = int(marks[row])
        if step < moment < longest.steps:
            counter = words.say("counter.between", step=step, next=int(marks[row + 1]))
        else:
            counter = words.say("counter.at", step=min(step, int(moment)))
        if longest.has_model and not first_model <= step <= last_model:
            model = first_model if step < first_model else last_model
            return words.say("counter.with_model", counter=counter, step=model)
        return counter

    return text


class TimeAxis:
    """It counts steps or epochs."""

    def __init__(self, runs: Sequence[Record], words: Words, for_names: float = 0.0) -> None:
        """`for_names` is a share of the axis to leave free at its end."""
        self._in_epochs = is_drawn_by_epoch(runs)
        unit = "epoch" if self._in_epochs else "step"
        name = words.say(f"axis.{unit}")
        last = max(run.steps / self.steps_per_unit(run) for run in runs) or 1
        settled = min(_settled_by(run) / self.steps_per_unit(run) for run in steady(runs))
        first = min(run.iterations[0] / self.steps_per_unit(run) for run in runs)
        if last / 2 < first < last:  # as in the log of a run that was resumed
            self.axis = Axis(*padded(first, last + (last - first) * for_names, MARGIN), name, "count")
        elif last >= LONG_RUN and settled < EARLY_SHARE * last:  # or the fall would hug the left edge
            low, high = np.sinh(padded(0, np.arcsinh(last) * (1 + for_names), MARGIN))
            label = words.remarked(name, words.say("axis.log_scale"))
            self.axis = Axis(low, high, label, "log count", shorter=(name,))
        else:
            self.axis = Axis(
                *padded(0, last * (1 + for_names), MARGIN),
                name,
                "count" if last > 1 or unit == "step" else "number",
            )

    def steps_per_unit(self, run: Record) -> int:
        return run.steps_per_epoch if self._in_epochs and run.steps_per_epoch else 1


def _settled_by(run: Record) -> int:
    """The iteration by which most of the cost's change is over."""
    cost = trend_of(run)
    first, last = finite(cost)[[0, -1]]
    return int(run.iterations[np.argmax(np.abs(cost - last) <= UNSETTLED_SHARE * abs(first - last))])
