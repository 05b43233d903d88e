"""The cost against the iteration."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from gdanim.arrays import Floats, Indices
from gdanim.descent.race import cost_is_logarithmic, steady
from gdanim.descent.record import Record, between
from gdanim.errors import InputError
from gdanim.scene.artists.clock import cost_text, iteration_axis, iteration_text
from gdanim.scene.artists.digits import blanked, finite, signed
from gdanim.scene.artists.readout import LiveText
from gdanim.scene.artists.trace import Trace, trace_over_time
from gdanim.scene.layout.legend import LegendEntry
from gdanim.scene.layout.ticks import Axis, padded, padded_on_log
from gdanim.scene.panels.builtin import BuiltinPanel
from gdanim.scene.panels.plane import rows_in_view
from gdanim.scene.theme import DASHES
from gdanim.story.frame import Frame
from gdanim.words.catalogue import Words

MOST_DECADES_DOWN = 14  # below that there is only rounding
NEAR_ZERO = 0.7  # an axis starts at 0 if the lowest cost is under this share of the highest
HEADROOM = 0.4  # of a linear axis, for a diverging run to be seen leaving
# A curve is drawn thin if it turns this often in its first steps, by more than this share of its height.
NOISY_TURNS, NOISY_STEPS, NOISY_RISE = 80, 2000, 1e-4


def _validation_text(run: Record, held: Floats, words: Words) -> LiveText:
    """The latest that is known: a user's loop may validate only now and then."""
    rows = np.flatnonzero(np.isfinite(held))
    show = signed(held[rows], typical=np.abs(held[rows[[0, -1]]]).min(), vanishing=True)
    blank = blanked(show(held[rows[0]]))

    def text(moment: float) -> str:
        known = int(rows.searchsorted(run.row_at(moment), side="right"))
        return words.say("readout.validation", cost=show(held[rows[known - 1]]) if known else blank)

    return text


