"""This step's arithmetic, with the real numbers."""

import numpy as np

from gdanim.descent.history import History
from gdanim.descent.problem import Problem
from gdanim.scene.digits import counter, magnitude, signed
from gdanim.scene.panels.base import Panel
from gdanim.scene.readout import Wording
from gdanim.scene.text import LEADING, Box

LARGEST_TEXT = 23.0


class UpdatePanel(Panel):
    title = "Update"
    readout_in_colour = False

    def describe(self) -> None:
        self._runs = [runner.run for runner in self.runners if isinstance(runner.run, History)]
        directions = {_direction(run) for run in self._runs}
        self.detail = f"θ ← θ − α·{directions.pop() if len(directions) == 1 else 'direction'}"
        if any(
            isinstance(run.problem, Problem) and run.problem.settings.scale != "none" for run in self._runs
        ):
            self.detail += ", standardised"
        last = max(run.steps for run in self._runs)
        show = counter(last)

        def step(moment: float) -> str:
            done = _step_at(last, moment)
            return f"step {show(done)} → {show(min(done + 1, last))}"

        self.wordings = [step]

    def build(self, box: Box) -> None:
        stage, smallest = self.stage, self.stage.type.smallest
        # The first parameter of every run, then the second, for as long as there is room.
        wanted = [
            (index, place)
            for place, run in enumerate(self._runs)
            for index in range(min(run.problem.size, 24))
        ]
        size = max(smallest, min(LARGEST_TEXT, box.height / (len(wanted) * 2 * LEADING + 1)))
        sums, used = [], 0.0
        for index, place in sorted(wanted):
            reading = stage.reading(_sums(self._runs[place], index, size, self.is_race), size, box.width)
            spare = smallest * LEADING * (len(sums) + 1 < len(wanted))
            if sums and used + reading.height + spare > box.height:
                break
            sums.append((place, index, reading))
            used += reading.height
        missing = sum(run.problem.size for run in self._runs) - len(sums)
        spare = box.height - used - smallest * LEADING * bool(missing)
        gap = float(np.clip(spare / (len(sums) + 1), 0, 1.5 * size))
        top = box.top - gap
        for place, _, reading in sorted(sums, key=lambda each: each[:2]):
            stage.readout(
                reading, box.left, top, self.runners[place].colour if self.is_race else self.theme.ink
            )
            top -= reading.height + gap
        if missing and spare >= 0:
            stage.type.place(
                stage.type.fit(f"and {missing} more", smallest, box.width), box.left, top, self.theme.muted
            )


def _direction(run: History) -> str:
    return run.plan.optimizer.direction + (", with L1's pull" if run.problem.objective.l1 is not None else "")


def _step_at(steps: int, moment: float) -> int:
    """The step that leads on from the moment; at the end, the one that led there."""
    return max(0, min(int(moment), steps - 1))


def _sums(run: History, index: int, size: float, compact: bool) -> list[Wording]:
    name = run.problem.names[index]
    theta = run.theta[:, index] if run.steps else np.repeat(run.theta[:, index], 2)
    if run.plan.schedule:
        rates = np.array([run.plan.rate_at(step) for step in range(len(theta) - 1)])
        show_rate = magnitude(rates, 3, rates.max() / 10)
    else:
        rates, show_rate = np.broadcast_to(run.lr, len(theta) - 1), lambda rate: f"{rate:g}"
    # What the optimizer multiplied α by, whatever its rule.
    directions = np.divide(-np.diff(theta), rates, out=np.zeros(len(rates)), where=rates > 0)

    def wording(digits: int, form: str) -> Wording:
        show = signed(theta, digits, np.abs(theta).max() / 2)
        show_direction = signed(directions, digits, np.abs(directions).max() / 10)

        def text(moment: float) -> str:
            k = _step_at(run.steps, moment)
            return form.format(
                name, show(theta[k]), show_rate(rates[k]), show_direction(directions[k]), show(theta[k + 1])
            )

        return text

    one_line = [wording(4, "{} ← {} − {} × ({}) = {}"), wording(3, "{} ← {} − {}×({}) = {}")]
    two_lines = [wording(4, "{} ← {} − {} × ({})\n     = {}"), wording(3, "{} ← {}\n − {}×({})\n = {}")]
    return two_lines if size > 17 and not compact else one_line + two_lines
