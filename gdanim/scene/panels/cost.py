"""The cost against the iteration."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from gdanim.dataset import Floats, Indices
from gdanim.descent.landscape import Landscape
from gdanim.descent.problem import Problem
from gdanim.descent.race import cost_is_logarithmic, steady
from gdanim.descent.record import Record, between
from gdanim.errors import InputError
from gdanim.scene.artists.clock import cost_text, iteration_axis, iteration_text
from gdanim.scene.artists.digits import blanked, finite, signed
from gdanim.scene.artists.readout import LiveText
from gdanim.scene.artists.trace import Trace, trace_over_time
from gdanim.scene.layout.legend import LegendEntry
from gdanim.scene.layout.ticks import Axis, padded
from gdanim.scene.panels.builtin import BuiltinPanel
from gdanim.scene.panels.plane import rows_in_view
from gdanim.scene.theme import DASHES
from gdanim.story.frame import Frame

MOST_DECADES_DOWN = 14  # below that there is only rounding


def _formula(run: Record) -> str:
    if run.own_cost or not isinstance(run.problem, Problem):
        return (
            "as recorded" if run.own_cost else f"J = f({', '.join(run.problem.names if run.problem else '')})"
        )
    model = run.problem.settings
    loss = "(1/m) Σ(ŷ − y)²" if model.cost == "mse" else "(1/2m) Σ(ŷ − y)²"
    penalty = " + L1" * (model.l1 > 0) + " + L2" * (model.l2 > 0)
    return f"J = {'mean log loss' if run.problem.logistic else loss}{penalty}"


def _units(run: Record) -> str:
    if run.own_cost or not isinstance(run.problem, Problem):
        return ""
    if run.problem.logistic:
        return "nats"
    return "standardised" if run.problem.settings.scale == "xy" else "units of y²"


def _validation_text(run: Record, held: Floats) -> LiveText:
    """The latest that is known: a user's loop may validate only now and then."""
    rows = np.flatnonzero(np.isfinite(held))
    show = signed(held[rows], typical=np.abs(held[rows[[0, -1]]]).min(), vanishing=True)
    blank = blanked(show(held[rows[0]]))

    def text(moment: float) -> str:
        known = int(rows.searchsorted(run.row_at(moment), side="right"))
        return "val. " + (show(held[rows[known - 1]]) if known else blank)

    return text


class CostPanel(BuiltinPanel):
    title = "Cost"
    readout_in_colour = False

    def prepare(self) -> None:
        formulas = {
            _formula(styled_run.run) for styled_run in self.styled_runs if not styled_run.run.own_cost
        }
        self.detail = (
            formulas.pop() if len(formulas) == 1 else "each run's own J" if formulas else "as recorded"
        )
        clock, short_clock = (iteration_text(self.stage.last, word) for word in ("iteration ", "k = "))
        if self.is_race:
            self.readout_texts = [clock, short_clock]
        else:
            clock, short_clock = (iteration_text(self.run.steps, word) for word in ("iteration ", "k = "))
            cost = cost_text(self.run)
            self.readout_texts = [
                lambda moment: f"{clock(moment)}     {cost(moment)}",
                lambda moment: f"{short_clock(moment)}  {cost(moment)}",
                lambda moment: f"{short_clock(moment)}\n{cost(moment)}",
            ]
            if (held := self.run.validation_cost) is not None:
                validation, full = _validation_text(self.run, held), self.readout_texts[0]
                self.readout_texts.insert(0, lambda moment: f"{full(moment)}   {validation(moment)}")
        validated = [
            styled_run.run for styled_run in self.styled_runs if styled_run.run.validation_cost is not None
        ]
        self._validation: dict[str, Any] = {
            "color": self.theme.runs[1],
            "linewidth": 2.0,
            "linestyle": DASHES[1],
        }
        if self.is_race:  # colour and dashes are taken, by the runs
            self._validation = {"color": self.theme.muted, "linewidth": 5.0, "linestyle": "-", "alpha": 0.3}
        self._lowest = {"marker": "*", "markersize": 15, "linestyle": "", "color": self.theme.ink}
        if validated:
            where = "" if self.is_race else f" at {self.run.best_iteration:,}"
            training = {
                "color": self.theme.muted if self.is_race else self.styled_runs[0].colour,
                "linestyle": "-",
            }
            self.legend = [
                LegendEntry("training", training | {"linewidth": 2.4}),
                LegendEntry("validation", self._validation),
                LegendEntry(f"lowest{where}", self._lowest | {"markersize": 11}),
            ]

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
        units = {_units(run) for run in self.peers if not run.own_cost}
        words = [word for word in (units.pop() if len(units) == 1 else "own units" * bool(units),) if word]
        words += ["log scale"] * (logarithmic and self.stage.roomy)
        label = f"J ({', '.join(words)})" if words else "J"
        headroom = len(runs) < len(self.peers)  # so that a diverging run is seen to leave
        if logarithmic:
            start = max(finite(run.cost)[0] for run in runs)
            low = max(float(costs[costs > 0].min()), start * 10.0**-MOST_DECADES_DOWN)
            ends = padded(np.log10(low), np.log10(high) + headroom)
            return Axis(10 ** ends[0], 10 ** ends[1], label, "log")
        # A wild early fit's validation cost would flatten everything that follows.
        tame = [np.nanmax(_in_view(run, run.cost)) for run in runs]
        tame += [np.nanmin(run.validation_cost) for run in runs if run.validation_cost is not None]
        high = min(high, 2 * max(tame) - low)
        low = 0 if 0 < low < 0.7 * high else low
        return Axis(*padded(low, high + 0.4 * headroom * (high - low), 0.04), label)

    def build(self, axes: Axes, runs: Sequence[Record]) -> None:
        drawn = self.set_axes(iteration_axis(self.peers), self._cost_axis())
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


def _in_view(run: Record, cost: Floats) -> Floats:
    """A run that falls off a landscape would flatten all that came before."""
    if isinstance(run.problem, Landscape) and run.has_sunk:
        return cost[: rows_in_view(run) + 1]
    return cost


def _is_noisy(cost: Floats) -> bool:
    rising = np.diff(cost[:2000]) > 1e-4 * np.abs(cost[1:2000])
    return int(np.count_nonzero(np.diff(rising))) > 80
