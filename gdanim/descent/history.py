"""A run of gdanim's own: training it, carrying it on, and saying how it ended."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gdanim import settings as options
from gdanim.dataset import Floats
from gdanim.descent.landscape import Landscape
from gdanim.descent.loop import descend, take
from gdanim.descent.optimizers import State
from gdanim.descent.plan import Plan
from gdanim.descent.problem import Problem
from gdanim.descent.record import Record
from gdanim.descent.stopping import Stopper, status_of
from gdanim.notation import counted, exact, significant
from gdanim.settings import DescentSettings

Progress = Callable[[int, int], None]  # called with the work done and the most that there can be


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class History(Record):
    """Row k holds θₖ and J(θₖ), in the descent's coordinates. Row 0 is the start."""

    theta: Floats
    problem: Problem | Landscape
    plan: Plan
    state: State
    reason: str

    @property
    def lr(self) -> float:
        return self.plan.lr

    @property
    def label(self) -> str:
        optimizer = self.plan.settings.optimizer
        return self.name or ("" if optimizer == "gd" else f"{optimizer}, ") + f"α = {exact(self.lr)}"

    @property
    def converged(self) -> bool:
        return self.status == "converged"

    @property
    def stable_lr_limit(self) -> float | None:
        """2/L, for plain full-batch descent on squared error."""
        return self.plan.rate_limit if self.plan.settings.optimizer == "gd" else None

    def resume(
        self, steps: int | None = None, *, epochs: int | None = None, tol: float | None = None
    ) -> "History":
        """The whole record after more steps, as if the run had never stopped. Default: until converged."""
        more = options.canonical({"steps": steps, "epochs": epochs, "tol": tol}, options.OPTIONS)
        return _extend(self.plan, self.theta, self.cost, self.state, options.build(DescentSettings, more))

    @property
    def trouble(self) -> str | None:
        """Why the run went wrong, in a sentence; None if it did not."""
        rate, limit = f"α = {exact(self.lr)}", self.plan.rate_limit
        if self.reason == "domain":
            return f"Step {self.steps + 1:,} would leave the function's domain, so the run ends before it."
        if self.status != "diverged":
            return None
        if limit is not None and self.lr > limit:
            # Enough digits for the two numbers to differ.
            digits = next((n for n in range(3, 16) if float(f"{limit:.{n}g}") < self.lr), 16)
            return f"{rate} is above this data's limit of {significant(limit, digits)}."
        if self.has_sunk:
            return "The function falls without bound: there is no minimum this way."
        return f"{rate} is too large, so the cost grows without bound."

    @property
    def notes(self) -> list[str]:
        """What the user should know about how the run ended."""
        if self.trouble:
            return super().notes
        if self.converged or (isinstance(self.problem, Problem) and self.problem.optimum is None):
            return []
        if self.reason == "stationary":
            return ["The slope is zero here, but this is a saddle, a peak or a plateau. Try another --start."]
        if self.reason == "stalled" or self.cost[-1] > self.cost[0]:
            return ["The cost stopped improving short of the optimum. Try another --lr or --schedule."]
        if self.reason == "tol":
            return ["--tol ended the run short of the optimum."]
        if self.plan.steps is None and self.has_sunk:
            return [f"Still falling after {counted(self.steps, 'step')}: there may be no minimum this way."]
        if self.plan.steps is None and not self.plan.batches:
            cure = "--optimizer momentum" if self.plan.settings.optimizer == "gd" else "another --lr"
            return [f"Still short of the optimum after {counted(self.steps, 'step')}. Try {cure}."]
        return []


def train(
    problem: Problem | Landscape, settings: DescentSettings, progress: Progress | None = None
) -> History:
    plan = Plan(problem, settings)
    return _extend(plan, plan.start[None], np.array([plan.start_cost]), State(), settings, progress)


def _extend(
    plan: Plan,
    theta: Floats,
    cost: Floats,
    state: State,
    until: DescentSettings,
    progress: Progress | None = None,
) -> History:
    problem, done = plan.problem, len(cost) - 1
    asked = plan.steps_in(until, done)
    last = done + (plan.step_cap(done) if asked is None else asked)
    stopper = Stopper(plan, cost, open_ended=asked is None, tol=until.tol)
    steps = descend(plan, theta[-1], state, plan.rates_from(done), plan.batches_from(done))
    thetas, costs, reason = [theta], [cost], None
    while reason is None and done < last:
        # Stretches lengthen with the run, so that at most an eighth of the work is thrown away.
        stretch = take(plan, steps, min(max(16, done // 8), 2048, last - done))
        kept, reason = stopper.check(stretch)
        thetas.append(stretch.theta[:kept])
        costs.append(stretch.cost[:kept])
        state = stretch.states[kept - 1] if kept else state
        done += kept
        if progress:
            progress(done, last)
    theta, cost = np.concatenate(thetas), np.concatenate(costs)
    table = problem if isinstance(problem, Problem) else None
    reason = reason or ("separable" if asked is None and table and table.optimum is None else "steps")
    status = status_of(plan, theta, cost, state, reason)
    iterations = np.arange(len(cost))
    return History(
        theta=theta,
        cost=cost,
        iterations=iterations,
        snapshots=iterations,
        validation_cost=table.validation_cost(theta) if table else None,
        dataset=table.dataset if table else None,
        problem=problem,
        plan=plan,
        state=state,
        name=plan.settings.label,
        status=status,
        reason="stationary" if not table and (reason, status) == ("optimum", "stopped") else reason,
    )