class CostPanel(BuiltinPanel):
    title_key = "panel.cost"
    readout_in_colour = False

    def prepare(self) -> None:
        runs = [styled_run.run for styled_run in self.styled_runs]
        formulas = {self._formula(run) for run in runs if not run.own_cost} or {
            self.say("detail.as_recorded")
        }
        self.detail = formulas.pop() if len(formulas) == 1 else self.say("detail.own_costs")
        self.readout_texts = self._readout_texts()
        self._validation: dict[str, Any] = {
            "color": self.theme.runs[1],
            "linewidth": 2.0,
            "linestyle": DASHES[1],
        }
        if self.is_race:  # colour and dashes are taken, by the runs
            self._validation = {"color": self.theme.muted, "linewidth": 5.0, "linestyle": "-", "alpha": 0.3}
        self._lowest = {"marker": "*", "markersize": 15, "linestyle": "", "color": self.theme.ink}
        if any(run.validation_cost is not None for run in runs):
            lowest = self.say("legend.lowest")
            if not self.is_race:
                lowest = self.say("legend.lowest_at", step=self.run.best_iteration)
            training = {
                "color": self.theme.muted if self.is_race else self.styled_runs[0].colour,
                "linestyle": "-",
            }
            self.legend = [
                LegendEntry(self.say("legend.training"), training | {"linewidth": 2.4}),
                LegendEntry(self.say("legend.validation"), self._validation),
                LegendEntry(lowest, self._lowest | {"markersize": 11}),
            ]

    def _formula(self, run: Record) -> str:
        if run.table:
            return self.say("detail.cost_formula", formula=run.table.formula)
        return self.say("detail.cost_function", variables=self.parameter_names(run) if run.problem else [])

    def _readout_texts(self) -> list[LiveText]:
        words, last = self.stage.words, self.stage.last if self.is_race else self.run.steps
        clock, short_clock = (
            iteration_text(last, words),
            iteration_text(last, words, "readout.short_iteration"),
        )
        if self.is_race:
            return [clock, short_clock]
        cost = cost_text(self.run, words)
        full = _joined(clock, "     ", cost)
        texts = [full, _joined(short_clock, "  ", cost), _joined(short_clock, "\n", cost)]
        if (held := self.run.validation_cost) is not None:
            texts.insert(0, _joined(full, "   ", _validation_text(self.run, held, words)))
        return texts

    def _axis_label(self, logarithmic: bool) -> str:
        units = {self.say(run.table.units) if run.table else "" for run in self.peers if not run.own_cost}
        remarks = [self.say("axis.own_units")] if len(units) > 1 else [each for each in units if each]
        if logarithmic and self.stage.roomy:
            remarks.append(self.say("axis.log_scale"))
        return (
            self.say("axis.remarked", name=self.notation.J, remarks=remarks) if remarks else self.notation.J
        )

    def _cost_axis(self) -> Axis:
        runs = steady(self.peers)
        shown = [
            _in_view(run, cost)
            for run in runs
            for cost in (run.cost, run.validation_cost)
            if cost is not None
        ]
        costs = finite(np.concatenate(shown))
        low, high = float(costs.min()), float(costs.max())
        logarithmic = cost_is_logarithmic(self.peers, self.settings.log_cost)
        if logarithmic and (low < 0 or high <= 0):
            raise InputError("--log-cost needs a cost above zero, and this one is not. Leave it out.")
        label = self._axis_label(logarithmic)
        headroom = len(runs) < len(self.peers)  # so that a diverging run is seen to leave
        log_limits = _log_limits(runs, costs[costs > 0], headroom) if high > 0 else None
        if logarithmic and log_limits:
            return Axis(*log_limits, label, "log")
        # A wild early fit's validation cost would flatten everything that follows.
        tame = [np.nanmax(_in_view(run, run.cost)) for run in runs]
        tame += [np.nanmin(run.validation_cost) for run in runs if run.validation_cost is not None]
        high = min(high, 2 * max(tame) - low)
        low = 0 if 0 < low < NEAR_ZERO * high else low
        return Axis(
            *padded(low, high + HEADROOM * headroom * (high - low), 0.04), label, log_limits=log_limits
        )

    def build(self, axes: Axes, runs: Sequence[Record]) -> None:
        drawn = self.set_axes(iteration_axis(self.peers, self.stage.words), self._cost_axis())
        self._floor, self._logarithmic = drawn.y.low / 1e3, drawn.y.kind == "log"
        self._traces: list[tuple[Indices, Floats, Trace]] = []
        self._stars = []
        for styled_run in self.styled_runs:
            run = styled_run.run
            if run.validation_cost is not None:
                style = self._validation | ({"color": styled_run.colour} if self.is_race else {})
                known = ~np.isnan(run.validation_cost)  # a user's loop may validate only now and then
                line = self.stage.line(axes, **style)
                self._follow(run.iterations[known], run.validation_cost[known], line, None)
                best = run.best_iteration
                star = self.stage.line(axes, **self._lowest, markeredgecolor=self.theme.paper)
                star.set_data([best], [run.validation_cost[run.row_at(best)]])
                self._stars.append((best, star))
        width = 2.8 if len(self.styled_runs) < 3 else 2.0
        lines = [
            self.stage.run_line(axes, r, 1.3 if _is_noisy(r.run.cost) else width) for r in self.styled_runs
        ]
        for styled_run, line in zip(self.styled_runs, lines, strict=True):
            self._follow(
                styled_run.run.iterations, styled_run.run.cost, line, self.stage.dot(axes, styled_run)
            )

    def _follow(self, iterations: Indices, cost: Floats, line: Line2D, dot: Line2D | None) -> None:
        cost = np.maximum(cost, self._floor) if self._logarithmic else cost
        self._traces.append((iterations, cost, trace_over_time(iterations, cost, line, dot)))

    def update(self, frame: Frame) -> None:
        moment = frame.iteration
        for iterations, cost, trace in self._traces:
            now = min(max(moment, iterations[0]), iterations[-1])
            height = between(iterations, cost, now, geometric=self._logarithmic)
            trace.update(moment, np.array([now, height]))
        for best, star in self._stars:
            star.set_visible(moment >= best)


def _log_limits(runs: Sequence[Record], positive: Floats, headroom: bool) -> tuple[float, float]:
    start = max((cost for run in runs for cost in finite(run.cost)[:1]), default=0.0)
    low = max(float(positive.min()), start * 10.0**-MOST_DECADES_DOWN)
    return padded_on_log(low, float(positive.max()) * 10**headroom)


def _joined(first: LiveText, joint: str, second: LiveText) -> LiveText:
    return lambda moment: first(moment) + joint + second(moment)


def _in_view(run: Record, cost: Floats) -> Floats:
    """A run that falls off a landscape would flatten all that came before."""
    if run.problem and run.ends_below_zero:
        return cost[: rows_in_view(run) + 1]
    return cost


def _is_noisy(cost: Floats) -> bool:
    early = cost[:NOISY_STEPS]
    is_rising = np.diff(early) > NOISY_RISE * np.abs(early[1:])
    return int(np.count_nonzero(np.diff(is_rising))) > NOISY_TURNS
