"""Splits, shuffles and samples. Each has its own stream, so that none of them changes the random start."""

import numpy as np

from gdanim.arrays import Indices
from gdanim.errors import InputError

SPLIT, SHUFFLE = 1, 2  # the streams


def permutation(size: int, *key: int) -> Indices:
    # RandomState's algorithms are frozen, so a stored recipe gives the same run under a later numpy.
    return np.random.RandomState(np.random.PCG64(key)).permutation(size)


def training_count(rows: int, share: float) -> int:
    """How many of the rows are left when this share is held out."""
    if not share:
        return rows
    left = rows - max(1, round(rows * share))
    if left < 2:
        raise InputError(f"--validation {share:g} leaves fewer than two of the {rows} rows to train on.")
    return left


def held_out_rows(rows: int, share: float, seed: int) -> Indices:
    held = rows - training_count(rows, share)
    return np.sort(permutation(rows, seed, SPLIT)[:held]) if held else np.arange(0)


def sample_rows(rows: int, most: int) -> Indices:
    """The rows to draw, when there are too many to draw them all."""
    if rows <= most:
        return np.arange(rows)
    return np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
