"""Which rows a classifier gets right, in the state in which it is drawn."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from gdanim.arrays import Floats, Indices
from gdanim.descent.record import Record
from gdanim.models.losses.hinge import ON_MARGIN
from gdanim.models.sampling import sample_rows
from gdanim.words.catalogue import Words
from gdanim.words.digits import percent_right

MOST_ASKED = 20_000  # rows in each frame, which give a share to within a point


def margin_of(run: Record) -> float | None:
    """The score that a row must reach to cost nothing, for a loss that has one."""
    return run.table.loss.margin if run.table else None


def classes_given(run: Record, outputs: Floats) -> Indices:
    if outputs.ndim == 2:
        return np.asarray(outputs.argmax(axis=1))
    return (outputs > (run.scores.threshold if run.scores else 0.5)).astype(np.intp)


class Answers:
    """Of a run's training rows, or of its held-out ones."""

    def __init__(self, run: Record, *, held_out: bool = False) -> None:
        assert run.dataset is not None
        self.run, table = run, run.table
        is_runnable = table is not None and run.sampled is None
        rows = run.held_out if held_out else np.delete(np.arange(len(run.dataset.y)), run.held_out)
        asked = rows if is_runnable or run.probes.rows is None else np.intersect1d(rows, run.probes.rows)
        self.rows = asked[sample_rows(len(asked), MOST_ASKED)]
        self._is_exact = len(self.rows) == len(rows) and (is_runnable or run.probes.kind == "rows")
        self._actual, x = run.dataset.y[self.rows], run.dataset.x[self.rows]
        self._outputs_at: Callable[[float], Floats]
        if table and is_runnable and table.loss.scores_each_class:  # only their order matters here
            scorer = table.scorer(x)
            self._outputs_at = lru_cache(1)(lambda moment: scorer(run.theta_at(moment)).T)
        elif table and is_runnable:
            predictor = table.predictor(x)
            self._outputs_at = lru_cache(1)(lambda moment: predictor(run.theta_at(moment)))
        else:
            places, weights = self._among_probes(x)
            self._outputs_at = lambda moment: np.einsum(
                "pr,pr...->r...", weights, run.probe_at(moment)[places]
            )

    def _among_probes(self, x: Floats) -> tuple[Indices, Floats]:
        """For a model that only its owner can run: the probes around each row, and their weights."""
        probes = self.run.probes
        if probes.rows is not None:
            return probes.rows.searchsorted(self.rows)[None], np.ones((1, len(x)))
        places, weights, stride = np.zeros((1, len(x)), np.intp), np.ones((1, len(x))), 1
        for column, axis in zip(probes.columns, probes.axes, strict=True):
            share, below = np.modf(np.interp(x[:, column], axis, np.arange(len(axis))))
            places = np.vstack([places + stride * (below.astype(np.intp) + step) for step in (0, 1)])
            weights = np.vstack([weights * (1 - share), weights * share])
            stride *= len(axis)
        return places, weights

    def accuracy_in_words(self, words: Words, moment: float) -> str:
        """Marked as rough if it is from a sample, or is read off the picture."""
        with np.errstate(all="ignore"):
            outputs = self._outputs_at(moment)
        if not len(outputs) or np.isnan(outputs).any():
            return "–"
        right = int(np.count_nonzero(classes_given(self.run, outputs) == self._actual))
        share = words.number(f"{percent_right(right, len(outputs)):.1f}")
        return "≈" * (not self._is_exact) + words.say("accuracy.percent", share=share)

    def right_rows(self, moment: float) -> Indices:
        return np.asarray(self.rows[classes_given(self.run, self._outputs_at(moment)) == self._actual])

    def within_margin(self, moment: float) -> Indices:
        """The rows that are on the margin or short of it. Only they pull on the fit."""
        margin = margin_of(self.run)
        assert margin is not None
        return self.rows[(2 * self._actual - 1) * self._outputs_at(moment) <= ON_MARGIN * margin]
