"""From saved θ values and their data to a record that can be animated."""

from dataclasses import replace

import numpy as np

from gdanim import settings
from gdanim.arrays import Floats
from gdanim.data.dataset import Dataset
from gdanim.descent.record import Record
from gdanim.descent.stopping import OVERFLOWING
from gdanim.descent.verdict import Verdict
from gdanim.errors import InputError
from gdanim.models.assembly import objective_for
from gdanim.models.losses.squared_error import MSE
from gdanim.models.table import TableObjective
from gdanim.models.terms import count_terms
from gdanim.recording import losses, theta_columns
from gdanim.recording.endings import judged, without_overflow
from gdanim.recording.history_file import SavedRun
from gdanim.recording.linear_models import as_numbers, candidates_for, checks_among, is_ours
from gdanim.recording.matching import Candidate, best_match, is_plausible
from gdanim.settings import ModelSettings

RESAVED = 1e-3  # how far a spreadsheet's rounding may move a number in gdanim's own history
NEGLIGIBLE = 1e-6  # beside the first row or the last, whichever is larger
GOOD_FIT = 0.01  # a cost this near the optimum's, as a share of the cost's scale
OVERFLOW_GROWTH = 1e6  # times the first cost: θ that is lost after this has overflowed
OTHER_ROWS = "This history was trained on other rows. Its fits are drawn on these, and scored on these."


def replay_run(
    saved: SavedRun, dataset: Dataset, model: ModelSettings, label: str | None, is_named: bool = True
) -> Record:
    """The cost is worked out afresh on the data, so that it is in a known convention.

    Data that the user has not named must be the very data that the run was trained on.
    """
    names, values = saved.plain_names, saved.values
    saved.check_columns()
    with np.errstate(all="ignore"):
        if saved.own:
            problem, theta = _own_run(saved, names, dataset, model, is_named)
        else:
            problems = _problems(dataset, model, saved.seed)
            if not problems[0].has_coefficients:
                raise InputError(
                    "θ from elsewhere must be a linear or logistic model's. For softmax or a network, use "
                    "gdanim.Recorder in the loop; or name no data, to draw the file's costs alone."
                )
            if not names and values.shape[1] != problems[0].size == len(values):
                values = values.T  # Octave's habit: a column per iteration
            columns = theta_columns.theta_columns(problems[0], names, values.shape[1])
            theta_names = [names[column] for column in columns] if names else []
            names = ["" if column in columns else name for column, name in enumerate(names)]
            costs = theta_columns.costs_in(names, values)
            problem, plain = _foreign_run(problems, values[:, columns], theta_names, costs)
            theta = problem.coefficients.theta_for(plain)
        iterations = theta_columns.iterations_in(names, values)
        cost = problem.cost(theta)
        known = np.isfinite(theta).all(axis=1)
        if not known.all() and not cost[known.argmin() - 1] > OVERFLOW_GROWTH * cost[0]:
            raise InputError(
                f"The history has a missing or infinite value at iteration {iterations[known.argmin()]}."
            )
        record = Record(
            cost=cost,
            iterations=iterations,
            snapshots=iterations,
            theta=theta,
            validation_cost=problem.validation_cost(theta),
            dataset=problem.dataset,
            problem=problem,
            name=label or saved.label or "replay",
            is_named_by_file=not label,
            verdict=Verdict("diverged" if saved.status == "diverged" else "stopped"),
        )
        return judged(without_overflow(record))


def _problems(dataset: Dataset, model: ModelSettings, seed: int) -> list[TableObjective]:
    """The model asked for; and, if it is logistic only by default, a line through the same two values."""
    problem = objective_for(dataset, model, seed)
    if not problem.loss.is_log_loss or not problem.has_coefficients or model.model is not None:
        return [problem]
    try:
        levels = np.array(dataset.target.labels, dtype=float)
    except ValueError:
        return [problem]
    notes = tuple(note for note in dataset.notes if not (dataset.target.name in note and " coded " in note))
    numbers = replace(as_numbers(dataset, levels), notes=notes)
    return [problem, objective_for(numbers, replace(model, model="linear"), seed)]


def _noting(problem: TableObjective, note: str) -> TableObjective:
    dataset = replace(problem.dataset, notes=(*problem.dataset.notes, note))
    return objective_for(dataset, problem.asked, problem.training.seed)


def _is_zero_one(problem: TableObjective) -> bool:
    return problem.dataset.target.labels == ("0", "1")


