"""From a table and its settings to the objective that suits them."""

import numpy as np

from gdanim.data.dataset import Dataset
from gdanim.errors import InputError
from gdanim.models.least_squares import LeastSquares
from gdanim.models.linear import Linear
from gdanim.models.linear_objective import LinearObjective
from gdanim.models.losses.loss import Loss
from gdanim.models.model import Model
from gdanim.models.rows import TrainingRows
from gdanim.models.table import TableObjective
from gdanim.registries import LOSSES, MODELS, name_of
from gdanim.settings import ModelSettings


def wants_classes(settings: ModelSettings) -> bool | None:
    """Whether y must be classes, or must stay numbers; None if y itself is to decide."""
    if LOSSES.resolve(settings.cost).classifies:
        return True
    return None if settings.model is None else MODELS.resolve(settings.model).class_loss is not None


def objective_for(dataset: Dataset, settings: ModelSettings, seed: int = 0) -> TableObjective:
    chosen = settings.model or ("logistic" if dataset.target.labels else "linear")
    kind: type[Model] = MODELS.resolve(chosen)
    loss: Loss = LOSSES.resolve(settings.cost)
    if kind.class_loss and not loss.classifies:
        if not loss.is_quadratic:  # squared error is the default, and so may not have been asked for
            raise InputError(
                f"--cost {name_of(settings.cost)} is for numbers, and y is taken as classes. "
                "Leave it out, or add --model linear."
            )
        loss = kind.class_loss
    with np.errstate(all="ignore"):
        training = TrainingRows(dataset, settings, seed, settings.scale == "xy" and not loss.classifies)
        model = kind(training.x, dataset.features, settings.with_defaults())
    if not (isinstance(model, Linear) and loss.largest_bend):
        return TableObjective(training, model, loss, settings, name_of(chosen))
    objective = LeastSquares if loss.is_quadratic else LinearObjective
    return objective(training, model, loss, settings, name_of(chosen))
