"""A table's rows as training sees them: some held out, and y perhaps standardised."""

from functools import cached_property

import numpy as np

from gdanim.arrays import Floats, Indices
from gdanim.data.dataset import Dataset
from gdanim.errors import InputError
from gdanim.models.basis import centre_and_spread
from gdanim.models.sampling import held_out_rows
from gdanim.settings import ModelSettings


class TrainingRows:
    def __init__(self, dataset: Dataset, settings: ModelSettings, seed: int, scales_y: bool) -> None:
        self.dataset, self.seed = dataset, seed
        self.held_out = held_out_rows(len(dataset.y), settings.validation, seed)
        self.x, y = dataset.x, dataset.y
        if len(self.held_out):
            self.x, y = self.x[self.indices], y[self.indices]
            if y.min() == y.max():
                name = dataset.target.name
                raise InputError(f"{name!r} is constant over the training rows. Hold out fewer.")
            for code, label in enumerate(dataset.target.labels):
                if code not in y:
                    raise InputError(f"No row of {label!r} is left to train on. Hold out fewer.")
        self.y_centre, self.y_spread = 0.0, 1.0
        if scales_y:
            self.y_centre, self.y_spread = centre_and_spread(y, dataset.target.name, settings.intercept)
        self.y = self.scaled(y)

    @cached_property
    def indices(self) -> Indices:
        """Where the training rows stand in the table."""
        return np.delete(np.arange(len(self.dataset.y)), self.held_out)

    def scaled(self, y: Floats) -> Floats:
        return (y - self.y_centre) / self.y_spread

    def unscaled(self, scores: Floats) -> Floats:
        return scores * self.y_spread + self.y_centre