def _own_run(
    saved: SavedRun, names: list[str], dataset: Dataset, model: ModelSettings, is_named: bool
) -> tuple[TableObjective, Floats]:
    """Options may change how the run's θ is scaled, or scored."""
    theta = saved.values[:, [name.startswith("theta_") for name in names]]
    plain = saved.values[:, [name == "intercept" or name.startswith("coef_") for name in names]]
    terms = count_terms(len(dataset.features), model)
    as_saved = settings.build(ModelSettings, saved.model or {})
    if not plain.shape[1]:
        return _without_coefficients(saved, dataset, model, as_saved, theta), theta
    if plain.shape[1] != 1 + terms:
        raise InputError(f"The history has {plain.shape[1] - 1} coefficients, and this model {terms}.")
    problems = _problems(dataset, as_saved, saved.seed)
    if not _is_zero_one(problems[0]) and as_saved.positive is None:
        problems.reverse()  # such a y was fitted by a line, unless the history shows otherwise
    problem = problems[0]
    if "cost" in names:
        cost = saved.values[:, names.index("cost")]
        trained_on = [each for each in problems if _reproduces(each, theta, plain, cost)]
        if not (trained_on or is_named):
            raise InputError("This history was saved from other data.")
        problem = trained_on[0] if trained_on else _noting(problem, OTHER_ROWS)
    if model != as_saved:
        problem = objective_for(
            problem.dataset, replace(model, model=model.model or problem.settings.model), saved.seed
        )
    # The saved θ is exact, but only on the rows that it was scaled by.
    if theta.shape[1] == problem.size and np.allclose(
        problem.coefficients.of(theta[[0, -1]]), plain[[0, -1]], rtol=1e-7, atol=0
    ):
        return problem, theta
    return problem, problem.coefficients.theta_for(plain[:, 1 - problem.settings.intercept :])


def _without_coefficients(
    saved: SavedRun, dataset: Dataset, model: ModelSettings, as_saved: ModelSettings, theta: Floats
) -> TableObjective:
    """Such a θ means something only for its own model, on the rows that it was scaled by."""
    if model.with_defaults() != as_saved.with_defaults():
        raise InputError(
            "This history's θ suits only the model that it was saved with. Leave its options out."
        )
    problem, cost = objective_for(dataset, as_saved, saved.seed), saved.column("cost")
    if theta.shape[1] != problem.size:
        raise InputError(
            f"The history has {theta.shape[1]:,} columns of θ, and this model needs {problem.size:,}."
        )
    if cost is None:
        raise InputError("The history has lost its 'cost' column, which shows that the data is the same.")
    ends = cost[[0, -1]]
    if (np.abs(problem.cost(theta[[0, -1]]) - ends) > RESAVED * ends + NEGLIGIBLE * ends[0]).any():
        raise InputError(
            "This history was saved from other data. Softmax and networks replay only on their own rows."
        )
    return problem


def _reproduces(problem: TableObjective, theta: Floats, plain: Floats, cost: Floats) -> bool:
    """Standardised data has the same costs in any units, so the coefficients are compared too."""
    if theta.shape[1] != problem.size:
        return False
    ends = theta[[0, -1]]
    ours = np.column_stack([problem.cost(ends), problem.coefficients.of(ends)])
    theirs = np.column_stack([cost, plain])[[0, -1]]
    floor = NEGLIGIBLE * np.abs(theirs).max(axis=0)
    floor[1] += NEGLIGIBLE * np.abs(problem.dataset.y).max()  # an intercept of zero is all rounding
    return not (np.abs(ours - theirs) > RESAVED * np.abs(theirs) + floor).any()


def _foreign_run(
    problems: list[TableObjective], plain: Floats, names: list[str], costs: dict[str, Floats]
) -> tuple[TableObjective, Floats]:
    """The model that these values belong to, and the values with their intercept first."""
    first = problems[0]
    moved = np.roll(plain, int(first.settings.intercept), axis=1)
    if costs:
        orders = [plain] if theta_columns.tell_the_order(first, names) else [plain, moved]
        return _by_cost(problems, orders, costs)
    if sorted(names) == ["a", "b"] and not theta_columns.tell_the_order(first, names):
        raise InputError("Columns a and b could mean a + bx or ax + b. Name them intercept and slope.")
    fitting = [problem for problem in problems if _excess_cost(problem, plain) < GOOD_FIT]
    if not (fitting or _descends(first, plain) or theta_columns.sound_like_theta(first, names)):
        raise theta_columns.not_theta(names)
    if not fitting and len(problems) > 1 and not _is_zero_one(first):
        raise InputError(
            f"{first.dataset.target.name!r} has two values, and these θ could be a line's or a classifier's. "
            "Add --model linear or --model logistic."
        )
    problem = (fitting or problems)[0]
    if _fits_only_when_moved(problem, plain, moved):
        raise InputError("These θ fit the data only with the intercept last. Head its column intercept.")
    return problem, plain


