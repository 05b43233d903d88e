"""Where the columns and rows of a race's table go."""

from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import zip_longest

from gdanim.scene.layout.box import Box
from gdanim.scene.layout.grid import TableSize
from gdanim.scene.layout.text import LEADING, TextBlock
from gdanim.scene.ranking import Ranking, Row
from gdanim.scene.run_styles import StyledRun
from gdanim.scene.stage import Stage

SIZE = 19.0
PITCH, ROOMY_PITCH = SIZE * LEADING + 0.5, SIZE * 1.5  # from one row to the next
COLUMN_GAP, WIDEST_GAP = 13.0, 40.0
MOST_ROWS, FEWEST_ROWS = 12, 3
SHORTEST_NAME = 90.0  # points that a long name may be cut to
DISPENSABLE = ("steps", "rank", "rate", "validation")  # in the order in which they give way
COSTS = ("cost", "validation")
WORTH_A_SHORT_NAME = ("rate", "validation")


class Standings:
    def __init__(self, stage: Stage, styled_runs: Sequence[StyledRun]) -> None:
        self._stage, self._styled_runs = stage, styled_runs
        self._ranking = Ranking(styled_runs, stage.costs, stage.words)
        self._headings = self._ranking.headings
        self._hidden: frozenset[str] = frozenset()
        self._widths = {column: self._width_of(column) for column in self._headings}

    def _rows_at(self, moment: float) -> list[Row]:
        return [row for row in self._ranking.rows_at(moment) if self._hidden.isdisjoint(row.styled_run.parts)]

    def _heading(self, column: str, moment: float) -> str:
        """A column that is still empty has none."""
        return self._headings[column] if any(row.cells[column] for row in self._rows_at(moment)) else ""

    def _width_of(self, column: str) -> float:
        moments = self._stage.sampled_moments.tolist()
        texts = {row.cells[column] for moment in moments for row in self._rows_at(moment)}
        widths = [self._stage.width_of(text, SIZE, bold=column == "name") for text in texts]
        return max(
            [*widths, self._stage.typesetter.width(self._headings[column], self._stage.typesetter.smallest)]
        )

    @property
    def size(self) -> TableSize:
        count, widths = len(self._styled_runs), self._widths
        least: dict[str, float] = {column: widths[column] for column in ("rate", *COSTS) if column in widths}
        least["name"] = min(widths["name"], SHORTEST_NAME)
        heights = [(min(count, most) + 1) * PITCH for most in (MOST_ROWS, FEWEST_ROWS + 1)]
        return TableSize(_total(widths), heights[0], _total(least), heights[1])

    def draw(self, box: Box) -> None:
        stage, theme, count = self._stage, self._stage.theme, len(self._styled_runs)
        self._fit_columns(box)
        lines = max(2, int(box.height / PITCH + 0.01))
        shown = count if count < lines else max(1, lines - 2)
        pitch = PITCH if shown < count else min(ROOMY_PITCH, box.height / (count + 1))
        for column, (_, right) in self._spans.items():
            heading = stage.sized(self._headings[column], stage.typesetter.smallest)
            heading = heading._replace(live_text=partial(self._heading, column))
            stage.pin(heading, right - heading.width, box.top, theme.muted)
        if shown < count and lines > 2:
            more = TextBlock((stage.words.say("table.more", count=count - shown),), stage.typesetter.smallest)
            stage.typesetter.place(more, self._spans["name"][0], box.top - (shown + 1) * pitch, theme.muted)
        self._tops = [box.top - line * pitch for line in range(1, shown + 1)]
        self._readouts = [
            {
                column: stage.readout(
                    SIZE,
                    theme.ink if column in COSTS else theme.muted,
                    bold=column == "name",
                )
                for column in self._spans
            }
            for _ in self._tops
        ]
        stage.each_frame(self._show)

    def leave_out(self, hidden: frozenset[str]) -> None:
        """The runs that a frame does not show."""
        self._hidden = hidden

    def _fit_columns(self, box: Box) -> None:
        """Columns give way until the rest fit, and then names are cut short."""
        widths = dict(self._widths)
        for column in DISPENSABLE:
            is_worth_a_cut = column in WORTH_A_SHORT_NAME
            squeezed = widths | {"name": min(widths["name"], SHORTEST_NAME)} if is_worth_a_cut else widths
            if _total(squeezed) > box.width + 1:
                widths.pop(column, None)
        widths["name"] -= max(0, _total(widths) - box.width)
        gaps = len(widths) - 1 - ("rank" in widths)
        extra = min((box.width - _total(widths)) / gaps, WIDEST_GAP)
        left = box.right - _total(widths) - extra * gaps
        self._spans = {}
        for column, width in widths.items():
            self._spans[column] = (left, left + width)
            left += width + COLUMN_GAP + extra * (column != "rank")
        self._cut = lru_cache(256)(
            lambda name: self._stage.shortened(name, SIZE, widths["name"] + 0.5, bold=True)
        )

    def _show(self, moment: float) -> None:
        rows = self._rows_at(moment)
        for top, readouts, row in zip_longest(self._tops, self._readouts, rows[: len(self._tops)]):
            for column, readout in readouts.items():
                if row is None:
                    readout.set_text("")
                    continue
                left, right = self._spans[column]
                if column == "name":
                    readout.set_color(row.styled_run.colour)
                    readout.write(self._cut(row.cells[column]), left, top)
                else:
                    readout.write(row.cells[column], right - readout.width_of(row.cells[column]), top)


def _total(widths: dict[str, float]) -> float:
    return sum(widths.values()) + COLUMN_GAP * (len(widths) - 1)
