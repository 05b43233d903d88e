"""Proofs that log loss has no optimum.

A row's margin is its score, with the sign turned so that positive means the right side. If some direction
of θ makes no margin negative and some positive, the cost falls for ever along it. Each proof finds such
a direction and checks it on every row.
"""

import numpy as np

from gdanim.arrays import Floats, Mask
from gdanim.models.algebra import BLOCK_ROWS, chunks, column_lengths, null_space, reduce_rows
from gdanim.models.losses.log_loss import margins_of
from gdanim.models.terms import plain_values, terms_of
from gdanim.settings import ModelSettings

ROUNDING = 1e-12  # a margin below this share of its terms' sizes counts as zero
NOISE = 1e-9  # a computed direction's entries below this share of the largest are taken for zeros


def sides(design: Floats, y: Floats, directions: Floats) -> Floats:
    """For each row, 1 if it is on its own side, −1 if on the other, and 0 if on the boundary.

    Several directions add an axis in front.
    """
    margins = margins_of(directions @ design.T, y)
    rounding = ROUNDING * (np.abs(directions) @ np.abs(design).T)
    return np.where(np.abs(margins) > rounding, np.sign(margins), 0.0)


def design_around(x: Floats, tied: Mask, settings: ModelSettings) -> Floats:
    """The same model's terms, in units that suit the tied rows.

    Standardising by all rows will not do: beside one far point, rows that overlap would pass for ties.
    """
    if settings.intercept:
        x = x - np.quantile(x[tied], 0.5, axis=0, method="lower")
    extent = np.abs(x[tied]).max(axis=0)
    x = x / np.where(extent > 0, extent, 1.0)
    terms = plain_values(terms_of(range(x.shape[1]), settings), x.T)
    design = np.column_stack([np.ones(len(x))] * settings.intercept + [terms])
    return design / column_lengths(design[tied])


def boundaries_through(rows: Floats) -> Floats:
    """Columns that span the directions of θ whose boundary passes through all of these rows."""
    reduced, _ = reduce_rows(
        (rows[part], np.zeros(len(rows[part]))) for part in chunks(len(rows), BLOCK_ROWS)
    )
    return without_noise(null_space(reduced))


def without_noise(directions: Floats) -> Floats:
    largest = np.abs(directions).max(axis=0)
    return np.where(np.abs(directions) > NOISE * largest, directions, 0.0)
