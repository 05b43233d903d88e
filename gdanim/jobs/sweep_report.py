"""What a sweep found: a row for each run."""

from typing import Any

import numpy as np

from gdanim.jobs import summary
from gdanim.sweeps.outcomes import final_cost, outcomes_of
from gdanim.sweeps.sweep import Sweep
from gdanim.sweeps.wording import settings_at, value_in_words
from gdanim.words.catalogue import Words
from gdanim.words.numbers import significant
from gdanim.words.report import DIGITS, in_columns


class SweepReport:
    def __init__(self, sweep: Sweep, outcome: str | None, words: Words) -> None:
        self._sweep, self._outcomes, self._words = sweep, outcomes_of(sweep, outcome), words

    def notes(self) -> list[str]:
        """Those that hold for every run. That some fail is what a sweep is for, so none gets advice."""
        first, say = self._sweep[0], self._words.say
        problems = {run.problem for run in self._sweep}
        remarks = [each for each in first.problem.remarks if all(each in other.remarks for other in problems)]
        if first.table and (choice := first.table.choice_of_model):
            remarks.append(choice)
        notes = [*(first.dataset.notes if first.dataset else ()), *map(say, remarks)]
        if first.problem.is_standardised and any(scale.name == "lr" for scale in self._sweep.scales):
            notes.append(say("note.standardised"))
        is_pure_newton = first.plan.optimizer.uses_hessian and not first.plan.search
        if is_pure_newton and any(run.lr <= 1 and run.verdict.cause for run in self._sweep):
            notes.append(say("note.swept_newton"))
        return [*notes, *summary.on_bases(self._sweep, self._words)]

    def summary(self) -> dict[str, Any]:
        sweep, (kind, values, best) = self._sweep, self._outcomes
        names = [self._words.say(settings_at(sweep, index)) for index in range(len(sweep))]
        result = summary.summary(sweep, names)
        for index, run in enumerate(result["runs"]):
            run |= {"swept": sweep.values_at(index), "outcome": summary.jsonable(float(values[index]))}
        result["sweep"] = {
            "values": {scale.name: list(scale.values) for scale in sweep.scales},
            "outcome": kind,
            "best": best,
            "stable_lr_limit": sweep.stable_limit,
        }
        return result

    def text(self, *, with_table: bool) -> str:
        sweep, say, (kind, _, best) = self._sweep, self._words.say, self._outcomes
        rows = [self._row(index) for index in range(len(sweep))]
        headings = list(dict.fromkeys(heading for row in rows for heading in row))
        columns = [[heading, *(row.get(heading, "") for row in rows)] for heading in headings]
        lines = [say(heading), ""] if (heading := summary.heading_of(sweep)) else []
        lines += in_columns(columns) if with_table else [say("report.swept", count=len(sweep))]
        closing = [say(f"report.best.{kind}", settings=settings_at(sweep, best))] if best is not None else []
        if sweep.stable_limit:
            closing.append(say("report.sweep_limit", limit=sweep.stable_limit))
        return "\n".join([*lines, *([""] if closing and with_table else []), *closing])

    def _row(self, index: int) -> dict[str, str]:
        sweep, say = self._sweep, self._words.say
        run = sweep[index]
        row = {
            name.replace("_", "-"): say(value_in_words(value))
            for name, value in sweep.values_at(index).items()
        }
        row |= {"status": run.status, "steps": f"{run.steps:,}"}
        numbers = {self._words.notation.J: run.cost[-1]}
        if sweep.changes_penalty:
            numbers[say("report.without_penalty")] = final_cost(run, sweep)
        if run.validation_cost is not None:
            numbers[say("report.validation")] = run.validation_cost[-1]
        if run.table and not run.runs_away:
            with np.errstate(all="ignore"):
                numbers[say(f"report.{run.table.score_name}")] = run.table.score(run.theta[-1])
        return row | {heading: significant(number, DIGITS) for heading, number in numbers.items()}
