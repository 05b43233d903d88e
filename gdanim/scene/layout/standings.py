"""A race's table: the runs in order of cost, each with its rate."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats
from gdanim.scene.layout.grid import TableSize
from gdanim.scene.layout.text import LEADING, Box, TextBlock
from gdanim.scene.run_styles import StyledRun
from gdanim.scene.stage import Stage
from gdanim.scene.theme import MARKERS
from gdanim.story.costs import ShownCost, are_comparable
from gdanim.words.digits import (
    LARGEST_PLAIN,
    MOST_DECIMALS,
    decimals_for,
    in_powers_of_ten,
    with_decimals,
)

SIZE = 19.0
PITCH, ROOMY_PITCH = SIZE * LEADING + 0.5, SIZE * 1.5  # from one row to the next
COLUMN_GAP, WIDEST_GAP = 13.0, 40.0
MOST_ROWS, FEWEST_ROWS = 12, 3
SHORTEST_NAME = 90.0  # points that a long name may be cut to
GONE = 1e3  # times the first cost; a runaway past this gets a word in place of its number
DISPENSABLE = ("steps", "rank", "rate")  # in the order in which they give way


class Row(NamedTuple):
    styled_run: StyledRun
    cells: dict[str, str]  # by column


class Standings:
    def __init__(self, stage: Stage, styled_runs: Sequence[StyledRun]) -> None:
        self._stage, self._styled_runs = stage, styled_runs
        runs = [each.run for each in styled_runs]
        self._costs = [stage.costs[run] for run in runs]
        self._is_ranked = are_comparable(runs)
        self._blows_up_at = [_blows_up_at(cost) for cost in self._costs]
        self._spans_decades = any(cost.spans_decades and not cost.run.runs_away for cost in self._costs)
        self._least = [np.fmin.accumulate(_above_noise(cost)) for cost in self._costs]
        self._hidden: frozenset[str] = frozenset()
        self.rows_at = lru_cache(256)(self._rows_at)
        say = stage.words.say
        self._headings = {"rank": "", "name": ""} if self._is_ranked else {"name": ""}
        if any(each.rate for each in styled_runs):
            self._headings["rate"] = say("table.rate")
        arrivals = [run.steps for run in runs if run.converged]
        if len(set(arrivals)) > 1:  # then their last costs cannot tell them apart
            self._headings["steps"] = say("table.steps")
        self._headings["cost"] = say("table.cost")
        self._widths = {column: self._width_of(column) for column in self._headings}

    # What it says.

    def _rows_at(self, moment: float) -> list[Row]:
        words, costs = self._stage.words, [cost.at(moment) for cost in self._costs]
        verdicts = [self._verdict(cost, moment) for cost in self._costs]
        show = self._format_for(
            [cost for cost, verdict in zip(costs, verdicts, strict=True) if not verdict], moment
        )
        texts = [show(cost) for cost in costs]
        is_out = [moment > blows_up for blows_up in self._blows_up_at]

        def standing(place: int) -> tuple[object, ...]:
            """Of runs that show the same cost, the one that finished first is ahead."""
            shown = min(cost for cost, text in zip(costs, texts, strict=True) if text == texts[place])
            is_unknown = math.isnan(costs[place])
            return (
                is_out[place],
                is_unknown,
                0 if is_unknown else shown,
                min(moment, self._costs[place].run.steps),
            )

        order = sorted(range(len(costs)), key=standing) if self._is_ranked else range(len(costs))
        rows = []
        for rank, place in enumerate(order, start=1):
            each = self._styled_runs[place]
            has_arrived = each.run.converged and moment >= each.run.steps
            cells = {
                "rank": "" if is_out[place] else str(rank),
                "name": f"{MARKERS[each.marker]} {each.name}",
                "rate": each.rate,
                "steps": words.say("table.count", count=each.run.steps) if has_arrived else "",
                "cost": verdicts[place] or words.number(texts[place]),
            }
            rows.append(Row(each, cells))
        return rows

    def _heading(self, column: str, moment: float) -> str:
        """A column that is still empty has none."""
        rows = [row for row in self.rows_at(moment) if self._hidden.isdisjoint(row.styled_run.parts)]
        return self._headings[column] if any(row.cells[column] for row in rows) else ""

    def _verdict(self, cost: ShownCost, moment: float) -> str:
        run = cost.run
        is_far = abs(cost.values[run.row_at(moment)]) > GONE * (abs(cost.first) or 1)
        if not (run.runs_away and (is_far or (run.status == "diverged" and moment >= run.steps))):
            return ""
        return self._stage.words.say("trouble_word.falls" if run.ends_below_zero else "trouble_word.diverged")

    def _format_for(self, costs: Sequence[float], moment: float) -> Callable[[float], str]:
        """One for the whole column. It gains decimals as the costs fall, and never loses any."""
        steady = [place for place, cost in enumerate(self._costs) if not cost.run.runs_away]
        decimals = max(
            (self._costs[place].decimals for place in steady), default=decimals_for(self._costs[0].first)
        )
        if self._spans_decades:
            least = min(self._least[place][self._costs[place].run.row_at(moment)] for place in steady)
            decimals = decimals_for(least, digits=2)
        is_long = decimals > MOST_DECIMALS or any(abs(cost) >= LARGEST_PLAIN for cost in costs)

        def show(cost: float) -> str:
            if math.isnan(cost):
                return ""
            return (
                in_powers_of_ten(cost, 2 if self._spans_decades else 3)
                if is_long
                else with_decimals(cost, decimals)
            )

        return show

    # Where it goes.

    def _width_of(self, column: str) -> float:
        moments = self._stage.sampled_moments.tolist()
        texts = {row.cells[column] for moment in moments for row in self.rows_at(moment)}
        widths = [self._stage.width_of(text, SIZE, bold=column == "name") for text in texts]
        return max(
            [*widths, self._stage.typesetter.width(self._headings[column], self._stage.typesetter.smallest)]
        )

    @property
    def size(self) -> TableSize:
        count, widths = len(self._styled_runs), self._widths
        least: dict[str, float] = {column: widths[column] for column in ("rate", "cost") if column in widths}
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
            heading = stage.sized(partial(self._heading, column), stage.typesetter.smallest)
            stage.pin(
                heading._replace(live_text=partial(self._heading, column)),
                right - heading.width,
                box.top,
                theme.muted,
            )
        if shown < count and lines > 2:
            more = TextBlock((stage.words.say("table.more", count=count - shown),), stage.typesetter.smallest)
            stage.typesetter.place(more, self._spans["name"][0], box.top - (shown + 1) * pitch, theme.muted)
        self._tops = [box.top - line * pitch for line in range(1, shown + 1)]
        self._readouts = [
            {
                column: stage.readout(
                    SIZE, theme.ink if column == "cost" else theme.muted, bold=column == "name"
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
            squeezed = widths | {"name": min(widths["name"], SHORTEST_NAME)} if column == "rate" else widths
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
        rows = [row for row in self.rows_at(moment) if self._hidden.isdisjoint(row.styled_run.parts)]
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


def _above_noise(cost: ShownCost) -> Floats:
    sizes = np.abs(cost.values)
    return np.where(sizes > cost.noise, sizes, np.inf)


def _blows_up_at(cost: ShownCost) -> float:
    """The start of the step that takes a diverging run above its first cost. From there it comes last."""
    is_above = cost.values > cost.first
    if cost.run.status != "diverged" or cost.run.ends_below_zero or not is_above.any():
        return math.inf
    return float(cost.run.iterations[is_above.argmax() - 1])
