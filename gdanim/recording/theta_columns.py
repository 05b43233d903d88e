"""Which columns of someone else's file hold θ, the iteration and the cost, going by their names."""

import re
from collections.abc import Sequence

import numpy as np

from gdanim.arrays import Floats, Indices
from gdanim.errors import InputError
from gdanim.models.table import TableObjective
from gdanim.recording.log_clock import are_whole
from gdanim.words.numbers import counted

_ITERATION = re.compile(r"(iter(ation)?|step|epoch)s?|[ikt]")
_COST = re.compile(r"(train(ing)?[ _/.-])?(cost|loss|r?mse|sse|j)(_hist(ory)?)?")
# Any name with one of these words in it is a measurement of the run.
_METRIC_WORDS = "cost|loss|error|r?mse|sse|mae|acc|accuracy|precision|recall|f1|auc|r2|time|seconds|norm"
_NOT_THETA = re.compile(
    rf"(.*[^a-z])?({_METRIC_WORDS}|lr|learning.rate)([^a-z].*)?|(.*_)?j(_hist(ory)?)?|run|alpha"
)
_HEIGHT = re.compile(r"f|fx|f\(.*\)|fun|f?val(ue)?|objective|z")
_SOMETIMES_THETA = ("k", "alpha")  # y = kx + b, y = α + βx
_INTERCEPT = re.compile(r".*(intercept|bias|const|offset).*")
_SLOPE = re.compile(r".*(slope|weight(?!ed)|coef).*|[mwk]([^a-z].*)?")
_PARAMETER = re.compile(r".*(theta|beta|param|θ|β).*|([a-z]|th|var|col(umn)?)?([^a-z@].*)?")


def _terms(problem: TableObjective) -> list[str]:
    return [name.lower() for name in problem.coefficients.names]


def theta_columns(problem: TableObjective, names: list[str], width: int) -> list[int]:
    """The columns that hold θ, the intercept first as far as their names tell."""
    terms = _terms(problem)
    others = {
        name
        for name in names
        if _ITERATION.fullmatch(name) or (_NOT_THETA.fullmatch(name) and not _names_a_term(name, terms))
    } - set(terms)
    if len(names) - len(others) < problem.size:
        others -= set(_SOMETIMES_THETA)
    columns = [i for i, name in enumerate(names) if name not in others] if names else list(range(width))
    if names and not columns:
        raise not_theta(names)
    if len(columns) != problem.size:
        wanted = ", ".join(["the intercept"] * problem.settings.intercept + problem.coefficients.names[:8])
        raise InputError(
            f"The history has {counted(len(columns), 'column')} of θ, and this model needs {problem.size}: "
            f"{wanted}. Give any other column a header: iteration or cost."
        )

    def place(column: int) -> tuple[int, int]:
        name = names[column]
        if name in terms:
            return 2, terms.index(name)
        numbered = re.search(r"(\d{1,6})\W*$", name)
        kind = 0 if _INTERCEPT.fullmatch(name) else 2 if _SLOPE.fullmatch(name) else 1
        return kind, int(numbered[1]) if numbered else 0

    return sorted(columns, key=place) if names else columns


def coordinate_columns(names: list[str], variables: Sequence[str], width: int) -> list[int]:
    """The columns that hold a point on a landscape: by its variables' names, or else all but the measures."""
    variables = [variable.lower() for variable in variables]
    if variables and set(variables) <= set(names):
        return [names.index(variable) for variable in variables]
    if not names:
        return list(range(width))
    is_measure = (_ITERATION.fullmatch, _NOT_THETA.fullmatch, _HEIGHT.fullmatch)
    return [i for i, name in enumerate(names) if not any(test(name) for test in is_measure)]


def _names_a_term(name: str, terms: list[str]) -> bool:
    """As w_time and coef_cost do, where time and cost are features."""
    return bool(_SLOPE.fullmatch(name)) and any(name.endswith(term) for term in terms)


def not_theta(names: list[str]) -> InputError:
    return InputError(
        f"The columns {', '.join(names[:6])[:200]} look like a training log, not θ. To draw its costs alone, "
        "name no data. With data, --replay needs the model's parameters at each iteration, under names such "
        "as intercept and slope."
    )


def tell_the_order(problem: TableObjective, names: list[str]) -> bool:
    """Whether any of these names says which part of the model it is."""
    terms = _terms(problem)
    return any(name in terms or _INTERCEPT.fullmatch(name) or _SLOPE.fullmatch(name) for name in names)


def sound_like_theta(problem: TableObjective, names: list[str]) -> bool:
    return not names or tell_the_order(problem, names) or any(map(_PARAMETER.fullmatch, names))


def may_hold_theta(names: list[str]) -> bool:
    """Without the data. A log may well have one such column, as for a weight decay or a β."""
    others = [name.strip().lower() for name in names]
    others = [name for name in others if not (_ITERATION.fullmatch(name) or _NOT_THETA.fullmatch(name))]
    patterns = (_INTERCEPT, _SLOPE, _PARAMETER)
    has_validation = any(name.lower().startswith("val") and "loss" in name.lower() for name in names)
    return not has_validation and sum(any(each.fullmatch(name) for each in patterns) for name in others) > 1


def costs_in(names: list[str], values: Floats) -> dict[str, Floats]:
    """The columns that hold the training cost. One that stays still, or only counts, says nothing."""
    return {
        name: column
        for name, column in zip(names, values.T, strict=False)
        if _COST.fullmatch(name) and len(np.unique(np.diff(column[np.isfinite(column)]))) > 1
    }


def iterations_in(names: list[str], values: Floats) -> Indices:
    column = next((i for i, name in enumerate(names) if _ITERATION.fullmatch(name)), None)
    if column is None:
        return np.arange(len(values))
    numbers = values[:, column]
    if not are_whole(numbers) or (np.diff(numbers) <= 0).any():
        raise InputError(
            f"The history's {names[column]!r} column must hold whole numbers that rise from row to row."
        )
    return numbers.astype(np.intp)
