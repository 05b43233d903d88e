"""The rule in symbols, and under it this step's arithmetic with the real numbers."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from itertools import groupby
from typing import NamedTuple

from matplotlib.axes import Axes

from gdanim.descent.record import Record
from gdanim.scene.artists.readout import Readout
from gdanim.scene.layout.text import LEADING, TextBlock
from gdanim.scene.panels.base import Panel
from gdanim.scene.panels.builtin import BuiltinPanel
from gdanim.scene.panels.sums import Sums
from gdanim.scene.run_styles import StyledRun

LARGEST_TEXT, LARGEST_NOTE = 40, 22
LARGEST_BESIDE = 24  # when another panel leads
DIGITS, FEWEST_DIGITS = 4, 3
BY_HAND_STEPS, BY_HAND_DIGITS = 12, 5  # a run this short may be checked by hand, so it gets another digit
SPACE = 0.3  # between columns, in font sizes
LEAST_GAP, WIDEST_GAP = 0.1, 0.9  # between rows, in font sizes
TALL_BOX = 200.0  # points; in a lower box, only the header says which step this is
FOLD_GAIN = 1.35  # a sum is folded onto another line only if its type then grows this much

# The columns on each line of a sum, from the widest form to the narrowest.
Form = tuple[tuple[str, ...], ...]
START, CHANGE, RESULT = (
    ("name", "arrow", "before"),
    ("minus", "rate", "times", "direction"),
    ("equals", "after"),
)
FORMS: tuple[Form, ...] = ((START + CHANGE + RESULT,), (START + CHANGE, RESULT), (START, CHANGE, RESULT))
SIGNS = {"arrow": "←", "minus": "−", "times": "×"}
BOLD_COLUMNS = ("run", "after")
_AS_ZEROS = str.maketrans("123456789", "0" * 9)  # all digits have one width

Cells = Mapping[str, str]  # by column
Edges = Mapping[str, tuple[float, float]]  # each column's left and right


class Row(NamedTuple):
    styled_run: StyledRun
    cells_at: Callable[[int], Cells]  # for a step
    texts: Mapping[str, set[str]]  # for each column, those that may be its widest


class Layout(NamedTuple):
    form: Form
    rows: Sequence[Row]
    size: float
    headings: int  # lines that name a run above its sums


class UpdatePanel(BuiltinPanel):
    needs = "a run that gdanim trained"

    @classmethod
    def class_for(cls, run: Record) -> type[Panel] | None:
        return None if run.lengths is None else cls

    def build(self, axes: Axes, runs: Sequence[Record]) -> None:
        axes.set_axis_off()
        axes.set(xlim=(0, 1), ylim=(0, 1))  # for a hook to draw on
        self._smallest = self.stage.typesetter.smallest
        self._is_bare = False
        self._largest = LARGEST_TEXT if self.leads else LARGEST_BESIDE
        self._total = sum(len(run.theta_at(0)) for run in runs)
        self._names_step = self.box.height >= TALL_BOX and self.stage.last > 0
        self._rule = self._rule_cells()
        self._is_standardised = all(run.problem and run.problem.is_standardised for run in runs)
        is_by_hand = self.stage.last <= BY_HAND_STEPS and self._names_step and not self._is_standardised
        for digits in (BY_HAND_DIGITS if is_by_hand else DIGITS, FEWEST_DIGITS):
            rows = self._rows(digits)
            if layouts := [each for form in self._forms() if (each := self._layout(form, rows))]:
                self._draw(max(layouts, key=_merit))
                return
        self._draw(self._last_resort(rows[0]))

    def _last_resort(self, row: Row) -> Layout:
        """One sum with no rule and no notes, which shrinks only if even that does not fit."""
        self._is_bare, self._names_step, self._rule = True, False, {}
        layouts = [Layout(form, [row], self._smallest, 0) for form in FORMS]
        shares = [
            max(self._width(each) / self.box.width, self._height(each) / self.box.height) for each in layouts
        ]
        share = min(shares)
        return layouts[shares.index(share)]._replace(
            size=self._smallest if share <= 1 else int(self._smallest / share)
        )

    # What it says.

    def _rule_cells(self) -> Cells:
        directions = {self.say(run.direction) for run in self.runs if run.direction}
        vectors = {self.notation.vector(self.parameter_names(run)) for run in self.runs}
        theta = vectors.pop() if len(vectors) == 1 else self.notation.theta
        direction = directions.pop() if len(directions) == 1 else self.say("sums.any_direction")
        return {**SIGNS, "name": theta, "before": theta, "rate": self.notation.alpha, "direction": direction}

    def _notes(self, shown: int, size: float) -> list[str]:
        """The lines under the sums."""
        if self._is_bare:
            return []
        notes = [self.say("table.more", count=self._total - shown)] * (shown < self._total)
        if self._is_standardised:  # if only some runs are, their names say so
            notes.append(self.say("setting.scale.xy"))
        if any(run.problem and run.problem.l1 is not None for run in self.runs):
            notes.append(self.say("sums.with_l1", direction=self._rule["direction"]))
        if any(run.anatomy and run.anatomy.plan.noise for run in self.runs):
            notes.append(self.say("sums.with_noise", direction=self._rule["direction"]))
        joined = self.stage.words.separator.join(notes)
        return [joined] if notes and self.stage.width_of(joined, size) <= self.box.width else notes

    def _step_at(self, moment: float) -> int:
        """The step that leads on from the moment; at the end, the one that led there."""
        return max(0, min(int(moment), self.stage.last - 1))

    def _step_text(self, moment: float) -> str:
        step = self._step_at(moment)
        key = (
            "sums.last" if moment >= self.stage.last else "counter.between" if moment > step else "sums.next"
        )
        return self.say(key, step=step, next=step + 1)

    def _rows(self, digits: int) -> list[Row]:
        """The first parameter of every run, then the second, for as many as could have a line."""
        places = [(index, each) for each in self.styled_runs for index in range(len(each.run.theta_at(0)))]
        places.sort(key=lambda place: (place[0], self.runs.index(place[1].run)))
        most = max(1, int(self.box.height / (self._smallest * LEADING)))
        return [self._row(styled_run, index, digits) for index, styled_run in places[:most]]

    def _row(self, styled_run: StyledRun, index: int, digits: int) -> Row:
        sums, name = Sums(styled_run.run, index, digits), self.parameter_names(styled_run.run)[index]

        @lru_cache(1)
        def cells_at(step: int) -> Cells:
            before, rate, direction, after = map(self.stage.words.number, sums.at(step))
            if not rate:
                return {"name": name, "arrow": "=", "before": before}
            return {
                **SIGNS,
                "name": name,
                "before": before,
                "rate": rate,
                "direction": f"({direction})" if direction.startswith("−") else direction,
                "equals": "=",
                "after": after,
            }

        texts = {"run": {styled_run.label}}
        for step in {*map(self._step_at, self.stage.sampled_moments.tolist()), *sums.widest_steps}:
            for column, text in cells_at(step).items():
                texts.setdefault(column, set()).add(text.translate(_AS_ZEROS))
        return Row(styled_run, cells_at, texts)

    # Where it goes.

    def _forms(self) -> list[Form]:
        """In a race, a run's name may also stand to the left of its sums."""
        return [(("run", *FORMS[0][0]),), *FORMS] if self.is_race else list(FORMS)

    def _layout(self, form: Form, rows: Sequence[Row]) -> Layout | None:
        """With as many rows as are legible, and then in the largest type."""
        for count in range(len(rows), 0, -1):
            shown = rows[:count]
            headings = len({row.styled_run for row in shown}) if self.is_race and "run" not in form[0] else 0
            layout = Layout(form, shown, self._smallest, headings)
            share = max(self._width(layout) / self.box.width, self._height(layout) / self.box.height)
            if share <= 1:
                layout = layout._replace(size=min(self._largest, int(self._smallest / share)))
                while self._width(layout) > self.box.width or self._height(layout) > self.box.height:
                    layout = layout._replace(size=layout.size - 1)
                return layout
        return None

    def _cell_width(self, column: str, text: str, size: float) -> float:
        """A direction without brackets keeps the room for one, so that its digits keep their places."""
        text += ")" if column == "direction" and not text.endswith(")") else ""
        return self.stage.width_of(text, size, bold=column in BOLD_COLUMNS)

    def _columns(self, layout: Layout) -> dict[str, tuple[float, float]]:
        """Each one's left and right edge. Later lines start under the arrow."""
        widths = {}
        for column in (column for line in layout.form for column in line):
            texts = {self._rule.get(column, "")}.union(*(row.texts.get(column, ()) for row in layout.rows))
            widths[column] = max(self._cell_width(column, text, layout.size) for text in texts)
        if len(layout.form) > 1:  # the new value stands under the old
            for alike in (("arrow", "equals"), ("before", "after")):
                widths |= dict.fromkeys(alike, max(widths[column] for column in alike))
        edges: dict[str, tuple[float, float]] = {}
        for line in layout.form:
            left = edges["arrow"][0] if edges else 0.0
            for column in line:
                edges[column] = (left, left + widths[column])
                left += widths[column] + SPACE * layout.size * (3 if column == "run" else 1)
        return edges

    def _width(self, layout: Layout) -> float:
        return max(right for _, right in self._columns(layout).values())

    def _note_size(self, layout: Layout) -> float:
        return min(LARGEST_NOTE, max(self._smallest, int(0.7 * layout.size)))

    def _rule_lines(self, layout: Layout) -> Form:
        return tuple(line for line in layout.form if not self._rule.keys().isdisjoint(line))

    def _height(self, layout: Layout, gap: float = LEAST_GAP) -> float:
        note_size = self._note_size(layout)
        lines = len(self._rule_lines(layout)) + len(layout.rows) * len(layout.form)
        notes = len(self._notes(len(layout.rows), note_size))
        gaps = len(layout.rows) + self._names_step + bool(notes)
        small_lines = layout.headings + self._names_step + notes
        return (lines * layout.size + small_lines * note_size) * LEADING + gaps * gap * layout.size

    def _draw(self, layout: Layout) -> None:
        stage, box, size, note_size = self.stage, self.box, layout.size, self._note_size(layout)
        per_gap = self._height(layout, 1) - self._height(layout, 0)
        gap = min(WIDEST_GAP, max(0, box.height - self._height(layout, 0)) / per_gap)
        width = self._width(layout)
        left = box.left + max(0, box.width - width) / 2
        top = box.top - max(0, box.height - self._height(layout, gap)) / 2
        edges = {column: (left + start, left + end) for column, (start, end) in self._columns(layout).items()}

        def small_line(text: str, colour: str, bold: bool = False) -> float:
            text = stage.shortened(text, note_size, box.width, bold=bold)
            start = min(left, box.right - stage.width_of(text, note_size, bold=bold))
            stage.typesetter.place(TextBlock((text,), note_size, bold), start, top, colour)
            return note_size * LEADING

        if self._names_step:
            stage.pin(stage.sized(self._step_text, note_size), left, top, self.theme.muted, box.right)
            top -= note_size * LEADING + gap * size
        for line in self._rule_lines(layout):
            self._draw_rule(line, edges, top, size)
            top -= size * LEADING
        if self._rule:
            self._draw_divider(left, left + width, top - gap * size / 2)
        in_order = sorted(layout.rows, key=lambda row: self.runs.index(row.styled_run.run))
        for styled_run, rows in groupby(in_order, key=lambda row: row.styled_run):
            for place, row in enumerate(rows):
                top -= gap * size
                if layout.headings and not place:
                    top -= small_line(styled_run.label, styled_run.colour, bold=True)
                elif "run" in edges and not place:
                    stage.typesetter.place(
                        TextBlock((styled_run.label,), size, True), left, top, styled_run.colour
                    )
                for line in layout.form:
                    self._draw_sum(row, line, edges, top, size)
                    top -= size * LEADING
        top -= gap * size
        for note in self._notes(len(layout.rows), note_size):
            top -= small_line(note, self.theme.muted)

    def _draw_rule(self, line: Sequence[str], edges: Edges, top: float, size: float) -> None:
        """Each symbol stands over its number."""
        for column in (column for column in line if column in self._rule):
            (left, right), text = edges[column], self._rule[column]
            start = (left + right - self.stage.width_of(text, size)) / 2
            self.stage.typesetter.place(TextBlock((text,), size), start, top, self.theme.ink)

    def _draw_divider(self, left: float, right: float, height: float) -> None:
        box = self.box
        ends = [(end - box.left) / box.width for end in (left, right)]
        self.axes.plot(ends, [(height - box.bottom) / box.height] * 2, color=self.theme.rule, linewidth=1.2)

    def _draw_sum(self, row: Row, line: Sequence[str], edges: Edges, top: float, size: float) -> None:
        def write(readout: Readout, column: str, moment: float) -> None:
            text = row.cells_at(self._step_at(moment)).get(column, "")
            readout.write(text, edges[column][1] - self._cell_width(column, text, size), top)

        for column in (column for column in line if column != "run"):
            colour = row.styled_run.colour if column == "after" else self.theme.ink
            with self.stage.part(*row.styled_run.parts):
                readout = self.stage.readout(size, colour, bold=column in BOLD_COLUMNS)
            self.stage.each_frame(partial(write, readout, column))


def _merit(layout: Layout) -> tuple[int, float]:
    return len(layout.rows), layout.size / FOLD_GAIN ** len(layout.form)
