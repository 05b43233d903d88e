"""Splits, shuffles and samples. Each has its own stream, so that none of them changes the random start."""

import numpy as np

from gdanim.arrays import Indices
from gdanim.errors import InputError

SPLIT, SHUFFLE = 1, 2  # the streams


def permutation(size: int, *key: int) -> Indices:
    # RandomState's algorithms are frozen, so a stored recipe gives the same run under a later numpy.
    return np.random.RandomState(np.random.PCG64(key)).permutation(size)


def held_out_rows(rows: int, share: float, seed: int) -> Indices:
    if not share:
        return np.arange(0)
    held = max(1, round(rows * share))
    if rows - held < 2:
        raise InputError(f"--validation {share:g} leaves fewer than two of the {rows} rows to train on.")
    return np.sort(permutation(rows, seed, SPLIT)[:held])


def sample_rows(rows: int, most: int) -> Indices:
    """The rows to draw, when there are too many to draw them all."""
    if rows <= most:
        return np.arange(rows)
    return np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
