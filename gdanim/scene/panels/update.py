"""This step's arithmetic, with the real numbers."""

import numpy as np

from gdanim.descent.history import History
from gdanim.descent.problem import Problem
from gdanim.notation import significant
from gdanim.scene.digits import counter, magnitude, opening_size, signed
from gdanim.scene.panels.base import Panel
from gdanim.scene.panels.clock import theta_format
from gdanim.scene.panels.trace import spread_rows
from gdanim.scene.readout import Wording
from gdanim.scene.text import LEADING, Box

LARGEST_TEXT = 25.0
# Digits and layouts, from the most spacious to the narrowest.
FORMS = (
    (4, "{} ← {} − {} × ({})\n     = {}"),
    (4, "{} ← {} − {} × ({}) = {}"),
    (3, "{} ← {} − {}×({}) = {}"),
    (3, "{} ← {} − {}×({})\n     = {}"),
    (3, "{} ← {}\n − {}×({})\n = {}"),
)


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

        self.wordings = [step if last else lambda moment: "no step taken"]

    def build(self, box: Box) -> None:
        stage, smallest = self.stage, self.stage.type.smallest
        # The first parameter of every run, then the second, for as long as there is room.
        total = sum(run.problem.size for run in self._runs)
        wanted = sorted(
            (index, place) for place, run in enumerate(self._runs) for index in range(run.problem.size)
        )
        wanted = wanted[: max(1, int(box.height / (smallest * LEADING)))]
        for form in FORMS[total > 3 or box.height < 150 :]:
            wordings = [_arithmetic(self._runs[place], index, *form) for index, place in wanted]
            size = max(
                smallest, min(LARGEST_TEXT, box.height / (total * (form[1].count("\n") + 1.3) * LEADING))
            )
            size = min(stage.reading([wording], size, box.width).size for wording in wordings)
            if size >= smallest:
                break
        readings = [stage.reading([wording], size, box.width) for wording in wordings]
        height = readings[0].height
        count = (
            total if total * height <= box.height else max(1, int((box.height - smallest * LEADING) / height))
        )
        spare = box.height - count * height - smallest * LEADING * (count < total)
        gap = float(np.clip(spare / (count + 1), 0, 2.5 * size))
        top = box.top - gap
        for (_, place), reading in sorted(
            zip(wanted[:count], readings, strict=False), key=lambda row: row[0][::-1]
        ):
            stage.readout(
                reading, box.left, top, self.runners[place].colour if self.is_race else self.theme.ink
            )
            top -= height + gap
        if count < total and spare >= 0:
            stage.type.place(
                stage.type.fit(f"and {total - count} more", smallest, box.width),
                box.left,
                top,
                self.theme.muted,
            )


def _direction(run: History) -> str:
    return run.plan.optimizer.direction + (", with L1's pull" if run.problem.objective.l1 is not None else "")


def _step_at(steps: int, moment: float) -> int:
    """The step that leads on from the moment; at the end, the one that led there."""
    return max(0, min(int(moment), steps - 1))


def _arithmetic(run: History, index: int, digits: int, form: str) -> Wording:
    name = run.problem.names[index]
    theta = run.theta[:, index]
    if not run.steps:
        return lambda moment: f"{name} = {significant(theta[0])}" + "\n" * form.count("\n")
    rows = spread_rows(len(theta) - 1)
    rates = np.array([run.plan.rate_at(row) for row in rows.tolist()])
    show_rate = magnitude(rates, 3, rates.max() / 10) if run.plan.schedule else "{:g}".format

    def direction(step: int) -> float:
        """What the optimizer multiplied α by, whatever its rule."""
        rate = run.plan.rate_at(step)
        return float(theta[step] - theta[step + 1]) / rate if rate else 0.0

    directions = np.array([direction(row) for row in rows.tolist()])
    if (
        run.plan.batches and len(rows) < run.steps
    ):  # a noisy step between these may be larger, or of either sign
        directions = np.append(directions, -10 * np.abs(directions).max())
    show = theta_format(run, theta, digits)
    smallest = min(opening_size(directions), abs(directions[len(rows) - 1]) or np.inf)
    show_direction = signed(directions, digits, smallest, vanishing=True)

    def text(moment: float) -> str:
        k = _step_at(run.steps, moment)
        rate = show_rate(run.plan.rate_at(k))
        return form.format(name, show(theta[k]), rate, show_direction(direction(k)), show(theta[k + 1]))

    return text
