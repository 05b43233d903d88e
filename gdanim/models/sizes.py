"""How large a model would be. It is worked out by counting, so that too large a one is refused unbuilt."""

from collections.abc import Iterable
from itertools import pairwise

from gdanim.data.dataset import Dataset
from gdanim.errors import InputError
from gdanim.models.model import Model
from gdanim.models.network import Network
from gdanim.models.terms import check_size, count_terms
from gdanim.settings import MAX_DESIGN, MAX_FEATURES, MAX_WEIGHTS, ModelSettings


def checked_size(kind: type[Model], rows: int, features: int, settings: ModelSettings, scores: int) -> int:
    """The number of θ in a built-in model."""
    check_size(rows, features, settings)
    terms = count_terms(features, settings)
    if kind is Network:
        return _checked_weights(rows, (terms, *settings.hidden, scores))
    terms += settings.intercept
    if scores > 1 and scores * terms > MAX_FEATURES:
        raise InputError(
            f"{scores} classes × {terms:,} terms is {scores * terms:,} weights; "
            f"the limit is {MAX_FEATURES:,}."
        )
    return scores * terms


def _checked_weights(rows: int, widths: tuple[int, ...]) -> int:
    weights = sum((inputs + 1) * units for inputs, units in pairwise(widths))
    if weights > MAX_WEIGHTS:
        raise InputError(
            f"That network has {weights:,} weights; the limit is {MAX_WEIGHTS:,}. Lower --hidden."
        )
    if rows * weights > MAX_DESIGN:
        raise InputError(
            f"{rows:,} rows × {weights:,} weights is above the limit of {MAX_DESIGN:,}. Lower --hidden."
        )
    return weights


def check_copies(dataset: Dataset, models: Iterable[tuple[ModelSettings, bool]]) -> None:
    """Each of several models that differ in their terms or their split makes its own copy of the table.

    Each comes with whether it keeps its terms.
    """
    rows, features = dataset.x.shape
    # Each keeps y. A split also keeps x, and the number of each row.
    columns = [
        1 + keeps_terms * count_terms(features, model) + bool(model.validation) * (features + 1)
        for model, keeps_terms in models
    ]
    if len(columns) > 1 and rows * sum(columns) > MAX_DESIGN:
        raise InputError(
            f"These runs need {len(columns):,} versions of the table, with {rows * sum(columns):,} numbers "
            f"in all; the limit is {MAX_DESIGN:,}. Use fewer runs or fewer rows."
        )
