"""What a picture has in it to speak of, and what it calls those things."""

import re
from dataclasses import replace

from gdanim.data.dataset import Variable
from gdanim.descent.record import Record
from gdanim.story.cast import ERRORS, Cast
from gdanim.words.markup import CLOSE, OPEN
from gdanim.words.shortening import cut_in_the_middle

MAPS = ("contour", "surface")
LONGEST_NAME = 24  # characters, in a caption that would not fit otherwise


class Sight:
    def __init__(self, cast: Cast) -> None:
        self.cast, self.run = cast, cast.runs[0]
        self.start = cast.first
        self.is_landscape = all(run.problem and run.dataset is None for run in cast.runs)
        datasets = [run.dataset for run in cast.runs]
        first = datasets[0]
        has_one_dataset = first is not None and all(each and each.has_rows_of(first) for each in datasets)
        self.dataset = first if has_one_dataset else None
        fits = {_fit_of(run) for run in cast.runs} if self.copies_of("fit") else set()
        # What the fit panel draws, if that is the same for all runs: "curve", "grid", "rows" or "tangent".
        self.fit = fits.pop() if len(fits) == 1 else None
        self.maps, self.cost_plots = self.copies_of(*MAPS), self.copies_of("cost")

    def copies_of(self, *kinds: str) -> tuple[str, ...]:
        return tuple(name for name in self.cast.panels if re.sub(r" \d+$", "", name) in kinds)

    @property
    def has_squares(self) -> bool:
        return self.cast.settings.squares and self.fit in ("curve", "rows") and not self.run.classifies

    @property
    def errors(self) -> tuple[str, ...]:
        """The part that draws them as bars, if there is one. Those of several runs would be a tangle."""
        if self.has_squares and not self.cast.settings.residuals:  # the squares' sides are the errors
            return ()
        if self.has_margin or self.has_output_per_class:  # their costs are no gap between two heights
            return ()
        return (ERRORS,) if self.fit in ("curve", "rows") and len(self.cast.runs) == 1 else ()

    @property
    def passing_errors(self) -> tuple[str, ...]:
        """The same, unless the user wants them all the time."""
        return () if self.cast.settings.residuals else self.errors

    @property
    def compares_losses(self) -> bool:
        """Whether one model is fitted to the same rows with a different loss in each run."""
        tables = [run.table for run in self.cast.runs if run.table and not run.own_cost]
        if self.dataset is None or len(tables) < len(self.cast.runs):
            return False
        models = [replace(table.settings, cost=tables[0].settings.cost) for table in tables]
        losses = [table.loss for table in tables]
        are_all_different = all(losses.count(loss) == 1 for loss in losses)
        return are_all_different and all(model == models[0] for model in models)

    @property
    def has_margin(self) -> bool:
        return self.run.table is not None and self.run.table.loss.margin is not None

    @property
    def has_output_per_class(self) -> bool:
        return self.run.has_predictions and self.run.probe_at(0).ndim == 2

    @property
    def cost_plot(self) -> str | None:
        """For pointing at the cost of a run on its own."""
        return self.cost_plots[0] if self.cost_plots else None

    @property
    def target(self) -> str:
        assert self.dataset is not None
        return self.name_of(self.dataset.target)

    def name_of(self, variable: Variable) -> str:
        """As an axis has it, with its unit."""
        assert self.dataset is not None
        settings, words = self.cast.settings, self.cast.words
        asked = settings.ylabel if variable is self.dataset.target else settings.xlabel
        is_on_axis = self.fit == "curve" and not (self.run.classifies and variable is self.dataset.target)
        if is_on_axis and asked and "\\(" not in asked:
            return as_text(words.text(asked))
        return as_text(words.column(variable).label)

    def cost_text(self, value: float) -> str:
        """With the digits that the picture gives a run on its own."""
        return self.cast.words.number(self.cast.costs[self.run].text_of(value))

    def cost_at(self, step: int) -> str:
        return self.cost_text(self.cast.costs[self.run].at(step))


def _fit_of(run: Record) -> str | None:
    if run.dataset is None:
        return "tangent" if run.problem and run.problem.size == 1 else None
    return run.probes.kind if run.has_predictions else None


def as_text(name: str) -> str:
    """On one line, and with nothing that would be taken for maths."""
    return " ".join(re.sub(f"[{OPEN}{CLOSE}]", "", name).split())


def shortened(name: str) -> str:
    """A name with maths in it cannot be cut."""
    return name if OPEN in name else cut_in_the_middle(name, LONGEST_NAME)
