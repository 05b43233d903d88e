"""How many steps a run asks for, and may have. Counts alone decide, so a refusal needs no training."""

import math
from collections.abc import Sequence

from gdanim.data.dataset import Dataset
from gdanim.descent.method import check_hessian_fits
from gdanim.errors import InputError
from gdanim.models.assembly import keeps_terms, size_for, terms_key
from gdanim.models.sampling import training_count
from gdanim.models.sizes import check_copies
from gdanim.settings import MAX_RECORD, MAX_STEPS, DescentSettings, ModelSettings

MAX_RACE_RECORD = 5 * MAX_RECORD  # a run of no set length may take all that one run is allowed


def longest_run(size: int) -> int:
    return min(MAX_STEPS, MAX_RECORD // size)


def steps_asked(settings: DescentSettings, per_epoch: int, size: int, done: int = 0) -> int | None:
    """None if the run goes on until a rule stops it."""
    steps = settings.steps if settings.epochs is None else settings.epochs * per_epoch
    if steps is not None and done + steps > longest_run(size):
        raise InputError(
            f"That is {done + steps:,} steps; the limit for this model is {longest_run(size):,}."
        )
    return steps


def steps_on(rows: int, size: int, settings: DescentSettings) -> int:
    """For a run that has no plan yet; 0 if its length is not set."""
    per_epoch = math.ceil(rows / settings.batch_size) if rows and settings.batch_size else 1
    return steps_asked(settings, per_epoch, size) or 0


def check_race(recorded: int) -> None:
    """`recorded` is steps × parameters, over all its runs."""
    if recorded > MAX_RACE_RECORD:
        raise InputError(
            f"These runs would record over {MAX_RACE_RECORD:,} numbers (steps × parameters), "
            "which is the limit. Give fewer --steps, or fewer runs."
        )


def check_before_building(dataset: Dataset, runs: Sequence[tuple[ModelSettings, DescentSettings]]) -> None:
    """A model of many terms takes seconds to build, and a refusal should not wait for that."""
    for model, descent in runs:
        if size := size_for(dataset, model):
            steps_on(training_count(len(dataset.y), model.validation), size, descent)
            check_hessian_fits(descent, size)
    kept: dict[tuple[ModelSettings, int], bool] = {}  # whether any run that shares these terms needs them
    for model, descent in runs:
        terms = terms_key(model, descent.seed)
        kept[terms] = kept.get(terms) or bool(descent.batch_size) or keeps_terms(dataset, model)
    check_copies(dataset, [(model, is_kept) for (model, _), is_kept in kept.items()])