def _last_cost(problem: TableObjective, plain: Floats) -> float:
    return float(problem.cost(problem.coefficients.theta_for(plain[-1:]))[0])


def _least_cost(problem: TableObjective) -> float:
    return 0.0 if problem.optimum is None else problem.cost_at(problem.optimum)


def _excess_cost(problem: TableObjective, plain: Floats) -> float:
    return (_last_cost(problem, plain) - _least_cost(problem)) / problem.y_variance


def _descends(problem: TableObjective, plain: Floats) -> bool:
    """Whether these values shed most of their excess cost, as other numbers would only by a fluke."""
    return _excess_cost(problem, plain) < _excess_cost(problem, plain[:1]) / 2


def _fits_only_when_moved(problem: TableObjective, plain: Floats, moved: Floats) -> bool:
    good = 2 * _least_cost(problem) + GOOD_FIT * problem.y_variance
    return _last_cost(problem, moved) < good < _last_cost(problem, plain) / 4


def _by_cost(
    problems: list[TableObjective], orders: list[Floats], costs: dict[str, Floats]
) -> tuple[TableObjective, Floats]:
    """The file's own cost tells which model it was, and whether it was trained on this data at all."""
    readings = {
        candidate: (problem, order)
        for problem in problems
        for order in orders
        for candidate in _candidates(problem, order)
    }
    ours = [candidate for candidate in readings if is_ours(candidate)]
    for cost in costs.values():
        match = best_match(cost, list(readings))
        if match and match.candidate in ours:
            problem, order = readings[match.candidate]
            return _with_penalty(problem, match.l1, match.l2), order
        for candidate in () if match else ours:
            if is_plausible(cost, candidate, _penalty(readings[candidate][0], candidate)):
                return readings[candidate]
    problem, order = problems[0], orders[0]
    loss = "log loss" if problem.classifies else "squared error"
    mismatch = f"The history's {next(iter(costs))!r} column is not the {loss} of its θ on this data"
    # θ that beats ignoring x is this data's all the same, trained or scored by some other loss.
    if _last_cost(problem, order) < problem.cost_without_features:
        return _noting(problem, f"{mismatch}. The cost shown is the {loss}."), order
    raise InputError(
        f"{mismatch}. Check the data, --x, --y, --model and any --l1 or --l2, and that θ is in the data's "
        "units. To draw θ anyway, delete that column."
    )


def _candidates(problem: TableObjective, plain: Floats) -> list[Candidate]:
    x, y = problem.dataset.x[problem.training.indices], problem.dataset.y[problem.training.indices]
    checks = checks_among(plain, len(y))
    checks = checks[(np.abs(plain[checks]) < OVERFLOWING**0.5).all(axis=1) | (checks == 0)]
    scores = problem.coefficients.scores_at(problem.coefficients.theta_for(plain[checks]), x)
    codes = y if problem.classifies else None
    found = candidates_for(checks, scores, plain[checks], problem.settings.intercept, y, codes)
    return [each for each in found if (each.loss in losses.OF_SCORES) == problem.classifies]


def _penalty(problem: TableObjective, candidate: Candidate) -> Floats:
    """What the options' --l1 and --l2 add to the mean loss, at each check."""
    l1, l2 = candidate.penalties
    return (problem.settings.l1 * l1 + problem.settings.l2 * l2) / _weight(problem)


def _weight(problem: TableObjective) -> int:
    """The cost, as a multiple of the loss that candidates use: squared error is halved there."""
    return 2 if problem.loss == MSE else 1


def _with_penalty(problem: TableObjective, l1: float, l2: float) -> TableObjective:
    """A penalty that the cost reveals is part of the model, unless the options set one, or rescale θ."""
    model = problem.settings
    if not (l1 or l2) or model.l1 or model.l2 or model.scale != "none":
        return problem
    weight = _weight(problem)
    return objective_for(problem.dataset, replace(model, l1=weight * l1, l2=weight * l2))
