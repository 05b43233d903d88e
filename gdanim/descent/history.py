"""A run of gdanim's own: training it, carrying it on, and saying how it ended."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdanim import settings as options
from gdanim.dataset import Floats
from gdanim.descent.advice import advice_on
from gdanim.descent.landscape import Landscape
from gdanim.descent.plan import Plan
from gdanim.descent.problem import Problem
from gdanim.descent.record import Record
from gdanim.descent.training import Course, Progress, carry_on, start_of
from gdanim.notation import exact, significant
from gdanim.settings import DescentSettings

__all__ = ["History", "Progress", "train"]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class History(Record):
    """Row k holds θₖ and J(θₖ), in the descent's coordinates. Row 0 is the start."""

    theta: Floats
    problem: Problem | Landscape
    plan: Plan
    course: Course

    @property
    def reason(self) -> str:
        return self.course.reason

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
        return _recorded(self.plan, carry_on(self.plan, self.course, options.build(DescentSettings, more)))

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

    @cached_property
    def _advice(self) -> str | None:
        return None if self.trouble or self.converged else advice_on(self.plan, self.course)

    @property
    def notes(self) -> list[str]:
        """What the user should know about how the run ended, and about choices that change its numbers."""
        notes = [self._advice] if self._advice else []
        notes += super().notes
        problem, settings = self.problem, self.plan.settings
        if not isinstance(problem, Problem):
            return notes
        if problem.logistic and problem.settings.model is None:
            target = problem.dataset.target.name
            notes.append(f"{target} has two classes, so the model is logistic (see --model).")
        has_own_numbers = settings.lr or callable(settings.schedule) or settings.init not in (None, "random")
        if has_own_numbers and problem.settings.scale != "none":
            notes.append(
                "The rate and the start apply to standardised data. For the data's own units, add "
                '--scale none (in Python, scale="none").'
            )
        return notes


def train(
    problem: Problem | Landscape, settings: DescentSettings, progress: Progress | None = None
) -> History:
    plan = Plan(problem, settings)
    return _recorded(plan, carry_on(plan, start_of(plan), settings, progress))


def _recorded(plan: Plan, course: Course) -> History:
    table = plan.problem if isinstance(plan.problem, Problem) else None
    iterations = np.arange(len(course.cost))
    return History(
        theta=course.theta,
        cost=course.cost,
        iterations=iterations,
        snapshots=iterations,
        validation_cost=table.validation_cost(course.theta) if table else None,
        dataset=table.dataset if table else None,
        problem=plan.problem,
        plan=plan,
        course=course,
        name=plan.settings.label,
        status=course.status,
    )
