"""From saved θ values and their data to a record that can be animated."""

import re
from dataclasses import replace

import numpy as np

from gdanim.dataset import Dataset, Floats, Indices
from gdanim.descent.problem import Problem
from gdanim.descent.record import Record
from gdanim.errors import InputError
from gdanim.history_file import SavedRun
from gdanim.notation import counted
from gdanim.recording.verdict import judged
from gdanim.settings import ModelSettings

_ITERATION = re.compile(r"(iter(ation)?|step|epoch)s?|[ikt]")
_NOT_THETA = re.compile(r"(.*_)?(cost|loss|error|r?mse|sse|j)(_hist(ory)?)?|run|lr|alpha")
_SOMETIMES_THETA = ("k", "alpha")  # y = kx + b, y = α + βx
_INTERCEPT = re.compile(r".*(intercept|bias|const|offset).*")
_SLOPE = re.compile(r".*(slope|weight|coef).*|[mwk]([^a-z].*)?")


def replay_run(saved: SavedRun, dataset: Dataset, model: ModelSettings, label: str | None) -> Record:
    """The cost is worked out afresh on the data, so that it is in a known convention."""
    problem = Problem(dataset, model, saved.seed)
    names = [name.strip().lower() for name in saved.names or ()]
    values = saved.values
    if not names and values.shape[1] != problem.size == len(values):
        values = values.T  # Octave's habit: a column per iteration
    if saved.own:
        theta = _own_theta(problem, names, values)
    else:
        columns = _theta_columns(problem, names, values.shape[1])
        _check_order(problem, values[-1, columns])
        theta = problem.theta_for(values[:, columns])
        names = ["" if column in columns else name for column, name in enumerate(names)]
    iterations = _iterations(names, values)
    with np.errstate(all="ignore"):
        cost = problem.objective.cost(theta)
    known = np.isfinite(theta).all(axis=1)
    if not known.all() and not cost[known.argmin() - 1] > 1e6 * cost[0]:  # a gap, not an overflow
        raise InputError(
            f"The history has a missing or infinite value at iteration {iterations[known.argmin()]}."
        )
    record = Record(
        cost=cost,
        iterations=iterations,
        snapshots=iterations,
        theta=theta,
        validation_cost=problem.validation_cost(theta),
        dataset=dataset,
        problem=problem,
        name=label or saved.label or "replay",
    )
    record = judged(record)
    return replace(record, status="diverged") if saved.status == "diverged" else record


def _own_theta(problem: Problem, names: list[str], values: Floats) -> Floats:
    theta = values[:, [name.startswith("theta_") for name in names]]
    plain = values[:, [name == "intercept" or name.startswith("coef_") for name in names]]
    if plain.shape[1] != 1 + len(problem.term_names):
        raise InputError(
            f"The history has {plain.shape[1] - 1} coefficients, and this model {len(problem.term_names)}."
        )
    # The saved θ is exact, but only on the rows that it was scaled by.
    if theta.shape[1] == problem.size and np.allclose(
        problem.plain(theta[[0, -1]]), plain[[0, -1]], rtol=1e-7, atol=0
    ):
        return theta
    return problem.theta_for(plain[:, 1 - problem.settings.intercept :])


def _theta_columns(problem: Problem, names: list[str], width: int) -> list[int]:
    """The columns that hold θ, the intercept first."""
    terms = [name.lower() for name in problem.term_names]
    others = {name for name in names if _ITERATION.fullmatch(name) or _NOT_THETA.fullmatch(name)} - set(terms)
    if len(names) - len(others) < problem.size:
        others -= set(_SOMETIMES_THETA)
    columns = [i for i, name in enumerate(names) if name not in others] if names else list(range(width))
    if len(columns) != problem.size:
        wanted = ", ".join(["the intercept"] * problem.settings.intercept + problem.term_names[:8])
        raise InputError(
            f"The history has {counted(len(columns), 'column')} of θ, and this model needs {problem.size}: "
            f"{wanted}. Give any other column a header: iteration or cost."
        )
    if not names:
        return columns
    if sorted(names[i] for i in columns) == ["a", "b"] and not {"a", "b"} & set(terms):
        raise InputError("Columns a and b could mean a + bx or ax + b. Name them intercept and slope.")

    def place(column: int) -> tuple[int, int]:
        name = names[column]
        if name in terms:
            return 2, terms.index(name)
        numbered = re.search(r"(\d{1,6})\W*$", name)
        kind = 0 if _INTERCEPT.fullmatch(name) else 2 if _SLOPE.fullmatch(name) else 1
        return kind, int(numbered[1]) if numbered else 0

    return sorted(columns, key=place)


def _check_order(problem: Problem, last: Floats) -> None:
    """Refuse a history that ends on a good fit only if its intercept is taken to come last."""
    if not problem.settings.intercept or problem.optimum is None:
        return
    with np.errstate(all="ignore"):
        given, moved = problem.objective.cost(problem.theta_for(np.array([last, np.roll(last, 1)])))
    if moved < 2 * problem.objective.cost(problem.optimum[None])[0] + 0.01 * problem.cost_scale < given / 4:
        raise InputError("These θ fit the data only with the intercept last. Head its column intercept.")


def _iterations(names: list[str], values: Floats) -> Indices:
    column = next((i for i, name in enumerate(names) if _ITERATION.fullmatch(name)), None)
    if column is None:
        return np.arange(len(values))
    numbers = values[:, column]
    if (
        not ((numbers >= 0) & (numbers < 1e12) & (numbers == numbers.round())).all()
        or (np.diff(numbers) <= 0).any()
    ):
        raise InputError(
            f"The history's {names[column]!r} column must hold whole numbers that rise from row to row."
        )
    return numbers.astype(np.intp)
