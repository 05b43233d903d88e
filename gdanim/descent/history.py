"""A run of gdanim's own: training it, and carrying it on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gdanim import settings as options
from gdanim.arrays import Floats, Indices
from gdanim.descent.advice import advice_on
from gdanim.descent.anatomy import Anatomy
from gdanim.descent.fairness import Task, fairly_scheduled
from gdanim.descent.ground import Ground
from gdanim.descent.judging import ground_at_rest, verdict_on
from gdanim.descent.lengths import check_race, steps_on
from gdanim.descent.loop import Course, Progress, descend, take_steps
from gdanim.descent.network_advice import SEES_NO_HARM, why_flat
from gdanim.descent.optimizers.newton import Log
from gdanim.descent.optimizers.optimizer import Step
from gdanim.descent.plan import Plan
from gdanim.descent.record import Record
from gdanim.descent.settling import run_for
from gdanim.descent.trials import tried_cure
from gdanim.models.objective import Objective
from gdanim.settings import DescentSettings
from gdanim.words.catalogue import Message, message
from gdanim.words.labels import Facet


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class History(Record):
    """Row k holds θₖ and J(θₖ), in the descent's coordinates. Row 0 is the start."""

    theta: Floats
    problem: Objective
    plan: Plan
    course: Course

    @property
    def optimizer(self) -> str:
        return self.plan.optimizer_name

    @property
    def direction(self) -> Message:
        return self.plan.optimizer.direction_until(self.course.state)

    @property
    def lr(self) -> float:
        """With a line search, the first length that each search tries; `lengths` has those that it found."""
        return self.plan.lr

    @property
    def schedule(self) -> str | None:
        text = self.plan.schedule_text
        return None if text == "constant" else text

    @property
    def stable_lr_limit(self) -> float | None:
        """2/L, for plain full-batch descent on squared error."""
        return self.plan.rate_limit if self.plan.optimizer.is_plain else None

    def resume(
        self, steps: int | None = None, *, epochs: int | None = None, tol: float | None = None
    ) -> "History":
        """The whole record after more steps, as if the run had never stopped. Default: until converged."""
        more = options.canonical({"steps": steps, "epochs": epochs, "tol": tol}, options.OPTIONS)
        return history_of(self.plan, descend(self.plan, self.course, options.build(DescentSettings, more)))

    def each_step(self) -> Iterator[Step]:
        """The steps with their parts and trial points. They are taken again, since a record keeps only θ."""
        state = None
        for number, theta in enumerate(self.theta[:-1]):
            numbers = range(number, number + 1)
            (step,), _ = take_steps(self.plan, theta, state, numbers, self.plan.rates_for(numbers))
            state = step.state
            yield step

    @cached_property
    def anatomy(self) -> Anatomy | None:
        return Anatomy(self.plan, self.theta) if self.steps else None

    @property
    def first_met(self) -> Mapping[str, int]:
        state = self.course.state
        return state.first_at if isinstance(state, Log) else {}

    @property
    def takes_batches(self) -> bool:
        return self.plan.batches is not None

    def changes_without_noise(self, steps: int) -> Floats:
        plan, numbers = self.plan.without_noise(), range(steps)
        _, stretch = take_steps(plan, plan.start, None, numbers, plan.rates_for(numbers))
        return np.diff(stretch.cost, prepend=plan.start_cost)

    @property
    def steps_per_epoch(self) -> int:
        return self.plan.per_epoch

    def batch_at(self, step: int) -> Indices:
        if not (self.plan.batches and self.table and step < self.steps):
            return super().batch_at(step)
        return self.table.training.indices[self.plan.batches.at(step)]

    @cached_property
    def facets(self) -> dict[str, Facet]:
        return self.plan.facets(self.steps)

    @property
    def rests_on(self) -> Ground | None:
        return ground_at_rest(self.plan, self.course)

    @cached_property
    def _advice(self) -> Message | None:
        if self.plan.aims and self.verdict.cause not in (None, "falls", "no_bottom"):
            return tried_cure(self.plan)
        if self.converged:
            return why_flat(self.plan, self.course)
        has_ended_short = self.status == "stopped" and self.verdict.cause is None
        advice = advice_on(self.plan, self.course) if has_ended_short else None
        if advice and advice.key in SEES_NO_HARM and self.overfits:
            return message("network_run.overfits", step=self.best_iteration)
        return advice

    @property
    def remarks(self) -> list[Message]:
        advice = [self._advice] if self._advice else []
        remarks = self.plan.optimizer.remarks(self.course.state)
        remarks += super().remarks + advice if self.verdict.cause else advice + super().remarks
        if self.table and (choice := self.table.choice_of_model):
            remarks.append(choice)
        settings = self.plan.settings
        has_own_numbers = settings.lr or callable(settings.schedule) or settings.init not in (None, "random")
        if has_own_numbers and self.problem.is_standardised:
            remarks.append(message("note.standardised"))
        return remarks


def train(objective: Objective, settings: DescentSettings, progress: Progress | None = None) -> History:
    return history_of(*run_for(objective, settings, progress))


def train_each(tasks: Sequence[Task], progress: Progress | None) -> list[History]:
    check_race(sum(cost.size * steps_on(cost.rows, cost.size, settings) for cost, settings in tasks))
    runs = []
    for task in fairly_scheduled(tasks):
        runs.append(train(*task, progress))
        check_race(sum(run.steps * run.problem.size for run in runs))  # for runs of no set length
    return runs


def history_of(plan: Plan, course: Course) -> History:
    table = plan.objective.table
    iterations = np.arange(len(course.cost))
    return History(
        theta=course.theta,
        cost=course.cost,
        lengths=course.lengths,
        iterations=iterations,
        snapshots=iterations,
        validation_cost=table.validation_cost(course.theta) if table else None,
        dataset=table.dataset if table else None,
        problem=plan.objective,
        plan=plan,
        course=course,
        name=plan.settings.label,
        verdict=verdict_on(plan, course),
    )
