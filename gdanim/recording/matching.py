"""Finding which loss, if any, reproduces a recorded cost.

The model's outputs on the rows are known at some of the calls: the checks. A cost on all rows, or on one,
must be reproduced to within rounding. A cost on batches cannot be, so it must be right on average.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Floats, Indices, Mask
from gdanim.recording.batch_costs import is_about_right, misfit_on_average
from gdanim.recording.losses import Loss, half_squared_error, log_loss_of_logits

TOLERANCE = 3e-5  # relative; float32 keeps seven digits, and a long sum loses one or two
ROUNDING = 1e-6  # of the outputs' size: what float32 leaves of an error that should be zero
MOST_DECIMALS, COARSEST_ROUNDING = 8, 0.03  # of a cost that was rounded; the second is a share of its range
LAGS = (0, 1, -1)  # the cost may have been worked out a step before the model was shown, or after
# A number that is fitted to the costs proves nothing unless they are several, and vary.
FITTING_CHECKS, FITTING_RANGE = 4, 0.05
MOST_ROWS_TO_SEARCH = 5_000  # among more, some row has any given loss by chance
FEWEST_ROW_COSTS = 10
# Loops keep log(p) finite by adding a little to p, or by clipping it. PyTorch stops at a loss of 100.
LARGEST_EPSILON, SATURATED_LOSS, LARGEST_CLIP = 1e-5, 10, 100
NARROW = 0.01  # bounds this close together, at some check, tell log loss from any other


@dataclass(frozen=True, eq=False)
class Candidate:
    """One account of how a cost was worked out."""

    loss: Loss
    calls: Indices  # for each check, its row of the recorded cost
    outputs: Floats  # (checks, rows)
    y: Floats
    weights: Floats | None = None  # (checks, θ): those that a penalty would apply to
    penalises_intercept: bool = False  # if so, a penalised cost is not one of gdanim's
    is_sample: bool = False  # whether these are only some of the rows

    def row_losses(self) -> Floats:
        return self.loss(self.outputs, self.y)

    @cached_property
    def mean(self) -> Floats:
        return np.asarray(self.row_losses().mean(axis=1))

    @property
    def sampling_error(self) -> float:
        """The relative standard error of `mean`."""
        if not self.is_sample:
            return 0.0
        return float(np.median(self.row_losses().std(axis=1) / self.mean)) / len(self.y) ** 0.5

    @property
    def penalties(self) -> tuple[Floats, Floats]:
        """L1's and L2's, at a strength of 1."""
        assert self.weights is not None
        return np.abs(self.weights).sum(axis=1), (self.weights**2).sum(axis=1) / 2

    @property
    def powers(self) -> tuple[int, ...]:
        """Of the recorded cost: the square undoes RMSE's root."""
        return (1, 2) if self.loss is half_squared_error else (1,)

    @property
    def mean_multiples(self) -> tuple[int, ...]:
        """Squared error is as often whole as halved."""
        return (1, 2) if self.loss is half_squared_error else (1,)

    @property
    def multiples(self) -> tuple[int, ...]:
        """Of the mean loss: those of a mean over the rows, then those of a sum."""
        return (*self.mean_multiples, *(len(self.y) * each for each in self.mean_multiples))

    def is_close(self, cost: Floats, loss: Floats) -> Mask:
        """Roots are compared, since rounding is in the errors that a loss squares."""
        floor = ROUNDING * np.abs(self.y).max()
        is_near = np.abs(np.sqrt(cost) - np.sqrt(loss)) <= TOLERANCE * np.sqrt(loss) + floor
        return np.asarray(is_near & np.isfinite(loss))


class Match(NamedTuple):
    """The cost is `multiple` × (mean loss + l1·Σ|θ| + l2·Σθ²/2), or stands for that."""

    candidate: Candidate
    multiple: float = 1
    l1: float = 0
    l2: float = 0
    is_verbatim: bool = False  # whether it is that very number, at the same call
    miss: float = 0  # the largest relative error, where a number was fitted


def best_match(cost: Floats, candidates: Sequence[Candidate], exactly: bool = False) -> Match | None:
    """The candidate that gives the cost exactly (of equals, the first), or else the likeliest on average."""
    for search in (_as_mean_or_sum, _with_fitted_number, _as_one_row, _as_clipped_log_loss):
        if matches := [match for candidate in candidates for match in search(cost, candidate)]:
            return min(matches, key=lambda match: match.miss)
    if exactly:
        return None
    misfits = {
        candidate: min(
            misfit_on_average(cost, candidate.calls, multiple * candidate.mean, candidate.sampling_error)
            for multiple in candidate.mean_multiples
        )
        for candidate in candidates
    }
    likeliest = min(misfits, key=misfits.__getitem__, default=None)
    return Match(likeliest) if likeliest and np.isfinite(misfits[likeliest]) else None


