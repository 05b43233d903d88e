"""This step's arithmetic, with the real numbers."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from gdanim.descent.record import Record
from gdanim.scene.artists.clock import theta_format
from gdanim.scene.artists.digits import counter, magnitude, opening_size, signed
from gdanim.scene.artists.readout import LiveText, SizedText
from gdanim.scene.artists.trace import spread_rows
from gdanim.scene.layout.text import LEADING
from gdanim.scene.panels.base import Panel
from gdanim.scene.panels.builtin import BuiltinPanel
from gdanim.words.numbers import significant

LARGEST_TEXT = 25.0
# Digits and layouts, from the most spacious to the narrowest.
FORMS = (
    (4, "{} ← {} − {} × ({})\n     = {}"),
    (4, "{} ← {} − {} × ({}) = {}"),
    (3, "{} ← {} − {}×({}) = {}"),
    (3, "{} ← {} − {}×({})\n     = {}"),
    (3, "{} ← {}\n − {}×({})\n = {}"),
)
FEW_ROWS, TALL_BOX = 3, 150.0  # the first form is for no more rows, in a box at least this many points tall
LEAST_GAP = 0.3  # between rows, in lines
WIDEST_GAP = 2.5  # in font sizes
NOISE_ROOM = 10  # a mini-batch's step may be this many times any that was sampled, and of either sign


class UpdatePanel(BuiltinPanel):
    title_key = "panel.update"
    needs = "a run that gdanim trained"
    readout_in_colour = False

    @classmethod
    def class_for(cls, run: Record) -> type[Panel] | None:
        return None if run.lengths is None else cls

    def prepare(self) -> None:
        runs = [styled_run.run for styled_run in self.styled_runs]
        directions = {self._direction_of(run) for run in runs}
        direction = directions.pop() if len(directions) == 1 else self.say("detail.any_direction")
        details = [self.say("detail.update_rule", direction=direction)]
        if any(run.problem and run.problem.is_standardised for run in runs):
            details.append(self.say("detail.standardised"))
        self.detail = ", ".join(details)
        last = max(run.steps for run in runs)
        show = counter(last)

        def step(moment: float) -> str:
            if not last:
                return self.say("readout.no_step")
            done = _step_at(last, moment)
            return self.say("readout.step", before=show(done), after=show(done + 1))

        self.readout_texts = [step]

    def _direction_of(self, run: Record) -> str:
        assert run.direction and run.problem
        if run.problem.l1 is None:
            return self.say(run.direction)
        return self.say("detail.with_l1", direction=run.direction)

    def build(self, axes: Axes, runs: Sequence[Record]) -> None:
        axes.set_axis_off()
        axes.set(xlim=(0, 1), ylim=(0, 1))  # for a hook to draw on
        stage, box, smallest = self.stage, self.box, self.stage.typesetter.smallest
        line_height = smallest * LEADING
        # The first parameter of every run, then the second, for as long as there is room.
        rows = sorted(
            (index, place)
            for place, styled_run in enumerate(self.styled_runs)
            for index in range(len(styled_run.run.theta_at(0)))
        )
        total = len(rows)
        rows = rows[: max(1, int(box.height / line_height))]
        texts = self._sized_texts(rows, total)
        height = texts[0].height
        count = total if total * height <= box.height else max(1, int((box.height - line_height) / height))
        spare = box.height - count * height - (line_height if count < total else 0)
        gap = float(np.clip(spare / (count + 1), 0, WIDEST_GAP * self._size))
        top = box.top - gap
        run_by_run = sorted(zip(rows[:count], texts, strict=False), key=lambda row: row[0][::-1])
        for (_, place), text in run_by_run:
            stage.readout(
                text, box.left, top, self.styled_runs[place].colour if self.is_race else self.theme.ink
            )
            top -= height + gap
        if count < total and spare >= 0:
            more = stage.typesetter.fit(self.say("legend.more", count=total - count), smallest, box.width)
            stage.typesetter.place(more, box.left, top, self.theme.muted)

    def _sized_texts(self, rows: Sequence[tuple[int, int]], total: int) -> list[SizedText]:
        """In the most spacious form that is legible, and all of one size."""
        stage, box, smallest = self.stage, self.box, self.stage.typesetter.smallest
        is_spacious = total <= FEW_ROWS and box.height >= TALL_BOX
        names = [self.parameter_names(styled_run.run) for styled_run in self.styled_runs]
        for digits, form in FORMS if is_spacious else FORMS[1:]:
            texts = [
                _arithmetic(self.styled_runs[place].run, index, names[place][index], digits, form)
                for index, place in rows
            ]
            lines = total * (form.count("\n") + 1 + LEAST_GAP)
            size = float(np.clip(box.height / (lines * LEADING), smallest, LARGEST_TEXT))
            self._size = min(stage.fit_text([text], size, box.width).size for text in texts)
            if self._size >= smallest:
                break
        return [stage.fit_text([text], self._size, box.width) for text in texts]


def _step_at(steps: int, moment: float) -> int:
    """The step that leads on from the moment; at the end, the one that led there."""
    return max(0, min(int(moment), steps - 1))


def _arithmetic(run: Record, index: int, name: str, digits: int, form: str) -> LiveText:
    assert run.theta is not None and run.lengths is not None
    theta, lengths = run.theta[:, index], run.lengths
    if not run.steps:
        return lambda moment: f"{name} = {significant(theta[0])}" + "\n" * form.count("\n")

    def direction(step: int) -> float:
        """What the optimizer multiplied the step's length by, whatever its rule."""
        return float((theta[step] - theta[step + 1]) / lengths[step]) if lengths[step] else 0.0

    sampled = spread_rows(run.steps)
    is_steady = lengths.min() == lengths.max()
    show_length = "{:g}".format if is_steady else magnitude(lengths[sampled], 3, lengths[sampled].max() / 10)
    directions = np.array([direction(step) for step in sampled.tolist()])
    smallest = min(opening_size(directions), abs(directions[-1]) or np.inf)
    if run.takes_batches and len(sampled) < run.steps:
        directions = np.append(directions, -NOISE_ROOM * np.abs(directions).max())
    show_direction = signed(directions, digits, smallest, vanishing=True)
    show_theta = theta_format(run, theta, digits)

    def text(moment: float) -> str:
        step = _step_at(run.steps, moment)
        before, after = show_theta(theta[step]), show_theta(theta[step + 1])
        return form.format(name, before, show_length(lengths[step]), show_direction(direction(step)), after)

    return text
