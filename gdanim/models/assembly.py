"""From a table and its settings to the objective that suits them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from gdanim.data.dataset import Dataset, Variable
from gdanim.data.table import listed, quoted
from gdanim.errors import InputError
from gdanim.models.least_squares import LeastSquares
from gdanim.models.linear import Linear
from gdanim.models.linear_objective import LinearObjective
from gdanim.models.losses.huber import Huber
from gdanim.models.losses.loss import Loss
from gdanim.models.model import Model
from gdanim.models.network import Network
from gdanim.models.network_objective import NetworkObjective
from gdanim.models.piecewise_objective import PiecewiseObjective
from gdanim.models.rows import TrainingRows
from gdanim.models.sampling import training_count
from gdanim.models.sizes import checked_size
from gdanim.models.softmax_objective import SoftmaxObjective
from gdanim.models.table import TableObjective
from gdanim.registries import LOSSES, MODELS, name_of
from gdanim.settings import ModelSettings


def _loss_named(cost: object) -> Loss:
    if isinstance(cost, str) and cost.startswith("huber:"):
        return Huber(float(cost.removeprefix("huber:")))
    return LOSSES.resolve(cost)


def wants_classes(settings: ModelSettings) -> bool | None:
    """Whether y must be classes, or must stay numbers; None if y itself is to decide."""
    if _loss_named(settings.cost).classifies:
        return True
    return None if settings.model is None else MODELS.resolve(settings.model).class_loss is not None


def _model_chosen(dataset: Dataset, settings: ModelSettings) -> str | type:
    classes = len(dataset.target.labels)
    return settings.model or ("softmax" if classes > 2 else "logistic" if classes else "linear")


def _scores_for(loss: Loss, target: Variable) -> int:
    return len(target.labels) if loss.scores_each_class else 1


def size_for(dataset: Dataset, settings: ModelSettings) -> int | None:
    """The number of θ, unless it is past a limit. None for the user's own model, which alone knows."""
    chosen = _model_chosen(dataset, settings)
    if not isinstance(chosen, str):
        return None
    kind: type[Model] = MODELS.resolve(chosen)
    scores = _scores_for(_loss_for(kind, settings, dataset.target), dataset.target)
    rows = training_count(len(dataset.y), settings.validation)
    return checked_size(Network if settings.hidden else kind, rows, len(dataset.features), settings, scores)


def objective_for(dataset: Dataset, settings: ModelSettings, seed: int = 0) -> TableObjective:
    size_for(dataset, settings)
    chosen = _model_chosen(dataset, settings)
    kind: type[Model] = MODELS.resolve(chosen)
    loss = _loss_for(kind, settings, dataset.target)
    name = name_of(chosen)
    if settings.hidden:
        if not isinstance(chosen, str):
            raise InputError(f"--hidden adds layers to a built-in model, and cannot change {name}.")
        kind, name = Network, "network"
    elif loss.margin and kind is MODELS["logistic"]:
        name = "linear"  # its scores are not log-odds
    with np.errstate(all="ignore"):
        training = TrainingRows(dataset, settings, seed, settings.scale == "xy" and not loss.classifies)
        scores = _scores_for(loss, dataset.target)
        model = kind(training.x, dataset.features, settings.with_defaults(), scores)
    return _objective_class(model, loss, training)(training, model, loss, settings, name)


def keeps_terms(dataset: Dataset, settings: ModelSettings) -> bool:
    """Whether a step on all the rows needs their terms. Least squares needs only its small factors."""
    chosen = _model_chosen(dataset, settings)
    return chosen != "linear" or bool(settings.hidden) or not _loss_named(settings.cost).is_quadratic


def terms_key(settings: ModelSettings, seed: int) -> tuple[ModelSettings, int]:
    """The same for runs that can share their rows and terms. A seed matters only if it splits the rows."""
    return replace(settings.with_defaults(), l1=0.0, l2=0.0), seed if settings.validation else 0


def objectives_for(dataset: Dataset, runs: Iterable[tuple[ModelSettings, int]]) -> Iterator[TableObjective]:
    """For each run's settings and seed. Runs with the same cost share an objective, and so its optimum."""
    by_cost: dict[tuple[ModelSettings, int], TableObjective] = {}
    by_terms: dict[tuple[ModelSettings, int], TableObjective] = {}
    for settings, seed in runs:
        terms = _, split = terms_key(settings, seed)
        cost = settings, split
        if terms not in by_terms:
            by_cost[cost] = by_terms[terms] = objective_for(dataset, settings, split)
        elif cost not in by_cost:
            by_cost[cost] = by_terms[terms].with_settings(settings)
        yield by_cost[cost]


def _loss_for(kind: type[Model], settings: ModelSettings, target: Variable) -> Loss:
    loss = _loss_named(settings.cost)
    if kind.class_loss and not loss.classifies:
        if not loss.is_quadratic:  # squared error is the default, and so may not have been asked for
            raise InputError(
                f"--cost {name_of(settings.cost)} is for numbers, and y is taken as classes. "
                "Leave it out, or add --model linear."
            )
        loss = kind.class_loss
    if len(target.labels) > 2 and not loss.scores_each_class:
        takes_two = "--cost" if loss.margin else "--model"
        raise InputError(
            f"{quoted(target.name)} has {len(target.labels)} classes ({listed(target.labels, 6)}), not two. "
            f"Leave out {takes_two} to use softmax, or give --positive LABEL to set one against the rest."
        )
    if kind.class_loss and kind.class_loss.scores_each_class != loss.scores_each_class:
        raise InputError(
            f"--cost {name_of(settings.cost)} takes one score for each row, and softmax gives one for each "
            "class. Leave out --model."
        )
    return loss


def _objective_class(model: Model, loss: Loss, training: TrainingRows) -> type[TableObjective]:
    if isinstance(model, Network):
        return NetworkObjective
    if not isinstance(model, Linear):
        return TableObjective
    if loss.pieces(training.y[:1]):
        return PiecewiseObjective
    if not loss.largest_bend:
        return TableObjective
    return (
        SoftmaxObjective if loss.scores_each_class else LeastSquares if loss.is_quadratic else LinearObjective
    )
