"""A run at the step of a caption, with independent ways to work out what is true of it."""

from itertools import combinations_with_replacement, pairwise
from unittest.mock import patch

import numpy as np
from scipy.special import log_softmax

import gdanim

_PLAIN = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−", "-0123456789-", ",")


def value(text):
    return float(text.translate(_PLAIN).replace("×10", "e"))


def is_rounded(text, truth, noise=0.0):
    """Whether it is the truth, to the last digit that it gives."""
    figures, _, power = text.translate(_PLAIN).partition("×10")
    unit = 10.0 ** (int(power or 0) - len(figures.partition(".")[2]))
    return abs(value(text) - truth) <= 0.501 * unit + noise


def is_name(said, name):
    head, cut, tail = said.partition("…")
    return name.startswith(head) and name.endswith(tail) if cut else said == name


class Moment:
    """One run of a case, at the step of a caption."""

    def __init__(self, case, panels, names, step, place=0):
        self.case, self.panels, self.names, self.step = case, panels, names, step
        self.runs, self.run = case.runs, case.runs[place]
        known = ~np.isnan(self.run.cost)
        self.steps, self.costs = self.run.iterations[known], self.run.cost[known]
        if (window := case.picture.get("smooth", 1)) > 1:
            self.costs = np.array([self.costs[: row + 1][-window:].mean() for row in range(len(self.costs))])
        self.so_far = self.costs[self.steps <= step]
        self.is_end = step == self.run.steps

    def of(self, said):
        (place,) = (place for place, name in enumerate(self.names) if is_name(said, name))
        return Moment(self.case, self.panels, self.names, self.step, place)

    def says_cost(self, text, step=None):
        (cost,) = self.costs[self.steps == (self.step if step is None else step)]
        return is_rounded(text, cost, 1e-14 * abs(self.costs[0]))

    def strides(self, count):
        return np.diff(self.run.theta[self.step - count : self.step + 1], axis=0)

    def floor(self):
        """The lowest possible cost. Where gdanim cannot know that, the run must have levelled off."""
        if self.case.function and not self.run.problem.minima:
            is_level = self.has_arrived() or np.ptp(self.costs[-3:]) < 0.01 * np.ptp(self.costs)
            return self.costs[-1] if is_level else -np.inf
        if self.run.own_cost:
            return self.costs[-1] if np.ptp(self.costs[-3:]) < 0.01 * np.ptp(self.costs) else -np.inf
        if self.run.optimum is None and not self.case.function:
            return self.costs[-1] if np.ptp(self.costs[-3:]) < 0.01 * np.ptp(self.costs) else 0.0
        return self.lowest()

    def share_of_fall(self):
        return (self.costs[0] - self.so_far[-1]) / (self.costs[0] - self.floor())

    def option(self, name):
        own = self.case.options["run"][self.runs.index(self.run)] if "run" in self.case.options else {}
        return (self.case.options | own).get(name)

    def again(self, **changes):
        """The same run, trained afresh with some options changed."""
        kept = ("optimizer", "scale", "init", "batch_size", "cost", "hidden", "line_search")
        options = {name: self.option(name) for name in kept}
        options |= {"lr": self.run.lr, "steps": self.run.steps} | changes
        given = {name: each for name, each in options.items() if each is not None}
        if self.case.function:
            return gdanim.race(landscape=self.case.formula, start=self.run.theta[0].tolist(), **given)[0]
        return gdanim.fit(self.x(), self.case.y, **given)

    def x(self):
        return np.column_stack(list(self.case.columns.values()))

    def terms(self):
        columns = list(self.case.columns.values())
        if self.option("cross_terms"):
            return np.column_stack([*columns, *(a * b for a, b in combinations_with_replacement(columns, 2))])
        powers = range(1, self.run.coefficients.shape[-1] // len(columns) + 1)
        return np.column_stack([column**power for column in columns for power in powers])

    def outputs(self):
        """The last scores: one for each row, or with softmax a row of them."""
        if not self.option("hidden"):
            return self.run.intercept + self.terms() @ self.run.coefficients.T
        rows, theta, classes = self.rows()[0], self.run.theta[-1], len(set(self.case.y))
        x, y = self.x(), self.case.y[rows]
        signal = (x - x[rows].mean(axis=0)) / x[rows].std(axis=0, ddof=1)
        widths = [x.shape[1], *self.option("hidden"), classes if 2 < classes < 10 else 1]
        for inputs, units in pairwise(widths):
            weights, biases, theta = np.split(theta, [units * inputs, units * (inputs + 1)])
            sums = signal @ weights.reshape(units, inputs).T + biases
            signal = np.tanh(sums)
        return sums.squeeze() if classes < 10 else y.mean() + y.std(ddof=1) * sums[:, 0]

    def is_right(self):
        scores = self.outputs()
        return (scores.argmax(axis=1) if scores.ndim == 2 else scores > 0) == self.case.y

    def accuracy(self):
        return 100 * self.is_right()[self.rows()[0]].mean()

    def errors(self):
        return np.abs(self.outputs() - self.case.y)[self.rows()[0]]

    def cross_entropy(self):
        return -log_softmax(self.outputs(), axis=1)[
            np.arange(len(self.case.y)), self.case.y.astype(int)
        ].mean()

    def height(self, theta):
        return self.case.function(*theta) if self.case.function else self.run.problem.cost_at(theta)

    def slope(self, theta, nudge=1e-6):
        ways = nudge * np.eye(len(theta))
        return np.array([self.height(theta + way) - self.height(theta - way) for way in ways]) / (2 * nudge)

    def coming_step(self):
        """Its move, and the gradient and Hessian where it starts, by finite differences."""
        here, there = self.run.theta[self.step : self.step + 2]
        ways = 1e-3 * np.eye(len(here))
        hessian = (
            np.array([self.slope(here + way, 1e-4) - self.slope(here - way, 1e-4) for way in ways]) / 2e-3
        )
        return there - here, self.slope(here), hessian

    def lengths_tried(self):
        """How often the cost is asked for somewhere new, when the coming step is taken again."""
        steps, problem, asked = self.run.each_step(), self.run.problem, set()
        for _ in range(self.step):
            next(steps)
        cost_at = problem.cost_at
        with patch.object(
            type(problem), "cost_at", lambda _, theta: asked.add(tuple(theta)) or cost_at(theta)
        ):
            next(steps)
        return len(asked - {tuple(self.run.theta[self.step])})

    def rows(self):
        """Those that it trains on, and those held out."""
        is_held = np.isin(np.arange(len(self.case.y)), self.run.table.held_out)
        return ~is_held, is_held

    def lowest(self):
        """By least squares where that applies. Otherwise, nothing around the optimum may be lower."""
        if self.case.function:
            return 0.0  # of every named surface
        if not (self.run.classifies or self.option("cost") or {"l1", "l2"} & self.case.options.keys()):
            rows, _ = self.rows()
            terms, y = self.terms()[rows], self.case.y[rows]
            terms = (terms - terms.mean(axis=0)) / terms.std(axis=0)
            best = y.mean() + terms @ np.linalg.lstsq(terms, y - y.mean(), rcond=None)[0]
            return self.costs[-1] * np.sum((best - y) ** 2) / np.sum((self.outputs()[rows] - y) ** 2)
        optimum = self.run.optimum
        around = optimum + np.random.default_rng(0).normal(0, 1e-3, (50, len(optimum)))
        lowest, *others = self.run.problem.cost(np.vstack([optimum, around]))
        assert lowest <= min(others)
        return lowest

    def ring(self, radius):
        """How much higher the landscape is all round the run's end."""
        end, angles = self.run.theta[-1], np.linspace(0, 2 * np.pi, 72, endpoint=False)
        ways = np.column_stack([np.cos(angles), np.sin(angles)]) if len(end) == 2 else np.array([[1], [-1]])
        return self.case.function(*(end + radius * ways).T) - self.case.function(*end)

    def is_in_minimum(self):
        if not self.case.function:
            return self.is_end and np.abs(self.slope(self.run.theta[-1])).max() < 1e-4
        return self.is_end and (self.ring(0.05) > 0).all()

    def blows_up(self):
        return self.costs[-1] > self.costs[-2] and self.costs[-1] > self.costs[0]

    def has_gone(self):
        """Far up, or far down."""
        return self.blows_up() or self.costs[-1] < -10 * abs(self.costs[0])

    def has_arrived(self):
        if self.case.function:
            return (self.ring(0.02) > 0).all()
        share = 1e-3 if self.option("cost") in ("mae", "hinge") else 1e-5  # at a corner the cost is not level
        return self.costs[-1] - self.lowest() <= share * max(self.costs[0], 1)

    def everyone(self):
        return [Moment(self.case, self.panels, self.names, self.step, at) for at in range(len(self.runs))]

    def rivals(self):
        return [each for each in self.everyone() if each.run is not self.run and not each.has_gone()]
