"""This step's arithmetic, with the real numbers."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from gdanim.descent.history import History
from gdanim.descent.problem import Problem
from gdanim.descent.record import Record
from gdanim.notation import significant
from gdanim.scene.artists.clock import theta_format
from gdanim.scene.artists.digits import counter, magnitude, opening_size, signed
from gdanim.scene.artists.readout import LiveText
from gdanim.scene.artists.trace import spread_rows
from gdanim.scene.layout.text import LEADING
from gdanim.scene.panels.base import Panel
from gdanim.scene.panels.builtin import BuiltinPanel

LARGEST_TEXT = 25.0
# Digits and layouts, from the most spacious to the narrowest.
FORMS = (
    (4, "{} ← {} − {} × ({})\n     = {}"),
    (4, "{} ← {} − {} × ({}) = {}"),
    (3, "{} ← {} − {}×({}) = {}"),
    (3, "{} ← {} − {}×({})\n     = {}"),
    (3, "{} ← {}\n − {}×({})\n = {}"),
)


class UpdatePanel(BuiltinPanel):
    title = "Update"
    readout_in_colour = False
    needs = "a run that gdanim trained"

    @classmethod
    def class_for(cls, run: Record) -> type[Panel] | None:
        return cls if isinstance(run, History) else None

    def prepare(self) -> None:
        self._runs = [
            styled_run.run for styled_run in self.styled_runs if isinstance(styled_run.run, History)
        ]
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

        self.readout_texts = [step if last else lambda moment: "no step taken"]

    def build(self, axes: Axes, runs: Sequence[Record]) -> None:
        axes.set_axis_off()
        axes.set(xlim=(0, 1), ylim=(0, 1))  # for a hook to draw on
        box = self.box
        stage, smallest = self.stage, self.stage.typesetter.smallest
        # The first parameter of every run, then the second, for as long as there is room.
        total = sum(run.problem.size for run in self._runs)
        wanted = sorted(
            (index, place) for place, run in enumerate(self._runs) for index in range(run.problem.size)
        )
        wanted = wanted[: max(1, int(box.height / (smallest * LEADING)))]
        for form in FORMS[total > 3 or box.height < 150 :]:
            live_texts = [_arithmetic(self._runs[place], index, *form) for index, place in wanted]
            size = max(
                smallest, min(LARGEST_TEXT, box.height / (total * (form[1].count("\n") + 1.3) * LEADING))
            )
            size = min(stage.fit_text([live_text], size, box.width).size for live_text in live_texts)
            if size >= smallest:
                break
        sized_texts = [stage.fit_text([live_text], size, box.width) for live_text in live_texts]
        height = sized_texts[0].height
        count = (
            total if total * height <= box.height else max(1, int((box.height - smallest * LEADING) / height))
        )
        spare = box.height - count * height - smallest * LEADING * (count < total)
        gap = float(np.clip(spare / (count + 1), 0, 2.5 * size))
        top = box.top - gap
        for (_, place), sized in sorted(
            zip(wanted[:count], sized_texts, strict=False), key=lambda row: row[0][::-1]
        ):
            stage.readout(
                sized, box.left, top, self.styled_runs[place].colour if self.is_race else self.theme.ink
            )
            top -= height + gap
        if count < total and spare >= 0:
            stage.typesetter.place(
                stage.typesetter.fit(f"and {total - count} more", smallest, box.width),
                box.left,
                top,
                self.theme.muted,
            )


def _direction(run: History) -> str:
    return run.plan.optimizer.direction + (", with L1's pull" if run.problem.objective.l1 is not None else "")


def _step_at(steps: int, moment: float) -> int:
    """The step that leads on from the moment; at the end, the one that led there."""
    return max(0, min(int(moment), steps - 1))


def _arithmetic(run: History, index: int, digits: int, form: str) -> LiveText:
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
