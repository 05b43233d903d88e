"""Giving each run a look that it keeps in every panel."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gdanim.descent.race import is_swarm
from gdanim.descent.record import Record
from gdanim.scene.theme import DASHES, MARKERS, Theme
from gdanim.words.catalogue import Words
from gdanim.words.labels import labels

SAME_PLACE = 0.03  # of the spread of the starts


@dataclass(frozen=True, eq=False)
class StyledRun:
    """A run with the label and the look that it has in every panel."""

    run: Record
    label: str
    colour: str
    dashes: Any
    marker: str


def _by_destination(runs: Sequence[Record]) -> list[int]:
    """One number for all runs that end in the same place."""
    starts, ends = (
        np.array([run.theta_at(moment) for run in runs]) for moment in (0, max(r.steps for r in runs))
    )
    near = np.abs(ends[:, None] - ends).max(axis=2) <= SAME_PLACE * np.ptp(starts, axis=0).max()
    groups: list[int] = np.unique(near.argmax(axis=1), return_inverse=True)[1].tolist()
    return groups


def style_runs(runs: Sequence[Record], theme: Theme, words: Words) -> list[StyledRun]:
    swarm = is_swarm(runs)
    looks = _by_destination(runs) if swarm else range(len(runs))
    return [
        StyledRun(
            run,
            label,
            theme.runs[i % len(theme.runs)],
            "-" if swarm else DASHES[i % len(DASHES)],
            MARKERS[i % len(MARKERS)],
        )
        for run, label, i in zip(runs, labels(runs, words), looks, strict=True)
    ]
