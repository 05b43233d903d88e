"""Splits and shuffles. Each has its own stream, so that none of them changes the random start."""

import numpy as np

from gdanim.dataset import Indices
from gdanim.errors import InputError

_SPLIT, _SHUFFLE = 1, 2


def _permutation(size: int, *key: int) -> Indices:
    # RandomState's algorithms are frozen, so a stored recipe gives the same run under a later numpy.
    return np.random.RandomState(np.random.PCG64(key)).permutation(size)


def held_out_rows(rows: int, share: float, seed: int) -> Indices:
    if not share:
        return np.arange(0)
    held = max(1, round(rows * share))
    if rows - held < 2:
        raise InputError(f"--validation {share:g} leaves fewer than two of the {rows} rows to train on.")
    return np.sort(_permutation(rows, seed, _SPLIT)[:held])


class Batches:
    """Rows are shuffled each epoch. A step's batch depends on its number alone, so a run can resume."""

    def __init__(self, rows: int, size: int, seed: int) -> None:
        self.rows, self.size, self.seed = rows, size, seed
        self.per_epoch = -(-rows // size)
        self._epoch, self._order = -1, np.arange(0)

    def at(self, step: int) -> Indices:
        epoch, index = divmod(step, self.per_epoch)
        if epoch != self._epoch:
            self._epoch, self._order = epoch, _permutation(self.rows, self.seed, _SHUFFLE, epoch)
        return self._order[index * self.size : (index + 1) * self.size]


def sample_rows(rows: int, most: int) -> Indices:
    """The rows to draw, when there are too many to draw them all."""
    if rows <= most:
        return np.arange(rows)
    return np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
