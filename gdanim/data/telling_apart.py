"""Choosing the two columns that best tell several classes apart, which can then be drawn as regions."""

from collections.abc import Mapping, Sequence

import numpy as np

from gdanim.arrays import Floats
from gdanim.data.choosing import varies
from gdanim.data.columns import Column

MOST_ROWS = 20_000  # that are looked at
ALIKE = 1e-9  # two columns whose correlation is this near to 1 say the same


def best_pair(columns: Mapping[int, Column], places: Sequence[int], codes: Floats) -> list[int]:
    """The best column, and the one that adds most to it, in the table's order."""
    rows = np.flatnonzero(~np.isnan(codes))
    rows = rows[:: 1 + len(rows) // MOST_ROWS]

    def overlap(*chosen: int) -> float:
        return _overlap(np.array([columns[place].values[rows] for place in chosen]), codes[rows])

    first = min(places, key=overlap)
    overlaps = {place: overlap(first, place) for place in places if place != first}
    second = min(overlaps, key=lambda place: overlaps[place])
    return sorted([first, second]) if np.isfinite(overlaps[second]) else [first]


def _overlap(features: Floats, codes: Floats) -> float:
    """How much the classes overlap, summed over their pairs; infinite if the features are of no use.

    A pair's overlap is Bhattacharyya's, for normal classes of one shape. So two classes that stay mixed count
    for more than a third that lies ever further off.
    """
    is_complete = ~np.isnan(features).any(axis=0)
    features, classes = features[:, is_complete], codes[is_complete].astype(int)
    # A nearly empty column can part its few rows perfectly, and one with gaps can lose a whole class.
    if 2 * len(classes) < len(codes) or set(classes) != set(codes) or not all(map(varies, features)):
        return np.inf
    features = features / np.abs(features).max(axis=1, keepdims=True)  # lest the squares overflow
    features = (features - features.mean(axis=1, keepdims=True)) / features.std(axis=1, keepdims=True)
    counts = np.maximum(np.bincount(classes), 1)
    means = np.array([np.bincount(classes, feature) / counts for feature in features])
    within, total = (each @ each.T / len(classes) for each in (features - means[:, classes], features))
    if np.linalg.det(total) <= ALIKE:
        return np.inf
    gaps = (means[:, :, None] - means[:, None])[:, *np.triu_indices(len(counts), 1)]
    squared_distances = (gaps * np.linalg.solve(within + ALIKE * np.eye(len(within)), gaps)).sum(axis=0)
    return float(np.logaddexp.reduce(-squared_distances / 8))  # the logarithm, which does not underflow
