"""Which rows each step of a mini-batch run learns from."""

import math

import numpy as np

from gdanim.arrays import Indices
from gdanim.models.sampling import SHUFFLE, permutation


class Batches:
    """Rows are shuffled each epoch. A step's batch depends on its number alone, so a run can resume."""

    def __init__(self, rows: int, size: int, seed: int) -> None:
        self.rows, self.size, self.seed = rows, size, seed
        self.per_epoch = math.ceil(rows / size)
        self._epoch, self._order = -1, np.arange(0)

    def at(self, step: int) -> Indices:
        epoch, index = divmod(step, self.per_epoch)
        if epoch != self._epoch:
            self._epoch, self._order = epoch, permutation(self.rows, self.seed, SHUFFLE, epoch)
        return self._order[index * self.size : (index + 1) * self.size]