def is_plausible(cost: Floats, candidate: Candidate, penalty: Floats) -> bool:
    """A weaker test, for a file's costs, which may be few or rounded."""
    return any(
        is_about_right(cost**power, candidate.calls, multiple * (candidate.mean + penalty))
        for power, multiple in product(candidate.powers, candidate.multiples)
    )


def _paired(cost: Floats, candidate: Candidate) -> Iterator[tuple[int, Floats, Indices]]:
    """For each lag, the recorded costs and the checks that they would belong to."""
    for lag in LAGS:
        rows = candidate.calls + lag
        checks = np.flatnonzero((rows >= 0) & (rows < len(cost)))
        checks = checks[np.isfinite(cost[rows[checks]])]
        if len(checks):
            yield lag, cost[rows[checks]], checks


def _last_place(cost: Floats) -> float:
    """One unit in the last decimal of costs that were rounded, yet still show their course; otherwise 0."""
    for decimals in range(MOST_DECIMALS + 1):
        unit = 10.0**-decimals
        if (cost == cost.round(decimals)).all():
            return unit if unit <= COARSEST_ROUNDING * np.ptp(cost) else 0.0
    return 0.0


def _as_mean_or_sum(cost: Floats, candidate: Candidate) -> Iterator[Match]:
    for lag, recorded, checks in _paired(cost, candidate):
        mean, last_place = candidate.mean[checks], _last_place(recorded)
        for power, multiple in product(candidate.powers, candidate.multiples):
            rounds_to_it = np.abs(recorded - (multiple * mean) ** (1 / power)) < last_place
            if (candidate.is_close(recorded**power / multiple, mean) | rounds_to_it).all():
                yield Match(candidate, multiple, is_verbatim=(lag, power) == (0, 1))


def _with_fitted_number(cost: Floats, candidate: Candidate) -> Iterator[Match]:
    """Any multiple of the loss, such as 1 − R² or bits; or a usual one, plus a penalty of any strength."""
    for lag, recorded, checks in _paired(cost, candidate):
        if len(checks) < FITTING_CHECKS or np.ptp(recorded) <= FITTING_RANGE * recorded.max():
            continue
        mean = candidate.mean[checks]
        ratio = _proportion(recorded, mean, recorded)
        if ratio > 0 and candidate.is_close(recorded / ratio, mean).all():
            yield Match(candidate, ratio, miss=_miss(recorded / ratio, mean))
        if candidate.weights is None:
            continue
        l1_penalty, l2_penalty = candidate.penalties
        penalties = {"l2": l2_penalty[checks], "l1": l1_penalty[checks]}
        for multiple, (name, penalty) in product(candidate.multiples, penalties.items()):
            total = recorded / multiple
            strength = _as_typed(_proportion(total - mean, penalty, total))
            ours = mean + strength * penalty
            if strength > 0 and candidate.is_close(total, ours).all():
                l1, l2 = (strength, 0.0) if name == "l1" else (0.0, strength)
                yield Match(candidate, multiple, l1, l2, is_verbatim=lag == 0, miss=_miss(total, ours))


def _miss(recorded: Floats, ours: Floats) -> float:
    return float(np.nanmax(np.abs(recorded / ours - 1)))


def _proportion(values: Floats, base: Floats, sizes: Floats) -> float:
    """The c for which values ≈ c·base, where each value's error is in proportion to its size."""
    weights = base / (sizes + TOLERANCE * sizes.max()) ** 2
    return float(np.divide(weights @ values, weights @ base))


def _as_typed(strength: float) -> float:
    """Without the fit's own rounding, so that 0.1 comes out as 0.1."""
    short = float(f"{strength:.3g}")
    return short if abs(short - strength) < TOLERANCE * strength else strength


def _as_one_row(cost: Floats, candidate: Candidate) -> Iterator[Match]:
    if len(candidate.y) > MOST_ROWS_TO_SEARCH:
        return
    losses = candidate.row_losses()
    for (_, recorded, checks), multiple in product(_paired(cost, candidate), candidate.mean_multiples):
        is_enough = len(np.unique(recorded)) >= FEWEST_ROW_COSTS
        if is_enough and candidate.is_close(recorded[:, None] / multiple, losses[checks]).any(axis=1).all():
            yield Match(candidate, multiple)


def _as_clipped_log_loss(cost: Floats, candidate: Candidate) -> Iterator[Match]:
    """Where a probability rounds to 0 or 1, each loop has its own loss, but all lie within bounds."""
    if candidate.loss is not log_loss_of_logits:
        return
    losses = candidate.row_losses()
    low = -np.log(np.exp(-losses) + LARGEST_EPSILON).mean(axis=1) * (1 - TOLERANCE)
    high = np.where(losses > SATURATED_LOSS, losses + LARGEST_CLIP, losses).mean(axis=1) * (1 + TOLERANCE)
    is_narrow = high - low < NARROW * high
    for _, recorded, checks in _paired(cost, candidate):
        if is_narrow[checks].any() and ((low[checks] <= recorded) & (recorded <= high[checks])).all():
            yield Match(candidate)
